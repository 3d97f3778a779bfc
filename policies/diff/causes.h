/*
 * Why a row changed, found by experiment: the two scenarios' differences are undone, and what is
 * left when no more can be undone without losing the change is its cause.
 */
#ifndef UX_DIFF_CAUSES_H
#define UX_DIFF_CAUSES_H

#include "policies/diff/blend.h"
#include "policies/diff/changes.h"
#include "policies/diff/pairs.h"
#include "policies/diff/result.h"

typedef struct ux_causes {
    ux_factor_t *items; /* together they bring the change about, and each one is needed */
    size_t count;
    const char *effect; /* what they do to the contest at the typical size; may be NULL */
} ux_causes_t;

/* What the changes between two results share. */
typedef struct ux_cause_search ux_cause_search_t;

/* Both results need predictions. `search_p` starts as NULL, and saves work from call to call. */
ux_causes_t ux_find_causes(ux_arena_t *arena, ux_cause_search_t **search_p,
                           const ux_result_t *before, const ux_result_t *after,
                           const ux_table_pair_t *tables, const ux_row_change_t *change);

/* All on one line, or NULL if there are none. */
const char *ux_causes_text(ux_arena_t *arena, const ux_causes_t *causes);

#endif
