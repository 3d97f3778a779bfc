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

/* The key as it is unpacked, still with no device and no distances. */
static void unpack(const ux_endpoint_t *endpoint, const ux_buffer_t *buffer, uint64_t packed,
                   ux_rkey_t *rkey)
{
    *rkey = (ux_rkey_t){.mem_type = buffer->type, .sys_dev = UX_NO_DEVICE};
    UX_FOR_EACH_BIT (md, packed & endpoint->reachable_mds) {
        if (buffer->unopenable_mds & UX_BIT(endpoint->remote->domains[md].uct_index)) {
            rkey->unreachable_mds |= UX_BIT(md);
        }
    }
    rkey->mds = packed & endpoint->reachable_mds & ~rkey->unreachable_mds;
    for (unsigned lane = 0; lane < endpoint->lane_count; lane++) {
        rkey->lane_distances[lane] = endpoint->worker->uct->topology.none;
    }
}

static void name_device(const ux_worker_t *owner, const ux_buffer_t *buffer, uint64_t packed,
                        ux_rkey_t *rkey)
{
    rkey->sys_dev = buffer->sys_dev;
    rkey->flush = owner->release->wireup->keys_carry_device &&
                  has_direct_path(owner, packed, buffer->sys_dev);
}

/* From the buffer to those lanes that end on one of the owner's `devices`. */
static void add_distances(const ux_endpoint_t *endpoint, const ux_buffer_t *buffer,
                          uint64_t devices, ux_rkey_t *rkey)
{
    const ux_topology_t *topology = &endpoint->remote->uct->topology;
    for (unsigned lane = 0; lane < endpoint->lane_count; lane++) {
        const unsigned device = endpoint->lanes[lane].remote_sys_dev;
        if (device != UX_NO_DEVICE &&
            (devices == UINT64_MAX || (device < 64 && (devices >> device & 1)))) {
            rkey->lane_distances[lane] =
                ux_lossy_distance(ux_distance(topology, buffer->sys_dev, device));
        }
    }
}

static void of_mapping(const ux_endpoint_t *endpoint, const ux_buffer_t *buffer, uint64_t packed,
                       ux_rkey_t *rkey)
{
    unpack(endpoint, buffer, packed, rkey);
    if (rkey->mds != 0 && buffer->sys_dev != UX_NO_DEVICE &&
        endpoint->remote->release->wireup->keys_carry_device && endpoint->remote_version != 0 &&
        endpoint->worker->release->wireup->keys_carry_device) {
        name_device(endpoint->remote, buffer, packed, rkey);
        add_distances(endpoint, buffer, UINT64_MAX, rkey);
    }
}

/*
 * Where mapped keys carry a device, all keys take it from the memory handle, and a handle from the
 * registration cache has none.  A key with no device has no distances.
 */
void ux_rkey_of_handshake(const ux_endpoint_t *endpoint, const ux_buffer_t *buffer, uint64_t packed,
                          bool fragment, ux_rkey_t *rkey)
{
    const ux_worker_t *owner = endpoint->remote;
    const bool from_handle = owner->release->wireup->keys_carry_device;
    unpack(endpoint, buffer, packed, rkey);
    if (buffer->sys_dev == UX_NO_DEVICE || (from_handle && packed == 0)) {
        return;
    }
    if (from_handle ? fragment || !owner->rcache : !fragment) {
        name_device(owner, buffer, packed, rkey);
    }
    if (rkey->sys_dev != UX_NO_DEVICE && !fragment) {
        uint64_t devices = 0;
        UX_FOR_EACH_BIT (md, packed) {
            devices |= owner->domains[md].sys_devices;
        }
        add_distances(endpoint, buffer, devices, rkey);
    }
}

void ux_rkey_of_registered(const ux_endpoint_t *endpoint, const ux_buffer_t *buffer,
                           ux_rkey_t *rkey)
{
    of_mapping(endpoint, buffer, ux_worker_registering_mds(endpoint->remote, buffer), rkey);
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
    of_mapping(endpoint, &buffer, source | ux_worker_registering_mds(owner, &buffer), rkey);
    return UX_OK;
}
