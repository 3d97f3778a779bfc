#include "tools/live/validate/against_log.h"

#include "engine/machine/apart.h"
#include "policies/diff/changes.h"
#include "policies/diff/pairs.h"
#include "policies/predict.h"
#include "policies/spec/text.h"
#include "tools/live/validate/interim.h"
#include "tools/live/validate/result.h"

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

/* The prediction for another question, or NULL. */
static const ux_table_t *predict_table(ux_arena_t *arena, const ux_result_t *predicted,
                                       const ux_query_t *query)
{
    ux_scenario_t scenario = *predicted->scenario;
    ux_prediction_t prediction;
    ux_error_t error;
    scenario.queries = query;
    scenario.query_count = 1;
    return ux_predict(arena, &scenario, &prediction, &error) == UX_OK ? prediction.tables.tables
                                                                      : NULL;
}

static bool is_logged(const ux_tables_t *logged, const ux_table_t *own)
{
    bool found = false;
    for (const ux_table_t *live = logged->tables; live < logged->tables + logged->table_count;
         live++) {
        found |= live->query.op == own->query.op && ux_tables_agree(live, own);
    }
    return found;
}

/*
 * A title does not say which key a table is for. A rendezvous may write to one of the peer's
 * staging fragments, and an MPI rank may expose an empty window. That one has the rows of memory
 * that failed to register, so it counts only beside the predicted table.
 */
static const ux_table_t *with_other_key(ux_arena_t *arena, const ux_tables_t *logged,
                                        const ux_result_t *predicted, const ux_table_t *own)
{
    ux_query_t query = own->query;
    query.remote_allocated = query.op == UX_OP_RNDV_SEND;
    query.empty_window = query.op == UX_OP_PUT && is_logged(logged, own);
    return query.remote_allocated || query.empty_window ? predict_table(arena, predicted, &query)
                                                        : NULL;
}

/* Many tables of a log can have one title, so its other key is tried once. */
typedef struct variant {
    bool sought;
    const ux_table_t *table;
} variant_t;

static void compare(ux_arena_t *arena, const ux_tables_t *logged, const ux_result_t *predicted,
                    ux_comparison_t *comparison)
{
    if (predicted->failure != NULL) {
        add_mismatch(arena, comparison,
                     (ux_mismatch_t){UX_MISMATCH_VERDICT, .predicted_text = predicted->failure,
                                     .live_text = "it connected, and printed tables"});
        return;
    }
    const ux_tables_t *tables = &predicted->run.tables;
    variant_t *variants = UX_NEW_ARRAY(arena, variant_t, tables->table_count);
    size_t count;
    const ux_table_pair_t *pairs = ux_pair_tables(arena, logged, tables, &count);
    for (size_t i = 0; i < count; i++) {
        const ux_table_t *live = pairs[i].before, *own = pairs[i].after;
        comparison->tables_compared += live != NULL;
        if (live != NULL && own != NULL && !ux_tables_agree(live, own)) {
            variant_t *other = &variants[own - tables->tables];
            if (!other->sought) {
                *other = (variant_t){true, with_other_key(arena, logged, predicted, own)};
            }
            own = other->table != NULL && ux_tables_agree(live, other->table) ? other->table : own;
        }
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

ux_status_t ux_trial_of_log(ux_arena_t *arena, const ux_rerun_t *rerun, ux_trial_t *trial,
                            ux_warnings_t *warnings, ux_error_t *error)
{
    ux_result_t predicted;
    UX_TRY(ux_result_evaluate(arena, &rerun->spec, &predicted, warnings, error));
    /* UCX prints an endpoint's tables before it looks for the peer's process. */
    if (predicted.failure != NULL && (ux_scenario_apart(predicted.scenario) & UX_APART_PID)) {
        ux_spec_t early = rerun->spec;
        early.peer_pid = ux_term_number(arena, UX_ASSUMED, true);
        ux_warnings_add(warnings, predicted.failure);
        UX_TRY(ux_result_evaluate(arena, &early, &predicted, NULL, error));
    }
    *trial = (ux_trial_t){.command = ux_spec_command(arena, "select", &rerun->spec),
                          .spec = rerun->spec,
                          .scenario = *predicted.scenario,
                          .expected.local = predicted.run.tables};
    const ux_tables_t logged = ux_settle_interim(arena, rerun, &predicted, &trial->comparison);
    if (logged.table_count > 0) {
        compare(arena, &logged, &predicted, &trial->comparison);
    }
    return UX_OK;
}
