#include "tools/formats/dossier/recognise.h"

#include "engine/base/text.h"
#include "tools/formats/files/text_file.h"
#include "tools/formats/machine/machines.h"
#include "tools/formats/workload/trace_format.h"

#include <string.h>
#include <sys/stat.h>

/* Only a log or a trace is larger than the first. A pipe cannot be read twice, and so is kept. */
#define LARGEST_DESCRIPTION (4 * UX_MIB)
#define LARGEST_PIPE (256 * UX_MIB)

static void try_descriptions(ux_arena_t *arena, ux_recognised_t *file)
{
    const ux_log_source_t *source = &file->source;
    ux_machine_t *machine;
    ux_layout_t layout;
    ux_text_t text;
    ux_error_t error;
    if (ux_text_decode(arena, file->name, source->bytes, source->size, &text, &error) != UX_OK) {
        file->fault = ux_strdup(arena, error.message);
        return;
    }
    const bool is_json = text.text[strspn(text.text, " \t\n")] == '{';
    file->is_trace = is_json && strstr(text.text, "\"" UX_TRACE_FORMAT "\"") != NULL;
    if (file->is_trace) {
        return;
    }
    if (ux_machine_parse(arena, file->name, source->bytes, source->size, &machine, &error) ==
        UX_OK) {
        /* Every member of a machine file has a default, so "{}" would pass for one. */
        file->machine = !is_json || strstr(text.text, "\"version\"") || machine->observed ||
                                machine->netdev_count > 0
                            ? machine
                            : NULL;
        return;
    }
    if (is_json || strstr(text.text, "Memory domain:") != NULL) {
        file->fault = ux_strdup(arena, error.message);
    }
    if (ux_topology_parse(arena, file->name, source->bytes, source->size, &layout, &error) ==
        UX_OK) {
        file->topology = ux_copy(arena, &layout, sizeof(layout));
    } else if (strstr(text.text, "CPU Affinity") != NULL ||
               strstr(text.text, "<topology") != NULL) {
        file->fault = ux_strdup(arena, error.message);
    }
}

/* A dump names its release, and a script may echo anything; only UCX prints the rest. */
static bool shows_a_run(const ux_log_t *log)
{
    bool shows = log->tables.table_count + log->complaint_count > 0;
    for (size_t i = 0; i < log->note_count; i++) {
        shows |= log->notes[i].kind != UX_NOTE_RELEASE;
    }
    return shows;
}

static void try_log_and_settings(ux_arena_t *arena, ux_read_progress_t progress, bool is_small,
                                 ux_recognised_t *file)
{
    ux_log_t log = {0};
    ux_error_t failure;
    if (!file->is_trace &&
        ux_log_read_sources(arena, &file->source, 1, progress, &log, &failure) != UX_OK) {
        file->fault = ux_strdup(arena, failure.message);
    }
    const bool is_known = file->is_trace || file->machine != NULL || file->topology != NULL;
    /* People paste their script above a dump. A machine file's settings are those of its capture.
     */
    const bool is_pasted =
        is_small && file->machine != NULL &&
        memmem(file->source.bytes, file->source.size, "Transport:", strlen("Transport:"));
    if ((!is_known || is_pasted) && !shows_a_run(&log) && is_small) {
        file->settings = ux_settings_kind(arena, file->path, file->source.bytes, file->source.size);
    }
    if (shows_a_run(&log) || (!is_known && file->settings.words == NULL && file->fault == NULL &&
                              log.note_count + log.problem_totals[UX_PROBLEM_ORPHAN] > 0)) {
        file->log = ux_copy(arena, &log, sizeof(log));
    }
}

ux_status_t ux_recognise(ux_arena_t *arena, const char *path, ux_read_progress_t progress,
                         bool keeps_log, ux_recognised_t *file, ux_error_t *error)
{
    ux_arena_t *own = ux_arena_child(arena);
    const bool is_input = strcmp(path, "-") == 0;
    struct stat about;
    const bool is_plain = !is_input && stat(path, &about) == 0 && S_ISREG(about.st_mode);
    const bool is_large = is_plain && (uint64_t)about.st_size > LARGEST_DESCRIPTION;
    const char *name = is_input ? "stdin" : path;
    *file = (ux_recognised_t){
        path, name, {.name = name}, .is_trace = ux_ends_with(path, strlen(path), UX_TRACE_SUFFIX)};
    if (!is_large) {
        char *bytes;
        UX_TRY(ux_file_read(own, path, LARGEST_PIPE, &bytes, &file->source.size, error));
        file->source.bytes = bytes;
    }
    const bool is_small = !is_large && file->source.size <= LARGEST_DESCRIPTION;
    if (is_small && file->source.size == 0) {
        file->fault = "it is empty";
        return UX_OK;
    }
    if (is_small) {
        try_descriptions(own, file);
    }
    try_log_and_settings(own, progress, is_small, file);
    if (file->log != NULL) {
        const ux_tables_t *tables = &file->log->tables;
        file->log_words = ux_format(arena, "a log of UCX%s%s, with %s", tables->ucx ? " " : "",
                                    tables->ucx ? tables->ucx : "",
                                    ux_counted(own, tables->table_count, "distinct table"));
    }
    if (is_plain && !file->machine && !file->topology && !file->settings.words &&
        !(file->log && keeps_log)) {
        file->fault = ux_strdup_or_null(arena, file->fault);
        file->source.bytes = NULL;
        file->log = NULL;
        ux_arena_free(own);
    }
    return UX_OK;
}
