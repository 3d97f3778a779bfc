#include "engine/settings/describe.h"

#include "engine/settings/shape.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const type_phrases[UX_TYPE_RETIRED + 1] = {
    [UX_TYPE_TEXT] = "a name",
    [UX_TYPE_INT] = "an integer",
    [UX_TYPE_UINT] = "a whole number or inf",
    [UX_TYPE_ULONG] = "a whole number",
    [UX_TYPE_COUNT] = "a whole number, inf or auto",
    [UX_TYPE_SIZE] = "a size such as 8192, 8k or 4MB (no space, no fraction), inf or auto",
    [UX_TYPE_HEX] = "a number that starts with 0x, or auto",
    [UX_TYPE_DOUBLE] = "a number",
    [UX_TYPE_POSITIVE] = "a number above zero, or auto",
    [UX_TYPE_BANDWIDTH] = "a bandwidth such as 2200MBs, 12GB/s or 100Gbps, or auto",
    [UX_TYPE_TIME] = "a time such as 40ns, 1.5us, 10ms, 2s or 5m",
    [UX_TYPE_TICKS] = "a time such as 40ns, 1.5us, 10ms, 2s or 5m, inf or auto",
    [UX_TYPE_BOOL] = "y or n",
    [UX_TYPE_TERNARY] = "y, n or try",
    [UX_TYPE_TERNARY_AUTO] = "y, n, try or auto",
    [UX_TYPE_ON_OFF_AUTO] = "on, off or auto",
    [UX_TYPE_ENUM] = "one of",
    [UX_TYPE_UINT_OR_ENUM] = "a whole number or one of",
    [UX_TYPE_BITMAP] = "a list, split by commas, of any of",
    [UX_TYPE_SIGNAL] = "a signal's name or number",
    [UX_TYPE_RANGE] = "a whole number or a range such as 100-200",
    [UX_TYPE_DEVICE_BANDWIDTH] = "a device and a bandwidth, such as mlx5_0:12GBs",
    [UX_TYPE_RETIRED] = "nothing",
};

static void add_words(char buffer[UX_EXPECTED_SIZE], const char *first, const char *second)
{
    const size_t used = strlen(buffer);
    snprintf(buffer + used, UX_EXPECTED_SIZE - used, "%s%s", first, second);
}

const char *ux_param_expected(const ux_param_t *param, const ux_settings_profile_t *profile,
                              char buffer[UX_EXPECTED_SIZE])
{
    *buffer = '\0';
    if (param->shape >= UX_SHAPE_ALLOW_LIST) {
        add_words(buffer, "all by itself, or names split by commas, ", "with ^ first to exclude");
        return buffer;
    }
    add_words(buffer, ux_param_is_list(param) ? "a list of which each item is " : "",
              type_phrases[param->type]);
    const char *separator = " ";
    for (const ux_choice_t *choice = param->type != UX_TYPE_SIGNAL ? param->choices : NULL;
         choice != NULL && choice->name != NULL; choice++) {
        if (!(choice->lacking & profile->release)) {
            add_words(buffer, separator, choice->name);
            separator = ", ";
        }
    }
    for (size_t key = 0; param->keys != NULL && param->keys[key] != NULL; key++) {
        add_words(buffer, key == 0 ? "; or KEY:VALUE, split by commas, for each of " : ", ",
                  param->keys[key]);
    }
    add_words(buffer, param->keys != NULL ? " (a value with no key serves the rest)" : "", "");
    return buffer;
}

static const char *const scales[] = {"", "K", "M", "G", "T", "P", "E"};

static const char *print_count(ux_arena_t *arena, uint64_t count, bool scaled)
{
    if (count >= UX_SIZE_AUTO) {
        return count == UX_SIZE_INF ? "inf" : "auto";
    }
    size_t scale = 0;
    for (; scaled && count != 0 && count % UX_KIB == 0; scale++) {
        count /= UX_KIB;
    }
    return ux_format(arena, "%" PRIu64 "%s", count, scales[scale]);
}

static const char *print_bandwidth(ux_arena_t *arena, double bandwidth)
{
    if (bandwidth == UX_SETTING_AUTO) {
        return "auto";
    }
    size_t scale = 0;
    for (; bandwidth > 50000 && scale + 1 < UX_COUNT(scales); scale++) {
        bandwidth /= 1024;
    }
    return ux_format(arena, "%.2f%sBps", bandwidth, scales[scale]);
}

static const char *print_time(ux_arena_t *arena, double seconds, bool in_ticks)
{
    if (in_ticks && (isinf(seconds) || seconds == UX_SETTING_AUTO)) {
        return isinf(seconds) ? "inf" : "auto";
    }
    return ux_format(arena, "%.2fus", seconds * 1e6);
}

static const char *join(ux_arena_t *arena, const char *head, const char *separator,
                        const char *item)
{
    return head == NULL ? item : ux_format(arena, "%s%s%s", head, separator, item);
}

static const char *print_bitmap(ux_arena_t *arena, const ux_choice_t *choices, uint64_t bits)
{
    const char *text = NULL;
    UX_FOR_EACH_BIT (bit, bits) {
        text = join(arena, text, ",", choices[bit].name);
    }
    return text != NULL ? text : "";
}

/* The choice at a position, or else the number. */
static const char *print_choice(ux_arena_t *arena, const ux_choice_t *choices, uint64_t position,
                                uint64_t number)
{
    for (size_t i = 0; choices[i].name != NULL; i++) {
        if (i == position) {
            return choices[i].name;
        }
    }
    return ux_format(arena, "%" PRId64, (int64_t)number);
}

