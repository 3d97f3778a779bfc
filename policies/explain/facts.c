/* UCP sees only what a transport reports. This names the fact or setting behind the report. */
#include "engine/base/each.h"
#include "policies/explain/case.h"

#include "policies/transports/gpu.h"
#include "policies/transports/gpu_view.h"

#include <string.h>

static bool is(const ux_iface_t *iface, const char *transport)
{
    return strcmp(iface->transport, transport) == 0;
}

static const ux_process_t *peer_process(const ux_decision_t *subject)
{
    const ux_scenario_t *scenario = subject->scenario;
    return scenario->peer == UX_PEER_SELF ? &scenario->local : &scenario->remote;
}

/* RDMA devices are named "ADAPTER:PORT". */
static const ux_nic_t *find_nic(const ux_process_t *process, const ux_iface_t *iface)
{
    const size_t length = strcspn(iface->device, ":");
    for (size_t i = 0; iface->device[length] == ':' && i < process->machine->nic_count; i++) {
        const ux_nic_t *nic = &process->machine->nics[i];
        if (strlen(nic->name) == length && strncmp(nic->name, iface->device, length) == 0) {
            return nic;
        }
    }
    return NULL;
}

/* One buffer, and the interface of its own process that would have to register it. */
typedef struct holding {
    const ux_process_t *owner, *other;
    const ux_settings_t *settings;
    const ux_resource_t *resource;
    unsigned type;
    bool at_peer;
} holding_t;

static ux_reason_t gpudirect_fact(ux_arena_t *arena, const holding_t *holding, const ux_nic_t *nic)
{
    const char *whose = holding->at_peer ? "the peer's" : "the";
    const char *type = ux_mem_type_names[holding->type];
    if (holding->type == UX_MEM_CUDA_MANAGED) {
        return (ux_reason_t){UX_CAUSE_CALLER,
                             ux_format(arena, "%s NIC does not register managed memory", whose)};
    }
    if (nic->gpudirect == 0) {
        return (ux_reason_t){
            UX_CAUSE_MACHINE,
            ux_format(arena,
                      "no GPUDirect RDMA (gpudirect=false), so %s NIC cannot register %s memory",
                      whose, type)};
    }
    if (ux_setting_ternary(holding->settings, "IB_GPU_DIRECT_RDMA") == UX_NO) {
        return (ux_reason_t){
            UX_CAUSE_SETTING,
            ux_format(arena, "UCX_IB_GPU_DIRECT_RDMA=%s keeps %s NIC from registering %s memory",
                      ux_setting_text(holding->settings, "IB_GPU_DIRECT_RDMA"), whose, type)};
    }
    return (ux_reason_t){0};
}

static ux_reason_t cuda_ipc_fact(const ux_decision_t *subject, const holding_t *holding)
{
    const ux_peer_t peer = subject->scenario->peer;
    const ux_allocation_t allocation = holding->owner->allocation;
    if (holding->type == UX_MEM_CUDA_MANAGED) {
        const ux_query_t *query = &subject->table->query;
        const bool mistaken = (holding->at_peer ? query->remote_mem : query->mem) == UX_MEM_CUDA;
        if (!mistaken) {
            return (ux_reason_t){UX_CAUSE_CALLER, "it cannot map managed memory"};
        }
        if (ux_allocation_facts(allocation, UX_MEM_CUDA).call == UX_CALL_POOL) {
            return (ux_reason_t){UX_CAUSE_CALLER, "UCX takes pool memory for managed memory"};
        }
        return (ux_reason_t){UX_CAUSE_RELEASE,
                             "this release takes a VMM allocation for managed memory"};
    }
    const char *obstacle = ux_cuda_ipc_obstacle(holding->owner, holding->other, peer, allocation);
    if (holding->type != UX_MEM_CUDA || obstacle == NULL) {
        return (ux_reason_t){0};
    }
    const bool by_allocation =
        obstacle != ux_cuda_ipc_obstacle(holding->owner, holding->other, peer, UX_ALLOCATION_PLAIN);
    const ux_cause_t cause = strstr(obstacle, "release") != NULL ? UX_CAUSE_RELEASE
                             : by_allocation || strstr(obstacle, "(apart") != NULL
                                 ? UX_CAUSE_CALLER
                                 : UX_CAUSE_MACHINE;
    return (ux_reason_t){cause, obstacle};
}

