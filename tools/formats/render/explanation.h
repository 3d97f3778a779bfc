/* Explanations for people and for programs. */
#ifndef UX_FORMATS_RENDER_EXPLANATION_H
#define UX_FORMATS_RENDER_EXPLANATION_H

#include "policies/explain/explain.h"

#include <json-c/json.h>
#include <stdio.h>

/* About one screen: protocols with one reason share a line. `whole` prints the entire tree. */
void ux_print_explanation(ux_arena_t *arena, FILE *stream, const ux_explanation_t *explanation,
                          bool whole);

/* One protocol, from the outermost wrapper down to the transports that it lacks. */
void ux_print_trail(ux_arena_t *arena, FILE *stream, const ux_trail_t *trail);

/* A line for each note, with its protocol if it has one. */
void ux_print_notes(ux_arena_t *arena, FILE *stream, const ux_transport_notes_t *notes, int indent);

/* Adds "size", "selected", "candidates", "transports", "obstacles" and "remarks". */
void ux_json_add_explanation(ux_arena_t *arena, json_object *object,
                             const ux_explanation_t *explanation);

json_object *ux_trail_to_json(const ux_trail_t *trail);
json_object *ux_notes_to_json(const ux_transport_notes_t *notes);

#endif
