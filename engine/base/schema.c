/* Objects and lists that schemas describe, and the names of their facts. */
#include "engine/base/field.h"

#include "engine/base/nearest.h"
#include "engine/base/strings.h"

#include <assert.h>
#include <string.h>

void ux_object_init(ux_arena_t *arena, const ux_schema_t *schema, void *object)
{
    memset(object, 0, schema->size);
    for (size_t i = 0; i < schema->field_count; i++) {
        const ux_field_t *field = &schema->fields[i];
        void *member = (char *)object + field->offset;
        if (field->type == UX_FIELD_OBJECT) {
            ux_object_init(arena, field->schema, member);
        } else if (field->type == UX_FIELD_STRING) {
            *(const char **)member = field->initial != NULL ? field->initial : "";
        } else if (field->initial != NULL && *field->initial != '\0') {
            ux_error_t error;
            const ux_status_t status = ux_field_parse(arena, field, object, field->initial, &error);
            assert(status == UX_OK);
            (void)status;
        }
    }
}

const ux_field_t *ux_field_find(const ux_schema_t *schema, const char *name)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        if (strcmp(schema->fields[i].name, name) == 0) {
            return &schema->fields[i];
        }
    }
    return NULL;
}

ux_status_t ux_refuse_fact(ux_arena_t *arena, const ux_schema_t *schema, const char *name,
                           ux_error_t *error)
{
    ux_nearest_t nearest = {.typed = name};
    ux_strings_t names = {0};
    for (size_t i = 0; i < schema->field_count; i++) {
        ux_nearest_offer(&nearest, schema->fields[i].name);
        ux_strings_add(arena, &names, schema->fields[i].name);
    }
    if (nearest.name != NULL) {
        return ux_fail(error, UX_BAD_INPUT, "there is no fact '%.80s'; did you mean '%s'?", name,
                       nearest.name);
    }
    return ux_fail(error, UX_BAD_INPUT, "there is no fact '%.80s'; here there are: %s", name,
                   ux_strings_join(arena, &names, ", "));
}

const void *ux_list_item(const ux_field_t *field, const void *object, size_t index)
{
    const void *member = (const char *)object + field->offset;
    const char *items = member;
    if (field->type == UX_FIELD_LIST) {
        memcpy(&items, member, sizeof(items));
    }
    return items + index * field->schema->size;
}

size_t ux_list_count(const ux_field_t *field, const void *object)
{
    return field->type == UX_FIELD_ARRAY
               ? (size_t)field->max
               : *(const size_t *)((const char *)object + field->count_offset);
}

void ux_list_assign(const ux_field_t *field, void *object, const void *items, size_t count)
{
    memcpy((char *)object + field->offset, &items, sizeof(items));
    *(size_t *)((char *)object + field->count_offset) = count;
}

const char *ux_list_label(ux_arena_t *arena, const ux_field_t *field, const void *object,
                          size_t index)
{
    /* An optional name, such as a GPU's, describes an item rather than identifying it. */
    const ux_field_t *key = ux_field_find(field->schema, "name");
    const char *name = key == NULL || key->initial != NULL
                           ? ""
                           : ux_field_text(arena, key, ux_list_item(field, object, index));
    bool identifies = name[strspn(name, "0123456789")] != '\0';
    for (size_t i = 0; identifies && i < ux_list_count(field, object); i++) {
        identifies = i == index ||
                     strcmp(name, ux_field_text(arena, key, ux_list_item(field, object, i))) != 0;
    }
    return identifies ? name : ux_format(arena, "%zu", index);
}

const char *ux_fact_name(ux_arena_t *arena, const char *place, const char *name)
{
    return place[0] == '\0' ? name : ux_format(arena, "%s.%s", place, name);
}

ux_status_t ux_fail_at(ux_error_t *error, const char *place)
{
    if (place[0] == '\0') {
        return error->status;
    }
    const ux_error_t cause = *error;
    return ux_fail(error, cause.status, "%s: %s", place, cause.message);
}
