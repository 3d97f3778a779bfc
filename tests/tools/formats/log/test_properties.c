/* Seeded properties of the log reader: random tables are printed, spoilt and read back. */
#include "policies/words/tables.h"
#include "tools/formats/log/log.h"
#include "tools/formats/render/tables.h"
#include "tools/live/validate/dice.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define SEEDS 300
#define RANKS 4
#define TABLES_PER_RANK 5
#define TABLES (RANKS * TABLES_PER_RANK)

/* Each row's lanes and each title's GPU hold the number of their table. */
typedef struct job {
    ux_dice_t dice;
    ux_table_t tables[TABLES];
    ux_strings_t ranks[RANKS];
    ux_strings_t lines;
    ux_log_t log;
} job_t;

static ux_table_t draw_table(ux_dice_t *dice, unsigned number)
{
    ux_range_t *ranges = NULL;
    size_t count = 0;
    for (uint64_t min = 0; !ux_dice_chance(dice, 8);) {
        min += ux_dice_chance(dice, 10) ? 64 : 0;
        const uint64_t step = ux_dice_below(dice, 3) << (10 * ux_dice_below(dice, 6));
        const uint64_t max = ux_dice_chance(dice, 35) ? UX_SIZE_INF : min + step;
        *UX_APPEND(dice->arena, ranges, count) = (ux_range_t){
            .min = min,
            .max = max,
            .estimate = ux_dice_chance(dice, 30),
            .description = ux_dice_text(dice, "short|eager copy-in copy-out|zero-copy|cuda_copy, "
                                              "fenced write to remote, frag host"),
            .config = ux_format(dice->arena, "%s%u:1",
                                ux_dice_text(dice, "tcp/eth|50% on cma/memory and 50% on rc/mlx"),
                                number)};
        if (max == UX_SIZE_INF) {
            break;
        }
        min = max + 1;
    }
    const char *start = ux_dice_text(dice, "tagged message by ucp_tag_send*|remote memory write by "
                                           "ucp_put*|rendezvous data send");
    static const char *const flags[] = {"", "(multi)", "(fast-completion|multi)"};
    return (ux_table_t){.peer = ux_dice_below(dice, UX_PEER_COUNT),
                        .config_index = (int)ux_dice_below(dice, 12),
                        .title = ux_format(dice->arena, "%s%s from cuda/GPU%u%s", start,
                                           flags[ux_dice_below(dice, UX_COUNT(flags))], number,
                                           start[0] == 'r' ? " to host" : ""),
                        .ranges = ranges,
                        .range_count = count};
}

static void print_table(job_t *job, unsigned number, const char *release, const char *prefix)
{
    ux_arena_t *arena = job->dice.arena;
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    ux_print_ucx_table(arena, stream, &job->tables[number], release);
    fclose(stream);
    text[size - 1] = '\0';
    const ux_strings_t lines = ux_strings_split(arena, text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        ux_strings_addf(arena, &job->ranks[number / TABLES_PER_RANK], "%s%s", prefix,
                        lines.items[i]);
    }
    free(text);
}

/* In a prefix, '$' stands for the rank. */
static job_t print_job(ux_arena_t *arena, uint64_t seed, const char *pattern)
{
    job_t job = {.dice = ux_dice_new(arena, seed, 0)};
    for (unsigned number = 0; number < TABLES; number++) {
        char *prefix = ux_strdup(arena, pattern);
        for (char *mark; (mark = strchr(prefix, '$')) != NULL;) {
            *mark = (char)('0' + number / TABLES_PER_RANK);
        }
        job.tables[number] = draw_table(&job.dice, number);
        print_table(&job, number, seed % 2 == 0 ? "1.18.1" : "1.22.0", prefix);
    }
    return job;
}

static void mix_ranks(job_t *job, bool interleave)
{
    size_t taken[RANKS] = {0}, left = 0;
    for (size_t rank = 0; rank < RANKS; rank++) {
        left += job->ranks[rank].count;
    }
    for (size_t rank = 0; left > 0; left--) {
        rank = interleave ? ux_dice_below(&job->dice, RANKS) : rank;
        while (taken[rank] == job->ranks[rank].count) {
            rank = (rank + 1) % RANKS;
        }
        ux_strings_add(job->dice.arena, &job->lines, job->ranks[rank].items[taken[rank]++]);
    }
}

static void read_job(job_t *job, const char *ending)
{
    char *text = ux_strings_join(job->dice.arena, &job->lines, ending);
    const ux_log_source_t source = {"job", text, strlen(text)};
    ux_error_t error;
    assert_int_equal(ux_log_read_sources(job->dice.arena, &source, 1, (ux_read_progress_t){0},
                                         &job->log, &error),
                     UX_OK);
}

