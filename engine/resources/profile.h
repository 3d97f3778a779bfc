/* What differs between releases in resources, addresses, lanes and remote keys. */
#ifndef UX_RESOURCES_PROFILE_H
#define UX_RESOURCES_PROFILE_H

#include "engine/base/release.h"

#include <stddef.h>

/* One transport that a UCX_TLS alias stands for. */
typedef struct ux_alias_member {
    const char *alias;
    const char *transport;
    bool auxiliary; /* the alias brings it in only for wireup and keepalive */
} ux_alias_member_t;

/* What a connected endpoint may do when the peer's wireup request leads it to other lanes. */
typedef enum ux_rewiring {
    UX_REWIRE_NEVER,
    UX_REWIRE_DISJOINT, /* swap all its endpoint-to-endpoint lanes for as many new ones */
    UX_REWIRE_FREELY
} ux_rewiring_t;

/* clang-format off */
#define UX_WIREUP_SWITCHES(X)                                                                      \
    X(unsigned, wire_version, RULE, NUMBER, ucp_address_pack_release_version,                      \
      "minor version that a worker announces")                                                     \
    X(size_t, alias_count, RULE, OPAQUE, ucp_transports_list_search,                               \
      "what the aliases of UCX_TLS stand for")                                                     \
    X(unsigned, max_resources, RULE, NUMBER, ucp_check_resources,                                  \
      "most pairs of transport and device")                                                        \
    /* Where it holds, "all" is no longer a mere item of the list. */                              \
    X(bool, portless_devices, RULE, FLAG, ucp_is_resource_in_device_list,                          \
      "a device named without a port means its ports")                                             \
    X(bool, accelerators_are_usable, RULE, FLAG, ucp_check_resources,                              \
      "UCX starts with GPU transports alone")                                                      \
    X(bool, nonblocking_keeps_cache, RULE, FLAG, ucp_fill_resources_reg_md_map_update,             \
      "a domain that cannot register on demand keeps its cache")                                   \
    /* A copy through a cacheable domain then crashes without one. */                              \
    X(bool, copy_assumes_rcache, RULE, FLAG, ucp_mem_type_reg_buffers,                             \
      "a copy of GPU memory relies on the registration cache")                                     \
    /* Otherwise it names a domain that does not exist, and reads past their list. */              \
    X(bool, fragments_need_no_domain, RULE, FLAG, ucp_proto_rndv_rtr_mtype_init,                   \
      "staging copes with host fragments that no domain allocates")                                \
    X(bool, copy_avoids_mapped_keys, RULE, FLAG, ucp_worker_mem_type_eps_create,                   \
      "copies of GPU memory avoid domains that map keys")                                          \
    X(unsigned, max_v1_md, RULE, NUMBER, ucp_address_pack_md_info,                                 \
      "highest index of a domain in a version 1 address")                                          \
    X(bool, device_eps_have_paths, RULE, FLAG, ucp_address_gather_devices,                         \
      "device endpoints count as paths in an address")                                             \
    X(unsigned, max_lanes, RULE, NUMBER, ucp_wireup_max_lanes,                                     \
      "most lanes of an endpoint")                                                                 \
    /* Otherwise a domain without keys only needs to access the memory. */                         \
    X(bool, lanes_need_registration, RULE, FLAG, ucp_context_memaccess_tl_bitmap,                  \
      "a lane's domain must register the memory")                                                  \
    X(bool, lanes_use_dmabuf, RULE, FLAG, ucp_context_memaccess_tl_bitmap,                         \
      "registration through dmabuf qualifies a lane")                                              \
    X(bool, rma_bw_always, RULE, FLAG, ucp_wireup_add_rma_bw_lanes,                                \
      "bandwidth lanes are opened even when nothing uses them")                                    \
    X(bool, am_bw_skips_am_lane, RULE, FLAG, ucp_wireup_add_am_bw_lanes,                           \
      "the AM lane counts as the first bandwidth lane")                                            \
    /* UCX_RNDV_THRESH=inf then lifts that need of the peer error mode. */                         \
    X(bool, invalidation_only_for_rndv, RULE, FLAG, ucp_wireup_add_rma_bw_lanes,                   \
      "only rendezvous needs keys that can be revoked")                                            \
    /* Otherwise it stops at the number of rails that the endpoint had before. */                  \
    X(bool, rails_stop_at_lane_limit, RULE, FLAG, ucp_wireup_add_bw_lanes,                         \
      "the search for rails stops at the limit on lanes")                                          \
    X(bool, all_to_all, RULE, FLAG, ucp_wireup_is_connect_all_to_all,                              \
      "UCX_CONNECT_ALL_TO_ALL is understood")                                                      \
    X(bool, bandwidth_breaks_ties, RULE, FLAG, ucp_wireup_select_transport_tiebreak,               \
      "bandwidth breaks a tie for the AM lane")                                                    \
    X(bool, rma_score_is_symmetric, RULE, FLAG, ucp_wireup_iface_score_bandwidth,                  \
      "both sides round a lane's bandwidth alike")                                                 \
    /* Both sides must. Only then is a path set aside for the AM lane, too. */                     \
    X(bool, weighs_own_distance, RULE, FLAG, ucp_wireup_get_lane_bw,                               \
      "a lane's distance on this side counts when slow lanes are dropped")                         \
    /* Otherwise against a peer with no latency. */                                                \
    X(bool, atomics_meet_a_twin, RULE, FLAG, ucp_worker_init_device_atomics,                       \
      "the NIC for atomics is scored against a peer like itself")                                  \
    /* Otherwise on the first lane that suits, or the quickest transport. */                       \
    X(bool, wireup_by_segment, RULE, FLAG, ucp_wireup_aux_seg_size,                                \
      "wireup messages go where the segments are largest")                                         \
    /* Otherwise the INTER_NODE capability decides. */                                             \
    X(bool, locality_by_device_type, RULE, FLAG, ucp_wireup_select_set_locality_flags,             \
      "device types decide whether a peer is on this node")                                        \
    X(bool, bw_mds_need_keys, RULE, FLAG, ucp_wireup_construct_lanes,                              \
      "a rendezvous uses only domains with remote keys")                                           \
    X(ux_rewiring_t, rewiring, RULE, OPAQUE, ucp_wireup_check_is_reconfigurable,                   \
      "how a connected endpoint may change its lanes")                                             \
    X(bool, drops_long_messages, RULE, FLAG, ucp_wireup_msg_progress,                              \
      "a wireup message that is longer than a segment is not sent")                                \
    X(bool, reuse_weighs_far_end, RULE, FLAG, ucp_ep_config_find_match_lane,                       \
      "a listener's first lane lives on in any lane with the same two ends")                       \
    X(bool, failover, RULE, FLAG, ucp_ep_config_key_set_err_mode,                                  \
      "the failover error mode exists")                                                            \
    X(bool, failover_spares_am, RULE, FLAG, ucp_wireup_construct_lanes,                            \
      "for failover, lanes for data can carry messages too")                                       \
    X(bool, keys_carry_device, RULE, FLAG, ucp_rkey_pack_memh,                                     \
      "a remote key tells the buffer's device and distances")
/* clang-format on */

typedef struct ux_wireup_profile {
    const ux_alias_member_t *aliases; /* of every release; this one has the first alias_count */
    UX_WIREUP_SWITCHES(UX_SWITCH_MEMBER)
} ux_wireup_profile_t;

#endif
