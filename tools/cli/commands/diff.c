/* ucxplain diff: what a release, a setting, a machine or a caller changes, and why. */
#include "tools/formats/render/diff.h"
#include "tools/cli/command.h"
#include "tools/cli/options/diff.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/options/workload.h"
#include "tools/cli/store/runs.h"

static const ux_option_t options[] = {
    {"format", "FORMAT", "text (default), json, markdown or junit", 0},
    UX_ALL_OPTION,
    UX_GATE_OPTION,
    {0},
};

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    static const char *const formats[] = {"text", "json", "markdown", "junit", NULL};
    static void (*const printers[])(FILE *, const ux_diff_t *) = {
        ux_print_diff, NULL, ux_print_diff_markdown, ux_print_diff_junit};
    int format = 0;
    ux_diff_t diff;
    UX_TRY(ux_argument_choice(&call->arguments, "format", formats, &format, error));
    UX_TRY(ux_read_diff(call, &diff, (ux_spec_t[2]){0}, error));
    ux_show_warnings(call);
    if (call->json || printers[format] == NULL) {
        ux_print_with_warnings(call, ux_diff_to_json(&diff));
    } else {
        printers[format](stdout, &diff);
    }
    return ux_diff_fails(&diff) ? UX_FINDING : UX_OK;
}

const ux_command_t ux_command_diff = {
    .name = "diff",
    .group = UX_GROUP_FIRST,
    .rank = 4,
    .summary = "Say what another release, setting, machine or caller changes, and why",
    .operands = "[BEFORE [AFTER]]",
    .description =
        "Compares a scenario with itself as the --to options change it. BEFORE and AFTER are\n"
        "stored runs, logs, or files of 'select --json'; BEFORE alone is compared with its own\n"
        "scenario, as the options change it. A --to option replaces its namesake, but adds to a\n"
        "repeatable one other than --settings. Changes come worst first, and predictions get\n"
        "causes. The summary counts the tables that --all would add.\n"
        "Exits 1 on any change, or on one as bad as --fail-on.",
    .example = "ucxplain diff --machine laptop --ucx 1.18 --to-ucx 1.22\n"
               "ucxplain diff --machine cpu-ib --peer inter --to UCX_TLS=tcp --fail-on lanes",
    .options = {options, ux_change_options, ux_scenario_options, ux_oracle_options,
                ux_workload_options, ux_store_options},
    .max_operands = 2,
    .takes_settings = true,
    .run = run,
};
