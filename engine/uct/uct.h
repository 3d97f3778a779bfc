/*
 * What UCT presents to one process: memory domains, interfaces and distances, before UCP filters
 * them. Transport models produce it, a capture records it, and mock UCT replays it.
 */
#ifndef UX_UCT_UCT_H
#define UX_UCT_UCT_H

#include "engine/base/field.h"
#include "engine/base/numbers.h"
#include "engine/base/vocabulary.h"

/* Flag bits keep UCT's numbering, so that they can be captured and mocked without translation. */
enum {
    UX_MD_ALLOC = 1 << 0,
    UX_MD_REG = 1 << 1,
    UX_MD_NEED_MEMH = 1 << 2,
    UX_MD_NEED_RKEY = 1 << 3,
    UX_MD_ADVISE = 1 << 4,
    UX_MD_FIXED = 1 << 5,
    UX_MD_RKEY_PTR = 1 << 6,
    UX_MD_INVALIDATE = 1 << 8,
    UX_MD_EXPORTED_MKEY = 1 << 9,
    UX_MD_REG_DMABUF = 1 << 10,
    UX_MD_INVALIDATE_RMA = 1 << 11,
    UX_MD_INVALIDATE_AMO = 1 << 12,
    UX_MD_MEMTYPE_COPY = 1 << 13
};

#define UX_CAP_AM_SHORT UX_BIT(0)
#define UX_CAP_AM_BCOPY UX_BIT(1)
#define UX_CAP_AM_ZCOPY UX_BIT(2)
#define UX_CAP_PENDING UX_BIT(3)
#define UX_CAP_PUT_SHORT UX_BIT(4)
#define UX_CAP_PUT_BCOPY UX_BIT(5)
#define UX_CAP_PUT_ZCOPY UX_BIT(6)
#define UX_CAP_GET_SHORT UX_BIT(8)
#define UX_CAP_GET_BCOPY UX_BIT(9)
#define UX_CAP_GET_ZCOPY UX_BIT(10)
#define UX_CAP_ATOMIC_CPU UX_BIT(30)
#define UX_CAP_ATOMIC_DEVICE UX_BIT(31)
#define UX_CAP_ERROR_SHORT_BUF UX_BIT(32)
#define UX_CAP_ERROR_BCOPY_BUF UX_BIT(33)
#define UX_CAP_ERROR_ZCOPY_BUF UX_BIT(34)
#define UX_CAP_ERROR_AM_ID UX_BIT(35)
#define UX_CAP_ERROR_REMOTE_MEM UX_BIT(36)
#define UX_CAP_ERROR_BCOPY_LEN UX_BIT(37)
#define UX_CAP_PEER_FAILURE UX_BIT(38)
#define UX_CAP_EP_CHECK UX_BIT(39)
#define UX_CAP_CONNECT_TO_IFACE UX_BIT(40)
#define UX_CAP_CONNECT_TO_EP UX_BIT(41)
#define UX_CAP_AM_DUP UX_BIT(43)
#define UX_CAP_CB_SYNC UX_BIT(44)
#define UX_CAP_CB_ASYNC UX_BIT(45)
#define UX_CAP_EP_KEEPALIVE UX_BIT(46)
#define UX_CAP_PUT_AM_ORDER UX_BIT(47)
#define UX_CAP_TAG_EAGER_SHORT UX_BIT(50)
#define UX_CAP_TAG_EAGER_BCOPY UX_BIT(51)
#define UX_CAP_TAG_EAGER_ZCOPY UX_BIT(52)
#define UX_CAP_TAG_RNDV_ZCOPY UX_BIT(53)
#define UX_CAP_INTER_NODE UX_BIT(54)
#define UX_CAP_DEVICE_EP UX_BIT(55)

#define UX_CAPS_PUT (UX_CAP_PUT_SHORT | UX_CAP_PUT_BCOPY | UX_CAP_PUT_ZCOPY)

enum {
    UX_EVENT_SEND_COMP = 1 << 0,
    UX_EVENT_RECV = 1 << 1,
    UX_EVENT_RECV_SIG = 1 << 2,
    UX_EVENT_FD = 1 << 3,
    UX_EVENT_ASYNC_CB = 1 << 4
};

