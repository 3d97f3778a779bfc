/* The threads of a sweep. They work in rounds, after each of which results are taken in order. */
#include "tools/lib/sweep/sweep.h"

#include "engine/base/progress.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROUND_RESULTS = 1 << 17,
    ROUND_SECONDS = 20 /* the most that a crash can lose */
};

static bool is_interrupted(const ux_sweep_t *sweep)
{
    return sweep->sink.interrupted != NULL && *sweep->sink.interrupted;
}

typedef struct round {
    ux_sweep_t *sweep;
    pthread_mutex_t lock; /* over the groups and all below */
    uint64_t next_chunk;
    ux_sweep_result_t *results;
    size_t result_count;
    time_t deadline;
    uint64_t done, total;
    bool out_of_memory;
} round_t;

typedef struct worker {
    round_t *round;
    ux_evaluator_t evaluator;
    pthread_t thread;
    jmp_buf exhausted; /* a thread must not jump to another's stack */
    bool holds_lock;
} __attribute__((aligned(128))) worker_t; /* each on cache lines of its own */

/* The places for the next chunk's results, or NULL when the round is over. */
static ux_sweep_result_t *claim(round_t *round, uint64_t finished, uint64_t *chunk)
{
    ux_sweep_t *sweep = round->sweep;
    ux_sweep_result_t *places = NULL;
    pthread_mutex_lock(&round->lock);
    round->done += finished;
    if (finished > 0) {
        ux_progress(sweep->arena, "scenarios", round->done, round->total);
    }
    while (round->next_chunk < sweep->chunk_count && !ux_sweep_owes(sweep, round->next_chunk)) {
        round->next_chunk++;
    }
    if (round->next_chunk < sweep->chunk_count && !is_interrupted(sweep) && !round->out_of_memory &&
        time(NULL) < round->deadline && round->result_count + sweep->chunk_size <= ROUND_RESULTS) {
        *chunk = round->next_chunk++;
        sweep->chunks_done[*chunk] = true;
        places = &round->results[round->result_count];
        round->result_count += ux_sweep_chunk_length(sweep, *chunk);
    }
    pthread_mutex_unlock(&round->lock);
    return places;
}

static ux_outcome_group_t *find_group(worker_t *worker, const ux_outcome_t *outcome)
{
    ux_groups_t *groups = &worker->round->sweep->groups;
    pthread_mutex_lock(&worker->round->lock);
    worker->holds_lock = true;
    groups->arena->exhausted = &worker->exhausted;
    ux_outcome_group_t *group =
        ux_groups_find(groups, outcome->digest, outcome->verdict, outcome->score);
    worker->holds_lock = false;
    pthread_mutex_unlock(&worker->round->lock);
    return group;
}

static void evaluate_chunks(worker_t *worker)
{
    round_t *round = worker->round;
    ux_sweep_t *sweep = round->sweep;
    uint64_t chunk, length = 0;
    for (ux_sweep_result_t *places; (places = claim(round, length, &chunk)) != NULL;) {
        length = ux_sweep_chunk_length(sweep, chunk);
        for (uint64_t i = 0; i < length; i++) {
            ux_outcome_t outcome;
            places[i].number = chunk * sweep->chunk_size + i;
            ux_evaluate(&worker->evaluator, places[i].number, &outcome);
            places[i].basis = outcome.tables.basis;
            places[i].group = find_group(worker, &outcome);
        }
    }
}

static void *work(void *argument)
{
    worker_t *worker = argument;
    if (setjmp(worker->exhausted) == 0) {
        evaluate_chunks(worker);
        return NULL;
    }
    if (!worker->holds_lock) {
        pthread_mutex_lock(&worker->round->lock);
    }
    worker->round->out_of_memory = true;
    pthread_mutex_unlock(&worker->round->lock);
    return NULL;
}

/* A thread that cannot be started leaves its share to the others. */
static void play(round_t *round, worker_t *workers, unsigned count)
{
    round->result_count = 0;
    round->deadline = time(NULL) + ROUND_SECONDS;
    unsigned started = 1;
    while (started < count &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0) {
        started++;
    }
    work(&workers[0]);
    while (--started > 0) {
        pthread_join(workers[started].thread, NULL);
    }
    round->sweep->groups.arena->exhausted = round->sweep->arena->exhausted;
}

static ux_status_t take_results(const round_t *round, ux_error_t *error)
{
    ux_sweep_t *sweep = round->sweep;
    ux_arena_t scratch = {.exhausted = sweep->arena->exhausted};
    for (size_t i = 0; i < round->result_count; i++) {
        ux_sweep_take(sweep, &scratch, round->results[i]);
    }
    ux_arena_free(&scratch);
    return sweep->sink.round != NULL && round->result_count > 0
               ? sweep->sink.round(sweep->sink.user, round->results, round->result_count, error)
               : UX_OK;
}

static const char *resuming(const ux_sweep_t *sweep)
{
    return sweep->sink.round != NULL ? "the same command resumes"
                                     : "with --save NAME a sweep can resume";
}

static ux_status_t play_all(round_t *round, worker_t *workers, unsigned count, ux_error_t *error)
{
    while (round->done < round->total && !is_interrupted(round->sweep)) {
        play(round, workers, count);
        if (round->out_of_memory) {
            return ux_fail(error, UX_UNAVAILABLE,
                           "out of memory with %u thread%s and %zu outcomes; %s", count,
                           ux_plural(count), round->sweep->groups.count, resuming(round->sweep));
        }
        UX_TRY(take_results(round, error));
    }
    if (round->done == round->total) {
        return UX_OK;
    }
    return ux_fail(error, UX_UNAVAILABLE, "interrupted with %ju scenarios to go; %s",
                   (uintmax_t)(round->total - round->done), resuming(round->sweep));
}

ux_status_t ux_sweep_run(ux_sweep_t *sweep, unsigned threads, ux_error_t *error)
{
    const uint64_t remaining = ux_sweep_remaining(sweep);
    round_t round = {
        sweep, PTHREAD_MUTEX_INITIALIZER,
        .results = UX_NEW_ARRAY(sweep->arena, ux_sweep_result_t, UX_MIN(remaining, ROUND_RESULTS)),
        .total = remaining};
    worker_t *workers = aligned_alloc(_Alignof(worker_t), threads * sizeof(*workers));
    if (workers == NULL) {
        return ux_fail(error, UX_UNAVAILABLE, "out of memory");
    }
    for (unsigned i = 0; i < threads; i++) {
        workers[i] = (worker_t){&round, .evaluator = ux_evaluator_make(
                                            &sweep->space, &sweep->ranking, &workers[i].exhausted)};
    }
    const ux_status_t status = play_all(&round, workers, threads, error);
    for (unsigned i = 0; i < threads; i++) {
        ux_evaluator_free(&workers[i].evaluator);
    }
    free(workers);
    return status;
}
