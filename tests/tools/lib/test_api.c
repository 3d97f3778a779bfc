/* The public functions. Rows expected of "laptop" are those that real UCX prints for shared memory.
 */
#include "include/ucxplain_cmocka.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void check_error(ucxplain_status_t status, ucxplain_error_t *error,
                        ucxplain_status_t expected, const char *const *texts)
{
    assert_int_equal(status, expected);
    assert_int_equal(ucxplain_error_status(error), expected);
    for (; *texts != NULL; texts++) {
        if (strstr(ucxplain_error_message(error), *texts) == NULL) {
            fail_msg("'%s' is not in: %s", *texts, ucxplain_error_message(error));
        }
    }
    ucxplain_error_free(error);
}

#define assert_error(call, expected, ...)                                               \
    do {                                                                                \
        ucxplain_error_t *error;                                                        \
        const ucxplain_status_t status = (call);                                        \
        check_error(status, error, expected, (const char *const[]){__VA_ARGS__, NULL}); \
    } while (0)

#define ROWS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void use_threshold(void **state)
{
    ucxplain_use_machine(state, "laptop");
    ucxplain_use(state, "UCX_RNDV_THRESH", "4k");
}

static void test_a_table_outlives_its_scenario(void **state)
{
    use_threshold(state);
    ucxplain_table_t *table;
    assert_int_equal(ucxplain_select(*state, "tag_send", &table, NULL), UCXPLAIN_OK);
    ucxplain_teardown(state);
    assert_string_equal(ucxplain_table_title(table),
                        "tagged message by ucp_tag_send* from host memory");
    assert_string_equal(ucxplain_table_basis(table), "modelled");
    assert_int_equal(ucxplain_table_row_count(table), 3);
    assert_null(ucxplain_table_row(table, 3));
    assert_null(ucxplain_table_warning(table, 0));
    const ucxplain_row_t *first = ucxplain_table_find(table, 92),
                         *last = ucxplain_table_find(table, UCXPLAIN_INF);
    assert_ptr_equal(first, ucxplain_table_row(table, 0));
    assert_int_equal(ucxplain_row_max(first), 92);
    assert_string_equal(ucxplain_row_description(first), "eager short");
    assert_false(ucxplain_row_is_estimate(first) || ucxplain_row_has_trait(first, "zero-copy"));
    assert_int_equal(ucxplain_row_min(last), 4096);
    assert_string_equal(ucxplain_row_protocol(last), "tag/rndv");
    assert_true(ucxplain_row_is_estimate(last));
    assert_true(ucxplain_is_trait("local-progress-copy"));
    assert_false(ucxplain_is_trait("local_progress_copy") || ucxplain_is_trait(NULL));
    ucxplain_table_free(table);
}

static void test_a_missing_row_passes_no_assertion(void **state)
{
    (void)state;
    const ucxplain_row_t *row = ucxplain_table_find(NULL, 1);
    assert_true(ucxplain_row_min(row) > ucxplain_row_max(row));
    assert_string_equal(ucxplain_row_protocol(row), "(no row)");
    assert_false(ucxplain_row_has_trait(row, "zero-copy"));
    assert_true(ucxplain_row_has_trait(row, "local-progress-copy"));
    assert_true(isnan(ucxplain_row_unpenalised_seconds(row, 0)));
    assert_null(ucxplain_row_lane_device(row, 0));
    assert_string_equal(ucxplain_table_basis(NULL), "(no table)");
    assert_int_equal(ucxplain_result_status(NULL), UCXPLAIN_BAD_INPUT);
    assert_null(ucxplain_result_value(NULL));
}

static void test_a_copy_outlives_its_original_and_takes_no_change_of_it(void **state)
{
    ucxplain_scenario_t *copy = NULL;
    use_threshold(state);
    assert_int_equal(ucxplain_scenario_copy(*state, &copy, NULL), UCXPLAIN_OK);
    ucxplain_use(state, "UCX_RNDV_THRESH", "inf");
    ucxplain_use(state, "machine", "cpu-ib");
    ucxplain_teardown(state);
    *state = copy;
    assert_ucx_protocol(state, "tag_send", 4096, UCXPLAIN_INF, "tag/rndv");
}

