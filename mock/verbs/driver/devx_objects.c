/* Objects that an application makes with firmware commands, in memory of its own. */
#include "mock/verbs/driver/devx.h"

enum command {
    CREATE_KEY = 0x200,
    CREATE_COMPLETIONS = 0x400,
    CREATE_PAIR = 0x500,
    TO_INIT = 0x502,
    TO_READY_TO_RECEIVE = 0x503,
    TO_READY_TO_SEND = 0x504,
    TO_ERROR = 0x507,
    TO_RESET = 0x50a,
    CREATE_DC_TARGET = 0x710,
    CREATE_TAG_QUEUE = 0x717,
    CREATE_SHARED_QUEUE = 0x90c
};

enum field {
    NEW_NUMBER = DEVX_FIELD(0x48, 24),

    KEY_CONTEXT = DEVX_FIELD(0x80, 0),
    KEY_ENTRIES = DEVX_FIELD(0x880, 0),
    KEY_ATOMIC = DEVX_FIELD(0x11, 1),
    KEY_REMOTE_WRITE = DEVX_FIELD(0x12, 1),
    KEY_REMOTE_READ = DEVX_FIELD(0x13, 1),
    KEY_LOCAL_WRITE = DEVX_FIELD(0x14, 1),
    KEY_TAG = DEVX_FIELD(0x38, 8),
    KEY_DOMAIN = DEVX_FIELD(0x68, 24),
    KEY_START = DEVX_FIELD(0x80, 64),
    KEY_LENGTH = DEVX_FIELD(0xc0, 64),
    ENTRY_KEY = DEVX_FIELD(0x20, 32),
    ENTRY_ADDRESS = DEVX_FIELD(0x40, 64),

    COMPLETIONS_LONG_ENTRIES = DEVX_FIELD(0x8a, 1),
    COMPLETIONS_LOG_COUNT = DEVX_FIELD(0xe3, 5),
    COMPLETIONS_OFFSET = DEVX_FIELD(0x280, 64),
    COMPLETIONS_MEMORY = DEVX_FIELD(0x2c0, 32),

    SHARED_QUEUE = DEVX_FIELD(0x280, 0),
    TAG_QUEUE = DEVX_FIELD(0x480, 0),
    QUEUE_TAKES_PACKETS = DEVX_FIELD(0x2, 1),
    QUEUE_IS_CYCLIC = DEVX_FIELD(0x3, 1),
    QUEUE_DOORBELL_OFFSET = DEVX_FIELD(0x80, 64),
    QUEUE_LOG_STRIDE = DEVX_FIELD(0x10c, 4),
    QUEUE_LOG_COUNT = DEVX_FIELD(0x11b, 5),
    QUEUE_LOG_PACKETS = DEVX_FIELD(0x134, 4),
    QUEUE_DOORBELL_MEMORY = DEVX_FIELD(0x140, 32),
    QUEUE_MEMORY = DEVX_FIELD(0x160, 32),

    PAIR_CONTEXT = DEVX_FIELD(0xc0, 0),
    PAIR_OFFSET = DEVX_FIELD(0x800, 64),
    PAIR_MEMORY = DEVX_FIELD(0x840, 32),
    PAIR_SERVICE = DEVX_FIELD(0x8, 8),
    PAIR_DOMAIN = DEVX_FIELD(0x28, 24),
    PAIR_CANNOT_SEND = DEVX_FIELD(0x50, 1),
    PAIR_LOG_BLOCKS = DEVX_FIELD(0x51, 4),
    PAIR_USER_INDEX = DEVX_FIELD(0x88, 24),
    PAIR_PEER = DEVX_FIELD(0xa8, 24),
    PAIR_PATH = DEVX_FIELD(0xc0, 0),
    PAIR_RETRIES = DEVX_FIELD(0x38d, 3),
    PAIR_RNR_RETRIES = DEVX_FIELD(0x390, 3),
    PAIR_SEND_COMPLETIONS = DEVX_FIELD(0x3e8, 24),
    PAIR_RECEIVE_COMPLETIONS = DEVX_FIELD(0x4e8, 24),
    PAIR_DOORBELL_OFFSET = DEVX_FIELD(0x500, 64),
    PAIR_RECEIVES = DEVX_FIELD(0x568, 24),
    PAIR_DOORBELL_MEMORY = DEVX_FIELD(0x720, 32),
    PATH_IS_GLOBAL = DEVX_FIELD(0x28, 1),
    PATH_LID = DEVX_FIELD(0x30, 16),
    PATH_TIMEOUT = DEVX_FIELD(0x40, 5),
    PATH_GID = DEVX_FIELD(0x80, 0),
    PATH_PORT = DEVX_FIELD(0x128, 8),

