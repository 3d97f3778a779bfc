#include "engine/base/strings.h"

#include <string.h>

void ux_strings_add(ux_arena_t *arena, ux_strings_t *strings, const char *text)
{
    *UX_APPEND(arena, strings->items, strings->count) = text;
}

void ux_strings_addf(ux_arena_t *arena, ux_strings_t *strings, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    ux_strings_add(arena, strings, ux_vformat(arena, format, args));
    va_end(args);
}

bool ux_strings_have(const ux_strings_t *strings, const char *text)
{
    for (size_t i = 0; i < strings->count; i++) {
        if (strcmp(strings->items[i], text) == 0) {
            return true;
        }
    }
    return false;
}

void ux_strings_add_once(ux_arena_t *arena, ux_strings_t *strings, const char *text)
{
    if (!ux_strings_have(strings, text)) {
        ux_strings_add(arena, strings, text);
    }
}

char *ux_strings_join(ux_arena_t *arena, const ux_strings_t *strings, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < strings->count; i++) {
        size += strlen(strings->items[i]) + strlen(separator);
    }
    char *joined = ux_alloc(arena, size, 1);
    char *end = joined;
    for (size_t i = 0; i < strings->count; i++) {
        end = stpcpy(stpcpy(end, i ? separator : ""), strings->items[i]);
    }
    return joined;
}

ux_strings_t ux_strings_split(ux_arena_t *arena, const char *text, char separator)
{
    ux_strings_t pieces = {0};
    for (;;) {
        const char *end = strchrnul(text, separator);
        ux_strings_add(arena, &pieces, ux_strndup(arena, text, (size_t)(end - text)));
        if (!*end) {
            return pieces;
        }
        text = end + 1;
    }
}

const char *ux_strings_some(ux_arena_t *arena, ux_strings_t strings, size_t total, size_t most)
{
    strings.count = strings.count < most ? strings.count : most;
    const char *text = ux_strings_join(arena, &strings, ", ");
    return total > strings.count ? ux_format(arena, "%s and %zu more", text, total - strings.count)
                                 : text;
}
