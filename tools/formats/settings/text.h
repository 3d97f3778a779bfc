/* Settings from a script, Dockerfile, YAML, module file, .env, ucx.conf or log. */
#ifndef UX_FORMATS_SETTINGS_TEXT_H
#define UX_FORMATS_SETTINGS_TEXT_H

#include "policies/settings/gather.h"

/*
 * "-" is standard input. `gathered` comes with the settings that the file inherits, to which a
 * script may refer, and is left with the file's own.
 */
ux_status_t ux_gather_file(ux_arena_t *arena, const char *path, ux_gathered_t *gathered,
                           ux_error_t *error);

/* The same for text in memory. The name is for messages, and hints at the format. */
ux_status_t ux_gather_text(ux_arena_t *arena, const char *name, const char *text, size_t size,
                           ux_gathered_t *gathered, ux_error_t *error);

/* The same for a file's text after an edit. Its sides stay, though others might now be chosen. */
ux_status_t ux_gather_edited(ux_arena_t *arena, const ux_gathered_t *unedited, const char *text,
                             ux_gathered_t *gathered, ux_error_t *error);

typedef struct ux_settings_kind {
    const char *words; /* "a Kubernetes manifest"; NULL if the text has nothing for --settings */
    bool is_process;   /* it describes a whole container or launch, so another such is its peer */
    bool has_two_sides;
    const char *stage; /* of its first side: "prefill", "decode" or NULL */
    bool is_image;
} ux_settings_kind_t;

/* A log that has UCX's line of settings counts, so ask the readers of logs and dumps first. */
ux_settings_kind_t ux_settings_kind(ux_arena_t *arena, const char *name, const char *bytes,
                                    size_t size);

#endif