enum {
    UX_MEM_FLAG_REGISTRABLE = 1 << 0,
    UX_NO_DEVICE = 255, /* a system device that UCX cannot place: host memory, virtual NICs */
    UX_MAX_MDS = 64,
    UX_MAX_IFACES = 128
};

/* The words with which a refusal says that UCX ends the process, rather than return an error. */
#define UX_ABORTS "UCX aborts"

typedef enum ux_uct_op {
    UX_UCT_AM_SHORT,
    UX_UCT_AM_BCOPY,
    UX_UCT_AM_ZCOPY,
    UX_UCT_PUT_SHORT,
    UX_UCT_PUT_BCOPY,
    UX_UCT_PUT_ZCOPY,
    UX_UCT_GET_SHORT,
    UX_UCT_GET_BCOPY,
    UX_UCT_GET_ZCOPY,
    UX_UCT_EAGER_SHORT,
    UX_UCT_EAGER_BCOPY,
    UX_UCT_EAGER_ZCOPY,
    UX_UCT_RNDV_ZCOPY,
    UX_UCT_ATOMIC_POST,
    UX_UCT_ATOMIC_FETCH,
    UX_UCT_NO_OP /* an estimate asked for no operation in particular */
} ux_uct_op_t;

typedef enum ux_device_type {
    UX_DEVICE_NET,
    UX_DEVICE_SHM,
    UX_DEVICE_ACC,
    UX_DEVICE_SELF
} ux_device_type_t;

typedef struct ux_md {
    const char *name;
    const char *component;
    bool component_rkey_ptr;
    uint64_t flags;
    /* Masks of ux_mem_type_t. */
    uint32_t reg_types, reg_nonblock_types, cache_types, gva_types;
    uint32_t detect_types, alloc_types, access_types, dmabuf_types;
    /* The process's buffers that it fails to register: if UCX takes them for host memory; always.
     */
    uint32_t unpinned_types, failing_types;
    uint8_t required_mem_flags;
    ux_line_t reg_cost;
    uint64_t rkey_size;
    const char *hazard; /* if not NULL, what can go wrong in any process that opens it */
} ux_md_t;

/* Bytes per second: each process gets `dedicated`, and a node's processes divide `shared`. */
typedef struct ux_bandwidth {
    double dedicated;
    double shared;
} ux_bandwidth_t;

/* One answer of uct_iface_estimate_perf, and the questions that get it. */
typedef struct ux_estimate {
    uint32_t ops;                       /* mask of ux_uct_op_t, UX_UCT_NO_OP included */
    uint32_t local_types, remote_types; /* masks of ux_mem_type_t, UX_MEM_UNKNOWN included */
    bool unsupported;
    bool tx_rx_shared;
    double send_pre_overhead, send_post_overhead, recv_overhead;
    ux_bandwidth_t bandwidth, path_bandwidth;
    ux_line_t latency; /* per endpoint */
    uint64_t max_inflight_eps;
} ux_estimate_t;

#define UX_ANY_OP ((uint32_t)UX_BIT(UX_UCT_NO_OP + 1) - 1)
#define UX_ANY_MEM ((uint32_t)UX_BIT(UX_MEM_UNKNOWN + 1) - 1)

typedef struct ux_limits {
    uint64_t max_short, max_bcopy, min_zcopy, max_zcopy, max_iov, max_hdr;
} ux_limits_t;

typedef struct ux_route {
    ux_ip_t to;
    bool usable;    /* false where the traffic would leave through another interface */
    bool same_node; /* it leads to one of this node's own addresses */
} ux_route_t;

/* Which interfaces of the same transport this one can connect to. */
typedef struct ux_reach {
    unsigned peers;      /* mask of ux_peer_t */
    const char *network; /* both ends must name the same one; "" for most transports */
    unsigned dialect;    /* and have the same options, which the interface's own address tells */
    const char *wiring;  /* packets pass only between ends that name the same one; never "" */
    unsigned wary;       /* the peers for which the transport notices other wiring */
    bool greets;         /* a new endpoint cannot be flushed until the peer's interface answers */
    bool resolves;       /* connecting to an address of another network fails at once */
    bool same_device;    /* on one node, only the interface on the same device */
    ux_ip_t address;
    bool routed;       /* the first route that covers the peer's address must be usable */
    bool no_gateway;   /* a peer's default route does not lead here */
    bool flagged;      /* its address has a flag that one made from a socket lacks */
    bool names_folder; /* its address ends with the folder of its files */
    const ux_route_t *routes;
    size_t route_count;

    /* Between containers of one node. These are masks of UX_APART_*. */
    unsigned apart, namespaces; /* its process's `apart`, and its ux_process_namespaces */
    unsigned shares;            /* what the two processes must share */
    unsigned waives;            /* unless both ends waive it */
    unsigned unchecked;         /* what a peer does not check against this address */
    unsigned poses;             /* where its address passes for that of the initial namespace */
    bool per_network;           /* in another network namespace, its device has another address */
    bool watches_pid;           /* an endpoint looks its peer up by process id, or fails */
} ux_reach_t;

