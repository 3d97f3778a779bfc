#include "tools/lib/questions/protocols.h"

#include "policies/spec/text.h"
#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/grid.h"
#include "tools/live/validate/trial.h"

#include <string.h>

static void print_legend(FILE *stream, const ux_matrix_t *matrix)
{
    const bool patched = matrix->base.overlay.count + matrix->problems > 0;
    fprintf(stream,
            "yes: carries it with no copy of GPU memory under ucp_worker_progress\n"
            "local, remote, both: the side that makes such copies, local being the initiator\n"
            "empty: only messages of 0 bytes    removed: by the switch%s    -: never carries it\n",
            patched ? " or the patch" : "");
    if (matrix->problems > 0) {
        fputs("!: this build's own answer, which is not the model's    ?: it shows no answer\n",
              stream);
    }
}

static const char *cell_word(const ux_matrix_cell_t *cell)
{
    static const char *const states[] = {"-", "removed", "empty", [UX_CELL_UNKNOWN] = "?"};
    static const char *const sides[] = {"yes", "local", "remote", "both"};
    return cell->state == UX_CELL_AVAILABLE
               ? sides[ux_cell_copies(cell) / UX_TRAIT_LOCAL_PROGRESS_COPY]
               : states[cell->state];
}

static ux_style_t cell_style(const ux_matrix_cell_t *cell)
{
    if (cell->problem) {
        return UX_STYLE_BAD;
    }
    if (ux_cell_copies(cell) != 0 && !cell->copy_enabled) {
        return UX_STYLE_WARNING;
    }
    return cell->state == UX_CELL_NEVER ? UX_STYLE_DIM : UX_STYLE_PLAIN;
}

static const char *switch_value(const ux_matrix_cell_t *cell)
{
    return cell->copy_enabled ? "y" : "n";
}

static const char *cell_command(ux_arena_t *arena, const ux_matrix_t *matrix,
                                const ux_matrix_cell_t *cell)
{
    ux_spec_t spec = cell->witness.spec;
    if (matrix->oracle) {
        spec.oracle = ux_term_number(arena, UX_GIVEN, matrix->oracle->kind);
        return ux_trial_command(arena, matrix->oracle, &spec);
    }
    spec.ucx = ux_term_release(arena, UX_GIVEN, matrix->release->version);
    return ux_spec_command(arena, "select", &spec);
}

static void add_headings(ux_grid_t *grid, const ux_matrix_t *matrix)
{
    const ux_matrix_row_t *first = matrix->rows;
    ux_grid_add(grid, UX_STYLE_DIM, "protocol");
    for (const ux_matrix_cell_t *cell = first->cells; cell < first->cells + first->count; cell++) {
        ux_grid_add(grid, UX_STYLE_DIM, cell->copy_enabled ? ux_mem_type_names[cell->mem] : NULL);
    }
    if (matrix->has_switch) {
        ux_grid_add(grid, UX_STYLE_DIM, "UCX_MEMTYPE_COPY_ENABLE");
        for (size_t i = 0; i < first->count; i++) {
            ux_grid_add(grid, UX_STYLE_DIM, switch_value(&first->cells[i]));
        }
    }
}

static void print_grid(ux_arena_t *arena, FILE *stream, const ux_matrix_t *matrix)
{
    char *columns = ux_alloc(arena, matrix->rows->count + 2, 1);
    memset(columns, 'l', matrix->rows->count + 1);
    ux_grid_t grid = {.arena = arena, .columns = columns, .indent = 2};
    add_headings(&grid, matrix);
    for (const ux_matrix_row_t *row = matrix->rows; row < matrix->rows + matrix->count; row++) {
        ux_grid_add(&grid, UX_STYLE_PLAIN, row->protocol);
        for (const ux_matrix_cell_t *cell = row->cells; cell < row->cells + row->count; cell++) {
            ux_grid_add(&grid, cell_style(cell),
                        ux_format(arena, "%s%s", cell_word(cell), cell->problem ? "!" : ""));
        }
    }
    ux_grid_print(&grid, stream);
}

static bool still_copies(const ux_matrix_cell_t *cell)
{
    return !cell->copy_enabled && ux_cell_copies(cell) != 0;
}

static bool may_still_copy(const ux_matrix_cell_t *cell)
{
    return !cell->copy_enabled && cell->state == UX_CELL_UNKNOWN;
}

static bool wins(const ux_matrix_cell_t *cell)
{
    return cell->state == UX_CELL_AVAILABLE || cell->state == UX_CELL_EMPTY_ONLY;
}

/* The protocols that have such a cell. */
static ux_strings_t protocols_with(ux_arena_t *arena, const ux_matrix_t *matrix,
                                   bool (*test)(const ux_matrix_cell_t *))
{
    ux_strings_t names = {0};
    for (const ux_matrix_row_t *row = matrix->rows; row < matrix->rows + matrix->count; row++) {
        for (const ux_matrix_cell_t *cell = row->cells; cell < row->cells + row->count; cell++) {
            if (test(cell)) {
                ux_strings_add_once(arena, &names, row->protocol);
            }
        }
    }
    return names;
}

