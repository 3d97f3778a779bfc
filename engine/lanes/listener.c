/* Models ucp_cm_client_uct_connect_progress, ucp_ep_cm_server_create_connected and what follows. */
#include "engine/lanes/listener.h"

#include "engine/lanes/handshake.h"
#include "engine/lanes/selection.h"
#include "engine/settings/settings.h"

/* The configurations that come before the one on the socket's device: a stub, and a guess. */
static const unsigned earlier_configs[UX_END_COUNT] = {[UX_CLIENT] = 2};

typedef struct call {
    ux_arena_t *arena;
    const ux_socket_t *socket;
    ux_socket_end_t own_end;
    ux_peer_t peer;
    ux_err_mode_t err_mode;
    ux_error_t *error;
} call_t;

static bool uses_all_devices(const ux_worker_t *worker)
{
    return ux_setting_bool(worker->settings, "CM_USE_ALL_DEVICES");
}

/* The bytes with which one end introduces itself: a header, and an address with one lane. */
static uint64_t greeting_size(const ux_socket_t *socket, ux_socket_end_t end)
{
    enum {
        HEADER_V1 = 11,
        HEADER_V2 = 9,
        FRAMING =
            6, /* the address's own header, and the bytes that name domain, lane and transport */
        UNIFIED_FIGURES = 5,
        COMPACT_FIGURES = 8,
        FULL_FIGURES = 16,
        LENGTHS = 2
    };
    const ux_worker_t *worker = socket->workers[end];
    const ux_iface_t *iface = worker->resources[socket->resources[end]].iface;
    const bool compact = worker->address->compact;
    const bool old = ux_setting_is(socket->workers[UX_CLIENT]->settings, "SA_DATA_VERSION", "v1");
    const unsigned figures = worker->unified ? UNIFIED_FIGURES
                                             : (compact ? COMPACT_FIGURES : FULL_FIGURES) +
                                                   LENGTHS + uses_all_devices(worker);
    return (old ? HEADER_V1 : HEADER_V2) + FRAMING + compact + (iface->sys_dev != UX_NO_DEVICE) +
           figures + iface->iface_addr_size + iface->ep_addr_size;
}

/* Models ucp_wireup_cm_priv_space_check. A greeting must fit the buffers at both ends. */
static ux_status_t check_room(const ux_socket_t *socket, uint64_t size, ux_error_t *error)
{
    enum {
        SPARE = 16 /* a buffer is larger than the setting by the connection manager's own header */
    };
    const ux_worker_t *client = socket->workers[UX_CLIENT], *server = socket->workers[UX_SERVER];
    const uint64_t room = UX_MIN(ux_setting_size(client->settings, "TCP_CM_PRIV_DATA_LEN"),
                                 ux_setting_size(server->settings, "TCP_CM_PRIV_DATA_LEN"));
    if (size - SPARE > room) {
        return ux_fail(error, UX_FINDING,
                       "CM tcp private data buffer is too small to pack UCP endpoint info: "
                       "UCX_TCP_CM_PRIV_DATA_LEN must be at least %ju on both sides",
                       (uintmax_t)(size - SPARE));
    }
    return UX_OK;
}

ux_status_t ux_check_client_greeting(const ux_socket_t *socket, ux_error_t *error)
{
    return check_room(socket, greeting_size(socket, UX_CLIENT), error);
}

static ux_status_t check_greetings(const ux_socket_t *socket, ux_error_t *error)
{
    if (uses_all_devices(socket->workers[UX_CLIENT]) !=
        uses_all_devices(socket->workers[UX_SERVER])) {
        return ux_fail(error, UX_BAD_INPUT,
                       "only one side has UCX_CM_USE_ALL_DEVICES=n. Each then misreads the other's "
                       "address, with results that are not modelled; give both the same value");
    }
    return check_room(
        socket, UX_MAX(greeting_size(socket, UX_CLIENT), greeting_size(socket, UX_SERVER)), error);
}

/* One end chooses lanes from an address of these resources of the other end. */
static ux_status_t choose(const call_t *call, ux_socket_end_t end, ux_request_t request,
                          ux_set_t offered, ux_endpoint_t **endpoint)
{
    const ux_worker_t *worker = call->socket->workers[end], *other = call->socket->workers[!end];
    const ux_address_t *packed;
    UX_TRY(ux_address_pack(call->arena, other, offered, other->address->compact, &packed,
                           call->error));
    ux_address_t *address = ux_copy(call->arena, packed, sizeof(*packed));
    address->by_socket = request.previous == NULL;
    request.err_mode = call->err_mode;
    request.listening = true;
    request.resources = address->by_socket ? ux_set_of(call->socket->resources[end]) : UX_SET_ALL;
    UX_TRY(ux_links_find(call->arena, worker, address, call->peer, &request.links, call->error));
    const ux_status_t status = ux_select_lanes(call->arena, &request, endpoint, call->error);
    if (status != UX_OK) {
        ux_fail(call->error, status, "%s%s%s", end != call->own_end ? "at the peer, " : "",
                address->by_socket ? "on the socket's device: " : "",
                ux_strdup(call->arena, call->error->message));
    }
    return status;
}

