/* Queue pairs: how they are made, changed and destroyed. */
#include "mock/verbs/driver/driver.h"

#include <sys/mman.h>

enum {
    MIN_RECEIVES = 4
};

static hca_pair_t *pairs;

hca_pair_t *hca_add_pair(struct ibv_context *context, hca_service_t service, uint32_t domain)
{
    hca_pair_t *pair = calloc(1, sizeof(*pair));
    if (pair == NULL || (pair->object = hca_add(HCA_ENDPOINT)) == NULL) {
        free(pair);
        return NULL;
    }
    HCA_LOCK();
    pair->object->endpoint = (hca_endpoint_t){
        service, IBV_QPS_RESET, hca_adapter(context) - hca_description()->ports, .domain = domain};
    pair->verbs.context = context;
    pair->verbs.qp_num = hca_number(pair->object);
    pair->doorbells = pair->own_doorbells;
    pair->rnr_retries = HCA_FOREVER;
    pair->next = pairs;
    return pairs = pair;
}

static void unlink_pair(hca_pair_t *pair)
{
    HCA_LOCK();
    for (hca_pair_t **link = &pairs; *link != NULL; link = &(*link)->next) {
        if (*link == pair) {
            *link = pair->next;
            break;
        }
    }
    hca_unsubscribe(-1, pair->object);
    hca_remove(pair->object);
}

static size_t posted_size(const hca_pair_t *pair)
{
    return pair->limits.max_send_wr * sizeof(*pair->posted);
}

void hca_remove_pair(hca_pair_t *pair)
{
    unlink_pair(pair);
    hca_remove_receives(pair->own_receives);
    hca_unmap(pair->posted, posted_size(pair));
    /* A DevX application brings its own doorbells and send queue. */
    if (pair->doorbells == pair->own_doorbells) {
        hca_unmap(pair->blocks, pair->block_count * HCA_BLOCK);
    }
    free(pair);
}

int ibv_destroy_qp(struct ibv_qp *qp)
{
    hca_remove_pair((hca_pair_t *)qp);
    return 0;
}

void hca_forget_pairs(void)
{
    pairs = NULL;
}

void hca_run_pairs(void)
{
    for (hca_pair_t *pair = pairs; pair != NULL; pair = pair->next) {
        if (pair->object->endpoint.state != IBV_QPS_RESET) {
            hca_run_posted(pair);
            hca_run_send_queue(pair);
        }
        if (pair->object->endpoint.state == IBV_QPS_ERR && pair->own_receives != NULL) {
            hca_flush_receives(pair->object);
        }
    }
}

static bool add_receive_queue(hca_pair_t *pair, struct ibv_qp_init_attr_ex *wanted)
{
    struct ibv_qp_cap *limits = &pair->limits;
    hca_endpoint_t *endpoint = &pair->object->endpoint;
    if (wanted->srq != NULL) {
        limits->max_recv_wr = limits->max_recv_sge = 0;
        endpoint->receives = wanted->srq->handle;
        return endpoint->service != HCA_RC ||
               hca_subscribe(pair->verbs.context->async_fd, pair->object, (uintptr_t)pair) == 0;
    }
    if (limits->max_recv_wr == 0) {
        return true;
    }
    pair->own_receives =
        hca_add_receives(UX_MAX(limits->max_recv_wr, MIN_RECEIVES), limits->max_recv_sge, false,
                         &pair->doorbells[MLX5_RCV_DBR]);
    if (pair->own_receives == NULL) {
        return false;
    }
    limits->max_recv_wr = pair->own_receives->receives.count;
    limits->max_recv_sge = pair->own_receives->receives.stride / HCA_SEGMENT;
    endpoint->receives = hca_number(pair->own_receives);
    return true;
}

struct ibv_qp *hca_create_pair(struct ibv_context *context, struct ibv_qp_init_attr_ex *wanted,
                               hca_service_t service)
{
    struct ibv_qp_cap limits = wanted->cap;
    uint32_t block_count = 0;
    if (!hca_size_send_queue(hca_adapter(context), service, &limits, &block_count)) {
        return hca_refuse(EINVAL);
    }
    hca_pair_t *pair = hca_add_pair(context, service, wanted->pd->handle);
    if (pair == NULL) {
        return NULL;
    }
    pair->verbs.qp_context = wanted->qp_context;
    pair->verbs.pd = wanted->pd;
    pair->verbs.send_cq = wanted->send_cq;
    pair->verbs.recv_cq = wanted->recv_cq;
    pair->verbs.srq = wanted->srq;
    pair->verbs.qp_type = wanted->qp_type;
    pair->limits = limits;
    pair->signal_all = wanted->sq_sig_all;
    pair->send_completions = wanted->send_cq != NULL ? wanted->send_cq->handle : 0;
    pair->object->endpoint.completions = wanted->recv_cq != NULL ? wanted->recv_cq->handle : 0;
    pair->block_count = block_count;
    pair->blocks = hca_map(block_count * HCA_BLOCK, PROT_READ | PROT_WRITE, -1, 0);
    pair->posted = hca_map(posted_size(pair), PROT_READ | PROT_WRITE, -1, 0);
    if (pair->blocks == NULL || pair->posted == NULL || !add_receive_queue(pair, wanted)) {
        const int cause = errno;
        hca_remove_pair(pair);
        return hca_refuse(cause);
    }
    wanted->cap = pair->limits;
    return &pair->verbs;
}

