#include "tools/formats/render/explanation.h"

#include "tools/formats/json/json.h"

static void add_time(json_object *object, const char *key, double seconds)
{
    json_object_object_add(object, key, seconds < 0 ? NULL : json_object_new_double(seconds));
}

json_object *ux_notes_to_json(const ux_transport_notes_t *notes)
{
    json_object *array = json_object_new_array();
    for (const ux_transport_note_t *note = notes->items; note < notes->items + notes->count;
         note++) {
        json_object *object = ux_json_append_object(array);
        const bool used = note->reason.text == NULL;
        ux_json_add_string(object, "transport", note->transport);
        ux_json_add_strings(object, "devices", (ux_strings_t){note->devices, note->device_count});
        ux_json_add_string(object, "protocol", note->protocol);
        ux_json_add_bool(object, "used", used);
        ux_json_add_string(object, "cause", used ? NULL : ux_cause_names[note->reason.cause]);
        ux_json_add_string(object, "reason", note->reason.text);
    }
    return array;
}

static json_object *lineup_to_json(const ux_lineup_t *lineup);

static json_object *contender_to_json(const ux_contender_t *contender)
{
    json_object *object = json_object_new_object();
    ux_json_add_string(object, "protocol", contender->protocol);
    ux_json_add_string(object, "verdict", ux_verdict_names[contender->verdict]);
    ux_json_add_string(object, "reason", contender->reason.text);
    ux_json_add_string(object, "cause", ux_cause_names[contender->reason.cause]);
    ux_json_add_string(object, "condition", contender->condition);
    ux_json_add_string(object, "description", contender->row.description);
    ux_json_add_string(object, "config", contender->row.config);
    ux_json_add_lanes(object, &contender->row.lanes);
    add_time(object, "estimated_seconds", contender->time);
    add_time(object, "unpenalised_seconds", contender->unpenalised);
    if (contender->wins) {
        json_object *wins = ux_json_add_object(object, "wins");
        ux_json_add_number(wins, "min", contender->wins_min);
        ux_json_add_size(wins, "max", contender->wins_max);
    } else {
        json_object_object_add(object, "wins", NULL);
    }
    json_object_object_add(object, "roots", ux_notes_to_json(&contender->roots));
    json_object_object_add(object, "nested", lineup_to_json(&contender->nested));
    return object;
}

static json_object *lineup_to_json(const ux_lineup_t *lineup)
{
    json_object *array = json_object_new_array();
    for (size_t i = 0; i < lineup->count; i++) {
        json_object_array_add(array, contender_to_json(&lineup->items[i]));
    }
    return array;
}

json_object *ux_trail_to_json(const ux_trail_t *trail)
{
    json_object *object = contender_to_json(trail->steps[trail->length - 1]);
    json_object *within = ux_json_add_array(object, "within");
    for (size_t i = 0; i + 1 < trail->length; i++) {
        json_object_array_add(within, ux_json_string(trail->steps[i]->protocol));
    }
    return object;
}

static json_object *winner_to_json(const ux_explanation_t *explanation)
{
    json_object *object = ux_range_to_json(ux_table_find(explanation->table, explanation->size));
    add_time(object, "estimated_seconds", explanation->winner->time);
    add_time(object, "unpenalised_seconds", explanation->unpenalised);
    json_object_object_add(object, "penalty_seconds", json_object_new_double(explanation->penalty));
    json_object *terms = ux_json_add_array(object, "terms");
    for (size_t i = 0; i < explanation->term_count; i++) {
        json_object *term = ux_json_append_object(terms);
        ux_json_add_string(term, "name", explanation->terms[i].name);
        json_object_object_add(term, "seconds", json_object_new_double(explanation->terms[i].time));
    }
    return object;
}

void ux_json_add_explanation(ux_arena_t *arena, json_object *object,
                             const ux_explanation_t *explanation)
{
    const ux_transport_notes_t obstacles = ux_explain_obstacles(arena, explanation);
    ux_json_add_query(object, &explanation->table->query);
    ux_json_add_string(object, "title", explanation->table->title);
    ux_json_add_number(object, "size", explanation->size);
    json_object_object_add(object, "selected",
                           explanation->winner != NULL ? winner_to_json(explanation) : NULL);
    json_object_object_add(object, "candidates", lineup_to_json(&explanation->lineup));
    json_object_object_add(object, "transports", ux_notes_to_json(&explanation->transports));
    json_object_object_add(object, "obstacles", ux_notes_to_json(&obstacles));
    ux_json_add_strings(
        object, "remarks",
        (ux_strings_t){(const char **)explanation->remarks, explanation->remark_count});
}
