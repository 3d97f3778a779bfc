/* Tables, rows and queries in words, as every message and format has them. */
#ifndef UX_WORDS_TABLES_H
#define UX_WORDS_TABLES_H

#include "engine/base/text.h"
#include "engine/table/table.h"

/* UCX's words for each ux_peer_t: "intra-node". Ends with NULL. */
extern const char *const ux_locality_names[];

/* Whether the tables were predicted with the profile of a snapshot. */
bool ux_tables_of_snapshot(const ux_tables_t *tables);

/* "1.22.0", or "1.23-dev (snapshot)". Printable. */
const char *ux_release_label(ux_arena_t *arena, const char *version);

/* The same for tables, which are a snapshot's only if they were predicted. */
const char *ux_tables_release(ux_arena_t *arena, const ux_tables_t *tables);

/* The description, after UCX's "(?)" if the row is an estimate. */
const char *ux_range_description(ux_arena_t *arena, const ux_range_t *range);

/* One row on one line, printable: "0..92 eager short [egr/short] on sysv/memory". */
const char *ux_range_text(ux_arena_t *arena, const ux_range_t *range);

/* The release and the basis, printable: "UCX 1.22.0, predicted from captured attributes". */
const char *ux_tables_heading(ux_arena_t *arena, const ux_tables_t *tables);

/* The query as --table spells it. */
const char *ux_query_text(ux_arena_t *arena, const ux_query_t *query);

/* Whether a transport, or UCX_TLS's alias for all of them, runs on an RDMA adapter. */
bool ux_is_rdma_transport(const char *name);

/* The peer that a summary of lanes starts with, or UX_PEER_COUNT. */
ux_peer_t ux_summary_peer(const char *summary);

#endif
