/* How far one case of a plan is from its rule, under a set of changes. */
#ifndef UX_FIX_SCORE_H
#define UX_FIX_SCORE_H

#include "policies/fix/watch.h"

/* Sums over cases. Zero-initialise. */
typedef struct ux_score {
    size_t broken;  /* tables */
    size_t unsound; /* those of them that break no rule, but would crash or mislead */
    size_t gaps;    /* violations where there is no protocol, or no endpoint */
    double extent;  /* of the violations in them */
    uint64_t print; /* a hash of all rows: changes with equal ones had the same effect */
} ux_score_t;

/* Adds the case to the score. Nothing that it allocates is needed afterwards. */
ux_status_t ux_score_case(ux_arena_t *scratch, const ux_plan_case_t *item,
                          const ux_changes_t *changes, ux_score_t *score, ux_error_t *error);

/* Offers the removal of each protocol that offends in the case as it stands. */
void ux_offer_rivals(ux_arena_t *arena, const ux_plan_case_t *item, ux_remedies_t *remedies);

#endif
