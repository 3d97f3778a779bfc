/* The part of lane selection that ucp_worker_create runs. */
#ifndef UX_LANES_WIREUP_H
#define UX_LANES_WIREUP_H

#include "engine/resources/worker.h"

/* Fills in copy_endpoints and config_count. UX_FINDING if one of them finds no transport. */
ux_status_t ux_connect_copy_endpoints(ux_arena_t *arena, ux_worker_t *worker, bool compact,
                                      ux_error_t *error);

#endif
