/* Inside the verbs double: the objects that a process holds, and the steps that its files share. */
#ifndef UX_MOCK_VERBS_DRIVER_H
#define UX_MOCK_VERBS_DRIVER_H

#include "mock/verbs/driver/fabric.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define HCA_OWNER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

enum {
    HCA_SEGMENT = 16, /* describes one buffer in a queue's entry */
    HCA_BLOCK = 64,   /* a send request is whole ones */
    HCA_MAX_REQUEST = 1024,
    HCA_MAX_BUFFERS = HCA_MAX_REQUEST / HCA_SEGMENT,
    HCA_MAX_QUEUE = 32768,
    HCA_MAX_MESSAGE = 1 << 30,
    HCA_DEVICE_MEMORY = 128 << 10,
    HCA_EFA_MAX_SENDS = 4096,
    HCA_EFA_BUFFERS = 2,
    HCA_EFA_INLINE = 32,
    HCA_FOREVER = 7 /* as a count of retries when the receiver is not ready */
};

static inline void *hca_refuse(int cause)
{
    errno = cause;
    return NULL;
}

static inline uint64_t hca_round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static inline uint64_t hca_power_of_two(uint64_t least)
{
    return least <= 1 ? 1 : UINT64_C(2) << (63 - __builtin_clzll(least - 1));
}

/* devices.c */

typedef struct hca_context {
    const ux_verbs_port_t *adapter; /* its first port */
    struct verbs_context verbs;     /* ends with what the application holds */
} hca_context_t;

static inline const ux_verbs_port_t *hca_adapter(const struct ibv_context *context)
{
    return HCA_OWNER(context, hca_context_t, verbs.context)->adapter;
}

static inline bool hca_is_mlx5(const ux_verbs_port_t *adapter)
{
    return adapter->family >= UX_FAMILY_CONNECTX_4;
}

static inline bool hca_has_memory(const ux_verbs_port_t *adapter)
{
    return adapter->family >= UX_FAMILY_CONNECTX_5 && adapter->facts.device_memory;
}

static inline bool hca_matches_tags(const ux_verbs_port_t *adapter)
{
    return adapter->family >= UX_FAMILY_CONNECTX_5 && adapter->facts.tag_matching &&
           !ux_verbs_is_roce(adapter);
}

/* The first version of DC needs InfiniBand, and only later firmware has it on a bond. */
static inline bool hca_has_dc(const ux_verbs_port_t *adapter)
{
    const ux_verbs_family_t needed = adapter->facts.lag > 1      ? UX_FAMILY_CONNECTX_6_DX
                                     : ux_verbs_is_roce(adapter) ? UX_FAMILY_CONNECTX_5
                                                                 : UX_FAMILY_CONNECTX_4;
    return adapter->facts.dc && adapter->family >= needed;
}

static inline bool hca_has_ece(const ux_verbs_port_t *adapter)
{
    return adapter->family >= UX_FAMILY_CONNECTX_6;
}

/* Whether it places data that arrives out of order. */
static inline bool hca_reorders(const ux_verbs_port_t *adapter)
{
    return adapter->family >= UX_FAMILY_CONNECTX_8;
}

const ux_verbs_port_t *hca_device_adapter(const struct ibv_device *device);

/* NULL if the adapter has no such port, or the machine does not describe it. */
const ux_verbs_port_t *hca_port(const ux_verbs_port_t *adapter, unsigned number);

/* memory.c */

typedef struct hca_device_memory {
    struct ibv_dm verbs;
    char *bytes;
    size_t length;
} hca_device_memory_t;

void hca_offer_memory(struct verbs_context *context);

/* As mmap of a shared file, or of zeroes if `fd` is -1, but unseen by UCX's memory hooks. */
void *hca_map(size_t size, int protection, int fd, off_t offset);
void hca_unmap(void *address, size_t size);

/* False unless a key of the domain covers the range and allows the access. */
bool hca_translate(uint32_t domain, const struct ibv_sge *range, unsigned access,
                   struct iovec *piece);

/* events.c. A channel is an eventfd, which counts the events that wait on it. */

/* An event with the cookie follows each completion of a queue, or each failure of an endpoint. */
int hca_subscribe(int channel, const hca_object_t *object, uint64_t cookie);

/* Drops the subscriptions of a channel, and those to an object. -1 and NULL match none. */
void hca_unsubscribe(int channel, const hca_object_t *object);
int hca_open_channel(void);
void hca_close_channel(int channel);
void hca_raise_events(void);
void hca_forget_events(void);

/* completions.c */

typedef struct hca_cq {
    union {
        struct ibv_cq verbs;
        struct ibv_cq_ex extended;
    };
    hca_object_t *object;
    uint32_t consumed;
    __be32 doorbell[2];
} hca_cq_t;

void hca_offer_completions(struct verbs_context *context);

/* Finishes the entry and commits it. `kind` is as MLX5_CQE_REQ; a syndrome makes it an error. */
void hca_complete(hca_ending_t ending, unsigned kind, uint8_t syndrome, uint64_t id);

/* Doing it twice is the same as doing it once. */
void hca_apply_ending(const hca_ending_t *ending);

/* receives.c */

typedef struct hca_srq {
    struct ibv_srq verbs;
    hca_object_t *object;
    __be32 doorbell;
} hca_srq_t;

void hca_offer_receives(struct verbs_context *context);
hca_object_t *hca_add_receives(uint32_t count, uint32_t buffers, bool shared, __be32 *doorbell);
void hca_remove_receives(hca_object_t *object);

