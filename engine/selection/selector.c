#include "engine/selection/selector.h"

#include "engine/address/lossy.h"
#include "engine/candidates/link.h"
#include "engine/selection/selection.h"

#include <string.h>

typedef struct known_table {
    struct known_table *next;
    ux_select_param_t select_param; /* as asked, before the settings add flags */
    ux_selection_t selection;
} known_table_t;

typedef struct known_key {
    struct known_key *next;
    bool apart;
    ux_rkey_t key;
} known_key_t;

typedef struct known_device {
    struct known_device *next;
    unsigned sys_dev;
    ux_distance_t to_lanes[];
} known_device_t;

typedef struct presumed_table {
    struct presumed_table *next;
    const ux_rkey_t *key;
    ux_select_param_t select_param;
} presumed_table_t;

struct ux_selector {
    ux_nesting_t nesting; /* first, so that its functions can cast back */
    ux_arena_t *arena;
    const ux_endpoint_t *endpoint;
    const ux_rulebook_t *book;
    known_table_t *tables;
    known_key_t *keys;
    known_device_t *devices;
    presumed_table_t *presumed; /* UCX has made them by now, but nothing has depended on that */
    bool started;
};

/* ucp_proto_common_get_lane_distance for each lane, as it comes out of a packed key. */
static const ux_distance_t *distances(ux_nesting_t *nesting, unsigned sys_dev)
{
    ux_selector_t *selector = (ux_selector_t *)nesting;
    for (const known_device_t *known = selector->devices; known != NULL; known = known->next) {
        if (known->sys_dev == sys_dev) {
            return known->to_lanes;
        }
    }
    const ux_endpoint_t *endpoint = selector->endpoint;
    known_device_t *device = ux_alloc_uninit(
        selector->arena, sizeof(*device) + endpoint->lane_count * sizeof(ux_distance_t));
    device->sys_dev = sys_dev;
    for (unsigned i = 0; i < endpoint->lane_count; i++) {
        const ux_distance_t exact = ux_distance(&endpoint->worker->uct->topology, sys_dev,
                                                endpoint->lanes[i].resource->iface->sys_dev);
        device->to_lanes[i] =
            selector->book->behaviour->rounds_own_distances ? ux_lossy_distance(exact) : exact;
    }
    device->next = selector->devices;
    selector->devices = device;
    return device->to_lanes;
}

/* A key's identity: all of it but the distances. */
typedef struct key_name {
    uint64_t mds, unreachable_mds;
    unsigned mem_type, sys_dev;
    bool flush;
    bool apart; /* made up, and never taken for a real one */
} key_name_t;

/* ucp_worker_rkey_config_get */
static const ux_rkey_t *find_key(const ux_selector_t *selector, key_name_t name)
{
    for (const known_key_t *known = selector->keys; known != NULL; known = known->next) {
        const ux_rkey_t *key = &known->key;
        if (key->mds == name.mds && key->unreachable_mds == name.unreachable_mds &&
            key->mem_type == name.mem_type && key->sys_dev == name.sys_dev &&
            key->flush == name.flush && known->apart == name.apart) {
            return key;
        }
    }
    return NULL;
}

static const ux_selection_t *select_table(ux_nesting_t *nesting, const ux_rkey_t *key,
                                          const ux_select_param_t *select_param);

static void select_from_host(ux_selector_t *selector, const ux_rkey_t *key, ux_op_t op)
{
    const ux_select_param_t select_param = {
        .op = op,
        .segments = 1,
        .buffer = {UX_MEM_HOST, UX_NO_DEVICE, UX_MEM_FLAG_REGISTRABLE},
    };
    select_table(&selector->nesting, key, &select_param);
}

/* ucp_worker_add_rkey_config. `to_lanes` is not read for memory on no device. */
static const ux_rkey_t *add_key(ux_selector_t *selector, key_name_t name,
                                const ux_distance_t *to_lanes)
{
    const ux_endpoint_t *endpoint = selector->endpoint;
    known_key_t *known = ux_alloc_uninit(selector->arena, sizeof(*known));
    ux_rkey_t *key = &known->key;
    key->mds = name.mds;
    key->unreachable_mds = name.unreachable_mds;
    key->mem_type = name.mem_type;
    key->sys_dev = name.sys_dev;
    key->flush = name.flush;
    known->apart = name.apart;
    for (unsigned i = 0; i < endpoint->lane_count; i++) {
        key->lane_distances[i] =
            name.sys_dev == UX_NO_DEVICE ? endpoint->worker->uct->topology.none : to_lanes[i];
    }
    known->next = selector->keys;
    selector->keys = known;
    /* UCX makes the put table of every new key at once, to learn how long a short put can be. */
    if (selector->book->puts_nest && (endpoint->worker->features & UX_FEATURE_RMA)) {
        select_from_host(selector, key, UX_OP_PUT);
    }
    return key;
}

/* The key that ucp_proto_rndv_ctrl_select_remote_proto makes up, to guess the peer's choice. */
static const ux_rkey_t *key_for(ux_nesting_t *nesting, uint64_t mds, ux_memory_t memory, bool apart)
{
    ux_selector_t *selector = (ux_selector_t *)nesting;
    const key_name_t name = {
        .mds = mds, .mem_type = memory.type, .sys_dev = memory.sys_dev, .apart = apart};
    const ux_rkey_t *known = find_key(selector, name);
    return known != NULL ? known : add_key(selector, name, distances(nesting, memory.sys_dev));
}

