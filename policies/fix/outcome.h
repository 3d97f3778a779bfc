/* From the search's answer to all that is reported with it. */
#ifndef UX_FIX_OUTCOME_H
#define UX_FIX_OUTCOME_H

#include "policies/checks/results.h"
#include "policies/fix/search.h"

typedef struct ux_fix_outcome {
    ux_fix_answer_t answer;
    ux_check_results_t before;
    ux_severity_t least;
    const ux_fix_t *chosen;         /* the best fix, else the partial one; NULL with neither */
    ux_side_effects_t effects;      /* of the chosen one */
    ux_check_results_t after;       /* with the chosen one, or as `before` */
    ux_transport_notes_t obstacles; /* to the rules that stay broken; hardware facts first */
    const char *upgrade;            /* a later release that is a fix by itself; may be NULL */
} ux_fix_outcome_t;

ux_status_t ux_fix_conclude(ux_arena_t *arena, const ux_fix_request_t *request,
                            ux_fix_outcome_t *outcome, ux_error_t *error);

/* "peer", "local" or "both" where the processes differ in what it changes; else NULL. */
const char *ux_remedy_side(const ux_plan_t *plan, const ux_remedy_t *remedy);

/* "UCX_TLS=rc,sm", "unset UCX_TLS" or "--err-mode none", quoted for a shell. */
const char *ux_remedy_text(ux_arena_t *arena, const ux_remedy_t *remedy);

/* The calls that a side effect touches; zero without a workload. */
ux_weight_t ux_side_effect_weight(const ux_fix_outcome_t *outcome, const ux_side_effect_t *effect);

#endif
