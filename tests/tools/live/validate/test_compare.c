/* Every way in which real UCX can differ from a prediction counts. */
#include "tools/live/validate/compare.h"

#include <cmocka.h>

/* A prediction, and a live run that starts out equal to it. */
typedef struct pair {
    ux_arena_t arena;
    ux_range_t predicted_rows[2], live_rows[2];
    ux_table_t predicted, live;
    ux_expectation_t expected;
    ux_live_result_t result;
} pair_t;

static void reset(pair_t *pair)
{
    static const ux_range_t rows[] = {
        {0, 92, "egr/short", false, "eager short", "sysv/memory", .traits = 0},
        {93, UX_SIZE_INF, "tag/rndv", true, "rendezvous", "cma/memory", .traits = 0},
    };
    for (size_t i = 0; i < UX_COUNT(rows); i++) {
        pair->predicted_rows[i] = pair->live_rows[i] = rows[i];
    }
    pair->predicted = (ux_table_t){
        .peer = UX_PEER_INTRA, .title = "title", .ranges = pair->predicted_rows, .range_count = 2};
    pair->live = pair->predicted;
    pair->live.ranges = pair->live_rows;
    const ux_tables_t predicted = {.tables = &pair->predicted, .table_count = 1};
    pair->expected = (ux_expectation_t){.verdict = "", .local = predicted, .remote = predicted};
    pair->result = (ux_live_result_t){.phase = UX_PHASE_DONE,
                                      .message = "message",
                                      .local.tables = predicted,
                                      .remote.tables = {.tables = &pair->live, .table_count = 1}};
}

static int setup(void **state)
{
    static pair_t pair;
    reset(&pair);
    *state = &pair;
    return 0;
}

static int teardown(void **state)
{
    ux_arena_free(&((pair_t *)*state)->arena);
    return 0;
}

static ux_comparison_t compare(pair_t *pair)
{
    const ux_comparison_t comparison = ux_compare(&pair->arena, &pair->expected, &pair->result);
    reset(pair);
    return comparison;
}

static void assert_mismatch(pair_t *pair, ux_mismatch_kind_t kind)
{
    const ux_comparison_t comparison = compare(pair);
    assert_int_equal(comparison.mismatch_count, 1);
    assert_int_equal(comparison.mismatches[0].kind, kind);
    assert_int_equal(comparison.mismatches[0].on_remote, kind != UX_MISMATCH_VERDICT);
}

static void test_equal_tables_count_on_both_sides(void **state)
{
    const ux_comparison_t comparison = compare(*state);
    assert_int_equal(comparison.tables_compared, 2);
    assert_int_equal(comparison.equal_count, 2);
    assert_int_equal(comparison.mismatch_count, 0);
    assert_null(comparison.failure);
}

static void test_each_part_of_a_table_matters(void **state)
{
    pair_t *pair = *state;
    ux_range_t *row = &pair->live_rows[1];
    row->min++;
    assert_mismatch(pair, UX_MISMATCH_ROWS);
    row->max--;
    assert_mismatch(pair, UX_MISMATCH_ROWS);
    row->estimate = false;
    assert_mismatch(pair, UX_MISMATCH_ROWS);
    row->protocol = "am/rndv";
    assert_mismatch(pair, UX_MISMATCH_ROWS);
    row->description = "rendezvous ";
    assert_mismatch(pair, UX_MISMATCH_ROWS);
    row->config = "tcp/lo";
    assert_mismatch(pair, UX_MISMATCH_ROWS);
    pair->live.range_count = 1;
    assert_mismatch(pair, UX_MISMATCH_ROWS);
    pair->live.title = "other";
    assert_mismatch(pair, UX_MISMATCH_TITLE);
    pair->live.peer = UX_PEER_INTER;
    assert_mismatch(pair, UX_MISMATCH_TITLE);
}

static void test_a_copy_under_progress_needs_its_trait(void **state)
{
    pair_t *pair = *state;
    const ux_live_transfer_t copied = {.size = 93, .counted = true, .target_progress_copy = true};
    pair->result.remote.transfers = &copied;
    pair->result.remote.transfer_count = 1;
    const ux_live_result_t result = pair->result;
    pair->predicted_rows[1].traits = UX_TRAIT_LOCAL_PROGRESS_COPY;
    assert_mismatch(pair, UX_MISMATCH_COPY);

    pair->result = result;
    pair->predicted_rows[1].traits = UX_TRAIT_REMOTE_PROGRESS_COPY;
    const ux_comparison_t comparison = compare(pair);
    assert_int_equal(comparison.mismatch_count, 0);
    assert_int_equal(comparison.copies_confirmed, 1);
}

