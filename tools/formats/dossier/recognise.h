/* What a file is, by its content. */
#ifndef UX_FORMATS_DOSSIER_RECOGNISE_H
#define UX_FORMATS_DOSSIER_RECOGNISE_H

#include "policies/machine/layout.h"
#include "tools/formats/log/log.h"
#include "tools/formats/settings/text.h"

/* A job's output can be several things at once, such as a topology and a log. */
typedef struct ux_recognised {
    const char *path;
    const char *name;       /* for messages */
    ux_log_source_t source; /* with its bytes, if it cannot be read again */
    const char *log_words;  /* "a log of UCX 1.22.0, with ..."; NULL if it is none */
    const ux_log_t *log;    /* only if it was asked for */
    const ux_machine_t *machine;
    const ux_layout_t *topology;
    bool is_trace;
    ux_settings_kind_t settings;
    const char *fault; /* why it is none of these, if it looks like one; may be NULL */
} ux_recognised_t;

/* Fails only if the file cannot be read. Without `keeps_log`, a thousand logs cost no more than
 * one. */
ux_status_t ux_recognise(ux_arena_t *arena, const char *path, ux_read_progress_t progress,
                         bool keeps_log, ux_recognised_t *file, ux_error_t *error);

#endif
