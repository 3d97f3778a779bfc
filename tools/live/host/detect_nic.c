#include "tools/live/host/detect_nic.h"

#include "tools/live/host/ask_rdma.h"
#include "tools/live/host/sysfs.h"

#include <linux/netlink.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MAX_PORT = 8,
    MAX_NAME_LENGTH = 15,
    MAX_STACKED_DEVICES = 8,
    PORT_ACTIVE = 4,
    NODE_IWARP = 4,
    NODE_USNIC_UDP = 6,
    ROCE_HEADERS = 96,         /* what the kernel takes off an Ethernet MTU */
    FIRST_DMABUF_KERNEL = 5012 /* 5.12 */
};

/* iWARP and usNIC adapters have other node types. Models uct_ib_device_is_supported. */
static bool speaks_infiniband(ux_arena_t *arena, const char *folder)
{
    const long type = ux_sysfs_number(arena, folder, "node_type", 0);
    return type < NODE_IWARP || type > NODE_USNIC_UDP;
}

static ux_rdma_devices_t ask_kernel(ux_arena_t *arena)
{
    const int kernel = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_RDMA);
    ux_rdma_devices_t devices = {0};
    if (kernel >= 0) {
        devices = ux_rdma_list_devices(arena, kernel);
        close(kernel);
    }
    return devices;
}

