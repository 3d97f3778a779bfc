/* Counts by kind of call and size. Each thread has a table of its own, of a fixed size. */
#ifndef UX_TRACE_TALLY_H
#define UX_TRACE_TALLY_H

#include "tools/trace/preload/real.h"

/* All that a call's choice of protocol depends on, besides its size. */
typedef union ux_call_kind {
    struct {
        uint64_t context : 8;
        uint64_t peer : 2; /* UX_PEER_COUNT if unknown */
        uint64_t err_mode : 1, remote_allocated : 1, remote_mem : 4;
        uint64_t op : 4, flags : 4, datatype : 4, mem : 4, reply_mem : 4, iov_count : 8;
        uint64_t coarseness : 2; /* the table's own */
    };
    uint64_t bits;
} ux_call_kind_t;

typedef struct ux_counter {
    ux_call_kind_t kind;
    uint64_t size;     /* rounded down, if it counts several */
    uint64_t min, max; /* of the sizes seen */
    uint64_t count, bytes;
} ux_counter_t;

void ux_tally_add(ux_call_kind_t kind, uint64_t size);

/* Visits every counter of every thread, living or not. Takes no lock, and allocates nothing. */
void ux_tally_visit(void (*visit)(const ux_counter_t *counter, void *data), void *data);

/* Counts a call that cannot be recorded, and says how many there were. */
void ux_tally_lose(void);
uint64_t ux_tally_lost(void);

/* For the child of a fork, whose calls so far are its parent's. */
void ux_tally_restart(void);

#endif
