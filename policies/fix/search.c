/*
 * Sets of changes are tried by rising size on a few cases, the probes. Only a set that satisfies
 * those is held against the whole plan, and a case that it then fails becomes a probe too.
 *
 * The most promising sets are extended first. Changes can also open a path together of which none
 * alone shows anything, so all obstacles are removed at once, and pairs are tried to the last.
 */
#include "policies/fix/search.h"

#include "engine/base/progress.h"
#include "policies/fix/score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_PROBES = 2,
    MAX_PROBES = 16
};

/* The share of the effort by which the sets of N changes must have been extended by one more. */
static const double effort_shares[] = {0, 0.6, 0.8, 0.9, 1, 1};

typedef struct attempt {
    ux_fix_t fix;
    ux_score_t score;
    double cost; /* these two are known once it is weighed */
    size_t side_effects;
    size_t order;
    bool weighed;
} attempt_t;

typedef struct searcher {
    ux_arena_t *arena;
    ux_arena_t scratch;
    const ux_fix_request_t *request;
    ux_fix_answer_t *answer;
    ux_remedies_t remedies;
    const ux_plan_case_t *probes[MAX_PROBES];
    size_t probe_count;
    size_t broken;        /* tables of the whole plan, as it stands */
    ux_score_t unchanged; /* of the probes */
    attempt_t *attempts;
    size_t attempt_count;
    bool *paired; /* for each remedy: it has been tried with every other, or needs none */
    bool *safe;   /* likewise: by itself it makes nothing worse */
    uint64_t predictions;
    uint64_t scored; /* cases, whether or not they count against the effort */
} searcher_t;

static bool matters(const searcher_t *searcher, const ux_plan_case_t *item)
{
    return item->rule->severity >= searcher->request->least;
}

static const char progress_unit[] = "scenarios tried";

static ux_status_t score_case(searcher_t *searcher, const ux_plan_case_t *item,
                              const ux_changes_t *changes, ux_score_t *score, ux_error_t *error)
{
    ux_arena_reset(&searcher->scratch);
    ux_progress(searcher->arena, progress_unit, ++searcher->scored, UX_UNKNOWN_TOTAL);
    return ux_score_case(&searcher->scratch, item, changes, score, error);
}

/* False if the changes take the scenario outside the model. */
static bool add_score(searcher_t *searcher, const ux_plan_case_t *item, const ux_changes_t *changes,
                      ux_score_t *score)
{
    ux_error_t failure;
    return score_case(searcher, item, changes, score, &failure) == UX_OK;
}

static void add_probe(searcher_t *searcher, const ux_plan_case_t *item)
{
    searcher->probes[searcher->probe_count++] = item;
    ux_remedies_gather(searcher->arena, &item->scenario, item->rule, &searcher->remedies);
    ux_offer_rivals(searcher->arena, item, &searcher->remedies);
    if (!searcher->request->settings_only) {
        ux_remedies_of_job(searcher->arena, item, &searcher->remedies);
    }
}

/* The first probes are failing cases that differ in their rule or their peer. */
static ux_status_t survey(searcher_t *searcher, ux_error_t *error)
{
    const ux_plan_t *plan = searcher->request->plan;
    for (size_t at = 0; at < plan->case_count; at++) {
        const ux_plan_case_t *item = &plan->cases[at];
        ux_score_t score = {0};
        UX_TRY(matters(searcher, item)
                   ? score_case(searcher, item, &(ux_changes_t){0}, &score, error)
                   : UX_OK);
        searcher->broken += score.broken;
        bool novel = score.broken > 0 && searcher->probe_count < FIRST_PROBES;
        for (size_t i = 0; i < searcher->probe_count; i++) {
            const ux_plan_case_t *probe = searcher->probes[i];
            novel &= probe->rule != item->rule || probe->scenario.peer != item->scenario.peer;
        }
        if (novel) {
            add_probe(searcher, item);
        }
    }
    return UX_OK;
}