/* pairs.c */

/* One send request, however it was posted. */
typedef struct hca_request {
    uint8_t opcode; /* as MLX5_OPCODE_SEND */
    uint16_t index; /* in the send queue */
    uint64_t id;
    bool signalled;
    __be32 immediate;
    hca_address_t to;
    uint32_t remote_key;
    uint64_t remote_address;
    struct {
        uint64_t value;
        uint64_t mask; /* the bits to swap, or the last bit of each field to add in */
        uint64_t expected, compared;
    } atomic;
    uint64_t inlined; /* mask of the buffers whose address is an offset into `data` */
    size_t buffer_count;
    struct ibv_sge buffers[HCA_MAX_BUFFERS];
    _Alignas(HCA_SEGMENT) uint8_t data[HCA_MAX_REQUEST];
} hca_request_t;

static inline bool hca_sends(const hca_request_t *request)
{
    return request->opcode == MLX5_OPCODE_SEND || request->opcode == MLX5_OPCODE_SEND_IMM;
}

static inline bool hca_copies(const hca_request_t *request)
{
    return request->opcode == MLX5_OPCODE_RDMA_WRITE || request->opcode == MLX5_OPCODE_RDMA_READ;
}

static inline bool hca_adds(const hca_request_t *request)
{
    return request->opcode == MLX5_OPCODE_ATOMIC_FA ||
           request->opcode == MLX5_OPCODE_ATOMIC_MASKED_FA;
}

static inline bool hca_is_atomic(const hca_request_t *request)
{
    return hca_adds(request) || request->opcode == MLX5_OPCODE_ATOMIC_CS ||
           request->opcode == MLX5_OPCODE_ATOMIC_MASKED_CS;
}

typedef struct hca_pair {
    union {
        struct ibv_qp verbs;
        struct ibv_qp_ex extended;
    };
    struct hca_pair *next;
    hca_object_t *object;
    hca_object_t *own_receives; /* NULL with a shared queue */
    struct ibv_qp_cap limits;
    uint32_t send_completions, user_index;
    bool signal_all;
    uint8_t timeout, retries, rnr_retries; /* as in ibv_qp_attr */

    /* The send queue that an mlx5 application writes into. */
    uint8_t *blocks;
    uint32_t block_count;
    uint16_t consumed;
    __be32 *doorbells, own_doorbells[2];

    /* Requests that were posted through verbs and have not ended. */
    hca_request_t *posted;
    uint32_t first_posted, posted_count;

    /* Of the first request: when it began to wait, and how much of it has been placed. */
    double waiting_since;
    size_t placed;
} hca_pair_t;

typedef struct hca_ah {
    struct ibv_ah verbs;
    struct mlx5_wqe_av vector;
} hca_ah_t;

void hca_offer_pairs(struct verbs_context *context);

/* A pair with no queues yet, in the reset state. */
hca_pair_t *hca_add_pair(struct ibv_context *context, hca_service_t service, uint32_t domain);
void hca_remove_pair(hca_pair_t *pair);
struct ibv_qp *hca_create_pair(struct ibv_context *context, struct ibv_qp_init_attr_ex *wanted,
                               hca_service_t service);
void hca_fail(hca_endpoint_t *endpoint);
void hca_run_pairs(void);
void hca_forget_pairs(void);

/* sizing.c. Turns the limits into those that the adapter's driver grants; false if it refuses. */
bool hca_size_send_queue(const ux_verbs_port_t *adapter, hca_service_t service,
                         struct ibv_qp_cap *limits, uint32_t *block_count_p);

/* pairs.c. What the firmware does of ibv_modify_qp, without the kernel's checks. */
int hca_modify_pair(struct ibv_qp *qp, const struct ibv_qp_attr *attr, int mask);

/* addresses.c. A short vector ends after the local address. */
hca_address_t hca_read_vector(const struct mlx5_wqe_av *vector, bool is_long);
hca_address_t hca_handle_address(const struct ibv_ah *ah, uint32_t number, uint32_t key);
bool hca_resolves(const ux_verbs_port_t *port, const struct ibv_ah_attr *attr);
bool hca_reaches(const hca_endpoint_t *from, const hca_address_t *address,
                 const hca_endpoint_t *to);

/* posts.c. Each post returns 0 or an error number. */
int hca_post(hca_pair_t *pair, const struct ibv_send_wr *from, const hca_address_t *to);
int hca_post_send(struct ibv_qp *qp, struct ibv_send_wr *request, struct ibv_send_wr **bad);

/* posts.c and send_queue.c. Each runs a pair's requests until one has to wait. */
void hca_run_posted(hca_pair_t *pair);
void hca_run_send_queue(hca_pair_t *pair);

/* wire.c. False if the request has to wait; else it has ended, with a completion if one is due. */
bool hca_execute(hca_pair_t *pair, const hca_request_t *request);

/* delivery.c */

/* How an attempt at a request ended: one of these, or an MLX5_CQE_SYNDROME. */
enum {
    HCA_DONE = 0,
    HCA_NO_ANSWER = -1,
    HCA_NOT_READY = -2
};

/* Places a message in the target's receive queue. */
int hca_deliver(hca_pair_t *pair, const hca_request_t *request, const struct iovec *pieces,
                const hca_object_t *target);

/* Ends every receive that was posted to the endpoint. */
void hca_flush_receives(const hca_object_t *target);

#endif
