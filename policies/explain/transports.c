/* Why each transport does, or does not, carry the message. */
#include "engine/base/each.h"
#include "policies/explain/case.h"

#include "engine/lanes/scores.h"
#include "engine/selection/selector.h"

#include <string.h>

/* By name, since the part of a rendezvous that the peer performs has the peer's own interfaces. */
static bool is_on(const ux_endpoint_t *endpoint, unsigned lane, const ux_iface_t *iface)
{
    const ux_iface_t *own = lane != UX_NO_INDEX ? endpoint->lanes[lane].resource->iface : NULL;
    return own != NULL && strcmp(own->transport, iface->transport) == 0 &&
           strcmp(own->device, iface->device) == 0;
}

static bool lanes_use(const ux_candidate_t *candidate, const ux_iface_t *iface)
{
    for (unsigned i = 0; i < candidate->share_count; i++) {
        if (is_on(candidate->table->endpoint, candidate->shares[i].lane, iface)) {
            return true;
        }
    }
    return false;
}

static bool copies_with(const ux_contender_t *contender, const ux_iface_t *iface)
{
    const ux_selection_t *table = contender->candidate->table;
    const ux_endpoint_t *copier =
        table->endpoint->worker->copy_endpoints[table->select_param.buffer.type];
    if (contender->rule->copy == UX_NO_COPY || copier == NULL) {
        return false;
    }
    const unsigned lane =
        copier->first_lane[contender->rule->staging != UX_UNSTAGED ? UX_ROLE_RMA_BW : UX_ROLE_RMA];
    return is_on(copier, lane, iface);
}

/* Whether it carries the winner's data, copies them, or carries the control messages. */
static bool serves_winner(const ux_contender_t *winner, const ux_iface_t *iface)
{
    for (; winner != NULL; winner = winner->nested.count > 0 ? winner->nested.items : NULL) {
        const ux_endpoint_t *endpoint = winner->candidate->table->endpoint;
        const unsigned control = endpoint->first_lane[winner->rule->role];
        if (lanes_use(winner->candidate, iface) || copies_with(winner, iface) ||
            (winner->rule->shape == UX_SHAPE_HANDSHAKE && is_on(endpoint, control, iface))) {
            return true;
        }
    }
    return false;
}

/* How one protocol stands with an interface. The higher the merit, the further it got. */
typedef struct standing {
    ux_reason_t reason;
    unsigned merit;
} standing_t;

enum {
    UNRELATED,
    OF_ANOTHER_KIND,
    OUTRANKED,
    IN_THE_WAY,
    COMPETED
};

/* The interface's first lane in the rule's roles, or UX_NO_INDEX. */
static unsigned lane_on(const ux_probe_t *probe, const ux_iface_t *iface)
{
    const ux_endpoint_t *endpoint = probe->endpoint;
    const uint64_t more = probe->rule->striping ? endpoint->role_lanes[probe->rule->more_role] : 0;
    UX_FOR_EACH_BIT (lane, endpoint->role_lanes[probe->rule->role] | more) {
        if (is_on(endpoint, lane, iface)) {
            return lane;
        }
    }
    return UX_NO_INDEX;
}

/* A protocol that stripes weighs the lanes anew, for its own memory; any other takes the first. */
static const char *why_first(ux_arena_t *arena, const ux_probe_t *probe, unsigned first,
                             unsigned own)
{
    const ux_lane_t *lanes = probe->endpoint->lanes;
    if (own == UX_NO_INDEX) {
        return NULL;
    }
    const double wide = ux_recall_bandwidth(arena, probe, first);
    const double narrow = ux_recall_bandwidth(arena, probe, own);
    if (probe->rule->striping != 0 && ux_score_compare(wide, narrow) > 0) {
        return ux_format(arena, "UCX reckons it at %.0f MB/s for this memory, against %.0f",
                         wide / UX_MIB, narrow / UX_MIB);
    }
    if (probe->rule->striping != 0 && probe->behaviour->greedy_lanes &&
        ux_score_compare(wide, narrow) == 0) {
        return ux_format(arena, "UCX reckons both at %.0f MB/s", wide / UX_MIB);
    }
    const char *why = ux_explain_rank(arena, probe->endpoint, probe->rule->role,
                                      lanes[own].resource_index, lanes[first].resource_index);
    return why != NULL
               ? why
               : ux_format(arena, "UCX takes lanes in their order, here %.0f MB/s before %.0f",
                           wide / UX_MIB, narrow / UX_MIB);
}

