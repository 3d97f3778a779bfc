/* Sets of up to 128 resources of a worker, or entries of an address. */
#ifndef UX_RESOURCES_SET_H
#define UX_RESOURCES_SET_H

#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 ux_set_t;

#define UX_SET_ALL (~(ux_set_t)0)

static inline ux_set_t ux_set_of(unsigned member)
{
    return (ux_set_t)1 << member;
}

static inline bool ux_set_has(ux_set_t set, unsigned member)
{
    const uint64_t half = (uint64_t)(member < 64 ? set : set >> 64);
    return (half >> (member % 64) & 1) != 0;
}

/* The set must not be empty. */
static inline unsigned ux_set_first(ux_set_t set)
{
    const uint64_t low = (uint64_t)set;
    return (unsigned)(low != 0 ? __builtin_ctzll(low)
                               : 64 + __builtin_ctzll((uint64_t)(set >> 64)));
}

static inline unsigned ux_set_count(ux_set_t set)
{
    return (unsigned)(__builtin_popcountll((uint64_t)set) +
                      __builtin_popcountll((uint64_t)(set >> 64)));
}

/* Visits each member, lowest first. */
#define UX_FOR_EACH_MEMBER(member, set)                                        \
    for (ux_set_t member##_rest = (set), member;                               \
         member##_rest != 0 && ((member) = ux_set_first(member##_rest), true); \
         member##_rest &= member##_rest - 1)

#endif
