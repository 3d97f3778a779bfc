/* docs/store.md describes the form. */
#include "tools/formats/spec/json.h"

#include "engine/base/each.h"
#include "policies/spec/deployment.h"
#include "policies/spec/resolve.h"
#include "tools/formats/json/json.h"
#include "tools/formats/json/reader.h"
#include "tools/formats/machine/machines.h"
#include "tools/formats/spec/load.h"

#include <string.h>

enum {
    FORMAT_VERSION = 1
};

static json_object *layer_to_json(const ux_gathered_t *layer)
{
    json_object *object = json_object_new_object();
    json_object *settings = ux_json_add_array(object, "settings");
    for (size_t i = 0; i < layer->count; i++) {
        json_object *item = ux_json_append_object(settings);
        ux_json_add_string(item, "name", layer->items[i].name);
        ux_json_add_string(item, "value", layer->items[i].value);
        ux_json_add_string(item, "origin", ux_origin_names[layer->items[i].origin]);
        ux_json_add_string(item, "place", layer->items[i].place);
    }
    ux_json_add_strings(object, "removed", layer->removed);
    json_object *notes = ux_json_add_array(object, "notes");
    for (size_t i = 0; i < layer->note_count; i++) {
        json_object_array_add(notes, ux_json_string(layer->notes[i].message));
    }
    if (layer->conf_text != NULL) {
        ux_json_add_string(object, "conf", layer->conf_text);
    }
    if (layer->is_process) {
        ux_json_add_bool(object, "process", true);
    }
    if (layer->is_image) {
        ux_json_add_bool(object, "image", true);
    }
    if (layer->peer != NULL) {
        json_object_object_add(object, "peer", layer_to_json(layer->peer));
    }
    return object;
}

/* The place of each note that is a doubt, and "" for any other. Most files have none. */
static void add_doubts(ux_arena_t *arena, json_object *content, const ux_spec_t *spec,
                       const ux_gathered_t *layer)
{
    ux_strings_t places = {0};
    bool any = false;
    UX_FOR_EACH (note, layer->notes, layer->note_count) {
        const bool open = ux_note_is_doubt(arena, spec, layer, note);
        ux_strings_add(arena, &places, open ? note->doubt : "");
        any |= open;
    }
    if (any) {
        ux_json_add_strings(content, "doubts", places);
    }
}

/* Without the text of the line, which may also hold a password. */
static void add_citation(json_object *object, const ux_citation_t *citation)
{
    json_object *from = json_object_new_object();
    json_object_object_add(object, "from", from);
    ux_json_add_string(from, "file", citation->file);
    ux_json_add_number(from, "line", citation->line);
    ux_json_add_string(from, "side", citation->side);
    ux_json_add_bool(from, "of_peer", citation->of_peer);
    ux_json_add_string(from, "why", citation->why);
}

static ux_status_t read_citation(ux_arena_t *arena, json_object *from, ux_term_t *term,
                                 ux_error_t *error)
{
    ux_json_reader_t reader = {from, error, UX_OK};
    ux_citation_t *citation = UX_NEW(arena, ux_citation_t);
    citation->file = ux_json_copy_text(arena, ux_read_required(&reader, "file", json_type_string));
    citation->line = (unsigned)ux_read_number(&reader, "line", UINT32_MAX, 0);
    citation->side = ux_json_copy_text(arena, ux_read_optional(&reader, "side", json_type_string));
    citation->of_peer = ux_read_bool(&reader, "of_peer");
    citation->why = ux_json_copy_text(arena, ux_read_required(&reader, "why", json_type_string));
    term->citation = citation;
    return reader.status;
}

static void add_term(ux_arena_t *arena, json_object *array, const ux_spec_t *spec,
                     const ux_spec_field_t *field, const ux_term_t *term)
{
    json_object *object = ux_json_append_object(array);
    ux_json_add_string(object, "value", ux_term_spelling(arena, field, term));
    ux_json_add_string(object, "origin", ux_provenance_names[term->provenance]);
    if (term->citation != NULL) {
        add_citation(object, term->citation);
    }
    if (field->kind == UX_TERM_MACHINE) {
        json_object_object_add(object, "content", ux_machine_to_json(term->machine->machine));
    } else if (field->kind == UX_TERM_SETTINGS) {
        json_object *content = layer_to_json(term->settings);
        add_doubts(arena, content, spec, term->settings);
        json_object_object_add(object, "content", content);
    } else if (term->document != NULL) {
        ux_json_add_string(object, "content", term->document);
    }
}

