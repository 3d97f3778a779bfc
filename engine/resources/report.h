/* Text for when UCX would give up: one line for each transport, with the reason. */
#ifndef UX_RESOURCES_REPORT_H
#define UX_RESOURCES_REPORT_H

#include "engine/resources/worker.h"

/* Why interface `index` of the worker's ux_uct_t does not help. Never NULL. */
typedef const char *ux_reason_fn(ux_arena_t *arena, const void *context, size_t index);

/*
 * Lines that each start with a newline. Devices of one transport with one reason share a line, and
 * transports that UCX_TLS asks for but the machine lacks come last.
 */
const char *ux_report_transports(ux_arena_t *arena, const ux_worker_t *worker, ux_reason_fn *reason,
                                 const void *context);

/* "UCX_NAME=value", as it is in force. */
const char *ux_worker_quote_setting(ux_arena_t *arena, const ux_worker_t *worker, const char *name);

/* Why the worker has no open resource of this transport. */
const char *ux_worker_explain_transport(ux_arena_t *arena, const ux_worker_t *worker,
                                        const char *transport);

#endif
