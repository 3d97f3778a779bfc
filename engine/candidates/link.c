#include "engine/candidates/link.h"

typedef enum size_class {
    UNLIMITED,
    SHORT,
    COPIED,
    ZERO_COPY
} size_class_t;

/* What an operation asks of an interface, and where its limits are. */
static const struct operation {
    uint64_t capability;
    size_t limits;
    size_class_t size_class;
} operations[UX_UCT_NO_OP + 1] = {
    [UX_UCT_AM_SHORT] = {UX_CAP_AM_SHORT, offsetof(ux_iface_t, am), SHORT},
    [UX_UCT_AM_BCOPY] = {UX_CAP_AM_BCOPY, offsetof(ux_iface_t, am), COPIED},
    [UX_UCT_AM_ZCOPY] = {UX_CAP_AM_ZCOPY, offsetof(ux_iface_t, am), ZERO_COPY},
    [UX_UCT_PUT_SHORT] = {UX_CAP_PUT_SHORT, offsetof(ux_iface_t, put), SHORT},
    [UX_UCT_PUT_BCOPY] = {UX_CAP_PUT_BCOPY, offsetof(ux_iface_t, put), COPIED},
    [UX_UCT_PUT_ZCOPY] = {UX_CAP_PUT_ZCOPY, offsetof(ux_iface_t, put), ZERO_COPY},
    [UX_UCT_GET_BCOPY] = {UX_CAP_GET_BCOPY, offsetof(ux_iface_t, get), COPIED},
    [UX_UCT_GET_ZCOPY] = {UX_CAP_GET_ZCOPY, offsetof(ux_iface_t, get), ZERO_COPY},
    [UX_UCT_EAGER_SHORT] = {UX_CAP_TAG_EAGER_SHORT, offsetof(ux_iface_t, tag_eager), SHORT},
    [UX_UCT_EAGER_BCOPY] = {UX_CAP_TAG_EAGER_BCOPY, offsetof(ux_iface_t, tag_eager), COPIED},
    [UX_UCT_EAGER_ZCOPY] = {UX_CAP_TAG_EAGER_ZCOPY, offsetof(ux_iface_t, tag_eager), ZERO_COPY},
    [UX_UCT_RNDV_ZCOPY] = {UX_CAP_TAG_RNDV_ZCOPY, offsetof(ux_iface_t, tag_rndv), ZERO_COPY},
};

static const struct operation *operation_of(const ux_rule_t *rule)
{
    return &operations[rule->flags & UX_RULE_ANY_SIZE ? UX_UCT_NO_OP : rule->uct_op];
}

bool ux_iface_serves(const ux_iface_t *iface, const ux_md_t *md, const ux_rule_t *rule)
{
    return ux_has_all(iface->caps, operation_of(rule)->capability) &&
           (!(rule->flags & UX_RULE_SCATTERS) || iface->max_sgl_count != 0) &&
           (!(rule->flags & UX_RULE_MAPS_PEER) || md->component_rkey_ptr);
}

static const ux_limits_t *limits_of(const ux_iface_t *iface, const struct operation *operation)
{
    return (const ux_limits_t *)((const char *)iface + operation->limits);
}

typedef struct fragment_range {
    uint64_t min, max;
} fragment_range_t;

/* Models ucp_proto_common_get_frag_size. */
static inline fragment_range_t fragment_range(const ux_probe_t *probe, const ux_lane_t *lane)
{
    const struct operation *operation = operation_of(probe->rule);
    const ux_limits_t *limits = limits_of(lane->resource->iface, operation);
    fragment_range_t sizes = {0, UX_SIZE_INF};
    if (operation->size_class == SHORT) {
        sizes.max = limits->max_short;
    } else if (operation->size_class == COPIED) {
        sizes.max = limits->max_bcopy;
    } else if (operation->size_class == ZERO_COPY) {
        sizes = (fragment_range_t){limits->min_zcopy, limits->max_zcopy};
    }
    if (ux_rule_has(probe, UX_RULE_FITS_SEGMENT)) {
        sizes.max = UX_MIN(sizes.max, lane->seg_size);
    }
    if (ux_has_all(probe->rule->flags, UX_RULE_REMOTE_ACCESS | UX_RULE_ZERO_COPY)) {
        sizes.max = UX_MIN(sizes.max, probe->book->max_zero_copy);
    }
    return sizes;
}

static ux_mem_type_t remote_type(const ux_probe_t *probe)
{
    return probe->key != NULL ? probe->key->mem_type : UX_MEM_UNKNOWN;
}

/* Models ucs_topo_is_reachable. */
bool ux_lane_reaches(const ux_probe_t *probe, const ux_lane_t *lane, unsigned sys_dev)
{
    return sys_dev == UX_NO_DEVICE || !probe->behaviour->checks_reach ||
           ux_device_reaches(&probe->worker->uct->topology, lane->resource->iface->sys_dev,
                             sys_dev);
}

