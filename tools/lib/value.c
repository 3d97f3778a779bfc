#include "tools/lib/value.h"

#include <math.h>
#include <string.h>

struct ucxplain_value {
    ucxplain_value_kind_t kind;
    const char *key;
    union {
        bool flag;
        const char *string;
        struct {
            double number;
            uint64_t size; /* exact, where a double is not */
        };
        struct {
            ucxplain_value_t *items;
            size_t count;
        };
    };
};

static ucxplain_value_t copy(ux_arena_t *arena, json_object *json);

static ucxplain_value_t copy_array(ux_arena_t *arena, json_object *json)
{
    ucxplain_value_t array = {UCXPLAIN_VALUE_ARRAY, .count = json_object_array_length(json)};
    array.items = UX_NEW_ARRAY(arena, ucxplain_value_t, array.count);
    for (size_t i = 0; i < array.count; i++) {
        array.items[i] = copy(arena, json_object_array_get_idx(json, i));
    }
    return array;
}

static ucxplain_value_t copy_object(ux_arena_t *arena, json_object *json)
{
    ucxplain_value_t object = {
        UCXPLAIN_VALUE_OBJECT,
        .items = UX_NEW_ARRAY(arena, ucxplain_value_t, (size_t)json_object_object_length(json))};
    json_object_iter member;
    json_object_object_foreachC(json, member)
    {
        object.items[object.count] = copy(arena, member.val);
        object.items[object.count++].key = ux_strdup(arena, member.key);
    }
    return object;
}

static ucxplain_value_t copy(ux_arena_t *arena, json_object *json)
{
    switch (json_object_get_type(json)) {
    case json_type_boolean:
        return (ucxplain_value_t){UCXPLAIN_VALUE_BOOL, .flag = json_object_get_boolean(json)};
    case json_type_int:
    case json_type_double:
        return (ucxplain_value_t){UCXPLAIN_VALUE_NUMBER, .number = json_object_get_double(json),
                                  .size = json_object_get_uint64(json)};
    case json_type_string:
        return (ucxplain_value_t){UCXPLAIN_VALUE_STRING,
                                  .string = ux_strdup(arena, json_object_get_string(json))};
    case json_type_array:
        return copy_array(arena, json);
    case json_type_object:
        return copy_object(arena, json);
    default:
        return (ucxplain_value_t){.kind = UCXPLAIN_VALUE_NULL};
    }
}

const ucxplain_value_t *ux_value_copy(ux_arena_t *arena, json_object *json)
{
    const ucxplain_value_t value = copy(arena, json);
    return ux_copy(arena, &value, sizeof(value));
}

ucxplain_value_kind_t ucxplain_value_kind(const ucxplain_value_t *value)
{
    return value != NULL ? value->kind : UCXPLAIN_VALUE_MISSING;
}

ptrdiff_t ucxplain_value_count(const ucxplain_value_t *value)
{
    const ucxplain_value_kind_t kind = ucxplain_value_kind(value);
    return kind == UCXPLAIN_VALUE_ARRAY || kind == UCXPLAIN_VALUE_OBJECT ? (ptrdiff_t)value->count
                                                                         : -1;
}

const ucxplain_value_t *ucxplain_value_at(const ucxplain_value_t *value, size_t index)
{
    return ucxplain_value_count(value) > 0 && index < value->count ? &value->items[index] : NULL;
}

const ucxplain_value_t *ucxplain_value_get(const ucxplain_value_t *value, const char *key)
{
    if (ucxplain_value_kind(value) != UCXPLAIN_VALUE_OBJECT || key == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < value->count; i++) {
        if (strcmp(value->items[i].key, key) == 0) {
            return &value->items[i];
        }
    }
    return NULL;
}

const char *ucxplain_value_key(const ucxplain_value_t *value)
{
    return value != NULL ? value->key : NULL;
}

const char *ucxplain_value_string(const ucxplain_value_t *value)
{
    return ucxplain_value_kind(value) == UCXPLAIN_VALUE_STRING ? value->string : NULL;
}

bool ucxplain_value_bool(const ucxplain_value_t *value)
{
    return ucxplain_value_kind(value) == UCXPLAIN_VALUE_BOOL && value->flag;
}

double ucxplain_value_number(const ucxplain_value_t *value)
{
    return ucxplain_value_kind(value) == UCXPLAIN_VALUE_NUMBER ? value->number : NAN;
}

uint64_t ucxplain_value_bytes(const ucxplain_value_t *value)
{
    const ucxplain_value_kind_t kind = ucxplain_value_kind(value);
    return kind == UCXPLAIN_VALUE_NUMBER ? value->size
           : kind == UCXPLAIN_VALUE_NULL ? UCXPLAIN_INF
                                         : 0;
}
