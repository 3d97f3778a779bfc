/* Reasons, read from the record that selection kept and the masks that it tested. */
#include "engine/lanes/scores.h"

#include "engine/resources/report.h"
#include "engine/settings/settings.h"

#include <string.h>

static const char *name_lane(ux_arena_t *arena, const ux_lane_t *lane)
{
    return ux_format(arena, "%s/%s", lane->resource->iface->transport,
                     lane->resource->iface->device);
}

/* Why a resource has no link at all. */
static ux_reason_t explain_isolation(ux_arena_t *arena, const ux_lane_record_t *record,
                                     const ux_iface_t *iface)
{
    const ux_links_t *links = record->request.links;
    /* A server sees only the client's lanes; the whole address says why there are no others. */
    const bool serving = record->request.listening && record->request.answering;
    const ux_address_t *address = serving ? links->address->owner->address : links->address;
    for (unsigned i = 0; serving && i < address->entry_count; i++) {
        const ux_iface_t *other = address->entries[i].iface;
        if (strcmp(other->transport, iface->transport) == 0 &&
            ux_iface_unreachable(iface, other, links->peer) == NULL) {
            return (ux_reason_t){UX_CAUSE_COST,
                                 "a server chooses among the client's lanes, and it has none here"};
        }
    }
    for (unsigned i = 0; i < address->entry_count; i++) {
        const ux_iface_t *other = address->entries[i].iface;
        if (strcmp(other->transport, iface->transport) == 0) {
            return (ux_reason_t){ux_iface_barriers(iface, other, links->peer) ? UX_CAUSE_CALLER
                                                                              : UX_CAUSE_CAPABILITY,
                                 ux_iface_unreachable(iface, other, links->peer)};
        }
    }
    if (record->request.copying) {
        return (ux_reason_t){UX_CAUSE_CAPABILITY, "it does not access that memory type"};
    }
    if (record->request.answering && !serving) {
        return (ux_reason_t){UX_CAUSE_MACHINE, "the peer chose no lane on it"};
    }
    const char *why = ux_worker_explain_transport(arena, links->address->owner, iface->transport);
    return (ux_reason_t){strstr(why, "UCX_") != NULL ? UX_CAUSE_SETTING : UX_CAUSE_MACHINE,
                         ux_format(arena, "the peer does not offer it: %s", why)};
}

static ux_reason_t explain_confinement(ux_arena_t *arena, const ux_worker_t *worker)
{
    if (ux_setting_bool(worker->settings, "CM_USE_ALL_DEVICES")) {
        return (ux_reason_t){UX_CAUSE_CALLER, "the connection starts on the socket's device alone"};
    }
    return (ux_reason_t){UX_CAUSE_SETTING,
                         ux_format(arena, "the endpoint keeps to the device of its socket (%s)",
                                   ux_worker_quote_setting(arena, worker, "CM_USE_ALL_DEVICES"))};
}

/* Why a resource did not get as far as being scored. */
static ux_reason_t explain_exclusion(ux_arena_t *arena, const ux_lane_record_t *record,
                                     const ux_role_record_t *role, unsigned index)
{
    const ux_links_t *links = record->request.links;
    const ux_worker_t *worker = links->worker;
    const ux_iface_t *iface = worker->resources[index].iface;
    const uint32_t unmet = role->demand.needs & ~ux_request_met(&record->request, index);
    if (links->address->by_socket && !ux_set_has(record->request.resources, index)) {
        return explain_confinement(arena, worker);
    }
    if (!ux_set_has(links->linked, index)) {
        return explain_isolation(arena, record, iface);
    }
    if (unmet != 0) {
        return ux_condition_explain(arena, worker, __builtin_ctz(unmet));
    }
    if (!ux_set_has(role->offered, index)) {
        return (ux_reason_t){UX_CAUSE_CAPABILITY, "its memory domain cannot register the memory"};
    }
    if (!ux_set_has(record->request.resources, index)) {
        return (ux_reason_t){UX_CAUSE_COST,
                             "a connected endpoint keeps to the transports that it started with"};
    }
    if (!ux_set_has(record->allowed, index)) {
        return (ux_reason_t){
            UX_CAUSE_CALLER,
            ux_format(arena,
                      "it scales to %ju endpoints, and %ju are expected (UCX_NUM_EPS or "
                      "the caller's estimate)",
                      (uintmax_t)iface->max_num_eps, (uintmax_t)worker->num_eps)};
    }
    if (ux_set_has(role->crowded_out, index)) {
        return (ux_reason_t){UX_CAUSE_COST, "the endpoint has no lane left for this role"};
    }
    const unsigned lacking =
        role->demand.peer_needs & ~links->items[links->starts[index]].entry->offers;
    return (ux_reason_t){UX_CAUSE_CAPABILITY,
                         lacking != 0 ? ux_format(arena, "the peer's has %s",
                                                  ux_offer_explain(__builtin_ctz(lacking)))
                                      : "it was not considered"};
}

