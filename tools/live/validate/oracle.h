/* A real UCX to ask, and the hardware or mock that it runs on. */
#ifndef UX_LIVE_VALIDATE_ORACLE_H
#define UX_LIVE_VALIDATE_ORACLE_H

#include "policies/spec/resolve.h"
#include "tools/live/run/live.h"

typedef struct ux_oracle {
    ux_oracle_kind_t kind;
    ux_live_options_t options;
    const ux_release_t *release, *remote_release; /* the nearest profiles; the second may be NULL */
    const ux_machine_t *machine, *remote_machine; /* as they were captured; else NULL */
} ux_oracle_t;

/* What a result must name: a host on whose library path the double lies is no GPU either. */
ux_oracle_kind_t ux_oracle_witness(const ux_oracle_t *oracle);

/* Finds the installs that the spec names. `usual` applies without --oracle. */
ux_status_t ux_oracle_open(ux_arena_t *arena, const ux_spec_t *spec, ux_oracle_kind_t usual,
                           ux_oracle_t *oracle, ux_error_t *error);

/*
 * Captures each real host for which the spec gives no machine. It does so under default
 * settings, so that predictions for any others test the transport models.
 */
ux_status_t ux_oracle_capture(ux_arena_t *arena, const ux_spec_t *spec, ux_oracle_t *oracle,
                              ux_error_t *error);

/* Gives the spec the oracle's machines and releases. */
ux_status_t ux_oracle_complete(ux_arena_t *arena, const ux_oracle_t *oracle, ux_spec_t *spec,
                               ux_error_t *error);

/* Makes a scenario of such a spec the one that the oracle can present, or fails. */
ux_status_t ux_oracle_fit(ux_arena_t *arena, const ux_oracle_t *oracle, ux_scenario_t *scenario,
                          ux_warnings_t *warnings, ux_error_t *error);

/* Completes the spec, resolves it and fits the scenario. */
ux_status_t ux_oracle_scenario(ux_arena_t *arena, const ux_oracle_t *oracle, ux_spec_t *spec,
                               ux_scenario_t *scenario, ux_warnings_t *warnings, ux_error_t *error);

/* As ux_live_run. */
ux_status_t ux_oracle_run(ux_arena_t *arena, const ux_oracle_t *oracle,
                          const ux_scenario_t *scenario, ux_live_result_t *result,
                          ux_error_t *error);

/* What a result from it rests on: "mock UCT, not hardware". */
const char *ux_oracle_description(ux_oracle_kind_t kind);

#endif
