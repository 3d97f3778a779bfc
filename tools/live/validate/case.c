#include "tools/live/validate/case.h"

#include "policies/transports/gpu.h"
#include "tools/formats/json/json.h"
#include "tools/formats/json/reader.h"

/* Rows are arrays in this order, which keeps a recording a third of the size. */
static const char *const row_keys[] = {"min",      "max",         "protocol",
                                       "estimate", "description", "config"};

static void add_table(json_object *tables, const ux_table_t *table)
{
    json_object *object = ux_json_append_object(tables);
    ux_json_add_string(object, "peer", ux_peer_names[table->peer]);
    ux_json_add_string(object, "title", table->title);
    json_object *rows = ux_json_add_array(object, "rows");
    for (size_t i = 0; i < table->range_count; i++) {
        json_object *range = ux_range_to_json(&table->ranges[i]);
        json_object *row = json_object_new_array();
        for (size_t key = 0; key < UX_COUNT(row_keys); key++) {
            json_object_array_add(row,
                                  json_object_get(json_object_object_get(range, row_keys[key])));
        }
        json_object_array_add(rows, row);
        json_object_put(range);
    }
}

/* Of the transfers, only those that copied under progress can contradict a prediction. */
static json_object *report_to_json(const ux_live_report_t *report)
{
    json_object *object = json_object_new_object();
    json_object *tables = ux_json_add_array(object, "tables");
    for (size_t i = 0; i < report->tables.table_count; i++) {
        add_table(tables, &report->tables.tables[i]);
    }
    json_object *copies = ux_json_add_array(object, "copies");
    for (size_t i = 0; i < report->transfer_count; i++) {
        const ux_live_transfer_t *transfer = &report->transfers[i];
        if (transfer->counted &&
            (transfer->initiator_progress_copy || transfer->target_progress_copy)) {
            json_object *copy = ux_json_append_object(copies);
            ux_json_add_number(copy, "table", transfer->query);
            ux_json_add_number(copy, "size", transfer->size);
            ux_json_add_bool(copy, "initiator", transfer->initiator_progress_copy);
            ux_json_add_bool(copy, "target", transfer->target_progress_copy);
        }
    }
    return object;
}

static void add_pair(json_object *object, const char *local_key, json_object *local,
                     const char *remote_key, json_object *remote)
{
    json_object_object_add(object, local_key, local);
    if (json_object_equal(local, remote)) {
        json_object_put(remote);
    } else {
        json_object_object_add(object, remote_key, remote);
    }
}

/* Where the installs lay, and how the other host was reached, is of no use elsewhere. */
static const char *portable_command(ux_arena_t *arena, const ux_oracle_t *oracle,
                                    const ux_trial_t *trial)
{
    ux_spec_t spec = trial->spec;
    spec.ucx_prefix = ux_term_text(arena, UX_GIVEN, oracle->options.local.install->version);
    if (spec.remote_ucx_prefix.count > 0) {
        spec.remote_ucx_prefix =
            ux_term_text(arena, UX_GIVEN, oracle->options.remote.install->version);
    }
    spec.launcher = ux_term_text(arena, UX_GIVEN, spec.launcher.count > 0 ? "LAUNCHER" : NULL);
    return ux_trial_command(arena, oracle, &spec);
}

json_object *ux_case_new(ux_arena_t *arena, const ux_oracle_t *oracle, const ux_trial_t *trial)
{
    const ux_live_result_t *live = &trial->live;
    json_object *object = json_object_new_object();
    ux_json_add_string(object, "oracle", ux_oracle_names[ux_oracle_witness(oracle)]);
    ux_json_add_string(object, "ucx", oracle->options.local.install->version);
    ux_json_add_string(object, "command", portable_command(arena, oracle, trial));
    json_object_object_add(object, "spec", ux_spec_to_json(arena, &trial->spec, &trial->scenario));
    ux_json_add_string(object, "outcome", ux_outcome_names[live->outcome]);
    ux_json_add_string(object, "phase", ux_phase_names[live->phase]);
    ux_json_add_bool(object, "on_remote", live->on_remote);
    ux_json_add_string(object, "message", live->message);
    add_pair(object, "local_saw", report_to_json(&live->local), "remote_saw",
             report_to_json(&live->remote));
    return object;
}

static const char *read_text(ux_arena_t *arena, ux_json_reader_t *reader, const char *key)
{
    const char *text = ux_json_copy_text(arena, ux_read_required(reader, key, json_type_string));
    return text ? text : "";
}

static int read_known_name(ux_json_reader_t *reader, const char *key, const char *const *names)
{
    ux_read_required(reader, key, json_type_string);
    return ux_read_name(reader, key, names, 0);
}

/* Spells the table out as other commands do, and reads that. */
static ux_status_t read_table(ux_arena_t *arena, json_object *brief, const ux_query_t *query,
                              ux_table_t *table, ux_error_t *error)
{
    ux_json_reader_t reader = {brief, error, UX_OK};
    json_object *rows = ux_read_required(&reader, "rows", json_type_array);
    UX_TRY(reader.status);
    ux_json_add_query(brief, query);
    json_object *ranges = ux_json_add_array(brief, "ranges");
    for (size_t i = 0; i < ux_json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);
        if (!json_object_is_type(row, json_type_array)) {
            return ux_fail(error, UX_BAD_INPUT, "rows[%zu] must be an array", i);
        }
        json_object *range = ux_json_append_object(ranges);
        for (size_t key = 0; key < UX_COUNT(row_keys); key++) {
            json_object_object_add(range, row_keys[key],
                                   json_object_get(json_object_array_get_idx(row, key)));
        }
    }
    return ux_table_from_json(arena, brief, table, error);
}

