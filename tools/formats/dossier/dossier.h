/* From any mix of files, in any order, to what a diagnosis starts from. */
#ifndef UX_FORMATS_DOSSIER_DOSSIER_H
#define UX_FORMATS_DOSSIER_DOSSIER_H

#include "policies/diagnose/diagnosis.h"
#include "tools/formats/log/log.h"

typedef struct ux_filed {
    const char *name;
    const char *kind;      /* "log", "machine", "topology", "trace" or "settings"; NULL if unused */
    const char *taken_for; /* in words; or why it was not used */
} ux_filed_t;

typedef struct ux_filing {
    ux_filed_t *items; /* a file that is two things has two */
    size_t count;
} ux_filing_t;

/*
 * Adds the files to the dossier, whose spec comes with what the options say. An option always wins.
 * A folder stands for its traces, or else for its files. Fails if a file cannot be read, or if none
 * is of use.
 */
ux_status_t ux_dossier_read(ux_arena_t *arena, const ux_strings_t *paths,
                            ux_read_progress_t progress, ux_dossier_t *dossier, ux_filing_t *filing,
                            ux_warnings_t *warnings, ux_error_t *error);

#endif
