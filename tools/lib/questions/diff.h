/* The question of `diff`, for two sides that are both scenarios. */
#ifndef UX_LIB_QUESTIONS_DIFF_H
#define UX_LIB_QUESTIONS_DIFF_H

#include "policies/diff/all.h"

/* The gate of --fail-on, which messages call `name`. NULL is any change. */
ux_status_t ux_diff_parse_gate(const char *name, const char *text, ux_impact_t *gate,
                               ux_error_t *error);

/* The change that makes one spec of another. Fails at a value that either could not take. */
ux_status_t ux_transition_between(ux_arena_t *arena, const ux_spec_t *before,
                                  const ux_spec_t *after, ux_transition_t *transition,
                                  ux_error_t *error);

/*
 * Adds the tables that the transition's spec asks for, or those of the diff's workload; or with
 * `all`, every one that the machine and the caller can use. Either side may name an install.
 */
ux_status_t ux_ask_diff(ux_diff_t *diff, ux_transition_t transition, bool all, ux_error_t *error);

/* Ends any diff, once its sides are added. Fails if they have nothing to compare. */
ux_status_t ux_diff_conclude(ux_diff_t *diff, ux_error_t *error);

#endif
