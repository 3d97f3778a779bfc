/*
 * The cost model that overlaps whole stages. A size belongs to the first range that ends at or
 * after it, and only the first range's `min` has a meaning: later ones may end out of order.
 */
#include "engine/cost/model.h"

typedef enum total {
    LONE,     /* one message, from start to end */
    STREAMED, /* per message, in a long run */
    CPU
} total_t;

enum {
    MAX_STAGES = 3,
    RANGE_ROOM = 24 /* UCP_PROTO_MAX_PERF_RANGES, which nothing checks */
};

/*
 * Appends the ranges of stages that run side by side: a stream goes at the slowest one's pace.
 * Models ucp_proto_init_parallel_stages.
 */
static void overlap(ux_arena_t *arena, ux_perf_t *perf, const ux_perf_range_t *stages, size_t count,
                    ux_perf_range_t sizes, double bias)
{
    ux_line_t lone = {0};
    ux_line_t cpu = {0};
    ux_line_t paces[MAX_STAGES + 1];
    for (size_t i = 0; i < count; i++) {
        lone = ux_line_add(lone, stages[i].lines[LONE]);
        cpu = ux_line_add(cpu, stages[i].lines[CPU]);
        paces[i] = stages[i].lines[STREAMED];
    }
    paces[count] = cpu;

    ux_envelope_range_t envelope[MAX_STAGES + 1];
    const size_t range_count = ux_envelope(paces, count + 1, sizes.min, sizes.max, UX_HIGHEST,
                                           UX_CROSS_AFTER_START, envelope);
    for (size_t i = 0; i < range_count; i++) {
        ux_perf_range_t *range = UX_APPEND(arena, perf->ranges, perf->count);
        range->min = sizes.min;
        range->max = envelope[i].max;
        range->lines[LONE] = ux_line_scale(lone, 1.0 - bias);
        range->lines[STREAMED] = ux_line_scale(paces[envelope[i].line], 1.0 - bias);
        range->lines[CPU] = cpu;
    }
}

/* Models ucp_proto_init_buffer_copy_time. */
static ux_line_t copy_time(const ux_copy_t *copy)
{
    if (copy->kind == UX_COPY_NONE) {
        return (ux_line_t){0};
    }
    const ux_hop_t *hop = &copy->hop;
    return (ux_line_t){hop->latency + hop->before_send + hop->after_send + hop->receive,
                       1.0 / copy->bandwidth};
}

/* Models ucp_proto_common_init_send_perf. */
static ux_perf_range_t send_stage(const ux_transfer_t *transfer, bool empty)
{
    ux_line_t time = transfer->registration.time;
    if (!transfer->zero_copy && !empty) {
        time = copy_time(&transfer->send_copy);
    }
    time.fixed += transfer->link.hop.before_send;
    const ux_line_t busy = {time.fixed + transfer->link.hop.after_send, time.slope};
    return (ux_perf_range_t){.lines = {[LONE] = time, [STREAMED] = busy, [CPU] = busy}};
}

/* Models ucp_proto_common_init_xfer_perf. */
static ux_perf_range_t wire_stage(const ux_transfer_t *transfer)
{
    const ux_tl_perf_t *link = &transfer->link;
    const bool unseen = transfer->fast_completion && !transfer->zero_copy;
    const ux_line_t bytes = {0, unseen ? 0 : 1.0 / link->bandwidth};
    ux_line_t lone = {link->hop.latency + link->distance, bytes.slope};
    if (transfer->round_trip || transfer->awaits_ack) {
        lone.fixed += link->hop.latency;
        lone.fixed += link->hop.after_send;
    }
    return (ux_perf_range_t){.lines = {[LONE] = lone, [STREAMED] = bytes}};
}

/* Models ucp_proto_common_init_recv_perf. */
static ux_perf_range_t receive_stage(const ux_transfer_t *transfer, bool empty)
{
    ux_line_t time = {0};
    if (transfer->receiver_works && !empty) {
        time = transfer->receiver_registers ? transfer->registration.time
                                            : copy_time(&transfer->receive_copy);
        time.fixed += transfer->link.hop.receive;
    }
    return (ux_perf_range_t){.lines = {[LONE] = time, [STREAMED] = time}};
}

/* Models ucp_proto_init_single_frag_ranges. */
static void add_fragment(ux_arena_t *arena, ux_perf_t *perf, const ux_transfer_t *transfer,
                         ux_perf_range_t sizes, bool empty)
{
    const ux_perf_range_t stages[] = {send_stage(transfer, empty), wire_stage(transfer),
                                      receive_stage(transfer, empty)};
    overlap(arena, perf, stages, UX_COUNT(stages), sizes, 0);
}

/*
 * Each fragment pays the fixed costs again, and a lone message also waits for its first one. Models
 * ucp_proto_common_add_ppln_range.
 */