static ux_status_t read_report(ux_arena_t *arena, json_object *object,
                               const ux_scenario_t *scenario, ux_live_report_t *report,
                               ux_error_t *error)
{
    ux_json_reader_t reader = {object, error, UX_OK};
    json_object *briefs = ux_read_required(&reader, "tables", json_type_array);
    json_object *copies = ux_read_optional(&reader, "copies", json_type_array);
    if (ux_json_length(briefs) > scenario->query_count) {
        ux_read_refuse(&reader, "tables", "no longer than \"queries\"");
    }
    ux_live_transfer_t *transfers = UX_NEW_ARRAY(arena, ux_live_transfer_t, ux_json_length(copies));
    for (size_t i = 0; i < ux_json_length(copies); i++) {
        reader.object = json_object_array_get_idx(copies, i);
        transfers[i].query = ux_read_number(&reader, "table", SIZE_MAX, 0);
        transfers[i].size = ux_read_number(&reader, "size", UX_SIZE_INF, 0);
        transfers[i].counted = true;
        transfers[i].initiator_progress_copy = ux_read_bool(&reader, "initiator");
        transfers[i].target_progress_copy = ux_read_bool(&reader, "target");
    }
    UX_TRY(reader.status);
    ux_table_t *tables = UX_NEW_ARRAY(arena, ux_table_t, ux_json_length(briefs));
    for (size_t i = 0; i < ux_json_length(briefs); i++) {
        UX_TRY(read_table(arena, json_object_array_get_idx(briefs, i), &scenario->queries[i],
                          &tables[i], error));
    }
    *report = (ux_live_report_t){
        .tables = {.basis = UX_BASIS_LIVE, .tables = tables, .table_count = ux_json_length(briefs)},
        .transfers = transfers,
        .transfer_count = ux_json_length(copies),
        .log = ""};
    return UX_OK;
}

static json_object *member_or(json_object *object, const char *key, const char *fallback)
{
    json_object *member = json_object_object_get(object, key);
    return member ? member : json_object_object_get(object, fallback);
}

ux_status_t ux_case_from_json(ux_arena_t *arena, json_object *json, ux_machine_finder_t *find,
                              void *user, ux_case_t *recorded, ux_error_t *error)
{
    ux_json_reader_t reader = {json, error, UX_OK};
    ux_scenario_t *scenario = &recorded->scenario;
    ux_live_result_t *live = &recorded->live;
    recorded->oracle = read_known_name(&reader, "oracle", ux_oracle_names);
    recorded->ucx = read_text(arena, &reader, "ucx");
    recorded->command = read_text(arena, &reader, "command");
    live->outcome = read_known_name(&reader, "outcome", ux_outcome_names);
    live->phase = read_known_name(&reader, "phase", ux_phase_names);
    live->on_remote = ux_read_bool(&reader, "on_remote");
    live->message = read_text(arena, &reader, "message");
    json_object *stored = ux_read_optional(&reader, "spec", json_type_object);
    json_object *saw = ux_read_required(&reader, "local_saw", json_type_object);
    UX_TRY(reader.status);
    if (stored != NULL) {
        ux_spec_t *spec = UX_NEW(arena, ux_spec_t);
        UX_TRY(ux_spec_from_json(arena, stored, find, user, spec, error));
        if (ux_spec_resolve(arena, spec, scenario, NULL, error) != UX_OK) {
            return error->status = UX_BAD_INPUT;
        }
        recorded->spec = spec;
    } else {
        UX_TRY(ux_scenario_from_case_v1(arena, json, find, user, scenario, error));
    }
    UX_TRY(read_report(arena, saw, scenario, &live->local, error));
    return read_report(arena, member_or(json, "remote_saw", "local_saw"), scenario, &live->remote,
                       error);
}

/*
 * Version 1 did not record who lost its hooks. Where a real driver and the release allow that, a
 * loss is taken for the fact if it accounts for every table of both sides.
 */
static void infer_hooks(ux_arena_t *arena, ux_trial_t *trial)
{
    const bool alone = trial->scenario.peer == UX_PEER_SELF;
    const unsigned possible = ux_may_lose_hooks(&trial->scenario.local) |
                              (!alone && ux_may_lose_hooks(&trial->scenario.remote)) << 1;
    for (unsigned losers = 1; losers <= possible; losers++) {
        ux_trial_t guess = *trial;
        ux_error_t error;
        guess.scenario.local.lost_hooks = losers & 1;
        guess.scenario.remote.lost_hooks = losers & (alone ? 1 : 2);
        guess.hooks_inferred = true;
        if (ux_has_all(possible, losers) && ux_trial_compare(arena, &guess, &error) == UX_OK &&
            guess.comparison.mismatch_count == 0) {
            *trial = guess;
            return;
        }
    }
}

ux_status_t ux_case_replay(ux_arena_t *arena, const ux_case_t *recorded, ux_trial_t *trial,
                           ux_error_t *error)
{
    *trial = (ux_trial_t){.command = recorded->command,
                          .oracle = recorded->oracle,
                          .scenario = recorded->scenario,
                          .live = recorded->live};
    UX_TRY(ux_trial_compare(arena, trial, error));
    if (trial->comparison.mismatch_count > 0 && recorded->spec == NULL &&
        recorded->oracle == UX_ORACLE_HOST) {
        infer_hooks(arena, trial);
    }
    return UX_OK;
}
