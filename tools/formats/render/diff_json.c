/* A diff as JSON. */
#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/check.h"
#include "tools/formats/render/diff.h"
#include "tools/formats/render/weight.h"

static void add_row(json_object *object, const char *key, const ux_range_t *row, double time)
{
    json_object *json = row != NULL ? ux_range_to_json(row) : NULL;
    if (json != NULL) {
        json_object_object_add(json, "estimated_seconds",
                               time >= 0 ? json_object_new_double(time) : NULL);
    }
    json_object_object_add(object, key, json);
}

static void add_fold(json_object *object, const ux_diff_t *diff, const ux_change_t *change)
{
    ux_json_add_strings(object, "calls", ux_change_calls(diff, change));
    ux_json_add_string(object, "also", ux_fold_text(diff->arena, change));
    ux_json_add_bool(object, "follows", change->follows);
    json_object *tables = ux_json_add_array(object, "tables");
    for (size_t i = 0; i < change->fold->count; i++) {
        const ux_folded_table_t *table = &change->fold->tables[i];
        json_object *item = ux_json_append_object(tables);
        ux_json_add_query(item, &table->query);
        ux_json_add_string(item, "machine", table->machine);
        ux_json_add_gpu_pairs(item, table->pairs != NULL ? *table->pairs : (ux_gpu_pairs_t){0});
    }
}

json_object *ux_change_to_json(const ux_diff_t *diff, const ux_change_t *change)
{
    const ux_table_t *table = ux_pair_subject(&change->tables);
    json_object *object = json_object_new_object();
    ux_json_add_query(object, &table->query);
    ux_json_add_string(object, "peer", ux_peer_names[table->peer]);
    ux_json_add_string(object, "title", table->title);
    ux_json_add_number(object, "min", change->rows.min);
    ux_json_add_size(object, "max", change->rows.max);
    ux_json_add_string(object, "severity", ux_impact_names[change->rows.severity]);
    ux_json_add_string(object, "summary", ux_change_summary(diff->arena, change));
    if (change->tables.before == NULL || change->tables.after == NULL) {
        ux_json_add_string(object, "only", change->tables.after == NULL ? "before" : "after");
    }
    add_row(object, "before", change->rows.before, change->before_time);
    add_row(object, "after", change->rows.after, change->after_time);
    ux_json_add_number(object, "estimated_at", ux_typical_size(&change->rows));
    ux_json_add_string(object, "cause", ux_causes_text(diff->arena, &change->causes));
    json_object *causes = ux_json_add_array(object, "causes");
    for (size_t i = 0; i < change->causes.count; i++) {
        json_object *cause = ux_json_append_object(causes);
        ux_json_add_string(cause, "kind", ux_factor_kind_names[change->causes.items[i].kind]);
        ux_json_add_string(cause, "name", change->causes.items[i].name);
        ux_json_add_string(cause, "text", change->causes.items[i].text);
    }
    ux_json_add_string(object, "effect", change->causes.effect);
    ux_json_add_string(object, "subject", ux_change_subject(diff, change));
    if (change->fold != NULL) {
        add_fold(object, diff, change);
    }
    if (diff->workload != NULL) {
        ux_json_add_weight(ux_json_add_object(object, "weight"), diff->workload, change->weight);
    }
    return object;
}

static void add_result(json_object *document, const char *key, const ux_result_t *result)
{
    json_object *object = ux_json_add_object(document, key);
    ux_json_add_string(object, "name", result->name);
    ux_json_add_release(object, &result->run.tables);
    ux_json_add_string(object, "basis", ux_basis_names[result->run.tables.basis]);
    ux_json_add_string(object, "ran_on", result->oracle);
    ux_json_add_string(object, "machine", result->run.machine.name);
    ux_json_add_string(object, "failure", result->failure);
}

json_object *ux_diff_to_json(const ux_diff_t *diff)
{
    json_object *document = json_object_new_object();
    const ux_strings_t inputs = ux_diff_inputs(diff);
    add_result(document, "before", diff->before);
    add_result(document, "after", diff->after);
    ux_json_add_strings(document, "inputs", inputs);
    ux_json_add_number(document, "tables_compared", diff->table_count);
    ux_json_add_number(document, "tables_left_out", diff->left_out);
    ux_json_add_number(document, "left_out_changing", diff->left_out_changing);
    json_object *changes = ux_json_add_array(document, "changes");
    for (size_t i = 0; i < diff->change_count; i++) {
        json_object_array_add(changes, ux_change_to_json(diff, &diff->changes[i]));
    }
    json_object *settings = ux_json_add_array(document, "settings");
    for (size_t i = 0; i < diff->setting_count; i++) {
        const ux_migration_t *migration = &diff->settings[i].migration;
        json_object *object = ux_json_append_object(settings);
        ux_json_add_string(object, "name", migration->assignment->name);
        ux_json_add_string(object, "value", migration->assignment->value);
        ux_json_add_string(object, "fate", ux_fate_names[migration->fate]);
        ux_json_add_string(object, "new_name", migration->new_name);
        ux_json_add_string(object, "severity", ux_impact_names[diff->settings[i].severity]);
        ux_json_add_string(object, "message", migration->message);
    }
    ux_json_add_bool(document, "fails", ux_diff_fails(diff));
    ux_json_add_strings(document, "notes", diff->notes);
    ux_json_add_string(document, "caveat", ux_diff_caveat);
    return document;
}
