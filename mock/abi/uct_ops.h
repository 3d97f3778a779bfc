/* The operation table that libucp calls through, and its arguments. The same from 1.17 to 1.22. */
#ifndef UX_ABI_UCT_OPS_H
#define UX_ABI_UCT_OPS_H

#include "mock/abi/uct.h"

#include <sys/types.h>

/* Whoever implements the table defines these. An interface starts with it, and an endpoint with
 * a pointer to its interface. */
struct uct_iface;
struct uct_ep;

typedef uintptr_t uct_rkey_t;

typedef struct uct_rkey_bundle {
    uct_rkey_t rkey;
    void *handle, *type;
} uct_rkey_bundle_t;

typedef struct uct_iov {
    void *buffer;
    size_t size;
    void *memh;
    size_t stride;
    unsigned count;
} uct_iov_t;

typedef struct uct_completion {
    void (*done)(struct uct_completion *self);
    int count;
    ucs_status_t status;
} uct_completion_t;

/* The rest of the request, 40 bytes, is the transport's to use. */
typedef struct uct_pending {
    ucs_status_t (*retry)(struct uct_pending *self);
    struct uct_pending *next;
} uct_pending_t;

typedef size_t (*uct_pack_t)(void *destination, void *arg);
typedef void (*uct_unpack_t)(void *arg, const void *data, size_t size);
typedef ucs_status_t (*uct_am_handler_t)(void *arg, void *data, size_t size, unsigned flags);

enum {
    UCT_AM_ID_COUNT = 32,
    UCT_FIRST_FRAGMENT = 1 << 1,
    UCT_FLUSH_CANCEL = 1 << 0,
    UCT_PROGRESS_DIRECTIONS = 3,
    UCT_NO_CALLBACK = -1
};

typedef enum uct_atomic_op {
    UCT_ATOMIC_ADD,
    UCT_ATOMIC_AND,
    UCT_ATOMIC_OR,
    UCT_ATOMIC_XOR,
    UCT_ATOMIC_SWAP,
    UCT_ATOMIC_CSWAP
} uct_atomic_op_t;

enum {
    UCT_EP_PARAM_DEVICE_ADDR = 1 << 2,
    UCT_EP_PARAM_IFACE_ADDR = 1 << 3
};

/* The first fields only. */
typedef struct uct_ep_params {
    uint64_t field_mask;
    struct uct_iface *iface;
    void *user_data;
    const void *device_addr, *iface_addr;
} uct_ep_params_t;

enum {
    UCT_CONNECTED_DEVICE_ADDR = 1 << 0,
    UCT_CONNECTED_IFACE_ADDR = 1 << 1,
    UCT_CONNECTED_EP_ADDR = 1 << 2
};

typedef struct uct_connected_params {
    uint64_t field_mask;
    const void *device_addr, *iface_addr, *ep_addr;
} uct_connected_params_t;

enum {
    UCT_DEREG_FLAGS = 1 << 1,
    UCT_DEREG_FLAG_INVALIDATE = 1 << 0
};

typedef struct uct_dereg_params {
    uint64_t field_mask;
    unsigned flags;
    void *memh;
    uct_completion_t *completion;
} uct_dereg_params_t;

