/* From UCT's structures, in this release's layout, to ours. */
#include "engine/uct/fields.h"
#include "tools/live/probe/capture.h"
#include "tools/live/probe/session.h"

#include <string.h>

/* One question of uct_iface_estimate_perf. "Unknown" and "no operation" are left unsaid. */
static ux_estimate_t ask(void *handle, unsigned op, unsigned local, unsigned remote)
{
    const uint64_t later = UCT_PERF_LATENCY | UCT_PERF_MAX_INFLIGHT_EPS | UCT_PERF_FLAGS;
    uct_perf_attr_t perf = {
        .field_mask = (op != UX_UCT_NO_OP ? UCT_PERF_OPERATION : 0) |
                      (local < probe_abi->mem_type_count ? UCT_PERF_LOCAL_TYPE : 0) |
                      (remote < probe_abi->mem_type_count ? UCT_PERF_REMOTE_TYPE : 0) |
                      UCT_PERF_SEND_PRE | UCT_PERF_SEND_POST | UCT_PERF_RECV | UCT_PERF_BANDWIDTH |
                      (probe_abi->path_bandwidth ? UCT_PERF_PATH_BANDWIDTH | later : later >> 1),
        .operation = op,
        .local_type = UX_MIN(local, probe_abi->mem_type_count),
        .remote_type = UX_MIN(remote, probe_abi->mem_type_count),
        .local_sys_dev = UX_NO_DEVICE,
        .remote_sys_dev = UX_NO_DEVICE,
    };
    uct_perf_tail_t *tail = probe_abi->path_bandwidth ? &perf.with_path : &perf.without_path;
    *tail = (uct_perf_tail_t){.max_inflight_eps = UX_SIZE_INF};
    ux_estimate_t answer = {UX_BIT(op), UX_BIT(local), UX_BIT(remote), .unsupported = true};
    if (uct_calls.uct_iface_estimate_perf(handle, &perf) == UCS_OK) {
        answer.unsupported = false;
        answer.tx_rx_shared = tail->flags & UCT_PERF_FLAG_TX_RX_SHARED;
        answer.send_pre_overhead = perf.send_pre_overhead;
        answer.send_post_overhead = perf.send_post_overhead;
        answer.recv_overhead = perf.recv_overhead;
        answer.bandwidth = perf.bandwidth;
        answer.path_bandwidth = probe_abi->path_bandwidth ? perf.path_bandwidth : perf.bandwidth;
        answer.latency = tail->latency;
        answer.max_inflight_eps = tail->max_inflight_eps;
    }
    return answer;
}

/* Joins equal answers whose questions differ in one respect, until there are no more. */
static size_t join_answers(ux_estimate_t *items, size_t start, size_t count)
{
    size_t kept = start;
    for (size_t i = start; i < count; i++) {
        const ux_estimate_t *item = &items[i];
        ux_estimate_t *like = items + start;
        while (like < items + kept &&
               ((like->ops != item->ops) + (like->local_types != item->local_types) +
                        (like->remote_types != item->remote_types) >
                    1 ||
                !ux_same_answer(like, item))) {
            like++;
        }
        if (like == items + kept) {
            items[kept++] = *item;
        }
        like->ops |= item->ops;
        like->local_types |= item->local_types;
        like->remote_types |= item->remote_types;
    }
    return kept < count ? join_answers(items, start, kept) : kept;
}

static void read_estimates(void *handle, ux_iface_t *iface)
{
    const size_t types = UX_MEM_UNKNOWN + 1;
    ux_estimate_t *items =
        UX_NEW_ARRAY(&probe_arena, ux_estimate_t, (UX_UCT_NO_OP + 1) * types * types);
    size_t count = 0;
    for (unsigned op = 0; op <= UX_UCT_NO_OP; op++) {
        const size_t start = count;
        for (unsigned pair = 0; pair < types * types; pair++) {
            items[count++] = ask(handle, op, pair / types, pair % types);
        }
        count = join_answers(items, start, count);
    }
    iface->estimates = items;
    iface->estimate_count = join_answers(items, 0, count);
}

static ux_limits_t rma_limits(const uct_rma_caps_t *caps)
{
    return (ux_limits_t){caps->max_short, caps->max_bcopy, caps->min_zcopy, caps->max_zcopy,
                         .max_iov = caps->max_iov};
}

static uint64_t max_sgl_count(void *handle)
{
    const bool moved = probe_abi->sgl_get;
    uct_iface_attr_v2_t attr = {
        .field_mask = UCT_IFACE_ATTR_V2_SGL_COUNT |
                      (moved ? UCT_IFACE_ATTR_V2_CAPS_AFTER_GET : UCT_IFACE_ATTR_V2_CAPS)};
    return probe_abi->sgl && uct_calls.uct_iface_query_v2 &&
                   uct_calls.uct_iface_query_v2(handle, &attr) == UCS_OK &&
                   (moved ? attr.caps_after_get : attr.caps) & UCT_IFACE_V2_CAP_PUT_SGL
               ? attr.max_sgl_count
               : 0;
}

/* One process cannot try its peers, so this goes by the kind of device. */
static unsigned likely_peers(const ux_iface_t *iface)
{
    const bool copies_only =
        iface->device_type == UX_DEVICE_ACC && strstr(iface->transport, "_copy");
    const ux_peer_t furthest = iface->device_type == UX_DEVICE_NET ? UX_PEER_INTER
                               : iface->device_type == UX_DEVICE_SELF || copies_only
                                   ? UX_PEER_SELF
                                   : UX_PEER_INTRA;
    return UX_BIT(furthest + 1) - 1;
}

