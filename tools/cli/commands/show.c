/* ucxplain show: a stored run, printed a table at a time. */
#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "policies/words/tables.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/store/outcomes.h"
#include "tools/cli/store/runs.h"
#include "tools/formats/json/json.h"
#include "tools/formats/json/json_stream.h"
#include "tools/formats/render/tables.h"

static const ux_option_t options[] = {
    {"format", "FORMAT", "text (default), json, or ucx for UCX's own layout", 0},
    {"op", "OP,...", "Only the tables of these operations", 0},
    {"peer", "PEER", "Only those for this kind of peer: self, intra or inter", 0},
    {"size", "N", "Only the row that carries this size, such as 4096 or 64K", 0},
    {"machine-file", NULL, "Print the run's machine file, for use with --machine", 0},
    {0},
};

typedef struct viewer {
    int format;
    ux_table_filter_t filter;
    const uint64_t *size;
    const char *release;
    ux_json_stream_t json;
    ux_arena_t scratch;
    ux_outcome_list_t outcomes;
    size_t outcomes_begun;
    uint64_t tables_seen;
} viewer_t;

/* A sweep's tables follow one another, outcome by outcome. Some outcomes have none. */
static void begin_outcomes(viewer_t *viewer)
{
    while (viewer->outcomes_begun < viewer->outcomes.count &&
           viewer->outcomes.items[viewer->outcomes_begun].stored.first_table <=
               viewer->tables_seen) {
        const ux_listed_outcome_t *outcome = &viewer->outcomes.items[viewer->outcomes_begun++];
        if (viewer->format == UX_TABLE_FORMAT_TEXT) {
            ux_print_listed_outcome(&viewer->scratch, stdout, outcome);
        }
    }
}

static void print_json(viewer_t *viewer, const ux_table_t *table)
{
    json_object *object = ux_table_to_json(table);
    if (viewer->size != NULL) {
        json_object_object_del(object, "gaps");
    }
    if (viewer->outcomes_begun > 0) {
        ux_json_add_string(object, "outcome",
                           viewer->outcomes.items[viewer->outcomes_begun - 1].stored.digest);
    }
    ux_json_stream_item(&viewer->json, object);
}

static void print_row(viewer_t *viewer, const ux_table_t *table)
{
    printf("\n%s\n  %s\n", ux_printable(&viewer->scratch, table->title),
           table->range_count > 0 ? ux_range_text(&viewer->scratch, table->ranges) : "no protocol");
}

static ux_status_t print_table(const ux_table_t *table, void *user, ux_error_t *error)
{
    (void)error;
    viewer_t *viewer = user;
    ux_arena_reset(&viewer->scratch);
    begin_outcomes(viewer);
    viewer->tables_seen++;
    if (!ux_table_filter_passes(&viewer->filter, table->query.op, table->peer)) {
        return UX_OK;
    }
    if (viewer->format == UX_TABLE_FORMAT_UCX) {
        ux_print_ucx_table(&viewer->scratch, stdout, table, viewer->release);
    } else if (viewer->format == UX_TABLE_FORMAT_JSON) {
        print_json(viewer, table);
    } else if (viewer->size != NULL) {
        print_row(viewer, table);
    } else {
        putchar('\n');
        ux_print_table(&viewer->scratch, stdout, table);
    }
    return UX_OK;
}

static ux_status_t read_filters(const ux_call_t *call, viewer_t *viewer, ux_error_t *error)
{
    UX_TRY(ux_read_table_filter(call, &viewer->filter, error));
    const char *text = ux_argument(&call->arguments, "size");
    if (text != NULL) {
        uint64_t *size = UX_NEW(call->arena, uint64_t);
        if (!ux_bytes_parse(text, size)) {
            return ux_fail(error, UX_BAD_INPUT, "--size takes a size such as 4096 or 64K, not '%s'",
                           text);
        }
        viewer->size = size;
    }
    UX_TRY(ux_argument_choice(&call->arguments, "format", ux_table_format_names, &viewer->format,
                              error));
    viewer->format = call->json ? UX_TABLE_FORMAT_JSON : viewer->format;
    return UX_OK;
}

static ux_status_t print_machine_file(const ux_call_t *call, const ux_run_t *run, ux_error_t *error)
{
    if (run->machine.document == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "'%s' was saved with no machine file", run->name);
    }
    puts(ux_printable_lines(call->arena, run->machine.document));
    return UX_OK;
}

static ux_status_t show_run(const ux_call_t *call, ux_store_t *store, ux_error_t *error)
{
    viewer_t viewer = {.json.file = stdout, .scratch.exhausted = call->arena->exhausted};
    ux_stored_run_t entry;
    UX_TRY(read_filters(call, &viewer, error));
    UX_TRY(ux_store_find(store, call->arena, call->arguments.operands.items[0], &entry, error));
    if (ux_argument(&call->arguments, "machine-file") != NULL) {
        return print_machine_file(call, &entry.run, error);
    }
    ux_warnings_add_all(call->warnings, ux_run_warnings(call->arena, &entry.run));
    ux_show_warnings(call);
    viewer.release = entry.run.tables.ucx;
    UX_TRY(ux_outcome_list_read(call->arena, store, &entry, &viewer.outcomes, error));
    if (viewer.format == UX_TABLE_FORMAT_JSON) {
        json_object *head = ux_run_to_json(&entry.run, false);
        ux_json_add_strings(head, "warnings", call->warnings->texts);
        if (entry.run.spec != NULL) {
            json_object_object_add(head, "spec", json_tokener_parse(entry.run.spec));
        }
        ux_json_add_outcomes(head, &viewer.outcomes);
        ux_json_stream_open(&viewer.json, head, "tables");
    } else {
        if (viewer.format == UX_TABLE_FORMAT_TEXT) {
            ux_print_run_heading(call->arena, stdout, &entry.run);
            putchar('\n');
        }
        /* The entry has no tables, so this prints their heading alone. */
        ux_print_tables(call->arena, stdout, &entry.run.tables, viewer.format);
    }
    const ux_status_t status =
        ux_store_each_table(store, &entry, viewer.size, print_table, &viewer, error);
    if (status == UX_OK) {
        begin_outcomes(&viewer);
    }
    if (viewer.format == UX_TABLE_FORMAT_JSON && status == UX_OK) {
        ux_json_stream_close(&viewer.json);
    }
    ux_arena_free(&viewer.scratch);
    return status;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    return ux_with_store(call, UX_STORE_READ, show_run, error);
}

const ux_command_t ux_command_show = {
    .name = "show",
    .group = UX_GROUP_STORE,
    .summary = "Print a stored run",
    .operands = "NAME[@REVISION]",
    .description =
        "Prints the tables that were stored with --save NAME, and where they came from.\n"
        "NAME alone is the latest revision.",
    .example = "ucxplain select --machine laptop --save before\n"
               "ucxplain show before --op tag_send --size 64K",
    .options = {options, ux_store_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
