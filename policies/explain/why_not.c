#include "policies/explain/why_not.h"

#include "engine/base/each.h"
#include "engine/base/nearest.h"
#include "engine/base/strings.h"
#include "engine/base/text.h"
#include "engine/candidates/candidate.h"
#include "policies/checks/names.h"
#include "policies/protocols/protocols.h"
#include "policies/releases/wireup.h"

#include <fnmatch.h>
#include <string.h>

typedef struct pursuit {
    ux_arena_t *arena;
    const ux_scenario_t *scenario;
    const ux_prediction_t *prediction;
    const ux_explanation_t *explanation;
    ux_why_not_t *answer;
} pursuit_t;

/* "rc" stands for rc_verbs and rc_mlx5, and "mlx5_0" for each transport on its ports. */
static bool names(const char *name, const char *text, char separator)
{
    const size_t length = strlen(name);
    return fnmatch(name, text, 0) == 0 ||
           (strncmp(name, text, length) == 0 && text[length] == separator);
}

/* The note, less the devices that the name is not about. False if nothing is left. */
static bool narrow(const pursuit_t *inquiry, ux_transport_note_t *note)
{
    if (names(inquiry->answer->name, note->transport, '_') ||
        ux_alias_holds(inquiry->answer->name, note->transport)) {
        return true;
    }
    const ux_transport_note_t whole = *note;
    note->devices = NULL;
    note->device_count = 0;
    for (size_t i = 0; i < whole.device_count; i++) {
        if (names(inquiry->answer->name, whole.devices[i], ':')) {
            *UX_APPEND(inquiry->arena, note->devices, note->device_count) = whole.devices[i];
        }
    }
    return note->device_count > 0;
}

/* Whether the device has a note already: with this reason, or with any if that is NULL. */
static bool is_noted(const ux_transport_notes_t *notes, const char *transport, const char *device,
                     const char *reason)
{
    UX_FOR_EACH (note, notes->items, notes->count) {
        const ux_strings_t devices = {note->devices, note->device_count};
        if (strcmp(note->transport, transport) == 0 && ux_strings_have(&devices, device) &&
            (reason == NULL ||
             (note->reason.text != NULL && strcmp(note->reason.text, reason) == 0))) {
            return true;
        }
    }
    return false;
}

/* After a device's first reason, only those that a user can act on are worth a line. */
static bool adds_something(const pursuit_t *inquiry, const ux_transport_note_t *detail)
{
    const ux_reason_t reason = detail->reason;
    const bool telling = inquiry->answer->all ||
                         (reason.cause != UX_CAUSE_COST && reason.cause != UX_CAUSE_CAPABILITY);
    bool adds = detail->device_count == 0;
    for (size_t i = 0; i < detail->device_count; i++) {
        adds |= !is_noted(&inquiry->answer->notes, detail->transport, detail->devices[i],
                          telling ? reason.text : NULL);
    }
    return adds;
}

static void follow_transport(pursuit_t *inquiry, const char *transport)
{
    const ux_transport_notes_t *all = &inquiry->explanation->transports;
    ux_transport_notes_t *notes = &inquiry->answer->notes;
    for (size_t i = 0; i < all->count; i++) {
        ux_transport_note_t note = all->items[i];
        if (strcmp(note.transport, transport) == 0 && note.protocol == NULL &&
            note.device_count > 0 && narrow(inquiry, &note)) {
            *UX_APPEND(inquiry->arena, notes->items, notes->count) = note;
        }
    }
    const ux_transport_notes_t details = ux_explain_transport(
        inquiry->arena, inquiry->scenario, inquiry->prediction, inquiry->explanation, transport);
    for (size_t i = 0; i < details.count; i++) {
        ux_transport_note_t detail = details.items[i];
        if (narrow(inquiry, &detail) && adds_something(inquiry, &detail)) {
            *UX_APPEND(inquiry->arena, notes->items, notes->count) = detail;
        }
    }
}

