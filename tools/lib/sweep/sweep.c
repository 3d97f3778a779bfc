#include "tools/lib/sweep/sweep.h"

#include "engine/base/each.h"
#include "policies/spec/change.h"

#include <string.h>

enum {
    LEAST_CHUNKS = 1024,
    LARGEST_CHUNK = 256
};

/* A workload has been shaped by the base already, and answers for every value alike. */
static void warn_of_idle_axes(const ux_sweep_t *sweep, ux_warnings_t *warnings)
{
    const ux_workload_t *workload = sweep->ranking.workload;
    UX_FOR_EACH (axis, sweep->space.axes, workload != NULL ? sweep->space.axis_count : 0) {
        const ux_spec_field_t *field = axis->field;
        ux_spec_t varied = {0};
        ux_axis_apply(sweep->arena, axis, (uint32_t)axis->values.count - 1, &varied);
        ux_warn_of_misplaced(sweep->arena, &varied, ux_workload_peers(workload), warnings);
        if (field != NULL && ((field->flags & UX_FIELD_ASKS) || field == ux_spec_field("peer"))) {
            ux_warnings_add(warnings,
                            ux_format(sweep->arena,
                                      "the values of %s are ignored, since the workload says which "
                                      "calls go to which peers; sweep once for each --%s",
                                      field->name, field->name));
        }
    }
}

void ux_sweep_open(ux_sweep_t *sweep, ux_warnings_t *warnings)
{
    ux_arena_t *arena = sweep->arena;
    warn_of_idle_axes(sweep, warnings);
    sweep->groups = (ux_groups_t){.space = &sweep->space, .arena = ux_arena_child(arena)};
    sweep->evaluator = ux_evaluator_make(&sweep->space, &sweep->ranking, arena->exhausted);
    sweep->chunk_size = UX_MAX(1, UX_MIN(sweep->space.count / LEAST_CHUNKS, LARGEST_CHUNK));
    sweep->chunk_count = (sweep->space.count + sweep->chunk_size - 1) / sweep->chunk_size;
    sweep->chunks_done = UX_NEW_ARRAY(arena, bool, sweep->chunk_count);
}

void ux_sweep_close(ux_sweep_t *sweep)
{
    ux_evaluator_free(&sweep->evaluator);
}

uint64_t ux_sweep_chunk_length(const ux_sweep_t *sweep, uint64_t chunk)
{
    return UX_MIN(sweep->chunk_size, sweep->space.count - chunk * sweep->chunk_size);
}

bool ux_sweep_owes(const ux_sweep_t *sweep, uint64_t chunk)
{
    return chunk % sweep->shard.count == sweep->shard.index && !sweep->chunks_done[chunk];
}

uint64_t ux_sweep_remaining(const ux_sweep_t *sweep)
{
    uint64_t count = 0;
    for (uint64_t chunk = 0; chunk < sweep->chunk_count; chunk++) {
        count += ux_sweep_owes(sweep, chunk) ? ux_sweep_chunk_length(sweep, chunk) : 0;
    }
    return count;
}

void ux_sweep_take(ux_sweep_t *sweep, ux_arena_t *scratch, ux_sweep_result_t result)
{
    ux_groups_count(&sweep->groups, result.group, result.number);
    if (sweep->sink.each != NULL) {
        ux_arena_reset(scratch);
        sweep->sink.each(sweep->sink.user, scratch, result);
    }
}

ux_status_t ux_sweep_recall(ux_sweep_t *sweep, const ux_outcome_group_t *group, uint64_t number,
                            ux_outcome_t *outcome, ux_error_t *error)
{
    ux_evaluate(&sweep->evaluator, number, outcome);
    if (strcmp(outcome->digest, group->digest) != 0) {
        ux_outcome_seal(outcome, true);
    }
    if (strcmp(outcome->digest, group->digest) != 0) {
        return ux_fail(error, UX_BAD_INPUT,
                       "scenario %ju no longer gives the outcome that it gave, so a file or this "
                       "program has changed; sweep again under a new --save name",
                       (uintmax_t)number);
    }
    return UX_OK;
}
