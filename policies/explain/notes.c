/* Lists of transports and their reasons. */
#include "policies/explain/case.h"

#include <string.h>

static bool same_text(const char *a, const char *b)
{
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

void ux_notes_add(ux_arena_t *arena, ux_transport_notes_t *notes, const char *transport,
                  const char *device, const char *protocol, ux_reason_t reason)
{
    size_t at = 0;
    while (at < notes->count && !(same_text(notes->items[at].transport, transport) &&
                                  same_text(notes->items[at].protocol, protocol) &&
                                  same_text(notes->items[at].reason.text, reason.text))) {
        at++;
    }
    if (at == notes->count) {
        *UX_APPEND(arena, notes->items, notes->count) =
            (ux_transport_note_t){.transport = transport, .protocol = protocol, .reason = reason};
    }
    ux_transport_note_t *note = &notes->items[at];
    for (size_t i = 0; device != NULL && i < note->device_count; i++) {
        device = strcmp(note->devices[i], device) == 0 ? NULL : device;
    }
    if (device != NULL) {
        *UX_APPEND(arena, note->devices, note->device_count) = device;
    }
}

static unsigned rank_of(const ux_transport_note_t *note)
{
    static const unsigned ranks[UX_CAUSE_COUNT] = {
        [UX_CAUSE_OVERLAY] = 0, [UX_CAUSE_SETTING] = 1, [UX_CAUSE_CALLER] = 2,
        [UX_CAUSE_MACHINE] = 3, [UX_CAUSE_RELEASE] = 4, [UX_CAUSE_CAPABILITY] = 5,
        [UX_CAUSE_COST] = 6,
    };
    return note->reason.text == NULL ? 0 : 1 + ranks[note->reason.cause];
}

void ux_notes_rank(ux_transport_notes_t *notes)
{
    for (size_t i = 1; i < notes->count; i++) {
        const ux_transport_note_t note = notes->items[i];
        size_t at = i;
        for (; at > 0 && rank_of(&notes->items[at - 1]) > rank_of(&note); at--) {
            notes->items[at] = notes->items[at - 1];
        }
        notes->items[at] = note;
    }
}

/* A model names the variable, or says "release", when that is what removes its transport. */
ux_reason_t ux_absence_reason(const ux_absence_t *absence)
{
    const ux_cause_t cause = strstr(absence->reason, "UCX_") != NULL      ? UX_CAUSE_SETTING
                             : strstr(absence->reason, "release") != NULL ? UX_CAUSE_RELEASE
                                                                          : UX_CAUSE_MACHINE;
    return (ux_reason_t){cause, absence->reason};
}

const char *ux_note_subject(ux_arena_t *arena, const ux_transport_note_t *note)
{
    if (note->device_count == 0) {
        return note->transport != NULL ? note->transport : note->protocol;
    }
    const char *first = ux_format(arena, "%s/%s", note->transport, note->devices[0]);
    return note->device_count == 1
               ? first
               : ux_format(arena, "%s and %zu more", first, note->device_count - 1);
}
