/* A sweep under way: what is asked, what is done, and where results go. */
#ifndef UX_LIB_SWEEP_SWEEP_H
#define UX_LIB_SWEEP_SWEEP_H

#include "policies/sweep/evaluate.h"
#include "policies/sweep/tally.h"

#include <stdatomic.h>

/* One task's part of a sweep that a cluster's launcher spreads over many. */
typedef struct ux_shard {
    uint64_t index, count; /* from 0; a count of 1 is the whole sweep */
} ux_shard_t;

typedef struct ux_sweep_result {
    uint32_t number;
    ux_basis_t basis;
    ux_outcome_group_t *group;
} ux_sweep_result_t;

/* Where results go as they come, in order and on the calling thread. Any member may be NULL. */
typedef struct ux_sweep_sink {
    void (*each)(void *user, ux_arena_t *scratch, ux_sweep_result_t result);
    ux_status_t (*round)(void *user, const ux_sweep_result_t *results, size_t count,
                         ux_error_t *error);
    void *user;
    const atomic_bool *interrupted;
} ux_sweep_sink_t;

/*
 * Combinations are dealt to threads and shards, and saved, in chunks of consecutive numbers. The
 * size depends on the total alone, so any mix of shards and interrupted runs fits together.
 */
typedef struct ux_sweep {
    ux_arena_t *arena;
    ux_space_t space;
    ux_ranking_t ranking;
    ux_shard_t shard;
    uint64_t chunk_size, chunk_count;
    bool *chunks_done;
    ux_groups_t groups;
    ux_evaluator_t evaluator; /* the main thread's */
    ux_sweep_sink_t sink;
} ux_sweep_t;

/* Set the arena, a finished space, the ranking and the shard first. */
void ux_sweep_open(ux_sweep_t *sweep, ux_warnings_t *warnings);
void ux_sweep_close(ux_sweep_t *sweep);

uint64_t ux_sweep_chunk_length(const ux_sweep_t *sweep, uint64_t chunk);

/* Whether this task has yet to evaluate that chunk. */
bool ux_sweep_owes(const ux_sweep_t *sweep, uint64_t chunk);
uint64_t ux_sweep_remaining(const ux_sweep_t *sweep);

/* Counts a result, and passes it to the sink. */
void ux_sweep_take(ux_sweep_t *sweep, ux_arena_t *scratch, ux_sweep_result_t result);

/* A group keeps no tables: this predicts them again for one of its combinations, and they last
 * until the next call. */
ux_status_t ux_sweep_recall(ux_sweep_t *sweep, const ux_outcome_group_t *group, uint64_t number,
                            ux_outcome_t *outcome, ux_error_t *error);

/* run.c: evaluates all that is owed. If it is interrupted, it passes on what is done, and fails. */
ux_status_t ux_sweep_run(ux_sweep_t *sweep, unsigned threads, ux_error_t *error);

#endif
