#include "policies/diff/details.h"

#include "engine/base/strings.h"
#include "engine/base/text.h"
#include "engine/selection/selection.h"
#include "engine/uct/diff.h"
#include "policies/explain/explain.h"
#include "policies/protocols/protocols.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SHOWN 2

static const char *briefly(ux_arena_t *arena, ux_strings_t items)
{
    return items.count > 0 ? ux_strings_some(arena, items, items.count, MOST_SHOWN) : NULL;
}

/* Whether the subject of a difference, such as "tcp/eth0", is one of the row's lanes. */
static bool carries(const ux_range_t *row, const char *subject)
{
    for (unsigned i = 0; row != NULL && i < row->lanes.count; i++) {
        const ux_row_lane_t *lane = &row->lanes.items[i];
        const size_t length = strlen(lane->transport);
        if (strncmp(subject, lane->transport, length) == 0 && subject[length] == '/' &&
            strcmp(subject + length + 1, lane->device) == 0) {
            return true;
        }
    }
    return false;
}

static const char *rounded(ux_arena_t *arena, const char *value)
{
    char *end;
    const double number = strtod(value, &end);
    return *end == '\0' && strchr(value, '.') != NULL ? ux_format(arena, "%.4g", number) : value;
}

/* "gains PUT_AM_ORDER", which two long masks would hide. */
static const char *capability_changes(ux_arena_t *arena, uint64_t before, uint64_t after)
{
#define CAPABILITY(name) [__builtin_ctzll(UX_CAP_##name)] = #name
    static const char *const names[64] = {
        CAPABILITY(AM_SHORT),        CAPABILITY(AM_BCOPY),        CAPABILITY(AM_ZCOPY),
        CAPABILITY(PUT_SHORT),       CAPABILITY(PUT_BCOPY),       CAPABILITY(PUT_ZCOPY),
        CAPABILITY(GET_SHORT),       CAPABILITY(GET_BCOPY),       CAPABILITY(GET_ZCOPY),
        CAPABILITY(ATOMIC_CPU),      CAPABILITY(ATOMIC_DEVICE),   CAPABILITY(PEER_FAILURE),
        CAPABILITY(PUT_AM_ORDER),    CAPABILITY(TAG_EAGER_SHORT), CAPABILITY(TAG_EAGER_BCOPY),
        CAPABILITY(TAG_EAGER_ZCOPY), CAPABILITY(TAG_RNDV_ZCOPY),  CAPABILITY(INTER_NODE),
        CAPABILITY(DEVICE_EP)};
    ux_strings_t words = {0};
    UX_FOR_EACH_BIT (bit, before ^ after) {
        ux_strings_addf(arena, &words, "%s %s", after & UX_BIT(bit) ? "gains" : "loses",
                        names[bit] != NULL ? names[bit]
                                           : ux_format(arena, "capability %u", (unsigned)bit));
    }
    return ux_strings_join(arena, &words, " and ");
}

static const char *difference_text(ux_arena_t *arena, const ux_uct_difference_t *item)
{
    if (strcmp(item->attribute, "caps") == 0) {
        return capability_changes(arena, strtoull(item->first, NULL, 0),
                                  strtoull(item->second, NULL, 0));
    }
    return ux_format(arena, "%s %s -> %s", item->attribute, rounded(arena, item->first),
                     rounded(arena, item->second));
}

const char *ux_attribute_details(ux_arena_t *arena, const ux_prediction_t *before,
                                 const ux_prediction_t *after, const ux_row_change_t *change,
                                 bool or_others)
{
    if (before->local.uct == NULL || after->local.uct == NULL) {
        return NULL;
    }
    const ux_uct_differences_t all = ux_uct_diff(arena, before->local.uct, after->local.uct);
    ux_strings_t on_lanes = {0}, others = {0};
    for (size_t i = 0; i < all.count; i++) {
        const ux_uct_difference_t *item = &all.items[i];
        const bool used =
            carries(change->before, item->subject) || carries(change->after, item->subject);
        ux_strings_addf(arena, used ? &on_lanes : &others, "%s %s", item->subject,
                        difference_text(arena, item));
    }
    return briefly(arena, on_lanes.count > 0 || !or_others ? on_lanes : others);
}

static void add_own_variables(ux_arena_t *arena, const ux_settings_t *settings,
                              const ux_settings_t *other, const char *word, ux_strings_t *found)
{
    size_t count;
    const ux_setting_t *list = ux_settings_list(arena, settings, &count);
    for (size_t i = 0; i < count; i++) {
        if ((list[i].affects & UX_AFFECTS_SELECTION) && strcmp(list[i].group, "ucp") == 0 &&
            !ux_setting_exists(other, list[i].name)) {
            ux_strings_addf(arena, found, "%s UCX_%s=%s", word, list[i].name, list[i].value);
        }
    }
}

