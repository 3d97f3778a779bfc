/* What another release, or other settings, do to each kind of node and between the kinds. */
#ifndef UX_FLEET_UPGRADE_H
#define UX_FLEET_UPGRADE_H

#include "policies/diff/all.h"
#include "policies/fleet/fleet.h"

/* Beyond this many kinds, the smaller ones are compared only with themselves. */
#define UX_UPGRADE_PAIRED_KINDS 8

/* The traffic from one kind to one kind. */
typedef struct ux_upgrade_route {
    size_t from, to;
    ux_spec_t *specs;   /* within a kind, one for each set of facts that its nodes have */
    ux_spec_t *changes; /* for each of them, less the facts of devices that its nodes lack */
    size_t spec_count;
    size_t nodes_left_out; /* no spec stands for them */
} ux_upgrade_route_t;

typedef struct ux_upgrade {
    ux_spec_t changes;
    ux_impact_t gate;
    ux_evaluate_t *evaluate;
    ux_upgrade_route_t *routes;
    size_t route_count;
    ux_diff_t *diffs; /* one for each route */
} ux_upgrade_t;

/* Set `changes`, `gate` and `evaluate`. */
ux_status_t ux_fleet_upgrade(ux_arena_t *arena, const ux_fleet_request_t *request,
                             const ux_fleet_t *fleet, ux_upgrade_t *upgrade,
                             ux_warnings_t *warnings, ux_error_t *error);

/* An unfinished diff of one route, with these lines in every node's ucx.conf afterwards. */
ux_status_t ux_upgrade_compare(ux_arena_t *arena, const ux_upgrade_t *upgrade, size_t number,
                               const ux_strings_t *conf_lines, ux_diff_t *diff,
                               ux_warnings_t *warnings, ux_error_t *error);

bool ux_upgrade_fails(const ux_upgrade_t *upgrade);

#endif