json_object *ux_spec_to_json(ux_arena_t *arena, const ux_spec_t *spec,
                             const ux_scenario_t *scenario)
{
    const ux_spec_t pinned = ux_spec_pinned(arena, spec, scenario);
    json_object *object = json_object_new_object();
    ux_json_add_number(object, "version", FORMAT_VERSION);
    UX_FOR_EACH_FIELD (field) {
        const ux_terms_t terms = ux_spec_get(&pinned, field);
        json_object *array = terms.count > 0 ? ux_json_add_array(object, field->name) : NULL;
        for (size_t i = 0; i < terms.count; i++) {
            add_term(arena, array, spec, field, &terms.items[i]);
        }
    }
    return object;
}

ux_status_t ux_assignments_from_json(ux_arena_t *arena, json_object *array, ux_gathered_t *gathered,
                                     ux_error_t *error)
{
    for (size_t i = 0; i < ux_json_length(array); i++) {
        ux_json_reader_t reader = {json_object_array_get_idx(array, i), error, UX_OK};
        ux_assignment_t *item = UX_APPEND(arena, gathered->items, gathered->count);
        item->name = ux_json_copy_text(arena, ux_read_required(&reader, "name", json_type_string));
        item->value =
            ux_json_copy_text(arena, ux_read_required(&reader, "value", json_type_string));
        item->origin = ux_read_name(&reader, "origin", ux_origin_names, UX_ORIGIN_DEFAULT);
        item->place =
            ux_json_copy_text(arena, ux_read_optional(&reader, "place", json_type_string));
        UX_TRY(reader.status);
    }
    return UX_OK;
}

static ux_status_t read_layer(ux_arena_t *arena, json_object *content, ux_term_t *term,
                              ux_error_t *error)
{
    ux_json_reader_t reader = {content, error, UX_OK};
    ux_gathered_t *layer = UX_NEW(arena, ux_gathered_t);
    json_object *settings = ux_read_required(&reader, "settings", json_type_array);
    const ux_strings_t notes = ux_read_strings(arena, &reader, "notes");
    const ux_strings_t doubts = ux_read_strings(arena, &reader, "doubts");
    for (size_t i = 0; i < notes.count; i++) {
        const bool open = i < doubts.count && *doubts.items[i] != '\0';
        *UX_APPEND(arena, layer->notes, layer->note_count) =
            (ux_settings_note_t){.message = notes.items[i], .doubt = open ? doubts.items[i] : NULL};
    }
    layer->removed = ux_read_strings(arena, &reader, "removed");
    layer->conf_text =
        ux_json_copy_text(arena, ux_read_optional(&reader, "conf", json_type_string));
    layer->conf_name = term->text;
    layer->is_process = ux_read_bool(&reader, "process");
    layer->is_image = ux_read_bool(&reader, "image");
    json_object *peer = ux_read_optional(&reader, "peer", json_type_object);
    if (peer != NULL) {
        UX_TRY(read_layer(arena, peer, term, error));
        layer->peer = term->settings;
    }
    term->settings = layer;
    UX_TRY(reader.status);
    return ux_assignments_from_json(arena, settings, layer, error);
}

typedef struct spec_reader {
    ux_arena_t *arena;
    ux_machine_finder_t *find;
    void *user;
    ux_error_t *error;
} spec_reader_t;

static ux_status_t read_machine(const spec_reader_t *reader, json_object *content, ux_term_t *term)
{
    const ux_machine_t *machine;
    if (reader->find != NULL && json_object_is_type(content, json_type_string)) {
        machine = reader->find(json_object_get_string(content), reader->user);
    } else {
        ux_machine_t *read;
        UX_TRY(ux_machine_from_json(reader->arena, term->text, content, &read, reader->error));
        machine = read;
    }
    if (machine == NULL) {
        return ux_fail(reader->error, UX_BAD_INPUT,
                       "\"content\" must be the id of an earlier line");
    }
    term->machine = ux_term_machine(reader->arena, term->provenance, machine).items->machine;
    return UX_OK;
}

