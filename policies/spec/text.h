/* Terms from the text that people write, and back. */
#ifndef UX_SPEC_TEXT_H
#define UX_SPEC_TEXT_H

#include "policies/run.h"
#include "policies/spec/fields.h"

/*
 * Adds the terms that the text gives to a list of the caller's own, for a field that names no file.
 * Messages call the field `name`, as in "--to-peer".
 */
ux_status_t ux_terms_parse(ux_arena_t *arena, const ux_spec_field_t *field, const char *name,
                           const char *text, ux_terms_t *own, ux_error_t *error);

/* A decimal number; the error gives the bounds. */
ux_status_t ux_parse_number(const char *name, const char *text, uint64_t min, uint64_t max,
                            uint64_t *number, ux_error_t *error);

/* The position of a value among `choices`, which end with NULL; the error lists them. */
ux_status_t ux_choose(const char *name, const char *value, const char *const *choices, int *index,
                      ux_error_t *error);

/* What ux_terms_parse would take for this term. */
const char *ux_term_spelling(ux_arena_t *arena, const ux_spec_field_t *field,
                             const ux_term_t *term);

/* Features as --features spells them. */
const char *ux_feature_letters(ux_arena_t *arena, unsigned features);

/* "ucxplain COMMAND" and the options that ask the same, for a POSIX shell. It leaves out what the
 * command would capture by itself. */
const char *ux_spec_command(ux_arena_t *arena, const char *command, const ux_spec_t *spec);

/* The scenario in a few words, for JSON and the store. Each name is a field's, with underscores. */
const ux_run_detail_t *ux_scenario_details(ux_arena_t *arena, const ux_scenario_t *scenario,
                                           size_t *count_p);
const char *ux_detail_name(ux_arena_t *arena, const ux_spec_field_t *field);

/*
 * Only those that bear on the answer: the peer, the GPUs that hold a buffer, what is not at its
 * default, and what the spec was given or read. The spec may be NULL.
 */
const ux_run_detail_t *ux_heading_details(ux_arena_t *arena, const ux_spec_t *spec,
                                          const ux_scenario_t *scenario, size_t *count_p);

#endif
