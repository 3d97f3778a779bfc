/* One side of a comparison: tables, and as much as is known of how they came about. */
#ifndef UX_DIFF_RESULT_H
#define UX_DIFF_RESULT_H

#include "policies/gpu_pairs.h"
#include "policies/run.h"

typedef struct ux_result {
    const char *name;    /* of a stored run or a file; NULL for a scenario */
    const char *oracle;  /* what a live UCX ran on; else NULL */
    ux_run_t run;        /* the tables, settings and details; machines by name only */
    const char *failure; /* UCX's verdict, if it would not start or connect; the tables are empty */

    /* Both are NULL unless the engine gives exactly these tables, and so can explain them. */
    const ux_scenario_t *scenario;
    const ux_prediction_t *prediction;
} ux_result_t;

/* Predicts a scenario. That UCX would refuse it is a result, not an error. */
ux_status_t ux_result_predict(ux_arena_t *arena, const ux_scenario_t *scenario, ux_result_t *result,
                              ux_error_t *error);

/* The same, through ux_pair_predict. */
ux_status_t ux_result_predict_pair(ux_pair_classes_t *classes, ux_arena_t *arena,
                                   const ux_scenario_t *scenario, ux_result_t *result,
                                   ux_error_t *error);

/* Gives a result the empty tables of a scenario that UCX refuses. */
void ux_result_refuse(ux_arena_t *arena, const ux_scenario_t *scenario, const char *verdict,
                      ux_result_t *result);

/* Tables from elsewhere can be explained if, and only if, the engine arrives at the same. */
void ux_result_explain(ux_arena_t *arena, const ux_scenario_t *scenario, ux_result_t *result);

#endif
