/* One row against what a rule requires and forbids. */
#ifndef UX_CHECKS_PATTERN_H
#define UX_CHECKS_PATTERN_H

#include "policies/checks/policy.h"

/* Whether the glob names the device; "mlx5_0" names each of its ports, such as "mlx5_0:1". */
bool ux_device_matches(ux_arena_t *arena, const char *glob, const char *device);

/* The same for any of the globs. */
bool ux_device_is_listed(ux_arena_t *arena, const ux_list_t *globs, const char *device);

/* The member of a pattern that a row offends. */
typedef enum ux_aspect {
    UX_ASPECT_GAP,
    UX_ASPECT_PROTOCOL,
    UX_ASPECT_DESCRIPTION,
    UX_ASPECT_TRANSPORT,
    UX_ASPECT_DEVICE,
    UX_ASPECT_TRAIT,
    UX_ASPECT_RAILS,
    UX_ASPECT_DETECTION, /* none of them: UCX does not recognise the memory */
    UX_ASPECT_PIECES     /* nor this: the buffer is in several allocations */
} ux_aspect_t;

typedef struct ux_offence {
    const char *problem; /* "uses tcp"; NULL if there is none */
    ux_aspect_t aspect;
    bool forbidden;      /* rather than required and missing */
    const char *unknown; /* what the rule asks about and the table does not say; else NULL */
    bool undecided;      /* the verdict hangs on lanes that were cut from the row's text */
} ux_offence_t;

/* The first offence of a row, or with a NULL row of a gap. `basis` is the table's. */
ux_offence_t ux_row_offence(ux_arena_t *arena, const ux_policy_rule_t *rule,
                            const ux_table_t *table, ux_basis_t basis, const ux_range_t *row);

/* Whether it says nothing of rows; it may still name the gap. */
bool ux_pattern_ignores_rows(const ux_pattern_t *pattern);

#endif
