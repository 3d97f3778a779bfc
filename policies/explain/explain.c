#include "policies/explain/case.h"

#include "engine/base/text.h"
#include "policies/warnings/cuda.h"

#include <fnmatch.h>
#include <string.h>

const char *const ux_verdict_names[] = {"selected", "slower", "refused", NULL};

const char *ux_time_text(ux_arena_t *arena, double seconds)
{
    return ux_seconds_text(arena, seconds, 3);
}

const char *ux_contender_chain(ux_arena_t *arena, const ux_contender_t *contender)
{
    const char *chain = contender->protocol;
    while (contender->verdict != UX_REFUSED && contender->nested.count > 0) {
        contender = &contender->nested.items[0];
        chain = ux_format(arena, "%s > %s", chain, contender->protocol);
    }
    return chain;
}

typedef struct trail_search {
    ux_arena_t *arena;
    const char *glob;
    ux_trail_t *trails;
    size_t count;
} trail_search_t;

/* Admitted protocols come before the others, and shallow ones before deep ones. */
static bool came_nearer(const ux_trail_t *a, const ux_trail_t *b)
{
    const ux_contender_t *first = ux_trail_end(a), *second = ux_trail_end(b);
    if (first->verdict != second->verdict) {
        return first->verdict < second->verdict;
    }
    if ((first->time >= 0) != (second->time >= 0)) {
        return first->time >= 0;
    }
    return first->time != second->time ? first->time < second->time : a->length < b->length;
}

static void collect(trail_search_t *search, const ux_lineup_t *lineup, ux_trail_t above)
{
    for (size_t i = 0; i < lineup->count; i++) {
        ux_trail_t trail = {UX_NEW_ARRAY(search->arena, const ux_contender_t *, above.length + 1),
                            above.length + 1};
        for (size_t step = 0; step < above.length; step++) {
            trail.steps[step] = above.steps[step];
        }
        trail.steps[above.length] = &lineup->items[i];
        if (fnmatch(search->glob, lineup->items[i].protocol, 0) == 0) {
            ux_trail_t *at = UX_APPEND(search->arena, search->trails, search->count);
            for (; at > search->trails && came_nearer(&trail, at - 1); at--) {
                at[0] = at[-1];
            }
            *at = trail;
        }
        collect(search, &lineup->items[i].nested, trail);
    }
}

const ux_trail_t *ux_explain_trails(ux_arena_t *arena, const ux_explanation_t *explanation,
                                    const char *glob, size_t *count)
{
    trail_search_t search = {.arena = arena, .glob = glob};
    collect(&search, &explanation->lineup, (ux_trail_t){0});
    *count = search.count;
    return search.trails;
}

static void remark(ux_arena_t *arena, ux_explanation_t *explanation, const char *text)
{
    if (text != NULL) {
        *UX_APPEND(arena, explanation->remarks, explanation->remark_count) = text;
    }
}

ux_explanation_t *ux_explain_contest(ux_arena_t *arena, const ux_scenario_t *scenario,
                                     const ux_prediction_t *prediction, const ux_table_t *table,
                                     uint64_t size)
{
    const ux_decision_t subject = {arena, scenario, prediction, table, size};
    ux_explanation_t *explanation = UX_NEW(arena, ux_explanation_t);
    explanation->table = table;
    explanation->size = size;
    explanation->lineup = ux_line_up(&subject);
    const ux_contender_t *first = explanation->lineup.items;
    if (explanation->lineup.count > 0 && first->verdict == UX_SELECTED) {
        explanation->winner = first;
        explanation->term_count = ux_candidate_terms(first->candidate, size, explanation->terms);
        explanation->penalty = first->penalty;
        explanation->unpenalised = first->unpenalised;
    }
    return explanation;
}

const ux_explanation_t *ux_explain(ux_arena_t *arena, const ux_scenario_t *scenario,
                                   const ux_prediction_t *prediction, const ux_table_t *table,
                                   uint64_t size)
{
    const ux_decision_t subject = {arena, scenario, prediction, table, size};
    ux_explanation_t *explanation = ux_explain_contest(arena, scenario, prediction, table, size);
    if (explanation->winner != NULL) {
        remark(arena, explanation, ux_overruled_guess(arena, scenario, &explanation->winner->row));
    }
    remark(arena, explanation, ux_detection_fact(&subject));
    remark(arena, explanation, ux_distance_fact(&subject));
    remark(arena, explanation, ux_fallback_fact(&subject));
    explanation->transports = ux_note_transports(&subject, explanation);
    return explanation;
}

static void add_obstacles(ux_arena_t *arena, const ux_contender_t *contender,
                          ux_transport_notes_t *notes)
{
    for (size_t i = 0; i < contender->roots.count; i++) {
        const ux_transport_note_t *root = &contender->roots.items[i];
        ux_notes_add(arena, notes, root->transport, NULL, NULL, root->reason);
    }
    if (contender->roots.count == 0) {
        ux_notes_add(arena, notes, NULL, NULL, contender->protocol, contender->reason);
    }
}

/* Tag offload is for the few who ask for it, so its absence is no obstacle. */
static bool leads_to_zero_copy(const ux_contender_t *contender)
{
    const ux_rule_t *rule = contender->rule;
    const bool dead_end = rule->shape == UX_SHAPE_HANDSHAKE && rule->staging == UX_UNSTAGED &&
                          rule->penalty == 0 && contender->nested.count == 0;
    return rule->role != UX_ROLE_TAG && ((rule->traits & UX_TRAIT_ZERO_COPY) || dead_end) &&
           !(contender->condition != NULL && strcmp(contender->condition, "datatype") == 0 &&
             !(rule->datatypes & UX_BIT(UX_DATATYPE_CONTIG)));
}

ux_transport_notes_t ux_explain_obstacles(ux_arena_t *arena, const ux_explanation_t *explanation)
{
    ux_transport_notes_t notes = {0};
    if (explanation->winner != NULL && (explanation->winner->row.traits & UX_TRAIT_ZERO_COPY)) {
        return notes;
    }
    size_t count;
    const ux_trail_t *trails = ux_explain_trails(arena, explanation, "*", &count);
    for (size_t i = 0; i < count; i++) {
        bool staged = false;
        for (size_t step = 0; step < trails[i].length; step++) {
            const ux_rule_t *rule = trails[i].steps[step]->rule;
            staged |= rule->staging != UX_UNSTAGED || rule->shape == UX_SHAPE_PIPELINE;
        }
        if (!staged && leads_to_zero_copy(ux_trail_end(&trails[i]))) {
            add_obstacles(arena, ux_trail_end(&trails[i]), &notes);
        }
    }
    for (size_t i = 0; i < explanation->remark_count; i++) {
        ux_notes_add(arena, &notes, "the GPU buffer", NULL, NULL,
                     (ux_reason_t){UX_CAUSE_MACHINE, explanation->remarks[i]});
    }
    ux_notes_rank(&notes);
    return notes;
}

const char *ux_explain_briefly(ux_arena_t *arena, const ux_explanation_t *explanation)
{
    const ux_contender_t *winner = explanation->winner;
    const char *text = winner == NULL
                           ? "no protocol takes this size"
                           : ux_format(arena, "%s is selected: %s",
                                       ux_contender_chain(arena, winner), winner->reason.text);
    const ux_transport_notes_t obstacles = ux_explain_obstacles(arena, explanation);
    return obstacles.count == 0 ? text
                                : ux_format(arena, "%s; not zero-copy because of %s: %s", text,
                                            ux_note_subject(arena, &obstacles.items[0]),
                                            obstacles.items[0].reason.text);
}
