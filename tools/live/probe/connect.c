/* Starts UCP, connects to the peer and swaps remote keys, as an application would. */
#include "tools/live/probe/background.h"
#include "tools/live/probe/peer.h"
#include "tools/live/probe/watchdog.h"

#include <stdlib.h>
#include <string.h>

void probe_add_hex(json_object *message, const char *key, const void *data, size_t size)
{
    char *text = ux_alloc(&probe_arena, 2 * size + 1, 1);
    for (size_t i = 0; i < size; i++) {
        snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)data)[i]);
    }
    ux_message_add_bytes(message, key, text);
}

const void *probe_read_hex(json_object *message, const char *key)
{
    const char *text = ux_json_text(message, key);
    const size_t size = text ? strlen(text) / 2 : 0;
    uint8_t *data = ux_alloc(&probe_arena, size + 1, 1);
    for (size_t i = 0; i < size; i++) {
        data[i] = strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    }
    return data;
}

/* The older algorithm has no tables. */
static void require_protocol_selection(const void *config)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        ucp.ucp_config_print(config, stream, "", UX_UCP_PRINT_CONFIG);
        if (fclose(stream) == 0 && strstr(text, "UCX_PROTO_ENABLE=n")) {
            probe_give_up(UX_BAD_INPUT, "UCX %s has no protocol tables with UCX_PROTO_ENABLE=n",
                          probe_ucx_version);
        }
        free(text);
    }
}

void *probe_read_config(json_object *request)
{
    void *config;
    probe_begin("reading its settings");
    probe_check(ucp.ucp_config_read(ux_json_text(request, "prefix"), NULL, &config),
                UX_OUTCOME_REFUSED);
    return config;
}

void *probe_create_context(const ux_ucp_params_t *params, const void *config)
{
    void *context;
    unsigned major, minor, patch;
    ucp.ucp_get_version(&major, &minor, &patch);
    probe_begin("creating a context");
    const ucs_status_t status = ucp.ucp_init_version(major, minor, params, config, &context);
    if (probe_lost_hooks()) {
        probe_report(ux_message_new("lost_hooks"));
    }
    probe_check(status, UX_OUTCOME_REFUSED);
    return context;
}

void probe_start_worker(probe_session_t *session)
{
    json_object *request = session->request;
    const void *config = probe_read_config(request);
    require_protocol_selection(config);

    const uint64_t node_local_id = ux_message_number(request, "node_local_id");
    const ux_ucp_params_t params = {
        .field_mask = UX_UCP_PARAM_FEATURES | UX_UCP_PARAM_NUM_EPS | UX_UCP_PARAM_NUM_PPN |
                      (node_local_id != UINT32_MAX ? UX_UCP_PARAM_NODE_LOCAL_ID : 0),
        .features = ux_message_number(request, "features"),
        .estimated_num_eps = UX_MAX(ux_message_number(request, "num_eps"), 1),
        .estimated_num_ppn = UX_MAX(ux_message_number(request, "ppn"), 1),
        .node_local_id = node_local_id,
    };
    session->context = probe_create_context(&params, config);
    probe_begin("creating a worker");
    probe_check(
        ucp.ucp_worker_create(session->context, &(ux_ucp_worker_params_t){0}, &session->worker),
        UX_OUTCOME_REFUSED);
}

static void on_endpoint_error(void *arg, void *endpoint, ucs_status_t status)
{
    (void)arg, (void)endpoint;
    probe_check(status, status == UCS_ERR_UNREACHABLE ? UX_OUTCOME_UNREACHABLE : UX_OUTCOME_FAILED);
}

static uint64_t worker_id(const void *address)
{
    ux_ucp_address_attr_t attributes = {.field_mask = 1};
    probe_check(ucp.ucp_worker_address_query(address, &attributes), UX_OUTCOME_FAILED);
    return attributes.worker_id;
}

static const void *exchange_addresses(probe_session_t *session)
{
    void *address;
    size_t size;
    probe_begin("packing its address");
    probe_check(ucp.ucp_worker_get_address(session->worker, &address, &size), UX_OUTCOME_REFUSED);
    json_object *message = ux_message_new("address");
    probe_add_hex(message, "address", address, size);
    probe_send(session, message);
    message = probe_await(session, false);
    const void *peer_address = probe_read_hex(message, "address");
    json_object_put(message);
    if (worker_id(address) > worker_id(peer_address)) {
        probe_report(ux_message_new("higher_id"));
    }
    return peer_address;
}

