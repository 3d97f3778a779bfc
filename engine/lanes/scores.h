/* The scores by which selection ranked two transports, for an explanation. */
#ifndef UX_LANES_SCORES_H
#define UX_LANES_SCORES_H

#include "engine/lanes/selection.h"

/* search.c */
double ux_lane_score(const ux_lane_search_t *selection, ux_score_func_t score_func,
                     const ux_link_t *link);

/* rails.c: that of a first rail, while no path is in use. */
double ux_rail_score(const ux_lane_search_t *selection, ux_score_func_t score_func,
                     const ux_link_t *link);

/* The rest take indices of the worker's resources. */

/* Why `rival` came before `own` in this role, as a clause; NULL if their scores do not say. */
const char *ux_explain_rank(ux_arena_t *arena, const ux_endpoint_t *endpoint, ux_role_t role,
                            unsigned own, unsigned rival);

/* The bandwidth by which a resource is held against the fastest lane of the role. */
double ux_rail_bandwidth(const ux_endpoint_t *endpoint, ux_role_t role, unsigned index);

#endif
