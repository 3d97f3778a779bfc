/* The size of a message of a generic datatype, which only the program's own callback knows. */
#ifndef UX_TRACE_GENERIC_H
#define UX_TRACE_GENERIC_H

#include "tools/trace/preload/real.h"

/* If set, the next packing that this thread starts adds its size there, and clears the pointer. */
extern UX_PER_THREAD uint64_t *ux_awaited_size;

#endif
