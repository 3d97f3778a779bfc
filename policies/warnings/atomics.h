/* Atomics that an adapter performs, and that UCX gets wrong without any error. */
#ifndef UX_WARNINGS_ATOMICS_H
#define UX_WARNINGS_ATOMICS_H

#include "engine/base/strings.h"
#include "engine/table/table.h"

/* Takes a predicted table of any operation. */
void ux_add_wrong_atomics(ux_arena_t *arena, const ux_table_t *table, ux_strings_t *hazards);

#endif