static ux_perf_range_t repeat(const ux_perf_range_t *fragment, uint64_t max)
{
    const double size = (double)fragment->max;
    ux_perf_range_t stream = {.min = fragment->max + 1, .max = max};
    for (total_t total = LONE; total <= CPU; total++) {
        stream.lines[total] = fragment->lines[total];
        stream.lines[total].slope += fragment->lines[total].fixed / size;
    }
    const double start =
        ux_line_at(stream.lines[LONE], size) - ux_line_at(stream.lines[STREAMED], size);
    stream.lines[LONE] = ux_line_add(stream.lines[STREAMED], (ux_line_t){start, 0});
    return stream;
}

static uint64_t fragment_size(const ux_transfer_t *transfer)
{
    const uint64_t room = transfer->link.max_fragment - transfer->header;
    return UX_MIN(transfer->max_length, room);
}

/* Appends the ranges from `min` on. No range is left if the data cannot be copied. */
static ux_perf_t add_payload(ux_arena_t *arena, ux_perf_t perf, const ux_transfer_t *transfer,
                             uint64_t min)
{
    const bool receiver_copies = transfer->receiver_works && !transfer->receiver_registers;
    if (transfer->send_copy.kind == UX_COPY_IMPOSSIBLE ||
        (receiver_copies && transfer->receive_copy.kind == UX_COPY_IMPOSSIBLE)) {
        return (ux_perf_t){0};
    }
    const uint64_t max = fragment_size(transfer);
    add_fragment(arena, &perf, transfer, (ux_perf_range_t){.min = min, .max = max}, false);
    if (max < transfer->max_length && transfer->fragments) {
        const ux_perf_range_t stream = repeat(&perf.ranges[perf.count - 1], transfer->max_length);
        *UX_APPEND(arena, perf.ranges, perf.count) = stream;
    }
    perf.ranges[0].min = transfer->link.min_length;
    return perf;
}

/* An empty message is priced apart, and needs no access. Models ucp_proto_common_init_caps. */
static ux_perf_t transfer_perf(ux_arena_t *arena, const ux_transfer_t *transfer)
{
    ux_perf_t perf = {0};
    if (transfer->link.min_length == 0) {
        add_fragment(arena, &perf, transfer, (ux_perf_range_t){0}, true);
    }
    return fragment_size(transfer) == 0 || transfer->empty_only
               ? perf
               : add_payload(arena, perf, transfer, transfer->link.min_length);
}

static ux_perf_t plain_transfer_perf(ux_arena_t *arena, const ux_transfer_t *transfer)
{
    return transfer->empty_only ? (ux_perf_t){0} : add_payload(arena, (ux_perf_t){0}, transfer, 0);
}

/*
 * Overlaps one stage with each range of a perf, up to `sizes.max`, leaving out the ranges that end
 * before `first`. UCX starts each range one byte before the end of the one before, so after a range
 * that ends at 0 the start wraps around; thresholds depend on both.
 */
static ux_perf_t overlap_perf(ux_arena_t *arena, const ux_perf_range_t *stage,
                              const ux_perf_t *perf, uint64_t first, uint64_t last, double bias)
{
    ux_perf_t result = {0};
    ux_perf_range_t sizes = {.min = perf->ranges[0].min};
    for (size_t i = 0; i < perf->count; i++) {
        sizes.max = UX_MIN(perf->ranges[i].max, last);
        if (sizes.max >= first) {
            const ux_perf_range_t stages[] = {*stage, perf->ranges[i]};
            overlap(arena, &result, stages, UX_COUNT(stages), sizes, bias);
            sizes.min = sizes.max - 1;
        }
        if (perf->ranges[i].max >= last) {
            break;
        }
    }
    return result;
}

/* Models ucp_proto_rndv_ctrl_init. */
static ux_perf_t handshake_perf(ux_arena_t *arena, const ux_handshake_t *handshake,
                                const ux_perf_t *peer)
{
    const ux_hop_t *hop = &handshake->hop;
    const double message = (hop->before_send + hop->after_send) + (hop->receive + hop->latency) +
                           handshake->overhead * 2;
    const ux_line_t time =
        ux_line_add(ux_line_add(handshake->registration.time, (ux_line_t){message, 0}),
                    copy_time(&handshake->unpack));
    const ux_perf_range_t control = {.lines = {time, time, time}};
    const uint64_t first = UX_MAX(handshake->min_length, peer->ranges[0].min);
    const ux_perf_t perf =
        overlap_perf(arena, &control, peer, first, handshake->max_length, handshake->bias);
    if (perf.count > 0) {
        perf.ranges[0].min = first;
    }
    return perf;
}

static ux_perf_range_t ack_stage(const ux_hop_t *ack)
{
    const ux_hop_t hop = ack != NULL ? *ack : (ux_hop_t){0};
    const ux_line_t busy = {hop.before_send + hop.after_send, 0};
    const ux_line_t lone = {busy.fixed + (hop.receive + hop.latency), 0};
    return (ux_perf_range_t){.lines = {[LONE] = lone, [STREAMED] = busy, [CPU] = busy}};
}

