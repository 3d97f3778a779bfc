/* The configuration that an endpoint gets by unpacking the key of a buffer of its peer. */
#ifndef UX_RKEY_RKEY_H
#define UX_RKEY_RKEY_H

#include "engine/lanes/endpoint.h"

/* The maps and the system device are in the peer's numbering. */
typedef struct ux_rkey {
    uint64_t mds;
    uint64_t unreachable_mds; /* the key has them, but they failed to open */
    ux_mem_type_t mem_type;
    unsigned sys_dev;
    bool flush; /* UCP_RKEY_CONFIG_FLAG_FLUSH: a put needs a remote flush */
    /* From the buffer to each lane's remote device. */
    ux_distance_t lane_distances[UX_MAX_LANES];
} ux_rkey_t;

/* A rendezvous offers the keys of these of the peer's domains, for its buffer or a fragment. */
void ux_rkey_of_handshake(const ux_endpoint_t *endpoint, const ux_buffer_t *buffer, uint64_t packed,
                          bool fragment, ux_rkey_t *rkey);

/* The peer passes its own buffer to ucp_mem_map and ucp_rkey_pack. */
void ux_rkey_of_registered(const ux_endpoint_t *endpoint, const ux_buffer_t *buffer,
                           ux_rkey_t *rkey);

/* The peer has ucp_mem_map allocate the buffer. UX_FINDING if it cannot allocate that type. */
ux_status_t ux_rkey_of_allocated(const ux_endpoint_t *endpoint, const ux_buffer_t *allocation,
                                 ux_rkey_t *rkey, ux_error_t *error);

#endif
