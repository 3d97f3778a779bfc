/* ucxplain fix: the smallest change that satisfies a policy, or the fact that is in the way. */
#include "tools/lib/questions/fix.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/options/workload.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/fix.h"

static const ux_option_t options[] = {
    {"policy", "NAME|FILE", "The policy to satisfy, as for check; repeatable", 0},
    {"want", "LIST", "Or the protocols, transports or traits to get: rndv/get/zcopy, cuda_ipc", 0},
    {"avoid", "LIST", "And those to be rid of: tcp, staged", 0},
    {"settings-only", NULL, "Propose no change of deployment, application or release", 0},
    {"strict", NULL, "Satisfy the rules of severity warning too", UX_RARE},
    {"effort", "N", "Predictions to spend on three or more changes (default: 1000)", UX_RARE},
    {"all", NULL, "List every range that the fix changes", UX_RARE},
    {0},
};

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    const ux_arguments_t *arguments = &call->arguments;
    ux_fix_question_t question = {
        .policies = ux_argument_list(arena, arguments, "policy"),
        .goal = {ux_argument_items(arena, arguments, "want"),
                 ux_argument_items(arena, arguments, "avoid"), ux_argument(arguments, "size")},
        .strict = ux_argument(arguments, "strict"),
        .settings_only = ux_argument(arguments, "settings-only"),
        .effort = UX_FIX_USUAL_EFFORT,
    };
    UX_TRY(ux_argument_number(arguments, "effort", 1, UINT32_MAX, &question.effort, error));
    UX_TRY(ux_read_check_request(call, &question.request, error));
    UX_TRY(ux_ask_fix(arena, &question, call->warnings, error));
    ux_show_warnings(call);
    if (call->json) {
        ux_json_print(stdout, ux_fix_to_json(arena, &question.outcome));
    } else {
        ux_fix_print(arena, stdout, &question.outcome, ux_argument(arguments, "all"));
    }
    error->message[0] = '\0';
    return question.verdict;
}

const ux_command_t ux_command_fix = {
    .name = "fix",
    .summary = "Find the smallest change that satisfies a policy",
    .description = "Searches settings, and changes of deployment, application and release. Keeps "
                   "traffic outside\n"
                   "the policy working, and shows what else the fix changes. --want and --avoid "
                   "are about host\n"
                   "memory on one node from 1M up, unless options say otherwise. Exits 1, and "
                   "names what is in\n"
                   "the way, if it finds none.",
    .example = "ucxplain fix --policy gpu-zero-copy --machine pcie-gpu-tcp --peer intra\n"
               "ucxplain fix --want rndv/put/zcopy --machine cpu-ib --peer inter --size 64k..inf",
    .options = {options, ux_plan_options, ux_scenario_options, ux_workload_options},
    .takes_settings = true,
    .run = run,
};
