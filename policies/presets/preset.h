/* Presets: what a well-known caller passes to UCX, and the settings it supplies. */
#ifndef UX_PRESETS_PRESET_H
#define UX_PRESETS_PRESET_H

#include "policies/presets/condition.h"

/* All of them must hold. */
typedef struct ux_fact_conditions {
    const ux_fact_condition_t **items;
    size_t count;
} ux_fact_conditions_t;

/* NULL if all of them hold. */
const ux_fact_condition_t *ux_first_unmet(ux_arena_t *arena, const ux_fact_conditions_t *conditions,
                                          const ux_machine_t *machine, const char *version);

typedef struct ux_preset_default {
    ux_assignment_t assignment;
    ux_fact_conditions_t when;
} ux_preset_default_t;

/* Zeros are the preset that supplies nothing. The user's own options beat all of it. */
typedef struct ux_preset {
    const char *name;
    const char *description;
    const char *prefix;
    const unsigned *contexts; /* the features of each UCP context that the caller creates */
    size_t context_count;
    ux_err_mode_t err_mode;
    unsigned flags[UX_OP_COUNT]; /* UX_FLAG_* that it passes to each operation */
    ux_fact_conditions_t requires;
    const ux_preset_default_t *defaults;
    size_t default_count;
} ux_preset_t;

/*
 * For a process whose machine, release and assignments are filled in: sets the caller's prefix
 * unless there is one, and replaces the assignments with a copy that has this preset's in place of
 * any earlier preset's. Conditions see `version`, any version number, or the process's release if
 * that is NULL. UX_FINDING if the caller would refuse to start.
 */
ux_status_t ux_preset_apply(ux_arena_t *arena, const ux_preset_t *preset, const char *version,
                            ux_process_t *process, ux_error_t *error);

/* The features of the first context that has all those needed; else those of all that help. */
unsigned ux_preset_features(const ux_preset_t *preset, unsigned needed);

#endif
