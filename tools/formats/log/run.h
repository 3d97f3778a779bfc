/* A log as a run. */
#ifndef UX_FORMATS_LOG_RUN_H
#define UX_FORMATS_LOG_RUN_H

#include "policies/run.h"
#include "tools/formats/log/log.h"

/* The log's tables, release and settings, and the features that it shows. */
ux_run_t ux_run_of_log(ux_arena_t *arena, const ux_log_t *log);

/* What such a run keeps of its log besides the tables: errors, damage, and lanes with no table. */
ux_log_t ux_log_of_run(ux_arena_t *arena, const ux_run_t *run);

#endif
