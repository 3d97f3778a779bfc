/* A set of numbers that takes room only between its lowest and its highest. */
#ifndef UX_LOG_BITMAP_H
#define UX_LOG_BITMAP_H

#include "engine/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Zero-initialise. */
typedef struct ux_bitmap {
    uint64_t *words;
    size_t first_word, word_count;
    size_t count; /* of members */
} ux_bitmap_t;

/* Returns how many bytes it took from the arena. */
size_t ux_bitmap_add(ux_arena_t *arena, ux_bitmap_t *set, size_t number);

bool ux_bitmap_has(const ux_bitmap_t *set, size_t number);

/* The lowest member that is at least `from`; SIZE_MAX if there is none. */
size_t ux_bitmap_next(const ux_bitmap_t *set, size_t from);

#endif
