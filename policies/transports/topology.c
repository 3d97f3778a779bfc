/* UCX's system devices, and the distances that it derives from the PCIe and NUMA tree. */
#include "policies/releases/host.h"
#include "policies/transports/builder.h"
#include "policies/transports/model.h"

#include <math.h>
#include <string.h>

#define SECONDS_PER_NUMA_UNIT 10e-9

/* What each way of crossing the tree costs. A bandwidth may be UX_SETTING_AUTO. */
typedef struct tariff {
    bool from_tree; /* false if UCX_TOPO_PRIO picks the provider that knows no distances */
    bool knows_nodes;
    ux_distance_t none, root, node, system;
} tariff_t;

static bool uses_tree(const ux_builder_t *builder)
{
    const ux_list_t providers = ux_setting_list(builder->arena, builder->settings, "TOPO_PRIO");
    for (size_t i = 0; i < providers.count; i++) {
        if (strcmp(providers.items[i], "default") == 0) {
            return false;
        }
        if (strcmp(providers.items[i], "sysfs") == 0) {
            return true;
        }
    }
    return false;
}

static bool has_fast_sockets(const ux_builder_t *builder)
{
    static const char *const models[] = {"Rome", "Milan", "Genoa", NULL};
    return ux_name_index(models, ux_model_cpu(builder->process).model) >= 0;
}

static ux_distance_t read_distance(const ux_builder_t *builder, const char *latency,
                                   const char *bandwidth)
{
    return (ux_distance_t){ux_setting_time(builder->settings, latency),
                           ux_setting_bandwidth(builder->settings, bandwidth)};
}

static tariff_t read_tariff(const ux_builder_t *builder)
{
    const ux_host_profile_t *profile = builder->release->host;
    tariff_t tariff = {.from_tree = uses_tree(builder),
                       .knows_nodes = profile->same_numa_distance,
                       .none = {0, profile->unlimited_bandwidth}};
    if (profile->fixed_distances) {
        tariff.root = tariff.node = (ux_distance_t){300e-9, UX_SETTING_AUTO};
        tariff.system =
            (ux_distance_t){500e-9, has_fast_sockets(builder) ? 5100.0 * UX_MIB : UX_SETTING_AUTO};
    } else {
        tariff.root = read_distance(builder, "DISTANCE_LAT:phb", "DISTANCE_BW:phb");
        tariff.node = read_distance(builder, "DISTANCE_LAT:node", "DISTANCE_BW:node");
        tariff.system = read_distance(builder, "DISTANCE_LAT:sys", "DISTANCE_BW:sys");
    }
    return tariff;
}

static ux_distance_t or_bandwidth(ux_distance_t distance, double mebibytes)
{
    if (distance.bandwidth == UX_SETTING_AUTO) {
        distance.bandwidth = mebibytes * UX_MIB;
    }
    return distance;
}

static ux_distance_t path_distance(const tariff_t *tariff, const ux_pci_t *a, const ux_pci_t *b)
{
    unsigned hops;
    switch (ux_pci_span(a, b, NULL)) {
    case UX_PCI_ROOT:
        ux_pci_span(a, b, &hops);
        return or_bandwidth(tariff->root, UX_MIN(3500.0, 19200.0 / hops));
    case UX_PCI_SYSTEM:
        /* Two devices on no known node count as sharing one. */
        return tariff->knows_nodes && a->numa == b->numa ? or_bandwidth(tariff->node, 17000)
                                                         : or_bandwidth(tariff->system, 220);
    default:
        return tariff->none;
    }
}

static ux_distance_t wider(ux_distance_t best, ux_distance_t other)
{
    return other.bandwidth > best.bandwidth ? other : best;
}

