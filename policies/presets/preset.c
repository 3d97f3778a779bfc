#include "policies/presets/preset.h"

#include <string.h>

const char *const ux_estimate_names[] = {"num-eps", "ppn", "node-local-id", NULL};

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

/* The forced assignment to the same variable, which `own` may name with the prefix; or NULL. */
static const ux_assignment_t *find_overriding(const ux_assignment_t *forced, size_t count,
                                              const ux_assignment_t *own, const char *prefix)
{
    const size_t length = prefix != NULL ? strlen(prefix) : 0;
    const bool prefixed =
        length > 0 && strncmp(own->name, prefix, length) == 0 && own->name[length] == '_';
    for (size_t i = 0; i < count; i++) {
        if (strcmp(forced[i].name, own->name + (prefixed ? length + 1 : 0)) == 0) {
            return &forced[i];
        }
    }
    return NULL;
}

ux_status_t ux_preset_apply(ux_arena_t *arena, const ux_preset_t *preset, const char *version,
                            ux_process_t *process, ux_warnings_t *warnings, ux_error_t *error)
{
    const ux_machine_t *machine = process->machine;
    version = version != NULL ? version : process->release->version;
    const ux_fact_condition_t *unmet = ux_first_unmet(arena, &preset->requires, machine, version);
    if (unmet != NULL) {
        return ux_fail(error, UX_FINDING, "%s refuses UCX %s on this machine: it requires %s",
                       preset->name, version, ux_fact_condition_text(unmet));
    }

    if (process->caller.prefix == NULL) {
        process->caller.prefix = preset->prefix;
    }
    ux_assignment_t *assignments = NULL, *forced = NULL;
    size_t count = 0, forced_count = 0;
    for (size_t i = 0; i < preset->default_count; i++) {
        const ux_preset_default_t *given = &preset->defaults[i];
        if (ux_first_unmet(arena, &given->when, machine, version) == NULL) {
            *UX_APPEND(arena, assignments, count) = given->assignment;
            if (given->forced) {
                *UX_APPEND(arena, forced, forced_count) = given->assignment;
            }
        }
    }
    for (size_t i = 0; i < process->assignment_count; i++) {
        const ux_assignment_t *own = &process->assignments[i];
        const ux_assignment_t *over =
            find_overriding(forced, forced_count, own, process->caller.prefix);
        if (over != NULL && own->origin > UX_ORIGIN_PRESET) {
            ux_warnings_add(warnings, ux_format(arena, "%s has no effect: %s always sets %s=%s",
                                                own->name, preset->name, over->name, over->value));
        } else if (own->origin != UX_ORIGIN_PRESET) {
            *UX_APPEND(arena, assignments, count) = *own;
        }
    }
    process->assignments = assignments;
    process->assignment_count = count;
    return UX_OK;
}

ux_strings_t ux_preset_call_names(ux_arena_t *arena, const ux_preset_t *preset,
                                  const ux_query_t *query)
{
    ux_strings_t names = {0};
    for (size_t i = 0; i < preset->call_count; i++) {
        if (preset->calls[i].op == query->op && preset->calls[i].flags == query->flags) {
            ux_strings_add_once(arena, &names, preset->calls[i].name);
        }
    }
    return names;
}

unsigned ux_preset_context(const ux_preset_t *preset, unsigned needed)
{
    for (size_t i = 0; i < preset->context_count; i++) {
        if (ux_has_all(preset->contexts[i], needed)) {
            return preset->contexts[i];
        }
    }
    return 0;
}

unsigned ux_preset_features(const ux_preset_t *preset, unsigned needed)
{
    const unsigned own = ux_preset_context(preset, needed);
    if (own != 0) {
        return own;
    }
    unsigned helping = needed;
    for (size_t i = 0; i < preset->context_count; i++) {
        if (preset->context_count == 1 || (preset->contexts[i] & needed)) {
            helping |= preset->contexts[i];
        }
    }
    return helping;
}
