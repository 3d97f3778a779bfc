#ifndef UX_STARTUP_ATOMICS_H
#define UX_STARTUP_ATOMICS_H

#include "engine/resources/worker.h"

/* The resources that this worker offers for atomics. */
ux_set_t ux_choose_atomics(const ux_worker_t *worker);

#endif
