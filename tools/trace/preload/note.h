/*
 * A note of one call. It is begun before the call, while the arguments are sure to be valid, and
 * counted after it, unless UCX refused the call.
 */
#ifndef UX_TRACE_NOTE_H
#define UX_TRACE_NOTE_H

#include "engine/base/numbers.h"
#include "engine/base/vocabulary.h"
#include "tools/trace/preload/contexts.h"
#include "tools/trace/preload/generic.h"
#include "tools/trace/preload/routes.h"

#define UX_UCP_BYTES (UINT64_C(1) << UX_UCP_DATATYPE_SHIFT)

typedef struct ux_note {
    ux_route_t route;
    uint64_t size;
} ux_note_t;

/*
 * An older call in progress. libucp turns it into a newer one, which comes back through our
 * wrappers unless that libucp binds its own calls directly (-Bsymbolic-functions, RTLD_DEEPBIND).
 * So the older call is counted, and the newer one is recognised and let through.
 */
typedef struct ux_older_call {
    const void *ep;
    const void *subject; /* the buffer, or an atomic's key */
} ux_older_call_t;

extern UX_PER_THREAD ux_older_call_t ux_older_call;

static inline bool ux_continues_older_call(const void *ep, const void *subject)
{
    return ux_older_call.ep == ep && ux_older_call.subject == subject;
}

/* The memory type of a buffer, found as UCX finds it. */
ux_mem_type_t ux_note_detect(void *context, const void *buffer, size_t size);

/* Notes the class and size of data that is not contiguous. Returns its first segment, if any. */
ux_ucp_iov_t ux_note_scattered(ux_note_t *note, const void *buffer, size_t count, uint64_t type);

static inline ux_mem_type_t ux_note_memory(const ux_note_t *note, const void *buffer, size_t size)
{
    return note->route.context && buffer ? ux_note_detect(note->route.context, buffer, size)
                                         : UX_MEM_HOST;
}

/* `stated` is the memory type that the caller passed, or UX_MEM_UNKNOWN. */
static inline void ux_note_data(ux_note_t *note, const void *buffer, size_t count, uint64_t type,
                                ux_mem_type_t stated)
{
    ux_ucp_iov_t first = {(void *)buffer, count * (type >> UX_UCP_DATATYPE_SHIFT)};
    if ((type & UX_UCP_DATATYPE_CLASS) == UX_UCP_CONTIG) {
        note->size += first.length;
    } else {
        first = ux_note_scattered(note, buffer, count, type);
    }
    /* UCX takes the caller's word only for the host's memory. */
    note->route.kind.mem =
        stated == UX_MEM_HOST ? stated : ux_note_memory(note, first.buffer, first.length);
}

static inline ux_note_t ux_note_begin(ux_op_t op, const void *ep, void *rkey, uint64_t address)
{
    ux_note_t note = {ux_route_find(ep, rkey, address), 0};
    note.route.kind.op = op;
    return note;
}

static inline ux_note_t ux_note_begin_am(const void *ep, unsigned flags)
{
    const ux_op_t op = flags & UX_UCP_AM_REPLY ? UX_OP_AM_SEND_REPLY : UX_OP_AM_SEND;
    ux_note_t note = ux_note_begin(op, ep, NULL, 0);
    if (flags & (UX_UCP_AM_EAGER | UX_UCP_AM_RNDV)) {
        note.route.kind.flags = flags & UX_UCP_AM_EAGER ? UX_FLAG_AM_EAGER : UX_FLAG_AM_RNDV;
    }
    return note;
}

static inline ux_op_t ux_fetching_op(unsigned opcode)
{
    return opcode == UX_UCP_ATOMIC_CSWAP ? UX_OP_AMO_CSWAP : UX_OP_AMO_FETCH;
}

static inline void ux_note_end(const ux_note_t *note, bool counts)
{
    ux_awaited_size = NULL;
    if (counts && note->route.kind.context == UX_TRACE_NO_CONTEXT) {
        ux_tally_lose();
    } else if (counts) {
        ux_tally_add(note->route.kind, note->size);
    }
}

#endif
