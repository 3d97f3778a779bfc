#include "policies/connection.h"

#include "engine/machine/apart.h"
#include "engine/machine/machine.h"
#include "engine/resources/profile.h"
#include "engine/resources/report.h"
#include "engine/settings/settings.h"

#include <string.h>

static const char *const end_names[UX_END_COUNT] = {"client", "server"};

typedef struct ends {
    ux_arena_t *arena;
    const ux_scenario_t *scenario;
    const ux_process_t *processes[UX_END_COUNT];
    const ux_worker_t *workers[UX_END_COUNT];
    bool one_network;
    bool tries_rdmacm;
} ends_t;

bool ux_shares_network(const ux_scenario_t *scenario)
{
    return scenario->peer != UX_PEER_INTER &&
           !(ux_processes_apart(&scenario->local, &scenario->remote) & UX_APART_NET);
}

static ux_status_t check_listener(const ux_scenario_t *scenario, ux_error_t *error)
{
    const char *own = scenario->local.socket_device, *other = scenario->remote.socket_device;
    if (scenario->connect != UX_CONNECT_LISTENER) {
        return !scenario->is_server && own == NULL && other == NULL
                   ? UX_OK
                   : ux_fail(error, UX_BAD_INPUT,
                             "a connection by address has no %s; that needs --connect listener",
                             scenario->is_server ? "server (--end)" : "socket (--socket-device)");
    }
    if (scenario->peer == UX_PEER_SELF) {
        return ux_fail(error, UX_BAD_INPUT,
                       "a worker that connects to its own listener is not modelled; with --peer "
                       "self, give --connect address");
    }
    if (ux_shares_network(scenario) && own != NULL && other != NULL && strcmp(own, other) != 0) {
        return ux_fail(error, UX_BAD_INPUT,
                       "within one network namespace a socket has one device at both ends, not %s "
                       "and %s (--remote-socket-device)",
                       own, other);
    }
    return UX_OK;
}

ux_status_t ux_connection_check(const ux_scenario_t *scenario, ux_error_t *error)
{
    const ux_release_t *own = scenario->local.release;
    const ux_release_t *lacking = own->wireup->failover ? scenario->remote.release : own;
    if (scenario->err_mode == UX_ERR_MODE_FAILOVER && !lacking->wireup->failover) {
        return ux_fail(
            error, UX_BAD_INPUT,
            "UCX %s has no failover error mode; give --err-mode peer, or a later release",
            lacking->version);
    }
    return check_listener(scenario, error);
}

/* Where a connection manager stands in a worker's order of preference; SIZE_MAX if nowhere. */
static size_t preference(const ends_t *ends, ux_socket_end_t end, const char *manager)
{
    const ux_list_t list =
        ux_setting_list(ends->arena, ends->workers[end]->settings, "SOCKADDR_TLS_PRIORITY");
    for (size_t i = 0; i < list.count; i++) {
        if (strcmp(list.items[i], manager) == 0 || strcmp(list.items[i], "*") == 0) {
            return i;
        }
    }
    return SIZE_MAX;
}

/* The client takes the first manager that gets through. "*" may put either first. */
static bool tries_rdmacm(const ends_t *ends)
{
    for (ux_socket_end_t end = 0; end < UX_END_COUNT; end++) {
        if (ends->processes[end]->machine->nic_count == 0 ||
            preference(ends, end, "rdmacm") == SIZE_MAX) {
            return false;
        }
    }
    return preference(ends, UX_CLIENT, "rdmacm") <= preference(ends, UX_CLIENT, "tcp") ||
           preference(ends, UX_SERVER, "tcp") == SIZE_MAX;
}

static ends_t ends_of(ux_arena_t *arena, const ux_scenario_t *scenario,
                      const ux_prediction_t *prediction)
{
    const ux_socket_end_t own = ux_local_end(scenario);
    ends_t ends = {arena, scenario, .one_network = ux_shares_network(scenario)};
    ends.processes[own] = &scenario->local;
    ends.processes[!own] = &scenario->remote;
    ends.workers[own] = prediction->local.worker;
    ends.workers[!own] = prediction->remote.worker;
    ends.tries_rdmacm = tries_rdmacm(&ends);
    return ends;
}

static const ux_netdev_t *find_netdev(const ux_machine_t *machine, const char *name)
{
    for (size_t i = 0; i < machine->netdev_count; i++) {
        if (strcmp(machine->netdevs[i].name, name) == 0) {
            return &machine->netdevs[i];
        }
    }
    return NULL;
}

