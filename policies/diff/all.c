/*
 * Thousands of tables are predicted and forgotten. Only a table with a change that no earlier one
 * had is predicted again and kept, so that the change can be explained and drawn.
 */
#include "policies/diff/all.h"

#include "engine/base/progress.h"
#include "engine/base/sketch.h"
#include "engine/selection/selection.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"

enum {
    MOST_PAIRS = 256
};

static const char progress_unit[] = "pairs of GPUs";

typedef struct surveyor {
    ux_diff_t *diff;
    const ux_transition_t *transition;
    const ux_contact_t *contact;
    ux_pair_classes_t
        *classes[2]; /* of the contact on each side; NULL where nothing is predicted */
    ux_arena_t *scratch;
    size_t pairs_done, pair_total; /* over all contacts */
    bool counting;                 /* it keeps no change */
} surveyor_t;

/* Devices are left out, since each GPU has the same story with an adapter of its own. */
static void sketch_row(ux_sketch_t *sketch, const ux_range_t *row)
{
    ux_sketch_number(sketch, row != NULL ? 1 + row->lanes.count : 0);
    if (row != NULL) {
        ux_sketch_text(sketch, row->protocol);
        ux_sketch_text(sketch, row->description);
        ux_sketch_number(sketch, ux_is_unanswered(row));
        for (unsigned i = 0; i < row->lanes.count; i++) {
            ux_sketch_text(sketch, row->lanes.items[i].transport);
            ux_sketch_number(sketch, row->lanes.items[i].share);
        }
    }
}

/* The times of the candidates that lose show distances which this table's rows do not. */
static void sketch_table(ux_sketch_t *sketch, const ux_table_t *table)
{
    static const uint64_t sizes[] = {8, 4 * UX_KIB, 4 * UX_KIB * UX_KIB};
    for (size_t i = 0; i < table->range_count; i++) {
        ux_sketch_number(sketch, table->ranges[i].max);
        sketch_row(sketch, &table->ranges[i]);
    }
    for (size_t i = 0; table->selection != NULL && i < table->selection->candidate_count; i++) {
        for (size_t size = 0; size < UX_COUNT(sizes); size++) {
            const double time = ux_candidate_time(table->selection->candidates[i], sizes[size]);
            ux_sketch_bytes(sketch, &time, sizeof(time));
        }
    }
}

/*
 * Changes are kin if the data moves in the same ways before and after. A grave change, and one in
 * a function that the caller names, is kin only within its operation.
 */
static size_t kin_of(const surveyor_t *surveyor, const ux_table_t *table,
                     const ux_row_change_t *rows)
{
    ux_diff_t *diff = surveyor->diff;
    const ux_query_t *query = &table->query;
    const bool named = diff->caller->call_count > 0;
    const bool apart = named || rows->severity <= UX_IMPACT_EMULATION;
    ux_sketch_t sketch = {.arena = surveyor->scratch};
    const uint64_t numbers[] = {table->peer, apart ? query->op : ux_op_has_remote_key(query->op),
                                named ? query->flags : 0, ux_query_has_gpu_memory(query),
                                rows->severity};
    ux_sketch_bytes(&sketch, numbers, sizeof(numbers));
    const ux_range_t *const sides[] = {rows->before, rows->after};
    const bool by_way =
        apart || (rows->severity < UX_IMPACT_THRESHOLD && query->op < UX_OP_RNDV_SEND);
    for (size_t i = 0; by_way && i < UX_COUNT(sides); i++) {
        const ux_range_t *row = sides[i];
        if (row != NULL) {
            ux_sketch_number(
                &sketch, row->traits & (UX_TRAIT_ZERO_COPY | UX_TRAIT_EMULATED | UX_TRAIT_STAGED));
            ux_sketch_number(&sketch, row->estimate);
            ux_sketch_text(&sketch, row->lanes.count > 0 ? row->lanes.items->transport : NULL);
        }
    }
    return ux_sketch_index(diff->arena, &diff->kin_keys, &sketch);
}

/* The same rows can be a loss on a slower device, and none on another. */
static bool is_loss(const ux_table_pair_t *tables, const ux_row_change_t *rows)
{
    const uint64_t size = ux_typical_size(rows);
    return tables->before != NULL && tables->after != NULL &&
           ux_change_is_loss(&(ux_change_t){.rows = *rows,
                                            .before_time = ux_estimated_time(tables->before, size),
                                            .after_time = ux_estimated_time(tables->after, size)});
}

