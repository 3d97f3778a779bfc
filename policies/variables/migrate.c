#include "policies/variables/migrate.h"

#include "engine/settings/describe.h"
#include "policies/variables/history.h"

const char *const ux_fate_names[] = {"renamed", "dropped", "refused", "adopted", NULL};

/* One release's view of an assignment. */
typedef struct reception {
    const ux_release_t *release;
    ux_uptake_t uptake;
    const char *new_name;
} reception_t;

static reception_t view_of(ux_arena_t *arena, const ux_process_t *process,
                           const ux_settings_t *settings, const ux_assignment_t *assignment)
{
    const char *stem = ux_name_stem(assignment->name, process->caller.prefix);
    return (reception_t){
        .release = process->release,
        .uptake = ux_assignment_uptake(settings, assignment),
        .new_name = stem != NULL ? ux_name_history(arena, process->release, stem).new_name : NULL,
    };
}

/* The message is NULL if nothing changes. */
static ux_migration_t compare(ux_arena_t *arena, const ux_assignment_t *assignment,
                              const reception_t *before, const reception_t *after)
{
    const char *name = assignment->name, *version = after->release->version;
    ux_migration_t change = {.assignment = assignment};
    if (after->uptake.refusal != NULL && before->uptake.refusal == NULL) {
        char expected[UX_EXPECTED_SIZE];
        change.fate = UX_FATE_REFUSED;
        change.message = ux_format(arena, "UCX %s refuses %s=%s; it expects %s", version, name,
                                   assignment->value,
                                   ux_param_expected(after->uptake.refusal->variable->param,
                                                     after->release->settings, expected));
    } else if (before->uptake.in_force && after->uptake.first == NULL) {
        change.fate = UX_FATE_DROPPED;
        change.message = ux_format(arena, "UCX %s does not read %s", version, name);
    } else if (after->uptake.first != NULL && after->new_name != NULL && before->new_name == NULL) {
        change.fate = UX_FATE_RENAMED;
        change.new_name = ux_format(arena, "UCX_%s", after->new_name);
        change.message = ux_format(arena, "%s is %s in UCX %s; the old name still works", name,
                                   change.new_name, version);
    } else if (after->uptake.in_force && !before->uptake.in_force) {
        change.fate = UX_FATE_ADOPTED;
        change.message = ux_format(arena, "%s takes effect in UCX %s, and %s %s it", name, version,
                                   before->release->version,
                                   before->uptake.refusal != NULL ? "refuses" : "ignores");
    }
    return change;
}

const ux_migration_t *ux_settings_migrate(ux_arena_t *arena, const ux_process_t *process,
                                          const ux_release_t *to, size_t *count)
{
    ux_process_t moved = *process;
    moved.release = to;
    const ux_settings_t *old_settings = ux_settings_read(arena, process, NULL);
    const ux_settings_t *new_settings = ux_settings_read(arena, &moved, NULL);
    ux_migration_t *changes = NULL;
    *count = 0;
    for (size_t i = 0; i < process->assignment_count; i++) {
        const ux_assignment_t *assignment = &process->assignments[i];
        const reception_t before = view_of(arena, process, old_settings, assignment);
        const reception_t after = view_of(arena, &moved, new_settings, assignment);
        const ux_migration_t change = compare(arena, assignment, &before, &after);
        if (change.message != NULL) {
            *UX_APPEND(arena, changes, *count) = change;
        }
    }
    return changes;
}
