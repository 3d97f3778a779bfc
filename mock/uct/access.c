/* Remote memory access: puts, gets and atomics. */
#include "mock/hooks.h"
#include "mock/uct/iface.h"
#include "mock/uct/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

/* The transports that only a GPU's driver serves: cuda_copy, cuda_ipc, gdr_copy and ROCm's. */
static bool is_memory_type_copy(const ux_iface_t *shown)
{
    const ux_md_t *md = &ux_mock_uct()->mds[shown->md];
    return shown->device_type != UX_DEVICE_NET && !(shown->caps & UX_CAP_AM_BCOPY) &&
           ((md->access_types | md->reg_types) & ~UX_BIT(UX_MEM_HOST)) != 0;
}

/* Shared memory and self do their work in the call, and leave nothing to progress. */
static bool ends_at_once(const uct_ep_t *ep)
{
    return ep->iface->shown->caps & UX_CAP_ATOMIC_CPU;
}

static ucs_status_t start(const uct_ep_t *ep)
{
    if (ux_ep_must_wait(ep)) {
        return UCS_ERR_NO_RESOURCE;
    }
    if (is_memory_type_copy(ep->iface->shown)) {
        ux_mock_count_copy();
    }
    return UCS_OK;
}

static ucs_status_t transfer(uct_ep_t *ep, bool put, void *data, size_t size, uint64_t address)
{
    const ux_mock_place_t place = {ep->remote.process, address};
    const bool moved = put ? ux_place_write(place, data, size) : ux_place_read(data, place, size);
    return moved ? UCS_OK : ux_ep_fail(ep);
}

static ucs_status_t transfer_short(uct_ep_t *ep, bool put, void *data, size_t size,
                                   uint64_t address)
{
    const ucs_status_t status = start(ep);
    return status == UCS_OK ? transfer(ep, put, data, size, address) : status;
}

static ucs_status_t end_later(uct_ep_t *ep, ucs_status_t status, uct_completion_t *completion)
{
    return status == UCS_OK ? ux_event_post(ep->iface, ux_event_new(completion, 0)) : status;
}

static ucs_status_t transfer_iov(uct_ep_t *ep, bool put, const uct_iov_t *iov, size_t count,
                                 uint64_t address, uct_completion_t *completion)
{
    ucs_status_t status = start(ep);
    for (size_t i = 0; i < count && status == UCS_OK; i++) {
        status = transfer(ep, put, iov[i].buffer, iov[i].size * iov[i].count, address);
        address += iov[i].size * iov[i].count;
    }
    return end_later(ep, status, completion);
}

static ucs_status_t put_short(uct_ep_t *ep, const void *data, unsigned size, uint64_t address,
                              uct_rkey_t key)
{
    return transfer_short(ep, true, (void *)data, size, address);
}

static ucs_status_t get_short(uct_ep_t *ep, void *data, unsigned size, uint64_t address,
                              uct_rkey_t key)
{
    return transfer_short(ep, false, data, size, address);
}

static ucs_status_t put_zcopy(uct_ep_t *ep, const uct_iov_t *iov, size_t count, uint64_t address,
                              uct_rkey_t key, uct_completion_t *completion)
{
    return transfer_iov(ep, true, iov, count, address, completion);
}

static ucs_status_t get_zcopy(uct_ep_t *ep, const uct_iov_t *iov, size_t count, uint64_t address,
                              uct_rkey_t key, uct_completion_t *completion)
{
    return transfer_iov(ep, false, iov, count, address, completion);
}

UX_REPLACE(ucs_status_t, uct_ep_put_sgl_zcopy, uct_ep_t *ep, void *const *buffers,
           const size_t *sizes, const void *memhs, const uint64_t *addresses,
           const uct_rkey_t *keys, const size_t *counts, const size_t *strides, size_t count,
           uct_completion_t *completion)
{
    if (!ux_iface_is_mock(ep->iface)) {
        return UX_REAL(uct_ep_put_sgl_zcopy)(ep, buffers, sizes, memhs, addresses, keys, counts,
                                             strides, count, completion);
    }
    ucs_status_t status = counts == NULL && strides == NULL ? start(ep) : UCS_ERR_UNSUPPORTED;
    for (size_t i = 0; i < count && status == UCS_OK; i++) {
        status = transfer(ep, true, buffers[i], sizes[i], addresses[i]);
    }
    return end_later(ep, status, completion);
}

static ssize_t put_bcopy(uct_ep_t *ep, uct_pack_t pack, void *arg, uint64_t address, uct_rkey_t key)
{
    ucs_status_t status = start(ep);
    if (status != UCS_OK) {
        return status;
    }
    /* Shared memory sets no limit, and the callback does not say how much it will write. */
    const size_t capacity = UX_MIN(ep->iface->shown->put.max_bcopy, 64 * UX_GIB);
    void *data = mmap(NULL, capacity, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED) {
        return UCS_ERR_NO_MEMORY;
    }
    const size_t size = pack(data, arg);
    status = transfer(ep, true, data, size, address);
    munmap(data, capacity);
    return status == UCS_OK ? (ssize_t)size : status;
}

