/* Chooses between what a capture observed and what the models say. */
#include "policies/transports/model.h"

#include "engine/machine/apart.h"
#include "policies/transports/gpu.h"
#include "policies/transports/host.h"
#include "policies/transports/unmodelled.h"

#include <string.h>

/* A capture leaves out the network devices that its own settings excluded. */
static bool saw_all_devices(const ux_settings_t *then, const ux_settings_t *now)
{
    const char *devices = ux_setting_text(then, "NET_DEVICES");
    return strcmp(devices, "all") == 0 || strcmp(devices, ux_setting_text(now, "NET_DEVICES")) == 0;
}

static bool sees_fewer_gpus(const ux_process_t *process)
{
    return process->own_gpu_only && process->machine->gpu_count > 1;
}

/* UCX judges all GPUs by the first that it sees, which in a capture is the machine's first. */
static bool sees_the_same_kind_of_gpu(ux_arena_t *arena, const ux_process_t *process)
{
    const ux_gpu_t *gpus = process->machine->gpus;
    bool same = true;
    for (size_t i = 0; sees_fewer_gpus(process) && i < ux_gpu_schema.field_count; i++) {
        const ux_field_t *field = &ux_gpu_schema.fields[i];
        same &= field->type == UX_FIELD_OBJECT || strcmp(field->name, "island") == 0 ||
                strcmp(ux_field_text(arena, field, gpus),
                       ux_field_text(arena, field, &gpus[process->gpu])) == 0;
    }
    return same;
}

static bool was_observed(ux_arena_t *arena, const ux_process_t *process,
                         const ux_settings_t *settings)
{
    const ux_observation_t *observed = process->machine->observed;
    if (observed == NULL || observed->release != process->release ||
        !sees_the_same_kind_of_gpu(arena, process)) {
        return false;
    }
    /* A namespace that the capture was not in lengthens addresses and keys. */
    if (ux_process_namespaces(process) !=
        ux_process_namespaces(&(ux_process_t){.machine = process->machine})) {
        return false;
    }
    const ux_process_t capture = {process->machine, process->release, observed->assignments,
                                  .assignment_count = observed->assignment_count};
    const ux_cpu_identity_t cpu = ux_model_cpu(process);
    const ux_settings_t *then;
    ux_error_t ignored;
    return ux_settings_resolve(arena, &capture, &cpu, &then, &ignored) == UX_OK &&
           ux_settings_same_transports(then, settings) && saw_all_devices(then, settings);
}

/* An interface that fails to open is missing from a capture, but still stops UCP. */
static bool has_refusal(const ux_uct_t *uct)
{
    for (size_t i = 0; i < uct->iface_count; i++) {
        if (uct->ifaces[i].refusal != NULL) {
            return true;
        }
    }
    return false;
}

/* Tag offload reshapes an interface, and only for a caller that uses tags, which a capture is not.
 */
static bool offloads_tags(const ux_uct_t *uct)
{
    for (size_t i = 0; i < uct->iface_count; i++) {
        if (uct->ifaces[i].caps & UX_CAP_TAG_EAGER_BCOPY) {
            return true;
        }
    }
    return false;
}

static unsigned same_device(const ux_topology_t *from, unsigned index, const ux_topology_t *to)
{
    return index < from->device_count
               ? ux_find_sys_dev(to, from->devices[index].bus_id, from->devices[index].user_value)
               : UX_NO_DEVICE;
}

static uint64_t same_mds(const ux_uct_t *from, uint64_t mds, const ux_uct_t *to)
{
    uint64_t found = 0;
    UX_FOR_EACH_BIT (md, mds) {
        for (size_t i = 0; i < to->md_count; i++) {
            found |= strcmp(to->mds[i].name, from->mds[md].name) == 0 ? UX_BIT(i) : 0;
        }
    }
    return found;
}

/* A capture registers no buffer of the application's, so it cannot see what would fail. */
static const ux_md_t *failing_as_modelled(ux_arena_t *arena, const ux_uct_t *observed,
                                          const ux_uct_t *model)
{
    ux_md_t *mds = ux_copy(arena, observed->mds, observed->md_count * sizeof(*mds));
    for (size_t i = 0; i < model->md_count; i++) {
        const ux_md_t *modelled = &model->mds[i];
        UX_FOR_EACH_BIT (md, same_mds(model, UX_BIT(i), observed)) {
            if (strcmp(mds[md].component, modelled->component) == 0) {
                mds[md].unpinned_types = modelled->unpinned_types;
                mds[md].failing_types = modelled->failing_types;
                mds[md].hazard = modelled->hazard;
            }
        }
    }
    return mds;
}

static bool has_pairs(const ux_topology_t *topology)
{
    bool found = false;
    for (size_t i = 0; i < topology->device_count; i++) {
        found |= topology->devices[i].sibling != UX_NO_DEVICE;
    }
    return found;
}

static bool is_adapter(const ux_uct_t *uct, unsigned device)
{
    bool found = false;
    for (size_t i = 0; i < uct->iface_count; i++) {
        found |= uct->ifaces[i].sys_dev == device && uct->ifaces[i].device_type == UX_DEVICE_NET;
    }
    return found;
}

/*
 * Which GPU a direct path serves changes with each buffer that UCX sees, and a capture sees none.
 * Older captures lack the facts for that, and mark a GPU as they do its adapter.
 */
