#include "tools/formats/json/json.h"

#include "engine/base/text.h"

#include <math.h>
#include <string.h>

static bool is_ascii(const char *text)
{
    while (*text != '\0' && (unsigned char)*text < 0x80) {
        text++;
    }
    return *text == '\0';
}

json_object *ux_json_string(const char *text)
{
    static const char replacement[] = "\xef\xbf\xbd";
    if (!text) {
        return NULL;
    }
    if (is_ascii(text)) {
        return json_object_new_string(text);
    }
    ux_arena_t arena = {0};
    char *valid = ux_alloc(&arena, strlen(text) + 1, strlen(replacement));
    for (char *end = valid; *text;) {
        uint32_t code;
        const size_t length = ux_utf8_decode(text, &code);
        end = length ? mempcpy(end, text, length) : stpcpy(end, replacement);
        text += length ? length : 1;
    }
    json_object *string = json_object_new_string(valid);
    ux_arena_free(&arena);
    return string;
}

void ux_json_add_string(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, ux_json_string(text));
}

void ux_json_add_number(json_object *object, const char *key, uint64_t number)
{
    json_object_object_add(object, key, json_object_new_uint64(number));
}

void ux_json_add_size(json_object *object, const char *key, uint64_t size)
{
    json_object_object_add(object, key, size == UX_SIZE_INF ? NULL : json_object_new_uint64(size));
}

void ux_json_add_standing(json_object *object, bool snapshot)
{
    ux_json_add_bool(object, "unvalidated", false);
    ux_json_add_bool(object, "snapshot", snapshot);
}

void ux_json_add_real(json_object *object, const char *key, double value)
{
    json_object_object_add(object, key, isfinite(value) ? json_object_new_double(value) : NULL);
}

void ux_json_add_bool(json_object *object, const char *key, bool value)
{
    json_object_object_add(object, key, json_object_new_boolean(value));
}

void ux_json_add_strings(json_object *object, const char *key, ux_strings_t strings)
{
    json_object *array = ux_json_add_array(object, key);
    for (size_t i = 0; i < strings.count; i++) {
        json_object_array_add(array, ux_json_string(strings.items[i]));
    }
}

void ux_json_add_names(json_object *object, const char *key, const char *const *names,
                       unsigned bits)
{
    json_object *array = ux_json_add_array(object, key);
    for (size_t i = 0; names[i]; i++) {
        if (bits & UX_BIT(i)) {
            json_object_array_add(array, json_object_new_string(names[i]));
        }
    }
}

json_object *ux_json_add_array(json_object *object, const char *key)
{
    json_object *array = json_object_new_array();
    json_object_object_add(object, key, array);
    return array;
}

json_object *ux_json_add_object(json_object *object, const char *key)
{
    json_object *member = json_object_new_object();
    json_object_object_add(object, key, member);
    return member;
}

json_object *ux_json_append_object(json_object *array)
{
    json_object *item = json_object_new_object();
    json_object_array_add(array, item);
    return item;
}

const char *ux_json_text(json_object *object, const char *key)
{
    json_object *member = json_object_object_get(object, key);
    return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : NULL;
}

void ux_json_print_part(FILE *stream, json_object *value, int indent, size_t omitted)
{
    const char *text = json_object_to_json_string_ext(
        value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE);
    /* json-c escapes only the C0 controls, but a terminal obeys others too. */
    for (const char *end = text + strlen(text) - omitted; text < end;) {
        uint32_t code = 0;
        const size_t length = UX_MAX(ux_utf8_decode(text, &code), 1);
        if (code >= 0x7f && ux_is_control(code)) {
            fprintf(stream, "\\u%04x", code);
        } else if (code == '\n' && indent > 0) {
            fprintf(stream, "\n%*s", indent, "");
        } else {
            fwrite_unlocked(text, 1, length, stream);
        }
        text += length;
    }
    json_object_put(value);
}

void ux_json_print(FILE *stream, json_object *document)
{
    ux_json_print_part(stream, document, 0, 0);
    fputc('\n', stream);
}
