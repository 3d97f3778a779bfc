/* Many nodes, sorted into kinds, and within a kind grouped by the tables that they get. */
#ifndef UX_FLEET_FLEET_H
#define UX_FLEET_FLEET_H

#include "policies/diff/diff.h"
#include "policies/fleet/kind.h"
#include "policies/machine/assumptions.h"
#include "policies/machine/change.h"

/* The nodes of a group that have the same hardware facts. */
typedef struct ux_fleet_variant {
    ux_strings_t names, paths;
    const ux_fact_change_t *facts; /* from the usual node's to theirs; faults, then devices first */
    size_t fact_count, device_fact_count;
    bool has_fault; /* a port is down, or a device is gone */
} ux_fleet_variant_t;

typedef struct ux_fleet_group {
    ux_fleet_variant_t *variants; /* largest first */
    size_t variant_count;
    size_t node_count;
    size_t outcome;      /* equal for equal tables */
    const char *problem; /* why these nodes have no prediction; else NULL */
    ux_diff_t diff;      /* from the usual node to the first of these */
} ux_fleet_group_t;

typedef struct ux_fleet_kind {
    ux_node_kind_t kind;
    ux_fleet_group_t *groups; /* the usual one, then those with a fault, then by size */
    size_t group_count;
    size_t node_count;
    size_t table_count;  /* of a usual node */
    ux_tables_t usual;   /* its release and basis */
    const char *failure; /* why it has no table at all; else NULL */
} ux_fleet_kind_t;

typedef struct ux_fleet {
    ux_fleet_kind_t *kinds; /* largest first */
    size_t kind_count;
    size_t group_count;
    size_t node_count;
    ux_strings_t unreadable; /* a message for each such file */
    ux_assumptions_t assumptions;
} ux_fleet_t;

/* How many odd groups of a kind get their changes, and how many changes of each get causes. */
#define UX_FLEET_COMPARED 50
#define UX_FLEET_EXPLAINED 3

typedef struct ux_fleet_request {
    ux_spec_t spec; /* its machine is left open */
    ux_strings_t paths;
    bool samples; /* a lone node stands for its kind, rather than being odd in the nearest */
    /* A fleet may not fit in memory, so each node is read when its turn comes. */
    ux_status_t (*read_node)(ux_arena_t *arena, const char *path, ux_machine_t **machine_p,
                             ux_error_t *error);
} ux_fleet_request_t;

ux_status_t ux_fleet_survey(ux_arena_t *arena, const ux_fleet_request_t *request, ux_fleet_t *fleet,
                            ux_warnings_t *warnings, ux_error_t *error);

/* census.c: the first half of that, which sorts the nodes and compares none. */
void ux_fleet_census(ux_arena_t *arena, const ux_fleet_request_t *request, ux_fleet_t *fleet,
                     ux_warnings_t *warnings);

/* Whether any node is odd, or any kind has no table. */
bool ux_fleet_has_finding(const ux_fleet_t *fleet);

#endif
