/* ucxplain explain: one decision, and what stood behind it. */
#include "policies/explain/explain.h"
#include "engine/base/bytes.h"
#include "engine/base/nearest.h"
#include "engine/base/text.h"
#include "engine/candidates/candidate.h"
#include "policies/checks/names.h"
#include "policies/protocols/protocols.h"
#include "policies/releases/wireup.h"
#include "policies/warnings/caveats.h"
#include "policies/words/tables.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/explanation.h"
#include "tools/formats/render/summary.h"

#include <fnmatch.h>
#include <string.h>

static const ux_option_t options[] = {
    {"size", "BYTES", "The message size, such as 4096, 8k or 1M", 0},
    {"why-not", "NAME",
     "Follow a protocol (or a glob of them), a transport or a device to its root", 0},
    {"all", NULL, "List every protocol at every depth, and every transport", 0},
    {0},
};

typedef struct inquiry {
    ux_arena_t *arena;
    ux_spec_t spec;
    ux_scenario_t scenario;
    ux_prediction_t prediction;
    const ux_explanation_t *explanation;

    /* The answer to --why-not. */
    const char *name;
    bool all;
    const char *glob; /* of the protocols that it names */
    const ux_trail_t *trails;
    size_t trail_count;
    ux_transport_notes_t notes;
} inquiry_t;

static ux_status_t predict(const ux_call_t *call, inquiry_t *inquiry, ux_error_t *error)
{
    ux_spec_t *spec = &inquiry->spec;
    UX_TRY(ux_read_spec(call, spec, error));
    if (spec->op.count + spec->table.count == 0) {
        spec->op = ux_term_number(call->arena, UX_ASSUMED, UX_OP_TAG_SEND);
    }
    UX_TRY(ux_spec_resolve(call->arena, spec, &inquiry->scenario, call->warnings, error));
    if (inquiry->scenario.query_count != 1) {
        return ux_fail(error, UX_BAD_INPUT, "explain takes one operation, and %zu were given",
                       inquiry->scenario.query_count);
    }
    return ux_predict(call->arena, &inquiry->scenario, &inquiry->prediction, error);
}

/* "rc" stands for rc_verbs and rc_mlx5, and "mlx5_0" for each transport on its ports. */
static bool names(const char *name, const char *text, char separator)
{
    const size_t length = strlen(name);
    return fnmatch(name, text, 0) == 0 ||
           (strncmp(name, text, length) == 0 && text[length] == separator);
}

/* The note, less the devices that the name is not about. False if nothing is left. */
static bool narrow(const inquiry_t *inquiry, ux_transport_note_t *note)
{
    if (names(inquiry->name, note->transport, '_') ||
        ux_alias_holds(inquiry->name, note->transport)) {
        return true;
    }
    const ux_transport_note_t whole = *note;
    note->devices = NULL;
    note->device_count = 0;
    for (size_t i = 0; i < whole.device_count; i++) {
        if (names(inquiry->name, whole.devices[i], ':')) {
            *UX_APPEND(inquiry->arena, note->devices, note->device_count) = whole.devices[i];
        }
    }
    return note->device_count > 0;
}

/* Whether the device has a note already: with this reason, or with any if that is NULL. */
static bool is_noted(const ux_transport_notes_t *notes, const char *transport, const char *device,
                     const char *reason)
{
    for (const ux_transport_note_t *note = notes->items; note < notes->items + notes->count;
         note++) {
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
static bool adds_something(const inquiry_t *inquiry, const ux_transport_note_t *detail)
{
    const ux_reason_t reason = detail->reason;
    const bool telling =
        inquiry->all || (reason.cause != UX_CAUSE_COST && reason.cause != UX_CAUSE_CAPABILITY);
    bool adds = detail->device_count == 0;
    for (size_t i = 0; i < detail->device_count; i++) {
        adds |= !is_noted(&inquiry->notes, detail->transport, detail->devices[i],
                          telling ? reason.text : NULL);
    }
    return adds;
}

static void follow_transport(inquiry_t *inquiry, const char *transport)
{
    const ux_transport_notes_t *all = &inquiry->explanation->transports;
    ux_transport_notes_t *notes = &inquiry->notes;
    for (size_t i = 0; i < all->count; i++) {
        ux_transport_note_t note = all->items[i];
        if (strcmp(note.transport, transport) == 0 && note.protocol == NULL &&
            note.device_count > 0 && narrow(inquiry, &note)) {
            *UX_APPEND(inquiry->arena, notes->items, notes->count) = note;
        }
    }
    const ux_transport_notes_t details = ux_explain_transport(
        inquiry->arena, &inquiry->scenario, &inquiry->prediction, inquiry->explanation, transport);
    for (size_t i = 0; i < details.count; i++) {
        ux_transport_note_t detail = details.items[i];
        if (narrow(inquiry, &detail) && adds_something(inquiry, &detail)) {
            *UX_APPEND(inquiry->arena, notes->items, notes->count) = detail;
        }
    }
}

static void follow_transports(inquiry_t *inquiry)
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
static void follow_bystander(inquiry_t *inquiry, const char *protocol)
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
    *UX_APPEND(inquiry->arena, inquiry->notes.items, inquiry->notes.count) =
        (ux_transport_note_t){.protocol = protocol, .reason = reason};
}

static ux_status_t follow(inquiry_t *inquiry, ux_error_t *error)
{
    const char *family = ux_protocol_family(inquiry->arena, inquiry->name);
    inquiry->glob = family != NULL ? family : inquiry->name;
    inquiry->trails = ux_explain_trails(inquiry->arena, inquiry->explanation, inquiry->glob,
                                        &inquiry->trail_count);
    follow_transports(inquiry);
    if (inquiry->trail_count > 0 || inquiry->notes.count > 0) {
        return UX_OK;
    }
    ux_nearest_t nearest = {.typed = inquiry->name};
    for (const char *const *name = ux_protocol_names(inquiry->arena, ux_release_last()); *name;
         name++) {
        ux_nearest_offer(&nearest, *name);
        if (fnmatch(inquiry->glob, *name, 0) == 0) {
            follow_bystander(inquiry, *name);
        }
    }
    for (size_t i = 0; i < inquiry->explanation->transports.count; i++) {
        ux_nearest_offer(&nearest, inquiry->explanation->transports.items[i].transport);
    }
    if (inquiry->notes.count > 0) {
        return UX_OK;
    }
    if (ux_name_index(ux_known_transports, inquiry->name) >= 0) {
        return ux_fail(error, UX_BAD_INPUT, "--why-not: the transport %s is not modelled",
                       inquiry->name);
    }
    return ux_fail(error, UX_BAD_INPUT, "--why-not: '%s' is no protocol, transport or device; %s",
                   inquiry->name,
                   nearest.name != NULL
                       ? ux_format(inquiry->arena, "did you mean %s?", nearest.name)
                       : "--all lists them");
}

static void print_json(const ux_call_t *call, const inquiry_t *inquiry)
{
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "ucx", inquiry->prediction.tables.ucx);
    ux_json_add_string(document, "basis", ux_basis_names[inquiry->prediction.tables.basis]);
    ux_json_add_standing(document, ux_tables_of_snapshot(&inquiry->prediction.tables));
    ux_json_add_explanation(inquiry->arena, document, inquiry->explanation);
    if (inquiry->name != NULL) {
        json_object *answer = ux_json_add_object(document, "why_not");
        ux_json_add_string(answer, "name", inquiry->name);
        json_object *protocols = ux_json_add_array(answer, "protocols");
        for (size_t i = 0; i < inquiry->trail_count; i++) {
            json_object_array_add(protocols, ux_trail_to_json(&inquiry->trails[i]));
        }
        json_object_object_add(answer, "notes", ux_notes_to_json(&inquiry->notes));
    }
    ux_json_add_scenario(inquiry->arena, document, &inquiry->spec, &inquiry->scenario);
    ux_print_with_warnings(call, document);
}

