#include "policies/words/tables.h"
#include "tools/cli/render/shares.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/weight.h"

static void add_context(json_object *object, const ux_context_t *context)
{
    ux_json_add_string(object, "name", context->name);
    ux_json_add_string(object, "ucx", context->ucx);
    ux_json_add_string(object, "prefix", context->prefix);
    ux_json_add_names(object, "features", ux_feature_names,
                      context->features ? context->features : context->needed_features);
    ux_json_add_number(object, "num_eps", context->num_eps);
    ux_json_add_number(object, "ppn", context->ppn);
    ux_json_add_strings(object, "settings", context->settings);
}

static void add_demand(json_object *object, const ux_workload_t *workload,
                       const ux_call_group_t *demand)
{
    ux_json_add_query(object, &demand->query);
    ux_json_add_weight(object, workload, ux_demand_weigh(demand, 0, UX_SIZE_INF));
    json_object *array = ux_json_add_array(object, "sizes");
    for (size_t i = 0; i < demand->size_count; i++) {
        json_object *sizes = ux_json_append_object(array);
        ux_json_add_number(sizes, "min", demand->sizes[i].min);
        ux_json_add_number(sizes, "max", demand->sizes[i].max);
        ux_json_add_number(sizes, "count", demand->sizes[i].calls);
        ux_json_add_number(sizes, "bytes", demand->sizes[i].bytes);
    }
}

static void add_protocol(json_object *object, const ux_range_t *range)
{
    ux_json_add_string(object, "protocol", range ? range->protocol : NULL);
    ux_json_add_string(object, "description", range ? range->description : NULL);
}

static void add_prediction(json_object *object, const ux_workload_t *workload,
                           const ux_part_shares_t *part)
{
    ux_json_add_release(object, &part->tables);
    ux_json_add_string(object, "basis", ux_basis_names[part->tables.basis]);
    ux_json_add_string(object, "failure", part->failure);
    json_object *array = ux_json_add_array(object, "rows");
    for (const ux_hit_t *hit = part->hits; hit < part->hits + part->hit_count; hit++) {
        json_object *row = ux_json_append_object(array);
        ux_json_add_query(row, &hit->demand->query);
        ux_json_add_number(row, "min", hit->min);
        ux_json_add_size(row, "max", hit->max);
        add_protocol(row, hit->range);
        ux_json_add_string(row, "config", hit->range ? hit->range->config : NULL);
        ux_json_add_lanes(row, &(hit->range ? hit->range : &(ux_range_t){0})->lanes);
        ux_json_add_names(row, "traits", ux_trait_names, hit->range ? hit->range->traits : 0);
        ux_json_add_weight(row, workload, hit->weight);
    }
}

/* With no prediction there is no machine, and a GPU keeps CUDA's number. */
static void add_setup(ux_arena_t *arena, json_object *object, const ux_shares_t *shares,
                      size_t part)
{
    const ux_spec_t spec =
        shares->parts ? shares->parts[part].spec
                      : ux_workload_spec(arena, &shares->workload->parts[part], &(ux_spec_t){0});
    size_t count;
    const ux_run_detail_t *details = ux_setup_details(arena, &spec, &count);
    for (size_t i = 0; i < count; i++) {
        ux_json_add_string(object, details[i].name, details[i].value);
    }
}

static void add_parts(ux_arena_t *arena, json_object *array, const ux_shares_t *shares)
{
    for (size_t i = 0; i < shares->workload->part_count; i++) {
        const ux_part_t *part = &shares->workload->parts[i];
        json_object *object = ux_json_append_object(array);
        add_context(ux_json_add_object(object, "context"), part->context);
        ux_json_add_string(object, "peer", ux_peer_names[part->peer]);
        ux_json_add_string(object, "err_mode", ux_err_mode_names[part->err_mode]);
        add_setup(arena, ux_json_add_object(object, "setup"), shares, i);
        json_object *calls = ux_json_add_array(object, "calls");
        for (size_t d = 0; d < part->demand_count; d++) {
            add_demand(ux_json_append_object(calls), shares->workload, &part->demands[d]);
        }
        if (shares->parts) {
            add_prediction(object, shares->workload, &shares->parts[i]);
        }
    }
}

json_object *ux_shares_to_json(ux_arena_t *arena, const ux_shares_t *shares)
{
    const ux_workload_t *workload = shares->workload;
    json_object *document = json_object_new_object();
    ux_json_add_number(document, "processes", workload->processes);
    if (workload->layout.ranks > 0) {
        json_object *layout = ux_json_add_object(document, "layout");
        ux_json_add_number(layout, "ranks", workload->layout.ranks);
        ux_json_add_number(layout, "ranks_per_node", workload->layout.ranks_per_node);
        ux_json_add_number(layout, "group_size", workload->layout.group_size);
    }
    ux_json_add_number(document, "count", workload->total.calls);
    ux_json_add_number(document, "bytes", workload->total.bytes);
    ux_json_add_strings(document, "assumptions", workload->assumptions);
    json_object *operations = ux_json_add_array(document, "operations");
    for (int op = 0; op < UX_OP_COUNT; op++) {
        if (shares->operations[op].calls > 0) {
            json_object *object = ux_json_append_object(operations);
            ux_json_add_string(object, "op", ux_op_names[op]);
            ux_json_add_weight(object, workload, shares->operations[op]);
        }
    }
    json_object *protocols = ux_json_add_array(document, "protocols");
    for (size_t i = 0; i < shares->protocol_count; i++) {
        json_object *object = ux_json_append_object(protocols);
        ux_json_add_string(object, "op", ux_op_names[shares->protocols[i].op]);
        add_protocol(object, shares->protocols[i].range);
        ux_json_add_weight(object, workload, shares->protocols[i].weight);
    }
    add_parts(arena, ux_json_add_array(document, "parts"), shares);
    return document;
}
