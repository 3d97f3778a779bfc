/* What can go wrong because of how CUDA memory was made, or how UCX meets the driver. */
#ifndef UX_WARNINGS_CUDA_H
#define UX_WARNINGS_CUDA_H

#include "engine/base/strings.h"
#include "policies/predict.h"

/* One sentence each, for both processes. */
void ux_add_cuda_caveats(ux_arena_t *arena, const ux_scenario_t *scenario,
                         const ux_prediction_t *prediction, ux_strings_t *caveats);

/* The one of those that says that buffers past a known size fail over cuda_ipc; else NULL. */
const char *ux_spanning_hazard(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_prediction_t *prediction);

/* Why the peer will not take the cuda_ipc lane that a sender's row expects of it, or NULL. */
const char *ux_overruled_guess(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_range_t *row);

/* The same for the first such row of a table that has none of these traits. */
const char *ux_overruled_table(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_table_t *table, unsigned skipped_traits);

/* The same for the first such row of a sender's table that looks direct. */
const char *ux_overruled_send(ux_arena_t *arena, const ux_scenario_t *scenario,
                              const ux_table_t *table);

#endif
