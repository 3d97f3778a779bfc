/* Models ucp_wireup_select_lanes: from the chosen lanes to an endpoint's configuration. */
#include "engine/lanes/selection.h"

#include "engine/settings/settings.h"

#include <string.h>

const char *const ux_role_names[] = {
    [UX_ROLE_AM] = "am",         [UX_ROLE_AM_BW] = "am_bw",         [UX_ROLE_RMA] = "rma",
    [UX_ROLE_RMA_BW] = "rma_bw", [UX_ROLE_RKEY_PTR] = "rkey_ptr",   [UX_ROLE_AMO] = "amo",
    [UX_ROLE_TAG] = "tag",       [UX_ROLE_KEEPALIVE] = "keepalive", [UX_ROLE_COUNT] = NULL,
};

static bool attempt(ux_lane_search_t *selection, ux_set_t allowed)
{
    *selection->record = (ux_lane_record_t){.request = *selection->request, .allowed = allowed};
    selection->emulating = false;
    selection->lane_count = 0;
    memset(selection->best_lanes, UX_NO_INDEX, sizeof(selection->best_lanes));
    return ux_fill_roles(selection);
}

/* Transports that cannot take the expected number of endpoints are a last resort. */
static bool choose_lanes(ux_lane_search_t *selection)
{
    const ux_set_t all = selection->request->resources & selection->worker->open;
    const ux_set_t scalable = all & selection->worker->scalable;
    return (scalable != 0 && scalable != all && attempt(selection, scalable)) ||
           attempt(selection, all);
}

/*
 * The first lane that works without a handshake (or the first with the largest segments), else the
 * last that connects endpoints. Models ucp_wireup_select_wireup_msg_lane.
 */
static unsigned choose_wireup_lane(ux_lane_search_t *selection)
{
    if (ux_setting_bool(selection->worker->settings, "WIREUP_VIA_AM_LANE")) {
        return selection->best_lanes[UX_ROLE_AM];
    }
    const ux_demand_t demand = ux_demand(selection, UX_SEARCH_AUXILIARY_ASYNC);
    unsigned best = UX_NO_INDEX, fallback = UX_NO_INDEX;
    uint64_t largest = 0;
    for (unsigned i = 0; i < selection->lane_count; i++) {
        const ux_link_t *link = selection->lanes[i].link;
        if (!ux_has_all(selection->facts->met[link->index], demand.needs) ||
            !ux_has_all(link->entry->offers, demand.peer_needs)) {
            fallback = link->resource->iface->caps & UX_CAP_CONNECT_TO_EP ? i : fallback;
        } else if (!selection->profile->wireup_by_segment) {
            return i;
        } else if (ux_link_segment(link) > largest) {
            largest = ux_link_segment(link);
            best = i;
        }
    }
    return best != UX_NO_INDEX ? best : fallback;
}

/* False if the lane for wireup messages itself needs a handshake, and nothing can carry that. */
static bool plan_wireup(ux_lane_search_t *selection)
{
    ux_lane_record_t *record = selection->record;
    for (unsigned i = 0; i < selection->lane_count; i++) {
        record->wireup_resources |= ux_set_of(selection->lanes[i].link->index);
    }
    const bool needless = selection->request->copying || selection->request->listening;
    record->wireup_lane = needless ? UX_NO_INDEX : choose_wireup_lane(selection);
    if (record->wireup_lane == UX_NO_INDEX || selection->request->previous != NULL ||
        !ux_resource_is_paired(selection->lanes[record->wireup_lane].link->resource)) {
        return true;
    }
    for (ux_search_t search = UX_SEARCH_AUXILIARY_ASYNC; search <= UX_SEARCH_AUXILIARY; search++) {
        const ux_demand_t demand = ux_demand(selection, search);
        const ux_link_t *link = ux_search_best(selection, &demand, UX_SET_ALL, UINT64_MAX).link;
        if (link != NULL) {
            record->wireup_resources |= ux_set_of(link->index);
            record->auxiliary = link;
            return true;
        }
    }
    record->failed = UX_ROLE_AUXILIARY;
    return false;
}

/* UCX knows only its lanes: two NICs of one node that talk to each other look like two nodes. */
static bool shows_same_node(const ux_lane_search_t *selection, const ux_link_t *link)
{
    const ux_iface_t *iface = link->resource->iface;
    if (selection->profile->locality_by_device_type ? iface->device_type == UX_DEVICE_SHM
                                                    : !(iface->caps & UX_CAP_INTER_NODE)) {
        return true;
    }
    /* What a socket tells of a loopback or flagged peer is not the address that UCX compares. */
    if (selection->request->links->address->by_socket &&
        (iface->reach.flagged || !(iface->reach.peers & UX_BIT(UX_PEER_INTER)))) {
        return false;
    }
    return iface->device_addr_size > 0 &&
           ux_iface_same_device(iface, link->entry->iface, selection->request->links->peer);
}

