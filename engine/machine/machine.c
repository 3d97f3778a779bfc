#include "engine/machine/machine.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    LOCAL_DISTANCE = 10,
    REMOTE_DISTANCE = 20,
    MAX_NETDEV_NAME = 15
};

bool ux_ip_parse(const char *text, ux_ip_t *ip)
{
    char address[INET6_ADDRSTRLEN] = "";
    const size_t length = strcspn(text, "/, ");
    if (length >= sizeof(address)) {
        return false;
    }
    memcpy(address, text, length);
    *ip = (ux_ip_t){.size = strchr(address, ':') != NULL ? 16 : 4};

    unsigned long prefix = 8UL * ip->size;
    if (text[length] == '/') {
        char *end;
        prefix = strtoul(text + length + 1, &end, 10);
        if (!isdigit((unsigned char)text[length + 1]) || strcspn(end, ", ") != 0 ||
            prefix > 8UL * ip->size) {
            return false;
        }
    }
    ip->prefix = (uint8_t)prefix;
    return inet_pton(ip->size == 4 ? AF_INET : AF_INET6, address, ip->bytes) == 1;
}

const char *ux_next_route(const char *routes)
{
    routes += strcspn(routes, ", ");
    return routes + strspn(routes, ", ");
}

unsigned ux_numa_distance(const ux_machine_t *machine, unsigned from, unsigned to)
{
    if (from < machine->numa_count && to < machine->numa[from].distances.count) {
        return machine->numa[from].distances.items[to];
    }
    return from == to || machine->numa_count == 0 ? LOCAL_DISTANCE : REMOTE_DISTANCE;
}

static bool is_address(const char *text, unsigned size)
{
    ux_ip_t ip;
    return text[0] == '\0' ||
           (ux_ip_parse(text, &ip) && ip.size == size && *ux_next_route(text) == '\0');
}

static ux_status_t check_netdev(const void *object, ux_error_t *error)
{
    const ux_netdev_t *netdev = object;
    if (netdev->name[0] == '\0' || strlen(netdev->name) > MAX_NETDEV_NAME) {
        return ux_fail(error, UX_BAD_INPUT, "name must have 1 to %d characters", MAX_NETDEV_NAME);
    }
    if (netdev->ipv4[0] == '\0' && netdev->ipv6[0] == '\0') {
        return ux_fail(error, UX_BAD_INPUT,
                       "it needs an address: ipv4, as in 10.0.0.5/24, or ipv6");
    }
    if (!is_address(netdev->ipv4, 4)) {
        return ux_fail(error, UX_BAD_INPUT, "ipv4 '%.80s' is not like 10.0.0.5/24", netdev->ipv4);
    }
    if (!is_address(netdev->ipv6, 16)) {
        return ux_fail(error, UX_BAD_INPUT, "ipv6 '%.80s' is not like fd00::5/64", netdev->ipv6);
    }
    ux_ip_t network;
    for (const char *rest = netdev->routes; *rest != '\0'; rest = ux_next_route(rest)) {
        if (!ux_ip_parse(rest, &network)) {
            return ux_fail(error, UX_BAD_INPUT, "route '%.*s' is not like 10.1.0.0/16",
                           (int)UX_MIN(strcspn(rest, ", "), 80), rest);
        }
    }
    return UX_OK;
}

static const char *const arch_names[] = {"x86_64", "aarch64", "ppc64le", "riscv64", NULL};
static const char *const netdev_kind_names[] = {"ethernet", "loopback", "ipoib", "other", NULL};

static const ux_field_t cpu_fields[] = {
    UX_FIELD(ux_cpu_t, arch, CHOICE, "x86_64", .names = arch_names),
    UX_FIELD(ux_cpu_t, vendor, STRING, "unknown"),
    UX_FIELD(ux_cpu_t, model, STRING, "unknown"),
    /* UCX often measures it anew in each process. */
    UX_FIELD(ux_cpu_t, ticks_per_second, DOUBLE, "2e9", .min = 1e3, .max = 1e12, .identity = true),
};
static const ux_schema_t cpu_schema = UX_SCHEMA(ux_cpu_t, cpu_fields, NULL);

