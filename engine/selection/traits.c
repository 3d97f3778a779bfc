#include "engine/selection/traits.h"

#include "engine/base/each.h"
#include "engine/selection/describe.h"
#include "engine/selection/selection.h"

enum {
    HERE = UX_TRAIT_LOCAL_PROGRESS_COPY,
    THERE = UX_TRAIT_REMOTE_PROGRESS_COPY,
    ATOMICS = 1 << UX_OP_AMO_POST | 1 << UX_OP_AMO_FETCH | 1 << UX_OP_AMO_CSWAP
};

/* One end of a transfer, at some step of it. */
typedef struct end {
    const ux_transfer_side_t *side; /* NULL where only UCX's estimate is followed */
    ux_select_param_t select_param; /* what it selects by, apart from the operation */
    unsigned type; /* of the memory that the step touches: its buffer, or a fragment */
} end_t;

static unsigned copies_of(const ux_candidate_t *candidate, ux_size_range_t sizes, end_t here,
                          end_t there);

/* The copies of what the peer runs, as seen from this side. Perils travel with the copies. */
static unsigned change_sides(unsigned copies)
{
    return (copies & HERE ? THERE : 0) | (copies & THERE ? HERE : 0) |
           (copies & ~(unsigned)(HERE | THERE));
}

/* A transport such as cuda_ipc moves data with the GPU driver's own copy calls. */
static bool lanes_copy(const ux_candidate_t *candidate)
{
    for (unsigned i = 0; i < candidate->share_count; i++) {
        const ux_resource_t *resource =
            candidate->table->endpoint->lanes[candidate->shares[i].lane].resource;
        const ux_md_t *md = resource->md_attr;
        const uint32_t types = md->reg_types | md->access_types;
        if ((md->flags & UX_MD_MEMTYPE_COPY) || resource->iface->device_type == UX_DEVICE_ACC ||
            (types != 0 && !(types & UX_BIT(UX_MEM_HOST)))) {
            return true;
        }
    }
    return false;
}

/* A lane that needs no registration is chosen without regard to the memory of the fragment. */
static bool lanes_miss(const ux_candidate_t *candidate, unsigned type)
{
    bool missed = false;
    for (unsigned i = 0; i < candidate->share_count; i++) {
        const ux_md_t *md =
            candidate->table->endpoint->lanes[candidate->shares[i].lane].resource->md_attr;
        missed |=
            !(md->flags & UX_MD_REG_DMABUF) && !((md->reg_types | md->access_types) & UX_BIT(type));
    }
    return missed && !ux_cpu_can_access(type);
}

/* What the far end of a lane does to these operations, if they are fenced and touch such memory. */
static unsigned lane_perils(const ux_endpoint_t *endpoint, unsigned index, uint32_t ops,
                            uint32_t fenced_types)
{
    const ux_lane_t *lane = &endpoint->lanes[index];
    const ux_quirks_t *far = &ux_far_iface(endpoint, lane)->quirks;
    const bool shifted =
        lane->resource->iface->quirks.fences && (far->shifted_types & fenced_types);
    return (shifted ? UX_PERIL_SHIFTED : 0) | (far->refused_ops & ops ? UX_PERIL_REFUSED : 0);
}

bool ux_has_perilous_lane(const ux_endpoint_t *endpoint)
{
    unsigned perils = 0;
    UX_FOR_EACH_BIT (lane,
                     endpoint->role_lanes[UX_ROLE_RMA] | endpoint->role_lanes[UX_ROLE_RMA_BW]) {
        perils |= lane_perils(endpoint, lane, UX_ANY_OP, UX_ANY_MEM);
    }
    return perils != 0;
}

/* A lane that takes no key goes by the address, and nothing tells it what memory is there. */
static bool reads_blindly(const ux_candidate_t *candidate, unsigned lane, unsigned far_type)
{
    const ux_md_t *md = candidate->table->endpoint->lanes[lane].resource->md_attr;
    return candidate->rule->uct_op == UX_UCT_GET_ZCOPY && !(md->flags & UX_MD_NEED_RKEY) &&
           !((md->reg_types | md->access_types) & UX_BIT(far_type)) &&
           !ux_cpu_can_access(far_type) && candidate->table->select_param.op == UX_OP_RNDV_RECV;
}

