#include "tools/cli/options/result.h"

#include "db/store.h"
#include "mock/machines/catalogue.h"
#include "tools/cli/log.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/store/runs.h"
#include "tools/formats/json/json_text.h"
#include "tools/formats/log/run.h"
#include "tools/formats/spec/load.h"
#include "tools/formats/spec/run.h"
#include "tools/live/host/surroundings.h"
#include "tools/live/validate/oracle.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_JSON_SIZE (64 * UX_MIB)

/* JSON without a spec only names its machines, and a name in the catalogue is the best guess. */
static ux_status_t guess_machine(const ux_call_t *call, const char *field, const char *name,
                                 ux_spec_t *spec, ux_error_t *error)
{
    if (name == NULL || ux_spec_get(spec, ux_spec_field(field)).count > 0) {
        return UX_OK;
    }
    const ux_embedded_t *entry = ux_catalogue;
    while (entry->name != NULL && strcmp(entry->name, name) != 0) {
        entry++;
    }
    if (ux_argument(&call->arguments, field) == NULL) {
        ux_warnings_add(
            call->warnings,
            ux_format(
                call->arena,
                "the file does not hold its machine '%s', so %s is assumed; --%s names another",
                name, entry->name != NULL ? "the built-in one" : "this one", field));
    }
    return entry->name != NULL ? ux_spec_set(call->arena, spec, field, name, error) : UX_OK;
}

ux_status_t ux_read_reruns(const ux_call_t *call, const ux_run_t *run, ux_reruns_t *reruns,
                           ux_error_t *error)
{
    ux_spec_t stored, given = {0};
    UX_TRY(ux_run_spec(call->arena, run, &stored, error));
    if (run->machine.name == NULL && stored.machine.count == 0) {
        UX_TRY(ux_read_spec(call, &given, error));
        return ux_run_again(call->arena, run, &stored, &given, reruns, call->warnings, error);
    }
    UX_TRY(ux_read_options(call, "", &stored, &given, error));
    ux_spec_take_named_conf(call->arena, &given, &given);
    if (run->spec == NULL) {
        UX_TRY(guess_machine(call, "machine", run->machine.name, &stored, error));
        UX_TRY(guess_machine(call, "remote-machine", run->remote_machine.name, &stored, error));
    }
    UX_TRY(ux_spec_take_machine(call->arena, &stored, error));
    UX_TRY(ux_run_again(call->arena, run, &stored, &given, reruns, call->warnings, error));
    /* A run that knows its peer has only that one, and knows whether it was assumed. */
    if (stored.peer.count > 0 && given.peer.count == 0) {
        reruns->items->spec.peer = stored.peer;
    }
    return UX_OK;
}

/* Gives the spec of the run, or an empty one. */
static ux_spec_t explain_if_possible(ux_arena_t *arena, ux_result_t *result)
{
    ux_spec_t stored;
    ux_reruns_t reruns;
    ux_scenario_t scenario;
    ux_error_t ignored;
    if (ux_run_spec(arena, &result->run, &stored, &ignored) != UX_OK) {
        return (ux_spec_t){0};
    }
    if (ux_run_again(arena, &result->run, &stored, &(ux_spec_t){0}, &reruns, NULL, &ignored) ==
            UX_OK &&
        ux_spec_resolve(arena, &reruns.items->spec, &scenario, NULL, &ignored) == UX_OK) {
        ux_result_explain(arena, &scenario, result);
    }
    return stored;
}

void ux_check_stored(ux_arena_t *arena, ux_check_request_t *request, const ux_run_t *run,
                     ux_check_results_t *results)
{
    ux_result_t again = {.run = *run};
    ux_stored_job_t job = {.spec = explain_if_possible(arena, &again)};
    job.scenario = again.scenario;
    job.prediction = again.prediction;
    const ux_log_t log = ux_log_of_run(arena, run);
    request->job = ux_copy(arena, &job, sizeof(job));
    request->log = ux_copy(arena, &log, sizeof(log));
    /* A real UCX's tables are judged by what it showed, and not by the model's traits. */
    ux_check_tables(arena, request,
                    run->tables.basis <= UX_BASIS_MODELLED ? &again.run.tables : &run->tables,
                    results);
    ux_warnings_add_all(&results->warnings, ux_run_warnings(arena, run));
}

