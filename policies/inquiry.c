#include "policies/inquiry.h"

#include "engine/candidates/probe.h"
#include "engine/lanes/delivery.h"
#include "engine/selection/describe.h"
#include "engine/selection/selector.h"
#include "engine/selection/traits.h"
#include "policies/connection.h"
#include "policies/overlays/overlay.h"
#include "policies/protocols/protocols.h"
#include "policies/transports/gpu.h"

/* What the questions about one endpoint share. */
typedef struct inquiry {
    ux_arena_t *arena;
    ux_peer_t peer;
    ux_modelled_t local, remote;
    const ux_worker_t *worker, *remote_worker;
    const ux_endpoint_t *endpoint;
    const ux_rulebook_t *book;
    ux_selector_t *selector;
} inquiry_t;

/* The same two processes from the peer's side, which has no endpoint yet. */
static inquiry_t turned(const inquiry_t *inquiry)
{
    return (inquiry_t){.arena = inquiry->arena,
                       .peer = inquiry->peer,
                       .local = inquiry->remote,
                       .remote = inquiry->local,
                       .worker = inquiry->remote_worker,
                       .remote_worker = inquiry->worker};
}

/* What UCX makes of the application's buffer. */
static ux_status_t find_buffer(const inquiry_t *inquiry, ux_mem_type_t type, ux_buffer_t *buffer,
                               ux_error_t *error)
{
    UX_TRY(ux_model_buffer(&inquiry->local, &inquiry->remote, inquiry->peer, type, buffer, error));
    return ux_worker_overlooks(inquiry->worker, buffer->type)
               ? find_buffer(inquiry, UX_MEM_HOST, buffer, error)
               : UX_OK;
}

static ux_status_t find_memory(const inquiry_t *inquiry, ux_mem_type_t type, ux_memory_t *memory,
                               ux_error_t *error)
{
    ux_buffer_t buffer;
    UX_TRY(find_buffer(inquiry, type, &buffer, error));
    *memory = (ux_memory_t){buffer.type, buffer.sys_dev, buffer.flags};
    return UX_OK;
}

static ux_status_t find_key(const inquiry_t *inquiry, const ux_query_t *query, ux_rkey_t *key,
                            ux_error_t *error)
{
    const inquiry_t owner = turned(inquiry);
    ux_buffer_t buffer;
    UX_TRY(find_buffer(&owner, query->remote_mem, &buffer, error));
    if (query->remote_allocated) {
        buffer = ux_model_allocation(&owner.local, &owner.remote, owner.peer, query->remote_mem);
        return ux_rkey_of_allocated(inquiry->endpoint, &buffer, key, error);
    }
    buffer.unregistrable_mds |= query->empty_window ? UINT64_MAX : 0;
    if (ux_worker_failing_mds(owner.worker, &buffer) != 0) {
        const ux_allocation_t allocation = owner.local.process->allocation;
        return ux_fail(error, UX_FINDING,
                       "the peer cannot register %s memory: its UCX was built with a CUDA "
                       "toolkit older than 12, and cuda_ipc fails on it",
                       ux_allocation_facts(allocation, UX_MEM_CUDA).call == UX_CALL_POOL ? "pool"
                                                                                         : "VMM");
    }
    ux_rkey_of_registered(inquiry->endpoint, &buffer, key);
    return UX_OK;
}

/* A generic datatype packs itself, so UCX never sees its memory. */
static ux_mem_type_t own_type(const ux_query_t *query)
{
    return query->datatype == UX_DATATYPE_GENERIC ? UX_MEM_HOST : query->mem;
}

/* UCX keeps the number in one byte, and only for the datatypes that it can walk itself. */
static uint8_t count_segments(const ux_query_t *query)
{
    if (query->datatype == UX_DATATYPE_IOV) {
        return (uint8_t)UX_MIN(query->iov_count, UINT8_MAX);
    }
    return query->datatype == UX_DATATYPE_CONTIG;
}

static ux_status_t fill_select_param(const inquiry_t *inquiry, const ux_query_t *query,
                                     ux_select_param_t *select_param, ux_error_t *error)
{
    if (!(inquiry->book->behaviour->datatypes & UX_BIT(query->datatype))) {
        return ux_fail(error, UX_BAD_INPUT, "UCX %s has no %s datatype",
                       inquiry->local.process->release->version,
                       ux_datatype_names[query->datatype]);
    }

    const unsigned ignored =
        ux_op_is_active_message(query->op) ? 0 : UX_FLAG_AM_EAGER | UX_FLAG_AM_RNDV;
    *select_param = (ux_select_param_t){.op = query->op,
                                        .flags = query->flags & ~ignored,
                                        .datatype = query->datatype,
                                        .segments = count_segments(query)};
    UX_TRY(find_memory(inquiry, own_type(query), &select_param->buffer, error));
    if (ux_op_has_reply(query->op)) {
        UX_TRY(find_memory(inquiry, query->reply_mem, &select_param->reply, error));
    }
    return UX_OK;
}

