/* JSON that outlives the call in which json-c made it. */
#ifndef UX_LIB_VALUE_H
#define UX_LIB_VALUE_H

#include "tools/lib/call.h"

#include <json-c/json.h>

const ucxplain_value_t *ux_value_copy(ux_arena_t *arena, json_object *json);

#endif
