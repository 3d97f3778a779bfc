/* One real operation, from both of its ends. Each function ends the probe on an error. */
#ifndef UX_PROBE_OPERATIONS_H
#define UX_PROBE_OPERATIONS_H

#include "tools/probe/session.h"

typedef struct probe_operation {
    const ux_query_t *query;
    size_t size;
    uint64_t seed; /* of its data */

    /* Only at the target. */
    void *receive;
    size_t received_size;
    bool arrived;     /* an active message has come */
    void *descriptor; /* of one whose data has yet to be fetched */
} probe_operation_t;

/* The target gets ready. The operation must stay where it is until it is concluded. */
void probe_expect(probe_session_t *session, probe_operation_t *operation);

/* Starts the operation, and returns what probe_finish takes. */
void *probe_initiate(probe_session_t *session, const probe_operation_t *operation);

/* The target's part in a send: it receives and checks the data. Nothing for other operations. */
void probe_accept(probe_session_t *session, probe_operation_t *operation);

/* The initiator waits until the operation is complete at both ends, and checks what it fetched. */
void probe_finish(probe_session_t *session, const probe_operation_t *operation, void *request);

/* After that, the target checks what was written to its window. */
void probe_conclude(probe_session_t *session, const probe_operation_t *operation);

#endif
