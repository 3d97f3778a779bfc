/* A scenario in brief, to go with a result. */
#ifndef UX_FORMATS_RENDER_SUMMARY_H
#define UX_FORMATS_RENDER_SUMMARY_H

#include "engine/base/arena.h"
#include "engine/scenario/scenario.h"
#include "policies/spec/spec.h"

#include <json-c/json.h>
#include <stdio.h>

/* The machine, the choices that matter, the settings and any assumed facts. `spec` may be NULL. */
void ux_print_scenario(ux_arena_t *arena, FILE *stream, const ux_spec_t *spec,
                       const ux_scenario_t *scenario);

/* The same with every choice, as the members "scenario" and "assumed". */
void ux_json_add_scenario(ux_arena_t *arena, json_object *object, const ux_spec_t *spec,
                          const ux_scenario_t *scenario);

#endif
