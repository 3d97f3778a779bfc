/* The question of `explain`: one decision, and what stood behind it. */
#ifndef UX_LIB_QUESTIONS_EXPLAIN_H
#define UX_LIB_QUESTIONS_EXPLAIN_H

#include "policies/explain/why_not.h"
#include "policies/spec/resolve.h"

#include <stdio.h>

/* Set the first three members. */
typedef struct ux_explain_question {
    ux_spec_t spec;
    uint64_t size;
    ux_why_not_t why_not; /* its name may be NULL; its `all` holds for the whole text */

    ux_scenario_t scenario;
    ux_prediction_t prediction;
    const ux_explanation_t *explanation;
} ux_explain_question_t;

ux_status_t ux_ask_explain(ux_arena_t *arena, ux_explain_question_t *question,
                           ux_warnings_t *warnings, ux_error_t *error);

void ux_explain_print(ux_arena_t *arena, FILE *stream, const ux_explain_question_t *question);
void ux_explain_print_json(ux_arena_t *arena, FILE *stream, const ux_explain_question_t *question,
                           const ux_warnings_t *warnings);

#endif
