/* Lanes whose packets go astray, and what that does to the connection. */
#ifndef UX_WARNINGS_STRAYS_H
#define UX_WARNINGS_STRAYS_H

#include "engine/base/strings.h"
#include "engine/lanes/delivery.h"
#include "engine/table/table.h"

/* Adds a warning for each, and returns whether there is one. */
bool ux_add_strays(ux_arena_t *arena, const ux_endpoint_t *endpoint, ux_strings_t *hazards);

/* Lanes of these tables that connect to another adapter than the one they were chosen for. */
void ux_add_crossings(ux_arena_t *arena, const ux_endpoint_t *endpoint, const ux_tables_t *tables,
                      ux_strings_t *hazards);

#endif
