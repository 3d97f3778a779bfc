/* Send requests that an mlx5 application writes straight into the queue. */
#include "mock/verbs/driver/driver.h"

enum {
    SEGMENT_COUNT_MASK = 0x3f,
    INLINE_HEADER = sizeof(struct mlx5_wqe_inl_data_seg),
    SIZE_CODE_MASK = 7 /* of a masked atomic's modifier */
};

/* A number in the network's order. */
static uint64_t argument(const uint8_t *arguments, unsigned size, unsigned position)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) {
        value = value << 8 | arguments[position * size + i];
    }
    return value;
}

/* Each of these reads segments, and returns what follows them. */

static const uint8_t *read_address(hca_service_t service, const uint8_t *at, hca_request_t *request)
{
    const struct mlx5_wqe_av *vector = (const void *)at;
    const bool is_long = be32toh(vector->dqp_dct) & MLX5_EXTENDED_UD_AV;
    request->to = hca_read_vector(vector, is_long);
    if (service == HCA_UD) {
        request->to.key = be32toh(vector->key.qkey.qkey);
    }
    return at + (is_long ? sizeof(*vector) : HCA_SEGMENT);
}

static const uint8_t *read_atomic(unsigned modifier, const uint8_t *at, hca_request_t *request)
{
    const bool masked = request->opcode >= MLX5_OPCODE_ATOMIC_MASKED_CS;
    const unsigned size = masked && (modifier & SIZE_CODE_MASK) == 0 ? 4 : 8;
    request->atomic.value = argument(at, size, 0);
    if (hca_adds(request)) {
        request->atomic.mask = masked ? argument(at, size, 1) : 0;
        return at + HCA_SEGMENT;
    }
    request->atomic.expected = argument(at, size, 1);
    request->atomic.mask = masked ? argument(at, size, 2) : UINT64_MAX;
    request->atomic.compared = masked ? argument(at, size, 3) : UINT64_MAX;
    return at + (masked ? 4 * size : HCA_SEGMENT);
}

static const uint8_t *read_buffer(const uint8_t *at, hca_request_t *request)
{
    const struct mlx5_wqe_data_seg *segment = (const void *)at;
    const uint32_t length = be32toh(segment->byte_count) & ~MLX5_INLINE_SEG;
    struct ibv_sge *buffer = &request->buffers[request->buffer_count];
    if (!(be32toh(segment->byte_count) & MLX5_INLINE_SEG)) {
        *buffer = (struct ibv_sge){be64toh(segment->addr), length, be32toh(segment->lkey)};
        request->buffer_count++;
        return at + HCA_SEGMENT;
    }
    *buffer = (struct ibv_sge){.addr = at + INLINE_HEADER - request->data, .length = length};
    request->inlined |= UX_BIT(request->buffer_count++);
    return at + hca_round_up(INLINE_HEADER + UX_MIN(length, HCA_MAX_REQUEST), HCA_SEGMENT);
}

/* Decodes the bytes in `data`. False if its segments overrun its length. */
static bool decode(const hca_pair_t *pair, size_t length, hca_request_t *request)
{
    const struct mlx5_wqe_ctrl_seg *control = (const void *)request->data;
    const hca_service_t service = pair->object->endpoint.service;
    const uint8_t *at = request->data + sizeof(*control), *end = request->data + length;
    request->opcode = (uint8_t)be32toh(control->opmod_idx_opcode);
    request->signalled = control->fm_ce_se & MLX5_WQE_CTRL_CQ_UPDATE;
    request->immediate = control->imm;
    request->to = pair->object->endpoint.peer;
    if (!hca_sends(request) && !hca_copies(request) && !hca_is_atomic(request)) {
        return true;
    }
    if (service != HCA_RC) {
        at = read_address(service, at, request);
    }
    if (!hca_sends(request)) {
        const struct mlx5_wqe_raddr_seg *remote = (const void *)at;
        request->remote_address = be64toh(remote->raddr);
        request->remote_key = be32toh(remote->rkey);
        at += sizeof(*remote);
    }
    if (hca_is_atomic(request)) {
        at = read_atomic(be32toh(control->opmod_idx_opcode) >> 24, at, request);
    }
    while (at < end) {
        at = read_buffer(at, request);
    }
    return at == end;
}

static const uint8_t *block_at(const hca_pair_t *pair, unsigned position)
{
    return pair->blocks + ((pair->consumed + position) & (pair->block_count - 1)) * HCA_BLOCK;
}

static bool has_request(const hca_pair_t *pair)
{
    return pair->block_count != 0 &&
           (uint16_t)be32toh(__atomic_load_n(&pair->doorbells[MLX5_SND_DBR], __ATOMIC_ACQUIRE)) !=
               pair->consumed;
}

void hca_run_send_queue(hca_pair_t *pair)
{
    while (has_request(pair)) {
        const struct mlx5_wqe_ctrl_seg *control = (const void *)block_at(pair, 0);
        const size_t length = (be32toh(control->qpn_ds) & SEGMENT_COUNT_MASK) * HCA_SEGMENT;
        const unsigned blocks = UX_MAX(hca_round_up(length, HCA_BLOCK) / HCA_BLOCK, 1);
        hca_request_t request = {.index = pair->consumed};
        for (unsigned i = 0; i < blocks; i++) {
            memcpy(request.data + i * HCA_BLOCK, block_at(pair, i), HCA_BLOCK);
        }
        if (!decode(pair, length, &request)) {
            request.opcode = UINT8_MAX;
        }
        /* No tag is matched, so the list of tags is not kept. */
        if (request.opcode != MLX5_OPCODE_TAG_MATCHING && !hca_execute(pair, &request)) {
            return;
        }
        pair->consumed += blocks;
    }
}
