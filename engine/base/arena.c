#include "engine/base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 64 * 1024,
    FIRST_CAPACITY = 4
};

struct ux_arena_block {
    ux_arena_block_t *next;
    size_t size;
    alignas(max_align_t) char data[];
};

__attribute__((weak)) _Noreturn void ux_out_of_memory(void)
{
    abort();
}

__attribute__((weak)) void *ux_block_take(size_t size)
{
    return malloc(size);
}

__attribute__((weak)) void ux_block_give_back(void *block)
{
    free(block);
}

_Noreturn void ux_arena_give_up(const ux_arena_t *arena)
{
    if (arena->exhausted != NULL) {
        longjmp(*arena->exhausted, 1);
    }
    ux_out_of_memory();
}

static ux_arena_block_t *take_block(ux_arena_t *arena, size_t size)
{
    for (ux_arena_block_t **link = &arena->spare; *link != NULL; link = &(*link)->next) {
        ux_arena_block_t *block = *link;
        if (block->size >= size) {
            *link = block->next;
            return block;
        }
    }
    ux_arena_block_t *block = ux_block_take(sizeof(*block) + size);
    if (block == NULL) {
        ux_arena_give_up(arena);
    }
    block->size = size;
    return block;
}

void *ux_alloc_uninit(ux_arena_t *arena, size_t size)
{
    if (size > SIZE_MAX / 2) {
        ux_arena_give_up(arena);
    }
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (arena->next == NULL || size > (size_t)(arena->end - arena->next)) {
        ux_arena_block_t *block = take_block(arena, size > BLOCK_SIZE ? size : BLOCK_SIZE);
        block->next = arena->blocks;
        arena->blocks = block;
        arena->next = block->data;
        arena->end = block->data + block->size;
    }
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

void *ux_alloc(ux_arena_t *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) {
        ux_arena_give_up(arena);
    }
    return memset(ux_alloc_uninit(arena, total), 0, total);
}

void *ux_copy(ux_arena_t *arena, const void *data, size_t size)
{
    void *copy = ux_alloc_uninit(arena, size);
    return size == 0 ? copy : memcpy(copy, data, size);
}

char *ux_strdup(ux_arena_t *arena, const char *text)
{
    return ux_copy(arena, text, strlen(text) + 1);
}

char *ux_strdup_or_null(ux_arena_t *arena, const char *text)
{
    return text != NULL ? ux_strdup(arena, text) : NULL;
}

char *ux_strndup(ux_arena_t *arena, const char *text, size_t max)
{
    const size_t length = strnlen(text, max);
    char *copy = ux_alloc_uninit(arena, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *ux_vformat(ux_arena_t *arena, const char *format, va_list args)
{
    char short_text[256]; /* most are, and then need only one pass */
    va_list first;
    va_copy(first, args);
    const int length = vsnprintf(short_text, sizeof(short_text), format, first);
    va_end(first);
    if (length < 0) {
        ux_arena_give_up(arena);
    }
    const size_t size = (size_t)length + 1;
    if (size <= sizeof(short_text)) {
        return ux_copy(arena, short_text, size);
    }
    char *text = ux_alloc_uninit(arena, size);
    vsnprintf(text, size, format, args);
    return text;
}

char *ux_format(ux_arena_t *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = ux_vformat(arena, format, args);
    va_end(args);
    return text;
}

/* Capacity is implied by the count: the next power of two, and at least FIRST_CAPACITY. */
void *ux_grow(ux_arena_t *arena, void *items, size_t count, size_t size)
{
    if (count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)) {
        void *moved = ux_alloc_uninit(arena, size * (count == 0 ? FIRST_CAPACITY : count * 2));
        items = count == 0 ? moved : memcpy(moved, items, count * size);
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

typedef struct ux_cleanup {
    struct ux_cleanup *next;
    void (*clean)(void *);
    void *data;
} cleanup_t;

void ux_arena_defer(ux_arena_t *arena, void (*clean)(void *), void *data)
{
    arena->cleanups = ux_copy(arena, &(cleanup_t){arena->cleanups, clean, data}, sizeof(cleanup_t));
}

static void free_child(void *child)
{
    ux_arena_free(child);
}

ux_arena_t *ux_arena_child(ux_arena_t *parent)
{
    ux_arena_t *child = UX_NEW(parent, ux_arena_t);
    child->exhausted = parent->exhausted;
    child->watcher = parent->watcher;
    ux_arena_defer(parent, free_child, child);
    return child;
}

void ux_arena_reset(ux_arena_t *arena)
{
    for (; arena->cleanups != NULL; arena->cleanups = arena->cleanups->next) {
        arena->cleanups->clean(arena->cleanups->data);
    }
    while (arena->blocks != NULL) {
        ux_arena_block_t *block = arena->blocks;
        arena->blocks = block->next;
        block->next = arena->spare;
        arena->spare = block;
    }
    arena->next = arena->end = NULL;
}

void ux_arena_free(ux_arena_t *arena)
{
    ux_arena_reset(arena);
    while (arena->spare != NULL) {
        ux_arena_block_t *block = arena->spare;
        arena->spare = block->next;
        ux_block_give_back(block);
    }
}
