/* Where each protocol stands at one size, at every depth of nesting. */
#include "engine/base/each.h"
#include "policies/explain/case.h"

#include "engine/base/text.h"
#include <float.h>
#include <string.h>

/* A table's candidates at one size. */
typedef struct contest {
    const ux_selection_t *selection;
    uint64_t size;
    ux_standing_t *standings;
    const ux_candidate_t *forced;
    const ux_candidate_t *winner; /* NULL in a gap */
    bool decisive;                /* it is the table that was asked about */
} contest_t;

/* One candidate of a contest, followed down through its wrappers. */
typedef struct entrant {
    const contest_t *contest;
    size_t index;
    const ux_candidate_t *reached;
    uint64_t size; /* as `reached` sees it */
} entrant_t;

typedef struct entrants {
    entrant_t *items;
    size_t count;
} entrants_t;

static entrants_t open_contest(const ux_decision_t *subject, const ux_selection_t *selection,
                               uint64_t size)
{
    contest_t *contest = UX_NEW(subject->arena, contest_t);
    const ux_winner_range_t *choice = ux_choice_at(selection, size);
    *contest = (contest_t){
        .selection = selection,
        .size = size,
        .standings = UX_NEW_ARRAY(subject->arena, ux_standing_t, selection->candidate_count),
        .winner = choice != NULL && !ux_is_placeholder(choice->winner) ? choice->winner : NULL,
        .decisive = selection == subject->table->selection,
    };
    contest->forced = ux_standings(selection, size, contest->standings);
    entrants_t entrants = {0};
    for (size_t i = 0; i < selection->candidate_count; i++) {
        *UX_APPEND(subject->arena, entrants.items, entrants.count) =
            (entrant_t){contest, i, selection->candidates[i], size};
    }
    return entrants;
}

static const ux_candidate_t *outermost(const entrant_t *entrant)
{
    return entrant->contest->selection->candidates[entrant->index];
}

static double time_of(const entrant_t *entrant)
{
    return ux_candidate_time(outermost(entrant), entrant->contest->size);
}

/* Lower is nearer to winning. */
static unsigned tier_of(const entrant_t *entrant)
{
    static const unsigned tiers[] = {
        [UX_COMPETES] = 1, [UX_DISPLACED] = 2, [UX_BELOW_THRESHOLD] = 3, [UX_OUT_OF_RANGE] = 4};
    return outermost(entrant) == entrant->contest->winner
               ? 0
               : tiers[entrant->contest->standings[entrant->index]];
}

/* A wrapper has a nested table for each kind of fragment; from the others, only rivals matter. */
static entrants_t entrants_of(ux_arena_t *arena, entrants_t all, const ux_rule_t *rule,
                              const ux_selection_t *selection)
{
    entrants_t own = {0};
    for (size_t i = 0; i < all.count; i++) {
        const ux_candidate_t *reached = all.items[i].reached;
        if (reached->rule == rule && (reached->table == selection || tier_of(&all.items[i]) <= 1)) {
            *UX_APPEND(arena, own.items, own.count) = all.items[i];
        }
    }
    return own;
}

static const entrant_t *best_of(entrants_t entrants)
{
    const entrant_t *best = &entrants.items[0];
    for (const entrant_t *other = best + 1; other < entrants.items + entrants.count; other++) {
        if (tier_of(other) < tier_of(best) ||
            (tier_of(other) == tier_of(best) && time_of(other) < time_of(best))) {
            best = other;
        }
    }
    return best;
}

static uint64_t gap_to(uint64_t size, uint64_t min, uint64_t max)
{
    return size < min ? min - size : size > max ? size - max : 0;
}

static void offer_win(ux_contender_t *contender, uint64_t size, uint64_t min, uint64_t max)
{
    if (min <= max &&
        (!contender->wins ||
         gap_to(size, min, max) < gap_to(size, contender->wins_min, contender->wins_max))) {
        contender->wins = true;
        contender->wins_min = min;
        contender->wins_max = max;
    }
}

/* Where the table's rows pass through the entrant: a wrapper of whole tables may change its inner.
 */