static ux_fold_t *fold_of(const surveyor_t *surveyor, const ux_table_pair_t *tables,
                          const ux_row_change_t *rows)
{
    ux_diff_t *diff = surveyor->diff;
    const ux_table_t *table = ux_pair_subject(tables);
    ux_sketch_t sketch = {.arena = surveyor->scratch};
    const uint64_t numbers[] = {table->peer, table->query.op, rows->min,
                                rows->max,   rows->severity,  is_loss(tables, rows)};
    ux_sketch_bytes(&sketch, numbers, sizeof(numbers));
    sketch_row(&sketch, rows->before);
    sketch_row(&sketch, rows->after);
    size_t count = diff->fold_keys.count;
    const size_t number = ux_sketch_index(diff->arena, &diff->fold_keys, &sketch);
    if (number == count) {
        *UX_APPEND(diff->arena, diff->folds, count) = UX_NEW(diff->arena, ux_fold_t);
        diff->folds[number]->kin = kin_of(surveyor, table, rows);
    }
    return diff->folds[number];
}

ux_spec_t ux_transition_apply(ux_arena_t *arena, const ux_transition_t *transition,
                              const ux_spec_t *first)
{
    ux_spec_t kept = *first;
    UX_FOR_EACH_FIELD (field) {
        if (transition->dropped == NULL || ux_spec_get(transition->dropped, field).count == 0) {
            continue;
        }
        if (field->home == UX_IN_QUERY) {
            /* To state a field takes it out of each table's own values too. */
            ux_spec_t restated = {0};
            ux_spec_put(&restated, field, ux_spec_get(transition->dropped, field));
            kept = ux_spec_changed(arena, &kept, &restated);
        }
        ux_spec_put(&kept, field, (ux_terms_t){0});
    }
    return ux_second_side(arena, &kept, transition->changes);
}

static void make_specs(const surveyor_t *surveyor, ux_arena_t *arena, ux_terms_t tables,
                       const ux_gpu_pair_t *pair, ux_spec_t specs[2])
{
    specs[0] = ux_contact_spec(arena, surveyor->contact, tables, pair);
    specs[1] = ux_transition_apply(arena, surveyor->transition, &specs[0]);
}

static ux_status_t evaluate_side(const surveyor_t *surveyor, ux_arena_t *arena, size_t side,
                                 const ux_spec_t *spec, ux_result_t *result, ux_error_t *error)
{
    /* A result that is kept must outlast the contact's processes. */
    if (surveyor->classes[side] == NULL || arena != surveyor->scratch) {
        return surveyor->transition->evaluate(arena, spec, result, NULL, error);
    }
    ux_scenario_t scenario;
    UX_TRY(ux_spec_resolve(arena, spec, &scenario, NULL, error));
    return ux_result_predict_pair(surveyor->classes[side], arena, &scenario, result, error);
}

/* False if the tables cannot be compared. */
static bool evaluate(const surveyor_t *surveyor, ux_arena_t *arena, ux_terms_t tables,
                     const ux_gpu_pair_t *pair, ux_result_t results[2])
{
    ux_spec_t specs[2];
    ux_error_t error;
    if (tables.count == 0) {
        return false;
    }
    make_specs(surveyor, arena, tables, pair, specs);
    const bool usable = evaluate_side(surveyor, arena, 0, &specs[0], &results[0], &error) == UX_OK;
    if (usable && evaluate_side(surveyor, arena, 1, &specs[1], &results[1], &error) == UX_OK) {
        if (results[0].failure == NULL || results[1].failure == NULL) {
            return true;
        }
        ux_fail(&error, UX_FINDING, "UCX gives up on both sides: %s", results[1].failure);
    }
    /* Each pair would bring its own wording of one reason, and an unusual one may not exist. */
    ux_diff_t *diff = surveyor->diff;
    diff->omitted += usable ? tables.count : 0;
    const bool exists = usable || pair == NULL || pair == surveyor->contact->pairs.items;
    if (!surveyor->counting && exists && diff->last_omitted != surveyor->contact) {
        ux_diff_note(diff, ux_format(diff->arena, "Not compared: %s tables with peer %s%s: %s",
                                     pair != NULL ? "some GPU" : "the",
                                     ux_peer_names[ux_last(specs[0].peer)->number],
                                     usable ? "" : ", on the first side", error.message));
        diff->last_omitted = surveyor->contact;
    }
    return false;
}

