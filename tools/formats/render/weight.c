#include "tools/formats/render/weight.h"

#include "tools/formats/json/json.h"

void ux_json_add_weight(json_object *object, const ux_workload_t *workload, ux_weight_t weight)
{
    ux_json_add_number(object, "count", weight.calls);
    ux_json_add_number(object, "bytes", weight.bytes);
    json_object_object_add(object, "count_share",
                           json_object_new_double(ux_share(weight.calls, workload->total.calls)));
    json_object_object_add(object, "bytes_share",
                           json_object_new_double(ux_share(weight.bytes, workload->total.bytes)));
    ux_json_add_number(object, "uncertain", weight.uncertain);
}
