#include "tools/live/launch/pods.h"

#include "engine/machine/apart.h"
#include "tools/live/launch/double.h"
#include "tools/live/launch/verbs_nodes.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#define IMEX_CHANNELS "/dev/nvidia-caps-imex-channels"

enum {
    POD_COUNT = 2,
    VETH_MBPS = 10000
};

typedef struct pod_plan {
    const ux_machine_t *machines[POD_COUNT];
    unsigned own[POD_COUNT]; /* the namespaces that each gets, as masks of UX_APART_* */
    bool imex[POD_COUNT];    /* it is on the CUDA double, which makes fabric handles for it */
} pod_plan_t;

static const ux_machine_t *with_veths(ux_arena_t *arena, const ux_machine_t *host)
{
    ux_machine_t *machine = ux_copy(arena, host, sizeof(*host));
    ux_netdev_t *netdevs = UX_NEW_ARRAY(arena, ux_netdev_t, host->netdev_count);
    for (size_t i = 0; i < host->netdev_count; i++) {
        netdevs[i] = host->netdevs[i];
        if (netdevs[i].kind != UX_NETDEV_LOOPBACK) {
            netdevs[i].kind = UX_NETDEV_ETHERNET;
            netdevs[i].mbps = VETH_MBPS;
            netdevs[i].mtu = UX_MIN(netdevs[i].mtu, UINT16_MAX);
            netdevs[i].pci = (ux_pci_t){.path = "", .numa = -1};
            netdevs[i].bridge = false;
        }
    }
    machine->netdevs = netdevs;
    machine->nic_count = 0;
    machine->observed = NULL;
    return machine;
}

void ux_pods_fit(ux_arena_t *arena, ux_scenario_t *scenario)
{
    if (ux_scenario_apart(scenario) & UX_APART_NET) {
        const bool alike = scenario->remote.machine == scenario->local.machine;
        scenario->local.machine = with_veths(arena, scenario->local.machine);
        scenario->remote.machine =
            alike ? scenario->local.machine : with_veths(arena, scenario->remote.machine);
    }
}

static ux_status_t mount_new(const char *type, const char *folder, ux_error_t *error)
{
    return mount(type, folder, type, 0, NULL) == 0 || errno == ENOENT
               ? UX_OK
               : ux_nodes_cannot(error, "mount a new", folder);
}

/* UCX looks for devices in sysfs, which shows the network of whoever mounted it. */
static ux_status_t leave_network(ux_arena_t *arena, int *fd_p, ux_error_t *error)
{
    static const char *const adapters[] = {"/dev/infiniband", "/sys/class/infiniband",
                                           "/sys/class/infiniband_verbs"};
    UX_TRY(ux_nodes_leave(arena, CLONE_NEWNET, "net", fd_p, error));
    UX_TRY(mount_new("sysfs", "/sys", error));
    for (size_t i = 0; i < UX_COUNT(adapters); i++) {
        UX_TRY(mount_new("tmpfs", adapters[i], error));
    }
    return UX_OK;
}

/* UCX looks for a channel in /dev, so the container gets a /dev of its own that has one. */
static ux_status_t present_imex_channel(ux_arena_t *arena, ux_error_t *error)
{
    static const char *const kept[] = {"shm", "null", "zero", "urandom"};
    const int host = open("/dev", O_PATH | O_CLOEXEC);
    bool made = mount("tmpfs", "/dev", "tmpfs", 0, NULL) == 0 && mkdir("/dev/shm", S_IRWXU) == 0 &&
                mkdir(IMEX_CHANNELS, S_IRWXU) == 0 &&
                mknod(IMEX_CHANNELS "/channel0", S_IFREG | S_IRUSR | S_IWUSR, 0) == 0;
    for (size_t i = 0; made && i < UX_COUNT(kept); i++) {
        const char *path = ux_format(arena, "/dev/%s", kept[i]);
        made = (mknod(path, S_IFREG, 0) == 0 || errno == EEXIST) &&
               mount(ux_format(arena, "/proc/self/fd/%d/%s", host, kept[i]), path, NULL,
                     MS_BIND | MS_REC, NULL) == 0;
    }
    return made ? UX_OK : ux_nodes_cannot(error, "present", "an IMEX channel");
}