/* A trail is printed with all that its protocol wraps. */
static bool is_within_another(const inquiry_t *inquiry, const ux_trail_t *trail)
{
    for (size_t i = 0; i + 1 < trail->length; i++) {
        if (fnmatch(inquiry->glob, trail->steps[i]->protocol, 0) == 0) {
            return true;
        }
    }
    return false;
}

static void print_why_not(const inquiry_t *inquiry)
{
    ux_arena_t *arena = inquiry->arena;
    const ux_explanation_t *explanation = inquiry->explanation;
    const ux_range_t *range = ux_table_find(explanation->table, explanation->size);
    printf("%s, %ju bytes\nSelected: %s\n\nWhy not %s?\n",
           ux_printable(arena, explanation->table->title), (uintmax_t)explanation->size,
           range != NULL ? ux_range_text(arena, range) : "no protocol",
           ux_printable(arena, inquiry->name));
    for (size_t i = 0; i < inquiry->trail_count; i++) {
        if (!is_within_another(inquiry, &inquiry->trails[i])) {
            ux_print_trail(arena, stdout, &inquiry->trails[i]);
        }
    }
    ux_print_notes(arena, stdout, &inquiry->notes, 2);
}

static ux_status_t read_size(const ux_call_t *call, uint64_t *size, ux_error_t *error)
{
    const char *text = ux_argument(&call->arguments, "size");
    if (text == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "explain needs a message size, as in --size 8k");
    }
    return ux_bytes_parse(text, size)
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT,
                         "--size: '%s' is no number of bytes, such as 4096 or 8k", text);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    inquiry_t inquiry = {.arena = call->arena,
                         .name = ux_argument(&call->arguments, "why-not"),
                         .all = ux_argument(&call->arguments, "all") != NULL};
    uint64_t size = 0;
    UX_TRY(read_size(call, &size, error));
    UX_TRY(predict(call, &inquiry, error));
    inquiry.explanation = ux_explain(call->arena, &inquiry.scenario, &inquiry.prediction,
                                     inquiry.prediction.tables.tables, size);
    if (inquiry.name != NULL) {
        UX_TRY(follow(&inquiry, error));
    }
    ux_warnings_add_all(call->warnings,
                        ux_caveats(call->arena, &inquiry.scenario, &inquiry.prediction));
    ux_show_warnings(call);
    if (call->json) {
        print_json(call, &inquiry);
        return UX_OK;
    }
    printf("%s\n", ux_tables_heading(call->arena, &inquiry.prediction.tables));
    ux_print_scenario(call->arena, stdout, &inquiry.scenario);
    if (inquiry.name != NULL) {
        print_why_not(&inquiry);
    } else {
        ux_print_explanation(call->arena, stdout, inquiry.explanation, inquiry.all);
    }
    return UX_OK;
}

const ux_command_t ux_command_explain = {
    .name = "explain",
    .summary = "Say why one size gets its protocol, and why not another",
    .description =
        "Shows the winner for one operation (default: tag_send) and size with its cost, the "
        "slower\n"
        "candidates, and the setting or fact behind each refused protocol and unused transport.\n"
        "Times are UCX's own estimates, not measurements.",
    .example = "ucxplain explain --op tag_send --size 8k\n"
               "ucxplain explain --machine pcie-gpu-tcp --mem cuda --op get --size 1M "
               "--why-not cuda_ipc",
    .options = {options, ux_scenario_options},
    .takes_settings = true,
    .run = run,
};
