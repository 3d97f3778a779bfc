/* What the parts of an explanation share. */
#ifndef UX_EXPLAIN_CASE_H
#define UX_EXPLAIN_CASE_H

#include "engine/candidates/link.h"
#include "engine/selection/describe.h"
#include "policies/explain/explain.h"

typedef struct ux_decision {
    ux_arena_t *arena;
    const ux_scenario_t *scenario;
    const ux_prediction_t *prediction;
    const ux_table_t *table;
    uint64_t size;
} ux_decision_t;

/* lineup.c */

ux_lineup_t ux_line_up(const ux_decision_t *subject);

static inline const ux_contender_t *ux_trail_end(const ux_trail_t *trail)
{
    return trail->steps[trail->length - 1];
}

/* refusal.c */

/* Sets the reason, condition and roots of a contender that was not admitted. */
void ux_explain_refusal(const ux_decision_t *subject, const ux_selection_t *selection,
                        const ux_refusal_t *refusal, ux_contender_t *contender);

/* What keeps the probe's rule off interface `index` of the process; no text if nothing does. */
ux_reason_t ux_iface_obstacle(const ux_decision_t *subject, const ux_probe_t *probe, size_t index);

/* Whether it has the operation that the rule needs, for any peer and memory. */
bool ux_iface_is_of_kind(const ux_uct_t *uct, const ux_iface_t *iface, const ux_rule_t *rule);

/* "UCX_NAME=value" */
const char *ux_quote(const ux_decision_t *subject, const char *setting);

/* notes.c */

/* Devices of one transport with one reason share a note. `device` may be NULL. */
void ux_notes_add(ux_arena_t *arena, ux_transport_notes_t *notes, const char *transport,
                  const char *device, const char *protocol, ux_reason_t reason);

/* Puts first what a user can act on, and otherwise keeps the order. */
void ux_notes_rank(ux_transport_notes_t *notes);

ux_reason_t ux_absence_reason(const ux_absence_t *absence);

/* transports.c */

ux_transport_notes_t ux_note_transports(const ux_decision_t *subject,
                                        const ux_explanation_t *explanation);

/* facts.c: the hardware facts and settings behind what a transport reports. */

/* The fact behind a lane's failure to meet a need; no text if the need says it all. */
ux_reason_t ux_lane_fact(const ux_decision_t *subject, const ux_probe_t *probe, unsigned index,
                         ux_need_t need);

/* The reason that an interface has no lane, with the setting that would give it one. */
ux_reason_t ux_role_fact(const ux_decision_t *subject, const ux_iface_t *iface, ux_reason_t reason);

/* The same for a rule's own condition. */
ux_reason_t ux_condition_fact(const ux_decision_t *subject, const ux_condition_t *condition);

/* Whether an interface is of a kind that can move this memory to this peer. */
bool ux_iface_suits(const ux_decision_t *subject, const ux_iface_t *iface, unsigned mem_type);

/* The transport that would usually give zero-copy here. */
const char *ux_usual_transport(const ux_decision_t *subject);

/* These are NULL when there is nothing to say. */
const char *ux_distance_fact(const ux_decision_t *subject);
const char *ux_fallback_fact(const ux_decision_t *subject);
const char *ux_detection_fact(const ux_decision_t *subject);

#endif