static void print_problems(ux_arena_t *arena, FILE *stream, const ux_matrix_t *matrix)
{
    for (const ux_matrix_row_t *row = matrix->rows; row < matrix->rows + matrix->count; row++) {
        for (const ux_matrix_cell_t *cell = row->cells; cell < row->cells + row->count; cell++) {
            if (cell->problem) {
                fprintf(stream, "! %s, %s, switch %s: %s\n  reproduce: %s\n", row->protocol,
                        ux_mem_type_names[cell->mem], switch_value(cell),
                        ux_printable_lines(arena, cell->problem),
                        ux_printable(arena, cell_command(arena, matrix, cell)));
            }
        }
    }
}

static void print_findings(ux_arena_t *arena, FILE *stream, const ux_matrix_t *matrix)
{
    const ux_strings_t copiers = protocols_with(arena, matrix, still_copies);
    const ux_strings_t unknown = protocols_with(arena, matrix, may_still_copy);
    const size_t reached = protocols_with(arena, matrix, wins).count;
    print_problems(arena, stream, matrix);
    if (matrix->has_switch) {
        fprintf(stream, "Still copying with the switch off: %s\n",
                copiers.count > 0 ? ux_strings_join(arena, &copiers, " ") : "none");
    }
    if (unknown.count > 0) {
        fprintf(stream, "Not known to be free of copies with the switch off: %s\n",
                ux_strings_join(arena, &unknown, " "));
    }
    fprintf(stream, "%zu of %zu protocols win a %s table\n", reached, matrix->count,
            matrix->oracle ? "confirmed" : "predicted");
}

void ux_matrix_print(ux_arena_t *arena, FILE *stream, const ux_matrix_t *matrix)
{
    const char *release = ux_release_label(arena, matrix->release->version);
    fprintf(stream, "The protocols of UCX %s%s\n\n", release,
            matrix->has_switch ? "" : ", which has no UCX_MEMTYPE_COPY_ENABLE");
    print_grid(arena, stream, matrix);
    fputc('\n', stream);
    print_legend(stream, matrix);
    fputc('\n', stream);
    print_findings(arena, stream, matrix);
    if (matrix->oracle) {
        fprintf(stream, "%zu cells checked against real UCX %s on %s; %zu differ\n",
                matrix->checked,
                ux_printable(arena, matrix->oracle->options.local.install->version),
                ux_oracle_description(matrix->oracle->kind), matrix->problems);
    }
}

static void add_cell(ux_arena_t *arena, const ux_matrix_t *matrix, const ux_matrix_cell_t *cell,
                     json_object *object)
{
    ux_json_add_string(object, "mem", ux_mem_type_names[cell->mem]);
    ux_json_add_bool(object, "copy_enable", cell->copy_enabled);
    ux_json_add_string(object, "state", ux_cell_state_names[cell->state]);
    ux_json_add_names(object, "traits", ux_trait_names, cell->traits);
    ux_json_add_bool(object, "copies", ux_cell_copies(cell) != 0);
    ux_json_add_string(object, "command",
                       cell->state != UX_CELL_NEVER ? cell_command(arena, matrix, cell) : NULL);
    ux_json_add_bool(object, "checked", cell->checked);
    ux_json_add_string(object, "problem", cell->problem);
}

json_object *ux_matrix_to_json(ux_arena_t *arena, const ux_matrix_t *matrix)
{
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "ucx", matrix->release->version);
    ux_json_add_standing(document, matrix->release->snapshot);
    ux_json_add_string(document, "basis", ux_basis_names[UX_BASIS_MODELLED]);
    ux_json_add_string(document, "oracle",
                       matrix->oracle ? ux_oracle_names[matrix->oracle->kind] : NULL);
    ux_json_add_number(document, "cells_checked", matrix->checked);
    ux_json_add_number(document, "mismatches", matrix->problems);
    ux_json_add_strings(document, "still_copying", protocols_with(arena, matrix, still_copies));
    ux_json_add_strings(document, "may_copy", protocols_with(arena, matrix, may_still_copy));
    json_object *protocols = ux_json_add_array(document, "protocols");
    for (const ux_matrix_row_t *row = matrix->rows; row < matrix->rows + matrix->count; row++) {
        json_object *object = ux_json_append_object(protocols);
        ux_json_add_string(object, "protocol", row->protocol);
        json_object *cells = ux_json_add_array(object, "cells");
        for (size_t i = 0; i < row->count; i++) {
            add_cell(arena, matrix, &row->cells[i], ux_json_append_object(cells));
        }
    }
    return document;
}