typedef struct uct_iface_ops {
    ucs_status_t (*put_short)(struct uct_ep *, const void *, unsigned, uint64_t, uct_rkey_t);
    ssize_t (*put_bcopy)(struct uct_ep *, uct_pack_t, void *, uint64_t, uct_rkey_t);
    ucs_status_t (*put_zcopy)(struct uct_ep *, const uct_iov_t *, size_t, uint64_t, uct_rkey_t,
                              uct_completion_t *);
    ucs_status_t (*get_short)(struct uct_ep *, void *, unsigned, uint64_t, uct_rkey_t);
    ucs_status_t (*get_bcopy)(struct uct_ep *, uct_unpack_t, void *, size_t, uint64_t, uct_rkey_t,
                              uct_completion_t *);
    ucs_status_t (*get_zcopy)(struct uct_ep *, const uct_iov_t *, size_t, uint64_t, uct_rkey_t,
                              uct_completion_t *);
    ucs_status_t (*am_short)(struct uct_ep *, uint8_t, uint64_t, const void *, unsigned);
    ucs_status_t (*am_short_iov)(struct uct_ep *, uint8_t, const uct_iov_t *, size_t);
    ssize_t (*am_bcopy)(struct uct_ep *, uint8_t, uct_pack_t, void *, unsigned);
    ucs_status_t (*am_zcopy)(struct uct_ep *, uint8_t, const void *, unsigned, const uct_iov_t *,
                             size_t, unsigned, uct_completion_t *);
    ucs_status_t (*cswap64)(struct uct_ep *, uint64_t, uint64_t, uint64_t, uct_rkey_t, uint64_t *,
                            uct_completion_t *);
    ucs_status_t (*cswap32)(struct uct_ep *, uint32_t, uint32_t, uint64_t, uct_rkey_t, uint32_t *,
                            uct_completion_t *);
    ucs_status_t (*post32)(struct uct_ep *, unsigned, uint32_t, uint64_t, uct_rkey_t);
    ucs_status_t (*post64)(struct uct_ep *, unsigned, uint64_t, uint64_t, uct_rkey_t);
    ucs_status_t (*fetch32)(struct uct_ep *, unsigned, uint32_t, uint32_t *, uint64_t, uct_rkey_t,
                            uct_completion_t *);
    ucs_status_t (*fetch64)(struct uct_ep *, unsigned, uint64_t, uint64_t *, uint64_t, uct_rkey_t,
                            uct_completion_t *);
    ucs_status_t (*tag_short)(struct uct_ep *, uint64_t, const void *, size_t);
    ssize_t (*tag_bcopy)(struct uct_ep *, uint64_t, uint64_t, uct_pack_t, void *, unsigned);
    ucs_status_t (*tag_zcopy)(struct uct_ep *, uint64_t, uint64_t, const uct_iov_t *, size_t,
                              unsigned, uct_completion_t *);
    void *(*tag_rndv)(struct uct_ep *, uint64_t, const void *, unsigned, const uct_iov_t *, size_t,
                      unsigned, uct_completion_t *);
    ucs_status_t (*tag_rndv_cancel)(struct uct_ep *, void *);
    ucs_status_t (*tag_rndv_request)(struct uct_ep *, uint64_t, const void *, unsigned, unsigned);
    ucs_status_t (*tag_recv)(struct uct_iface *, uint64_t, uint64_t, const uct_iov_t *, size_t,
                             void *);
    void *tag_recv_cancel;
    ucs_status_t (*pending_add)(struct uct_ep *, uct_pending_t *, unsigned);
    void (*pending_purge)(struct uct_ep *, void (*)(uct_pending_t *, void *), void *);
    ucs_status_t (*ep_flush)(struct uct_ep *, unsigned, uct_completion_t *);
    ucs_status_t (*ep_fence)(struct uct_ep *, unsigned);
    ucs_status_t (*ep_check)(struct uct_ep *, unsigned, uct_completion_t *);
    ucs_status_t (*ep_create)(const uct_ep_params_t *, struct uct_ep **);
    void *socket_ep_ops[3];
    void (*ep_destroy)(struct uct_ep *);
    ucs_status_t (*ep_address)(struct uct_ep *, void *);
    ucs_status_t (*ep_connect)(struct uct_ep *, const void *, const void *);
    void *socket_iface_ops[2];
    ucs_status_t (*flush)(struct uct_iface *, unsigned, uct_completion_t *);
    ucs_status_t (*fence)(struct uct_iface *, unsigned);
    void (*progress_enable)(struct uct_iface *, unsigned);
    void (*progress_disable)(struct uct_iface *, unsigned);
    unsigned (*progress)(struct uct_iface *);
    ucs_status_t (*event_fd)(struct uct_iface *, int *);
    ucs_status_t (*event_arm)(struct uct_iface *, unsigned);
    void (*close)(struct uct_iface *);
    ucs_status_t (*query)(struct uct_iface *, uct_iface_attr_t *);
    ucs_status_t (*device_address)(struct uct_iface *, void *);
    ucs_status_t (*iface_address)(struct uct_iface *, void *);
    int (*is_reachable)(struct uct_iface *, const void *, const void *);
} uct_iface_ops_t;

#endif
