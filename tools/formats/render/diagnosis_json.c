#include "tools/formats/json/json.h"
#include "tools/formats/render/diagnosis.h"

static void add_causes(json_object *array, const ux_diagnosis_finding_t *finding)
{
    for (size_t i = 0; i < finding->suspect_count; i++) {
        const ux_suspect_t *suspect = &finding->suspects[i];
        json_object *item = ux_json_append_object(array);
        ux_json_add_string(item, "key", suspect->culprit.key);
        ux_json_add_string(item, "text", suspect->culprit.text);
        ux_json_add_bool(item, "exact", suspect->match == UX_MATCH_EXACT);
        ux_json_add_bool(item, "guessed", suspect->culprit.guessed);
        ux_json_add_string(item, "sign", suspect->culprit.sign);
        ux_json_add_string(item, "fix", suspect->culprit.advice);
    }
}

static void add_finding(json_object *item, const ux_diagnosis_finding_t *finding)
{
    ux_json_add_string(item, "severity", ux_severity_names[finding->severity]);
    ux_json_add_string(item, "summary", finding->summary);
    ux_json_add_string(item, "cause", finding->cause);
    ux_json_add_string(item, "fix", finding->fix);
    ux_json_add_string(item, "reason", finding->reason);
    ux_json_add_string(item, "match", ux_match_names[finding->match]);
    ux_json_add_string(item, "fit", ux_match_text(finding->match));
    ux_json_add_string(item, "test", finding->test);
    add_causes(ux_json_add_array(item, "causes"), finding);
    json_object *lines = ux_json_add_array(item, "evidence");
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const ux_evidence_t *evidence = &finding->evidence[i];
        json_object *line = ux_json_append_object(lines);
        ux_json_add_string(line, "file", evidence->file);
        ux_json_add_size(line, "line", evidence->file != NULL ? evidence->line : UX_SIZE_INF);
        ux_json_add_string(line, "text", evidence->text);
    }
}

json_object *ux_diagnosis_to_json(const ux_diagnosis_t *diagnosis, const ux_filing_t *filing)
{
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "verdict", diagnosis->verdict);
    json_object *files = ux_json_add_array(document, "files");
    for (size_t i = 0; i < filing->count; i++) {
        json_object *item = ux_json_append_object(files);
        ux_json_add_string(item, "file", filing->items[i].name);
        ux_json_add_string(item, "kind", filing->items[i].kind);
        ux_json_add_string(item, "taken_for", filing->items[i].taken_for);
    }
    json_object *findings = ux_json_add_array(document, "findings");
    for (size_t i = 0; i < diagnosis->finding_count; i++) {
        add_finding(ux_json_append_object(findings), &diagnosis->findings[i]);
    }
    ux_json_add_strings(document, "assumed", diagnosis->assumed);
    ux_json_add_number(document, "tables_judged", diagnosis->tables);
    ux_json_add_number(document, "jobs_tried", diagnosis->jobs_tried);
    return document;
}
