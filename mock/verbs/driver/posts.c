/* Send requests that come through verbs. */
#include "mock/verbs/driver/driver.h"

static hca_request_t *posted_at(const hca_pair_t *pair, uint32_t position)
{
    return &pair->posted[(pair->first_posted + position) % pair->limits.max_send_wr];
}

void hca_run_posted(hca_pair_t *pair)
{
    while (pair->posted_count > 0 && hca_execute(pair, posted_at(pair, 0))) {
        pair->posted_count--;
        pair->first_posted++;
    }
    /* So a queue that never waits touches only its first page. */
    if (pair->posted_count == 0) {
        pair->first_posted = 0;
    }
}

static bool take_operation(const struct ibv_send_wr *from, hca_request_t *request)
{
    switch (from->opcode) {
    case IBV_WR_SEND:
    case IBV_WR_SEND_WITH_IMM:
        request->opcode = from->opcode == IBV_WR_SEND ? MLX5_OPCODE_SEND : MLX5_OPCODE_SEND_IMM;
        request->immediate = from->imm_data;
        return true;
    case IBV_WR_RDMA_WRITE:
    case IBV_WR_RDMA_READ:
        request->opcode =
            from->opcode == IBV_WR_RDMA_READ ? MLX5_OPCODE_RDMA_READ : MLX5_OPCODE_RDMA_WRITE;
        request->remote_key = from->wr.rdma.rkey;
        request->remote_address = from->wr.rdma.remote_addr;
        return true;
    case IBV_WR_ATOMIC_FETCH_AND_ADD:
        request->opcode = MLX5_OPCODE_ATOMIC_FA;
        request->atomic.value = from->wr.atomic.compare_add;
        break;
    case IBV_WR_ATOMIC_CMP_AND_SWP:
        request->opcode = MLX5_OPCODE_ATOMIC_CS;
        request->atomic.value = from->wr.atomic.swap;
        request->atomic.expected = from->wr.atomic.compare_add;
        request->atomic.mask = request->atomic.compared = UINT64_MAX;
        break;
    default:
        return false;
    }
    request->remote_key = from->wr.atomic.rkey;
    request->remote_address = from->wr.atomic.remote_addr;
    return true;
}

static int take_buffers(const hca_pair_t *pair, const struct ibv_send_wr *from,
                        hca_request_t *request)
{
    if (!(from->send_flags & IBV_SEND_INLINE)) {
        if ((uint32_t)from->num_sge > pair->limits.max_send_sge) {
            return EINVAL;
        }
        for (int i = 0; i < from->num_sge; i++) {
            request->buffers[request->buffer_count++] = from->sg_list[i];
        }
        return 0;
    }
    uint32_t length = 0;
    for (int i = 0; i < from->num_sge; i++) {
        if (from->sg_list[i].length > pair->limits.max_inline_data - length) {
            return ENOMEM;
        }
        memcpy(request->data + length, (void *)from->sg_list[i].addr, from->sg_list[i].length);
        length += from->sg_list[i].length;
    }
    request->buffers[request->buffer_count++] = (struct ibv_sge){.length = length};
    request->inlined = 1;
    return 0;
}

int hca_post(hca_pair_t *pair, const struct ibv_send_wr *from, const hca_address_t *to)
{
    HCA_LOCK();
    const enum ibv_qp_state state = pair->object->endpoint.state;
    if (pair->posted_count == pair->limits.max_send_wr) {
        return ENOMEM;
    }
    hca_request_t *request = posted_at(pair, pair->posted_count);
    memset(request, 0, offsetof(hca_request_t, buffers));
    request->id = from->wr_id;
    request->signalled = pair->signal_all || (from->send_flags & IBV_SEND_SIGNALED);
    request->to = *to;
    const bool valid =
        (state == IBV_QPS_RTS || state == IBV_QPS_ERR) && take_operation(from, request);
    const int failure = valid ? take_buffers(pair, from, request) : EINVAL;
    pair->posted_count += failure == 0;
    hca_run_posted(pair);
    return failure;
}

int hca_post_send(struct ibv_qp *qp, struct ibv_send_wr *request, struct ibv_send_wr **bad)
{
    hca_pair_t *pair = (hca_pair_t *)qp;
    const bool connected = pair->object->endpoint.service == HCA_RC;
    for (; request != NULL; request = request->next) {
        int failure = EINVAL;
        if (connected) {
            failure = hca_post(pair, request, &pair->object->endpoint.peer);
        } else if (request->opcode == IBV_WR_SEND || request->opcode == IBV_WR_SEND_WITH_IMM) {
            const hca_address_t to = hca_handle_address(
                request->wr.ud.ah, request->wr.ud.remote_qpn, request->wr.ud.remote_qkey);
            failure = hca_post(pair, request, &to);
        }
        if (failure != 0) {
            *bad = request;
            return errno = failure;
        }
    }
    return 0;
}
