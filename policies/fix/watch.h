/* The traffic that a fix must not break, whether or not the policy is about it. */
#ifndef UX_FIX_WATCH_H
#define UX_FIX_WATCH_H

#include "policies/checks/judge.h"
#include "policies/checks/plan.h"
#include "policies/diff/changes.h"
#include "policies/fix/remedy.h"

/* One scenario that works before the fix. */
typedef struct ux_watched {
    ux_scenario_t scenario;
    const ux_spec_t *spec;
    ux_prediction_t before;
    ux_strings_t hazards; /* that it has already */
    bool *in_scope;       /* for each table */
} ux_watched_t;

typedef struct ux_watch {
    ux_watched_t *items;
    size_t count;
} ux_watch_t;

/*
 * For each machine, release and context of the plan: both kinds of peer, and the usual tables. The
 * `failing` cases decide on which GPUs.
 */
ux_watch_t ux_watch_make(ux_arena_t *arena, const ux_plan_t *plan,
                         const ux_plan_case_t *const *failing, size_t failing_count);

typedef enum ux_harm {
    UX_HARM_NONE,
    UX_HARM_SLOWER, /* large transfers take several times as long, or small ones ten times */
    UX_HARM_GAP,    /* some sizes lose their protocol, or UCX may fail at run time */
    UX_HARM_FATAL   /* a peer, a memory type, or all large sizes of a table are lost */
} ux_harm_t;

typedef struct ux_side_effect {
    const ux_watched_t *watched;
    const ux_table_t *table; /* before */
    ux_row_change_t rows;
    bool in_scope;
    double slowdown; /* UCX's estimate after over before, at a typical size; 0 if unknown */
} ux_side_effect_t;

typedef struct ux_side_effects {
    ux_harm_t harm;
    const char *warning; /* the worst harm, as a clause; NULL if there is none */
    double cost; /* doublings of time at some sizes of each table; halvings count in scope */
    ux_side_effect_t *items;
    size_t count;
} ux_side_effects_t;

ux_side_effects_t ux_watch_compare(ux_arena_t *arena, const ux_watch_t *watch,
                                   const ux_changes_t *changes);

#endif