/*
 * A buffer in the adapter that lengthens short messages. The first of a worker's interfaces on a
 * memory domain to get one decides its size for the later ones.
 */
typedef struct ux_inline_buffer {
    bool wanted;
    uint64_t size;                   /* what it gets when it is the first, or 0 */
    uint64_t message_room, put_room; /* what it has without one */
} ux_inline_buffer_t;

/* How an interface fails at run time. UCT reports none of it, so only a model can know. */
typedef struct ux_quirks {
    bool stalls;            /* it opens and connects, but never has room to send or to flush */
    bool fences;            /* a put after a fence takes the key for atomics */
    uint32_t shifted_types; /* in such memory here, what comes under that key misses its target */
    uint32_t refused_ops;   /* mask of ux_uct_op_t: a peer may ask for them, and gets an error */
} ux_quirks_t;

typedef struct ux_iface {
    const char *transport;
    const char *device;
    ux_device_type_t device_type;
    unsigned md;
    unsigned sys_dev; /* index into ux_topology_t, or UX_NO_DEVICE */
    uint64_t caps;
    bool puts_on_request; /* it loses its put capabilities unless it is opened for puts */
    uint64_t events;
    ux_limits_t put, get, am, tag_eager, tag_rndv;
    ux_inline_buffer_t inline_buffer;
    uint64_t max_sgl_count; /* 0 unless it can put a scatter-gather list */
    uint64_t atomic32_ops, atomic32_fetch_ops, atomic64_ops, atomic64_fetch_ops;
    double overhead;
    ux_bandwidth_t bandwidth;
    ux_line_t latency; /* per endpoint */
    uint8_t priority;
    uint64_t max_num_eps;
    unsigned num_paths;
    uint64_t device_addr_size, iface_addr_size, ep_addr_size;
    ux_reach_t reach;
    const ux_estimate_t *estimates; /* the first that matches a question answers it */
    size_t estimate_count;
    const char *refusal; /* if not NULL, opening it fails, and so does a worker that needs it */
    const char *hazard;  /* if not NULL, what can go wrong on a lane that uses it */
    ux_quirks_t quirks;
} ux_iface_t;

typedef struct ux_distance {
    double latency;
    double bandwidth;
} ux_distance_t;

typedef struct ux_sys_device {
    const char *name;    /* as titles print it: "GPU0", "mlx5_0" */
    uint64_t bus_id;     /* domain << 24 | bus << 16 | slot << 8 | function */
    uint64_t user_value; /* tells apart devices that share a bus id; UINT64_MAX if none */
    unsigned rank;       /* by bus id among the GPUs or the NICs, from 1; 0 if UCX keeps none */
    ux_distance_t to_memory;
    unsigned sibling;   /* the GPU or NIC at the other end of a direct path, or UX_NO_DEVICE */
    bool sibling_only;  /* a NIC with a direct path, which reaches no other GPU that has one */
    bool picks_sibling; /* such a NIC serves its own sibling, and not the GPUs that name it */
} ux_sys_device_t;

/* Models ucs_topo_is_sibling, for two devices that exist. */
static inline bool ux_serves_directly(const ux_sys_device_t *devices, unsigned nic, unsigned gpu)
{
    return devices[nic].picks_sibling ? devices[nic].sibling == gpu : devices[gpu].sibling == nic;
}

/* Models ucs_topo_is_reachable, likewise. */
static inline bool ux_may_serve(const ux_sys_device_t *devices, unsigned nic, unsigned gpu)
{
    return !devices[nic].sibling_only || devices[gpu].sibling == UX_NO_DEVICE ||
           ux_serves_directly(devices, nic, gpu);
}

