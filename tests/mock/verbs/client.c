/*
 * verbs-client CASE connects the node's first adapter to its last one, in another process. It makes
 * the request that the case names and then a good one, and prints how each ended. The cases that
 * start with "dying-" kill a peer in the middle of its work instead, again and again.
 */
#include <infiniband/verbs.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MUST(condition) ((condition) ? (void)0 : (perror(#condition), exit(2)))

enum {
    SIZE = 64,
    TIMEOUT = 10, /* 4 ms */
    FOREVER = 7,  /* as a count of retries */
    MARK = 42,
    DEPTH = 1024, /* of a receive queue */
    DEATHS = 100
};

/* In memory that both processes see. */
typedef struct end {
    struct ibv_qp *qp;
    struct ibv_ah_attr address;
    uint32_t number, key;
    _Atomic int stage;
    _Alignas(8) char bytes[SIZE];
} end_t;

static const char *chosen;

static bool is(const char *name)
{
    return strcmp(chosen, name) == 0;
}

static void open_end(end_t *end, bool last)
{
    int count;
    struct ibv_device **devices = ibv_get_device_list(&count);
    MUST(count > 0);
    struct ibv_context *context = ibv_open_device(devices[last ? count - 1 : 0]);
    MUST(context);
    struct ibv_pd *pd = ibv_alloc_pd(context);
    struct ibv_cq *cq = ibv_create_cq(context, 8, NULL, NULL, 0);
    const struct ibv_mr *mr =
        ibv_reg_mr(pd, end->bytes, SIZE,
                   IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC);
    struct ibv_qp_init_attr wanted = {.send_cq = cq,
                                      .recv_cq = ibv_create_cq(context, DEPTH, NULL, NULL, 0),
                                      .cap = {4, DEPTH, 1, 1, 0},
                                      .qp_type = IBV_QPT_RC,
                                      .sq_sig_all = 1};
    struct ibv_port_attr port;
    end->qp = ibv_create_qp(pd, &wanted);
    MUST(mr && end->qp && ibv_query_port(context, 1, &port) == 0);
    end->address =
        (struct ibv_ah_attr){.dlid = port.lid, .is_global = port.lid == 0, .port_num = 1};
    MUST(ibv_query_gid(context, 1, 0, &end->address.grh.dgid) == 0);
    end->number = end->qp->qp_num;
    end->key = mr->rkey;
}

static void meet(end_t *end, const end_t *other)
{
    for (end->stage++; other->stage < end->stage;) {
        usleep(100);
    }
}

static void connect_to(end_t *end, const end_t *other)
{
    meet(end, other);
    struct ibv_qp_attr attr = {.qp_state = IBV_QPS_INIT,
                               .port_num = 1,
                               .ah_attr = other->address,
                               .dest_qp_num = other->number,
                               .timeout = TIMEOUT,
                               .rnr_retry = is("no-receive") ? 0 : FOREVER};
    MUST(ibv_modify_qp(end->qp, &attr, IBV_QP_STATE | IBV_QP_PORT) == 0);
    attr.qp_state = IBV_QPS_RTR;
    MUST(ibv_modify_qp(end->qp, &attr, IBV_QP_STATE | IBV_QP_AV | IBV_QP_DEST_QPN) == 0);
    attr.qp_state = IBV_QPS_RTS;
    MUST(ibv_modify_qp(end->qp, &attr,
                       IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY) == 0);
    struct ibv_sge room = {(uintptr_t)end->bytes, SIZE / 2, end->key};
    struct ibv_recv_wr receive = {.sg_list = &room, .num_sge = 1}, *bad;
    for (; !is("no-receive") && receive.wr_id < DEPTH; receive.wr_id++) {
        MUST(ibv_post_recv(end->qp, &receive, &bad) == 0);
    }
    meet(end, other);
}

static enum ibv_wc_status perform(const end_t *end, struct ibv_send_wr *request)
{
    struct ibv_send_wr *bad;
    struct ibv_wc ending;
    MUST(ibv_post_send(end->qp, request, &bad) == 0);
    while (ibv_poll_cq(end->qp->send_cq, 1, &ending) == 0) {
        usleep(100);
    }
    MUST(ending.wr_id == request->wr_id);
    return ending.status;
}

static void print_ending(const end_t *end, struct ibv_send_wr *request)
{
    static const char *const names[] = {[IBV_WC_SUCCESS] = "success",
                                        [IBV_WC_LOC_PROT_ERR] = "local-protection",
                                        [IBV_WC_WR_FLUSH_ERR] = "flushed",
                                        [IBV_WC_REM_INV_REQ_ERR] = "invalid-request",
                                        [IBV_WC_REM_ACCESS_ERR] = "remote-access",
                                        [IBV_WC_RETRY_EXC_ERR] = "no-answer",
                                        [IBV_WC_RNR_RETRY_EXC_ERR] = "not-ready"};
    const enum ibv_wc_status status = perform(end, request);
    MUST(status <= IBV_WC_RNR_RETRY_EXC_ERR && names[status]);
    printf("%s ", names[status]);
}