/* Models ucp_wireup_select_set_locality_flags. */
static ux_peer_t conclude_locality(const ux_lane_search_t *selection)
{
    if (selection->request->links->peer == UX_PEER_SELF) {
        return UX_PEER_SELF;
    }
    for (unsigned i = 0; i < selection->lane_count; i++) {
        if (shows_same_node(selection, selection->lanes[i].link)) {
            return UX_PEER_INTRA;
        }
    }
    return UX_PEER_INTER;
}

/* For failover, every lane for data that could carry messages stands in for the AM lane. */
static unsigned backup_roles(const ux_lane_search_t *selection, const ux_pick_t *lane)
{
    const unsigned data =
        UX_BIT(UX_ROLE_RMA) | UX_BIT(UX_ROLE_RMA_BW) | UX_BIT(UX_ROLE_AMO) | UX_BIT(UX_ROLE_AM_BW);
    const uint64_t messages = UX_CAP_AM_SHORT | UX_CAP_AM_BCOPY | UX_CAP_AM_ZCOPY;
    return selection->request->err_mode == UX_ERR_MODE_FAILOVER &&
                   selection->profile->failover_spares_am && (lane->roles & data) &&
                   (lane->link->resource->iface->caps & messages)
               ? UX_BIT(UX_ROLE_AM) | UX_BIT(UX_ROLE_AM_BW)
               : 0;
}

static void index_lane(ux_endpoint_t *endpoint, unsigned index)
{
    const ux_lane_t *lane = &endpoint->lanes[index];
    const ux_md_t *md = lane->resource->md_attr;
    UX_FOR_EACH_BIT (role, lane->roles) {
        endpoint->role_lanes[role] |= UX_BIT(index);
    }
    const bool maps = (lane->roles & UX_BIT(UX_ROLE_RKEY_PTR)) != 0;
    const bool counts =
        (md->flags & UX_MD_NEED_RKEY) || !endpoint->worker->release->wireup->bw_mds_need_keys;
    if (maps || ((lane->roles & UX_BIT(UX_ROLE_RMA_BW)) && counts)) {
        endpoint->rma_bw_mds |= UX_BIT(lane->resource->md);
    }
    if (lane->roles & UX_BIT(UX_ROLE_RMA)) {
        endpoint->rma_mds |= UX_BIT(lane->resource->md);
    }
    if (md->component_rkey_ptr && !maps) {
        endpoint->rndv_skipped_mds |= UX_BIT(lane->remote_md);
    }
    if ((lane->roles & UX_BIT(UX_ROLE_KEEPALIVE)) &&
        ux_request_pairs(&endpoint->record->request, lane->resource) &&
        (lane->resource->iface->caps & UX_CAP_EP_KEEPALIVE)) {
        endpoint->first_lane[UX_ROLE_KEEPALIVE] = UX_NO_INDEX; /* the transport does it alone */
    }
}

/* Models ucp_wireup_construct_lanes. */
static ux_endpoint_t *configure(ux_arena_t *arena, const ux_lane_search_t *selection)
{
    const ux_request_t *request = selection->request;
    const ux_worker_t *remote = request->links->address->owner;
    ux_lane_t *lanes = ux_alloc_uninit(arena, selection->lane_count * sizeof(*lanes));
    ux_endpoint_t *endpoint = ux_alloc_uninit(arena, sizeof(*endpoint));
    *endpoint = (ux_endpoint_t){
        .worker = selection->worker,
        .remote = remote,
        .peer = request->links->peer,
        .locality = conclude_locality(selection),
        .err_mode = request->err_mode,
        .remote_version = ux_address_version(request->links->address),
        .lanes = lanes,
        .lane_count = selection->lane_count,
        .reachable_mds = request->links->reachable_mds |
                         (request->previous != NULL ? request->previous->reachable_mds : 0),
        .record = selection->record,
    };
    memcpy(endpoint->first_lane, selection->best_lanes, sizeof(endpoint->first_lane));
    for (unsigned i = 0; i < selection->lane_count; i++) {
        const ux_pick_t *pick = &selection->lanes[i];
        lanes[i] = (ux_lane_t){
            .resource = pick->link->resource,
            .addressed = pick->link->entry->iface,
            .resource_index = pick->link->index,
            .path = pick->path == UX_ANY_PATH ? 0 : pick->path,
            .remote_resource = pick->link->entry->resource,
            .remote_md = pick->link->entry->md,
            .remote_sys_dev = pick->link->entry->sys_dev,
            .roles = pick->roles | backup_roles(selection, pick),
            .seg_size = pick->link->entry->seg_size,
        };
        index_lane(endpoint, i);
    }
    return endpoint;
}

