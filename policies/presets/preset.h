/* Presets: what a well-known caller passes to UCX, and the settings it supplies. */
#ifndef UX_PRESETS_PRESET_H
#define UX_PRESETS_PRESET_H

#include "engine/settings/settings.h"

/* The scenario options that a preset supplies; the user's own options beat them. */
typedef struct ux_preset_options {
    const char *name;
    unsigned features; /* 0 if it names none */
    bool has_err_mode;
    ux_err_mode_t err_mode;
    unsigned flags[UX_OP_COUNT]; /* UX_FLAG_* that it passes to each operation */
} ux_preset_options_t;

/*
 * Applies a built-in preset or a YAML file to a process whose machine, release and assignments are
 * filled in: sets the caller's prefix unless there is one, and replaces the assignments with a copy
 * that includes the preset's. Conditions see `version`, any version number, or the process's
 * release if that is NULL. UX_FINDING if the preset refuses that version.
 */
ux_status_t ux_preset_apply(ux_arena_t *arena, const char *name_or_path, const char *version,
                            ux_process_t *process, ux_preset_options_t *options, ux_error_t *error);

/* The names of the built-in presets, ending with NULL. */
const char *const *ux_preset_names(ux_arena_t *arena);

#endif
