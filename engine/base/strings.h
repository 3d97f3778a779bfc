/* A growing list of strings. */
#ifndef UX_BASE_STRINGS_H
#define UX_BASE_STRINGS_H

#include "engine/base/arena.h"
#include "engine/base/numbers.h"

typedef struct ux_strings {
    const char **items;
    size_t count;
} ux_strings_t;

void ux_strings_add(ux_arena_t *arena, ux_strings_t *strings, const char *text);
void ux_strings_addf(ux_arena_t *arena, ux_strings_t *strings, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void ux_strings_add_once(ux_arena_t *arena, ux_strings_t *strings, const char *text);
bool ux_strings_have(const ux_strings_t *strings, const char *text);
char *ux_strings_join(ux_arena_t *arena, const ux_strings_t *strings, const char *separator);

/* Empty pieces are kept. */
ux_strings_t ux_strings_split(ux_arena_t *arena, const char *text, char separator);

/* "a, b and 3 more": at most `most` of these, which are the first of `total`. */
const char *ux_strings_some(ux_arena_t *arena, ux_strings_t strings, size_t total, size_t most);

#endif