static int in_natural_order(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* Containers often show every adapter in sysfs, but have the device files of only a few. */
static ux_strings_t list_openable(ux_arena_t *arena, const char *root)
{
    const char *top = ux_format(arena, "%s/sys/class/infiniband_verbs", root);
    const char **files = ux_sysfs_list(arena, top, "uverbs");
    size_t count = 0;
    while (files[count] != NULL) {
        count++;
    }
    qsort(files, count, sizeof(*files), in_natural_order);
    ux_strings_t names = {0};
    for (; *files != NULL; files++) {
        if (access(ux_format(arena, "%s/dev/infiniband/%s", root, *files), R_OK | W_OK) == 0) {
            ux_strings_add(arena, &names,
                           ux_sysfs_text(arena, ux_format(arena, "%s/%s", top, *files), "ibdev"));
        }
    }
    return names;
}

/* The order breaks ties between lanes. It is the kernel's, or else that of the device files. */
static ux_strings_t list_adapters(ux_arena_t *arena, const char *root)
{
    const ux_strings_t openable = list_openable(arena, root);
    const ux_rdma_devices_t known =
        openable.count > 1 && *root == '\0' ? ask_kernel(arena) : (ux_rdma_devices_t){0};
    ux_strings_t names = {0};
    for (size_t i = 0; i < known.names.count; i++) {
        if (ux_strings_have(&openable, known.names.items[i])) {
            ux_strings_add(arena, &names, known.names.items[i]);
        }
    }
    for (size_t i = 0; i < openable.count; i++) {
        if (!ux_strings_have(&known.managers, openable.items[i])) {
            ux_strings_add_once(arena, &names, openable.items[i]);
        }
    }
    return names;
}

/* AMD's driver serves only its own memory, and may be there just for a CPU's graphics. */
static bool has_peer_memory(ux_arena_t *arena, const char *root, const ux_machine_t *machine)
{
    static const char *const nvidia_modules[] = {
        "sys/kernel/mm/memory_peers/nv_mem/version", "sys/module/nvidia_peermem/version",
        "sys/module/nv_peer_mem/version", "sys/module/efa_nv_peermem/version"};
    bool found = ux_sysfs_exists(arena, root, "dev/kfd");
    for (size_t i = 0; i < machine->gpu_count; i++) {
        found &= machine->gpus[i].vendor != UX_GPU_NVIDIA;
    }
    for (size_t i = 0; i < UX_COUNT(nvidia_modules); i++) {
        found |= ux_sysfs_exists(arena, root, nvidia_modules[i]);
    }
    return found;
}

static bool has_dmabuf(ux_arena_t *arena, const char *root, const ux_nic_t *nic)
{
    char *end;
    const long major = strtol(ux_sysfs_text(arena, root, "proc/sys/kernel/osrelease"), &end, 10);
    const long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    return ux_nic_driver(nic) != UX_DRIVER_VERBS && major < 1000 && minor < 1000 &&
           major * 1000 + minor >= FIRST_DMABUF_KERNEL;
}

/* Reads "400 Gb/sec (4X NDR)". Old kernels name no speed for SDR. */
static void read_rate(ux_arena_t *arena, const char *rate, ux_nic_t *nic)
{
    const char *lanes = strchr(rate, '(');
    char *end = NULL;
    const unsigned long width = lanes != NULL ? strtoul(lanes + 1, &end, 10) : 0;
    nic->speed = UX_SPEED_SDR;
    nic->width = width == 2 || width == 4 || width == 8 || width == 12 ? (unsigned)width : 1;
    if (end == NULL || strncmp(end, "X ", 2) != 0) {
        return;
    }
    const char *name = ux_strndup(arena, end + 2, strcspn(end + 2, ")"));
    for (ux_lane_speed_t speed = 0; speed < UX_SPEED_COUNT; speed++) {
        nic->speed = strcasecmp(name, ux_lane_speed_names[speed]) == 0 ? speed : nic->speed;
    }
}

/* The bond's members that are functions of the adapter's own card. */
static long count_own_members(ux_arena_t *arena, const char *bond, const ux_nic_t *nic)
{
    long count = 0;
    for (const char **name = ux_sysfs_list(arena, bond, "lower_"); *name != NULL; name++) {
        ux_pci_t member;
        count += ux_sysfs_class_device(arena, ux_format(arena, "%s/%s", bond, *name), &member) &&
                 ux_pci_bus_id(&member) >> 8 == ux_pci_bus_id(&nic->pci) >> 8;
    }
    return count;
}

/*
 * UCX asks mlx5 firmware, which joins the ports of one card in any mode of bonding. For other
 * adapters it knows only the ports of an 802.3ad bond. Models uct_ib_iface_roce_lag_level.
 */
static long count_bonded_ports(ux_arena_t *arena, const char *netdev, const ux_nic_t *nic)
{
    for (int depth = 0; !ux_sysfs_exists(arena, netdev, "bonding"); depth++) {
        const char *lower = ux_sysfs_list(arena, netdev, "lower_")[0];
        if (lower == NULL || depth == MAX_STACKED_DEVICES) {
            return 1;
        }
        netdev = ux_format(arena, "%s/%s", netdev, lower);
    }
    /* A container sees the bond, but not its members. */
    const long own =
        ux_nic_driver(nic) == UX_DRIVER_MLX5 ? count_own_members(arena, netdev, nic) : 0;
    return own != 0 ? own : ux_sysfs_number(arena, netdev, "bonding/ad_num_ports", 1);
}

/* A RoCE port takes its MTU and its bond from the network interface on it. */
static void read_ethernet(ux_arena_t *arena, const char *root, const char *port, ux_nic_t *nic)
{
    const char *netdev = ux_format(arena, "%s/sys/class/net/%s", root,
                                   ux_sysfs_text(arena, port, "gid_attrs/ndevs/0"));
    const long frame = ux_sysfs_number(arena, netdev, "mtu", 1500);
    const long bonded = count_bonded_ports(arena, netdev, nic);
    nic->link = UX_LINK_ROCE;
    nic->lag = (unsigned)UX_MIN(UX_MAX(bonded, 1), MAX_PORT);
    while (nic->mtu > 256 && nic->mtu + ROCE_HEADERS > frame) {
        nic->mtu /= 2;
    }
}

static void read_port(ux_arena_t *arena, const char *root, const char *port, ux_nic_t *nic)
{
    static const char default_subnet[] = "fe80:0000:0000:0000";
    const char *gid = ux_sysfs_text(arena, port, "gids/0");
    /* UCX passes over a port with no address, as if it were down. */
    nic->active =
        ux_sysfs_number(arena, port, "state", 0) == PORT_ACTIVE &&
        strstr(gid + strnlen(gid, strlen(default_subnet)), ":0000:0000:0000:0000") == NULL;
    read_rate(arena, ux_sysfs_text(arena, port, "rate"), nic);
    if (nic->model == UX_NIC_EFA) {
        nic->atomics = UX_ATOMICS_NONE;
        return;
    }
    if (strcmp(ux_sysfs_text(arena, port, "link_layer"), "Ethernet") == 0) {
        read_ethernet(arena, root, port, nic);
        return;
    }
    const char *subnet = ux_strndup(arena, gid, strlen(default_subnet));
    nic->fabric = strcmp(subnet, default_subnet) == 0 ? "" : subnet;
    nic->lmc = (unsigned)ux_sysfs_number(arena, port, "lid_mask_count", 0) & 7;
}

/* Asking opens the adapter, which is slow, so only those that can have one are asked. */
static void read_direct_function(ux_arena_t *arena, const char *root, ux_nic_t *nic)
{
    const char *folder = nic->model >= UX_NIC_CONNECTX_8 || nic->model == UX_NIC_OTHER_MLX5
                             ? ux_rdma_direct_function(arena, nic->name)
                             : NULL;
    if (folder != NULL) {
        ux_sysfs_pci(arena, ux_format(arena, "%s/sys%s", root, folder), &nic->direct_pci);
    }
}

void ux_detect_nics(ux_arena_t *arena, const char *root, ux_machine_t *machine)
{
    const ux_strings_t names = list_adapters(arena, root);
    ux_nic_t *nics = NULL;
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *folder = ux_format(arena, "%s/sys/class/infiniband/%s", root, names.items[i]);
        if (strlen(names.items[i]) > MAX_NAME_LENGTH || !speaks_infiniband(arena, folder)) {
            continue;
        }
        ux_nic_t adapter;
        ux_object_init(arena, &ux_nic_schema, &adapter);
        adapter.name = names.items[i];
        adapter.model =
            ux_nic_model_from_pci((unsigned)ux_sysfs_number(arena, folder, "device/vendor", 0),
                                  (unsigned)ux_sysfs_number(arena, folder, "device/device", 0));
        /* Of the drivers that UCX takes, only rxe names the interface under it. */
        if (adapter.model == UX_NIC_GENERIC && ux_sysfs_exists(arena, folder, "parent")) {
            adapter.model = UX_NIC_SOFT_ROCE;
        }
        adapter.gpudirect = (has_peer_memory(arena, root, machine) ? UX_GPUDIRECT_PEERMEM : 0) |
                            (has_dmabuf(arena, root, &adapter) ? UX_GPUDIRECT_DMABUF : 0);
        adapter.peermem_listed = !ux_sysfs_exists(arena, root, "sys/module/nvidia_peermem") ||
                                 ux_sysfs_exists(arena, root, "sys/kernel/mm/memory_peers/nv_mem");
        ux_sysfs_class_device(arena, folder, &adapter.pci);
        read_direct_function(arena, root, &adapter);
        for (adapter.port = 1; adapter.port <= MAX_PORT && count < UX_MAX_NICS; adapter.port++) {
            const char *port = ux_format(arena, "%s/ports/%u", folder, adapter.port);
            if (ux_sysfs_exists(arena, port, "state")) {
                *UX_APPEND(arena, nics, count) = adapter;
                read_port(arena, root, port, &nics[count - 1]);
            }
        }
    }
    machine->nics = nics;
    machine->nic_count = count;
}

