#include "engine/base/version.h"
#include "tools/cli/manual/manual.h"
#include "tools/cli/options/spec.h"

#include <string.h>

/* So that roff takes none of it for a request, and prints what a shell would read. */
static void print_text(const char *text)
{
    static const char special[] = "\\-'^\n";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ha", "\n\\&"};
    fputs("\\&", stdout);
    for (; *text != '\0'; text++) {
        const char *found = strchr(special, *text);
        if (found != NULL) {
            fputs(escapes[found - special], stdout);
        } else {
            putchar(*text);
        }
    }
}

static void print_options(const ux_option_t *options)
{
    for (const ux_option_t *option = options; option->name != NULL; option++) {
        fputs(".TP\n\\fB", stdout);
        if (ux_option_letter(option) != 0) {
            printf("\\-%c, ", ux_option_letter(option));
        }
        fputs("\\-\\-", stdout);
        print_text(option->name);
        fputs("\\fR \\fI", stdout);
        print_text(option->value != NULL ? option->value : "");
        fputs("\\fR\n", stdout);
        print_text(option->help);
        putchar('\n');
    }
}

static void print_command(const ux_command_t *command)
{
    printf(".SS \"%s %s\"\n", command->name, command->operands != NULL ? command->operands : "");
    print_text(command->description != NULL ? command->description : command->summary);
    putchar('\n');
    for (size_t i = 0; i < UX_COUNT(command->options) && command->options[i] != NULL; i++) {
        if (command->options[i] == ux_scenario_options) {
            puts(".PP\nIt takes the scenario options.");
        } else {
            print_options(command->options[i]);
        }
    }
    if (command->example != NULL) {
        puts(".PP\n.EX");
        print_text(command->example);
        puts("\n.EE");
    }
}

void ux_print_man_page(const ux_command_t *const *commands)
{
    puts(".TH UCXPLAIN 1 \"\" \"ucxplain " UX_VERSION "\"\n.nh\n.ad l\n"
         ".SH NAME\nucxplain \\- predict and explain the protocols that UCX picks\n"
         ".SH SYNOPSIS\n.B ucxplain\n.I COMMAND\n[options] [UCX_NAME=VALUE ...]\n"
         ".SH DESCRIPTION\nSays which protocol UCX picks for each operation, memory type and "
         "message size,\n"
         "with no UCX and no hardware. Every command takes \\fB\\-\\-json\\fR and "
         "\\fB\\-\\-help\\fR,\nwhich shows its common options; \\fB\\-\\-help\\-all\\fR and this "
         "page show them all.\n"
         ".SH SCENARIO OPTIONS");
    print_options(ux_scenario_options);
    puts(".SH COMMANDS");
    for (; *commands != NULL; commands++) {
        print_command(*commands);
    }
    puts(".SH EXIT STATUS\n0 fine; 1 a finding; 2 bad usage or input; 3 could not check.\n"
         ".SH ENVIRONMENT\n.TP\n.B UCX_*\nSettings, as UCX reads them. Arguments beat them.\n"
         ".TP\n.B UCXPLAIN_DB\nThe store, in place of ~/.local/share/ucxplain/store.db.\n"
         ".TP\n.B UCXPLAIN_PROGRESS\nThe seconds before long work shows its progress, or never.\n"
         ".TP\n.B NO_COLOR\nTurns colour off.\n"
         ".SH SEE ALSO\nThe manual in share/doc/ucxplain, and \\fBucx_info\\fR.");
}