static bool has_pair(const ux_gpu_pairs_t *pairs, const ux_scenario_t *scenario)
{
    for (size_t i = 0; pairs != NULL && i < pairs->count; i++) {
        if (pairs->items[i].gpu == scenario->local.gpu &&
            pairs->items[i].remote_gpu == scenario->remote.gpu) {
            return true;
        }
    }
    return pairs == NULL;
}

static void count_table(ux_diff_t *diff, const ux_table_pair_t *tables, const ux_gpu_pairs_t *pairs)
{
    for (size_t i = 0; i < diff->pair_count; i++) {
        const ux_table_t *compared = diff->pairs[i].before;
        if (compared->peer == tables->before->peer &&
            ux_query_order(&compared->query, &tables->before->query) == 0 &&
            has_pair(pairs, diff->before->scenario)) {
            return;
        }
    }
    diff->left_out++;
    diff->left_out_changing += !ux_tables_agree(tables->before, tables->after);
}

/* Whether the table has a change that no kept table shows. */
static bool fold_table(const surveyor_t *surveyor, const ux_table_pair_t *tables,
                       const ux_gpu_pairs_t *pairs, const char *machine)
{
    ux_table_walk_t walk = {.before = tables->before, .after = tables->after};
    ux_row_change_t rows;
    bool fresh = false, changed = false;
    while (ux_next_change(&walk, &rows)) {
        ux_fold_t *fold = fold_of(surveyor, tables, &rows);
        fresh |= fold->count == 0;
        changed = true;
        *UX_APPEND(surveyor->diff->arena, fold->tables, fold->count) =
            (ux_folded_table_t){tables->after->query, pairs, machine};
    }
    surveyor->diff->table_count++;
    surveyor->diff->changed_table_count += changed;
    return fresh;
}

static void keep(const surveyor_t *surveyor, ux_terms_t tables, const ux_gpu_pair_t *pair)
{
    ux_diff_t *diff = surveyor->diff;
    ux_result_t *results = UX_NEW_ARRAY(diff->arena, ux_result_t, 2);
    if (!evaluate(surveyor, diff->arena, tables, pair, results)) {
        return;
    }
    const size_t table_count = diff->table_count;
    size_t kept = diff->change_count;
    const size_t first = kept;
    ux_diff_add(diff, &results[0], &results[1], NULL);
    for (size_t i = first; i < diff->change_count; i++) {
        ux_change_t change = diff->changes[i];
        ux_fold_t *fold = fold_of(surveyor, &change.tables, &change.rows);
        if (!fold->shown) {
            fold->shown = true;
            change.fold = fold;
            diff->changes[kept++] = change;
        }
    }
    diff->change_count = kept;
    diff->table_count = table_count;
}

/* `pairs` are alike, and the first stands for them; it is NULL for host memory. */
static void compare(const surveyor_t *surveyor, ux_terms_t tables, const ux_gpu_pairs_t *pairs)
{
    ux_diff_t *diff = surveyor->diff;
    const ux_gpu_pair_t *pair = pairs != NULL ? pairs->items : NULL;
    ux_result_t results[2];
    ux_arena_reset(surveyor->scratch);
    if (!evaluate(surveyor, surveyor->scratch, tables, pair, results)) {
        return;
    }
    const char *machine = ux_strdup(diff->arena, results->run.machine.name);
    ux_terms_t fresh = {0};
    for (size_t i = 0; i < tables.count; i++) {
        const ux_table_pair_t both = {&results[0].run.tables.tables[i],
                                      &results[1].run.tables.tables[i]};
        if (surveyor->counting) {
            count_table(diff, &both, pairs);
        } else if (fold_table(surveyor, &both, pairs, machine)) {
            ux_terms_add(diff->arena, &fresh, tables.items[i]);
        }
    }
    /* Even with no change, a diff needs one result of each side to speak of. */
    const bool first = !surveyor->counting && diff->before == NULL;
    if (fresh.count > 0 || first) {
        keep(surveyor, fresh.count > 0 ? fresh : (ux_terms_t){tables.items, 1}, pair);
    }
}

/* Pairs that are of one class before and of one class after, and the group of their tables. */
typedef struct known_pairs {
    ux_index_t keys;
    size_t *groups;
} known_pairs_t;