static unsigned access_perils(const ux_candidate_t *candidate, unsigned far_type)
{
    /* Only a write that ends with a fence makes the next one take the key for atomics. */
    const bool fenced = candidate->rule->uct_op == UX_UCT_PUT_ZCOPY &&
                        candidate->table->select_param.op == UX_OP_RNDV_SEND &&
                        ux_put_order(candidate) == UX_PUT_FENCED;
    unsigned perils = 0;
    for (unsigned i = 0; i < candidate->share_count; i++) {
        const unsigned lane = candidate->shares[i].lane;
        perils |= lane_perils(candidate->table->endpoint, lane, UX_BIT(candidate->rule->uct_op),
                              fenced ? UX_BIT(far_type) : 0);
        perils |= reads_blindly(candidate, lane, far_type) ? UX_PERIL_MISTAKEN : 0;
    }
    return perils;
}

/* ucp_proto_rndv_rtr_mtype_pack: it packs the key of the domain that should have allocated. */
static bool offers_absent_key(const ux_candidate_t *handshake)
{
    const ux_worker_t *worker = handshake->table->endpoint->worker;
    const ux_mem_type_t type = handshake->fragment.type;
    const ux_allocator_t *allocator = &worker->allocators[type];
    return allocator->overtaken &&
           (handshake->offered_mds & ~worker->reg_mds[type] & UX_BIT(allocator->md));
}

static unsigned transfer_copies(const ux_candidate_t *candidate, unsigned local, unsigned remote)
{
    const ux_rule_t *rule = candidate->rule;
    const bool replies = (rule->flags & UX_RULE_COPIES_REPLY) &&
                         !ux_cpu_can_access(candidate->table->select_param.reply.type);
    /* An atomic reads its operand inside the caller's own call, even if it then has to wait. */
    const bool packs =
        rule->copy != UX_NO_COPY && !(rule->ops & ATOMICS) && !ux_cpu_can_access(local);
    /* The peer's CPU applies an emulated atomic in place, whatever the memory. */
    const bool unpacks = !(rule->flags & UX_RULE_REMOTE_ACCESS) && !(rule->ops & ATOMICS) &&
                         !ux_cpu_can_access(remote);
    return (packs || replies || lanes_copy(candidate) ? HERE : 0) | (unpacks ? THERE : 0);
}

static unsigned table_copies(const ux_selection_t *table, ux_size_range_t sizes, end_t here,
                             end_t there)
{
    unsigned copies = 0;
    for (size_t i = 0; i < table->choice_count; i++) {
        const ux_winner_range_t *choice = &table->choices[i];
        const ux_size_range_t shared = {UX_MAX(sizes.min, choice->min),
                                        UX_MIN(sizes.max, choice->max)};
        copies |= shared.min <= shared.max ? copies_of(choice->winner, shared, here, there) : 0;
    }
    return copies;
}

/* ucp_proto_request_pack_rkey: if one domain fails, the handshake goes with no key at all. */
static bool fails_to_pack(const ux_candidate_t *handshake, end_t here)
{
    return handshake->rule->staging == UX_UNSTAGED &&
           handshake->table->select_param.datatype == UX_DATATYPE_CONTIG &&
           (handshake->offered_mds &
            ux_worker_failing_mds(here.side->endpoint->worker, &here.side->buffer));
}

