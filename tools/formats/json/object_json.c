#include "tools/formats/json/object_json.h"

#include "engine/base/strings.h"
#include "engine/base/vocabulary.h"
#include "tools/formats/json/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Numbers from 2^53 are strings, so that they survive tools that read each number as a double. */
static json_object *value_to_json(ux_arena_t *arena, const ux_field_t *field, const void *object)
{
    const char *text = ux_field_text(arena, field, object);
    switch (field->type) {
    case UX_FIELD_WHOLE:
        return strtod(text, NULL) < 0x1p53 ? json_object_new_int64(strtoll(text, NULL, 10))
                                           : ux_json_string(text);
    case UX_FIELD_REAL:
        return isfinite(strtod(text, NULL)) ? json_object_new_double_s(strtod(text, NULL), text)
                                            : ux_json_string(text);
    case UX_FIELD_BOOL:
    case UX_FIELD_INT:
    case UX_FIELD_UNSIGNED:
    case UX_FIELD_DOUBLE:
        return json_tokener_parse(text);
    default:
        return ux_json_string(text);
    }
}

static void add_facts(ux_arena_t *arena, const ux_schema_t *schema, const void *object,
                      json_object *json)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const ux_field_t *field = &schema->fields[i];
        if (field->type == UX_FIELD_OBJECT) {
            json_object *inner = ux_json_add_object(json, field->name);
            add_facts(arena, field->schema, (const char *)object + field->offset, inner);
            if (json_object_object_length(inner) == 0) {
                json_object_object_del(json, field->name);
            }
        } else if (field->schema != NULL) {
            const size_t count = ux_list_count(field, object);
            json_object *items = count != 0 ? ux_json_add_array(json, field->name) : NULL;
            for (size_t item = 0; item < count; item++) {
                add_facts(arena, field->schema, ux_list_item(field, object, item),
                          ux_json_append_object(items));
            }
        } else if (!ux_field_is_default(arena, field, object)) {
            json_object_object_add(json, field->name, value_to_json(arena, field, object));
        }
    }
}

void ux_object_to_json(const ux_schema_t *schema, const void *object, json_object *json)
{
    ux_arena_t scratch = {0};
    add_facts(&scratch, schema, object, json);
    ux_arena_free(&scratch);
}

typedef struct fact_reader {
    ux_arena_t *arena;
    ux_error_t *error;
    const char *index; /* what "{i}" stands for inside "each"; NULL elsewhere */
    const json_object *top;
    const char *const *other_keys; /* that the top object may have */
} fact_reader_t;

static ux_status_t read_object(const fact_reader_t *reader, const char *place,
                               const ux_schema_t *schema, json_object *json, void *object);

ux_status_t ux_json_refuse(const char *place, const char *expected, json_object *found,
                           ux_error_t *error)
{
    ux_fail(error, UX_BAD_INPUT, "expected %s, not %.60s", expected,
            json_object_to_json_string_ext(found, JSON_C_TO_STRING_NOSLASHESCAPE));
    return ux_fail_at(error, place);
}

static bool is_scalar(json_object *json)
{
    return json != NULL && !json_object_is_type(json, json_type_object) &&
           !json_object_is_type(json, json_type_array) &&
           (!json_object_is_type(json, json_type_string) ||
            strlen(json_object_get_string(json)) == (size_t)json_object_get_string_len(json));
}

static const char *with_index(const fact_reader_t *reader, const char *text)
{
    static const char mark[] = "{i}";
    if (reader->index == NULL || strstr(text, mark) == NULL) {
        return text;
    }
    ux_strings_t pieces = {0};
    for (const char *at; (at = strstr(text, mark)) != NULL; text = at + strlen(mark)) {
        ux_strings_add(reader->arena, &pieces, ux_strndup(reader->arena, text, at - text));
    }
    ux_strings_add(reader->arena, &pieces, text);
    return ux_strings_join(reader->arena, &pieces, reader->index);
}

static ux_status_t read_value(const fact_reader_t *reader, const char *place,
                              const ux_field_t *field, json_object *json, void *object)
{
    const bool is_list = json_object_is_type(json, json_type_array) &&
                         (field->type == UX_FIELD_FLAGS || field->type == UX_FIELD_NUMBERS);
    const bool is_text = field->type == UX_FIELD_STRING || field->type == UX_FIELD_NOTE;
    ux_strings_t items = {0};
    for (size_t i = 0; i < (is_list ? json_object_array_length(json) : 1); i++) {
        json_object *item = is_list ? json_object_array_get_idx(json, i) : json;
        if (!is_scalar(item) || (is_text && !json_object_is_type(item, json_type_string))) {
            return ux_json_refuse(place, is_text ? "text" : "one value", item, reader->error);
        }
        ux_strings_add(reader->arena, &items, json_object_get_string(item));
    }
    const char *text = with_index(reader, ux_strings_join(reader->arena, &items, ","));
    return ux_field_parse(reader->arena, field, object, text, reader->error) == UX_OK
               ? UX_OK
               : ux_fail_at(reader->error, place);
}

