/* The question of `protocols`: every protocol by memory type and value of the copy switch. */
#ifndef UX_LIB_QUESTIONS_PROTOCOLS_H
#define UX_LIB_QUESTIONS_PROTOCOLS_H

#include "tools/live/protocols/matrix.h"

#include <json-c/json.h>
#include <stdio.h>

/*
 * Set the matrix's base first: a release or an install, and any overlays. With no `globs` it has
 * every protocol, and with no `memory` every type that a catalogue machine holds.
 */
ux_status_t ux_ask_protocols(ux_arena_t *arena, const ux_strings_t *globs,
                             const ux_strings_t *memory, ux_matrix_t *matrix, ux_error_t *error);

void ux_matrix_print(ux_arena_t *arena, FILE *stream, const ux_matrix_t *matrix);
json_object *ux_matrix_to_json(ux_arena_t *arena, const ux_matrix_t *matrix);

#endif