static ux_status_t open_stored(const ux_call_t *call, const char *name, ux_result_t *result,
                               ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    UX_TRY(ux_read_run(call, name, &result->run, error));
    result->name = ux_run_reference(arena, &result->run);
    if (ux_run_detail(&result->run, "sweep", NULL) != NULL) {
        return ux_fail(error, UX_BAD_INPUT,
                       "%s is a sweep, which holds many scenarios; save one of them with select",
                       result->name);
    }
    const int oracle = ux_name_index(ux_oracle_names, ux_run_detail(&result->run, "oracle", ""));
    result->oracle = oracle >= 0 ? ux_oracle_description(oracle) : NULL;
    explain_if_possible(arena, result);
    return UX_OK;
}

/* Copies the start of a file or a pipe, and leaves it to be read. Returns its length, or -1. */
static ssize_t peek(int fd, char *start, size_t size)
{
    ssize_t length = pread(fd, start, size, 0);
    int copy[2];
    if (length < 0 && pipe2(copy, O_CLOEXEC) == 0) {
        length = tee(fd, copy[1], size, 0);
        length = length > 0 ? read(copy[0], start, size) : length;
        close(copy[0]);
        close(copy[1]);
    }
    return length;
}

static bool starts_like_json(int fd)
{
    char start[32] = "";
    if (peek(fd, start, sizeof(start) - 1) <= 0) {
        return false;
    }
    const char *text = start + strspn(start, "\xef\xbb\xbf \r\n");
    /* A log of JSON lines has its first key on its first line too, but another one. */
    return *text == '{' &&
           (text[1] == '\n' || text[1] == '\r' || ux_starts_with(text + 1, "\"ucx\":"));
}

/* A named pipe would lose its writer if it were opened twice, so only its name can tell. */
static bool holds_json(const char *path)
{
    const char *dot = strrchr(path, '.');
    if (dot != NULL && strcmp(dot, ".json") == 0) {
        return true;
    }
    if (strcmp(path, "-") == 0) {
        return starts_like_json(STDIN_FILENO);
    }
    struct stat facts;
    const bool named_pipe =
        stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode) && !ux_starts_with(path, "/dev/fd/");
    const int fd = named_pipe ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    const bool json = fd >= 0 && starts_like_json(fd);
    if (fd >= 0) {
        close(fd);
    }
    return json;
}

static ux_status_t open_json(ux_arena_t *arena, const char *path, ux_run_t *run, ux_error_t *error)
{
    char *bytes;
    size_t size;
    ux_text_t text;
    json_object *json;
    UX_TRY(ux_file_read(arena, path, MAX_JSON_SIZE, &bytes, &size, error));
    UX_TRY(ux_text_decode(arena, path, bytes, size, &text, error));
    UX_TRY(ux_json_parse_text(arena, path, &text, &json, error));
    const ux_status_t status = ux_run_from_json(arena, json, run, error);
    json_object_put(json);
    return status == UX_OK
               ? UX_OK
               : ux_fail_at(error, ux_format(arena, "%s is not the JSON of 'select'", path));
}

static ux_status_t open_file(ux_arena_t *arena, const char *path, ux_result_t *result,
                             ux_error_t *error)
{
    *result = (ux_result_t){.name = path};
    if (holds_json(path)) {
        UX_TRY(open_json(arena, path, &result->run, error));
        explain_if_possible(arena, result);
        return UX_OK;
    }
    ux_log_t log;
    UX_TRY(ux_log_load(arena, &path, 1, &log, error));
    result->run = ux_run_of_log(arena, &log);
    return UX_OK;
}

ux_status_t ux_result_open(const ux_call_t *call, const char *name, ux_result_t *result,
                           ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    const char *db = ux_argument(&call->arguments, "db");
    struct stat facts;
    const bool is_file =
        strcmp(name, "-") == 0 || (stat(name, &facts) == 0 && !S_ISDIR(facts.st_mode));
    *result = (ux_result_t){0};
    if (!is_file) {
        return open_stored(call, name, result, error) == UX_OK
                   ? UX_OK
                   : ux_fail_at(error, ux_format(arena, "'%s' is no file", name));
    }
    ux_error_t ignored;
    return db != NULL && open_stored(call, name, result, &ignored) == UX_OK
               ? UX_OK
               : open_file(arena, name, result, error);
}