static void weigh(searcher_t *searcher, attempt_t *attempt)
{
    if (attempt->weighed) {
        return;
    }
    ux_arena_reset(&searcher->scratch);
    const ux_side_effects_t effects =
        ux_watch_compare(&searcher->scratch, &searcher->answer->watch, &attempt->fix.changes);
    attempt->weighed = true;
    attempt->fix.harm = effects.harm;
    attempt->fix.warning = ux_strdup_or_null(searcher->arena, effects.warning);
    attempt->cost = effects.cost;
    attempt->side_effects = effects.count;
    searcher->predictions += searcher->answer->watch.count;
}

/* Whether it is the other, or more of the same: a wider sharing, a farther release, both sides. */
static bool covers(const ux_remedy_t *remedy, const ux_remedy_t *other)
{
    if (remedy == other || strcmp(remedy->name, other->name) != 0) {
        return remedy == other;
    }
    return other->steps != 0
               ? ux_has_all(remedy->steps, other->steps)
               : remedy->whom == UX_WHOM_BOTH && remedy->kind == other->kind &&
                     (other->value == NULL || strcmp(remedy->value, other->value) == 0);
}

static bool has_change(const ux_changes_t *changes, const ux_remedy_t *remedy)
{
    for (size_t i = 0; i < changes->count; i++) {
        if (covers(changes->items[i], remedy)) {
            return true;
        }
    }
    return false;
}

static bool includes(const ux_changes_t *whole, const ux_changes_t *part)
{
    for (size_t i = 0; i < part->count; i++) {
        if (!has_change(whole, part->items[i])) {
            return false;
        }
    }
    return true;
}

/* Whether a set adds nothing: a part of it, or for a failing one any set, does as well. */
static bool is_redundant(const searcher_t *searcher, const attempt_t *attempt)
{
    for (size_t i = 0; i < searcher->attempt_count; i++) {
        const attempt_t *old = &searcher->attempts[i];
        if (attempt->score.broken > 0
                ? old->score.print == attempt->score.print
                : old->score.broken == 0 && includes(&attempt->fix.changes, &old->fix.changes) &&
                      (old->fix.harm <= attempt->fix.harm ||
                       includes(&old->fix.changes, &attempt->fix.changes))) {
            return true;
        }
    }
    return false;
}

static bool score_probes(searcher_t *searcher, const ux_changes_t *changes, ux_score_t *score)
{
    bool modelled = true;
    *score = (ux_score_t){0};
    for (size_t i = 0; i < searcher->probe_count && modelled; i++) {
        searcher->predictions++;
        modelled = add_score(searcher, searcher->probes[i], changes, score);
    }
    return modelled;
}

static void try_changes(searcher_t *searcher, const ux_changes_t *changes)
{
    attempt_t attempt = {.fix.changes = *changes, .order = searcher->attempt_count};
    searcher->answer->tried += changes->count > 0;
    if (!score_probes(searcher, changes, &attempt.score)) {
        return;
    }
    if (changes->count == 1) {
        const ux_score_t *unchanged = &searcher->unchanged;
        searcher->safe[changes->items[0] - searcher->remedies.items] =
            attempt.score.broken <= unchanged->broken && attempt.score.gaps <= unchanged->gaps &&
            attempt.score.unsound <= unchanged->unsound;
    }
    if (attempt.score.broken == 0 && !is_redundant(searcher, &attempt)) {
        weigh(searcher, &attempt);
    }
    if (!is_redundant(searcher, &attempt)) {
        *UX_APPEND(searcher->arena, searcher->attempts, searcher->attempt_count) = attempt;
    }
}

/* An older release is the last resort, and is never combined. */
static bool goes_back(const ux_remedy_t *remedy)
{
    return remedy->kind == UX_REMEDY_RELEASE && remedy->force != UX_FORCE_FREES;
}

static bool may_join(const searcher_t *searcher, const ux_changes_t *changes, size_t at)
{
    const ux_remedy_t *remedy = &searcher->remedies.items[at];
    bool fits = !goes_back(remedy) && !(changes->count == 1 && searcher->paired[at]);
    for (size_t i = 0; i < changes->count; i++) {
        fits &= strcmp(changes->items[i]->name, remedy->name) != 0;
    }
    return fits;
}

