/* What a candidate does to the data: whether it is zero-copy, and who calls a GPU's copy engine. */
#ifndef UX_SELECTION_TRAITS_H
#define UX_SELECTION_TRAITS_H

#include "engine/selection/selector.h"
#include "engine/table/table.h"

/* The UX_TRAIT_* of a candidate at one size, if the peer does what UCX estimates that it will. */
unsigned ux_candidate_traits(const ux_candidate_t *candidate, uint64_t size,
                             ux_mem_type_t remote_mem);

/* Whether a staged protocol wins anywhere in the table, or in one that its winners wrap. */
bool ux_may_stage(const ux_selection_t *table);

/* One of the two processes of a transfer. */
typedef struct ux_transfer_side {
    ux_selector_t *selector;
    const ux_endpoint_t *endpoint; /* to the other one */
    ux_buffer_t buffer;
    const ux_buffer_t *allocations; /* what UCX gets for its fragments, by memory type */
} ux_transfer_side_t;

/*
 * In a rendezvous each side selects for itself, with the other's real key and its own lanes, memory
 * and settings. This gives a row of `table` the progress-copy traits of those selections, and says
 * if one of them finds no protocol. It adds to both selectors' history, so call it only when all
 * tables are made.
 */
void ux_follow_rendezvous(const ux_selection_t *table, const ux_transfer_side_t *local,
                          const ux_transfer_side_t *remote, ux_range_t *row);

/* Whether a read or a write could come to harm on one of its lanes. */
bool ux_has_perilous_lane(const ux_endpoint_t *endpoint);

#endif
