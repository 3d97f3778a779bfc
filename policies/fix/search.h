/* The search for the fewest changes that satisfy a policy. docs/policies.md gives its order. */
#ifndef UX_FIX_SEARCH_H
#define UX_FIX_SEARCH_H

#include "policies/fix/watch.h"

enum {
    UX_FIX_USUAL_EFFORT = 1000,
    UX_FIX_KEPT = 4
};

typedef struct ux_fix_request {
    const ux_plan_t *plan;
    ux_severity_t least; /* milder rules may stay broken */
    bool settings_only;
    uint64_t effort; /* about how many predictions to spend on combinations */
    bool all_pairs;  /* also try every pair of changes, which takes a few thousand more */
} ux_fix_request_t;

typedef struct ux_fix {
    ux_changes_t changes;
    ux_harm_t harm;
    const char *warning; /* as in ux_side_effects_t */
} ux_fix_t;

typedef struct ux_fix_answer {
    bool needed;                 /* the policy fails as it stands */
    ux_fix_t fixes[UX_FIX_KEPT]; /* each satisfies every case of the plan; the best is first */
    size_t fix_count;
    ux_fix_t partial;  /* without any: what mends the most tables, if it has changes */
    ux_fix_t rejected; /* what would satisfy the policy but for a fatal harm, likewise */
    ux_fix_t relief;   /* unless settings fix it: what speeds a broken table up the most */
    double speedup;    /* of that, for large transfers */
    ux_watch_t watch;
    uint64_t tried; /* sets of changes */
} ux_fix_answer_t;

/* The kind of its hardest change. */
ux_remedy_kind_t ux_fix_kind(const ux_fix_t *fix);

/* Whether any of the fixes needs nothing but settings. */
bool ux_fix_by_settings(const ux_fix_answer_t *answer);

ux_status_t ux_fix_search(ux_arena_t *arena, const ux_fix_request_t *request,
                          ux_fix_answer_t *answer, ux_error_t *error);

#endif
