/* How the GPU transports differ between releases. */
#ifndef UX_RELEASES_GPU_H
#define UX_RELEASES_GPU_H

#include "policies/releases/releases.h"

#include <stdint.h>

/* What NVML must report before cuda_ipc offers to reach other nodes. */
typedef enum ux_mnnvl_rule {
    UX_MNNVL_NEVER,
    UX_MNNVL_IF_REGISTERED, /* any fabric manager will do, even that of a single board */
    UX_MNNVL_IF_IN_DOMAIN
} ux_mnnvl_rule_t;

typedef struct ux_gpu_profile {
    bool distinct_instances; /* GPUs that share a bus id are separate system devices */
    bool takes_direct_path;  /* a GPU can pair with a Data Direct NIC */
    bool detects_vmm;        /* otherwise VMM memory passes for host or managed memory */

    bool copy_accesses_host;
    bool copy_refuses_host_to_host;
    bool copy_directional_bandwidth; /* CUDA_COPY_BW has keys */

    uint64_t ipc_md_flags, ipc_caps; /* besides those of every release */
    unsigned ipc_newest_major;       /* later GPUs get the PCIe bandwidth */
    bool ipc_tunable_times;          /* CUDA_IPC_LAT and CUDA_IPC_OVERHEAD */
    unsigned ipc_max_streams;        /* a higher CUDA_IPC_MAX_STREAMS is refused; 0 for no limit */
    bool ipc_within_process;         /* without being asked to */
    bool ipc_maps_own_memory;        /* it needs no handle for memory of the same process */
    bool ipc_posix_handles;
    ux_mnnvl_rule_t mnnvl;
    /* Keys are smaller in a build whose CUDA toolkit predates fabric handles. */
    uint64_t ipc_key_size, ipc_key_size_without_fabric;
    uint64_t ipc_key_namespace_size, ipc_address_namespace_size; /* added in a PID namespace */

    bool gdr_own_cache; /* it keeps registrations itself, rather than leaving that to UCP */
    bool gdr_reports_cost;
    bool gdr_tunable; /* GDR_COPY_BW and GDR_COPY_LAT */

    bool rocm_copy_accesses_host;
} ux_gpu_profile_t;

extern const ux_gpu_profile_t ux_gpu_profiles[UX_RELEASE_COUNT];

#endif
