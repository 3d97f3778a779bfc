#include "policies/fix/goal.h"

#include "engine/base/nearest.h"
#include "policies/checks/names.h"
#include "policies/protocols/protocols.h"
#include "policies/releases/releases.h"

#include <string.h>

static ux_status_t read_names(ux_arena_t *arena, ux_strings_t names, const char *option,
                              ux_pattern_t *pattern, ux_strings_t *clauses, ux_error_t *error)
{
    const char *const *const kinds[] = {ux_trait_names, ux_known_transports,
                                        ux_known_protocols(arena)};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *family = ux_format(arena, "%s_*", name);
        if (ux_name_index(kinds[0], name) >= 0) {
            pattern->traits |= UX_BIT(ux_name_index(kinds[0], name));
        } else if (strcmp(name, "ib") == 0) {
            ux_globs_add(arena, &pattern->transports, "*_mlx5");
            ux_globs_add(arena, &pattern->transports, "*_verbs");
            ux_globs_add(arena, &pattern->transports, "srd");
        } else if (ux_glob_matches_any(name, kinds[1]) || ux_glob_matches_any(family, kinds[1])) {
            ux_globs_add(arena, &pattern->transports,
                         ux_glob_matches_any(name, kinds[1]) ? name : family);
        } else if (ux_glob_matches_any(name, kinds[2])) {
            ux_globs_add(arena, &pattern->protocols, name);
        } else if (ux_protocol_family(arena, name) != NULL) {
            ux_globs_add(arena, &pattern->protocols, ux_protocol_family(arena, name));
        } else if (!ux_globs_add_alias(arena, &pattern->transports, name)) {
            ux_nearest_t nearest = {.typed = name};
            for (size_t kind = 0; kind < UX_COUNT(kinds); kind++) {
                for (const char *const *known = kinds[kind]; *known != NULL; known++) {
                    ux_nearest_offer(&nearest, *known);
                }
            }
            return ux_fail(
                error, UX_BAD_INPUT, "--%s: '%s' is no protocol, transport or trait%s", option,
                name, nearest.name ? ux_format(arena, "; did you mean '%s'?", nearest.name) : "");
        }
    }
    if (names.count > 0) {
        ux_strings_addf(arena, clauses, "%s %s", option, ux_strings_join(arena, &names, ","));
    }
    return UX_OK;
}

/* The first operation that a wanted protocol serves; a rendezvous is asked of a tagged message. */
static ux_op_t op_of(ux_arena_t *arena, const ux_list_t *globs)
{
    const unsigned ops = ux_protocol_ops(arena, ux_release_last(), globs);
    const ux_op_t op = ops != 0 ? (ux_op_t)__builtin_ctz(ops) : UX_OP_TAG_SEND;
    return op < UX_OP_RNDV_SEND ? op : UX_OP_TAG_SEND;
}

static bool wants_only(const ux_list_t *transports, const char *family)
{
    return transports->count == 1 && ux_starts_with(transports->items[0], family);
}

static void add_defaults(ux_arena_t *arena, ux_policy_rule_t *rule, ux_spec_t *spec)
{
    const ux_list_t *transports = &rule->required.transports;
    const bool gpu = wants_only(transports, "cuda_") || wants_only(transports, "rocm_");
    if (spec->mem.count + spec->table.count == 0) {
        rule->scope.mem = gpu ? UX_ANY_GPU_MEMORY : UX_BIT(UX_MEM_HOST);
    }
    if (spec->peer.count + spec->remote_machine.count == 0) {
        rule->scope.peers = UX_BIT(UX_PEER_INTRA);
    }
    if (rule->required.protocols.count > 0 && spec->op.count + spec->table.count == 0) {
        spec->op = ux_term_number(arena, UX_ASSUMED, op_of(arena, &rule->required.protocols));
    }
}

static bool names_an_atomic(ux_terms_t ops)
{
    bool found = false;
    for (size_t i = 0; i < ops.count; i++) {
        found |= ux_op_is_atomic((ux_op_t)ops.items[i].number);
    }
    return found;
}

ux_status_t ux_fix_goal(ux_arena_t *arena, const ux_goal_t *goal, ux_check_request_t *request,
                        ux_error_t *error)
{
    ux_policy_rule_t *rule = UX_NEW(arena, ux_policy_rule_t);
    ux_strings_t clauses = {0};
    const char *sizes = goal->sizes;
    *rule = (ux_policy_rule_t){
        .name = "goal", .description = "", .severity = UX_SEVERITY_ERROR, .scope.max = UX_SIZE_INF};
    UX_TRY(read_names(arena, goal->want, "want", &rule->required, &clauses, error));
    UX_TRY(read_names(arena, goal->avoid, "avoid", &rule->forbidden, &clauses, error));
    if (request->workload == NULL) {
        add_defaults(arena, rule, &request->spec);
    }
    if (request->workload == NULL && sizes == NULL && !names_an_atomic(request->spec.op)) {
        sizes = "1M..inf";
        request->sizes.min = UX_MIB;
    }
    if (sizes != NULL) {
        ux_strings_addf(arena, &clauses, "at %s", sizes);
    }
    const ux_policy_t policy = {ux_strings_join(arena, &clauses, " "), "", rule, 1};
    request->policy = ux_copy(arena, &policy, sizeof(policy));
    return UX_OK;
}
