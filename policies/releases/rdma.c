#include "policies/releases/rdma.h"

#include "engine/uct/uct.h"

#define PROFILE(id)                                                            \
    [id] = {                                                                   \
        .unknown_models = UX_BIT(UX_NIC_OTHER_MLX5) |                          \
                          ((id) < UX_1_18_0 ? UX_BIT(UX_NIC_CONNECTX_8) : 0) | \
                          ((id) < UX_1_19_0 ? UX_BIT(UX_NIC_CONNECTX_9) : 0),  \
        .fastest_speed = (id) >= UX_1_20_0 ? UX_SPEED_XDR : UX_SPEED_NDR,      \
        .separate_modules = (id) >= UX_1_18_0,                                 \
        .direct_path_needs_port = (id) >= UX_1_22_0,                           \
        .required_mem_flags = (id) >= UX_1_22_0 ? UX_MEM_FLAG_REGISTRABLE : 0, \
        .paging_without_devx = (id) >= UX_1_18_0,                              \
        .paging_types_without_devx = (id) >= UX_1_18_1,                        \
        .paging_types = (id) >= UX_1_18_0,                                     \
        .devx_dci_stops_old_paging = (id) >= UX_1_19_0,                        \
        .reordering_stops_paging = (id) >= UX_1_18_1,                          \
        .reordering_stops_paging_without_devx = (id) == UX_1_20_0,             \
        .common_caps = (id) >= UX_1_18_0 ? UX_CAP_INTER_NODE : 0,              \
        .reliable_caps = (id) >= UX_1_22_0 ? UX_CAP_PUT_AM_ORDER : 0,          \
        .dc_checks_endpoints = (id) == UX_1_17_0,                              \
        .dc_hybrid_hides_failures = (id) >= UX_1_19_0,                         \
        .short_needs_devx = (id) >= UX_1_22_0,                                 \
        .overheads_may_auto = (id) == UX_1_17_0,                               \
        .path_bandwidths = (id) >= UX_1_19_0,                                  \
        .srd = (id) >= UX_1_20_0   ? UX_SRD_RDMA                               \
               : (id) >= UX_1_19_0 ? UX_SRD_MESSAGES                           \
                                   : UX_SRD_NONE,                              \
    }

const ux_rdma_profile_t ux_rdma_profiles[UX_RELEASE_COUNT] = {UX_EACH_RELEASE(PROFILE)};
