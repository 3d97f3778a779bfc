/* Which domains a particular buffer is registered with, given where its device sits. */
#include "engine/resources/score.h"
#include "engine/resources/worker.h"
#include "engine/settings/settings.h"

#include <string.h>

bool ux_devices_are_siblings(const ux_topology_t *topology, unsigned a, unsigned b)
{
    return a < topology->device_count && b < topology->device_count &&
           ux_serves_directly(topology->devices, a, b);
}

bool ux_device_reaches(const ux_topology_t *topology, unsigned device, unsigned memory)
{
    return device >= topology->device_count || memory >= topology->device_count ||
           ux_may_serve(topology->devices, device, memory);
}

/* Models ucs_topo_distance_cmp. */
int ux_distance_compare(ux_distance_t a, ux_distance_t b)
{
    const int order = ux_score_compare(a.latency, b.latency);
    return order != 0 ? order : ux_score_compare(b.bandwidth, a.bandwidth);
}

static bool all_reach(const ux_topology_t *topology, uint64_t devices, unsigned memory)
{
    UX_FOR_EACH_BIT (device, devices) {
        if (!ux_device_reaches(topology, device, memory)) {
            return false;
        }
    }
    return true;
}

/* A NIC's domain can also have resources that are named after, and placed at, the GPUs they serve.
 */
static uint64_t nics_of(const ux_worker_t *worker, unsigned md)
{
    uint64_t nics = 0;
    UX_FOR_EACH_MEMBER (index, worker->domains[md].resources) {
        const ux_iface_t *iface = worker->resources[index].iface;
        if (iface->sys_dev < 64 && strncmp(iface->device, "cuda", 4) != 0) {
            nics |= UX_BIT(iface->sys_dev);
        }
    }
    return nics;
}

static ux_distance_t nearest_of(const ux_topology_t *topology, uint64_t devices, unsigned memory)
{
    ux_distance_t nearest = {INFINITY, 0};
    UX_FOR_EACH_BIT (device, devices) {
        const ux_distance_t distance = ux_distance(topology, memory, device);
        if (ux_distance_compare(distance, nearest) < 0) {
            nearest = distance;
        }
    }
    return nearest;
}

/* The nearest of these domains; of equally near ones, the first by name. */
static unsigned nearest_md(const ux_worker_t *worker, uint64_t mds, const ux_distance_t *distances)
{
    unsigned best = (unsigned)__builtin_ctzll(mds);
    UX_FOR_EACH_BIT (md, mds) {
        const int order = ux_distance_compare(distances[md], distances[best]);
        if (order < 0 || (order == 0 && strcmp(worker->domains[md].attr->name,
                                               worker->domains[best].attr->name) < 0)) {
            best = md;
        }
    }
    return best;
}

/* Models ucp_context_select_reg_mds. */
uint64_t ux_worker_nearest_mds(const ux_worker_t *worker, uint64_t mds, unsigned sys_dev)
{
    const uint64_t limit = worker->max_hca_per_gpu;
    if (limit == UX_SIZE_INF) {
        return mds;
    }
    const ux_topology_t *topology = &worker->uct->topology;
    ux_distance_t distances[UX_MAX_MDS];
    uint64_t left = 0;
    UX_FOR_EACH_BIT (md, mds) {
        const uint64_t nics = nics_of(worker, md);
        distances[md] = nearest_of(topology, nics, sys_dev);
        left |= all_reach(topology, nics, sys_dev) ? UX_BIT(md) : 0;
    }

    /* "auto" takes all that are as near as the nearest. */
    uint64_t chosen = 0;
    for (uint64_t count = 0; left != 0 && count < limit; count++) {
        const unsigned md = nearest_md(worker, left, distances);
        if (limit == UX_SIZE_AUTO && chosen != 0 &&
            ux_distance_compare(distances[md], distances[__builtin_ctzll(chosen)]) != 0) {
            break;
        }
        chosen |= UX_BIT(md);
        left &= ~UX_BIT(md);
    }
    return chosen;
}

static bool takes_buffer(const ux_worker_t *worker, unsigned md, const ux_buffer_t *buffer)
{
    const ux_domain_t *domain = &worker->domains[md];
    if (worker->gva_mds[buffer->type] & UX_BIT(md)) {
        return true;
    }
    const bool through_dmabuf =
        (worker->dmabuf_types & UX_BIT(buffer->type)) && (worker->dmabuf_reg_mds & UX_BIT(md));
    return ux_has_all(buffer->flags, domain->attr->required_mem_flags) &&
           (buffer->unregistrable_mds & UX_BIT(domain->uct_index)) == 0 &&
           (!through_dmabuf ||
            all_reach(&worker->uct->topology, domain->sys_devices, buffer->sys_dev));
}

/* Models ucp_memh_register_internal. */
uint64_t ux_worker_registering_mds(const ux_worker_t *worker, const ux_buffer_t *buffer)
{
    uint64_t mds = worker->reg_mds[buffer->type];
    if (buffer->type == UX_MEM_CUDA && buffer->sys_dev != UX_NO_DEVICE) {
        mds = (mds & ~worker->network_mds) |
              ux_worker_nearest_mds(worker, mds & worker->network_mds, buffer->sys_dev);
    }
    UX_FOR_EACH_BIT (md, mds) {
        if (!takes_buffer(worker, md, buffer)) {
            mds &= ~UX_BIT(md);
        }
    }
    return mds;
}

uint64_t ux_worker_failing_mds(const ux_worker_t *worker, const ux_buffer_t *buffer)
{
    uint64_t mds = 0;
    UX_FOR_EACH_BIT (md, buffer->failing_mds ? ux_worker_registering_mds(worker, buffer) : 0) {
        mds |= (buffer->failing_mds >> worker->domains[md].uct_index & 1) << md;
    }
    return mds;
}

/* Paging makes a domain claim a type, but UCX pages only when told to, and only managed memory. */
uint64_t ux_worker_vain_mds(const ux_worker_t *worker, ux_mem_type_t type)
{
    uint64_t mds = 0;
    UX_FOR_EACH_BIT (md, worker->reg_mds[type]) {
        const ux_md_t *attr = worker->domains[md].attr;
        mds |= (uint64_t)((attr->reg_types & attr->unpinned_types) >> type & 1) << md;
    }
    mds &= worker->dmabuf_types & UX_BIT(type) ? ~worker->dmabuf_reg_mds : UINT64_MAX;
    if (mds == 0 || (type != UX_MEM_CUDA_MANAGED && type != UX_MEM_ROCM_MANAGED)) {
        return mds;
    }
    const bool pages = ux_setting_bitmap(worker->settings, "REG_NONBLOCK_MEM_TYPES") & UX_BIT(type);
    return pages ? 0 : mds & ~worker->gva_mds[type];
}
