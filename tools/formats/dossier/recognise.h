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
    ux_log_source_t source; /* its bytes, unless it is large */
    const ux_log_t *log;    /* these three are NULL if it is none */
    const ux_machine_t *machine;
    const ux_layout_t *topology;
    bool is_trace;
    ux_settings_kind_t settings;
    const char *fault; /* why it is none of these, if it looks like one; may be NULL */
} ux_recognised_t;

/* Fails only if the file cannot be read. */
ux_status_t ux_recognise(ux_arena_t *arena, const char *path, ux_read_progress_t progress,
                         ux_recognised_t *file, ux_error_t *error);

#endif
