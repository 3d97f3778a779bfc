#include "engine/selection/describe.h"

#include "engine/candidates/memory.h"
#include "engine/selection/phrase.h"
#include "engine/selection/traits.h"

static void say_description(ux_phrase_t *phrase, const ux_candidate_t *candidate, uint64_t size);

static const ux_lane_t *lane_of(const ux_candidate_t *candidate, unsigned share)
{
    return &candidate->table->endpoint->lanes[candidate->shares[share].lane];
}

static void say_inner(ux_phrase_t *phrase, const ux_candidate_t *candidate, uint64_t size)
{
    say_description(phrase, ux_candidate_inner(candidate, size), ux_inner_size(candidate, size));
}

/* ucp_proto_rndv_mtype_query_desc, with say_fragment. */
static void say_copier(ux_phrase_t *phrase, const ux_candidate_t *candidate)
{
    const ux_selection_t *table = candidate->table;
    const ux_resource_t *copier = ux_staging_copier(
        table->endpoint->worker, table->select_param.buffer.type, candidate->fragment.type);
    ux_say(phrase, copier->iface->transport);
}

static void say_fragment(ux_phrase_t *phrase, const ux_candidate_t *candidate)
{
    if (candidate->table->book->behaviour->models_fragments) {
        ux_say(phrase, ", frag ");
        ux_say(phrase, ux_mem_type_names[candidate->fragment.type]);
    }
}

static bool carries_ack(const ux_iface_t *iface)
{
    enum {
        ACK_SIZE = 17
    };
    return ((iface->caps & UX_CAP_AM_SHORT) && iface->am.max_short >= ACK_SIZE) ||
           ((iface->caps & UX_CAP_AM_BCOPY) && iface->am.max_bcopy >= ACK_SIZE);
}

/* Models ucp_proto_rndv_put_common_query. */
ux_put_order_t ux_put_order(const ux_candidate_t *candidate)
{
    const ux_rulebook_t *book = candidate->table->book;
    if (candidate->table->select_param.flags & UX_FLAG_FRAGMENT) {
        return UX_PUT_PLAIN;
    }
    bool flushed = book->always_flush;
    bool ordered = book->behaviour->knows_put_order;
    for (unsigned i = 0; i < candidate->share_count; i++) {
        const ux_iface_t *iface = lane_of(candidate, i)->resource->iface;
        flushed |= !carries_ack(iface);
        ordered &= (iface->caps & UX_CAP_PUT_AM_ORDER) != 0;
    }
    return flushed ? UX_PUT_FLUSHED : ordered ? UX_PUT_PLAIN : UX_PUT_FENCED;
}

static void say_order(ux_phrase_t *phrase, const ux_candidate_t *candidate)
{
    static const char *const words[] = {
        [UX_PUT_PLAIN] = "", [UX_PUT_FENCED] = "fenced ", [UX_PUT_FLUSHED] = "flushed "};
    ux_say(phrase, words[ux_put_order(candidate)]);
}

/* ucp_proto_amo_query */
static void say_copy(ux_phrase_t *phrase, const char *verb, ux_memory_t memory)
{
    if (!ux_cpu_can_access(memory.type)) {
        ux_say(phrase, verb);
        ux_say(phrase, ux_mem_type_names[memory.type]);
        ux_say(phrase, ", ");
    }
}

/* The fields differ in their first letter: inner, copier, fragment, order, argument, reply. */
static void say_field(ux_phrase_t *phrase, char field, const ux_candidate_t *candidate,
                      uint64_t size)
{
    switch (field) {
    case 'i':
        say_inner(phrase, candidate, size);
        break;
    case 'c':
        say_copier(phrase, candidate);
        break;
    case 'f':
        say_fragment(phrase, candidate);
        break;
    case 'o':
        say_order(phrase, candidate);
        break;
    case 'a':
        say_copy(phrase, "copy from ", candidate->table->select_param.buffer);
        break;
    default:
        say_copy(phrase, ", copy to ", candidate->table->select_param.reply);
        break;
    }
}