void probe_connect(probe_session_t *session)
{
    json_object *socket = json_object_object_get(session->request, "socket");
    /* Both choose their lanes before either sees a wireup request, which would restrict them. */
    const bool in_step = !socket && !session->alone;
    if (in_step) {
        probe_hold_background();
    }
    ux_ucp_ep_params_t params = {
        .field_mask = (socket ? 0 : UX_UCP_EP_ADDRESS) | UX_UCP_EP_ERR_MODE | UX_UCP_EP_ERR_HANDLER,
        .address = exchange_addresses(session),
        .err_mode = (unsigned)ux_message_number(session->request, "err_mode"),
        .on_error = on_endpoint_error,
    };
    probe_enter_phase(UX_PHASE_CONNECT);
    if (socket) {
        probe_open_socket(session, socket, &params);
    }
    probe_begin("creating an endpoint");
    probe_check(ucp.ucp_ep_create(session->worker, &params, &session->endpoint),
                UX_OUTCOME_UNREACHABLE);

    if (in_step) {
        probe_release_background();
        probe_meet(session, false);
    }
    probe_begin("connecting");
    const ucs_status_t status = probe_complete(
        session, ucp.ucp_ep_flush_nbx(session->endpoint, &(ux_ucp_request_param_t){0}));
    /* An endpoint on a transport that cannot flush has its tables all the same. */
    if (status != UCS_OK && status != UCS_ERR_UNSUPPORTED) {
        on_endpoint_error(NULL, NULL, status);
    }
    probe_meet(session, true);
}

/* Maps this side's window for a query, and describes it for the peer. */
static void expose(probe_session_t *session, const ux_query_t *query, json_object *description)
{
    probe_buffer_t *own = &probe_window(session, query)->own;
    ux_ucp_map_params_t params = {.field_mask = UX_UCP_MAP_LENGTH, .length = session->buffer_size};
    if (query->remote_allocated) {
        params.field_mask |= UX_UCP_MAP_FLAGS | UX_UCP_MAP_MEMORY_TYPE;
        params.flags = UX_UCP_MAP_FLAG_ALLOCATE;
        params.memory_type = query->remote_mem;
    } else {
        params.field_mask |= UX_UCP_MAP_ADDRESS;
        params.address = probe_alloc(query->remote_mem, params.length).address;
    }
    probe_begin("%s %s memory", query->remote_allocated ? "allocating" : "registering",
                ux_mem_type_names[query->remote_mem]);
    void *handle, *key;
    size_t key_size;
    ux_ucp_mem_attr_t mapped = {.field_mask = UX_UCP_MEM_ATTR_ADDRESS};
    probe_check(ucp.ucp_mem_map(session->context, &params, &handle), UX_OUTCOME_FAILED);
    probe_check(ucp.ucp_mem_query(handle, &mapped), UX_OUTCOME_FAILED);
    probe_check(ucp.ucp_rkey_pack(session->context, handle, &key, &key_size), UX_OUTCOME_FAILED);

    *own = (probe_buffer_t){query->remote_mem, params.address ? params.address : mapped.address};
    ux_json_add_number(description, "address", (uintptr_t)own->address);
    probe_add_hex(description, "key", key, key_size);
}

/* Queries share windows, which are mapped in the order of their first use. */
void probe_exchange_keys(probe_session_t *session)
{
    json_object *message = ux_message_new("windows");
    json_object *windows = ux_json_add_array(message, "windows");
    for (size_t i = 0; i < session->query_count; i++) {
        const ux_query_t *query = &session->served[i];
        if (ux_op_has_remote_key(query->op) && !probe_window(session, query)->own.address) {
            expose(session, query, ux_json_append_object(windows));
        }
    }
    probe_send(session, message);

    message = probe_await(session, false);
    for (size_t i = 0, next = 0; i < session->query_count; i++) {
        const ux_query_t *query = &session->queries[i];
        probe_window_t *window = probe_window(session, query);
        if (ux_op_has_remote_key(query->op) && !window->packed_key) {
            json_object *description = ux_message_item(message, "windows", next++);
            window->peer_address = ux_message_number(description, "address");
            window->packed_key = probe_read_hex(description, "key");
        }
    }
    json_object_put(message);
}

void *probe_peer_key(probe_session_t *session, const ux_query_t *query)
{
    probe_window_t *window = probe_window(session, query);
    if (!window->peer_key) {
        probe_check(
            ucp.ucp_ep_rkey_unpack(session->endpoint, window->packed_key, &window->peer_key),
            UX_OUTCOME_FAILED);
    }
    return window->peer_key;
}