static ux_need_t check_local_memory(const ux_probe_t *probe, const ux_resource_t *resource)
{
    const ux_memory_t memory = probe->exposed;
    const ux_md_t *md = resource->md_attr;
    if (memory.type == UX_MEM_UNKNOWN) {
        return UX_NEED_NOTHING;
    }
    if (!(md->flags & UX_MD_NEED_MEMH)) {
        return md->access_types & UX_BIT(memory.type) ? UX_NEED_NOTHING : UX_NEED_LOCAL_ACCESS;
    }
    if (!(probe->worker->reg_mds[memory.type] & UX_BIT(resource->md))) {
        return UX_NEED_REGISTRATION;
    }
    return ux_has_all(memory.flags, md->required_mem_flags) ? UX_NEED_NOTHING : UX_NEED_REGISTRABLE;
}

static ux_need_t check_remote_memory(const ux_probe_t *probe, const ux_lane_t *lane)
{
    const ux_md_t *md = lane->resource->md_attr;
    const bool needs_key = (md->flags & UX_MD_NEED_RKEY) != 0;
    if ((needs_key || ux_rule_has(probe, UX_RULE_MAPS_PEER)) &&
        !(probe->key->mds & UX_BIT(lane->remote_md))) {
        return UX_NEED_LANE_KEY;
    }
    return needs_key || (md->access_types & UX_BIT(probe->key->mem_type)) ? UX_NEED_NOTHING
                                                                          : UX_NEED_REMOTE_ACCESS;
}

/*
 * Whether a lane can do the rule's kind of work on these buffers. Models
 * ucp_proto_common_find_lanes.
 */
static inline ux_need_t check_abilities(const ux_probe_t *probe, const ux_lane_t *lane)
{
    const ux_iface_t *iface = lane->resource->iface;
    const struct operation *operation = operation_of(probe->rule);
    if (!ux_iface_serves(iface, lane->resource->md_attr, probe->rule)) {
        return ux_rule_has(probe, UX_RULE_MAPS_PEER) ? UX_NEED_MAPPING : UX_NEED_OPERATION;
    }
    ux_need_t need = check_local_memory(probe, lane->resource);
    if (need == UX_NEED_NOTHING && ux_rule_has(probe, UX_RULE_REMOTE_ACCESS)) {
        need = check_remote_memory(probe, lane);
    }
    if (need != UX_NEED_NOTHING) {
        return need;
    }
    if (probe->rule->min_iov > 0 && limits_of(iface, operation)->max_iov < probe->rule->min_iov) {
        return UX_NEED_SEGMENTS;
    }
    return ux_lane_reaches(probe, lane, probe->select_param.buffer.sys_dev) ? UX_NEED_NOTHING
                                                                            : UX_NEED_REACH;
}

/* Whether an able lane also takes the rule's fragments. Models ucp_proto_common_filter_min_frag. */
static inline ux_need_t check_fit(const ux_probe_t *probe, const ux_lane_t *lane)
{
    const fragment_range_t sizes = fragment_range(probe, lane);
    if (sizes.min > 0 && !ux_rule_has(probe, UX_RULE_TAKES_MIN_SIZE)) {
        return UX_NEED_NO_MINIMUM;
    }
    if (sizes.max <= probe->rule->header) {
        return UX_NEED_ROOM;
    }
    if (probe->behaviour->checks_memory_types &&
        ux_iface_estimate(lane->resource->iface, UX_UCT_NO_OP, probe->exposed.type,
                          remote_type(probe)) == NULL) {
        return UX_NEED_MEMORY_TYPES;
    }
    return UX_NEED_NOTHING;
}

ux_need_t ux_check_lane(const ux_probe_t *probe, unsigned lane)
{
    const ux_need_t need = check_abilities(probe, &probe->endpoint->lanes[lane]);
    return need != UX_NEED_NOTHING ? need : check_fit(probe, &probe->endpoint->lanes[lane]);
}

static uint64_t first_lane_pool(const ux_probe_t *probe)
{
    const ux_endpoint_t *endpoint = probe->endpoint;
    if (!ux_rule_has(probe, UX_RULE_OTHER_MAPPING)) {
        return endpoint->role_lanes[probe->rule->role];
    }
    const uint64_t all =
        endpoint->lane_count == UX_MAX_LANES ? UINT64_MAX : UX_BIT(endpoint->lane_count) - 1;
    const unsigned taken = endpoint->first_lane[UX_ROLE_RKEY_PTR];
    return taken == UX_NO_INDEX ? all : all & ~UX_BIT(taken);
}

