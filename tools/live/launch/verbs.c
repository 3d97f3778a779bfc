#include "tools/live/launch/verbs.h"

#include "engine/base/strings.h"
#include "mock/cuda/spec.h"
#include "tools/live/host/detect.h"
#include "tools/live/launch/double.h"
#include "tools/live/launch/verbs_nodes.h"
#include "tools/live/run/machine.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libucxplain-verbs-double.so"

enum {
    MAX_VETH_MTU = 65535
};

static void keep_nvidia_gpus(ux_arena_t *arena, ux_machine_t *machine)
{
    ux_gpu_t *gpus = NULL;
    size_t count = 0;
    for (size_t i = 0; i < machine->gpu_count; i++) {
        if (machine->gpus[i].vendor == UX_GPU_NVIDIA) {
            ux_gpu_t *gpu = UX_APPEND(arena, gpus, count);
            *gpu = machine->gpus[i];
            gpu->gdrcopy = false;
            gpu->pci.path = gpu->pci.path[0] != '\0' ? gpu->pci.path : ux_double_bus_id(arena, i);
        }
    }
    machine->gpus = gpus;
    machine->gpu_count = count;
}

/* Peer memory is a kernel module, so it serves all adapters or none. */
static void share_peer_memory(ux_arena_t *arena, ux_machine_t *machine)
{
    ux_nic_t *nics = UX_NEW_ARRAY(arena, ux_nic_t, machine->nic_count);
    unsigned loaded = 0;
    bool listed = true;
    for (size_t i = 0; i < machine->nic_count; i++) {
        loaded |= machine->nics[i].gpudirect & UX_GPUDIRECT_PEERMEM;
        listed &= machine->nics[i].peermem_listed;
    }
    for (size_t i = 0; i < machine->nic_count; i++) {
        nics[i] = machine->nics[i];
        nics[i].gpudirect |= loaded;
        nics[i].peermem_listed = listed;
    }
    machine->nics = nics;
}

static void fit_limits(ux_arena_t *arena, ux_machine_t *machine)
{
    ux_netdev_t *netdevs = UX_NEW_ARRAY(arena, ux_netdev_t, machine->netdev_count);
    for (size_t i = 0; i < machine->netdev_count; i++) {
        netdevs[i] = machine->netdevs[i];
        if (netdevs[i].kind != UX_NETDEV_LOOPBACK) {
            netdevs[i].mtu = UX_MIN(netdevs[i].mtu, MAX_VETH_MTU);
        }
    }
    ux_numa_node_t *nodes = UX_NEW_ARRAY(arena, ux_numa_node_t, machine->numa_count);
    for (size_t i = 0; i < machine->numa_count; i++) {
        nodes[i] = machine->numa[i];
        nodes[i].cpus = UX_MIN(nodes[i].cpus, CPU_SETSIZE / machine->numa_count);
    }
    machine->netdevs = netdevs;
    machine->numa = nodes;
}

ux_status_t ux_verbs_machine(ux_arena_t *arena, const ux_install_t *install,
                             const ux_machine_t *described, ux_machine_t **machine_p,
                             ux_error_t *error)
{
    ux_machine_t *host, *machine = ux_copy(arena, described, sizeof(*described));
    UX_TRY(ux_machine_here(arena, &host, error));
    machine->cpu = host->cpu;
    machine->kernel = (ux_kernel_t){
        .cma = host->kernel.cma,
        .memory_hooks = host->kernel.memory_hooks,
        .pid_namespace = host->kernel.pid_namespace,
        .ipc_namespace = host->kernel.ipc_namespace || described->kernel.ipc_namespace,
        .shm_free = described->kernel.shm_free,
    };
    machine->observed = NULL;
    machine->unmodelled = "";
    machine->ucx = install->version;
    keep_nvidia_gpus(arena, machine);
    share_peer_memory(arena, machine);
    fit_limits(arena, machine);
    ux_machine_fit_to_install(arena, install->libdir, machine);
    *machine_p = machine;
    return UX_OK;
}

