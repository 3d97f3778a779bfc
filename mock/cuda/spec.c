#include "mock/cuda/spec.h"

#include <string.h>

static const char *escaped(ux_arena_t *arena, const char *text)
{
    char *result = ux_alloc(arena, 2 * strlen(text) + 1, 1), *end = result;
    for (; *text != '\0'; text++) {
        if (strchr(",;\\", *text) != NULL) {
            *end++ = '\\';
        }
        *end++ = *text;
    }
    return result;
}

const char *ux_double_spec(ux_arena_t *arena, const ux_gpu_t *gpus, size_t count)
{
    const char *spec = "";
    for (size_t i = 0; i < count; i++) {
        const char *one = ux_format(arena, "pci=%s", escaped(arena, gpus[i].pci.path));
        for (size_t f = 0; f < ux_gpu_schema.field_count; f++) {
            const ux_field_t *field = &ux_gpu_schema.fields[f];
            const char *value =
                field->type == UX_FIELD_OBJECT ? NULL : ux_field_text(arena, field, &gpus[i]);
            if (value != NULL && strcmp(value, field->initial) != 0) {
                one = ux_format(arena, "%s,%s=%s", one, field->name, escaped(arena, value));
            }
        }
        spec = ux_format(arena, "%s%s%s", spec, i > 0 ? ";" : "", one);
    }
    return spec;
}

/* Unescapes one fact in place, and returns the character that ended it. */
static char cut_fact(char **cursor)
{
    char *from = *cursor, *to = *cursor;
    for (; *from != '\0' && *from != ',' && *from != ';'; from++) {
        from += from[0] == '\\' && from[1] != '\0';
        *to++ = *from;
    }
    const char separator = *from;
    *to = '\0';
    *cursor = from + (separator != '\0');
    return separator;
}

static ux_status_t set_fact(ux_arena_t *arena, ux_gpu_t *gpu, char *fact, ux_error_t *error)
{
    char *value = strchr(fact, '=');
    if (value == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "'%s' is not FACT=VALUE", fact);
    }
    *value++ = '\0';
    const ux_field_t *field = ux_field_find(&ux_gpu_schema, fact);
    if (field == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "a GPU has no fact '%s'", fact);
    }
    if (field->type == UX_FIELD_OBJECT) {
        gpu->pci.path = value;
        return ux_pci_bus_id(&gpu->pci) != UX_NO_BUS_ID
                   ? UX_OK
                   : ux_fail(error, UX_BAD_INPUT, "pci: '%s' is not a bus id", value);
    }
    return ux_field_parse(arena, field, gpu, value, error);
}

ux_status_t ux_double_parse(ux_arena_t *arena, const char *spec, const ux_gpu_t **gpus_p,
                            size_t *count_p, ux_error_t *error)
{
    ux_gpu_t *gpus = NULL;
    size_t count = 0;
    for (char *cursor = ux_strdup(arena, spec); *cursor != '\0';) {
        ux_gpu_t *gpu = UX_APPEND(arena, gpus, count);
        ux_object_init(arena, &ux_gpu_schema, gpu);
        gpu->pci.path = ux_double_bus_id(arena, count - 1);
        for (char separator = ','; separator == ',';) {
            char *fact = cursor;
            separator = cut_fact(&cursor);
            UX_TRY(set_fact(arena, gpu, fact, error));
        }
        UX_TRY(ux_gpu_schema.check(gpu, error));
    }
    *gpus_p = gpus;
    *count_p = count;
    return UX_OK;
}

const char *ux_double_bus_id(ux_arena_t *arena, size_t position)
{
    return ux_format(arena, "fff0:%02zx:00.0", (position + 1) & 0xff);
}