unsigned ux_find_first_lane(const ux_probe_t *probe)
{
    ux_need_t nearest = UX_NEED_LANE;
    unsigned nearest_lane = UX_NO_INDEX;
    unsigned tries = 0;
    UX_FOR_EACH_BIT (index, first_lane_pool(probe)) {
        const ux_lane_t *lane = &probe->endpoint->lanes[index];
        ux_need_t need = check_abilities(probe, lane);
        if (need == UX_NEED_NOTHING) {
            need = check_fit(probe, lane);
            tries++;
        }
        if (need == UX_NEED_NOTHING) {
            return index;
        }
        if (need > nearest) {
            nearest = need;
            nearest_lane = index;
        }
        if (tries == probe->behaviour->first_lane_tries) {
            break;
        }
    }
    ux_refuse(probe, &ux_needs[nearest])->lane = nearest_lane;
    return UX_NO_INDEX;
}

uint64_t ux_find_more_lanes(const ux_probe_t *probe, unsigned first)
{
    uint64_t found = 0;
    UX_FOR_EACH_BIT (index, probe->endpoint->role_lanes[probe->rule->more_role] & ~UX_BIT(first)) {
        if (ux_check_lane(probe, index) == UX_NEED_NOTHING) {
            found |= UX_BIT(index);
        }
    }
    return found;
}

/* Models ucp_proto_common_update_lane_perf_by_distance. */
static void add_distance(ux_tl_perf_t *link, ux_distance_t distance)
{
    if (!ux_line_is_negligible((ux_line_t){distance.latency, 1.0 / distance.bandwidth})) {
        link->bandwidth = UX_MIN(link->bandwidth, distance.bandwidth);
        link->distance += distance.latency;
    }
}

/* Models ucp_proto_common_get_lane_perf. */
bool ux_measure_lane(const ux_probe_t *probe, unsigned lane, ux_lane_link_t *measured)
{
    const ux_rule_t *rule = probe->rule;
    const fragment_range_t sizes = fragment_range(probe, &probe->endpoint->lanes[lane]);
    if (probe->min_length > sizes.max) {
        ux_refuse(probe, &ux_needs[UX_NEED_SIZES])->lane = lane;
        return false;
    }
    const bool typed = probe->behaviour->typed_estimates;
    ux_estimate_t estimate;
    if (!ux_resource_estimate(probe->endpoint->lanes[lane].resource, rule->uct_op,
                              typed ? probe->exposed.type : UX_MEM_UNKNOWN,
                              typed ? remote_type(probe) : UX_MEM_UNKNOWN, &estimate)) {
        ux_refuse(probe, &ux_needs[UX_NEED_ESTIMATE])->lane = lane;
        return false;
    }

    ux_tl_perf_t link = {
        .hop = ux_hop_of(probe, &estimate),
        .bandwidth = ux_bandwidth_share(probe, estimate.bandwidth),
        .min_length = UX_MAX(probe->min_length, sizes.min),
        .max_fragment = sizes.max,
    };
    link.hop.before_send += probe->overhead;
    link.hop.receive += probe->overhead;
    link.hop.latency += rule->latency;
    measured->lane = lane;
    measured->path_share = ux_bandwidth_share(probe, estimate.path_bandwidth) / link.bandwidth;
    if (probe->exposed.type != UX_MEM_UNKNOWN) {
        add_distance(&link,
                     probe->nesting->distances(probe->nesting, probe->exposed.sys_dev)[lane]);
    }
    if (ux_rule_has(probe, UX_RULE_REMOTE_ACCESS)) {
        add_distance(&link, probe->key->lane_distances[lane]);
    }
    measured->link = link;
    return true;
}

/* Models ucp_proto_rndv_find_ctrl_lane. */
static const ux_lane_t *control_lane(const ux_probe_t *probe, ux_role_t role)
{
    UX_FOR_EACH_BIT (index, probe->endpoint->role_lanes[role]) {
        const ux_lane_t *lane = &probe->endpoint->lanes[index];
        if (role == UX_ROLE_TAG ||
            ((lane->resource->iface->caps & UX_CAP_AM_BCOPY) &&
             ux_lane_reaches(probe, lane, probe->select_param.buffer.sys_dev))) {
            return lane;
        }
    }
    return NULL;
}

/* Models ucp_proto_rndv_ctrl_perf. */
bool ux_measure_control(const ux_probe_t *probe, ux_role_t role, ux_hop_t *hop)
{
    const ux_lane_t *lane = control_lane(probe, role);
    ux_estimate_t estimate;
    if (lane == NULL || !ux_resource_estimate(lane->resource, UX_UCT_AM_BCOPY, UX_MEM_UNKNOWN,
                                              UX_MEM_UNKNOWN, &estimate)) {
        ux_refuse(probe, &ux_needs[UX_NEED_CONTROL_LANE]);
        return false;
    }
    *hop = ux_hop_of(probe, &estimate);
    return true;
}
