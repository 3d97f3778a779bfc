/* Aligned columns of text. */
#ifndef UX_FORMATS_RENDER_GRID_H
#define UX_FORMATS_RENDER_GRID_H

#include "tools/formats/render/style.h"

/* Set the first three members, add cells row by row, then print. */
typedef struct ux_grid {
    ux_arena_t *arena;
    const char *columns; /* a letter for each column: 'l' or 'r' for its alignment */
    int indent;
    struct ux_cell *cells;
    size_t cell_count;
} ux_grid_t;

/* The text is made printable; NULL gives an empty cell. */
void ux_grid_add(ux_grid_t *grid, ux_style_t style, const char *text);

/* A whole row in one style: as many texts as there are columns. */
void ux_grid_add_row(ux_grid_t *grid, ux_style_t style, const char *const *texts);

void ux_grid_print(const ux_grid_t *grid, FILE *stream);

#endif
