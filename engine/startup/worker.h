/* Starting a worker, which takes its resources, its address and the lanes that copy GPU memory. */
#ifndef UX_STARTUP_WORKER_H
#define UX_STARTUP_WORKER_H

#include "engine/resources/worker.h"

/*
 * UX_FINDING, with UCX's verdict, if ucp_init or ucp_worker_create would fail. The worker keeps
 * pointers to the settings and to `uct`.
 */
ux_status_t ux_worker_create(ux_arena_t *arena, const ux_release_t *release,
                             const struct ux_settings *settings, const ux_uct_t *uct,
                             const ux_caller_t *caller, const ux_worker_t **worker,
                             ux_error_t *error);

#endif
