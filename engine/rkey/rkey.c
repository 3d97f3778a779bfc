/* Models ucp_rkey_pack on the peer, then ucp_ep_rkey_unpack here. */
#include "engine/rkey/rkey.h"

#include "engine/address/lossy.h"
#include "engine/resources/profile.h"

/* A direct path bypasses the NIC's usual ordering, so a put to such memory needs a flush. */
static bool has_direct_path(const ux_worker_t *owner, uint64_t mds, unsigned sys_dev)
{
    UX_FOR_EACH_BIT (md, mds) {
        UX_FOR_EACH_BIT (device, owner->domains[md].sys_devices) {
            if (ux_devices_are_siblings(&owner->uct->topology, device, sys_dev)) {
                return true;
            }
        }
    }
    return false;
}

void ux_rkey_of_packed(const ux_endpoint_t *endpoint, const ux_buffer_t *buffer, uint64_t packed,
                       ux_rkey_t *rkey)
{
    const ux_worker_t *owner = endpoint->remote;
    *rkey = (ux_rkey_t){.mem_type = buffer->type};
    UX_FOR_EACH_BIT (md, packed & endpoint->reachable_mds) {
        if (buffer->unopenable_mds & UX_BIT(owner->domains[md].uct_index)) {
            rkey->unreachable_mds |= UX_BIT(md);
        }
    }
    rkey->mds = packed & endpoint->reachable_mds & ~rkey->unreachable_mds;

    const bool placed = rkey->mds != 0 && buffer->sys_dev != UX_NO_DEVICE &&
                        owner->release->wireup->keys_carry_device &&
                        endpoint->worker->release->wireup->keys_carry_device;
    rkey->sys_dev = placed ? buffer->sys_dev : UX_NO_DEVICE;
    rkey->flush = placed && has_direct_path(owner, packed, buffer->sys_dev);
    for (unsigned lane = 0; lane < endpoint->lane_count; lane++) {
        const unsigned device = endpoint->lanes[lane].remote_sys_dev;
        rkey->lane_distances[lane] =
            placed && device != UX_NO_DEVICE
                ? ux_lossy_distance(ux_distance(&owner->uct->topology, buffer->sys_dev, device))
                : endpoint->worker->uct->topology.none;
    }
}

void ux_rkey_of_registered(const ux_endpoint_t *endpoint, const ux_buffer_t *buffer,
                           ux_rkey_t *rkey)
{
    ux_rkey_of_packed(endpoint, buffer, ux_worker_registering_mds(endpoint->remote, buffer), rkey);
}

ux_status_t ux_rkey_of_allocated(const ux_endpoint_t *endpoint, const ux_buffer_t *allocation,
                                 ux_rkey_t *rkey, ux_error_t *error)
{
    const ux_worker_t *owner = endpoint->remote;
    const ux_mem_type_t type = allocation->type;
    const ux_allocator_t *allocator = &owner->allocators[type];
    if (!allocator->possible) {
        return ux_fail(error, UX_FINDING,
                       "the peer's ucp_mem_map cannot allocate %s memory: no method of "
                       "UCX_ALLOC_PRIO provides it with the transports in use",
                       ux_mem_type_names[type]);
    }
    ux_buffer_t buffer = *allocation;
    buffer.sys_dev = allocator->sys_dev;
    buffer.flags = allocator->flags;
    const uint64_t source = allocator->md != UX_NO_INDEX ? UX_BIT(allocator->md) : 0;
    ux_rkey_of_packed(endpoint, &buffer, source | ux_worker_registering_mds(owner, &buffer), rkey);
    return UX_OK;
}
