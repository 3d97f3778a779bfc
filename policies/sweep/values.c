/* The values of one axis: alternatives and ranges. */
#include "policies/sweep/space.h"

#include "engine/base/bytes.h"
#include "policies/releases/releases.h"

#include <ctype.h>
#include <string.h>

typedef struct range {
    uint64_t first, last, step;
    bool multiplies;
} range_t;

static bool parse_range(ux_arena_t *arena, const char *text, const char *dots, range_t *range)
{
    const char *last = dots + strlen("..");
    const char *sign = last + strcspn(last, "+*");
    *range = (range_t){.step = 1, .multiplies = *sign == '*'};
    return ux_bytes_parse(ux_strndup(arena, text, (size_t)(dots - text)), &range->first) &&
           ux_bytes_parse(ux_strndup(arena, last, (size_t)(sign - last)), &range->last) &&
           (*sign == '\0' || ux_bytes_parse(sign + 1, &range->step)) &&
           range->first <= range->last &&
           (range->multiplies ? range->step > 1 && range->first > 0 : range->step > 0);
}

static ux_status_t add_range(ux_arena_t *arena, const char *name, const char *text,
                             ux_strings_t *values, ux_error_t *error)
{
    range_t range;
    if (!parse_range(arena, text, strstr(text, ".."), &range)) {
        return ux_fail(error, UX_BAD_INPUT,
                       "--vary %s: '%s' is no rising range; write 1..8, 1k..8k+1k or 1k..1m*2",
                       name, text);
    }
    bool ended = false;
    for (uint64_t value = range.first; !ended && value <= range.last;) {
        if (values->count >= UX_MAX_AXIS_VALUES) {
            return ux_fail(
                error, UX_BAD_INPUT,
                "--vary %s: more than the limit of %d values; give '%s' a step, as in +1k or *2",
                name, UX_MAX_AXIS_VALUES, text);
        }
        ux_strings_addf(arena, values, "%ju", (uintmax_t)value);
        ended = range.multiplies ? __builtin_mul_overflow(value, range.step, &value)
                                 : __builtin_add_overflow(value, range.step, &value);
    }
    return UX_OK;
}

static ux_status_t add_releases(ux_arena_t *arena, const char *text, ux_strings_t *values,
                                ux_error_t *error)
{
    const char *dots = strstr(text, "..");
    const char *low = ux_strndup(arena, text, (size_t)(dots - text));
    const ux_release_t *first = ux_release_find(low), *last = ux_release_find(dots + strlen(".."));
    if (first == NULL || last == NULL || first > last) {
        return ux_fail(error, UX_BAD_INPUT,
                       "'%s' is no rising range of modelled releases, such as 1.18..1.20.1", text);
    }
    /* "1.18" alone is its newest patch release, but a range from it starts at the oldest. */
    while (first > ux_releases && ux_starts_with(first[-1].version, low)) {
        first--;
    }
    for (; first <= last; first++) {
        ux_strings_add(arena, values, first->version);
    }
    return UX_OK;
}

/* A path such as ../node.json is no range. */
static bool is_range(const char *text)
{
    return isdigit((unsigned char)*text) && strstr(text, "..") != NULL && strchr(text, '/') == NULL;
}

ux_status_t ux_values_parse(ux_arena_t *arena, const char *name, const char *text,
                            ux_strings_t *values, ux_error_t *error)
{
    if (*text == '\0') {
        return ux_fail(error, UX_BAD_INPUT, "--vary %s has no values; write %s=a|b|c in quotes",
                       name, name);
    }
    static const char *const of_releases[] = {"ucx", "remote-ucx", NULL};
    const ux_strings_t items = ux_strings_split(arena, text, '|');
    for (size_t i = 0; i < items.count; i++) {
        if (is_range(items.items[i]) && ux_name_index(of_releases, name + strspn(name, "-")) >= 0) {
            UX_TRY(add_releases(arena, items.items[i], values, error));
        } else if (is_range(items.items[i])) {
            UX_TRY(add_range(arena, name, items.items[i], values, error));
        } else {
            ux_strings_add(arena, values, items.items[i]);
        }
    }
    return UX_OK;
}