const char *ux_variable_details(ux_arena_t *arena, const ux_prediction_t *before,
                                const ux_prediction_t *after)
{
    ux_strings_t found = {0};
    if (before->local.settings != NULL && after->local.settings != NULL) {
        add_own_variables(arena, after->local.settings, before->local.settings, "new", &found);
        add_own_variables(arena, before->local.settings, after->local.settings, "no", &found);
    }
    return found.count > 0 ? ux_strings_join(arena, &found, ", ") : NULL;
}

static const ux_selection_t *only_selection(const ux_prediction_t *prediction)
{
    return prediction->tables.table_count > 0 ? prediction->tables.tables->selection : NULL;
}

/* Only a difference that can bear on this question, since the others would mislead. */
static const char *rule_difference(const ux_rule_t *before, const ux_rule_t *after,
                                   ux_datatype_t datatype, ux_err_mode_t err_mode)
{
    const uint32_t flags = (before->flags ^ after->flags) & ~(uint32_t)UX_RULE_FAILS_OVER;
    if ((before->veto == NULL) != (after->veto == NULL)) {
        return after->veto == NULL ? "is there only afterwards" : "is gone";
    }
    if ((before->datatypes ^ after->datatypes) & UX_BIT(datatype)) {
        return after->datatypes & UX_BIT(datatype) ? "now takes this datatype"
                                                   : "no longer takes this datatype";
    }
    if (((before->flags ^ after->flags) & UX_RULE_FAILS_OVER) && err_mode == UX_ERR_MODE_FAILOVER) {
        return after->flags & UX_RULE_FAILS_OVER ? "now works in failover error mode"
                                                 : "no longer works in failover error mode";
    }
    if ((flags & UX_RULE_SURVIVES_FAILURE) && err_mode != UX_ERR_MODE_NONE) {
        return after->flags & UX_RULE_SURVIVES_FAILURE ? "now works in peer error mode"
                                                       : "no longer works in peer error mode";
    }
    if (before->cfg_priority != after->cfg_priority || before->cfg_thresh != after->cfg_thresh) {
        return "has another threshold or priority";
    }
    if (flags & (UX_RULE_LANE_MIN_SIZE | UX_RULE_TAKES_MIN_SIZE | UX_RULE_OFFLOAD_MIN_SIZE)) {
        return "has another minimum size";
    }
    return (flags & ~(uint32_t)UX_RULE_SURVIVES_FAILURE) || before->min_iov != after->min_iov
               ? "has other limits or costs"
               : NULL;
}

/* The winner and all that it wraps. */
static void compare_rules(ux_arena_t *arena, const ux_selection_t *selection, uint64_t size,
                          const ux_rulebook_t *before, const ux_rulebook_t *after,
                          ux_err_mode_t err_mode, ux_strings_t *found)
{
    const ux_winner_range_t *choice = ux_choice_at(selection, size);
    for (const ux_candidate_t *at = choice != NULL ? choice->winner : NULL; at != NULL;) {
        const char *name = at->rule->name;
        const char *difference =
            rule_difference(ux_rulebook_find(before, name), ux_rulebook_find(after, name),
                            at->table->select_param.datatype, err_mode);
        const char *text = difference != NULL ? ux_format(arena, "%s %s", name, difference) : NULL;
        if (text != NULL) {
            ux_strings_add_once(arena, found, text);
        }
        const ux_candidate_t *inner = ux_candidate_inner(at, size);
        size = ux_inner_size(at, size);
        at = inner;
    }
}

static void compare_constants(ux_arena_t *arena, const ux_rulebook_t *before,
                              const ux_rulebook_t *after, ux_strings_t *found)
{
    if (before->bias != after->bias) {
        ux_strings_addf(arena, found, "the bias to rendezvous of UCX_RNDV_PERF_DIFF %g%% -> %g%%",
                        100 * before->bias, 100 * after->bias);
    }
    if (before->copy_bandwidth != after->copy_bandwidth) {
        ux_strings_addf(arena, found, "copy bandwidth %.0f -> %.0f MB/s",
                        before->copy_bandwidth / UX_MIB, after->copy_bandwidth / UX_MIB);
    }
    if (before->cache_lookup != after->cache_lookup) {
        ux_strings_addf(arena, found, "registration cache look-up %s -> %s",
                        ux_time_text(arena, before->cache_lookup),
                        ux_time_text(arena, after->cache_lookup));
    }
    for (size_t i = 0; i < UX_MAX_SHARED_VALUES; i++) {
        if (before->overheads[i] != after->overheads[i]) {
            ux_strings_addf(arena, found, "a protocol overhead %s -> %s",
                            ux_time_text(arena, before->overheads[i]),
                            ux_time_text(arena, after->overheads[i]));
        }
    }
}

const char *ux_rulebook_details(ux_arena_t *arena, const ux_prediction_t *before,
                                const ux_prediction_t *after, const ux_row_change_t *change,
                                ux_err_mode_t err_mode)
{
    const ux_selection_t *old = only_selection(before), *new = only_selection(after);
    ux_strings_t found = {0};
    if (old != NULL && new != NULL) {
        compare_rules(arena, old, ux_typical_size(change), old->book, new->book, err_mode, &found);
        compare_rules(arena, new, ux_typical_size(change), old->book, new->book, err_mode, &found);
        compare_constants(arena, old->book, new->book, &found);
    }
    return briefly(arena, found);
}

