/* How UCT sees an application's GPU buffer: its type, its device, and who can open its keys. */
#include "policies/transports/gpu.h"
#include "policies/transports/gpu_view.h"
#include "policies/transports/model.h"

#include <string.h>

static const ux_gpu_t *own_gpu(const ux_process_t *process)
{
    const ux_machine_t *machine = process->machine;
    return process->gpu < machine->gpu_count ? &machine->gpus[process->gpu] : NULL;
}

bool ux_may_lose_hooks(const ux_process_t *process)
{
    const ux_gpu_t *gpu = own_gpu(process);
    return gpu != NULL && gpu->vendor == UX_GPU_NVIDIA && !process->release->gpu->hooks_every_start;
}

unsigned ux_find_sys_dev(const ux_topology_t *topology, uint64_t bus_id, uint64_t instance)
{
    unsigned found = UX_NO_DEVICE;
    for (unsigned i = 0; i < topology->device_count; i++) {
        const ux_sys_device_t *device = &topology->devices[i];
        if (device->bus_id == bus_id && (found == UX_NO_DEVICE || device->user_value == instance)) {
            found = i;
        }
    }
    return found;
}

/* UCX reads the NUMA node of VMM memory on the host as a GPU's ordinal. */
static unsigned buffer_sys_dev(const ux_modelled_t *owner, const ux_gpu_t *gpu, bool on_host)
{
    ux_gpu_view_t view;
    ux_gpu_view(owner->process, gpu->vendor, &view);
    const int ordinal = on_host ? 0 : view.current;
    return ux_find_sys_dev(&owner->uct->topology, ux_pci_bus_id(&view.visible[ordinal]->pci),
                           (uint64_t)ordinal);
}

static uint64_t component_mds(const ux_uct_t *uct, const char *component)
{
    uint64_t mds = 0;
    for (size_t i = 0; i < uct->md_count; i++) {
        mds |= strcmp(uct->mds[i].component, component) == 0 ? UX_BIT(i) : 0;
    }
    return mds;
}

static bool uses_dmabuf(const ux_uct_t *uct)
{
    bool found = false;
    UX_FOR_EACH_BIT (i, component_mds(uct, "cuda_cpy")) {
        found |= uct->mds[i].dmabuf_types != 0;
    }
    return found;
}

/*
 * Why one of the two ends cannot use the allocation's kind of handle, or NULL. Models
 * uct_cuda_ipc_mem_add_reg.
 */
static const char *handle_obstacle(const ux_process_t *process, ux_allocation_t allocation)
{
    const ux_gpu_profile_t *profile = process->release->gpu;
    const ux_allocation_facts_t facts = ux_allocation_facts(allocation, UX_MEM_CUDA);
    const bool pooled = facts.call == UX_CALL_POOL;
    if (facts.call == UX_CALL_MALLOC) {
        return NULL;
    }
    if (facts.handle == UX_HANDLE_FABRIC) {
        return profile->mnnvl != UX_MNNVL_NEVER && ux_gpu_fabric_build(process, own_gpu(process))
                   ? NULL
               : pooled ? "this build of UCX cannot share a pool by its fabric handle"
                        : "this build of UCX cannot share a VMM allocation by its fabric handle";
    }
    if (pooled) {
        return "UCX shares pool memory only by a fabric handle, which this pool lacks";
    }
    if (facts.handle == UX_HANDLE_NONE) {
        return "the VMM allocation has no exportable handle";
    }
    if (!profile->ipc_posix_handles) {
        return "this release cannot share a VMM allocation by its POSIX descriptor";
    }
    return ux_gpu_pidfd_build(process, own_gpu(process))
               ? NULL
               : "this build of UCX cannot take a POSIX descriptor from a peer (pidfd=false)";
}

static ux_handle_t handle_of(ux_allocation_t allocation)
{
    return ux_allocation_facts(allocation, UX_MEM_CUDA).handle;
}

const char *ux_cuda_ipc_obstacle(const ux_process_t *owner, const ux_process_t *other,
                                 ux_peer_t peer, ux_allocation_t allocation)
{
    const ux_gpu_t *holder = own_gpu(owner), *user = own_gpu(other);
    if (holder == NULL || user == NULL || user->vendor != UX_GPU_NVIDIA) {
        return "the peer has no NVIDIA GPU";
    }
    if (peer == UX_PEER_SELF) {
        return owner->release->gpu->ipc_maps_own_memory ? NULL : "the memory is the process's own";
    }
    const char *obstacle = handle_obstacle(owner, allocation);
    obstacle = obstacle != NULL ? obstacle : handle_obstacle(other, allocation);
    if (obstacle != NULL) {
        return obstacle;
    }
    if (handle_of(allocation) == UX_HANDLE_FABRIC && ux_gpu_shares_fabric(holder, user)) {
        return NULL;
    }
    if (peer == UX_PEER_INTER) {
        return handle_of(allocation) == UX_HANDLE_FABRIC
                   ? "the two GPUs are not in one multi-node NVLink domain"
                   : "only an allocation with a fabric handle can be mapped on another node";
    }
    const unsigned apart = ux_processes_apart(owner, other);
    if (handle_of(allocation) == UX_HANDLE_POSIX && (apart & UX_APART_PID)) {
        return "a POSIX descriptor cannot be taken from another PID namespace (apart pid)";
    }
    if (handle_of(allocation) == UX_HANDLE_POSIX && !owner->machine->kernel.cma) {
        return "the kernel does not let the peer take this process's descriptor (cma=false)";
    }
    if (owner->gpu == other->gpu) {
        return NULL;
    }
    /* The driver opens a handle of a GPU that is merely hidden. */
    if (apart & UX_APART_GPUS) {
        return "the GPU that holds the buffer is absent from the other container (apart gpus)";
    }
    return ux_gpu_has_peer_access(user, other->gpu, holder, owner->gpu)
               ? NULL
               : "the two GPUs have no peer access";
}