/* ucp_proto_rndv_send_reply: the table that the peer answers a handshake from. */
static const ux_selection_t *answer_to(const ux_candidate_t *handshake, end_t here, end_t there)
{
    const ux_worker_t *worker = here.side->endpoint->worker;
    ux_buffer_t offered = here.side->buffer;
    uint64_t holders = 0;
    const bool staged = handshake->rule->staging != UX_UNSTAGED;
    if (staged) {
        const ux_memory_t fragment = handshake->fragment;
        const unsigned source = worker->allocators[fragment.type].md;
        offered = here.side->allocations[fragment.type];
        offered.sys_dev = fragment.sys_dev;
        holders = source != UX_NO_INDEX ? UX_BIT(source) : 0;
    }
    holders |=
        ux_worker_registering_mds(worker, &offered) & ~ux_worker_vain_mds(worker, offered.type);
    ux_rkey_t key;
    ux_rkey_of_handshake(there.side->endpoint, &offered, handshake->offered_mds & holders, staged,
                         &key);
    there.select_param.op = handshake->rule->nested_op;
    const bool keyed = handshake->table->select_param.datatype == UX_DATATYPE_CONTIG &&
                       !fails_to_pack(handshake, here);
    return ux_select(there.side->selector, keyed ? &key : NULL, &there.select_param);
}

/* A receiver that asks for the data instead never uses the sender's key. */
static bool reads(const ux_selection_t *answer, ux_size_range_t sizes)
{
    bool found = false;
    UX_FOR_EACH (choice, answer->choices, answer->choice_count) {
        const uint64_t size = UX_MAX(sizes.min, choice->min);
        found |= size <= UX_MIN(sizes.max, choice->max) &&
                 ux_candidate_carrier(choice->winner, size)->rule->uct_op == UX_UCT_GET_ZCOPY;
    }
    return found;
}

/* ucp_rkey_packed_copy: the receiver measures a key by its own domain of the sender's number. */
static bool truncates_key(const ux_worker_t *receiver, const ux_resource_t *source)
{
    return source->md >= receiver->domain_count ||
           receiver->domains[source->md].attr->rkey_size < source->md_attr->rkey_size;
}

/*
 * ucp_tag_offload_unexp_rndv: a rendezvous that the NIC cannot match falls to the receiver's
 * software, which gets the key of that one NIC and takes the sender's buffer for host memory.
 */
static unsigned unmatched_copies(const ux_candidate_t *offload, ux_size_range_t sizes, end_t here,
                                 end_t there)
{
    const ux_lane_t *lane = &here.side->endpoint->lanes[offload->shares[0].lane];
    const ux_buffer_t assumed = {.type = UX_MEM_HOST, .sys_dev = UX_NO_DEVICE};
    ux_rkey_t key;
    ux_rkey_of_handshake(there.side->endpoint, &assumed, UX_BIT(lane->resource->md), false, &key);
    ux_select_param_t select_param = there.select_param;
    select_param.op = UX_OP_RNDV_RECV;
    const ux_selection_t *answer = ux_select(there.side->selector, &key, &select_param);
    const bool truncated =
        truncates_key(there.side->endpoint->worker, lane->resource) && reads(answer, sizes);
    return (truncated ? UX_PERIL_TRUNCATED : 0) |
           change_sides(table_copies(answer, sizes, there, here));
}

