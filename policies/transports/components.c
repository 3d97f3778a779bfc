/* Runs the transport models in the order in which UCT finds its components. */
#include "policies/releases/host.h"
#include "policies/transports/gpu.h"
#include "policies/transports/gpu_view.h"
#include "policies/transports/host.h"
#include "policies/transports/rdma.h"

#include <string.h>

typedef ux_status_t model_t(ux_builder_t *builder, ux_error_t *error);

typedef struct module {
    const char *name;
    model_t *model;
    const char *transports[7];
    const char *client; /* a module that is linked to this one, and so brings it in */
} module_t;

static model_t *const built_in[] = {ux_model_self, ux_model_tcp, ux_model_sysv, ux_model_posix};

static const module_t loadable[] = {
    {"cuda", ux_model_cuda, .transports = {"cuda_copy", "cuda_ipc", "gdr_copy"}},
    {"ib", ux_model_rdma,
     .transports = {"rc_verbs", "ud_verbs", "dc_mlx5", "rc_mlx5", "ud_mlx5", "srd"},
     .client = "rdmacm"},
    {"rocm", ux_model_rocm, .transports = {"rocm_copy", "rocm_ipc"}},
    {"cma", ux_model_cma, .transports = {"cma"}},
    {"knem", ux_model_knem, .transports = {"knem"}},
    {"xpmem", ux_model_xpmem, .transports = {"xpmem"}},
};

bool ux_transport_has_model(const char *transport)
{
    static const char *const built_in_names[] = {"self", "tcp", "sysv", "posix", NULL};
    bool found = ux_name_index(built_in_names, transport) >= 0;
    for (size_t i = 0; i < UX_COUNT(loadable); i++) {
        found |= ux_name_index(loadable[i].transports, transport) >= 0;
    }
    return found;
}

ux_cpu_identity_t ux_model_cpu(const ux_process_t *process)
{
    const ux_machine_t *machine = process->machine;
    ux_cpu_identity_t cpu = {machine->cpu.vendor, machine->cpu.model, machine->product,
                             machine->cpu.ticks_per_second, !process->release->host->conf_filters};
    ux_host_rename_cpu(process->release->host, &cpu.vendor, &cpu.model);
    return cpu;
}

static bool has_memory_hooks(const ux_builder_t *builder)
{
    const ux_settings_t *settings = builder->settings;
    return builder->machine->kernel.memory_hooks && !builder->process->lost_hooks &&
           ux_setting_bool(settings, "MEM_EVENTS") &&
           !ux_setting_is(settings, "MEM_MMAP_HOOK_MODE", "none") &&
           /* Relocation cannot see inside the C library, so its allocator must be replaced too. */
           (!ux_setting_is(settings, "MEM_MMAP_HOOK_MODE", "reloc") ||
            ux_setting_bool(settings, "MEM_MALLOC_RELOC"));
}

/*
 * UCP counts every component's domains before it opens any, and counting registers the GPUs.
 * Returns the process's own.
 */
static unsigned add_gpus_first(ux_builder_t *builder, const char *module, ux_gpu_vendor_t vendor)
{
    if (builder->machine->gpu_count == 0 || !ux_module_enabled(builder, module)) {
        return UX_NO_DEVICE;
    }
    ux_gpu_view_t view;
    ux_gpu_view(builder->process, vendor, &view);
    return ux_gpu_add_devices(builder, &view);
}

/*
 * A look at a buffer registers its GPU anew, which then pairs with the first direct path. A survey
 * goes through every device twice instead.
 */
static void pair_again(ux_builder_t *builder, unsigned own_gpu)
{
    if (!builder->release->gpu->takes_direct_path) {
        return;
    }
    if (!ux_only_surveys(builder)) {
        ux_take_direct_path(builder, own_gpu);
        return;
    }
    add_gpus_first(builder, "cuda", UX_GPU_NVIDIA);
    for (unsigned nic = 0; nic < builder->device_count; nic++) {
        ux_offer_direct_path(builder, nic, builder->devices[nic].direct_path);
    }
}

/* Whether loading the module of this name, if UCX_MODULES allows that, opens `module`. */
static bool brings(const ux_builder_t *builder, const char *name, const module_t *module)
{
    const bool client = module->client != NULL && strcmp(name, module->client) == 0;
    return (client || strcmp(name, module->name) == 0) && ux_module_enabled(builder, name);
}

static bool is_loaded(const ux_builder_t *builder, const module_t *module)
{
    const char *built = builder->machine->modules;
    return brings(builder, module->name, module) ||
           (module->client != NULL && (*built == '\0' || strstr(built, module->client) != NULL) &&
            brings(builder, module->client, module));
}

static ux_status_t load(ux_builder_t *builder, const module_t *module, ux_error_t *error)
{
    if (is_loaded(builder, module)) {
        return module->model(builder, error);
    }
    for (const char *const *transport = module->transports; *transport != NULL; transport++) {
        ux_add_absence(builder, *transport, "UCX_MODULES does not load its module");
    }
    return UX_OK;
}

/* The modules that the machine lists come first, and then the others in the order of the build. */
static ux_status_t load_modules(ux_builder_t *builder, ux_error_t *error)
{
    const char *order =
        builder->release->host->modules_in_directory_order ? builder->machine->modules : "";
    uint64_t pending = UX_BIT(UX_COUNT(loadable)) - 1;
    while (pending != 0) {
        const size_t length = strcspn(order, ",");
        const char *name = ux_strndup(builder->arena, order, length);
        UX_FOR_EACH_BIT (i, pending) {
            if (*order == '\0' || brings(builder, name, &loadable[i])) {
                pending &= ~UX_BIT(i);
                UX_TRY(load(builder, &loadable[i], error));
            }
        }
        order += length + (order[length] == ',');
    }
    return UX_OK;
}

/* Models uct_query_components. */
ux_status_t ux_model_from_facts(ux_arena_t *arena, const ux_process_t *process,
                                const ux_settings_t *settings, ux_uct_t *uct, ux_error_t *error)
{
    ux_builder_t builder = {arena, process, process->machine, process->release,
                            .settings = settings};
    builder.uct.memory_hooks = has_memory_hooks(&builder);
    for (ux_mem_type_t type = 0; type < UX_MEM_COUNT; type++) {
        builder.uct.allocations[type] = ux_host_buffer(type);
    }
    const unsigned own_gpu = add_gpus_first(&builder, "cuda", UX_GPU_NVIDIA);
    add_gpus_first(&builder, "rocm", UX_GPU_AMD);
    for (size_t i = 0; i < UX_COUNT(built_in); i++) {
        UX_TRY(built_in[i](&builder, error));
    }
    UX_TRY(load_modules(&builder, error));
    pair_again(&builder, own_gpu);
    if (builder.md_count > UX_MAX_MDS) {
        return ux_fail(error, UX_BAD_INPUT,
                       "the machine has %zu memory domains, and at most %d are modelled",
                       builder.md_count, UX_MAX_MDS);
    }
    *uct = builder.uct;
    uct->mds = builder.mds;
    uct->md_count = builder.md_count;
    uct->ifaces = builder.ifaces;
    uct->iface_count = builder.iface_count;
    uct->absences = builder.absences;
    uct->absence_count = builder.absence_count;
    uct->topology = ux_build_topology(&builder);
    return UX_OK;
}