static bool rows_are_equal(const ux_range_t *a, const ux_range_t *b)
{
    return a != NULL && a->min == b->min && a->max == b->max && a->estimate == b->estimate &&
           strcmp(a->description, b->description) == 0 && strcmp(a->config, b->config) == 0;
}

static void fail_job(job_t *job, const ux_table_t *table, const char *fault)
{
    fprintf(stderr, "%s\n", ux_strings_join(job->dice.arena, &job->lines, "\n"));
    fail_msg("%s: %s", table->title, fault);
}

static const ux_table_t *original_of(const job_t *job, const ux_table_t *table)
{
    const char *gpu = strstr(table->title, "GPU");
    return gpu != NULL ? &job->tables[strtoul(gpu + strlen("GPU"), NULL, 10) % TABLES] : NULL;
}

/* Returns how many rows were read. */
static size_t check_no_row_is_misplaced(job_t *job)
{
    size_t rows = 0;
    for (size_t i = 0; i < job->log.tables.table_count; i++) {
        const ux_table_t *table = &job->log.tables.tables[i], *original = original_of(job, table);
        if (original == NULL || strcmp(original->title, table->title) != 0 ||
            (table->peer != original->peer && table->peer != UX_PEER_COUNT)) {
            fail_job(job, table, "no such table was printed");
            return 0;
        }
        for (const ux_range_t *row = table->ranges; row < table->ranges + table->range_count;
             row++) {
            assert_true(row->min <= row->max && (row == table->ranges || row[-1].max < row->min));
            if (!rows_are_equal(ux_table_find(original, row->min), row)) {
                fail_job(job, table, ux_range_text(job->dice.arena, row));
            }
        }
        rows += table->range_count;
    }
    return rows;
}

static void check_all_is_read(job_t *job)
{
    check_no_row_is_misplaced(job);
    assert_int_equal(job->log.tables.table_count, TABLES);
    for (size_t i = 0; i < TABLES; i++) {
        const ux_table_t *table = &job->log.tables.tables[i], *original = original_of(job, table);
        if (table->partial || table->range_count != original->range_count ||
            table->peer != original->peer || table->config_index != original->config_index) {
            fail_job(job, table, "it did not come back whole");
        }
    }
    assert_int_equal(job->log.problem_count, 0);
}

static const char *const tagged[] = {
    "[1750000000.000100] [node:40$  :0]   ",
    "[1750000000.000100] [node:400:$]     proto_debug.c:406  UCX  INFO  ",
    "[1,$]<stdout>: [1750000000.000100] [pod:1:0]   ",
    "[prterun-node-77@1,$]<stdout>:",
    " $: ",
    "[$] ",
    "[rank$]:",
    "ode:40$:a]   ",
    "40$:0]   ",
    "\033[36m(RayWorkerWrapper pid=40$, ip=10.0.0.2)\033[0m [1750000000.000100]   ",
    "^[[1;36m(Worker_TP$ pid=7)^[[0;0m INFO 01-02 12:30:05 [core.py:58] ",
    "2026-01-02T12:30:05.123456789Z stdout F [1750000000.000100] [pod-$:1    :0]   ",
    "worker-$  | [1750000000.000100] [pod:1:0]   ",
    "node$: ",
    "[2026-01-05 10:00:00][1,$]<stdout>: ",
    "[pod/launcher/mpi] [1,$]<stdout>:",
};

static const char *const untagged[] = {
    "", "# ", "\t> ", "[1750000000.000100] ", "[12:30:05] ", "Jan  2 12:30:05 job "};

/* The first SEEDS, and then those that are rare in what their lines leave open. */
static uint64_t nth_seed(size_t n, const uint64_t *rare)
{
    return n < SEEDS ? n : rare[n - SEEDS];
}

static void test_print_then_import_gives_the_same_tables(void **state)
{
    (void)state;
    static const char *const endings[] = {"\n", "\r\n", "\r", "\n\n", "\n8192  11.5 | 3\n"};
    static const uint64_t rare[] = {40407, 40671, 40678};
    for (size_t n = 0; n < SEEDS + UX_COUNT(rare); n++) {
        const uint64_t seed = nth_seed(n, rare);
        ux_arena_t arena = {0};
        job_t job = print_job(&arena, seed, untagged[seed / 2 % UX_COUNT(untagged)]);
        mix_ranks(&job, false);
        read_job(&job, endings[seed % UX_COUNT(endings)]);
        check_all_is_read(&job);
        ux_arena_free(&arena);
    }
}

static void test_tagged_ranks_may_interleave(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        ux_arena_t arena = {0};
        job_t job = print_job(&arena, seed, tagged[seed / 2 % UX_COUNT(tagged)]);
        mix_ranks(&job, true);
        read_job(&job, "\n");
        check_all_is_read(&job);
        ux_arena_free(&arena);
    }
}

