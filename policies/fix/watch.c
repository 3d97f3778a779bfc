#include "policies/fix/watch.h"

#include "engine/base/text.h"
#include "engine/resources/worker.h"
#include "policies/checks/spread.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "policies/warnings/cuda.h"
#include "policies/warnings/hazards.h"
#include "policies/words/tables.h"

#include <math.h>
#include <string.h>

#define HARMFUL_SLOWDOWN 3.0
#define HARMFUL_SLOWDOWN_IN_SCOPE 10.0 /* there, some is the price of what was asked for */
#define HARMFUL_SMALL_SLOWDOWN 10.0
#define SMALL_SIZE 8
#define LARGE_SIZE (64 * UX_MIB)

static bool same_job(const ux_scenario_t *a, const ux_scenario_t *b)
{
    return strcmp(a->local.machine->name, b->local.machine->name) == 0 &&
           a->local.release == b->local.release && a->err_mode == b->err_mode &&
           a->connect == b->connect && a->local.caller.features == b->local.caller.features;
}

static bool has_query(const ux_scenario_t *scenario, const ux_query_t *query)
{
    for (size_t i = 0; i < scenario->query_count; i++) {
        if (ux_query_order(&scenario->queries[i], query) == 0) {
            return true;
        }
    }
    return false;
}

static void add_query(ux_arena_t *arena, ux_scenario_t *scenario, ux_query_t query)
{
    ux_query_t *queries = (ux_query_t *)scenario->queries;
    if (!has_query(scenario, &query)) {
        *UX_APPEND(arena, queries, scenario->query_count) = query;
        scenario->queries = queries;
    }
}

/* The plan's own tables, then every usual one that the features allow. */
static void add_queries(ux_arena_t *arena, const ux_plan_t *plan, ux_scenario_t *scenario)
{
    static const ux_op_t usual[] = {UX_OP_TAG_SEND, UX_OP_AM_SEND, UX_OP_PUT, UX_OP_GET};
    unsigned flags[UX_OP_COUNT] = {0};
    scenario->queries = NULL;
    scenario->query_count = 0;
    for (size_t at = 0; at < plan->case_count; at++) {
        const ux_plan_case_t *item = &plan->cases[at];
        const bool ours = !item->repeats && same_job(&item->scenario, scenario);
        for (size_t i = 0; ours && i < item->scenario.query_count; i++) {
            add_query(arena, scenario, item->scenario.queries[i]);
            flags[item->scenario.queries[i].op] = item->scenario.queries[i].flags;
        }
    }
    const unsigned shared = ux_usual_gpu_memory(scenario->local.machine) &
                            ux_usual_gpu_memory(scenario->remote.machine);
    UX_FOR_EACH_BIT (type, shared | UX_BIT(UX_MEM_HOST)) {
        for (const ux_op_t *op = usual; op < usual + UX_COUNT(usual); op++) {
            if (ux_has_all(scenario->local.caller.features, ux_op_features(*op))) {
                add_query(arena, scenario,
                          (ux_query_t){*op, flags[*op], .mem = type,
                                       .remote_mem = ux_op_has_remote_key(*op) ? type : 0});
            }
        }
    }
}

static bool plan_asks(const ux_plan_t *plan, const ux_scenario_t *scenario, const ux_query_t *query)
{
    for (size_t at = 0; at < plan->case_count; at++) {
        const ux_plan_case_t *item = &plan->cases[at];
        if (!item->repeats && item->scenario.peer == scenario->peer &&
            same_job(&item->scenario, scenario) && has_query(&item->scenario, query)) {
            return true;
        }
    }
    return false;
}

static ux_strings_t hazards_of(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_prediction_t *prediction)
{
    ux_strings_t hazards = {0};
    const char *spanning = ux_spanning_hazard(arena, scenario, prediction);
    ux_add_hazards(arena, prediction, &hazards);
    if (spanning != NULL) {
        ux_strings_add(arena, &hazards, spanning);
    }
    return hazards;
}

