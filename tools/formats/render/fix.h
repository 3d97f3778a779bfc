/* What `fix` found, for people and for programs. */
#ifndef UX_FORMATS_RENDER_FIX_H
#define UX_FORMATS_RENDER_FIX_H

#include "policies/fix/outcome.h"
#include "tools/formats/render/check.h"

void ux_fix_print(ux_arena_t *arena, FILE *stream, const ux_fix_outcome_t *outcome, bool all);
json_object *ux_fix_to_json(ux_arena_t *arena, const ux_fix_outcome_t *outcome);

#endif
