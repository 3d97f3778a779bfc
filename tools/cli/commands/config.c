/* ucxplain config: the effective settings, where each comes from, and what is wrong with them. */
#include "tools/lib/questions/config.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/formats/settings/export.h"

static const ux_option_t options[] = {
    {"all", NULL, "List the variables that keep their default too", 0},
    {"strict", NULL, "Exit 1 on a warning as well", 0},
    {"export", "STYLE", "Print the settings for reuse: shell, mpirun or ucx.conf", 0},
    {0},
};

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    int style = -1;
    ux_config_question_t question = {.all = ux_argument(&call->arguments, "all"),
                                     .strict = ux_argument(&call->arguments, "strict")};
    UX_TRY(ux_argument_choice(&call->arguments, "export", ux_export_style_names, &style, error));
    UX_TRY(ux_read_spec(call, &question.spec, error));
    UX_TRY(ux_ask_config(call->arena, &question, call->warnings, error));
    ux_show_warnings(call);

    const char *exported = NULL;
    if (style >= 0) {
        UX_TRY(ux_settings_export(call->arena, &question.scenario.local, style, &exported, error));
    }
    if (call->json) {
        json_object *document = ux_config_to_json(call->arena, &question);
        if (exported != NULL) {
            ux_json_add_string(document, "export", exported);
        }
        ux_json_print(stdout, document);
    } else if (exported != NULL) {
        fputs(exported, stdout);
        ux_listing_print_findings(call->arena, stderr, &question.listing);
    } else {
        ux_config_print(call->arena, stdout, &question);
    }
    return question.verdict;
}

const ux_command_t ux_command_config = {
    .name = "config",
    .summary = "Show the effective settings, and what is wrong with them",
    .description =
        "Lists each setting with its source, and reports names and values that UCX ignores,\n"
        "misreads, refuses or crashes on. --ucx takes any version number here, for a preset's\n"
        "conditions. Exits 1 if UCX would refuse the settings, crash or fail to connect.",
    .example = "ucxplain config UCX_RNDV_TRESH=8k UCX_ZCOPY_THRESH=16k\n"
               "ucxplain config --machine dgx-h100 --preset nixl --export mpirun",
    .options = {options, ux_scenario_options},
    .takes_settings = true,
    .run = run,
};
