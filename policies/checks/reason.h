/* Why a prediction breaks a rule. */
#ifndef UX_CHECKS_REASON_H
#define UX_CHECKS_REASON_H

#include "policies/checks/judge.h"
#include "policies/explain/explain.h"

#define UX_UNMODELLED_TABLE \
    "this build's table differs from the model's, which so has no reason to give"

typedef struct ux_violation_reason {
    const char *text; /* what is selected and the first obstacle; or UCX's verdict, on some lines */
    ux_transport_notes_t obstacles; /* to what the rule wants, the most telling first */
} ux_violation_reason_t;

/* `subject` holds the prediction's tables. */
ux_violation_reason_t ux_violation_explain(ux_arena_t *arena, const ux_subject_t *subject,
                                           const ux_prediction_t *prediction,
                                           const ux_violation_t *violation);

#endif
