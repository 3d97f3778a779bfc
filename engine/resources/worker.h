/* One process after ucp_init and ucp_worker_create: what UCP keeps of UCT, and its maps. */
#ifndef UX_RESOURCES_WORKER_H
#define UX_RESOURCES_WORKER_H

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "engine/resources/set.h"
#include "engine/scenario/scenario.h"
#include "engine/uct/uct.h"

struct ux_settings;

enum {
    UX_NO_INDEX = 255 /* no memory domain, resource or lane */
};

/* A memory domain that stays open. Every "md" index and map from here on counts only these. */
typedef struct ux_domain {
    const ux_md_t *attr;
    unsigned uct_index;   /* into ux_uct_t.mds */
    uint64_t sys_devices; /* of its resources */
    ux_set_t resources;
} ux_domain_t;

/* An interface that the settings allow. Its position is UCX's resource index. */
typedef struct ux_resource {
    const ux_iface_t *iface;
    const ux_md_t *md_attr;
    unsigned md;
    unsigned device; /* the same for all resources of one device */
    bool auxiliary;  /* it may carry only wireup and keepalive messages */
    /* The interface's own, worsened by to_memory, as the worker keeps them. */
    ux_line_t latency;
    ux_bandwidth_t bandwidth;
    ux_distance_t to_memory;   /* to host memory */
    ux_distance_t to_selected; /* to the device of UCX_SELECT_DISTANCE_MD */
} ux_resource_t;

/* The outcome of UCX allocating one memory type for itself, by UCX_ALLOC_PRIO. */
typedef struct ux_allocator {
    bool possible;
    unsigned md; /* UX_NO_INDEX if the memory comes from the system */
    unsigned sys_dev;
    uint8_t flags;
    bool overtaken; /* a large request is served earlier, from transparent huge pages */
} ux_allocator_t;

/* What became of one interface of ux_uct_t. */
typedef enum ux_iface_fate {
    UX_IFACE_USED,
    UX_IFACE_AUXILIARY,
    UX_IFACE_NOT_IN_TLS,
    UX_IFACE_NOT_IN_DEVICES,
    UX_IFACE_OVER_MD_LIMIT,
    UX_IFACE_OUTDONE /* unified mode keeps a better one on the same device */
} ux_iface_fate_t;

typedef struct ux_iface_outcome {
    uint8_t fate;       /* ux_iface_fate_t */
    uint8_t resource;   /* UX_NO_INDEX if the settings drop it */
    uint8_t outdone_by; /* a resource */
} ux_iface_outcome_t;

typedef struct ux_worker {
    const ux_release_t *release;
    const struct ux_settings *settings;
    const ux_uct_t *uct;

    /* The caller's parameters, after the settings that override them. */
    unsigned features;
    uint64_t num_eps;
    uint64_t ppn;
    uint64_t node_local_id;
    uint64_t penalised_eps; /* stands for num_eps wherever latency grows with endpoints */
    bool unified;
    uint64_t max_hca_per_gpu; /* UX_SIZE_INF where the release has no such limit */

    const ux_domain_t *domains;
    unsigned domain_count;
    const ux_resource_t *resources;
    unsigned resource_count;
    ux_set_t open;     /* all resources, unless unified mode closes some */
    ux_set_t scalable; /* they take num_eps endpoints */
    ux_set_t atomic;   /* chosen by UCX_ATOMIC_MODE */

    /* Maps of domains, by memory type. reg_mds includes those that register through dmabuf. */
    uint64_t reg_mds[UX_MEM_COUNT];
    uint64_t cache_mds[UX_MEM_COUNT];
    uint64_t gva_mds[UX_MEM_COUNT];
    uint64_t dmabuf_reg_mds;
    uint64_t network_mds;
    uint32_t dmabuf_types; /* memory types that some domain exports as a dmabuf */
    uint32_t
        detected_types; /* it takes an application's buffer of any other type for host memory */
    uint32_t supported_types; /* host, and those that some domain detects or allocates */
    unsigned detect_md_count; /* domains that detect memory other than host */
    bool rcache;
    ux_allocator_t allocators[UX_MEM_COUNT];

    /* The endpoints that copy each memory type to and from host memory; NULL if there is none. */
    const struct ux_endpoint *copy_endpoints[UX_MEM_COUNT];
    unsigned config_count; /* endpoint configurations that those have used up */

    const ux_iface_outcome_t *outcomes; /* one for each of uct->ifaces */
    const struct ux_address *address;
    const struct ux_lane_facts *lane_facts;
} ux_worker_t;

