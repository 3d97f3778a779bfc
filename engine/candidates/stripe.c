/* Models ucp_proto_multi_init. */
#include "engine/candidates/stripe.h"

#include "engine/resources/score.h"
#include "engine/settings/settings.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const ux_resource_t *resource_of(const ux_probe_t *probe, const ux_lane_link_t *lane)
{
    return probe->endpoint->lanes[lane->lane].resource;
}

/* The first `pinned` lanes stay whatever their speed. */
static unsigned drop_slow_lanes(const ux_probe_t *probe, ux_lane_link_t *lanes, unsigned count,
                                unsigned pinned)
{
    double fastest = 0;
    for (unsigned i = 0; i < count; i++) {
        fastest = UX_MAX(fastest, lanes[i].link.bandwidth);
    }
    unsigned kept = pinned;
    for (unsigned i = pinned; i < count; i++) {
        if (!(lanes[i].link.bandwidth * probe->book->max_lane_ratio < fastest)) {
            lanes[kept++] = lanes[i];
        }
    }
    return kept;
}

/* Negative if `a` is the better NIC. */
static int compare_nics(const ux_probe_t *probe, const ux_tl_perf_t *a, const ux_tl_perf_t *b)
{
    if (probe->behaviour->nic_choice == UX_NIC_BY_DISTANCE) {
        return ux_distance_compare((ux_distance_t){a->distance, a->bandwidth},
                                   (ux_distance_t){b->distance, b->bandwidth});
    }
    return fabs(a->bandwidth - b->bandwidth) <= UX_NEGLIGIBLE ? 0
           : a->bandwidth > b->bandwidth                      ? -1
                                                              : 1;
}

/* The lanes of the best NICs, as a map of the endpoint's lanes. */
static uint64_t best_nic_lanes(const ux_probe_t *probe, const ux_lane_link_t *lanes, unsigned count)
{
    const ux_tl_perf_t *best = NULL;
    uint64_t map = 0;
    for (unsigned i = 0; i < count; i++) {
        if (resource_of(probe, &lanes[i])->iface->device_type != UX_DEVICE_NET) {
            continue;
        }
        const int order = best == NULL ? -1 : compare_nics(probe, &lanes[i].link, best);
        if (order < 0) {
            best = &lanes[i].link;
            map = 0;
        }
        map |= order <= 0 ? UX_BIT(lanes[i].lane) : 0;
    }
    return map;
}

/* Models ucp_proto_multi_sys_dev_cmp. */
static bool earlier_on_bus(const ux_topology_t *topology, unsigned a, unsigned b)
{
    if (a >= topology->device_count || b >= topology->device_count) {
        return a < b;
    }
    const ux_sys_device_t *first = &topology->devices[a];
    const ux_sys_device_t *second = &topology->devices[b];
    return first->bus_id != second->bus_id ? first->bus_id < second->bus_id
                                           : first->user_value < second->user_value;
}

/* The rank of the buffer's device, if that is what takes turns; else 0. */
static unsigned buffer_rank(const ux_probe_t *probe)
{
    const ux_topology_t *topology = &probe->worker->uct->topology;
    const unsigned device = probe->select_param.buffer.sys_dev;
    return probe->behaviour->ties_go_by_rank && device < topology->device_count
               ? topology->devices[device].rank
               : 0;
}

/* The processes or GPUs of a node take turns among equally good NICs. */
static unsigned nic_in_turn(const ux_probe_t *probe, uint64_t lanes, uint64_t turn)
{
    const bool by_bus = probe->behaviour->nic_choice == UX_NIC_BY_DISTANCE;
    unsigned nics[UX_MAX_LANES] = {0};
    bool seen[UX_NO_DEVICE + 1] = {false};
    unsigned count = 0;
    bool gpu_among = false;
    UX_FOR_EACH_BIT (lane, lanes) {
        const ux_iface_t *iface = probe->endpoint->lanes[lane].resource->iface;
        const unsigned nic = iface->sys_dev;
        gpu_among |= iface->device_type != UX_DEVICE_NET && nic != UX_NO_DEVICE;
        if (seen[nic]) {
            continue;
        }
        seen[nic] = true;
        unsigned at = count++;
        for (; by_bus && at > 0 && earlier_on_bus(&probe->worker->uct->topology, nic, nics[at - 1]);
             at--) {
            nics[at] = nics[at - 1];
        }
        nics[at] = nic;
    }
    probe->nesting->lacks_bus_id |= by_bus && count > 1 && seen[UX_NO_DEVICE];
    if (count > 1) {
        /* A GPU that is itself in the queue has a place there of its own. */
        probe->nesting->turn_period =
            ux_common_period(probe->nesting->turn_period, gpu_among ? UX_NEVER_REPEATS : count);
    }
    return count == 0 ? UX_NO_DEVICE : nics[turn % count];
}

