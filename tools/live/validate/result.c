#include "tools/live/validate/result.h"

#include "tools/live/validate/observe.h"

static ux_status_t ask_install(ux_arena_t *arena, ux_spec_t spec, ux_result_t *result,
                               ux_warnings_t *warnings, ux_error_t *error)
{
    ux_oracle_t oracle;
    ux_scenario_t scenario;
    ux_error_t verdict;
    *result = (ux_result_t){0};
    UX_TRY(ux_observer_open(arena, &spec, &oracle, error));
    UX_TRY(ux_spec_resolve(arena, &spec, &scenario, warnings, error));
    const ux_status_t status =
        ux_observe(arena, &oracle, &scenario, NULL, &result->run.tables, warnings, &verdict);
    if (status != UX_OK && status != UX_FINDING) {
        *error = verdict;
        return status;
    }
    if (status == UX_FINDING) {
        ux_result_refuse(arena, &scenario, verdict.message, result);
    }
    result->oracle = ux_oracle_description(oracle.kind);
    ux_run_summarise(arena, &scenario, &result->run);
    ux_result_explain(arena, &scenario, result);
    return UX_OK;
}

ux_status_t ux_result_evaluate(ux_arena_t *arena, const ux_spec_t *spec, ux_result_t *result,
                               ux_warnings_t *warnings, ux_error_t *error)
{
    if (spec->ucx_prefix.count > 0) {
        return ask_install(arena, *spec, result, warnings, error);
    }
    ux_scenario_t scenario;
    UX_TRY(ux_spec_resolve(arena, spec, &scenario, warnings, error));
    return ux_result_predict(arena, &scenario, result, error);
}
