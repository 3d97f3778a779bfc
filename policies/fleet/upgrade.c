#include "policies/fleet/upgrade.h"

#include "engine/base/progress.h"
#include "policies/machine/change.h"
#include "policies/spec/fields.h"
#include "policies/spec/resolve.h"

static const char progress_unit[] = "pairs of kinds";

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
            *UX_APPEND(arena, upgrade->routes, upgrade->route_count) = (ux_upgrade_route_t){
                from, to, ux_copy(arena, &spec, sizeof(spec)), .spec_count = 1};
        }
    }
    return UX_OK;
}

/* The changes of facts that some node has the device for, and what is said of the other nodes. */
typedef struct fitter {
    ux_arena_t *arena;
    ux_strings_t applied, idle;
} fitter_t;

static ux_terms_t facts_for(fitter_t *fitter, const ux_machine_t *machine, size_t kind,
                            ux_terms_t facts)
{
    ux_arena_t *arena = fitter->arena;
    ux_machine_t changed = *machine;
    ux_terms_t kept = {0};
    for (const ux_term_t *fact = facts.items; facts.count-- > 0; fact++) {
        if (ux_machine_lacks_device(arena, &changed, fact->text)) {
            ux_strings_addf(arena, &fitter->idle,
                            "%s does not apply to %s, of kind %zu, which has no such device",
                            fact->text, machine->name, kind + 1);
        } else {
            ux_terms_add(arena, &kept, *fact);
            ux_strings_add_once(arena, &fitter->applied, fact->text);
        }
    }
    return kept;
}

static ux_status_t fit_route(fitter_t *fitter, const ux_spec_t *changes, ux_upgrade_route_t *route,
                             ux_error_t *error)
{
    route->changes = UX_NEW_ARRAY(fitter->arena, ux_spec_t, route->spec_count);
    for (size_t at = 0; at < route->spec_count; at++) {
        ux_spec_t *own = &route->changes[at];
        ux_scenario_t ends;
        UX_TRY(ux_spec_machines(fitter->arena, &route->specs[at], &ends, error));
        *own = route->from == route->to ? *changes : on_both_machines(fitter->arena, *changes);
        own->set = facts_for(fitter, ends.local.machine, route->from, own->set);
        own->remote_set = facts_for(fitter, ends.remote.machine, route->to, own->remote_set);
    }
    return UX_OK;
}

/* A change of a fact holds wherever its device is. One that suits no node at all is a mistake. */
static ux_status_t fit_changes(ux_arena_t *arena, ux_upgrade_t *upgrade, ux_warnings_t *warnings,
                               ux_error_t *error)
{
    const ux_terms_t facts = on_both_machines(arena, upgrade->changes).remote_set;
    fitter_t fitter = {.arena = arena};
    for (size_t i = 0; i < upgrade->route_count; i++) {
        UX_TRY(fit_route(&fitter, &upgrade->changes, &upgrade->routes[i], error));
    }
    for (size_t i = 0; i < facts.count && fitter.idle.count > 0; i++) {
        if (!ux_strings_have(&fitter.applied, facts.items[i].text)) {
            return ux_fail(error, UX_BAD_INPUT,
                           "cannot set %.200s: no node has such a device; 'ucxplain machines FILE' "
                           "lists a node's",
                           facts.items[i].text);
        }
    }
    ux_warnings_add_all(warnings, fitter.idle);
    return UX_OK;
}

ux_status_t ux_upgrade_compare(ux_arena_t *arena, const ux_upgrade_t *upgrade, size_t number,
                               const ux_strings_t *conf_lines, ux_diff_t *diff,
                               ux_warnings_t *warnings, ux_error_t *error)
{
    const ux_upgrade_route_t *route = &upgrade->routes[number];
    *diff = (ux_diff_t){.arena = arena, .gate = upgrade->gate};
    for (size_t at = 0; at < route->spec_count; at++) {
        ux_spec_t changes = route->changes[at];
        for (size_t i = 0; i < conf_lines->count; i++) {
            changes.conf_line = ux_terms_join(arena, changes.conf_line,
                                              ux_term_text(arena, UX_GIVEN, conf_lines->items[i]));
        }
        const ux_transition_t transition = {&route->specs[at], &changes, upgrade->evaluate,
                                            .warnings = warnings};
        if (ux_diff_add_all(diff, &transition, error) != UX_OK) {
            return ux_fail_at(error, ux_last(route->specs[at].machine)->machine->machine->name);
        }
    }
    /* Two kinds that could never reach each other lose nothing. */
    diff->incomplete &= route->from == route->to;
    return UX_OK;
}

ux_status_t ux_fleet_upgrade(ux_arena_t *arena, const ux_fleet_request_t *request,
                             const ux_fleet_t *fleet, ux_upgrade_t *upgrade,
                             ux_warnings_t *warnings, ux_error_t *error)
{
    UX_TRY(add_routes(arena, request, fleet, upgrade, error));
    UX_TRY(fit_changes(arena, upgrade, warnings, error));
    upgrade->diffs = UX_NEW_ARRAY(arena, ux_diff_t, upgrade->route_count);
    for (size_t i = 0; i < upgrade->route_count; i++) {
        ux_progress(arena, progress_unit, i, upgrade->route_count);
        UX_TRY(ux_upgrade_compare(arena, upgrade, i, &(ux_strings_t){0}, &upgrade->diffs[i],
                                  warnings, error));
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
    ux_progress_end(arena, progress_unit);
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