static void say_description(ux_phrase_t *phrase, const ux_candidate_t *candidate, uint64_t size)
{
    const char *text = candidate->rule->description;
    for (const char *field; (field = strchr(text, '{')) != NULL; text = strchr(field, '}') + 1) {
        ux_say_part(phrase, text, (size_t)(field - text));
        say_field(phrase, field[1], candidate, size);
    }
    ux_say(phrase, text);
}

/*
 * The lanes of ucp_proto_multi_query_config, whose percentages round up while any are left, and of
 * ucp_proto_single_query. ucp_proto_rndv_rkey_ptr_query names no path, and
 * ucp_proto_rndv_rkey_ptr_mtype_query no lane.
 */
static ux_row_lanes_t list_lanes(ux_arena_t *arena, const ux_candidate_t *carrier)
{
    const uint32_t flags = carrier->rule->flags;
    const unsigned count = flags & UX_RULE_OTHER_MAPPING ? 0 : carrier->share_count;
    ux_row_lane_t *items = ux_alloc_uninit(arena, count * sizeof(*items));
    unsigned left = UX_WHOLE_SHARE;
    for (unsigned i = 0; i < count; i++) {
        const ux_lane_t *lane = lane_of(carrier, i);
        const ux_iface_t *iface = lane->resource->iface;
        const bool has_path = iface->num_paths > 1 && !(flags & UX_RULE_MAPS_PEER);
        const unsigned rounded =
            (carrier->shares[i].weight * UX_WHOLE_SHARE + UX_WHOLE_WEIGHT - 1) / UX_WHOLE_WEIGHT;
        items[i] = (ux_row_lane_t){iface->transport, iface->device,
                                   has_path ? (int)lane->path : UX_NO_PATH, UX_MIN(left, rounded)};
        left -= items[i].share;
    }
    return (ux_row_lanes_t){items, count, false};
}

/* ucp_proto_common_lane_priv_str */
static void say_lane(ux_phrase_t *phrase, const ux_row_lane_t *lane, bool resource, bool path)
{
    if (resource) {
        ux_say(phrase, lane->transport);
        ux_say(phrase, "/");
        ux_say(phrase, lane->device);
    }
    if (path && lane->path != UX_NO_PATH) {
        ux_say(phrase, resource ? "/path" : "path");
        ux_say_number(phrase, (unsigned)lane->path);
    }
}

/* The text of ucp_proto_multi_query_config: what all lanes have in common comes first. */
static void say_stripes(ux_phrase_t *phrase, const ux_candidate_t *carrier,
                        const ux_row_lanes_t *lanes)
{
    bool one_resource = true;
    bool one_path = true;
    for (unsigned i = 1; i < lanes->count; i++) {
        one_resource &= lane_of(carrier, i)->resource == lane_of(carrier, 0)->resource;
        one_path &= lanes->items[i].path == lanes->items[0].path;
    }
    if (one_resource) {
        say_lane(phrase, lanes->items, true, one_path);
        ux_say(phrase, " ");
    }
    for (unsigned i = 0; i < lanes->count; i++) {
        const ux_row_lane_t *lane = &lanes->items[i];
        ux_say(phrase, i == 0 ? "" : i + 1 == lanes->count ? " and " : ", ");
        if (lane->share != UX_WHOLE_SHARE) {
            ux_say_number(phrase, lane->share);
            ux_say(phrase, "% on ");
        }
        say_lane(phrase, lane, !one_resource, !(one_resource && one_path));
    }
}

/*
 * The max_msg_length of ucp_proto_rndv_rts_query: a wrapper of winners changes its text wherever
 * the nested winner changes.
 */
