#include "tools/formats/dossier/dossier.h"

#include "engine/base/each.h"
#include "policies/spec/change.h"
#include "policies/spec/deployment.h"
#include "tools/formats/dossier/recognise.h"
#include "tools/formats/rules/preset.h"
#include "tools/formats/spec/load.h"
#include "tools/formats/workload/open.h"
#include "tools/formats/workload/trace_format.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct clerk {
    ux_arena_t *arena;
    ux_dossier_t *dossier;
    ux_filing_t *filing;
    ux_recognised_t *files;
    size_t count;
    bool has_log;
    ux_error_t *error;
} clerk_t;

static void file_as(const clerk_t *clerk, const char *name, const char *kind, const char *words)
{
    /* A reader's error starts with the file's name, which the list has already. */
    const size_t length = strlen(name);
    words +=
        strncmp(words, name, length) == 0 && strncmp(words + length, ": ", 2) == 0 ? length + 2 : 0;
    *UX_APPEND(clerk->arena, clerk->filing->items, clerk->filing->count) = (ux_filed_t){
        name, kind, kind != NULL ? words : ux_format(clerk->arena, "not used: %s", words)};
}

static bool is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

/* Its visible entries, in order of name. */
static ux_strings_t list_folder(ux_arena_t *arena, const char *folder)
{
    ux_strings_t entries = {0}, escaped = {0};
    for (const char *at = folder; *at != '\0'; at++) {
        if (*at != '/' || at[1] != '\0') {
            ux_strings_addf(arena, &escaped, *at != '/' ? "\\%c" : "%c", *at);
        }
    }
    glob_t found;
    if (glob(ux_format(arena, "%s/*", ux_strings_join(arena, &escaped, "")), 0, NULL, &found) ==
        0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            ux_strings_add(arena, &entries, ux_strdup(arena, found.gl_pathv[i]));
        }
        globfree(&found);
    }
    return entries;
}

static ux_status_t recognise(clerk_t *clerk, const char *path, ux_read_progress_t progress)
{
    ux_recognised_t *file = UX_APPEND(clerk->arena, clerk->files, clerk->count);
    UX_TRY(ux_recognise(clerk->arena, path, progress, !clerk->has_log, file, clerk->error));
    clerk->has_log |= file->log_words != NULL;
    return UX_OK;
}

static ux_status_t recognise_folder(clerk_t *clerk, const char *folder, ux_read_progress_t progress)
{
    const ux_strings_t entries = list_folder(clerk->arena, folder);
    bool has_traces = false;
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];
        struct stat about;
        if (ux_ends_with(path, strlen(path), UX_TRACE_SUFFIX)) {
            has_traces = true;
        } else if (stat(path, &about) == 0 && S_ISREG(about.st_mode)) {
            UX_TRY(recognise(clerk, path, progress));
        } else {
            file_as(clerk, path, NULL, "only the plain files of a folder are read");
        }
    }
    if (has_traces || entries.count == 0) {
        *UX_APPEND(clerk->arena, clerk->files, clerk->count) = (ux_recognised_t){
            folder, folder, .is_trace = has_traces, .fault = "the folder is empty"};
    }
    return UX_OK;
}

static ux_status_t take_logs(const clerk_t *clerk, ux_read_progress_t progress)
{
    ux_arena_t *arena = clerk->arena;
    ux_dossier_t *dossier = clerk->dossier;
    ux_log_source_t *sources = NULL;
    size_t count = 0;
    UX_FOR_EACH (file, clerk->files, clerk->count) {
        if (file->log_words != NULL) {
            *UX_APPEND(arena, sources, count) = file->source;
            dossier->log = file->log;
            file_as(clerk, file->name, "log", file->log_words);
        }
    }
    if (count > 1) {
        ux_log_t *all = UX_NEW(arena, ux_log_t);
        UX_TRY(ux_log_read_sources(arena, sources, count, progress, all, clerk->error));
        dossier->log = all;
    }
    return UX_OK;
}

