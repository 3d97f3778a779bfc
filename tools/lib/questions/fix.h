/* The question of `fix`: the smallest change that satisfies a policy or reaches a goal. */
#ifndef UX_LIB_QUESTIONS_FIX_H
#define UX_LIB_QUESTIONS_FIX_H

#include "policies/fix/goal.h"
#include "policies/fix/outcome.h"

/* Set the members before the gap. There must be either policies or a goal. */
typedef struct ux_fix_question {
    ux_check_request_t request; /* without its policy */
    ux_strings_t policies;      /* built-in names, or files */
    ux_goal_t goal;
    bool strict, settings_only;
    uint64_t effort;

    ux_plan_t plan;
    ux_fix_outcome_t outcome;
    ux_status_t verdict;
} ux_fix_question_t;

ux_status_t ux_ask_fix(ux_arena_t *arena, ux_fix_question_t *question, ux_warnings_t *warnings,
                       ux_error_t *error);

#endif
