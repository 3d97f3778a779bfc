#include "tools/diff/against_log.h"

#include "tools/diff/changes.h"
#include "tools/diff/pairs.h"
#include "tools/diff/rerun.h"
#include "tools/diff/result.h"

static void add_mismatch(ux_arena_t *arena, ux_comparison_t *comparison, ux_mismatch_t mismatch)
{
    *UX_APPEND(arena, comparison->mismatches, comparison->mismatch_count) = mismatch;
}

/* A log has no protocol names. Those of the prediction's equal rows keep the two readable as one.
 */
static const ux_table_t *with_protocols(ux_arena_t *arena, const ux_table_t *logged,
                                        const ux_table_t *predicted)
{
    ux_table_t *table = ux_copy(arena, logged, sizeof(*logged));
    ux_range_t *rows = ux_copy(arena, logged->ranges, logged->range_count * sizeof(*rows));
    for (size_t i = 0; i < logged->range_count; i++) {
        const ux_range_t *own = ux_table_find(predicted, rows[i].min);
        rows[i].protocol = ux_rows_agree(own, &rows[i]) ? own->protocol : NULL;
    }
    table->ranges = rows;
    return table;
}

static void compare(ux_arena_t *arena, const ux_tables_t *logged, const ux_result_t *predicted,
                    ux_comparison_t *comparison)
{
    if (predicted->failure != NULL) {
        add_mismatch(arena, comparison,
                     (ux_mismatch_t){UX_MISMATCH_VERDICT, .predicted_text = predicted->failure,
                                     .live_text = "it connected, and printed tables"});
        return;
    }
    size_t count;
    const ux_table_pair_t *pairs = ux_pair_tables(arena, logged, &predicted->run.tables, &count);
    for (size_t i = 0; i < count; i++) {
        const ux_table_t *live = pairs[i].before, *own = pairs[i].after;
        comparison->tables_compared += live != NULL;
        if (live != NULL && own == NULL) {
            add_mismatch(arena, comparison,
                         (ux_mismatch_t){UX_MISMATCH_TITLE, .live_text = live->title,
                                         .predicted_text = "no table has this title and peer"});
        } else if (live != NULL && ux_tables_agree(live, own)) {
            *UX_APPEND(arena, comparison->equal, comparison->equal_count) = own;
        } else if (live != NULL) {
            add_mismatch(arena, comparison,
                         (ux_mismatch_t){UX_MISMATCH_ROWS, .predicted = own,
                                         .live = with_protocols(arena, live, own)});
        }
    }
}

ux_status_t ux_validate_log(ux_arena_t *arena, const ux_strings_t *paths,
                            const ux_arguments_t *arguments, ux_log_trials_t *trials,
                            ux_error_t *error)
{
    ux_log_t log;
    const ux_rerun_t *reruns;
    UX_TRY(ux_log_load(arena, paths->items, paths->count, &log, error));
    const ux_run_t run = ux_run_of_log(arena, &log);
    *trials = (ux_log_trials_t){.ucx = log.tables.ucx};
    UX_TRY(ux_run_again(arena, &run, arguments, &reruns, &trials->count, error));
    for (size_t i = 0; i < log.tables.table_count; i++) {
        const ux_table_t *table = &log.tables.tables[i];
        trials->skipped += table->range_count > 0 && !ux_run_can_ask(&run, table);
    }
    trials->items = UX_NEW_ARRAY(arena, ux_trial_t, trials->count);
    for (size_t i = 0; i < trials->count; i++) {
        ux_trial_t *trial = &trials->items[i];
        ux_result_t predicted;
        UX_TRY(
            ux_result_evaluate(arena, &reruns[i].context, &reruns[i].arguments, &predicted, error));
        trial->command = ux_command_line(arena, "select", &reruns[i].arguments);
        trial->scenario = *predicted.scenario;
        trial->expected.local = predicted.run.tables;
        compare(arena, &reruns[i].tables, &predicted, &trial->comparison);
    }
    return UX_OK;
}