/* Models ucp_proto_multi_filter_single_net_device. */
static unsigned keep_one_nic(const ux_probe_t *probe, ux_lane_link_t *lanes, unsigned count,
                             unsigned pinned)
{
    const uint64_t id = probe->worker->node_local_id;
    const uint64_t turn = id != UX_SIZE_AUTO ? id : UX_MAX(buffer_rank(probe), 1) - 1;
    const unsigned nic = nic_in_turn(probe, best_nic_lanes(probe, lanes, count), turn);
    unsigned kept = pinned;
    for (unsigned i = pinned; i < count; i++) {
        const ux_iface_t *iface = resource_of(probe, &lanes[i])->iface;
        if (iface->device_type != UX_DEVICE_NET || iface->sys_dev == nic) {
            lanes[kept++] = lanes[i];
        }
    }
    return kept;
}

/*
 * What a lane would add, given the lanes already picked on its device. Models
 * ucp_proto_multi_get_avail_bw.
 */
static double bandwidth_left(const ux_probe_t *probe, const ux_lane_link_t *lane,
                             const ux_lane_link_t *picked, unsigned picked_count)
{
    const double least = 0.01;
    unsigned paths = 0;
    for (unsigned i = 0; i < picked_count; i++) {
        paths += resource_of(probe, &picked[i])->device == resource_of(probe, lane)->device;
    }
    double share = 1.0 - probe->book->path_ratio * paths;
    if (probe->book->path_ratio == UX_SETTING_AUTO) {
        share = UX_MIN(1.0 - lane->path_share * paths, lane->path_share);
    }
    return lane->link.bandwidth * (share < least ? least / paths : share);
}

/* Of the lanes after those picked; `count` if none. Models ucp_proto_multi_find_max_avail_bw_lane.
 */
static unsigned widest_lane(const ux_probe_t *probe, const ux_lane_link_t *lanes, unsigned count,
                            unsigned picked)
{
    uint64_t ties = 0;
    double most = 1.0;
    for (unsigned i = picked; i < count; i++) {
        const double bandwidth = bandwidth_left(probe, &lanes[i], lanes, picked);
        const int order = probe->behaviour->ties_go_by_rank ? ux_score_compare(bandwidth, most)
                          : bandwidth > most                ? 1
                                                            : -1;
        if (order > 0) {
            most = bandwidth;
            ties = 0;
        }
        ties |= order >= 0 ? UX_BIT(lanes[i].lane) : 0;
    }
    const unsigned rank = buffer_rank(probe);
    const unsigned nic = rank != 0 ? nic_in_turn(probe, ties, rank - 1) : UX_NO_DEVICE;
    unsigned best = picked;
    while (best < count &&
           (!(ties & UX_BIT(lanes[best].lane)) ||
            (rank != 0 && resource_of(probe, &lanes[best])->iface->sys_dev != nic))) {
        best++;
    }
    return best;
}

/* Models ucp_proto_multi_select_bw_lanes. */
static unsigned pick_greedily(const ux_probe_t *probe, ux_lane_link_t *lanes, unsigned count,
                              unsigned picked, unsigned wanted)
{
    for (; picked < wanted; picked++) {
        unsigned best = widest_lane(probe, lanes, count, picked);
        if (best == count) {
            break;
        }
        /* The others keep their order, since the first of equals wins. */
        const ux_lane_link_t winner = lanes[best];
        for (; best > picked; best--) {
            lanes[best] = lanes[best - 1];
        }
        lanes[picked] = winner;
    }
    return picked;
}

static int compare_lanes(const void *a, const void *b)
{
    return (int)((const ux_lane_link_t *)a)->lane - (int)((const ux_lane_link_t *)b)->lane;
}

