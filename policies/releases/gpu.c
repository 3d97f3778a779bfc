#include "policies/releases/gpu.h"

#include "engine/uct/uct.h"

#define PROFILE(id)                                                                               \
    [id] = {                                                                                      \
        .distinct_instances = (id) >= UX_1_22_0,                                                  \
        .takes_direct_path = (id) >= UX_1_20_0,                                                   \
        .detects_vmm = (id) >= UX_1_18_0,                                                         \
        .copy_accesses_host = (id) >= UX_1_19_0,                                                  \
        .copy_refuses_host_to_host = (id) >= UX_1_19_0,                                           \
        .copy_directional_bandwidth = (id) >= UX_1_18_1,                                          \
        .ipc_md_flags = ((id) >= UX_1_19_0 ? UX_MD_MEMTYPE_COPY : 0) |                            \
                        ((id) >= UX_1_21_0 ? UX_MD_RKEY_PTR : 0),                                 \
        .ipc_caps = (id) >= UX_1_20_0 ? UX_CAP_DEVICE_EP : 0,                                     \
        .ipc_newest_major = (id) >= UX_1_18_1 ? 10 : 9,                                           \
        .ipc_tunable_times = (id) >= UX_1_19_0,                                                   \
        .ipc_max_streams = (id) >= UX_1_20_0 ? 128 : 0,                                           \
        .ipc_within_process = (id) == UX_1_21_0,                                                  \
        .ipc_maps_own_memory = (id) >= UX_1_20_0,                                                 \
        .ipc_posix_handles = (id) >= UX_1_22_0,                                                   \
        .mnnvl = (id) >= UX_1_19_0   ? UX_MNNVL_IF_IN_DOMAIN                                      \
                 : (id) >= UX_1_18_0 ? UX_MNNVL_IF_REGISTERED                                     \
                                     : UX_MNNVL_NEVER,                                            \
        .ipc_key_size = (id) == UX_1_17_0 ? 112 : ((id) == UX_1_18_1 ? 200 : 192),                \
        .ipc_key_size_without_fabric = (id) <= UX_1_18_0 ? 112 : ((id) == UX_1_18_1 ? 128 : 120), \
        .ipc_key_namespace_size = (id) >= UX_1_21_0 ? 8 : 0,                                      \
        .ipc_address_namespace_size = (id) >= UX_1_22_0 ? 4 : 0,                                  \
        .gdr_own_cache = (id) >= UX_1_18_0,                                                       \
        .gdr_reports_cost = (id) >= UX_1_19_0,                                                    \
        .gdr_tunable = (id) >= UX_1_18_0,                                                         \
        .rocm_copy_accesses_host = (id) >= UX_1_21_0,                                             \
    }

const ux_gpu_profile_t ux_gpu_profiles[UX_RELEASE_COUNT] = {UX_EACH_RELEASE(PROFILE)};
