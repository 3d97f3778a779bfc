/* A short text that is cut where UCX's fixed buffers cut it. */
#ifndef UX_SELECTION_PHRASE_H
#define UX_SELECTION_PHRASE_H

#include "engine/base/arena.h"
#include "engine/base/numbers.h"

#include <string.h>

enum {
    UX_PHRASE_LIMIT = 127
};

typedef struct ux_phrase {
    size_t length;
    char text[UX_PHRASE_LIMIT + 1];
} ux_phrase_t;

static inline void ux_say_part(ux_phrase_t *phrase, const char *text, size_t length)
{
    length = UX_MIN(length, UX_PHRASE_LIMIT - phrase->length);
    memcpy(phrase->text + phrase->length, text, length);
    phrase->length += length;
}

static inline void ux_say(ux_phrase_t *phrase, const char *text)
{
    ux_say_part(phrase, text, strlen(text));
}

static inline void ux_say_number(ux_phrase_t *phrase, unsigned number)
{
    char digits[10];
    size_t start = sizeof(digits);
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    ux_say_part(phrase, digits + start, sizeof(digits) - start);
}

/* Without trailing spaces, which a printed table cannot show. */
static inline const char *ux_phrase_keep(ux_arena_t *arena, ux_phrase_t *phrase, size_t limit)
{
    size_t length = UX_MIN(phrase->length, limit);
    while (length > 0 && phrase->text[length - 1] == ' ') {
        length--;
    }
    phrase->text[length] = '\0';
    return ux_copy(arena, phrase->text, length + 1);
}

#endif