static void follow_transports(pursuit_t *inquiry)
{
    const ux_transport_notes_t *all = &inquiry->explanation->transports;
    ux_strings_t followed = {0};
    for (size_t i = 0; i < all->count; i++) {
        ux_transport_note_t note = all->items[i];
        if (narrow(inquiry, &note) && !ux_strings_have(&followed, note.transport)) {
            ux_strings_add(inquiry->arena, &followed, note.transport);
            follow_transport(inquiry, note.transport);
        }
    }
}

/* A protocol that exists but did not come up belongs to another operation, or to a refused wrapper.
 */
static void follow_bystander(pursuit_t *inquiry, const char *protocol)
{
    const ux_lineup_t *lineup = &inquiry->explanation->lineup;
    const ux_rule_t *rule = ux_rulebook_find(lineup->selection->book, protocol);
    ux_reason_t reason = {
        UX_CAUSE_CALLER, ux_format(inquiry->arena, "it carries %s, not this operation",
                                   ux_names_text(inquiry->arena, ux_op_names, rule->ops, " and "))};
    for (size_t i = 0; (rule->ops >> UX_OP_RNDV_SEND) != 0 && i < lineup->count; i++) {
        const ux_contender_t *wrapper = &lineup->items[i];
        if (wrapper->rule->nested_op != 0 && wrapper->rule->role != UX_ROLE_TAG) {
            const ux_contender_t *last = wrapper;
            for (size_t j = 0; j < wrapper->nested.count; j++) {
                const ux_contender_t *inner = &wrapper->nested.items[j];
                last = inner->rule->nested_op != 0 && inner->rule->staging == UX_UNSTAGED ? inner
                                                                                          : last;
            }
            reason = (ux_reason_t){last->reason.cause,
                                   ux_format(inquiry->arena, "it runs only within %s: %s",
                                             last->protocol, last->reason.text)};
        }
    }
    *UX_APPEND(inquiry->arena, inquiry->answer->notes.items, inquiry->answer->notes.count) =
        (ux_transport_note_t){.protocol = protocol, .reason = reason};
}

static ux_status_t follow(pursuit_t *inquiry, ux_error_t *error)
{
    const char *family = ux_protocol_family(inquiry->arena, inquiry->answer->name);
    inquiry->answer->glob = family != NULL ? family : inquiry->answer->name;
    inquiry->answer->trails = ux_explain_trails(
        inquiry->arena, inquiry->explanation, inquiry->answer->glob, &inquiry->answer->trail_count);
    follow_transports(inquiry);
    if (inquiry->answer->trail_count > 0 || inquiry->answer->notes.count > 0) {
        return UX_OK;
    }
    ux_nearest_t nearest = {.typed = inquiry->answer->name};
    for (const char *const *name = ux_protocol_names(inquiry->arena, ux_release_last()); *name;
         name++) {
        ux_nearest_offer(&nearest, *name);
        if (fnmatch(inquiry->answer->glob, *name, 0) == 0) {
            follow_bystander(inquiry, *name);
        }
    }
    for (size_t i = 0; i < inquiry->explanation->transports.count; i++) {
        ux_nearest_offer(&nearest, inquiry->explanation->transports.items[i].transport);
    }
    if (inquiry->answer->notes.count > 0) {
        return UX_OK;
    }
    if (ux_name_index(ux_known_transports, inquiry->answer->name) >= 0) {
        return ux_fail(error, UX_BAD_INPUT, "--why-not: the transport %s is not modelled",
                       inquiry->answer->name);
    }
    return ux_fail(error, UX_BAD_INPUT, "--why-not: '%s' is no protocol, transport or device; %s",
                   inquiry->answer->name,
                   nearest.name != NULL
                       ? ux_format(inquiry->arena, "did you mean %s?", nearest.name)
                       : "--all lists them");
}

ux_status_t ux_explain_why_not(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_prediction_t *prediction,
                               const ux_explanation_t *explanation, ux_why_not_t *answer,
                               ux_error_t *error)
{
    return follow(&(pursuit_t){arena, scenario, prediction, explanation, answer}, error);
}
