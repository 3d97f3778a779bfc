#include "policies/releases/switches.h"

#include "policies/releases/gpu.h"
#include "policies/releases/host.h"
#include "policies/releases/protocols.h"
#include "policies/releases/rdma.h"
#include "policies/releases/settings.h"
#include "policies/releases/wireup.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#define WHOLE(stage, name, kind, text)                                              \
    {                                                                               \
        name, UX_SWITCH_##kind, UX_SWITCH_OPAQUE, offsetof(ux_release_t, stage), 0, \
            sizeof(*ux_releases->stage), text                                       \
    }
#define PART(stage, name, member, kind, form, text)                                            \
    {                                                                                          \
        name, UX_SWITCH_##kind, UX_SWITCH_##form, offsetof(ux_release_t, stage),               \
            offsetof(typeof(*ux_releases->stage), member), sizeof(ux_releases->stage->member), \
            text                                                                               \
    }
#define BEHAVIOUR(member, ...) PART(protocols, #member, behaviour.member, __VA_ARGS__)
#define MEMBER(stage, member, ...) PART(stage, #member, member, __VA_ARGS__)
#define WIREUP(member, form, text) MEMBER(wireup, member, RULE, form, text)

#define VARIABLES "the set of UCX_* variables"

const ux_switch_t ux_switches[] = {
    WHOLE(settings, UX_VARIABLES_SWITCH, RULE, VARIABLES),

    WHOLE(protocols, "selection", RULE, "the selection of protocols"),
    MEMBER(protocols, amend_rules, RULE, OPAQUE, "the list of protocols and their conditions"),
    MEMBER(protocols, amend_dials, COST, OPAQUE, "a built-in cost"),
    MEMBER(protocols, scheme_forces, RULE, FLAG, "UCX_RNDV_SCHEME forces rendezvous over eager"),
    BEHAVIOUR(cost, COST, OPAQUE, "the cost model"),
    BEHAVIOUR(inheritance, RULE, OPAQUE, "how a rendezvous inherits the thresholds of its parts"),
    BEHAVIOUR(nic_choice, RULE, OPAQUE, "how UCX_SINGLE_NET_DEVICE picks its device"),
    BEHAVIOUR(first_lane_tries, RULE, NUMBER, "lanes examined for a protocol's first one"),
    BEHAVIOUR(max_sharers, COST, NUMBER, "most processes that divide a shared bandwidth"),
    BEHAVIOUR(chunk_floor, RULE, NUMBER, "least bytes in a lane's chunk"),
    BEHAVIOUR(description_limit, RULE, NUMBER, "characters in a description"),
    BEHAVIOUR(greedy_lanes, RULE, FLAG, "a protocol picks lanes by the bandwidth left on them"),
    BEHAVIOUR(fragments_add_up, COST, FLAG, "a striped fragment is the sum of the lanes' own"),
    BEHAVIOUR(weighted_min_size, RULE, FLAG, "each lane's share must reach its minimum size"),
    BEHAVIOUR(checks_min_length, RULE, FLAG, "a lane must carry the protocol's minimum length"),
    BEHAVIOUR(checks_memory_types, RULE, FLAG, "a lane needs an estimate for the memory types"),
    BEHAVIOUR(typed_estimates, COST, FLAG, "a lane's times depend on the memory types"),
    BEHAVIOUR(checks_reach, RULE, FLAG, "a lane's device must reach the buffer"),
    BEHAVIOUR(zero_copy_awaits_ack, COST, FLAG, "zero-copy always pays a second latency"),
    BEHAVIOUR(copies_register, COST, FLAG, "a copy of GPU memory pays for registration"),
    BEHAVIOUR(models_fragments, COST, FLAG, "costs follow the memory of a staging fragment"),
    BEHAVIOUR(fragments_follow_buffer, RULE, FLAG, "fragments are on the buffer's device"),
    BEHAVIOUR(key_names_device, COST, FLAG, "a packed key has a byte for the device"),
    BEHAVIOUR(datatypes, RULE, OPAQUE, "the list of datatypes"),
    BEHAVIOUR(knows_put_order, RULE, FLAG, "a put that stays ahead of messages needs no flush"),

    WHOLE(wireup, "wireup", RULE, "the choice of transports and lanes"),
    WIREUP(wire_version, NUMBER, "minor version that a worker announces"),
    WIREUP(alias_count, OPAQUE, "what the aliases of UCX_TLS stand for"),
    WIREUP(portless_devices, FLAG, "a device named without a port means its ports"),
    WIREUP(accelerators_are_usable, FLAG, "UCX starts with GPU transports alone"),
    WIREUP(nonblocking_keeps_cache, FLAG,
           "a domain that cannot register on demand keeps its cache"),
    WIREUP(no_rcache_clears_cache, FLAG, "UCX_RCACHE_ENABLE=n leaves no domain cacheable"),
    WIREUP(allocated_types_count, FLAG, "a memory type that can be allocated is supported"),
    WIREUP(copy_assumes_rcache, FLAG, "a copy of GPU memory relies on the registration cache"),
    WIREUP(copy_avoids_mapped_keys, FLAG, "copies of GPU memory avoid domains that map keys"),
    WIREUP(device_eps_have_paths, FLAG, "device endpoints count as paths in an address"),
    WIREUP(max_lanes, NUMBER, "most lanes of an endpoint"),
    WIREUP(lanes_need_registration, FLAG, "a lane's domain must register the memory"),
    WIREUP(lanes_use_dmabuf, FLAG, "registration through dmabuf qualifies a lane"),
    WIREUP(rma_bw_always, FLAG, "bandwidth lanes are opened even when nothing uses them"),
    WIREUP(am_bw_skips_am_lane, FLAG, "the AM lane counts as the first bandwidth lane"),
    WIREUP(invalidation_only_for_rndv, FLAG, "only rendezvous needs keys that can be revoked"),
    WIREUP(rails_stop_at_lane_limit, FLAG, "the search for rails stops at the limit on lanes"),
    WIREUP(all_to_all, FLAG, "UCX_CONNECT_ALL_TO_ALL is understood"),
    WIREUP(bandwidth_breaks_ties, FLAG, "bandwidth breaks a tie for the AM lane"),
    WIREUP(rma_score_is_symmetric, FLAG, "both sides round a lane's bandwidth alike"),
    WIREUP(locality_by_device_type, FLAG, "device types decide whether a peer is on this node"),
    WIREUP(bw_mds_need_keys, FLAG, "a rendezvous uses only domains with remote keys"),
    WIREUP(rewiring, OPAQUE, "how a connected endpoint may change its lanes"),
    WIREUP(keys_carry_device, FLAG, "a remote key tells the buffer's device and distances"),

    WHOLE(host, "host", ATTRIBUTE, "what shared memory, TCP and the topology report"),
    MEMBER(host, tcp_routing, RULE, OPAQUE, "how TCP decides that it reaches a peer"),
    MEMBER(host, tcp_loopback_broken, RULE, FLAG, "TCP fails to connect over loopback"),
    MEMBER(host, dummy_registration, ATTRIBUTE, FLAG, "tcp and cma claim to register memory"),
    MEMBER(host, fixed_distances, ATTRIBUTE, FLAG, "distances between devices are fixed"),

    WHOLE(rdma, "rdma", ATTRIBUTE, "what the RDMA transports report"),
    MEMBER(rdma, unknown_models, ATTRIBUTE, OPAQUE, "the list of known adapters"),
    MEMBER(rdma, fastest_speed, ATTRIBUTE, OPAQUE, "the fastest known link"),
    MEMBER(rdma, path_bandwidths, ATTRIBUTE, FLAG, "each path of a port has its own bandwidth"),
    MEMBER(rdma, srd, ATTRIBUTE, OPAQUE, "what EFA's srd transport can do"),

    WHOLE(gpu, "gpu", ATTRIBUTE, "what the GPU transports report"),
    /* It reads a variable whose form differs, so it moves with the variables. */
    PART(gpu, UX_VARIABLES_SWITCH, copy_directional_bandwidth, RULE, OPAQUE, VARIABLES),
    MEMBER(gpu, detects_vmm, RULE, FLAG, "VMM memory is told from managed memory"),
    MEMBER(gpu, mnnvl, RULE, OPAQUE, "when cuda_ipc reaches other nodes"),
    MEMBER(gpu, ipc_within_process, RULE, FLAG, "cuda_ipc works within one process"),
    {0},
};