static ux_changes_t joined(const searcher_t *searcher, ux_changes_t changes, size_t at)
{
    changes.items[changes.count++] = &searcher->remedies.items[at];
    return changes;
}

static void extend(searcher_t *searcher, ux_changes_t changes)
{
    for (size_t at = 0; at < searcher->remedies.count; at++) {
        if (may_join(searcher, &changes, at)) {
            const ux_changes_t more = joined(searcher, changes, at);
            try_changes(searcher, &more);
        }
    }
}

static bool mends(searcher_t *searcher, const ux_plan_case_t *item, const ux_changes_t *changes)
{
    ux_score_t score = {0};
    return add_score(searcher, item, changes, &score) && score.broken == 0;
}

/* The case, cut down to one table that stays broken. */
static ux_plan_case_t make_sieve(searcher_t *searcher, ux_plan_case_t sieve,
                                 const ux_changes_t *changes)
{
    const ux_query_t *last = sieve.scenario.queries + sieve.scenario.query_count - 1;
    sieve.scenario.query_count = 1;
    while (sieve.scenario.queries < last && mends(searcher, &sieve, changes)) {
        sieve.scenario.queries++;
    }
    return sieve;
}

/* These do not count towards the effort, since one table rules out nearly all of them. */
static void try_other_pairs(searcher_t *searcher)
{
    const ux_changes_t none = {0};
    const ux_plan_case_t sieve = make_sieve(searcher, *searcher->probes[0], &none);
    const uint64_t spent = searcher->predictions;
    for (size_t first = 0; first < searcher->remedies.count; first++) {
        if (searcher->paired[first] || !may_join(searcher, &none, first)) {
            continue;
        }
        const ux_changes_t single = joined(searcher, none, first);
        for (size_t second = first + 1; second < searcher->remedies.count; second++) {
            if (!may_join(searcher, &single, second)) {
                continue;
            }
            const ux_changes_t pair = joined(searcher, single, second);
            if (mends(searcher, &sieve, &pair)) {
                try_changes(searcher, &pair);
            } else {
                searcher->answer->tried++;
            }
        }
    }
    searcher->predictions = spent;
}

/* One remedy for each obstacle, in its widest degree, which is offered last. */
static ux_changes_t all_freeing(const searcher_t *searcher, bool only_unsetting)
{
    ux_changes_t changes = {0};
    for (size_t at = 0; at < searcher->remedies.count; at++) {
        const ux_remedy_t *remedy = &searcher->remedies.items[at];
        size_t slot = 0;
        while (slot < changes.count && strcmp(changes.items[slot]->name, remedy->name) != 0) {
            slot++;
        }
        const bool frees = remedy->kind == UX_REMEDY_UNSET ||
                           (!only_unsetting && remedy->force == UX_FORCE_FREES &&
                            (searcher->safe[at] || remedy->kind == UX_REMEDY_DEPLOYMENT));
        if (frees && slot < UX_FIX_MAX_CHANGES - UX_COUNT(effort_shares) &&
            (slot == changes.count || remedy->kind != UX_REMEDY_SET)) {
            changes.items[slot] = remedy;
            changes.count += slot == changes.count;
        }
    }
    return changes;
}

static bool take_if_as_good(searcher_t *searcher, const ux_changes_t *other, ux_changes_t *changes,
                            ux_score_t *best)
{
    ux_score_t score;
    if (!score_probes(searcher, other, &score) || score.broken > best->broken) {
        return false;
    }
    *changes = *other;
    *best = score;
    return true;
}

