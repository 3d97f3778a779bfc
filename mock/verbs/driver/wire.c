/* What a request does, and how it fails. */
#include "mock/verbs/driver/driver.h"

#include <math.h>
#include <time.h>

#define TIMEOUT_UNIT 4.096e-6
#define SRD_TIMEOUT 4.0
#define RECEIVER_PAUSE 10e-3 /* between two tries when no receive is posted */

static int gather(const hca_endpoint_t *endpoint, const hca_request_t *request,
                  struct iovec *pieces)
{
    const bool writes_here = request->opcode == MLX5_OPCODE_RDMA_READ || hca_is_atomic(request);
    for (size_t i = 0; i < request->buffer_count; i++) {
        const struct ibv_sge *buffer = &request->buffers[i];
        if (request->inlined & UX_BIT(i)) {
            pieces[i] = (struct iovec){(void *)(request->data + buffer->addr), buffer->length};
        } else if (!hca_translate(endpoint->domain, buffer,
                                  writes_here ? IBV_ACCESS_LOCAL_WRITE : 0, &pieces[i])) {
            return MLX5_CQE_SYNDROME_LOCAL_PROT_ERR;
        }
    }
    const ux_verbs_port_t *port = &hca_description()->ports[endpoint->port];
    const size_t limit = endpoint->service == HCA_UD ? port->facts.mtu : HCA_MAX_MESSAGE;
    return hca_total(pieces, request->buffer_count) > limit ? MLX5_CQE_SYNDROME_LOCAL_LENGTH_ERR
                                                            : HCA_DONE;
}

static uint64_t combine(const hca_request_t *request, uint64_t old)
{
    const uint64_t value = request->atomic.value, mask = request->atomic.mask;
    if (hca_adds(request)) {
        return ((old & ~mask) + (value & ~mask)) ^ ((old ^ value) & mask);
    }
    return (old ^ request->atomic.expected) & request->atomic.compared
               ? old
               : (old & ~mask) | (value & mask);
}

/* The fabric's lock makes it atomic among adapters. */
static bool apply_atomic(const hca_request_t *request, const hca_object_t *target,
                         const struct iovec *there, void *reply)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } word = {0};
    const struct iovec here = {&word, there->iov_len};
    if (!hca_read(target, there, 1, &here, 1)) {
        return false;
    }
    /* Only a reply of 8 bytes is in the host's order. */
    if (here.iov_len == sizeof(word.narrow)) {
        memcpy(reply, &(uint32_t){htobe32(word.narrow)}, here.iov_len);
        word.narrow = (uint32_t)combine(request, word.narrow);
    } else {
        memcpy(reply, &word.wide, here.iov_len);
        word.wide = combine(request, word.wide);
    }
    return hca_write(target, there, 1, &here, 1);
}

static int access_memory(const hca_request_t *request, const struct iovec *pieces,
                         const hca_object_t *target)
{
    const size_t count = request->buffer_count, length = hca_total(pieces, count);
    const bool atomic = hca_is_atomic(request), reads = request->opcode == MLX5_OPCODE_RDMA_READ;
    if (atomic && (count != 1 || (length != 4 && length != 8))) {
        return MLX5_CQE_SYNDROME_LOCAL_LENGTH_ERR;
    }
    if (atomic && request->remote_address % length != 0) {
        return MLX5_CQE_SYNDROME_REMOTE_INVAL_REQ_ERR;
    }
    const struct ibv_sge range = {request->remote_address, (uint32_t)length, request->remote_key};
    const unsigned access = atomic  ? IBV_ACCESS_REMOTE_ATOMIC
                            : reads ? IBV_ACCESS_REMOTE_READ
                                    : IBV_ACCESS_REMOTE_WRITE;
    struct iovec there;
    if (!hca_translate(target->endpoint.domain, &range, access, &there)) {
        return MLX5_CQE_SYNDROME_REMOTE_ACCESS_ERR;
    }
    const bool moved = atomic  ? apply_atomic(request, target, &there, pieces[0].iov_base)
                       : reads ? hca_read(target, &there, 1, pieces, count)
                               : hca_write(target, &there, 1, pieces, count);
    return moved ? HCA_DONE : MLX5_CQE_SYNDROME_REMOTE_OP_ERR;
}

