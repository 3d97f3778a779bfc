/* Models ucp_fill_resources and ucp_worker_iface_open: which interfaces stay, and their numbers. */
#include "engine/resources/filter.h"
#include "engine/resources/report.h"
#include "engine/resources/steps.h"

#include <string.h>

static bool is_empty(const ux_list_t *list)
{
    return list->count == 0 && list->mode != UX_LIST_ALL;
}

static ux_status_t check_lists(const ux_filter_t *filter, ux_error_t *error)
{
    bool some_device = false;
    for (size_t type = 0; type < UX_DEVICE_TYPE_COUNT; type++) {
        some_device |= !is_empty(&filter->devices[type]);
    }
    if (!some_device) {
        return ux_fail(error, UX_FINDING,
                       "The device lists are empty: all four UCX_*_DEVICES are set to nothing");
    }
    if (is_empty(&filter->transports)) {
        return ux_fail(error, UX_FINDING, "The TLs list is empty: UCX_TLS names no transport");
    }
    return UX_OK;
}

static bool is_kept(ux_iface_fate_t fate)
{
    return fate == UX_IFACE_USED || fate == UX_IFACE_AUXILIARY;
}

/* Only domains that keep an interface count towards UCX_MAX_COMPONENT_MDS. */
static void decide_fates(const ux_worker_t *worker, const ux_filter_t *filter,
                         ux_iface_outcome_t *outcomes)
{
    const ux_uct_t *uct = worker->uct;
    const uint64_t limit = ux_setting_exists(worker->settings, "MAX_COMPONENT_MDS")
                               ? ux_setting_size(worker->settings, "MAX_COMPONENT_MDS")
                               : UX_SIZE_INF;
    const ux_md_t *latest = NULL;
    uint64_t in_component = 0;
    for (size_t i = 0; i < uct->iface_count; i++) {
        const ux_iface_t *iface = &uct->ifaces[i];
        const ux_md_t *md = &uct->mds[iface->md];
        ux_iface_fate_t fate = ux_filter_transport(filter, iface->transport);
        if (is_kept(fate) && !ux_filter_allows_device(filter, iface)) {
            fate = UX_IFACE_NOT_IN_DEVICES;
        }
        if (is_kept(fate) && md != latest) {
            const bool sibling = latest != NULL && strcmp(latest->component, md->component) == 0;
            in_component = sibling ? in_component + 1 : 1;
            latest = md;
        }
        if (is_kept(fate) && in_component > limit) {
            fate = UX_IFACE_OVER_MD_LIMIT;
        }
        outcomes[i] = (ux_iface_outcome_t){fate, UX_NO_INDEX, UX_NO_INDEX};
    }
}

static const char *explain_unusable(ux_arena_t *arena, const void *context, size_t index)
{
    const char *reason = ux_worker_explain_iface(arena, context, index);
    return reason != NULL ? reason : "a GPU transport is not enough by itself";
}

static ux_status_t check_counts(ux_arena_t *arena, const ux_worker_t *worker, size_t *count,
                                ux_error_t *error)
{
    const ux_wireup_profile_t *profile = worker->release->wireup;
    size_t kept = 0, usable = 0;
    for (size_t i = 0; i < worker->uct->iface_count; i++) {
        kept += is_kept(worker->outcomes[i].fate);
        usable += worker->outcomes[i].fate == UX_IFACE_USED &&
                  (profile->accelerators_are_usable ||
                   worker->uct->ifaces[i].device_type != UX_DEVICE_ACC);
    }
    if (usable == 0) {
        return ux_fail(error, UX_FINDING, "no usable transports/devices%s",
                       ux_report_transports(arena, worker, explain_unusable, worker));
    }
    if (kept > profile->max_resources) {
        return ux_fail(error, UX_FINDING,
                       "exceeded transports/devices limit (%zu requested, up to %u work): narrow "
                       "UCX_TLS or UCX_NET_DEVICES",
                       kept, profile->max_resources);
    }
    *count = kept;
    return UX_OK;
}

/* Two resources are on one device if they have its name or its system device in common. */
static unsigned device_number(const ux_resource_t *earlier, unsigned count, const ux_iface_t *iface)
{
    unsigned unused = 0;
    for (unsigned i = 0; i < count; i++) {
        if ((iface->sys_dev != UX_NO_DEVICE && iface->sys_dev == earlier[i].iface->sys_dev) ||
            strcmp(iface->device, earlier[i].iface->device) == 0) {
            return earlier[i].device;
        }
        unused = UX_MAX(unused, earlier[i].device + 1);
    }
    return unused;
}

