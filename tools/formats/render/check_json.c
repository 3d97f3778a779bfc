#include "tools/formats/render/check.h"

#include "policies/releases/releases.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/facts.h"
#include "tools/formats/render/weight.h"

void ux_json_add_gpu_pairs(json_object *object, ux_gpu_pairs_t pairs)
{
    json_object *array = ux_json_add_array(object, "gpu_pairs");
    for (size_t i = 0; i < pairs.count; i++) {
        json_object *pair = ux_json_append_object(array);
        ux_json_add_number(pair, "gpu", pairs.items[i].gpu);
        ux_json_add_number(pair, "remote_gpu", pairs.items[i].remote_gpu);
    }
}

void ux_json_add_check_scope(ux_arena_t *arena, json_object *object,
                             const ux_check_results_t *results)
{
    const ux_check_scope_t scope = ux_check_scope(arena, results);
    ux_json_add_string(object, "basis", ux_basis_names[results->basis]);
    const ux_build_t *build = ux_check_build(results);
    if (build != NULL) {
        ux_json_add_string(object, "ucx_prefix", build->prefix);
        ux_json_add_string(object, "oracle", build->oracle);
    }
    for (size_t i = 0; i < scope.releases.count; i++) {
        if (ux_release_find(scope.releases.items[i])->snapshot) {
            ux_json_add_bool(object, "snapshot", true);
        }
    }
    json_object *lists = ux_json_add_object(object, "scope");
    ux_json_add_strings(lists, "machines", scope.machines);
    ux_json_add_strings(lists, "releases", scope.releases);
    ux_json_add_strings(lists, "peers", scope.peers);
    ux_json_add_strings(lists, "ops", scope.ops);
    ux_json_add_strings(lists, "mem", scope.memory);
    ux_json_add_strings(lists, "settings", scope.settings);
    ux_json_add_strings(lists, "remote_settings", scope.remote_settings);
    ux_json_add_strings(object, "assumed", scope.assumed);
    ux_json_add_strings(object, "warnings", results->warnings.texts);
}

json_object *ux_breach_to_json(ux_arena_t *arena, const ux_check_results_t *results,
                               const ux_breach_t *breach)
{
    const ux_violation_t *violation = &breach->violation;
    json_object *object = json_object_new_object();
    ux_json_add_string(object, "rule", violation->rule->name);
    ux_json_add_string(object, "severity", ux_severity_names[violation->rule->severity]);
    ux_json_add_query(object, &violation->table->query);
    ux_json_add_number(object, "min", violation->min);
    ux_json_add_size(object, "max", violation->max);
    ux_json_add_string(object, "message", ux_breach_headline(arena, breach));
    ux_json_add_string(object, "explanation", breach->reason.text);
    if (violation->excuse != NULL) {
        ux_json_add_string(object, "reason", violation->excuse);
    }
    json_object_object_add(object, "row",
                           violation->row != NULL ? ux_range_to_json(violation->row) : NULL);
    ux_json_add_string(object, "title", violation->table->title);
    ux_json_add_string(object, "peer", ux_peer_names[breach->peer]);
    ux_json_add_string(object, "ucx", breach->ucx);
    ux_json_add_string(object, "machine",
                       breach->origin ? breach->origin->scenario.local.machine->name : NULL);
    ux_json_add_gpu_pairs(object, (ux_gpu_pairs_t){breach->pairs, breach->pair_count});
    if (results->workload != NULL) {
        ux_json_add_weight(object, results->workload, breach->weight);
    }
    return object;
}

json_object *ux_check_to_json(ux_arena_t *arena, const ux_check_results_t *results, bool strict)
{
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "policy", results->policy->name);
    ux_json_add_bool(document, "passed", ux_check_status(results, strict) == UX_OK);
    ux_json_add_number(document, "tables_checked", results->tables);
    ux_json_add_check_scope(arena, document, results);
    ux_json_add_strings(document, "turns_with", results->pivots);
    if (results->plan != NULL) {
        ux_add_read_facts(arena, document, &results->plan->request->spec);
    }
    json_object *rules = ux_json_add_array(document, "rules");
    json_object *violations = ux_json_add_array(document, "violations");
    json_object *excused = ux_json_add_array(document, "excused");
    json_object *unused = results->workload ? ux_json_add_array(document, "unused") : NULL;
    for (size_t i = 0; i < results->policy->rule_count; i++) {
        const ux_rule_result_t *result = &results->rules[i];
        json_object *rule = ux_json_append_object(rules);
        ux_json_add_string(rule, "name", result->rule->name);
        ux_json_add_string(rule, "severity", ux_severity_names[result->rule->severity]);
        ux_json_add_string(rule, "outcome", ux_rule_outcome_names[result->outcome]);
        ux_json_add_number(rule, "tables", result->tables);
        ux_json_add_string(rule, "message", ux_rule_result_text(arena, result));
        for (size_t j = 0; j < result->breach_count; j++) {
            const ux_breach_t *breach = &result->breaches[j];
            json_object_array_add(breach->counts                     ? violations
                                  : breach->violation.excuse != NULL ? excused
                                                                     : unused,
                                  ux_breach_to_json(arena, results, breach));
        }
    }
    return document;
}