/* With no `table`, the query only becomes part of the endpoint's history. */
static ux_status_t answer(const inquiry_t *inquiry, const ux_query_t *query, ux_table_t *table,
                          ux_error_t *error)
{
    ux_select_param_t select_param;
    ux_rkey_t key;
    const bool keyed = ux_op_has_remote_key(query->op);
    UX_TRY(fill_select_param(inquiry, query, &select_param, error));
    if (keyed) {
        UX_TRY(find_key(inquiry, query, &key, error));
    }
    if (table == NULL) {
        ux_selector_presume(inquiry->selector, keyed ? &key : NULL, &select_param);
        return UX_OK;
    }
    table->query = *query;
    ux_describe_table(inquiry->arena,
                      ux_select(inquiry->selector, keyed ? &key : NULL, &select_param), table);
    return UX_OK;
}

static ux_status_t follow_id_order(ux_id_order_t order, const ux_endpoint_t **endpoint,
                                   ux_error_t *error)
{
    const bool higher = order == UX_ID_HIGHER;
    if (order != UX_ID_UNKNOWN && (*endpoint)->may_fail && (*endpoint)->needs_higher_id != higher) {
        return ux_fail(error, UX_FINDING,
                       "wireup fails when this worker draws the %s of the two random ids: %s",
                       higher ? "higher" : "lower", (*endpoint)->exchanges[higher].failure);
    }
    if (higher && (*endpoint)->reversed) {
        *endpoint = (*endpoint)->reversed;
    }
    return UX_OK;
}

/* The local process's endpoint, or with `back` the peer's. */
static ux_status_t connect_workers(ux_arena_t *arena, const ux_scenario_t *scenario,
                                   const ux_prediction_t *prediction, bool back,
                                   ux_id_order_t order, const ux_endpoint_t **result,
                                   ux_error_t *error)
{
    const ux_endpoint_t *endpoint;
    if (scenario->connect == UX_CONNECT_LISTENER) {
        ux_socket_t socket;
        UX_TRY(ux_socket_find(arena, scenario, prediction, &socket, error));
        UX_TRY(ux_endpoint_over_socket(arena, &socket, ux_local_end(scenario) ^ back,
                                       scenario->peer, scenario->err_mode, &endpoint, error));
    } else if (back) {
        UX_TRY(ux_endpoint_of_peer(arena, prediction->endpoint, &endpoint, error));
    } else {
        UX_TRY(ux_endpoint_create(arena, prediction->local.worker, prediction->remote.worker,
                                  scenario->peer, scenario->err_mode, &endpoint, error));
    }
    UX_TRY(follow_id_order(order, &endpoint, error));
    *result = endpoint;
    return UX_OK;
}

ux_status_t ux_inquiry_connect(ux_arena_t *arena, const ux_scenario_t *scenario,
                               ux_prediction_t *prediction, ux_error_t *error)
{
    prediction->return_sought = false;
    prediction->return_path = NULL;
    UX_TRY(ux_connection_check(scenario, error));
    return connect_workers(arena, scenario, prediction, false, scenario->worker_id,
                           &prediction->endpoint, error);
}

static ux_status_t open_selector(inquiry_t *inquiry, const ux_scenario_t *scenario,
                                 ux_error_t *error)
{
    const ux_process_t *process = inquiry->local.process;
    const ux_cpu_identity_t cpu = ux_model_cpu(process);
    ux_rulebook_t *book;
    UX_TRY(ux_rulebook_open(inquiry->arena, process->release, inquiry->local.settings, &cpu, &book,
                            error));
    if (scenario->overlay != NULL) {
        ux_overlay_apply(inquiry->arena, scenario->overlay, book);
    }
    inquiry->book = book;
    inquiry->selector = ux_selector_create(inquiry->arena, inquiry->endpoint, book);
    return UX_OK;
}

/* False if the peer cannot be asked. */
static bool ask_peer(const inquiry_t *inquiry, ux_arena_t *lasting, const ux_scenario_t *scenario,
                     ux_prediction_t *prediction, inquiry_t *peer)
{
    static const ux_id_order_t opposites[] = {[UX_ID_UNKNOWN] = UX_ID_UNKNOWN,
                                              [UX_ID_HIGHER] = UX_ID_LOWER,
                                              [UX_ID_LOWER] = UX_ID_HIGHER};
    if (inquiry->peer == UX_PEER_SELF ||
        (inquiry->worker == inquiry->remote_worker && scenario->worker_id == UX_ID_UNKNOWN &&
         scenario->connect == UX_CONNECT_ADDRESS)) {
        *peer = *inquiry;
        /* The two may still have made their buffers in different ways. */
        peer->local = inquiry->remote;
        peer->remote = inquiry->local;
        return true;
    }
    ux_error_t failure;
    *peer = turned(inquiry);
    if (!prediction->return_sought) {
        prediction->return_sought = true;
        connect_workers(lasting, scenario, prediction, true, opposites[scenario->worker_id],
                        &prediction->return_path, &failure);
    }
    peer->endpoint = prediction->return_path;
    if (peer->endpoint == NULL || open_selector(peer, scenario, &failure) != UX_OK) {
        return false;
    }
    /* Like a peer that is alike, it runs the same operations, whose keys a real one may match. */
    for (size_t i = 0; i < scenario->query_count; i++) {
        answer(peer, &scenario->queries[i], NULL, &failure);
    }
    return true;
}