static size_t count_rows(const job_t *job)
{
    size_t rows = 0;
    for (size_t i = 0; i < TABLES; i++) {
        rows += job->tables[i].range_count;
    }
    return rows;
}

static void test_untagged_ranks_never_swap_rows(void **state)
{
    (void)state;
    size_t read = 0, printed = 0;
    static const uint64_t rare[] = {2610, 2719, 3367, 9254, 10020, 10326};
    for (size_t n = 0; n < SEEDS + UX_COUNT(rare); n++) {
        ux_arena_t arena = {0};
        job_t job = print_job(&arena, nth_seed(n, rare), "");
        mix_ranks(&job, true);
        read_job(&job, "\n");
        const size_t rows = check_no_row_is_misplaced(&job);
        assert_true(rows == count_rows(&job) || job.log.problem_count > 0);
        read += rows;
        printed += count_rows(&job);
        ux_arena_free(&arena);
    }
    assert_true(read > printed * 3 / 4);
}

/* Drops a line, cuts it short, or lets the next one break into it. */
static void spoil_lines(job_t *job)
{
    ux_arena_t *arena = job->dice.arena;
    const char **lines = job->lines.items;
    for (size_t i = 0; i + 1 < job->lines.count; i += 2 + ux_dice_below(&job->dice, 20)) {
        const char *line = lines[i];
        const int cut = (int)ux_dice_below(&job->dice, strlen(line));
        const uint64_t fault = ux_dice_below(&job->dice, 3);
        lines[i] =
            ux_format(arena, "%.*s%s", fault == 0 ? 0 : cut, line, fault == 2 ? lines[i + 1] : "");
        lines[i + 1] = fault == 2 ? line + cut : lines[i + 1];
    }
}

static void test_lost_and_torn_lines_never_move_a_row(void **state)
{
    (void)state;
    size_t read = 0, printed = 0;
    static const uint64_t rare[] = {1437, 1636, 3488, 4502, 5505, 10301};
    for (size_t n = 0; n < SEEDS + UX_COUNT(rare); n++) {
        const uint64_t seed = nth_seed(n, rare);
        ux_arena_t arena = {0};
        job_t job = print_job(&arena, seed, tagged[seed / 2 % 3]);
        mix_ranks(&job, true);
        spoil_lines(&job);
        read_job(&job, "\n");
        read += check_no_row_is_misplaced(&job);
        printed += count_rows(&job);
        assert_true(job.log.problem_count > 0);
        ux_arena_free(&arena);
    }
    assert_true(read > printed * 2 / 3);
}

/*
 * As mpirun passes output on: in blocks, which end anywhere in a line. No rest of a line is put
 * where one of just its length is due, since docs/import.md says that this is not detected.
 */
static void mix_blocks(job_t *job)
{
    ux_arena_t *arena = job->dice.arena;
    const char *left[RANKS];
    for (size_t rank = 0; rank < RANKS; rank++) {
        ux_strings_add(arena, &job->ranks[rank], "");
        left[rank] = ux_strings_join(arena, &job->ranks[rank], "\n");
    }
    const char **last = NULL;
    for (size_t running = RANKS; running > 0;) {
        const char **text = &left[ux_dice_below(&job->dice, running)];
        text = last != NULL && strcspn(*last, "\n") == strcspn(*text, "\n") ? last : text;
        const size_t size = strnlen(*text, 1024 + ux_dice_below(&job->dice, 1024));
        ux_strings_add(arena, &job->lines, ux_strndup(arena, *text, size));
        *text += size;
        last = **text != '\0' ? text : NULL;
        *text = last != NULL ? *text : left[--running];
    }
}

static void test_lines_torn_between_blocks_are_mended_or_reported(void **state)
{
    (void)state;
    size_t read = 0, printed = 0;
    static const uint64_t rare[] = {1662, 3225, 3267, 4700, 5095, 6467, 12635};
    for (size_t n = 0; n < SEEDS + UX_COUNT(rare); n++) {
        ux_arena_t arena = {0};
        job_t job = print_job(&arena, nth_seed(n, rare), tagged[0]);
        mix_blocks(&job);
        read_job(&job, "");
        const size_t rows = check_no_row_is_misplaced(&job);
        assert_true(rows == count_rows(&job) || job.log.problem_count > 0);
        read += rows;
        printed += count_rows(&job);
        ux_arena_free(&arena);
    }
    assert_true(read > printed * 85 / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_print_then_import_gives_the_same_tables),
        cmocka_unit_test(test_tagged_ranks_may_interleave),
        cmocka_unit_test(test_untagged_ranks_never_swap_rows),
        cmocka_unit_test(test_lost_and_torn_lines_never_move_a_row),
        cmocka_unit_test(test_lines_torn_between_blocks_are_mended_or_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
