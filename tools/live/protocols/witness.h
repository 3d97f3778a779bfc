/* Finds a scenario in which one protocol, and no rival, carries a transfer. */
#ifndef UX_LIVE_PROTOCOLS_WITNESS_H
#define UX_LIVE_PROTOCOLS_WITNESS_H

#include "engine/table/table.h"
#include "policies/spec/spec.h"

#define UX_COPY_SWITCH "UCX_MEMTYPE_COPY_ENABLE"

typedef struct ux_witness_query {
    const ux_spec_t *base; /* the release, and the surroundings */
    const char *protocol;
    ux_mem_type_t mem;
    bool without_copies; /* under UCX_MEMTYPE_COPY_ENABLE=n */
} ux_witness_query_t;

typedef struct ux_protocol_witness {
    bool found;
    ux_spec_t spec; /* of one table */
    ux_range_t row; /* the one that the protocol carries */
} ux_protocol_witness_t;

/*
 * Tries a few setups of a catalogue machine, a NIC between two nodes first. A protocol of the
 * rendezvous is reached through a tagged message, so the traits are from the sender's side.
 */
ux_status_t ux_witness_find(ux_arena_t *arena, const ux_witness_query_t *query,
                            ux_protocol_witness_t *witness, ux_error_t *error);

#endif
