/* The receiving adapter's part in a send, which the sender's process plays. */
#include "mock/verbs/driver/driver.h"

#include <infiniband/tm_types.h>

enum {
    /* In the high bits of a completion's source and of its length. */
    IPV6_HEADER_IN_DATA = 1 << 28,
    IPV4_HEADER_IN_DATA = 2 << 28,
    FIRST_PACKET = 1 << 29,
    LAST_PACKET = 1 << 30,
    L3_TYPE_SHIFT = 2,
    STRIDE_INDEX_BYTE = 3,
    /* What became of a message on a queue that matches tags. */
    TAG_MATCHING = 1,
    TAG_UNEXPECTED = 3,
    TAG_ABSENT = 4
};

/* The receive at the head of a queue. */
typedef struct receive {
    uint32_t index;
    uint64_t id;
    union {
        struct mlx5_wqe_srq_next_seg link;
        struct mlx5_wqe_data_seg segments[HCA_MAX_BUFFERS];
    };
} receive_t;

static int peek(const hca_object_t *object, receive_t *receive)
{
    const hca_receives_t *queue = &object->receives;
    __be32 posted;
    receive->index = (queue->linked ? queue->head : queue->consumed) & (queue->count - 1);
    receive->id = 0;
    /* The doorbell comes first, since it vouches for the rest. */
    const struct iovec here[] = {{&posted, sizeof(posted)},
                                 {receive->segments, queue->stride},
                                 {&receive->id, sizeof(receive->id)}};
    const struct iovec there[] = {
        {queue->doorbell, sizeof(posted)},
        {queue->entries + receive->index * queue->stride, queue->stride},
        {queue->ids != NULL ? &queue->ids[receive->index] : NULL, sizeof(receive->id)}};
    const size_t count = queue->ids != NULL ? 3 : 2;
    if (!hca_read(object, there, count, here, count)) {
        return HCA_NO_ANSWER;
    }
    return (uint16_t)be32toh(posted) != queue->consumed ? HCA_DONE : HCA_NOT_READY;
}

static void consume(const hca_object_t *target, hca_receives_t queue, const receive_t *receive,
                    struct mlx5_cqe64 entry, unsigned kind, uint8_t syndrome)
{
    entry.sop_drop_qpn = htobe32(hca_number(target));
    entry.wqe_counter = htobe16(queue.shared ? receive->index : queue.consumed);
    entry.rsvd20[STRIDE_INDEX_BYTE] = (uint8_t)queue.next_packet;
    if (++queue.next_packet >= queue.packets) {
        queue.head = be16toh(receive->link.next_wqe_index);
        queue.next_packet = 0;
        queue.consumed++;
    }
    const hca_ending_t ending = {.completions = target->endpoint.completions,
                                 .entry = entry,
                                 .receives = target->endpoint.receives,
                                 .receives_after = queue};
    hca_complete(ending, kind, syndrome, receive->id);
}

void hca_flush_receives(const hca_object_t *target)
{
    const hca_object_t *object = hca_find(HCA_RECEIVES, target->endpoint.receives);
    for (receive_t receive; object != NULL && peek(object, &receive) == HCA_DONE;) {
        consume(target, object->receives, &receive, (struct mlx5_cqe64){0}, MLX5_CQE_RESP_SEND,
                MLX5_CQE_SYNDROME_WR_FLUSH_ERR);
    }
}

/* Finds room for `length` bytes in the segments. Returns a syndrome, or 0. */
static uint8_t scatter(const hca_object_t *target, const struct mlx5_wqe_data_seg *segments,
                       size_t segment_count, size_t length, struct iovec *pieces, size_t *count_p)
{
    size_t count = 0;
    for (; length > 0 && count < segment_count; count++) {
        const struct mlx5_wqe_data_seg *segment = &segments[count];
        const struct ibv_sge range = {be64toh(segment->addr),
                                      UX_MIN(be32toh(segment->byte_count), length),
                                      be32toh(segment->lkey)};
        if (!hca_translate(target->endpoint.domain, &range, IBV_ACCESS_LOCAL_WRITE,
                           &pieces[count])) {
            return MLX5_CQE_SYNDROME_LOCAL_PROT_ERR;
        }
        length -= range.length;
    }
    *count_p = count;
    return length > 0 ? MLX5_CQE_SYNDROME_LOCAL_LENGTH_ERR : 0;
}

/* The part of a message that starts after `skip` bytes. Returns the number of its pieces. */
static size_t slice(const struct iovec *pieces, size_t skip, size_t length, struct iovec *part)
{
    size_t count = 0;
    for (; length > 0; pieces++) {
        const size_t skipped = UX_MIN(skip, pieces->iov_len);
        const size_t taken = UX_MIN(pieces->iov_len - skipped, length);
        part[count++] = (struct iovec){(char *)pieces->iov_base + skipped, taken};
        skip -= skipped;
        length -= taken;
    }
    return count;
}

