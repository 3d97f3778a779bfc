/* What sysfs does not show of an RDMA adapter, and its driver tells. */
#ifndef UX_LIVE_HOST_ASK_RDMA_H
#define UX_LIVE_HOST_ASK_RDMA_H

#include "engine/base/strings.h"
#include "engine/machine/nic.h"

typedef struct ux_rdma_devices {
    ux_strings_t names;    /* in the order in which libibverbs gives them to UCX */
    ux_strings_t managers; /* the others, which only manage a subnet, as a ConnectX-8's smi0 does */
} ux_rdma_devices_t;

/* `socket` is one of RDMA netlink. */
ux_rdma_devices_t ux_rdma_list_devices(ux_arena_t *arena, int socket);

/* The folder of an mlx5 adapter's Data Direct function, under /sys. NULL if it has none. */
const char *ux_rdma_direct_function(ux_arena_t *arena, const char *adapter);

/* What ibv_query_port_speed answers, or 0 where libibverbs or the kernel lacks it. */
unsigned ux_rdma_port_mbps(const char *adapter, unsigned port);

/* Sets adaptive_routing, forced_ordering and tag_matching, if the firmware can be asked with DEVX.
 */
void ux_rdma_ask_firmware(ux_nic_t *nic);

#endif
