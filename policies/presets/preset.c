#include "policies/presets/preset.h"

const ux_fact_condition_t *ux_first_unmet(ux_arena_t *arena, const ux_fact_conditions_t *conditions,
                                          const ux_machine_t *machine, const char *version)
{
    for (size_t i = 0; i < conditions->count; i++) {
        if (!ux_fact_condition_holds(arena, conditions->items[i], machine, version)) {
            return conditions->items[i];
        }
    }
    return NULL;
}

ux_status_t ux_preset_apply(ux_arena_t *arena, const ux_preset_t *preset, const char *version,
                            ux_process_t *process, ux_error_t *error)
{
    const ux_machine_t *machine = process->machine;
    version = version != NULL ? version : process->release->version;
    const ux_fact_condition_t *unmet = ux_first_unmet(arena, &preset->requires, machine, version);
    if (unmet != NULL) {
        return ux_fail(error, UX_FINDING, "%s refuses UCX %s on this machine: it requires %s",
                       preset->name, version, ux_fact_condition_text(unmet));
    }

    ux_assignment_t *assignments = NULL;
    size_t count = 0;
    for (size_t i = 0; i < preset->default_count; i++) {
        if (ux_first_unmet(arena, &preset->defaults[i].when, machine, version) == NULL) {
            *UX_APPEND(arena, assignments, count) = preset->defaults[i].assignment;
        }
    }
    for (size_t i = 0; i < process->assignment_count; i++) {
        if (process->assignments[i].origin != UX_ORIGIN_PRESET) {
            *UX_APPEND(arena, assignments, count) = process->assignments[i];
        }
    }
    process->assignments = assignments;
    process->assignment_count = count;
    if (process->caller.prefix == NULL) {
        process->caller.prefix = preset->prefix;
    }
    return UX_OK;
}

unsigned ux_preset_features(const ux_preset_t *preset, unsigned needed)
{
    unsigned helping = needed;
    for (size_t i = 0; i < preset->context_count; i++) {
        if (ux_has_all(preset->contexts[i], needed)) {
            return preset->contexts[i];
        }
        if (preset->context_count == 1 || (preset->contexts[i] & needed)) {
            helping |= preset->contexts[i];
        }
    }
    return helping;
}
