/* What a protocol pays for memory: registering it, copying it and staging it. */
#ifndef UX_CANDIDATES_MEMORY_H
#define UX_CANDIDATES_MEMORY_H

#include "engine/candidates/needs.h"
#include "engine/candidates/probe.h"

ux_registration_t ux_registration_cost(const ux_probe_t *probe, uint64_t mds);

/* A copy between a buffer of UCX's own and one of the application's. */
ux_copy_t ux_copy_cost(const ux_probe_t *probe, unsigned own_type, unsigned buffer_type,
                       ux_copy_op_t op, bool staged);

/* The transport that would copy between a buffer and a fragment, or NULL. */
const ux_resource_t *ux_staging_copier(const ux_worker_t *worker, unsigned buffer_type,
                                       unsigned fragment_type);

/* Sets the probe's fragment and exposed memory, or says what is missing. */
ux_need_t ux_place_fragment(ux_probe_t *probe, ux_mem_type_t type);

#endif
