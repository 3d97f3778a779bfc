#include "tools/cli/render/fleet.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "policies/words/tables.h"
#include "tools/cli/render/assumptions.h"
#include "tools/cli/render/terminal.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/diff.h"

enum {
    USUAL_NAMES_SHOWN = 4,
    ODD_NAMES_SHOWN = 64,
    FACTS_SHOWN = 8
};

static const char *names_text(ux_arena_t *arena, ux_strings_t names, size_t total, size_t most)
{
    return ux_printable(arena, ux_strings_some(arena, names, total, most));
}

static void print_variant(ux_arena_t *arena, FILE *stream, const ux_fleet_variant_t *variant,
                          size_t fact_count)
{
    fprintf(stream, "  %s\n",
            names_text(arena, variant->names, variant->names.count, ODD_NAMES_SHOWN));
    for (size_t i = 0; i < UX_MIN(fact_count, FACTS_SHOWN); i++) {
        const ux_fact_change_t *fact = &variant->facts[i];
        fprintf(stream, "    %s\n",
                ux_printable(arena, ux_format(arena, "%s is %s, not %s", fact->fact,
                                              *fact->after ? fact->after : "(none)",
                                              *fact->before ? fact->before : "(none)")));
    }
    if (fact_count > FACTS_SHOWN) {
        fprintf(stream, "    and %zu more facts\n", fact_count - FACTS_SHOWN);
    } else if (fact_count == 0) {
        fputs("    the same facts; what UCX reported there, or its addresses, differ\n", stream);
    }
}

static void print_odd_group(ux_arena_t *arena, FILE *stream, const ux_fleet_group_t *group)
{
    const ux_diff_t *diff = &group->diff;
    fprintf(stream, "\n%s %s\n", ux_styled(arena, stream, UX_STYLE_BAD, "Odd:"),
            ux_counted(arena, group->node_count, "node"));
    for (size_t i = 0; i < group->variant_count; i++) {
        print_variant(arena, stream, &group->variants[i], group->variants[i].fact_count);
    }
    if (group->problem != NULL) {
        fprintf(stream, "  No prediction: %s\n", ux_printable_lines(arena, group->problem));
    }
    for (size_t i = 0; i < UX_MIN(diff->change_count, UX_FLEET_EXPLAINED); i++) {
        ux_print_change(stream, diff, &diff->changes[i], 2);
    }
    if (diff->change_count > UX_FLEET_EXPLAINED) {
        fprintf(stream, "  and %zu more, which --json lists\n",
                diff->change_count - UX_FLEET_EXPLAINED);
    }
}

/* No table shows these differences, but a spare port that is down is still worth knowing of. */
static void print_quiet_variants(ux_arena_t *arena, FILE *stream, const ux_fleet_group_t *usual)
{
    const char *heading = "\nThe usual tables, with other devices:\n";
    for (size_t i = 0; i < usual->variant_count; i++) {
        if (usual->variants[i].device_fact_count > 0) {
            fputs(heading, stream);
            heading = "";
            print_variant(arena, stream, &usual->variants[i], usual->variants[i].device_fact_count);
        }
    }
}

static void print_kind(ux_arena_t *arena, FILE *stream, const ux_fleet_kind_t *kind)
{
    const ux_fleet_group_t *usual = kind->groups;
    fprintf(stream, "%s in %zu group%s, by %zu tables each; %s\n\n%s %s\n  %s\n",
            ux_counted(arena, kind->node_count, "node"), kind->group_count,
            ux_plural(kind->group_count), kind->table_count, ux_tables_heading(arena, &kind->usual),
            ux_styled(arena, stream, UX_STYLE_GOOD, "Usual:"),
            ux_counted(arena, usual->node_count, "node"),
            names_text(arena, usual->variants->names, usual->node_count, USUAL_NAMES_SHOWN));
    bool rivalled = false;
    for (size_t i = 1; i < kind->group_count; i++) {
        rivalled |= usual[i].node_count >= usual->node_count;
    }
    if (rivalled) {
        fputs("  The next group is no smaller, so this one is only the first.\n", stream);
    }
    if (kind->failure != NULL) {
        fprintf(stream, "  UCX gives up: %s\n", ux_printable_lines(arena, kind->failure));
    }
    for (size_t i = 1; i < kind->group_count; i++) {
        print_odd_group(arena, stream, &kind->groups[i]);
    }
    print_quiet_variants(arena, stream, usual);
    fputc('\n', stream);
}

