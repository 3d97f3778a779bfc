#include "tools/formats/render/grid.h"

#include <string.h>
#include <sys/ioctl.h>

enum {
    COLUMN_GAP = 2,
    NARROWEST_FOLD = 16
};

typedef struct ux_cell {
    const char *text;
    ux_style_t style;
    int width;
} grid_cell_t;

static int width_of(const char *text, size_t length)
{
    int width = 0;
    for (size_t i = 0; i < length; i++) {
        const bool continues_character = (text[i] & 0xc0) == 0x80;
        width += !continues_character;
    }
    return width;
}

void ux_grid_add(ux_grid_t *grid, ux_style_t style, const char *text)
{
    grid_cell_t *cell = UX_APPEND(grid->arena, grid->cells, grid->cell_count);
    cell->text = ux_printable(grid->arena, text ? text : "");
    cell->style = style;
    cell->width = width_of(cell->text, strlen(cell->text));
}

void ux_grid_add_row(ux_grid_t *grid, ux_style_t style, const char *const *texts)
{
    for (size_t i = 0; grid->columns[i]; i++) {
        ux_grid_add(grid, style, texts[i]);
    }
}

/* Padding is held back until text follows it, so that no line ends in spaces. */
static void print_row(const ux_grid_t *grid, FILE *stream, const grid_cell_t *cells, size_t count,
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

/* Takes from a cell the words that fit on one line; always at least one. */
static grid_cell_t take_line(ux_arena_t *arena, grid_cell_t *rest, int width)
{
    const char *text = rest->text;
    size_t length = rest->width <= width ? strlen(text) : strcspn(text, " ");
    while (text[length] != '\0') {
        const size_t longer = length + 1 + strcspn(text + length + 1, " ");
        if (width_of(text, longer) > width) {
            break;
        }
        length = longer;
    }
    rest->text += length + strspn(text + length, " ");
    rest->width = width_of(rest->text, strlen(rest->text));
    return (grid_cell_t){ux_strndup(arena, text, length), rest->style, width_of(text, length)};
}

static void print_folded(const ux_grid_t *grid, FILE *stream, const grid_cell_t *cells,
                         size_t count, const int *widths)
{
    grid_cell_t *rest = ux_copy(grid->arena, cells, count * sizeof(*cells));
    grid_cell_t *line = UX_NEW_ARRAY(grid->arena, grid_cell_t, count);
    for (bool more = true; more;) {
        more = false;
        for (size_t i = 0; i < count; i++) {
            line[i] = take_line(grid->arena, &rest[i], widths[i]);
            more |= rest[i].width > 0;
        }
        print_row(grid, stream, line, count, widths);
    }
}

static int longest_word(const char *text)
{
    int longest = 0;
    while (*text != '\0') {
        const size_t length = strcspn(text, " ");
        longest = UX_MAX(longest, width_of(text, length));
        text += length + strspn(text + length, " ");
    }
    return longest;
}

/*
 * Narrows the widest columns until the grid fits a terminal, and says whether it did so. No word is
 * split, and output to a file or a pipe keeps each row on one line.
 */
static bool fit_terminal(const ux_grid_t *grid, FILE *stream, int *widths)
{
    struct winsize window;
    if (ioctl(fileno(stream), TIOCGWINSZ, &window) != 0 || window.ws_col == 0) {
        return false;
    }
    const size_t columns = strlen(grid->columns);
    int *least = UX_NEW_ARRAY(grid->arena, int, columns);
    for (size_t i = 0; i < grid->cell_count; i++) {
        least[i % columns] = UX_MAX(least[i % columns], longest_word(grid->cells[i].text));
    }
    int excess = grid->indent - COLUMN_GAP - window.ws_col, slack = 0;
    for (size_t i = 0; i < columns; i++) {
        least[i] = UX_MIN(UX_MAX(least[i], NARROWEST_FOLD), widths[i]);
        excess += widths[i] > 0 ? widths[i] + COLUMN_GAP : 0;
        slack += widths[i] - least[i];
    }
    if (excess <= 0 || excess > slack) {
        return false;
    }
    for (; excess > 0; excess--) {
        size_t widest = 0;
        for (size_t i = 1; i < columns; i++) {
            widest = widths[i] - least[i] > widths[widest] - least[widest] ? i : widest;
        }
        widths[widest]--;
    }
    return true;
}

void ux_grid_print(const ux_grid_t *grid, FILE *stream)
{
    const size_t columns = strlen(grid->columns);
    int *widths = UX_NEW_ARRAY(grid->arena, int, columns);
    for (size_t i = 0; i < grid->cell_count; i++) {
        widths[i % columns] = UX_MAX(widths[i % columns], grid->cells[i].width);
    }
    const bool folds = fit_terminal(grid, stream, widths);
    for (size_t i = 0; i < grid->cell_count; i += columns) {
        (folds ? print_folded : print_row)(grid, stream, &grid->cells[i],
                                           UX_MIN(columns, grid->cell_count - i), widths);
    }
}
