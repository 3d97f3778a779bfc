#include "tools/formats/render/facts.h"

#include "tools/formats/render/grid.h"

static bool has_two_roles(ux_arena_t *arena, const ux_spec_t *spec)
{
    const ux_job_role_t *local = ux_spec_side(arena, spec, false);
    const ux_job_role_t *peer = ux_spec_side(arena, spec, true);
    return local != NULL && peer != NULL && local != peer && peer->place != NULL;
}

static void add_row(ux_grid_t *grid, const char *file, unsigned line, const char *what,
                    const char *why)
{
    ux_grid_add_row(grid, UX_STYLE_PLAIN,
                    (const char *const[]){ux_format(grid->arena, "%s:%u", file, line), what, why});
}

void ux_print_read_facts(ux_arena_t *arena, FILE *stream, const char *heading,
                         const ux_spec_t *spec)
{
    ux_grid_t grid = {.arena = arena, .columns = "lll", .indent = 2};
    size_t count;
    const ux_read_fact_t *facts = ux_spec_read_facts(arena, spec, &count);
    for (int of_peer = 0; of_peer < 2 && has_two_roles(arena, spec); of_peer++) {
        const ux_job_role_t *role = ux_spec_side(arena, spec, of_peer);
        add_row(&grid, role->file, role->line, of_peer ? "its peer" : "this process", role->place);
    }
    for (size_t i = 0; i < count; i++) {
        const ux_read_fact_t *fact = &facts[i];
        add_row(&grid, fact->from.file, fact->from.line,
                ux_format(arena, "--%s %s", fact->field->name, fact->value),
                ux_format(arena, "%s%s", fact->assumed ? "assumed: " : "", fact->from.why));
    }
    if (grid.cell_count > 0) {
        fprintf(stream, "%s\n", heading);
        ux_grid_print(&grid, stream);
    }
}

void ux_add_read_facts(ux_arena_t *arena, json_object *document, const ux_spec_t *spec)
{
    size_t count;
    const ux_read_fact_t *facts = ux_spec_read_facts(arena, spec, &count);
    json_object *sides = has_two_roles(arena, spec) ? ux_json_add_array(document, "sides") : NULL;
    for (int of_peer = 0; of_peer < 2 && sides != NULL; of_peer++) {
        const ux_job_role_t *role = ux_spec_side(arena, spec, of_peer);
        json_object *side = ux_json_append_object(sides);
        ux_json_add_string(side, "name", role->name);
        ux_json_add_string(side, "file", role->file);
        ux_json_add_number(side, "line", role->line);
    }
    json_object *read = count > 0 ? ux_json_add_array(document, "read") : NULL;
    for (size_t i = 0; i < count; i++) {
        json_object *fact = ux_json_append_object(read);
        ux_json_add_string(fact, "option", facts[i].field->name);
        ux_json_add_string(fact, "value", facts[i].value);
        ux_json_add_bool(fact, "assumed", facts[i].assumed);
        ux_json_add_string(fact, "side", facts[i].from.side);
        ux_json_add_string(fact, "file", facts[i].from.file);
        ux_json_add_number(fact, "line", facts[i].from.line);
        ux_json_add_string(fact, "why", facts[i].from.why);
    }
}
