#include "tools/live/validate/observe.h"

#include "policies/diff/changes.h"
#include "policies/spec/breadth.h"
#include "policies/spec/change.h"
#include "policies/words/title.h"
#include "tools/live/validate/compare.h"

/* A row that starts above this is left unwatched, rather than given buffers of its size. */
#define LARGEST_TRANSFER (64 * UX_MIB)

static bool describes_hardware(const ux_spec_t *spec)
{
    bool found = false;
    UX_FOR_EACH_FIELD (field) {
        found |= (field->flags & UX_FIELD_HARDWARE) && ux_is_given(ux_spec_get(spec, field));
    }
    return found;
}

ux_status_t ux_observer_open(ux_arena_t *arena, ux_spec_t *spec, ux_oracle_t *oracle,
                             ux_error_t *error)
{
    if (ux_is_given(spec->ucx)) {
        return ux_fail(error, UX_BAD_INPUT,
                       "--ucx names a profile to predict with, and --ucx-prefix an install to ask; "
                       "give only one");
    }
    const bool mocked = describes_hardware(spec);
    UX_TRY(
        ux_oracle_open(arena, spec, mocked ? UX_ORACLE_MOCK_UCT : UX_ORACLE_HOST, oracle, error));
    if (mocked && oracle->kind == UX_ORACLE_HOST) {
        return ux_fail(error, UX_BAD_INPUT, "--oracle host can only give this machine's tables");
    }
    if (oracle->kind == UX_ORACLE_HOST) {
        ux_spec_forget(spec, UX_FIELD_HARDWARE);
    } else if (oracle->kind == UX_ORACLE_CUDA_DOUBLE) {
        UX_TRY(ux_oracle_capture(arena, spec, oracle, error));
    }
    return ux_oracle_complete(arena, oracle, spec, error);
}

/* The size of transfer that reaches every row of GPU memory; 0 if there is no such row. */
static uint64_t size_to_watch(const ux_tables_t *tables)
{
    uint64_t size = 0;
    for (const ux_table_t *table = tables->tables; table < tables->tables + tables->table_count;
         table++) {
        for (size_t i = 0; i < table->range_count && ux_query_has_gpu_memory(&table->query); i++) {
            const uint64_t min = table->ranges[i].min;
            size = UX_MAX(size, min <= LARGEST_TRANSFER ? UX_MAX(min, UX_MIB) : 0);
        }
    }
    return size;
}

/*
 * A send copies under progress only if it had to wait, and only mock UCT makes every send wait. On
 * any other stand-in, a copy that is seen counts, but one that is not seen may still happen.
 */
static ux_range_t observed_row(const ux_live_report_t *report, bool sends_wait, size_t query,
                               const ux_table_t *table, ux_range_t row)
{
    row.traits = ux_row_text_traits(table, &row);
    row.watched = row.max == 0 || !ux_query_has_gpu_memory(&table->query);
    for (size_t i = 0; i < report->transfer_count; i++) {
        const ux_live_transfer_t *transfer = &report->transfers[i];
        if (transfer->query == query && transfer->counted && transfer->size >= row.min &&
            transfer->size <= row.max) {
            row.traits |= ux_observed_copies(transfer);
            row.watched |= sends_wait;
        }
    }
    /* The peer of a rendezvous may answer other sizes of the row with a copy, as the model knows.
     */
    const ux_range_t *twin = row.estimate ? ux_model_row(table, &row) : NULL;
    const unsigned copies = UX_TRAIT_LOCAL_PROGRESS_COPY | UX_TRAIT_REMOTE_PROGRESS_COPY;
    row.watched &= twin == NULL || (twin->traits & copies & ~row.traits) == 0;
    return row;
}