/* Models uct_ep_keepalive_init and uct_mm_ep_t_init. UCX does not go back to choose other lanes. */
static ux_status_t check_peer_is_found(const ux_lane_search_t *selection, ux_error_t *error)
{
    for (unsigned i = 0; i < selection->lane_count; i++) {
        const ux_link_t *link = selection->lanes[i].link;
        const ux_iface_t *iface = link->resource->iface, *far = link->entry->iface;
        /* An endpoint keeps only as much of the peer's address as its own is long. */
        if (far->reach.names_folder && iface->iface_addr_size < far->iface_addr_size) {
            return ux_fail(error, UX_FINDING,
                           "creating the endpoint fails (\"Shared memory error\"): UCX chooses "
                           "%s, and cuts short the name of the other side's folder. Give both "
                           "sides the same UCX_POSIX_DIR and UCX_POSIX_USE_PROC_LINK",
                           iface->transport);
        }
        if (ux_iface_loses_peer(iface, far, selection->request->links->peer)) {
            return ux_fail(
                error, UX_FINDING,
                "creating the endpoint fails (\"failed to get start time for pid\"): UCX "
                "chooses %s, which looks the peer up by its process id, and the peer is "
                "in another PID namespace (apart pid). Share that namespace, or leave "
                "the transport out of UCX_TLS",
                iface->transport);
        }
    }
    return UX_OK;
}

ux_status_t ux_select_lanes(ux_arena_t *arena, const ux_request_t *request,
                            ux_endpoint_t **endpoint, ux_error_t *error)
{
    const ux_links_t *links = request->links;
    const ux_wireup_profile_t *theirs = links->address->owner->release->wireup;
    ux_lane_search_t selection;
    selection.worker = links->worker;
    selection.facts = links->worker->lane_facts;
    selection.profile = links->worker->release->wireup;
    selection.request = request;
    selection.record = ux_alloc_uninit(arena, sizeof(*selection.record));
    selection.max_lanes = UX_MIN(selection.profile->max_lanes, theirs->max_lanes);
    selection.all_to_all =
        selection.facts->all_to_all && theirs->all_to_all && links->peer != UX_PEER_SELF;
    selection.scratch = ux_alloc_uninit(arena, links->count * sizeof(*selection.scratch));

    if (!choose_lanes(&selection) || !plan_wireup(&selection)) {
        return ux_fail(error, UX_FINDING, "%s", ux_explain_failure(arena, selection.record));
    }
    if (selection.lane_count == 0) {
        return ux_fail(error, UX_FINDING,
                       "No transports selected to the peer: the caller's features (0x%x) include "
                       "no way to communicate",
                       links->worker->features);
    }
    UX_TRY(check_peer_is_found(&selection, error));
    *endpoint = configure(arena, &selection);
    return UX_OK;
}

/* The error holds the reason under the lower id. The other order may have one of its own. */
static ux_status_t fail_both_orders(ux_arena_t *arena, const ux_exchange_t exchanges[2],
                                    ux_error_t *error)
{
    const char *other = exchanges[1].failure;
    if (strcmp(exchanges[0].failure, other) == 0) {
        return error->status;
    }
    return ux_fail(error, error->status, "%s\nIf this worker draws the higher id: %s",
                   ux_strdup(arena, error->message), other);
}

ux_status_t ux_join_orders(ux_arena_t *arena, const ux_endpoint_t *lower,
                           const ux_endpoint_t *higher, const ux_exchange_t exchanges[2],
                           const ux_endpoint_t **endpoint, ux_error_t *error)
{
    if (lower == NULL && higher == NULL) {
        return fail_both_orders(arena, exchanges, error);
    }
    ux_endpoint_t *result = ux_copy(arena, lower != NULL ? lower : higher, sizeof(*result));
    result->may_fail = lower == NULL || higher == NULL;
    result->needs_higher_id = lower == NULL;
    result->exchanges = ux_copy(arena, exchanges, 2 * sizeof(*exchanges));
    if (!result->may_fail && !ux_same_configuration(lower, higher)) {
        ux_endpoint_t *reversed = ux_copy(arena, higher, sizeof(*higher));
        reversed->exchanges = result->exchanges;
        result->reversed = reversed;
    }
    *endpoint = result;
    return UX_OK;
}

bool ux_same_configuration(const ux_endpoint_t *a, const ux_endpoint_t *b)
{
    if (a->lane_count != b->lane_count || a->reachable_mds != b->reachable_mds ||
        a->locality != b->locality || a->err_mode != b->err_mode ||
        a->remote_version != b->remote_version) {
        return false;
    }
    for (unsigned i = 0; i < a->lane_count; i++) {
        const ux_lane_t *x = &a->lanes[i], *y = &b->lanes[i];
        if (x->resource != y->resource || x->path != y->path || x->remote_md != y->remote_md ||
            x->remote_sys_dev != y->remote_sys_dev || x->roles != y->roles ||
            x->seg_size != y->seg_size) {
            return false;
        }
    }
    return true;
}
