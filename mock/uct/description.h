/* What mock UCT shows to one process, and the JSON file that carries it there. */
#ifndef UX_MOCK_DESCRIPTION_H
#define UX_MOCK_DESCRIPTION_H

#include "engine/base/error.h"
#include "engine/settings/settings.h"
#include "engine/uct/uct.h"

/* Environment variables: the path of the file, and the name of the process's node. */
#define UX_MOCK_FILE_VARIABLE "UCXPLAIN_MOCK"
#define UX_MOCK_NODE_VARIABLE "UCXPLAIN_MOCK_NODE"

/* If set, every operation on another process is first refused, as under load. */
#define UX_MOCK_BUSY_VARIABLE "UCXPLAIN_MOCK_BUSY"

/* A buffer of one memory type. */
typedef struct ux_mock_buffer {
    bool exists;
    ux_buffer_t seen_by[UX_PEER_COUNT]; /* they differ only in the keys that fail to open */
} ux_mock_buffer_t;

typedef struct ux_mock_description {
    const char *release; /* as the UCX that may run on it reports itself */
    const char *layouts; /* the modelled release whose structures that UCX has */
    ux_cpu_identity_t cpu;
    ux_uct_t uct;
    ux_mock_buffer_t buffers[UX_MEM_COUNT];     /* the application's own */
    ux_mock_buffer_t allocations[UX_MEM_COUNT]; /* those that UCX allocates */
} ux_mock_description_t;

ux_status_t ux_mock_description_write(const ux_mock_description_t *description, int fd,
                                      ux_error_t *error);
ux_status_t ux_mock_description_read(ux_arena_t *arena, const char *path,
                                     ux_mock_description_t *description, ux_error_t *error);

#endif
