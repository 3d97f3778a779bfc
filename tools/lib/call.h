/* What every public function does around its work: memory, locale and the error object. */
#ifndef UX_LIB_CALL_H
#define UX_LIB_CALL_H

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "include/ucxplain.h"

typedef struct ux_library_call {
    ux_arena_t scratch; /* freed when the call returns */
    ux_arena_t kept;    /* the result's; freed if the call fails */
    ux_error_t error;
    const char *report; /* in place of the error's message, which has a limit; may be NULL */
    struct ux_held_block *blocks; /* of every arena, since the call began */
} ux_library_call_t;

/* The work must copy `kept` into its result last, with ux_library_keep. */
typedef ux_status_t (*ux_library_work_t)(ux_library_call_t *call, const void *request);

ucxplain_status_t ux_library_run(ux_library_work_t work, const void *request,
                                 ucxplain_error_t **error);

ucxplain_status_t ux_library_status(ux_status_t status);

/* Hands the call's kept memory to an object, which may lie in that memory. */
void ux_library_keep(ux_library_call_t *call, ux_arena_t *owner);

/* Frees an arena that may lie in its own memory. */
void ux_library_release(const ux_arena_t *owner);

/* Fails, naming the parameter, if it is NULL. */
ux_status_t ux_library_need(ux_library_call_t *call, const void *argument, const char *name);

/* The scratch arena of the call that this thread is in. */
ux_arena_t *ux_library_scratch(void);

#endif