/* Drops the change if the others do without it, or else takes its least degree that suffices. */
static void lessen(searcher_t *searcher, size_t slot, ux_changes_t *changes, ux_score_t *best)
{
    const ux_remedy_t *remedy = changes->items[slot];
    ux_changes_t other = *changes;
    other.items[slot] = other.items[--other.count];
    bool lessened = take_if_as_good(searcher, &other, changes, best);
    for (const ux_remedy_t *less = searcher->remedies.items; less < remedy && !lessened; less++) {
        other = *changes;
        other.items[slot] = less;
        lessened = remedy->kind != UX_REMEDY_SET && less->force == UX_FORCE_FREES &&
                   less->kind != UX_REMEDY_SET && strcmp(less->name, remedy->name) == 0 &&
                   take_if_as_good(searcher, &other, changes, best);
    }
}

static int by_place(const void *first, const void *second)
{
    const ux_remedy_t *a = *(const ux_remedy_t *const *)first;
    const ux_remedy_t *b = *(const ux_remedy_t *const *)second;
    return (a > b) - (a < b);
}

/*
 * Obstacles can hide each other, so that removing any one of them shows nothing. This removes all,
 * and then restores each that does no harm, beginning with those that are hardest to remove.
 */
static void try_freeing(searcher_t *searcher, bool only_unsetting)
{
    ux_changes_t changes = all_freeing(searcher, only_unsetting);
    ux_score_t best;
    if (changes.count < 2 || !score_probes(searcher, &changes, &best) ||
        (!only_unsetting && best.broken >= searcher->unchanged.broken)) {
        return;
    }
    static const ux_remedy_kind_t kinds[] = {UX_REMEDY_RELEASE, UX_REMEDY_CALLER,
                                             UX_REMEDY_DEPLOYMENT, UX_REMEDY_SET, UX_REMEDY_UNSET};
    for (size_t turn = 0; turn < UX_COUNT(kinds); turn++) {
        for (size_t slot = changes.count; slot-- > 0;) {
            if (changes.items[slot]->kind == kinds[turn]) {
                lessen(searcher, slot, &changes, &best);
            }
        }
    }
    qsort((void *)changes.items, changes.count, sizeof(void *), by_place);
    if (changes.count >= 2) {
        try_changes(searcher, &changes);
    }
}

ux_remedy_kind_t ux_fix_kind(const ux_fix_t *fix)
{
    ux_remedy_kind_t kind = UX_REMEDY_SET;
    for (size_t i = 0; i < fix->changes.count; i++) {
        kind = UX_MAX(kind, fix->changes.items[i]->kind);
    }
    return kind;
}

static bool is_of_settings(const ux_fix_t *fix)
{
    return ux_fix_kind(fix) <= UX_REMEDY_UNSET;
}

bool ux_fix_by_settings(const ux_fix_answer_t *answer)
{
    bool found = false;
    for (size_t i = 0; i < answer->fix_count; i++) {
        found |= is_of_settings(&answer->fixes[i]);
    }
    return found;
}

enum {
    MERITS = 11
};

/* Less is better, and earlier ones decide. */
static void list_merits(const attempt_t *attempt, double merits[MERITS])
{
    const ux_changes_t *changes = &attempt->fix.changes;
    double trouble = 0, force = 0, steps = 0;
    for (size_t i = 0; i < changes->count; i++) {
        trouble += UX_MAX(changes->items[i]->kind, UX_REMEDY_UNSET) - UX_REMEDY_UNSET;
        force += changes->items[i]->force;
        steps += __builtin_popcount(changes->items[i]->steps);
    }
    const double list[MERITS] = {(double)attempt->score.broken,
                                 attempt->score.extent,
                                 attempt->fix.harm,
                                 ux_fix_kind(&attempt->fix) == UX_REMEDY_RELEASE,
                                 (double)changes->count,
                                 trouble,
                                 force,
                                 steps,
                                 round(attempt->cost * 4),
                                 (double)attempt->side_effects,
                                 (double)attempt->order};
    memcpy(merits, list, sizeof(list));
}

static int by_merit(const void *first, const void *second)
{
    double a[MERITS], b[MERITS];
    list_merits(first, a);
    list_merits(second, b);
    size_t i = 0;
    while (i + 1 < MERITS && a[i] == b[i]) {
        i++;
    }
    return (a[i] > b[i]) - (a[i] < b[i]);
}

