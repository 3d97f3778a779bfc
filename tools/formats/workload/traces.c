/* Reads what the tracer wrote: first where every process was, and then their calls. */
#include "policies/settings/gather.h"
#include "tools/formats/files/text_file.h"
#include "tools/formats/json/json.h"
#include "tools/formats/json/reader.h"
#include "tools/formats/workload/open.h"
#include "tools/formats/workload/sheets.h"
#include "tools/formats/workload/trace_format.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct traces {
    ux_workload_draft_t *draft;
    size_t unfinished; /* processes that did not exit, but left their sheets */
    size_t incomplete; /* and those that left none */
    uint64_t lost;
    ux_strings_t ranks; /* seen so far, as text */
    ux_place_t *places;
    size_t place_count;
    size_t *positions; /* of each process among the places; NULL until all of those are read */
} traces_t;

static const char *read_text(ux_arena_t *arena, ux_json_reader_t *reader, const char *key)
{
    return ux_json_copy_text(arena, ux_read_optional(reader, key, json_type_string));
}

static void read_settings(ux_arena_t *arena, ux_json_reader_t *reader, const char *key,
                          ux_strings_t *settings)
{
    const ux_strings_t words = ux_read_strings(arena, reader, key);
    for (size_t i = 0; i < words.count; i++) {
        if (ux_is_assignment(words.items[i])) {
            ux_strings_add(arena, settings, words.items[i]);
        }
    }
}

/* What the program set with ucp_config_modify beats the environment, even a prefixed variable. */
static void add_modified(ux_arena_t *arena, ux_context_t *context, const char *setting)
{
    const size_t name_length = strcspn(setting, "=") + 1;
    ux_strings_t kept = {0};
    for (size_t i = 0; i < context->settings.count; i++) {
        const char *other = context->settings.items[i], *name = strstr(other, "UCX_");
        if (!name || strncmp(name, setting, name_length) != 0) {
            ux_strings_add(arena, &kept, other);
        }
    }
    ux_strings_add(arena, &kept, setting);
    context->settings = kept;
}

static ux_status_t read_context(ux_workload_draft_t *draft, json_object *object, size_t *position_p,
                                ux_error_t *error)
{
    ux_json_reader_t reader = {object, error, UX_OK};
    ux_read_required(&reader, "features", json_type_array);
    const uint64_t num_eps = ux_read_number(&reader, "num_eps", UINT64_MAX, 1);
    const uint64_t ppn = ux_read_number(&reader, "ppn", UINT64_MAX, 1);
    ux_context_t context = {
        .name = read_text(draft->arena, &reader, "name"),
        .ucx = read_text(draft->arena, &reader, "ucx"),
        .prefix = read_text(draft->arena, &reader, "prefix"),
        .features = ux_read_bits(&reader, "features", ux_feature_names),
        .num_eps = UX_MAX(UX_MIN(num_eps, INT_MAX), 1),
        .ppn = UX_MAX(UX_MIN(ppn, INT_MAX), 1),
        .gives_num_eps = ux_read_bool(&reader, "gives_num_eps"),
        .gives_ppn = ux_read_bool(&reader, "gives_ppn"),
    };
    ux_strings_t modified = {0};
    read_settings(draft->arena, &reader, "settings", &context.settings);
    read_settings(draft->arena, &reader, "modified", &modified);
    ux_strings_sort(&context.settings);
    for (size_t i = 0; i < modified.count; i++) {
        add_modified(draft->arena, &context, modified.items[i]);
    }
    /* It tells every rank of a node apart, so it is kept only under the setting that reads it. */
    for (size_t i = 0; i < context.settings.count; i++) {
        if (strstr(context.settings.items[i], "UCX_SINGLE_NET_DEVICE=") &&
            ux_read_bool(&reader, "gives_node_local_id")) {
            context.node_local_id = ux_term_number(
                draft->arena, UX_READ, ux_read_number(&reader, "node_local_id", INT_MAX, 0));
        }
    }
    *position_p = ux_draft_add_context(draft, &context);
    return reader.status;
}