/* A process with no memory of that type, such as a peer with no GPU, has a host buffer. */
static ux_transfer_side_t take_part(const inquiry_t *inquiry, ux_mem_type_t type)
{
    ux_buffer_t *allocations = UX_NEW_ARRAY(inquiry->arena, ux_buffer_t, UX_MEM_COUNT);
    for (ux_mem_type_t each = 0; each < UX_MEM_COUNT; each++) {
        allocations[each] =
            ux_model_allocation(&inquiry->local, &inquiry->remote, inquiry->peer, each);
    }
    ux_transfer_side_t side = {inquiry->selector, inquiry->endpoint, .allocations = allocations};
    ux_error_t lacking;
    if (find_buffer(inquiry, type, &side.buffer, &lacking) != UX_OK) {
        find_buffer(inquiry, UX_MEM_HOST, &side.buffer, &lacking);
    }
    return side;
}

/* Whether the peer's own choices could add or remove a copy of GPU memory, or meet a peril. */
static bool depends_on_peer(const inquiry_t *inquiry, const ux_table_t *table)
{
    /* UCX's estimate also gives the receiver the sender's flags and datatype. */
    const bool alike = inquiry->worker == inquiry->remote_worker && table->query.flags == 0 &&
                       table->query.datatype == UX_DATATYPE_CONTIG;
    const bool gpus = (inquiry->worker->supported_types |
                       inquiry->remote_worker->supported_types) != UX_BIT(UX_MEM_HOST);
    return table->query.mem != UX_MEM_HOST || ux_query_peer_mem(&table->query) != UX_MEM_HOST ||
           !alike || (gpus && ux_may_stage(table->selection)) ||
           ux_has_perilous_lane(inquiry->endpoint);
}

static void follow_rendezvous(const inquiry_t *inquiry, const inquiry_t *peer, ux_table_t *table)
{
    const ux_transfer_side_t local = take_part(inquiry, own_type(&table->query));
    const ux_transfer_side_t remote = take_part(peer, ux_query_peer_mem(&table->query));
    ux_range_t *rows = ux_copy(inquiry->arena, table->ranges, table->range_count * sizeof(*rows));
    for (size_t i = 0; i < table->range_count; i++) {
        ux_follow_rendezvous(table->selection, &local, &remote, &rows[i]);
    }
    table->ranges = rows;
}

ux_status_t ux_inquiry_answer(ux_arena_t *arena, ux_arena_t *lasting, const ux_scenario_t *scenario,
                              ux_prediction_t *prediction, ux_error_t *error)
{
    const ux_side_t *local = &prediction->local;
    const ux_side_t *remote = &prediction->remote;
    const ux_process_t *other =
        scenario->peer == UX_PEER_SELF ? &scenario->local : &scenario->remote;
    inquiry_t inquiry = {.arena = arena,
                         .peer = scenario->peer,
                         .local = {&scenario->local, local->settings, local->uct},
                         .remote = {other, remote->settings, remote->uct},
                         .worker = local->worker,
                         .remote_worker = remote->worker,
                         .endpoint = prediction->endpoint};
    UX_TRY(open_selector(&inquiry, scenario, error));
    ux_table_t *tables = UX_NEW_ARRAY(arena, ux_table_t, scenario->query_count);
    for (size_t i = 0; i < scenario->query_count; i++) {
        UX_TRY(answer(&inquiry, &scenario->queries[i], &tables[i], error));
    }
    /* Only now, since the keys that a rendezvous adds would change the tables after it. */
    inquiry_t peer = {0};
    for (size_t i = 0; i < scenario->query_count; i++) {
        /* Where the peer cannot be asked, rows keep the traits of UCX's estimate. */
        if (tables[i].range_count > 0 && depends_on_peer(&inquiry, &tables[i]) &&
            (peer.selector != NULL || ask_peer(&inquiry, lasting, scenario, prediction, &peer))) {
            follow_rendezvous(&inquiry, &peer, &tables[i]);
        }
    }
    prediction->turn_period =
        ux_common_period(ux_selector_turn_period(inquiry.selector),
                         peer.selector != NULL ? ux_selector_turn_period(peer.selector) : 1);
    prediction->tables.tables = tables;
    prediction->tables.table_count = scenario->query_count;
    return UX_OK;
}
