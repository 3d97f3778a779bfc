/* An endpoint's configuration once wireup has finished: its lanes, and what each is for. */
#ifndef UX_LANES_ENDPOINT_H
#define UX_LANES_ENDPOINT_H

#include "engine/base/reason.h"
#include "engine/resources/worker.h"

enum {
    UX_MAX_LANES = 64
};

typedef enum ux_role {
    UX_ROLE_AM,
    UX_ROLE_AM_BW,
    UX_ROLE_RMA,
    UX_ROLE_RMA_BW,
    UX_ROLE_RKEY_PTR,
    UX_ROLE_AMO,
    UX_ROLE_TAG,
    UX_ROLE_KEEPALIVE,
    UX_ROLE_COUNT
} ux_role_t;

/* UCX's short names: "am", "rma_bw". Ends with NULL. */
extern const char *const ux_role_names[];

typedef struct ux_lane {
    const ux_resource_t *resource;
    const ux_iface_t *addressed; /* the remote interface, on the port that its address names */
    uint8_t resource_index;
    uint8_t path;
    uint8_t remote_resource; /* into the remote worker's resources */
    uint8_t remote_md;
    uint8_t remote_sys_dev; /* as the address carries it, so it may be UX_NO_DEVICE */
    unsigned roles;         /* mask of ux_role_t */
    uint64_t seg_size;      /* the most that the peer receives at once, as the address carries it */
} ux_lane_t;

typedef struct ux_endpoint {
    const ux_worker_t *worker;
    const ux_worker_t *remote;
    ux_peer_t peer; /* where the peer is */
    /* Where UCX concludes that it is, which titles and thresholds follow. */
    ux_peer_t locality;
    ux_err_mode_t err_mode;
    unsigned config_index;   /* cfg#N */
    unsigned remote_version; /* the peer's minor version, as its address carries it */

    const ux_lane_t *lanes;
    unsigned lane_count;
    uint64_t role_lanes[UX_ROLE_COUNT]; /* maps of lanes */
    /* UCX's am_lane, tag_lane, rma_lanes[0], rma_bw_lanes[0] and so on, or UX_NO_INDEX. */
    uint8_t first_lane[UX_ROLE_COUNT];

    uint64_t rma_mds, rma_bw_mds; /* local domains; the second includes the rkey_ptr lane's */
    uint64_t reachable_mds;       /* remote domains */
    uint64_t rndv_skipped_mds;    /* remote domains whose keys a rendezvous leaves unopened */

    /*
     * UCX gives each worker a random id, and the order of the two ids can matter. This endpoint is
     * the one that results when the worker's own is the lower. If the other order gives other
     * lanes, `reversed` has them; if it makes wireup fail, `may_fail` is set.
     */
    const struct ux_endpoint *reversed;
    bool may_fail;
    bool needs_higher_id;                /* only that order connects, so this is its endpoint */
    const struct ux_exchange *exchanges; /* with the lower id and the higher; or NULL */

    const struct ux_lane_record *record; /* what ux_endpoint_explain_role reads */
} ux_endpoint_t;

/* The peer's interface at the other end of a lane. */
static inline const ux_iface_t *ux_far_iface(const ux_endpoint_t *endpoint, const ux_lane_t *lane)
{
    return endpoint->remote->resources[lane->remote_resource].iface;
}

/*
 * The endpoint that `worker` has once it and `remote` have each connected to the other's address.
 * For UX_PEER_SELF, `remote` is ignored. UX_FINDING, with UCX's verdict and a reason for each
 * transport, if either side would fail.
 */
ux_status_t ux_endpoint_create(ux_arena_t *arena, const ux_worker_t *worker,
                               const ux_worker_t *remote, ux_peer_t peer, ux_err_mode_t err_mode,
                               const ux_endpoint_t **endpoint, ux_error_t *error);

/* For a result of ux_endpoint_create, what that would give the peer. No lanes are chosen again. */
ux_status_t ux_endpoint_of_peer(ux_arena_t *arena, const ux_endpoint_t *endpoint,
                                const ux_endpoint_t **back, ux_error_t *error);

/*
 * If neither side sends a wireup request on connecting, the first operation that needs a reply
 * does. UX_FINDING if that breaks the connection; `rewires` says whether it changes any lanes.
 */
ux_status_t ux_endpoint_check_late_wireup(ux_arena_t *arena, const ux_endpoint_t *endpoint,
                                          bool *rewires, ux_error_t *error);

/*
 * Why interface `index` of the worker's ux_uct_t has no lane in this role, naming the setting or
 * fact behind it. The text is NULL if it has one.
 */
ux_reason_t ux_endpoint_explain_role(ux_arena_t *arena, const ux_endpoint_t *endpoint, size_t index,
                                     ux_role_t role);

#endif
