#include "mock/uct/state.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ux_mock_state_t state;

void ux_mock_die(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("mock UCT: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    _exit(UX_UNAVAILABLE);
}

void *ux_mock_new(size_t size)
{
    void *memory = calloc(1, UX_MAX(size, 1));
    if (memory == NULL) {
        ux_mock_die("out of memory");
    }
    return memory;
}

/* By library rather than RTLD_NEXT, which misses a UCX that was loaded as a plug-in. */
void *ux_mock_real(const char *name)
{
    const char library[] = {'l', 'i', 'b', 'u', 'c', name[2], '.', 's', 'o', '.', '0', '\0'};
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    void *function = handle != NULL ? dlsym(handle, name) : NULL;
    if (function == NULL) {
        ux_mock_die("%s is not loaded, or has no %s", library, name);
    }
    dlclose(handle);
    return function;
}

static void load(void)
{
    static ux_arena_t arena;
    static ux_error_t error;

    const char *path = getenv(UX_MOCK_FILE_VARIABLE);
    if (path == NULL) {
        ux_mock_die("%s is not set; start the program with `ucxplain mock`", UX_MOCK_FILE_VARIABLE);
    }
    if (ux_mock_description_read(&arena, path, &state.shown, &error) != UX_OK) {
        ux_mock_die("%s", error.message);
    }
    state.abi = *ux_abi_nearest(state.shown.layouts);

    const char *node = getenv(UX_MOCK_NODE_VARIABLE);
    state.node = ux_strdup(&arena, node != NULL ? node : "");
    state.busy = getenv(UX_MOCK_BUSY_VARIABLE) != NULL;
}

const ux_mock_state_t *ux_mock_state(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return &state;
}