static ux_status_t read_calls(const ux_viewpoint_t *view, json_object *object,
                              const ux_sheet_legend_t *legend, ux_error_t *error)
{
    static const char *const numbers[] = {"context", "min", "max", "count", "bytes"};
    ux_json_reader_t reader = {object, error, UX_OK};
    uint64_t values[UX_COUNT(numbers)];
    for (size_t i = 0; i < UX_COUNT(numbers); i++) {
        ux_read_required(&reader, numbers[i], json_type_int);
        values[i] = ux_read_number(&reader, numbers[i], UINT64_MAX, 0);
    }
    ux_calls_t calls = {
        .audience = ux_read_optional(&reader, "peer", json_type_string)
                        ? ux_read_name(&reader, "peer", ux_peer_names, 0)
                        : UX_AUDIENCE_UNKNOWN,
        .err_mode = ux_read_name(&reader, "err_mode", ux_err_mode_names, UX_ERR_MODE_COUNT),
        .sizes = {values[1], values[2], values[3], values[4]},
    };
    const ux_call_origin_t origin = {
        ux_holding_read(&reader),
        ux_read_name(&reader, "connect", ux_connect_names, 0) == UX_CONNECT_LISTENER,
        ux_read_name(&reader, "end", ux_end_names, 0) != 0,
        json_object_get_string(ux_read_optional(&reader, "socket_device", json_type_string)),
    };
    if (values[0] >= legend->context_count) {
        ux_read_refuse(&reader, "context", "the position of one of \"contexts\"");
    }
    if (calls.sizes.min > calls.sizes.max) {
        ux_read_refuse(&reader, "min", "at most \"max\"");
    }
    ux_read_required(&reader, "op", json_type_string);
    UX_TRY(reader.status);
    UX_TRY(ux_query_from_json(object, &calls.query, error));
    calls.context = legend->contexts[values[0]];
    return ux_viewpoint_add(view, calls, &origin, error);
}

static ux_status_t check_version(json_object *document, ux_error_t *error)
{
    const char *format = ux_json_text(document, "format");
    if (!format || strcmp(format, UX_TRACE_FORMAT) != 0) {
        return ux_fail(error, UX_BAD_INPUT, "it is not a trace, or it is cut short");
    }
    ux_json_reader_t reader = {document, error, UX_OK};
    const uint64_t version = ux_read_number(&reader, "version", UINT64_MAX, 0);
    UX_TRY(reader.status);
    if (version == 0 || version > UX_TRACE_VERSION) {
        return ux_fail(error, UX_BAD_INPUT,
                       "its version is %" PRIu64 ", and this ucxplain reads 1 to %d", version,
                       UX_TRACE_VERSION);
    }
    return UX_OK;
}

static ux_status_t read_document(ux_arena_t *scratch, traces_t *traces, const char *path,
                                 json_object *document, ux_error_t *error)
{
    ux_workload_draft_t *draft = traces->draft;
    UX_TRY(check_version(document, error));
    if (!traces->positions) {
        ux_place_t *place = UX_APPEND(draft->arena, traces->places, traces->place_count);
        UX_TRY(ux_place_read(draft->arena, document, place, error));
        place->process = traces->place_count - 1;
        return UX_OK;
    }
    ux_json_reader_t reader = {document, error, UX_OK};
    const ux_strings_t socket_devices = ux_read_strings(scratch, &reader, "socket_devices");
    json_object *contexts = ux_read_required(&reader, "contexts", json_type_array);
    json_object *calls = ux_read_required(&reader, "calls", json_type_array);
    const bool complete = ux_read_bool(&reader, "complete");
    const bool has_sheets = !complete && ux_trace_has_sheets(draft->arena, path);
    traces->unfinished += has_sheets;
    traces->incomplete += !complete && !has_sheets;
    traces->lost += has_sheets ? 0 : ux_read_number(&reader, "lost", UINT64_MAX, 0);
    json_object *rank = ux_read_optional(&reader, "rank", json_type_int);
    UX_TRY(reader.status);
    if (rank) {
        *UX_APPEND(draft->arena, traces->ranks.items, traces->ranks.count) =
            ux_json_copy_text(draft->arena, rank);
    }
    const size_t count = ux_json_length(contexts);
    size_t *positions = UX_NEW_ARRAY(draft->arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        UX_TRY(read_context(draft, json_object_array_get_idx(contexts, i), &positions[i], error));
    }
    const ux_sheet_legend_t legend = {positions, count, socket_devices};
    const ux_viewpoint_t view = ux_viewpoint(scratch, draft, traces->places, traces->place_count,
                                             traces->positions[draft->processes++]);
    if (has_sheets) {
        return ux_read_sheets(&view, path, &legend, &traces->lost, error);
    }
    for (size_t i = 0; i < ux_json_length(calls); i++) {
        UX_TRY(read_calls(&view, json_object_array_get_idx(calls, i), &legend, error));
    }
    return UX_OK;
}

static void settle_places(traces_t *traces)
{
    ux_places_sort(traces->places, traces->place_count);
    traces->positions = UX_NEW_ARRAY(traces->draft->arena, size_t, traces->place_count);
    for (size_t i = 0; i < traces->place_count; i++) {
        traces->positions[traces->places[i].process] = i;
    }
}

