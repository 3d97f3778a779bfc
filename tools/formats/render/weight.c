#include "tools/formats/render/weight.h"

#include "tools/formats/json/json.h"

void ux_json_add_weight(json_object *object, const ux_workload_t *workload, ux_weight_t weight)
{
    ux_json_add_number(object, "count", weight.calls);
    ux_json_add_number(object, "bytes", weight.bytes);
    ux_json_add_real(object, "count_share", ux_share(weight.calls, workload->total.calls));
    ux_json_add_real(object, "bytes_share", ux_share(weight.bytes, workload->total.bytes));
    ux_json_add_number(object, "uncertain", weight.uncertain);
}