/* A fix that needs more than settings does not end the search for one that does not. */
static bool is_ideal(const attempt_t *attempt)
{
    return attempt->score.broken == 0 && attempt->fix.harm == UX_HARM_NONE &&
           is_of_settings(&attempt->fix);
}

/* The best set so far is always extended, so a fix that each step brings nearer is found. */
static void extend_best(searcher_t *searcher, size_t size)
{
    const double limit = effort_shares[size] * (double)searcher->request->effort;
    const size_t known = searcher->attempt_count;
    for (size_t i = 0; i < known; i++) {
        const attempt_t *attempt = &searcher->attempts[i];
        const bool done = attempt->score.broken == 0 && attempt->fix.harm == UX_HARM_NONE;
        const ux_changes_t changes = attempt->fix.changes;
        const bool affordable = i == 0 || size == 0 || (double)searcher->predictions < limit;
        if (changes.count == size && !done && affordable) {
            extend(searcher, changes);
        }
        if (changes.count == size && size == 1 && (done || affordable)) {
            searcher->paired[changes.items[0] - searcher->remedies.items] = true;
        }
    }
}

static bool has_ideal(const searcher_t *searcher, size_t size)
{
    for (size_t i = 0; i < searcher->attempt_count; i++) {
        if (is_ideal(&searcher->attempts[i]) && searcher->attempts[i].fix.changes.count <= size) {
            return true;
        }
    }
    return false;
}

static void try_going_back(searcher_t *searcher)
{
    for (size_t at = 0; at < searcher->remedies.count; at++) {
        const ux_changes_t single = joined(searcher, (ux_changes_t){0}, at);
        ux_score_t score;
        if (goes_back(single.items[0]) && score_probes(searcher, &single, &score) &&
            score.broken == 0) {
            try_changes(searcher, &single);
        }
    }
    qsort(searcher->attempts, searcher->attempt_count, sizeof(attempt_t), by_merit);
}

static void explore(searcher_t *searcher)
{
    searcher->attempts = NULL;
    searcher->attempt_count = 0;
    searcher->paired = UX_NEW_ARRAY(searcher->arena, bool, searcher->remedies.count);
    searcher->safe = UX_NEW_ARRAY(searcher->arena, bool, searcher->remedies.count);
    searcher->predictions = 0;
    score_probes(searcher, &(ux_changes_t){0}, &searcher->unchanged);
    try_changes(searcher, &(ux_changes_t){0});
    for (size_t size = 0; size < UX_COUNT(effort_shares) && !has_ideal(searcher, size); size++) {
        extend_best(searcher, size);
        if (size == 0) {
            try_freeing(searcher, true);
        }
        if (size == 0 && !has_ideal(searcher, 1)) {
            try_freeing(searcher, false);
        }
        if (size == 1 && searcher->request->all_pairs && !has_ideal(searcher, 2)) {
            try_other_pairs(searcher);
        }
        qsort(searcher->attempts, searcher->attempt_count, sizeof(attempt_t), by_merit);
    }
    const attempt_t *best = searcher->attempts;
    if (best != NULL && (best->score.broken > 0 || best->fix.harm == UX_HARM_FATAL)) {
        try_going_back(searcher);
    }
}

/* The first case of the plan that still fails, or NULL. With `broken_p`, it counts all tables. */
static const ux_plan_case_t *verify(searcher_t *searcher, const ux_changes_t *changes,
                                    size_t *broken_p)
{
    const ux_plan_t *plan = searcher->request->plan;
    ux_score_t score = {0};
    for (size_t at = 0; at < plan->case_count; at++) {
        const ux_plan_case_t *item = &plan->cases[at];
        if (matters(searcher, item) && !add_score(searcher, item, changes, &score)) {
            score.broken += item->scenario.query_count;
        }
        if (score.broken > 0 && broken_p == NULL) {
            return item;
        }
    }
    if (broken_p != NULL) {
        *broken_p = score.broken;
    }
    return NULL;
}

