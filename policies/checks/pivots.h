/* The assumed facts on which a check's verdict turns. */
#ifndef UX_CHECKS_PIVOTS_H
#define UX_CHECKS_PIVOTS_H

#include "policies/checks/results.h"

/*
 * Each is an option, such as "--set kernel.cma=false" or "--ucx 1.19.1", under which the plan would
 * fail though it passed, or the reverse. Facts are tried one at a time, and each is named once.
 */
ux_strings_t ux_find_pivots(ux_arena_t *arena, const ux_check_results_t *results, bool strict);

/* The same for the results of ux_check_tables on the tables of a stored job. */
ux_strings_t ux_find_stored_pivots(ux_arena_t *arena, ux_check_request_t request,
                                   ux_check_results_t results, bool strict);

#endif