static struct ibv_qp *create_qp_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *wanted)
{
    if (wanted->qp_type == IBV_QPT_UD) {
        return hca_create_pair(context, wanted, HCA_UD);
    }
    return wanted->qp_type == IBV_QPT_RC && hca_adapter(context)->family != UX_FAMILY_EFA
               ? hca_create_pair(context, wanted, HCA_RC)
               : hca_refuse(EOPNOTSUPP);
}

struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *wanted)
{
    struct ibv_qp_init_attr_ex extended = {.pd = pd};
    memcpy(&extended, wanted, offsetof(struct ibv_qp_init_attr_ex, comp_mask));
    struct ibv_qp *qp = create_qp_ex(pd->context, &extended);
    wanted->cap = extended.cap;
    return qp;
}

void hca_fail(hca_endpoint_t *endpoint)
{
    endpoint->failures += endpoint->state != IBV_QPS_ERR;
    endpoint->state = IBV_QPS_ERR;
}

static void change_state(hca_pair_t *pair, enum ibv_qp_state state)
{
    if (state == IBV_QPS_ERR) {
        hca_fail(&pair->object->endpoint);
    } else if (state == IBV_QPS_RESET) {
        pair->doorbells[MLX5_SND_DBR] = 0;
        pair->consumed = 0;
        pair->posted_count = 0;
        pair->placed = 0;
        pair->waiting_since = 0;
    }
    pair->verbs.state = pair->object->endpoint.state = state;
    hca_note_activity();
}

int hca_modify_pair(struct ibv_qp *qp, const struct ibv_qp_attr *attr, int mask)
{
    HCA_LOCK();
    hca_pair_t *pair = (hca_pair_t *)qp;
    hca_endpoint_t *endpoint = &pair->object->endpoint;
    if (mask & IBV_QP_PORT) {
        const ux_verbs_port_t *port = hca_port(hca_adapter(qp->context), attr->port_num);
        /* UCX tries DC on port 1, even if the machine describes only a later one. */
        if (port == NULL && attr->port_num != 1) {
            return errno = EINVAL;
        }
        endpoint->port = port != NULL ? port - hca_description()->ports : endpoint->port;
    }
    if (mask & IBV_QP_AV) {
        endpoint->peer.lid = attr->ah_attr.dlid;
        endpoint->peer.global = attr->ah_attr.is_global;
        memcpy(endpoint->peer.gid, attr->ah_attr.grh.dgid.raw, sizeof(endpoint->peer.gid));
    }
    endpoint->peer.number = mask & IBV_QP_DEST_QPN ? attr->dest_qp_num : endpoint->peer.number;
    pair->timeout = mask & IBV_QP_TIMEOUT ? attr->timeout : pair->timeout;
    pair->retries = mask & IBV_QP_RETRY_CNT ? attr->retry_cnt : pair->retries;
    pair->rnr_retries = mask & IBV_QP_RNR_RETRY ? attr->rnr_retry : pair->rnr_retries;
    endpoint->key = mask & IBV_QP_QKEY ? attr->qkey : endpoint->key;
    if (mask & IBV_QP_STATE) {
        change_state(pair, attr->qp_state);
    }
    return 0;
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int mask)
{
    const hca_endpoint_t *endpoint = &((hca_pair_t *)qp)->object->endpoint;
    if ((mask & IBV_QP_AV) && endpoint->service == HCA_RC &&
        !hca_resolves(&hca_description()->ports[endpoint->port], &attr->ah_attr)) {
        return errno = EINVAL;
    }
    return hca_modify_pair(qp, attr, mask);
}

int ibv_query_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int mask,
                 struct ibv_qp_init_attr *initial)
{
    HCA_LOCK();
    const hca_pair_t *pair = (hca_pair_t *)qp;
    const hca_endpoint_t *endpoint = &pair->object->endpoint;
    *attr = (struct ibv_qp_attr){
        .qp_state = endpoint->state,
        .cur_qp_state = endpoint->state,
        .dest_qp_num = endpoint->peer.number,
        .cap = pair->limits,
        .ah_attr = {.dlid = endpoint->peer.lid, .is_global = endpoint->peer.global},
        .port_num = hca_description()->ports[endpoint->port].facts.port,
    };
    memcpy(attr->ah_attr.grh.dgid.raw, endpoint->peer.gid, sizeof(endpoint->peer.gid));
    *initial = (struct ibv_qp_init_attr){.cap = pair->limits, .qp_type = qp->qp_type};
    return 0;
}

/* Enhanced connection establishment has no options to agree on here. */
int ibv_set_ece(struct ibv_qp *qp, struct ibv_ece *ece)
{
    return hca_has_ece(hca_adapter(qp->context)) ? 0 : EOPNOTSUPP;
}

int ibv_query_ece(struct ibv_qp *qp, struct ibv_ece *ece)
{
    *ece = (struct ibv_ece){.vendor_id = hca_adapter(qp->context)->pci_vendor};
    return ibv_set_ece(qp, ece);
}

void hca_offer_pairs(struct verbs_context *context)
{
    context->create_qp_ex = create_qp_ex;
    context->context.ops.post_send = hca_post_send;
}