/* The kernel gives a loopback address to any RDMA device. */
static bool suits_rdmacm(const ux_machine_t *machine, const ux_netdev_t *netdev)
{
    bool suits = netdev->kind == UX_NETDEV_LOOPBACK || netdev->kind == UX_NETDEV_IPOIB;
    for (size_t i = 0; i < machine->nic_count; i++) {
        const ux_nic_t *nic = &machine->nics[i];
        /* A bond has no place on the bus, and may join any RoCE ports. */
        suits |= nic->link == UX_LINK_ROCE &&
                 (*netdev->pci.path != '\0' ? strcmp(netdev->pci.path, nic->pci.path) == 0
                                            : strncmp(netdev->name, "bond", 4) == 0);
    }
    return suits;
}

static const char *stated_device(const ends_t *ends, ux_socket_end_t end)
{
    const char *own = ends->processes[end]->socket_device;
    return own == NULL && ends->one_network ? ends->processes[!end]->socket_device : own;
}

static ux_status_t check_stated(const ends_t *ends, ux_socket_end_t end, ux_error_t *error)
{
    const ux_machine_t *machine = ends->processes[end]->machine;
    const char *name = stated_device(ends, end);
    const ux_netdev_t *netdev = name != NULL ? find_netdev(machine, name) : NULL;
    if (name != NULL && netdev == NULL) {
        ux_strings_t names = {0};
        for (size_t i = 0; i < machine->netdev_count; i++) {
            ux_strings_add(ends->arena, &names, machine->netdevs[i].name);
        }
        return ux_fail(error, UX_BAD_INPUT,
                       "--socket-device: machine '%s' has no network interface %s; it has %s",
                       machine->name, name, ux_strings_join(ends->arena, &names, ", "));
    }
    if (netdev != NULL && netdev->kind == UX_NETDEV_LOOPBACK && !ends->one_network) {
        return ux_fail(error, UX_BAD_INPUT,
                       "--socket-device: a listener on %s cannot be reached from another node or "
                       "network namespace",
                       name);
    }
    return UX_OK;
}

/* The interface behind a resource, if the socket may use it. */
static const ux_netdev_t *usable_netdev(const ends_t *ends, ux_socket_end_t end, unsigned resource)
{
    const ux_iface_t *iface = ends->workers[end]->resources[resource].iface;
    const char *stated = stated_device(ends, end);
    if (strcmp(iface->transport, "tcp") != 0 ||
        (stated != NULL && strcmp(stated, iface->device) != 0)) {
        return NULL;
    }
    return find_netdev(ends->processes[end]->machine, iface->device);
}

/* How likely an application is to connect these two; 0 if they cannot be. */
static unsigned likelihood(const ends_t *ends, const unsigned *resources)
{
    const ux_netdev_t *client = usable_netdev(ends, UX_CLIENT, resources[UX_CLIENT]);
    const ux_netdev_t *server = usable_netdev(ends, UX_SERVER, resources[UX_SERVER]);
    if (client == NULL || server == NULL ||
        (ends->tries_rdmacm && suits_rdmacm(ends->processes[UX_CLIENT]->machine, client) &&
         suits_rdmacm(ends->processes[UX_SERVER]->machine, server))) {
        return 0;
    }
    const ux_iface_t *from = ends->workers[UX_CLIENT]->resources[resources[UX_CLIENT]].iface;
    const ux_iface_t *to = ends->workers[UX_SERVER]->resources[resources[UX_SERVER]].iface;
    const bool namesakes = strcmp(client->name, server->name) == 0;
    const bool loopback = client->kind == UX_NETDEV_LOOPBACK || server->kind == UX_NETDEV_LOOPBACK;
    const bool joined =
        ends->one_network
            ? namesakes && from->reach.address.size == to->reach.address.size
            : !loopback && ux_iface_unreachable(from, to, ends->scenario->peer) == NULL;
    return joined ? 1 + namesakes + 2 * server->default_route + 4 * loopback : 0;
}

static bool find_likeliest(const ends_t *ends, ux_socket_t *socket)
{
    unsigned best = 0;
    UX_FOR_EACH_MEMBER (server, ends->workers[UX_SERVER]->open) {
        UX_FOR_EACH_MEMBER (client, ends->workers[UX_CLIENT]->open) {
            const unsigned score = likelihood(ends, (const unsigned[]){client, server});
            if (score > best) {
                best = score;
                *socket = (ux_socket_t){{ends->workers[UX_CLIENT], ends->workers[UX_SERVER]},
                                        {client, server}};
            }
        }
    }
    return best > 0;
}

