#include "policies/checks/plan.h"

#include "engine/base/each.h"
#include "policies/checks/spread.h"
#include "policies/releases/releases.h"
#include "policies/spec/fields.h"
#include "policies/spec/resolve.h"

#include <string.h>

typedef struct planner {
    ux_arena_t *arena;
    ux_plan_t *plan;
    const ux_policy_rule_t *rule;
    size_t resolved;
    ux_error_t *error;
} planner_t;

ux_policy_t ux_policy_narrowed(ux_arena_t *arena, const ux_check_request_t *request)
{
    const bool *all = memset(UX_NEW_ARRAY(arena, bool, UX_MAX_GPUS), true, UX_MAX_GPUS);
    ux_policy_t policy = *request->policy;
    policy.rules = ux_copy(arena, policy.rules, policy.rule_count * sizeof(*policy.rules));
    for (size_t i = 0; i < policy.rule_count; i++) {
        ux_scope_t *scope = &policy.rules[i].scope;
        scope->min = UX_MAX(scope->min, request->sizes.min);
        scope->max = UX_MIN(scope->max, request->sizes.max);
        /* A run cannot tell which file its machine came from, so any may be the one. */
        for (size_t at = 0; request->job != NULL && at < scope->machines.count; at++) {
            scope->machines.count =
                scope->machines.items[at].machine->file ? 0 : scope->machines.count;
        }
        if (request->all_gpus) {
            scope->gpus = scope->gpus != NULL ? scope->gpus : all;
            scope->remote_gpus = scope->remote_gpus != NULL ? scope->remote_gpus : all;
        }
    }
    return policy;
}

static ux_status_t add_scenario(planner_t *planner, const ux_spec_t *spec, const ux_part_t *part)
{
    ux_plan_t *plan = planner->plan;
    ux_plan_case_t seed = {
        .rule = planner->rule, .part = part, .spec = ux_copy(planner->arena, spec, sizeof(*spec))};
    UX_TRY(ux_spec_resolve(planner->arena, spec, &seed.scenario, &plan->warnings, planner->error));
    ux_plan_spread(planner->arena, &seed, spec, plan);
    planner->resolved++;
    return UX_MAX(plan->case_count, planner->resolved) <= UX_PLAN_MAX_CASES
               ? UX_OK
               : ux_fail(planner->error, UX_BAD_INPUT,
                         "the policy asks about more than %d scenarios; narrow it",
                         UX_PLAN_MAX_CASES);
}

/* Features decide the lanes, so each of the caller's contexts is a scenario of its own. */
static ux_status_t add_contexts(planner_t *planner, const ux_spec_t *spec)
{
    const unsigned listed = planner->rule->scope.ops;
    unsigned left = spec->op.count + spec->table.count > 0 ? 0
                    : listed != 0                          ? listed
                                                           : UX_USUAL_OPS;
    bool any = left != 0 && listed != 0;
    while (left != 0) {
        const unsigned context = ux_spec_context(spec, __builtin_ctz(left));
        ux_spec_t own = *spec;
        UX_FOR_EACH_BIT (op, left) {
            if (ux_spec_context(spec, op) == context) {
                const bool as_called = listed == 0 && spec->flags.count == 0;
                const ux_op_t used = as_called ? ux_preset_op(ux_spec_preset(spec), op) : op;
                ux_terms_add(planner->arena, &own.op, (ux_term_t){UX_ASSUMED, .number = used});
                left &= ~UX_BIT(op);
            }
        }
        any |= context != 0;
        UX_TRY(context != 0 ? add_scenario(planner, &own, NULL) : UX_OK);
    }
    /* A rule that names am_send must get that very table, which a preset would exchange. */
    ux_spec_t named = *spec;
    if (listed != 0 && !(listed & UX_BIT(UX_OP_AM_SEND_REPLY)) && ux_spec_preset(spec)->replies) {
        named.op = ux_terms_known_as(planner->arena, spec->op, UX_ASSUMED);
    }
    return any ? UX_OK : add_scenario(planner, &named, NULL);
}

static ux_status_t add_combination(planner_t *planner, const ux_spec_t *spec)
{
    const ux_workload_t *workload = planner->plan->workload;
    if (workload == NULL) {
        const bool impossible = ux_number_or(spec->peer, UX_PEER_INTRA) == UX_PEER_SELF &&
                                !ux_is_given(spec->peer) && ux_spec_first_of_peer(spec) != NULL;
        return impossible ? UX_OK : add_contexts(planner, spec);
    }
    for (size_t i = 0; i < workload->part_count; i++) {
        const ux_spec_t own = ux_workload_spec(planner->arena, &workload->parts[i], spec);
        UX_TRY(add_scenario(planner, &own, &workload->parts[i]));
    }
    return UX_OK;
}

