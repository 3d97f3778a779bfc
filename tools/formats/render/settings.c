#include "tools/formats/render/settings.h"

#include "engine/base/index.h"
#include "tools/formats/render/grid.h"

#include <string.h>

static const char *own_name(const ux_assignment_t *assignment)
{
    const char *inner = strstr(assignment->name, "_UCX_");
    return ux_starts_with(assignment->name, "UCX_") || inner == NULL
               ? assignment->name + strlen("UCX_")
               : inner + strlen("_UCX_");
}

static void add_once(ux_arena_t *arena, ux_listing_t *listing, ux_index_t *names,
                     ux_setting_t setting)
{
    if (ux_index_add(arena, names, setting.name, strlen(setting.name)) == listing->setting_count) {
        *UX_APPEND(arena, listing->settings, listing->setting_count) = setting;
    }
}

ux_listing_t ux_listing_make(ux_arena_t *arena, const ux_lint_t *lint)
{
    ux_listing_t listing = {0};
    ux_index_t names = {0};
    size_t count;
    const ux_setting_t *settings = ux_settings_list(arena, lint->settings, &count);
    for (size_t i = 0; i < count; i++) {
        add_once(arena, &listing, &names, settings[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (settings[i].source != NULL) {
            ux_setting_t shared = settings[i];
            shared.name = own_name(shared.source);
            add_once(arena, &listing, &names, shared);
        }
    }
    ux_finding_t *findings = NULL;
    for (int level = UX_LEVEL_ERROR; level >= UX_LEVEL_INFO; level--) {
        for (size_t i = 0; i < lint->finding_count; i++) {
            if ((int)lint->findings[i].level == level) {
                *UX_APPEND(arena, findings, listing.finding_count) = lint->findings[i];
            }
        }
    }
    listing.findings = findings;
    return listing;
}

static const char *source_of(ux_arena_t *arena, const ux_assignment_t *assignment)
{
    static const char *const names[] = {"default",     "ucx.conf",      "preset",
                                        "environment", "settings file", "argument"};
    if (assignment == NULL) {
        return names[UX_ORIGIN_DEFAULT];
    }
    const ux_origin_t origin = assignment->origin;
    const bool in_file = origin == UX_ORIGIN_CONFIG_FILE && assignment->place != NULL;
    const char *section = in_file ? strstr(assignment->place, " [") : NULL;
    return section != NULL ? ux_format(arena, "%s%s", names[origin], section) : names[origin];
}

void ux_listing_add_json(ux_arena_t *arena, json_object *document, const ux_listing_t *listing)
{
    json_object *array = ux_json_add_array(document, "settings");
    for (size_t i = 0; i < listing->setting_count; i++) {
        const ux_setting_t *setting = &listing->settings[i];
        json_object *object = ux_json_append_object(array);
        ux_json_add_string(object, "name", ux_format(arena, "UCX_%s", setting->name));
        ux_json_add_string(object, "value", setting->value);
        ux_json_add_string(object, "source", source_of(arena, setting->source));
        ux_json_add_string(object, "place", setting->source ? setting->source->place : NULL);
        ux_json_add_string(object, "set_by", setting->source ? setting->source->name : NULL);
        ux_json_add_string(object, "reads_as", setting->reads_as);
        ux_json_add_string(object, "default", setting->default_value);
        ux_json_add_bool(object, "affects_selection", setting->affects & UX_AFFECTS_SELECTION);
    }
    array = ux_json_add_array(document, "findings");
    for (size_t i = 0; i < listing->finding_count; i++) {
        const ux_finding_t *finding = &listing->findings[i];
        const ux_assignment_t *assignment = finding->assignment;
        json_object *object = ux_json_append_object(array);
        ux_json_add_string(object, "name", assignment != NULL ? assignment->name : "");
        ux_json_add_string(object, "level", ux_level_names[finding->level]);
        ux_json_add_string(object, "message", finding->message);
        ux_json_add_string(object, "kind", finding->kind);
        ux_json_add_string(object, "value", assignment != NULL ? assignment->value : NULL);
        ux_json_add_string(object, "place", assignment != NULL ? assignment->place : NULL);
        ux_json_add_string(object, "suggestion", finding->suggestion);
    }
}

void ux_listing_print_settings(ux_arena_t *arena, FILE *stream, const ux_listing_t *listing,
                               bool all)
{
    ux_grid_t grid = {.arena = arena, .columns = "lll", .indent = 2};
    ux_grid_add_row(&grid, UX_STYLE_BOLD, (const char *const[]){"variable", "value", "source"});
    size_t rows = 0;
    for (size_t i = 0; i < listing->setting_count; i++) {
        const ux_setting_t *setting = &listing->settings[i];
        const ux_assignment_t *source = setting->source;
        if (!all && (source == NULL || strcmp(own_name(source), setting->name) != 0)) {
            continue;
        }
        const char *name = ux_format(arena, "UCX_%s", setting->name);
        const char *from = source != NULL && source->place != NULL
                               ? ux_assignment_whereabouts(arena, source)
                               : source_of(arena, source);
        if (source != NULL && strcmp(source->name, name) != 0) {
            from = ux_format(arena, "%s, as %s", from, source->name);
        }
        ux_grid_add_row(&grid, source != NULL ? UX_STYLE_PLAIN : UX_STYLE_DIM,
                        (const char *const[]){name, setting->value, from});
        rows++;
    }
    if (rows > 0) {
        ux_grid_print(&grid, stream);
    }
    if (!all) {
        fprintf(stream, "  Every %svariable has its default; --all lists them.\n",
                rows > 0 ? "other " : "");
    }
}

void ux_listing_print_findings(ux_arena_t *arena, FILE *stream, const ux_listing_t *listing)
{
    static const ux_style_t styles[] = {UX_STYLE_DIM, UX_STYLE_WARNING, UX_STYLE_BAD};
    for (size_t i = 0; i < listing->finding_count; i++) {
        const ux_finding_t *finding = &listing->findings[i];
        const ux_assignment_t *assignment = finding->assignment;
        const char *subject = "";
        /* A note from a reader has no value, and says its own place. */
        if (assignment != NULL && assignment->value != NULL) {
            subject = assignment->place != NULL
                          ? ux_format(arena, "%s (%s): ", assignment->name,
                                      ux_assignment_whereabouts(arena, assignment))
                          : ux_format(arena, "%s: ", assignment->name);
        }
        /* UCX's verdict on the transports has a line for each. */
        const bool has_lines = strcmp(finding->kind, "fails") == 0;
        fprintf(stream, "%s: %s%s\n",
                ux_styled(arena, stream, styles[finding->level], ux_level_names[finding->level]),
                ux_printable(arena, subject),
                (has_lines ? ux_printable_lines : ux_printable)(arena, finding->message));
    }
}
