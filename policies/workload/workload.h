/*
 * A workload: how many calls of which kind and size a job makes. It comes from a folder of traces
 * or from a hand-written file, and gives weight to the ranges of tables.
 * Each of its parts is one scenario. Tables that come from elsewhere, such as stored runs, are
 * weighed with ux_workload_weigh.
 */
#ifndef UX_WORKLOAD_WORKLOAD_H
#define UX_WORKLOAD_WORKLOAD_H

#include "engine/table/table.h"
#include "policies/spec/spec.h"
#include "policies/warnings/warnings.h"
#include "policies/workload/setup.h"

typedef struct ux_weight {
    uint64_t calls, bytes;
    uint64_t uncertain; /* calls whose size is known too roughly to be sure that they are inside */
} ux_weight_t;

/* Calls of one size; or, if min < max, of sizes taken to be spread evenly between the two. */
typedef struct ux_call_range {
    uint64_t min, max, calls, bytes;
} ux_call_range_t;

/* The calls that one table serves. */
typedef struct ux_call_group {
    ux_query_t query;
    const ux_call_range_t *sizes; /* by ascending min */
    size_t size_count;
} ux_call_group_t;

/* A UCP context, as the application set it up. */
typedef struct ux_context {
    const char *name, *ucx, *prefix; /* each may be NULL */
    ux_terms_t preset;
    unsigned features;        /* 0 if it states none */
    unsigned needed_features; /* by its calls */
    uint64_t num_eps, ppn;
    bool gives_num_eps, gives_ppn; /* if not, they stay 1 in a job of any size */
    ux_terms_t node_local_id;
    ux_strings_t settings; /* UCX_NAME=VALUE; later ones win */
} ux_context_t;

/* The calls from one context to one kind of peer, under one setup: one scenario. */
typedef struct ux_part {
    const ux_context_t *context;
    ux_peer_t peer;
    ux_err_mode_t err_mode; /* UX_ERR_MODE_COUNT leaves it to the preset */
    const ux_call_group_t *demands;
    size_t demand_count;
    const ux_setup_t *setup;
} ux_part_t;

/* Ranks fill one node after another, and a group is a run of consecutive ranks. */
typedef struct ux_job_layout {
    uint64_t ranks, ranks_per_node, group_size;
} ux_job_layout_t;

typedef struct ux_workload {
    const char *path;
    size_t processes;       /* that were traced; 0 if it is hand-written */
    ux_job_layout_t layout; /* all zero if there is none */
    const ux_part_t *parts;
    size_t part_count;
    ux_weight_t total;
    ux_strings_t assumptions; /* sentences, to be shown with any result that rests on it */
} ux_workload_t;

/*
 * The user's spec, completed to one with a table for each of the part's demands, in order. What the
 * user states of the release, the settings and the caller beats what the workload says.
 */
ux_spec_t ux_workload_spec(ux_arena_t *arena, const ux_part_t *part, const ux_spec_t *spec);

/* The calls of sizes min..max. Over ranges that cover all sizes, calls and bytes add up exactly. */
ux_weight_t ux_demand_weigh(const ux_call_group_t *demand, uint64_t min, uint64_t max);
ux_weight_t ux_part_weigh(const ux_part_t *part, const ux_query_t *query, uint64_t min,
                          uint64_t max);

/* The same over all parts, for the table's query and kind of peer. */
ux_weight_t ux_workload_weigh(const ux_workload_t *workload, const ux_table_t *table, uint64_t min,
                              uint64_t max);

void ux_weight_add(ux_weight_t *sum, ux_weight_t weight);

/* From 0 to 1; 0 of nothing. */
double ux_share(uint64_t part, uint64_t whole);

/* A percentage that is 0 or 100 only if it is exactly that. */
const char *ux_share_text(ux_arena_t *arena, uint64_t part, uint64_t whole);

/* "12.5% of calls, 80.0% of bytes", of the whole workload. */
const char *ux_weight_text(ux_arena_t *arena, const ux_workload_t *workload, ux_weight_t weight);

/* The kinds of peer that it calls, as a mask. */
unsigned ux_workload_peers(const ux_workload_t *workload);

#endif
