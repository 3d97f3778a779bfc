#include "tools/lib/questions/fix.h"

#include "tools/formats/policy/policy.h"
#include "tools/formats/render/check.h"
#include "tools/lib/questions/check.h"

static ux_status_t choose_policy(ux_arena_t *arena, ux_fix_question_t *question, ux_error_t *error)
{
    const ux_goal_t *goal = &question->goal;
    const char *dashes = ux_dashes(&question->request.spec);
    if ((question->policies.count > 0) == (goal->want.count + goal->avoid.count > 0)) {
        return ux_fail(error, UX_BAD_INPUT, "give either %spolicy, or %swant and %savoid", dashes,
                       dashes, dashes);
    }
    ux_policy_t *policy = UX_NEW(arena, ux_policy_t);
    question->request.policy = policy;
    return question->policies.count > 0
               ? ux_policies_load(arena, &question->policies, policy, error)
               : ux_fix_goal(arena, goal, &question->request, error);
}

ux_status_t ux_ask_fix(ux_arena_t *arena, ux_fix_question_t *question, ux_warnings_t *warnings,
                       ux_error_t *error)
{
    ux_fix_outcome_t *outcome = &question->outcome;
    const ux_fix_request_t search = {
        .plan = &question->plan,
        .least = question->strict ? UX_SEVERITY_WARNING : UX_SEVERITY_ERROR,
        .settings_only = question->settings_only,
        .effort = question->effort,
        .all_pairs = true,
    };
    UX_TRY(choose_policy(arena, question, error));
    UX_TRY(ux_ask_plan(arena, &question->request, &question->plan, warnings, error));
    UX_TRY(ux_fix_conclude(arena, &search, outcome, error));
    ux_warnings_add_all(warnings, outcome->after.warnings.texts);
    ux_warn_of_unchecked(arena, &outcome->after, warnings);
    question->verdict = !outcome->answer.needed         ? ux_check_status(&outcome->before, false)
                        : outcome->answer.fix_count > 0 ? UX_OK
                                                        : UX_FINDING;
    return UX_OK;
}
