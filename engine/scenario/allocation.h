/* How an application obtained its GPU memory, and what the CUDA driver made for it. */
#ifndef UX_SCENARIO_ALLOCATION_H
#define UX_SCENARIO_ALLOCATION_H

#include "engine/base/numbers.h"
#include "engine/base/vocabulary.h"

typedef enum ux_allocation_call {
    UX_CALL_MALLOC,  /* cudaMalloc */
    UX_CALL_MANAGED, /* cudaMallocManaged */
    UX_CALL_VMM,     /* cuMemCreate and cuMemMap */
    UX_CALL_POOL     /* cudaMallocAsync, or cudaMallocFromPoolAsync */
} ux_allocation_call_t;

/* What the memory was made ready to be exported as. */
typedef enum ux_handle {
    UX_HANDLE_NONE,
    UX_HANDLE_POSIX,
    UX_HANDLE_FABRIC
} ux_handle_t;

typedef struct ux_allocation_facts {
    ux_allocation_call_t call;
    ux_handle_t handle;
    bool on_host;     /* VMM memory that lies in the host's first NUMA node */
    bool prefers_gpu; /* managed memory with that advice */
    /* The bytes in each cuMemCreate behind a buffer: UX_SIZE_INF for one, 0 if that is not known.
     */
    uint64_t piece;
} ux_allocation_facts_t;

/* X(id, name, facts...). The frameworks' rows are what the driver said of their tensors. */
#define UX_EACH_ALLOCATION(X)                                                       \
    X(PLAIN, "plain", UX_CALL_MALLOC)                                               \
    X(VMM, "vmm", UX_CALL_VMM)                                                      \
    X(VMM_POSIX, "vmm-posix", UX_CALL_VMM, .handle = UX_HANDLE_POSIX)               \
    X(VMM_FABRIC, "vmm-fabric", UX_CALL_VMM, .handle = UX_HANDLE_FABRIC)            \
    X(VMM_HOST, "vmm-host", UX_CALL_VMM, .on_host = true)                           \
    X(ASYNC, "async", UX_CALL_POOL)                                                 \
    X(POOL_POSIX, "pool-posix", UX_CALL_POOL, .handle = UX_HANDLE_POSIX)            \
    X(POOL_FABRIC, "pool-fabric", UX_CALL_POOL, .handle = UX_HANDLE_FABRIC)         \
    X(TORCH, "torch", UX_CALL_MALLOC)                                               \
    X(TORCH_EXPANDABLE, "torch-expandable", UX_CALL_VMM, .handle = UX_HANDLE_POSIX, \
      .piece = 20 * UX_MIB)                                                         \
    X(TORCH_ASYNC, "torch-async", UX_CALL_POOL)                                     \
    X(CUPY, "cupy", UX_CALL_MALLOC)                                                 \
    X(JAX, "jax", UX_CALL_VMM, .handle = UX_HANDLE_POSIX, .piece = UX_SIZE_INF)     \
    X(MANAGED_ON_GPU, "managed-on-gpu", UX_CALL_MANAGED, .prefers_gpu = true)

#define UX_ALLOCATION_ID(id, ...) UX_ALLOCATION_##id,
#define UX_ALLOCATION_NAME(id, name, ...) name,
#define UX_ALLOCATION_FACTS(id, name, ...) {.call = __VA_ARGS__},

typedef enum ux_allocation {
    UX_EACH_ALLOCATION(UX_ALLOCATION_ID) UX_ALLOCATION_COUNT
} ux_allocation_t;

/* The memory type that an allocation describes. */
static inline ux_mem_type_t ux_allocation_type(ux_allocation_t allocation)
{
    return allocation == UX_ALLOCATION_MANAGED_ON_GPU ? UX_MEM_CUDA_MANAGED : UX_MEM_CUDA;
}

/* Of a process's buffers of one type. Those that its allocation does not describe are plain. */
static inline ux_allocation_facts_t ux_allocation_facts(ux_allocation_t allocation,
                                                        ux_mem_type_t type)
{
    static const ux_allocation_facts_t facts[] = {UX_EACH_ALLOCATION(UX_ALLOCATION_FACTS)};
    const ux_allocation_facts_t plain = {.call = type == UX_MEM_CUDA_MANAGED ? UX_CALL_MANAGED
                                                                             : UX_CALL_MALLOC};
    return type == ux_allocation_type(allocation) ? facts[allocation] : plain;
}

/* The size past which such a buffer is sure to be several allocations; else UX_SIZE_INF. */
static inline uint64_t ux_allocation_piece(ux_allocation_t allocation, ux_mem_type_t type)
{
    const uint64_t piece = ux_allocation_facts(allocation, type).piece;
    return piece != 0 ? piece : UX_SIZE_INF;
}

#endif
