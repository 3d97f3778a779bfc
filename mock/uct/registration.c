/* A memory domain's work on buffers: detecting, allocating and registering them. */
#include "mock/abi/uct_ops.h"
#include "mock/uct/iface.h"
#include "mock/uct/memory.h"

/* Registration needs no state, but a handle must not be NULL. */
static char registration;

static uint64_t md_bit(const ux_md_t *md)
{
    return UX_BIT(md - ux_mock_uct()->mds);
}

static void report_buffer(const ux_buffer_t *buffer, void *base, size_t size,
                          uct_md_mem_attr_t *attr)
{
    const uint64_t wanted = attr->field_mask;
    attr->type = wanted & UCT_MEM_ATTR_TYPE ? buffer->type : attr->type;
    attr->sys_dev = wanted & UCT_MEM_ATTR_SYS_DEV ? buffer->sys_dev : attr->sys_dev;
    attr->base = base;
    attr->length = size;
    attr->dmabuf_fd = -1;
    attr->dmabuf_offset = 0;
    if (wanted & UCT_MEM_ATTR_FLAGS) {
        attr->flags = buffer->flags;
    }
}

UX_REPLACE(ucs_status_t, uct_md_mem_query, const ux_md_t *md, void *address, size_t size,
           uct_md_mem_attr_t *attr)
{
    const ux_region_t region = ux_region_at(address);
    const ux_buffer_t *buffer = region.buffer.seen_by;
    if (region.base == NULL || ((md->detect_types | md->dmabuf_types) >> buffer->type & 1) == 0) {
        return UCS_ERR_INVALID_ADDR;
    }
    report_buffer(buffer, region.base, region.size, attr);
    return UCS_OK;
}

UX_REPLACE(ucs_status_t, uct_md_mem_query_v2, const ux_md_t *md, void *address, size_t size,
           uct_md_mem_attr_t *attr)
{
    return uct_md_mem_query(md, address, size, attr);
}

UX_REPLACE(ucs_status_t, uct_md_mem_reg_v2, const ux_md_t *md, void *address, size_t size,
           const void *params, void **memh_p)
{
    if (ux_region_at(address).buffer.seen_by->unregistrable_mds & md_bit(md)) {
        return UCS_ERR_IO_ERROR;
    }
    *memh_p = &registration;
    return UCS_OK;
}

UX_REPLACE(ucs_status_t, uct_md_mem_reg, const ux_md_t *md, void *address, size_t size,
           unsigned flags, void **memh_p)
{
    return uct_md_mem_reg_v2(md, address, size, NULL, memh_p);
}

UX_REPLACE(ucs_status_t, uct_md_mem_dereg, const ux_md_t *md, void *memh)
{
    return UCS_OK;
}

UX_REPLACE(ucs_status_t, uct_md_mem_dereg_v2, const ux_md_t *md, const uct_dereg_params_t *params)
{
    if ((params->field_mask & UCT_DEREG_FLAGS) && (params->flags & UCT_DEREG_FLAG_INVALIDATE) &&
        --params->completion->count == 0) {
        params->completion->done(params->completion);
    }
    return UCS_OK;
}

UX_REPLACE(ucs_status_t, uct_md_mem_advise, const ux_md_t *md, void *memh, void *address,
           size_t size, unsigned advice)
{
    return UCS_OK;
}

UX_REPLACE(ucs_status_t, uct_md_mem_attach, const ux_md_t *md, const void *key, void *params,
           void **memh_p)
{
    return UCS_ERR_UNSUPPORTED;
}

static const ux_md_t *allocating_md(const uct_mem_alloc_params_t *params, ux_mem_type_t type,
                                    bool fixed)
{
    const unsigned count = params->field_mask & UCT_ALLOC_MDS ? params->mds.count : 0;
    for (unsigned i = 0; i < count; i++) {
        const ux_md_t *md = params->mds.items[i];
        if (ux_has_all(md->flags, UX_MD_ALLOC | (fixed ? UX_MD_FIXED : 0)) &&
            (md->alloc_types >> type & 1)) {
            return md;
        }
    }
    return NULL;
}

