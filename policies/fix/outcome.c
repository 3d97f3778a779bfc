#include "policies/fix/outcome.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "policies/explain/case.h"

#include <string.h>

const char *ux_remedy_text(ux_arena_t *arena, const ux_remedy_t *remedy)
{
    if (remedy->kind == UX_REMEDY_UNSET) {
        return ux_format(arena, "unset %s", ux_shell_word(arena, remedy->name));
    }
    if (remedy->kind == UX_REMEDY_SET) {
        return ux_format(arena, "%s=%s", remedy->name, ux_shell_word(arena, remedy->value));
    }
    return ux_format(arena, "--%s%s%s", remedy->name, remedy->value != NULL ? " " : "",
                     remedy->value != NULL ? remedy->value : "");
}

ux_weight_t ux_side_effect_weight(const ux_fix_outcome_t *outcome, const ux_side_effect_t *effect)
{
    const ux_workload_t *workload = outcome->before.workload;
    return workload != NULL
               ? ux_workload_weigh(workload, effect->table, effect->rows.min, effect->rows.max)
               : (ux_weight_t){0};
}

static void add_obstacles(ux_arena_t *arena, const ux_breach_t *breach, ux_cause_t cause,
                          ux_fix_outcome_t *outcome)
{
    ux_transport_notes_t *notes = &outcome->obstacles;
    const ux_transport_notes_t *own = &breach->reason.obstacles;
    if (breach->refused && cause == UX_CAUSE_MACHINE) {
        ux_notes_add(arena, notes, "UCX", NULL, NULL, (ux_reason_t){cause, breach->reason.text});
    }
    for (size_t at = 0; at < own->count; at++) {
        const ux_transport_note_t *note = &own->items[at];
        bool known = ux_strings_have(&outcome->after.warnings.texts, note->reason.text);
        for (size_t i = 0; i < notes->count; i++) {
            known |= strcmp(notes->items[i].reason.text, note->reason.text) == 0;
        }
        if (note->reason.cause == cause && !known) {
            ux_notes_add(arena, notes, note->transport, NULL, NULL, note->reason);
        }
    }
}

/* Settings have been tried, so they come late; the mildest causes only if there is no other. */
static void find_obstacles(ux_arena_t *arena, ux_fix_outcome_t *outcome)
{
    static const ux_cause_t causes[] = {UX_CAUSE_MACHINE, UX_CAUSE_CALLER,  UX_CAUSE_RELEASE,
                                        UX_CAUSE_OVERLAY, UX_CAUSE_SETTING, UX_CAUSE_CAPABILITY,
                                        UX_CAUSE_COST};
    enum {
        TELLING_CAUSES = 4
    };
    const ux_check_results_t *results = &outcome->after;
    for (size_t i = 0;
         i < UX_COUNT(causes) && (i < TELLING_CAUSES || outcome->obstacles.count == 0); i++) {
        UX_FOR_EACH (result, results->rules, results->policy->rule_count) {
            for (size_t j = 0; j < result->breach_count; j++) {
                if (result->breaches[j].counts && result->rule->severity >= outcome->least) {
                    add_obstacles(arena, &result->breaches[j], causes[i], outcome);
                }
            }
        }
    }
}

static ux_status_t check_changed(ux_arena_t *arena, const ux_plan_t *plan,
                                 const ux_changes_t *changes, ux_check_results_t *results,
                                 ux_error_t *error)
{
    ux_plan_t *changed = UX_NEW(arena, ux_plan_t);
    UX_TRY(ux_changes_replan(arena, changes, plan, changed, error));
    return ux_check_run(arena, changed, results, error);
}

ux_status_t ux_fix_conclude(ux_arena_t *arena, const ux_fix_request_t *request,
                            ux_fix_outcome_t *outcome, ux_error_t *error)
{
    const ux_fix_answer_t *answer = &outcome->answer;
    *outcome = (ux_fix_outcome_t){.least = request->least};
    UX_TRY(ux_check_run(arena, request->plan, &outcome->before, error));
    UX_TRY(ux_fix_search(arena, request, &outcome->answer, error));
    outcome->after = outcome->before;
    outcome->chosen = answer->fix_count > 0               ? answer->fixes
                      : answer->partial.changes.count > 0 ? &answer->partial
                                                          : NULL;
    if (outcome->chosen != NULL) {
        outcome->effects = ux_watch_compare(arena, &answer->watch, &outcome->chosen->changes);
        UX_TRY(
            check_changed(arena, request->plan, &outcome->chosen->changes, &outcome->after, error));
    }
    for (size_t i = answer->fix_count; i-- > 0;) {
        const ux_remedy_t *first = answer->fixes[i].changes.items[0];
        if (answer->fixes[i].changes.count == 1 && first->kind == UX_REMEDY_RELEASE &&
            first->force == UX_FORCE_FREES) {
            outcome->upgrade = first->value;
        }
    }
    find_obstacles(arena, outcome);
    return UX_OK;
}

const char *ux_remedy_side(const ux_plan_t *plan, const ux_remedy_t *remedy)
{
    if (remedy->whom != UX_WHOM_BOTH) {
        return remedy->whom == UX_WHOM_PEER ? "peer" : "local";
    }
    for (size_t i = 0; i < plan->case_count && ux_remedy_is_setting(remedy); i++) {
        if (ux_processes_differ_in(&plan->cases[i].scenario, remedy->name)) {
            return "both";
        }
    }
    return NULL;
}