static uint64_t end_of_text(const ux_candidate_t *candidate, uint64_t size)
{
    uint64_t last = UX_SIZE_INF;
    for (; candidate->nested != NULL && candidate->rule->shape != UX_SHAPE_PIPELINE;
         candidate = ux_candidate_inner(candidate, size)) {
        if (candidate->inner == NULL) {
            const uint64_t end = ux_choice_at(candidate->nested, size)->max;
            last = UX_MIN(last, end);
        }
    }
    return last;
}

/* ucp_proto_select_elem_query */
ux_range_t ux_describe_candidate(ux_arena_t *arena, const ux_candidate_t *candidate, uint64_t size,
                                 ux_mem_type_t remote_mem)
{
    const ux_rule_shape_t shape = candidate->rule->shape;
    ux_range_t range = {
        .min = size,
        .max = end_of_text(candidate, size),
        .protocol = candidate->rule->name,
        .estimate = shape == UX_SHAPE_HANDSHAKE || shape == UX_SHAPE_DELEGATE,
        .traits = ux_candidate_traits(candidate, size, remote_mem),
    };
    ux_phrase_t phrase;
    phrase.length = 0;
    say_description(&phrase, candidate, size);
    /* The mark of an estimate takes up part of the description's room. */
    const size_t room = candidate->table->book->behaviour->description_limit;
    range.description =
        ux_phrase_keep(arena, &phrase, room - (range.estimate ? strlen("(?) ") : 0));
    phrase.length = 0;
    const ux_candidate_t *carrier = ux_candidate_carrier(candidate, size);
    range.lanes = list_lanes(arena, carrier);
    if (range.lanes.count == 1) {
        say_lane(&phrase, range.lanes.items, true, true);
    } else if (range.lanes.count > 1) {
        say_stripes(&phrase, carrier, &range.lanes);
    }
    range.config = ux_phrase_keep(arena, &phrase, UX_CONFIG_LIMIT);
    return range;
}

/*
 * Stretches a row over the next one, and keeps its text. Its traits must hold for all the data that
 * it carries, which an empty message has none of.
 */
static void absorb(ux_range_t *row, const ux_range_t *next)
{
    const unsigned traits = row->max == 0 ? next->traits : row->traits;
    row->traits = ((traits | next->traits) & ~(unsigned)UX_TRAIT_ZERO_COPY) |
                  (traits & next->traits & UX_TRAIT_ZERO_COPY);
    row->max = next->max;
}

/* ucp_proto_select_elem_info */
void ux_describe_table(ux_arena_t *arena, const ux_selection_t *selection, ux_table_t *table)
{
    ux_range_t *ranges = NULL;
    size_t count = 0;
    for (size_t i = 0; i < selection->choice_count; i++) {
        const ux_winner_range_t *choice = &selection->choices[i];
        const bool one_row = !selection->book->behaviour->splits_rendezvous &&
                             choice->winner->rule->nested_op == UX_OP_RNDV_RECV;
        uint64_t size = choice->min;
        for (bool done = ux_is_placeholder(choice->winner); !done;) {
            ux_range_t *range = UX_APPEND(arena, ranges, count);
            *range = ux_describe_candidate(arena, choice->winner, size,
                                           ux_query_peer_mem(&table->query));
            range->max = UX_MIN(range->max, choice->max);
            done = range->max == choice->max;
            size = range->max + 1;
            if (one_row && range->min != choice->min) {
                absorb(range - 1, range);
                count--;
            }
        }
    }
    table->peer = selection->endpoint->locality;
    table->config_index = (int)selection->endpoint->config_index;
    table->title = ux_describe_title(arena, selection);
    table->ranges = ranges;
    table->range_count = count;
    table->selection = selection;
}

const char *ux_whole_description(ux_arena_t *arena, const ux_selection_t *selection, uint64_t size)
{
    ux_phrase_t phrase;
    phrase.length = 0;
    say_description(&phrase, ux_choice_at(selection, size)->winner, size);
    return ux_phrase_keep(arena, &phrase, phrase.length);
}
