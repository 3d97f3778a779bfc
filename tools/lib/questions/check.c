#include "tools/lib/questions/check.h"

#include "engine/base/bytes.h"
#include "policies/checks/pivots.h"
#include "tools/live/validate/observe.h"

ux_status_t ux_check_take_sizes(ux_arena_t *arena, const char *text, ux_check_request_t *request,
                                ux_error_t *error)
{
    ux_size_range_t *sizes = &request->sizes;
    *sizes = (ux_size_range_t){0, UX_SIZE_INF};
    return text == NULL || ux_size_range_parse(arena, text, &sizes->min, &sizes->max)
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT, "%ssize takes 64, 1..8k or 1M..inf, not '%s'",
                         ux_dashes(&request->spec), text);
}

ux_status_t ux_ask_plan(ux_arena_t *arena, const ux_check_request_t *request, ux_plan_t *plan,
                        ux_warnings_t *warnings, ux_error_t *error)
{
    const ux_status_t status = ux_plan_make(arena, request, plan, error);
    ux_warnings_add_all(warnings, plan->warnings.texts);
    return status;
}

ux_status_t ux_check_open_build(ux_arena_t *arena, ux_spec_t *spec, const ux_build_t **build_p,
                                ux_error_t *error)
{
    *build_p = NULL;
    if (spec->ucx_prefix.count > 0) {
        ux_oracle_t *oracle = UX_NEW(arena, ux_oracle_t);
        UX_TRY(ux_observer_open(arena, spec, oracle, error));
        if (oracle->kind == UX_ORACLE_HOST || oracle->kind == UX_ORACLE_CUDA_DOUBLE) {
            /* Without a launcher, these have no other node. */
            spec->peer = ux_terms_or(spec->peer, ux_term_number(arena, UX_ASSUMED, UX_PEER_INTRA));
        }
        const ux_build_t build = ux_observer_build(oracle);
        *build_p = ux_copy(arena, &build, sizeof(build));
    }
    return UX_OK;
}

/* A machine that a rule names is as much described as one that an option names. */
static ux_status_t open_build(ux_arena_t *arena, ux_check_request_t *request, ux_error_t *error)
{
    ux_spec_t *spec = &request->spec;
    const ux_terms_t own = spec->machine;
    for (size_t i = 0; i < request->policy->rule_count && spec->ucx_prefix.count > 0; i++) {
        const ux_terms_t named = request->policy->rules[i].scope.machines;
        if (named.count > 0 && !ux_is_given(spec->machine)) {
            spec->machine = ux_terms_known_as(arena, named, UX_GIVEN);
        }
    }
    const bool borrowed = spec->machine.items != own.items;
    UX_TRY(ux_check_open_build(arena, spec, &request->build, error));
    spec->machine = borrowed ? own : spec->machine;
    return UX_OK;
}

ux_status_t ux_ask_verdict(ux_arena_t *arena, const ux_check_request_t *request,
                           ux_check_results_t *results, ux_warnings_t *warnings, ux_error_t *error)
{
    ux_plan_t *plan = UX_NEW(arena, ux_plan_t);
    ux_check_request_t opened = *request;
    UX_TRY(open_build(arena, &opened, error));
    UX_TRY(ux_ask_plan(arena, &opened, plan, warnings, error));
    UX_TRY(ux_check_run(arena, plan, results, error));
    ux_warnings_add_all(warnings, results->warnings.texts);
    return UX_OK;
}

ux_status_t ux_ask_check(ux_arena_t *arena, const ux_check_request_t *request, bool strict,
                         ux_check_results_t *results, ux_warnings_t *warnings, ux_error_t *error)
{
    UX_TRY(ux_ask_verdict(arena, request, results, warnings, error));
    /* Only the model can be asked about other facts. */
    if (ux_check_build(results) == NULL) {
        results->pivots = ux_find_pivots(arena, results, strict);
    }
    return UX_OK;
}