static ux_status_t read_bytes(traces_t *traces, const char *name, const char *bytes, size_t size,
                              ux_error_t *error)
{
    ux_arena_t scratch = {.exhausted = traces->draft->arena->exhausted};
    ux_text_t text;
    ux_error_t cause;
    ux_status_t status = ux_text_decode(&scratch, name, bytes, size, &text, error);
    if (status == UX_OK) {
        json_tokener *tokener = json_tokener_new();
        json_object *document = json_tokener_parse_ex(tokener, text.text, (int)text.size);
        status = document && json_tokener_get_parse_end(tokener) < text.size
                     ? ux_fail(&cause, UX_BAD_INPUT, "text follows the trace; keep one in a file")
                     : read_document(&scratch, traces, name, document, &cause);
        if (status != UX_OK) {
            ux_fail(error, status, "%s: %s", name, cause.message);
        }
        json_object_put(document);
        json_tokener_free(tokener);
    }
    ux_arena_free(&scratch);
    return status;
}

static void give_warnings(traces_t *traces)
{
    const ux_workload_draft_t *draft = traces->draft;
    if (traces->unfinished > 0) {
        ux_warnings_add(
            draft->warnings,
            ux_format(
                draft->arena,
                "%zu of %zu processes crashed, were killed, called exec or are still running. "
                "Every call up to then is counted",
                traces->unfinished, draft->processes));
    }
    if (traces->incomplete > 0) {
        ux_warnings_add(
            draft->warnings,
            ux_format(
                draft->arena,
                "%zu of %zu traces are incomplete: the process is still running, was killed, or "
                "could not write. Calls since it last saved them are missing",
                traces->incomplete, draft->processes));
    }
    if (traces->lost > 0) {
        ux_warnings_add(draft->warnings,
                        ux_format(draft->arena,
                                  "%" PRIu64 " calls found no room in the tracer, and are missing",
                                  traces->lost));
    }
    ux_strings_sort(&traces->ranks);
    for (size_t i = 1; i < traces->ranks.count; i++) {
        if (strcmp(traces->ranks.items[i - 1], traces->ranks.items[i]) == 0) {
            ux_warnings_add(
                draft->warnings,
                ux_format(draft->arena,
                          "rank %s has several traces; if the folder holds several runs, they are "
                          "added together",
                          traces->ranks.items[i]));
            break;
        }
    }
}

ux_status_t ux_draft_read_trace(ux_workload_draft_t *draft, const char *name, const char *bytes,
                                size_t size, ux_error_t *error)
{
    traces_t traces = {.draft = draft};
    UX_TRY(read_bytes(&traces, name, bytes, size, error));
    settle_places(&traces);
    UX_TRY(read_bytes(&traces, name, bytes, size, error));
    give_warnings(&traces);
    return UX_OK;
}

static int is_trace(const struct dirent *entry)
{
    const size_t length = strlen(entry->d_name), suffix = strlen(UX_TRACE_SUFFIX);
    return length > suffix && strcmp(entry->d_name + length - suffix, UX_TRACE_SUFFIX) == 0;
}

static ux_status_t read_file(traces_t *traces, const char *folder, const char *name,
                             ux_error_t *error)
{
    ux_arena_t scratch = {.exhausted = traces->draft->arena->exhausted};
    const char *path = ux_format(&scratch, "%s/%s", folder, name);
    char *bytes;
    size_t size;
    ux_status_t status = ux_file_read(&scratch, path, UX_MAX_TRACE_SIZE, &bytes, &size, error);
    status = status == UX_OK ? read_bytes(traces, path, bytes, size, error) : status;
    ux_arena_free(&scratch);
    return status;
}

ux_status_t ux_draft_read_folder(ux_workload_draft_t *draft, const char *path, ux_error_t *error)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, is_trace, versionsort);
    if (count < 0) {
        return ux_fail(error, UX_BAD_INPUT, "%s: %s", path, strerror(errno));
    }
    traces_t traces = {.draft = draft};
    ux_status_t status = UX_OK;
    for (int i = 0; i < count && status == UX_OK; i++) {
        status = read_file(&traces, path, entries[i]->d_name, error);
    }
    if (status == UX_OK && count > 0) {
        settle_places(&traces);
    }
    for (int i = 0; i < count; i++) {
        status = status == UX_OK ? read_file(&traces, path, entries[i]->d_name, error) : status;
        free(entries[i]);
    }
    free(entries);
    UX_TRY(status);
    if (count == 0) {
        return ux_fail(error, UX_BAD_INPUT,
                       "%s holds no *" UX_TRACE_SUFFIX " file. Did the program use UCX, as a "
                       "shared library, and could it write there?",
                       path);
    }
    give_warnings(&traces);
    return UX_OK;
}
