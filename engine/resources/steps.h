/* The first steps of ux_worker_create, in order. Each fills in its part of the worker. */
#ifndef UX_RESOURCES_STEPS_H
#define UX_RESOURCES_STEPS_H

#include "engine/resources/profile.h"
#include "engine/resources/worker.h"
#include "engine/settings/settings.h"

/* The caller's parameters. UX_FINDING for values that parse, but that ucp_init refuses. */
ux_status_t ux_apply_parameters(ux_arena_t *arena, ux_worker_t *worker, const ux_caller_t *caller,
                                ux_error_t *error);

/* Domains, resources and outcomes. UX_FINDING if the settings leave nothing usable. */
ux_status_t ux_select_resources(ux_arena_t *arena, ux_worker_t *worker,
                                ux_iface_outcome_t *outcomes, ux_error_t *error);

/* The maps of domains by memory type, the registration cache and the allocators. */
ux_status_t ux_map_memory(ux_arena_t *arena, ux_worker_t *worker, ux_error_t *error);

/* Unified mode: closes each interface that another on its device makes redundant. */
void ux_close_outdone(ux_worker_t *worker, ux_iface_outcome_t *outcomes);

/* What UCP tells UCT that it needs: GPU memory is copied with puts and gets, whatever the features.
 */
static inline bool ux_uses_rma(const ux_worker_t *worker)
{
    return (worker->features & UX_FEATURE_RMA) != 0 || worker->detect_md_count > 0;
}

static inline bool ux_may_put(const ux_worker_t *worker)
{
    return ux_uses_rma(worker) || ux_setting_is(worker->settings, "RNDV_SCHEME", "put_zcopy");
}

#endif
