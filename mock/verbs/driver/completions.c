/* Completion queues. */
#include "mock/verbs/driver/driver.h"

#include <sys/mman.h>

enum {
    ENTRY = sizeof(struct mlx5_cqe64),
    SYNDROME = offsetof(struct mlx5_err_cqe, syndrome),
    NUMBER_MASK = 0xffffff
};

/* A long entry has its fields at the end. */
static struct mlx5_cqe64 *entry_at(const hca_completions_t *queue, uint32_t position)
{
    const size_t index = position & (queue->count - 1);
    return (struct mlx5_cqe64 *)(queue->entries + (index + 1) * queue->stride - ENTRY);
}

void hca_apply_ending(const hca_ending_t *ending)
{
    hca_object_t *source = hca_find(HCA_RECEIVES, ending->receives);
    if (source != NULL) {
        source->receives = ending->receives_after;
    }
    hca_object_t *object = hca_find(HCA_COMPLETIONS, ending->completions);
    if (object == NULL) {
        return;
    }
    /* The last byte hands the entry over, so it goes in a copy of its own. */
    char *place = (char *)entry_at(&object->completions, ending->position);
    const struct iovec there[] = {{place, ENTRY - 1}, {place + ENTRY - 1, 1}};
    hca_write(object, there, UX_COUNT(there), &(struct iovec){(void *)&ending->entry, ENTRY}, 1);
    __atomic_store_n(&object->completions.produced, ending->position + 1, __ATOMIC_RELEASE);
}

void hca_complete(hca_ending_t ending, unsigned kind, uint8_t syndrome, uint64_t id)
{
    const hca_object_t *object = hca_find(HCA_COMPLETIONS, ending.completions);
    ending.position = object != NULL ? object->completions.produced : 0;
    const uint32_t lap = object != NULL ? ending.position / object->completions.count : 0;
    struct mlx5_cqe64 *entry = &ending.entry;
    memcpy(entry->rsvd4, &id, sizeof(id)); /* 0 unless the queue is read through verbs */
    if (syndrome != 0) {
        kind = kind == MLX5_CQE_REQ ? MLX5_CQE_REQ_ERR : MLX5_CQE_RESP_ERR;
        ((uint8_t *)entry)[SYNDROME] = syndrome;
    }
    entry->signature = (uint8_t)lap;
    entry->op_own = (uint8_t)(kind << 4 | (lap & MLX5_CQE_OWNER_MASK));
    hca_commit(&ending);
}

static enum ibv_wc_status status_of(uint8_t syndrome)
{
    static const enum ibv_wc_status statuses[UINT8_MAX + 1] = {
        [MLX5_CQE_SYNDROME_LOCAL_LENGTH_ERR] = IBV_WC_LOC_LEN_ERR,
        [MLX5_CQE_SYNDROME_LOCAL_QP_OP_ERR] = IBV_WC_LOC_QP_OP_ERR,
        [MLX5_CQE_SYNDROME_LOCAL_PROT_ERR] = IBV_WC_LOC_PROT_ERR,
        [MLX5_CQE_SYNDROME_WR_FLUSH_ERR] = IBV_WC_WR_FLUSH_ERR,
        [MLX5_CQE_SYNDROME_REMOTE_INVAL_REQ_ERR] = IBV_WC_REM_INV_REQ_ERR,
        [MLX5_CQE_SYNDROME_REMOTE_ACCESS_ERR] = IBV_WC_REM_ACCESS_ERR,
        [MLX5_CQE_SYNDROME_REMOTE_OP_ERR] = IBV_WC_REM_OP_ERR,
        [MLX5_CQE_SYNDROME_TRANSPORT_RETRY_EXC_ERR] = IBV_WC_RETRY_EXC_ERR,
        [MLX5_CQE_SYNDROME_RNR_RETRY_EXC_ERR] = IBV_WC_RNR_RETRY_EXC_ERR,
    };
    return statuses[syndrome];
}

static enum ibv_wc_opcode operation_of(uint8_t opcode)
{
    static const enum ibv_wc_opcode operations[UINT8_MAX + 1] = {
        [MLX5_OPCODE_SEND] = IBV_WC_SEND,           [MLX5_OPCODE_RDMA_WRITE] = IBV_WC_RDMA_WRITE,
        [MLX5_OPCODE_RDMA_READ] = IBV_WC_RDMA_READ, [MLX5_OPCODE_ATOMIC_CS] = IBV_WC_COMP_SWAP,
        [MLX5_OPCODE_ATOMIC_FA] = IBV_WC_FETCH_ADD,
    };
    return operations[opcode];
}