/* The group of an earlier pair that is like this one on both sides, or SIZE_MAX. */
static size_t recall_group(const surveyor_t *surveyor, const known_pairs_t *known,
                           ux_terms_t witnesses, const ux_gpu_pair_t *pair)
{
    ux_spec_t specs[2];
    size_t key[2];
    make_specs(surveyor, surveyor->scratch, (ux_terms_t){witnesses.items, 1}, pair, specs);
    for (size_t side = 0; side < UX_COUNT(specs); side++) {
        ux_scenario_t scenario;
        ux_error_t impossible;
        if (known->groups == NULL || ux_spec_resolve(surveyor->scratch, &specs[side], &scenario,
                                                     NULL, &impossible) != UX_OK) {
            return SIZE_MAX;
        }
        key[side] = ux_pair_class(surveyor->classes[side], &scenario, NULL);
    }
    const size_t number = ux_index_find(&known->keys, (const char *)key, sizeof(key));
    return number != SIZE_MAX ? known->groups[number] : SIZE_MAX;
}

static void remember_group(const surveyor_t *surveyor, known_pairs_t *known,
                           const ux_result_t results[2], size_t group)
{
    size_t key[2], count = known->keys.count;
    for (size_t side = 0; side < UX_COUNT(key); side++) {
        if (surveyor->classes[side] == NULL) {
            return;
        }
        key[side] = ux_pair_class(surveyor->classes[side], results[side].scenario,
                                  results[side].prediction);
    }
    if (ux_index_add(surveyor->diff->arena, &known->keys, (const char *)key, sizeof(key)) ==
        count) {
        *UX_APPEND(surveyor->diff->arena, known->groups, count) = group;
    }
}

static size_t group_of(const surveyor_t *surveyor, const ux_result_t results[2], ux_index_t *groups)
{
    ux_sketch_t sketch = {.arena = surveyor->scratch};
    for (size_t side = 0; side < 2; side++) {
        ux_sketch_text(&sketch, results[side].failure);
        for (size_t table = 0; table < results[side].run.tables.table_count; table++) {
            sketch_table(&sketch, &results[side].run.tables.tables[table]);
        }
    }
    return ux_sketch_index(surveyor->diff->arena, groups, &sketch);
}

/* A class has the very same tables, and a group has the same but for the names of its devices. */
static void compare_gpus(const surveyor_t *surveyor)
{
    ux_arena_t *arena = surveyor->diff->arena;
    const ux_contact_t *contact = surveyor->contact;
    const ux_terms_t witnesses = ux_terms_or(contact->witnesses, contact->gpu_tables);
    ux_gpu_pairs_t *groups = UX_NEW_ARRAY(arena, ux_gpu_pairs_t, contact->pairs.count);
    ux_index_t group_keys = {0};
    known_pairs_t known = {0};
    for (size_t i = 0; i < contact->pairs.count && witnesses.count > 0; i++) {
        const ux_gpu_pair_t *pair = &contact->pairs.items[i];
        ux_result_t results[2];
        ux_arena_reset(surveyor->scratch);
        ux_progress(arena, progress_unit, surveyor->pairs_done + i, surveyor->pair_total);
        size_t group = recall_group(surveyor, &known, witnesses, pair);
        if (group == SIZE_MAX && evaluate(surveyor, surveyor->scratch, witnesses, pair, results)) {
            group = group_of(surveyor, results, &group_keys);
            remember_group(surveyor, &known, results, group);
        }
        if (group != SIZE_MAX) {
            *UX_APPEND(arena, groups[group].items, groups[group].count) = *pair;
        }
    }
    for (size_t i = 0; i < group_keys.count; i++) {
        compare(surveyor, contact->gpu_tables, &groups[i]);
    }
}

/* A real install is asked about every pair, since nothing says what it can tell apart. */
static void open_classes(surveyor_t *surveyor, ux_arena_t *arena)
{
    const ux_contact_t *contact = surveyor->contact;
    ux_spec_t specs[2];
    make_specs(surveyor, arena, ux_terms_or(contact->gpu_tables, contact->host_tables),
               contact->pairs.items, specs);
    for (size_t side = 0; side < UX_COUNT(specs); side++) {
        ux_scenario_t scenario;
        ux_error_t impossible;
        const bool predicted =
            specs[side].ucx_prefix.count == 0 &&
            ux_spec_resolve(arena, &specs[side], &scenario, NULL, &impossible) == UX_OK;
        surveyor->classes[side] = predicted ? ux_pair_classes_new(arena, &scenario) : NULL;
    }
}