/* The case's job, with this kind of peer. */
static bool move_peer(ux_arena_t *arena, const ux_plan_case_t *item, ux_peer_t peer,
                      ux_watched_t *watched)
{
    watched->scenario = item->scenario;
    watched->spec = item->spec;
    if (peer == item->scenario.peer) {
        return true;
    }
    ux_spec_t *spec = ux_copy(arena, item->spec, sizeof(*spec));
    ux_spec_fit_peer(arena, spec, peer);
    spec->remote_gpu = (ux_terms_t){0};
    if (item->scenario.local.gpu > 0) {
        spec->gpu = ux_term_number(arena, UX_ASSUMED, item->scenario.local.gpu);
    }
    watched->spec = spec;
    return ux_spec_resolve(arena, spec, &watched->scenario, NULL, &(ux_error_t){0}) == UX_OK;
}

static void add_watched(ux_arena_t *arena, const ux_plan_t *plan, const ux_plan_case_t *item,
                        ux_peer_t peer, ux_watch_t *watch)
{
    for (size_t i = 0; i < watch->count; i++) {
        if (watch->items[i].scenario.peer == peer &&
            same_job(&watch->items[i].scenario, &item->scenario)) {
            return;
        }
    }
    ux_watched_t watched = {0};
    if (!move_peer(arena, item, peer, &watched)) {
        return;
    }
    add_queries(arena, plan, &watched.scenario);
    const ux_scenario_t *scenario = ux_copy(arena, &watched.scenario, sizeof(*scenario));
    watched.in_scope = UX_NEW_ARRAY(arena, bool, scenario->query_count);
    ux_error_t failure;
    if (ux_predict(arena, scenario, &watched.before, &failure) != UX_OK) {
        return;
    }
    for (size_t i = 0; i < scenario->query_count; i++) {
        watched.in_scope[i] = plan_asks(plan, scenario, &scenario->queries[i]);
    }
    watched.hazards = hazards_of(arena, scenario, &watched.before);
    *UX_APPEND(arena, watch->items, watch->count) = watched;
}

ux_watch_t ux_watch_make(ux_arena_t *arena, const ux_plan_t *plan,
                         const ux_plan_case_t *const *failing, size_t failing_count)
{
    ux_watch_t watch = {0};
    for (size_t i = 0; i < failing_count; i++) {
        add_watched(arena, plan, failing[i], failing[i]->scenario.peer, &watch);
    }
    const ux_plan_case_t *end = plan->cases + plan->case_count;
    for (const ux_plan_case_t *item = plan->cases; item < end; item++) {
        if (!item->repeats) {
            add_watched(arena, plan, item, item->scenario.peer, &watch);
        }
    }
    for (const ux_plan_case_t *item = plan->cases; item < end; item++) {
        if (!item->repeats) {
            add_watched(arena, plan, item, UX_PEER_INTRA, &watch);
            add_watched(arena, plan, item, UX_PEER_INTER, &watch);
        }
    }
    return watch;
}

static void note_harm(ux_side_effects_t *effects, ux_harm_t harm, const char *warning)
{
    if (harm > effects->harm) {
        effects->harm = harm;
        effects->warning = warning;
    }
}

/* A table that would crash has no time to lose. */
static double slowdown(const ux_watched_t *watched, const ux_table_t *before,
                       const ux_table_t *after, uint64_t size)
{
    if (ux_overlooked_memory(watched->before.endpoint, &before->query)) {
        return 0;
    }
    const double old_time = ux_unpenalised_time(before, size);
    const double new_time = ux_unpenalised_time(after, size);
    return old_time > 0 && new_time > 0 ? new_time / old_time : 0;
}

