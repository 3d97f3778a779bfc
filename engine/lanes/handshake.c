/* Models ucp_wireup_process_request, and what ucp_wireup_init_lanes does to a live endpoint. */
#include "engine/lanes/handshake.h"

#include "engine/lanes/selection.h"
#include "engine/settings/settings.h"

#include <string.h>

uint64_t ux_paired_lanes(const ux_endpoint_t *endpoint)
{
    uint64_t lanes = 0;
    for (unsigned i = 0; i < endpoint->lane_count; i++) {
        lanes |= ux_request_pairs(&endpoint->record->request, endpoint->lanes[i].resource)
                     ? UX_BIT(i)
                     : 0;
    }
    return lanes;
}

static unsigned count_paired(const ux_endpoint_t *endpoint)
{
    return (unsigned)__builtin_popcountll(ux_paired_lanes(endpoint));
}

bool ux_sends_request(const ux_endpoint_t *endpoint)
{
    if (count_paired(endpoint) > 0) {
        return true;
    }
    if (endpoint->peer == UX_PEER_SELF) {
        return false;
    }
    const ux_ternary_t early =
        ux_setting_ternary(endpoint->worker->settings, "RESOLVE_REMOTE_EP_ID");
    return early == UX_YES || (early == UX_AUTO && endpoint->role_lanes[UX_ROLE_KEEPALIVE] != 0);
}

/* The lane of `next` that could keep this lane's transport endpoint, or UX_NO_INDEX. */
static unsigned successor(const ux_lane_t *lane, const ux_endpoint_t *next)
{
    for (unsigned i = 0; i < next->lane_count; i++) {
        const ux_lane_t *other = &next->lanes[i];
        if (other->resource == lane->resource && other->path == lane->path &&
            other->remote_md == lane->remote_md) {
            return i;
        }
    }
    return UX_NO_INDEX;
}

static bool can_swap_all(const ux_endpoint_t *own, const ux_endpoint_t *next)
{
    for (unsigned i = 0; i < own->lane_count; i++) {
        if (successor(&own->lanes[i], next) != UX_NO_INDEX) {
            return false;
        }
    }
    return own->lane_count == next->lane_count && count_paired(own) == own->lane_count &&
           count_paired(next) == next->lane_count;
}

/* Models ucp_wireup_is_am_need_flush. */
bool ux_leaves_working_lane(const ux_endpoint_t *own, const ux_endpoint_t *next)
{
    const unsigned am = own->first_lane[UX_ROLE_AM], next_am = next->first_lane[UX_ROLE_AM];
    return am != UX_NO_INDEX && next_am != UX_NO_INDEX &&
           successor(&own->lanes[am], next) != next_am &&
           !ux_resource_is_paired(own->lanes[am].resource);
}

/* An AM lane that is already in use can be left only if wireup messages are ordered behind it. */
static bool keeps_message_order(const ux_endpoint_t *own, const ux_endpoint_t *next)
{
    const unsigned wireup = own->record->wireup_lane;
    return wireup == own->first_lane[UX_ROLE_AM] || wireup == UX_NO_INDEX ||
           !ux_leaves_working_lane(own, next);
}

static bool can_change_freely(const ux_endpoint_t *own, const ux_endpoint_t *next)
{
    for (unsigned i = 0; i < own->lane_count; i++) {
        const unsigned kept = successor(&own->lanes[i], next);
        if (kept != UX_NO_INDEX &&
            next->lanes[kept].remote_sys_dev != own->lanes[i].remote_sys_dev) {
            return false;
        }
    }
    const ux_settings_t *settings = own->worker->settings;
    const bool strong_fence = ux_setting_is(settings, "FENCE_MODE", "auto") ||
                              ux_setting_is(settings, "FENCE_MODE", "strong");
    return strong_fence && own->role_lanes[UX_ROLE_TAG] == 0 && keeps_message_order(own, next);
}

static bool can_become(const ux_endpoint_t *own, const ux_endpoint_t *next)
{
    const ux_rewiring_t rewiring = own->worker->release->wireup->rewiring;
    return ux_same_configuration(own, next) ||
           (rewiring == UX_REWIRE_DISJOINT && can_swap_all(own, next)) ||
           (rewiring == UX_REWIRE_FREELY && can_change_freely(own, next));
}