static void try_case(end_t *near, const end_t *far)
{
    const uintptr_t there = (uintptr_t)far->bytes;
    struct ibv_sge whole = {(uintptr_t)near->bytes, SIZE, near->key}, part = whole;
    struct ibv_send_wr good = {.wr_id = UINT64_MAX,
                               .sg_list = &whole,
                               .opcode = IBV_WR_RDMA_WRITE,
                               .wr.rdma = {there, far->key}};
    struct ibv_send_wr tried = good;
    tried.wr_id = 1;
    tried.sg_list = &part;
    tried.num_sge = 1;
    tried.wr.rdma.rkey += is("bad-remote-key");
    tried.wr.rdma.remote_addr += is("past-remote-end");
    part.lkey = is("bad-local-key") ? far->key : part.lkey;
    part.addr += is("past-local-end");
    if (is("forbidden-read")) {
        tried.opcode = IBV_WR_RDMA_READ;
    } else if (is("send") || is("long-send") || is("no-receive")) {
        tried.opcode = IBV_WR_SEND;
        part.length = SIZE / 2 + is("long-send");
    } else if (is("add") || is("unaligned-add")) {
        tried.opcode = IBV_WR_ATOMIC_FETCH_AND_ADD;
        tried.wr.atomic.remote_addr = there + is("unaligned-add");
        tried.wr.atomic.compare_add = UINT64_C(0x0101010101010101) * MARK;
        tried.wr.atomic.rkey = far->key;
        part.length = sizeof(uint64_t);
    }
    print_ending(near, &tried);
    print_ending(near, &good);
    puts(far->bytes[1] == MARK ? "arrived" : "untouched");
}

/* Sends until a send fails, and returns how that one ended. */
static enum ibv_wc_status flood(const end_t *end)
{
    struct ibv_sge part = {(uintptr_t)end->bytes, SIZE / 2, end->key};
    struct ibv_send_wr request = {.sg_list = &part, .num_sge = 1, .opcode = IBV_WR_SEND};
    enum ibv_wc_status status;
    while ((status = perform(end, &request)) == IBV_WC_SUCCESS) {
    }
    return status;
}

/* Whether each receive ends exactly once, and in order, when the rest are flushed. */
static bool ends_every_receive(const end_t *end)
{
    MUST(ibv_modify_qp(end->qp, &(struct ibv_qp_attr){.qp_state = IBV_QPS_ERR}, IBV_QP_STATE) == 0);
    struct ibv_wc ending = {0};
    uint64_t count = 0;
    while (ending.wr_id < DEPTH - 1) {
        if (ibv_poll_cq(end->qp->recv_cq, 1, &ending) == 1 && ending.wr_id != count++) {
            return false;
        }
    }
    return true;
}

/* Waits without sleeping, so that the other process is still at work afterwards. */
static void await_first_message(const end_t *end)
{
    while (*(const volatile char *)end->bytes != MARK) {
        sched_yield();
    }
}

static void play_peer(end_t *end)
{
    if (is("dying-sender")) {
        flood(end);
    } else if (is("dying-receiver")) {
        await_first_message(end);
        raise(SIGKILL);
    }
    _exit(pause());
}

/* Returns the peer, whose end is the second. */
static pid_t start_peer(end_t *ends)
{
    memset(ends, 0, 2 * sizeof(*ends));
    memset(ends[is("dying-sender")].bytes, MARK, SIZE);
    const pid_t peer = fork();
    MUST(peer >= 0);
    const bool far = peer == 0;
    alarm(30);
    open_end(&ends[far], far);
    connect_to(&ends[far], &ends[!far]);
    if (far) {
        play_peer(&ends[far]);
    }
    return peer;
}

static void end_peer(pid_t peer)
{
    MUST(kill(peer, SIGKILL) == 0 && waitpid(peer, NULL, 0) == peer);
}

static bool survives_a_death(end_t *ends)
{
    const pid_t peer = start_peer(ends);
    if (is("dying-sender")) {
        await_first_message(ends);
        end_peer(peer);
        return ends_every_receive(ends);
    }
    const enum ibv_wc_status status = flood(ends);
    end_peer(peer);
    return status == IBV_WC_RETRY_EXC_ERR;
}

int main(int argc, char **argv)
{
    MUST(argc == 2);
    chosen = argv[1];
    end_t *ends =
        mmap(NULL, 2 * sizeof(*ends), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    MUST(ends != MAP_FAILED);
    if (is("dying-sender") || is("dying-receiver")) {
        unsigned faults = 0;
        for (unsigned i = 0; i < DEATHS; i++) {
            faults += !survives_a_death(ends);
        }
        printf("%u faults\n", faults);
        return 0;
    }
    const pid_t peer = start_peer(ends);
    if (is("dead-peer")) {
        end_peer(peer);
    }
    try_case(&ends[0], &ends[1]);
    return !is("dead-peer") && kill(peer, SIGKILL) != 0;
}
