/* Tables for people, for programs, and in UCX's own layout. */
#ifndef UX_FORMATS_RENDER_TABLES_H
#define UX_FORMATS_RENDER_TABLES_H

#include "engine/base/arena.h"
#include "engine/table/table.h"

#include <stdio.h>

typedef enum ux_table_format {
    UX_TABLE_FORMAT_TEXT,
    UX_TABLE_FORMAT_JSON,
    UX_TABLE_FORMAT_UCX
} ux_table_format_t;

extern const char *const ux_table_format_names[];

void ux_print_tables(ux_arena_t *arena, FILE *stream, const ux_tables_t *tables,
                     ux_table_format_t format);

/* One table as readable text, gaps included. */
void ux_print_table(ux_arena_t *arena, FILE *stream, const ux_table_t *table);

/* One table as that release prints it under UCX_PROTO_INFO=y, less the log prefix. */
void ux_print_ucx_table(ux_arena_t *arena, FILE *stream, const ux_table_t *table,
                        const char *version);

#endif
