#include "tools/cli/options/diff.h"

#include "policies/spec/change.h"
#include "tools/cli/options/result.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/options/workload.h"
#include "tools/lib/questions/diff.h"
#include "tools/live/validate/result.h"

ux_status_t ux_read_gate(const ux_arguments_t *arguments, ux_impact_t *gate, ux_error_t *error)
{
    return ux_diff_parse_gate("--fail-on", ux_argument(arguments, "fail-on"), gate, error);
}

static ux_status_t compare_scenarios(const ux_call_t *call, ux_diff_t *diff, ux_spec_t sides[2],
                                     ux_error_t *error)
{
    ux_spec_t changes;
    UX_TRY(ux_read_spec(call, &sides[0], error));
    UX_TRY(ux_read_workload(call, NULL, &sides[0], &diff->workload, error));
    if (ux_first_option(&call->arguments, ux_change_options) == NULL) {
        return ux_fail(error, UX_BAD_INPUT,
                       "say what to compare: --to-ucx, --to-machine, --to UCX_NAME=VALUE, or the "
                       "names of two stored runs");
    }
    UX_TRY(ux_read_changes(call, &sides[0], &changes, error));
    sides[1] = ux_second_side(diff->arena, &sides[0], &changes);
    const ux_transition_t transition = {&sides[0], &changes, .warnings = call->warnings};
    return ux_ask_diff(diff, transition, ux_argument(&call->arguments, "all"), error);
}

/* The result with only these tables, which are some of its own. */
static const ux_result_t *narrowed(ux_arena_t *arena, const ux_result_t *result,
                                   const ux_tables_t *tables)
{
    ux_result_t *copy = ux_copy(arena, result, sizeof(*result));
    copy->run.tables = *tables;
    return copy;
}

static ux_status_t compare_with_scenario(const ux_call_t *call, ux_diff_t *diff, ux_error_t *error)
{
    ux_result_t before;
    ux_reruns_t reruns;
    ux_spec_t changes;
    UX_TRY(ux_result_open(call, call->arguments.operands.items[0], &before, error));
    if (ux_read_reruns(call, &before.run, &reruns, error) != UX_OK) {
        return ux_fail_at(error, before.name);
    }
    UX_TRY(ux_read_changes(call, &reruns.items->spec, &changes, error));
    for (size_t i = 0; i < reruns.count; i++) {
        ux_result_t *result = UX_NEW(diff->arena, ux_result_t);
        const ux_spec_t after = ux_second_side(diff->arena, &reruns.items[i].spec, &changes);
        if (after.ucx_prefix.count > 0 && after.oracle.count == 0 &&
            ux_last(after.machine)->provenance == UX_READ) {
            return ux_fail(error, UX_BAD_INPUT,
                           "say where the install is to run: --oracle host, or --oracle mock-uct "
                           "for the run's own machine");
        }
        UX_TRY(ux_result_evaluate(diff->arena, &after, result, call->warnings, error));
        ux_diff_add(diff, narrowed(diff->arena, &before, &reruns.items[i].tables), result, NULL);
    }
    return UX_OK;
}

static const ux_result_t *keep_wanted(ux_arena_t *arena, const ux_table_filter_t *filter,
                                      const ux_result_t *result)
{
    ux_tables_t tables = result->run.tables;
    ux_table_t *kept = UX_NEW_ARRAY(arena, ux_table_t, tables.table_count);
    size_t count = 0;
    for (size_t i = 0; i < tables.table_count; i++) {
        if (ux_table_filter_passes(filter, tables.tables[i].query.op, tables.tables[i].peer)) {
            kept[count++] = tables.tables[i];
        }
    }
    tables.tables = kept;
    tables.table_count = count;
    return narrowed(arena, result, &tables);
}

static ux_status_t compare_runs(const ux_call_t *call, ux_diff_t *diff, ux_error_t *error)
{
    static const char *const filters[] = {"op", "peer", NULL};
    ux_table_filter_t filter;
    UX_TRY(ux_refuse_scenario(
        call, filters, "describes a scenario, and two runs are compared as they are", error));
    UX_TRY(ux_read_table_filter(call, &filter, error));
    const ux_result_t *sides[2];
    for (size_t i = 0; i < UX_COUNT(sides); i++) {
        ux_result_t whole;
        UX_TRY(ux_result_open(call, call->arguments.operands.items[i], &whole, error));
        sides[i] = keep_wanted(diff->arena, &filter, &whole);
    }
    ux_diff_add(diff, sides[0], sides[1], NULL);
    return UX_OK;
}

ux_status_t ux_read_diff(const ux_call_t *call, ux_diff_t *diff, ux_spec_t sides[2],
                         ux_error_t *error)
{
    const ux_arguments_t *arguments = &call->arguments;
    const size_t operands = arguments->operands.count;
    *diff = (ux_diff_t){.arena = call->arena};
    UX_TRY(ux_read_gate(arguments, &diff->gate, error));
    const char *live_option = ux_first_option(arguments, ux_oracle_options);
    if (live_option != NULL && ux_argument(arguments, "ucx-prefix") == NULL &&
        ux_argument(arguments, "to-ucx-prefix") == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "--%s needs --ucx-prefix or --to-ucx-prefix",
                       live_option);
    }
    if (ux_argument(arguments, "all") != NULL &&
        (operands > 0 || ux_first_option(arguments, ux_workload_options) != NULL)) {
        return ux_fail(error, UX_BAD_INPUT,
                       "--all does not apply, since %s says which tables to compare",
                       operands > 0 ? arguments->operands.items[0] : "the workload");
    }
    if (operands > 0 && ux_first_option(arguments, ux_workload_options) != NULL) {
        UX_TRY(ux_read_options(call, "", &(ux_spec_t){0}, &sides[0], error));
        UX_TRY(ux_read_workload(call, NULL, &sides[0], &diff->workload, error));
    }
    UX_TRY(operands == 0   ? compare_scenarios(call, diff, sides, error)
           : operands == 1 ? compare_with_scenario(call, diff, error)
                           : compare_runs(call, diff, error));
    return ux_diff_conclude(diff, error);
}
