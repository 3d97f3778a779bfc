/* This machine's network interfaces and routes. Only the local kernel is asked. */
#include "tools/machine/detect.h"
#include "tools/machine/sysfs.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <linux/ethtool.h>
#include <linux/rtnetlink.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    MAX_STACKED_DEVICES = 8,
    MAX_ROUTES_LENGTH = 60000
};

typedef struct netdevs {
    ux_arena_t *arena;
    ux_netdev_t *items;
    size_t count;
    int socket; /* for questions to the kernel */
} netdevs_t;

static ux_netdev_t *find_netdev(const netdevs_t *netdevs, const char *name)
{
    for (size_t i = 0; i < netdevs->count; i++) {
        if (strcmp(netdevs->items[i].name, name) == 0) {
            return &netdevs->items[i];
        }
    }
    return NULL;
}

static bool ask(const netdevs_t *netdevs, const char *name, unsigned long question,
                struct ifreq *request)
{
    snprintf(request->ifr_name, sizeof(request->ifr_name), "%s", name);
    return ioctl(netdevs->socket, question, request) == 0;
}

static void read_link(const netdevs_t *netdevs, ux_netdev_t *netdev)
{
    struct ethtool_cmd link = {.cmd = ETHTOOL_GSET};
    struct ifreq request = {.ifr_data = (char *)&link};
    if (ask(netdevs, netdev->name, SIOCETHTOOL, &request) &&
        ethtool_cmd_speed(&link) != (uint32_t)SPEED_UNKNOWN) {
        netdev->mbps = ethtool_cmd_speed(&link);
    }
    if (ask(netdevs, netdev->name, SIOCGIFMTU, &request)) {
        netdev->mtu = (unsigned)request.ifr_mtu;
    }
    if (ask(netdevs, netdev->name, SIOCGIFHWADDR, &request)) {
        const unsigned type = request.ifr_hwaddr.sa_family;
        netdev->kind = type == ARPHRD_ETHER        ? UX_NETDEV_ETHERNET
                       : type == ARPHRD_LOOPBACK   ? UX_NETDEV_LOOPBACK
                       : type == ARPHRD_INFINIBAND ? UX_NETDEV_IPOIB
                                                   : UX_NETDEV_OTHER;
    }
}

/* A bond or VLAN is placed where the first device under it is. */
static void read_place(ux_arena_t *arena, const char *entry, ux_netdev_t *netdev)
{
    netdev->bridge = ux_sysfs_exists(arena, entry, "bridge");
    for (int depth = 0; depth < MAX_STACKED_DEVICES; depth++) {
        const char *lower = ux_sysfs_list(arena, entry, "lower_")[0];
        if (lower == NULL) {
            break;
        }
        entry = ux_format(arena, "%s/%s", entry, lower);
    }
    ux_sysfs_class_device(arena, entry, &netdev->pci);
}

/* NULL for what sysfs does not list, such as the alias "eth0:1": UCX does not see it either. */
static ux_netdev_t *add_netdev(netdevs_t *netdevs, const char *name)
{
    const char *entry = ux_format(netdevs->arena, "/sys/class/net/%s", name);
    if (access(entry, F_OK) != 0) {
        return NULL;
    }
    ux_netdev_t *netdev = UX_APPEND(netdevs->arena, netdevs->items, netdevs->count);
    ux_object_init(netdevs->arena, &ux_netdev_schema, netdev);
    netdev->name = ux_strdup(netdevs->arena, name);
    read_link(netdevs, netdev);
    if (netdev->kind != UX_NETDEV_LOOPBACK) {
        read_place(netdevs->arena, entry, netdev);
    }
    return netdev;
}

static const char *network_text(ux_arena_t *arena, int family, const void *bytes, unsigned prefix)
{
    char text[INET6_ADDRSTRLEN];
    return ux_format(arena, "%s/%u", inet_ntop(family, bytes, text, sizeof(text)), prefix);
}