/* Models ucs_topo_get_distance_sysfs. */
static ux_distance_t device_distance(const ux_builder_t *builder, const tariff_t *tariff,
                                     unsigned from, unsigned to)
{
    if (!tariff->from_tree || from == to || from == UX_NO_DEVICE || to == UX_NO_DEVICE) {
        return tariff->none;
    }
    const ux_device_draft_t *a = &builder->devices[from], *b = &builder->devices[to];
    ux_distance_t distance = path_distance(tariff, &a->pci, &b->pci);
    if (!builder->release->host->best_of_paths) {
        return distance;
    }
    distance = wider((ux_distance_t){INFINITY, 0}, distance);
    const ux_device_draft_t *gpu = a->takes_direct_path ? a : b, *nic = gpu == a ? b : a;
    if (gpu->takes_direct_path && nic->direct_path != UX_NO_DEVICE) {
        const ux_pci_t *function = &builder->devices[nic->direct_path].pci;
        distance = wider(distance, path_distance(tariff, function, &gpu->pci));
    }
    return distance;
}

/* The mean over the CPUs that the process may run on. Models ucs_topo_get_memory_distance_sysfs. */
static double memory_latency(const ux_machine_t *machine, const ux_pci_t *pci)
{
    const unsigned home = pci->numa < 0 ? 0 : (unsigned)pci->numa;
    double total = 0, cpus = 0;
    for (unsigned node = 0; node < machine->numa_count; node++) {
        total += (double)machine->numa[node].cpus * ux_numa_distance(machine, home, node);
        cpus += machine->numa[node].cpus;
    }
    return (cpus == 0 ? ux_numa_distance(machine, 0, 0) : total / cpus) * SECONDS_PER_NUMA_UNIT;
}

/* Only a transport's own devices have names: a direct path's function is neither GPU nor NIC. */
static bool are_alike(const ux_device_draft_t *a, const ux_device_draft_t *b)
{
    return a->gpu ? b->gpu : !b->gpu && a->name_priority > 0 && b->name_priority > 0;
}

/*
 * Each bus id counts once towards the rank of those at or above it. Models
 * ucs_topo_sys_device_get_bdf_class_ordinal.
 */
static void rank_devices(const ux_builder_t *builder, ux_sys_device_t *devices)
{
    const ux_device_draft_t *drafts = builder->devices;
    for (size_t i = 0; i < builder->device_count; i++) {
        const uint64_t bus_id = devices[i].bus_id;
        bool counted = false;
        for (size_t j = 0; j < i; j++) {
            counted |= devices[j].bus_id == bus_id && are_alike(&drafts[i], &drafts[j]);
        }
        for (size_t j = 0; j < builder->device_count && !counted; j++) {
            devices[j].rank += devices[j].bus_id >= bus_id && are_alike(&drafts[j], &drafts[i]);
        }
    }
}

ux_topology_t ux_build_topology(const ux_builder_t *builder)
{
    const size_t count = builder->device_count;
    const ux_distance_t none = {0, builder->release->host->unlimited_bandwidth};
    if (count == 0) {
        return (ux_topology_t){.none = none, .none_to_memory = none};
    }
    const tariff_t tariff = read_tariff(builder);
    ux_sys_device_t *devices = UX_NEW_ARRAY(builder->arena, ux_sys_device_t, count);
    ux_distance_t *distances = ux_alloc_uninit(builder->arena, count * count * sizeof(*distances));
    for (unsigned i = 0; i < count; i++) {
        devices[i] = builder->devices[i].device;
        devices[i].to_memory = none;
        const ux_pci_t *pci = &builder->devices[i].pci;
        const bool hidden = ux_pci_span(pci, pci, NULL) == UX_PCI_UNKNOWN;
        if (tariff.from_tree && !(hidden && builder->release->host->numa_needs_sysfs)) {
            devices[i].to_memory.latency = memory_latency(builder->machine, pci);
        }
        for (unsigned j = 0; j <= i; j++) {
            distances[i * count + j] = distances[j * count + i] =
                device_distance(builder, &tariff, i, j);
        }
    }
    if (builder->release->host->ranks_devices) {
        rank_devices(builder, devices);
    }
    return (ux_topology_t){devices, count, distances, none, none};
}

static const char *bus_name(ux_arena_t *arena, uint64_t id)
{
    const char *name = ux_format(arena, "%04x:%02x:%02x.%u", (unsigned)(id >> 24),
                                 (uint8_t)(id >> 16), (uint8_t)(id >> 8), (uint8_t)id);
    return id >> 24 == 0 ? name + strlen("0000:") : name;
}