static void test_verdicts_must_agree(void **state)
{
    pair_t *pair = *state;
    pair->expected.outcome = UX_OUTCOME_REFUSED;
    assert_mismatch(pair, UX_MISMATCH_VERDICT);
    pair->result.outcome = UX_OUTCOME_UNREACHABLE;
    assert_mismatch(pair, UX_MISMATCH_VERDICT);
    pair->expected.outcome = UX_OUTCOME_REFUSED;
    pair->result.outcome = UX_OUTCOME_UNREACHABLE;
    assert_mismatch(pair, UX_MISMATCH_VERDICT);

    pair->expected.outcome = pair->result.outcome = UX_OUTCOME_REFUSED;
    const ux_comparison_t comparison = compare(pair);
    assert_int_equal(comparison.mismatch_count, 0);
    assert_non_null(comparison.refusal);
}

static void test_a_crash_hides_no_table_that_came_before_it(void **state)
{
    pair_t *pair = *state;
    pair->result.outcome = UX_OUTCOME_CRASHED;
    pair->result.phase = UX_PHASE_TRANSFERS;
    pair->live_rows[0].max--;
    const ux_comparison_t comparison = compare(pair);
    assert_int_equal(comparison.mismatch_count, 1);
    assert_string_equal(comparison.failure, "message");
}

static void test_wireup_must_go_astray_just_where_predicted(void **state)
{
    static const ux_iface_t port = {.transport = "rc_mlx5", .device = "mlx5_0:1"};
    static const struct {
        ux_delivery_t delivery;
        bool refused;
        ux_live_outcome_t outcome;
        const char *message;
        size_t mismatches;
    } rows[] = {
        {UX_LOST, false, UX_OUTCOME_HUNG, "UCX hung", 0},
        {UX_LOST, false, UX_OUTCOME_UNREACHABLE, "Endpoint timeout", 0},
        {UX_LOST, false, UX_OUTCOME_UNREACHABLE, "no auxiliary transport", 1},
        {UX_LOST, false, UX_OUTCOME_OK, "", 1},
        {UX_LOST, true, UX_OUTCOME_FAILED, "ibv_create_ah failed: Invalid argument", 0},
        {UX_LOST, true, UX_OUTCOME_HUNG, "UCX hung", 1},
        {UX_DELIVERED, false, UX_OUTCOME_OK, "", 0},
        {UX_DELIVERED, false, UX_OUTCOME_HUNG, "UCX hung", 1},
        {UX_DELIVERED, false, UX_OUTCOME_UNREACHABLE, "Endpoint timeout", 1},
        {UX_RACES, false, UX_OUTCOME_OK, "", 0},
        {UX_RACES, false, UX_OUTCOME_HUNG, "UCX hung", 0},
        {UX_RACES, false, UX_OUTCOME_UNREACHABLE, "no auxiliary transport", 1},
    };
    pair_t *pair = *state;
    for (size_t i = 0; i < UX_COUNT(rows); i++) {
        pair->expected.strays = true;
        pair->expected.wireup =
            (ux_fate_t){rows[i].delivery, rows[i].refused, "reply", &port, &port};
        pair->result.outcome = rows[i].outcome;
        pair->result.message = rows[i].message;
        pair->result.phase = rows[i].outcome == UX_OUTCOME_OK ? UX_PHASE_DONE : UX_PHASE_CONNECT;
        const ux_comparison_t comparison = compare(pair);
        assert_int_equal(comparison.mismatch_count, rows[i].mismatches);
        if (rows[i].mismatches == 0) {
            assert_int_equal(comparison.delivery, rows[i].delivery);
        }
    }
}

#define PAIR_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        PAIR_TEST(test_equal_tables_count_on_both_sides),
        PAIR_TEST(test_each_part_of_a_table_matters),
        PAIR_TEST(test_a_copy_under_progress_needs_its_trait),
        PAIR_TEST(test_verdicts_must_agree),
        PAIR_TEST(test_wireup_must_go_astray_just_where_predicted),
        PAIR_TEST(test_a_crash_hides_no_table_that_came_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
