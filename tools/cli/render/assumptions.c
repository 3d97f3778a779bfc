#include "tools/cli/render/assumptions.h"

#include "engine/base/text.h"
#include "tools/formats/json/json.h"

enum {
    NAMES_SHOWN = 4
};

void ux_print_assumptions(ux_arena_t *arena, FILE *stream, const ux_assumptions_t *assumptions)
{
    for (size_t i = 0; i < assumptions->count; i++) {
        const ux_assumed_alike_t *set = &assumptions->sets[i];
        const char *names = ux_strings_some(arena, set->machines, set->machines.count, NAMES_SHOWN);
        const char *line = ux_format(arena, "Assumed of %s: %s", names, set->text);
        fprintf(stream, "%s\n", ux_printable(arena, line));
    }
}

static void add_set(json_object *array, const ux_assumed_alike_t *set)
{
    for (size_t i = 0; i < set->facts.count; i++) {
        json_object *item = ux_json_append_object(array);
        ux_json_add_string(item, "option", set->option);
        ux_json_add_string(item, "fact", set->facts.items[i]);
        ux_json_add_string(item, "value", set->values.items[i]);
        ux_json_add_strings(item, "machines", set->machines);
    }
}

void ux_json_add_assumptions(json_object *object, const ux_assumptions_t *assumptions)
{
    json_object *array = ux_json_add_array(object, "assumed");
    for (size_t i = 0; i < assumptions->count; i++) {
        add_set(array, &assumptions->sets[i]);
    }
}