static unsigned copies_of(const ux_candidate_t *candidate, ux_size_range_t sizes, end_t here,
                          end_t there)
{
    if (sizes.max == 0) {
        return 0;
    }
    const bool staged = candidate->rule->staging != UX_UNSTAGED;
    const bool followed = here.side != NULL && there.side != NULL;
    if (followed && ux_is_placeholder(candidate)) {
        return UX_PERIL_UNANSWERED;
    }
    const unsigned own = staged ? HERE : 0;
    here.type = staged ? candidate->fragment.type : here.type;
    if (candidate->rule->uct_op == UX_UCT_RNDV_ZCOPY && followed) {
        return unmatched_copies(candidate, sizes, here, there);
    }
    if (candidate->nested == NULL) {
        const bool moves = candidate->rule->shape == UX_SHAPE_TRANSFER;
        const bool keyless = followed && (candidate->rule->flags & UX_RULE_OTHER_MAPPING) &&
                             (candidate->table->select_param.flags & UX_FLAG_FRAGMENT);
        return moves ? own | transfer_copies(candidate, here.type, there.type) |
                           (keyless ? UX_PERIL_KEYLESS : 0) |
                           (followed ? access_perils(candidate, there.type) : 0) |
                           (staged && lanes_miss(candidate, here.type) ? UX_PERIL_MISPLACED : 0)
                     : 0;
    }
    const ux_candidate_t *inner = ux_candidate_inner(candidate, sizes.min);
    if (candidate->rule->shape == UX_SHAPE_PIPELINE) {
        there.select_param.flags |= UX_FLAG_MULTI;
        /* A pipeline that wraps a whole table selects again for its last, shorter fragment. */
        const ux_size_range_t fragments = {1, candidate->fragment_size};
        return candidate->inner != NULL ? copies_of(inner, fragments, here, there)
                                        : table_copies(candidate->nested, fragments, here, there);
    }
    if (candidate->rule->shape == UX_SHAPE_DELEGATE) {
        return copies_of(inner, sizes, here, there);
    }
    return own | (staged && offers_absent_key(candidate) ? UX_PERIL_OVERTAKEN : 0) |
           (followed && fails_to_pack(candidate, here) ? UX_PERIL_UNPACKABLE : 0) |
           change_sides(!followed
                            ? copies_of(inner, sizes, there, here)
                            : table_copies(answer_to(candidate, here, there), sizes, there, here));
}

static unsigned kind_of(const ux_candidate_t *candidate, uint64_t size)
{
    const ux_rule_t *rule = candidate->rule;
    unsigned traits = rule->traits | (rule->staging != UX_UNSTAGED ? UX_TRAIT_STAGED : 0);
    if (candidate->nested != NULL) {
        traits |= kind_of(ux_candidate_inner(candidate, size), ux_inner_size(candidate, size));
    }
    return traits & UX_TRAIT_STAGED ? traits & ~(unsigned)UX_TRAIT_ZERO_COPY : traits;
}

unsigned ux_candidate_traits(const ux_candidate_t *candidate, uint64_t size,
                             ux_mem_type_t remote_mem)
{
    const ux_flat_perf_t *flat_perf = &candidate->flat_perf;
    const ux_size_range_t sizes = {
        size, flat_perf->count > 0 ? flat_perf->items[flat_perf->count - 1].max : size};
    return kind_of(candidate, size) |
           (copies_of(candidate, sizes, (end_t){.type = candidate->table->select_param.buffer.type},
                      (end_t){.type = remote_mem}) &
            (HERE | THERE));
}

bool ux_may_stage(const ux_selection_t *table)
{
    for (size_t i = 0; i < table->choice_count; i++) {
        const ux_candidate_t *winner = table->choices[i].winner;
        if ((kind_of(winner, table->choices[i].min) & UX_TRAIT_STAGED) ||
            (winner->nested != NULL && ux_may_stage(winner->nested))) {
            return true;
        }
    }
    return false;
}

void ux_follow_rendezvous(const ux_selection_t *table, const ux_transfer_side_t *local,
                          const ux_transfer_side_t *remote, ux_range_t *row)
{
    const ux_buffer_t *theirs = &remote->buffer;
    end_t here = {local, table->select_param, table->select_param.buffer.type};
    end_t there = {remote,
                   {.segments = 1, .buffer = {theirs->type, theirs->sys_dev, theirs->flags}},
                   theirs->type};
    here.select_param.flags &= UX_FLAG_FAST_COMPLETION | UX_FLAG_MULTI;
    if (table->select_param.op == UX_OP_TAG_SEND || table->select_param.op == UX_OP_TAG_SEND_SYNC) {
        here.select_param.flags |= UX_FLAG_STEERED;
        there.select_param.flags |= UX_FLAG_STEERED;
    }
    const unsigned found = table_copies(table, (ux_size_range_t){row->min, row->max}, here, there);
    row->traits = (row->traits & ~(unsigned)(HERE | THERE)) | (found & (HERE | THERE));
    row->perils = found & ~(unsigned)(HERE | THERE);
}
