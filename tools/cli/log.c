#include "tools/cli/log.h"

#include "engine/base/progress.h"
#include "tools/cli/render/terminal.h"

#include <inttypes.h>

enum {
    SHOWN_ERRORS = 8
};

static const char reading[] = "MiB read";

/* A pipe has no size. */
static void show_progress(uint64_t bytes, uint64_t total, void *arena)
{
    ux_progress(arena, reading, bytes / UX_MIB, total >= bytes ? total / UX_MIB : UX_UNKNOWN_TOTAL);
}

ux_status_t ux_log_read(ux_arena_t *arena, const char *const *paths, size_t count, ux_log_t *log,
                        ux_error_t *error)
{
    const ux_read_progress_t progress = {show_progress, arena};
    const ux_status_t status = ux_log_read_files(arena, paths, count, progress, log, error);
    ux_progress_end(arena, reading);
    return status;
}

void ux_log_warn(ux_arena_t *arena, const ux_log_t *log)
{
    const ux_strings_t damage = ux_log_damage(arena, log);
    for (size_t i = 0; i < damage.count; i++) {
        ux_warn("%s", damage.items[i]);
    }
}

ux_status_t ux_log_load(ux_arena_t *arena, const char *const *paths, size_t count, ux_log_t *log,
                        ux_error_t *error)
{
    UX_TRY(ux_log_read(arena, paths, count, log, error));
    ux_log_warn(arena, log);
    for (size_t i = 0, shown = 0; i < log->note_count && shown < SHOWN_ERRORS; i++) {
        const ux_log_note_t *note = &log->notes[i];
        if (note->kind == UX_NOTE_NO_PROTOCOL || note->kind == UX_NOTE_NO_TRANSPORT) {
            ux_warn("%s:%" PRIu64 ": UCX logged: %s", note->seen.first.file, note->seen.first.line,
                    note->text);
            shown++;
        }
    }
    if (!ux_log_has_rows(log)) {
        return ux_fail(error, UX_BAD_INPUT, "%s holds no protocol tables.\n%s",
                       count == 1 ? paths[0] : "the log", ux_log_advice);
    }
    return UX_OK;
}