/* The first file of a kind describes this process's machine, and the second the peer's. */
static void take_hardware(const clerk_t *clerk, const ux_recognised_t *file, const char *kind,
                          ux_terms_t terms)
{
    ux_arena_t *arena = clerk->arena;
    ux_spec_t *spec = &clerk->dossier->spec;
    const ux_spec_field_t *own = ux_spec_field(kind);
    const ux_spec_field_t *peers = ux_spec_field(ux_format(arena, "remote-%s", kind));
    const char *words = file->machine == NULL     ? "topology"
                        : file->machine->observed ? "devices, as UCX reported them"
                                                  : "description";
    const bool is_first = ux_spec_get(spec, own).count == 0;
    if (ux_is_given(ux_spec_get(spec, own))) {
        file_as(clerk, file->name, NULL, ux_format(arena, "--%s takes its place", kind));
    } else if (is_first || ux_spec_get(spec, peers).count == 0) {
        ux_spec_put(spec, is_first ? own : peers, terms);
        file_as(clerk, file->name, kind,
                ux_format(arena, "%s %s", is_first ? "the machine's" : "the other node's", words));
    } else {
        file_as(clerk, file->name, NULL,
                "a job has two sides; `ucxplain fleet` compares many nodes");
    }
}

static void take_machines(const clerk_t *clerk)
{
    ux_arena_t *arena = clerk->arena;
    UX_FOR_EACH (file, clerk->files, clerk->count) {
        if (file->machine != NULL) {
            take_hardware(clerk, file, "machine", ux_term_machine(arena, UX_READ, file->machine));
        }
    }
    UX_FOR_EACH (file, clerk->files, clerk->count) {
        if (file->topology != NULL) {
            take_hardware(
                clerk, file, "topology",
                ux_term(arena, (ux_term_t){UX_READ, file->name, .topology = file->topology}));
        }
    }
}

/* Plain settings lie under those of a process, as an image's do under a pod's. */
static unsigned layer_of(const ux_settings_kind_t *kind)
{
    const char *stage = kind->stage != NULL ? kind->stage : "";
    return !kind->is_process                                      ? 0
           : kind->has_two_sides || strcmp(stage, "prefill") == 0 ? 1
           : strcmp(stage, "decode") != 0                         ? 2
                                                                  : 3;
}

/* An image counts as a process only if no other file describes one. */
static void demote_images(const clerk_t *clerk)
{
    size_t count;
    const ux_gathered_t *const *given =
        ux_spec_side_files(clerk->arena, &clerk->dossier->spec, true, &count);
    bool has_process = false;
    for (size_t i = 0; i < count; i++) {
        has_process |= given[i]->is_process && !given[i]->is_image;
    }
    for (size_t i = 0; i < clerk->count; i++) {
        has_process |= clerk->files[i].settings.is_process && !clerk->files[i].settings.is_image;
    }
    for (size_t i = 0; i < clerk->count && has_process; i++) {
        clerk->files[i].settings.is_process &= !clerk->files[i].settings.is_image;
    }
}

static ux_status_t take_settings(const clerk_t *clerk)
{
    ux_arena_t *arena = clerk->arena;
    ux_spec_t *spec = &clerk->dossier->spec;
    const ux_terms_t given = spec->settings;
    unsigned sides = 0;
    demote_images(clerk);
    spec->settings = (ux_terms_t){0};
    for (unsigned layer = 0; layer < 4; layer++) {
        UX_FOR_EACH (file, clerk->files, clerk->count) {
            const ux_settings_kind_t *kind = &file->settings;
            if (kind->words == NULL || layer_of(kind) != layer) {
                continue;
            }
            const bool of_peer = kind->is_process && sides > 0;
            const ux_spec_field_t *field = ux_spec_field(of_peer ? "remote-settings" : "settings");
            ux_terms_t terms = {0};
            ux_error_t failure;
            if (of_peer && sides + (spec->remote_settings.count > 0) > 1) {
                file_as(clerk, file->name, NULL, "other files describe both sides of the job");
            } else if (ux_terms_load(arena, spec, field, field->name, file->path, &terms,
                                     &failure) != UX_OK) {
                file_as(clerk, file->name, NULL, ux_strdup(arena, failure.message));
            } else {
                ux_spec_state(arena, spec, field, terms);
                sides += kind->is_process + kind->has_two_sides;
                file_as(clerk, file->name, "settings",
                        ux_format(arena, "%s%s", kind->words,
                                  of_peer               ? ", for the peer"
                                  : kind->has_two_sides ? ", with both sides"
                                                        : ""));
            }
        }
    }
    ux_spec_state(arena, spec, ux_spec_field("settings"), given);
    return UX_OK;
}

