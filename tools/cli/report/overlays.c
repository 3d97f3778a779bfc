#include "tools/cli/report/overlays.h"

#include "policies/checks/judge.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/weight.h"

ux_weight_t ux_overlay_weigh(const ux_report_t *report, const ux_part_t *part,
                             const ux_table_t *table, uint64_t min, uint64_t max)
{
    if (part) {
        return ux_part_weigh(part, &table->query, min, max);
    }
    return report->workload ? ux_workload_weigh(report->workload, table, min, max)
                            : (ux_weight_t){0};
}

/* A measurement names only its operation and memory, so its run must have just one such table. */
static bool belongs_to(const ux_run_t *run, const ux_run_measurement_t *item,
                       const ux_table_t *table)
{
    bool found = false;
    for (size_t i = 0; i < run->tables.table_count; i++) {
        const ux_table_t *own = &run->tables.tables[i];
        if (own->query.op == item->op && own->query.mem == item->mem) {
            found = own->peer == table->peer && ux_query_order(&own->query, &table->query) == 0;
            if (!found) {
                break;
            }
        }
    }
    return found;
}

uint64_t ux_overlay_reach(const ux_report_t *report, const ux_part_t *part, const ux_table_t *table)
{
    uint64_t reach = 1;
    while (reach < UX_SIZE_INF / 2 &&
           ux_overlay_weigh(report, part, table, reach + 1, UX_SIZE_INF).calls > 0) {
        reach *= 2;
    }
    for (size_t i = 0; report->measured && i < report->measured->measurement_count; i++) {
        const ux_run_measurement_t *item = &report->measured->measurements[i];
        reach = belongs_to(report->measured, item, table) ? UX_MAX(reach, item->size) : reach;
    }
    return reach;
}

void ux_json_add_calls(const ux_report_t *report, const ux_part_t *part, const ux_table_t *table,
                       const ux_samples_t *samples, json_object *picture)
{
    json_object *bins = ux_json_add_array(picture, "calls");
    for (size_t i = 0; report->workload && i < samples->count; i++) {
        const uint64_t min = samples->sizes[i];
        const uint64_t max = i + 1 < samples->count ? samples->sizes[i + 1] - 1 : UX_SIZE_INF;
        const ux_weight_t weight = ux_overlay_weigh(report, part, table, min, max);
        if (weight.calls > 0) {
            json_object *bin = ux_json_append_object(bins);
            ux_json_add_number(bin, "min", min);
            ux_json_add_size(bin, "max", max);
            ux_json_add_weight(bin, report->workload, weight);
        }
    }
}

size_t ux_json_add_measured(const ux_report_t *report, const ux_table_t *table,
                            json_object *picture)
{
    json_object *points = ux_json_add_array(picture, "measured");
    for (size_t i = 0; report->measured && i < report->measured->measurement_count; i++) {
        const ux_run_measurement_t *item = &report->measured->measurements[i];
        if (belongs_to(report->measured, item, table)) {
            json_object *point = ux_json_append_object(points);
            ux_json_add_number(point, "size", item->size);
            ux_json_add_string(point, "stage", item->stage);
            ux_json_add_string(point, "protocol", item->protocol);
            ux_json_add_string(point, "settings", item->settings);
            ux_json_add_real(point, "seconds", item->seconds);
            ux_json_add_real(point, "low", item->low);
            ux_json_add_real(point, "high", item->high);
        }
    }
    return json_object_array_length(points);
}

void ux_json_add_violations(const ux_report_t *report, const ux_result_t *result,
                            const ux_table_t *table, json_object *object)
{
    ux_subject_t subject = {result->scenario, result->run.tables, result->failure};
    subject.tables.tables = table;
    subject.tables.table_count = 1;
    json_object *array = ux_json_add_array(object, "violations");
    const ux_judgement_t found = report->policy
                                     ? ux_policy_judge(report->arena, report->policy, &subject)
                                     : (ux_judgement_t){0};
    for (size_t i = 0; i < found.violation_count; i++) {
        const ux_violation_t *violation = &found.violations[i];
        json_object *item = ux_json_append_object(array);
        ux_json_add_string(item, "rule", violation->rule->name);
        ux_json_add_string(item, "severity", ux_severity_names[violation->rule->severity]);
        ux_json_add_number(item, "min", violation->min);
        ux_json_add_size(item, "max", violation->max);
        ux_json_add_string(item, "problem", violation->offence.problem);
        ux_json_add_string(item, "excuse", violation->excuse);
    }
}