/* A lane that is connected already stays only if the request gives the address that it has. */
static bool is_kept(const ux_lane_t *lane, const ux_endpoint_t *next)
{
    const unsigned kept = successor(lane, next);
    return kept != UX_NO_INDEX &&
           (ux_resource_is_paired(lane->resource) ||
            strcmp(lane->addressed->device, next->lanes[kept].addressed->device) == 0);
}

/* With no lane to add or drop, UCX connects them all again, which only paired ones survive. */
static ux_status_t check_reconnection(const ux_endpoint_t *own, const ux_endpoint_t *next,
                                      ux_error_t *error)
{
    bool all_kept = own->lane_count == next->lane_count;
    for (unsigned i = 0; i < own->lane_count; i++) {
        all_kept &= is_kept(&own->lanes[i], next);
    }
    if (all_kept && count_paired(next) < next->lane_count && !ux_same_configuration(own, next)) {
        return ux_fail(error, UX_FINDING,
                       "lane exists: a wireup request gives the same lanes other roles or another "
                       "order, and UCX aborts");
    }
    if (!all_kept && own->first_lane[UX_ROLE_AM] == UX_NO_INDEX &&
        own->record->wireup_lane == UX_NO_INDEX) {
        return ux_fail(error, UX_FINDING,
                       "could not find a lane to send CONN_REQ: a wireup request changes the lanes "
                       "of an endpoint that has none for messages, and UCX aborts");
    }
    return UX_OK;
}

/* An endpoint that may not change tries again with only the resources that it already uses. */
static ux_status_t select_again(ux_arena_t *arena, ux_request_t *request, ux_endpoint_t **next,
                                ux_error_t *error)
{
    const ux_endpoint_t *own = request->previous;
    const ux_rewiring_t rewiring = own->worker->release->wireup->rewiring;
    if (rewiring != UX_REWIRE_NEVER) {
        UX_TRY(ux_select_lanes(arena, request, next, error));
        if (can_become(own, *next)) {
            return check_reconnection(own, *next, error);
        }
    }
    request->resources = 0;
    for (unsigned i = 0; i < own->lane_count; i++) {
        request->resources |= ux_set_of(own->lanes[i].resource_index);
    }
    UX_TRY(ux_select_lanes(arena, request, next, error));
    if (ux_same_configuration(own, *next) ||
        (rewiring == UX_REWIRE_DISJOINT && can_swap_all(own, *next))) {
        return UX_OK;
    }
    return ux_fail(error, UX_FINDING,
                   "endpoint reconfiguration not supported yet: the two sides choose different "
                   "lanes, and UCX aborts");
}

/*
 * An answering lane takes the next endpoint that the request offers on the interface that it chose.
 * Where none is left, UCX reads that as lane 0, which through a listener is the socket's. Models
 * ucp_wireup_match_p2p_lanes.
 */
uint64_t ux_partner_of(const ux_endpoint_t *answer, const ux_endpoint_t *asking, unsigned lane)
{
    const unsigned wanted = answer->lanes[lane].remote_resource;
    uint64_t offered = 0;
    UX_FOR_EACH_BIT (other, ux_paired_lanes(asking)) {
        offered |= asking->lanes[other].resource_index == wanted ? UX_BIT(other) : 0;
    }
    UX_FOR_EACH_BIT (earlier, ux_paired_lanes(answer) & (UX_BIT(lane) - 1)) {
        offered &= offered - (answer->lanes[earlier].remote_resource == wanted);
    }
    return offered != 0 ? offered & -offered : !asking->record->request.listening;
}

/* Every endpoint that the request offers needs exactly one partner. */
ux_status_t ux_check_pairs(const ux_endpoint_t *answer, const ux_endpoint_t *asking,
                           ux_error_t *error)
{
    uint64_t single = ux_paired_lanes(asking);
    const ux_iface_t *odd = NULL;
    UX_FOR_EACH_BIT (lane, ux_paired_lanes(answer)) {
        const uint64_t partner = ux_partner_of(answer, asking, lane);
        const unsigned wanted = answer->lanes[lane].remote_resource;
        odd = single & partner ? odd : asking->worker->resources[wanted].iface;
        single &= ~partner;
    }
    /* An endpoint that answers itself does not wait for the reply to connect the rest. */
    if (odd == NULL && single != 0 && asking->peer != UX_PEER_SELF) {
        odd = asking->lanes[__builtin_ctzll(single)].resource->iface;
    }
    if (odd != NULL) {
        return ux_fail(error, UX_FINDING,
                       "no remote ep address for a lane: the two sides want different numbers "
                       "of lanes on %s/%s, and UCX fails or aborts",
                       odd->transport, odd->device);
    }
    return UX_OK;
}