/* The lane that explains a loss best: one in this role on the same device, else the first. */
static const ux_lane_t *find_rival(const ux_endpoint_t *endpoint, ux_role_t role, unsigned device)
{
    const uint64_t lanes = endpoint->role_lanes[role];
    UX_FOR_EACH_BIT (lane, lanes) {
        if (endpoint->lanes[lane].resource->device == device) {
            return &endpoint->lanes[lane];
        }
    }
    return lanes != 0 ? &endpoint->lanes[__builtin_ctzll(lanes)] : NULL;
}

static ux_reason_t explain_loss(ux_arena_t *arena, const ux_endpoint_t *endpoint, ux_role_t role,
                                unsigned index)
{
    const ux_worker_t *worker = endpoint->worker;
    const ux_role_record_t *record = &endpoint->record->roles[role];
    const ux_lane_t *rival = find_rival(endpoint, role, worker->resources[index].device);
    if (ux_set_has(record->too_slow, index)) {
        double fastest = 0;
        UX_FOR_EACH_BIT (lane, endpoint->role_lanes[role]) {
            fastest = fmax(fastest,
                           ux_rail_bandwidth(endpoint, role, endpoint->lanes[lane].resource_index));
        }
        return (ux_reason_t){
            UX_CAUSE_COST,
            ux_format(
                arena,
                "its bandwidth is too far below the fastest lane's: %.0f MB/s, against %.0f (%s)",
                ux_rail_bandwidth(endpoint, role, index) / UX_MIB, fastest / UX_MIB,
                ux_worker_quote_setting(arena, worker, "MULTI_LANE_MAX_RATIO"))};
    }
    if (ux_set_has(record->crowded_out, index)) {
        return (ux_reason_t){UX_CAUSE_COST, "the endpoint has no lane left for this role"};
    }
    if (rival != NULL) {
        const char *why = ux_explain_rank(arena, endpoint, role, index, rival->resource_index);
        return (ux_reason_t){UX_CAUSE_COST,
                             ux_format(arena, "%s ranks higher%s%s", name_lane(arena, rival),
                                       why != NULL ? ": " : "", why != NULL ? why : "")};
    }
    if (role == UX_ROLE_TAG) {
        const ux_lane_t *lane = &endpoint->lanes[endpoint->first_lane[UX_ROLE_AM]];
        const char *why = ux_explain_rank(arena, endpoint, UX_ROLE_AM, index, lane->resource_index);
        return (ux_reason_t){UX_CAUSE_COST,
                             ux_format(arena, "the AM lane, %s, has lower latency%s%s",
                                       name_lane(arena, lane), why != NULL ? ": " : "",
                                       why != NULL ? why : "")};
    }
    return (ux_reason_t){UX_CAUSE_COST, "its device has no path left beside the AM lane"};
}

ux_reason_t ux_endpoint_explain_role(ux_arena_t *arena, const ux_endpoint_t *endpoint, size_t index,
                                     ux_role_t role)
{
    const ux_worker_t *worker = endpoint->worker;
    const unsigned resource = worker->outcomes[index].resource;
    if (resource == UX_NO_INDEX || !ux_set_has(worker->open, resource)) {
        return (ux_reason_t){UX_CAUSE_SETTING, ux_worker_explain_iface(arena, worker, index)};
    }
    UX_FOR_EACH_BIT (lane, endpoint->role_lanes[role]) {
        if (endpoint->lanes[lane].resource_index == resource) {
            return (ux_reason_t){0};
        }
    }

    const ux_role_record_t *record = &endpoint->record->roles[role];
    if (record->skipped != NULL) {
        return record->setting == NULL
                   ? (ux_reason_t){UX_CAUSE_CALLER, record->skipped}
                   : (ux_reason_t){
                         UX_CAUSE_SETTING,
                         ux_format(arena, "%s (%s)", record->skipped,
                                   ux_worker_quote_setting(arena, worker, record->setting))};
    }
    return ux_set_has(record->competed, resource)
               ? explain_loss(arena, endpoint, role, resource)
               : explain_exclusion(arena, endpoint->record, record, resource);
}

static const char *explain_unhelpful(ux_arena_t *arena, const void *context, size_t index)
{
    const ux_lane_record_t *record = context;
    const ux_worker_t *worker = record->request.links->worker;
    const unsigned resource = worker->outcomes[index].resource;
    if (resource == UX_NO_INDEX || !ux_set_has(worker->open, resource)) {
        return ux_worker_explain_iface(arena, worker, index);
    }
    return explain_exclusion(arena, record, &record->roles[record->failed], resource).text;
}

const char *ux_explain_failure(ux_arena_t *arena, const ux_lane_record_t *record)
{
    return ux_format(
        arena, "no %s transport to %s:%s", record->roles[record->failed].demand.criteria->title,
        record->request.copying ? "this process's own GPU memory" : "the peer",
        ux_report_transports(arena, record->request.links->worker, explain_unhelpful, record));
}
