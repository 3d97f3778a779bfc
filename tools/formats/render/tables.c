#include "tools/formats/render/tables.h"
#include "engine/base/text.h"
#include "policies/words/tables.h"

#include "tools/formats/json/json.h"
#include "tools/formats/render/grid.h"

const char *const ux_table_format_names[] = {"text", "json", "ucx", NULL};
static ux_style_t range_style(const ux_range_t *range)
{
    if (range->traits & (UX_TRAIT_EMULATED | UX_TRAIT_STAGED)) {
        return UX_STYLE_WARNING;
    }
    return range->traits & UX_TRAIT_ZERO_COPY ? UX_STYLE_GOOD : UX_STYLE_PLAIN;
}

static void add_range(ux_grid_t *grid, const ux_range_t *range)
{
    ux_grid_add(grid, UX_STYLE_PLAIN, ux_size_range_text(grid->arena, range->min, range->max));
    ux_grid_add(grid, range_style(range), range->protocol);
    ux_grid_add(grid, range_style(range), ux_range_description(grid->arena, range));
    ux_grid_add(grid, UX_STYLE_PLAIN, range->config);
    ux_grid_add(grid, UX_STYLE_DIM,
                ux_names_text(grid->arena, ux_trait_names, range->traits, ", "));
}

static void add_gap(ux_grid_t *grid, const ux_size_range_t *gap)
{
    const char *const cells[] = {ux_size_range_text(grid->arena, gap->min, gap->max), NULL,
                                 "no protocol: the operation fails", NULL, NULL};
    ux_grid_add_row(grid, UX_STYLE_BAD, cells);
}

static void print_title(ux_arena_t *arena, FILE *stream, const ux_table_t *table)
{
    const char *op = ux_op_names[table->query.op];
    const char *locality = ux_locality_names[table->peer];
    fprintf(stream, "%s%s%s: %s\n", ux_styled(arena, stream, UX_STYLE_BOLD, op ? op : "table"),
            locality ? ", " : "", locality ? locality : "",
            ux_printable(arena, table->title ? table->title : "(no title)"));
}

void ux_print_table(ux_arena_t *arena, FILE *stream, const ux_table_t *table)
{
    print_title(arena, stream, table);
    bool has_protocols = false, has_traits = false;
    for (size_t i = 0; i < table->range_count; i++) {
        has_protocols |= table->ranges[i].protocol != NULL;
        has_traits |= table->ranges[i].traits != 0;
    }
    ux_grid_t grid = {.arena = arena, .columns = "rllll", .indent = 2};
    const char *const headings[] = {"bytes", has_protocols ? "protocol" : NULL, "description",
                                    table->range_count ? "lanes" : NULL,
                                    has_traits ? "traits" : NULL};
    ux_grid_add_row(&grid, UX_STYLE_DIM, headings);

    ux_size_range_t *gap = UX_NEW_ARRAY(arena, ux_size_range_t, table->range_count + 1);
    const ux_size_range_t *gaps_end = gap + ux_table_gaps(table, gap);
    for (size_t i = 0; i < table->range_count; i++) {
        if (gap < gaps_end && gap->min < table->ranges[i].min) {
            add_gap(&grid, gap++);
        }
        add_range(&grid, &table->ranges[i]);
    }
    if (gap < gaps_end) {
        add_gap(&grid, gap);
    }
    ux_grid_print(&grid, stream);
    if (table->partial) {
        fputs("  (incomplete: the log lacks the other sizes)\n", stream);
    }
}

void ux_print_tables(ux_arena_t *arena, FILE *stream, const ux_tables_t *tables,
                     ux_table_format_t format)
{
    if (format == UX_TABLE_FORMAT_JSON) {
        ux_json_print(stream, ux_tables_to_json(tables));
        return;
    }
    if (format == UX_TABLE_FORMAT_TEXT) {
        fprintf(stream, "%s\n", ux_tables_heading(arena, tables));
    } else if (ux_tables_of_snapshot(tables)) {
        fprintf(stream, "# %s\n", ux_tables_heading(arena, tables));
    }
    for (size_t i = 0; i < tables->table_count; i++) {
        if (format == UX_TABLE_FORMAT_UCX) {
            ux_print_ucx_table(arena, stream, &tables->tables[i], tables->ucx);
        } else {
            fputc('\n', stream);
            ux_print_table(arena, stream, &tables->tables[i]);
        }
    }
}
