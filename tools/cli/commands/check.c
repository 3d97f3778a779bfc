/* ucxplain check: a policy held against predicted, imported or stored tables. */
#include "tools/formats/render/check.h"
#include "policies/checks/pivots.h"
#include "tools/cli/command.h"
#include "tools/cli/log.h"
#include "tools/cli/options/result.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/options/workload.h"
#include "tools/cli/store/runs.h"
#include "tools/formats/json/json.h"
#include "tools/formats/policy/policy.h"

static const ux_option_t options[] = {
    {"policy", "NAME|FILE",
     "no-memtype-copy, gpu-zero-copy, no-tcp-fallback, no-gaps or a YAML file; repeatable", 0},
    {"format", "FORMAT", "text (default), json or junit", 0},
    {"strict", NULL, "Fail on a warning, and on whatever was not judged or rests on an assumption",
     0},
    {"all", NULL, "List every violation, the excused ones too", 0},
    {"log", "FILE", "Check the tables in a UCX_PROTO_INFO log, not a prediction; repeatable", 0},
    {"run", "NAME", "Check the tables of a stored run", UX_RARE},
    {"db", "FILE", "The store that has that run", UX_RARE},
    {0},
};

enum {
    TEXT,
    JSON,
    JUNIT
};

static const char *const format_names[] = {"text", "json", "junit", NULL};

static ux_status_t check_log(const ux_call_t *call, ux_check_request_t request,
                             ux_check_results_t *results, ux_error_t *error)
{
    const ux_strings_t paths = ux_argument_list(call->arena, &call->arguments, "log");
    ux_log_t log;
    UX_TRY(ux_log_load(call->arena, paths.items, paths.count, &log, error));
    request.log = &log;
    ux_check_tables(call->arena, &request, &log.tables, results);
    return UX_OK;
}

static ux_status_t check_run(const ux_call_t *call, ux_check_request_t request,
                             ux_check_results_t *results, ux_error_t *error)
{
    if (ux_argument(&call->arguments, "log")) {
        return ux_fail(error, UX_BAD_INPUT, "give --log or --run, not both");
    }
    ux_run_t stored = {0};
    UX_TRY(ux_read_run(call, ux_argument(&call->arguments, "run"), &stored, error));
    ux_check_stored(call->arena, &request, &stored, results);
    if (stored.tables.basis <= UX_BASIS_MODELLED && request.workload == NULL) {
        results->pivots = ux_find_stored_pivots(call->arena, request, *results,
                                                ux_argument(&call->arguments, "strict"));
    }
    return UX_OK;
}

static ux_status_t check(const ux_call_t *call, const ux_policy_t *policy,
                         ux_check_results_t *results, ux_error_t *error)
{
    const ux_arguments_t *arguments = &call->arguments;
    if (ux_argument(arguments, "db") && !ux_argument(arguments, "run")) {
        return ux_fail(error, UX_BAD_INPUT, "--db needs --run");
    }
    static const char *const narrowing[] = {"op",  "peer",       "flags",     "datatype",
                                            "mem", "remote-mem", "reply-mem", NULL};
    const bool at_hand = ux_argument(arguments, "log") || ux_argument(arguments, "run");
    ux_check_request_t request;
    UX_TRY(at_hand ? ux_refuse_scenario(call, narrowing,
                                        "cannot change the tables of a log or a run", error)
                   : UX_OK);
    UX_TRY(ux_require_install(call, error));
    UX_TRY(ux_read_check_request(call, &request, error));
    request.policy = policy;
    if (at_hand) {
        UX_TRY(
            (ux_argument(arguments, "run") ? check_run : check_log)(call, request, results, error));
        ux_warnings_add_all(call->warnings, results->warnings.texts);
        return UX_OK;
    }
    return ux_ask_check(call->arena, &request, ux_argument(arguments, "strict"), results,
                        call->warnings, error);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    const ux_strings_t sources = ux_argument_list(call->arena, &call->arguments, "policy");
    const bool strict = ux_argument(&call->arguments, "strict");
    int format = TEXT;
    ux_policy_t policy;
    ux_check_results_t results;
    UX_TRY(ux_argument_choice(&call->arguments, "format", format_names, &format, error));
    UX_TRY(ux_policies_load(call->arena, &sources, &policy, error));
    UX_TRY(check(call, &policy, &results, error));

    if (call->json || format != TEXT) {
        ux_warn_of_unchecked(call->arena, &results, call->warnings);
    }
    ux_show_warnings(call);
    if (call->json) {
        ux_json_print(stdout, ux_check_to_json(call->arena, &results, strict));
    } else if (format == JUNIT) {
        ux_check_print_junit(call->arena, stdout, &results, strict);
    } else {
        ux_check_print(call->arena, stdout, &results, ux_argument(&call->arguments, "all"), strict);
    }
    error->message[0] = '\0';
    return ux_check_status(&results, strict);
}

const ux_command_t ux_command_check = {
    .name = "check",
    .group = UX_GROUP_FIRST,
    .rank = 5,
    .summary = "Test UCX's choices against rules, such as zero-copy for GPU memory",
    .description =
        "Gives each range that breaks a rule, with the reason. Scenario options narrow the "
        "policy.\n"
        "What neither names is gone through: peers on this node and another, host and GPU memory.\n"
        "With --ucx-prefix it judges that install's own tables, and not the model's.\n"
        "Exits 1 on a violation of severity error, and 3 if no rule had a table to judge.",
    .example = "ucxplain check --policy gpu-zero-copy --machine dgx-h100\n"
               "ucxplain check --policy no-tcp-fallback --machine cpu-ib --format junit",
    .options = {options, ux_plan_options, ux_scenario_options, ux_oracle_options,
                ux_workload_options},
    .takes_settings = true,
    .run = run,
};
