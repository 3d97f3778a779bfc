/* The last two stages of a prediction: connect two started processes, and ask for tables. */
#ifndef UX_POLICIES_INQUIRY_H
#define UX_POLICIES_INQUIRY_H

#include "policies/predict.h"

/* Sets the prediction's endpoint. */
ux_status_t ux_inquiry_connect(ux_arena_t *arena, const ux_scenario_t *scenario,
                               ux_prediction_t *prediction, ux_error_t *error);

/* Sets its tables. `lasting` is the endpoint's arena: the peer's is made there when first needed.
 */
ux_status_t ux_inquiry_answer(ux_arena_t *arena, ux_arena_t *lasting, const ux_scenario_t *scenario,
                              ux_prediction_t *prediction, ux_error_t *error);

#endif