static struct mlx5_cqe64 describe_source(const hca_pair_t *pair, const hca_request_t *request)
{
    const ux_verbs_port_t *port = &hca_description()->ports[pair->object->endpoint.port];
    const bool roce = ux_verbs_is_roce(port), ipv4 = roce && request->to.gid[0] == 0;
    const uint32_t header = ipv4                         ? IPV4_HEADER_IN_DATA
                            : roce || request->to.global ? IPV6_HEADER_IN_DATA
                                                         : 0;
    const unsigned type = ipv4 ? MLX5_CQE_L3_HDR_TYPE_IPV4 : MLX5_CQE_L3_HDR_TYPE_IPV6;
    return (struct mlx5_cqe64){.slid = htobe16(port->lid),
                               .flags_rqpn = htobe32(header | pair->verbs.qp_num),
                               .l4_hdr_type_etc = roce ? type << L3_TYPE_SHIFT : 0,
                               .imm_inval_pkey = request->immediate};
}

/* Places all of a message, or its next packet if the queue takes packets. */
static int place(hca_pair_t *pair, const hca_request_t *request, const struct iovec *pieces,
                 const hca_object_t *target, const hca_receives_t *queue, const receive_t *receive)
{
    const struct mlx5_wqe_data_seg *segments =
        &receive->segments[queue->shared + queue->next_packet];
    const size_t segment_count = queue->packets ? 1 : queue->stride / HCA_SEGMENT - queue->shared;
    const size_t left = hca_total(pieces, request->buffer_count) - pair->placed;
    const size_t length = queue->packets ? UX_MIN(left, be32toh(segments->byte_count)) : left;

    /* A datagram follows its routing header, which ends with the destination on any link. */
    struct ibv_grh header = {0};
    memcpy(header.dgid.raw, request->to.gid, sizeof(header.dgid));
    struct iovec here[1 + HCA_MAX_BUFFERS], there[HCA_MAX_BUFFERS];
    here[0] = (struct iovec){&header, target->endpoint.service == HCA_UD ? sizeof(header) : 0};
    const size_t here_count = 1 + slice(pieces, pair->placed, length, &here[1]);
    const size_t total = here[0].iov_len + length;

    size_t there_count = 0;
    uint8_t syndrome = scatter(target, segments, segment_count, total, there, &there_count);
    if (syndrome == 0 && !hca_write(target, there, there_count, here, here_count)) {
        syndrome = MLX5_CQE_SYNDROME_LOCAL_PROT_ERR;
    }
    const uint32_t marks =
        (pair->placed == 0 ? FIRST_PACKET : 0) | (length == left ? LAST_PACKET : 0);
    struct mlx5_cqe64 entry = describe_source(pair, request);
    entry.byte_cnt = htobe32(total | (queue->packets ? marks : 0));
    if (queue->tagged) {
        const bool has_tag = request->buffer_count > 0 && pieces[0].iov_len > 0 &&
                             *(uint8_t *)pieces[0].iov_base != IBV_TMH_NO_TAG;
        entry.app = TAG_MATCHING;
        entry.app_op = has_tag ? TAG_UNEXPECTED : TAG_ABSENT;
    }
    const bool immediate = request->opcode == MLX5_OPCODE_SEND_IMM && length == left;
    consume(target, *queue, receive, entry, immediate ? MLX5_CQE_RESP_SEND_IMM : MLX5_CQE_RESP_SEND,
            syndrome);
    pair->placed += length;
    if (syndrome == MLX5_CQE_SYNDROME_LOCAL_LENGTH_ERR) {
        return MLX5_CQE_SYNDROME_REMOTE_INVAL_REQ_ERR;
    }
    return syndrome != 0 ? MLX5_CQE_SYNDROME_REMOTE_OP_ERR : HCA_DONE;
}

int hca_deliver(hca_pair_t *pair, const hca_request_t *request, const struct iovec *pieces,
                const hca_object_t *target)
{
    const hca_object_t *object = hca_find(HCA_RECEIVES, target->endpoint.receives);
    int ending;
    do {
        receive_t receive;
        ending = object != NULL ? peek(object, &receive) : HCA_NOT_READY;
        if (ending == HCA_DONE) {
            ending = place(pair, request, pieces, target, &object->receives, &receive);
        }
    } while (ending == HCA_DONE && pair->placed < hca_total(pieces, request->buffer_count));
    return ending;
}
