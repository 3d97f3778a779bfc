/*
 * Components and memory domains. A domain's handle is its ux_md_t, and a component's is that of
 * its first domain.
 */
#include "mock/uct/state.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Layouts follow the release that was modelled, so no other may run. */
static void require_modelled_release(void)
{
    void *libucp = dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD);
    if (libucp == NULL) {
        return;
    }
    const char *(*version)(void) = dlsym(libucp, "ucp_get_version_string");
    const char *wanted = ux_mock_state()->shown.release;
    if (version != NULL && strcmp(version(), wanted) != 0) {
        ux_mock_die("the program loaded UCX %s, but the machine is described for %s; "
                    "name the program's own UCX with --ucx-prefix",
                    version(), wanted);
    }
    dlclose(libucp);
}

/* The first domain of a component with that name, or with NULL of any name. */
static const ux_md_t *find_md(const char *component, const char *name)
{
    const ux_uct_t *uct = ux_mock_uct();
    for (const ux_md_t *md = uct->mds; md < uct->mds + uct->md_count; md++) {
        if (strcmp(md->component, component) == 0 &&
            (name == NULL || strncmp(md->name, name, sizeof(uct_md_resource_desc_t) - 1) == 0)) {
            return md;
        }
    }
    return NULL;
}

UX_REPLACE(ucs_status_t, uct_query_components, const ux_md_t ***components_p, unsigned *count_p)
{
    require_modelled_release();
    const ux_uct_t *uct = ux_mock_uct();
    *components_p = ux_mock_new(uct->md_count * sizeof(void *));
    *count_p = 0;
    for (const ux_md_t *md = uct->mds; md < uct->mds + uct->md_count; md++) {
        if (find_md(md->component, NULL) == md) {
            (*components_p)[(*count_p)++] = md;
        }
    }
    return UCS_OK;
}

UX_REPLACE(void, uct_release_component_list, void *components)
{
    free(components);
}

UX_REPLACE(ucs_status_t, uct_component_query, const ux_md_t *first, uct_component_attr_t *attr)
{
    const ux_uct_t *uct = ux_mock_uct();
    unsigned count = 0;
    for (const ux_md_t *md = first; md < uct->mds + uct->md_count; md++) {
        if (strcmp(md->component, first->component) != 0) {
            continue;
        }
        if (attr->field_mask & UCT_COMPONENT_ATTR_MDS) {
            snprintf(attr->mds[count].name, sizeof(attr->mds->name), "%s", md->name);
        }
        count++;
    }
    if (attr->field_mask & UCT_COMPONENT_ATTR_MD_COUNT) {
        attr->md_count = count;
    }
    if (attr->field_mask & UCT_COMPONENT_ATTR_NAME) {
        snprintf(attr->name, sizeof(attr->name), "%s", first->component);
    }
    if (attr->field_mask & UCT_COMPONENT_ATTR_FLAGS) {
        attr->flags = first->component_rkey_ptr ? UCT_COMPONENT_FLAG_RKEY_PTR : 0;
    }
    return UCS_OK;
}

/* Transport settings have already shaped the description, so a configuration holds nothing. */
static char no_config;

UX_REPLACE(ucs_status_t, uct_md_config_read, void *component, const char *prefix, const char *file,
           void **config_p)
{
    *config_p = &no_config;
    return UCS_OK;
}

UX_REPLACE(ucs_status_t, uct_md_iface_config_read, void *md, const char *transport,
           const char *prefix, const char *file, void **config_p)
{
    *config_p = &no_config;
    return UCS_OK;
}

UX_REPLACE(ucs_status_t, uct_config_modify, void *config, const char *name, const char *value)
{
    return UCS_ERR_NO_ELEM;
}

UX_REPLACE(void, uct_config_release, void *config)
{
}

UX_REPLACE(ucs_status_t, uct_md_open, const ux_md_t *first, const char *name, const void *config,
           const ux_md_t **md_p)
{
    *md_p = find_md(first->component, name);
    return *md_p != NULL ? UCS_OK : UCS_ERR_NO_DEVICE;
}

UX_REPLACE(void, uct_md_close, void *md)
{
}

UX_REPLACE(ucs_status_t, uct_md_query_v2, const ux_md_t *md, uct_md_attr_v2_t *attr)
{
    const ux_abi_t abi = ux_mock_state()->abi;
    attr->with_gva.head = (uct_md_attr_head_t){
        .field_mask = attr->with_gva.head.field_mask,
        .max_alloc = UINT64_MAX,
        .max_reg = UINT64_MAX,
        .flags = md->flags,
        .reg_types = md->reg_types,
        .reg_nonblock_types = md->reg_nonblock_types,
        .cache_types = md->cache_types,
    };
    uct_md_attr_tail_t *tail = abi.gva_types ? &attr->with_gva.tail : &attr->without_gva.tail;
    *tail = (uct_md_attr_tail_t){
        .detect_types = md->detect_types,
        .alloc_types = md->alloc_types,
        .access_types = md->access_types,
        .dmabuf_types = md->dmabuf_types,
        .reg_cost = md->reg_cost,
        .rkey_size = md->rkey_size,
        .reg_alignment = 1,
    };
    snprintf(tail->component, sizeof(tail->component), "%s", md->component);
    snprintf(tail->global_id, sizeof(tail->global_id), "%s", md->name);
    memset(&tail->local_cpus, 0xff, sizeof(tail->local_cpus));
    if (abi.gva_types) {
        attr->with_gva.gva_types = md->gva_types;
    }
    if (abi.memory_flags) {
        attr->with_gva.required_mem_flags = md->required_mem_flags;
    }
    return UCS_OK;
}

/* For programs that use UCT themselves, as Open MPI does. */
UX_REPLACE(ucs_status_t, uct_md_query, const ux_md_t *md, uct_md_attr_t *attr)
{
    *attr = (uct_md_attr_t){
        .max_alloc = UINT64_MAX,
        .max_reg = UINT64_MAX,
        .flags = md->flags,
        .reg_types = md->reg_types,
        .detect_types = md->detect_types,
        .alloc_types = md->alloc_types,
        .access_types = md->access_types,
        .reg_cost = md->reg_cost,
        .rkey_size = md->rkey_size,
    };
    snprintf(attr->component, sizeof(attr->component), "%s", md->component);
    memset(&attr->local_cpus, 0xff, sizeof(attr->local_cpus));
    return UCS_OK;
}

UX_REPLACE(ucs_status_t, uct_md_query_tl_resources, const ux_md_t *md,
           uct_tl_resource_desc_t **resources_p, unsigned *count_p)
{
    const ux_uct_t *uct = ux_mock_uct();
    *resources_p = ux_mock_new(uct->iface_count * sizeof(**resources_p));
    *count_p = 0;
    for (const ux_iface_t *iface = uct->ifaces; iface < uct->ifaces + uct->iface_count; iface++) {
        if (&uct->mds[iface->md] == md) {
            uct_tl_resource_desc_t *resource = &(*resources_p)[(*count_p)++];
            snprintf(resource->transport, sizeof(resource->transport), "%s", iface->transport);
            snprintf(resource->device, sizeof(resource->device), "%s", iface->device);
            resource->device_type = iface->device_type;
            resource->sys_dev = iface->sys_dev;
        }
    }
    return UCS_OK;
}

UX_REPLACE(void, uct_release_tl_resource_list, void *resources)
{
    free(resources);
}
