#include "engine/base/strings.h"

#include <stdlib.h>

bool ux_ends_with(const char *text, size_t length, const char *end)
{
    return length >= strlen(end) && ux_starts_with(text + length - strlen(end), end);
}

bool ux_same_text(const char *a, const char *b)
{
    return a != NULL && b != NULL ? strcmp(a, b) == 0 : a == b;
}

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

void ux_strings_add_all(ux_arena_t *arena, ux_strings_t *strings, ux_strings_t more)
{
    for (size_t i = 0; i < more.count; i++) {
        ux_strings_add(arena, strings, more.items[i]);
    }
}

void ux_strings_add_new(ux_arena_t *arena, ux_strings_t *strings, ux_strings_t more)
{
    for (size_t i = 0; i < more.count; i++) {
        ux_strings_add_once(arena, strings, more.items[i]);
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

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void ux_strings_sort(ux_strings_t *strings)
{
    if (strings->count > 0) {
        qsort((void *)strings->items, strings->count, sizeof(*strings->items), by_text);
    }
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
