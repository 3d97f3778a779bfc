/* Tables that exist already: a stored run, a log, or the JSON of a command. */
#ifndef UX_CLI_OPTIONS_RESULT_H
#define UX_CLI_OPTIONS_RESULT_H

#include "policies/checks/results.h"
#include "policies/diff/rerun.h"
#include "policies/diff/result.h"
#include "tools/cli/command.h"

/* A file of that name comes first, unless --db is given and has such a run. */
ux_status_t ux_result_open(const ux_call_t *call, const char *name, ux_result_t *result,
                           ux_error_t *error);

/*
 * As ux_run_again, under the call's options. A run that has its machine depends on nothing here;
 * any other takes this process's surroundings, and this machine unless the options name one.
 */
ux_status_t ux_read_reruns(const ux_call_t *call, const ux_run_t *run, ux_reruns_t *reruns,
                           ux_error_t *error);

/* ux_check_tables, with all that the run knows of its job or its log, which the request gains. */
void ux_check_stored(ux_arena_t *arena, ux_check_request_t *request, const ux_run_t *run,
                     ux_check_results_t *results);

#endif