void ux_print_fleet(ux_arena_t *arena, FILE *stream, const ux_fleet_t *fleet)
{
    for (size_t i = 0; i < fleet->kind_count; i++) {
        if (fleet->kind_count > 1) {
            fprintf(stream, "Kind %zu of %zu: %s\n", i + 1, fleet->kind_count,
                    ux_printable(arena, ux_node_kind_text(arena, &fleet->kinds[i].kind)));
        }
        print_kind(arena, stream, &fleet->kinds[i]);
    }
    if (fleet->unreadable.count > 0) {
        fprintf(stream, "Left out, since their files cannot be read: %s.\n\n",
                ux_counted(arena, fleet->unreadable.count, "node"));
    }
    ux_print_assumptions(arena, stream, &fleet->assumptions);
    fprintf(stream, "%s\n", ux_diff_caveat);
}

static void add_variant(json_object *object, const ux_fleet_variant_t *variant)
{
    ux_json_add_strings(object, "nodes", variant->names);
    ux_json_add_strings(object, "files", variant->paths);
    json_object *facts = ux_json_add_array(object, "facts");
    for (size_t i = 0; i < variant->fact_count; i++) {
        json_object *fact = ux_json_append_object(facts);
        ux_json_add_string(fact, "fact", variant->facts[i].fact);
        ux_json_add_string(fact, "usual", variant->facts[i].before);
        ux_json_add_string(fact, "value", variant->facts[i].after);
    }
}

static void add_group(json_object *object, const ux_fleet_group_t *group, bool odd)
{
    ux_json_add_bool(object, "odd", odd);
    ux_json_add_number(object, "count", group->node_count);
    json_object *nodes = ux_json_add_array(object, "nodes");
    json_object *variants = ux_json_add_array(object, "variants");
    for (size_t i = 0; i < group->variant_count; i++) {
        UX_FOR_EACH (name, group->variants[i].names.items, group->variants[i].names.count) {
            json_object_array_add(nodes, ux_json_string(*name));
        }
        add_variant(ux_json_append_object(variants), &group->variants[i]);
    }
    ux_json_add_string(object, "problem", group->problem);
    json_object *changes = ux_json_add_array(object, "changes");
    for (size_t i = 0; i < group->diff.change_count; i++) {
        json_object_array_add(changes, ux_change_to_json(&group->diff, &group->diff.changes[i]));
    }
}

json_object *ux_fleet_to_json(ux_arena_t *arena, const ux_fleet_t *fleet)
{
    json_object *document = json_object_new_object();
    ux_json_add_release(document, &fleet->kinds->usual);
    ux_json_add_string(document, "basis", ux_basis_names[fleet->kinds->usual.basis]);
    ux_json_add_number(document, "nodes", fleet->node_count);
    ux_json_add_number(document, "tables", fleet->kinds->table_count);
    json_object *groups = ux_json_add_array(document, "groups");
    json_object *kinds = ux_json_add_array(document, "kinds");
    for (size_t i = 0; i < fleet->kind_count; i++) {
        const ux_fleet_kind_t *kind = &fleet->kinds[i];
        json_object *object = ux_json_append_object(kinds);
        ux_json_add_string(object, "description", ux_node_kind_text(arena, &kind->kind));
        ux_json_add_number(object, "count", kind->node_count);
        ux_json_add_string(object, "ucx", kind->usual.ucx);
        ux_json_add_string(object, "failure", kind->failure);
        for (size_t at = 0; at < kind->group_count; at++) {
            json_object *group = ux_json_append_object(groups);
            ux_json_add_number(group, "kind", i);
            add_group(group, &kind->groups[at], at > 0);
        }
    }
    ux_json_add_strings(document, "unreadable", fleet->unreadable);
    ux_json_add_assumptions(document, &fleet->assumptions);
    return document;
}
