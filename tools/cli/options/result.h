/* Tables that exist already: a stored run, a log, or the JSON of a command. */
#ifndef UX_CLI_OPTIONS_RESULT_H
#define UX_CLI_OPTIONS_RESULT_H

#include "policies/diff/rerun.h"
#include "policies/diff/result.h"
#include "tools/cli/command.h"

/* A file of that name comes first, unless --db is given and has such a run. */
ux_status_t ux_result_open(const ux_call_t *call, const char *name, ux_result_t *result,
                           ux_error_t *error);

/* The spec of a result's run, or an empty one. Calls ux_result_explain if that can be resolved. */
ux_spec_t ux_result_recall(ux_arena_t *arena, ux_result_t *result);

/*
 * As ux_run_again, under the call's options. A run that has its machine depends on nothing here;
 * any other takes this process's surroundings, and this machine unless the options name one.
 */
ux_status_t ux_read_reruns(const ux_call_t *call, const ux_run_t *run, ux_reruns_t *reruns,
                           ux_error_t *error);

#endif