unsigned ux_pick_lanes(const ux_probe_t *probe, ux_lane_link_t *lanes, unsigned count)
{
    const bool greedy = probe->behaviour->greedy_lanes;
    const unsigned pinned = greedy && probe->rule->role != probe->rule->more_role;
    count = drop_slow_lanes(probe, lanes, count, pinned);
    if (probe->book->one_nic) {
        count = keep_one_nic(probe, lanes, count, pinned);
    }
    const unsigned wanted = UX_MIN(count, probe->book->stripings[probe->rule->striping].max_lanes);
    count = greedy ? pick_greedily(probe, lanes, count, pinned, wanted) : wanted;
    if (probe->behaviour->adds_in_lane_order) {
        qsort(lanes, count, sizeof(*lanes), compare_lanes);
    }
    return count;
}

/* What sizes the lanes' fragments against each other. */
typedef struct balance {
    double fragment_rate; /* the highest number of full fragments per second */
    double slowest;
} balance_t;

/* Sized so that all lanes finish a fragment together, but no smaller than a chunk. */
static uint64_t balanced_fragment(const ux_probe_t *probe, const ux_tl_perf_t *link,
                                  balance_t balance)
{
    const uint64_t fragment =
        ux_round_size(link->bandwidth / balance.fragment_rate, link->max_fragment);
    if (!probe->behaviour->fragments_hold_chunk) {
        return fragment;
    }
    const double min_chunk = (double)probe->book->stripings[probe->rule->striping].min_chunk;
    double chunk = link->bandwidth * min_chunk / balance.slowest;
    chunk = UX_MAX((double)probe->behaviour->chunk_floor, chunk);
    chunk = UX_MIN((double)link->max_fragment, chunk);
    /* On x86-64 a chunk of 2^64 converts to 0. */
    return chunk < 0x1p64 ? UX_MAX(fragment, (uint64_t)chunk) : fragment;
}

static uint32_t weight_of(double bandwidth, double total)
{
    const double weight = (bandwidth * UX_WHOLE_WEIGHT + total - 1) / total;
    return weight < 1 ? 1 : weight < UX_WHOLE_WEIGHT ? (uint32_t)weight : UX_WHOLE_WEIGHT;
}

static ux_tl_perf_t add_up_times(const ux_lane_link_t *lanes, unsigned count, balance_t *balance)
{
    ux_tl_perf_t sum = {0};
    *balance = (balance_t){0, DBL_MAX};
    for (unsigned i = 0; i < count; i++) {
        const ux_tl_perf_t *link = &lanes[i].link;
        const double rate = link->bandwidth / (double)link->max_fragment;
        balance->fragment_rate = UX_MAX(balance->fragment_rate, rate);
        balance->slowest = UX_MIN(balance->slowest, link->bandwidth);
        sum.bandwidth += link->bandwidth;
        sum.hop.before_send += link->hop.before_send;
        sum.hop.after_send += link->hop.after_send;
        sum.hop.receive += link->hop.receive;
        sum.hop.latency = UX_MAX(sum.hop.latency, link->hop.latency);
        sum.distance = UX_MAX(sum.distance, link->distance);
    }
    return sum;
}

ux_tl_perf_t ux_combine_lanes(const ux_probe_t *probe, const ux_lane_link_t *lanes, unsigned count,
                              ux_share_t *shares)
{
    const bool adds_up = probe->behaviour->fragments_add_up;
    const bool weighted =
        probe->behaviour->weighted_min_size && !ux_rule_has(probe, UX_RULE_LANE_MIN_SIZE);
    balance_t balance;
    ux_tl_perf_t sum = add_up_times(lanes, count, &balance);
    sum.max_fragment = adds_up ? 0 : UX_SIZE_INF;
    for (unsigned i = 0; i < count; i++) {
        const ux_tl_perf_t *link = &lanes[i].link;
        const uint64_t fragment = balanced_fragment(probe, link, balance);
        sum.max_fragment =
            adds_up ? sum.max_fragment + fragment : UX_MIN(sum.max_fragment, fragment);

        const uint32_t weight = weight_of(link->bandwidth, sum.bandwidth);
        const uint64_t min_length =
            weighted ? link->min_length * UX_WHOLE_WEIGHT / weight : link->min_length;
        sum.min_length = UX_MAX(sum.min_length, min_length);

        unsigned at = i;
        for (; at > 0 && shares[at - 1].lane > lanes[i].lane; at--) {
            shares[at] = shares[at - 1];
        }
        shares[at] = (ux_share_t){lanes[i].lane, weight};
    }
    return sum;
}
