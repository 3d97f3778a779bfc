/* What one protocol does with one memory type, under one value of UCX_MEMTYPE_COPY_ENABLE. */
#ifndef UX_LIVE_PROTOCOLS_CELL_H
#define UX_LIVE_PROTOCOLS_CELL_H

#include "tools/live/protocols/witness.h"
#include "tools/live/validate/oracle.h"

typedef enum ux_cell_state {
    UX_CELL_NEVER,   /* it does not carry that memory */
    UX_CELL_REMOVED, /* by the switch, an overlay or a patch */
    UX_CELL_EMPTY_ONLY,
    UX_CELL_AVAILABLE,
    UX_CELL_UNKNOWN /* a build differs from the model, and does not show how */
} ux_cell_state_t;

/* Ends with NULL. */
extern const char *const ux_cell_state_names[];

typedef struct ux_matrix_cell {
    ux_mem_type_t mem;
    bool copy_enabled;
    ux_cell_state_t state;
    unsigned traits;
    ux_protocol_witness_t witness; /* if removed, the scenario in which it would have won */
    bool checked;
    const char *problem; /* how real UCX differed; NULL if it did not */
} ux_matrix_cell_t;

/* The UX_TRAIT_* that say who copies under progress. */
unsigned ux_cell_copies(const ux_matrix_cell_t *cell);

ux_status_t ux_cell_find(ux_arena_t *arena, const ux_witness_query_t *query, ux_matrix_cell_t *cell,
                         ux_error_t *error);

/*
 * Runs the cell's scenario. The tables must be equal, and a transfer in its row must make exactly
 * the predicted copies. If not, the cell gets a problem, and the state and traits of the build.
 */
ux_status_t ux_cell_check(ux_arena_t *arena, const ux_oracle_t *oracle, const char *protocol,
                          ux_matrix_cell_t *cell, ux_error_t *error);

#endif