static const ux_field_t kernel_fields[] = {
    UX_FIELD(ux_kernel_t, cma, BOOL, "true"),
    UX_FIELD(ux_kernel_t, knem, BOOL, "false"),
    UX_FIELD(ux_kernel_t, xpmem, BOOL, "false"),
    UX_FIELD(ux_kernel_t, memory_hooks, BOOL, "true"),
    UX_FIELD(ux_kernel_t, pid_namespace, BOOL, "false"),
    UX_FIELD(ux_kernel_t, ipc_namespace, BOOL, "false"),
    UX_FIELD(ux_kernel_t, shm_free, U64, "64G"),
};
static const ux_schema_t kernel_schema = UX_SCHEMA(ux_kernel_t, kernel_fields, NULL);

static const ux_field_t numa_fields[] = {
    UX_FIELD(ux_numa_node_t, cpus, UNSIGNED, "1", .max = 65536),
    UX_FIELD(ux_numa_node_t, distances, NUMBERS, "", .min = LOCAL_DISTANCE, .max = UINT8_MAX),
};
static const ux_schema_t numa_schema = UX_SCHEMA(ux_numa_node_t, numa_fields, NULL);

static const ux_field_t netdev_fields[] = {
    UX_FIELD(ux_netdev_t, name, STRING, NULL),
    UX_FIELD(ux_netdev_t, kind, CHOICE, "ethernet", .names = netdev_kind_names),
    UX_FIELD(ux_netdev_t, mbps, UNSIGNED, "0", .max = 1e8),
    UX_FIELD(ux_netdev_t, mtu, UNSIGNED, "1500", .min = 68, .max = INT32_MAX),
    UX_OBJECT_FIELD(ux_netdev_t, pci, ux_pci_schema),
    UX_FIELD(ux_netdev_t, ipv4, STRING, "", .identity = true),
    UX_FIELD(ux_netdev_t, ipv6, STRING, "", .identity = true),
    UX_FIELD(ux_netdev_t, default_route, BOOL, "false"),
    UX_FIELD(ux_netdev_t, bridge, BOOL, "false"),
    UX_FIELD(ux_netdev_t, routes, STRING, "", .identity = true),
};
const ux_schema_t ux_netdev_schema = UX_SCHEMA(ux_netdev_t, netdev_fields, check_netdev);

static const ux_field_t assumption_fields[] = {
    UX_FIELD(ux_assumption_t, fact, STRING, NULL),
    UX_FIELD(ux_assumption_t, value, STRING, ""),
};
static const ux_schema_t assumption_schema = UX_SCHEMA(ux_assumption_t, assumption_fields, NULL);

static const ux_field_t machine_fields[] = {
    UX_FIELD(ux_machine_t, name, STRING, "", .identity = true),
    UX_FIELD(ux_machine_t, description, STRING, "", .identity = true),
    UX_FIELD(ux_machine_t, ucx, STRING, ""),
    UX_FIELD(ux_machine_t, modules, STRING, ""),
    UX_FIELD(ux_machine_t, ucx_conf, STRING, ""),
    UX_FIELD(ux_machine_t, product, STRING, ""),
    UX_OBJECT_FIELD(ux_machine_t, cpu, cpu_schema),
    UX_OBJECT_FIELD(ux_machine_t, kernel, kernel_schema),
    UX_LIST_FIELD(ux_machine_t, numa, numa_count, numa_schema, UX_MAX_NUMA_NODES),
    UX_LIST_FIELD(ux_machine_t, netdevs, netdev_count, ux_netdev_schema, UX_MAX_NETDEVS),
    UX_LIST_FIELD(ux_machine_t, nics, nic_count, ux_nic_schema, UX_MAX_NICS),
    UX_LIST_FIELD(ux_machine_t, gpus, gpu_count, ux_gpu_schema, UX_MAX_GPUS),
    UX_FIELD(ux_machine_t, unmodelled, STRING, ""),
    UX_FIELD(ux_machine_t, caveats, STRING, "", .identity = true),
    {"assumed", UX_FIELD_LIST, offsetof(ux_machine_t, assumed), .schema = &assumption_schema,
     .max = UINT16_MAX, .count_offset = offsetof(ux_machine_t, assumed_count), .identity = true},
};
const ux_schema_t ux_machine_schema = UX_SCHEMA(ux_machine_t, machine_fields, NULL);

ux_machine_t *ux_machine_new(ux_arena_t *arena)
{
    ux_machine_t *machine = UX_NEW(arena, ux_machine_t);
    ux_object_init(arena, &ux_machine_schema, machine);
    return machine;
}
