/* Terms from text, with the files that they name read once and for all. */
#ifndef UX_FORMATS_SPEC_LOAD_H
#define UX_FORMATS_SPEC_LOAD_H

#include "policies/spec/text.h"

/*
 * As ux_terms_parse, for any field. A script of settings inherits those of `spec`, and those of the
 * files that are in `own` already.
 */
ux_status_t ux_terms_load(ux_arena_t *arena, const ux_spec_t *spec, const ux_spec_field_t *field,
                          const char *name, const char *text, ux_terms_t *own, ux_error_t *error);

/* The same, but bad input becomes a term with a fault, which fails where it is resolved. */
ux_terms_t ux_terms_load_or_fault(ux_arena_t *arena, const ux_spec_t *spec,
                                  const ux_spec_field_t *field, const char *text);

/* For a field that names a file, from that file's contents. Messages call it `file`. */
ux_status_t ux_terms_from_contents(ux_arena_t *arena, const ux_spec_t *spec,
                                   const ux_spec_field_t *field, const char *file,
                                   const char *contents, ux_terms_t *terms, ux_error_t *error);

/* States one field as its option would; or, given a name that is no field's, one setting. */
ux_status_t ux_spec_set(ux_arena_t *arena, ux_spec_t *spec, const char *name, const char *text,
                        ux_error_t *error);

/* A preset or an overlay from its text, which messages call `file`. */
ux_status_t ux_term_from_document(ux_arena_t *arena, const ux_spec_field_t *field, const char *file,
                                  const char *document, ux_term_t *term, ux_error_t *error);

/* Text that is equal for every path to one file, or NULL if there is no such file. */
const char *ux_file_identity(ux_arena_t *arena, const char *path);

#endif
