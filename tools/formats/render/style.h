/* Colour on a terminal. */
#ifndef UX_FORMATS_RENDER_STYLE_H
#define UX_FORMATS_RENDER_STYLE_H

#include "engine/base/text.h"

#include <stdio.h>

typedef enum ux_style {
    UX_STYLE_PLAIN,
    UX_STYLE_BOLD,
    UX_STYLE_DIM,
    UX_STYLE_GOOD,
    UX_STYLE_WARNING,
    UX_STYLE_BAD
} ux_style_t;

/* The text in that style if `stream` is a terminal and NO_COLOR is not set; else unchanged. */
const char *ux_styled(ux_arena_t *arena, FILE *stream, ux_style_t style, const char *text);

#endif
