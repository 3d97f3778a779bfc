#include "mock/cuda/driver/facts.h"

#include "mock/cuda/spec.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static ux_arena_t arena;
static ux_double_facts_t facts;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value != NULL ? value : "";
}

/* As in the real driver, the list ends at the first entry that names no GPU. */
static void list_visible(const char *list)
{
    while ((size_t)facts.visible_count < facts.gpu_count) {
        unsigned long index = (unsigned long)facts.visible_count;
        if (list != NULL) {
            char *end;
            index = strtoul(list, &end, 10);
            if (end == list || index >= facts.gpu_count) {
                return;
            }
            list = end + (*end == ',');
        }
        facts.visible[facts.visible_count++] = (unsigned)index;
    }
}

static void read_facts(void)
{
    ux_error_t error;
    ux_status_t status =
        ux_double_parse(&arena, variable(UX_DOUBLE_GPUS), &facts.gpus, &facts.gpu_count, &error);
    if (status == UX_OK && facts.gpu_count > UX_MAX_GPUS) {
        status = ux_fail(&error, UX_BAD_INPUT, "more than %d GPUs", UX_MAX_GPUS);
    }
    if (status != UX_OK) {
        fprintf(stderr, "CUDA double: %s: %s\n", UX_DOUBLE_GPUS, error.message);
        _exit((int)status);
    }
    list_visible(getenv("CUDA_VISIBLE_DEVICES"));
    facts.node = ux_double_hash(variable(UX_DOUBLE_NODE));
    facts.imex = getenv(UX_DOUBLE_IMEX) != NULL;
}

const ux_double_facts_t *ux_double_facts(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_facts);
    return &facts;
}

const ux_gpu_t *ux_double_gpu(int ordinal)
{
    const ux_double_facts_t *known = ux_double_facts();
    return ordinal >= 0 && ordinal < known->visible_count ? &known->gpus[known->visible[ordinal]]
                                                          : NULL;
}

uint64_t ux_double_hash(const char *text)
{
    uint64_t hash = 0;
    for (; *text != '\0'; text++) {
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    }
    return hash;
}
