/* The transfers of which a log says that UCX found no protocol. */
#ifndef UX_LOG_FAILURES_H
#define UX_LOG_FAILURES_H

#include "policies/log/log.h"

/*
 * A table without rows for each such error, which is its title. What the error does not say has
 * its _COUNT value.
 */
ux_tables_t ux_log_failures(ux_arena_t *arena, const ux_log_t *log);

#endif