static ux_distance_t distance_to_memory(const ux_uct_t *uct, const ux_iface_t *iface)
{
    const ux_md_t *md = &uct->mds[iface->md];
    if (((md->access_types | md->reg_types) & UX_BIT(UX_MEM_HOST)) == 0) {
        return uct->topology.none;
    }
    return iface->sys_dev < uct->topology.device_count
               ? uct->topology.devices[iface->sys_dev].to_memory
               : uct->topology.none_to_memory;
}

static ux_resource_t open_resource(const ux_uct_t *uct, const ux_iface_t *iface)
{
    const ux_distance_t to_memory = distance_to_memory(uct, iface);
    return (ux_resource_t){
        .iface = iface,
        .md_attr = &uct->mds[iface->md],
        .latency = {iface->latency.fixed + to_memory.latency, iface->latency.slope},
        .bandwidth = ux_bandwidth_capped(iface->bandwidth, to_memory),
        .to_memory = to_memory,
    };
}

/* Lanes are chosen as if all traffic began at the first device of UCX_SELECT_DISTANCE_MD. */
static void measure_to_selected(const ux_worker_t *worker, ux_resource_t *resources)
{
    const char *name = ux_setting_text(worker->settings, "SELECT_DISTANCE_MD");
    unsigned selected = UX_NO_DEVICE;
    for (unsigned md = 0; md < worker->domain_count; md++) {
        if (strcmp(worker->domains[md].attr->name, name) == 0) {
            selected = resources[ux_set_first(worker->domains[md].resources)].iface->sys_dev;
            break;
        }
    }
    for (unsigned i = 0; i < worker->resource_count; i++) {
        resources[i].to_selected =
            ux_distance(&worker->uct->topology, resources[i].iface->sys_dev, selected);
    }
}

static void join_domain(ux_worker_t *worker, ux_domain_t *domains, ux_resource_t *resource,
                        unsigned index)
{
    const ux_iface_t *iface = resource->iface;
    if (worker->domain_count == 0 || domains[worker->domain_count - 1].uct_index != iface->md) {
        domains[worker->domain_count++] =
            (ux_domain_t){.attr = resource->md_attr, .uct_index = iface->md};
    }
    resource->md = worker->domain_count - 1;
    domains[resource->md].resources |= ux_set_of(index);
    if (iface->sys_dev < 64) {
        domains[resource->md].sys_devices |= UX_BIT(iface->sys_dev);
    }
}

ux_status_t ux_select_resources(ux_arena_t *arena, ux_worker_t *worker,
                                ux_iface_outcome_t *outcomes, ux_error_t *error)
{
    const ux_uct_t *uct = worker->uct;
    const ux_filter_t filter = ux_filter_read(arena, worker);
    size_t count = 0;
    UX_TRY(check_lists(&filter, error));
    decide_fates(worker, &filter, outcomes);
    UX_TRY(check_counts(arena, worker, &count, error));

    ux_resource_t *resources = ux_alloc_uninit(arena, count * sizeof(*resources));
    ux_domain_t *domains = ux_alloc_uninit(arena, uct->md_count * sizeof(*domains));
    worker->resources = resources;
    worker->domains = domains;
    for (size_t i = 0; i < uct->iface_count; i++) {
        if (is_kept(outcomes[i].fate)) {
            const unsigned index = outcomes[i].resource = worker->resource_count++;
            resources[index] = open_resource(uct, &uct->ifaces[i]);
            resources[index].device = device_number(resources, index, &uct->ifaces[i]);
            resources[index].auxiliary = outcomes[i].fate == UX_IFACE_AUXILIARY;
            join_domain(worker, domains, &resources[index], index);
            worker->open |= ux_set_of(index);
        }
    }
    if (worker->domain_count > UX_MAX_MDS) {
        return ux_fail(error, UX_BAD_INPUT, "%u memory domains are in use, and UCX's maps hold %d",
                       worker->domain_count, UX_MAX_MDS);
    }
    measure_to_selected(worker, resources);
    return UX_OK;
}