static void fit_to_domain(const ux_md_t *md, ux_nic_t *nic)
{
    nic->gpudirect &= ~(unsigned)UX_GPUDIRECT_DMABUF;
    nic->gpudirect |= md->flags & UX_MD_REG_DMABUF ? UX_GPUDIRECT_DMABUF : 0;
    nic->devx = ux_nic_driver(nic) != UX_DRIVER_MLX5 || (md->flags & UX_MD_INVALIDATE_RMA) != 0;
    if (md->reg_nonblock_types != 0 && nic->odp == UX_ODP_NONE) {
        nic->odp = nic->devx && ux_nic_driver(nic) == UX_DRIVER_MLX5 ? UX_ODP_V2 : UX_ODP_V1;
    }
}

static void fit_to_interfaces(const ux_uct_t *uct, const char *device, ux_nic_t *nic)
{
    const ux_iface_t *ud = ux_find_iface(uct, "ud_verbs", device);
    const ux_iface_t *verbs = ux_find_iface(uct, "rc_verbs", device);
    const ux_iface_t *mlx5 = ux_find_iface(uct, "rc_mlx5", device);
    const ux_iface_t *srd = ux_find_iface(uct, "srd", device);
    if (ud == NULL) {
        return;
    }
    /* A datagram is the MTU, less a small header. */
    for (nic->mtu = 256; nic->mtu < 4096 && nic->mtu < ud->am.max_bcopy;) {
        nic->mtu *= 2;
    }
    /* A bond has a path for each port. From NDR on, two paths are no sign of one. */
    if (nic->link == UX_LINK_ROCE) {
        const bool doubled = ud->num_paths == 2 && nic->speed >= UX_SPEED_NDR;
        nic->lag = doubled ? UX_MIN(nic->lag, 2) : UX_MIN(UX_MAX(ud->num_paths, 1), MAX_PORT);
    }
    if (verbs != NULL) {
        nic->atomics = verbs->caps & UX_CAP_ATOMIC_DEVICE ? UX_ATOMICS_DEVICE : UX_ATOMICS_NONE;
        nic->atomics = verbs->caps & UX_CAP_ATOMIC_CPU ? UX_ATOMICS_PCI : nic->atomics;
    }
    if (mlx5 != NULL) {
        nic->dc = ux_find_iface(uct, "dc_mlx5", device) != NULL;
        nic->device_memory = mlx5->put.max_short > 256;
    }
    /* The first release with srd, which lacks short messages, never reads or writes either. */
    if (srd != NULL && (srd->caps & UX_CAP_AM_SHORT)) {
        nic->rdma_read = (srd->caps & UX_CAP_GET_ZCOPY) != 0;
        nic->rdma_write = (srd->caps & UX_CAP_PUT_ZCOPY) != 0;
    }
}

void ux_fit_nics_to_uct(ux_arena_t *arena, const ux_uct_t *uct, ux_machine_t *machine)
{
    ux_nic_t *nics = UX_NEW_ARRAY(arena, ux_nic_t, machine->nic_count);
    for (size_t i = 0; i < machine->nic_count; i++) {
        nics[i] = machine->nics[i];
        for (const ux_md_t *md = uct->mds; md < uct->mds + uct->md_count; md++) {
            if (strcmp(md->name, nics[i].name) == 0 && strcmp(md->component, "ib") == 0) {
                fit_to_domain(md, &nics[i]);
            }
        }
        nics[i].port_mbps = ux_rdma_port_mbps(nics[i].name, nics[i].port);
        if (ux_nic_driver(&nics[i]) == UX_DRIVER_MLX5) {
            ux_rdma_ask_firmware(&nics[i]);
        }
        fit_to_interfaces(uct, ux_format(arena, "%s:%u", nics[i].name, nics[i].port), &nics[i]);
    }
    machine->nics = nics;
}