void probe_describe_iface(void *handle, ux_iface_t *iface)
{
    /* With room for the members that a later release may append. */
    uct_iface_attr_t *attr = UX_NEW_ARRAY(&probe_arena, uct_iface_attr_t, 4);
    probe_check(uct_calls.uct_iface_query(handle, attr), UX_OUTCOME_FAILED);
    iface->caps = attr->caps;
    iface->events = attr->events;
    iface->put = rma_limits(&attr->put);
    iface->get = rma_limits(&attr->get);
    iface->am = (ux_limits_t){attr->am.max_short, attr->am.max_bcopy, attr->am.min_zcopy,
                              attr->am.max_zcopy, attr->am.max_iov,   attr->am.max_hdr};
    iface->tag_eager =
        (ux_limits_t){attr->tag_eager.max_short, attr->tag_eager.max_bcopy,
                      .max_zcopy = attr->tag_eager.max_zcopy, .max_iov = attr->tag_eager.max_iov};
    iface->tag_rndv = (ux_limits_t){.max_zcopy = attr->tag_rndv.max_zcopy,
                                    .max_iov = attr->tag_rndv.max_iov,
                                    .max_hdr = attr->tag_rndv.max_hdr};
    iface->max_sgl_count = max_sgl_count(handle);
    iface->atomic32_ops = attr->atomic32_ops;
    iface->atomic32_fetch_ops = attr->atomic32_fetch_ops;
    iface->atomic64_ops = attr->atomic64_ops;
    iface->atomic64_fetch_ops = attr->atomic64_fetch_ops;
    iface->overhead = attr->overhead;
    iface->bandwidth = attr->bandwidth;
    iface->latency = attr->latency;
    iface->priority = attr->priority;
    iface->max_num_eps = attr->max_num_eps;
    iface->num_paths = attr->num_paths;
    iface->device_addr_size = attr->device_addr_size;
    iface->iface_addr_size = attr->iface_addr_size;
    iface->ep_addr_size = attr->ep_addr_size;
    iface->reach = (ux_reach_t){likely_peers(iface), .network = ""};
    read_estimates(handle, iface);
}

/*
 * A device has one sibling, and releases differ in which argument's entry ucs_topo_is_sibling
 * reads. It cannot be the first if some device then has two.
 */
static bool reads_first_device(unsigned count)
{
    for (unsigned first = 0; uct_calls.ucs_topo_is_sibling && first < count; first++) {
        unsigned siblings = 0;
        for (unsigned second = 0; second < count; second++) {
            siblings += uct_calls.ucs_topo_is_sibling(first, second) != 0;
        }
        if (siblings > 1) {
            return false;
        }
    }
    return true;
}

static ux_sys_device_t describe_device(unsigned index, unsigned count, bool reads_first)
{
    ucs_sys_bus_id_t bus = {0};
    uct_calls.ucs_topo_get_device_bus_id(index, &bus);
    const char *name = uct_calls.ucs_topo_sys_device_get_name(index);
    ux_sys_device_t device = {
        .name = ux_strdup(&probe_arena, name ? name : ""),
        .bus_id = (uint64_t)bus.domain << 24 | bus.bus << 16 | bus.slot << 8 | bus.function,
        .user_value = uct_calls.ucs_topo_sys_device_get_user_value
                          ? uct_calls.ucs_topo_sys_device_get_user_value(index)
                          : UINT64_MAX,
        .sibling = UX_NO_DEVICE,
    };
    uct_calls.ucs_topo_get_memory_distance(index, &device.to_memory);
    if (uct_calls.ucs_topo_sys_device_get_bdf_class_ordinal) {
        /* "None" is the highest number, and so wraps to 0. */
        device.rank = uct_calls.ucs_topo_sys_device_get_bdf_class_ordinal(index) + 1;
    }
    for (unsigned other = 0; uct_calls.ucs_topo_is_sibling && other < count; other++) {
        if (reads_first ? uct_calls.ucs_topo_is_sibling(index, other)
                        : uct_calls.ucs_topo_is_sibling(other, index)) {
            device.sibling = other;
        }
        device.sibling_only |= !uct_calls.ucs_topo_is_reachable(index, other);
    }
    return device;
}

ux_topology_t probe_describe_topology(void)
{
    const size_t count = uct_calls.ucs_topo_num_devices();
    ux_sys_device_t *devices = UX_NEW_ARRAY(&probe_arena, ux_sys_device_t, count);
    ux_distance_t *distances = UX_NEW_ARRAY(&probe_arena, ux_distance_t, count * count);
    const bool reads_first = reads_first_device(count);
    for (unsigned from = 0; from < count; from++) {
        devices[from] = describe_device(from, count, reads_first);
        for (unsigned to = 0; to < count; to++) {
            uct_calls.ucs_topo_get_distance(from, to, &distances[from * count + to]);
        }
    }
    ux_topology_t topology = {devices, count, .distances = distances};
    uct_calls.ucs_topo_get_distance(UX_NO_DEVICE, UX_NO_DEVICE, &topology.none);
    uct_calls.ucs_topo_get_memory_distance(UX_NO_DEVICE, &topology.none_to_memory);
    return topology;
}
