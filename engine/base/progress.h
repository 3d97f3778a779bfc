/*
 * How far long work is. The work counts, and whoever made its arena decides whether, when and how
 * to show that. An arena with no watcher, as the library's are, stays silent.
 */
#ifndef UX_BASE_PROGRESS_H
#define UX_BASE_PROGRESS_H

#include "engine/base/arena.h"

#include <stdint.h>

#define UX_UNKNOWN_TOTAL UINT64_MAX

/*
 * `unit` names the work, as in "nodes". It is over once `done` reaches `total`; until then, work
 * of another name is taken for a part of it. Call from one thread at a time.
 */
static inline void ux_progress(const ux_arena_t *arena, const char *unit, uint64_t done,
                               uint64_t total)
{
    if (arena->watcher != NULL) {
        arena->watcher(unit, done, total);
    }
}

/* Also for work that stops early, or pauses so that something can be printed. */
static inline void ux_progress_end(const ux_arena_t *arena, const char *unit)
{
    ux_progress(arena, unit, 0, 0);
}

#endif