static const uint8_t *address_bytes(const struct sockaddr *address, int family)
{
    return family == AF_INET ? (const uint8_t *)&((const struct sockaddr_in *)address)->sin_addr
                             : ((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr;
}

static bool is_ipv6_link_local(const uint8_t *bytes)
{
    return bytes[0] == 0xfe && (bytes[1] & 0xc0) == 0x80;
}

/* UCX listens on the first address of a family. Newer releases pass over 169.254.x.x. */
static void add_address(netdevs_t *netdevs, const struct ifaddrs *entry)
{
    const int family = entry->ifa_addr != NULL ? entry->ifa_addr->sa_family : AF_UNSPEC;
    if ((family != AF_INET && family != AF_INET6) || entry->ifa_netmask == NULL ||
        !ux_has_all(entry->ifa_flags, IFF_UP | IFF_RUNNING) ||
        (family == AF_INET6 && is_ipv6_link_local(address_bytes(entry->ifa_addr, family)))) {
        return;
    }
    ux_netdev_t *netdev = find_netdev(netdevs, entry->ifa_name);
    if (netdev == NULL && (netdev = add_netdev(netdevs, entry->ifa_name)) == NULL) {
        return;
    }
    unsigned prefix = 0;
    for (size_t i = 0; i < (family == AF_INET ? 4 : 16); i++) {
        prefix += (unsigned)__builtin_popcount(address_bytes(entry->ifa_netmask, family)[i]);
    }
    const char **address = family == AF_INET ? &netdev->ipv4 : &netdev->ipv6;
    if (**address == '\0' || strncmp(*address, "169.254.", strlen("169.254.")) == 0) {
        *address =
            network_text(netdevs->arena, family, address_bytes(entry->ifa_addr, family), prefix);
    }
}

/* Whether the interface's own address already implies the route. */
static bool is_implied(const ux_netdev_t *netdev, const ux_ip_t *route)
{
    ux_ip_t own;
    return ux_ip_parse(route->size == 4 ? netdev->ipv4 : netdev->ipv6, &own) &&
           (route->prefix == own.prefix || route->prefix == 8 * own.size) &&
           ux_ip_covers(route, &own);
}

static void add_route(netdevs_t *netdevs, const struct nlmsghdr *message)
{
    const struct rtmsg *route = NLMSG_DATA(message);
    const bool ipv4 = route->rtm_family == AF_INET;
    ux_ip_t to = {.size = ipv4 ? 4 : 16, .prefix = route->rtm_dst_len};
    struct ifreq device = {0};
    size_t length = RTM_PAYLOAD(message);
    for (struct rtattr *item = RTM_RTA(route); RTA_OK(item, length);
         item = RTA_NEXT(item, length)) {
        if (item->rta_type == RTA_DST && RTA_PAYLOAD(item) == to.size) {
            memcpy(to.bytes, RTA_DATA(item), to.size);
        } else if (item->rta_type == RTA_OIF) {
            memcpy(&device.ifr_ifindex, RTA_DATA(item), sizeof(device.ifr_ifindex));
        }
    }
    if ((!ipv4 && (route->rtm_family != AF_INET6 || is_ipv6_link_local(to.bytes))) ||
        (route->rtm_type != RTN_UNICAST && route->rtm_type != RTN_LOCAL) ||
        ioctl(netdevs->socket, SIOCGIFNAME, &device) != 0) {
        return;
    }
    ux_netdev_t *netdev = find_netdev(netdevs, device.ifr_name);
    if (netdev == NULL || is_implied(netdev, &to) || strlen(netdev->routes) > MAX_ROUTES_LENGTH) {
        return;
    }
    if (ipv4 && to.prefix == 0 && route->rtm_table == RT_TABLE_MAIN) {
        netdev->default_route = true;
        return;
    }
    netdev->routes =
        ux_format(netdevs->arena, "%s%s%s", netdev->routes, *netdev->routes != '\0' ? "," : "",
                  network_text(netdevs->arena, route->rtm_family, to.bytes, to.prefix));
}

/* UCX looks at every routing table, and only netlink shows them all. */
static void read_routes(netdevs_t *netdevs)
{
    const struct {
        struct nlmsghdr header;
        struct rtmsg all;
    } request = {
        .header = {sizeof(request), RTM_GETROUTE, .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP}};
    if (send(netdevs->socket, &request, sizeof(request), 0) < 0) {
        return;
    }
    struct nlmsghdr answer[2048];
    for (ssize_t size; (size = recv(netdevs->socket, answer, sizeof(answer), 0)) > 0;) {
        for (struct nlmsghdr *message = answer; NLMSG_OK(message, size);
             message = NLMSG_NEXT(message, size)) {
            if (message->nlmsg_type != RTM_NEWROUTE) {
                return;
            }
            add_route(netdevs, message);
        }
    }
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(((const ux_netdev_t *)first)->name, ((const ux_netdev_t *)second)->name);
}

void ux_detect_netdevs(ux_arena_t *arena, ux_machine_t *machine)
{
    struct ifaddrs *addresses;
    if (getifaddrs(&addresses) != 0) {
        return;
    }
    netdevs_t netdevs = {arena,
                         .socket = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE)};
    for (const struct ifaddrs *entry = addresses; entry != NULL; entry = entry->ifa_next) {
        add_address(&netdevs, entry);
    }
    freeifaddrs(addresses);
    if (netdevs.socket >= 0) {
        read_routes(&netdevs);
        close(netdevs.socket);
    }
    if (netdevs.count > 1) {
        qsort(netdevs.items, netdevs.count, sizeof(*netdevs.items), compare_names);
    }
    machine->netdevs = netdevs.items;
    machine->netdev_count = netdevs.count;
}
