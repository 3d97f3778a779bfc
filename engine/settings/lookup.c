/* Typed look-ups by name. */
#include "engine/settings/resolved.h"
#include "engine/settings/shape.h"

#include <assert.h>
#include <string.h>

#define TYPE(name) UX_BIT(UX_TYPE_##name)
#define INTEGERS                                                                   \
    (TYPE(INT) | TYPE(UINT) | TYPE(ULONG) | TYPE(COUNT) | TYPE(SIZE) | TYPE(HEX) | \
     TYPE(UINT_OR_ENUM))
#define SWITCHES (TYPE(BOOL) | TYPE(TERNARY) | TYPE(TERNARY_AUTO) | TYPE(ON_OFF_AUTO))

typedef struct found {
    const ux_variable_t *variable; /* NULL if the release lacks it or the key */
    int key;                       /* -1 if the name has none */
} found_t;

static found_t find(const ux_settings_t *settings, const char *name)
{
    const char *colon = strchrnul(name, ':');
    bool in_some_release = false;
    UX_FOR_EACH_SPELLING (spelling, settings->catalogue, name, colon - name) {
        const ux_variable_t *variable = &settings->catalogue->variables[spelling->variable];
        if (variable->name != spelling->name) {
            continue;
        }
        in_some_release = true;
        if (!(variable->releases & settings->profile->release)) {
            continue;
        }
        /* Before a variable had keys, its one value stood for them all. */
        if (*colon == '\0' || variable->param->keys == NULL) {
            return (found_t){variable, -1};
        }
        const int key = ux_name_index(variable->param->keys, colon + 1);
        return (found_t){key >= 0 ? variable : NULL, key};
    }
    assert(in_some_release);
    (void)in_some_release;
    return (found_t){NULL, -1};
}

static ux_value_t value_of(const ux_settings_t *settings, found_t found, uint64_t types)
{
    if (found.variable == NULL) {
        return (ux_value_t){0};
    }
    assert(UX_BIT(found.variable->param->type) & types);
    assert(found.variable->param->shape == (found.key < 0 ? UX_SHAPE_SINGLE : UX_SHAPE_KEYED));
    (void)types;
    return ux_variable_values(settings, found.variable)[UX_MAX(found.key, 0)];
}

static ux_value_t look_up(const ux_settings_t *settings, const char *name, uint64_t types)
{
    return value_of(settings, find(settings, name), types);
}

bool ux_setting_exists(const ux_settings_t *settings, const char *name)
{
    return find(settings, name).variable != NULL;
}

bool ux_setting_is_set(const ux_settings_t *settings, const char *name)
{
    const ux_variable_t *variable = find(settings, name).variable;
    return variable != NULL && ux_settings_winner(settings, variable) != NULL;
}

const char *ux_setting_text(const ux_settings_t *settings, const char *name)
{
    const ux_variable_t *variable = find(settings, name).variable;
    return variable != NULL ? ux_variable_text(settings, variable) : NULL;
}

uint64_t ux_setting_size(const ux_settings_t *settings, const char *name)
{
    return look_up(settings, name, INTEGERS).integer;
}

int64_t ux_setting_int(const ux_settings_t *settings, const char *name)
{
    return (int64_t)look_up(settings, name, INTEGERS).integer;
}

double ux_setting_double(const ux_settings_t *settings, const char *name)
{
    return look_up(settings, name, TYPE(DOUBLE) | TYPE(POSITIVE)).real;
}

double ux_setting_bandwidth(const ux_settings_t *settings, const char *name)
{
    return look_up(settings, name, TYPE(BANDWIDTH)).real;
}

static double time_of(const ux_settings_t *settings, found_t found)
{
    const ux_value_t value = value_of(settings, found, TYPE(TIME) | TYPE(TICKS));
    if (found.variable != NULL && found.variable->param->type == UX_TYPE_TICKS) {
        return ux_ticks_seconds(value, settings->ticks_per_second);
    }
    return value.real;
}

double ux_setting_time(const ux_settings_t *settings, const char *name)
{
    return time_of(settings, find(settings, name));
}

double ux_setting_time_or_auto(const ux_settings_t *settings, const char *name)
{
    const found_t found = find(settings, name);
    return found.variable != NULL ? time_of(settings, found) : UX_SETTING_AUTO;
}

bool ux_setting_is_zero(const ux_settings_t *settings, const char *name)
{
    const ux_variable_t *variable = find(settings, name).variable;
    return variable != NULL && (UX_BIT(variable->param->type) & INTEGERS)
               ? ux_setting_size(settings, name) == 0
               : ux_setting_time(settings, name) == 0;
}

bool ux_setting_offers(const ux_settings_t *settings, const char *name, const char *choice)
{
    const ux_variable_t *variable = find(settings, name).variable;
    return variable != NULL && ux_choice_find(variable->param->choices, settings->profile->release,
                                              choice, strlen(choice)) >= 0;
}

bool ux_setting_bool(const ux_settings_t *settings, const char *name)
{
    return look_up(settings, name, TYPE(BOOL)).integer == UX_YES;
}

ux_ternary_t ux_setting_ternary(const ux_settings_t *settings, const char *name)
{
    return (ux_ternary_t)look_up(settings, name, SWITCHES).integer;
}

bool ux_setting_is(const ux_settings_t *settings, const char *name, const char *choice)
{
    const found_t found = find(settings, name);
    if (found.variable == NULL) {
        return false;
    }
    const ux_param_t *param = found.variable->param;
    const uint64_t value = value_of(settings, found, TYPE(ENUM) | TYPE(BITMAP)).integer;
    const int position =
        ux_choice_find(param->choices, settings->profile->release, choice, strlen(choice));
    return position >= 0 &&
           (param->type == UX_TYPE_ENUM ? value == (uint64_t)position : value >> position & 1);
}

unsigned ux_setting_enum(const ux_settings_t *settings, const char *name)
{
    return look_up(settings, name, TYPE(ENUM)).integer;
}

uint64_t ux_setting_bitmap(const ux_settings_t *settings, const char *name)
{
    return look_up(settings, name, TYPE(BITMAP)).integer;
}

ux_list_t ux_setting_list(ux_arena_t *arena, const ux_settings_t *settings, const char *name)
{
    const ux_variable_t *variable = find(settings, name).variable;
    ux_list_t list = {0};
    if (variable != NULL) {
        assert(ux_param_is_list(variable->param));
        ux_list_split(arena, variable->param, settings->profile,
                      ux_variable_text(settings, variable), &list);
    }
    return list;
}
