/* Everything that libucp learns about the host from libucs and libucm: CPU, topology and hooks. */
#include "mock/uct/state.h"

#include <stdio.h>
#include <string.h>

/* The three names by which sections of ucx.conf apply. UCX itself still reads that file. */
UX_REPLACE(const char *, ucs_cpu_vendor_name, void)
{
    return ux_mock_state()->shown.cpu.vendor;
}

UX_REPLACE(const char *, ucs_cpu_model_name, void)
{
    return ux_mock_state()->shown.cpu.model;
}

UX_REPLACE(const char *, ucs_sys_dmi_product_name, void)
{
    return ux_mock_state()->shown.cpu.product;
}

UX_REPLACE(unsigned, ucs_arch_get_cpu_vendor, void)
{
    static const char *const vendors[] = {UCS_CPU_VENDOR_NAMES, NULL};
    const int index = ux_name_index(vendors, ucs_cpu_vendor_name());
    return index < 0 ? 0 : (unsigned)index;
}

/* The only model that libucp treats differently. */
UX_REPLACE(unsigned, ucs_arch_get_cpu_model, void)
{
    return strcmp(ucs_cpu_model_name(), "Vera") == 0 ? UCS_CPU_MODEL_NVIDIA_VERA
                                                     : UCS_CPU_MODEL_UNKNOWN;
}

/* Some settings are rounded to this clock. */
UX_REPLACE(double, ucs_get_cpu_clocks_per_sec, void)
{
    return ux_mock_state()->shown.cpu.ticks_per_second;
}

/* Mock registrations pin nothing, so the cache may keep stale ones, and no hook is installed. */
UX_REPLACE(ucs_status_t, ucm_set_event_handler, int events, int priority, void *handler, void *arg)
{
    return ux_mock_uct()->memory_hooks ? UCS_OK : UCS_ERR_UNSUPPORTED;
}

UX_REPLACE(void, ucm_unset_event_handler, int events, void *handler, void *arg)
{
}

/* With no cache, libucp asks the memory domains about every buffer. */
UX_REPLACE(ucs_status_t, ucs_memtype_cache_lookup, const void *address, size_t size, void *info)
{
    return UCS_ERR_UNSUPPORTED;
}

static const ux_sys_device_t *find_device(ucs_sys_device_t index)
{
    const ux_topology_t *topology = &ux_mock_uct()->topology;
    return index < topology->device_count ? &topology->devices[index] : NULL;
}

static const char *missing_device_name(ucs_sys_device_t index)
{
    return index == UX_NO_DEVICE ? "<unknown>" : "<invalid>";
}

UX_REPLACE(unsigned, ucs_topo_num_devices, void)
{
    return ux_mock_uct()->topology.device_count;
}

UX_REPLACE(const char *, ucs_topo_sys_device_get_name, ucs_sys_device_t index)
{
    const ux_sys_device_t *device = find_device(index);
    return device != NULL ? device->name : missing_device_name(index);
}

UX_REPLACE(uintptr_t, ucs_topo_sys_device_get_user_value, ucs_sys_device_t index)
{
    const ux_sys_device_t *device = find_device(index);
    return device != NULL ? device->user_value : UINTPTR_MAX;
}

/* The ordinal counts from 0, and "none" is the highest number. */
UX_REPLACE(unsigned, ucs_topo_sys_device_get_bdf_class_ordinal, ucs_sys_device_t index)
{
    const ux_sys_device_t *device = find_device(index);
    return (device != NULL ? device->rank : 0) - 1;
}

UX_REPLACE(ucs_status_t, ucs_topo_get_device_bus_id, ucs_sys_device_t index, ucs_sys_bus_id_t *id)
{
    const ux_sys_device_t *device = find_device(index);
    if (device == NULL) {
        return UCS_ERR_NO_ELEM;
    }
    const uint64_t bits = device->bus_id;
    *id = (ucs_sys_bus_id_t){bits >> 24, bits >> 16, bits >> 8, bits};
    return UCS_OK;
}

UX_REPLACE(const char *, ucs_topo_sys_device_bdf_name, ucs_sys_device_t index, char *text,
           size_t size)
{
    ucs_sys_bus_id_t id;
    if (ucs_topo_get_device_bus_id(index, &id) == UCS_OK) {
        snprintf(text, size, "%04x:%02x:%02x.%d", id.domain, id.bus, id.slot, id.function);
    } else {
        snprintf(text, size, "%s", missing_device_name(index));
    }
    return text;
}

UX_REPLACE(ucs_status_t, ucs_topo_get_distance, ucs_sys_device_t from, ucs_sys_device_t to,
           ux_distance_t *distance)
{
    *distance = ux_distance(&ux_mock_uct()->topology, from, to);
    return UCS_OK;
}

UX_REPLACE(void, ucs_topo_get_memory_distance, ucs_sys_device_t index, ux_distance_t *distance)
{
    const ux_sys_device_t *device = find_device(index);
    *distance = device != NULL ? device->to_memory : ux_mock_uct()->topology.none_to_memory;
}

/* The set names this host's CPUs, which say nothing about the machine that is shown. */
UX_REPLACE(void, ucs_topo_get_memory_distance_for_cpuset, ucs_sys_device_t index,
           const ucs_cpu_set_t *cpus, ux_distance_t *distance)
{
    ucs_topo_get_memory_distance(index, distance);
}

UX_REPLACE(int, ucs_topo_is_sibling, ucs_sys_device_t nic, ucs_sys_device_t gpu)
{
    return find_device(nic) != NULL && find_device(gpu) != NULL &&
           ux_serves_directly(find_device(0), nic, gpu);
}

UX_REPLACE(int, ucs_topo_is_reachable, ucs_sys_device_t nic, ucs_sys_device_t gpu)
{
    return find_device(nic) == NULL || find_device(gpu) == NULL ||
           ux_may_serve(find_device(0), nic, gpu);
}