/* The same protocol in another line-up, down to what it wraps; or where that trail is refused. */
static const ux_contender_t *counterpart(const ux_lineup_t *lineup, const ux_contender_t *model,
                                         const ux_contender_t **outermost_p)
{
    for (size_t i = 0; i < lineup->count; i++) {
        const ux_contender_t *found = &lineup->items[i], *inner = NULL;
        if (strcmp(found->protocol, model->protocol) == 0) {
            if (model->nested.count > 0) {
                inner = counterpart(&found->nested, model->nested.items, outermost_p);
            }
            *outermost_p = found;
            return inner != NULL ? inner : found;
        }
    }
    return NULL;
}

/* Why the winner of one side is out of the contest on the other. */
static const char *obstacle(ux_arena_t *arena, const ux_contender_t *winner,
                            const ux_explanation_t *other, const char *when)
{
    const ux_contender_t *outermost;
    const ux_contender_t *found = winner ? counterpart(&other->lineup, winner, &outermost) : NULL;
    if (found == NULL || (found->verdict != UX_REFUSED && outermost->verdict != UX_REFUSED)) {
        return NULL;
    }
    found = found->verdict == UX_REFUSED ? found : outermost;
    const char *text =
        ux_format(arena, "%s, %s is refused: %s", when, found->protocol, found->reason.text);
    return found->roots.count == 0 || strstr(text, found->roots.items->reason.text) != NULL
               ? text
               : ux_format(arena, "%s (%s: %s)", text, ux_note_subject(arena, found->roots.items),
                           found->roots.items->reason.text);
}

typedef struct shift {
    const char *protocol, *term;
    double before, after;
} shift_t;

/* Keeps the largest shift among the terms of one protocol, where it wraps the same on both sides.
 */
static void find_shift(ux_arena_t *arena, const ux_contender_t *before, const ux_contender_t *after,
                       uint64_t size, shift_t *largest)
{
    if (before == NULL || after == NULL || before->candidate == NULL || after->candidate == NULL ||
        strcmp(ux_contender_chain(arena, before), ux_contender_chain(arena, after)) != 0) {
        return;
    }
    ux_cost_term_t old[UX_MAX_LINES], new[UX_MAX_LINES];
    const size_t old_count = ux_candidate_terms(before->candidate, size, old);
    const size_t new_count = ux_candidate_terms(after->candidate, size, new);
    for (const ux_cost_term_t *a = old; a < old + old_count; a++) {
        for (const ux_cost_term_t *b = new; b < new + new_count; b++) {
            if (strcmp(a->name, b->name) == 0 &&
                fabs(a->time - b->time) > fabs(largest->before - largest->after)) {
                *largest = (shift_t){after->protocol, a->name, a->time, b->time};
            }
        }
    }
}

static const char *shift_text(ux_arena_t *arena, const ux_explanation_t *before,
                              const ux_explanation_t *after)
{
    const ux_contender_t *old_winner_after = NULL, *new_winner_before = NULL;
    if (before->winner == NULL || after->winner == NULL) {
        return NULL;
    }
    counterpart(&after->lineup, before->winner, &old_winner_after);
    counterpart(&before->lineup, after->winner, &new_winner_before);
    shift_t shift = {0};
    find_shift(arena, before->winner, old_winner_after, before->size, &shift);
    find_shift(arena, new_winner_before, after->winner, before->size, &shift);
    const char *old = ux_time_text(arena, shift.before), *new = ux_time_text(arena, shift.after);
    return shift.term == NULL || strcmp(old, new) == 0
               ? NULL
               : ux_format(arena, "in %s at %s bytes, the term '%s' goes from %s to %s",
                           shift.protocol, ux_size_text(arena, before->size), shift.term, old, new);
}

const char *ux_effect_text(ux_arena_t *arena, const ux_result_t *before, const ux_result_t *after,
                           const ux_table_pair_t *tables, const ux_row_change_t *change)
{
    const ux_table_t *old_table = tables->before;
    const ux_table_t *new_table = tables->after;
    if (old_table->selection == NULL || new_table->selection == NULL) {
        return NULL;
    }
    ux_arena_t scratch = {.exhausted = arena->exhausted};
    const uint64_t size = ux_typical_size(change);
    const ux_explanation_t *old =
        ux_explain_contest(&scratch, before->scenario, before->prediction, old_table, size);
    const ux_explanation_t *new =
        ux_explain_contest(&scratch, after->scenario, after->prediction, new_table, size);
    const char *text = obstacle(&scratch, old->winner, new, "after");
    text = text != NULL ? text : obstacle(&scratch, new->winner, old, "before");
    text = text != NULL ? text : shift_text(&scratch, old, new);
    text = ux_strdup_or_null(arena, text);
    ux_arena_free(&scratch);
    return text;
}
