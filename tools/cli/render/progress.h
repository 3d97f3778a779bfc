/*
 * Progress on standard error, once a command has run for a while: a bar on a terminal, and in a log
 * a line now and then. UCXPLAIN_PROGRESS gives the seconds to wait, or is "never".
 */
#ifndef UX_CLI_RENDER_PROGRESS_H
#define UX_CLI_RENDER_PROGRESS_H

#include "engine/base/error.h"
#include "engine/base/progress.h"

/* Starts the clock, and becomes the arena's watcher. */
ux_status_t ux_progress_watch(ux_arena_t *arena, const char *command, ux_error_t *error);

/* Takes any bar off the terminal. */
void ux_progress_erase(void);

#endif
