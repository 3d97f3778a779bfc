#include "tools/output/grid.h"

#include <string.h>

enum {
    COLUMN_GAP = 2
};

typedef struct ux_cell {
    const char *text;
    ux_style_t style;
    int width;
} cell_t;

void ux_grid_add(ux_grid_t *grid, ux_style_t style, const char *text)
{
    cell_t *cell = UX_APPEND(grid->arena, grid->cells, grid->cell_count);
    cell->text = ux_printable(grid->arena, text ? text : "");
    cell->style = style;
    for (const char *byte = cell->text; *byte; byte++) {
        const bool continues_character = (*byte & 0xc0) == 0x80;
        cell->width += !continues_character;
    }
}

void ux_grid_add_row(ux_grid_t *grid, ux_style_t style, const char *const *texts)
{
    for (size_t i = 0; grid->columns[i]; i++) {
        ux_grid_add(grid, style, texts[i]);
    }
}

/* Padding is held back until text follows it, so that no line ends in spaces. */
static void print_row(const ux_grid_t *grid, FILE *stream, const cell_t *cells, size_t count,
                      const int *widths)
{
    int padding = grid->indent;
    for (size_t i = 0; i < count; i++) {
        const int slack = widths[i] - cells[i].width;
        const bool right = grid->columns[i] == 'r';
        padding += right ? slack : 0;
        if (cells[i].width > 0) {
            fprintf(stream, "%*s%s", padding, "",
                    ux_styled(grid->arena, stream, cells[i].style, cells[i].text));
            padding = 0;
        }
        padding += (right ? 0 : slack) + (widths[i] > 0 ? COLUMN_GAP : 0);
    }
    fputc('\n', stream);
}

void ux_grid_print(const ux_grid_t *grid, FILE *stream)
{
    const size_t columns = strlen(grid->columns);
    int *widths = UX_NEW_ARRAY(grid->arena, int, columns);
    for (size_t i = 0; i < grid->cell_count; i++) {
        widths[i % columns] = UX_MAX(widths[i % columns], grid->cells[i].width);
    }
    for (size_t i = 0; i < grid->cell_count; i += columns) {
        print_row(grid, stream, &grid->cells[i], UX_MIN(columns, grid->cell_count - i), widths);
    }
}
