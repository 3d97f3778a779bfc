#include "tools/cli/command.h"

#include "db/store.h"
#include "engine/base/nearest.h"
#include "engine/base/text.h"
#include "engine/base/version.h"
#include "policies/releases/releases.h"
#include "policies/words/tables.h"
#include "tools/cli/help.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/render/progress.h"
#include "tools/cli/render/terminal.h"
#include "tools/formats/files/claim.h"
#include "tools/formats/files/text_file.h"
#include "tools/formats/files/write_file.h"
#include "tools/formats/json/json.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static const ux_option_t common_options[] = {
    {"json", NULL, "Print JSON, for errors too", 0},
    {"help", NULL, "Show the common options", 'h' | UX_RARE},
    {"help-all", NULL, "Show every option", UX_RARE},
    {0},
};

void ux_show_warnings(const ux_call_t *call)
{
    for (ux_warnings_t *warnings = call->warnings; warnings->shown < warnings->texts.count;) {
        ux_warn("%s", warnings->texts.items[warnings->shown++]);
    }
}

void ux_print_with_warnings(const ux_call_t *call, json_object *document)
{
    ux_json_add_strings(document, "warnings", call->warnings->texts);
    ux_json_print(stdout, document);
}

static bool is_word(const char *word, const char *wanted)
{
    return word && strcmp(word, wanted) == 0;
}

/* Read from the raw words, so that a usage error can be reported as JSON too. */
static bool asks_for_json(char **argv)
{
    for (; *argv && !is_word(*argv, "--"); argv++) {
        if (is_word(*argv, "--json") || is_word(*argv, "--format=json") ||
            (is_word(*argv, "--format") && is_word(argv[1], "json"))) {
            return true;
        }
    }
    return false;
}

static void print_version(ux_arena_t *arena, bool json)
{
    if (json) {
        json_object *document = json_object_new_object();
        ux_json_add_string(document, "version", UX_VERSION);
        json_object *releases = ux_json_add_array(document, "releases");
        for (size_t i = 0; i < UX_RELEASE_COUNT; i++) {
            json_object *release = ux_json_append_object(releases);
            ux_json_add_string(release, "ucx", ux_releases[i].version);
            ux_json_add_bool(release, "validated", true);
            ux_json_add_bool(release, "snapshot", ux_releases[i].snapshot);
        }
        ux_json_print(stdout, document);
        return;
    }
    printf("ucxplain %s\nModels UCX", UX_VERSION);
    for (size_t i = 0; i < UX_RELEASE_COUNT; i++) {
        printf("%s %s", i ? "," : "", ux_release_label(arena, ux_releases[i].version));
    }
    putchar('\n');
}

static ux_status_t check_operands(const ux_command_t *command, const ux_strings_t *operands,
                                  ux_error_t *error)
{
    if (operands->count > command->max_operands) {
        return ux_fail(error, UX_BAD_INPUT, "unexpected argument '%s'",
                       operands->items[command->max_operands]);
    }
    if (operands->count < command->min_operands) {
        return ux_fail(error, UX_BAD_INPUT, "%s needs %s", command->name, command->operands);
    }
    return UX_OK;
}

/* The default store is claimed even by a command that does not use it. */
static ux_status_t claim_stores(ux_call_t *call, ux_error_t *error)
{
    const char *const stores[] = {ux_argument(&call->arguments, "db"),
                                  ux_store_default_path(call->arena)};
    for (size_t i = 0; i < UX_COUNT(stores); i++) {
        UX_TRY(ux_file_claim(stores[i], UX_FILE_STORE, error));
        if (ux_same_file("/dev/stdout", stores[i])) {
            call->json = false; /* or the error would be printed there */
            return ux_fail(error, UX_BAD_INPUT, "standard output leads into the store %s",
                           stores[i]);
        }
    }
    return UX_OK;
}

/* As its help says: "LIST", "OP,..." or "repeatable". */
static bool adds_up(const ux_option_t *option)
{
    return option->value == NULL || strcmp(option->value, "LIST") == 0 ||
           strstr(option->value, ",...") != NULL || strstr(option->help, "repeatable") != NULL;
}

/* The fields of a spec are left to its check, since some commands go through all their values. */
static void warn_of_replaced_values(const ux_call_t *call, const ux_option_t *options)
{
    if (options == ux_scenario_options || options == ux_change_options) {
        return;
    }
    for (const ux_option_t *option = options; option->name != NULL; option++) {
        const ux_strings_t values = ux_argument_list(call->arena, &call->arguments, option->name);
        for (size_t i = 0; i < values.count && !adds_up(option); i++) {
            const char *last = values.items[values.count - 1];
            if (strcmp(values.items[i], last) != 0) {
                ux_warnings_add(call->warnings,
                                ux_format(call->arena,
                                          "--%s was given again, so '%s' replaces '%s'",
                                          option->name, last, values.items[i]));
            }
        }
    }
}