static ux_status_t start_on_socket(const call_t *call, ux_socket_end_t end,
                                   ux_endpoint_t **endpoint)
{
    UX_TRY(
        choose(call, end, (ux_request_t){0}, ux_set_of(call->socket->resources[!end]), endpoint));
    (*endpoint)->config_index = call->socket->workers[end]->config_count + earlier_configs[end];
    return UX_OK;
}

/* Whether the first lane lives on. Models ucp_ep_config_find_reusable_lane. */
static bool keeps_first_lane(const ux_endpoint_t *endpoint)
{
    const ux_lane_t *first = &endpoint->record->request.previous->lanes[0];
    for (unsigned i = 0; i < endpoint->lane_count; i++) {
        const bool same_end = endpoint->lanes[i].remote_resource == first->remote_resource;
        if (endpoint->lanes[i].resource == first->resource &&
            (same_end || !endpoint->worker->release->wireup->reuse_weighs_far_end)) {
            return same_end;
        }
    }
    return false;
}

/* Through a listener, wireup's messages take the socket's device. */
static ux_status_t check_message(const call_t *call, ux_socket_end_t end,
                                 const ux_endpoint_t *endpoint, ux_set_t resources)
{
    const ux_iface_t *iface = endpoint->worker->resources[call->socket->resources[end]].iface;
    return ux_check_message(call->arena, endpoint, resources, iface,
                            end == UX_SERVER ? "server" : "client", call->error);
}

/* Models ucp_wireup_process_pre_request, and the request that answers it. */
static ux_status_t widen(const call_t *call, ux_endpoint_t *const *first, bool higher_id,
                         ux_exchange_t *exchange, const ux_endpoint_t **result)
{
    ux_endpoint_t *ends[UX_END_COUNT];
    ux_set_t offered = UX_SET_ALL;
    for (ux_socket_end_t end = 0; end < UX_END_COUNT; end++) {
        const ux_request_t request = {.previous = first[end],
                                      .answering = end == UX_SERVER,
                                      .higher_id = higher_id == (end == call->own_end)};
        UX_TRY(check_message(call, !end, end == UX_CLIENT ? first[UX_SERVER] : ends[UX_CLIENT],
                             offered));
        UX_TRY(choose(call, end, request, offered, &ends[end]));
        const bool kept = end == UX_SERVER && ux_same_configuration(first[end], ends[end]);
        ends[end]->config_index = first[end]->config_index + !kept;
        offered = ends[end]->record->wireup_resources | ux_set_of(call->socket->resources[end]);
    }
    UX_TRY(ux_check_pairs(ends[UX_SERVER], ends[UX_CLIENT], call->error));
    if (keeps_first_lane(ends[UX_CLIENT]) != keeps_first_lane(ends[UX_SERVER])) {
        return ux_fail(call->error, UX_FINDING,
                       "connection reset by remote peer: one side keeps the first lane, on the "
                       "socket's device, and the other closes it for a lane between other "
                       "interfaces. UCX_NET_DEVICES can leave those out");
    }
    *exchange = (ux_exchange_t){.asker = ends[UX_CLIENT], .answer = ends[UX_SERVER]};
    *result = ends[call->own_end];
    return UX_OK;
}

ux_status_t ux_endpoint_over_socket(ux_arena_t *arena, const ux_socket_t *socket,
                                    ux_socket_end_t end, ux_peer_t peer, ux_err_mode_t err_mode,
                                    const ux_endpoint_t **endpoint, ux_error_t *error)
{
    const call_t call = {arena, socket, end, peer, err_mode, error};
    ux_endpoint_t *first[UX_END_COUNT];
    UX_TRY(check_greetings(socket, error));
    UX_TRY(start_on_socket(&call, UX_CLIENT, &first[UX_CLIENT]));
    UX_TRY(start_on_socket(&call, UX_SERVER, &first[UX_SERVER]));
    if (!uses_all_devices(socket->workers[end])) {
        *endpoint = first[end];
        return UX_OK;
    }
    ux_exchange_t exchanges[2] = {0};
    const ux_endpoint_t *lower = NULL, *higher = NULL;
    if (widen(&call, first, true, &exchanges[1], &higher) != UX_OK) {
        exchanges[1].failure = ux_strdup(arena, error->message);
    }
    if (widen(&call, first, false, &exchanges[0], &lower) != UX_OK) {
        exchanges[0].failure = ux_strdup(arena, error->message);
    }
    return ux_join_orders(arena, lower, higher, exchanges, endpoint, error);
}
