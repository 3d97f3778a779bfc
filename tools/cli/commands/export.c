/* ucxplain export: stored runs as CSV or JSON, in constant memory. */
#include "db/outcomes.h"
#include "engine/base/text.h"
#include "policies/words/tables.h"
#include "tools/cli/render/csv.h"
#include "tools/cli/store/runs.h"
#include "tools/formats/json/json.h"
#include "tools/formats/json/json_stream.h"

#include <inttypes.h>

#define EXPORT_VERSION 1

enum {
    FORMAT_CSV,
    FORMAT_JSON
};

static const char *const format_names[] = {"csv", "json", NULL};

static const ux_option_t options[] = {
    {"format", "FORMAT", "csv (default), with a row for each range; or json, with everything", 0},
    {0},
};

static const char *const columns[] = {
    "run",  "revision", "created",  "ucx",      "basis",       "machine",    "table",
    "peer", "op",       "flags",    "datatype", "mem",         "remote_mem", "title",
    "min",  "max",      "protocol", "estimate", "description", "config",     "traits"};

typedef struct exporter {
    ux_store_t *store;
    int format;
    ux_json_stream_t json;
    ux_arena_t scratch;
    const ux_run_t *run;
    uint64_t table_number;
} exporter_t;

static const char *number_text(ux_arena_t *arena, uint64_t number)
{
    return number == UX_SIZE_INF ? "inf" : ux_format(arena, "%" PRIu64, number);
}

static void print_range(exporter_t *exporter, const ux_table_t *table, const ux_range_t *range)
{
    ux_arena_t *arena = &exporter->scratch;
    const ux_run_t *run = exporter->run;
    const ux_query_t *query = &table->query;
    ux_arena_reset(arena);
    const char *const cells[UX_COUNT(columns)] = {
        run->name,
        number_text(arena, run->revision),
        run->created,
        run->tables.ucx != NULL ? ux_tables_release(arena, &run->tables) : NULL,
        ux_basis_names[run->tables.basis],
        run->machine.name,
        number_text(arena, exporter->table_number),
        ux_peer_names[table->peer],
        ux_op_names[query->op],
        ux_names_text(arena, ux_flag_names, query->flags, ","),
        ux_datatype_names[query->datatype],
        ux_mem_type_names[query->mem],
        ux_op_has_remote_key(query->op) ? ux_mem_type_names[query->remote_mem] : NULL,
        table->title,
        number_text(arena, range->min),
        number_text(arena, range->max),
        range->protocol,
        range->estimate ? "1" : "0",
        range->description,
        range->config,
        ux_names_text(arena, ux_trait_names, range->traits, ",")};
    ux_print_csv_row(arena, stdout, cells, UX_COUNT(cells));
}

static ux_status_t export_table(const ux_table_t *table, void *user, ux_error_t *error)
{
    (void)error;
    exporter_t *exporter = user;
    exporter->table_number++;
    if (exporter->format == FORMAT_JSON) {
        ux_json_stream_item(&exporter->json, ux_table_to_json(table));
        return UX_OK;
    }
    for (size_t i = 0; i < table->range_count; i++) {
        print_range(exporter, table, &table->ranges[i]);
    }
    return UX_OK;
}

static ux_status_t export_outcome(const ux_stored_outcome_t *outcome, void *user, ux_error_t *error)
{
    (void)error;
    json_object *object = json_object_new_object();
    ux_json_add_string(object, "digest", outcome->digest);
    ux_json_add_string(object, "verdict", outcome->verdict);
    ux_json_add_real(object, "score", outcome->score);
    ux_json_add_number(object, "first_table", outcome->first_table);
    ux_json_add_number(object, "table_count", outcome->table_count);
    ux_json_stream_item(user, object);
    return UX_OK;
}

static ux_status_t export_scenario(const ux_stored_scenario_t *scenario, void *user,
                                   ux_error_t *error)
{
    (void)error;
    json_object *object = json_object_new_object();
    ux_json_add_number(object, "number", scenario->number);
    ux_json_add_string(object, "digest", scenario->digest);
    ux_json_add_string(object, "choices", scenario->choices);
    ux_json_stream_item(user, object);
    return UX_OK;
}

static ux_status_t export_run(const ux_stored_run_t *entry, void *user, ux_error_t *error)
{
    exporter_t *exporter = user;
    exporter->run = &entry->run;
    exporter->table_number = 0;
    if (exporter->format == FORMAT_JSON) {
        ux_json_stream_open(&exporter->json, ux_run_to_json(&entry->run, true), "tables");
    }
    UX_TRY(ux_store_each_table(exporter->store, entry, NULL, export_table, exporter, error));
    if (exporter->format == FORMAT_JSON) {
        ux_json_stream_next(&exporter->json, "outcomes");
        UX_TRY(
            ux_store_each_outcome(exporter->store, entry, export_outcome, &exporter->json, error));
        ux_json_stream_next(&exporter->json, "scenarios");
        UX_TRY(ux_store_each_scenario(exporter->store, entry, export_scenario, &exporter->json,
                                      error));
        ux_json_stream_close(&exporter->json);
    }
    return UX_OK;
}

/* With no entries, every run. */
static ux_status_t export_entries(exporter_t *exporter, const ux_stored_run_t *entries,
                                  size_t count, ux_error_t *error)
{
    if (exporter->format == FORMAT_JSON) {
        json_object *head = json_object_new_object();
        ux_json_add_number(head, "version", EXPORT_VERSION);
        ux_json_stream_open(&exporter->json, head, "runs");
    } else {
        ux_print_csv_row(&exporter->scratch, stdout, columns, UX_COUNT(columns));
    }
    if (count == 0) {
        UX_TRY(ux_store_each_run(exporter->store, NULL, export_run, exporter, error));
    }
    for (size_t i = 0; i < count; i++) {
        UX_TRY(export_run(&entries[i], exporter, error));
    }
    if (exporter->format == FORMAT_JSON) {
        ux_json_stream_close(&exporter->json);
    }
    return UX_OK;
}

static ux_status_t export_store(const ux_call_t *call, ux_store_t *store, ux_error_t *error)
{
    const ux_strings_t *names = &call->arguments.operands;
    exporter_t exporter = {.store = store, .json.file = stdout};
    UX_TRY(ux_argument_choice(&call->arguments, "format", format_names, &exporter.format, error));
    exporter.format = call->json ? FORMAT_JSON : exporter.format;

    ux_stored_run_t *entries = UX_NEW_ARRAY(call->arena, ux_stored_run_t, names->count);
    for (size_t i = 0; i < names->count; i++) {
        UX_TRY(ux_store_find(store, call->arena, names->items[i], &entries[i], error));
    }
    const ux_status_t status = export_entries(&exporter, entries, names->count, error);
    ux_arena_free(&exporter.scratch);
    return status;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    return ux_with_store(call, UX_STORE_READ, export_store, error);
}

const ux_command_t ux_command_export = {
    .name = "export",
    .group = UX_GROUP_STORE,
    .summary = "Write stored runs as CSV or JSON",
    .operands = "[NAME[@REVISION]...]",
    .description = "Writes the named runs, or all of them, to standard output. To copy runs to\n"
                   "another store, use 'ucxplain merge'.",
    .example = "ucxplain select --machine laptop --save laptop\n"
               "ucxplain export laptop > laptop.csv",
    .options = {options, ux_store_options},
    .max_operands = UX_ANY_NUMBER,
    .run = run,
};
