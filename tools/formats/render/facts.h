/* What the files of --settings say of the job besides its settings, as text and as JSON. */
#ifndef UX_FORMATS_RENDER_FACTS_H
#define UX_FORMATS_RENDER_FACTS_H

#include "policies/spec/deployment.h"
#include "tools/formats/json/json.h"

/* A heading and a row for each side and fact. Nothing if the files have only settings. */
void ux_print_read_facts(ux_arena_t *arena, FILE *stream, const char *heading,
                         const ux_spec_t *spec);

/* Adds `sides` and `read`, unless the files have only settings. */
void ux_add_read_facts(ux_arena_t *arena, json_object *document, const ux_spec_t *spec);

#endif
