#include "policies/releases/host.h"
#include "policies/transports/tcp.h"

#include <stdlib.h>
#include <string.h>

typedef struct routes {
    ux_arena_t *arena;
    unsigned address_size;
    ux_route_t *items;
    size_t count;
    size_t own_count; /* the interface's own routes come first */
} routes_t;

bool ux_ip_is_loopback(const ux_ip_t *ip)
{
    static const uint8_t ipv4[16] = {127, 0, 0, 1}, ipv6[16] = {[15] = 1};
    return memcmp(ip->bytes, ip->size == 4 ? ipv4 : ipv6, ip->size) == 0;
}

/* Another interface's route matters only where it is more specific than one of our own. */
static bool matters(const routes_t *routes, const ux_route_t *route)
{
    for (size_t i = 0; !route->usable && i < routes->own_count; i++) {
        const ux_ip_t *own = &routes->items[i].to;
        if (own->prefix < route->to.prefix && ux_ip_covers(own, &route->to)) {
            return true;
        }
    }
    return route->usable;
}

static void add_route(routes_t *routes, ux_route_t route)
{
    if (route.to.size == routes->address_size && matters(routes, &route)) {
        *UX_APPEND(routes->arena, routes->items, routes->count) = route;
    }
}

/* An address brings the kernel's routes to itself and to its network. */
static void add_routes_of(routes_t *routes, const ux_netdev_t *netdev, bool usable)
{
    ux_ip_t ip;
    if (ux_ip_parse(routes->address_size == 4 ? netdev->ipv4 : netdev->ipv6, &ip)) {
        if (ip.prefix < 8 * ip.size) {
            add_route(routes, (ux_route_t){ip, .usable = usable});
        }
        ip.prefix = (uint8_t)(8 * ip.size);
        add_route(routes, (ux_route_t){ip, usable, .same_node = true});
    }
    if (netdev->default_route) {
        add_route(routes, (ux_route_t){{.size = 4}, .usable = usable});
    }
    for (const char *rest = netdev->routes; *rest != '\0'; rest = ux_next_route(rest)) {
        if (ux_ip_parse(rest, &ip)) {
            add_route(routes, (ux_route_t){ip, .usable = usable});
        }
    }
}

/* The most specific first; among equals our own, since a tie goes to every interface in it. */
static int compare_routes(const void *first, const void *second)
{
    const ux_route_t *a = first, *b = second;
    return a->to.prefix != b->to.prefix ? b->to.prefix - a->to.prefix : b->usable - a->usable;
}

static void find_routes(const ux_builder_t *builder, const ux_netdev_t *netdev, ux_reach_t *reach)
{
    const ux_machine_t *machine = builder->machine;
    routes_t routes = {builder->arena, .address_size = reach->address.size};
    add_routes_of(&routes, netdev, true);
    routes.own_count = routes.count;
    if (builder->release->host->tcp_routing == UX_ROUTING_BEST && routes.count > 0) {
        for (size_t i = 0; i < machine->netdev_count; i++) {
            if (&machine->netdevs[i] != netdev) {
                add_routes_of(&routes, &machine->netdevs[i], false);
            }
        }
        qsort(routes.items, routes.count, sizeof(*routes.items), compare_routes);
    }
    reach->routed = true;
    reach->routes = routes.items;
    reach->route_count = routes.count;
}

/* Models uct_tcp_iface_is_reachable_v2. */
ux_reach_t ux_tcp_reach(const ux_builder_t *builder, const ux_netdev_t *netdev,
                        const ux_ip_t *address)
{
    const ux_host_profile_t *profile = builder->release->host;
    const unsigned same_node = UX_BIT(UX_PEER_SELF) | UX_BIT(UX_PEER_INTRA);
    ux_reach_t reach = {.address = *address,
                        .apart = builder->process->apart,
                        .namespaces = ux_process_namespaces(builder->process),
                        .per_network = true};

    if (ux_ip_is_loopback(address)) {
        reach.network = address->size == 4 ? "IPv4 loopback" : "IPv6 loopback";
        reach.peers = profile->tcp_loopback_broken ? 0 : same_node;
        reach.shares = UX_APART_NET;
        return reach;
    }
    reach.network = address->size == 4 ? "IPv4" : "IPv6";
    reach.peers = same_node | UX_BIT(UX_PEER_INTER);
    reach.no_gateway = profile->tcp_routing == UX_ROUTING_ANY && netdev->kind == UX_NETDEV_IPOIB;
    reach.flagged = profile->tcp_routing == UX_ROUTING_ANY && !reach.no_gateway;
    if (profile->tcp_routing != UX_ROUTING_IGNORED) {
        find_routes(builder, netdev, &reach);
    }
    return reach;
}
