/* One decision, explained from the candidates and refusals that it was made from. */
#ifndef UX_EXPLAIN_EXPLAIN_H
#define UX_EXPLAIN_EXPLAIN_H

#include "engine/base/reason.h"
#include "engine/cost/model.h"
#include "policies/predict.h"

typedef enum ux_verdict {
    UX_SELECTED,
    UX_SLOWER,
    UX_REFUSED
} ux_verdict_t;

/* Ends with NULL. */
extern const char *const ux_verdict_names[];

/* A transport on one or more devices, and what keeps it out. */
typedef struct ux_transport_note {
    const char *transport;
    const char **devices; /* none if the process lacks the transport */
    size_t device_count;
    const char *protocol; /* the one that the reason is about; may be NULL */
    ux_reason_t reason;   /* with no text if it is in use */
} ux_transport_note_t;

typedef struct ux_transport_notes {
    ux_transport_note_t *items;
    size_t count;
} ux_transport_notes_t;

/* The protocols of one table, the selected first, then by time, then the refused. */
typedef struct ux_lineup {
    const struct ux_selection *selection;
    struct ux_contender *items;
    size_t count;
} ux_lineup_t;

/* One protocol, at its best. A nested one is judged by the whole message that it would carry. */
typedef struct ux_contender {
    const struct ux_rule *rule;
    const char *protocol;
    ux_verdict_t verdict;
    ux_reason_t reason;
    const char *condition; /* the name of the one that failed; NULL unless refused */

    const struct ux_candidate *candidate; /* NULL if it was not admitted */
    ux_range_t row;                       /* what the table would say, if it takes the size */
    double time;                          /* UCX's estimate; negative if it does not */
    double penalty;     /* in that estimate; it makes the protocol a last resort, and is no time */
    double unpenalised; /* the estimate without it */
    bool whole_message; /* the time is that of the message asked about, not of a nested table */
    bool moves_data;    /* it is no wrapper */
    bool lacks_lane;    /* that is why it is refused */
    bool wins;
    uint64_t wins_min, wins_max; /* the nearest sizes at which it is selected */

    ux_transport_notes_t roots; /* for want of a lane, each transport that could have been one */
    ux_lineup_t nested;         /* what it would move the data with */
} ux_contender_t;

typedef struct ux_explanation {
    const ux_table_t *table;
    uint64_t size;
    const ux_contender_t *winner; /* NULL in a gap */
    ux_cost_term_t terms[UX_MAX_LINES];
    size_t term_count;
    double penalty;     /* in the first term; it ranks the winner last, and is no time */
    double unpenalised; /* the estimate without it */
    ux_lineup_t lineup;
    ux_transport_notes_t transports; /* every one that is modelled */
    const char **remarks;            /* facts that bear on the winner */
    size_t remark_count;
} ux_explanation_t;

/* `table` is one of the prediction's. */
const ux_explanation_t *ux_explain(ux_arena_t *arena, const ux_scenario_t *scenario,
                                   const ux_prediction_t *prediction, const ux_table_t *table,
                                   uint64_t size);

/* The same without the transports and the remarks, which take most of its time. */
ux_explanation_t *ux_explain_contest(ux_arena_t *arena, const ux_scenario_t *scenario,
                                     const ux_prediction_t *prediction, const ux_table_t *table,
                                     uint64_t size);

/* A protocol wherever it occurs, with the wrappers that lead to it. */
typedef struct ux_trail {
    const ux_contender_t **steps; /* outermost first */
    size_t length;
} ux_trail_t;

/* Of the protocols that match a glob; those that came nearest to winning are first. */
const ux_trail_t *ux_explain_trails(ux_arena_t *arena, const ux_explanation_t *explanation,
                                    const char *glob, size_t *count);

/* A transport's standing with each protocol that could use it. */
ux_transport_notes_t ux_explain_transport(ux_arena_t *arena, const ux_scenario_t *scenario,
                                          const ux_prediction_t *prediction,
                                          const ux_explanation_t *explanation,
                                          const char *transport);

/* Why the transfer is not zero-copy: the deepest causes, most telling first. None if it is. */
ux_transport_notes_t ux_explain_obstacles(ux_arena_t *arena, const ux_explanation_t *explanation);

/* One line for a finding: the winner, or the gap, and the most telling obstacle. */
const char *ux_explain_briefly(ux_arena_t *arena, const ux_explanation_t *explanation);

/* "rc_mlx5/mlx5_0:1 and 7 more" */
const char *ux_note_subject(ux_arena_t *arena, const ux_transport_note_t *note);

/* "tag/rndv > rndv/get/zcopy": the contender and the best that it wraps. */
const char *ux_contender_chain(ux_arena_t *arena, const ux_contender_t *contender);

/* Seconds, to three figures: "1.25 us". */
const char *ux_time_text(ux_arena_t *arena, double seconds);

#endif