    TARGET_CONTEXT = DEVX_FIELD(0x80, 0),
    TARGET_COMPLETIONS = DEVX_FIELD(0x48, 24),
    TARGET_RECEIVES = DEVX_FIELD(0xa8, 24),
    TARGET_DOMAIN = DEVX_FIELD(0xc8, 24),
    TARGET_KEY = DEVX_FIELD(0x100, 64),
    TARGET_PORT = DEVX_FIELD(0x148, 8)
};

enum {
    SERVICE_DC_INITIATOR = 5,
    LOG_PACKETS_BIAS = 9 /* the field is signed */
};

struct mlx5dv_devx_obj {
    hca_object_t *object;
    hca_pair_t *pair; /* if the object is an endpoint */
};

struct mlx5dv_devx_umem *mlx5dv_devx_umem_reg(struct ibv_context *context, void *address,
                                              size_t size, uint32_t access)
{
    struct mlx5dv_devx_umem *memory = malloc(sizeof(*memory));
    hca_object_t *object = memory != NULL ? hca_add(HCA_USER_MEMORY) : NULL;
    if (object == NULL) {
        free(memory);
        return NULL;
    }
    object->user_memory = address;
    memory->umem_id = hca_number(object);
    return memory;
}

/* Queues cannot lie in a dma-buf, so no GPU can drive one. */
struct mlx5dv_devx_umem *mlx5dv_devx_umem_reg_ex(struct ibv_context *context,
                                                 struct mlx5dv_devx_umem_in *in)
{
    return in->comp_mask & MLX5DV_UMEM_MASK_DMABUF
               ? hca_refuse(EOPNOTSUPP)
               : mlx5dv_devx_umem_reg(context, in->addr, in->size, in->access);
}

int mlx5dv_devx_umem_dereg(struct mlx5dv_devx_umem *memory)
{
    hca_remove(hca_find(HCA_USER_MEMORY, memory->umem_id));
    free(memory);
    return 0;
}

static void *user_memory(uint64_t number, uint64_t offset)
{
    const hca_object_t *object = hca_find(HCA_USER_MEMORY, number);
    return object != NULL ? object->user_memory + offset : hca_refuse(EINVAL);
}

/* An indirect key. Its entries are taken to be adjacent, as UCX's are, so the first says all. */
static hca_object_t *create_key(const void *in, size_t size)
{
    const void *context = devx_part(in, KEY_CONTEXT);
    const char *entry = devx_part(in, KEY_ENTRIES);
    const hca_object_t *parent = entry + HCA_SEGMENT <= (const char *)in + size
                                     ? hca_find(HCA_KEY, devx_get(entry, ENTRY_KEY) >> 8)
                                     : NULL;
    hca_object_t *object = parent != NULL ? hca_add(HCA_KEY) : hca_refuse(EINVAL);
    if (object != NULL) {
        object->key = (hca_key_t){
            .value = hca_number(object) << 8 | devx_get(context, KEY_TAG),
            .domain = devx_get(context, KEY_DOMAIN),
            .access = devx_get(context, KEY_ATOMIC) * IBV_ACCESS_REMOTE_ATOMIC |
                      devx_get(context, KEY_REMOTE_WRITE) * IBV_ACCESS_REMOTE_WRITE |
                      devx_get(context, KEY_REMOTE_READ) * IBV_ACCESS_REMOTE_READ |
                      devx_get(context, KEY_LOCAL_WRITE) * IBV_ACCESS_LOCAL_WRITE,
            .iova = devx_get(context, KEY_START),
            .length = devx_get(context, KEY_LENGTH),
            .bytes = parent->key.bytes + (devx_get(entry, ENTRY_ADDRESS) - parent->key.iova),
        };
    }
    return object;
}

static hca_object_t *create_completions(const void *in)
{
    const hca_completions_t queue = {
        .entries = user_memory(devx_get(in, COMPLETIONS_MEMORY), devx_get(in, COMPLETIONS_OFFSET)),
        .count = UX_BIT(devx_get(in, COMPLETIONS_LOG_COUNT)),
        .stride = sizeof(struct mlx5_cqe64) << devx_get(in, COMPLETIONS_LONG_ENTRIES),
    };
    hca_object_t *object = queue.entries != NULL ? hca_add(HCA_COMPLETIONS) : NULL;
    if (object != NULL) {
        object->completions = queue;
    }
    return object;
}

