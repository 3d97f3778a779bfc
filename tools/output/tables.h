/* Tables for people, for programs, and in UCX's own layout. */
#ifndef UX_OUTPUT_TABLES_H
#define UX_OUTPUT_TABLES_H

#include "engine/base/arena.h"
#include "engine/table/table.h"

#include <stdio.h>

typedef enum ux_table_format {
    UX_TABLE_FORMAT_TEXT,
    UX_TABLE_FORMAT_JSON,
    UX_TABLE_FORMAT_UCX
} ux_table_format_t;

extern const char *const ux_table_format_names[];

/* UCX's words for each ux_peer_t: "intra-node". Ends with NULL. */
extern const char *const ux_locality_names[];

void ux_print_tables(ux_arena_t *arena, FILE *stream, const ux_tables_t *tables,
                     ux_table_format_t format);

/* One table as readable text, gaps included. */
void ux_print_table(ux_arena_t *arena, FILE *stream, const ux_table_t *table);

/* One table as that release prints it under UCX_PROTO_INFO=y, less the log prefix. */
void ux_print_ucx_table(ux_arena_t *arena, FILE *stream, const ux_table_t *table,
                        const char *version);

/* "1.22.0", or "1.21.0 (unvalidated)" for a profile that no real build has confirmed. Printable. */
const char *ux_release_label(ux_arena_t *arena, const char *version);

/* Whether the tables were predicted with such a profile. */
bool ux_tables_unvalidated(const ux_tables_t *tables);

/* The release and the basis, printable: "UCX 1.22.0, predicted from captured attributes". */
const char *ux_tables_heading(ux_arena_t *arena, const ux_tables_t *tables);

/* The names of the set bits, such as traits or flags. */
const char *ux_names_text(ux_arena_t *arena, const char *const *names, unsigned bits,
                          const char *separator);

/* The description, after UCX's "(?)" if the row is an estimate. */
const char *ux_range_description(ux_arena_t *arena, const ux_range_t *range);

/* One row on one line, printable: "0..92 eager short [egr/short] on sysv/memory". */
const char *ux_range_text(ux_arena_t *arena, const ux_range_t *range);

#endif
