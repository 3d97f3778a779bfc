/* What lane selection needs to know of one worker, whoever the peer is. */
#ifndef UX_LANES_FACTS_H
#define UX_LANES_FACTS_H

#include "engine/resources/worker.h"

typedef struct ux_lane_facts {
    const uint32_t *met;        /* for each resource, a mask of ux_lane_condition_t */
    const ux_set_t *transports; /* the resources of each transport */
    unsigned transport_count;

    /* Open resources, by memory type. */
    ux_set_t accessing[UX_MEM_COUNT]; /* their domain reads and writes it directly */
    ux_set_t moving[UX_MEM_COUNT];    /* they can put and get it */
    ux_set_t allocating[UX_MEM_COUNT];

    unsigned eager_rails, rndv_rails, rma_rails;
    double max_ratio;  /* UCX_MULTI_LANE_MAX_RATIO */
    double path_ratio; /* UCX_MULTI_PATH_RATIO */
    bool all_to_all;

    /* What UCX_RNDV_SCHEME asks of bandwidth lanes, and whether it has a use for them. */
    uint32_t scheme_needs;
    unsigned scheme_peer_needs;
    bool scheme_is_auto;
    bool scheme_uses_rma;
} ux_lane_facts_t;

const ux_lane_facts_t *ux_lane_facts_gather(ux_arena_t *arena, const ux_worker_t *worker);

#endif