static ux_reason_t holding_fact(const ux_decision_t *subject, const holding_t *holding)
{
    const ux_iface_t *iface = holding->resource->iface;
    const ux_nic_t *nic = find_nic(holding->owner, iface);
    const uint64_t md_flags = holding->resource->md_attr->flags;
    if (nic != NULL && holding->type != UX_MEM_HOST) {
        return gpudirect_fact(subject->arena, holding, nic);
    }
    if (is(iface, "cuda_ipc")) {
        return cuda_ipc_fact(subject, holding);
    }
    if (holding->type == UX_MEM_HOST && (md_flags & (UX_MD_ALLOC | UX_MD_REG)) == UX_MD_ALLOC) {
        return (ux_reason_t){UX_CAUSE_CAPABILITY, "it maps only memory that UCX allocated with it"};
    }
    return (ux_reason_t){0};
}

static ux_reason_t nvlink_fact(const ux_decision_t *subject)
{
    const ux_process_t *process = &subject->scenario->local;
    const ux_gpu_t *gpu = &process->machine->gpus[process->own_gpu_only ? process->gpu : 0];
    const char *fact = !gpu->nvml          ? "NVML does not answer about NVLink"
                       : gpu->nvlinks == 0 ? "the GPU has no NVLink"
                                           : "some of the GPU's NVLinks are down";
    return (ux_reason_t){
        UX_CAUSE_MACHINE,
        ux_format(subject->arena, "%s, so it does not read unless UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on",
                  fact)};
}

ux_reason_t ux_lane_fact(const ux_decision_t *subject, const ux_probe_t *probe, unsigned index,
                         ux_need_t need)
{
    const ux_lane_t *lane = &probe->endpoint->lanes[index];
    const ux_process_t *local = &subject->scenario->local;
    holding_t holding = {local,          peer_process(subject), probe->worker->settings,
                         lane->resource, probe->exposed.type,   false};
    if (need == UX_NEED_ROOM && is(lane->resource->iface, "cuda_ipc") &&
        probe->rule->uct_op == UX_UCT_GET_ZCOPY && lane->resource->iface->get.max_zcopy == 0) {
        return nvlink_fact(subject);
    }
    /* UCX makes up the key of a nested table from its own side. */
    if (need == UX_NEED_LANE_KEY && probe->key == subject->table->selection->key) {
        const ux_worker_t *remote = subject->prediction->remote.worker;
        holding = (holding_t){holding.other,        local,
                              remote->settings,     &remote->resources[lane->remote_resource],
                              probe->key->mem_type, true};
    } else if (need == UX_NEED_LANE_KEY) {
        holding.type = probe->key->mem_type;
    } else if (need != UX_NEED_REGISTRATION && need != UX_NEED_REGISTRABLE) {
        return (ux_reason_t){0};
    }
    return holding_fact(subject, &holding);
}

ux_reason_t ux_role_fact(const ux_decision_t *subject, const ux_iface_t *iface, ux_reason_t reason)
{
    const bool mapped = is(iface, "posix") || is(iface, "sysv") || is(iface, "xpmem");
    if (mapped && reason.cause == UX_CAUSE_CALLER && reason.text != NULL &&
        subject->scenario->err_mode != UX_ERR_MODE_NONE && !(iface->caps & UX_CAP_PEER_FAILURE)) {
        reason.text =
            ux_format(subject->arena, "%s; UCX_MM_ERROR_HANDLING=y gives it one", reason.text);
    }
    return reason;
}

ux_reason_t ux_condition_fact(const ux_decision_t *subject, const ux_condition_t *condition)
{
    const ux_side_t *local = &subject->prediction->local;
    if (strcmp(condition->name, "tag-offload") != 0) {
        return (ux_reason_t){0};
    }
    if (subject->scenario->err_mode != UX_ERR_MODE_NONE) {
        return (ux_reason_t){UX_CAUSE_CALLER, "the peer error mode rules out tag offload"};
    }
    for (size_t i = 0; i < local->uct->iface_count; i++) {
        if (is(&local->uct->ifaces[i], "rc_mlx5") &&
            !ux_setting_bool(local->settings, "RC_MLX5_TM_ENABLE")) {
            return (ux_reason_t){UX_CAUSE_SETTING,
                                 ux_format(subject->arena, "%s (%s)", condition->failure,
                                           ux_quote(subject, "RC_MLX5_TM_ENABLE"))};
        }
    }
    return (ux_reason_t){0};
}

