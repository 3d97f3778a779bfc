/* A cost model turns what a protocol does into a perf. Its inputs are plain numbers. */
#ifndef UX_COST_MODEL_H
#define UX_COST_MODEL_H

#include "engine/base/arena.h"
#include "engine/cost/envelope.h"

/* What one operation costs on a transport, apart from its bytes. */
typedef struct ux_hop {
    double before_send, after_send, receive;
    double latency;
} ux_hop_t;

/* One lane, or several taken together. */
typedef struct ux_tl_perf {
    ux_hop_t hop;
    double distance; /* the latency between the device and the buffers at both ends */
    double bandwidth;
    uint64_t min_length, max_fragment;
} ux_tl_perf_t;

typedef enum ux_copy_kind {
    UX_COPY_NONE,
    UX_COPY_IMPOSSIBLE,
    UX_COPY_BY_CPU,   /* the CPU is busy until it ends */
    UX_COPY_BY_DEVICE /* it overlaps other work */
} ux_copy_kind_t;

typedef struct ux_copy {
    ux_copy_kind_t kind;
    ux_hop_t hop;
    double bandwidth;
    ux_line_t registration;
} ux_copy_t;

typedef struct ux_registration {
    bool needed;
    ux_line_t time;
} ux_registration_t;

/* Moving a message over a link. */
typedef struct ux_transfer {
    ux_tl_perf_t link;
    uint64_t max_length;
    uint64_t header;
    bool fragments;       /* a message may take several operations */
    bool empty_only;      /* nothing can read the buffer */
    bool zero_copy;       /* the transport reads the buffer itself */
    bool round_trip;      /* it ends with a response */
    bool fast_completion; /* only the time until the buffer is free counts */
    bool awaits_ack;      /* freeing the buffer takes a second latency */
    bool receiver_works;  /* the peer's time counts */
    bool receiver_registers;
    ux_registration_t registration;
    ux_copy_t send_copy, receive_copy;
} ux_transfer_t;

/* A control message after which the peer runs a protocol of its own. */
typedef struct ux_handshake {
    ux_hop_t hop;
    double overhead; /* paid on each side */
    ux_registration_t registration;
    ux_copy_t unpack;
    double bias; /* the fraction taken off the time */
    uint64_t min_length, max_length;
} ux_handshake_t;

/* One named part of an estimate, in seconds. */
typedef struct ux_cost_term {
    const char *name;
    double time;
} ux_cost_term_t;

typedef struct ux_cost_model {
    ux_sampling_t sampling;
    /* A nested table is wrapped whole, as its winners; otherwise each candidate is wrapped. */
    bool wraps_winners;
    size_t range_room; /* how many ranges UCX can hold of one candidate; 0 for any number */

    /* These three return a perf of no ranges if no size is possible. */
    ux_perf_t (*transfer)(ux_arena_t *arena, const ux_transfer_t *transfer);
    ux_perf_t (*handshake)(ux_arena_t *arena, const ux_handshake_t *handshake,
                           const ux_perf_t *peer);
    /* Messages longer than the last range of `fragment`, sent as a stream of those. */
    ux_perf_t (*pipeline)(ux_arena_t *arena, const ux_perf_t *fragment, const ux_hop_t *ack,
                          double fragment_overhead);
    /* Adds the sender's `overhead` and a final message, which may be NULL. Consumes `perf`. */
    ux_perf_t (*finish)(ux_arena_t *arena, ux_perf_t perf, const ux_hop_t *ack, double overhead);
    /* `streaming` asks for the time per message of a long run, rather than that of a lone one. */
    ux_flat_perf_t (*flatten)(ux_arena_t *arena, const ux_perf_t *perf, bool streaming);
    /* Splits a lone message's time into at most UX_MAX_LINES terms, and returns how many. */
    size_t (*terms)(const ux_perf_range_t *range, double size, ux_cost_term_t *terms);
} ux_cost_model_t;

/* Keeps the time of each resource apart: CPUs, transports, copy engines and latency. */
extern const ux_cost_model_t ux_factor_model;

/* Keeps three totals, for a lone message, a stream and the CPU, and overlaps whole stages. */
extern const ux_cost_model_t ux_stage_model;

/* The same, but an empty message costs like any other, and a final message overlaps nothing. */
extern const ux_cost_model_t ux_plain_stage_model;

#endif
