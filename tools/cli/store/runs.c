#include "tools/cli/store/runs.h"

#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/grid.h"

#include <inttypes.h>
#include <string.h>

const ux_option_t ux_store_options[] = {
    {"db", "FILE", "The store (default: $UCXPLAIN_DB, or ~/.local/share/ucxplain/store.db)", 0},
    {0},
};

ux_status_t ux_with_store(const ux_call_t *call, ux_store_mode_t mode, ux_store_job_t job,
                          ux_error_t *error)
{
    ux_store_t *store;
    UX_TRY(ux_store_open(ux_argument(&call->arguments, "db"), mode, &store, error));
    const ux_status_t status = job(call, store, error);
    ux_store_close(store);
    return status;
}

ux_status_t ux_read_run(const ux_call_t *call, const char *reference, ux_run_t *run,
                        ux_error_t *error)
{
    ux_store_t *store;
    UX_TRY(ux_store_open(ux_argument(&call->arguments, "db"), UX_STORE_READ, &store, error));
    const ux_status_t status = ux_store_load(store, call->arena, reference, run, error);
    ux_store_close(store);
    return status;
}

const char *ux_run_reference(ux_arena_t *arena, const ux_run_t *run)
{
    return ux_format(arena, "%s@%u", run->name, run->revision);
}

static void add_settings(json_object *array, const ux_run_settings_t *settings)
{
    for (size_t i = 0; i < settings->count; i++) {
        json_object *setting = ux_json_append_object(array);
        ux_json_add_string(setting, "name", settings->items[i].name);
        ux_json_add_string(setting, "value", settings->items[i].value);
        ux_json_add_string(setting, "source", ux_stored_origins[settings->items[i].origin]);
        ux_json_add_string(setting, "place", settings->items[i].place);
    }
}

static void add_measurements(json_object *array, const ux_run_t *run)
{
    for (size_t i = 0; i < run->measurement_count; i++) {
        const ux_run_measurement_t *item = &run->measurements[i];
        json_object *object = ux_json_append_object(array);
        ux_json_add_string(object, "stage", item->stage);
        ux_json_add_string(object, "op", ux_op_names[item->op]);
        ux_json_add_string(object, "mem", ux_mem_type_names[item->mem]);
        ux_json_add_size(object, "size", item->size);
        ux_json_add_string(object, "protocol", item->protocol);
        ux_json_add_string(object, "settings", item->settings);
        ux_json_add_number(object, "samples", item->samples);
        ux_json_add_real(object, "seconds", item->seconds);
        ux_json_add_real(object, "low", item->low);
        ux_json_add_real(object, "high", item->high);
    }
}

json_object *ux_run_to_json(const ux_run_t *run, bool documents)
{
    json_object *object = json_object_new_object();
    ux_json_add_string(object, "name", run->name);
    ux_json_add_number(object, "revision", run->revision);
    ux_json_add_string(object, "created", run->created);
    ux_json_add_string(object, "command", run->command);
    ux_json_add_release(object, &run->tables);
    ux_json_add_string(object, "basis", ux_basis_names[run->tables.basis]);
    ux_json_add_string(object, "machine", run->machine.name);
    ux_json_add_string(object, "remote_machine", run->remote_machine.name);
    if (documents) {
        ux_json_add_string(object, "machine_file", run->machine.document);
        ux_json_add_string(object, "remote_machine_file", run->remote_machine.document);
    }
    add_settings(ux_json_add_array(object, "settings"), &run->settings);
    add_settings(ux_json_add_array(object, "remote_settings"), &run->remote_settings);
    json_object *details = ux_json_add_array(object, "details");
    for (size_t i = 0; i < run->detail_count; i++) {
        if (strcmp(run->details[i].name, UX_WARNING_DETAIL) != 0) {
            json_object *detail = ux_json_append_object(details);
            ux_json_add_string(detail, "name", run->details[i].name);
            ux_json_add_string(detail, "value", run->details[i].value);
        }
    }
    if (run->validation.oracle != NULL) {
        json_object *validation = ux_json_add_object(object, "validation");
        ux_json_add_string(validation, "oracle", run->validation.oracle);
        ux_json_add_number(validation, "tables_compared", run->validation.tables_compared);
        ux_json_add_number(validation, "mismatches", run->validation.mismatches);
        ux_json_add_string(validation, "report", run->validation.report);
    }
    if (run->measurement_count > 0) {
        add_measurements(ux_json_add_array(object, "measurements"), run);
    }
    return object;
}

static void add_line(ux_grid_t *grid, const char *name, const char *value)
{
    if (value != NULL) {
        ux_grid_add(grid, UX_STYLE_DIM, name);
        ux_grid_add(grid, UX_STYLE_PLAIN, value);
    }
}

static void add_setting_lines(ux_grid_t *grid, const char *name, const ux_run_settings_t *settings)
{
    for (size_t i = 0; i < settings->count; i++) {
        const ux_assignment_t *item = &settings->items[i];
        add_line(grid, name,
                 ux_format(grid->arena, "%s=%s (%s)", item->name, item->value,
                           ux_stored_origins[item->origin]));
    }
}

static void print_measurements(ux_arena_t *arena, FILE *stream, const ux_run_t *run)
{
    static const char *const headings[] = {"stage",    "op",          "mem",      "bytes",
                                           "protocol", "measured us", "interval", "settings"};
    ux_grid_t grid = {.arena = arena, .columns = "lllrlrrl"};
    ux_grid_add_row(&grid, UX_STYLE_DIM, headings);
    for (size_t i = 0; i < run->measurement_count; i++) {
        const ux_run_measurement_t *item = &run->measurements[i];
        const char *const cells[] = {
            item->stage,
            ux_op_names[item->op],
            ux_mem_type_names[item->mem],
            ux_size_text(arena, item->size),
            item->protocol,
            ux_format(arena, "%.3f", item->seconds * 1e6),
            ux_format(arena, "%.3f..%.3f", item->low * 1e6, item->high * 1e6),
            item->settings};
        ux_grid_add_row(&grid, UX_STYLE_PLAIN, cells);
    }
    fputc('\n', stream);
    ux_grid_print(&grid, stream);
}

void ux_print_run_heading(ux_arena_t *arena, FILE *stream, const ux_run_t *run)
{
    const ux_run_validation_t *validation = &run->validation;
    ux_grid_t grid = {.arena = arena, .columns = "ll"};
    add_line(&grid, "run", ux_run_reference(arena, run));
    add_line(&grid, "saved", run->created);
    add_line(&grid, "command", run->command);
    add_line(&grid, "machine", run->machine.name);
    add_line(&grid, "remote machine", run->remote_machine.name);
    for (size_t i = 0; i < run->detail_count; i++) {
        const bool warning = strcmp(run->details[i].name, UX_WARNING_DETAIL) == 0;
        add_line(&grid, run->details[i].name, warning ? NULL : run->details[i].value);
    }
    add_setting_lines(&grid, "setting", &run->settings);
    add_setting_lines(&grid, "remote setting", &run->remote_settings);
    if (validation->oracle != NULL) {
        add_line(&grid, "validation",
                 ux_format(arena, "%" PRIu64 " of %" PRIu64 " tables mismatch (oracle: %s)",
                           validation->mismatches, validation->tables_compared,
                           validation->oracle));
    }
    ux_grid_print(&grid, stream);
    if (run->measurement_count > 0) {
        print_measurements(arena, stream, run);
    }
    if (validation->report != NULL && validation->report[0] != '\0') {
        fprintf(stream, "\n%s\n", ux_printable_lines(arena, validation->report));
    }
}