/* Models ucs_topo_find_device_by_bus_id. */
unsigned ux_add_device(ux_builder_t *builder, const ux_pci_t *pci, uint64_t user_value,
                       const char *name, unsigned name_priority)
{
    const uint64_t bus_id = ux_pci_bus_id(pci);
    unsigned index = 0;
    while (index < builder->device_count &&
           (builder->devices[index].device.bus_id != bus_id ||
            builder->devices[index].device.user_value != user_value)) {
        index++;
    }
    if (bus_id == UX_NO_BUS_ID || index == UX_NO_DEVICE) {
        return UX_NO_DEVICE;
    }
    if (index == builder->device_count) {
        *UX_APPEND(builder->arena, builder->devices, builder->device_count) = (ux_device_draft_t){
            .device = {.bus_id = bus_id, .user_value = user_value, .sibling = UX_NO_DEVICE},
            .pci = *pci,
            .direct_path = UX_NO_DEVICE,
        };
    }
    ux_device_draft_t *draft = &builder->devices[index];
    if (name != NULL && name_priority > draft->name_priority) {
        draft->device.name = name;
        draft->name_priority = name_priority;
    } else if (draft->device.name == NULL) {
        draft->device.name = bus_name(builder->arena, bus_id);
    }
    return index;
}

/*
 * Makes siblings of a NIC and a GPU if the NIC's second function is behind the GPU's bridge. Models
 * ucs_topo_sys_device_sibling_match.
 */
static bool pair_up(ux_builder_t *builder, unsigned nic, unsigned gpu)
{
    ux_device_draft_t *devices = builder->devices;
    const unsigned function = devices[nic].direct_path;
    if (function == UX_NO_DEVICE || !devices[gpu].takes_direct_path ||
        ux_pci_span(&devices[function].pci, &devices[gpu].pci, NULL) != UX_PCI_BRIDGE) {
        return false;
    }
    devices[nic].device.sibling = gpu;
    devices[gpu].device.sibling = nic;
    return true;
}

void ux_offer_direct_path(ux_builder_t *builder, unsigned nic, unsigned function)
{
    if (nic == UX_NO_DEVICE || function == UX_NO_DEVICE) {
        return;
    }
    builder->devices[nic].direct_path = function;
    builder->devices[nic].device.sibling_only = true;
    builder->devices[nic].device.picks_sibling = !builder->release->host->direct_path_shared;
    for (unsigned gpu = 0; gpu < builder->device_count; gpu++) {
        if (pair_up(builder, nic, gpu) && !builder->release->host->direct_path_shared) {
            return;
        }
    }
}

void ux_take_direct_path(ux_builder_t *builder, unsigned gpu)
{
    if (gpu == UX_NO_DEVICE) {
        return;
    }
    builder->devices[gpu].takes_direct_path = true;
    for (unsigned nic = 0; nic < builder->device_count; nic++) {
        if (pair_up(builder, nic, gpu)) {
            return;
        }
    }
}

/* Models ucs_topo_get_pci_bw. */
double ux_link_bandwidth(const ux_builder_t *builder, const ux_pci_t *pci)
{
    /* Each four packets of 256 bytes carry their headers and 16 bytes of flow control. */
    static const struct {
        double gigatransfers, coding, header;
    } generations[] = {
        {2.5, 8.0 / 10, 24},   {5, 8.0 / 10, 24},     {8, 128.0 / 130, 26},
        {16, 128.0 / 130, 26}, {32, 128.0 / 130, 26},
    };
    if (pci->generation == 0 || pci->generation > UX_COUNT(generations) || pci->width == 0) {
        return builder->release->host->unlimited_bandwidth;
    }
    const size_t row = pci->generation - 1;
    const double payload_share = 4 * 256 / (4 * (256 + generations[row].header) + 16);
    return generations[row].gigatransfers * 1e9 / 8 * pci->width * generations[row].coding *
           payload_share;
}
