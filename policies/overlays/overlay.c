#include "policies/overlays/overlay.h"

#include "engine/candidates/probe.h"
#include "engine/selection/traits.h"

static bool admits(unsigned wanted, uint64_t found)
{
    return wanted == 0 || (wanted & found) != 0;
}

/*
 * The traits that a protocol has of itself, and not through one that it wraps. A copy may depend on
 * the lanes, so the rule is tried. Without a key, the peer's memory is taken to be like this
 * side's.
 */
static unsigned own_traits(const ux_probe_t *probe)
{
    ux_rule_t plain = *probe->rule;
    if (plain.shape != UX_SHAPE_TRANSFER) {
        return plain.staging != UX_UNSTAGED ? UX_TRAIT_STAGED | UX_TRAIT_LOCAL_PROGRESS_COPY : 0;
    }
    plain.amendments = NULL;
    ux_rulebook_t book = *probe->book;
    book.rules = &plain;
    book.rule_count = 1;
    ux_selection_t trial = {probe->endpoint, &book, probe->key,
                            .select_param = probe->select_param};
    ux_probe_rules(probe->arena, probe->nesting, &trial);

    const ux_mem_type_t remote =
        probe->key != NULL ? probe->key->mem_type : probe->select_param.buffer.type;
    unsigned traits = 0;
    for (size_t i = 0; i < trial.candidate_count; i++) {
        traits |= ux_candidate_traits(trial.candidates[i], 0, remote);
    }
    return traits;
}

static bool out_of_scope(const ux_condition_t *condition, const ux_probe_t *probe)
{
    const ux_overlay_scope_t *scope = condition->data;
    const ux_select_param_t *select_param = &probe->select_param;
    const bool replies = ux_op_has_reply(select_param->op);
    const uint64_t mem = UX_BIT(select_param->buffer.type);
    const uint64_t remote_mem = probe->key != NULL ? UX_BIT(probe->key->mem_type) : 0;
    const uint64_t reply_mem = replies ? UX_BIT(select_param->reply.type) : 0;
    return !(admits(scope->ops, UX_BIT(select_param->op)) &&
             admits(scope->datatypes, UX_BIT(select_param->datatype)) &&
             admits(scope->peers, UX_BIT(probe->endpoint->locality)) &&
             admits(scope->err_modes, UX_BIT(probe->endpoint->err_mode)) &&
             admits(scope->flags, select_param->flags) && admits(scope->mem, mem) &&
             admits(scope->remote_mem, remote_mem) && admits(scope->reply_mem, reply_mem) &&
             admits(scope->any_mem, mem | remote_mem | reply_mem) &&
             (scope->traits == 0 || (scope->traits & own_traits(probe)) != 0));
}

void ux_overlay_apply(ux_arena_t *arena, const ux_overlay_t *overlay, ux_rulebook_t *book)
{
    /* Last first, since each goes to the front of its rules' lists. */
    for (size_t i = overlay->change_count; i-- > 0;) {
        const ux_overlay_change_t *change = &overlay->changes[i];
        for (ux_rule_t *rule = book->rules; rule < book->rules + book->rule_count; rule++) {
            if (rule->shape == UX_SHAPE_PLACEHOLDER ||
                ux_list_search(&change->protocols, rule->name) < 0) {
                continue;
            }
            const ux_amendment_t amendment = {
                .spared = {"overlay", UX_CAUSE_OVERLAY, change->reason, NULL, out_of_scope,
                           &change->scope},
                .effect = change->effect,
                .seconds = change->seconds,
                .size = change->size,
                .next = rule->amendments,
            };
            rule->amendments = ux_copy(arena, &amendment, sizeof(amendment));
        }
    }
}
