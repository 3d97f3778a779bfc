#include "engine/lanes/delivery.h"

#include "engine/lanes/handshake.h"
#include "engine/lanes/selection.h"

#include <string.h>

/* `addressed` is the port whose address the sender has for `to`. */
static ux_fate_t send(const char *packet, const ux_iface_t *from, const ux_iface_t *to,
                      const ux_iface_t *addressed)
{
    const bool arrives = !from->quirks.stalls && ux_iface_is_wired(from, to) &&
                         strcmp(addressed->device, to->device) == 0;
    return (ux_fate_t){arrives ? UX_DELIVERED : UX_LOST, false, packet, from, to};
}

static ux_fate_t worse(ux_fate_t earlier, ux_fate_t later)
{
    return later.delivery > earlier.delivery ? later : earlier;
}

static ux_fate_t send_on_lane(const char *packet, const ux_endpoint_t *endpoint, unsigned index)
{
    if (index == UX_NO_INDEX) {
        return (ux_fate_t){.delivery = UX_DELIVERED};
    }
    const ux_lane_t *lane = &endpoint->lanes[index];
    return send(packet, lane->resource->iface, ux_far_iface(endpoint, lane), lane->addressed);
}

/* An end keeps its first way for these, whatever its lanes become. See ucp_wireup_get_msg_lane. */
static ux_fate_t send_message(const char *packet, const ux_endpoint_t *endpoint)
{
    const ux_link_t *link = endpoint->record->auxiliary;
    if (link != NULL) {
        return send(packet, link->resource->iface,
                    endpoint->remote->resources[link->entry->resource].iface, link->entry->iface);
    }
    return send_on_lane(packet, endpoint, ux_message_lane(endpoint));
}

/* A flush waits for room on every paired lane, even one that has carried nothing. */
static ux_fate_t flush(const ux_endpoint_t *endpoint)
{
    UX_FOR_EACH_BIT (lane, ux_paired_lanes(endpoint)) {
        if (endpoint->lanes[lane].resource->iface->quirks.stalls) {
            return send_on_lane("flush", endpoint, lane);
        }
    }
    return (ux_fate_t){.delivery = UX_DELIVERED};
}

static ux_fate_t greet(const ux_endpoint_t *endpoint)
{
    ux_fate_t fate = flush(endpoint);
    UX_FOR_EACH_BIT (lane,
                     ~ux_paired_lanes(endpoint) & (UINT64_MAX >> (64 - endpoint->lane_count))) {
        if (endpoint->lanes[lane].resource->iface->reach.greets) {
            fate = worse(fate, send_on_lane("greeting", endpoint, lane));
        }
    }
    return fate;
}

/* The answering lane that connects to this one of the asker's. */
static unsigned partner_of(const ux_exchange_t *exchange, unsigned lane)
{
    UX_FOR_EACH_BIT (other, ux_paired_lanes(exchange->answer)) {
        if (ux_partner_of(exchange->answer, exchange->asker, other) == UX_BIT(lane)) {
            return other;
        }
    }
    return UX_NO_INDEX;
}

static const ux_iface_t *address_in_reply(const ux_endpoint_t *answer, unsigned lane)
{
    return ux_address_port(answer->worker, ux_paired_resources(answer),
                           answer->lanes[lane].resource_index);
}

/* Those addresses are the only ones that UCX connects to without checking their reach. */
static ux_fate_t connect_pairs(const ux_exchange_t *exchange)
{
    UX_FOR_EACH_BIT (lane, ux_paired_lanes(exchange->asker)) {
        const ux_iface_t *from = exchange->asker->lanes[lane].resource->iface;
        const unsigned partner = partner_of(exchange, lane);
        if (partner != UX_NO_INDEX && from->reach.resolves) {
            const ux_iface_t *given = address_in_reply(exchange->answer, partner);
            if (strcmp(given->reach.network, from->reach.network) != 0) {
                return (ux_fate_t){UX_LOST, true, "reply", from, given};
            }
        }
    }
    return (ux_fate_t){.delivery = UX_DELIVERED};
}

