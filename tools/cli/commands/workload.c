#include "tools/cli/options/workload.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/render/shares.h"

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    const ux_arguments_t *arguments = &call->arguments;
    const ux_workload_t *workload;
    ux_spec_t spec;
    UX_TRY(ux_read_spec(call, &spec, error));
    UX_TRY(ux_read_workload(call, arguments->operands.items[0], &spec, &workload, error));
    ux_shares_t shares = ux_shares_count(workload);
    if (!ux_argument(arguments, "counts")) {
        UX_TRY(ux_shares_predict(call->arena, &spec, call->warnings, &shares, error));
    }
    ux_show_warnings(call);
    if (call->json) {
        ux_print_with_warnings(call, ux_shares_to_json(call->arena, &shares));
    } else {
        ux_shares_print(call->arena, &shares);
    }
    return shares.unserved.calls > 0 ? UX_FINDING : UX_OK;
}

static const ux_option_t options[] = {
    {"counts", NULL, "Only count the calls, which works for any release", 0},
    {0},
};

const ux_command_t ux_command_workload = {
    .name = "workload",
    .group = UX_GROUP_INPUTS,
    .summary = "Show the share of an application's calls and bytes on each protocol",
    .operands = "DIR|FILE",
    .description =
        "Joins a folder from 'ucxplain trace', or a hand-written workload, with predicted tables. "
        "The release, settings, features and estimates are the workload's own unless you give "
        "others. --op keeps only those operations; --peer, --flags, --datatype and the memory "
        "options replace what the workload says.\n"
        "Exit status 1: some calls would have no protocol, or no transport.",
    .example = "echo 'operations: [{op: tag_send, size: 1K..64K, count: 1000}]' | "
               "ucxplain workload - --machine cpu-ib --ranks 4096 --ranks-per-node 64",
    .options = {options, UX_JOB_LAYOUT_OPTIONS, ux_scenario_options},
    .min_operands = 1,
    .max_operands = 1,
    .takes_settings = true,
    .common = (const char *const[]){"ranks", "ranks-per-node", NULL},
    .run = run,
};