static void compare_table(ux_arena_t *arena, const ux_watched_t *watched, size_t index,
                          const ux_table_t *after, ux_side_effects_t *effects)
{
    static const uint64_t sizes[] = {8, UX_KIB, 32 * UX_KIB, UX_MIB, LARGE_SIZE};
    const ux_table_t *before = &watched->before.tables.tables[index];
    const char *name = ux_format(arena, "%s %s", ux_locality_names[watched->scenario.peer],
                                 ux_query_text(arena, &before->query));
    ux_table_walk_t walk = {.before = before, .after = after};
    for (ux_row_change_t rows; ux_next_change(&walk, &rows);) {
        *UX_APPEND(arena, effects->items, effects->count) =
            (ux_side_effect_t){watched, before, rows, watched->in_scope[index],
                               slowdown(watched, before, after, ux_typical_size(&rows))};
        if (rows.after == NULL) {
            const bool whole = rows.max == UX_SIZE_INF || after->range_count == 0;
            note_harm(effects, whole ? UX_HARM_FATAL : UX_HARM_GAP,
                      ux_format(arena, "%s would have no protocol for %s", name,
                                ux_size_range_text(arena, rows.min, rows.max)));
        }
    }
    for (size_t at = 0; at < after->range_count; at++) {
        const ux_range_t *row = &after->ranges[at];
        const ux_range_t *old = ux_table_find(before, row->max);
        if (ux_is_unanswered(row) && old != NULL && !ux_is_unanswered(old)) {
            note_harm(effects, row->max == UX_SIZE_INF ? UX_HARM_FATAL : UX_HARM_GAP,
                      ux_format(arena, "%s would start a rendezvous that cannot go on", name));
        }
    }
    for (size_t i = 0; i < UX_COUNT(sizes); i++) {
        const double factor = slowdown(watched, before, after, sizes[i]);
        effects->cost += factor > 1 || (factor > 0 && watched->in_scope[index]) ? log2(factor) : 0;
    }
    const double large = slowdown(watched, before, after, LARGE_SIZE);
    if (large > (watched->in_scope[index] ? HARMFUL_SLOWDOWN_IN_SCOPE : HARMFUL_SLOWDOWN)) {
        note_harm(effects, UX_HARM_SLOWER,
                  ux_format(arena, "large %s would take %.0f times as long, by UCX's estimate",
                            name, large));
    }
    const double small = slowdown(watched, before, after, SMALL_SIZE);
    if (small > HARMFUL_SMALL_SLOWDOWN) {
        note_harm(effects, UX_HARM_SLOWER,
                  ux_format(arena, "small %s would take %.0f times as long, by UCX's estimate",
                            name, small));
    }
}

ux_side_effects_t ux_watch_compare(ux_arena_t *arena, const ux_watch_t *watch,
                                   const ux_changes_t *changes)
{
    ux_side_effects_t effects = {0};
    for (size_t at = 0; at < watch->count && effects.harm != UX_HARM_FATAL; at++) {
        const ux_watched_t *watched = &watch->items[at];
        ux_scenario_t *scenario = UX_NEW(arena, ux_scenario_t);
        const ux_plan_case_t item = {.scenario = watched->scenario, .spec = watched->spec};
        ux_prediction_t after;
        ux_error_t failure;
        if (ux_changes_apply(arena, changes, &item, scenario, &failure) != UX_OK ||
            ux_predict(arena, scenario, &after, &failure) != UX_OK) {
            note_harm(&effects, UX_HARM_FATAL,
                      ux_format(arena, "%s traffic would stop: %.*s",
                                ux_locality_names[scenario->peer],
                                (int)strcspn(failure.message, ":\n"), failure.message));
        } else if (!ux_has_all(after.local.worker->supported_types,
                               watched->before.local.worker->supported_types &
                                   ux_usual_gpu_memory(scenario->local.machine))) {
            note_harm(&effects, UX_HARM_FATAL, "UCX would no longer recognise GPU memory");
        } else {
            const ux_strings_t hazards = hazards_of(arena, scenario, &after);
            for (size_t i = 0; i < hazards.count; i++) {
                if (!ux_strings_have(&watched->hazards, hazards.items[i])) {
                    note_harm(&effects, UX_HARM_GAP, hazards.items[i]);
                }
            }
            for (size_t i = 0; i < after.tables.table_count; i++) {
                compare_table(arena, watched, i, &after.tables.tables[i], &effects);
            }
        }
    }
    return effects;
}
