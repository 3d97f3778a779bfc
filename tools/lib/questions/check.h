/* The question of `check`, for a spec rather than for tables at hand. */
#ifndef UX_LIB_QUESTIONS_CHECK_H
#define UX_LIB_QUESTIONS_CHECK_H

#include "policies/checks/results.h"

/* Narrows the request to "64", "1..8k" or "1M..inf". NULL is every size. */
ux_status_t ux_check_take_sizes(ux_arena_t *arena, const char *text, ux_check_request_t *request,
                                ux_error_t *error);

/* As ux_plan_make. `warnings` gets the plan's, even if it fails. */
ux_status_t ux_ask_plan(ux_arena_t *arena, const ux_check_request_t *request, ux_plan_t *plan,
                        ux_warnings_t *warnings, ux_error_t *error);

/* Opens the install that the spec names, and completes the spec. Gives NULL if it names none. */
ux_status_t ux_check_open_build(ux_arena_t *arena, ux_spec_t *spec, const ux_build_t **build_p,
                                ux_error_t *error);

/* Of the spec's install, if it names one. ux_check_status gives the verdict. */
ux_status_t ux_ask_verdict(ux_arena_t *arena, const ux_check_request_t *request,
                           ux_check_results_t *results, ux_warnings_t *warnings, ux_error_t *error);

/* The same, with the assumed facts that would turn the verdict. */
ux_status_t ux_ask_check(ux_arena_t *arena, const ux_check_request_t *request, bool strict,
                         ux_check_results_t *results, ux_warnings_t *warnings, ux_error_t *error);

#endif