static struct ibv_wc read_entry(struct mlx5_cqe64 entry)
{
    const unsigned kind = entry.op_own >> 4;
    const uint32_t source = be32toh(entry.flags_rqpn), own = be32toh(entry.sop_drop_qpn);
    struct ibv_wc completion = {
        .opcode = kind == MLX5_CQE_REQ ? operation_of(own >> 24) : IBV_WC_RECV,
        .byte_len = be32toh(entry.byte_cnt),
        .imm_data = entry.imm_inval_pkey,
        .qp_num = own & NUMBER_MASK,
        .src_qp = source & NUMBER_MASK,
        .slid = be16toh(entry.slid),
        .wc_flags = (source >> 28 & 3 ? IBV_WC_GRH : 0) |
                    (kind == MLX5_CQE_RESP_SEND_IMM ? IBV_WC_WITH_IMM : 0),
    };
    if (kind == MLX5_CQE_REQ_ERR || kind == MLX5_CQE_RESP_ERR) {
        completion.status = status_of(((uint8_t *)&entry)[SYNDROME]);
    }
    memcpy(&completion.wr_id, entry.rsvd4, sizeof(completion.wr_id));
    return completion;
}

static int poll_cq(struct ibv_cq *verbs, int room, struct ibv_wc *completions)
{
    hca_cq_t *cq = (hca_cq_t *)verbs;
    const hca_completions_t *queue = &cq->object->completions;
    int count = 0;
    uint32_t next = __atomic_load_n(&cq->consumed, __ATOMIC_RELAXED);
    while (count < room && next != __atomic_load_n(&queue->produced, __ATOMIC_ACQUIRE)) {
        completions[count] = read_entry(*entry_at(queue, next));
        if (__atomic_compare_exchange_n(&cq->consumed, &next, next + 1, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
            count++;
            next++;
        }
    }
    return count;
}

static int req_notify_cq(struct ibv_cq *cq, int solicited_only)
{
    return 0;
}

int ibv_destroy_cq(struct ibv_cq *verbs)
{
    hca_cq_t *cq = (hca_cq_t *)verbs;
    const hca_completions_t queue = cq->object->completions;
    hca_unsubscribe(-1, cq->object);
    hca_remove(cq->object);
    hca_unmap(queue.entries, (size_t)queue.count * queue.stride);
    free(cq);
    return 0;
}

struct ibv_cq_ex *mlx5dv_create_cq(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr,
                                   struct mlx5dv_cq_init_attr *direct)
{
    struct ibv_device_attr device;
    ibv_query_device(context, &device);
    if (attr->cqe == 0 || attr->cqe > (uint32_t)device.max_cqe) {
        return hca_refuse(EINVAL);
    }
    hca_cq_t *cq = calloc(1, sizeof(*cq));
    if (cq == NULL || (cq->object = hca_add(HCA_COMPLETIONS)) == NULL) {
        free(cq);
        return NULL;
    }
    const bool sized = direct != NULL && (direct->comp_mask & MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE);
    hca_completions_t *queue = &cq->object->completions;
    queue->count = hca_power_of_two(attr->cqe + 1);
    queue->stride = sized ? direct->cqe_size : ENTRY;
    queue->entries = hca_map((size_t)queue->count * queue->stride, PROT_READ | PROT_WRITE, -1, 0);
    cq->verbs = (struct ibv_cq){context, attr->channel, attr->cq_context,
                                .handle = hca_number(cq->object), .cqe = (int)queue->count - 1};
    if (queue->entries == NULL ||
        (attr->channel && hca_subscribe(attr->channel->fd, cq->object, (uintptr_t)cq) != 0)) {
        ibv_destroy_cq(&cq->verbs);
        return hca_refuse(ENOMEM);
    }
    return &cq->extended;
}

static struct ibv_cq_ex *create_cq_ex(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr)
{
    return mlx5dv_create_cq(context, attr, NULL);
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int count, void *user,
                             struct ibv_comp_channel *channel, int vector)
{
    struct ibv_cq_init_attr_ex attr = {.cqe = count, .cq_context = user, .channel = channel};
    return ibv_cq_ex_to_cq(create_cq_ex(context, &attr));
}

void hca_offer_completions(struct verbs_context *context)
{
    context->create_cq_ex = create_cq_ex;
    context->context.ops.poll_cq = poll_cq;
    context->context.ops.req_notify_cq = req_notify_cq;
}
