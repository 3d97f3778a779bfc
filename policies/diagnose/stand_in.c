#include "policies/diagnose/stand_in.h"

#include "engine/base/strings.h"
#include "policies/words/tables.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 4, /* of each kind: more would slow the search, and change no protocol */
    LONGEST_NAME = 15,
    FIRST_GPU_BUS = 0x40
};

/* Everything is under one switch, so that distance is never the cause. */
static ux_pci_t place(ux_arena_t *arena, unsigned bus)
{
    return (ux_pci_t){ux_format(arena, "pci0000:10/port/switch/down%u/0000:%02x:00.0", bus, bus), 0,
                      5, 16};
}

static void add_adapter(ux_arena_t *arena, ux_machine_t *machine, const char *device,
                        const char *transport)
{
    const char *name = ux_strndup(arena, device, strcspn(device, ":"));
    for (size_t i = 0; i < machine->nic_count; i++) {
        if (strcmp(machine->nics[i].name, name) == 0) {
            return;
        }
    }
    ux_nic_t *nics = UX_NEW_ARRAY(arena, ux_nic_t, machine->nic_count + 1);
    for (size_t i = 0; i < machine->nic_count; i++) {
        nics[i] = machine->nics[i];
    }
    ux_nic_t *nic = &nics[machine->nic_count++];
    machine->nics = nics;
    ux_object_init(arena, &ux_nic_schema, nic);
    nic->name = name;
    nic->port = strcmp(device + strlen(name), ":2") == 0 ? 2 : 1;
    nic->pci = place(arena, 0x20 + (unsigned)machine->nic_count);
    if (strcmp(transport, "srd") == 0 || ux_starts_with(name, "rdmap")) {
        nic->model = UX_NIC_EFA;
        nic->speed = UX_SPEED_EDR;
        nic->atomics = UX_ATOMICS_NONE;
    } else if (strstr(transport, "_verbs") != NULL && strstr(name, "mlx5") == NULL) {
        nic->model = UX_NIC_GENERIC;
    } else if (strstr(name, "bond") != NULL) {
        nic->link = UX_LINK_ROCE;
        nic->lag = 2;
    }
}

static void add_interface(ux_arena_t *arena, ux_machine_t *machine, const char *name)
{
    for (size_t i = 0; i < machine->netdev_count; i++) {
        if (strcmp(machine->netdevs[i].name, name) == 0) {
            return;
        }
    }
    ux_netdev_t *netdevs = (ux_netdev_t *)machine->netdevs;
    ux_netdev_t *netdev = UX_APPEND(arena, netdevs, machine->netdev_count);
    const bool loopback = strcmp(name, "lo") == 0;
    machine->netdevs = netdevs;
    ux_object_init(arena, &ux_netdev_schema, netdev);
    netdev->name = name;
    netdev->kind = loopback ? UX_NETDEV_LOOPBACK : UX_NETDEV_ETHERNET;
    netdev->mtu = loopback ? 65536 : netdev->mtu;
    netdev->mbps = loopback ? 0 : 100000;
    netdev->ipv4 =
        loopback ? "127.0.0.1/8" : ux_format(arena, "10.%zu.0.1/16", machine->netdev_count);
    netdev->default_route = machine->netdev_count == 2;
}

static void add_device(ux_arena_t *arena, ux_machine_t *machine, const ux_row_lane_t *lane)
{
    /* A name without its port was cut short. */
    if (ux_is_rdma_transport(lane->transport) && strchr(lane->device, ':') != NULL &&
        machine->nic_count < MOST_DEVICES) {
        add_adapter(arena, machine, lane->device, lane->transport);
    } else if (strcmp(lane->transport, "tcp") == 0 && machine->netdev_count <= MOST_DEVICES &&
               strlen(lane->device) <= LONGEST_NAME) {
        add_interface(arena, machine, lane->device);
    }
}

static void add_gpus(ux_arena_t *arena, ux_machine_t *machine, const ux_row_lanes_t *seen, bool amd,
                     unsigned count)
{
    ux_gpu_t *gpus = UX_NEW_ARRAY(arena, ux_gpu_t, count);
    for (unsigned i = 0; i < count; i++) {
        ux_gpu_t *gpu = &gpus[i];
        ux_object_init(arena, &ux_gpu_schema, gpu);
        gpu->pci = place(arena, FIRST_GPU_BUS + i);
        gpu->memory = gpu->bar1 = 80 * UX_GIB;
        if (amd) {
            gpu->vendor = UX_GPU_AMD;
            gpu->gfx = "gfx90a";
            gpu->xgmi = true;
        } else {
            gpu->compute_major = 9;
            gpu->mig = UX_MIG_OFF;
            gpu->nvlinks = 18;
            gpu->nvswitch = gpu->dmabuf = true;
            gpu->gdrcopy = ux_row_lanes_use(seen, "gdr_copy");
        }
    }
    machine->gpus = gpus;
    machine->gpu_count = count;
}

const ux_machine_t *ux_stand_in(ux_arena_t *arena, const ux_row_lanes_t *seen,
                                const ux_strings_t *named, ux_mem_type_t memory, unsigned gpu)
{
    ux_machine_t *machine = ux_machine_new(arena);
    machine->name = "stand-in";
    machine->cpu.vendor = "Intel";
    machine->kernel.knem = ux_row_lanes_use(seen, "knem");
    machine->kernel.xpmem = ux_row_lanes_use(seen, "xpmem");
    add_interface(arena, machine, "lo");
    for (unsigned i = 0; i < seen->count; i++) {
        add_device(arena, machine, &seen->items[i]);
    }
    for (size_t i = 0; i < named->count; i++) {
        const char *name = named->items[i];
        if (*name != '\0' && strcmp(name, "all") != 0 && strpbrk(name, "^*") == NULL) {
            const bool adapter = strchr(name, ':') != NULL || strncmp(name, "mlx", 3) == 0;
            add_device(arena, machine,
                       &(ux_row_lane_t){adapter ? "ib" : "tcp",
                                        .device = adapter ? ux_format(arena, "%s:", name) : name});
        }
    }
    if (machine->netdev_count == 1) {
        add_interface(arena, machine, "eth0");
    }
    if (machine->nic_count == 0) {
        add_adapter(arena, machine, "mlx5_0", "");
    }
    if (memory != UX_MEM_HOST) {
        add_adapter(arena, machine, "mlx5_spare", "");
        ((ux_nic_t *)machine->nics)[machine->nic_count - 1].active = false;
        add_gpus(arena, machine, seen, memory == UX_MEM_ROCM || memory == UX_MEM_ROCM_MANAGED,
                 UX_MIN(gpu, UX_MAX_GPUS - 2U) + 2);
    }
    return machine;
}

const ux_machine_t *ux_with_adapter(ux_arena_t *arena, const ux_machine_t *machine)
{
    ux_machine_t *copy = ux_copy(arena, machine, sizeof(*machine));
    copy->nic_count = 0;
    copy->observed = NULL;
    add_adapter(arena, copy, "mlx5_0", "");
    return copy;
}