static const char *print_range(ux_arena_t *arena, uint64_t range)
{
    const int32_t first = (int32_t)(range >> 32);
    const int32_t last = (int32_t)range;
    return first == last ? ux_format(arena, "%d", first) : ux_format(arena, "%d-%d", first, last);
}

static const char *print_value(ux_arena_t *arena, const ux_settings_t *settings,
                               const ux_param_t *param, const char *text)
{
    static const char *const yes_no[] = {"n", "y", "try", "auto"};
    static const char *const on_off[] = {"off", "on", "", "auto"};
    ux_value_t value;
    ux_value_parse(param, settings->profile->release, text, &value);
    const uint64_t integer = value.integer;
    switch (param->type) {
    case UX_TYPE_TEXT:
    case UX_TYPE_RETIRED:
        break;
    case UX_TYPE_INT:
        return ux_format(arena, "%" PRId64, (int64_t)integer);
    case UX_TYPE_UINT:
        return print_count(arena, integer == UINT_MAX ? UX_SIZE_INF : integer, false);
    case UX_TYPE_ULONG:
        return ux_format(arena, "%" PRIu64, integer);
    case UX_TYPE_COUNT:
    case UX_TYPE_SIZE:
        return print_count(arena, integer, param->type == UX_TYPE_SIZE);
    case UX_TYPE_HEX:
        return (uint16_t)integer == UX_HEX_AUTO ? "auto" : ux_format(arena, "0x%" PRIx64, integer);
    case UX_TYPE_DOUBLE:
    case UX_TYPE_POSITIVE:
        return param->type == UX_TYPE_POSITIVE && value.real == UX_SETTING_AUTO
                   ? "auto"
                   : ux_format(arena, "%.3f", value.real);
    case UX_TYPE_BANDWIDTH:
        return print_bandwidth(arena, value.real);
    case UX_TYPE_TIME:
        return print_time(arena, value.real, false);
    case UX_TYPE_TICKS:
        return print_time(arena, ux_ticks_seconds(value, settings->ticks_per_second), true);
    case UX_TYPE_BOOL:
    case UX_TYPE_TERNARY:
    case UX_TYPE_TERNARY_AUTO:
        return yes_no[integer];
    case UX_TYPE_ON_OFF_AUTO:
        return on_off[integer];
    case UX_TYPE_ENUM:
        return param->choices[integer].name;
    case UX_TYPE_UINT_OR_ENUM:
        return print_choice(arena, param->choices, UINT_MAX - integer, integer);
    case UX_TYPE_BITMAP:
        return print_bitmap(arena, param->choices, integer);
    case UX_TYPE_SIGNAL:
        return print_choice(arena, param->choices, integer - 1, integer);
    case UX_TYPE_RANGE:
        return print_range(arena, integer);
    case UX_TYPE_DEVICE_BANDWIDTH:
        return ux_format(arena, "%.*s:%s", (int)strcspn(text, ":"), text,
                         print_bandwidth(arena, value.real));
    }
    return text;
}

static const char *print_keyed(ux_arena_t *arena, const ux_settings_t *settings,
                               const ux_param_t *param, const char *text)
{
    const char *by_key[UX_MAX_KEYS];
    const char *printed = NULL;
    ux_keyed_split(param, ux_strdup(arena, text), by_key);
    for (size_t key = 0; param->keys[key] != NULL; key++) {
        const char *value = print_value(arena, settings, param, by_key[key]);
        printed = join(arena, printed, ",", join(arena, param->keys[key], ":", value));
    }
    return printed;
}

static const char *print_list(ux_arena_t *arena, const ux_settings_t *settings,
                              const ux_param_t *param, const char *text)
{
    ux_list_t list;
    const char *printed = NULL;
    ux_list_split(arena, param, settings->profile, text, &list);
    for (size_t i = 0; i < list.count; i++) {
        printed = join(arena, printed, param->shape == UX_SHAPE_PATHS ? ":" : ",",
                       print_value(arena, settings, param, list.items[i]));
    }
    static const char *const heads[] = {
        [UX_LIST_ALL] = "all", [UX_LIST_ALLOW] = "", [UX_LIST_NEGATE] = "^"};
    return join(arena, heads[list.mode], "", printed != NULL ? printed : "");
}

const char *ux_param_print(ux_arena_t *arena, const ux_settings_t *settings,
                           const ux_param_t *param, const char *text)
{
    if (ux_param_is_list(param)) {
        return print_list(arena, settings, param, text);
    }
    return param->shape == UX_SHAPE_KEYED ? print_keyed(arena, settings, param, text)
                                          : print_value(arena, settings, param, text);
}

const ux_setting_t *ux_settings_list(ux_arena_t *arena, const ux_settings_t *settings,
                                     size_t *count)
{
    const ux_catalogue_t *catalogue = settings->catalogue;
    ux_setting_t *list = UX_NEW_ARRAY(arena, ux_setting_t, catalogue->variable_count);
    *count = 0;
    for (size_t i = 0; i < catalogue->variable_count; i++) {
        const ux_variable_t *variable = &catalogue->variables[i];
        if (!(variable->releases & settings->profile->release) ||
            variable->param->type == UX_TYPE_RETIRED) {
            continue;
        }
        const ux_reading_t *reading = ux_settings_in_force(settings, variable);
        const char *text = ux_variable_text(settings, variable);
        list[(*count)++] = (ux_setting_t){
            .name = variable->name,
            .group = variable->group->name,
            .value = text,
            .reads_as = ux_param_print(arena, settings, variable->param, text),
            .default_value = variable->default_text,
            .source = reading != NULL ? reading->assignment : NULL,
            .affects = variable->param->affects,
        };
    }
    return list;
}
