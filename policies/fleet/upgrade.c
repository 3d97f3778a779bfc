#include "policies/fleet/upgrade.h"

#include "policies/spec/fields.h"

static ux_status_t open_node(ux_arena_t *arena, const ux_fleet_request_t *request,
                             const ux_fleet_variant_t *variant, ux_terms_t *term, ux_error_t *error)
{
    ux_machine_t *machine;
    UX_TRY(request->read_node(arena, variant->paths.items[0], &machine, error));
    machine->name = variant->names.items[0];
    *term = ux_term_machine(arena, UX_READ, machine);
    return UX_OK;
}

/* With a remote machine, a changed fact would otherwise hold on one side only. */
static ux_spec_t on_both_machines(ux_arena_t *arena, ux_spec_t spec)
{
    spec.remote_set = ux_terms_join(arena, spec.set, spec.remote_set);
    return spec;
}

/*
 * Nodes with equal tables today may part tomorrow, over a device that nothing uses yet. So each
 * set of facts is compared, and the groups take turns in case there are too many.
 */
static ux_status_t add_nodes(ux_arena_t *arena, const ux_fleet_request_t *request,
                             const ux_fleet_kind_t *kind, ux_upgrade_route_t *route,
                             ux_error_t *error)
{
    route->nodes_left_out = kind->node_count;
    for (size_t turn = 0; turn <= UX_FLEET_COMPARED; turn++) {
        for (size_t at = 0; at < kind->group_count && route->spec_count <= UX_FLEET_COMPARED;
             at++) {
            const ux_fleet_group_t *group = &kind->groups[at];
            if (group->problem == NULL && turn < group->variant_count) {
                ux_spec_t *spec = UX_APPEND(arena, route->specs, route->spec_count);
                *spec = request->spec;
                UX_TRY(open_node(arena, request, &group->variants[turn], &spec->machine, error));
                route->nodes_left_out -= group->variants[turn].paths.count;
            }
        }
    }
    return UX_OK;
}

static ux_status_t add_routes(ux_arena_t *arena, const ux_fleet_request_t *request,
                              const ux_fleet_t *fleet, ux_upgrade_t *upgrade, ux_error_t *error)
{
    for (size_t i = 0; i < fleet->kind_count; i++) {
        ux_upgrade_route_t *route = UX_APPEND(arena, upgrade->routes, upgrade->route_count);
        route->from = route->to = i;
        UX_TRY(add_nodes(arena, request, &fleet->kinds[i], route, error));
    }
    const ux_spec_t *asked = &request->spec;
    const bool across = ux_number_or(asked->peer, UX_PEER_INTER) == UX_PEER_INTER &&
                        asked->remote_machine.count == 0 && !ux_spec_first(asked, UX_FIELD_OF_NODE);
    const size_t paired = across ? UX_MIN(fleet->kind_count, UX_UPGRADE_PAIRED_KINDS) : 0;
    for (size_t pair = 0; pair < paired * paired; pair++) {
        const size_t from = pair / paired, to = pair % paired;
        if (from != to) {
            ux_spec_t spec = on_both_machines(arena, *upgrade->routes[from].specs);
            spec.remote_machine = upgrade->routes[to].specs->machine;
            spec.peer = ux_term_number(arena, UX_ASSUMED, UX_PEER_INTER);
            *UX_APPEND(arena, upgrade->routes, upgrade->route_count) =
                (ux_upgrade_route_t){from, to, ux_copy(arena, &spec, sizeof(spec)), 1, 0};
        }
    }
    return UX_OK;
}

ux_status_t ux_upgrade_compare(ux_arena_t *arena, const ux_upgrade_t *upgrade,
                               const ux_strings_t *conf_lines, ux_diff_t **diffs_p,
                               ux_warnings_t *warnings, ux_error_t *error)
{
    ux_spec_t within = upgrade->changes;
    for (size_t i = 0; i < conf_lines->count; i++) {
        within.conf_line = ux_terms_join(arena, within.conf_line,
                                         ux_term_text(arena, UX_GIVEN, conf_lines->items[i]));
    }
    const ux_spec_t across = on_both_machines(arena, within);
    *diffs_p = UX_NEW_ARRAY(arena, ux_diff_t, upgrade->route_count);
    for (size_t i = 0; i < upgrade->route_count; i++) {
        const ux_upgrade_route_t *route = &upgrade->routes[i];
        ux_diff_t *diff = &(*diffs_p)[i];
        *diff = (ux_diff_t){.arena = arena, .gate = upgrade->gate};
        for (size_t at = 0; at < route->spec_count; at++) {
            const ux_transition_t transition = {&route->specs[at],
                                                route->from == route->to ? &within : &across,
                                                upgrade->evaluate, .warnings = warnings};
            if (ux_diff_add_all(diff, &transition, error) != UX_OK) {
                return ux_fail_at(error, ux_last(route->specs[at].machine)->machine->machine->name);
            }
        }
        /* Two kinds that could never reach each other lose nothing. */
        diff->incomplete &= route->from == route->to;
    }
    return UX_OK;
}

ux_status_t ux_fleet_upgrade(ux_arena_t *arena, const ux_fleet_request_t *request,
                             const ux_fleet_t *fleet, ux_upgrade_t *upgrade,
                             ux_warnings_t *warnings, ux_error_t *error)
{
    UX_TRY(add_routes(arena, request, fleet, upgrade, error));
    UX_TRY(
        ux_upgrade_compare(arena, upgrade, &(ux_strings_t){0}, &upgrade->diffs, warnings, error));
    for (size_t i = 0; i < upgrade->route_count; i++) {
        const size_t left_out = upgrade->routes[i].nodes_left_out;
        if (left_out > 0) {
            ux_warnings_add(warnings,
                            ux_format(arena,
                                      "the change was not predicted for %zu node%s of kind %zu, "
                                      "with no tables today or past the limit of %d sets of facts",
                                      left_out, ux_plural(left_out), i + 1, UX_FLEET_COMPARED + 1));
        }
        ux_diff_add_caveats(&upgrade->diffs[i]);
        ux_diff_finish(&upgrade->diffs[i], UX_ALL_EXPLAINED);
    }
    if (fleet->kind_count > UX_UPGRADE_PAIRED_KINDS) {
        ux_warnings_add(warnings,
                        ux_format(arena, "only the %d largest kinds were compared with each other",
                                  UX_UPGRADE_PAIRED_KINDS));
    }
    return UX_OK;
}

bool ux_upgrade_fails(const ux_upgrade_t *upgrade)
{
    bool fails = false;
    for (size_t i = 0; i < upgrade->route_count; i++) {
        fails |= ux_diff_fails(&upgrade->diffs[i]);
    }
    return fails;
}
