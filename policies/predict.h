/* The whole pipeline: from a scenario to its tables. */
#ifndef UX_POLICIES_PREDICT_H
#define UX_POLICIES_PREDICT_H

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "engine/table/table.h"

/* One process after start-up, kept so that an answer can be explained. */
typedef struct ux_side {
    const struct ux_settings *settings;
    const struct ux_uct *uct;
    const struct ux_worker *worker; /* NULL if start-up failed */
    ux_basis_t basis;
} ux_side_t;

typedef struct ux_prediction {
    ux_tables_t tables; /* one for each query, in order */
    ux_side_t local, remote;
    const struct ux_endpoint *endpoint; /* NULL if there is no way to the peer */
} ux_prediction_t;

/*
 * The local process's tables; swap the two processes for the peer's. UX_FINDING means that UCX
 * would refuse the settings or find no transport, and the error then holds its verdict.
 * UX_BAD_INPUT means that the scenario is impossible or outside the model.
 */
ux_status_t ux_predict(ux_arena_t *arena, const ux_scenario_t *scenario,
                       ux_prediction_t *prediction, ux_error_t *error);

/* The first half of ux_predict, for callers that ask many questions of one process. */
ux_status_t ux_side_start(ux_arena_t *arena, const ux_process_t *process, ux_side_t *side,
                          ux_error_t *error);

/* The second half: `prediction` comes with the two started sides of the scenario's processes. */
ux_status_t ux_predict_started(ux_arena_t *arena, const ux_scenario_t *scenario,
                               ux_prediction_t *prediction, ux_error_t *error);

/* UCX's own estimate, in seconds, for one size of a predicted table; negative if there is none. */
double ux_estimated_time(const ux_table_t *table, uint64_t size);

#endif