static int attempt(hca_pair_t *pair, const hca_request_t *request, size_t *length_p)
{
    const hca_endpoint_t *endpoint = &pair->object->endpoint;
    if (endpoint->state == IBV_QPS_ERR) {
        return MLX5_CQE_SYNDROME_WR_FLUSH_ERR;
    }
    if (!hca_sends(request) && !hca_copies(request) && !hca_is_atomic(request)) {
        return request->opcode == MLX5_OPCODE_NOP ? HCA_DONE : MLX5_CQE_SYNDROME_LOCAL_QP_OP_ERR;
    }
    struct iovec pieces[HCA_MAX_BUFFERS];
    int ending = gather(endpoint, request, pieces);
    if (ending != HCA_DONE) {
        return ending;
    }
    *length_p = hca_total(pieces, request->buffer_count);
    hca_object_t *target = hca_find(HCA_ENDPOINT, request->to.number);
    if (target == NULL || !hca_reaches(endpoint, &request->to, &target->endpoint)) {
        return HCA_NO_ANSWER;
    }
    ending = hca_sends(request) ? hca_deliver(pair, request, pieces, target)
                                : access_memory(request, pieces, target);
    /* A peer that dies under a request makes any step of it fail, but it sends no complaint. */
    if (ending != HCA_DONE && !hca_answers(target)) {
        return HCA_NO_ANSWER;
    }
    /* A bad request breaks a connection at both ends, and a datagram's sender hears of nothing. */
    if (ending > HCA_DONE && endpoint->service == HCA_RC) {
        hca_fail(&target->endpoint);
    }
    return ending > HCA_DONE && endpoint->service == HCA_UD ? HCA_DONE : ending;
}

/* How long hardware would keep trying, in seconds. */
static double patience(const hca_pair_t *pair, int obstacle)
{
    const hca_service_t service = pair->object->endpoint.service;
    if (service == HCA_UD) {
        /* A receiver may be waiting for the CPU that the sender is using. */
        return obstacle == HCA_NOT_READY ? RECEIVER_PAUSE : 0;
    }
    if (obstacle == HCA_NOT_READY) {
        return pair->rnr_retries == HCA_FOREVER ? INFINITY : pair->rnr_retries * RECEIVER_PAUSE;
    }
    if (service == HCA_SRD) {
        return SRD_TIMEOUT;
    }
    const double timeout = TIMEOUT_UNIT * (double)UX_BIT(pair->timeout & 31);
    return pair->timeout == 0 ? INFINITY : timeout * (pair->retries + 1);
}

static bool may_wait(hca_pair_t *pair, int obstacle)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (pair->waiting_since == 0) {
        pair->waiting_since = now;
    }
    return now - pair->waiting_since < patience(pair, obstacle);
}

bool hca_execute(hca_pair_t *pair, const hca_request_t *request)
{
    hca_endpoint_t *endpoint = &pair->object->endpoint;
    size_t length = 0;
    int ending = attempt(pair, request, &length);
    if (ending < HCA_DONE) {
        if (may_wait(pair, ending)) {
            return false;
        }
        ending = endpoint->service == HCA_UD ? HCA_DONE
                 : ending == HCA_NOT_READY   ? MLX5_CQE_SYNDROME_RNR_RETRY_EXC_ERR
                                             : MLX5_CQE_SYNDROME_TRANSPORT_RETRY_EXC_ERR;
    }
    pair->waiting_since = 0;
    pair->placed = 0;
    /* One SRD queue serves every peer, and outlives their failures. */
    if (ending != HCA_DONE && endpoint->service != HCA_SRD) {
        hca_fail(endpoint);
    }
    if (ending != HCA_DONE || request->signalled) {
        const struct mlx5_cqe64 entry = {
            .srqn_uidx = htobe32(pair->user_index),
            .byte_cnt = htobe32(length),
            .sop_drop_qpn = htobe32((uint32_t)request->opcode << 24 | pair->verbs.qp_num),
            .wqe_counter = htobe16(request->index)};
        hca_complete((hca_ending_t){.completions = pair->send_completions, .entry = entry},
                     MLX5_CQE_REQ, (uint8_t)ending, request->id);
    }
    hca_note_activity();
    return true;
}
