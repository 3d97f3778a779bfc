/* From a scene back to the simplest jobs whose predicted rows are the logged ones. */
#ifndef UX_DIAGNOSE_SEARCH_H
#define UX_DIAGNOSE_SEARCH_H

#include "policies/diagnose/fit.h"
#include "policies/diagnose/guesses.h"

typedef struct ux_hypothesis {
    ux_spec_t spec; /* with a table for each exhibit */
    bool pooled;    /* see ux_guess_t */
    ux_closeness_t fit;
    double surprise; /* of its guesses and its misfit together */
} ux_hypothesis_t;

typedef struct ux_hypotheses {
    ux_hypothesis_t *items; /* the likeliest first; no two have the same suspects and release */
    size_t count;
    size_t tried;
} ux_hypotheses_t;

ux_hypotheses_t ux_search_jobs(ux_arena_t *arena, const ux_premises_t *premises,
                               const ux_scene_t *scene);

#endif