static ux_status_t explain_no_socket(const ends_t *ends, ux_error_t *error)
{
    ux_socket_t socket = {.workers = {ends->workers[UX_CLIENT], ends->workers[UX_SERVER]}};
    for (ux_socket_end_t end = 0; end < UX_END_COUNT; end++) {
        const ux_worker_t *worker = ends->workers[end];
        const char *stated = stated_device(ends, end);
        bool any = false;
        UX_FOR_EACH_MEMBER (index, worker->open) {
            if (!any && usable_netdev(ends, end, index) != NULL) {
                any = true;
                socket.resources[end] = index;
            }
        }
        if (any) {
            continue;
        }
        if (end == UX_SERVER) {
            UX_TRY(ux_check_client_greeting(&socket, error));
        }
        const ux_iface_t *iface = stated != NULL ? ux_find_iface(worker->uct, "tcp", stated) : NULL;
        return ux_fail(error, UX_FINDING,
                       "device is not enabled: a connection through a listener starts on tcp%s%s, "
                       "which the %s lacks: %s",
                       stated != NULL ? "/" : "", stated != NULL ? stated : "", end_names[end],
                       iface != NULL
                           ? ux_worker_explain_iface(ends->arena, worker,
                                                     (size_t)(iface - worker->uct->ifaces))
                       : stated != NULL ? "UCX does not use that interface"
                                        : ux_worker_explain_transport(ends->arena, worker, "tcp"));
    }
    return ux_fail(
        error, UX_FINDING,
        "the client cannot reach the listener: no interface on which it has tcp leads to "
        "one on which the server has");
}

ux_status_t ux_socket_find(ux_arena_t *arena, const ux_scenario_t *scenario,
                           const ux_prediction_t *prediction, ux_socket_t *socket,
                           ux_error_t *error)
{
    const ends_t ends = ends_of(arena, scenario, prediction);
    const char *without_tcp = NULL;
    bool names_rdmacm = false;
    for (ux_socket_end_t end = 0; end < UX_END_COUNT; end++) {
        UX_TRY(check_stated(&ends, end, error));
        if (preference(&ends, end, "tcp") == SIZE_MAX) {
            without_tcp = end_names[end];
            names_rdmacm |= preference(&ends, end, "rdmacm") != SIZE_MAX;
        }
    }
    if (without_tcp == NULL && find_likeliest(&ends, socket)) {
        return UX_OK;
    }
    if (ends.tries_rdmacm || names_rdmacm) {
        return ux_fail(error, UX_BAD_INPUT,
                       "this listener would be reached through rdmacm, which is not modelled. With "
                       "UCX_SOCKADDR_TLS_PRIORITY=tcp, here and in the job, TCP's connection "
                       "manager connects, and the RDMA lanes are still used; UCX_TLS and "
                       "UCX_NET_DEVICES must then allow tcp on the listener's interface");
    }
    if (without_tcp != NULL) {
        return ux_fail(error, UX_FINDING,
                       "the %s has no connection manager: its UCX_SOCKADDR_TLS_PRIORITY leaves out "
                       "tcp",
                       without_tcp);
    }
    return explain_no_socket(&ends, error);
}

void ux_add_socket_caveats(ux_arena_t *arena, const ux_scenario_t *scenario,
                           const ux_prediction_t *prediction, ux_strings_t *caveats)
{
    ux_socket_t socket;
    if (scenario->connect != UX_CONNECT_LISTENER ||
        ux_socket_find(arena, scenario, prediction, &socket, &(ux_error_t){0}) != UX_OK) {
        return;
    }
    const ends_t ends = ends_of(arena, scenario, prediction);
    const ux_worker_t *server = socket.workers[UX_SERVER];
    const bool confined = !ux_setting_bool(server->settings, "CM_USE_ALL_DEVICES");
    if (stated_device(&ends, UX_SERVER) == NULL && (ends.tries_rdmacm || confined)) {
        ux_strings_addf(
            arena, caveats, "the listener's address is taken to be on %s (--socket-device)%s",
            server->resources[socket.resources[UX_SERVER]].iface->device,
            ends.tries_rdmacm ? ". On an RDMA interface or loopback, UCX would use "
                                "rdmacm, which is not modelled, unless "
                                "UCX_SOCKADDR_TLS_PRIORITY=tcp"
                              : ", the only device that UCX_CM_USE_ALL_DEVICES=n leaves");
    }
}
