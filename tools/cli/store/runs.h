/* Stored runs as the commands show them. */
#ifndef UX_CLI_STORE_RUNS_H
#define UX_CLI_STORE_RUNS_H

#include "db/store.h"
#include "tools/cli/command.h"

#include <json-c/json.h>
#include <stdio.h>

/* --db */
extern const ux_option_t ux_store_options[];

typedef ux_status_t (*ux_store_job_t)(const ux_call_t *call, ux_store_t *store, ux_error_t *error);

/* Does a job with the store that --db names, and closes it. */
ux_status_t ux_with_store(const ux_call_t *call, ux_store_mode_t mode, ux_store_job_t job,
                          ux_error_t *error);

/* "NAME@N" */
const char *ux_run_reference(ux_arena_t *arena, const ux_run_t *run);

/* All about a run but its tables. Machine files are included only with `documents`. */
json_object *ux_run_to_json(const ux_run_t *run, bool documents);
void ux_print_run_heading(ux_arena_t *arena, FILE *stream, const ux_run_t *run);

/* From the store that --db names. */
ux_status_t ux_read_run(const ux_call_t *call, const char *reference, ux_run_t *run,
                        ux_error_t *error);

#endif