bool ux_iface_suits(const ux_decision_t *subject, const ux_iface_t *iface, unsigned mem_type)
{
    const ux_md_t *md = &subject->prediction->local.uct->mds[iface->md];
    const uint32_t types = md->reg_types | md->access_types | md->alloc_types;
    if (!(iface->reach.peers & UX_BIT(subject->scenario->peer))) {
        return false;
    }
    return mem_type == UX_MEM_UNKNOWN || (types & UX_BIT(mem_type)) ||
           find_nic(&subject->scenario->local, iface) != NULL ||
           (is(iface, "cuda_ipc") && mem_type == UX_MEM_CUDA_MANAGED);
}

const char *ux_usual_transport(const ux_decision_t *subject)
{
    const ux_mem_type_t type = subject->table->query.mem;
    if (subject->scenario->peer == UX_PEER_INTER) {
        return "rc_verbs";
    }
    return type == UX_MEM_HOST ? "cma" : type == UX_MEM_ROCM ? "rocm_ipc" : "cuda_ipc";
}

const char *ux_fallback_fact(const ux_decision_t *subject)
{
    const ux_uct_t *uct = subject->prediction->local.uct;
    UX_FOR_EACH (iface, uct->ifaces, uct->iface_count) {
        if (strcmp(iface->transport, "cuda_ipc") == 0 && iface->estimate_count > 0 &&
            iface->estimates->bandwidth.shared == UX_IPC_FALLBACK_BANDWIDTH &&
            subject->table->query.mem == UX_MEM_CUDA && subject->scenario->peer != UX_PEER_INTER) {
            return ux_format(subject->arena,
                             "this release does not know the GPU's generation, so it estimates "
                             "cuda_ipc at its fallback figure of %.0f MB/s",
                             UX_IPC_FALLBACK_BANDWIDTH / UX_MIB);
        }
    }
    return NULL;
}

const char *ux_distance_fact(const ux_decision_t *subject)
{
    const ux_endpoint_t *endpoint = subject->prediction->endpoint;
    const ux_topology_t *topology = &endpoint->worker->uct->topology;
    const unsigned gpu = subject->table->selection->select_param.buffer.sys_dev;
    const ux_iface_t *nearest = NULL;
    ux_distance_t best = {0};
    UX_FOR_EACH_BIT (lane, endpoint->role_lanes[UX_ROLE_RMA_BW]) {
        const ux_iface_t *iface = endpoint->lanes[lane].resource->iface;
        const ux_distance_t distance = ux_distance(topology, gpu, iface->sys_dev);
        if (find_nic(&subject->scenario->local, iface) != NULL &&
            distance.bandwidth > best.bandwidth) {
            nearest = iface;
            best = distance;
        }
    }
    if (nearest == NULL || gpu >= topology->device_count ||
        best.bandwidth >= nearest->bandwidth.dedicated + nearest->bandwidth.shared) {
        return NULL;
    }
    return ux_format(subject->arena,
                     "%s is far from every NIC in use: UCX allows the path to the nearest, %s, "
                     "%.0f MB/s of the NIC's %.0f",
                     topology->devices[gpu].name, nearest->device, best.bandwidth / UX_MIB,
                     (nearest->bandwidth.dedicated + nearest->bandwidth.shared) / UX_MIB);
}

const char *ux_detection_fact(const ux_decision_t *subject)
{
    const unsigned type = subject->table->selection->select_param.buffer.type;
    return subject->prediction->local.worker->supported_types & UX_BIT(type)
               ? NULL
               : ux_format(
                     subject->arena,
                     "no transport in use detects %s memory: unless the application names the "
                     "type, UCX takes the buffer for host memory and may crash",
                     ux_mem_type_names[type]);
}