static void find_wins(const entrant_t *entrant, ux_contender_t *contender)
{
    const ux_selection_t *table = entrant->contest->selection;
    const ux_selection_t *own = entrant->reached->table;
    const bool varies = own != table && outermost(entrant)->inner == NULL &&
                        !(own->select_param.flags & UX_FLAG_FRAGMENT);
    UX_FOR_EACH (outer, table->choices, table->choice_count) {
        if (outer->winner != outermost(entrant)) {
            continue;
        }
        for (size_t i = 0; varies && i < own->choice_count; i++) {
            if (own->choices[i].winner == entrant->reached) {
                offer_win(contender, entrant->contest->size,
                          UX_MAX(outer->min, own->choices[i].min),
                          UX_MIN(outer->max, own->choices[i].max));
            }
        }
        if (!varies) {
            offer_win(contender, entrant->contest->size, outer->min, outer->max);
        }
    }
}

static bool reads_inline_below(const ux_candidate_t *candidate, uint64_t min)
{
    if (candidate->rule->uct_op != UX_UCT_GET_ZCOPY || candidate->share_count == 0 || min <= 1) {
        return false;
    }
    const ux_iface_t *iface =
        candidate->table->endpoint->lanes[candidate->shares[0].lane].resource->iface;
    return iface->device_type == UX_DEVICE_NET && iface->get.min_zcopy == min;
}

static ux_reason_t size_reason(ux_arena_t *arena, const ux_candidate_t *candidate, uint64_t size)
{
    const ux_flat_perf_t *flat_perf = &candidate->flat_perf;
    const uint64_t min = flat_perf->count > 0 ? flat_perf->items[0].min : 0;
    const uint64_t max = flat_perf->count > 0 ? flat_perf->items[flat_perf->count - 1].max : 0;
    const char *text = ux_format(arena, "it takes at most %ju bytes", (uintmax_t)max);
    if (size < min) {
        text =
            ux_format(arena, "it takes at least %ju bytes%s", (uintmax_t)min,
                      reads_inline_below(candidate, min)
                          ? ", since the NIC answers shorter reads inline (UCX_IB_TX_INLINE_RESP)"
                          : "");
    } else if (max == 0 && candidate->transfer != NULL && candidate->transfer->empty_only) {
        text = ux_format(arena, "it takes only empty messages, since the CPU cannot read %s memory",
                         ux_mem_type_names[candidate->table->select_param.buffer.type]);
    } else if (max == 0) {
        text = "it takes only empty messages";
    }
    return (ux_reason_t){UX_CAUSE_CAPABILITY, text};
}

static ux_reason_t threshold_reason(const ux_decision_t *subject, const ux_candidate_t *candidate)
{
    const ux_cfg_thresh_t threshold = candidate->cfg_thresh;
    const char *setting = threshold.setting != NULL ? ux_quote(subject, threshold.setting) : "UCX";
    return (ux_reason_t){UX_CAUSE_SETTING,
                         threshold.size == UX_SIZE_INF
                             ? ux_format(subject->arena, "%s leaves it as a last resort", setting)
                             : ux_format(subject->arena, "%s holds it back below %ju bytes",
                                         setting, (uintmax_t)threshold.size)};
}

static ux_reason_t forcing_reason(const ux_decision_t *subject, const ux_candidate_t *forced)
{
    if (forced->cfg_thresh.setting == NULL) {
        return (ux_reason_t){UX_CAUSE_CAPABILITY, ux_format(subject->arena, "UCX always prefers %s",
                                                            forced->rule->name)};
    }
    return (ux_reason_t){UX_CAUSE_SETTING, ux_format(subject->arena, "%s forces %s",
                                                     ux_quote(subject, forced->cfg_thresh.setting),
                                                     forced->rule->name)};
}

static ux_reason_t winning_reason(const ux_decision_t *subject, const contest_t *contest)
{
    const ux_cfg_thresh_t threshold = contest->winner->cfg_thresh;
    size_t rivals = 0;
    bool displaces = false;
    for (size_t i = 0; i < contest->selection->candidate_count; i++) {
        rivals += contest->standings[i] == UX_COMPETES &&
                  !ux_is_placeholder(contest->selection->candidates[i]);
        displaces |= contest->standings[i] == UX_DISPLACED;
    }
    if (displaces && threshold.size < UX_SIZE_AUTO) {
        return forcing_reason(subject, contest->winner);
    }
    return (ux_reason_t){UX_CAUSE_COST,
                         rivals > 1 ? "it has the lowest estimate" : "nothing else competes"};
}

