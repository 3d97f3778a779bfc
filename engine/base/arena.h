/* Region allocation: every stage allocates from an arena, and the caller frees it in one go. */
#ifndef UX_BASE_ARENA_H
#define UX_BASE_ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ux_arena_block ux_arena_block_t;

/*
 * Zero-initialise, then set `exhausted`. A failed allocation jumps there, so callers never check
 * for NULL; nothing leaks, since the arena owns all that was built. With no jump target, a failed
 * allocation calls ux_out_of_memory.
 */
typedef struct ux_arena {
    char *next;
    char *end;
    ux_arena_block_t *blocks;
    ux_arena_block_t *spare;
    struct ux_cleanup *cleanups;
    jmp_buf *exhausted;
    void (*watcher)(const char *unit, uint64_t done, uint64_t total); /* see progress.h; or NULL */
} ux_arena_t;

/* Zeroed memory, aligned for any type. */
void *ux_alloc(ux_arena_t *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *ux_alloc_uninit(ux_arena_t *arena, size_t size) __attribute__((returns_nonnull));
void *ux_copy(ux_arena_t *arena, const void *data, size_t size) __attribute__((returns_nonnull));
char *ux_strdup(ux_arena_t *arena, const char *text) __attribute__((returns_nonnull));
char *ux_strdup_or_null(ux_arena_t *arena, const char *text);
char *ux_strndup(ux_arena_t *arena, const char *text, size_t max) __attribute__((returns_nonnull));
char *ux_format(ux_arena_t *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
char *ux_vformat(ux_arena_t *arena, const char *format, va_list args)
    __attribute__((format(printf, 2, 0), returns_nonnull));

/* The array, moved if need be, with zeroed room for one more item. Only for UX_APPEND's arrays. */
void *ux_grow(ux_arena_t *arena, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Runs when the arena is reset or freed, so that a failed allocation leaks nothing else either. */
void ux_arena_defer(ux_arena_t *arena, void (*clean)(void *), void *data);

/* An arena to reset often, which is freed with its parent at the latest. */
ux_arena_t *ux_arena_child(ux_arena_t *parent) __attribute__((returns_nonnull));

/* What a failed allocation does; for one that failed inside another library. */
_Noreturn void ux_arena_give_up(const ux_arena_t *arena);

/* Aborts, unless the program defines its own. */
_Noreturn void ux_out_of_memory(void);

/* Where arenas get their blocks: malloc and free, unless the program defines its own. */
void *ux_block_take(size_t size);
void ux_block_give_back(void *block);

/* Drops all allocations but keeps their memory for reuse. */
void ux_arena_reset(ux_arena_t *arena);
void ux_arena_free(ux_arena_t *arena);

#define UX_NEW(arena, type) ((type *)ux_alloc(arena, 1, sizeof(type)))
#define UX_NEW_ARRAY(arena, type, count) ((type *)ux_alloc(arena, count, sizeof(type)))

/* A pointer to a new zeroed last item of an array that started as NULL with a count of 0. */
#define UX_APPEND(arena, items, count) \
    ((items) = ux_grow(arena, items, count, sizeof(*(items))), &(items)[(count)++])

#endif