static const ux_sys_device_t *paired_as_modelled(ux_arena_t *arena, const ux_uct_t *uct,
                                                 const ux_topology_t *model)
{
    const ux_topology_t *observed = &uct->topology;
    ux_sys_device_t *devices =
        ux_copy(arena, observed->devices, observed->device_count * sizeof(*devices));
    const bool paired = has_pairs(model);
    for (unsigned i = 0; i < observed->device_count; i++) {
        const unsigned twin = paired ? same_device(observed, i, model) : UX_NO_DEVICE;
        devices[i].sibling_only &= is_adapter(uct, i);
        if (twin != UX_NO_DEVICE) {
            devices[i].sibling = same_device(model, model->devices[twin].sibling, observed);
            devices[i].sibling_only = model->devices[twin].sibling_only;
            devices[i].picks_sibling = model->devices[twin].picks_sibling;
        }
    }
    return devices;
}

/*
 * The observed attributes, with what only the model knows: reach, allocations and absences. A
 * capture is a process on the first GPU that sees them all, so for any other the model also says
 * where the GPU transports are, and which devices there are.
 */
static ux_uct_t with_observation(ux_arena_t *arena, const ux_process_t *process,
                                 const ux_uct_t *model)
{
    const ux_uct_t *observed = &process->machine->observed->uct;
    ux_uct_t uct = *observed;
    if (sees_fewer_gpus(process)) {
        uct.topology = model->topology;
    } else if (has_pairs(&observed->topology)) {
        uct.topology.devices = paired_as_modelled(arena, observed, &model->topology);
    }
    ux_iface_t *ifaces = UX_NEW_ARRAY(arena, ux_iface_t, observed->iface_count);
    for (size_t i = 0; i < observed->iface_count; i++) {
        ifaces[i] = observed->ifaces[i];
        const ux_iface_t *modelled = ux_find_iface(model, ifaces[i].transport, ifaces[i].device);
        if (sees_fewer_gpus(process)) {
            ifaces[i].sys_dev = same_device(&observed->topology, ifaces[i].sys_dev, &uct.topology);
        }
        if (modelled != NULL && modelled->device_type != UX_DEVICE_NET &&
            (process->gpu != 0 || sees_fewer_gpus(process))) {
            ifaces[i].sys_dev = same_device(&model->topology, modelled->sys_dev, &uct.topology);
        }
        if (modelled != NULL) {
            ifaces[i].reach = modelled->reach;
            ifaces[i].puts_on_request = modelled->puts_on_request;
            ifaces[i].inline_buffer = modelled->inline_buffer;
            ifaces[i].hazard = modelled->hazard;
            ifaces[i].quirks = modelled->quirks;
        }
    }
    uct.ifaces = ifaces;
    uct.mds = failing_as_modelled(arena, observed, model);
    for (size_t type = 0; type < UX_MEM_COUNT; type++) {
        ux_buffer_t *buffer = &uct.allocations[type];
        *buffer = model->allocations[type];
        buffer->sys_dev = same_device(&model->topology, buffer->sys_dev, &uct.topology);
        buffer->unregistrable_mds = same_mds(model, buffer->unregistrable_mds, observed);
        buffer->unopenable_mds = same_mds(model, buffer->unopenable_mds, observed);
    }
    uct.absences = model->absences;
    uct.absence_count = model->absence_count;
    return uct;
}

ux_status_t ux_model_uct(ux_arena_t *arena, const ux_process_t *process,
                         const ux_settings_t *settings, const ux_uct_t **uct_p, ux_basis_t *basis_p,
                         ux_error_t *error)
{
    ux_uct_t *uct = UX_NEW(arena, ux_uct_t);
    UX_TRY(ux_model_from_facts(arena, process, settings, uct, error));
    if (was_observed(arena, process, settings) && !has_refusal(uct) && !offloads_tags(uct)) {
        const bool hooks = uct->memory_hooks;
        *uct = with_observation(arena, process, uct);
        /* Where that varies from start to start, one capture says nothing of another process. */
        uct->memory_hooks = hooks && (uct->memory_hooks || ux_may_lose_hooks(process));
        *basis_p = UX_BASIS_CAPTURED;
    } else {
        *basis_p = UX_BASIS_MODELLED;
    }
    UX_TRY(ux_refuse_unmodelled(arena, process, settings, uct, *basis_p, error));
    *uct_p = uct;
    return UX_OK;
}

static bool allocates(const ux_uct_t *uct, ux_mem_type_t type)
{
    for (size_t i = 0; i < uct->md_count; i++) {
        if (uct->mds[i].alloc_types >> type & 1) {
            return true;
        }
    }
    return false;
}

ux_status_t ux_model_buffer(const ux_modelled_t *owner, const ux_modelled_t *other, ux_peer_t peer,
                            ux_mem_type_t type, ux_buffer_t *buffer, ux_error_t *error)
{
    if (type == UX_MEM_HOST) {
        *buffer = ux_host_buffer(type);
        return UX_OK;
    }
    if (type != UX_MEM_RDMA) {
        return ux_model_gpu_buffer(owner, other, peer, type, buffer, error);
    }
    /* An adapter's own memory can only come from UCX. */
    if (!allocates(owner->uct, type)) {
        return ux_fail(error, UX_BAD_INPUT, "no adapter of machine '%s' offers rdma memory",
                       owner->process->machine->name);
    }
    *buffer = owner->uct->allocations[type];
    return UX_OK;
}
