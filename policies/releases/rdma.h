/* How the InfiniBand, RoCE and EFA transports differ between releases. */
#ifndef UX_RELEASES_RDMA_H
#define UX_RELEASES_RDMA_H

#include "engine/machine/nic.h"
#include "engine/uct/uct.h"
#include "policies/releases/releases.h"

#include <stdint.h>

typedef enum ux_srd_level {
    UX_SRD_NONE,     /* UCX passes over EFA devices */
    UX_SRD_MESSAGES, /* it cannot read, write or flush, and does not say that it leaves the node */
    UX_SRD_RDMA
} ux_srd_level_t;

/* What a RoCE port asks of the kernel's routes before it takes another for reachable. */
typedef enum ux_roce_routes {
    UX_ROUTES_IGNORED,
    UX_ROUTES_ANY,
    UX_ROUTES_BEST, /* the best way to an address of this node is through its own port */
    UX_ROUTES_BEST_OR_LOCAL
} ux_roce_routes_t;

/* How UCX_IB_AR_ENABLE and UCX_RC_DDP_ENABLE are held against the order that an adapter offers. */
typedef enum ux_ordering_check {
    UX_ORDERING_UNCHECKED,
    UX_ORDERING_ALWAYS_FORCED, /* any y or n needs an adapter that can be forced */
    UX_ORDERING_FORCED_IF_OTHER,
    UX_ORDERING_FREE_WITHOUT_DEVX /* the same, but without DEVX only DDP is checked */
} ux_ordering_check_t;