static hca_object_t *create_receives(const void *in, bool tagged)
{
    const unsigned log_packets = (devx_get(in, QUEUE_LOG_PACKETS) + LOG_PACKETS_BIAS) % 16;
    const hca_receives_t queue = {
        .entries = user_memory(devx_get(in, QUEUE_MEMORY), 0),
        .doorbell =
            user_memory(devx_get(in, QUEUE_DOORBELL_MEMORY), devx_get(in, QUEUE_DOORBELL_OFFSET)),
        .count = UX_BIT(devx_get(in, QUEUE_LOG_COUNT)),
        .stride = UX_BIT(devx_get(in, QUEUE_LOG_STRIDE)),
        .packets = devx_get(in, QUEUE_TAKES_PACKETS) ? UX_BIT(log_packets) : 0,
        .shared = true,
        .linked = !devx_get(in, QUEUE_IS_CYCLIC),
        .tagged = tagged,
    };
    if (queue.entries == NULL || queue.doorbell == NULL || queue.stride > HCA_MAX_REQUEST ||
        queue.stride / HCA_SEGMENT <= UX_MAX(queue.packets, 1)) {
        return hca_refuse(EINVAL);
    }
    hca_object_t *object = hca_add(HCA_RECEIVES);
    if (object != NULL) {
        object->receives = queue;
    }
    return object;
}

static hca_pair_t *create_pair(struct ibv_context *device, const void *in)
{
    const void *context = devx_part(in, PAIR_CONTEXT);
    const bool sends = !devx_get(context, PAIR_CANNOT_SEND);
    uint8_t *blocks = user_memory(devx_get(in, PAIR_MEMORY), devx_get(in, PAIR_OFFSET));
    __be32 *doorbells = user_memory(devx_get(context, PAIR_DOORBELL_MEMORY),
                                    devx_get(context, PAIR_DOORBELL_OFFSET));
    if (doorbells == NULL || (sends && blocks == NULL)) {
        return NULL;
    }
    const bool dc = devx_get(context, PAIR_SERVICE) == SERVICE_DC_INITIATOR;
    hca_pair_t *pair =
        hca_add_pair(device, dc ? HCA_DC_INITIATOR : HCA_RC, devx_get(context, PAIR_DOMAIN));
    if (pair != NULL) {
        pair->user_index = devx_get(context, PAIR_USER_INDEX);
        pair->send_completions = devx_get(context, PAIR_SEND_COMPLETIONS);
        pair->object->endpoint.completions = devx_get(context, PAIR_RECEIVE_COMPLETIONS);
        pair->object->endpoint.receives = devx_get(context, PAIR_RECEIVES);
        pair->blocks = blocks;
        pair->block_count = sends ? UX_BIT(devx_get(context, PAIR_LOG_BLOCKS)) : 0;
        pair->doorbells = doorbells;
    }
    return pair;
}

static hca_pair_t *create_target(struct ibv_context *device, const void *context)
{
    hca_pair_t *pair = hca_add_pair(device, HCA_DC_TARGET, devx_get(context, TARGET_DOMAIN));
    if (pair != NULL) {
        struct ibv_qp_attr attr = {.qp_state = IBV_QPS_RTR,
                                   .port_num = devx_get(context, TARGET_PORT)};
        pair->object->endpoint.completions = devx_get(context, TARGET_COMPLETIONS);
        pair->object->endpoint.receives = devx_get(context, TARGET_RECEIVES);
        pair->object->endpoint.key = devx_get(context, TARGET_KEY);
        ibv_modify_qp(&pair->verbs, &attr, IBV_QP_STATE | (attr.port_num ? IBV_QP_PORT : 0));
    }
    return pair;
}

static struct mlx5dv_devx_obj of_pair(hca_pair_t *pair)
{
    return (struct mlx5dv_devx_obj){pair != NULL ? pair->object : NULL, pair};
}

static struct mlx5dv_devx_obj create(struct ibv_context *context, const void *in, size_t size)
{
    switch (devx_get(in, DEVX_OPCODE)) {
    case CREATE_KEY:
        return (struct mlx5dv_devx_obj){.object = create_key(in, size)};
    case CREATE_COMPLETIONS:
        return (struct mlx5dv_devx_obj){.object = create_completions(in)};
    case CREATE_SHARED_QUEUE:
        return (struct mlx5dv_devx_obj){.object =
                                            create_receives(devx_part(in, SHARED_QUEUE), false)};
    case CREATE_TAG_QUEUE:
        return (struct mlx5dv_devx_obj){.object = create_receives(devx_part(in, TAG_QUEUE), true)};
    case CREATE_PAIR:
        return of_pair(create_pair(context, in));
    case CREATE_DC_TARGET:
        return of_pair(create_target(context, devx_part(in, TARGET_CONTEXT)));
    default:
        return of_pair(hca_refuse(EOPNOTSUPP));
    }
}

