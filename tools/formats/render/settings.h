/* The effective settings and their findings, as text and as JSON. */
#ifndef UX_FORMATS_RENDER_SETTINGS_H
#define UX_FORMATS_RENDER_SETTINGS_H

#include "policies/lint/lint.h"
#include "tools/formats/json/json.h"

typedef struct ux_listing {
    ux_setting_t *settings;
    size_t setting_count;
    const ux_finding_t *findings; /* the gravest first */
    size_t finding_count;
} ux_listing_t;

/* Every variable, and each shared or older name that was assigned, such as UCX_MM_SEG_SIZE. */
ux_listing_t ux_listing_make(ux_arena_t *arena, const ux_lint_t *lint);

void ux_listing_add_json(ux_arena_t *arena, json_object *document, const ux_listing_t *listing);

/* Without `all`, only what is assigned, under the name that assigns it. */
void ux_listing_print_settings(ux_arena_t *arena, FILE *stream, const ux_listing_t *listing,
                               bool all);
void ux_listing_print_findings(ux_arena_t *arena, FILE *stream, const ux_listing_t *listing);

#endif