/* Another option can bring other tables into a rule's scope, or be refused beside the rest. */
static bool holds_as_typed(searcher_t *searcher, const ux_fix_t *fix)
{
    if (is_of_settings(fix)) {
        return true;
    }
    const ux_plan_t *plan = searcher->request->plan;
    ux_arena_t *arena = ux_arena_child(searcher->arena);
    ux_plan_t typed;
    ux_score_t score = {0};
    bool holds = ux_changes_replan(arena, &fix->changes, plan, &typed, &(ux_error_t){0}) == UX_OK;
    for (size_t at = 0; holds && at < typed.case_count; at++) {
        const ux_plan_case_t *item = &typed.cases[at];
        const bool verified = item->repeats && typed.case_count == plan->case_count;
        holds = verified || !matters(searcher, item) ||
                (add_score(searcher, item, &(ux_changes_t){0}, &score) && score.broken == 0);
    }
    ux_arena_free(arena);
    return holds;
}

/* Any value replaces one that is in the way, so that overruling UCX with it is beside the point. */
static bool only_overwrites(const ux_changes_t *changes, const ux_changes_t *best)
{
    for (size_t i = 0; i < changes->count; i++) {
        const ux_remedy_t *own = changes->items[i];
        for (size_t j = 0; j < best->count && own->force != UX_FORCE_FREES; j++) {
            if (best->items[j]->kind == UX_REMEDY_UNSET &&
                strcmp(best->items[j]->name, own->name) == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool is_outdone(const ux_fix_answer_t *answer, const ux_fix_t *fix)
{
    for (size_t i = 0; i < answer->fix_count; i++) {
        if (includes(&fix->changes, &answer->fixes[i].changes)) {
            return true;
        }
    }
    return false;
}

/* False if the best set fails elsewhere in the plan, so that the search must be repeated. */
static bool collect_fixes(searcher_t *searcher)
{
    ux_fix_answer_t *answer = searcher->answer;
    answer->rejected = (ux_fix_t){0};
    for (const attempt_t *attempt = searcher->attempts;
         attempt < searcher->attempts + searcher->attempt_count && attempt->score.broken == 0;
         attempt++) {
        if (attempt->fix.harm == UX_HARM_FATAL) {
            answer->rejected = answer->rejected.changes.count > 0 ? answer->rejected : attempt->fix;
            continue;
        }
        /* The last place is kept for the smallest, which may do harm, or for another kind. */
        const bool distinct = answer->fix_count > 0 &&
                              (attempt->fix.changes.count < answer->fixes[0].changes.count ||
                               !is_of_settings(&attempt->fix) || !is_of_settings(answer->fixes));
        if (answer->fix_count + !distinct >= UX_FIX_KEPT || is_outdone(answer, &attempt->fix) ||
            (answer->fix_count > 0 && !distinct &&
             only_overwrites(&attempt->fix.changes, &answer->fixes[0].changes))) {
            continue;
        }
        const ux_plan_case_t *failing = verify(searcher, &attempt->fix.changes, NULL);
        if (failing == NULL && holds_as_typed(searcher, &attempt->fix)) {
            answer->fixes[answer->fix_count++] = attempt->fix;
        } else if (failing != NULL && answer->fix_count == 0 &&
                   searcher->probe_count < MAX_PROBES) {
            add_probe(searcher, failing);
            return false;
        }
    }
    return true;
}

static void find_partial(searcher_t *searcher)
{
    /* Here a change must mend a whole table to earn its place. */
    for (size_t i = 0; i < searcher->attempt_count; i++) {
        searcher->attempts[i].score.extent = 0;
    }
    qsort(searcher->attempts, searcher->attempt_count, sizeof(attempt_t), by_merit);
    for (attempt_t *attempt = searcher->attempts;
         attempt < searcher->attempts + searcher->attempt_count &&
         attempt->score.broken < searcher->unchanged.broken;
         attempt++) {
        size_t broken = SIZE_MAX;
        weigh(searcher, attempt);
        if (attempt->fix.harm == UX_HARM_NONE) {
            verify(searcher, &attempt->fix.changes, &broken);
        }
        if (broken < searcher->broken) {
            searcher->answer->partial = attempt->fix;
            return;
        }
    }
}

/* Of the largest usual message in the rule's scope; negative if it cannot be sent. */
static double time_of(searcher_t *searcher, const ux_plan_case_t *item, const ux_changes_t *changes)
{
    const ux_scope_t *scope = &item->rule->scope;
    ux_arena_reset(&searcher->scratch);
    ux_scenario_t scenario;
    ux_prediction_t prediction;
    ux_error_t failure;
    return ux_changes_apply(&searcher->scratch, changes, item, &scenario, &failure) == UX_OK &&
                   ux_predict(&searcher->scratch, &scenario, &prediction, &failure) == UX_OK
               ? ux_unpenalised_time(prediction.tables.tables,
                                     UX_MAX(scope->min, UX_MIN(scope->max, 8 * UX_MIB)))
               : -1;
}

static bool changes_rows(const searcher_t *searcher, const ux_remedy_t *remedy)
{
    for (size_t i = 0; i < searcher->attempt_count; i++) {
        const ux_changes_t *changes = &searcher->attempts[i].fix.changes;
        if (changes->count == 1 && changes->items[0] == remedy) {
            return searcher->attempts[i].score.broken > 0;
        }
    }
    return false;
}

/*
 * One harmless change that at least halves the time of a table which stays broken. Beside a fix,
 * only a setting is worth it, as what can be done at once.
 */
static void find_relief(searcher_t *searcher)
{
    const double margin = 1.1; /* by which a harder change must beat an easier one */
    const ux_changes_t none = {0};
    ux_fix_answer_t *answer = searcher->answer;
    const ux_plan_case_t *left = verify(searcher, &answer->partial.changes, NULL);
    if (left == NULL) {
        return;
    }
    const ux_plan_case_t sieve = make_sieve(searcher, *left, &answer->partial.changes);
    const double before = time_of(searcher, &sieve, &none);
    for (size_t at = 0; at < searcher->remedies.count && before > 0; at++) {
        const ux_remedy_t *remedy = &searcher->remedies.items[at];
        attempt_t attempt = {.fix.changes = joined(searcher, none, at)};
        ux_score_t score = {0};
        if (remedy->force == UX_FORCE_MISLEADS || goes_back(remedy) ||
            (answer->fix_count > 0 && !ux_remedy_is_setting(remedy)) ||
            !changes_rows(searcher, remedy) ||
            !add_score(searcher, &sieve, &attempt.fix.changes, &score) || score.unsound > 0) {
            continue;
        }
        const double speedup = before / time_of(searcher, &sieve, &attempt.fix.changes);
        if (speedup > fmax(2, answer->speedup * margin)) {
            weigh(searcher, &attempt);
        }
        if (attempt.weighed && attempt.fix.harm == UX_HARM_NONE) {
            answer->relief = attempt.fix;
            answer->speedup = speedup;
        }
    }
}

ux_status_t ux_fix_search(ux_arena_t *arena, const ux_fix_request_t *request,
                          ux_fix_answer_t *answer, ux_error_t *error)
{
    searcher_t searcher = {.arena = arena,
                           .scratch.exhausted = arena->exhausted,
                           .request = request,
                           .answer = answer};
    *answer = (ux_fix_answer_t){0};
    const ux_status_t status = survey(&searcher, error);
    answer->needed = searcher.broken > 0;
    if (status == UX_OK && answer->needed) {
        answer->watch = ux_watch_make(arena, request->plan, searcher.probes, searcher.probe_count);
        do {
            explore(&searcher);
        } while (!collect_fixes(&searcher));
        if (answer->fix_count == 0) {
            find_partial(&searcher);
        }
        if (!ux_fix_by_settings(answer)) {
            find_relief(&searcher);
        }
    }
    ux_progress_end(arena, progress_unit);
    ux_arena_free(&searcher.scratch);
    return status;
}
