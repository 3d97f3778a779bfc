/* Ways in which real UCX is predicted to crash, hang or fail, although it has tables. */
#ifndef UX_WARNINGS_HAZARDS_H
#define UX_WARNINGS_HAZARDS_H

#include "engine/base/strings.h"
#include "policies/predict.h"

/* Masks of the memory types in a prediction's tables. */
typedef struct ux_memory_use {
    uint64_t local, remote; /* by worker; where one stands for both, all are local */
    uint64_t far;           /* of the peer's buffers */
} ux_memory_use_t;

ux_memory_use_t ux_memory_use(const ux_prediction_t *prediction);

/*
 * One sentence each. Those of the peer's own operations come from the reversed scenario. A CPU that
 * touches GPU memory is left to the caveats, since validate makes no such transfer.
 */
void ux_add_hazards(ux_arena_t *arena, const ux_prediction_t *prediction, ux_strings_t *hazards);

/* Those of them that strike before any table. It takes a prediction that stopped at any stage. */
void ux_add_early_hazards(ux_arena_t *arena, const ux_prediction_t *prediction,
                          ux_strings_t *hazards);

/* The one of those hazards that can make ucp_mem_map fail, or NULL. */
const char *ux_registration_hazard(ux_arena_t *arena, const ux_prediction_t *prediction);

#endif