const char *ux_verbs_omissions(ux_arena_t *arena, const ux_machine_t *described,
                               const ux_machine_t *node)
{
    bool gdrcopy = false;
    for (size_t i = 0; i < described->gpu_count; i++) {
        gdrcopy |= described->gpus[i].gdrcopy;
    }
    const struct {
        bool omitted;
        const char *name;
    } parts[] = {
        {strcmp(described->cpu.vendor, node->cpu.vendor) != 0 ||
             strcmp(described->cpu.model, node->cpu.model) != 0,
         "its CPU"},
        {described->kernel.cma != node->kernel.cma, "its kernel.cma"},
        {described->kernel.knem, "knem"},
        {described->kernel.xpmem, "xpmem"},
        {gdrcopy, "GDRCopy"},
        {described->gpu_count != node->gpu_count, "its AMD GPUs"},
        {described->nic_count != node->nic_count, "adapters"},
    };
    ux_strings_t names = {0};
    for (size_t i = 0; i < UX_COUNT(parts); i++) {
        if (parts[i].omitted) {
            ux_strings_add(arena, &names, parts[i].name);
        }
    }
    return ux_strings_join(arena, &names, ", ");
}

bool ux_verbs_is_built(ux_arena_t *arena)
{
    return ux_live_companion(arena, LIBRARY) != NULL &&
           ux_live_companion(arena, UX_NODES_ENTRANCE) != NULL;
}

static ux_status_t make_nodes(ux_arena_t *arena, const ux_machine_t *const *machines, size_t count,
                              ux_nodes_t *nodes, ux_error_t *error)
{
    return ux_verbs_is_built(arena)
               ? ux_nodes_make(arena, machines, count, nodes, error)
               : ux_fail(error, UX_UNAVAILABLE,
                         "the verbs double was not built, for lack of rdma-core's headers: run "
                         "'make ucx', then 'make'");
}

static ux_strings_t way_to(ux_arena_t *arena, const ux_nodes_t *nodes, size_t node)
{
    ux_strings_t words = ux_nodes_entrance(arena, nodes, node);
    ux_strings_add(arena, &words, "--");
    return words;
}

static ux_status_t put_on_node(ux_arena_t *arena, const ux_nodes_t *nodes, size_t node,
                               const ux_process_t *process, ux_live_side_t *side, ux_error_t *error)
{
    ux_strings_t words = way_to(arena, nodes, node);
    *UX_APPEND(arena, words.items, words.count) = NULL;
    side->launcher = words.items;
    side->preload = ux_live_companion(arena, LIBRARY);
    return process->machine->gpu_count == 0
               ? UX_OK
               : ux_double_prepare(arena, process, node == 0 ? "local" : "remote", side, error);
}

ux_status_t ux_verbs_host(ux_arena_t *arena, const ux_process_t *process, ux_live_side_t *side,
                          ux_error_t *error)
{
    ux_machine_t *machine;
    ux_nodes_t nodes;
    UX_TRY(ux_verbs_machine(arena, side->install, process->machine, &machine, error));
    UX_TRY(make_nodes(arena, (const ux_machine_t *[]){machine, machine}, 2, &nodes, error));
    ux_nodes_end_with_this_process(&nodes);
    ux_process_t placed = *process;
    placed.machine = machine;
    for (size_t i = 0; i < UX_NAMESPACE_COUNT; i++) {
        fcntl(nodes.namespaces[0][i], F_SETFD, 0);
        fcntl(nodes.namespaces[1][i], F_SETFD, 0);
    }
    UX_TRY(put_on_node(arena, &nodes, 0, &placed, side, error));

    ux_strings_t second = way_to(arena, &nodes, 1), environment = {0};
    ux_strings_add(arena, &second, "env " UX_DOUBLE_NODE "=remote");
    for (const char *const *item = side->environment; item != NULL && *item != NULL; item++) {
        ux_strings_add(arena, &environment, *item);
    }
    ux_strings_addf(arena, &environment, UX_VERBS_LAUNCHER "=%s",
                    ux_strings_join(arena, &second, " "));
    *UX_APPEND(arena, environment.items, environment.count) = NULL;
    side->environment = environment.items;
    return UX_OK;
}

ux_status_t ux_verbs_run(ux_arena_t *arena, const ux_scenario_t *scenario,
                         const ux_live_options_t *options, ux_live_result_t *result,
                         ux_error_t *error)
{
    const ux_machine_t *machines[] = {scenario->local.machine, scenario->remote.machine};
    const size_t count = scenario->peer == UX_PEER_INTER ? 2 : 1;
    ux_live_options_t doubled = *options;
    ux_nodes_t nodes;
    UX_TRY(make_nodes(arena, machines, count, &nodes, error));
    ux_status_t status = put_on_node(arena, &nodes, 0, &scenario->local, &doubled.local, error);
    if (status == UX_OK && scenario->peer != UX_PEER_SELF) {
        status = put_on_node(arena, &nodes, count - 1, &scenario->remote, &doubled.remote, error);
    }
    if (status == UX_OK) {
        status = ux_live_run(arena, scenario, &doubled, result, error);
    }
    ux_nodes_close(&nodes);
    return status;
}
