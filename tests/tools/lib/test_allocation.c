/* Fails each allocation in turn: every call must say so or give the right answer, and leak nothing.
 */
#include "include/ucxplain_cmocka.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name):
// the allocator's own names
#ifdef __SANITIZE_ADDRESS__
#define OURS(name) __wrap_##name
#define REAL(name) __real_##name
void *OURS(malloc)(size_t size);
void OURS(free)(void *memory);
#else
#define OURS(name) name
#define REAL(name) __libc_##name
#endif
#pragma GCC visibility push(default)
void *REAL(malloc)(size_t size);
void REAL(free)(void *memory);

static long until_failure = -1, held;
static bool keeps_failing, failed;

static bool fails(void)
{
    const bool now = until_failure-- == 0 || (failed && keeps_failing);
    failed |= now;
    errno = now ? ENOMEM : errno;
    return now;
}

void *OURS(malloc)(size_t size)
{
    void *memory = fails() ? NULL : REAL(malloc)(size);
    held += memory != NULL;
    return memory;
}

void OURS(free)(void *memory)
{
    held -= memory != NULL;
    REAL(free)(memory);
}

#ifndef __SANITIZE_ADDRESS__
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *memory, size_t size);

void *OURS(calloc)(size_t count, size_t size)
{
    void *memory = fails() ? NULL : REAL(calloc)(count, size);
    held += memory != NULL;
    return memory;
}

void *OURS(realloc)(void *memory, size_t size)
{
    void *moved = fails() ? NULL : REAL(realloc)(memory, size);
    held += memory == NULL && moved != NULL;
    return moved;
}
#endif
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)

static char machine_text[65536];
static char settings_path[] = "/tmp/ucxplain-settings-XXXXXX";

typedef struct transcript {
    char text[16384];
    size_t length;
    int lacks; /* calls that ran out of memory */
} transcript_t;

/* A call that lacked memory is made again, so it must have changed nothing. */
#define RECORD(transcript, call)                                                 \
    do {                                                                         \
        ucxplain_error_t *error;                                                 \
        while ((call) == UCXPLAIN_NO_MEMORY) {                                   \
            assert_string_equal(ucxplain_error_message(error), "out of memory"); \
            ucxplain_error_free(error);                                          \
            (transcript)->lacks++;                                               \
            keeps_failing = false;                                               \
        }                                                                        \
        note(transcript, ucxplain_error_message(error));                         \
        ucxplain_error_free(error);                                              \
    } while (0)

static void note(transcript_t *transcript, const char *text)
{
    transcript->length +=
        (size_t)snprintf(transcript->text + transcript->length,
                         sizeof(transcript->text) - transcript->length, "%s;", text);
    assert_true(transcript->length < sizeof(transcript->text));
}

