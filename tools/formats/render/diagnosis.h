/* A diagnosis as text, as Markdown for a bug report, and as JSON. */
#ifndef UX_FORMATS_RENDER_DIAGNOSIS_H
#define UX_FORMATS_RENDER_DIAGNOSIS_H

#include "tools/formats/dossier/dossier.h"

#include <json-c/json.h>

void ux_diagnosis_print(ux_arena_t *arena, FILE *stream, const ux_diagnosis_t *diagnosis,
                        const ux_filing_t *filing, bool markdown);

json_object *ux_diagnosis_to_json(const ux_diagnosis_t *diagnosis, const ux_filing_t *filing);

/* How well the likeliest job fits the log, as a sentence; NULL if no job was fitted. */
const char *ux_match_text(ux_match_t match);

/* The finding's advice, and below it the lines to change in the spec's files. */
const char *ux_fix_in_files(ux_arena_t *arena, const ux_spec_t *spec,
                            const ux_diagnosis_finding_t *finding);

#endif