static ux_region_t *allocate_typed(ux_mem_type_t type, unsigned sys_dev, size_t size)
{
    ux_mock_buffer_t buffer = ux_mock_state()->shown.allocations[type];
    for (ux_peer_t peer = 0; peer < UX_PEER_COUNT; peer++) {
        ux_buffer_t *seen = &buffer.seen_by[peer];
        if (sys_dev != UX_NO_DEVICE && seen->sys_dev != UX_NO_DEVICE) {
            seen->sys_dev = sys_dev;
        }
    }
    return ux_region_new_typed(&buffer, size);
}

static void describe_allocation(ux_region_t *region, const ux_md_t *md, ux_mem_type_t type,
                                unsigned sys_dev, uct_allocated_memory_t *memory)
{
    memory->address = region->base;
    memory->size = region->size;
    memory->method = UCT_ALLOC_METHOD_MD;
    memory->type = type;
    memory->md = (void *)md;
    memory->memh = region;
    if (ux_mock_state()->abi.allocation_device) {
        memory->sys_dev = sys_dev;
    }
}

static ucs_status_t allocate_from_md(size_t size, const uct_mem_alloc_params_t *params,
                                     uct_allocated_memory_t *memory)
{
    const uint64_t given = params->field_mask;
    const ux_mem_type_t type = given & UCT_ALLOC_TYPE ? params->type : UX_MEM_HOST;
    const unsigned sys_dev = given & UCT_ALLOC_SYS_DEV ? params->sys_dev : UX_NO_DEVICE;
    const bool fixed = (given & UCT_ALLOC_FLAGS) && (params->flags & UCT_MEM_FLAG_FIXED);

    const ux_md_t *md = allocating_md(params, type, fixed);
    if (md == NULL) {
        return type == UX_MEM_HOST ? UCS_ERR_NO_MEMORY : UCS_ERR_UNSUPPORTED;
    }
    ux_region_t *region = type == UX_MEM_HOST
                              ? ux_region_new_shared(fixed ? params->address : NULL, size)
                              : allocate_typed(type, sys_dev, size);
    if (region == NULL) {
        return UCS_ERR_NO_MEMORY;
    }
    describe_allocation(region, md, type, sys_dev, memory);
    return UCS_OK;
}

/* The methods that need no memory domain, such as the heap, are left to UCT. */
UX_REPLACE(ucs_status_t, uct_mem_alloc, size_t size, const unsigned *methods, unsigned count,
           const uct_mem_alloc_params_t *params, uct_allocated_memory_t *memory)
{
    ucs_status_t status = UCS_ERR_INVALID_PARAM;
    for (unsigned i = 0; size != 0 && i < count && status != UCS_OK; i++) {
        status = methods[i] == UCT_ALLOC_METHOD_MD
                     ? allocate_from_md(size, params, memory)
                     : UX_REAL(uct_mem_alloc)(size, &methods[i], 1, params, memory);
    }
    return status;
}

UX_REPLACE(ucs_status_t, uct_mem_free, const uct_allocated_memory_t *memory)
{
    if (memory->method != UCT_ALLOC_METHOD_MD) {
        return UX_REAL(uct_mem_free)(memory);
    }
    ux_region_free(memory->memh);
    return UCS_OK;
}

/* For programs that use UCT themselves. Any host memory serves, since registering is free. */
UX_REPLACE(ucs_status_t, uct_iface_mem_alloc, uct_iface_t *iface, size_t size, unsigned flags,
           const char *name, uct_allocated_memory_t *memory)
{
    ux_region_t *region = ux_region_new_shared(NULL, size);
    if (region == NULL) {
        return UCS_ERR_NO_MEMORY;
    }
    describe_allocation(region, &ux_mock_uct()->mds[iface->shown->md], UX_MEM_HOST, UX_NO_DEVICE,
                        memory);
    return UCS_OK;
}

UX_REPLACE(void, uct_iface_mem_free, const uct_allocated_memory_t *memory)
{
    ux_region_free(memory->memh);
}
