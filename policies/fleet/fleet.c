/* One node of each group is read again, to be compared with the usual one of its kind. */
#include "policies/fleet/fleet.h"

#include "policies/fleet/node.h"
#include "policies/warnings/caveats.h"

#include <string.h>

typedef struct fleet_survey {
    ux_arena_t *arena, *scratch;
    const ux_fleet_request_t *request;
    ux_warnings_t *warnings;
} fleet_survey_t;

typedef enum concern {
    FAULT,
    DEVICE,
    OTHER,
    CONCERN_COUNT
} concern_t;

static concern_t concern_of(const ux_fact_change_t *change)
{
    if (!ux_starts_with(change->fact, "nics.") && !ux_starts_with(change->fact, "gpus.")) {
        return OTHER;
    }
    const bool down =
        strcmp(strrchr(change->fact, '.'), ".active") == 0 && strcmp(change->after, "false") == 0;
    return down || strcmp(change->after, "absent") == 0 ? FAULT : DEVICE;
}

static ux_status_t list_facts(const fleet_survey_t *survey, const ux_machine_t *usual,
                              ux_fleet_variant_t *variant, ux_error_t *error)
{
    ux_arena_t *arena = survey->arena;
    ux_machine_t *machine;
    size_t count;
    ux_arena_reset(survey->scratch);
    UX_TRY(survey->request->read_node(survey->scratch, variant->paths.items[0], &machine, error));
    const ux_fact_change_t *all = ux_machine_diff(survey->scratch, usual, machine, &count);
    ux_fact_change_t *facts = UX_NEW_ARRAY(arena, ux_fact_change_t, count);
    for (concern_t concern = FAULT; concern < CONCERN_COUNT; concern++) {
        variant->device_fact_count = variant->fact_count;
        for (size_t i = 0; i < count; i++) {
            if (concern_of(&all[i]) == concern) {
                facts[variant->fact_count++] = (ux_fact_change_t){ux_strdup(arena, all[i].fact),
                                                                  ux_strdup(arena, all[i].before),
                                                                  ux_strdup(arena, all[i].after)};
                variant->has_fault |= concern == FAULT;
            }
        }
    }
    variant->facts = facts;
    return UX_OK;
}

static ux_status_t open_group(const fleet_survey_t *survey, const ux_fleet_group_t *group,
                              ux_machine_t **machine_p, ux_views_t *views, ux_error_t *error)
{
    UX_TRY(survey->request->read_node(survey->arena, group->variants->paths.items[0], machine_p,
                                      error));
    UX_TRY(ux_node_views(survey->arena, &survey->request->spec, *machine_p, views, NULL, error));
    for (const ux_view_t *view = views->items; view < views->items + views->count; view++) {
        if (view->result.failure == NULL) {
            ux_warnings_add_all(survey->warnings, ux_caveats(survey->arena, view->result.scenario,
                                                             view->result.prediction));
        }
    }
    return UX_OK;
}

static ux_status_t compare_group(const fleet_survey_t *survey, const ux_views_t *usual,
                                 ux_fleet_group_t *group, ux_error_t *error)
{
    ux_machine_t *machine;
    ux_views_t own;
    UX_TRY(open_group(survey, group, &machine, &own, error));
    for (size_t i = 0; i < usual->count; i++) {
        for (size_t j = 0; j < own.count; j++) {
            if (strcmp(usual->items[i].name, own.items[j].name) == 0) {
                ux_diff_add(&group->diff, &usual->items[i].result, &own.items[j].result, NULL);
            }
        }
    }
    ux_diff_finish(&group->diff, UX_FLEET_EXPLAINED);
    return UX_OK;
}

/* Otherwise the odd groups keep their order. */
static void put_faults_first(ux_fleet_kind_t *kind)
{
    for (size_t i = 1, next = 1; i < kind->group_count; i++) {
        const ux_fleet_group_t group = kind->groups[i];
        if (group.variants->has_fault) {
            memmove(&kind->groups[next + 1], &kind->groups[next], (i - next) * sizeof(group));
            kind->groups[next++] = group;
        }
    }
}

static ux_status_t compare_with_usual(const fleet_survey_t *survey, ux_fleet_kind_t *kind,
                                      ux_error_t *error)
{
    ux_machine_t *machine;
    ux_views_t usual;
    UX_TRY(open_group(survey, kind->groups, &machine, &usual, error));
    kind->usual = usual.items->result.run.tables;
    for (size_t i = 0; i < usual.count; i++) {
        const ux_result_t *result = &usual.items[i].result;
        kind->table_count += result->failure == NULL ? result->run.tables.table_count : 0;
    }
    kind->failure = kind->table_count == 0 ? usual.items->result.failure : NULL;
    for (size_t i = 0; i < kind->group_count; i++) {
        kind->groups[i].diff.arena = survey->arena;
        for (size_t j = 0; j < kind->groups[i].variant_count; j++) {
            UX_TRY(list_facts(survey, machine, &kind->groups[i].variants[j], error));
        }
    }
    put_faults_first(kind);
    for (size_t i = 1; i < kind->group_count && i <= UX_FLEET_COMPARED; i++) {
        UX_TRY(kind->groups[i].problem == NULL
                   ? compare_group(survey, &usual, &kind->groups[i], error)
                   : UX_OK);
    }
    return UX_OK;
}

ux_status_t ux_fleet_survey(ux_arena_t *arena, const ux_fleet_request_t *request, ux_fleet_t *fleet,
                            ux_warnings_t *warnings, ux_error_t *error)
{
    const fleet_survey_t survey = {arena, ux_arena_child(arena), request, warnings};
    ux_fleet_census(arena, request, fleet, warnings);
    if (fleet->kind_count == 0) {
        return ux_fail(error, UX_BAD_INPUT, "%s", fleet->unreadable.items[0]);
    }
    bool all_fail = true;
    for (ux_fleet_kind_t *kind = fleet->kinds; kind < fleet->kinds + fleet->kind_count; kind++) {
        UX_TRY(compare_with_usual(&survey, kind, error));
        fleet->group_count += kind->group_count;
        all_fail &= kind->failure != NULL && kind->group_count == 1;
    }
    return all_fail ? ux_fail(error, UX_FINDING, "on every node: %s", fleet->kinds->failure)
                    : UX_OK;
}

bool ux_fleet_has_finding(const ux_fleet_t *fleet)
{
    bool found = fleet->group_count > fleet->kind_count;
    for (size_t i = 0; i < fleet->kind_count; i++) {
        found |= fleet->kinds[i].failure != NULL;
    }
    return found;
}
