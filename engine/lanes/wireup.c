/* Whole connections: a worker's copy endpoints, and two workers that connect to each other. */
#include "engine/lanes/wireup.h"

#include "engine/lanes/handshake.h"
#include "engine/lanes/selection.h"

/* Equal configurations share a number, and the copy endpoints have taken the first few. */
static void number(ux_endpoint_t *endpoint)
{
    const ux_worker_t *worker = endpoint->worker;
    endpoint->config_index = worker->config_count;
    for (ux_mem_type_t type = 0; type < UX_MEM_COUNT; type++) {
        const ux_endpoint_t *earlier = worker->copy_endpoints[type];
        if (earlier != NULL && ux_same_configuration(earlier, endpoint)) {
            endpoint->config_index = earlier->config_index;
        }
    }
}

static ux_status_t open_endpoint(ux_arena_t *arena, const ux_worker_t *worker,
                                 const ux_address_t *address, ux_peer_t peer, ux_request_t request,
                                 ux_endpoint_t **endpoint, ux_error_t *error)
{
    request.resources = UX_SET_ALL;
    UX_TRY(ux_links_find(arena, worker, address, peer, &request.links, error));
    UX_TRY(ux_select_lanes(arena, &request, endpoint, error));
    number(*endpoint);
    return UX_OK;
}

static ux_set_t copiers_of(const ux_worker_t *worker, ux_mem_type_t type)
{
    ux_set_t copiers = worker->lane_facts->accessing[type];
    UX_FOR_EACH_MEMBER (index, worker->release->wireup->copy_avoids_mapped_keys ? copiers : 0) {
        if (worker->resources[index].md_attr->flags & UX_MD_RKEY_PTR) {
            copiers &= ~ux_set_of(index);
        }
    }
    return copiers;
}

/* Models ucp_worker_mem_type_eps_create: the worker connects to a part of its own address. */
ux_status_t ux_connect_copy_endpoints(ux_arena_t *arena, ux_worker_t *worker, bool compact,
                                      ux_error_t *error)
{
    for (ux_mem_type_t type = UX_MEM_HOST + 1; type < UX_MEM_COUNT; type++) {
        const ux_set_t copiers = copiers_of(worker, type);
        if (copiers == 0) {
            continue;
        }
        const ux_address_t *address;
        ux_endpoint_t *endpoint;
        UX_TRY(ux_address_pack(arena, worker, copiers, compact, &address, error));
        UX_TRY(open_endpoint(arena, worker, address, UX_PEER_SELF, (ux_request_t){.copying = true},
                             &endpoint, error));
        worker->copy_endpoints[type] = endpoint;
        worker->config_count += endpoint->config_index == worker->config_count;
    }
    return UX_OK;
}

static ux_status_t blame_peer(ux_arena_t *arena, ux_error_t *error)
{
    return ux_fail(error, error->status, "the peer cannot connect back: %s",
                   ux_strdup(arena, error->message));
}

/* The same first selection, had the ids been the other way round. */
static ux_status_t reverse(ux_arena_t *arena, ux_endpoint_t **endpoint, ux_error_t *error)
{
    if (!(*endpoint)->record->depends_on_ids) {
        return UX_OK;
    }
    ux_request_t request = (*endpoint)->record->request;
    request.higher_id = !request.higher_id;
    UX_TRY(ux_select_lanes(arena, &request, endpoint, error));
    number(*endpoint);
    return UX_OK;
}

/* The endpoints that both sides start with: [0] with the lower id, [1] with the higher. */
typedef struct openings {
    ux_endpoint_t *ours[2];
    ux_endpoint_t *theirs[2];
} openings_t;

static ux_status_t open_both(ux_arena_t *arena, const ux_worker_t *worker,
                             const ux_worker_t *remote, ux_peer_t peer, ux_err_mode_t err_mode,
                             openings_t *openings, ux_error_t *error)
{
    const ux_request_t request = {.err_mode = err_mode};
    UX_TRY(open_endpoint(arena, worker, remote->address, peer, request, &openings->ours[0], error));
    openings->ours[1] = openings->ours[0];
    UX_TRY(reverse(arena, &openings->ours[1], error));
    if (remote == worker) {
        openings->theirs[0] = openings->ours[0];
        openings->theirs[1] = openings->ours[1];
        return UX_OK;
    }
    if (open_endpoint(arena, remote, worker->address, peer, request, &openings->theirs[0], error) !=
        UX_OK) {
        return blame_peer(arena, error);
    }
    openings->theirs[1] = openings->theirs[0];
    return reverse(arena, &openings->theirs[1], error);
}

/* An answer that would fail may never be reached, or never be heard of. */
static ux_status_t ask(ux_arena_t *arena, ux_exchange_t *exchange, const ux_exchange_t *earlier,
                       ux_error_t *error)
{
    if (earlier != NULL && earlier->asker == exchange->asker &&
        earlier->opening == exchange->opening) {
        *exchange = *earlier;
        return UX_OK;
    }
    const ux_status_t status =
        ux_answer_request(arena, exchange->opening, exchange->asker, &exchange->answer, error);
    if (status == UX_OK) {
        return UX_OK;
    }
    const ux_fate_t fate = ux_request_fate(exchange->asker, exchange->opening);
    exchange->failure = fate.delivery == UX_DELIVERED
                            ? ux_strdup(arena, error->message)
                            : ux_format(arena, "%s. Besides, %s, so UCX can hang before that",
                                        error->message, ux_fate_text(arena, fate));
    return ux_fail(error, status, "%s", exchange->failure);
}