static ucs_status_t get_bcopy(uct_ep_t *ep, uct_unpack_t unpack, void *arg, size_t size,
                              uint64_t address, uct_rkey_t key, uct_completion_t *completion)
{
    ux_mock_event_t *event = ux_event_new(completion, size);
    /* An empty read flushes a direct path, and libucp never tries one again. */
    const ucs_status_t status = size == 0 && completion != NULL
                                    ? UCS_OK
                                    : transfer_short(ep, false, event->data, size, address);
    if (status == UCS_OK && !ends_at_once(ep)) {
        event->unpack = unpack;
        event->unpack_arg = arg;
        return ux_event_post(ep->iface, event);
    }
    if (status == UCS_OK) {
        unpack(arg, event->data, size);
    }
    free(event);
    return status;
}

typedef struct atomic {
    uct_atomic_op_t op;
    size_t size;
    uint64_t value, compare;
} atomic_t;

static uint64_t apply(const atomic_t *atomic, uint64_t old)
{
    switch (atomic->op) {
    case UCT_ATOMIC_ADD:
        return old + atomic->value;
    case UCT_ATOMIC_AND:
        return old & atomic->value;
    case UCT_ATOMIC_OR:
        return old | atomic->value;
    case UCT_ATOMIC_XOR:
        return old ^ atomic->value;
    case UCT_ATOMIC_CSWAP:
        return old == atomic->compare ? atomic->value : old;
    default:
        return atomic->value;
    }
}

/*
 * Atomic among the mock's own operations, as a NIC's are. A 32-bit operand is the first half of
 * ours, on the little-endian CPUs that UCX runs on. `result` is NULL for a posted operation.
 */
static ucs_status_t run_atomic(uct_ep_t *ep, atomic_t atomic, uint64_t address, void *result,
                               uct_completion_t *completion)
{
    ucs_status_t status = start(ep);
    if (status != UCS_OK) {
        return status;
    }
    pthread_mutex_t *lock = &ep->remote.process->directory->atomics;
    uint64_t old = 0;
    ux_mock_lock(lock);
    status = transfer(ep, false, &old, atomic.size, address);
    uint64_t updated = apply(&atomic, old);
    if (status == UCS_OK && updated != old) {
        status = transfer(ep, true, &updated, atomic.size, address);
    }
    pthread_mutex_unlock(lock);
    if (status != UCS_OK || result == NULL) {
        return status;
    }
    ux_mock_write(result, &old, atomic.size);
    return ends_at_once(ep) ? UCS_OK : end_later(ep, status, completion);
}

#define DEFINE_ATOMICS(bits)                                                                    \
    static ucs_status_t post##bits(uct_ep_t *ep, unsigned op, uint##bits##_t value,             \
                                   uint64_t address, uct_rkey_t key)                            \
    {                                                                                           \
        return run_atomic(ep, (atomic_t){op, sizeof(value), value, 0}, address, NULL, NULL);    \
    }                                                                                           \
    static ucs_status_t fetch##bits(uct_ep_t *ep, unsigned op, uint##bits##_t value,            \
                                    uint##bits##_t *result, uint64_t address, uct_rkey_t key,   \
                                    uct_completion_t *completion)                               \
    {                                                                                           \
        return run_atomic(ep, (atomic_t){op, sizeof(value), value, 0}, address, result,         \
                          completion);                                                          \
    }                                                                                           \
    static ucs_status_t cswap##bits(uct_ep_t *ep, uint##bits##_t compare, uint##bits##_t value, \
                                    uint64_t address, uct_rkey_t key, uint##bits##_t *result,   \
                                    uct_completion_t *completion)                               \
    {                                                                                           \
        return run_atomic(ep, (atomic_t){UCT_ATOMIC_CSWAP, sizeof(value), value, compare},      \
                          address, result, completion);                                         \
    }

DEFINE_ATOMICS(32)
DEFINE_ATOMICS(64)

void ux_add_access_ops(uct_iface_ops_t *ops)
{
    ops->put_short = put_short;
    ops->put_bcopy = put_bcopy;
    ops->put_zcopy = put_zcopy;
    ops->get_short = get_short;
    ops->get_bcopy = get_bcopy;
    ops->get_zcopy = get_zcopy;
    ops->post32 = post32;
    ops->post64 = post64;
    ops->fetch32 = fetch32;
    ops->fetch64 = fetch64;
    ops->cswap32 = cswap32;
    ops->cswap64 = cswap64;
}
