#include "engine/lanes/links.h"

#include "engine/address/lossy.h"
#include "engine/lanes/facts.h"

#include <string.h>

/* The entries of one transport, in order. */
typedef struct partners {
    uint8_t entries[UX_MAX_IFACES];
    unsigned count;
    const ux_iface_t *reached_from; /* the latest local interface, and those that it can reach */
    const ux_address_entry_t *reached[UX_MAX_IFACES];
    unsigned reached_count;
} partners_t;

static const char *name_of(const ux_worker_t *worker, ux_set_t transport)
{
    return worker->resources[ux_set_first(transport)].iface->transport;
}

static void find_partners(const ux_address_t *address, const char *transport, partners_t *partners)
{
    const ux_lane_facts_t *theirs = address->owner->lane_facts;
    ux_set_t alike = 0;
    for (unsigned i = 0; i < theirs->transport_count && alike == 0; i++) {
        const char *other = name_of(address->owner, theirs->transports[i]);
        if (other == transport || (other[0] == transport[0] && strcmp(other, transport) == 0)) {
            alike = theirs->transports[i];
        }
    }
    partners->count = 0;
    partners->reached_from = NULL;
    for (unsigned i = 0; i < address->entry_count && alike != 0; i++) {
        if (ux_set_has(alike, address->entries[i].resource)) {
            partners->entries[partners->count++] = i;
        }
    }
}

/* Whether ux_iface_unreachable must say the same of both, whatever the other end. */
static bool reach_alike(const ux_iface_t *a, const ux_iface_t *b)
{
    return !a->reach.same_device && a->device_addr_size == b->device_addr_size &&
           a->iface_addr_size == b->iface_addr_size &&
           memcmp((const char *)&a->reach, (const char *)&b->reach, sizeof(a->reach)) == 0;
}

/* A node's adapters mostly reach the same partners, so the last answer is tried first. */
static void find_reached(ux_links_t *links, const ux_iface_t *iface, partners_t *partners)
{
    if (partners->reached_from != NULL && reach_alike(partners->reached_from, iface)) {
        return;
    }
    partners->reached_from = iface;
    partners->reached_count = 0;
    for (unsigned i = 0; i < partners->count; i++) {
        const ux_address_entry_t *entry = &links->address->entries[partners->entries[i]];
        if (links->address->by_socket ||
            ux_iface_unreachable(iface, entry->iface, links->peer) == NULL) {
            partners->reached[partners->reached_count++] = entry;
            links->reachable_mds |= UX_BIT(entry->md);
        }
    }
}

/*
 * Models ucp_wireup_tl_iface_latency. A compact address has the growth with endpoints built in, and
 * this side rounds its own figures alike so that both sides reach the same scores.
 */
static void link_resource(ux_links_t *links, ux_link_t *items, unsigned index,
                          const partners_t *partners)
{
    const ux_worker_t *worker = links->worker;
    const ux_resource_t *resource = &worker->resources[index];
    const ux_line_t line = ux_wireup_latency(resource);
    const double exact = ux_wireup_bandwidth(worker, resource);
    const bool compact = links->address->compact;
    const double bandwidth = compact ? ux_lossy_bandwidth(exact) : exact;
    const double exactly_rated = ux_rated_bandwidth(links, resource);
    const double rated = compact ? ux_lossy_bandwidth(exactly_rated) : exactly_rated;
    const double latency = compact ? ux_lossy_latency(ux_worker_latency(worker, line)) : line.fixed;
    const double growth = compact ? 0 : ux_worker_latency(worker, (ux_line_t){0, line.slope});
    const uint8_t priority = resource->iface->priority, device = resource->device;

    ux_link_t *link = items + links->count;
    for (unsigned i = 0, count = partners->reached_count; i < count; i++) {
        const ux_address_entry_t *entry = partners->reached[i];
        *link++ = (ux_link_t){
            .resource = resource,
            .entry = entry,
            .latency = (latency + entry->latency) / 2 + growth,
            .local_bandwidth = bandwidth,
            .rated_bandwidth = rated,
            .index = index,
            .priority = (uint8_t)(priority + entry->priority),
            .local_device = device,
            .remote_device = entry->device,
        };
    }
    links->linked |= partners->reached_count > 0 ? ux_set_of(index) : 0;
    links->count += partners->reached_count;
}

ux_status_t ux_links_find(ux_arena_t *arena, const ux_worker_t *worker, const ux_address_t *packed,
                          ux_peer_t peer, const ux_links_t **links, ux_error_t *error)
{
    ux_links_t *found = UX_NEW(arena, ux_links_t);
    found->worker = worker;
    found->peer = peer;
    UX_TRY(ux_address_unpack(arena, worker, packed, &found->address, error));

    const ux_lane_facts_t *facts = worker->lane_facts;
    partners_t *partners = ux_alloc_uninit(arena, facts->transport_count * sizeof(*partners));
    partners_t *partners_of[UX_MAX_IFACES] = {NULL};
    size_t most = 0;
    for (unsigned i = 0; i < facts->transport_count; i++) {
        find_partners(found->address, name_of(worker, facts->transports[i]), &partners[i]);
        UX_FOR_EACH_MEMBER (index, partners[i].count > 0 ? facts->transports[i] : 0) {
            partners_of[index] = &partners[i];
            most += partners[i].count;
        }
    }

    ux_link_t *items = ux_alloc_uninit(arena, most * sizeof(*items));
    for (unsigned index = 0; index < worker->resource_count; index++) {
        if (partners_of[index] != NULL) {
            find_reached(found, worker->resources[index].iface, partners_of[index]);
            link_resource(found, items, index, partners_of[index]);
        }
        found->starts[index + 1] = found->count;
    }
    found->items = items;
    *links = found;
    return UX_OK;
}
