/* A diff of every table that a machine and a caller can use, with equal changes folded into one. */
#ifndef UX_DIFF_ALL_H
#define UX_DIFF_ALL_H

#include "policies/diff/diff.h"

/* How many of its changes get their causes; each takes a dozen predictions. */
#define UX_ALL_EXPLAINED 30

/* Gives a spec's tables, which a real install may have to supply. */
typedef ux_status_t ux_evaluate_t(ux_arena_t *arena, const ux_spec_t *spec, ux_result_t *result,
                                  ux_warnings_t *warnings, ux_error_t *error);

/* A spec, and what the second side has otherwise. */
typedef struct ux_transition {
    const ux_spec_t *spec, *changes;
    ux_evaluate_t *evaluate;
    ux_warnings_t *warnings;  /* may be NULL */
    const ux_spec_t *dropped; /* the second side lacks the fields that this has; may be NULL */
} ux_transition_t;

/* The second side of `first`, which is the transition's spec or a variant of it. */
ux_spec_t ux_transition_apply(ux_arena_t *arena, const ux_transition_t *transition,
                              const ux_spec_t *first);

/* In place of ux_diff_add. Changes of several calls fold together too. */
ux_status_t ux_diff_add_all(ux_diff_t *diff, const ux_transition_t *transition, ux_error_t *error);

/* Counts the tables that ux_diff_add_all has and this diff lacks, and those of them that change. */
void ux_diff_count_left_out(ux_diff_t *diff, const ux_transition_t *transition);

#endif
