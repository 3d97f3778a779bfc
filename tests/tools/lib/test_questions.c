/* The library's questions, held against the command's own output. */
#include "include/ucxplain_cmocka.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define JOB "--machine", "pcie-gpu-tcp", "--peer", "intra", "--mem", "cuda"
#define LOG "tests/compatibility/0.1.0/files/job.log"
#define SCRIPT "tests/compatibility/0.1.0/files/job.env"
#define INSTALL ".ucx/1.22.0"

enum {
    MOST_OUTPUT = 1 << 22,
    MOST_WORDS = 32
};

/* The command's standard output, until the next call. It runs with no environment. */
static const char *command(const char *const *words, const char *last, int *status)
{
    static char output[MOST_OUTPUT];
    char program[4096];
    snprintf(program, sizeof(program), "%s/ucxplain", getenv("UX_BUILD") ?: "build");
    const char *line[MOST_WORDS] = {program};
    size_t count = 1;
    while (*words != NULL) {
        line[count++] = *words++;
    }
    line[count] = last;
    FILE *file = tmpfile();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(file), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t pid;
    assert_int_equal(posix_spawn(&pid, program, &actions, NULL, (char **)line, (char *[]){NULL}),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    waitpid(pid, status, 0);
    rewind(file);
    output[fread(output, 1, sizeof(output) - 1, file)] = '\0';
    fclose(file);
    return output;
}

static void compare(ucxplain_result_t *result, ucxplain_status_t expected, const char *const *words)
{
    int status;
    assert_string_equal(ucxplain_result_json(result), command(words, "--json", &status));
    assert_string_equal(ucxplain_result_text(result), command(words, NULL, &status));
    assert_int_equal(ucxplain_result_status(result), expected);
    assert_int_equal(WEXITSTATUS(status), expected == UCXPLAIN_UNAVAILABLE ? 3 : expected);
    ucxplain_result_free(result);
}

#define OUT &result, &ucxplain_error_

#define assert_like_command(call, status, ...)      \
    do {                                            \
        ucxplain_result_t *result = NULL;           \
        UCXPLAIN_ASSERT_(call);                     \
        compare(result, status, LIST(__VA_ARGS__)); \
    } while (0)

#define assert_fails(call, status, text)                                                   \
    do {                                                                                   \
        ucxplain_result_t *result = NULL;                                                  \
        ucxplain_error_t *ucxplain_error_;                                                 \
        assert_int_equal(call, status);                                                    \
        if (strstr(ucxplain_error_message(ucxplain_error_), text) == NULL) {               \
            fail_msg("'%s' is not in: %s", text, ucxplain_error_message(ucxplain_error_)); \
        }                                                                                  \
        ucxplain_error_free(ucxplain_error_);                                              \
        assert_null(result);                                                               \
    } while (0)

static void use_job(void **state)
{
    ucxplain_use_machine(state, "pcie-gpu-tcp");
    ucxplain_use(state, "peer", "intra");
    ucxplain_use(state, "mem", "cuda");
}

static void test_each_result_is_the_commands(void **state)
{
    use_job(state);
    assert_like_command(ucxplain_select_result(*state, NULL, OUT), UCXPLAIN_OK, "select", JOB);
    assert_like_command(ucxplain_explain(*state, "get", 4096, NULL, OUT), UCXPLAIN_OK, "explain",
                        JOB, "--op=get", "--size=4k");
    assert_like_command(ucxplain_explain(*state, "put", 1, LIST("why-not=tcp", "all"), OUT),
                        UCXPLAIN_OK, "explain", JOB, "--op=put", "--size=1", "--why-not=tcp",
                        "--all");
    assert_like_command(ucxplain_check(*state, "gpu-zero-copy", LIST("size=2M..inf"), OUT),
                        UCXPLAIN_FINDING, "check", JOB, "--policy=gpu-zero-copy", "--size=2M..inf");
    assert_like_command(ucxplain_lint(*state, LIST("UCX_RNDV_TRESH=8k", "strict"), OUT),
                        UCXPLAIN_FINDING, "config", JOB, "UCX_RNDV_TRESH=8k", "--strict");
    assert_like_command(ucxplain_import(LIST(LOG), OUT), UCXPLAIN_OK, "import", LOG);
    assert_like_command(ucxplain_diagnose(LIST(SCRIPT), LIST("machine=cpu-ib", "UCX_TLS=tcp"), OUT),
                        UCXPLAIN_FINDING, "diagnose", SCRIPT, "--machine=cpu-ib", "UCX_TLS=tcp");
    assert_like_command(
        ucxplain_protocols("amo64/f*", LIST("mem=cuda", "overlay=host-only-atomics"), OUT),
        UCXPLAIN_OK, "protocols", "amo64/f*", "--mem=cuda", "--overlay=host-only-atomics");

    ucxplain_use_machine(state, "laptop");
    assert_like_command(ucxplain_check(*state, "gpu-zero-copy", NULL, OUT), UCXPLAIN_UNAVAILABLE,
                        "check", "--machine=laptop", "--policy=gpu-zero-copy");
    ucxplain_use(state, "UCX_TLS", "tcp");
    assert_like_command(ucxplain_fix(*state, NULL, LIST("avoid=tcp", "effort=10"), OUT),
                        UCXPLAIN_OK, "fix", "--machine=laptop", "UCX_TLS=tcp", "--avoid=tcp",
                        "--effort=10");
}

static void test_a_diff_of_two_scenarios_is_that_of_the_change_between_them(void **state)
{
    void *other = NULL;
    use_job(state);
    use_job(&other);
    ucxplain_use(&other, "ucx", "1.18");
    assert_like_command(ucxplain_diff(*state, other, NULL, OUT), UCXPLAIN_FINDING, "diff", JOB,
                        "--to-ucx=1.18");
    assert_like_command(ucxplain_diff(*state, other, LIST("all", "fail-on=never"), OUT),
                        UCXPLAIN_OK, "diff", JOB, "--to-ucx=1.18", "--all", "--fail-on=never");

    /* What the second lacks is a change too, in the tables of "all" as well. */
    ucxplain_use_machine(state, "cpu-ib");
    ucxplain_use_machine(&other, "cpu-ib");
    ucxplain_use(state, "UCX_TLS", "tcp");
    assert_like_command(ucxplain_diff(*state, other, NULL, OUT), UCXPLAIN_FINDING, "diff",
                        "--machine=cpu-ib", "UCX_TLS=tcp", "--to-unset=UCX_TLS");
    ucxplain_use(state, "UCX_TLS", NULL);
    ucxplain_use(state, "datatype", "generic");
    assert_like_command(ucxplain_diff(*state, other, LIST("all"), OUT), UCXPLAIN_FINDING, "diff",
                        "--machine=cpu-ib", "--datatype=generic", "--to-datatype=contig", "--all");
    ucxplain_teardown(&other);
}

static void test_a_result_is_walked_by_key_and_index(void **state)
{
    ucxplain_result_t *result = NULL;
    ucxplain_use_machine(state, "laptop");
    ucxplain_use(state, "UCX_RNDV_THRESH", "4k");
    UCXPLAIN_ASSERT_(ucxplain_select_result(*state, "tag_send", OUT));
    ucxplain_teardown(state);
    const ucxplain_value_t *root = ucxplain_result_value(result);
    const ucxplain_value_t *table = ucxplain_value_at(ucxplain_value_get(root, "tables"), 0);
    const ucxplain_value_t *rows = ucxplain_value_get(table, "ranges");
    const ucxplain_value_t *last = ucxplain_value_at(rows, 2);
    assert_string_equal(ucxplain_value_key(ucxplain_value_at(root, 0)), "ucx");
    assert_int_equal(ucxplain_value_count(rows), 3);
    assert_null(ucxplain_value_at(rows, 3));
    assert_string_equal(ucxplain_value_string(ucxplain_value_get(last, "protocol")), "tag/rndv");
    assert_int_equal(ucxplain_value_bytes(ucxplain_value_get(last, "min")), 4096);
    assert_true(ucxplain_value_number(ucxplain_value_get(last, "min")) == 4096);
    assert_int_equal(ucxplain_value_bytes(ucxplain_value_get(last, "max")), UCXPLAIN_INF);
    assert_true(ucxplain_value_bool(ucxplain_value_get(last, "estimate")));
    assert_int_equal(ucxplain_value_count(ucxplain_value_get(table, "gaps")), 0);

    const ucxplain_value_t *missing = ucxplain_value_get(ucxplain_value_get(table, "gapz"), "x");
    assert_int_equal(ucxplain_value_kind(missing), UCXPLAIN_VALUE_MISSING);
    assert_int_equal(ucxplain_value_count(missing), -1);
    assert_true(isnan(ucxplain_value_number(missing)));
    assert_null(ucxplain_value_string(rows));
    assert_null(ucxplain_value_get(rows, "min"));
    assert_null(ucxplain_result_warning(result, 0));
    ucxplain_result_free(result);
}

static double explained_seconds(void **state, const char *op, const char *key)
{
    ucxplain_result_t *result = NULL;
    UCXPLAIN_ASSERT_(ucxplain_explain(*state, op, 1 << 20, NULL, OUT));
    const double seconds = ucxplain_value_number(
        ucxplain_value_get(ucxplain_value_get(ucxplain_result_value(result), "selected"), key));
    ucxplain_result_free(result);
    return seconds;
}

static void test_a_row_has_lanes_and_an_estimate(void **state)
{
    ucxplain_table_t *table = NULL;
    ucxplain_use_machine(state, "dgx-h100");
    ucxplain_use(state, "peer", "inter");
    UCXPLAIN_ASSERT_(ucxplain_select(*state, "tag_send", &table, &ucxplain_error_));
    const double seconds = explained_seconds(state, "tag_send", "estimated_seconds");
    ucxplain_teardown(state);
    const ucxplain_row_t *row = ucxplain_table_find(table, 1 << 20);
    assert_true(seconds > 0 && ucxplain_row_unpenalised_seconds(row, 1 << 20) == seconds);
    assert_true(isnan(ucxplain_row_unpenalised_seconds(row, 1)));
    assert_int_equal(ucxplain_row_lane_count(row), 2);
    assert_string_equal(ucxplain_row_lane_transport(row, 1), "rc_mlx5");
    assert_non_null(strstr(ucxplain_row_config(row), ucxplain_row_lane_device(row, 1)));
    assert_int_equal(ucxplain_row_lane_share(row, 0) + ucxplain_row_lane_share(row, 1), 100);
    assert_null(ucxplain_row_lane_transport(row, 2));
    ucxplain_table_free(table);
}

static void test_an_estimate_leaves_out_the_penalty_of_a_last_resort(void **state)
{
    ucxplain_table_t *table = NULL;
    ucxplain_use_machine(state, "dgx-h100");
    ucxplain_use(state, "peer", "inter");
    ucxplain_use(state, "mem", "cuda");
    ucxplain_use(state, "UCX_RMA_PPLN_ENABLE", "y");
    ucxplain_use(state, "UCX_PROTOS", "get/rndv,rndv/*,reconfig");
    UCXPLAIN_ASSERT_(ucxplain_select(*state, "get", &table, &ucxplain_error_));
    const double seconds =
        ucxplain_row_unpenalised_seconds(ucxplain_table_find(table, 1 << 20), 1 << 20);
    ucxplain_table_free(table);
    assert_true(seconds > 0 && seconds < explained_seconds(state, "get", "penalty_seconds"));
}

static void test_scenarios_come_from_text_and_options_add_up(void **state)
{
    int status;
    const char *machine = command(LIST("machines", "cpu-ib"), "--json", &status);
    UCXPLAIN_ASSERT_(
        ucxplain_scenario_from_text(machine, (ucxplain_scenario_t **)state, &ucxplain_error_));
    UCXPLAIN_ASSERT_(
        ucxplain_scenario_set_text(*state, "remote-machine", machine, &ucxplain_error_));
    UCXPLAIN_ASSERT_(ucxplain_scenario_set_text(*state, "settings", "export UCX_RNDV_THRESH=5000\n",
                                                &ucxplain_error_));
    UCXPLAIN_ASSERT_(ucxplain_scenario_set_text(
        *state, "overlay", "format: 1\nrules: [{protocols: rndv/get/*, disable: true}]",
        &ucxplain_error_));
    assert_ucx_protocol(state, "tag_send", 5000, UCXPLAIN_INF, "tag/rndv");
    assert_ucx_protocol(state, "tag_send", 1 << 20, UCXPLAIN_INF, "rndv/put/zcopy");
    assert_fails(ucxplain_scenario_set_text(*state, "peer", "inter", &ucxplain_error_),
                 UCXPLAIN_BAD_INPUT, "names no file");
    assert_fails(ucxplain_scenario_set_text(*state, "overlay", "rules: [", &ucxplain_error_),
                 UCXPLAIN_BAD_INPUT, "text:");
    assert_ucx_protocol(state, "tag_send", 1 << 20, UCXPLAIN_INF, "rndv/put/zcopy");

    ucxplain_use_machine(state, "laptop");
    ucxplain_use(state, "op", "put");
    UCXPLAIN_ASSERT_(ucxplain_scenario_add(*state, "op", "get", &ucxplain_error_));
    assert_like_command(ucxplain_select_result(*state, NULL, OUT), UCXPLAIN_OK, "select",
                        "--machine=laptop", "--op=put", "--op=get");
}

static void test_bad_questions_are_named(void **state)
{
    use_job(state);
    assert_fails(ucxplain_check(*state, "no-gaps", LIST("size"), OUT), UCXPLAIN_BAD_INPUT, "size=");
    assert_fails(ucxplain_check(*state, "no-gaps", LIST("strict=no"), OUT), UCXPLAIN_BAD_INPUT,
                 "'strict=no' is no option");
    assert_fails(ucxplain_check(*state, "no-gaps", LIST("size=big"), OUT), UCXPLAIN_BAD_INPUT,
                 "'big'");
    assert_fails(ucxplain_explain(*state, "get", 1, LIST("why-not=cma", "why-not=tcp"), OUT),
                 UCXPLAIN_BAD_INPUT, "why-not takes one value");
    assert_fails(ucxplain_fix(*state, NULL, NULL, OUT), UCXPLAIN_BAD_INPUT, "either policy");
    assert_fails(ucxplain_diff(*state, NULL, NULL, OUT), UCXPLAIN_BAD_INPUT, "NULL");
    assert_fails(ucxplain_import(NULL, OUT), UCXPLAIN_BAD_INPUT, "no file");
    assert_fails(ucxplain_import(LIST("LICENSE"), OUT), UCXPLAIN_BAD_INPUT, "UCX_PROTO_INFO");
    ucxplain_use(state, "UCX_TLS", "self");
    assert_fails(ucxplain_select_result(*state, NULL, OUT), UCXPLAIN_FINDING, "self");
    ucxplain_use(state, "oracle", "mock-uct");
    assert_fails(ucxplain_select_result(*state, NULL, OUT), UCXPLAIN_BAD_INPUT,
                 "oracle needs ucx-prefix");
    ucxplain_use(state, "ucx-prefix", "nowhere");
    assert_fails(ucxplain_select_result(*state, NULL, OUT), UCXPLAIN_UNAVAILABLE,
                 "no UCX at nowhere");
    assert_fails(ucxplain_explain(*state, "get", 1, NULL, OUT), UCXPLAIN_BAD_INPUT,
                 "only the model");
}

static void use_install(void **state)
{
    if (access(INSTALL "/lib/libucp.so.0", R_OK) != 0) {
        skip();
    }
    ucxplain_use_machine(state, "dgx-h100");
    ucxplain_use(state, "ucx-prefix", INSTALL);
    ucxplain_use(state, "peer", "inter");
    ucxplain_use(state, "mem", "cuda");
}

/* An overlay moves the model away from the install, as a patch would move the install. */
static void test_assertions_hold_against_an_install_and_not_the_model(void **state)
{
    use_install(state);
    assert_like_command(ucxplain_select_result(*state, "get", OUT), UCXPLAIN_OK, "select",
                        "--machine=dgx-h100", "--ucx-prefix", INSTALL, "--peer=inter", "--mem=cuda",
                        "--op=get");
    UCXPLAIN_ASSERT_(ucxplain_scenario_set_text(
        *state, "overlay", "format: 1\nrules: [{protocols: \"*/rndv\", min-size: 64k}]",
        &ucxplain_error_));
    assert_ucx_protocol(state, "tag_send", 32 << 10, UCXPLAIN_INF, "rndv/get/zcopy");
    assert_fails(
        ucxplain_expect_protocol(*state, "tag_send", 32 << 10, 32 << 10, "egr/*", &ucxplain_error_),
        UCXPLAIN_FINDING, "on mock UCT, not hardware");
    assert_fails(ucxplain_expect_table(*state, "tag_send", LIST("0..inf *"), &ucxplain_error_),
                 UCXPLAIN_FINDING, "differs from the model's");
    ucxplain_use(state, "overlay", "host-only-atomics");
    ucxplain_use(state, "op", "amo_fetch");
    ucxplain_use(state, "reply-mem", "cuda");
    assert_fails(ucxplain_expect_policy(*state, "no-memtype-copy", &ucxplain_error_),
                 UCXPLAIN_FINDING, "amo64/fetch/mtype");

    UCXPLAIN_ASSERT_(ucxplain_scenario_set_text(
        *state, "overlay", "format: 1\nrules: [{protocols: rndv/get/*, disable: true}]",
        &ucxplain_error_));
    assert_fails(ucxplain_expect_protocol(*state, "tag_send", 1 << 20, UCXPLAIN_INF,
                                          "rndv/put/zcopy", &ucxplain_error_),
                 UCXPLAIN_UNAVAILABLE, "inside a rendezvous");
}

enum {
    QUESTIONS = 9,
    THREADS = 4
};

typedef struct task {
    const ucxplain_scenario_t *job, *other, *live;
    pthread_t thread;
    ucxplain_result_t *results[QUESTIONS];
} task_t;

static void *ask_everything(void *argument)
{
    task_t *task = argument;
    ucxplain_result_t **result = task->results;
    ucxplain_select_result(task->live, "get", result++, NULL);
    ucxplain_explain(task->job, "get", 1, NULL, result++, NULL);
    ucxplain_check(task->job, "no-gaps", NULL, result++, NULL);
    ucxplain_fix(task->other, NULL, LIST("avoid=tcp", "effort=1"), result++, NULL);
    ucxplain_diff(task->job, task->other, NULL, result++, NULL);
    ucxplain_lint(task->other, NULL, result++, NULL);
    ucxplain_import(LIST(LOG), result++, NULL);
    ucxplain_diagnose(LIST(SCRIPT), LIST("machine=laptop"), result++, NULL);
    ucxplain_protocols("get/zcopy", LIST("mem=host"), result++, NULL);
    return NULL;
}

static void test_threads_share_scenarios_and_get_the_same_results(void **state)
{
    void *job = NULL, *other = NULL;
    use_install(state);
    ucxplain_use_machine(&job, "laptop");
    ucxplain_use_machine(&other, "laptop");
    ucxplain_use(&other, "UCX_TLS", "tcp");
    task_t alone = {job, other, .live = *state}, tasks[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        tasks[i] = alone;
        assert_int_equal(pthread_create(&tasks[i].thread, NULL, ask_everything, &tasks[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(tasks[i].thread, NULL);
    }
    ask_everything(&alone);
    for (size_t question = 0; question < QUESTIONS; question++) {
        assert_non_null(alone.results[question]);
        for (size_t i = 0; i < THREADS; i++) {
            assert_non_null(tasks[i].results[question]);
            assert_string_equal(ucxplain_result_json(tasks[i].results[question]),
                                ucxplain_result_json(alone.results[question]));
            ucxplain_result_free(tasks[i].results[question]);
        }
        ucxplain_result_free(alone.results[question]);
    }
    ucxplain_teardown(&job);
    ucxplain_teardown(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ucxplain_unit_test(test_threads_share_scenarios_and_get_the_same_results),
        ucxplain_unit_test(test_each_result_is_the_commands),
        ucxplain_unit_test(test_a_diff_of_two_scenarios_is_that_of_the_change_between_them),
        ucxplain_unit_test(test_a_result_is_walked_by_key_and_index),
        ucxplain_unit_test(test_a_row_has_lanes_and_an_estimate),
        ucxplain_unit_test(test_an_estimate_leaves_out_the_penalty_of_a_last_resort),
        ucxplain_unit_test(test_scenarios_come_from_text_and_options_add_up),
        ucxplain_unit_test(test_bad_questions_are_named),
        ucxplain_unit_test(test_assertions_hold_against_an_install_and_not_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
