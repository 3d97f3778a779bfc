#include "tools/live/protocols/cell.h"

#include "policies/spec/change.h"
#include "tools/live/validate/observe.h"
#include "tools/live/validate/trial.h"

#include <string.h>

const char *const ux_cell_state_names[] = {"never",     "removed", "empty-only",
                                           "available", "unknown", NULL};

unsigned ux_cell_copies(const ux_matrix_cell_t *cell)
{
    const unsigned both = UX_TRAIT_LOCAL_PROGRESS_COPY | UX_TRAIT_REMOTE_PROGRESS_COPY;
    return cell->state == UX_CELL_AVAILABLE ? cell->traits & both : 0;
}

static void take_row(ux_matrix_cell_t *cell, const ux_range_t *row)
{
    cell->state = row->max == 0 ? UX_CELL_EMPTY_ONLY : UX_CELL_AVAILABLE;
    cell->traits = row->traits;
}

ux_status_t ux_cell_find(ux_arena_t *arena, const ux_witness_query_t *query, ux_matrix_cell_t *cell,
                         ux_error_t *error)
{
    ux_protocol_witness_t *witness = &cell->witness;
    *cell = (ux_matrix_cell_t){.mem = query->mem, .copy_enabled = !query->without_copies};
    UX_TRY(ux_witness_find(arena, query, witness, error));
    if (witness->found) {
        take_row(cell, &witness->row);
        return UX_OK;
    }
    if (!query->without_copies && query->base->overlay.count == 0) {
        return UX_OK;
    }
    ux_spec_t plain = *query->base;
    plain.overlay = (ux_terms_t){0};
    UX_TRY(ux_witness_find(arena, &(ux_witness_query_t){&plain, query->protocol, query->mem, false},
                           witness, error));
    if (witness->found) {
        cell->state = UX_CELL_REMOVED;
        witness->spec.overlay = query->base->overlay;
        if (query->without_copies) {
            ux_spec_add_setting(arena, &witness->spec, UX_COPY_SWITCH, "n");
        }
    }
    return UX_OK;
}

/* A sender copies under progress only if it has to wait, which only mock UCT makes it do. */
static const char *check_transfer(const ux_matrix_cell_t *cell, const ux_trial_t *trial)
{
    const ux_live_report_t *report = &trial->live.local;
    const unsigned optional =
        trial->oracle != UX_ORACLE_MOCK_UCT ? UX_TRAIT_LOCAL_PROGRESS_COPY : 0;
    for (size_t i = 0; i < report->transfer_count; i++) {
        const ux_live_transfer_t *transfer = &report->transfers[i];
        if (transfer->size >= cell->witness.row.min && transfer->size <= cell->witness.row.max) {
            return (ux_observed_copies(transfer) | optional) == (ux_cell_copies(cell) | optional)
                       ? NULL
                       : "a predicted copy under progress did not happen";
        }
    }
    return cell->state == UX_CELL_AVAILABLE ? "no transfer was made in its row" : NULL;
}

static const char *find_problem(ux_arena_t *arena, const ux_matrix_cell_t *cell,
                                const ux_trial_t *trial)
{
    const ux_comparison_t *comparison = &trial->comparison;
    if (comparison->mismatch_count > 0) {
        return ux_format(arena, "a mismatch of %s",
                         ux_mismatch_kind_names[comparison->mismatches[0].kind]);
    }
    if (comparison->failure || comparison->refusal) {
        return ux_strdup(arena, comparison->failure ? comparison->failure : comparison->refusal);
    }
    return cell->state == UX_CELL_REMOVED ? NULL : check_transfer(cell, trial);
}

/* No double stands in for ROCm or for xpmem. */
static bool needs_mock_uct(const ux_matrix_cell_t *cell)
{
    const char *fact = ux_text_of(cell->witness.spec.set);
    return cell->mem == UX_MEM_ROCM || (fact != NULL && strstr(fact, "xpmem") != NULL);
}

/* A table names only the outermost protocol of a row, so a nested one is known by its text. */
static void read_table(const ux_table_t *table, const char *protocol, ux_matrix_cell_t *cell)
{
    const ux_range_t *wanted = &cell->witness.row;
    const bool outermost = strcmp(wanted->protocol, protocol) == 0;
    bool unwatched = false, strange = false;
    cell->state = UX_CELL_REMOVED;
    cell->traits = 0;
    for (const ux_range_t *row = table->ranges; row < table->ranges + table->range_count; row++) {
        if (strcmp(row->protocol, wanted->protocol) != 0) {
            continue;
        }
        if (outermost || strcmp(row->description, wanted->description) == 0) {
            take_row(cell, row);
            unwatched |= !row->watched;
        } else {
            strange |= row->max > 0 && ux_model_row(table, row) == NULL;
        }
    }
    if (unwatched || (strange && cell->state == UX_CELL_REMOVED)) {
        cell->state = UX_CELL_UNKNOWN;
        cell->traits = 0;
    }
}

static ux_status_t read_build(ux_arena_t *arena, const ux_oracle_t *oracle, const char *protocol,
                              ux_matrix_cell_t *cell, ux_error_t *error)
{
    ux_spec_t spec = cell->witness.spec;
    ux_scenario_t scenario;
    ux_prediction_t model;
    ux_tables_t tables;
    UX_TRY(ux_oracle_complete(arena, oracle, &spec, error));
    UX_TRY(ux_spec_resolve(arena, &spec, &scenario, NULL, error));
    ux_error_t verdict;
    cell->state = UX_CELL_UNKNOWN;
    cell->traits = 0;
    if (ux_observe(arena, oracle, &scenario, &model, &tables, NULL, &verdict) == UX_OK) {
        read_table(tables.tables, protocol, cell);
    }
    return UX_OK;
}

ux_status_t ux_cell_check(ux_arena_t *arena, const ux_oracle_t *oracle, const char *protocol,
                          ux_matrix_cell_t *cell, ux_error_t *error)
{
    if (cell->state == UX_CELL_NEVER ||
        (oracle->kind == UX_ORACLE_VERBS_DOUBLE && needs_mock_uct(cell))) {
        return UX_OK;
    }
    ux_oracle_t asked = *oracle;
    asked.options.tables_only = cell->state == UX_CELL_REMOVED;
    ux_arena_t scratch = {.exhausted = arena->exhausted};
    ux_trial_t trial;
    ux_status_t status = ux_trial_run(&scratch, &asked, &cell->witness.spec, &trial, NULL, error);
    if (status == UX_OK) {
        cell->checked = true;
        cell->problem = find_problem(arena, cell, &trial);
    }
    if (cell->problem != NULL) {
        status = read_build(&scratch, oracle, protocol, cell, error);
    }
    ux_arena_free(&scratch);
    return status;
}
