/* The search against brute force, which holds every change and every pair to the whole plan. */
#include "policies/fix/goal.h"
#include "policies/fix/outcome.h"
#include "policies/fix/score.h"
#include "tests/engine/sample_process.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/options/workload.h"

#include <string.h>

enum {
    MAX_WORDS = 24
};

static ux_arena_t arena, scratch;

static ux_plan_t plan_for(const char *line)
{
    static const ux_option_t goals[] = {{"want", "LIST", "", 0}, {"avoid", "LIST", "", 0}, {0}};
    const ux_option_t *const tables[] = {goals, ux_plan_options, ux_scenario_options, NULL};
    char *words[MAX_WORDS], *rest = ux_format(&arena, "fix %s", line);
    int count = 0;
    while (rest != NULL && count < MAX_WORDS) {
        words[count++] = strsep(&rest, " ");
    }
    ux_call_t call = {.arena = &arena};
    ux_check_request_t request;
    ux_plan_t plan = {0};
    ux_error_t error;
    assert_int_equal(
        ux_arguments_parse(&arena, tables, true, count, words, &call.arguments, &error), UX_OK);
    const ux_goal_t goal = {ux_argument_items(&arena, &call.arguments, "want"),
                            ux_argument_items(&arena, &call.arguments, "avoid"),
                            ux_argument(&call.arguments, "size")};
    if (ux_read_check_request(&call, &request, &error) != UX_OK ||
        ux_fix_goal(&arena, &goal, &request, &error) != UX_OK ||
        ux_plan_make(&arena, &request, &plan, &error) != UX_OK) {
        fail_msg("%s: %s", line, error.message);
    }
    return plan;
}

/* Less is better: the harm, then the need for another release, then the number of changes. */
static size_t rank(const ux_fix_t *fix)
{
    const size_t grade = (size_t)fix->harm * 2 + (ux_fix_kind(fix) == UX_REMEDY_RELEASE);
    return fix->harm == UX_HARM_FATAL ? SIZE_MAX : grade * UX_FIX_MAX_CHANGES + fix->changes.count;
}

static size_t rank_changes(const ux_plan_t *plan, const ux_watch_t *watch,
                           const ux_changes_t *changes)
{
    ux_score_t score = {0};
    ux_error_t error;
    ux_arena_reset(&scratch);
    for (size_t i = 0; i < plan->case_count; i++) {
        if (ux_score_case(&scratch, &plan->cases[i], changes, &score, &error) != UX_OK ||
            score.broken > 0) {
            return SIZE_MAX;
        }
    }
    const ux_fix_t fix = {*changes, ux_watch_compare(&scratch, watch, changes).harm, NULL};
    return rank(&fix);
}

static size_t rank_by_brute_force(const ux_plan_t *plan, const ux_watch_t *watch)
{
    ux_remedies_t remedies = {0};
    for (size_t i = 0; i < plan->case_count; i++) {
        ux_remedies_gather(&arena, &plan->cases[i].scenario, plan->cases[i].rule, &remedies);
        ux_offer_rivals(&arena, &plan->cases[i], &remedies);
        ux_remedies_of_job(&arena, &plan->cases[i], &remedies);
    }
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < remedies.count; i++) {
        for (size_t j = i; j < remedies.count; j++) {
            const ux_changes_t changes = {{&remedies.items[i], &remedies.items[j]}, 1 + (i != j)};
            const size_t own = rank_changes(plan, watch, &changes);
            best = UX_MIN(best, own);
        }
    }
    return best;
}

/* Most need two changes, of which neither alone changes any table in scope. */
static void finds_a_fix_as_small_as_brute_force_does(void **state)
{
    static const char *const lines[] = {
        "--machine laptop --op put --avoid tcp --err-mode peer UCX_TLS=^sm",
        "--machine laptop --op get --avoid emulated --preset ucxx --ucx 1.20 UCX_TLS=^sm",
        "--machine laptop --op tag_send,get --want zero-copy --err-mode peer UCX_TLS=tcp",
        "--machine laptop --op am_send --want cma --size 64..inf",
        "--machine cpu-ib --op put --avoid ib --err-mode peer",
        "--machine cpu-ib --op tag_send --want rndv/put/zcopy --peer inter",
        "--machine pcie-gpu-tcp --op get --want cuda_ipc UCX_TLS=tcp,cuda_copy",
    };
    (void)state;
    for (size_t i = 0; i < UX_COUNT(lines); i++) {
        const ux_plan_t plan = plan_for(lines[i]);
        /* With no effort to spare, since pairs must not depend on it. */
        const ux_fix_request_t request = {&plan, UX_SEVERITY_ERROR, .effort = 1, .all_pairs = true};
        ux_fix_answer_t answer;
        ux_error_t error;
        assert_int_equal(ux_fix_search(&arena, &request, &answer, &error), UX_OK);
        if (answer.fix_count == 0 ||
            rank(answer.fixes) != rank_by_brute_force(&plan, &answer.watch)) {
            fail_msg("brute force does better: %s", lines[i]);
        }
    }
    ux_arena_free(&arena);
    ux_arena_free(&scratch);
}

static void a_brief_search_removes_obstacles_that_hide_each_other(void **state)
{
    static const char *const jobs[][2] = {
        {"--apart pod --allocation torch-expandable --ucx 1.21",
         "--apart ipc,pid,net; --allocation torch"},
        {"--apart pod --remote-setting UCX_TLS=^cuda_ipc", "unset UCX_TLS; --apart ipc,pid,net"},
        {"--set nvlinks=0 --apart gpus", "UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on; --apart none"},
        {"--allocation vmm-host --ucx 1.20 UCX_TLS=rc,cuda_copy",
         "unset UCX_TLS; --allocation plain"},
    };
    (void)state;
    for (size_t i = 0; i < UX_COUNT(jobs); i++) {
        const ux_plan_t plan = plan_for(ux_format(
            &arena, "--machine dgx-h100 --preset nixl --op get --want cuda_ipc %s", jobs[i][0]));
        ux_fix_outcome_t outcome;
        ux_strings_t texts = {0};
        assert_int_equal(ux_fix_conclude(&arena,
                                         &(ux_fix_request_t){&plan, UX_SEVERITY_ERROR, .effort = 1},
                                         &outcome, &(ux_error_t){0}),
                         UX_OK);
        const ux_changes_t *changes = &outcome.answer.fixes[0].changes;
        for (size_t at = 0; at < changes->count; at++) {
            ux_strings_add(&arena, &texts, ux_remedy_text(&arena, changes->items[at]));
        }
        assert_string_equal(ux_strings_join(&arena, &texts, "; "), jobs[i][1]);
        assert_in_range(outcome.answer.tried, 1, 300);
    }
    ux_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_fix_as_small_as_brute_force_does),
        cmocka_unit_test(a_brief_search_removes_obstacles_that_hide_each_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