static bool repeats_a_value(ux_terms_t terms, size_t at)
{
    for (size_t i = 0; i < at && terms.items[at].text != NULL; i++) {
        if (strcmp(terms.items[i].text, terms.items[at].text) == 0) {
            return true;
        }
    }
    return false;
}

/* Goes through the alternatives of this field and of all later ones. */
static ux_status_t add_combinations(planner_t *planner, const ux_spec_t *spec,
                                    const ux_spec_field_t *field)
{
    if (field->name == NULL) {
        return add_combination(planner, spec);
    }
    const ux_terms_t terms = ux_spec_get(spec, field);
    const ux_spec_t *listed = planner->rule->scope.fields;
    const bool from_rule = terms.count == 0 && listed != NULL;
    const ux_terms_t values = from_rule                   ? ux_spec_get(listed, field)
                              : ux_field_is_single(field) ? terms
                                                          : (ux_terms_t){0};
    for (size_t i = 0; i < values.count; i++) {
        ux_spec_t one = *spec;
        ux_spec_put(&one, field, (ux_terms_t){&values.items[i], 1});
        UX_TRY(repeats_a_value(values, i) ? UX_OK : add_combinations(planner, &one, field + 1));
    }
    return values.count > 0 ? UX_OK : add_combinations(planner, spec, field + 1);
}

/* A rule knows a machine by its name, and a file's is the path as the rule spells it. */
static ux_terms_t choose_machines(ux_arena_t *arena, const ux_scope_t *scope, ux_terms_t stated)
{
    if (stated.count == 0 || ux_last(stated)->provenance == UX_CAPTURED) {
        return ux_terms_or(scope->machines, stated);
    }
    ux_terms_t chosen = {0};
    UX_FOR_EACH (term, stated.items, stated.count) {
        const ux_term_t *same = term;
        for (size_t i = 0; i < scope->machines.count && term->machine->file; i++) {
            const char *file = scope->machines.items[i].machine->file;
            same =
                file && strcmp(file, term->machine->file) == 0 ? &scope->machines.items[i] : same;
        }
        ux_terms_add(arena, &chosen, *same);
    }
    return chosen;
}

static ux_status_t add_rule(planner_t *planner, ux_spec_t spec)
{
    ux_arena_t *arena = planner->arena;
    const ux_scope_t *scope = &planner->rule->scope;
    spec.machine = choose_machines(arena, scope, spec.machine);
    UX_FOR_EACH_BIT (release, spec.ucx.count == 0 ? scope->releases : 0) {
        ux_terms_add(arena, &spec.ucx,
                     *ux_term_release(arena, UX_ASSUMED, ux_releases[release].version).items);
    }
    if (spec.peer.count + spec.remote_machine.count == 0 && planner->plan->workload == NULL) {
        const uint64_t usual = UX_BIT(UX_PEER_INTRA) | UX_BIT(UX_PEER_INTER);
        UX_FOR_EACH_BIT (peer, scope->peers != 0 ? scope->peers : usual) {
            ux_terms_add(arena, &spec.peer, (ux_term_t){UX_ASSUMED, .number = peer});
        }
    }
    return add_combinations(planner, &spec, ux_spec_fields);
}

ux_status_t ux_plan_make(ux_arena_t *arena, const ux_check_request_t *request, ux_plan_t *plan,
                         ux_error_t *error)
{
    *plan = (ux_plan_t){.policy = ux_policy_narrowed(arena, request),
                        .workload = request->workload,
                        .lacks = UX_NEW_ARRAY(arena, const char *, request->policy->rule_count),
                        .warnings.arena = arena,
                        .request = ux_copy(arena, request, sizeof(*request))};
    UX_FOR_EACH_FIELD (field) {
        const ux_term_t *term = ux_last(ux_spec_get(&request->spec, field));
        if (term != NULL && term->fault != NULL) {
            return ux_fail(error, UX_BAD_INPUT, "%s", term->fault);
        }
    }
    planner_t planner = {arena, plan, .error = error};
    for (size_t i = 0; i < plan->policy.rule_count; i++) {
        planner.rule = &plan->policy.rules[i];
        UX_TRY(add_rule(&planner, request->spec));
    }
    return UX_OK;
}
