#include "tools/live/run/machine.h"

#include "engine/base/strings.h"
#include "policies/releases/releases.h"
#include "policies/transports/model.h"
#include "tools/live/host/detect.h"
#include "tools/live/host/detect_gpu.h"
#include "tools/live/host/detect_nic.h"
#include "tools/live/host/sysfs.h"

#include <string.h>

/* UCT's modules and ib's, as their directory lists them: from 1.22 they load in that order. */
static ux_strings_t list_modules(ux_arena_t *arena, const char *libdir)
{
    static const char prefix[] = "libuct_";
    ux_strings_t modules = {0};
    const char **files = ux_sysfs_list(arena, ux_format(arena, "%s/ucx", libdir), prefix);
    for (; *files != NULL; files++) {
        const char *name = *files + strlen(prefix);
        const size_t length = strcspn(name, ux_starts_with(name, "ib_") ? "." : "_.");
        if (strcmp(name + length, ".so.0") == 0) {
            ux_strings_add(arena, &modules, ux_strndup(arena, name, length));
        }
    }
    return modules;
}

void ux_machine_fit_to_install(ux_arena_t *arena, const char *libdir, ux_machine_t *machine)
{
    const ux_strings_t modules = list_modules(arena, libdir);
    machine->modules = ux_strings_join(arena, &modules, ",");
    machine->kernel.cma &= ux_strings_have(&modules, "cma");
    machine->kernel.knem &= ux_strings_have(&modules, "knem");
    machine->kernel.xpmem &= ux_strings_have(&modules, "xpmem");
    machine->nic_count = ux_strings_have(&modules, "ib") ? machine->nic_count : 0;

    ux_gpu_t *gpus = NULL;
    size_t count = 0;
    for (size_t i = 0; i < machine->gpu_count; i++) {
        if (ux_strings_have(&modules, machine->gpus[i].vendor == UX_GPU_AMD ? "rocm" : "cuda")) {
            *UX_APPEND(arena, gpus, count) = machine->gpus[i];
        }
    }
    machine->gpus = gpus;
    machine->gpu_count = count;
    ux_fit_gpus_to_install(arena, libdir, machine);
}

static ux_process_t process_of(const ux_machine_t *machine)
{
    const ux_observation_t *observed = machine->observed;
    const ux_release_t *release =
        observed->release != NULL ? observed->release : ux_release_nearest(observed->version);
    return (ux_process_t){machine, release, observed->assignments,
                          .assignment_count = observed->assignment_count};
}

/* Our own names are kept where they agree, since an older release knows fewer. */
static void adopt_cpu(const ux_live_capture_t *live, ux_machine_t *machine)
{
    const ux_process_t process = process_of(machine);
    const ux_cpu_identity_t cpu = ux_model_cpu(&process);
    /* A release that cannot name the CPU leaves it as detected. */
    if (live->cpu_vendor != NULL && live->cpu_model != NULL &&
        (strcmp(cpu.vendor, live->cpu_vendor) != 0 || strcmp(cpu.model, live->cpu_model) != 0)) {
        machine->cpu.vendor = live->cpu_vendor;
        machine->cpu.model = live->cpu_model;
    }
    machine->cpu.ticks_per_second = live->ticks_per_second;
}

static const char *unmodelled_transports(ux_arena_t *arena, const ux_uct_t *uct)
{
    ux_strings_t names = {0};
    for (size_t i = 0; i < uct->iface_count; i++) {
        const char *transport = uct->ifaces[i].transport;
        if (!ux_transport_has_model(transport)) {
            ux_strings_add_once(arena, &names, transport);
        }
    }
    return ux_strings_join(arena, &names, ",");
}

static bool has_default_transports(ux_arena_t *arena, const ux_machine_t *machine)
{
    const ux_process_t process = process_of(machine);
    const ux_process_t plain = {machine, process.release, .assignment_count = 0};
    const ux_cpu_identity_t cpu = ux_model_cpu(&process);
    const ux_settings_t *used, *defaults;
    ux_error_t ignored;
    return ux_settings_resolve(arena, &process, &cpu, &used, &ignored) == UX_OK &&
           ux_settings_resolve(arena, &plain, &cpu, &defaults, &ignored) == UX_OK &&
           ux_settings_same_transports(used, defaults);
}

ux_status_t ux_machine_capture(ux_arena_t *arena, const ux_live_side_t *side,
                               const ux_assignment_t *assignments, size_t count,
                               ux_machine_t **machine_p, ux_error_t *error)
{
    ux_live_capture_t live;
    ux_machine_t *machine;
    UX_TRY(ux_live_capture(arena, side, assignments, count, &live, error));
    UX_TRY(ux_machine_here(arena, &machine, error));

    ux_observation_t *observed = UX_NEW(arena, ux_observation_t);
    *observed = (ux_observation_t){
        .assignments =
            count == 0 ? NULL : ux_copy(arena, assignments, count * sizeof(*assignments)),
        .assignment_count = count,
        .version = side->install->version,
        .release = ux_release_installed(side->install->version),
        .uct = live.uct,
        .log = live.log,
    };
    machine->observed = observed;
    machine->ucx = observed->version;
    machine->unmodelled = unmodelled_transports(arena, &live.uct);
    adopt_cpu(&live, machine);
    ux_machine_fit_to_install(arena, side->install->libdir, machine);
    /* Under other settings, a missing ability may be their doing and not the hardware's. */
    if (has_default_transports(arena, machine)) {
        ux_fit_nics_to_uct(arena, &live.uct, machine);
    }
    *machine_p = machine;
    return UX_OK;
}

/* A capture cannot show an interface that fails to open, and does not open an excluded one. */
static void drop_unopened(ux_arena_t *arena, const ux_settings_t *settings,
                          const ux_uct_t *observed, ux_uct_t *model)
{
    const bool excludes = strcmp(ux_setting_text(settings, "NET_DEVICES"), "all") != 0;
    ux_iface_t *kept = NULL;
    size_t count = 0;
    for (size_t i = 0; i < model->iface_count; i++) {
        const ux_iface_t *iface = &model->ifaces[i];
        if (iface->refusal == NULL &&
            (!excludes || iface->device_type != UX_DEVICE_NET ||
             ux_find_iface(observed, iface->transport, iface->device) != NULL)) {
            *UX_APPEND(arena, kept, count) = *iface;
        }
    }
    model->ifaces = kept;
    model->iface_count = count;
}

ux_status_t ux_capture_differences(ux_arena_t *arena, const ux_machine_t *captured,
                                   ux_uct_differences_t *differences, ux_error_t *error)
{
    const ux_process_t process = process_of(captured);
    const ux_cpu_identity_t cpu = ux_model_cpu(&process);
    const ux_settings_t *settings;
    ux_uct_t model;
    UX_TRY(ux_settings_resolve(arena, &process, &cpu, &settings, error));
    UX_TRY(ux_model_from_facts(arena, &process, settings, &model, error));
    drop_unopened(arena, settings, &captured->observed->uct, &model);
    *differences = ux_uct_diff(arena, &model, &captured->observed->uct);
    return UX_OK;
}
