/* How early a prediction reads a variable, so that a series can skip the stages before. */
#ifndef UX_STAGES_H
#define UX_STAGES_H

#include "policies/predict.h"

/* The variables that only the protocols' rules read, without UCX_. Ends with NULL. */
extern const char *const ux_protocol_variables[];

/* By the name as typed, over all releases; UX_STAGE_COUNT if none of them has it. */
ux_stage_t ux_variable_stage(ux_arena_t *arena, const char *name);

#endif