static const char *folder_of(ux_arena_t *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return is_folder(path) ? path : slash != NULL ? ux_strndup(arena, path, slash - path + 1) : ".";
}

/* The traces of one job lie in one folder, and say together where each peer is. */
static void take_traces(const clerk_t *clerk, ux_warnings_t *warnings)
{
    ux_arena_t *arena = clerk->arena;
    ux_dossier_t *dossier = clerk->dossier;
    const char *folder = NULL;
    UX_FOR_EACH (file, clerk->files, clerk->count) {
        ux_error_t failure;
        if (!file->is_trace) {
            continue;
        }
        const bool is_named_so = is_folder(file->path) || strstr(file->path, UX_TRACE_SUFFIX);
        const char *own = is_named_so ? folder_of(arena, file->path) : file->path;
        if (folder != NULL && strcmp(folder, own) != 0) {
            file_as(clerk, file->name, NULL, "the traces of another folder were taken");
        } else if (folder == NULL &&
                   ux_workload_open(arena, own, &dossier->spec, (ux_job_layout_t){0},
                                    &dossier->workload, warnings, &failure) != UX_OK) {
            file_as(clerk, file->name, NULL, ux_strdup(arena, failure.message));
        } else {
            folder = own;
            file_as(clerk, file->name, "trace",
                    ux_format(arena, "a trace, with %zu processes in its folder",
                              dossier->workload->processes));
        }
    }
}

static ux_status_t name_the_rest(const clerk_t *clerk)
{
    ux_arena_t *arena = clerk->arena;
    UX_FOR_EACH (file, clerk->files, clerk->count) {
        if (!file->log_words && !file->machine && !file->topology && !file->is_trace &&
            !file->settings.words) {
            file_as(clerk, file->name, NULL,
                    file->fault != NULL ? file->fault
                                        : "it has no table or message of UCX's, and describes no "
                                          "job or machine");
        }
    }
    bool any_used = false;
    for (size_t i = 0; i < clerk->filing->count; i++) {
        const ux_filed_t *filed = &clerk->filing->items[i];
        if (filed->kind != NULL) {
            any_used = true;
        } else {
            ux_strings_addf(arena, &clerk->dossier->unused, "%s: %s", filed->name,
                            filed->taken_for);
        }
    }
    const ux_strings_t *reasons = &clerk->dossier->unused;
    return any_used || reasons->count == 0
               ? UX_OK
               : ux_fail(clerk->error, UX_BAD_INPUT, "%s\n%s",
                         ux_strings_join(arena, reasons, "\n"), ux_log_advice);
}

static int by_name(const void *left, const void *right)
{
    return strverscmp(((const ux_recognised_t *)left)->name,
                      ((const ux_recognised_t *)right)->name);
}

ux_status_t ux_dossier_read(ux_arena_t *arena, const ux_strings_t *paths,
                            ux_read_progress_t progress, ux_dossier_t *dossier, ux_filing_t *filing,
                            ux_warnings_t *warnings, ux_error_t *error)
{
    clerk_t clerk = {arena, dossier, filing, .error = error};
    ux_strings_t seen = {0};
    *filing = (ux_filing_t){0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i], *identity = ux_file_identity(arena, path);
        if (!ux_strings_have(&seen, identity != NULL ? identity : path)) {
            ux_strings_add(arena, &seen, identity != NULL ? identity : path);
            UX_TRY(is_folder(path) ? recognise_folder(&clerk, path, progress)
                                   : recognise(&clerk, path, progress));
        }
    }
    const ux_term_t *machine = ux_last(dossier->spec.machine);
    if (machine != NULL && machine->provenance == UX_CAPTURED) {
        file_as(&clerk, "this host", "machine",
                "its devices, and the settings of this environment");
    }
    /* Where two files compete for a place, the order of the arguments must not decide. */
    if (clerk.count > 0) {
        qsort(clerk.files, clerk.count, sizeof(*clerk.files), by_name);
    }
    UX_TRY(take_logs(&clerk, progress));
    take_machines(&clerk);
    UX_TRY(take_settings(&clerk));
    take_traces(&clerk, warnings);
    for (const ux_embedded_t *preset = ux_preset_files; dossier->log && preset->name; preset++) {
        UX_TRY(ux_terms_load(arena, &dossier->spec, ux_spec_field("preset"), "preset", preset->name,
                             &dossier->callers, error));
    }
    return name_the_rest(&clerk);
}
