/* A worker address, as the peer sees it after unpacking: all that lane selection knows of a peer.
 */
#ifndef UX_ADDRESS_ADDRESS_H
#define UX_ADDRESS_ADDRESS_H

#include "engine/resources/worker.h"

/* What an entry tells of its interface. */
typedef enum ux_offer {
    UX_OFFER_CONNECT_TO_IFACE,
    UX_OFFER_AM,
    UX_OFFER_ASYNC_CALLBACK,
    UX_OFFER_PUT,
    UX_OFFER_GET,
    UX_OFFER_PUT_OR_GET,
    UX_OFFER_TAG_EAGER,
    UX_OFFER_TAG_RNDV,
    UX_OFFER_ATOMIC32,
    UX_OFFER_ATOMIC64,
    UX_OFFER_COUNT
} ux_offer_t;

typedef struct ux_address_entry {
    const ux_iface_t *iface; /* only for reachability; the figures below are what the peer sees */
    uint8_t resource;
    uint8_t md;
    uint8_t device; /* the reader's numbering of the writer's devices */
    uint8_t sys_dev;
    uint8_t priority;
    unsigned paths;
    unsigned offers; /* mask of ux_offer_t */
    double latency, overhead, bandwidth;
    uint64_t seg_size;
} ux_address_entry_t;

typedef struct ux_address {
    const ux_worker_t *owner;
    bool compact; /* version 2: figures in one byte each */
    const ux_address_entry_t *entries;
    unsigned entry_count;
    bool by_socket; /* it came through a listener's socket, whose device is known to connect */
} ux_address_t;

/* The address of some of the worker's resources. UX_FINDING if its format cannot hold them. */
ux_status_t ux_address_pack(ux_arena_t *arena, const ux_worker_t *worker, ux_set_t resources,
                            bool compact, const ux_address_t **address, ux_error_t *error);

/*
 * The address as `reader` understands it: in unified mode most figures are the reader's own.
 * UX_FINDING if the reader would refuse or misread it.
 */
ux_status_t ux_address_unpack(ux_arena_t *arena, const ux_worker_t *reader,
                              const ux_address_t *packed, const ux_address_t **address,
                              ux_error_t *error);

/* Its bytes in a wireup message, but for those of the endpoints. Models ucp_address_packed_size. */
uint64_t ux_address_size(const ux_address_t *address);

/* The port whose address stands for resource `index`, in an address of these resources. */
const ux_iface_t *ux_address_port(const ux_worker_t *worker, ux_set_t resources, unsigned index);

/* A resource's latency and bandwidth for wireup, which adds the distance to the selected device. */
static inline ux_line_t ux_wireup_latency(const ux_resource_t *resource)
{
    return (ux_line_t){resource->latency.fixed + resource->to_selected.latency,
                       resource->latency.slope};
}

static inline double ux_wireup_bandwidth(const ux_worker_t *worker, const ux_resource_t *resource)
{
    return ux_worker_bandwidth(worker,
                               ux_bandwidth_capped(resource->bandwidth, resource->to_selected));
}

/* The owner's minor version. Through a socket, only a version 2 address tells it. */
unsigned ux_address_version(const ux_address_t *address);

/* Of an active message. Models ucp_address_iface_seg_size. */
uint64_t ux_largest_message(const ux_iface_t *iface);

#endif