static ux_status_t survey(surveyor_t *surveyor, ux_error_t *error)
{
    ux_diff_t *diff = surveyor->diff;
    const ux_transition_t *transition = surveyor->transition;
    ux_breadth_t breadth;
    /* A real install has no classes of pairs, and a mere count must stay quick. */
    const bool live =
        transition->spec->ucx_prefix.count + transition->changes->ucx_prefix.count > 0;
    UX_TRY(ux_spec_breadth(diff->arena, transition->spec, transition->changes,
                           live || surveyor->counting ? MOST_PAIRS : SIZE_MAX, &breadth, error));
    surveyor->scratch = ux_arena_child(diff->arena);
    ux_arena_t *of_contact = ux_arena_child(diff->arena);
    for (size_t i = 0; i < breadth.contact_count; i++) {
        surveyor->pair_total += breadth.contacts[i].pairs.count;
    }
    for (size_t i = 0; i < breadth.contact_count; i++) {
        surveyor->contact = &breadth.contacts[i];
        ux_arena_reset(of_contact);
        open_classes(surveyor, of_contact);
        ux_progress(diff->arena, progress_unit, surveyor->pairs_done, surveyor->pair_total);
        compare(surveyor, surveyor->contact->host_tables, NULL);
        compare_gpus(surveyor);
        surveyor->pairs_done += surveyor->contact->pairs.count;
    }
    ux_progress_end(diff->arena, progress_unit);
    ux_arena_free(surveyor->scratch);
    ux_arena_free(of_contact);
    if (breadth.some_pairs && !surveyor->counting) {
        ux_diff_note(diff, "With so many GPUs, each was compared with its usual peer only; --gpu "
                           "compares one of them with every other.");
    }
    return UX_OK;
}

static bool changes_caller(const ux_spec_t *changes)
{
    return changes->preset.count > 0 && changes->flags.count == 0;
}

/*
 * The survey asks both sides the same questions. Another caller may pass other flags for one
 * operation, and with other features only one side may have it.
 */
static bool is_unsurveyed(const ux_spec_t *changes, const ux_table_pair_t *tables)
{
    return tables->before == NULL || tables->after == NULL
               ? changes->features.count > 0
               : changes_caller(changes) &&
                     tables->before->query.flags != tables->after->query.flags;
}

static void add_unsurveyed(ux_diff_t *diff, const ux_spec_t *changes, const ux_result_t plain[2])
{
    ux_diff_t own = {.arena = diff->arena};
    ux_diff_add(&own, &plain[0], &plain[1], NULL);
    for (size_t i = 0; i < own.change_count; i++) {
        if (is_unsurveyed(changes, &own.changes[i].tables)) {
            *UX_APPEND(diff->arena, diff->changes, diff->change_count) = own.changes[i];
        }
    }
    for (const ux_table_pair_t *pair = own.pairs; pair != NULL && pair < own.pairs + own.pair_count;
         pair++) {
        if (is_unsurveyed(changes, pair)) {
            *UX_APPEND(diff->arena, diff->pairs, diff->pair_count) = *pair;
            diff->table_count++;
            diff->changed_table_count += !ux_tables_agree(pair->before, pair->after);
        }
    }
    if (changes_caller(changes)) {
        ux_diff_note(diff,
                     "Each caller's usual flags were compared with the other's. All other tables "
                     "are the first caller's, with the same flags on both sides.");
    }
}

ux_status_t ux_diff_add_all(ux_diff_t *diff, const ux_transition_t *transition, ux_error_t *error)
{
    /* The question as it was put shows a mistake in it, which the survey would only step over. */
    ux_result_t *plain = UX_NEW_ARRAY(diff->arena, ux_result_t, 2);
    const ux_spec_t after = ux_transition_apply(diff->arena, transition, transition->spec);
    UX_TRY(transition->evaluate(diff->arena, transition->spec, &plain[0], transition->warnings,
                                error));
    UX_TRY(transition->evaluate(diff->arena, &after, &plain[1], transition->warnings, error));
    const size_t known = diff->table_count;
    diff->folded = true;
    diff->caller = ux_spec_preset(&after);
    UX_TRY(survey(&(surveyor_t){diff, transition, .counting = false}, error));
    if (diff->table_count == known) {
        ux_diff_add(diff, &plain[0], &plain[1], NULL);
        return UX_OK;
    }
    add_unsurveyed(diff, transition->changes, plain);
    return UX_OK;
}

void ux_diff_count_left_out(ux_diff_t *diff, const ux_transition_t *transition)
{
    survey(&(surveyor_t){diff, transition, .counting = true}, &(ux_error_t){0});
}