static char *profile_of(const ux_switch_t *item, const ux_release_t *release)
{
    char *profile;
    memcpy(&profile, (const char *)release + item->profile, sizeof(profile));
    return profile;
}

static bool has_own_row(const ux_switch_t *whole, size_t byte)
{
    for (const ux_switch_t *part = whole + 1; part->name && part->profile == whole->profile;
         part++) {
        if (byte >= part->offset && byte < part->offset + part->size) {
            return true;
        }
    }
    return false;
}

bool ux_switch_differs(const ux_switch_t *item, const ux_release_t *a, const ux_release_t *b)
{
    const char *first = profile_of(item, a), *second = profile_of(item, b);
    for (size_t byte = item->offset; byte < item->offset + item->size; byte++) {
        if (first[byte] != second[byte] && !has_own_row(item, byte)) {
            return true;
        }
    }
    return false;
}

static const char *number_text(ux_arena_t *arena, const ux_switch_t *item,
                               const ux_release_t *release)
{
    const void *member = profile_of(item, release) + item->offset;
    const bool wide = item->size == sizeof(uint64_t);
    const uint64_t value = wide ? *(const uint64_t *)member : *(const unsigned *)member;
    return value == (wide ? UINT64_MAX : UINT_MAX) ? "no limit"
                                                   : ux_format(arena, "%" PRIu64, value);
}

const char *ux_switch_text(ux_arena_t *arena, const ux_switch_t *item, const ux_release_t *before,
                           const ux_release_t *after)
{
    switch (item->form) {
    case UX_SWITCH_FLAG: {
        const bool now = *(const bool *)(profile_of(item, after) + item->offset);
        return ux_format(arena, "%s in %s, but not in %s", item->text,
                         (now ? after : before)->version, (now ? before : after)->version);
    }
    case UX_SWITCH_NUMBER:
        return ux_format(arena, "%s: %s -> %s", item->text, number_text(arena, item, before),
                         number_text(arena, item, after));
    default:
        return ux_format(arena, "%s differs between %s and %s", item->text, before->version,
                         after->version);
    }
}

ux_release_t *ux_release_copy(ux_arena_t *arena, const ux_release_t *release)
{
    ux_release_t *copy = ux_copy(arena, release, sizeof(*release));
    for (const ux_switch_t *item = ux_switches; item->name != NULL; item++) {
        if (item == ux_switches || item->profile != item[-1].profile) {
            const void *profile = ux_copy(arena, profile_of(item, release), item->size);
            memcpy((char *)copy + item->profile, &profile, sizeof(profile));
        }
    }
    return copy;
}

void ux_switch_copy(const ux_switch_t *item, const ux_release_t *from, ux_release_t *copy)
{
    memcpy(profile_of(item, copy) + item->offset, profile_of(item, from) + item->offset,
           item->size);
}
