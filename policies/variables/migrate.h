/* What becomes of a user's settings under another release. */
#ifndef UX_VARIABLES_MIGRATE_H
#define UX_VARIABLES_MIGRATE_H

#include "engine/settings/settings.h"

typedef enum ux_setting_fate {
    UX_FATE_RENAMED, /* it has a new name; the message says whether the old one still works */
    UX_FATE_DROPPED, /* read before, ignored after */
    UX_FATE_REFUSED, /* the value is refused after, and was not before */
    UX_FATE_ADOPTED  /* ignored or refused before, in force after */
} ux_setting_fate_t;

/* "renamed", "dropped", "refused", "adopted", NULL. */
extern const char *const ux_fate_names[];

typedef struct ux_migration {
    const ux_assignment_t *assignment;
    ux_setting_fate_t fate;
    const char *new_name; /* with UCX_; only if renamed */
    const char *message;  /* a sentence that names the variable and the release */
} ux_migration_t;

/* The process's assignments that release `to` treats differently from the process's own. */
const ux_migration_t *ux_settings_migrate(ux_arena_t *arena, const ux_process_t *process,
                                          const ux_release_t *to, size_t *count);

#endif
