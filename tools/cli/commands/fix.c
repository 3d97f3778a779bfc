/* ucxplain fix: the smallest change that satisfies a policy, or the fact that is in the way. */
#include "tools/formats/render/fix.h"
#include "policies/fix/goal.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/options/workload.h"
#include "tools/formats/json/json.h"
#include "tools/formats/policy/policy.h"

static const ux_option_t options[] = {
    {"policy", "NAME|FILE", "The policy to satisfy, as for check; repeatable", 0},
    {"want", "LIST", "Or the protocols, transports or traits to get: rndv/get/zcopy, cuda_ipc", 0},
    {"avoid", "LIST", "And those to be rid of: tcp, staged", 0},
    {"settings-only", NULL, "Propose no change to the application", 0},
    {"strict", NULL, "Satisfy the rules of severity warning too", 0},
    {"effort", "N", "Predictions to spend on three or more changes (default: 1000)", 0},
    {"all", NULL, "List every range that the fix changes", 0},
    {0},
};

static ux_status_t make_plan(const ux_call_t *call, ux_check_request_t *request, ux_plan_t *plan,
                             ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    const ux_strings_t sources = ux_argument_list(arena, &call->arguments, "policy");
    const ux_goal_t goal = {ux_argument_items(arena, &call->arguments, "want"),
                            ux_argument_items(arena, &call->arguments, "avoid"),
                            ux_argument(&call->arguments, "size")};
    if ((sources.count > 0) == (goal.want.count + goal.avoid.count > 0)) {
        return ux_fail(error, UX_BAD_INPUT, "give either --policy, or --want and --avoid");
    }
    ux_policy_t *policy = UX_NEW(arena, ux_policy_t);
    UX_TRY(ux_read_check_request(call, request, error));
    request->policy = policy;
    UX_TRY(sources.count > 0 ? ux_policies_load(arena, &sources, policy, error)
                             : ux_fix_goal(arena, &goal, request, error));
    return ux_plan_for_call(call, request, plan, error);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    ux_check_request_t asked;
    ux_plan_t plan;
    ux_fix_outcome_t outcome;
    ux_fix_request_t request = {
        .plan = &plan,
        .least = ux_argument(&call->arguments, "strict") ? UX_SEVERITY_WARNING : UX_SEVERITY_ERROR,
        .settings_only = ux_argument(&call->arguments, "settings-only"),
        .effort = UX_FIX_USUAL_EFFORT,
    };
    UX_TRY(ux_argument_number(&call->arguments, "effort", 1, UINT32_MAX, &request.effort, error));
    UX_TRY(make_plan(call, &asked, &plan, error));
    UX_TRY(ux_fix_conclude(arena, &request, &outcome, error));
    if (outcome.answer.needed && outcome.answer.fix_count == 0) {
        outcome.upgrade = ux_fix_by_upgrade(arena, &asked, &outcome);
    }

    ux_warnings_add_all(call->warnings, outcome.after.warnings.texts);
    ux_warn_of_unchecked(arena, &outcome.after, call->warnings);
    ux_show_warnings(call);
    if (call->json) {
        ux_json_print(stdout, ux_fix_to_json(arena, &outcome));
    } else {
        ux_fix_print(arena, stdout, &outcome, ux_argument(&call->arguments, "all"));
    }
    error->message[0] = '\0';
    if (!outcome.answer.needed) {
        return ux_check_status(&outcome.before, false);
    }
    return outcome.answer.fix_count > 0 ? UX_OK : UX_FINDING;
}

const ux_command_t ux_command_fix = {
    .name = "fix",
    .summary = "Find the smallest change that satisfies a policy",
    .description =
        "Searches settings and caller options, keeps traffic outside the policy working, and "
        "shows\n"
        "what else the fix changes. --want and --avoid are about host memory on one node from 1M\n"
        "up, unless options say otherwise. Exits 1, and names what is in the way, if it finds "
        "none.",
    .example = "ucxplain fix --policy gpu-zero-copy --machine pcie-gpu-tcp --peer intra\n"
               "ucxplain fix --want rndv/put/zcopy --machine cpu-ib --peer inter --size 64k..inf",
    .options = {options, ux_plan_options, ux_scenario_options, ux_workload_options},
    .takes_settings = true,
    .run = run,
};