/* clang-format off */
#define UX_RDMA_SWITCHES(X, id)                                                                    \
    /* A mask of ux_nic_model_t; they get the verbs transports only. */                            \
    X(uint64_t, unknown_models, ATTRIBUTE, OPAQUE, uct_ib_device_spec,                             \
      "the list of known adapters",                                                                \
      UX_BIT(UX_NIC_OTHER_MLX5)                                                                    \
      | ((id) < UX_1_18_0 ? UX_BIT(UX_NIC_CONNECTX_8) : 0)                                         \
      | ((id) < UX_1_19_0 ? UX_BIT(UX_NIC_CONNECTX_9) : 0)                                         \
      | ((id) < UX_1_23_DEV ? UX_BIT(UX_NIC_CONNECTX_10) : 0))                                        \
    X(uint64_t, common_caps, ATTRIBUTE, OPAQUE, uct_rc_iface_query,                                \
      "whether the RDMA transports say that they reach other nodes",                               \
      (id) >= UX_1_18_0 ? UX_CAP_INTER_NODE : 0)                                                   \
    X(uint64_t, reliable_caps, ATTRIBUTE, OPAQUE, uct_rc_iface_query,                              \
      "whether rc and dc say that puts stay ahead of messages",                                    \
      (id) == UX_1_22_0 ? UX_CAP_PUT_AM_ORDER : 0)                                                 \
    /* A faster link is taken for this. */                                                         \
    X(ux_lane_speed_t, fastest_speed, ATTRIBUTE, OPAQUE, uct_ib_iface_query,                       \
      "the fastest known link", (id) >= UX_1_20_0 ? UX_SPEED_XDR : UX_SPEED_NDR)                   \
    X(uint8_t, required_mem_flags, ATTRIBUTE, OPAQUE, uct_ib_md_query,                             \
      "what a NIC requires of the memory that it registers",                                       \
      (id) >= UX_1_22_0 ? UX_MEM_FLAG_REGISTRABLE : 0)                                             \
    X(uint32_t, cached_types, ATTRIBUTE, OPAQUE, uct_ib_md_query,                                  \
      "the types of memory whose registrations a NIC can cache",                                   \
      (id) >= UX_1_21_0 ? 0x3ff : (id) >= UX_1_17_0 ? 0x1ff : 0x3f)                                \
    X(bool, finds_peermem_module, ATTRIBUTE, FLAG, uct_ib_md_open_common,                          \
      "nvidia_peermem gives GPUDirect even if the kernel lists no memory peers",                   \
      (id) >= UX_1_18_0)                                                                           \
    X(bool, gga_on_every_adapter, ATTRIBUTE, FLAG, uct_ib_mlx5_gga_md_open,                        \
      "every adapter with DEVX has a gga memory domain", (id) >= UX_1_17_0 && (id) < UX_1_19_0)    \
    X(ux_roce_routes_t, roce_routes, ATTRIBUTE, OPAQUE, uct_ib_iface_roce_is_routable,             \
      "which routes a RoCE port needs to its peer",                                                \
      (id) >= UX_1_22_0   ? UX_ROUTES_BEST_OR_LOCAL                                                \
      : (id) >= UX_1_20_1 ? UX_ROUTES_BEST                                                         \
      : (id) >= UX_1_19_0 ? UX_ROUTES_ANY : UX_ROUTES_IGNORED)                                     \
    X(ux_ordering_check_t, ordering_check, ATTRIBUTE, OPAQUE, uct_rc_mlx5_dp_ordering_ooo_init,    \
      "which choices of adaptive routing and data placement rc and dc refuse",                     \
      (id) < UX_1_18_0                           ? UX_ORDERING_UNCHECKED                           \
      : (id) == UX_1_18_0                        ? UX_ORDERING_ALWAYS_FORCED                       \
      : (id) == UX_1_20_0 || (id) == UX_1_20_1 ? UX_ORDERING_FREE_WITHOUT_DEVX                     \
                                                 : UX_ORDERING_FORCED_IF_OTHER)                    \
    X(bool, asks_port_speed, ATTRIBUTE, FLAG, uct_ib_iface_estimate_bandwidth,                     \
      "estimates take the speed that the driver reports for a port", (id) >= UX_1_21_0)            \
    X(bool, short_reads_need_paths, ATTRIBUTE, FLAG, uct_ib_iface_estimate_path_bw,                \
      "one path limits short reads as it does longer ones", (id) >= UX_1_20_0)                     \
    X(bool, separate_modules, ATTRIBUTE, FLAG, uct_ib_init,                                        \
      "mlx5 is a module of its own, and the verbs transports come before it", (id) >= UX_1_18_0)   \
    X(bool, direct_path_needs_port, ATTRIBUTE, FLAG, uct_ib_mlx5dv_check_direct_nic,               \
      "an adapter needs an active port to offer a direct path", (id) >= UX_1_22_0)                 \
    X(bool, direct_path_has_no_atomic_key, ATTRIBUTE, FLAG, uct_ib_mlx5_devx_mkey_pack,            \
      "memory on a direct path gets no second key for atomics", (id) >= UX_1_20_1)                 \
    X(bool, paging_without_devx, ATTRIBUTE, FLAG, uct_ib_md_check_odp,                             \
      "on-demand paging works without DEVX", (id) >= UX_1_18_0)                                    \
    X(bool, paging_types, ATTRIBUTE, FLAG, uct_ib_mlx5_devx_check_odp,                             \
      "on-demand paging takes UCX_IB_ODP_MEM_TYPES, and one key for all addresses",                \
      (id) >= UX_1_18_0)                                                                           \
    X(bool, paging_types_without_devx, ATTRIBUTE, FLAG, uct_ib_md_check_odp,                       \
      "UCX_IB_ODP_MEM_TYPES applies without DEVX", (id) >= UX_1_18_1)                              \
    X(bool, devx_dci_stops_old_paging, ATTRIBUTE, FLAG, uct_ib_mlx5_devx_check_odp,                \
      "DC queues made through DEVX rule out the first version of on-demand paging",                \
      (id) >= UX_1_19_0)                                                                           \
    X(bool, reordering_stops_paging, ATTRIBUTE, FLAG, uct_ib_mlx5_md_check_odp_common,             \
      "out-of-order placement rules out on-demand paging under DEVX", (id) >= UX_1_18_1)           \
    X(bool, reordering_stops_paging_without_devx, ATTRIBUTE, FLAG,                                 \
      uct_ib_mlx5_md_check_odp_common,                                                             \
      "out-of-order placement rules out on-demand paging without DEVX",                            \
      (id) >= UX_1_18_1 && (id) < UX_1_20_1)                                                       \
    X(bool, dc_checks_endpoints, ATTRIBUTE, FLAG, uct_dc_mlx5_iface_query,                         \
      "dc can check that a peer is alive", (id) < UX_1_18_0)                                       \
    X(bool, dc_hybrid_hides_failures, ATTRIBUTE, FLAG, uct_dc_mlx5_iface_query,                    \
      "dc's hybrid policy reports no failure of a peer", (id) >= UX_1_19_0)                        \
    X(bool, dc_reports_shared_queue, ATTRIBUTE, FLAG, uct_dc_mlx5_iface_estimate_perf,             \
      "dc on NDR says that its sends wait for its receives", (id) >= UX_1_17_0)                    \
    X(bool, rc_puts_lists, ATTRIBUTE, FLAG, uct_rc_mlx5_iface_query_v2,                            \
      "rc_mlx5 puts scatter-gather lists", (id) >= UX_1_23_DEV)                                    \
    X(bool, short_needs_devx, ATTRIBUTE, FLAG, uct_rc_mlx5_iface_common_dm_init,                   \
      "short messages go through the adapter's memory only under DEVX", (id) >= UX_1_22_0)         \
    X(bool, short_needs_order, ATTRIBUTE, FLAG, uct_rc_mlx5_iface_common_dm_init,                  \
      "UCX_IB_PCI_RELAXED_ORDERING=y keeps short messages out of the adapter's memory",            \
      (id) >= UX_1_23_DEV)                                                                         \
    X(bool, overheads_may_auto, ATTRIBUTE, FLAG, uct_ib_iface_estimate_perf,                       \
      "an automatic UCX_IB_SEND_OVERHEAD is higher on Fujitsu CPUs", (id) < UX_1_18_0)             \
    X(bool, path_bandwidths, ATTRIBUTE, FLAG, uct_ib_iface_estimate_perf,                          \
      "each path of a port has its own bandwidth", (id) >= UX_1_19_0)                              \
    X(ux_srd_level_t, srd, ATTRIBUTE, OPAQUE, uct_srd_iface_query,                                 \
      "what EFA's srd transport can do",                                                           \
      (id) >= UX_1_20_0 ? UX_SRD_RDMA : (id) >= UX_1_19_0 ? UX_SRD_MESSAGES : UX_SRD_NONE)
/* clang-format on */

typedef struct ux_rdma_profile {
    UX_RDMA_SWITCHES(UX_SWITCH_MEMBER, )
} ux_rdma_profile_t;

extern const ux_rdma_profile_t ux_rdma_profiles[UX_RELEASE_COUNT];

#endif
