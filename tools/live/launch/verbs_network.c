/* The nodes' network interfaces. Each is a veth, whose other end is on the other node or nowhere.
 */
#include "tools/live/launch/verbs_nodes.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/rtnetlink.h>
#include <linux/veth.h>
#include <net/if.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    LOOPBACK_INDEX = 1,
    /* The kernel notices a carrier at once only if the two ends have different indexes. */
    INDEXES_OF_A_NODE = 10000,
    CARRIER_TRIES = 5000,
    CARRIER_PAUSE_US = 500
};

typedef struct node {
    const ux_machine_t *machine;
    int network, socket, next_index;
    int *indexes; /* of the machine's interfaces; 0 until made */
} node_t;

typedef union netlink_message {
    struct nlmsghdr header;
    char bytes[1024];
} netlink_message_t;

static void *append(netlink_message_t *message, const void *data, size_t size)
{
    void *end = message->bytes + message->header.nlmsg_len;
    message->header.nlmsg_len += NLMSG_ALIGN(size);
    return memcpy(end, data, size);
}

static struct rtattr *add(netlink_message_t *message, uint16_t type, const void *data, size_t size)
{
    struct rtattr *item = append(message, &(struct rtattr){RTA_LENGTH(size), type}, sizeof(*item));
    append(message, data, size);
    return item;
}

/* Makes an attribute hold all that was added after it. */
static void enclose(const netlink_message_t *message, struct rtattr *item)
{
    item->rta_len = message->bytes + message->header.nlmsg_len - (char *)item;
}

static void start(netlink_message_t *message, uint16_t type, uint16_t flags, const void *body,
                  size_t size)
{
    memset(message, 0, sizeof(*message));
    message->header =
        (struct nlmsghdr){NLMSG_HDRLEN, type, .nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | flags};
    append(message, body, size);
}

/* What exists already is no failure. */
static bool ask(const node_t *node, netlink_message_t *message)
{
    if (send(node->socket, message, message->header.nlmsg_len, 0) < 0 ||
        recv(node->socket, message, sizeof(*message), 0) < 0) {
        return false;
    }
    errno = -((struct nlmsgerr *)NLMSG_DATA(&message->header))->error;
    return errno == 0 || errno == EEXIST;
}

/* Both ends get names from the kernel. Returns the index on `near`, or 0. */
static int add_cable(node_t *near, node_t *far, int *far_index_p)
{
    const struct ifinfomsg here = {.ifi_index = near->next_index++},
                           there = {.ifi_index = far->next_index++};
    netlink_message_t message;
    start(&message, RTM_NEWLINK, NLM_F_CREATE, &here, sizeof(here));
    struct rtattr *kind = add(&message, IFLA_LINKINFO, "", 0);
    add(&message, IFLA_INFO_KIND, "veth", sizeof("veth"));
    struct rtattr *data = add(&message, IFLA_INFO_DATA, "", 0);
    struct rtattr *peer = add(&message, VETH_INFO_PEER, &there, sizeof(there));
    add(&message, IFLA_NET_NS_FD, &far->network, sizeof(far->network));
    enclose(&message, peer);
    enclose(&message, data);
    enclose(&message, kind);
    *far_index_p = there.ifi_index;
    return ask(near, &message) ? here.ifi_index : 0;
}

static bool set_link(const node_t *node, int index, const char *name, unsigned mtu)
{
    const struct ifinfomsg link = {.ifi_index = index, .ifi_flags = IFF_UP, .ifi_change = IFF_UP};
    netlink_message_t message;
    start(&message, RTM_SETLINK, 0, &link, sizeof(link));
    add(&message, IFLA_IFNAME, name, strlen(name) + 1);
    add(&message, IFLA_MTU, &mtu, sizeof(mtu));
    return ask(node, &message) && errno == 0;
}

static int add_loose_cable(ux_arena_t *arena, node_t *node)
{
    int end;
    const int index = add_cable(node, node, &end);
    return index != 0 && set_link(node, end, ux_format(arena, "end.%d", end), UINT16_MAX) ? index
                                                                                          : 0;
}