/* A list in either form: an array, or {"each": shared facts, "items": array or "count": N}. */
typedef struct list_form {
    json_object *each, *items;
    size_t count;
} list_form_t;

static ux_status_t read_list_form(const fact_reader_t *reader, const char *place, json_object *json,
                                  list_form_t *form)
{
    json_object *count = NULL;
    if (json_object_is_type(json, json_type_object)) {
        const int known = json_object_object_get_ex(json, "each", &form->each) +
                          json_object_object_get_ex(json, "items", &form->items) +
                          json_object_object_get_ex(json, "count", &count);
        if (known != json_object_object_length(json) || (count == NULL) == (form->items == NULL)) {
            return ux_json_refuse(place, "a list, or \"each\" with either \"items\" or \"count\"",
                                  json, reader->error);
        }
    } else {
        form->items = json;
    }
    if (count != NULL) {
        form->count = json_object_get_uint64(count);
        return json_object_is_type(count, json_type_int) && json_object_get_int64(count) >= 0
                   ? UX_OK
                   : ux_json_refuse(place, "a count of 0 or more", count, reader->error);
    }
    if (!json_object_is_type(form->items, json_type_array)) {
        return ux_json_refuse(place, "a list", form->items, reader->error);
    }
    form->count = json_object_array_length(form->items);
    return UX_OK;
}

static ux_status_t check_complete(const fact_reader_t *reader, const char *place,
                                  const ux_schema_t *schema, const void *object)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const ux_field_t *field = &schema->fields[i];
        if (field->schema == NULL && field->initial == NULL &&
            *ux_field_text(reader->arena, field, object) == '\0') {
            return ux_fail(reader->error, UX_BAD_INPUT, "%s: \"%s\" is missing", place,
                           field->name);
        }
    }
    return UX_OK;
}

static ux_status_t read_list(const fact_reader_t *reader, const char *place,
                             const ux_field_t *field, json_object *json, void *object)
{
    ux_arena_t *arena = reader->arena;
    list_form_t form = {0};
    UX_TRY(read_list_form(reader, place, json, &form));
    if ((double)form.count > field->max) {
        return ux_fail(reader->error, UX_BAD_INPUT, "%s: %zu are more than the limit of %.0f",
                       place, form.count, field->max);
    }
    const bool in_place = field->type == UX_FIELD_ARRAY;
    if (in_place && (double)form.count < field->max) {
        return ux_json_refuse(place, ux_format(arena, "a list of %.0f", field->max), json,
                              reader->error);
    }
    char *items = in_place ? (char *)object + field->offset
                           : ux_alloc(arena, form.count, field->schema->size);
    for (size_t i = 0; i < form.count; i++) {
        void *item = items + i * field->schema->size;
        const fact_reader_t numbered = {arena, reader->error, .index = ux_format(arena, "%zu", i)};
        const char *item_place = ux_fact_name(arena, place, numbered.index);
        ux_object_init(arena, field->schema, item);
        if (form.each != NULL) {
            UX_TRY(read_object(&numbered, ux_fact_name(arena, place, "each"), field->schema,
                               form.each, item));
        }
        if (form.items != NULL) {
            UX_TRY(read_object(reader, item_place, field->schema,
                               json_object_array_get_idx(form.items, i), item));
        }
        UX_TRY(check_complete(reader, item_place, field->schema, item));
    }
    if (!in_place) {
        ux_list_assign(field, object, items, form.count);
    }
    return UX_OK;
}

static ux_status_t read_object(const fact_reader_t *reader, const char *place,
                               const ux_schema_t *schema, json_object *json, void *object)
{
    if (!json_object_is_type(json, json_type_object)) {
        return ux_json_refuse(place, "an object", json, reader->error);
    }
    json_object_object_foreach (json, key, value) {
        const ux_field_t *field = ux_field_find(schema, key);
        const char *inner = ux_fact_name(reader->arena, place, key);
        if (field == NULL) {
            if (json != reader->top || reader->other_keys == NULL ||
                ux_name_index(reader->other_keys, key) < 0) {
                ux_refuse_fact(reader->arena, schema, key, reader->error);
                return ux_fail_at(reader->error, place);
            }
        } else if (field->type == UX_FIELD_OBJECT) {
            UX_TRY(
                read_object(reader, inner, field->schema, value, (char *)object + field->offset));
        } else if (field->schema != NULL) {
            UX_TRY(read_list(reader, inner, field, value, object));
        } else {
            UX_TRY(read_value(reader, inner, field, value, object));
        }
    }
    return UX_OK;
}

ux_status_t ux_object_from_json(ux_arena_t *arena, const ux_schema_t *schema, json_object *json,
                                const char *place, const char *const *other_keys, void *object,
                                ux_error_t *error)
{
    return read_object(&(fact_reader_t){arena, error, .top = json, .other_keys = other_keys}, place,
                       schema, json, object);
}