/* UCX allocates with a fabric handle wherever it can. */
static ux_allocation_t own_allocation(const ux_modelled_t *owner)
{
    const ux_process_t *process = owner->process;
    const bool offered =
        own_gpu(process)->fabric[0] != '\0' || handle_of(process->allocation) == UX_HANDLE_FABRIC;
    return offered && handle_obstacle(process, UX_ALLOCATION_VMM_FABRIC) == NULL &&
                   ux_setting_ternary(owner->settings, "CUDA_COPY_ENABLE_FABRIC") != UX_NO
               ? UX_ALLOCATION_VMM_FABRIC
               : UX_ALLOCATION_PLAIN;
}

static uint64_t unopenable_mds(const ux_modelled_t *owner, const ux_modelled_t *other,
                               ux_peer_t peer, ux_allocation_t allocation)
{
    return ux_cuda_ipc_obstacle(owner->process, other->process, peer, allocation) != NULL
               ? component_mds(owner->uct, "cuda_ipc")
               : 0;
}

ux_buffer_t ux_model_allocation(const ux_modelled_t *owner, const ux_modelled_t *other,
                                ux_peer_t peer, ux_mem_type_t type)
{
    ux_buffer_t buffer = owner->uct->allocations[type];
    buffer.type = type;
    if (type == UX_MEM_CUDA && own_gpu(owner->process) != NULL) {
        buffer.unopenable_mds = unopenable_mds(owner, other, peer, own_allocation(owner));
    }
    return buffer;
}

/* A build that knows no VMM handle at all asks for a plain allocation's, and is refused. */
static uint64_t failing_mds(const ux_modelled_t *owner)
{
    const ux_process_t *process = owner->process;
    return ux_allocation_facts(process->allocation, UX_MEM_CUDA).call != UX_CALL_MALLOC &&
                   handle_obstacle(process, UX_ALLOCATION_VMM_POSIX) != NULL &&
                   handle_obstacle(process, UX_ALLOCATION_VMM_FABRIC) != NULL
               ? component_mds(owner->uct, "cuda_ipc")
               : 0;
}

/* Models uct_cuda_copy_md_query_attributes. */
ux_mem_type_t ux_cuda_detected_type(const ux_process_t *process, const ux_settings_t *settings)
{
    const ux_gpu_profile_t *profile = process->release->gpu;
    const ux_allocation_facts_t facts = ux_allocation_facts(process->allocation, UX_MEM_CUDA);
    if (facts.on_host) {
        /* The toolkits that know of host locations are those that know of fabric handles. */
        return profile->detects_vmm && ux_gpu_fabric_build(process, own_gpu(process)) ? UX_MEM_CUDA
                                                                                      : UX_MEM_HOST;
    }
    /* Neither VMM nor pool memory belongs to a context, which UCX takes for a sign of managed. */
    const bool managed = facts.call == UX_CALL_VMM
                             ? !profile->detects_vmm
                             : facts.call == UX_CALL_POOL &&
                                   !ux_setting_is(settings, "CUDA_COPY_ASYNC_MEM_TYPE", "cuda");
    return managed ? UX_MEM_CUDA_MANAGED : UX_MEM_CUDA;
}

static ux_buffer_t managed_buffer(const ux_modelled_t *owner, const ux_allocation_facts_t *facts,
                                  unsigned sys_dev)
{
    if (facts->call == UX_CALL_POOL && owner->process->release->gpu->pools_on_gpu) {
        return (ux_buffer_t){.type = UX_MEM_CUDA_MANAGED, .sys_dev = sys_dev};
    }
    return ux_cuda_managed_buffer(owner->settings, facts->prefers_gpu, uses_dmabuf(owner->uct),
                                  sys_dev);
}

/* Models ucp_memory_detect_slowpath. */
ux_status_t ux_model_gpu_buffer(const ux_modelled_t *owner, const ux_modelled_t *other,
                                ux_peer_t peer, ux_mem_type_t type, ux_buffer_t *buffer,
                                ux_error_t *error)
{
    const ux_process_t *process = owner->process;
    const ux_gpu_t *gpu = own_gpu(process);
    UX_TRY(ux_gpu_check_index(process, error));
    if (gpu == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "machine '%s' has no GPU, so no %s memory",
                       process->machine->name, ux_mem_type_names[type]);
    }
    if (!ux_gpu_holds(gpu, type)) {
        return ux_fail(error, UX_BAD_INPUT, "GPU %u of machine '%s' has no %s memory", process->gpu,
                       process->machine->name, ux_mem_type_names[type]);
    }
    const ux_allocation_facts_t facts = ux_allocation_facts(process->allocation, type);
    const unsigned sys_dev = buffer_sys_dev(owner, gpu, facts.on_host);
    type = type == UX_MEM_CUDA ? ux_cuda_detected_type(process, owner->settings) : type;
    if (type == UX_MEM_HOST) {
        return ux_model_buffer(owner, other, peer, UX_MEM_HOST, buffer, error);
    }
    if (type == UX_MEM_CUDA_MANAGED) {
        *buffer = managed_buffer(owner, &facts, sys_dev);
        return UX_OK;
    }
    *buffer = (ux_buffer_t){.type = type, .sys_dev = sys_dev, .flags = UX_MEM_FLAG_REGISTRABLE};
    if (type == UX_MEM_CUDA) {
        buffer->unopenable_mds = unopenable_mds(owner, other, peer, process->allocation);
        buffer->failing_mds = failing_mds(owner);
    }
    return UX_OK;
}