static ux_reason_t losing_reason(const ux_decision_t *subject, const entrant_t *entrant)
{
    ux_arena_t *arena = subject->arena;
    const contest_t *contest = entrant->contest;
    if (contest->winner == NULL) {
        return (ux_reason_t){UX_CAUSE_CAPABILITY,
                             "UCX drops a table in which some size has no protocol"};
    }
    if (contest->winner == outermost(entrant)) {
        return (ux_reason_t){UX_CAUSE_COST, "it wins its own table, whose wrapper is not used"};
    }
    const ux_candidate_t *loser = outermost(entrant), *winner = contest->winner;
    if (time_of(entrant) <= ux_candidate_time(winner, contest->size)) {
        return (ux_reason_t){UX_CAUSE_COST,
                             ux_format(arena, "it ties with %s at %s, and that comes first",
                                       winner->rule->name, ux_time_text(arena, time_of(entrant)))};
    }
    const double own = ux_unpenalised(loser, contest->size),
                 best = ux_unpenalised(winner, contest->size);
    int digits = 3;
    while (digits < DBL_DIG &&
           strcmp(ux_seconds_text(arena, own, digits), ux_seconds_text(arena, best, digits)) == 0) {
        digits++;
    }
    const char *text = ux_format(
        arena, "UCX estimates %s, against %s%s", ux_seconds_text(arena, own, digits),
        ux_seconds_text(arena, best, digits), contest->decisive ? "" : " within the rendezvous");
    return (ux_reason_t){UX_CAUSE_COST,
                         loser->rule->penalty > winner->rule->penalty
                             ? ux_format(arena, "%s, and adds a penalty of %s to it", text,
                                         ux_time_text(arena, loser->rule->penalty))
                             : text};
}

static void judge(const ux_decision_t *subject, const entrant_t *entrant, ux_contender_t *contender)
{
    const contest_t *contest = entrant->contest;
    const ux_candidate_t *candidate = outermost(entrant);
    const ux_standing_t standing = contest->standings[entrant->index];
    contender->candidate = entrant->reached;
    contender->time = time_of(entrant);
    contender->penalty = candidate->rule->penalty;
    contender->unpenalised = contender->time >= 0 ? ux_unpenalised(candidate, contest->size) : -1;
    contender->whole_message = contest->decisive;
    if (standing != UX_OUT_OF_RANGE) {
        contender->row = ux_describe_candidate(subject->arena, candidate, contest->size,
                                               ux_query_peer_mem(&subject->table->query));
    }
    if (standing == UX_COMPETES) {
        const bool selected = contest->decisive && candidate == contest->winner;
        contender->verdict = selected ? UX_SELECTED : UX_SLOWER;
        contender->reason =
            selected ? winning_reason(subject, contest) : losing_reason(subject, entrant);
    } else if (standing == UX_OUT_OF_RANGE) {
        contender->condition = "size";
        contender->reason = size_reason(subject->arena, candidate, contest->size);
    } else if (standing == UX_BELOW_THRESHOLD) {
        contender->condition = "threshold";
        contender->reason = threshold_reason(subject, candidate);
    } else {
        contender->condition = "forced";
        contender->reason = forcing_reason(subject, contest->forced);
    }
}

static entrants_t descend(ux_arena_t *arena, entrants_t wrappers)
{
    entrants_t inner = {0};
    for (size_t i = 0; i < wrappers.count; i++) {
        entrant_t entrant = wrappers.items[i];
        const ux_candidate_t *wrapper = entrant.reached;
        entrant.reached = ux_candidate_inner(wrapper, entrant.size);
        entrant.size = ux_inner_size(wrapper, entrant.size);
        *UX_APPEND(arena, inner.items, inner.count) = entrant;
    }
    return inner;
}

/* Of a rule that is refused once for each kind of fragment, the first refusal. */
static const ux_refusal_t *refusal_of(const ux_selection_t *selection, const ux_rule_t *rule)
{
    for (size_t i = 0; i < selection->refusal_count; i++) {
        if (selection->refusals[i].rule == rule) {
            return &selection->refusals[i];
        }
    }
    return NULL;
}

static ux_lineup_t line_up(const ux_decision_t *subject, const ux_selection_t *selection,
                           uint64_t size, entrants_t arrivals);

