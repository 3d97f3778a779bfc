/*
 * Each node is read and forgotten, and only one that is unlike all before it is predicted. So time
 * and memory grow with the distinct nodes, and hardly with their number.
 */
#include "engine/base/sketch.h"
#include "engine/uct/fields.h"
#include "policies/fleet/fleet.h"
#include "policies/fleet/node.h"

#include "engine/base/progress.h"

#include <stdlib.h>
#include <string.h>

/* Fewer take less than a second. */

/* What is known of the nodes that have one sketch. */
typedef struct twins {
    size_t kind, group, variant;
    const ux_machine_t *assumed, *peer; /* as the spec changes them; NULL with no prediction */
} twins_t;

typedef struct fleet_census {
    ux_arena_t *arena, *scratch;
    const ux_fleet_request_t *request;
    ux_warnings_t *warnings;
    ux_fleet_t *fleet;
    ux_index_t sketches, kinds, outcomes, variants, names;
    twins_t *twins; /* by sketch */
    size_t *places; /* of each variant in its group */
} fleet_census_t;

/* All that a prediction reads, but for the clock's rate and the host's own part of an address. */
static ux_sketch_t sketch_node(ux_arena_t *arena, const ux_machine_t *machine)
{
    ux_sketch_t sketch = {.arena = arena};
    ux_sketch_object(&sketch, &ux_machine_schema, machine, false);
    ux_sketch_text(&sketch, machine->caveats);
    ux_sketch_text(&sketch, *machine->caveats != '\0' ? machine->name : NULL);
    for (size_t i = 0; i < machine->assumed_count; i++) {
        ux_sketch_text(&sketch, machine->assumed[i].fact);
    }
    for (size_t i = 0; i < machine->netdev_count; i++) {
        const char *const addresses[] = {machine->netdevs[i].ipv4, machine->netdevs[i].ipv6};
        for (size_t at = 0; at < UX_COUNT(addresses); at++) {
            ux_ip_t ip;
            ux_sketch_network(&sketch, ux_ip_parse(addresses[at], &ip) ? &ip : &(ux_ip_t){0});
        }
        ux_sketch_text(&sketch, machine->netdevs[i].routes);
    }
    const ux_observation_t *observed = machine->observed;
    if (observed != NULL) {
        const size_t devices = observed->uct.topology.device_count;
        ux_sketch_text(&sketch, observed->version);
        ux_sketch_object(&sketch, &ux_uct_schema,
                         &(ux_counted_uct_t){observed->uct, devices * devices}, true);
        for (size_t i = 0; i < observed->assignment_count; i++) {
            ux_sketch_text(&sketch, observed->assignments[i].name);
            ux_sketch_text(&sketch, observed->assignments[i].value);
        }
    }
    return sketch;
}

static size_t find_kind(fleet_census_t *census, const ux_machine_t *machine)
{
    ux_fleet_t *fleet = census->fleet;
    const ux_node_kind_t kind = ux_node_kind(census->arena, machine);
    const char *key = ux_node_kind_text(census->scratch, &kind);
    const size_t number = ux_index_add(census->arena, &census->kinds, key, strlen(key));
    if (number == fleet->kind_count) {
        UX_APPEND(census->arena, fleet->kinds, fleet->kind_count)->kind = kind;
    }
    return number;
}

static ux_fleet_group_t *find_group(ux_arena_t *arena, ux_fleet_kind_t *kind, size_t outcome,
                                    const char *problem)
{
    for (size_t i = 0; i < kind->group_count; i++) {
        if (kind->groups[i].outcome == outcome) {
            return &kind->groups[i];
        }
    }
    ux_fleet_group_t *group = UX_APPEND(arena, kind->groups, kind->group_count);
    *group = (ux_fleet_group_t){.outcome = outcome, .problem = problem};
    return group;
}

/* Only the names and the assumed facts of the copy may be read. */
static const ux_machine_t *keep_assumed(ux_arena_t *arena, const ux_machine_t *machine)
{
    ux_assumption_t *assumed = UX_NEW_ARRAY(arena, ux_assumption_t, machine->assumed_count);
    for (size_t i = 0; i < machine->assumed_count; i++) {
        assumed[i] = (ux_assumption_t){ux_strdup(arena, machine->assumed[i].fact),
                                       ux_strdup(arena, machine->assumed[i].value)};
    }
    const ux_machine_t copy = {.name = ux_strdup(arena, machine->name),
                               .assumed = assumed,
                               .assumed_count = machine->assumed_count};
    return ux_copy(arena, &copy, sizeof(copy));
}

