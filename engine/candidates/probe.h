/* Tries each rule against a select_param. */
#ifndef UX_CANDIDATES_PROBE_H
#define UX_CANDIDATES_PROBE_H

#include "engine/candidates/candidate.h"

/* What probes need from the stage after them: rendezvous is costed from nested tables. */
typedef struct ux_nesting {
    const ux_selection_t *(*select)(struct ux_nesting *nesting, const ux_rkey_t *key,
                                    const ux_select_param_t *select_param);
    /* The key that the peer would unpack for local memory that these domains of its own reach. */
    const ux_rkey_t *(*key_for)(struct ux_nesting *nesting, uint64_t mds, ux_memory_t memory,
                                bool apart);
    /* From a device to each lane's, as lossy as in a key. */
    const ux_distance_t *(*distances)(struct ux_nesting *nesting, unsigned sys_dev);
    bool lacks_bus_id;    /* UCX has had to order a NIC that is on no bus, and aborts at that */
    bool overruns;        /* a candidate has had more ranges than UCX has room for */
    unsigned turn_period; /* a GPU whose rank is greater by this would have got the same NICs */
} ux_nesting_t;

enum {
    UX_NEVER_REPEATS = UX_NO_DEVICE + 1 /* a period beyond every rank */
};

/* The shortest period that is a multiple of both. */
static inline unsigned ux_common_period(unsigned a, unsigned b)
{
    unsigned common = a;
    while (common % b != 0 && common < UX_NEVER_REPEATS) {
        common += a;
    }
    return UX_MIN(common, UX_NEVER_REPEATS);
}

/* One rule being tried. */
typedef struct ux_probe {
    ux_arena_t *arena;
    ux_nesting_t *nesting;
    ux_selection_t *selection;
    const ux_endpoint_t *endpoint;
    const ux_worker_t *worker;
    const ux_rulebook_t *book;
    const ux_behaviour_t *behaviour;
    const ux_rkey_t *key;
    ux_select_param_t select_param;

    const ux_rule_t *rule;
    ux_memory_t fragment; /* of type UX_MEM_UNKNOWN unless the rule stages */
    ux_memory_t exposed;  /* the local memory that a lane touches; unknown if UCX copies it */
    uint64_t min_length, max_length;
    double overhead; /* the rule's own, in seconds */
} ux_probe_t;

/* Fills in the candidates and refusals of a selection whose first four fields are set. */
void ux_probe_rules(ux_arena_t *arena, ux_nesting_t *nesting, ux_selection_t *selection);

/* The probe that a finished selection made of a rule, so that a check can be asked about a lane. */
ux_probe_t ux_probe_recall(const ux_selection_t *selection, const ux_rule_t *rule,
                           ux_mem_type_t fragment_type);

/* The rest is for the shapes. */

/* A new candidate of the probe's rule, with the rule's threshold and priority. */
ux_candidate_t *ux_admit(const ux_probe_t *probe, ux_perf_t perf);
ux_refusal_t *ux_refuse(const ux_probe_t *probe, const ux_condition_t *condition);

static inline bool ux_rule_has(const ux_probe_t *probe, uint32_t flags)
{
    return (probe->rule->flags & flags) != 0;
}

static inline bool ux_probe_is_steered(const ux_probe_t *probe, ux_op_t op)
{
    return probe->select_param.op == op && probe->key != NULL &&
           ux_is_steered(probe->endpoint, &probe->select_param, probe->key->mem_type);
}

static inline bool ux_asked_with(const ux_probe_t *probe, unsigned flags)
{
    return (probe->select_param.flags & flags) != 0;
}

void ux_probe_transfer(const ux_probe_t *probe);
void ux_probe_ack(const ux_probe_t *probe);
void ux_probe_handshake(const ux_probe_t *probe);
void ux_probe_delegate(const ux_probe_t *probe);
void ux_probe_pipeline(const ux_probe_t *probe);

#endif
