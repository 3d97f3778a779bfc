/* Written an item at a time, since json-c's objects take many times the memory of the log's. */
#include "tools/formats/render/log.h"

#include "tools/formats/json/json.h"
#include "tools/formats/json/json_stream.h"

#define NAMES_LISTED 1024

static void add_processes(json_object *object, const ux_log_t *log, const ux_bitmap_t *processes)
{
    ux_json_add_number(object, "process_count", processes->count);
    json_object *names = ux_json_add_array(object, "processes");
    for (size_t i = 0; json_object_array_length(names) < NAMES_LISTED &&
                       (i = ux_bitmap_next(processes, i)) != SIZE_MAX;
         i++) {
        json_object_array_add(names, ux_json_string(log->processes[i]));
    }
}

static void add_place(json_object *object, const ux_log_place_t *place)
{
    ux_json_add_string(object, "file", place->file);
    ux_json_add_number(object, "line", place->line);
}

static void add_sightings(json_object *object, const ux_log_t *log, const ux_sightings_t *seen)
{
    add_place(object, &seen->first);
    ux_json_add_number(object, "times", seen->times);
    add_processes(object, log, &seen->processes);
}

static json_object *head_to_json(const ux_log_t *log)
{
    static const char *const totals[] = {
        [UX_PROBLEM_TORN] = "torn_lines", [UX_PROBLEM_ORPHAN] = "orphan_rows"};
    static const char *const kinds[] = {[UX_PROBLEM_TORN] = "torn", [UX_PROBLEM_ORPHAN] = "orphan"};
    json_object *head = json_object_new_object();
    ux_json_add_string(head, "ucx", log->tables.ucx);
    ux_json_add_string(head, "basis", ux_basis_names[log->tables.basis]);
    ux_json_add_number(head, "lines", log->line_count);
    ux_json_add_number(head, "process_count", log->speakers.count);
    for (ux_problem_kind_t kind = 0; kind < UX_PROBLEM_KIND_COUNT; kind++) {
        ux_json_add_number(head, totals[kind], log->problem_totals[kind]);
    }
    json_object *damage = ux_json_add_array(head, "damage");
    for (size_t i = 0; i < log->problem_count; i++) {
        json_object *item = ux_json_append_object(damage);
        ux_json_add_string(item, "kind", kinds[log->problems[i].kind]);
        add_place(item, &log->problems[i].place);
    }
    if (!ux_log_has_rows(log)) {
        ux_json_add_string(head, "advice", ux_log_advice);
    }
    return head;
}

static void print_settings(ux_json_stream_t *json, const ux_log_t *log)
{
    ux_arena_t arena = {0};
    size_t count;
    const ux_assignment_t *settings = ux_log_settings(&arena, log, UX_ANY_PROCESS, &count);
    for (size_t i = 0; i < count; i++) {
        json_object *item = json_object_new_object();
        ux_json_add_string(item, "name", settings[i].name);
        ux_json_add_string(item, "value", settings[i].value);
        ux_json_stream_item(json, item);
    }
    ux_arena_free(&arena);
}

static void print_messages(ux_json_stream_t *json, const ux_log_t *log)
{
    static const char *const kinds[UX_NOTE_KIND_COUNT] = {"release", "settings", "lanes",
                                                          "no-protocol", "no-transport"};
    for (size_t i = 0; i < log->note_count; i++) {
        json_object *item = json_object_new_object();
        ux_json_add_string(item, "kind", kinds[log->notes[i].kind]);
        ux_json_add_string(item, "text", log->notes[i].text);
        add_sightings(item, log, &log->notes[i].seen);
        ux_json_stream_item(json, item);
    }
}

static void print_triage(ux_json_stream_t *json, const ux_log_t *log, const ux_triage_t *triage)
{
    ux_json_stream_next(json, "concerns");
    for (size_t i = 0; i < triage->concern_count; i++) {
        const ux_concern_t *concern = &triage->concerns[i];
        json_object *item = json_object_new_object();
        ux_json_add_string(item, "kind", ux_concern_names[concern->kind]);
        ux_json_add_number(item, "table", concern->table);
        ux_json_add_string(item, "op", ux_op_names[log->tables.tables[concern->table].query.op]);
        ux_json_add_number(item, "min", concern->min);
        ux_json_add_size(item, "max", concern->max);
        ux_json_stream_item(json, item);
    }
    ux_json_stream_next(json, "odd_ranks");
    for (size_t i = 0; i < triage->oddity_count; i++) {
        json_object *item = json_object_new_object();
        ux_json_add_number(item, "table", triage->oddities[i].table);
        ux_json_add_number(item, "usual_table", triage->oddities[i].usual);
        add_processes(item, log, &triage->oddities[i].processes);
        ux_json_stream_item(json, item);
    }
}

static json_object *table_to_json(const ux_log_t *log, size_t number, ux_traffic_t traffic)
{
    const ux_log_origin_t *origin = &log->origins[number];
    json_object *table = ux_table_to_json(&log->tables.tables[number]);
    json_object *ranges = json_object_object_get(table, "ranges");
    for (size_t i = 0; origin->uses != NULL && i < json_object_array_length(ranges); i++) {
        ux_json_add_number(json_object_array_get_idx(ranges, i), "count", origin->uses[i]);
    }
    ux_json_add_string(table, "traffic", ux_traffic_names[traffic]);
    add_sightings(table, log, &origin->seen);
    return table;
}

void ux_print_log_json(FILE *stream, const ux_log_t *log, const ux_triage_t *triage)
{
    ux_json_stream_t json = {.file = stream};
    ux_json_stream_open(&json, head_to_json(log), "settings");
    print_settings(&json, log);
    ux_json_stream_next(&json, "messages");
    print_messages(&json, log);
    print_triage(&json, log, triage);
    ux_json_stream_next(&json, "tables");
    for (size_t i = 0; i < log->tables.table_count; i++) {
        ux_json_stream_item(&json, table_to_json(log, i, triage->traffic[i]));
    }
    ux_json_stream_close(&json);
}
