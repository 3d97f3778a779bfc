#include "tools/cli/sweep/journal.h"

#include "db/outcomes.h"
#include "engine/base/text.h"
#include "tools/cli/render/terminal.h"
#include "tools/cli/sweep/shard.h"
#include "tools/formats/files/claim.h"
#include "tools/formats/spec/run.h"

#include <string.h>

typedef struct ux_journal {
    ux_sweep_t *sweep;
    ux_store_t *store;
    const char *fingerprint, *first_fingerprint; /* the second as 0.1.0 made it */
    ux_run_t run;                                /* what every revision starts from */
    uint64_t batch;
    bool name_taken, resumed; /* by any run in the store; by this sweep */
    ux_arena_t scratch;
} journal_t;

static bool belongs(const journal_t *journal, const ux_stored_run_t *entry)
{
    const char *mark = ux_run_detail(&entry->run, "sweep", "");
    return (strcmp(mark, journal->fingerprint) == 0 ||
            strcmp(mark, journal->first_fingerprint) == 0) &&
           strcmp(entry->run.name, journal->run.name) == 0;
}

typedef struct reading {
    journal_t *journal;
    uint64_t next, left; /* of the chunk that is being read */
    bool repeats;        /* another revision had it */
} reading_t;

static ux_status_t refuse_revision(ux_error_t *error)
{
    return ux_fail(
        error, UX_BAD_INPUT,
        "the store's record of this sweep has lost rows; sweep again under a new --save name");
}

static ux_status_t read_outcome(const ux_stored_outcome_t *outcome, void *user, ux_error_t *error)
{
    const reading_t *reading = user;
    if (strlen(outcome->digest) != UX_DIGEST_SIZE - 1) {
        return refuse_revision(error);
    }
    ux_groups_find(&reading->journal->sweep->groups, outcome->digest, outcome->verdict,
                   outcome->score);
    return UX_OK;
}

static ux_status_t read_scenario(const ux_stored_scenario_t *scenario, void *user,
                                 ux_error_t *error)
{
    reading_t *reading = user;
    ux_sweep_t *sweep = reading->journal->sweep;
    ux_outcome_group_t *group = ux_groups_look_up(&sweep->groups, scenario->digest);
    if (group == NULL || scenario->number >= sweep->space.count) {
        return refuse_revision(error);
    }
    if (reading->left == 0) {
        const uint64_t chunk = scenario->number / sweep->chunk_size;
        *reading = (reading_t){reading->journal, chunk * sweep->chunk_size,
                               ux_sweep_chunk_length(sweep, chunk), sweep->chunks_done[chunk]};
        sweep->chunks_done[chunk] = true;
    }
    reading->left--;
    if (scenario->number != reading->next++) {
        return refuse_revision(error);
    }
    if (!reading->repeats) {
        ux_sweep_take(sweep, &reading->journal->scratch,
                      (ux_sweep_result_t){.number = scenario->number, .group = group});
    }
    return UX_OK;
}

static ux_status_t read_revision(const ux_stored_run_t *entry, void *user, ux_error_t *error)
{
    journal_t *journal = user;
    reading_t reading = {.journal = journal};
    journal->name_taken |= strcmp(entry->run.name, journal->run.name) == 0;
    if (!belongs(journal, entry)) {
        return UX_OK;
    }
    journal->resumed = true;
    UX_TRY(ux_store_each_outcome(journal->store, entry, read_outcome, &reading, error));
    UX_TRY(ux_store_each_scenario(journal->store, entry, read_scenario, &reading, error));
    return reading.left == 0 ? UX_OK : refuse_revision(error);
}

typedef struct merging {
    journal_t *journal;
    ux_store_t *source;
    size_t copied, foreign;
} merging_t;

static ux_status_t merge_revision(const ux_stored_run_t *entry, void *user, ux_error_t *error)
{
    merging_t *merging = user;
    bool copied = false;
    if (belongs(merging->journal, entry)) {
        UX_TRY(ux_store_copy(merging->journal->store, merging->source, entry, &copied, error));
    } else {
        merging->foreign += strcmp(entry->run.name, merging->journal->run.name) == 0;
    }
    merging->copied += copied;
    return UX_OK;
}

static ux_status_t merge_shards(journal_t *journal, const char *path, ux_error_t *error)
{
    const ux_sweep_t *sweep = journal->sweep;
    const ux_strings_t shards = ux_shard_siblings(sweep->arena, path);
    for (size_t i = 0; i < shards.count; i++) {
        merging_t merging = {.journal = journal};
        UX_TRY(ux_store_open(shards.items[i], UX_STORE_READ, &merging.source, error));
        const ux_status_t status =
            ux_store_each_run(merging.source, NULL, merge_revision, &merging, error);
        ux_store_close(merging.source);
        UX_TRY(status);
        if (merging.copied > 0) {
            fprintf(stderr, "Merged %s.\n", ux_printable(sweep->arena, shards.items[i]));
        } else if (merging.foreign > 0) {
            ux_warn("%s has a sweep of that name with other arguments, files, environment or "
                    "machine; it is left out",
                    shards.items[i]);
        }
    }
    return UX_OK;
}

