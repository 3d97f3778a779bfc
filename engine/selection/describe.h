/* A selection in UCX's own words. */
#ifndef UX_SELECTION_DESCRIBE_H
#define UX_SELECTION_DESCRIBE_H

#include "engine/selection/selection.h"
#include "engine/table/table.h"

/*
 * The row that a candidate would get from `size` on, with `max` as far as its text holds.
 * `remote_mem` is the memory of the peer's buffer, which decides some traits.
 */
ux_range_t ux_describe_candidate(ux_arena_t *arena, const ux_candidate_t *candidate, uint64_t size,
                                 ux_mem_type_t remote_mem);

/* Fills in a table whose query is set. */
void ux_describe_table(ux_arena_t *arena, const ux_selection_t *selection, ux_table_t *table);

const char *ux_describe_title(ux_arena_t *arena, const ux_selection_t *selection);

/* The description of the row that starts at this size, as it would be if UCX did not cut it. */
const char *ux_whole_description(ux_arena_t *arena, const ux_selection_t *selection, uint64_t size);

/* How a rendezvous keeps its acknowledgement behind the data that it wrote. */
typedef enum ux_put_order {
    UX_PUT_PLAIN,
    UX_PUT_FENCED,
    UX_PUT_FLUSHED
} ux_put_order_t;

ux_put_order_t ux_put_order(const ux_candidate_t *candidate);

#endif
