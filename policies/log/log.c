#include "policies/log/log.h"

#include "engine/base/each.h"
#include "policies/words/tables.h"

#include <inttypes.h>
#include <string.h>

/* A value may hold spaces, so only a word that starts like a setting ends it. */
static const char *end_of_value(const char *value)
{
    for (value += strcspn(value, " "); *value != '\0'; value += 1 + strcspn(value + 1, " ")) {
        const size_t name = strspn(value + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (value[1 + name] == '=' && memmem(value + 1, name, "UCX_", strlen("UCX_")) != NULL) {
            break;
        }
    }
    return value;
}

const ux_log_note_t *ux_log_note(const ux_log_t *log, ux_note_kind_t kind, size_t process)
{
    UX_FOR_EACH (note, log->notes, log->note_count) {
        if (note->kind == kind &&
            (process == UX_ANY_PROCESS || ux_bitmap_has(&note->seen.processes, process))) {
            return note;
        }
    }
    return NULL;
}

const ux_assignment_t *ux_log_settings(ux_arena_t *arena, const ux_log_t *log, size_t process,
                                       size_t *count_p)
{
    const ux_log_note_t *note = ux_log_note(log, UX_NOTE_SETTINGS, process);
    ux_assignment_t *items = NULL;
    *count_p = 0;
    if (note == NULL) {
        return NULL;
    }
    for (const char *text = note->text, *equals; (equals = strchr(text, '='));) {
        const char *stop = end_of_value(equals + 1);
        *UX_APPEND(arena, items, *count_p) = (ux_assignment_t){
            ux_strndup(arena, text, (size_t)(equals - text)),
            ux_strndup(arena, equals + 1, (size_t)(stop - equals - 1)), UX_ORIGIN_SETTINGS_FILE,
            ux_format(arena, "%s:%" PRIu64, note->seen.first.file, note->seen.first.line)};
        text = stop + (*stop == ' ');
    }
    return items;
}

bool ux_summary_has_tables(const ux_log_t *log, const ux_log_note_t *summary)
{
    const ux_peer_t peer = ux_summary_peer(summary->text);
    const ux_bitmap_t *processes = &summary->seen.processes;
    bool found = true;
    for (size_t process = ux_bitmap_next(processes, 0); process != SIZE_MAX && found;
         process = ux_bitmap_next(processes, process + 1)) {
        found = false;
        for (size_t i = 0; i < log->tables.table_count && !found; i++) {
            const ux_peer_t own = log->tables.tables[i].peer;
            found = (own == peer || own == UX_PEER_COUNT || peer == UX_PEER_COUNT) &&
                    ux_bitmap_has(&log->origins[i].seen.processes, process);
        }
    }
    return found;
}
