#include "policies/checks/reason.h"

#include "engine/base/each.h"
#include "policies/explain/case.h"

#include <string.h>

typedef struct review {
    ux_decision_t subject;
    const ux_explanation_t *explanation;
    ux_transport_notes_t obstacles;
} review_t;

static void add(review_t *review, const ux_transport_note_t *note)
{
    if (note->reason.text != NULL) {
        ux_notes_add(review->subject.arena, &review->obstacles, note->transport, NULL,
                     note->transport == NULL ? note->protocol : NULL, note->reason);
    }
}

static void add_contender(review_t *review, const ux_contender_t *contender)
{
    for (size_t i = 0; i < contender->roots.count; i++) {
        add(review, &contender->roots.items[i]);
    }
    if (contender->roots.count == 0 && contender->verdict != UX_SELECTED) {
        add(review,
            &(ux_transport_note_t){.protocol = contender->protocol, .reason = contender->reason});
    }
}

/* A nested protocol that wins its own table is kept out by the wrapper that loses. */
static void add_protocols(review_t *review, const ux_list_t *globs)
{
    for (size_t i = 0; i < globs->count; i++) {
        size_t count;
        const ux_trail_t *trails =
            ux_explain_trails(review->subject.arena, review->explanation, globs->items[i], &count);
        for (size_t step = count > 0 ? trails->length : 0; step-- > 0;) {
            add_contender(review, trails->steps[step]);
        }
    }
}

static bool is_about(const ux_transport_note_t *note, const ux_iface_t *iface)
{
    return ux_strings_have(&(ux_strings_t){note->devices, note->device_count}, iface->device);
}

/* That loopback reaches no other node says nothing of a transport that has other devices. */
static bool is_beside_the_point(const review_t *review, const ux_transport_note_t *note)
{
    const ux_uct_t *uct = review->subject.prediction->local.uct;
    bool here = false, elsewhere = false;
    UX_FOR_EACH (iface, uct->ifaces, uct->iface_count) {
        if (strcmp(iface->transport, note->transport) == 0 &&
            ux_iface_suits(&review->subject, iface, UX_MEM_UNKNOWN)) {
            *(is_about(note, iface) ? &here : &elsewhere) = true;
        }
    }
    return elsewhere && !here;
}

/* Those that are wanted; or with none, those that would suit in place of a forbidden one. */
static void add_transports(review_t *review, const ux_list_t *wanted)
{
    const ux_decision_t *subject = &review->subject;
    const ux_transport_notes_t *notes = &review->explanation->transports;
    const ux_uct_t *uct = subject->prediction->local.uct;
    for (size_t at = 0; at < notes->count; at++) {
        const ux_transport_note_t *note = &notes->items[at];
        bool suits = strcmp(note->transport, ux_usual_transport(subject)) == 0;
        for (size_t i = 0; i < uct->iface_count && !suits; i++) {
            suits = strcmp(uct->ifaces[i].transport, note->transport) == 0 &&
                    is_about(note, &uct->ifaces[i]) &&
                    ux_iface_suits(subject, &uct->ifaces[i], subject->table->query.mem);
        }
        if (wanted->count > 0
                ? ux_list_search(wanted, note->transport) >= 0 && !is_beside_the_point(review, note)
                : suits) {
            add(review, note);
        }
    }
}

/* Of those that merely lose, only the best RDMA transport says anything: it loses to the winner. */
static void add_uncopying_transports(review_t *review)
{
    static const char *const rdma[] = {"rc_verbs", "rc_mlx5"};
    ux_transport_notes_t *notes = &review->obstacles;
    add_transports(review, &(ux_list_t){0});
    add_transports(review, &(ux_list_t){UX_LIST_ALLOW, rdma, 1});
    const char *best = rdma[0];
    for (size_t i = 0; i < notes->count; i++) {
        const char *transport = notes->items[i].transport;
        best = transport != NULL && strcmp(transport, rdma[1]) == 0 ? rdma[1] : best;
    }
    ux_transport_notes_t kept = {0};
    for (size_t i = 0; i < notes->count; i++) {
        const ux_transport_note_t *note = &notes->items[i];
        if (note->reason.cause != UX_CAUSE_COST || note->transport == NULL ||
            strcmp(note->transport, best) == 0) {
            *UX_APPEND(review->subject.arena, kept.items, kept.count) = *note;
        }
    }
    *notes = kept;
}

/* The refusals of the protocols that take other sizes or memory, and could have filled a gap. */
static void add_refusals(review_t *review)
{
    const ux_lineup_t *lineup = &review->explanation->lineup;
    for (size_t i = 0; i < lineup->count; i++) {
        if (lineup->items[i].rule->role != UX_ROLE_TAG) {
            add_contender(review, &lineup->items[i]);
        }
    }
}

