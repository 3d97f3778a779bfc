/* One scenario, run on an oracle and compared. */
#ifndef UX_LIVE_VALIDATE_TRIAL_H
#define UX_LIVE_VALIDATE_TRIAL_H

#include "tools/live/validate/compare.h"
#include "tools/live/validate/oracle.h"

typedef struct ux_trial {
    const char *command; /* repeats this trial alone */
    ux_oracle_kind_t oracle;
    ux_spec_t spec; /* as the oracle completed it */
    ux_scenario_t scenario;
    ux_expectation_t expected;
    ux_live_result_t live;
    ux_comparison_t comparison;
    bool hooks_inferred; /* a recording does not say who lost them, but its tables do */
} ux_trial_t;

const char *ux_trial_command(ux_arena_t *arena, const ux_oracle_t *oracle, const ux_spec_t *spec);

/* Resolves the spec and predicts it, so that real UCX never starts on what is outside the model. */
ux_status_t ux_trial_prepare(ux_arena_t *arena, const ux_oracle_t *oracle, const ux_spec_t *spec,
                             ux_trial_t *trial, ux_warnings_t *warnings, ux_error_t *error);

/* Predicts its scenario afresh, and holds that against its live result, a refusal's reason too. */
ux_status_t ux_trial_compare(ux_arena_t *arena, ux_trial_t *trial, ux_error_t *error);

/* Prepares it, runs it and compares. A mismatch is a result, and returns UX_OK. */
ux_status_t ux_trial_run(ux_arena_t *arena, const ux_oracle_t *oracle, const ux_spec_t *spec,
                         ux_trial_t *trial, ux_warnings_t *warnings, ux_error_t *error);

#endif
