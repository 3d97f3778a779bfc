/*
 * An option is read from the very text that is printed, and resolved as the command line would be.
 * A setting is changed in the resolved processes, since it may have come from any layer of a spec.
 */
#include "policies/fix/remedy.h"

#include "engine/base/each.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "policies/spec/text.h"

#include <string.h>

const char *const ux_remedy_kind_names[] = {"set",    "unset",   "deployment",
                                            "caller", "release", NULL};

void ux_remedies_add(ux_arena_t *arena, ux_remedies_t *remedies, ux_remedy_t remedy)
{
    for (size_t at = 0; at < remedies->count; at++) {
        const ux_remedy_t *old = &remedies->items[at];
        if (old->kind == remedy.kind && old->whom == remedy.whom &&
            strcmp(old->name, remedy.name) == 0 &&
            (old->value == NULL || strcmp(old->value, remedy.value) == 0)) {
            return;
        }
    }
    *UX_APPEND(arena, remedies->items, remedies->count) = remedy;
}

/* What ucx.conf or a preset supplies is not the user's to unset. */
static void change_setting(ux_arena_t *arena, const ux_remedy_t *remedy, ux_process_t *process)
{
    ux_assignment_t *kept = UX_NEW_ARRAY(arena, ux_assignment_t, process->assignment_count + 1);
    size_t count = 0;
    for (size_t i = 0; i < process->assignment_count; i++) {
        const ux_assignment_t *old = &process->assignments[i];
        if (old->origin < UX_ORIGIN_ENVIRONMENT || strcmp(old->name, remedy->name) != 0) {
            kept[count++] = *old;
        }
    }
    if (remedy->kind == UX_REMEDY_SET) {
        kept[count++] = (ux_assignment_t){remedy->name, remedy->value, UX_ORIGIN_ARGUMENT, NULL};
    }
    process->assignments = kept;
    process->assignment_count = count;
}

/* `other` is the side whose changes are not for this process. */
static ux_status_t change_settings(ux_arena_t *arena, const ux_changes_t *changes,
                                   const ux_spec_t *spec, ux_whom_t other, ux_process_t *process,
                                   ux_error_t *error)
{
    for (size_t i = 0; i < changes->count; i++) {
        if (ux_remedy_is_setting(changes->items[i]) && changes->items[i]->whom != other) {
            change_setting(arena, changes->items[i], process);
        }
    }
    /* A caller that forces a variable has the last word. */
    return spec->preset.count > 0 && changes->count > 0
               ? ux_preset_apply(arena, ux_spec_preset(spec), NULL, process, NULL, error)
               : UX_OK;
}

static ux_status_t change_processes(ux_arena_t *arena, const ux_changes_t *changes,
                                    const ux_spec_t *spec, ux_scenario_t *scenario,
                                    ux_error_t *error)
{
    UX_TRY(change_settings(arena, changes, spec, UX_WHOM_PEER, &scenario->local, error));
    return change_settings(arena, changes, spec, UX_WHOM_LOCAL, &scenario->remote, error);
}

static bool concerns(const ux_spec_field_t *field, ux_peer_t peer)
{
    return field->flags & UX_FIELD_OF_NODE ? peer == UX_PEER_INTRA
                                           : !field->of_peer || peer != UX_PEER_SELF;
}

/* Those that concern this kind of peer. With none, `*options_p` is NULL. */
static ux_status_t read_options(ux_arena_t *arena, const ux_changes_t *changes, ux_peer_t peer,
                                ux_spec_t **options_p, ux_error_t *error)
{
    *options_p = NULL;
    for (size_t i = 0; i < changes->count; i++) {
        const ux_remedy_t *remedy = changes->items[i];
        const ux_spec_field_t *field =
            ux_remedy_is_setting(remedy) ? NULL : ux_spec_field(remedy->name);
        if (field != NULL && concerns(field, peer)) {
            ux_terms_t terms = {0};
            UX_TRY(ux_terms_parse(arena, field, field->name,
                                  remedy->value != NULL ? remedy->value : "", &terms, error));
            *options_p = *options_p != NULL ? *options_p : UX_NEW(arena, ux_spec_t);
            ux_spec_state(arena, *options_p, field, terms);
        }
    }
    return UX_OK;
}

static ux_status_t resolve_anew(ux_arena_t *arena, const ux_spec_t *options,
                                const ux_plan_case_t *item, ux_scenario_t *scenario,
                                ux_error_t *error)
{
    const ux_scenario_t *old = &item->scenario;
    const ux_spec_t spec = ux_spec_changed(arena, item->spec, options);
    UX_TRY(ux_spec_resolve(arena, &spec, scenario, NULL, error));
    /* A file's containers give way to an option that contradicts them, and real ones do not. */
    if (options->apart.count == 0 && scenario->remote.apart != old->remote.apart) {
        return ux_fail(error, UX_BAD_INPUT, "the containers would have to share more");
    }
    ux_query_t *queries = ux_copy(arena, old->queries, old->query_count * sizeof(*queries));
    UX_FOR_EACH (query, queries, old->query_count) {
        UX_FOR_EACH_FIELD (field) {
            if (field->home == UX_IN_QUERY) {
                ux_field_resolve(field, ux_spec_get(options, field), query);
            }
        }
        query->remote_allocated &= ux_op_has_remote_key(query->op);
    }
    scenario->queries = queries;
    scenario->query_count = old->query_count;
    scenario->local.gpu = old->local.gpu;
    scenario->remote.gpu = old->remote.gpu;
    return UX_OK;
}

ux_status_t ux_changes_apply(ux_arena_t *arena, const ux_changes_t *changes,
                             const ux_plan_case_t *item, ux_scenario_t *scenario, ux_error_t *error)
{
    ux_spec_t *options;
    *scenario = item->scenario;
    UX_TRY(read_options(arena, changes, scenario->peer, &options, error));
    UX_TRY(options != NULL ? resolve_anew(arena, options, item, scenario, error) : UX_OK);
    return change_processes(arena, changes, item->spec, scenario, error);
}

ux_status_t ux_changes_replan(ux_arena_t *arena, const ux_changes_t *changes, const ux_plan_t *plan,
                              ux_plan_t *changed, ux_error_t *error)
{
    ux_spec_t *options;
    UX_TRY(read_options(arena, changes, UX_PEER_INTRA, &options, error));
    if (options != NULL) {
        ux_check_request_t request = *plan->request;
        request.spec = ux_spec_changed(arena, &request.spec, options);
        UX_TRY(ux_plan_make(arena, &request, changed, error));
    } else {
        *changed = *plan;
        changed->cases = ux_copy(arena, plan->cases, plan->case_count * sizeof(*plan->cases));
    }
    for (size_t i = 0; i < changed->case_count; i++) {
        ux_plan_case_t *item = &changed->cases[i];
        UX_TRY(change_processes(arena, changes, item->spec, &item->scenario, error));
    }
    return UX_OK;
}