static ux_status_t read_term(const spec_reader_t *outer, const ux_spec_field_t *field,
                             json_object *object, ux_terms_t *own)
{
    ux_arena_t *arena = outer->arena;
    ux_error_t *error = outer->error;
    ux_json_reader_t reader = {object, error, UX_OK};
    ux_term_t term = {
        .provenance = ux_read_name(&reader, "origin", ux_provenance_names, UX_GIVEN),
        .text = ux_json_copy_text(arena, ux_read_required(&reader, "value", json_type_string))};
    UX_TRY(reader.status);
    json_object *content = json_object_object_get(object, "content");
    if (field->kind == UX_TERM_MACHINE) {
        UX_TRY(read_machine(outer, content, &term));
    } else if (field->kind == UX_TERM_SETTINGS) {
        UX_TRY(read_layer(arena, content, &term, error));
    } else if (field->kind == UX_TERM_PRESET && strcmp(term.text, "none") == 0) {
        term.preset = NULL;
    } else if (field->kind == UX_TERM_PRESET || field->kind == UX_TERM_OVERLAY) {
        content = ux_read_required(&reader, "content", json_type_string);
        UX_TRY(reader.status);
        UX_TRY(ux_term_from_document(arena, field, term.text, json_object_get_string(content),
                                     &term, error));
    } else {
        ux_terms_t parsed = {0};
        UX_TRY(ux_terms_parse(arena, field, "value", term.text, &parsed, error));
        if (parsed.count != 1) {
            return ux_fail(error, UX_BAD_INPUT, "'%.80s' is a list, and a term has one value",
                           term.text);
        }
        term = *ux_terms_known_as(arena, parsed, term.provenance).items;
    }
    json_object *from = json_object_object_get(object, "from");
    UX_TRY(from != NULL ? read_citation(arena, from, &term, error) : UX_OK);
    ux_terms_add(arena, own, term);
    return UX_OK;
}

/* A pinned spec has no topology and no install, so a file can never make one be read or run. */
static const ux_spec_field_t *stored_field(const char *name)
{
    UX_FOR_EACH_FIELD (field) {
        if (strcmp(field->name, name) == 0 && !field->live && field->kind != UX_TERM_TOPOLOGY) {
            return field;
        }
    }
    return NULL;
}

ux_status_t ux_spec_from_json(ux_arena_t *arena, json_object *json, ux_machine_finder_t *find,
                              void *user, ux_spec_t *spec, ux_error_t *error)
{
    const spec_reader_t outer = {arena, find, user, error};
    ux_json_reader_t reader = {json, error, UX_OK};
    const uint64_t version = ux_read_number(&reader, "version", UINT32_MAX, 0);
    if (version != FORMAT_VERSION) {
        return ux_fail(error, UX_BAD_INPUT, "spec: %s",
                       version > FORMAT_VERSION ? "a newer ucxplain wrote it"
                                                : "it must be an object with a \"version\"");
    }
    *spec = (ux_spec_t){0};
    json_object_object_foreach (json, name, array) {
        const ux_spec_field_t *field = stored_field(name);
        if (strcmp(name, "version") == 0) {
            continue;
        }
        /* To skip it would give a confident answer to another question. */
        if (field == NULL || !json_object_is_type(array, json_type_array)) {
            return ux_fail(error, UX_BAD_INPUT, "spec: '%.80s' is %s", name,
                           field == NULL ? "no field that this ucxplain knows" : "not a list");
        }
        ux_terms_t terms = {0};
        for (size_t i = 0; i < ux_json_length(array); i++) {
            if (read_term(&outer, field, json_object_array_get_idx(array, i), &terms) != UX_OK) {
                return ux_fail_at(error, ux_format(arena, "spec: %s", name));
            }
        }
        ux_spec_put(spec, field, terms);
    }
    return UX_OK;
}
