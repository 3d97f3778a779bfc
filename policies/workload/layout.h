/* What a job's layout means for a workload: its estimates, its size and its mix of peers. */
#ifndef UX_WORKLOAD_LAYOUT_H
#define UX_WORKLOAD_LAYOUT_H

#include "policies/workload/draft.h"

/* Lays the given members over the draft's own layout, and fills in what is missing. */
ux_status_t ux_layout_complete(ux_workload_draft_t *draft, ux_job_layout_t given,
                               ux_error_t *error);

/* Adds calls that `ranks` ranks made, scaled to the draft's layout and split by kind of peer. */
ux_status_t ux_layout_place(ux_workload_draft_t *draft, const ux_calls_t *calls, uint64_t ranks,
                            ux_error_t *error);

#endif
