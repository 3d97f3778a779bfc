#include "engine/uct/fields.h"

#include <string.h>

enum {
    MAX_ITEMS = 1 << 16
};

/* OWNER is the struct being described. Comparisons skip indexes, and what UCT does not report. */
// clang-format off
#define PLAIN(kind, name) UX_FIELD(OWNER, name, kind, "")
#define HIDDEN(kind, name) UX_FIELD(OWNER, name, kind, "", .identity = true)
#define LIST(name, count, item, most) \
    {#name, UX_FIELD_LIST, offsetof(OWNER, name), .max = (most), .schema = &(item), \
     .count_offset = offsetof(OWNER, count), .identity = true}
#define SCHEMA(table) UX_SCHEMA(OWNER, table, NULL)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are members' names
#define LINE(name) PLAIN(REAL, name.fixed), PLAIN(REAL, name.slope)
#define BANDWIDTH(name) PLAIN(REAL, name.dedicated), PLAIN(REAL, name.shared)
#define DISTANCE(name) PLAIN(REAL, name.latency), PLAIN(REAL, name.bandwidth)
#define LIMITS(name)                                                                          \
    PLAIN(WHOLE, name.max_short), PLAIN(WHOLE, name.max_bcopy), PLAIN(WHOLE, name.min_zcopy), \
        PLAIN(WHOLE, name.max_zcopy), PLAIN(WHOLE, name.max_iov), PLAIN(WHOLE, name.max_hdr)
// NOLINTEND(bugprone-macro-parentheses)

#define OWNER ux_md_t
static const ux_field_t md_fields[] = {
    PLAIN(STRING, name),
    PLAIN(STRING, component),
    PLAIN(BOOL, component_rkey_ptr),
    PLAIN(MASK, flags),
    PLAIN(MASK, reg_types),
    PLAIN(MASK, reg_nonblock_types),
    PLAIN(MASK, cache_types),
    PLAIN(MASK, gva_types),
    PLAIN(MASK, detect_types),
    PLAIN(MASK, alloc_types),
    PLAIN(MASK, access_types),
    PLAIN(MASK, dmabuf_types),
    HIDDEN(MASK, unpinned_types),
    HIDDEN(MASK, failing_types),
    PLAIN(MASK, required_mem_flags),
    LINE(reg_cost),
    PLAIN(WHOLE, rkey_size),
    HIDDEN(NOTE, hazard),
};
const ux_schema_t ux_md_schema = SCHEMA(md_fields);
#undef OWNER

#define OWNER ux_estimate_t
static const ux_field_t estimate_fields[] = {
    HIDDEN(MASK, ops),
    HIDDEN(MASK, local_types),
    HIDDEN(MASK, remote_types),
    PLAIN(BOOL, unsupported),
    PLAIN(BOOL, tx_rx_shared),
    PLAIN(REAL, send_pre_overhead),
    PLAIN(REAL, send_post_overhead),
    PLAIN(REAL, recv_overhead),
    BANDWIDTH(bandwidth),
    BANDWIDTH(path_bandwidth),
    LINE(latency),
    PLAIN(WHOLE, max_inflight_eps),
};
const ux_schema_t ux_estimate_schema = SCHEMA(estimate_fields);
#undef OWNER

#define OWNER ux_route_t
static const ux_field_t route_fields[] = {PLAIN(IP, to), PLAIN(BOOL, usable),
                                          PLAIN(BOOL, same_node)};
static const ux_schema_t route_schema = SCHEMA(route_fields);
#undef OWNER

