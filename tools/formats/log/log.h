/* What UCX printed under UCX_PROTO_INFO, recovered from users' logs. docs/import.md has the rules.
 */
#ifndef UX_FORMATS_LOG_LOG_H
#define UX_FORMATS_LOG_LOG_H

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "engine/base/strings.h"
#include "policies/log/log.h"

#include <stdio.h>

#define UX_LOG_MAX_LINE (4 * UX_MIB)
#define UX_LOG_MAX_KEPT (36 * UX_MIB) /* distinct tables, messages and processes, together */
#define UX_LOG_MAX_PROBLEMS 1000      /* that are listed; all are counted */

typedef struct ux_read_progress {
    /* Called for each block of a file, unless NULL. The total of a pipe is 0. */
    void (*show)(uint64_t bytes, uint64_t total, void *user);
    void *user;
} ux_read_progress_t;

/* Streams the files; "-" is standard input. */
ux_status_t ux_log_read_files(ux_arena_t *arena, const char *const *paths, size_t count,
                              ux_read_progress_t progress, ux_log_t *log, ux_error_t *error);

/* A log in a file; or in memory, where `name` is only for messages. */
typedef struct ux_log_source {
    const char *name;
    const char *bytes; /* NULL for a file */
    size_t size;
} ux_log_source_t;

ux_status_t ux_log_read_sources(ux_arena_t *arena, const ux_log_source_t *sources, size_t count,
                                ux_read_progress_t progress, ux_log_t *log, ux_error_t *error);

bool ux_log_has_rows(const ux_log_t *log);

/* "2 torn lines (a.log, line 7, 9)", for each kind of problem that it has. Takes NULL. */
ux_strings_t ux_log_damage(ux_arena_t *arena, const ux_log_t *log);

/* How to make UCX print its tables. */
extern const char ux_log_advice[];

#endif