static twins_t classify(fleet_census_t *census, const ux_machine_t *machine)
{
    ux_arena_t *arena = census->arena;
    twins_t twins = {.kind = find_kind(census, machine)};
    ux_views_t views;
    ux_error_t problem;
    const bool predicted = ux_node_views(census->scratch, &census->request->spec, machine, &views,
                                         census->warnings, &problem) == UX_OK;
    if (predicted) {
        twins.assumed = keep_assumed(arena, views.items->result.scenario->local.machine);
        twins.peer = keep_assumed(arena, views.items->result.scenario->remote.machine);
    }
    const char *key = predicted ? ux_views_key(census->scratch, &views) : problem.message;
    const size_t outcome = ux_index_add(arena, &census->outcomes, key, strlen(key));
    ux_fleet_kind_t *kind = &census->fleet->kinds[twins.kind];
    ux_fleet_group_t *group =
        find_group(arena, kind, outcome, predicted ? NULL : census->outcomes.keys[outcome].bytes);
    twins.group = group - kind->groups;

    ux_sketch_t facts = {.arena = census->scratch};
    ux_sketch_number(&facts, outcome);
    ux_sketch_object(&facts, &ux_machine_schema, machine, false);
    size_t known = census->variants.count;
    const size_t number = ux_sketch_index(arena, &census->variants, &facts);
    if (number == known) {
        *UX_APPEND(arena, census->places, known) = group->variant_count;
        *UX_APPEND(arena, group->variants, group->variant_count) = (ux_fleet_variant_t){0};
    }
    twins.variant = census->places[number];
    return twins;
}

/* Files that were copied from one capture all have its name, and are told apart by their own. */
static const char *name_of(fleet_census_t *census, const ux_machine_t *machine, const char *path)
{
    const size_t known = census->names.count;
    const char *slash = strrchr(path, '/'), *file = slash != NULL ? slash + 1 : path;
    const char *name = strcmp(machine->name, path) == 0 ? file : machine->name;
    if (strstr(file, name) == NULL || *name == '\0') {
        name = ux_format(census->scratch, "%s%s(%s)", name, *name != '\0' ? " " : "", file);
    }
    const size_t number = ux_index_add(census->arena, &census->names, name, strlen(name));
    return number == known ? census->names.keys[number].bytes
                           : ux_format(census->arena, "%s (%s)", machine->name, path);
}

static void add_node(fleet_census_t *census, const char *path)
{
    ux_arena_t *arena = census->arena;
    ux_fleet_t *fleet = census->fleet;
    ux_machine_t *machine;
    ux_error_t error;
    ux_arena_reset(census->scratch);
    if (census->request->read_node(census->scratch, path, &machine, &error) != UX_OK) {
        ux_strings_add(arena, &fleet->unreadable, ux_strdup(arena, error.message));
        return;
    }
    const ux_sketch_t sketch = sketch_node(census->scratch, machine);
    size_t known = census->sketches.count;
    const size_t number = ux_sketch_index(arena, &census->sketches, &sketch);
    if (number == known) {
        *UX_APPEND(arena, census->twins, known) = classify(census, machine);
    }
    const twins_t *twins = &census->twins[number];
    const char *name = name_of(census, machine, path);
    if (twins->assumed != NULL) {
        ux_assumptions_add(arena, &fleet->assumptions, "set", name, twins->assumed);
        if (census->request->spec.remote_machine.count > 0) {
            ux_assumptions_add(arena, &fleet->assumptions, "remote-set", twins->peer->name,
                               twins->peer);
        }
    }
    ux_fleet_kind_t *kind = &fleet->kinds[twins->kind];
    ux_fleet_group_t *group = &kind->groups[twins->group];
    ux_strings_add(arena, &group->variants[twins->variant].names, name);
    ux_strings_add(arena, &group->variants[twins->variant].paths, path);
    group->node_count++;
    kind->node_count++;
    fleet->node_count++;
}

