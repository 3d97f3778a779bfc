/*
 * UCX reads numbers with the C library, so what that skips, wraps and leaves unread is part of the
 * grammar: "2x" is 2, and "-1" is the largest unsigned number.
 */
#include "engine/settings/value.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_word(const char *text, const char *word)
{
    return strcasecmp(text, word) == 0;
}

/* The multiplier that an upper-case letter stands for, or 0. */
static uint64_t unit_of(int letter)
{
    static const char letters[] = "BKMGT";
    const char *found = letter != '\0' ? strchr(letters, letter) : NULL;
    return found != NULL ? UX_BIT(10 * (found - letters)) : 0;
}

static bool parse_inf_or_auto(const char *text, uint64_t *number)
{
    const bool infinite = is_word(text, "inf");
    *number = infinite ? UX_SIZE_INF : UX_SIZE_AUTO;
    return infinite || is_word(text, "auto");
}

bool ux_parse_size(const char *text, uint64_t *size)
{
    if (parse_inf_or_auto(text, size)) {
        return true;
    }
    char *suffix;
    const uint64_t number = (uint64_t)strtoll(text, &suffix, 10);
    /* Only two characters of the suffix are looked at, so "8kbytes" passes and "8KiB" does not. */
    const uint64_t unit = *suffix == '\0' ? 1 : unit_of(toupper((unsigned char)*suffix));
    *size = number * unit;
    return suffix != text && unit != 0 &&
           (suffix[0] == '\0' || suffix[1] == '\0' || tolower((unsigned char)suffix[1]) == 'b');
}

bool ux_parse_bandwidth(const char *text, double *bandwidth)
{
    *bandwidth = UX_SETTING_AUTO;
    if (is_word(text, "auto")) {
        return true;
    }
    double number;
    char suffix[16];
    if (sscanf(text, "%lf%15s", &number, suffix) != 2) {
        return false;
    }
    const uint64_t scale = UX_MAX(unit_of(suffix[0]), 1);
    const char *unit = suffix + (scale > 1);
    static const char *const per_second[] = {"s", "ps", "/s", NULL};
    if ((*unit != 'B' && *unit != 'b') || ux_name_index(per_second, unit + 1) < 0) {
        return false;
    }
    *bandwidth = number * (double)scale / (*unit == 'b' ? 8 : 1);
    return true;
}

static bool parse_time(const char *text, double *seconds)
{
    static const char *const units[] = {"", "s", "m", "ms", "us", "ns", NULL};
    static const double in_a_second[] = {1, 1, 1.0 / 60.0, 1e3, 1e6, 1e9};
    double number;
    char suffix[3] = "";
    const int unit = sscanf(text, "%lf%c%c", &number, &suffix[0], &suffix[1]) >= 1
                         ? ux_name_index(units, suffix)
                         : -1;
    if (unit >= 0) {
        *seconds = number / in_a_second[unit];
    }
    return unit >= 0;
}

static bool parse_ticks(const char *text, ux_value_t *value)
{
    /* Both marks are NaNs as doubles, so no time is mistaken for one. */
    if (strcmp(text, "inf") == 0 || strcmp(text, "auto") == 0) {
        value->integer = *text == 'i' ? UX_TICKS_INF : UX_TICKS_AUTO;
        return true;
    }
    return parse_time(text, &value->real);
}

/* The cast to an unsigned integer, with x86-64's results where C defines none. */
static uint64_t wrapping_cast(double number)
{
    if (isnan(number) || number < -0x1p63) {
        return UX_BIT(63);
    }
    if (number < 0) {
        return (uint64_t)(int64_t)number;
    }
    return number < 0x1p64 ? (uint64_t)number : 0;
}

double ux_ticks_seconds(ux_value_t value, double ticks_per_second)
{
    uint64_t ticks = value.integer;
    if (ticks < UX_TICKS_AUTO) {
        if (ticks_per_second <= 0) {
            return value.real;
        }
        ticks = wrapping_cast(value.real * ticks_per_second + 0.5);
    }
    if (ticks >= UX_TICKS_AUTO) {
        return ticks == UX_TICKS_INF ? INFINITY : UX_SETTING_AUTO;
    }
    return (double)ticks / ticks_per_second;
}

#define SWITCHES (UX_BIT(UX_TYPE_BOOL) | TERNARIES)
#define TERNARIES (UX_BIT(UX_TYPE_TERNARY) | UX_BIT(UX_TYPE_TERNARY_AUTO))
#define ON_OFF UX_BIT(UX_TYPE_ON_OFF_AUTO)

static bool parse_switch(ux_type_t type, const char *text, uint64_t *answer)
{
    static const struct {
        const char *word;
        ux_ternary_t answer;
        uint64_t any_case; /* the types that take it in any letter case */
        uint64_t lower_case;
    } words[] = {
        {"y", UX_YES, SWITCHES | ON_OFF, 0},
        {"n", UX_NO, SWITCHES | ON_OFF, 0},
        {"yes", UX_YES, SWITCHES | ON_OFF, 0},
        {"no", UX_NO, SWITCHES | ON_OFF, 0},
        {"1", UX_YES, SWITCHES | ON_OFF, 0},
        {"0", UX_NO, SWITCHES | ON_OFF, 0},
        {"on", UX_YES, ON_OFF, SWITCHES},
        {"off", UX_NO, ON_OFF, SWITCHES},
        {"try", UX_TRY_IT, TERNARIES, 0},
        {"maybe", UX_TRY_IT, TERNARIES, 0},
        {"try", UX_AUTO, ON_OFF, 0},
        {"maybe", UX_AUTO, ON_OFF, 0},
        {"auto", UX_AUTO, UX_BIT(UX_TYPE_TERNARY_AUTO) | ON_OFF, 0},
    };
    for (size_t i = 0; i < UX_COUNT(words); i++) {
        if (((words[i].any_case & UX_BIT(type)) && is_word(text, words[i].word)) ||
            ((words[i].lower_case & UX_BIT(type)) && strcmp(text, words[i].word) == 0)) {
            *answer = words[i].answer;
            return true;
        }
    }
    return false;
}

