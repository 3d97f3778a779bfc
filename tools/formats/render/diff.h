/* A diff, for people and for programs. */
#ifndef UX_FORMATS_RENDER_DIFF_H
#define UX_FORMATS_RENDER_DIFF_H

#include "policies/diff/words.h"

#include <json-c/json.h>
#include <stdio.h>

void ux_print_diff(FILE *stream, const ux_diff_t *diff);
void ux_print_diff_markdown(FILE *stream, const ux_diff_t *diff);
void ux_print_diff_junit(FILE *stream, const ux_diff_t *diff);
json_object *ux_diff_to_json(const ux_diff_t *diff);

/* One change of the text and of the JSON. */
void ux_print_change(FILE *stream, const ux_diff_t *diff, const ux_change_t *change, int indent);
json_object *ux_change_to_json(const ux_diff_t *diff, const ux_change_t *change);

#endif
