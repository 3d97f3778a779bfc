/* Whether a table lies in a scope. */
#ifndef UX_CHECKS_SCOPE_H
#define UX_CHECKS_SCOPE_H

#include "policies/checks/policy.h"

/* Tables, and what is known of where they came from. */
typedef struct ux_subject {
    const ux_scenario_t *scenario; /* NULL for tables from a log or a store */
    ux_tables_t tables;
    const char *refusal; /* UCX's verdict, if it would not start or connect; no table has rows */
} ux_subject_t;

typedef enum ux_fit {
    UX_FIT_OUTSIDE,
    UX_FIT_POSSIBLE, /* the scope names a machine, GPU or release, and the subject does not */
    UX_FIT_INSIDE
} ux_fit_t;

/* Sizes are left to the caller. */
ux_fit_t ux_scope_fit(ux_arena_t *arena, const ux_scope_t *scope, const ux_subject_t *subject,
                      const ux_table_t *table);

/* The scope, less its conditions on what the table does not say. */
ux_scope_t ux_scope_loosened(const ux_scope_t *scope, const ux_table_t *table);

/* Where the peer is, which a table's own `peer` gives only as UCX concludes it. */
ux_peer_t ux_subject_peer(const ux_subject_t *subject, const ux_table_t *table);

bool ux_asks_of_cuda(const ux_scenario_t *scenario);

/* Whether the scope has a size that the operation can have. An atomic has only 4 and 8. */
bool ux_scope_has_size_for(const ux_scope_t *scope, ux_op_t op);

#endif
