/* One table in the making: the select_param, and each rule's candidates or refusal. */
#ifndef UX_CANDIDATES_CANDIDATE_H
#define UX_CANDIDATES_CANDIDATE_H

#include "engine/candidates/rule.h"
#include "engine/rkey/rkey.h"

/* Flags of a select_param that no caller passes. */
enum {
    UX_FLAG_FRAGMENT = 1 << UX_FLAG_COUNT,
    UX_FLAG_NO_IMMEDIATE = UX_FLAG_FRAGMENT << 1,
    UX_FLAG_FORCE_IMMEDIATE = UX_FLAG_FRAGMENT << 2,
    UX_FLAG_STEERED = UX_FLAG_FRAGMENT << 3 /* see ux_is_steered */
};

typedef struct ux_memory {
    uint8_t type; /* ux_mem_type_t */
    uint8_t sys_dev;
    uint8_t flags;
} ux_memory_t;

static inline bool ux_cpu_can_access(unsigned type)
{
    return type == UX_MEM_HOST || type == UX_MEM_ROCM_MANAGED || type == UX_MEM_ZE_HOST ||
           type == UX_MEM_ZE_MANAGED;
}

/* With the remote key, all that a table depends on. It has no padding, so it compares as bytes. */
typedef struct ux_select_param {
    uint8_t op;
    uint8_t flags;
    uint8_t datatype;
    uint8_t segments;
    ux_memory_t buffer;
    ux_memory_t reply;
} ux_select_param_t;

/*
 * Whether a table is part of a rendezvous that a setting steers, from GPU to GPU, through host
 * memory that both sides map. Models ucp_proto_rndv_shm_pipeline_force_scope.
 */
static inline bool ux_is_steered(const ux_endpoint_t *endpoint, const ux_select_param_t *param,
                                 unsigned remote_type)
{
    return (param->flags & UX_FLAG_STEERED) && endpoint->locality == UX_PEER_INTRA &&
           param->buffer.type == UX_MEM_CUDA &&
           remote_type == (param->op == UX_OP_RNDV_RECV ? UX_MEM_CUDA : UX_MEM_HOST);
}

/* A lane and its part of each message, in 65536ths. */
typedef struct ux_share {
    uint32_t lane;
    uint32_t weight;
} ux_share_t;

enum {
    UX_WHOLE_WEIGHT = 1 << 16
};

typedef struct ux_candidate {
    const ux_rule_t *rule;
    const struct ux_selection *table; /* the one that it competes in */
    ux_cfg_thresh_t cfg_thresh;
    unsigned cfg_priority;
    ux_perf_t perf;
    ux_flat_perf_t flat_perf;

    const ux_share_t *shares; /* in lane order; none for a wrapper */
    unsigned share_count;
    ux_memory_t fragment; /* where it stages, if its rule does */

    /* The inputs of its cost, as far as its shape has them. */
    const ux_transfer_t *transfer;
    const ux_handshake_t *handshake;

    /* A wrapper's nested table, and the candidate in it; NULL there means whichever wins. */
    const struct ux_selection *nested;
    const struct ux_candidate *inner;
    uint64_t fragment_size; /* of a pipeline */
    uint64_t offered_mds;   /* of a handshake: the domains whose keys it sends */
} ux_candidate_t;

typedef struct ux_refusal {
    const ux_rule_t *rule;
    const ux_condition_t *condition;
    unsigned lane;                     /* the one that came nearest, or UX_NO_INDEX */
    ux_mem_type_t fragment_type;       /* UX_MEM_UNKNOWN unless only this staging is refused */
    const struct ux_selection *nested; /* the table that had nothing to wrap, or NULL */
} ux_refusal_t;

/* A range of sizes and its winner. */
typedef struct ux_winner_range {
    uint64_t min, max;
    const ux_candidate_t *winner;
} ux_winner_range_t;

typedef struct ux_selection {
    const ux_endpoint_t *endpoint;
    const ux_rulebook_t *book;
    const ux_rkey_t *key; /* NULL for an operation that carries none */
    ux_select_param_t select_param;

    const ux_candidate_t **candidates;
    size_t candidate_count;
    ux_refusal_t *refusals; /* of the rules for this operation */
    size_t refusal_count;

    /* They cover all sizes, or there are none: UCX gives up on a table with an open size. */
    ux_winner_range_t *choices;
    size_t choice_count;
    ux_perf_t winners; /* the last unbroken run of real winners, if the model wraps those */
    bool lacks_bus_id; /* as in ux_nesting_t, by the time that this table was made */
    bool overruns;     /* likewise */
} ux_selection_t;

/* The winner's range that holds a size; NULL if UCX gave up on the table. */
static inline const ux_winner_range_t *ux_choice_at(const ux_selection_t *selection, uint64_t size)
{
    for (size_t i = 0; i < selection->choice_count; i++) {
        if (size <= selection->choices[i].max) {
            return &selection->choices[i];
        }
    }
    return NULL;
}

static inline bool ux_is_placeholder(const ux_candidate_t *candidate)
{
    return candidate->rule->shape == UX_SHAPE_PLACEHOLDER;
}

#endif
