#include "mock/machines/catalogue.h"
#include "policies/releases/releases.h"
#include "policies/spec/fields.h"
#include "tools/cli/manual/manual.h"
#include "tools/formats/policy/policy.h"
#include "tools/formats/rules/preset.h"

static void print_names(const char *options, const char *const *names)
{
    printf("    %s) words='", options);
    for (; *names != NULL; names++) {
        printf(" %s", *names);
    }
    puts("' ;;");
}

static void print_files(const char *options, const ux_embedded_t *files)
{
    printf("    %s) words='", options);
    for (; files->name != NULL; files++) {
        printf(" %s", files->name);
    }
    puts("' ;;");
}

static void print_values(void)
{
    const char *releases[UX_RELEASE_COUNT + 1] = {0};
    for (size_t i = 0; i < UX_RELEASE_COUNT; i++) {
        releases[i] = ux_releases[i].version;
    }
    puts("    case $previous in");
    print_files("--machine | --*-machine", ux_catalogue);
    print_files("--preset | --*-preset", ux_preset_files);
    print_files("--policy", ux_policy_files);
    print_names("--ucx | --*-ucx", releases);
    UX_FOR_EACH_FIELD (field) {
        if (field->names != NULL) {
            char options[128];
            snprintf(options, sizeof(options), "--%s | --to-%s", field->name, field->name);
            print_names(options, field->names);
        }
    }
    puts("    esac");
}

static void print_options(const ux_command_t *command)
{
    printf("        %s) words='--help --help-all --json", command->name);
    for (size_t i = 0; i < UX_COUNT(command->options) && command->options[i] != NULL; i++) {
        for (const ux_option_t *option = command->options[i]; option->name != NULL; option++) {
            printf(" --%s", option->name);
        }
    }
    puts("' ;;");
}

void ux_print_completion(const ux_command_t *const *commands)
{
    puts("# bash completion for ucxplain. Where it offers nothing, bash offers file names.\n"
         "_ucxplain() {\n    local current=$2 previous=$3 words=");
    print_values();
    printf("    if ((COMP_CWORD == 1)); then\n        words='--help --version");
    for (size_t i = 0; commands[i] != NULL; i++) {
        printf(" %s", commands[i]->name);
    }
    puts("'\n    elif [[ $current == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    for (size_t i = 0; commands[i] != NULL; i++) {
        print_options(commands[i]);
    }
    puts("        esac\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- "
         "\"$current\")\n}\n"
         "complete -o default -F _ucxplain ucxplain");
}
