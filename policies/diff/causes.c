#include "policies/diff/causes.h"

#include "policies/diff/details.h"
#include "policies/releases/switches.h"

#include <string.h>

struct ux_cause_search {
    const ux_result_t *before, *after;
    ux_blender_t *blender;
    const size_t *needed; /* by the last change */
    size_t needed_count;
    ux_index_t suspects; /* the factors that any change has needed, of these results or others */
};

typedef struct experiment {
    ux_arena_t scratch;
    const ux_cause_search_t *search;
    const ux_query_t *before, *after;
    const ux_row_change_t *change;
    double time; /* of the later row, at the typical size */
    bool *undone;
    size_t count;
} experiment_t;

static ux_status_t predict_blend(experiment_t *experiment, ux_prediction_t *prediction)
{
    ux_scenario_t *scenario = UX_NEW(&experiment->scratch, ux_scenario_t);
    ux_error_t ignored;
    *prediction = (ux_prediction_t){0};
    return ux_blend(experiment->search->blender, &experiment->scratch, experiment->before,
                    experiment->after, experiment->undone, scenario)
               ? ux_predict(&experiment->scratch, scenario, prediction, &ignored)
               : UX_BAD_INPUT;
}

/*
 * Whether the blend gives the later row over all of the change's sizes, and at about its time.
 * Without the time, a trifle that tips a close contest would pass for the cause of a large change.
 */
static bool still_changes(experiment_t *experiment)
{
    const ux_row_change_t *change = experiment->change;
    ux_prediction_t prediction;
    ux_arena_reset(&experiment->scratch);
    const ux_status_t status = predict_blend(experiment, &prediction);
    if (experiment->search->after->failure != NULL || status != UX_OK) {
        return experiment->search->after->failure != NULL && status == UX_FINDING;
    }
    const ux_range_t *first = ux_table_find(prediction.tables.tables, change->min);
    const double time = ux_estimated_time(prediction.tables.tables, ux_typical_size(change));
    const bool as_fast =
        experiment->time <= 0 || (time < 2 * experiment->time && 2 * time > experiment->time);
    /* How long a description may be explains a change of wording, and no other. */
    const bool agrees = change->severity == UX_IMPACT_NOTE
                            ? ux_rows_agree(first, change->after)
                            : ux_rows_agree_uncut(first, change->after);
    return agrees && as_fast && ux_table_find(prediction.tables.tables, change->max) == first;
}

/* Undoes as many as it can of some factors, halving a set that holds a needed one. */
static bool undo_needless(experiment_t *experiment, const size_t *factors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        experiment->undone[factors[i]] = true;
    }
    if (count == 0 || still_changes(experiment)) {
        return count > 0;
    }
    for (size_t i = 0; i < count; i++) {
        experiment->undone[factors[i]] = false;
    }
    if (count == 1) {
        return false;
    }
    const bool first = undo_needless(experiment, factors, count / 2);
    return undo_needless(experiment, factors + count / 2, count - count / 2) || first;
}

static bool is_suspect(const ux_cause_search_t *search, size_t factor)
{
    const ux_index_key_t *key = &search->blender->keys.keys[factor];
    return ux_index_find(&search->suspects, key->bytes, key->length) != SIZE_MAX;
}

/* Neighbouring changes mostly have one cause, and all changes have few, which saves the search. */
static void start_from_last(experiment_t *experiment)
{
    const ux_cause_search_t *search = experiment->search;
    memset(experiment->undone, true, experiment->count);
    for (size_t i = 0; i < search->needed_count; i++) {
        experiment->undone[search->needed[i]] = false;
    }
    if (still_changes(experiment)) {
        return;
    }
    for (size_t i = 0; i < experiment->count; i++) {
        experiment->undone[i] = !is_suspect(search, i);
    }
    if (search->suspects.count == search->needed_count || !still_changes(experiment)) {
        memset(experiment->undone, false, experiment->count);
    }
}

/* Undoing one factor can make another needless, so it goes on until nothing gives. */
static size_t narrow_down(experiment_t *experiment, size_t *needed)
{
    size_t count;
    start_from_last(experiment);
    do {
        count = 0;
        for (size_t i = 0; i < experiment->count; i++) {
            needed[count] = i;
            count += !experiment->undone[i];
        }
    } while (undo_needless(experiment, needed, count));
    return count;
}

static bool is_variables(const ux_factor_t *factor)
{
    return strcmp(factor->name, UX_VARIABLES_SWITCH) == 0;
}

/* The stricter of the two sides'. */
static ux_err_mode_t err_mode_of(const ux_cause_search_t *search)
{
    return UX_MAX(search->before->scenario->err_mode, search->after->scenario->err_mode);
}

