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
    const struct ux_endpoint *endpoint;    /* NULL if there is no way to the peer */
    const struct ux_endpoint *return_path; /* the peer's own, once it has been sought */
    bool return_sought;
    unsigned turn_period; /* of both sides, as in ux_nesting_t */
} ux_prediction_t;

/*
 * The local process's tables; swap the two processes for the peer's. UX_FINDING means that UCX
 * would refuse the settings or find no transport, and the error then holds its verdict.
 * UX_BAD_INPUT means that the scenario is impossible or outside the model.
 */
ux_status_t ux_predict(ux_arena_t *arena, const ux_scenario_t *scenario,
                       ux_prediction_t *prediction, ux_error_t *error);

/* One process by itself, up to its worker. */
ux_status_t ux_side_start(ux_arena_t *arena, const ux_process_t *process, ux_side_t *side,
                          ux_error_t *error);

/* Whether one ux_side_start does for both. Their assignments are compared by address. */
bool ux_processes_start_alike(const ux_process_t *a, const ux_process_t *b);

/* As ux_predict, for two processes that have started. Those that start alike share one side. */
ux_status_t ux_predict_started(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_side_t *local, const ux_side_t *remote,
                               ux_prediction_t *prediction, ux_error_t *error);

/* The stages of a prediction whose results can be kept. */
typedef enum ux_stage {
    UX_STAGE_TRANSPORTS,
    UX_STAGE_LANES,
    UX_STAGE_PROTOCOLS,
    UX_STAGE_COUNT
} ux_stage_t;

/* For a series of scenarios that differ only in the values of settings. Zero-initialise. */
typedef struct ux_predictor {
    ux_arena_t arenas[UX_STAGE_COUNT];
    ux_stage_t done; /* the stages before this one hold */
    ux_prediction_t prediction;
} ux_predictor_t;

/*
 * As ux_predict, into the predictor, whose earlier tables it ends. `changed` is the first stage
 * that reads a setting whose value is new; for any other change it is the first of all.
 */
ux_status_t ux_predict_again(ux_predictor_t *predictor, const ux_scenario_t *scenario,
                             ux_stage_t changed, ux_error_t *error);
void ux_predictor_free(ux_predictor_t *predictor);

/* UCX's own estimate, in seconds, for one size of a predicted table; negative if there is none. */
double ux_estimated_time(const ux_table_t *table, uint64_t size);

/* The same without the penalty by which UCX keeps a protocol as a last resort. */
double ux_unpenalised_time(const ux_table_t *table, uint64_t size);

struct ux_candidate;
double ux_unpenalised(const struct ux_candidate *candidate, uint64_t size);

/* The types of a query's two buffers that UCX takes for host memory, as a mask. Takes NULL. */
uint64_t ux_overlooked_memory(const struct ux_endpoint *endpoint, const ux_query_t *query);

#endif
