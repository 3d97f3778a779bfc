/* What is wrong, or surprising, in one process's settings. */
#ifndef UX_LINT_LINT_H
#define UX_LINT_LINT_H

#include "engine/settings/settings.h"

typedef enum ux_level {
    UX_LEVEL_INFO,
    UX_LEVEL_WARNING,
    UX_LEVEL_ERROR
} ux_level_t;

/* Ends with NULL. */
extern const char *const ux_level_names[];

typedef struct ux_finding {
    const ux_assignment_t *assignment; /* NULL if no one setting is the cause */
    ux_level_t level;
    const char *kind; /* a fixed word, listed in docs/settings.md */
    const char *message;
    const char *suggestion; /* a name or a value to use instead; may be NULL */
} ux_finding_t;

typedef struct ux_lint {
    const ux_settings_t *settings;
    ux_finding_t *findings;
    size_t finding_count;
} ux_lint_t;

/* Judges the local process's settings, on its machine and with its peer. */
ux_lint_t ux_lint_settings(ux_arena_t *arena, const ux_scenario_t *scenario);

/* For a process that has started: only the settings that UCX does not take as they were meant. */
struct ux_uct;
ux_lint_t ux_lint_surprises(ux_arena_t *arena, const ux_scenario_t *scenario,
                            const ux_settings_t *settings, const struct ux_uct *uct);

/* "the environment", "job.sh:4": where an assignment was made, for a sentence. */
const char *ux_assignment_whereabouts(ux_arena_t *arena, const ux_assignment_t *assignment);

#endif
