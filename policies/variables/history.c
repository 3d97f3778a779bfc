#include "policies/variables/history.h"

#include "policies/variables/variables.h"

#include <string.h>

ux_name_history_t ux_name_history(ux_arena_t *arena, const ux_release_t *release, const char *name)
{
    const ux_catalogue_t *catalogue = ux_variables();
    ux_name_history_t history = {0};
    UX_FOR_EACH_SPELLING (spelling, catalogue, name, strlen(name)) {
        const ux_variable_t *variable = &catalogue->variables[spelling->variable];
        const ux_param_t *param = variable->param;
        *(param->type == UX_TYPE_RETIRED ? &history.retired_in : &history.read_in) |=
            variable->releases;
        if (spelling->is_alias && (variable->releases & release->settings->release)) {
            const int prefix = (int)(strlen(name) - strlen(param->alias));
            history.new_name = ux_format(arena, "%.*s%s", prefix, name, param->name);
        }
    }
    return history;
}

ux_uptake_t ux_assignment_uptake(const ux_settings_t *settings, const ux_assignment_t *assignment)
{
    ux_uptake_t uptake = {0};
    for (size_t i = settings->reading_count; i-- > 0;) {
        const ux_reading_t *reading = &settings->readings[i];
        if (reading->assignment == assignment &&
            reading->variable->param->type != UX_TYPE_RETIRED) {
            uptake.first = reading;
            uptake.refusal = reading->refused ? reading : uptake.refusal;
            uptake.in_force |= ux_settings_in_force(settings, reading->variable) == reading;
        }
    }
    return uptake;
}