/* What the side that was asked ends up with. */
static const ux_endpoint_t *after_answering(const ux_exchange_t *exchange)
{
    return exchange->answer == NULL || ux_same_configuration(exchange->opening, exchange->answer)
               ? exchange->opening
               : exchange->answer;
}

/*
 * If both sides send a wireup request, the one with the higher id answers. `earlier` is the other
 * order's exchange if that succeeded, which is often the same one.
 */
static ux_status_t settle(ux_arena_t *arena, const openings_t *openings, bool higher_id,
                          const ux_exchange_t *earlier, ux_exchange_t *exchange,
                          const ux_endpoint_t **settled, ux_error_t *error)
{
    const ux_endpoint_t *ours = openings->ours[higher_id];
    const ux_endpoint_t *theirs = openings->theirs[!higher_id];
    const bool we_ask = ux_sends_request(ours), they_ask = ux_sends_request(theirs);
    if (they_ask && (higher_id || !we_ask)) {
        *exchange = (ux_exchange_t){.asker = theirs, .opening = ours};
        UX_TRY(ask(arena, exchange, earlier, error));
        *settled = after_answering(exchange);
        return UX_OK;
    }
    *exchange = (ux_exchange_t){.asker = ours, .opening = theirs};
    if (we_ask && ask(arena, exchange, earlier, error) != UX_OK) {
        return blame_peer(arena, error);
    }
    *settled = ours;
    return UX_OK;
}

ux_status_t ux_endpoint_create(ux_arena_t *arena, const ux_worker_t *worker,
                               const ux_worker_t *remote, ux_peer_t peer, ux_err_mode_t err_mode,
                               const ux_endpoint_t **endpoint, ux_error_t *error)
{
    openings_t openings;
    UX_TRY(open_both(arena, worker, peer == UX_PEER_SELF ? worker : remote, peer, err_mode,
                     &openings, error));
    ux_exchange_t exchanges[2] = {0};
    const ux_endpoint_t *lower = NULL, *higher = NULL;
    if (peer == UX_PEER_SELF) {
        /* It answers its own request. */
        openings.ours[1] = openings.ours[0];
        UX_TRY(settle(arena, &openings, true, NULL, &exchanges[1], &higher, error));
        exchanges[0] = exchanges[1];
        lower = higher;
    } else {
        settle(arena, &openings, true, NULL, &exchanges[1], &higher, error);
        settle(arena, &openings, false, higher != NULL ? &exchanges[1] : NULL, &exchanges[0],
               &lower, error);
    }
    return ux_join_orders(arena, lower, higher, exchanges, endpoint, error);
}

ux_status_t ux_endpoint_of_peer(ux_arena_t *arena, const ux_endpoint_t *endpoint,
                                const ux_endpoint_t **back, ux_error_t *error)
{
    if (endpoint->remote == endpoint->worker) {
        return ux_endpoint_create(arena, endpoint->worker, endpoint->remote, endpoint->peer,
                                  endpoint->err_mode, back, error);
    }
    const ux_exchange_t exchanges[] = {endpoint->exchanges[1], endpoint->exchanges[0]};
    const ux_endpoint_t *settled[2] = {NULL};
    for (unsigned higher_id = 0; higher_id < 2; higher_id++) {
        const ux_exchange_t *exchange = &exchanges[higher_id];
        if (!endpoint->may_fail || endpoint->needs_higher_id != higher_id) {
            settled[higher_id] = exchange->asker->worker == endpoint->remote
                                     ? exchange->asker
                                     : after_answering(exchange);
        }
    }
    return ux_join_orders(arena, settled[0], settled[1], exchanges, back, error);
}

ux_status_t ux_endpoint_check_late_wireup(ux_arena_t *arena, const ux_endpoint_t *endpoint,
                                          bool *rewires, ux_error_t *error)
{
    *rewires = false;
    if (endpoint->peer == UX_PEER_SELF || endpoint->record->request.listening) {
        return UX_OK;
    }
    for (unsigned higher_id = 0; higher_id < 2; higher_id++) {
        const ux_exchange_t *exchange = &endpoint->exchanges[higher_id];
        const ux_endpoint_t *sides[] = {exchange->asker, exchange->opening};
        if (ux_sends_request(sides[0]) || ux_sends_request(sides[1])) {
            continue;
        }
        for (unsigned asker = 0; asker < 2; asker++) {
            const ux_endpoint_t *answer = sides[!asker];
            if (sides[asker]->first_lane[UX_ROLE_AM] != UX_NO_INDEX) {
                UX_TRY(ux_answer_request(arena, answer, sides[asker], &answer, error));
            }
            *rewires |= !ux_same_configuration(answer, sides[!asker]);
        }
    }
    return UX_OK;
}