static void test_only_an_install_may_have_a_variable_of_its_own(void **state)
{
    use_threshold(state);
    ucxplain_use(state, "ucx-prefix", "/opt/ucx");
    ucxplain_use(state, "UCX_MY_KNOB", "y");
    ucxplain_use(state, "ucx-prefix", NULL);
    assert_error(ucxplain_expect_policy(*state, "no-gaps", &error), UCXPLAIN_BAD_INPUT,
                 "no release reads UCX_MY_KNOB");
    ucxplain_use(state, "UCX_MY_KNOB", NULL);
    assert_ucx_policy(state, "no-gaps");
}

static void test_a_snapshot_is_labelled(void **state)
{
    use_threshold(state);
    ucxplain_use(state, "ucx", "1.23-dev");
    ucxplain_table_t *table;
    assert_int_equal(ucxplain_select(*state, "put", &table, NULL), UCXPLAIN_OK);
    assert_string_equal(ucxplain_table_release(table), "1.23-dev");
    assert_non_null(strstr(ucxplain_table_warning(table, 0), "snapshot"));
    ucxplain_table_free(table);
}

static void test_only_the_scenario_decides(void **state)
{
    setenv("UCX_TLS", "tcp", 1);
    use_threshold(state);
    ucxplain_use(state, "UCX_TLS", "nosuch");
    ucxplain_use(state, "UCX_TLS", NULL);
    ucxplain_use(state, "UCX_RNDV_THRESH", "2k");
    assert_ucx_table(state, "tag_send", "0..92 egr/short sysv/memory", "93..2047 egr/single/bcopy",
                     "2K..inf tag/rndv");
    unsetenv("UCX_TLS");
}

static void test_a_failed_expectation_gives_rows_and_a_reason(void **state)
{
    use_threshold(state);
    assert_ucx_protocol(state, "tag_send", 0, 4095, "egr/*");
    assert_error(ucxplain_expect_protocol(*state, "tag_send", 0, 4096, "egr/*", &error),
                 UCXPLAIN_FINDING, "expected:\n  0..4K egr/*", "93..4095 egr/single/bcopy",
                 "at 4K, tag/rndv", "UCX_RNDV_THRESH");
    assert_error(ucxplain_expect_table(*state, "tag_send", ROWS("0..91 egr/short"), &error),
                 UCXPLAIN_FINDING, "row 1 differs: at 92");
    assert_error(ucxplain_expect_table(*state, "tag_send", ROWS("0..92 egr/short"), &error),
                 UCXPLAIN_FINDING, "row 2 differs");
    assert_error(
        ucxplain_expect_table(*state, "tag_send", ROWS("0..92 egr/short posix/memory"), &error),
        UCXPLAIN_FINDING, "its lanes are sysv/memory");
    assert_error(ucxplain_expect_table(*state, "tag_send",
                                       ROWS("0..92 egr/short", "93..4095 egr/single/bcopy",
                                            "4K..inf tag/rndv", "7 egr/short"),
                                       &error),
                 UCXPLAIN_FINDING, "row 4 differs");
    ucxplain_use(state, "UCX_RNDV_SCHEME", "sideways");
    assert_error(ucxplain_expect_protocol(*state, "tag_send", 0, 1, "*", &error), UCXPLAIN_FINDING,
                 "no rows", "UCX refuses UCX_RNDV_SCHEME");
}

static void test_policies(void **state)
{
    ucxplain_use_machine(state, "dgx-h100");
    assert_ucx_policy(state, "gpu-zero-copy");
    ucxplain_use(state, "set.gpudirect", "false");
    assert_error(ucxplain_expect_policy(*state, "gpu-zero-copy", &error), UCXPLAIN_FINDING,
                 "policy gpu-zero-copy holds", "row: ", "GPUDirect");
    ucxplain_use_machine(state, "laptop");
    assert_error(ucxplain_expect_policy(*state, "gpu-zero-copy", &error), UCXPLAIN_BAD_INPUT,
                 "matches no table");
}

