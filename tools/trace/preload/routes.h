/* Where a call goes: what its endpoint and remote key say about the context and the peer. */
#ifndef UX_TRACE_ROUTES_H
#define UX_TRACE_ROUTES_H

#include "tools/trace/preload/tally.h"

typedef struct ux_route {
    ux_call_kind_t kind; /* its members up to remote_mem */
    void *context;       /* if it can detect memory other than the host's; else NULL */
} ux_route_t;

/* `rkey` is NULL for an operation that has none. */
ux_route_t ux_route_find(const void *ep, void *rkey, uint64_t remote_address);

#endif