/* `models` has a table for each of the report's, or is NULL. */
static ux_tables_t observed_tables(ux_arena_t *arena, const ux_live_report_t *report,
                                   bool sends_wait, const ux_table_t *models)
{
    ux_tables_t all = report->tables;
    ux_table_t *tables = ux_copy(arena, all.tables, all.table_count * sizeof(*tables));
    for (size_t i = 0; i < all.table_count; i++) {
        ux_table_t *table = &tables[i];
        table->model = models != NULL ? &models[i] : NULL;
        ux_range_t *rows = UX_NEW_ARRAY(arena, ux_range_t, table->range_count);
        for (size_t at = 0; at < table->range_count; at++) {
            rows[at] = observed_row(report, sends_wait, i, table, table->ranges[at]);
        }
        table->ranges = rows;
    }
    all.tables = tables;
    return all;
}

static ux_status_t run(ux_arena_t *arena, const ux_oracle_t *oracle, const ux_scenario_t *scenario,
                       uint64_t max_size, ux_live_result_t *result, ux_error_t *error)
{
    ux_oracle_t asked = *oracle;
    asked.options.tables_only = max_size == 0;
    asked.options.max_size = max_size;
    UX_TRY(ux_oracle_run(arena, &asked, scenario, result, error));
    return result->phase >= UX_PHASE_TRANSFERS ? UX_OK
                                               : ux_fail(error, UX_FINDING, "%s", result->message);
}

ux_status_t ux_observe(ux_arena_t *arena, const ux_oracle_t *oracle, ux_scenario_t *scenario,
                       ux_prediction_t *model, ux_tables_t *tables, ux_warnings_t *warnings,
                       ux_error_t *error)
{
    *tables = (ux_tables_t){.ucx = oracle->options.local.install->version, .basis = UX_BASIS_LIVE};
    UX_TRY(ux_oracle_fit(arena, oracle, scenario, warnings, error));
    ux_live_result_t result;
    UX_TRY(run(arena, oracle, scenario, 0, &result, error));
    const uint64_t size = size_to_watch(&result.local.tables);
    /* Only a double counts copies. */
    if (model != NULL && size > 0 && ux_oracle_witness(oracle) != UX_ORACLE_HOST) {
        UX_TRY(run(arena, oracle, scenario, size, &result, error));
    }
    if (result.outcome != UX_OUTCOME_OK) {
        ux_warnings_add(
            warnings, ux_format(arena, "UCX gave its tables, but then failed: %s", result.message));
    }
    const bool modelled =
        model != NULL && ux_predict(arena, scenario, model, &(ux_error_t){0}) == UX_OK;
    *tables = observed_tables(arena, &result.local, oracle->kind == UX_ORACLE_MOCK_UCT,
                              modelled ? model->tables.tables : NULL);
    return UX_OK;
}

static ux_status_t observe_subject(const ux_build_t *build, ux_arena_t *arena,
                                   const ux_scenario_t *asked, ux_prediction_t *prediction,
                                   ux_subject_t *subject, ux_warnings_t *warnings,
                                   ux_error_t *error)
{
    ux_scenario_t *scenario = ux_copy(arena, asked, sizeof(*asked));
    ux_tables_t live;
    const ux_status_t status =
        ux_observe(arena, build->data, scenario, prediction, &live, warnings, error);
    if (status == UX_FINDING) {
        *subject = ux_subject_refused(arena, scenario, live, error->message);
        return UX_OK;
    }
    UX_TRY(status);
    ux_table_t *tables = ux_copy(arena, live.tables, live.table_count * sizeof(*tables));
    for (ux_table_t *table = tables; table < tables + live.table_count; table++) {
        if (table->model != NULL && ux_tables_agree(table->model, table)) {
            table->selection = table->model->selection;
        }
    }
    live.tables = tables;
    *subject = (ux_subject_t){.scenario = scenario, .tables = live};
    return UX_OK;
}

ux_build_t ux_observer_build(const ux_oracle_t *oracle)
{
    const ux_oracle_kind_t kind = ux_oracle_witness(oracle);
    return (ux_build_t){oracle->options.local.install->prefix, ux_oracle_names[kind],
                        ux_oracle_description(kind), observe_subject, oracle};
}