struct mlx5dv_devx_obj *mlx5dv_devx_obj_create(struct ibv_context *context, const void *in,
                                               size_t in_size, void *out, size_t out_size)
{
    struct mlx5dv_devx_obj *made = malloc(sizeof(*made));
    memset(out, 0, out_size);
    if (made == NULL || (*made = create(context, in, in_size)).object == NULL) {
        free(made);
        return NULL;
    }
    devx_put(out, NEW_NUMBER, hca_number(made->object));
    return made;
}

int mlx5dv_devx_obj_destroy(struct mlx5dv_devx_obj *made)
{
    if (made->pair != NULL) {
        hca_remove_pair(made->pair);
    } else {
        hca_unsubscribe(-1, made->object);
        hca_remove(made->object);
    }
    free(made);
    return 0;
}

int mlx5dv_devx_subscribe_devx_event(struct mlx5dv_devx_event_channel *channel,
                                     struct mlx5dv_devx_obj *made, uint16_t size, uint16_t events[],
                                     uint64_t cookie)
{
    return made != NULL ? hca_subscribe(channel->fd, made->object, cookie) : 0;
}

static int read_path(const void *context, struct ibv_qp_attr *attr)
{
    const void *path = devx_part(context, PAIR_PATH);
    attr->port_num = devx_get(path, PATH_PORT);
    attr->dest_qp_num = devx_get(context, PAIR_PEER);
    attr->ah_attr.dlid = devx_get(path, PATH_LID);
    attr->ah_attr.is_global = devx_get(path, PATH_IS_GLOBAL);
    memcpy(attr->ah_attr.grh.dgid.raw, devx_part(path, PATH_GID), sizeof(union ibv_gid));
    return IBV_QP_DEST_QPN | IBV_QP_AV | (attr->port_num != 0 ? IBV_QP_PORT : 0);
}

/* Says the same in verbs. Other commands change nothing that the double has. */
int mlx5dv_devx_qp_modify(struct ibv_qp *qp, const void *in, size_t in_size, void *out,
                          size_t out_size)
{
    const void *context = devx_part(in, PAIR_CONTEXT);
    struct ibv_qp_attr attr = {0};
    int mask = IBV_QP_STATE;
    memset(out, 0, out_size);
    switch (devx_get(in, DEVX_OPCODE)) {
    case TO_INIT:
        attr.qp_state = IBV_QPS_INIT;
        mask |= read_path(context, &attr);
        break;
    case TO_READY_TO_RECEIVE:
        attr.qp_state = IBV_QPS_RTR;
        mask |= read_path(context, &attr);
        break;
    case TO_READY_TO_SEND:
        attr.qp_state = IBV_QPS_RTS;
        attr.timeout = devx_get(devx_part(context, PAIR_PATH), PATH_TIMEOUT);
        attr.retry_cnt = devx_get(context, PAIR_RETRIES);
        attr.rnr_retry = devx_get(context, PAIR_RNR_RETRIES);
        mask |= IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY;
        break;
    case TO_ERROR:
        attr.qp_state = IBV_QPS_ERR;
        break;
    case TO_RESET:
        attr.qp_state = IBV_QPS_RESET;
        break;
    default:
        return 0;
    }
    return hca_modify_pair(qp, &attr, mask);
}

int mlx5dv_devx_qp_query(struct ibv_qp *qp, const void *in, size_t in_size, void *out,
                         size_t out_size)
{
    const hca_address_t *peer = &((hca_pair_t *)qp)->object->endpoint.peer;
    void *context = devx_part(memset(out, 0, out_size), PAIR_CONTEXT);
    void *path = devx_part(context, PAIR_PATH);
    devx_put(context, PAIR_PEER, peer->number);
    devx_put(path, PATH_LID, peer->lid);
    devx_put(path, PATH_IS_GLOBAL, peer->global);
    memcpy(devx_part(path, PATH_GID), peer->gid, sizeof(peer->gid));
    return 0;
}

int mlx5dv_devx_obj_modify(struct mlx5dv_devx_obj *made, const void *in, size_t in_size, void *out,
                           size_t out_size)
{
    if (made->pair != NULL) {
        return mlx5dv_devx_qp_modify(&made->pair->verbs, in, in_size, out, out_size);
    }
    memset(out, 0, out_size);
    return 0;
}

int mlx5dv_devx_obj_query(struct mlx5dv_devx_obj *made, const void *in, size_t in_size, void *out,
                          size_t out_size)
{
    return made->pair != NULL ? mlx5dv_devx_qp_query(&made->pair->verbs, in, in_size, out, out_size)
                              : (errno = EOPNOTSUPP);
}
