#include "tools/lib/questions/check.h"

#include "engine/base/bytes.h"
#include "policies/checks/pivots.h"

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

ux_status_t ux_ask_check(ux_arena_t *arena, const ux_check_request_t *request, bool strict,
                         ux_check_results_t *results, ux_warnings_t *warnings, ux_error_t *error)
{
    ux_plan_t *plan = UX_NEW(arena, ux_plan_t);
    UX_TRY(ux_ask_plan(arena, request, plan, warnings, error));
    UX_TRY(ux_check_run(arena, plan, results, error));
    results->pivots = ux_find_pivots(arena, results, strict);
    ux_warnings_add_all(warnings, results->warnings.texts);
    return UX_OK;
}
