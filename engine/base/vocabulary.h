/* UCX's own enumerations, with its numbering, and the names by which users write them. */
#ifndef UX_BASE_VOCABULARY_H
#define UX_BASE_VOCABULARY_H

#include <stdbool.h>
#include <stddef.h>

typedef enum ux_mem_type {
    UX_MEM_HOST,
    UX_MEM_CUDA,
    UX_MEM_CUDA_MANAGED,
    UX_MEM_ROCM,
    UX_MEM_ROCM_MANAGED,
    UX_MEM_RDMA,
    UX_MEM_ZE_HOST,
    UX_MEM_ZE_DEVICE,
    UX_MEM_ZE_MANAGED,
    UX_MEM_GAUDI,
    UX_MEM_COUNT,
    UX_MEM_UNKNOWN = UX_MEM_COUNT
} ux_mem_type_t;

/* The types on which the CPU faults. */
#define UX_DEVICE_MEMORY                                                                  \
    (1U << UX_MEM_CUDA | 1U << UX_MEM_ROCM | 1U << UX_MEM_RDMA | 1U << UX_MEM_ZE_DEVICE | \
     1U << UX_MEM_GAUDI)

static inline bool ux_is_device_memory(ux_mem_type_t type)
{
    return (UX_DEVICE_MEMORY >> type & 1) != 0;
}

typedef enum ux_op {
    UX_OP_TAG_SEND,
    UX_OP_TAG_SEND_SYNC,
    UX_OP_AM_SEND,
    UX_OP_AM_SEND_REPLY,
    UX_OP_STREAM,
    UX_OP_PUT,
    UX_OP_GET,
    UX_OP_AMO_POST,
    UX_OP_AMO_FETCH,
    UX_OP_AMO_CSWAP,
    UX_OP_RNDV_SEND,
    UX_OP_RNDV_RECV,
    UX_OP_COUNT
} ux_op_t;

/* Masks of operations. */
#define UX_ALL_OPS ((1U << UX_OP_COUNT) - 1)
#define UX_USUAL_OPS \
    (1U << UX_OP_TAG_SEND | 1U << UX_OP_AM_SEND | 1U << UX_OP_PUT | 1U << UX_OP_GET)

typedef enum ux_datatype {
    UX_DATATYPE_CONTIG,
    UX_DATATYPE_IOV,
    UX_DATATYPE_GENERIC,
    UX_DATATYPE_SGL,
    UX_DATATYPE_COUNT
} ux_datatype_t;

typedef enum ux_peer {
    UX_PEER_SELF,
    UX_PEER_INTRA,
    UX_PEER_INTER,
    UX_PEER_COUNT
} ux_peer_t;

typedef enum ux_err_mode {
    UX_ERR_MODE_NONE,
    UX_ERR_MODE_PEER,
    UX_ERR_MODE_FAILOVER,
    UX_ERR_MODE_COUNT
} ux_err_mode_t;

typedef enum ux_connect {
    UX_CONNECT_ADDRESS, /* each side has the other's worker address */
    UX_CONNECT_LISTENER /* a client connects to the socket address of a server's listener */
} ux_connect_t;

/* The bits of ucp_params_t.features. */
enum {
    UX_FEATURE_TAG = 1 << 0,
    UX_FEATURE_RMA = 1 << 1,
    UX_FEATURE_AMO32 = 1 << 2,
    UX_FEATURE_AMO64 = 1 << 3,
    UX_FEATURE_WAKEUP = 1 << 4,
    UX_FEATURE_STREAM = 1 << 5,
    UX_FEATURE_AM = 1 << 6
};

/* Flags of one operation; bit N is named by ux_flag_names[N]. */
enum {
    UX_FLAG_FAST_COMPLETION = 1 << 0,
    UX_FLAG_MULTI = 1 << 1,
    UX_FLAG_AM_EAGER = 1 << 2,
    UX_FLAG_AM_RNDV = 1 << 3,
    UX_FLAG_COUNT = 4
};

/* What an answer rests on. */
typedef enum ux_basis {
    UX_BASIS_CAPTURED,
    UX_BASIS_MODELLED,
    UX_BASIS_IMPORTED,
    UX_BASIS_LIVE, /* not predicted: printed by a real UCX that we ran */
    UX_BASIS_COUNT
} ux_basis_t;

/* Each list ends with NULL. */
extern const char *const ux_mem_type_names[];
extern const char *const ux_op_names[];
extern const char *const ux_datatype_names[];
extern const char *const ux_peer_names[];
extern const char *const ux_err_mode_names[];
extern const char *const ux_connect_names[];
extern const char *const ux_feature_names[]; /* by bit */
extern const char *const ux_flag_names[];
extern const char *const ux_basis_names[];

/* The position of a name in such a list, or -1. */
int ux_name_index(const char *const *names, const char *name);

/* The features without which an application cannot issue the operation. */
unsigned ux_op_features(ux_op_t op);

#endif
