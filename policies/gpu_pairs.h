/*
 * One scenario on many pairs of GPUs. Each process is started once for each GPU, and pairs that no
 * stage can tell apart form a class, for which one prediction does. The tables of a class differ
 * only in the GPUs that their titles name.
 */
#ifndef UX_POLICIES_GPU_PAIRS_H
#define UX_POLICIES_GPU_PAIRS_H

#include "policies/predict.h"

#define UX_NO_CLASS SIZE_MAX

typedef struct ux_pair_classes ux_pair_classes_t;

/* Later scenarios may differ from this one only in their GPUs and their queries. */
ux_pair_classes_t *ux_pair_classes_new(ux_arena_t *arena, const ux_scenario_t *scenario);

/* As ux_predict, which it is if `classes` is NULL. The result lasts no longer than they do. */
ux_status_t ux_pair_predict(ux_pair_classes_t *classes, ux_arena_t *arena,
                            const ux_scenario_t *scenario, ux_prediction_t *prediction,
                            ux_error_t *error);

/*
 * The number of the pair's class. A pair that is like none before it founds the next class, which
 * takes its prediction; if that is NULL, it gets UX_NO_CLASS. All must have the same queries.
 */
size_t ux_pair_class(ux_pair_classes_t *classes, const ux_scenario_t *scenario,
                     const ux_prediction_t *prediction);

#endif
