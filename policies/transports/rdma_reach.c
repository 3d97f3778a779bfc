/* A port's address, and the ports that UCX believes it can reach. */
#include "policies/transports/rdma_port.h"

#include <stdlib.h>

#define LINK_LOCAL (UINT64_C(0xfe80) << 48)
#define SITE_LOCAL (UINT64_C(0xfec0) << 48)
#define ANY_OTHER_SUBNET UINT64_MAX
#define EVERY_PEER ((unsigned)UX_BIT(UX_PEER_COUNT) - 1)

/* Reads "fe80:0:0:1". Whatever follows the fourth number is ignored. */
static bool parse_subnet(const char *text, uint64_t *prefix_p)
{
    uint64_t prefix = 0;
    for (int i = 0; i < 4; i++) {
        char *end;
        prefix = prefix << 16 | (uint16_t)strtoul(text, &end, 16);
        if (end == text || (i < 3 && *end != ':')) {
            return false;
        }
        text = end + 1;
    }
    *prefix_p = prefix;
    return true;
}

/* A captured fabric is named after its prefix, unless that is the usual one. */
static uint64_t subnet_of(const ux_nic_t *nic)
{
    uint64_t prefix = nic->fabric[0] == '\0' ? LINK_LOCAL : ANY_OTHER_SUBNET;
    parse_subnet(nic->fabric, &prefix);
    return prefix;
}

bool ux_subnet_filter_is_valid(const ux_port_t *port)
{
    const char *filter = ux_setting_text(port->builder->settings, "IB_SUBNET_PREFIX");
    return *filter == '\0' || parse_subnet(filter, &(uint64_t){0});
}

bool ux_subnet_filter_admits(const ux_port_t *port)
{
    uint64_t wanted;
    return port->nic->link == UX_LINK_ROCE || port->nic->model == UX_NIC_EFA ||
           !parse_subnet(ux_setting_text(port->builder->settings, "IB_SUBNET_PREFIX"), &wanted) ||
           wanted == subnet_of(port->nic);
}

ux_status_t ux_refuse_roce_addresses(const ux_builder_t *builder, const ux_nic_t *ports,
                                     size_t count, ux_error_t *error)
{
    const ux_settings_t *settings = builder->settings;
    const bool by_subnet =
        ux_setting_bool(settings, "RC_MLX5_ROCE_LOCAL_SUBNET") ||
        (builder->release->rdma->roce_routes != UX_ROUTES_IGNORED &&
         ux_setting_is(settings, "RC_MLX5_ROCE_REACHABILITY_MODE", "local_subnet"));
    if (!by_subnet || ux_setting_size(settings, "RC_MLX5_ROCE_SUBNET_PREFIX_LEN") == UX_SIZE_AUTO) {
        return UX_OK;
    }
    for (const ux_nic_t *nic = ports; nic < ports + count; nic++) {
        if (nic->active && nic->link == UX_LINK_ROCE) {
            return ux_fail(error, UX_BAD_INPUT,
                           "UCX_IB_ROCE_SUBNET_PREFIX_LEN is not modelled, and %s reads it; give "
                           "the ports of each subnet a fabric of their own instead",
                           nic->name);
        }
    }
    return UX_OK;
}

/* Models uct_ib_iface_address_size. */
static unsigned address_size(ux_channel_t *channel)
{
    const ux_port_t *port = channel->port;
    const ux_settings_t *settings = port->builder->settings;
    const char *mtu = ux_channel_variable(channel, "PATH_MTU");
    const bool small_mtu = ux_setting_is(settings, mtu, "default")
                               ? port->nic->mtu < 4096 || (port->adapter.traits & UX_ADAPTER_MLX4)
                               : !ux_setting_is(settings, mtu, "4096");
    if (port->nic->link == UX_LINK_ROCE) {
        return 17 + small_mtu;
    }
    const uint64_t subnet = subnet_of(port->nic);
    const unsigned prefix = subnet == LINK_LOCAL ? 0 : subnet >> 16 == SITE_LOCAL >> 16 ? 2 : 8;
    const char *type = ux_channel_variable(channel, "ADDR_TYPE");
    const bool global = prefix == 8 || port->nic->model == UX_NIC_EFA ||
                        ux_setting_is(settings, type, "ib_global") ||
                        ux_setting_is(settings, type, "ib_site_local") ||
                        ux_setting_bool(settings, ux_channel_variable(channel, "IS_GLOBAL"));
    return (global ? 11 : 3) + prefix + small_mtu;
}

/* A fabric is one IP subnet, with no route to another. Models uct_ib_iface_roce_is_reachable. */
static void check_roce_peers(ux_channel_t *channel, ux_reach_t *reach)
{
    const ux_settings_t *settings = channel->port->builder->settings;
    const ux_roce_routes_t routes = channel->port->profile->roce_routes;
    if (ux_setting_bool(settings, ux_channel_variable(channel, "ROCE_LOCAL_SUBNET"))) {
        reach->wary = EVERY_PEER;
        return;
    }
    const char *mode = ux_channel_variable(channel, "ROCE_REACHABILITY_MODE");
    if (routes != UX_ROUTES_IGNORED && !ux_setting_is(settings, mode, "all")) {
        const bool routed = ux_setting_is(settings, mode, "route");
        reach->same_device = routed && routes == UX_ROUTES_BEST;
        reach->wary =
            routed && routes == UX_ROUTES_BEST_OR_LOCAL ? UX_BIT(UX_PEER_INTER) : EVERY_PEER;
    }
}

/* Models uct_ib_iface_dev_addr_is_reachable. */
void ux_channel_set_reach(ux_channel_t *channel)
{
    const ux_nic_t *nic = channel->port->nic;
    ux_reach_t *reach = &channel->iface->reach;
    channel->iface->device_addr_size = address_size(channel);
    reach->peers = EVERY_PEER;
    if (nic->link == UX_LINK_ROCE) {
        reach->network = "roce";
        reach->per_network = reach->resolves = true;
        reach->wiring = ux_format(channel->port->builder->arena, "roce %s", nic->fabric);
        check_roce_peers(channel, reach);
        return;
    }
    /* Only the subnet tells an EFA device from an InfiniBand one. */
    reach->wiring = nic->model == UX_NIC_EFA ? "efa" : "infiniband";
    reach->network = nic->fabric[0] == '\0'
                         ? "infiniband"
                         : ux_format(channel->port->builder->arena, "infiniband %s", nic->fabric);
}
