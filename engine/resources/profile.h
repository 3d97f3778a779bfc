/* What differs between releases in resources, addresses, lanes and remote keys. */
#ifndef UX_RESOURCES_PROFILE_H
#define UX_RESOURCES_PROFILE_H

#include <stdbool.h>
#include <stddef.h>

/* One transport that a UCX_TLS alias stands for. */
typedef struct ux_alias_member {
    const char *alias;
    const char *transport;
    bool auxiliary; /* the alias brings it in only for wireup and keepalive */
} ux_alias_member_t;

/* What a connected endpoint may do when the peer's wireup request leads it to other lanes. */
typedef enum ux_rewiring {
    UX_REWIRE_NEVER,
    UX_REWIRE_DISJOINT, /* swap all its endpoint-to-endpoint lanes for as many new ones */
    UX_REWIRE_FREELY
} ux_rewiring_t;

typedef struct ux_wireup_profile {
    unsigned wire_version; /* what its addresses announce; only protocol rules read it */

    const ux_alias_member_t *aliases;
    size_t alias_count;
    unsigned max_resources;
    bool portless_devices;        /* mlx5_0 names mlx5_0:1, and "all" is no longer a mere item */
    bool accelerators_are_usable; /* ucp_init is content with nothing but GPU transports */
    bool allocated_types_count;   /* as supported, even if nothing detects them */
    bool nonblocking_keeps_cache; /* a domain barred by REG_NONBLOCK_MEM_TYPES stays cacheable */
    bool no_rcache_clears_cache;  /* RCACHE_ENABLE=n empties the maps of cacheable domains */
    bool copy_assumes_rcache;     /* a copy through a cacheable domain crashes without one */
    bool copy_avoids_mapped_keys; /* copy endpoints leave out domains with RKEY_PTR */

    unsigned max_v1_md;         /* the highest domain index that a version 1 address holds */
    bool device_eps_have_paths; /* they count towards their device's paths in an address */

    unsigned max_lanes;
    bool lanes_need_registration; /* else a domain without keys only needs to access the memory */
    bool lanes_use_dmabuf;        /* registering through a dmabuf counts when lanes are chosen */
    bool rma_bw_always;           /* even when no setting leaves a use for those lanes */
    bool am_bw_skips_am_lane;     /* the AM lane counts as the first bandwidth lane */
    bool invalidation_only_for_rndv; /* RNDV_THRESH=inf lifts that need of the peer error mode */
    bool rails_stop_at_lane_limit;   /* the search stops there, or at the rails it had before */
    bool all_to_all;                 /* it understands CONNECT_ALL_TO_ALL, in a peer too */
    bool bandwidth_breaks_ties;      /* for the AM and keepalive lanes */
    bool rma_score_is_symmetric;     /* it rounds its own bandwidth as a version 2 address does */
    bool locality_by_device_type;    /* else by the INTER_NODE capability */
    bool bw_mds_need_keys;           /* rma_bw_mds leaves out domains without remote keys */
    ux_rewiring_t rewiring;

    bool keys_carry_device; /* ucp_rkey_pack includes the buffer's device and distances */
} ux_wireup_profile_t;

#endif
