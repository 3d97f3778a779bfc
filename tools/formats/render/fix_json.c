#include "tools/formats/render/fix.h"

#include "tools/formats/json/json.h"
#include "tools/formats/render/weight.h"

#include <string.h>

static void add_fix(json_object *object, const ux_plan_t *plan, const ux_fix_t *fix)
{
    json_object *changes = ux_json_add_array(object, "changes");
    for (size_t i = 0; fix != NULL && i < fix->changes.count; i++) {
        ux_arena_t arena = {0};
        const ux_remedy_t *remedy = fix->changes.items[i];
        json_object *change = ux_json_append_object(changes);
        /* Scripts know this one by the kind that it was first given. */
        const bool callers = strcmp(remedy->name, "visible-gpus") == 0;
        ux_json_add_string(change, "kind",
                           ux_remedy_kind_names[callers ? UX_REMEDY_CALLER : remedy->kind]);
        ux_json_add_string(change, "name", remedy->name);
        ux_json_add_string(change, "value", remedy->value);
        ux_json_add_string(change, "text", ux_remedy_text(&arena, remedy));
        ux_json_add_string(change, "side", ux_remedy_side(plan, remedy));
        ux_json_add_string(change, "purpose", remedy->purpose);
        ux_arena_free(&arena);
    }
    ux_json_add_string(object, "harm", fix != NULL ? fix->warning : NULL);
}

static void add_effect(json_object *object, const ux_fix_outcome_t *outcome,
                       const ux_side_effect_t *effect)
{
    const ux_scenario_t *scenario = &effect->watched->scenario;
    const ux_row_change_t *rows = &effect->rows;
    ux_json_add_string(object, "machine", scenario->local.machine->name);
    ux_json_add_string(object, "ucx", scenario->local.release->version);
    ux_json_add_string(object, "peer", ux_peer_names[scenario->peer]);
    ux_json_add_query(object, &effect->table->query);
    ux_json_add_number(object, "min", rows->min);
    ux_json_add_size(object, "max", rows->max);
    ux_json_add_bool(object, "in_scope", effect->in_scope);
    json_object_object_add(object, "before", rows->before ? ux_range_to_json(rows->before) : NULL);
    json_object_object_add(object, "after", rows->after ? ux_range_to_json(rows->after) : NULL);
    json_object_object_add(object, "estimated_time_ratio",
                           effect->slowdown > 0 ? json_object_new_double(effect->slowdown) : NULL);
    if (outcome->before.workload != NULL) {
        ux_json_add_weight(object, outcome->before.workload,
                           ux_side_effect_weight(outcome, effect));
    }
}

static void add_violations(ux_arena_t *arena, json_object *array, const ux_check_results_t *results)
{
    for (const ux_rule_result_t *result = results->rules;
         result < results->rules + results->policy->rule_count; result++) {
        for (size_t i = 0; i < result->breach_count; i++) {
            if (result->breaches[i].counts) {
                json_object_array_add(array,
                                      ux_breach_to_json(arena, results, &result->breaches[i]));
            }
        }
    }
}

json_object *ux_fix_to_json(ux_arena_t *arena, const ux_fix_outcome_t *outcome)
{
    const ux_fix_answer_t *answer = &outcome->answer;
    const ux_plan_t *plan = outcome->before.plan;
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "goal", outcome->before.policy->name);
    ux_json_add_string(document, "outcome",
                       outcome->before.tables == 0 ? "unchecked"
                       : !answer->needed           ? "holds"
                       : answer->fix_count > 0     ? "fixed"
                       : outcome->chosen != NULL   ? "partial"
                                                   : "none");
    add_fix(document, plan, outcome->chosen);
    ux_json_add_string(document, "upgrade", outcome->upgrade);
    if (answer->relief.changes.count > 0) {
        json_object *relief = ux_json_add_object(document, "relief");
        add_fix(relief, plan, &answer->relief);
        ux_json_add_real(relief, "estimated_speedup", answer->speedup);
    }
    ux_json_add_number(document, "tried", answer->tried);
    ux_json_add_check_scope(arena, document, &outcome->before);
    json_object *effects = ux_json_add_array(document, "effects");
    for (size_t i = 0; i < outcome->effects.count; i++) {
        add_effect(ux_json_append_object(effects), outcome, &outcome->effects.items[i]);
    }
    json_object *alternatives = ux_json_add_array(document, "alternatives");
    for (size_t i = 1; i < answer->fix_count; i++) {
        add_fix(ux_json_append_object(alternatives), plan, &answer->fixes[i]);
    }
    if (answer->fix_count == 0 && answer->rejected.changes.count > 0) {
        add_fix(ux_json_add_object(document, "rejected"), plan, &answer->rejected);
    }
    json_object *obstacles = ux_json_add_array(document, "obstacles");
    for (size_t i = 0; i < outcome->obstacles.count; i++) {
        const ux_transport_note_t *note = &outcome->obstacles.items[i];
        json_object *obstacle = ux_json_append_object(obstacles);
        ux_json_add_string(obstacle, "subject", note->transport);
        ux_json_add_string(obstacle, "cause", ux_cause_names[note->reason.cause]);
        ux_json_add_string(obstacle, "reason", note->reason.text);
    }
    add_violations(arena, ux_json_add_array(document, "violations"), &outcome->before);
    add_violations(arena, ux_json_add_array(document, "remaining"), &outcome->after);
    return document;
}
