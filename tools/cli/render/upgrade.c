#include "tools/cli/render/upgrade.h"

#include "engine/base/text.h"
#include "policies/diff/words.h"
#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/diff.h"

enum {
    CHANGES_SHOWN = 4,
    NOTES_SHOWN = 3
};

static const char *route_text(ux_arena_t *arena, const ux_fleet_t *fleet,
                              const ux_upgrade_route_t *route)
{
    const char *from = fleet->kinds[route->from].groups->variants->names.items[0];
    const char *to = fleet->kinds[route->to].groups->variants->names.items[0];
    return ux_printable(arena,
                        route->from == route->to
                            ? ux_format(arena, "Within kind %zu, such as %s", route->from + 1, from)
                            : ux_format(arena, "From kind %zu to kind %zu, such as %s to %s",
                                        route->from + 1, route->to + 1, from, to));
}

static void print_changes(FILE *stream, const ux_diff_t *diff, bool losses_only)
{
    size_t count = 0;
    for (size_t i = 0; i < diff->change_count; i++) {
        const ux_change_t *change = &diff->changes[i];
        if (!change->follows && (!losses_only || ux_change_is_loss(change)) &&
            count++ < CHANGES_SHOWN) {
            ux_print_change(stream, diff, change, 2);
        }
    }
    if (count > CHANGES_SHOWN) {
        fprintf(stream, "  and %zu more, which --json lists\n", count - CHANGES_SHOWN);
    }
}

static void print_route(ux_arena_t *arena, FILE *stream, const char *title, const ux_diff_t *diff)
{
    fprintf(stream, "\n%s: %s\n  UCX %s -> %s\n", title, ux_diff_summary(diff),
            diff->before->run.tables.ucx, ux_tables_heading(arena, &diff->after->run.tables));
    for (size_t i = 0; i < diff->setting_count; i++) {
        fprintf(stream, "  [%s] setting: %s\n", ux_impact_names[diff->settings[i].severity],
                ux_printable(arena, diff->settings[i].migration.message));
    }
    print_changes(stream, diff, false);
    for (size_t i = 0; i < UX_MIN(diff->notes.count, NOTES_SHOWN); i++) {
        fprintf(stream, "  %s\n", ux_printable_lines(arena, diff->notes.items[i]));
    }
    if (diff->notes.count > NOTES_SHOWN) {
        fprintf(stream, "  and %zu more notes, which --json lists\n",
                diff->notes.count - NOTES_SHOWN);
    }
}

static bool has_loss(const ux_diff_t *diff)
{
    for (size_t i = 0; i < diff->change_count; i++) {
        if (ux_change_is_loss(&diff->changes[i])) {
            return true;
        }
    }
    return false;
}

/* With several routes, the worst change could otherwise lie pages down. */
static void print_worst(ux_arena_t *arena, FILE *stream, const ux_fleet_t *fleet,
                        const ux_upgrade_t *upgrade)
{
    const ux_change_t *worst = NULL;
    size_t route = 0;
    for (size_t i = 0; i < upgrade->route_count; i++) {
        const ux_diff_t *diff = &upgrade->diffs[i];
        if (diff->change_count > 0 &&
            (worst == NULL || diff->changes->rows.severity < worst->rows.severity)) {
            worst = diff->changes;
            route = i;
        }
    }
    if (worst != NULL && upgrade->route_count > 1) {
        fprintf(stream, "\nThe worst change is [%s]. %s: %s\n",
                ux_impact_names[worst->rows.severity],
                route_text(arena, fleet, &upgrade->routes[route]),
                ux_printable(arena, ux_change_summary(arena, worst)));
    }
}

void ux_print_upgrade(ux_arena_t *arena, FILE *stream, const ux_fleet_t *fleet,
                      const ux_upgrade_t *upgrade, const ux_site_conf_t *conf)
{
    bool remains = false;
    print_worst(arena, stream, fleet, upgrade);
    for (size_t i = 0; i < upgrade->route_count; i++) {
        print_route(arena, stream, route_text(arena, fleet, &upgrade->routes[i]),
                    &upgrade->diffs[i]);
    }
    for (size_t i = 0; i < upgrade->route_count; i++) {
        if (has_loss(&conf->diffs[i])) {
            fprintf(stream, "\n%s, no setting was found that keeps these without a new loss%s:\n",
                    route_text(arena, fleet, &upgrade->routes[i]),
                    conf->exhausted ? ", but the search was cut short" : "");
            print_changes(stream, &conf->diffs[i], true);
            remains = true;
        }
    }
    if (conf->lines.count > 0) {
        fprintf(stream, "\nPredicted with these lines in every node's ucx.conf, %s:\n\n%s",
                remains ? "the other losses are gone" : "nothing is lost",
                ux_site_conf_text(arena, conf));
    } else if (!conf->needed) {
        fputs("\nNo protocol, offload or faster lane is lost, so ucx.conf needs no new line.\n",
              stream);
    }
}

void ux_json_add_upgrade(ux_arena_t *arena, json_object *document, const ux_upgrade_t *upgrade,
                         const ux_site_conf_t *conf)
{
    json_object *routes = ux_json_add_array(document, "upgrade");
    json_object *site = ux_json_add_object(document, "site_conf");
    ux_json_add_bool(site, "needed", conf->needed);
    ux_json_add_strings(site, "lines", conf->lines);
    ux_json_add_string(site, "text", ux_site_conf_text(arena, conf));
    ux_json_add_bool(site, "exhausted", conf->exhausted);
    json_object *remaining = ux_json_add_array(site, "remaining");
    for (size_t i = 0; i < upgrade->route_count; i++) {
        json_object *diff = ux_diff_to_json(&upgrade->diffs[i]);
        ux_json_add_number(diff, "from_kind", upgrade->routes[i].from);
        ux_json_add_number(diff, "to_kind", upgrade->routes[i].to);
        json_object_array_add(routes, diff);
        for (size_t at = 0; at < conf->diffs[i].change_count; at++) {
            const ux_change_t *change = &conf->diffs[i].changes[at];
            if (ux_change_is_loss(change)) {
                json_object *loss = ux_change_to_json(&conf->diffs[i], change);
                ux_json_add_number(loss, "route", i);
                json_object_array_add(remaining, loss);
            }
        }
    }
    ux_json_add_bool(document, "fails", ux_upgrade_fails(upgrade));
}
