/* How the InfiniBand, RoCE and EFA transports differ between releases. */
#ifndef UX_RELEASES_RDMA_H
#define UX_RELEASES_RDMA_H

#include "engine/machine/nic.h"
#include "policies/releases/releases.h"

#include <stdint.h>

typedef enum ux_srd_level {
    UX_SRD_NONE,
    UX_SRD_MESSAGES, /* it neither reads nor writes, and does not say that it leaves the node */
    UX_SRD_RDMA
} ux_srd_level_t;

typedef struct ux_rdma_profile {
    uint64_t unknown_models;       /* mask of ux_nic_model_t; they get the verbs transports only */
    ux_lane_speed_t fastest_speed; /* a faster link is taken for this */
    bool separate_modules;         /* UCX_MODULES can leave out "mlx5"; verbs transports go first */
    bool direct_path_needs_port;   /* an adapter with no active port offers no direct path */
    uint8_t required_mem_flags;

    bool paging_without_devx;
    bool paging_types_without_devx; /* and UCX_IB_ODP_MEM_TYPES applies there too */
    bool paging_types;              /* UCX_IB_ODP_MEM_TYPES, and one key for all addresses */
    bool devx_dci_stops_old_paging; /* as RC queues made through DEVX do */
    bool reordering_stops_paging, reordering_stops_paging_without_devx;

    uint64_t common_caps, reliable_caps; /* besides those of every release */
    bool dc_checks_endpoints;
    bool dc_hybrid_hides_failures;
    bool short_needs_devx;   /* short messages go through the adapter's memory only under DEVX */
    bool overheads_may_auto; /* each key of SEND_OVERHEAD may be "auto" */
    bool path_bandwidths;
    ux_srd_level_t srd;
} ux_rdma_profile_t;

extern const ux_rdma_profile_t ux_rdma_profiles[UX_RELEASE_COUNT];

#endif
