#include "policies/run.h"

#include "policies/spec/text.h"

#include <string.h>

void ux_run_summarise(ux_arena_t *arena, const ux_scenario_t *scenario, ux_run_t *run)
{
    const ux_process_t *local = &scenario->local, *remote = &scenario->remote;
    run->machine.name = local->machine->name;
    run->remote_machine.name = remote->machine != local->machine ? remote->machine->name : NULL;
    run->settings = (ux_run_settings_t){local->assignments, local->assignment_count};
    if (scenario->peer != UX_PEER_SELF) {
        run->remote_settings = (ux_run_settings_t){remote->assignments, remote->assignment_count};
    }
    run->details = ux_scenario_details(arena, scenario, &run->detail_count);
}

const char *ux_run_detail(const ux_run_t *run, const char *name, const char *fallback)
{
    for (size_t i = 0; i < run->detail_count; i++) {
        if (strcmp(run->details[i].name, name) == 0) {
            return run->details[i].value;
        }
    }
    return fallback;
}

void ux_run_add_detail(ux_arena_t *arena, ux_run_t *run, const char *name, const char *value)
{
    ux_run_detail_t *details = (ux_run_detail_t *)run->details;
    *UX_APPEND(arena, details, run->detail_count) = (ux_run_detail_t){name, value};
    run->details = details;
}

ux_strings_t ux_run_warnings(ux_arena_t *arena, const ux_run_t *run)
{
    ux_strings_t texts = {0};
    for (size_t i = 0; i < run->detail_count; i++) {
        if (strcmp(run->details[i].name, UX_WARNING_DETAIL) == 0) {
            ux_strings_add(arena, &texts, run->details[i].value);
        }
    }
    return texts;
}