static void use_tables(transcript_t *transcript)
{
    static const char *const rows[] = {"0..inf get/zcopy", NULL};
    const char *const choices[][2] = {{"peer", "inter"},
                                      {"mem", "cuda"},
                                      {"preset", "nixl"},
                                      {"op", "get"},
                                      {"gpu", "0"},
                                      {"remote-gpu", "0"},
                                      {"overlay", "host-only-atomics"},
                                      {"settings", settings_path},
                                      {"set.gpudirect", "false"},
                                      {"misspelt", "x"}};
    ucxplain_scenario_t *scenario;
    ucxplain_table_t *table;
    RECORD(transcript, ucxplain_scenario_new("dgx-a100", &scenario, &error));
    for (size_t i = 0; i < sizeof(choices) / sizeof(*choices); i++) {
        RECORD(transcript, ucxplain_scenario_set(scenario, choices[i][0], choices[i][1], &error));
    }
    RECORD(transcript, ucxplain_select(scenario, "am_send", &table, &error));
    for (size_t i = 0; i < ucxplain_table_row_count(table); i++) {
        note(transcript, ucxplain_row_config(ucxplain_table_row(table, i)));
    }
    ucxplain_table_free(table);
    RECORD(transcript, ucxplain_expect_protocol(scenario, "get", 1, 9, "get/zcopy", &error));
    RECORD(transcript, ucxplain_expect_table(scenario, "get", rows, &error));
    RECORD(transcript, ucxplain_expect_policy(scenario, "gpu-zero-copy", &error));
    ucxplain_scenario_free(scenario);
    assert_non_null(strstr(transcript->text, "GPUDirect"));
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define KEPT "tests/compatibility/0.1.0/files/"

/* A result is too long to keep, so its texts are summed. */
static void note_result(transcript_t *transcript, ucxplain_result_t *result)
{
    const char *const texts[] = {ucxplain_result_json(result), ucxplain_result_text(result)};
    uint64_t sum = (uint64_t)ucxplain_value_count(ucxplain_result_value(result));
    for (size_t i = 0; i < sizeof(texts) / sizeof(*texts); i++) {
        for (const char *text = texts[i]; *text != '\0'; text++) {
            sum = sum * 31 + (unsigned char)*text;
        }
    }
    char text[32];
    snprintf(text, sizeof(text), "%ju", (uintmax_t)sum);
    note(transcript, text);
    ucxplain_result_free(result);
}

#define ASK(transcript, question, ...)                              \
    do {                                                            \
        ucxplain_result_t *result = NULL;                           \
        RECORD(transcript, question(__VA_ARGS__, &result, &error)); \
        assert_non_null(result);                                    \
        note_result(transcript, result);                            \
    } while (0)

static ucxplain_scenario_t *job, *over_tcp;

static void use_texts(transcript_t *transcript)
{
    ucxplain_scenario_t *scenario;
    RECORD(transcript, ucxplain_scenario_from_text(machine_text, &scenario, &error));
    RECORD(transcript, ucxplain_scenario_set_text(
                           scenario, "overlay",
                           "format: 1\nrules: [{trait: zero-copy, disable: true}]", &error));
    RECORD(transcript, ucxplain_scenario_add(scenario, "op", "get", &error));
    ucxplain_scenario_t *copy;
    RECORD(transcript, ucxplain_scenario_copy(scenario, &copy, &error));
    ucxplain_scenario_free(scenario);
    ASK(transcript, ucxplain_select_result, copy, NULL);
    ucxplain_scenario_free(copy);
}

static void use_explain(transcript_t *transcript)
{
    ASK(transcript, ucxplain_explain, job, "get", 1, LIST("why-not=tcp"));
}

static void use_check(transcript_t *transcript)
{
    ASK(transcript, ucxplain_check, over_tcp, "no-tcp-fallback", NULL);
}

static void use_fix(transcript_t *transcript)
{
    ASK(transcript, ucxplain_fix, over_tcp, NULL, LIST("avoid=tcp", "effort=1"));
}

static void use_diff(transcript_t *transcript)
{
    ASK(transcript, ucxplain_diff, job, over_tcp, NULL);
}

static void use_lint(transcript_t *transcript)
{
    ASK(transcript, ucxplain_lint, job, LIST("UCX_RNDV_TRESH=\xff"));
}

static void use_import(transcript_t *transcript)
{
    ASK(transcript, ucxplain_import, LIST(KEPT "job.log"));
}

static void use_protocols(transcript_t *transcript)
{
    ASK(transcript, ucxplain_protocols, "egr/short", LIST("mem=host"));
}

static void use_diagnose(transcript_t *transcript)
{
    ASK(transcript, ucxplain_diagnose, LIST(KEPT "job.env"),
        LIST("machine=laptop", "peer=intra", "op=get"));
}

static int next_descriptor(void)
{
    const int fd = open("/dev/null", O_RDONLY);
    close(fd);
    return fd;
}

static void fail_each_allocation(void (*use)(transcript_t *), bool for_good)
{
    static transcript_t expected, actual;
    expected = (transcript_t){0};
    use(&expected);
    const long held_before = held;
    const int descriptor = next_descriptor();
    int lacks = 0;
    for (long position = 0; position == 0 || failed; position++) {
        actual = (transcript_t){0};
        failed = false;
        keeps_failing = for_good;
        until_failure = position;
        use(&actual);
        until_failure = -1;
        keeps_failing = false;
        assert_string_equal(actual.text, expected.text);
        assert_int_equal(held, held_before);
        assert_int_equal(next_descriptor(), descriptor);
        lacks += actual.lacks;
    }
    assert_true(lacks > 5);
}

static void test_one_failed_allocation(void **state)
{
    (void)state;
    fail_each_allocation(use_tables, false);
}

static void test_all_later_ones_fail_too(void **state)
{
    (void)state;
    fail_each_allocation(use_tables, true);
}

static void test_a_failed_allocation_in_each_question(void **state)
{
    static void (*const uses[])(transcript_t *) = {use_texts,  use_explain,   use_check,
                                                   use_fix,    use_diff,      use_lint,
                                                   use_import, use_protocols, use_diagnose};
    FILE *file = fopen(KEPT "node.json", "r");
    assert_true(fread(machine_text, 1, sizeof(machine_text) - 1, file) > 0);
    fclose(file);
    for (size_t i = 0; i < 2; i++) {
        ucxplain_use_machine(state, "laptop");
        ucxplain_use(state, "peer", "intra");
        ucxplain_use(state, "op", "get");
        *(i == 0 ? &job : &over_tcp) = *state;
        *state = NULL;
    }
    assert_int_equal(ucxplain_scenario_set(over_tcp, "UCX_TLS", "tcp", NULL), UCXPLAIN_OK);
    for (size_t i = 0; i < sizeof(uses) / sizeof(*uses); i++) {
        fail_each_allocation(uses[i], false);
    }
    ucxplain_scenario_free(job);
    ucxplain_scenario_free(over_tcp);
}

int main(void)
{
    /* Long enough that reading it needs a new block while it is open, and not ASCII. */
    FILE *file = fdopen(mkstemp(settings_path), "w");
    fprintf(file, "# r\u00e9glages%100000s\n[section]\nUCX_MAX_RNDV_RAILS=1\n", "");
    fclose(file);
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_one_failed_allocation),
                                       cmocka_unit_test(test_all_later_ones_fail_too),
                                       cmocka_unit_test(test_a_failed_allocation_in_each_question)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(settings_path);
    return failures;
}