/* Models ucp_proto_rndv_ack_init. */
static ux_perf_t overlap_ack(ux_arena_t *arena, ux_perf_t perf, const ux_hop_t *ack,
                             ux_line_t overhead)
{
    ux_perf_range_t stage = ack_stage(ack);
    for (total_t total = LONE; total <= CPU; total++) {
        stage.lines[total] = ux_line_add(stage.lines[total], overhead);
    }
    return overlap_perf(arena, &stage, &perf, 0, UX_SIZE_INF, 0);
}

/* The same, but it comes after the data even in a stream. */
static ux_perf_t append_ack(ux_arena_t *arena, ux_perf_t perf, const ux_hop_t *ack,
                            ux_line_t overhead)
{
    const ux_perf_range_t stage = ack_stage(ack);
    ux_perf_t sum = {ux_copy(arena, perf.ranges, perf.count * sizeof(*perf.ranges)), perf.count};
    for (ux_perf_range_t *range = sum.ranges; range < sum.ranges + sum.count; range++) {
        for (total_t total = LONE; total <= CPU; total++) {
            range->lines[total] =
                ux_line_add(ux_line_add(range->lines[total], stage.lines[total]), overhead);
        }
    }
    return sum;
}

static ux_perf_t finish_perf(ux_arena_t *arena, ux_perf_t perf, const ux_hop_t *ack,
                             double overhead)
{
    return overlap_ack(arena, perf, ack, (ux_line_t){overhead, 0});
}

static ux_perf_t plain_finish_perf(ux_arena_t *arena, ux_perf_t perf, const ux_hop_t *ack,
                                   double overhead)
{
    return append_ack(arena, perf, ack, (ux_line_t){overhead, 0});
}

/* Models ucp_proto_rndv_ppln_init. */
static ux_perf_t make_pipeline(ux_arena_t *arena, const ux_perf_t *fragment, const ux_hop_t *ack,
                               double fragment_overhead, typeof(overlap_ack) *add_ack)
{
    const ux_perf_range_t *last = &fragment->ranges[fragment->count - 1];
    ux_perf_range_t stream = repeat(last, UX_SIZE_INF);
    const ux_line_t overhead = {fragment_overhead, fragment_overhead / (double)last->max};
    return add_ack(arena, (ux_perf_t){&stream, 1}, ack, overhead);
}

static ux_perf_t pipeline_perf(ux_arena_t *arena, const ux_perf_t *fragment, const ux_hop_t *ack,
                               double fragment_overhead)
{
    return make_pipeline(arena, fragment, ack, fragment_overhead, overlap_ack);
}

static ux_perf_t plain_pipeline_perf(ux_arena_t *arena, const ux_perf_t *fragment,
                                     const ux_hop_t *ack, double fragment_overhead)
{
    return make_pipeline(arena, fragment, ack, fragment_overhead, append_ack);
}

/* Models ucp_proto_caps_range_find. */
static ux_flat_perf_t flatten(ux_arena_t *arena, const ux_perf_t *perf, bool streaming)
{
    ux_flat_range_t *flat_ranges = ux_alloc_uninit(arena, perf->count * sizeof(*flat_ranges));
    size_t count = 0;
    uint64_t next = perf->ranges[0].min;
    for (const ux_perf_range_t *range = perf->ranges; range < perf->ranges + perf->count; range++) {
        if (range->max < next) {
            continue;
        }
        const ux_line_t time = range->lines[streaming ? STREAMED : LONE];
        flat_ranges[count++] = (ux_flat_range_t){next, range->max, time, range};
        if (range->max == UX_SIZE_INF) {
            break;
        }
        next = range->max + 1;
    }
    return (ux_flat_perf_t){flat_ranges, count};
}

/* The CPU line is not a share of the total, so the total splits only by what it grows with. */
static size_t name_terms(const ux_perf_range_t *range, double size, ux_cost_term_t *terms)
{
    terms[0] = (ux_cost_term_t){"overheads and latency", range->lines[LONE].fixed};
    terms[1] = (ux_cost_term_t){"transfer and copies", range->lines[LONE].slope * size};
    return 2;
}

const ux_cost_model_t ux_stage_model = {
    .sampling = UX_CROSS_AFTER_START,
    .wraps_winners = true,
    .range_room = RANGE_ROOM,
    .transfer = transfer_perf,
    .handshake = handshake_perf,
    .pipeline = pipeline_perf,
    .finish = finish_perf,
    .flatten = flatten,
    .terms = name_terms,
};

const ux_cost_model_t ux_plain_stage_model = {
    .sampling = UX_CROSS_AFTER_START,
    .wraps_winners = true,
    .range_room = RANGE_ROOM,
    .transfer = plain_transfer_perf,
    .handshake = handshake_perf,
    .pipeline = plain_pipeline_perf,
    .finish = plain_finish_perf,
    .flatten = flatten,
    .terms = name_terms,
};
