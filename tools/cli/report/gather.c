#include "tools/cli/report/report.h"

#include "db/store.h"
#include "tools/cli/options/diff.h"
#include "tools/cli/options/result.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/options/workload.h"
#include "tools/cli/store/runs.h"
#include "tools/formats/policy/policy.h"
#include "tools/live/validate/result.h"

static ux_result_t *add_section(ux_report_t *report, const ux_part_t *part)
{
    ux_result_t *result = UX_NEW(report->arena, ux_result_t);
    *UX_APPEND(report->arena, report->sections, report->section_count) =
        (ux_compared_t){.before = result, .part = part};
    return result;
}

static ux_status_t gather_diff(ux_report_t *report, const ux_call_t *call, ux_spec_t sides[2],
                               ux_error_t *error)
{
    ux_diff_t *diff = UX_NEW(report->arena, ux_diff_t);
    UX_TRY(ux_read_diff(call, diff, sides, error));
    report->diff = diff;
    report->workload = diff->workload;
    report->sections = diff->compared;
    report->section_count = diff->compared_count;
    report->notes = diff->notes;
    return UX_OK;
}

static ux_status_t gather_run(ux_report_t *report, const ux_call_t *call, ux_error_t *error)
{
    UX_TRY(ux_refuse_scenario(call, (const char *[]){NULL},
                              "describes a scenario, and a run or file is drawn as it is", error));
    ux_result_t *result = add_section(report, NULL);
    UX_TRY(ux_result_open(call, call->arguments.operands.items[0], result, error));
    report->measured = result->run.measurement_count > 0 ? &result->run : NULL;
    return UX_OK;
}

static ux_status_t gather_scenarios(ux_report_t *report, const ux_call_t *call,
                                    const ux_spec_t *spec, ux_error_t *error)
{
    UX_TRY(ux_require_install(call, error));
    const ux_workload_t *workload = report->workload;
    for (size_t i = 0; i < (workload ? workload->part_count : 1); i++) {
        const ux_part_t *part = workload ? &workload->parts[i] : NULL;
        const ux_spec_t own = part ? ux_workload_spec(report->arena, part, spec) : *spec;
        UX_TRY(ux_result_evaluate(report->arena, &own, add_section(report, part), call->warnings,
                                  error));
    }
    return UX_OK;
}

static ux_status_t gather_tables(ux_report_t *report, const ux_call_t *call, ux_spec_t sides[2],
                                 ux_error_t *error)
{
    const size_t operands = call->arguments.operands.count;
    if (ux_first_option(&call->arguments, ux_change_options) != NULL || operands > 1 ||
        ux_argument(&call->arguments, "all") != NULL) {
        return gather_diff(report, call, sides, error);
    }
    UX_TRY(operands == 0 ? ux_read_spec(call, &sides[0], error) : UX_OK);
    UX_TRY(ux_read_workload(call, NULL, &sides[0], &report->workload, error));
    if (report->workload) {
        ux_strings_add_all(report->arena, &report->notes, report->workload->assumptions);
    }
    return operands == 1 ? gather_run(report, call, error)
                         : gather_scenarios(report, call, &sides[0], error);
}

static ux_status_t gather_measurements(ux_report_t *report, const ux_call_t *call, const char *name,
                                       ux_error_t *error)
{
    ux_run_t *run = UX_NEW(report->arena, ux_run_t);
    UX_TRY(ux_read_run(call, name, run, error));
    report->measured = run;
    return run->measurement_count > 0
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT,
                         "--measured: the run '%s' has no measurements; 'tune' makes them", name);
}

/* A scenario is checked in all of the policy's scope, which may be wider than the tables drawn. */
static ux_status_t check_side(ux_report_t *report, const ux_call_t *call, const ux_spec_t *spec,
                              bool is_after, ux_error_t *error)
{
    ux_arena_t *arena = report->arena;
    ux_check_request_t request = {report->policy, *spec, .sizes.max = UX_SIZE_INF,
                                  .workload = report->workload};
    const bool at_hand = call->arguments.operands.count > 0 || spec->ucx_prefix.count > 0;
    for (size_t i = 0; i < (at_hand ? report->section_count : 1); i++) {
        ux_report_check_t *check = UX_APPEND(arena, report->checks, report->check_count);
        check->is_after = is_after;
        if (at_hand) {
            const ux_result_t *result =
                is_after ? report->sections[i].after : report->sections[i].before;
            ux_check_stored(arena, &request, &result->run, &check->results);
        } else {
            ux_plan_t *plan = UX_NEW(arena, ux_plan_t);
            UX_TRY(ux_ask_plan(call->arena, &request, plan, call->warnings, error));
            UX_TRY(ux_check_run(arena, plan, &check->results, error));
        }
    }
    return UX_OK;
}

static ux_status_t gather_checks(ux_report_t *report, const ux_call_t *call,
                                 const ux_spec_t sides[2], ux_error_t *error)
{
    const ux_strings_t sources = ux_argument_list(report->arena, &call->arguments, "policy");
    if (sources.count == 0) {
        return UX_OK;
    }
    ux_policy_t *policy = UX_NEW(report->arena, ux_policy_t);
    UX_TRY(ux_policies_load(report->arena, &sources, policy, error));
    report->policy = policy;
    UX_TRY(check_side(report, call, &sides[0], false, error));
    return report->diff ? check_side(report, call, &sides[1], true, error) : UX_OK;
}

ux_status_t ux_report_gather(const ux_call_t *call, ux_report_t *report, ux_error_t *error)
{
    ux_spec_t sides[2] = {0};
    *report = (ux_report_t){.arena = call->arena};
    UX_TRY(gather_tables(report, call, sides, error));
    UX_TRY(gather_checks(report, call, sides, error));
    const char *measured = ux_argument(&call->arguments, "measured");
    return measured ? gather_measurements(report, call, measured, error) : UX_OK;
}
