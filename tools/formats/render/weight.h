/* A workload's weights in JSON. */
#ifndef UX_FORMATS_RENDER_WEIGHT_H
#define UX_FORMATS_RENDER_WEIGHT_H

#include "policies/workload/workload.h"

#include <json-c/json.h>

/* Adds "count", "bytes", "count_share", "bytes_share" and "uncertain". */
void ux_json_add_weight(json_object *object, const ux_workload_t *workload, ux_weight_t weight);

#endif