static bool has_imex_channel(const ux_process_t *process)
{
    return process->machine->gpu_count > 0 &&
           (process->machine->gpus[process->own_gpu_only ? process->gpu : 0].fabric[0] != '\0' ||
            ux_allocation_facts(process->allocation, UX_MEM_CUDA).handle == UX_HANDLE_FABRIC);
}

static ux_status_t build(ux_arena_t *arena, const void *data, ux_nodes_t *pods, ux_error_t *error)
{
    const pod_plan_t *plan = data;
    int base;
    UX_TRY(ux_nodes_leave(arena, CLONE_NEWNS, "mnt", &base, error));
    for (size_t i = 0; i < POD_COUNT; i++) {
        int *fds = pods->namespaces[i];
        if (setns(base, CLONE_NEWNS) != 0) {
            return ux_nodes_cannot(error, "enter", "its own mount namespace");
        }
        UX_TRY(ux_nodes_leave(arena, CLONE_NEWNS, "mnt", &fds[UX_NAMESPACE_MOUNT], error));
        if (plan->imex[i]) {
            UX_TRY(present_imex_channel(arena, error));
        }
        if (plan->own[i] & UX_APART_IPC) {
            UX_TRY(ux_nodes_leave(arena, CLONE_NEWIPC, "ipc", &fds[UX_NAMESPACE_IPC], error));
            UX_TRY(mount_new("tmpfs", "/dev/shm", error));
        }
        if (plan->own[i] & UX_APART_NET) {
            UX_TRY(leave_network(arena, &fds[UX_NAMESPACE_NETWORK], error));
        }
    }
    return plan->own[0] & UX_APART_NET
               ? ux_nodes_connect(arena, pods, plan->machines, POD_COUNT,
                                  UX_NEW(arena, ux_verbs_description_t), error)
               : UX_OK;
}

static ux_status_t make(ux_arena_t *arena, const pod_plan_t *plan, ux_nodes_t *pods,
                        ux_error_t *error)
{
    return ux_live_companion(arena, UX_NODES_ENTRANCE) != NULL
               ? ux_nodes_build(arena, "a peer that is apart", build, plan, pods, error)
               : ux_fail(error, UX_UNAVAILABLE,
                         UX_NODES_ENTRANCE " is not installed beside ucxplain-probe");
}

bool ux_pods_are_possible(ux_arena_t *arena)
{
    static const ux_machine_t bare;
    const pod_plan_t plan = {{&bare, &bare}, {UX_APART_POD, UX_APART_POD}, {false, false}};
    ux_nodes_t pods;
    if (make(arena, &plan, &pods, &(ux_error_t){0}) != UX_OK) {
        return false;
    }
    ux_nodes_close(&pods);
    return true;
}

static const char *const *launcher(ux_arena_t *arena, const pod_plan_t *plan,
                                   const ux_nodes_t *pods, size_t pod)
{
    ux_strings_t words = ux_nodes_entrance(arena, pods, pod);
    if (plan->own[pod] & UX_APART_PID) {
        ux_strings_add(arena, &words, UX_NODES_OWN_PIDS);
    }
    ux_strings_add(arena, &words, "--");
    ux_strings_add(arena, &words, NULL);
    return words.items;
}

ux_status_t ux_pods_run(ux_arena_t *arena, ux_live_runner_t *run, const ux_scenario_t *scenario,
                        const ux_live_options_t *options, ux_live_result_t *result,
                        ux_error_t *error)
{
    const unsigned apart = ux_scenario_apart(scenario) & ~UX_APART_GPUS;
    if (apart == 0) {
        return run(arena, scenario, options, result, error);
    }
    /* Both leave the host's network, so that neither is ever joined to it. */
    const pod_plan_t plan = {{scenario->local.machine, scenario->remote.machine},
                             {apart & (ux_process_namespaces(&scenario->local) | UX_APART_NET),
                              apart & (ux_process_namespaces(&scenario->remote) | UX_APART_NET)},
                             {run == ux_double_run && has_imex_channel(&scenario->local),
                              run == ux_double_run && has_imex_channel(&scenario->remote)}};
    ux_nodes_t pods;
    UX_TRY(make(arena, &plan, &pods, error));
    ux_live_options_t placed = *options;
    placed.local.launcher = launcher(arena, &plan, &pods, 0);
    placed.remote.launcher = launcher(arena, &plan, &pods, 1);
    const ux_status_t status = run(arena, scenario, &placed, result, error);
    ux_nodes_close(&pods);
    return status;
}