/* The factor's text, with what it does that the text alone would not show. */
static ux_factor_t detailed(ux_arena_t *arena, experiment_t *experiment, size_t number)
{
    ux_factor_t factor = experiment->search->blender->factors[number];
    ux_prediction_t with, without;
    ux_arena_reset(&experiment->scratch);
    predict_blend(experiment, &with);
    experiment->undone[number] = true;
    predict_blend(experiment, &without);
    experiment->undone[number] = false;

    const char *detail = NULL;
    if (is_variables(&factor)) {
        detail = ux_variable_details(&experiment->scratch, &without, &with);
    } else if (factor.kind == UX_FACTOR_ATTRIBUTE || factor.kind == UX_FACTOR_FACT) {
        detail = ux_attribute_details(&experiment->scratch, &without, &with, experiment->change,
                                      factor.kind == UX_FACTOR_ATTRIBUTE);
    } else if (factor.kind == UX_FACTOR_RULE || factor.kind == UX_FACTOR_COST) {
        detail = ux_rulebook_details(&experiment->scratch, &without, &with, experiment->change,
                                     err_mode_of(experiment->search));
    }
    const char *side = factor.local == factor.remote ? ""
                       : factor.local                ? ", here"
                                                     : ", at the peer";
    if (factor.devices.count > 1) {
        side = ux_format(arena, "%s, and likewise %zu more", side, factor.devices.count - 1);
    }
    factor.text = detail != NULL ? ux_format(arena, "%s%s (%s)", factor.text, side, detail)
                                 : ux_format(arena, "%s%s", factor.text, side);
    return factor;
}

/* No known difference brings the change about: a capture's attributes or addresses do. */
static ux_factor_t remainder_of(ux_arena_t *arena, const ux_cause_search_t *search,
                                const ux_row_change_t *change)
{
    const char *detail = ux_attribute_details(arena, search->before->prediction,
                                              search->after->prediction, change, true);
    return (ux_factor_t){
        UX_FACTOR_ATTRIBUTE, "observed",
        .text = detail != NULL ? ux_format(arena, "attribute, as captured: %s", detail)
                               : "attribute: the machines' addresses, routes or order of devices"};
}

static ux_cause_search_t *open_search(ux_arena_t *arena, ux_cause_search_t **search_p,
                                      const ux_result_t *before, const ux_result_t *after)
{
    if (*search_p == NULL || (*search_p)->before != before || (*search_p)->after != after) {
        const ux_index_t suspects = *search_p != NULL ? (*search_p)->suspects : (ux_index_t){0};
        *search_p = UX_NEW(arena, ux_cause_search_t);
        **search_p = (ux_cause_search_t){
            before, after, .suspects = suspects,
            .blender = ux_blender_new(arena, before->scenario, before->prediction, after->scenario,
                                      after->prediction)};
    }
    return *search_p;
}

ux_causes_t ux_find_causes(ux_arena_t *arena, ux_cause_search_t **search_p,
                           const ux_result_t *before, const ux_result_t *after,
                           const ux_table_pair_t *tables, const ux_row_change_t *change)
{
    experiment_t experiment = {.scratch.exhausted = arena->exhausted,
                               .search = open_search(arena, search_p, before, after),
                               .before = &tables->before->query,
                               .after = &tables->after->query,
                               .change = change,
                               .time = ux_estimated_time(tables->after, ux_typical_size(change))};
    const bool reproduced = still_changes(&experiment);
    experiment.count = experiment.search->blender->keys.count;
    experiment.undone = UX_NEW_ARRAY(arena, bool, experiment.count);
    size_t *needed = UX_NEW_ARRAY(arena, size_t, experiment.count + 1);
    const size_t count = reproduced ? narrow_down(&experiment, needed) : 0;
    (*search_p)->needed = needed;
    (*search_p)->needed_count = count;

    ux_causes_t causes = {.effect = ux_effect_text(arena, before, after, tables, change)};
    for (size_t i = 0; i < count; i++) {
        const ux_index_key_t *key = &experiment.search->blender->keys.keys[needed[i]];
        ux_index_add(arena, &(*search_p)->suspects, key->bytes, key->length);
        /* Beside another cause, it only says that this one has variables of its own. */
        if (count == 1 || !is_variables(&experiment.search->blender->factors[needed[i]])) {
            *UX_APPEND(arena, causes.items, causes.count) = detailed(arena, &experiment, needed[i]);
        }
    }
    if (count == 0) {
        *UX_APPEND(arena, causes.items, causes.count) =
            remainder_of(arena, experiment.search, change);
    }
    ux_arena_free(&experiment.scratch);
    return causes;
}

const char *ux_causes_text(ux_arena_t *arena, const ux_causes_t *causes)
{
    ux_strings_t texts = {0};
    for (size_t i = 0; i < causes->count; i++) {
        ux_strings_add(arena, &texts, causes->items[i].text);
    }
    return texts.count > 0 ? ux_strings_join(arena, &texts, "; ") : NULL;
}