static int larger_variant_first(const void *first, const void *second)
{
    const ux_fleet_variant_t *a = first, *b = second;
    return a->paths.count != b->paths.count ? (a->paths.count > b->paths.count ? -1 : 1)
                                            : strverscmp(a->paths.items[0], b->paths.items[0]);
}

static int usual_group_first(const void *first, const void *second)
{
    const ux_fleet_group_t *a = first, *b = second;
    if ((a->problem == NULL) != (b->problem == NULL)) {
        return a->problem == NULL ? -1 : 1;
    }
    return a->node_count != b->node_count ? (a->node_count > b->node_count ? -1 : 1)
                                          : larger_variant_first(a->variants, b->variants);
}

static int larger_kind_first(const void *first, const void *second)
{
    const ux_fleet_kind_t *a = first, *b = second;
    return (a->groups->problem == NULL) != (b->groups->problem == NULL) ||
                   a->node_count == b->node_count
               ? usual_group_first(a->groups, b->groups)
           : a->node_count > b->node_count ? -1
                                           : 1;
}

static void sort_kinds(ux_fleet_t *fleet)
{
    for (ux_fleet_kind_t *kind = fleet->kinds; kind < fleet->kinds + fleet->kind_count; kind++) {
        for (size_t i = 0; i < kind->group_count; i++) {
            qsort(kind->groups[i].variants, kind->groups[i].variant_count,
                  sizeof(ux_fleet_variant_t), larger_variant_first);
        }
        qsort(kind->groups, kind->group_count, sizeof(*kind->groups), usual_group_first);
    }
    qsort(fleet->kinds, fleet->kind_count, sizeof(*fleet->kinds), larger_kind_first);
}

/*
 * The kind, among the first `count`, in which these nodes are odd ones; NULL if they are a kind of
 * their own. One node cannot show what is usual for its kind, and no node is usual without tables.
 */
static ux_fleet_kind_t *find_home(const fleet_census_t *census, const ux_fleet_kind_t *kind,
                                  size_t count)
{
    ux_fleet_kind_t *kinds = census->fleet->kinds, *nearest = NULL;
    for (ux_fleet_kind_t *other = kinds; other < kinds + count; other++) {
        if (ux_node_kind_lost_nics(&kind->kind, &other->kind) &&
            kind->node_count < other->node_count) {
            return other;
        }
        if (nearest == NULL || ux_node_kinds_likeness(&kind->kind, &other->kind) >
                                   ux_node_kinds_likeness(&kind->kind, &nearest->kind)) {
            nearest = other;
        }
    }
    const bool lone = kind->node_count == 1 && !census->request->samples;
    return lone || kind->groups->problem != NULL ? nearest : NULL;
}

static void absorb(ux_arena_t *arena, ux_fleet_kind_t *home, const ux_fleet_kind_t *kind)
{
    for (const ux_fleet_group_t *own = kind->groups; own < kind->groups + kind->group_count;
         own++) {
        ux_fleet_group_t *group = find_group(arena, home, own->outcome, own->problem);
        for (size_t i = 0; i < own->variant_count; i++) {
            *UX_APPEND(arena, group->variants, group->variant_count) = own->variants[i];
        }
        group->node_count += own->node_count;
    }
    home->node_count += kind->node_count;
}

void ux_fleet_census(ux_arena_t *arena, const ux_fleet_request_t *request, ux_fleet_t *fleet,
                     ux_warnings_t *warnings)
{
    fleet_census_t census = {arena, ux_arena_child(arena), request, warnings, .fleet = fleet};
    const ux_strings_t *paths = &request->paths;
    *fleet = (ux_fleet_t){0};
    for (size_t i = 0; i < paths->count; i++) {
        add_node(&census, paths->items[i]);
        ux_progress(arena, "nodes", i + 1, paths->count);
    }
    if (fleet->kind_count == 0) {
        return;
    }
    sort_kinds(fleet);
    size_t count = 0;
    for (size_t i = 0; i < fleet->kind_count; i++) {
        ux_fleet_kind_t *home = find_home(&census, &fleet->kinds[i], count);
        if (home != NULL) {
            absorb(arena, home, &fleet->kinds[i]);
        } else {
            fleet->kinds[count++] = fleet->kinds[i];
        }
    }
    fleet->kind_count = count;
    sort_kinds(fleet);
}
