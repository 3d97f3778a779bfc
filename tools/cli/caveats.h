/* What a reader of predicted tables should know besides them. */
#ifndef UX_CLI_CAVEATS_H
#define UX_CLI_CAVEATS_H

#include "policies/predict.h"
#include "tools/cli/arguments.h"

/* One sentence each. */
ux_strings_t ux_caveats(ux_arena_t *arena, const ux_scenario_t *scenario,
                        const ux_prediction_t *prediction);

#endif