ux_set_t ux_paired_resources(const ux_endpoint_t *endpoint)
{
    ux_set_t resources = 0;
    UX_FOR_EACH_BIT (lane, ux_paired_lanes(endpoint)) {
        resources |= ux_set_of(endpoint->lanes[lane].resource_index);
    }
    return resources;
}

/* Models ucp_wireup_get_msg_lane. */
unsigned ux_message_lane(const ux_endpoint_t *endpoint)
{
    const unsigned wireup = endpoint->record->wireup_lane;
    return wireup != UX_NO_INDEX ? wireup : endpoint->first_lane[UX_ROLE_AM];
}

/* What carries its wireup messages, or NULL. */
static const ux_iface_t *messenger(const ux_endpoint_t *endpoint)
{
    const ux_link_t *link = endpoint->record->auxiliary;
    const unsigned lane = ux_message_lane(endpoint);
    return link != NULL          ? link->resource->iface
           : lane != UX_NO_INDEX ? endpoint->lanes[lane].resource->iface
                                 : NULL;
}

/* Models ucp_wireup_msg_progress. */
ux_status_t ux_check_message(ux_arena_t *arena, const ux_endpoint_t *endpoint, ux_set_t resources,
                             const ux_iface_t *iface, const char *sender, ux_error_t *error)
{
    enum {
        HEADER = 20
    };
    const ux_worker_t *worker = endpoint->worker;
    /* Older releases send it all the same, which only a stream survives. */
    const bool drops = worker->release->wireup->drops_long_messages;
    if (iface == NULL || !(drops || iface->reach.greets)) {
        return UX_OK;
    }
    const ux_address_t *address;
    UX_TRY(ux_address_pack(arena, worker, resources, worker->address->compact, &address, error));
    uint64_t size = HEADER + ux_address_size(address);
    UX_FOR_EACH_BIT (lane, ux_paired_lanes(endpoint)) {
        size += !worker->unified + endpoint->lanes[lane].resource->iface->ep_addr_size + 1;
    }
    if (size <= iface->am.max_bcopy) {
        return UX_OK;
    }
    const bool by_socket = strcmp(iface->transport, "tcp") == 0;
    return ux_fail(error, UX_FINDING,
                   "wireup message size %ju exceeds max bcopy size %ju on %s/%s, so the %s %s. "
                   "Raise %s, or use fewer devices",
                   (uintmax_t)size, (uintmax_t)iface->am.max_bcopy, iface->transport, iface->device,
                   sender,
                   drops ? "never sends it and UCX hangs" : "overruns a datagram and UCX aborts",
                   by_socket ? "UCX_TCP_TX_SEG_SIZE" : "the MTU or the segment size");
}

ux_status_t ux_answer_request(ux_arena_t *arena, const ux_endpoint_t *own,
                              const ux_endpoint_t *asking, const ux_endpoint_t **answer,
                              ux_error_t *error)
{
    const ux_worker_t *sender = asking->worker;
    const ux_address_t *address;
    ux_request_t request = own->record->request;
    ux_endpoint_t *next;
    request.previous = own;
    request.answering = true;
    UX_TRY(ux_check_message(arena, asking, asking->record->wireup_resources, messenger(asking),
                            "side that asks", error));
    UX_TRY(ux_address_pack(arena, sender, asking->record->wireup_resources,
                           sender->address->compact, &address, error));
    UX_TRY(ux_links_find(arena, own->worker, address, own->peer, &request.links, error));
    UX_TRY(select_again(arena, &request, &next, error));
    UX_TRY(ux_check_pairs(next, asking, error));
    UX_TRY(ux_check_message(arena, next, ux_paired_resources(next), messenger(own),
                            "side that answers", error));
    next->config_index = own->config_index + 1;
    *answer = next;
    return UX_OK;
}