/* A wrapper with nothing to wrap takes on the most telling reason among what it could wrap. */
static void inherit_reason(const ux_decision_t *subject, ux_contender_t *wrapper)
{
    ux_transport_notes_t notes = {0};
    for (size_t i = 0; i < wrapper->nested.count; i++) {
        const ux_contender_t *inner = &wrapper->nested.items[i];
        if (inner->verdict == UX_REFUSED && inner->rule->shape != UX_SHAPE_PIPELINE) {
            ux_notes_add(subject->arena, &notes, NULL, NULL, inner->protocol, inner->reason);
        }
    }
    ux_notes_rank(&notes);
    if (notes.count > 0) {
        const ux_transport_note_t *first = &notes.items[0];
        wrapper->reason = (ux_reason_t){first->reason.cause,
                                        ux_format(subject->arena, "nothing moves its data (%s: %s)",
                                                  first->protocol, first->reason.text)};
    }
}

static ux_contender_t assess(const ux_decision_t *subject, const ux_selection_t *selection,
                             uint64_t size, const ux_rule_t *rule, entrants_t own)
{
    ux_contender_t contender = {.rule = rule,
                                .protocol = rule->name,
                                .verdict = UX_REFUSED,
                                .time = -1,
                                .unpenalised = -1,
                                .moves_data = rule->shape == UX_SHAPE_TRANSFER};
    if (own.count == 0) {
        const ux_refusal_t *refusal = refusal_of(selection, rule);
        ux_explain_refusal(subject, selection, refusal, &contender);
        if (refusal->nested != NULL) {
            contender.nested = line_up(subject, refusal->nested, size, (entrants_t){0});
            inherit_reason(subject, &contender);
        }
        return contender;
    }
    const entrant_t *best = best_of(own);
    judge(subject, best, &contender);
    for (size_t i = 0; i < own.count && contender.whole_message; i++) {
        find_wins(&own.items[i], &contender);
    }
    if (best->reached->nested != NULL) {
        contender.nested =
            line_up(subject, best->reached->nested, ux_inner_size(best->reached, best->size),
                    descend(subject->arena, own));
    }
    /* What is left of a rendezvous with no way to move data is the answer to an empty message. */
    if (contender.nested.count > 0 && contender.time < 0 && size > 0 &&
        rule->shape != UX_SHAPE_PIPELINE &&
        best->contest->size >= best->reached->perf.ranges[0].min) {
        inherit_reason(subject, &contender);
    }
    return contender;
}

static bool goes_before(const ux_contender_t *a, const ux_contender_t *b)
{
    return a->verdict != b->verdict ? a->verdict < b->verdict
                                    : a->verdict == UX_SLOWER && a->time < b->time;
}

/* `arrivals` are the candidates of outer tables that lead into this one. */
static ux_lineup_t line_up(const ux_decision_t *subject, const ux_selection_t *selection,
                           uint64_t size, entrants_t arrivals)
{
    const ux_rulebook_t *book = selection->book;
    const entrants_t locals = open_contest(subject, selection, size);
    ux_lineup_t lineup = {selection, UX_NEW_ARRAY(subject->arena, ux_contender_t, book->rule_count),
                          0};
    UX_FOR_EACH (rule, book->rules, book->rule_count) {
        if (!(rule->ops & UX_BIT(selection->select_param.op)) ||
            rule->shape == UX_SHAPE_PLACEHOLDER) {
            continue;
        }
        entrants_t own = entrants_of(subject->arena, arrivals, rule, selection);
        own = own.count > 0 ? own : entrants_of(subject->arena, locals, rule, selection);
        const ux_contender_t contender = assess(subject, selection, size, rule, own);
        /* Every protocol is tried as a fragment, and most are simply not of that kind. */
        if (contender.condition == ux_needs[UX_NEED_WHOLE_MESSAGE].name) {
            continue;
        }
        size_t at = lineup.count++;
        for (; at > 0 && goes_before(&contender, &lineup.items[at - 1]); at--) {
            lineup.items[at] = lineup.items[at - 1];
        }
        lineup.items[at] = contender;
    }
    return lineup;
}

ux_lineup_t ux_line_up(const ux_decision_t *subject)
{
    return line_up(subject, subject->table->selection, subject->size, (entrants_t){0});
}
