/* What keeps one protocol, transport or device out of a decision. */
#ifndef UX_EXPLAIN_WHY_NOT_H
#define UX_EXPLAIN_WHY_NOT_H

#include "policies/explain/explain.h"

/* Set the first two members. */
typedef struct ux_why_not {
    const char *name; /* a protocol or a glob of them, a transport or a device */
    bool all;         /* give every reason, and not only the telling ones */
    const char *glob; /* of the protocols that it names */
    const ux_trail_t *trails;
    size_t trail_count;
    ux_transport_notes_t notes;
} ux_why_not_t;

/* Fails if the name is none of those things. */
ux_status_t ux_explain_why_not(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_prediction_t *prediction,
                               const ux_explanation_t *explanation, ux_why_not_t *answer,
                               ux_error_t *error);

#endif
