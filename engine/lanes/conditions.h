/* The named conditions that a lane role can put on a local resource and on the peer's entry. */
#ifndef UX_LANES_CONDITIONS_H
#define UX_LANES_CONDITIONS_H

#include "engine/address/address.h"
#include "engine/base/reason.h"

/* In the order in which UCX checks them: the first to fail is the reason. */
typedef enum ux_lane_condition {
    UX_IF_NOT_AUXILIARY,
    UX_IF_COPY_ALLOWED,
    UX_IF_ATOMICS_ALLOWED,
    UX_IF_ALLOCATES,
    UX_IF_REGISTERS,
    UX_IF_HAS_KEYS,
    UX_IF_INVALIDATES,
    UX_IF_MAPS_KEYS,
    UX_IF_AM_BCOPY,
    UX_IF_PENDING,
    UX_IF_PUT_SHORT,
    UX_IF_PUT_BCOPY,
    UX_IF_PUT_ZCOPY,
    UX_IF_GET_BCOPY,
    UX_IF_GET_ZCOPY,
    UX_IF_PEER_FAILURE,
    UX_IF_CONNECTS_TO_IFACE,
    UX_IF_TAG_EAGER,
    UX_IF_TAG_RNDV,
    UX_IF_SOME_ZCOPY,
    UX_IF_KEEPALIVE,
    UX_IF_SEND_EVENT,
    UX_IF_RECV_EVENT,
    UX_IF_FITS_HEADERS,
    UX_CONDITION_COUNT
} ux_lane_condition_t;

/* The mask of conditions that the resource meets. */
uint32_t ux_conditions_met(const ux_worker_t *worker, unsigned resource, bool memtype_copy);

/* What a resource that fails the condition lacks, and the setting or choice that asks for it. */
ux_reason_t ux_condition_explain(ux_arena_t *arena, const ux_worker_t *worker,
                                 ux_lane_condition_t condition);

/* What an entry without the offer lacks. */
const char *ux_offer_explain(ux_offer_t offer);

#endif