static ux_reason_t passed_over(const ux_decision_t *subject, const ux_probe_t *probe,
                               const ux_candidate_t *candidate, const ux_iface_t *iface)
{
    static const char *const rails[] = {
        [UX_ROLE_AM] = "MAX_EAGER_RAILS", [UX_ROLE_RMA_BW] = "MAX_RMA_RAILS"};
    const ux_rule_t *rule = probe->rule;
    const unsigned first = candidate->shares[0].lane;
    const ux_iface_t *chosen = probe->endpoint->lanes[first].resource->iface;
    const char *why = why_first(subject->arena, probe, first, lane_on(probe, iface));
    const char *text =
        ux_format(subject->arena, "it has a lane, but %s/%s goes first%s%s", chosen->transport,
                  chosen->device, why != NULL ? ": " : "", why != NULL ? why : "");
    if (rule->striping != 0) {
        const bool rendezvous = candidate->table->select_param.op >= UX_OP_RNDV_SEND;
        text = ux_format(subject->arena, "%s (%s, %s)", text,
                         ux_quote(subject, rendezvous ? "MAX_RNDV_RAILS" : rails[rule->role]),
                         ux_quote(subject, "MULTI_LANE_MAX_RATIO"));
    }
    return (ux_reason_t){UX_CAUSE_COST, text};
}

static standing_t stand(const ux_decision_t *subject, const ux_trail_t *trail, size_t index)
{
    const ux_contender_t *contender = ux_trail_end(trail);
    const ux_selection_t *selection = trail->length > 1
                                          ? trail->steps[trail->length - 2]->nested.selection
                                          : subject->table->selection;
    const ux_uct_t *uct = subject->prediction->local.uct;
    const ux_iface_t *iface = &uct->ifaces[index];
    const ux_candidate_t *candidate = contender->candidate;
    if (contender->rule->shape != UX_SHAPE_TRANSFER ||
        !ux_iface_is_of_kind(uct, iface, contender->rule) ||
        (candidate == NULL && !contender->lacks_lane)) {
        return (standing_t){0};
    }
    if (candidate != NULL && lanes_use(candidate, iface)) {
        return (standing_t){contender->reason, contender->time >= 0 ? COMPETED : OF_ANOTHER_KIND};
    }
    const ux_probe_t probe =
        ux_probe_recall(candidate != NULL ? candidate->table : selection, contender->rule,
                        candidate != NULL ? candidate->fragment.type : UX_MEM_UNKNOWN);
    ux_reason_t reason = ux_iface_obstacle(subject, &probe, index);
    if (reason.text == NULL) {
        reason =
            candidate != NULL ? passed_over(subject, &probe, candidate, iface) : contender->reason;
    }
    const unsigned merit = reason.cause == UX_CAUSE_CAPABILITY ? OF_ANOTHER_KIND
                           : reason.cause == UX_CAUSE_COST     ? OUTRANKED
                                                               : IN_THE_WAY;
    return (standing_t){reason, merit};
}

/* The reason of the protocol with which the interface got furthest; of equals, the better one's. */
static void note_iface(const ux_decision_t *subject, const ux_trail_t *trails, size_t trail_count,
                       size_t index, ux_transport_notes_t *notes)
{
    const ux_iface_t *iface = &subject->prediction->local.uct->ifaces[index];
    standing_t best = {0};
    const ux_contender_t *source = NULL;
    for (size_t i = 0; i < trail_count; i++) {
        const standing_t standing = stand(subject, &trails[i], index);
        if (standing.merit > best.merit) {
            best = standing;
            source = ux_trail_end(&trails[i]);
        }
    }
    if (source == NULL) {
        const char *filtered =
            ux_worker_explain_iface(subject->arena, subject->prediction->local.worker, index);
        best.reason = filtered != NULL ? (ux_reason_t){UX_CAUSE_SETTING, filtered}
                                       : (ux_reason_t){UX_CAUSE_CAPABILITY,
                                                       "no protocol that is left can use it"};
    }
    const bool competed =
        source != NULL && source->candidate != NULL && lanes_use(source->candidate, iface);
    ux_notes_add(subject->arena, notes, iface->transport, iface->device,
                 competed ? source->protocol : NULL, best.reason);
}