static bool change_address(const node_t *node, uint16_t change, int index, const ux_ip_t *ip,
                           const char *label)
{
    const struct ifaddrmsg address = {ip->size == 4 ? AF_INET : AF_INET6, ip->prefix, IFA_F_NODAD,
                                      .ifa_index = index};
    netlink_message_t message;
    start(&message, change, change == RTM_NEWADDR ? NLM_F_CREATE : 0, &address, sizeof(address));
    add(&message, IFA_LOCAL, ip->bytes, ip->size);
    if (label != NULL) {
        add(&message, IFA_LABEL, label, strlen(label) + 1);
    }
    return ask(node, &message);
}

static bool add_route(const node_t *node, int index, ux_ip_t to)
{
    const struct rtmsg route = {to.size == 4 ? AF_INET : AF_INET6, to.prefix,
                                .rtm_table = RT_TABLE_MAIN,        .rtm_protocol = RTPROT_BOOT,
                                .rtm_scope = RT_SCOPE_LINK,        .rtm_type = RTN_UNICAST};
    for (unsigned bit = to.prefix; bit < 8U * to.size; bit++) {
        to.bytes[bit / 8] &= ~(0x80 >> bit % 8);
    }
    netlink_message_t message;
    start(&message, RTM_NEWROUTE, NLM_F_CREATE | NLM_F_APPEND, &route, sizeof(route));
    add(&message, RTA_DST, to.bytes, to.size);
    add(&message, RTA_OIF, &index, sizeof(index));
    return ask(node, &message);
}

static bool has_address(const ux_machine_t *machine, const ux_ip_t *ip)
{
    for (size_t i = 0; i < machine->netdev_count; i++) {
        ux_ip_t own;
        if (ux_ip_parse(ip->size == 4 ? machine->netdevs[i].ipv4 : machine->netdevs[i].ipv6,
                        &own) &&
            memcmp(own.bytes, ip->bytes, ip->size) == 0) {
            return true;
        }
    }
    return false;
}

/* One machine often stands for both nodes, so the second takes the next free address. */
static bool configure(const node_t *node, const ux_netdev_t *netdev, int index,
                      const ux_machine_t *first)
{
    const char *const addresses[] = {netdev->ipv4, netdev->ipv6}, *const built_in[] = {
                                                                      "127.0.0.1/8", "::1/128"};
    const bool loopback = index == LOOPBACK_INDEX;
    bool done = index != 0 && set_link(node, index, netdev->name, netdev->mtu);
    ux_ip_t ip;
    for (size_t i = 0; done && i < UX_COUNT(addresses); i++) {
        if (loopback && strcmp(addresses[i], built_in[i]) != 0 && ux_ip_parse(built_in[i], &ip)) {
            change_address(node, RTM_DELADDR, index, &ip, NULL);
        }
        if (ux_ip_parse(addresses[i], &ip)) {
            const int step = ip.bytes[ip.size - 1] < 250 ? 1 : -1;
            for (int tries = 0;
                 !loopback && first != NULL && tries < UINT8_MAX &&
                 (has_address(first, &ip) || (tries > 0 && has_address(node->machine, &ip)));
                 tries++) {
                ip.bytes[ip.size - 1] += step;
            }
            done = change_address(node, RTM_NEWADDR, index, &ip, NULL);
        }
    }
    for (const char *rest = netdev->routes; done && *rest != '\0'; rest = ux_next_route(rest)) {
        done = !ux_ip_parse(rest, &ip) || add_route(node, index, ip);
    }
    return done && (!netdev->default_route || add_route(node, index, (ux_ip_t){.size = 4}));
}

static bool share_network(const char *a, const char *b)
{
    ux_ip_t first, second;
    return ux_ip_parse(a, &first) && ux_ip_parse(b, &second) && ux_ip_covers(&first, &second);
}

