#include "policies/log/bitmap.h"

#include "engine/base/numbers.h"

#include <string.h>

#define WORD_BITS 64

static bool covers(const ux_bitmap_t *set, size_t word)
{
    return word >= set->first_word && word - set->first_word < set->word_count;
}

/* It at least doubles, so that adding takes constant time on average. */
static void extend(ux_arena_t *arena, ux_bitmap_t *set, size_t word)
{
    size_t first = set->word_count > 0 ? set->first_word : word;
    size_t end = first + set->word_count;
    if (word < first) {
        first = word - UX_MIN(word, set->word_count);
    } else {
        end = word + 1 + set->word_count;
    }
    uint64_t *words = UX_NEW_ARRAY(arena, uint64_t, end - first);
    if (set->word_count > 0) {
        memcpy(words + (set->first_word - first), set->words, set->word_count * sizeof(*words));
    }
    *set = (ux_bitmap_t){words, first, end - first, set->count};
}

size_t ux_bitmap_add(ux_arena_t *arena, ux_bitmap_t *set, size_t number)
{
    size_t taken = 0;
    if (!covers(set, number / WORD_BITS)) {
        extend(arena, set, number / WORD_BITS);
        taken = set->word_count * sizeof(*set->words);
    }
    set->count += !ux_bitmap_has(set, number);
    set->words[number / WORD_BITS - set->first_word] |= UX_BIT(number % WORD_BITS);
    return taken;
}

bool ux_bitmap_has(const ux_bitmap_t *set, size_t number)
{
    return covers(set, number / WORD_BITS) &&
           (set->words[number / WORD_BITS - set->first_word] & UX_BIT(number % WORD_BITS)) != 0;
}

size_t ux_bitmap_next(const ux_bitmap_t *set, size_t from)
{
    from = UX_MAX(from, set->first_word * WORD_BITS);
    for (size_t word = from / WORD_BITS; covers(set, word); from = ++word * WORD_BITS) {
        const uint64_t rest = set->words[word - set->first_word] >> from % WORD_BITS;
        if (rest != 0) {
            return from + (size_t)__builtin_ctzll(rest);
        }
    }
    return SIZE_MAX;
}