#define OWNER ux_iface_t
static const ux_field_t iface_fields[] = {
    PLAIN(STRING, transport),
    PLAIN(STRING, device),
    UX_FIELD(OWNER, device_type, WHOLE, "", .max = UX_DEVICE_SELF),
    HIDDEN(WHOLE, md),
    HIDDEN(WHOLE, sys_dev),
    PLAIN(MASK, caps),
    HIDDEN(BOOL, puts_on_request),
    PLAIN(MASK, events),
    LIMITS(put),
    LIMITS(get),
    LIMITS(am),
    LIMITS(tag_eager),
    LIMITS(tag_rndv),
    HIDDEN(BOOL, inline_buffer.wanted),
    HIDDEN(WHOLE, inline_buffer.size),
    HIDDEN(WHOLE, inline_buffer.message_room),
    HIDDEN(WHOLE, inline_buffer.put_room),
    PLAIN(WHOLE, max_sgl_count),
    PLAIN(MASK, atomic32_ops),
    PLAIN(MASK, atomic32_fetch_ops),
    PLAIN(MASK, atomic64_ops),
    PLAIN(MASK, atomic64_fetch_ops),
    PLAIN(REAL, overhead),
    BANDWIDTH(bandwidth),
    LINE(latency),
    PLAIN(WHOLE, priority),
    PLAIN(WHOLE, max_num_eps),
    PLAIN(WHOLE, num_paths),
    PLAIN(WHOLE, device_addr_size),
    PLAIN(WHOLE, iface_addr_size),
    PLAIN(WHOLE, ep_addr_size),
    HIDDEN(MASK, reach.peers),
    HIDDEN(STRING, reach.network),
    HIDDEN(MASK, reach.dialect),
    HIDDEN(NOTE, reach.wiring),
    HIDDEN(MASK, reach.wary),
    HIDDEN(BOOL, reach.same_device),
    HIDDEN(IP, reach.address),
    HIDDEN(BOOL, reach.routed),
    HIDDEN(BOOL, reach.no_gateway),
    HIDDEN(BOOL, reach.flagged),
    HIDDEN(BOOL, reach.names_folder),
    HIDDEN(MASK, reach.apart),
    HIDDEN(MASK, reach.namespaces),
    HIDDEN(MASK, reach.shares),
    HIDDEN(MASK, reach.waives),
    HIDDEN(MASK, reach.unchecked),
    HIDDEN(MASK, reach.poses),
    HIDDEN(BOOL, reach.per_network),
    HIDDEN(BOOL, reach.watches_pid),
    LIST(reach.routes, reach.route_count, route_schema, MAX_ITEMS),
    LIST(estimates, estimate_count, ux_estimate_schema, MAX_ITEMS),
    HIDDEN(NOTE, refusal),
    HIDDEN(NOTE, hazard),
};
const ux_schema_t ux_iface_schema = SCHEMA(iface_fields);
#undef OWNER

#define OWNER ux_distance_t
static const ux_field_t distance_fields[] = {PLAIN(REAL, latency), PLAIN(REAL, bandwidth)};
const ux_schema_t ux_distance_schema = SCHEMA(distance_fields);
#undef OWNER

#define OWNER ux_sys_device_t
static const ux_field_t device_fields[] = {
    PLAIN(STRING, name), PLAIN(MASK, bus_id),         HIDDEN(WHOLE, user_value),
    DISTANCE(to_memory), HIDDEN(WHOLE, sibling),      HIDDEN(BOOL, sibling_only),
    HIDDEN(WHOLE, rank), HIDDEN(BOOL, picks_sibling),
};
const ux_schema_t ux_device_schema = SCHEMA(device_fields);
#undef OWNER

#define OWNER ux_buffer_t
static const ux_field_t buffer_fields[] = {
    UX_FIELD(OWNER, type, WHOLE, "", .max = UX_MEM_UNKNOWN),
    PLAIN(WHOLE, sys_dev),
    PLAIN(MASK, flags),
    PLAIN(MASK, unregistrable_mds),
    PLAIN(MASK, unopenable_mds),
};
static const ux_schema_t buffer_schema = SCHEMA(buffer_fields);
#undef OWNER

#define OWNER ux_absence_t
static const ux_field_t absence_fields[] = {PLAIN(STRING, transport), PLAIN(STRING, reason)};
static const ux_schema_t absence_schema = SCHEMA(absence_fields);
#undef OWNER

#define OWNER ux_uct_t
static const ux_field_t uct_fields[] = {
    LIST(mds, md_count, ux_md_schema, UX_MAX_MDS),
    LIST(ifaces, iface_count, ux_iface_schema, MAX_ITEMS),
    LIST(topology.devices, topology.device_count, ux_device_schema, UX_NO_DEVICE),
    DISTANCE(topology.none),
    DISTANCE(topology.none_to_memory),
    UX_FIELD(OWNER, allocations, ARRAY, "", .max = UX_MEM_COUNT, .schema = &buffer_schema,
             .identity = true),
    PLAIN(BOOL, memory_hooks),
    LIST(absences, absence_count, absence_schema, MAX_ITEMS),
    {"topology.distances", UX_FIELD_LIST, offsetof(OWNER, topology.distances),
     .max = UX_NO_DEVICE * UX_NO_DEVICE, .schema = &ux_distance_schema,
     .count_offset = offsetof(ux_counted_uct_t, distance_count), .identity = true},
};
const ux_schema_t ux_uct_schema = UX_SCHEMA(ux_counted_uct_t, uct_fields, NULL);
#undef OWNER

bool ux_same_answer(const ux_estimate_t *first, const ux_estimate_t *second)
{
    for (size_t i = 0; i < UX_COUNT(estimate_fields); i++) {
        const ux_field_t *field = &estimate_fields[i];
        if (!field->identity && memcmp((const char *)first + field->offset,
                                       (const char *)second + field->offset, field->size) != 0) {
            return false;
        }
    }
    return true;
}
