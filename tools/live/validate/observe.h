/* The tables of a real install, as an answer in place of a prediction. */
#ifndef UX_LIVE_VALIDATE_OBSERVE_H
#define UX_LIVE_VALIDATE_OBSERVE_H

#include "policies/checks/judge.h"
#include "tools/live/validate/oracle.h"

/*
 * Opens the spec's install: on mock UCT if the spec names or changes a machine, else on this host.
 * It completes the spec.
 */
ux_status_t ux_observer_open(ux_arena_t *arena, ux_spec_t *spec, ux_oracle_t *oracle,
                             ux_error_t *error);

/*
 * The tables of a scenario, which is fitted to the oracle first; UX_FINDING if UCX gives none. Rows
 * have the traits that their text shows. If `model` is not NULL, it receives the prediction, and
 * each row of GPU memory also has the copies under progress that a double counted in its transfers.
 */
ux_status_t ux_observe(ux_arena_t *arena, const ux_oracle_t *oracle, ux_scenario_t *scenario,
                       ux_prediction_t *model, ux_tables_t *tables, ux_warnings_t *warnings,
                       ux_error_t *error);

/* The oracle as what a policy is held against. It must outlive the result. */
ux_build_t ux_observer_build(const ux_oracle_t *oracle);

#endif