typedef struct ux_topology {
    const ux_sys_device_t *devices;
    size_t device_count;
    const ux_distance_t *distances; /* device_count rows of device_count */
    ux_distance_t none;             /* the distance to or from UX_NO_DEVICE */
    ux_distance_t none_to_memory;
} ux_topology_t;

/* A buffer as UCT sees it. The masks index ux_uct_t.mds of the process that owns the buffer. */
typedef struct ux_buffer {
    ux_mem_type_t type;
    unsigned sys_dev;
    uint8_t flags;
    uint64_t unregistrable_mds; /* they take this memory type, but not this allocation */
    uint64_t unopenable_mds;    /* they pack a key for it that the peer fails to open */
    uint64_t failing_mds;       /* they are asked for a key, and give an error */
} ux_buffer_t;

/* A transport that this process lacks, and the fact or setting behind that. */
typedef struct ux_absence {
    const char *transport;
    const char *reason;
} ux_absence_t;

typedef struct ux_uct {
    const ux_md_t *mds; /* in UCT's order; one with no interface is listed too */
    size_t md_count;
    const ux_iface_t *ifaces; /* grouped by memory domain, in UCT's order */
    size_t iface_count;
    ux_topology_t topology;
    ux_buffer_t allocations[UX_MEM_COUNT]; /* what UCX gets when it allocates each type itself */
    bool memory_hooks;                     /* without them there is no registration cache */
    const ux_absence_t *absences;
    size_t absence_count;
} ux_uct_t;

/* Whether an address, or the start of a network, lies in a network. */
bool ux_ip_covers(const ux_ip_t *network, const ux_ip_t *address);

/* NULL if one interface can connect to another of the same transport, else a static reason. */
const char *ux_iface_unreachable(const ux_iface_t *from, const ux_iface_t *to, ux_peer_t peer);

/* Whether packets pass between the two, whatever their transport believes. */
bool ux_iface_is_wired(const ux_iface_t *from, const ux_iface_t *to);

/* Gives the interface the limits that it has with an inline buffer of another's size. */
void ux_iface_share_buffer(ux_iface_t *iface, uint64_t size);

/* What the processes of two interfaces do not share, as ux_processes_apart has it. */
static inline unsigned ux_reach_apart(const ux_reach_t *a, const ux_reach_t *b, ux_peer_t peer)
{
    return peer == UX_PEER_INTRA ? a->apart | b->apart | (a->namespaces ^ b->namespaces) : 0;
}

/* Those of them that keep one interface from the other. */
unsigned ux_iface_barriers(const ux_iface_t *from, const ux_iface_t *to, ux_peer_t peer);

/* Whether two interfaces that reach each other have the same device address. */
bool ux_iface_same_device(const ux_iface_t *a, const ux_iface_t *b, ux_peer_t peer);

/* Whether making an endpoint fails although the peer seemed reachable. */
bool ux_iface_loses_peer(const ux_iface_t *from, const ux_iface_t *to, ux_peer_t peer);

/* NULL if there is no such interface. */
const ux_iface_t *ux_find_iface(const ux_uct_t *uct, const char *transport, const char *device);

/* NULL where the transport refuses the question. */
static inline const ux_estimate_t *ux_iface_estimate(const ux_iface_t *iface, ux_uct_op_t op,
                                                     ux_mem_type_t local, ux_mem_type_t remote)
{
    for (size_t i = 0; i < iface->estimate_count; i++) {
        const ux_estimate_t *estimate = &iface->estimates[i];
        if ((estimate->ops >> op & estimate->local_types >> local &
             estimate->remote_types >> remote & 1) != 0) {
            return estimate->unsupported ? NULL : estimate;
        }
    }
    return NULL;
}

static inline ux_distance_t ux_distance(const ux_topology_t *topology, unsigned from, unsigned to)
{
    if (from >= topology->device_count || to >= topology->device_count) {
        return topology->none;
    }
    return topology->distances[from * topology->device_count + to];
}

/* Those of UX_FEATURE_AMO32 and UX_FEATURE_AMO64 for which it has every operation. */
unsigned ux_iface_atomic_features(const ux_iface_t *iface);

#endif
