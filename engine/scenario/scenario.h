/* The question: two processes, how they connect, and the operations to give tables for. */
#ifndef UX_SCENARIO_SCENARIO_H
#define UX_SCENARIO_SCENARIO_H

#include "engine/base/numbers.h"
#include "engine/base/release.h"
#include "engine/base/vocabulary.h"
#include "engine/scenario/allocation.h"

/* Where a setting came from, weakest first. */
typedef enum ux_origin {
    UX_ORIGIN_DEFAULT,
    UX_ORIGIN_CONFIG_FILE,
    UX_ORIGIN_PRESET,
    UX_ORIGIN_ENVIRONMENT,
    UX_ORIGIN_SETTINGS_FILE,
    UX_ORIGIN_ARGUMENT
} ux_origin_t;

/* One NAME=VALUE as it was written. */
typedef struct ux_assignment {
    const char *name; /* "UCX_TLS", "MPI_UCX_TLS" */
    const char *value;
    ux_origin_t origin;
    const char *place; /* file and line or section; may be NULL */
} ux_assignment_t;

/* What the application passes to ucp_init. */
typedef struct ux_caller {
    unsigned features;
    uint64_t num_eps;
    uint64_t ppn;
    unsigned node_local_id; /* UINT_MAX if it gives none */
    const char *prefix;     /* "MPI" makes MPI_UCX_* override UCX_*; may be NULL */
} ux_caller_t;

/* What two processes of one node may not share; bit N is named by ux_apart_names[N]. */
enum {
    UX_APART_IPC = 1 << 0, /* the IPC namespace, and /dev/shm with it */
    UX_APART_PID = 1 << 1,
    UX_APART_NET = 1 << 2,
    UX_APART_GPUS = 1 << 3,
    UX_APART_POD = (1 << 4) - 1
};

typedef struct ux_process {
    const struct ux_machine *machine;
    const ux_release_t *release;
    const ux_assignment_t *assignments; /* of one name and origin, the last wins */
    size_t assignment_count;
    ux_caller_t caller;
    unsigned gpu;      /* the machine's GPU that is current and holds this process's GPU buffers */
    bool own_gpu_only; /* it sees no other GPU, as under CUDA_VISIBLE_DEVICES */
    bool sole_gpu;     /* and the others are not just hidden, but absent from its container */
    unsigned apart; /* what it has of its own, away from the other process; --apart is the peer's */
    bool finds_pid; /* though in another PID namespace, it has some process with its peer's id */
    ux_allocation_t allocation;
    bool lost_hooks; /* UCX failed to hook the CUDA driver, and so runs without its caches */
    const char *socket_device; /* the interface of its end of a listener's socket; may be NULL */
} ux_process_t;

enum {
    UX_USUAL_IOV_COUNT = 2
};

/* One table's worth of question, asked by one process about the other. */
typedef struct ux_query {
    ux_op_t op;
    unsigned flags;
    ux_datatype_t datatype;
    unsigned iov_count; /* segments of an iov buffer */
    ux_mem_type_t mem;
    ux_mem_type_t remote_mem; /* behind a remote key, or as `unlike_receiver` says */
    ux_mem_type_t reply_mem;  /* for fetching atomics */
    bool remote_allocated;    /* UCX allocated the remote memory, rather than registering it */
    bool unlike_receiver;     /* a message is received into `remote_mem`, not memory like `mem` */
    bool empty_window;        /* the remote key is that of a mapping of no bytes; only for logs */
} ux_query_t;

/* UCX gives each worker a random id, and between unlike peers their order can decide the lanes. */
typedef enum ux_id_order {
    UX_ID_UNKNOWN, /* taken for the lower, unless only the higher can connect */
    UX_ID_LOWER,
    UX_ID_HIGHER
} ux_id_order_t;

typedef struct ux_scenario {
    ux_process_t local;
    ux_process_t remote; /* ignored when the peer is self */
    ux_peer_t peer;
    ux_err_mode_t err_mode;
    ux_connect_t connect;
    bool is_server;          /* with a listener, the local process has it */
    ux_id_order_t worker_id; /* the local worker's */
    const ux_query_t *queries;
    size_t query_count;
    const struct ux_overlay *overlay; /* changes to the protocols' rules; may be NULL */
} ux_scenario_t;

/* Each list ends with NULL. */
extern const char *const ux_origin_names[];
extern const char *const ux_allocation_names[];
extern const char *const ux_visibility_names[]; /* by `own_gpu_only` */
extern const char *const ux_hooks_names[];      /* by `lost_hooks` */
extern const char *const ux_end_names[];        /* by `is_server` */
extern const char *const ux_id_order_names[];
extern const char *const ux_apart_names[];
extern const char *const ux_peer_pid_names[]; /* by `finds_pid` */

/* The same two processes, with the peer asking the questions. */
ux_scenario_t ux_scenario_reversed(const ux_scenario_t *scenario);

/* As for qsort. */
int ux_query_order(const ux_query_t *a, const ux_query_t *b);

static inline bool ux_op_has_remote_key(ux_op_t op)
{
    return op >= UX_OP_PUT;
}

static inline bool ux_op_is_active_message(ux_op_t op)
{
    return op == UX_OP_AM_SEND || op == UX_OP_AM_SEND_REPLY;
}

static inline bool ux_op_is_rma(ux_op_t op)
{
    return op == UX_OP_PUT || op == UX_OP_GET;
}

static inline bool ux_op_is_atomic(ux_op_t op)
{
    return op >= UX_OP_AMO_POST && op <= UX_OP_AMO_CSWAP;
}

static inline bool ux_op_has_reply(ux_op_t op)
{
    return op == UX_OP_AMO_FETCH || op == UX_OP_AMO_CSWAP;
}

/* The memory at the peer's end. For a message it changes no row, only the rows' traits. */
static inline ux_mem_type_t ux_query_peer_mem(const ux_query_t *query)
{
    return ux_op_has_remote_key(query->op) || query->unlike_receiver ? query->remote_mem
                                                                     : query->mem;
}

#endif
