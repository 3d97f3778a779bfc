/* ucxplain list: the runs in a store. */
#include "policies/words/tables.h"
#include "tools/cli/store/runs.h"
#include "tools/formats/json/json.h"
#include "tools/formats/json/json_stream.h"
#include "tools/formats/render/grid.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

typedef struct listing {
    bool as_json;
    ux_json_stream_t json;
    ux_grid_t grid;
    size_t count;
} listing_t;

static void add_row(ux_grid_t *grid, const ux_stored_run_t *entry)
{
    ux_arena_t *arena = grid->arena;
    const ux_run_t *run = &entry->run;
    const char *validation = NULL;
    if (run->validation.oracle != NULL) {
        validation =
            ux_format(arena, "%" PRIu64 " of %" PRIu64 " mismatch (%s)", run->validation.mismatches,
                      run->validation.tables_compared, run->validation.oracle);
    }
    const char *const cells[] = {ux_run_reference(arena, run),
                                 run->created,
                                 ux_tables_release(arena, &run->tables),
                                 ux_basis_names[run->tables.basis],
                                 run->machine.name,
                                 ux_format(arena, "%" PRIu64, entry->table_count),
                                 validation};
    for (size_t i = 0; i < UX_COUNT(cells); i++) {
        /* The entry does not outlive this visit. */
        ux_grid_add(grid, UX_STYLE_PLAIN, ux_strdup_or_null(arena, cells[i]));
    }
}

static ux_status_t add_entry(const ux_stored_run_t *entry, void *user, ux_error_t *error)
{
    (void)error;
    listing_t *listing = user;
    listing->count++;
    if (listing->as_json) {
        json_object *object = ux_run_to_json(&entry->run, false);
        ux_json_add_number(object, "table_count", entry->table_count);
        ux_json_stream_item(&listing->json, object);
    } else {
        add_row(&listing->grid, entry);
    }
    return UX_OK;
}

/* A NULL store has no runs. */
static ux_status_t list_runs(const ux_call_t *call, ux_store_t *store, ux_error_t *error)
{
    static const char *const headings[] = {"run",     "saved",  "ucx",       "basis",
                                           "machine", "tables", "validation"};
    const ux_strings_t *operands = &call->arguments.operands;
    const char *pattern = operands->count > 0 ? operands->items[0] : NULL;
    listing_t listing = {.as_json = call->json,
                         .json.file = stdout,
                         .grid = {.arena = call->arena, .columns = "lllllrl"}};
    if (call->json) {
        json_object *head = json_object_new_object();
        ux_json_add_string(head, "pattern", pattern);
        ux_json_stream_open(&listing.json, head, "runs");
    }
    ux_grid_add_row(&listing.grid, UX_STYLE_DIM, headings);
    if (store != NULL) {
        UX_TRY(ux_store_each_run(store, pattern, add_entry, &listing, error));
    }
    if (call->json) {
        ux_json_stream_close(&listing.json);
    } else if (listing.count > 0) {
        ux_grid_print(&listing.grid, stdout);
    } else {
        puts(pattern != NULL ? "No run matches." : "No runs are stored; --save NAME stores one.");
    }
    return UX_OK;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    const char *usual = ux_store_default_path(call->arena);
    if (ux_argument(&call->arguments, "db") == NULL && usual != NULL && access(usual, F_OK) != 0 &&
        errno == ENOENT) {
        return list_runs(call, NULL, error);
    }
    return ux_with_store(call, UX_STORE_READ, list_runs, error);
}

const ux_command_t ux_command_list = {
    .name = "list",
    .group = UX_GROUP_STORE,
    .summary = "List the stored runs",
    .operands = "[PATTERN]",
    .description = "Lists every revision of every run, in the order they were stored.\n"
                   "PATTERN is a name, or a glob with * ? and [...].",
    .example = "ucxplain list 'upgrade-*'",
    .options = {ux_store_options},
    .max_operands = 1,
    .run = run,
};
