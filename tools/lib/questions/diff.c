#include "tools/lib/questions/diff.h"

#include "policies/spec/change.h"
#include "tools/live/validate/result.h"

#include <string.h>

ux_status_t ux_diff_parse_gate(const char *name, const char *text, ux_impact_t *gate,
                               ux_error_t *error)
{
    const char *choices[UX_IMPACT_COUNT + 3] = {[UX_IMPACT_COUNT] = "never", "any"};
    memcpy(choices, ux_impact_names, UX_IMPACT_COUNT * sizeof(*choices));
    int choice = UX_IMPACT_NOTE;
    UX_TRY(text != NULL ? ux_choose(name, text, choices, &choice, error) : UX_OK);
    *gate = choice > UX_IMPACT_COUNT ? UX_IMPACT_NOTE : choice;
    return UX_OK;
}

/* Two files of one name may differ, so of those only a preset, which has its text, can be equal. */
static bool are_equal(const ux_spec_field_t *field, ux_terms_t a, ux_terms_t b)
{
    bool equal = a.count == b.count;
    for (size_t i = 0; equal && i < a.count; i++) {
        const ux_term_t *x = &a.items[i], *y = &b.items[i];
        if (field->kind == UX_TERM_PRESET && x->document != NULL && y->document != NULL) {
            equal = strcmp(x->document, y->document) == 0 && strcmp(x->text, y->text) == 0;
        } else {
            equal = field->kind <= UX_TERM_OPS && x->number == y->number;
        }
    }
    return equal;
}

ux_status_t ux_transition_between(ux_arena_t *arena, const ux_spec_t *before,
                                  const ux_spec_t *after, ux_transition_t *transition,
                                  ux_error_t *error)
{
    UX_TRY(ux_spec_check(arena, before, NULL, error));
    UX_TRY(ux_spec_check(arena, after, NULL, error));
    ux_spec_t *changes = UX_NEW(arena, ux_spec_t), *dropped = UX_NEW(arena, ux_spec_t);
    UX_FOR_EACH_FIELD (field) {
        if (!are_equal(field, ux_spec_get(before, field), ux_spec_get(after, field))) {
            ux_spec_put(dropped, field, ux_spec_get(before, field));
            ux_spec_put(changes, field, ux_spec_get(after, field));
        }
    }
    *transition = (ux_transition_t){before, changes, .dropped = dropped};
    return UX_OK;
}

static ux_status_t add_scenario(ux_diff_t *diff, const ux_transition_t *transition,
                                const ux_spec_t *spec, const ux_part_t *part, ux_error_t *error)
{
    ux_result_t *results = UX_NEW_ARRAY(diff->arena, ux_result_t, 2);
    const ux_spec_t after = ux_transition_apply(diff->arena, transition, spec);
    UX_TRY(ux_result_evaluate(diff->arena, spec, &results[0], transition->warnings, error));
    UX_TRY(ux_result_evaluate(diff->arena, &after, &results[1], transition->warnings, error));
    ux_diff_add(diff, &results[0], &results[1], part);
    return UX_OK;
}

ux_status_t ux_ask_diff(ux_diff_t *diff, ux_transition_t transition, bool all, ux_error_t *error)
{
    transition.evaluate = ux_result_evaluate;
    if (all) {
        return ux_diff_add_all(diff, &transition, error);
    }
    if (diff->workload == NULL) {
        UX_TRY(add_scenario(diff, &transition, transition.spec, NULL, error));
        if (transition.spec->ucx_prefix.count + transition.changes->ucx_prefix.count == 0) {
            ux_diff_count_left_out(diff, &transition);
        }
        return UX_OK;
    }
    /* The other changes apply to any peer, or are refused. */
    const ux_spec_t of_node = {
        .apart = transition.changes->peer.count == 0 ? transition.changes->apart : (ux_terms_t){0}};
    ux_warn_of_misplaced(diff->arena, &of_node, ux_workload_peers(diff->workload),
                         transition.warnings);
    for (size_t i = 0; i < diff->workload->part_count; i++) {
        const ux_part_t *part = &diff->workload->parts[i];
        const ux_spec_t own = ux_workload_spec(diff->arena, part, transition.spec);
        UX_TRY(add_scenario(diff, &transition, &own, part, error));
    }
    return UX_OK;
}

ux_status_t ux_diff_conclude(ux_diff_t *diff, ux_error_t *error)
{
    if (diff->pair_count == 0) {
        return ux_fail(error, UX_BAD_INPUT,
                       "nothing to compare: no table of one side has the operation, memory and "
                       "peer of a table of the other");
    }
    ux_diff_add_caveats(diff);
    ux_diff_finish(diff, diff->folded ? UX_ALL_EXPLAINED : SIZE_MAX);
    return UX_OK;
}
