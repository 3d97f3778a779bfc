/* What a transport model is called with, and how it reports what UCT would find. */
#ifndef UX_TRANSPORTS_BUILDER_H
#define UX_TRANSPORTS_BUILDER_H

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "engine/machine/apart.h"
#include "engine/machine/machine.h"
#include "engine/settings/settings.h"

/* A system device while the models run. Its index is UCX's number for it. */
typedef struct ux_device_draft {
    ux_sys_device_t device;
    ux_pci_t pci;
    unsigned name_priority;
    bool gpu;
    unsigned direct_path; /* of a NIC: its second PCI function, or UX_NO_DEVICE */
    bool takes_direct_path;
} ux_device_draft_t;

typedef struct ux_builder {
    ux_arena_t *arena;
    const ux_process_t *process;
    const struct ux_machine *machine;
    const ux_release_t *release;
    const struct ux_settings *settings;
    /* Models may set `allocations`. `memory_hooks` is set before any of them runs. */
    ux_uct_t uct;
    /* Only the functions below add to these. */
    ux_md_t *mds;
    size_t md_count;
    ux_iface_t *ifaces;
    size_t iface_count;
    ux_device_draft_t *devices;
    size_t device_count;
    ux_absence_t *absences;
    size_t absence_count;
} ux_builder_t;

/*
 * Each adds a zeroed item for the caller to fill. The pointer lasts until the next call of the same
 * function. Strings are not copied. An interface belongs to the latest memory domain, and starts
 * with no system device, one path, unlimited endpoints and the network "".
 */
ux_md_t *ux_add_md(ux_builder_t *builder, const char *component, const char *name);
ux_iface_t *ux_add_iface(ux_builder_t *builder, const char *transport, const char *device,
                         ux_device_type_t type);

/*
 * Appends an estimate for these operations and any memory types, filled as UCT does for a transport
 * with no estimates of its own: from the interface's overhead, latency and bandwidth.
 */
ux_estimate_t *ux_add_estimate(ux_builder_t *builder, ux_iface_t *iface, uint32_t ops);

void ux_add_absence(ux_builder_t *builder, const char *transport, const char *reason);

/*
 * Whether UCX accepts the settings of a memory domain's group ("md:ib"). If not it goes on without
 * that domain, and this records the transport's absence.
 */
bool ux_md_accepts_settings(ux_builder_t *builder, const char *group, const char *transport);

/* UCX's verdict on the settings of an interface's group ("tcp"), or NULL if it accepts them. */
const char *ux_settings_refusal(const ux_builder_t *builder, const char *group);

/* Whether UCX_MODULES lets UCX load a module: "cuda", "mlx5", "gdrcopy". */
bool ux_module_enabled(const ux_builder_t *builder, const char *module);

/*
 * The number of the system device with this bus id and user value (UINT64_MAX for none), added if
 * it is new; UX_NO_DEVICE if it has no bus id. Call in UCX's order. The name with the highest
 * priority wins; NULL leaves the bus id as the name.
 */
unsigned ux_add_device(ux_builder_t *builder, const ux_pci_t *pci, uint64_t user_value,
                       const char *name, unsigned name_priority);

/* Direct paths: a NIC's second PCI function, and a GPU that can use one behind its own bridge. */
void ux_offer_direct_path(ux_builder_t *builder, unsigned nic, unsigned function);
void ux_take_direct_path(ux_builder_t *builder, unsigned gpu);

/* All the devices added so far, with their distances. */
ux_topology_t ux_build_topology(const ux_builder_t *builder);

/* UCX's figure for a PCIe link, in bytes per second; its stand-in for infinity if unknown. */
double ux_link_bandwidth(const ux_builder_t *builder, const ux_pci_t *pci);

/* Whether the process is outside the initial namespace of a kind: UX_APART_IPC or UX_APART_PID. */
static inline bool ux_in_namespace(const ux_builder_t *builder, unsigned kind)
{
    return (ux_process_namespaces(builder->process) & kind) != 0;
}

/* A process with no features stands for ucx_info or a capture. It opens all, and has no buffer. */
static inline bool ux_only_surveys(const ux_builder_t *builder)
{
    return builder->process->caller.features == 0;
}

#endif
