/* Tests of a string, and a growing list of strings. */
#ifndef UX_BASE_STRINGS_H
#define UX_BASE_STRINGS_H

#include "engine/base/arena.h"
#include "engine/base/numbers.h"

#include <string.h>

static inline bool ux_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Of the first `length` characters. */
bool ux_ends_with(const char *text, size_t length, const char *end);

/* Either may be NULL. */
bool ux_same_text(const char *a, const char *b);

typedef struct ux_strings {
    const char **items;
    size_t count;
} ux_strings_t;

void ux_strings_add(ux_arena_t *arena, ux_strings_t *strings, const char *text);
void ux_strings_addf(ux_arena_t *arena, ux_strings_t *strings, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void ux_strings_add_once(ux_arena_t *arena, ux_strings_t *strings, const char *text);
void ux_strings_add_all(ux_arena_t *arena, ux_strings_t *strings, ux_strings_t more);
void ux_strings_add_new(ux_arena_t *arena, ux_strings_t *strings, ux_strings_t more);
bool ux_strings_have(const ux_strings_t *strings, const char *text);
char *ux_strings_join(ux_arena_t *arena, const ux_strings_t *strings, const char *separator);

void ux_strings_sort(ux_strings_t *strings);

/* Empty pieces are kept. */
ux_strings_t ux_strings_split(ux_arena_t *arena, const char *text, char separator);

/* "a, b and 3 more": at most `most` of these, which are the first of `total`. */
const char *ux_strings_some(ux_arena_t *arena, ux_strings_t strings, size_t total, size_t most);

#endif