static void add_rails(review_t *review, const ux_range_t *row, uint64_t least)
{
    const ux_op_t op = review->subject.table->query.op;
    const char *name = row->estimate || op >= UX_OP_RNDV_SEND ? "MAX_RNDV_RAILS"
                       : ux_op_has_remote_key(op)             ? "MAX_RMA_RAILS"
                                                              : "MAX_EAGER_RAILS";
    const ux_decision_t *subject = &review->subject;
    const ux_machine_t *machine = subject->scenario->local.machine;
    const unsigned rails = row->lanes.count;
    ux_reason_t reason = {UX_CAUSE_SETTING,
                          ux_format(subject->arena, "the limit is %s", ux_quote(subject, name))};
    if (rails < least && rails < ux_setting_int(subject->prediction->local.settings, name)) {
        reason = (ux_reason_t){UX_CAUSE_MACHINE,
                               ux_format(subject->arena,
                                         "no other lane qualifies (RDMA ports on the machine: %zu)",
                                         machine->nic_count)};
    }
    ux_notes_add(subject->arena, &review->obstacles, "rails", NULL, NULL, reason);
}

static void add_obstacles(review_t *review, const ux_violation_t *violation)
{
    const ux_pattern_t *required = &violation->rule->required;
    const ux_aspect_t aspect = violation->offence.aspect;
    const bool gap = violation->row == NULL;
    if (aspect == UX_ASPECT_RAILS && !gap) {
        add_rails(review, violation->row, required->min_rails);
    } else if (required->protocols.count > 0 && (gap || aspect == UX_ASPECT_PROTOCOL)) {
        add_protocols(review, &required->protocols);
    } else if (aspect == UX_ASPECT_DEVICE) {
        ux_notes_add(review->subject.arena, &review->obstacles, "devices", NULL, NULL,
                     (ux_reason_t){UX_CAUSE_SETTING,
                                   ux_format(review->subject.arena, "UCX chooses among those of %s",
                                             ux_quote(&review->subject, "NET_DEVICES"))});
    } else if (aspect == UX_ASPECT_TRANSPORT) {
        add_transports(review, &required->transports);
    } else if (gap) {
        add_refusals(review);
    } else if (aspect == UX_ASPECT_TRAIT ||
               (aspect == UX_ASPECT_DESCRIPTION && violation->offence.forbidden)) {
        review->obstacles = ux_explain_obstacles(review->subject.arena, review->explanation);
    }
    /* A zero-copy row has no obstacle to that, but its transport may copy: ask about the others. */
    if (aspect == UX_ASPECT_TRAIT && !gap && (violation->row->traits & UX_TRAIT_ZERO_COPY)) {
        add_uncopying_transports(review);
    }
    ux_notes_rank(&review->obstacles);
}

ux_violation_reason_t ux_violation_explain(ux_arena_t *arena, const ux_subject_t *subject,
                                           const ux_prediction_t *prediction,
                                           const ux_violation_t *violation)
{
    if (subject->refusal != NULL) {
        return (ux_violation_reason_t){.text = subject->refusal};
    }
    if (violation->offence.aspect == UX_ASPECT_DETECTION) {
        return (ux_violation_reason_t){
            .text = "no transport in use detects this memory, as cuda_copy or rocm_copy would"};
    }
    if (violation->offence.aspect == UX_ASPECT_PIECES) {
        return (ux_violation_reason_t){.text = "the allocator makes so large a buffer of several "
                                               "VMM allocations, and cuda_ipc maps only the first"};
    }
    if (subject->tables.basis == UX_BASIS_LIVE && violation->table->selection == NULL) {
        return (ux_violation_reason_t){.text = UX_UNMODELLED_TABLE};
    }
    /* Nothing is moved at size 0, so any other size says more. */
    const uint64_t size = UX_MIN(UX_MAX(violation->min, 1), violation->max);
    review_t review = {
        .subject = {arena, subject->scenario, prediction, violation->table, size},
        .explanation = ux_explain(arena, subject->scenario, prediction, violation->table, size),
    };
    add_obstacles(&review, violation);

    const ux_contender_t *winner = review.explanation->winner;
    const char *text = winner == NULL
                           ? "no protocol takes these sizes"
                           : ux_format(arena, "%s is selected: %s",
                                       ux_contender_chain(arena, winner), winner->reason.text);
    if (review.obstacles.count > 0) {
        text = ux_format(arena, "%s; %s: %s", text, ux_note_subject(arena, review.obstacles.items),
                         review.obstacles.items->reason.text);
    }
    return (ux_violation_reason_t){text, review.obstacles};
}
