/* The result of a question, made from what the command's own writers print. */
#ifndef UX_LIB_RESULT_H
#define UX_LIB_RESULT_H

#include "policies/warnings/warnings.h"
#include "tools/lib/call.h"

#include <stdio.h>

/* What a question fills in. */
typedef struct ux_reply {
    ux_library_call_t *call;
    ux_arena_t *arena;
    ux_error_t *error;
    FILE *json, *text;
    ux_warnings_t *warnings;
    ux_status_t verdict;
} ux_reply_t;

typedef ux_status_t (*ux_answer_t)(ux_reply_t *reply, const void *request);

/* A whole public call: it runs `answer`, and makes a result of the reply. */
ucxplain_status_t ux_library_ask(ux_answer_t answer, const void *request,
                                 ucxplain_result_t **result, ucxplain_error_t **error);

#endif