static void describe(const ux_sweep_t *sweep, const ux_arguments_t *arguments, journal_t *journal)
{
    ux_run_t *run = &journal->run;
    const ux_space_t *space = &sweep->space;
    ux_run_t first = {0};
    ux_run_describe(sweep->arena, NULL, &space->first, &first);
    run->command = "sweep";
    run->machine = ux_space_axis(space, "machine") == NULL ? first.machine : run->machine;
    run->tables.ucx =
        ux_space_axis(space, "ucx") == NULL ? space->first.local.release->version : NULL;
    run->remote_machine = ux_space_axis(space, "remote-machine") == NULL &&
                                  ux_argument(arguments, "remote-machine") != NULL
                              ? first.remote_machine
                              : run->remote_machine;
    run->settings = first.settings;
    run->remote_settings = first.remote_settings;
    ux_run_add_detail(sweep->arena, run, "sweep", journal->fingerprint);
    ux_run_add_detail(sweep->arena, run, "command_line",
                      ux_command_line(sweep->arena, "sweep", arguments, NULL));
}

ux_status_t ux_journal_open(ux_sweep_t *sweep, const ux_arguments_t *arguments,
                            ux_journal_t **journal_p, ux_error_t *error)
{
    const char *name = ux_argument(arguments, "save");
    if (name == NULL) {
        return UX_OK;
    }
    const char *path = ux_argument(arguments, "db");
    path = path != NULL ? path : ux_store_default_path(sweep->arena);
    journal_t *journal = *journal_p = UX_NEW(sweep->arena, journal_t);
    journal->sweep = sweep;
    journal->scratch.exhausted = sweep->arena->exhausted;
    journal->fingerprint = ux_sweep_fingerprint(sweep, arguments, false);
    journal->first_fingerprint = ux_sweep_fingerprint(sweep, arguments, true);
    journal->run.name = name;
    describe(sweep, arguments, journal);
    const char *own_path = ux_shard_path(sweep->arena, sweep->shard, path);
    UX_TRY(ux_file_claim(own_path, UX_FILE_STORE, error));
    UX_TRY(ux_store_open(own_path, UX_STORE_CREATE, &journal->store, error));
    if (sweep->shard.count == 1) {
        UX_TRY(merge_shards(journal, path, error));
    }
    UX_TRY(ux_store_each_run(journal->store, NULL, read_revision, journal, error));
    if (journal->name_taken && !journal->resumed) {
        ux_warn("'%s' was saved with other arguments, files, environment or machine facts; "
                "this sweep starts again, in new revisions",
                name);
    }
    return UX_OK;
}

static ux_status_t write_outcome(journal_t *journal, ux_sweep_result_t result,
                                 uint64_t *table_count, ux_error_t *error)
{
    ux_store_t *store = journal->store;
    ux_outcome_t outcome;
    UX_TRY(ux_sweep_recall(journal->sweep, result.group, result.number, &outcome, error));
    for (size_t i = 0; i < outcome.tables.table_count; i++) {
        UX_TRY(ux_store_add_table(store, &outcome.tables.tables[i], error));
    }
    const ux_stored_outcome_t stored = {outcome.digest, outcome.verdict, outcome.score,
                                        *table_count, outcome.tables.table_count};
    *table_count += stored.table_count;
    return ux_store_add_outcome(store, &stored, error);
}

static ux_basis_t weakest_basis(const ux_sweep_result_t *results, size_t count)
{
    ux_basis_t basis = UX_BASIS_CAPTURED;
    for (size_t i = 0; i < count; i++) {
        basis = UX_MAX(basis, results[i].basis);
    }
    return basis;
}

ux_status_t ux_journal_write(ux_journal_t *journal, const ux_sweep_result_t *results, size_t count,
                             ux_error_t *error)
{
    const ux_sweep_t *sweep = journal->sweep;
    uint64_t table_count = 0;
    journal->batch++;
    journal->run.tables.basis = weakest_basis(results, count);
    UX_TRY(ux_store_begin(journal->store, &journal->run, error));
    for (const ux_sweep_result_t *result = results; result < results + count; result++) {
        if (result->group->last_batch != journal->batch) {
            result->group->last_batch = journal->batch;
            UX_TRY(write_outcome(journal, *result, &table_count, error));
        }
        ux_point_t point;
        ux_space_locate(&sweep->space, result->number, &point);
        ux_arena_reset(&journal->scratch);
        const ux_stored_scenario_t stored = {
            result->number, result->group->digest,
            ux_point_words(&journal->scratch, &sweep->space, &point)};
        UX_TRY(ux_store_add_scenario(journal->store, &stored, error));
    }
    unsigned revision;
    return ux_store_commit(journal->store, &revision, error);
}

void ux_journal_close(ux_journal_t *journal)
{
    if (journal != NULL) {
        ux_store_close(journal->store);
        ux_arena_free(&journal->scratch);
    }
}
