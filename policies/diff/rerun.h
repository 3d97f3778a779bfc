/* Asking a run's questions again: from a stored run, or a log, back to a scenario. */
#ifndef UX_DIFF_RERUN_H
#define UX_DIFF_RERUN_H

#include "policies/run.h"
#include "policies/spec/spec.h"
#include "policies/warnings/warnings.h"

/* Which of a run's tables are wanted. */
typedef struct ux_table_filter {
    uint64_t ops;   /* a mask; 0 for all */
    ux_peer_t peer; /* UX_PEER_COUNT for all */
} ux_table_filter_t;

/* From the spec's operations and peer. */
ux_table_filter_t ux_table_filter(const ux_spec_t *spec);

/* A table that does not say where its peer is passes for any. */
bool ux_table_filter_passes(const ux_table_filter_t *filter, ux_op_t op, ux_peer_t peer);

/* Whether a caller could ask for this table of the run, and the run says enough to do so. */
bool ux_run_can_ask(const ux_run_t *run, const ux_table_t *table);

/* One scenario's worth of a run. */
typedef struct ux_rerun {
    ux_spec_t spec;
    ux_tables_t tables; /* those of the run that it asks for again */
} ux_rerun_t;

typedef struct ux_reruns {
    ux_rerun_t *items;
    size_t count;
} ux_reruns_t;

/*
 * A spec for each kind of peer, and each GPU, that the run has tables for: the stored one, as
 * `given` changes it. The operations and the peer of `given` keep only those tables, and it fails
 * if that leaves none. `warnings` may be NULL.
 */
ux_status_t ux_run_again(ux_arena_t *arena, const ux_run_t *run, const ux_spec_t *stored,
                         const ux_spec_t *given, ux_reruns_t *reruns, ux_warnings_t *warnings,
                         ux_error_t *error);

#endif
