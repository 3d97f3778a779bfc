/* The options that name a workload and scale it, and those that narrow a policy. */
#ifndef UX_CLI_OPTIONS_WORKLOAD_H
#define UX_CLI_OPTIONS_WORKLOAD_H

#include "tools/cli/command.h"
#include "tools/lib/questions/check.h"

/* --workload and the layout's options; and the layout's alone. */
extern const ux_option_t ux_workload_options[];
#define UX_JOB_LAYOUT_OPTIONS (&ux_workload_options[1])

/* --size and --all-gpus. */
extern const ux_option_t ux_plan_options[];

/* The one at `path`, else at --workload, else NULL. The spec gains the ucx.conf that a trace names.
 */
ux_status_t ux_read_workload(const ux_call_t *call, const char *path, ux_spec_t *spec,
                             const ux_workload_t **workload_p, ux_error_t *error);

/* All of a request but its policy. */
ux_status_t ux_read_check_request(const ux_call_t *call, ux_check_request_t *request,
                                  ux_error_t *error);

#endif