static void note_absences(const ux_decision_t *subject, const char *transport,
                          ux_transport_notes_t *notes)
{
    const ux_uct_t *uct = subject->prediction->local.uct;
    UX_FOR_EACH (absence, uct->absences, uct->absence_count) {
        if (transport == NULL || strcmp(absence->transport, transport) == 0) {
            ux_notes_add(subject->arena, notes, absence->transport, NULL, NULL,
                         ux_absence_reason(absence));
        }
    }
}

ux_transport_notes_t ux_note_transports(const ux_decision_t *subject,
                                        const ux_explanation_t *explanation)
{
    const ux_uct_t *uct = subject->prediction->local.uct;
    size_t count;
    const ux_trail_t *trails = ux_explain_trails(subject->arena, explanation, "*", &count);
    ux_transport_notes_t notes = {0};
    for (size_t i = 0; i < uct->iface_count; i++) {
        const ux_iface_t *iface = &uct->ifaces[i];
        if (serves_winner(explanation->winner, iface)) {
            ux_notes_add(subject->arena, &notes, iface->transport, iface->device, NULL,
                         (ux_reason_t){0});
        } else {
            note_iface(subject, trails, count, i, &notes);
        }
    }
    note_absences(subject, NULL, &notes);
    return notes;
}

/* A protocol that lost on cost is told the bandwidth behind its estimate, and whose lanes won. */
static ux_reason_t with_rival(const ux_decision_t *subject, const ux_contender_t *contender,
                              const ux_iface_t *iface, standing_t standing)
{
    const ux_range_t *row = ux_table_find(subject->table, subject->size);
    if (standing.merit != COMPETED || contender->verdict != UX_SLOWER) {
        return standing.reason;
    }
    const ux_candidate_t *candidate = contender->candidate;
    const ux_probe_t probe =
        ux_probe_recall(candidate->table, contender->rule, candidate->fragment.type);
    const unsigned lane = lane_on(&probe, iface);
    if (lane != UX_NO_INDEX) {
        standing.reason.text =
            ux_format(subject->arena, "%s; it reckons this lane at %.0f MB/s", standing.reason.text,
                      ux_recall_bandwidth(subject->arena, &probe, lane) / UX_MIB);
    }
    if (row != NULL && row->lanes.count > 0) {
        standing.reason.text =
            ux_format(subject->arena, "%s; the winner is on %s/%s", standing.reason.text,
                      row->lanes.items[0].transport, row->lanes.items[0].device);
    }
    return standing.reason;
}

ux_transport_notes_t ux_explain_transport(ux_arena_t *arena, const ux_scenario_t *scenario,
                                          const ux_prediction_t *prediction,
                                          const ux_explanation_t *explanation,
                                          const char *transport)
{
    const ux_decision_t subject = {arena, scenario, prediction, explanation->table,
                                   explanation->size};
    const ux_uct_t *uct = prediction->local.uct;
    size_t count;
    const ux_trail_t *trails = ux_explain_trails(arena, explanation, "*", &count);
    const char *fallback = ux_fallback_fact(&subject);
    ux_transport_notes_t notes = {0};
    /* Where it competed, the estimate decided, whatever keeps other protocols off it. */
    for (size_t turn = 0; turn < 2 * count; turn++) {
        const ux_trail_t *trail = &trails[turn % count];
        const ux_contender_t *contender = ux_trail_end(trail);
        for (size_t index = 0; index < uct->iface_count; index++) {
            const ux_iface_t *iface = &uct->ifaces[index];
            const standing_t standing = strcmp(iface->transport, transport) == 0
                                            ? stand(&subject, trail, index)
                                            : (standing_t){0};
            if (standing.merit != UNRELATED && (standing.merit == COMPETED) == (turn < count)) {
                const bool used = standing.merit == COMPETED && contender->verdict == UX_SELECTED;
                ux_notes_add(arena, &notes, transport, iface->device, contender->protocol,
                             used ? (ux_reason_t){0}
                                  : with_rival(&subject, contender, iface, standing));
            }
        }
        if (turn + 1 == count && fallback != NULL && strcmp(transport, "cuda_ipc") == 0) {
            ux_notes_add(arena, &notes, transport, "cuda", "every protocol",
                         (ux_reason_t){UX_CAUSE_RELEASE, fallback});
        }
    }
    note_absences(&subject, transport, &notes);
    return notes;
}