static bool overruns(const ux_selection_t *selection)
{
    const size_t room = selection->book->behaviour->cost->range_room;
    bool found = false;
    for (size_t i = 0; room > 0 && i < selection->candidate_count; i++) {
        found |= selection->candidates[i]->perf.count > room;
    }
    return found;
}

/* ucp_proto_select_lookup_slow, with ucp_proto_select_elem_init for a table that is new. */
static const ux_selection_t *select_table(ux_nesting_t *nesting, const ux_rkey_t *key,
                                          const ux_select_param_t *select_param)
{
    ux_selector_t *selector = (ux_selector_t *)nesting;
    for (const known_table_t *known = selector->tables; known != NULL; known = known->next) {
        if (known->selection.key == key &&
            memcmp(&known->select_param, select_param, sizeof(*select_param)) == 0) {
            return &known->selection;
        }
    }
    known_table_t *table = UX_NEW(selector->arena, known_table_t);
    ux_selection_t *selection = &table->selection;
    table->select_param = *select_param;
    selection->endpoint = selector->endpoint;
    selection->book = selector->book;
    selection->key = key;
    selection->select_param = *select_param;
    selection->select_param.flags |= selector->book->extra_flags;
    ux_probe_rules(selector->arena, nesting, selection);
    ux_choose_winners(selector->arena, selection);
    selection->lacks_bus_id = nesting->lacks_bus_id;
    nesting->overruns |= overruns(selection);
    selection->overruns = nesting->overruns;
    table->next = selector->tables;
    selector->tables = table;
    return selection;
}

/*
 * ucp_proto_select_short_init, for a new endpoint: connecting builds the host-memory tables, and
 * with them keys that a real one may later match.
 */
static void start(ux_selector_t *selector)
{
    const unsigned features = selector->endpoint->worker->features;
    if (features & UX_FEATURE_TAG) {
        select_from_host(selector, NULL, UX_OP_TAG_SEND);
    }
    if (features & UX_FEATURE_AM) {
        select_from_host(selector, NULL, UX_OP_AM_SEND);
    }
    selector->started = true;
}

ux_selector_t *ux_selector_create(ux_arena_t *arena, const ux_endpoint_t *endpoint,
                                  const ux_rulebook_t *book)
{
    ux_selector_t *selector = UX_NEW(arena, ux_selector_t);
    selector->nesting = (ux_nesting_t){select_table, key_for, distances, .turn_period = 1};
    selector->arena = arena;
    selector->endpoint = endpoint;
    selector->book = book;
    return selector;
}

double ux_recall_bandwidth(ux_arena_t *arena, const ux_probe_t *recalled, unsigned lane)
{
    ux_probe_t probe = *recalled;
    ux_lane_link_t measured;
    probe.arena = arena;
    probe.nesting = &ux_selector_create(arena, probe.endpoint, probe.book)->nesting;
    probe.selection = UX_NEW(arena, ux_selection_t);
    return ux_measure_lane(&probe, lane, &measured) ? measured.link.bandwidth : 0;
}

/*
 * A real key gives way to an earlier one of its name, which a table may have made up. Only a key of
 * memory on a device has distances in which the two can differ, so only that needs the history.
 */
static const ux_rkey_t *take_key(ux_selector_t *selector, const ux_rkey_t *key)
{
    if (key == NULL) {
        return NULL;
    }
    if (key->sys_dev != UX_NO_DEVICE && !selector->started) {
        start(selector);
    }
    const key_name_t name = {key->mds,     key->unreachable_mds, key->mem_type,
                             key->sys_dev, key->flush,           false};
    const ux_rkey_t *known = find_key(selector, name);
    while (known == NULL && key->sys_dev != UX_NO_DEVICE && selector->presumed != NULL) {
        const presumed_table_t *table = selector->presumed;
        selector->presumed = table->next;
        select_table(&selector->nesting, table->key, &table->select_param);
        known = find_key(selector, name);
    }
    return known != NULL ? known : add_key(selector, name, key->lane_distances);
}

/* Each side of a rendezvous steers by its own settings. */
static ux_select_param_t as_own(const ux_selector_t *selector,
                                const ux_select_param_t *select_param)
{
    ux_select_param_t own = *select_param;
    own.flags &= selector->book->steers ? UINT8_MAX : ~UX_FLAG_STEERED;
    return own;
}

const ux_selection_t *ux_select(ux_selector_t *selector, const ux_rkey_t *key,
                                const ux_select_param_t *select_param)
{
    const ux_select_param_t own = as_own(selector, select_param);
    return select_table(&selector->nesting, take_key(selector, key), &own);
}

void ux_selector_presume(ux_selector_t *selector, const ux_rkey_t *key,
                         const ux_select_param_t *select_param)
{
    key = take_key(selector, key);
    const presumed_table_t table = {selector->presumed, key, as_own(selector, select_param)};
    selector->presumed = ux_copy(selector->arena, &table, sizeof(table));
}

unsigned ux_selector_turn_period(const ux_selector_t *selector)
{
    return selector->nesting.turn_period;
}
