/* The distinct contexts that this process has made, each described as a JSON object. */
#ifndef UX_LIVE_TRACE_PRELOAD_CONTEXTS_H
#define UX_LIVE_TRACE_PRELOAD_CONTEXTS_H

#include <stdio.h>

enum {
    UX_TRACE_MAX_CONTEXTS = 255,
    UX_TRACE_NO_CONTEXT = UX_TRACE_MAX_CONTEXTS
};

/* NULL past the last. Needs no lock. */
const char *ux_context_description(unsigned position);

#endif
