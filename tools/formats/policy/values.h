/* The parts of a policy file that rules, exceptions and the command line have in common. */
#ifndef UX_FORMATS_POLICY_VALUES_H
#define UX_FORMATS_POLICY_VALUES_H

#include "policies/checks/policy.h"
#include "tools/formats/yaml/tree.h"

/* A range in a file; a NULL node leaves the results alone. */
ux_status_t ux_yaml_range(ux_arena_t *arena, const ux_yaml_t *node, uint64_t *min_p,
                          uint64_t *max_p, ux_error_t *error);

/* One value or a list of them, which may be neither empty nor too long. A NULL node gives none. */
ux_status_t ux_yaml_values(const ux_yaml_t *node, const ux_yaml_t **items_p, size_t *count_p,
                           ux_error_t *error);

/* Reads a `when` map over what the scope already holds. A NULL node changes nothing. */
ux_status_t ux_scope_read(ux_arena_t *arena, const ux_yaml_t *when, ux_scope_t *scope,
                          ux_error_t *error);

#endif