int ux_choice_find(const ux_choice_t *choices, ux_release_set_t release, const char *text,
                   size_t length)
{
    for (int i = 0; choices[i].name != NULL; i++) {
        if (strncasecmp(choices[i].name, text, length) == 0 && choices[i].name[length] == '\0' &&
            (release & ~choices[i].lacking) != 0) {
            return i;
        }
    }
    return -1;
}

static bool parse_enum(const ux_choice_t *choices, ux_release_set_t release, const char *text,
                       uint64_t *position)
{
    const int found = ux_choice_find(choices, release, text, strlen(text));
    *position = (uint64_t)found;
    return found >= 0;
}

static bool parse_bitmap(const ux_choice_t *choices, ux_release_set_t release, const char *text,
                         uint64_t *bits)
{
    *bits = 0;
    for (text += strspn(text, ","); *text != '\0'; text += strspn(text, ",")) {
        const size_t length = strcspn(text, ",");
        const int found = ux_choice_find(choices, release, text, length);
        if (found < 0) {
            return false;
        }
        *bits |= UX_BIT(found);
        text += length;
    }
    return true;
}

static bool parse_ulong(const char *text, uint64_t *number)
{
    char *end;
    *number = strtoull(text, &end, 10);
    return end != text;
}

static bool parse_uint(const char *text, uint64_t *number)
{
    const bool parsed = parse_ulong(text, number);
    *number &= UINT_MAX;
    return parsed;
}

/* Octal and hexadecimal too. */
static bool parse_int(const char *text, uint64_t *number)
{
    char *end;
    *number = (uint64_t)(int32_t)strtoll(text, &end, 0);
    return end != text;
}

static bool parse_hex(const char *text, uint64_t *number)
{
    unsigned digits = UX_HEX_AUTO;
    const bool parsed = is_word(text, "auto") ||
                        (strncasecmp(text, "0x", 2) == 0 && sscanf(text + 2, "%x", &digits) == 1);
    *number = digits;
    return parsed;
}

/* The choices start at signal 1. */
static bool parse_signal(const ux_choice_t *names, ux_release_set_t release, const char *text,
                         uint64_t *number)
{
    char *end;
    *number = (uint64_t)strtol(text, &end, 10);
    if (*end == '\0') {
        return true;
    }
    const bool named = parse_enum(names, release, text + (strncmp(text, "SIG", 3) ? 0 : 3), number);
    ++*number;
    return named;
}

static bool parse_range(const char *text, uint64_t *range)
{
    const char *dash = strchr(text, '-');
    uint64_t first = 0;
    uint64_t last = 0;
    const bool parsed = dash != text + strspn(text, " \t\n\v\f\r") && parse_uint(text, &first) &&
                        parse_uint(dash != NULL ? dash + 1 : text, &last);
    *range = first << 32 | last;
    return parsed;
}

bool ux_value_parse(const ux_param_t *param, ux_release_set_t release, const char *text,
                    ux_value_t *value)
{
    uint64_t *integer = &value->integer;
    *integer = 0;
    switch (param->type) {
    case UX_TYPE_TEXT:
    case UX_TYPE_RETIRED:
        return true;
    case UX_TYPE_INT:
        return parse_int(text, integer);
    case UX_TYPE_UINT:
        return parse_uint(is_word(text, "inf") ? "-1" : text, integer);
    case UX_TYPE_ULONG:
        return parse_ulong(text, integer);
    case UX_TYPE_COUNT:
        return parse_inf_or_auto(text, integer) || parse_ulong(text, integer);
    case UX_TYPE_SIZE:
        return ux_parse_size(text, integer);
    case UX_TYPE_HEX:
        return parse_hex(text, integer);
    case UX_TYPE_DOUBLE:
        return sscanf(text, "%lf", &value->real) == 1;
    case UX_TYPE_POSITIVE:
        value->real = UX_SETTING_AUTO;
        return is_word(text, "auto") || (sscanf(text, "%lf", &value->real) == 1 && value->real > 0);
    case UX_TYPE_BANDWIDTH:
        return ux_parse_bandwidth(text, &value->real);
    case UX_TYPE_TIME:
        return parse_time(text, &value->real);
    case UX_TYPE_TICKS:
        return parse_ticks(text, value);
    case UX_TYPE_BOOL:
    case UX_TYPE_TERNARY:
    case UX_TYPE_TERNARY_AUTO:
    case UX_TYPE_ON_OFF_AUTO:
        return parse_switch(param->type, text, integer);
    case UX_TYPE_ENUM:
        return parse_enum(param->choices, release, text, integer);
    case UX_TYPE_UINT_OR_ENUM:
        /* The choices count down from the largest unsigned number. */
        if (parse_enum(param->choices, release, text, integer)) {
            *integer = UINT_MAX - *integer;
            return true;
        }
        return parse_uint(text, integer);
    case UX_TYPE_BITMAP:
        return parse_bitmap(param->choices, release, text, integer);
    case UX_TYPE_SIGNAL:
        return parse_signal(param->choices, release, text, integer);
    case UX_TYPE_RANGE:
        return parse_range(text, integer);
    case UX_TYPE_DEVICE_BANDWIDTH:
        text = strchr(text, ':');
        return text != NULL && ux_parse_bandwidth(text + 1, &value->real);
    }
    return false;
}