static ux_status_t run_command(const ux_command_t *command, ux_call_t *call, int argc, char **argv,
                               ux_error_t *error)
{
    const ux_option_t *tables[UX_COUNT(command->options) + 2] = {0};
    size_t count = 0;
    for (; count < UX_COUNT(command->options) && command->options[count]; count++) {
        tables[count] = command->options[count];
    }
    tables[count] = common_options;

    ux_status_t status = ux_arguments_parse(call->arena, tables, command->takes_settings, argc,
                                            argv, &call->arguments, error);
    const bool all = ux_argument(&call->arguments, "help-all") != NULL;
    if (status == UX_OK && (all || ux_argument(&call->arguments, "help"))) {
        ux_print_help(call->arena, stdout, command, tables, all);
        return UX_OK;
    }
    if (status == UX_OK) {
        status = check_operands(command, &call->arguments.operands, error);
    }
    if (status != UX_OK) {
        return ux_fail(error, status, "%s; see 'ucxplain %s --help'", error->message,
                       command->name);
    }
    for (size_t i = 0; i < count; i++) {
        warn_of_replaced_values(call, tables[i]);
    }
    UX_TRY(claim_stores(call, error));
    UX_TRY(ux_progress_watch(call->arena, command->name, error));
    status = command->run(call, error);
    ux_progress_erase();
    return status;
}

static ux_status_t dispatch(const ux_command_t *const *commands, ux_call_t *call, int argc,
                            char **argv, ux_error_t *error)
{
    const char *name = argc > 1 ? argv[1] : NULL;
    if (!name) {
        ux_print_overview(call->arena, stderr, commands);
        return UX_BAD_INPUT;
    }
    if (is_word(name, "--version")) {
        print_version(call->arena, call->json);
        return UX_OK;
    }
    const bool all = is_word(name, "--help-all");
    char *help_words[] = {NULL, all ? "--help-all" : "--help", NULL};
    const bool help =
        all || is_word(name, "--help") || is_word(name, "-h") || is_word(name, "help");
    if (help && argc == 2) {
        ux_print_overview(call->arena, stdout, commands);
        return UX_OK;
    }
    name = help ? argv[2] : name;
    help_words[0] = argv[0];
    ux_nearest_t nearest = {.typed = name};
    for (; *commands; commands++) {
        ux_nearest_offer(&nearest, (*commands)->name);
        if (is_word(name, (*commands)->name)) {
            return help ? run_command(*commands, call, 2, help_words, error)
                        : run_command(*commands, call, argc - 1, argv + 1, error);
        }
    }
    if (nearest.name != NULL) {
        return ux_fail(error, UX_BAD_INPUT, "unknown command '%s'; did you mean '%s'?", name,
                       nearest.name);
    }
    return ux_fail(error, UX_BAD_INPUT, "unknown command '%s'; see 'ucxplain --help'", name);
}

static void report_error(const ux_call_t *call, ux_status_t status, const char *message)
{
    fflush(stdout);
    fprintf(stderr, "ucxplain: %s\n", ux_printable_lines(call->arena, message));
    if (call->json) {
        json_object *document = json_object_new_object();
        ux_json_add_string(document, "error", message);
        ux_json_add_number(document, "status", status);
        ux_json_print(stdout, document);
    }
}

static ux_status_t run_and_report(const ux_command_t *const *commands, ux_arena_t *arena, int argc,
                                  char **argv)
{
    ux_warnings_t warnings = {.arena = arena};
    ux_call_t call = {.arena = arena, .warnings = &warnings, .json = asks_for_json(argv)};
    ux_error_t error = {0};
    const ux_status_t status = dispatch(commands, &call, argc, argv, &error);
    ux_show_warnings(&call);
    if (status != UX_OK && error.message[0]) {
        report_error(&call, status, error.message);
    }
    errno = 0;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        ux_write_failure("to standard output", errno, &error);
        fprintf(stderr, "ucxplain: %s\n", error.message);
        return error.status;
    }
    return status;
}

/* Unlike SIG_IGN, a handler is not passed on to the programs that ucxplain starts. */
static void carry_on(int signal_number)
{
    (void)signal_number;
}

int ux_cli_main(const ux_command_t *const *commands, int argc, char **argv)
{
    /* Static, so that they keep their values across the jump. */
    static jmp_buf exhausted;
    static ux_arena_t arena = {.exhausted = &exhausted};
    if (setjmp(exhausted) != 0) {
        ux_arena_free(&arena);
        fflush(stdout);
        ux_out_of_memory();
    }
    /* A limit on the size of files then fails a write, as a full disk does. */
    signal(SIGXFSZ, carry_on);
    ux_file_remember_pipes();
    ux_claims_begin();
    const ux_status_t status = run_and_report(commands, &arena, argc, argv);
    ux_claims_end();
    ux_arena_free(&arena);
    return status;
}