/* The last message takes the asker's AM lane. A paired one works only if its partner does. */
static ux_fate_t acknowledge(const ux_exchange_t *exchange)
{
    static const char packet[] = "acknowledgement";
    const ux_endpoint_t *asker = exchange->asker, *answer = exchange->answer;
    const unsigned lane = asker->first_lane[UX_ROLE_AM];
    const unsigned partner = lane != UX_NO_INDEX ? partner_of(exchange, lane) : UX_NO_INDEX;
    if (partner == UX_NO_INDEX) {
        return send_on_lane(packet, asker, lane);
    }
    return worse(send(packet, asker->lanes[lane].resource->iface,
                      answer->lanes[partner].resource->iface, address_in_reply(answer, partner)),
                 send_on_lane(packet, answer, partner));
}

/* The greetings of the end that answers. One that sent no request has not waited for any. */
static ux_fate_t greet_back(const ux_exchange_t *exchange)
{
    if (ux_same_configuration(exchange->opening, exchange->answer)) {
        return greet(exchange->opening);
    }
    ux_fate_t fate = greet(exchange->answer);
    if (fate.delivery == UX_LOST && !ux_sends_request(exchange->opening)) {
        fate.delivery = greet(exchange->opening).delivery == UX_LOST ? UX_LOST : UX_RACES;
    }
    return fate;
}

/* An end that has begun to flush can lose track when its working AM lane is replaced. */
static ux_fate_t change_lanes(const ux_exchange_t *exchange)
{
    const bool races = ux_sends_request(exchange->opening) &&
                       ux_leaves_working_lane(exchange->opening, exchange->answer);
    return (ux_fate_t){.delivery = races ? UX_RACES : UX_DELIVERED};
}

const ux_resource_t *ux_mistaken_partner(const ux_exchange_t *exchange, unsigned lane)
{
    const bool paired = exchange->answer != NULL && exchange->failure == NULL &&
                        (ux_paired_lanes(exchange->asker) & UX_BIT(lane));
    const unsigned partner = paired ? partner_of(exchange, lane) : UX_NO_INDEX;
    const ux_resource_t *end =
        partner != UX_NO_INDEX ? exchange->answer->lanes[partner].resource : NULL;
    return end != NULL && end->md != exchange->asker->lanes[lane].remote_md ? end : NULL;
}

ux_fate_t ux_request_fate(const ux_endpoint_t *asker, const ux_endpoint_t *opening)
{
    return worse(send_message("request", asker), send_message("reply", opening));
}

ux_fate_t ux_wireup_fate(const ux_endpoint_t *endpoint, bool higher_id)
{
    if (endpoint->exchanges == NULL || endpoint->exchanges[higher_id].failure != NULL) {
        return (ux_fate_t){.delivery = UX_DELIVERED};
    }
    const ux_exchange_t *exchange = &endpoint->exchanges[higher_id];
    if (exchange->answer == NULL) {
        return worse(greet(exchange->asker), greet(exchange->opening));
    }
    /* Through a listener, the other messages take the lane on the socket's device. */
    if (exchange->opening == NULL) {
        return worse(worse(connect_pairs(exchange), acknowledge(exchange)),
                     worse(flush(exchange->asker), flush(exchange->answer)));
    }
    ux_fate_t fate = ux_request_fate(exchange->asker, exchange->opening);
    if (endpoint->peer != UX_PEER_SELF && ux_paired_lanes(exchange->asker) != 0) {
        fate = worse(fate, worse(connect_pairs(exchange), acknowledge(exchange)));
    }
    fate = worse(fate, worse(greet(exchange->asker), greet_back(exchange)));
    return worse(fate, change_lanes(exchange));
}

const char *ux_fate_text(ux_arena_t *arena, ux_fate_t fate)
{
    if (fate.packet == NULL) {
        return "the two sides choose different lanes, and a flush that has begun when one of them "
               "changes its lane for messages may never end";
    }
    return ux_format(arena,
                     fate.refused ? "wireup's %s gives %s/%s the address of the other end's %s, "
                                    "which is on another kind of link"
                                  : "wireup's %s from %s/%s never reaches the other end's %s",
                     fate.packet, fate.from->transport, fate.from->device, fate.to->device);
}