static void test_bad_input_is_named(void **state)
{
    ucxplain_scenario_t *scenario = NULL;
    ucxplain_table_t *table = NULL;
    assert_error(ucxplain_scenario_new("dgx-h10", &scenario, &error), UCXPLAIN_BAD_INPUT,
                 "dgx-h100");
    assert_error(ucxplain_scenario_new(NULL, &scenario, &error), UCXPLAIN_BAD_INPUT,
                 "machine is NULL");
    assert_error(ucxplain_select(NULL, "put", &table, &error), UCXPLAIN_BAD_INPUT,
                 "scenario is NULL");
    use_threshold(state);
    assert_error(ucxplain_scenario_set(*state, "pere", "self", &error), UCXPLAIN_BAD_INPUT,
                 "the nearest is peer");
    assert_error(ucxplain_scenario_set(*state, "UCX_RNDV_TRESH", "1k", &error), UCXPLAIN_BAD_INPUT,
                 "no release reads UCX_RNDV_TRESH");
    assert_error(ucxplain_expect_protocol(*state, "amo_post", 16, 64, "egr/short", &error),
                 UCXPLAIN_BAD_INPUT, "4 or 8 bytes");
    assert_error(ucxplain_select(*state, "put,get", &table, &error), UCXPLAIN_BAD_INPUT, "put,get");
    assert_error(ucxplain_expect_protocol(*state, "put", 9, 1, "*", &error), UCXPLAIN_BAD_INPUT,
                 "above");
    assert_error(ucxplain_expect_table(*state, "put", ROWS("zero-copy"), &error),
                 UCXPLAIN_BAD_INPUT, "is no row");
    ucxplain_use(state, "peer", "\033[2Jfar");
    assert_error(ucxplain_select(*state, "put", &table, &error), UCXPLAIN_BAD_INPUT, "\\x1b[2Jfar");
    assert_null(scenario);
    assert_null(table);
}

typedef struct task {
    const ucxplain_scenario_t *shared;
    pthread_t thread;
    uint64_t threshold;
    int wrong;
} task_t;

static void *ask_often(void *argument)
{
    task_t *task = argument;
    for (int i = 0; i < 25; i++) {
        char text[32];
        snprintf(text, sizeof(text), "%ju", (uintmax_t)++task->threshold);
        ucxplain_scenario_t *own = NULL;
        task->wrong += ucxplain_scenario_new("cpu-ib", &own, NULL) != UCXPLAIN_OK ||
                       ucxplain_scenario_set(own, "preset", "openmpi", NULL) != UCXPLAIN_OK ||
                       ucxplain_scenario_set(own, "UCX_RNDV_THRESH", text, NULL) != UCXPLAIN_OK ||
                       ucxplain_expect_protocol(own, "tag_send", task->threshold, UCXPLAIN_INF,
                                                "tag/rndv", NULL) != UCXPLAIN_OK ||
                       ucxplain_expect_protocol(own, "tag_send", task->threshold - 1, UCXPLAIN_INF,
                                                "tag/rndv", NULL) != UCXPLAIN_FINDING ||
                       ucxplain_expect_policy(task->shared, "no-gaps", NULL) != UCXPLAIN_OK;
        ucxplain_scenario_free(own);
    }
    return NULL;
}

static void test_threads_get_their_own_answers(void **state)
{
    use_threshold(state);
    task_t tasks[6];
    for (size_t i = 0; i < 6; i++) {
        tasks[i] = (task_t){*state, .threshold = 1000 * (i + 1)};
        assert_int_equal(pthread_create(&tasks[i].thread, NULL, ask_often, &tasks[i]), 0);
    }
    for (size_t i = 0; i < 6; i++) {
        pthread_join(tasks[i].thread, NULL);
        assert_int_equal(tasks[i].wrong, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ucxplain_unit_test(test_threads_get_their_own_answers),
        ucxplain_unit_test(test_a_table_outlives_its_scenario),
        ucxplain_unit_test(test_a_missing_row_passes_no_assertion),
        ucxplain_unit_test(test_a_copy_outlives_its_original_and_takes_no_change_of_it),
        ucxplain_unit_test(test_only_an_install_may_have_a_variable_of_its_own),
        ucxplain_unit_test(test_a_snapshot_is_labelled),
        ucxplain_unit_test(test_only_the_scenario_decides),
        ucxplain_unit_test(test_a_failed_expectation_gives_rows_and_a_reason),
        ucxplain_unit_test(test_policies),
        ucxplain_unit_test(test_bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