/* Joins interfaces that have no cable yet: those of one network, or else any two. */
static void join(node_t *near, node_t *far, bool any)
{
    for (size_t i = 0; i < near->machine->netdev_count; i++) {
        for (size_t j = 0; near->indexes[i] == 0 && j < far->machine->netdev_count; j++) {
            const ux_netdev_t *a = &near->machine->netdevs[i], *b = &far->machine->netdevs[j];
            if (far->indexes[j] == 0 &&
                (any || share_network(a->ipv4, b->ipv4) || share_network(a->ipv6, b->ipv6))) {
                near->indexes[i] = add_cable(near, far, &far->indexes[j]);
            }
        }
    }
}

static bool add_roce(ux_arena_t *arena, node_t *node, const ux_verbs_port_t *port)
{
    ux_ip_t ip = {.size = 4, .prefix = UX_VERBS_ROCE_PREFIX};
    memcpy(ip.bytes, &(uint32_t){htonl(port->ipv4)}, ip.size);
    const int index = add_loose_cable(arena, node);
    return index != 0 && set_link(node, index, port->netdev, port->facts.mtu) &&
           change_address(node, RTM_NEWADDR, index, &ip, port->netdev);
}

static bool await_carrier(const node_t *node, const char *name)
{
    struct ifreq request = {0};
    memcpy(request.ifr_name, name, strnlen(name, IFNAMSIZ - 1));
    for (int i = 0; i < CARRIER_TRIES && ioctl(node->socket, SIOCGIFFLAGS, &request) == 0; i++) {
        if (request.ifr_flags & IFF_RUNNING) {
            return true;
        }
        usleep(CARRIER_PAUSE_US);
        errno = ETIMEDOUT;
    }
    return false;
}

static bool open_node(ux_arena_t *arena, node_t *node)
{
    node->indexes = UX_NEW_ARRAY(arena, int, node->machine->netdev_count);
    if (setns(node->network, CLONE_NEWNET) != 0 ||
        (node->socket = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE)) < 0) {
        return false;
    }
    for (size_t i = 0; i < node->machine->netdev_count; i++) {
        if (node->machine->netdevs[i].kind == UX_NETDEV_LOOPBACK) {
            node->indexes[i] = LOOPBACK_INDEX;
            return true;
        }
    }
    return set_link(node, LOOPBACK_INDEX, "lo", UINT16_MAX);
}

ux_status_t ux_nodes_connect(ux_arena_t *arena, const ux_nodes_t *nodes,
                             const ux_machine_t *const *machines, size_t count,
                             const ux_verbs_description_t *description, ux_error_t *error)
{
    node_t all[UX_VERBS_MAX_NODES] = {0};
    for (size_t n = 0; n < count; n++) {
        all[n] = (node_t){machines[n], nodes->namespaces[n][UX_NAMESPACE_NETWORK],
                          .next_index = (int)(n + 1) * INDEXES_OF_A_NODE};
        if (!open_node(arena, &all[n])) {
            return ux_nodes_cannot(error, "open", "a node's network");
        }
    }
    if (count > 1) {
        join(&all[0], &all[1], false);
        join(&all[0], &all[1], true);
    }
    for (node_t *node = all; node < all + count; node++) {
        for (size_t i = 0; i < node->machine->netdev_count; i++) {
            const int index =
                node->indexes[i] != 0 ? node->indexes[i] : add_loose_cable(arena, node);
            if (!configure(node, &node->machine->netdevs[i], index,
                           node == all ? NULL : machines[0])) {
                return ux_nodes_cannot(error, "set up the interface",
                                       node->machine->netdevs[i].name);
            }
        }
    }
    for (unsigned i = 0; i < description->port_count; i++) {
        const ux_verbs_port_t *port = &description->ports[i];
        if (ux_verbs_is_roce(port) && !add_roce(arena, &all[port->node], port)) {
            return ux_nodes_cannot(error, "set up the interface of", port->name);
        }
    }
    for (node_t *node = all; node < all + count; node++) {
        for (size_t i = 0; i < node->machine->netdev_count; i++) {
            if (!await_carrier(node, node->machine->netdevs[i].name)) {
                return ux_nodes_cannot(error, "bring up", node->machine->netdevs[i].name);
            }
        }
    }
    return UX_OK;
}