/* ucp_tl_iface_latency: a per-endpoint latency at the number of endpoints that UCX assumes. */
static inline double ux_worker_latency(const ux_worker_t *worker, ux_line_t latency)
{
    const uint64_t endpoints = latency.slope > 1e-15 ? worker->penalised_eps : worker->num_eps;
    return ux_line_at(latency, (double)endpoints);
}

/* ucp_tl_iface_bandwidth: this process's share, with no cap on the number of processes. */
static inline double ux_worker_bandwidth(const ux_worker_t *worker, ux_bandwidth_t bandwidth)
{
    return bandwidth.dedicated + bandwidth.shared / (double)worker->ppn;
}

/* A bandwidth no higher than a distance allows. */
static inline ux_bandwidth_t ux_bandwidth_capped(ux_bandwidth_t bandwidth, ux_distance_t distance)
{
    return (ux_bandwidth_t){UX_MIN(bandwidth.dedicated, distance.bandwidth),
                            UX_MIN(bandwidth.shared, distance.bandwidth)};
}

/* ucp_worker_iface_estimate_perf: UCT's estimate worsened by to_memory. False if UCT refuses. */
static inline bool ux_resource_estimate(const ux_resource_t *resource, ux_uct_op_t op,
                                        ux_mem_type_t local, ux_mem_type_t remote,
                                        ux_estimate_t *estimate)
{
    const ux_estimate_t *plain = ux_iface_estimate(resource->iface, op, local, remote);
    if (plain == NULL) {
        return false;
    }
    *estimate = *plain;
    estimate->latency.fixed += resource->to_memory.latency;
    estimate->bandwidth = ux_bandwidth_capped(plain->bandwidth, resource->to_memory);
    return true;
}

/* Whether UCX can run keepalive on it: built in, by checking endpoints, or by active messages. */
static inline bool ux_iface_keeps_alive(const ux_iface_t *iface)
{
    return ux_has_all(iface->caps, UX_CAP_CONNECT_TO_IFACE | UX_CAP_AM_BCOPY) ||
           ((iface->caps & UX_CAP_CONNECT_TO_EP) != 0 &&
            (iface->caps & (UX_CAP_EP_CHECK | UX_CAP_EP_KEEPALIVE)) != 0);
}

/* ucs_topo_is_reachable: whether a device can access memory on another. */
bool ux_device_reaches(const ux_topology_t *topology, unsigned device, unsigned memory);

/* ucs_topo_is_sibling: whether a direct path joins the two devices. */
bool ux_devices_are_siblings(const ux_topology_t *topology, unsigned a, unsigned b);

/* ucs_topo_distance_cmp: negative if `a` is the nearer. */
int ux_distance_compare(ux_distance_t a, ux_distance_t b);

/* Those of these network domains that UCX_MAX_HCA_PER_GPU lets register memory of this device. */
uint64_t ux_worker_nearest_mds(const ux_worker_t *worker, uint64_t mds, unsigned sys_dev);

/* Whether no open domain recognises GPU memory of this type, so that it passes for host memory. */
static inline bool ux_worker_overlooks(const ux_worker_t *worker, ux_mem_type_t type)
{
    return type != UX_MEM_HOST && type != UX_MEM_RDMA && !(worker->detected_types & UX_BIT(type));
}

/* The domains that ucp_mem_map registers the buffer with. */
uint64_t ux_worker_registering_mds(const ux_worker_t *worker, const ux_buffer_t *buffer);

/* The domains that claim memory of this type, and fail to register it. */
uint64_t ux_worker_vain_mds(const ux_worker_t *worker, ux_mem_type_t type);

/* Those that register the buffer, and then fail to pack a key for it. */
uint64_t ux_worker_failing_mds(const ux_worker_t *worker, const ux_buffer_t *buffer);

/* Why interface `index` of worker->uct is unused or auxiliary, or NULL if it is in full use. */
const char *ux_worker_explain_iface(ux_arena_t *arena, const ux_worker_t *worker, size_t index);

#endif
