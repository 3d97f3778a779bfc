/* Models of the transports that need no special hardware. */
#ifndef UX_TRANSPORTS_HOST_H
#define UX_TRANSPORTS_HOST_H

#include "policies/transports/builder.h"

/* Each adds its memory domain and interfaces, or the reason for their absence. None fails. */
ux_status_t ux_model_self(ux_builder_t *builder, ux_error_t *error);
ux_status_t ux_model_tcp(ux_builder_t *builder, ux_error_t *error);
ux_status_t ux_model_sysv(ux_builder_t *builder, ux_error_t *error);
ux_status_t ux_model_posix(ux_builder_t *builder, ux_error_t *error);
ux_status_t ux_model_xpmem(ux_builder_t *builder, ux_error_t *error);
ux_status_t ux_model_cma(ux_builder_t *builder, ux_error_t *error);
ux_status_t ux_model_knem(ux_builder_t *builder, ux_error_t *error);

/* A buffer on no particular device, which any domain that takes its type can register. */
static inline ux_buffer_t ux_host_buffer(ux_mem_type_t type)
{
    return (ux_buffer_t){type, UX_NO_DEVICE, .flags = UX_MEM_FLAG_REGISTRABLE};
}

/* What those models share. */

#define UX_HOST_MEMORY ((uint32_t)UX_BIT(UX_MEM_HOST))

enum {
    UX_HOST_ID_SIZE = 8, /* the bytes that name a host in an address */
    UX_KERNEL_MAX_IOV = 1024
};

/* The name of a transport's setting, which lasts as long as the enclosing block. */
#define UX_NAME(prefix, suffix) ux_join_name((char[64]){0}, prefix, suffix)
const char *ux_join_name(char *buffer, const char *prefix, const char *suffix);

/* Adds a domain that can access host memory and no other. */
ux_md_t *ux_add_host_md(ux_builder_t *builder, const char *name);

/* Lets a domain register host memory, blocking or not. */
void ux_register_host_memory(ux_md_t *md);

/* The length of a shared-memory transport's device address. */
uint64_t ux_shared_memory_address_size(const ux_builder_t *builder);

/* A pool of buffers, shaped by the settings with this prefix ("TCP_TX_"). */
typedef struct ux_pool {
    const char *prefix;
    uint64_t buffer_size;
    uint64_t needed;         /* buffers taken as the interface opens */
    unsigned default_growth; /* stands in for a BUFS_GROW of 0 */
} ux_pool_t;

/* Why UCX cannot create the pool, or NULL. */
const char *ux_pool_refusal(const ux_builder_t *builder, const ux_pool_t *pool);

/* Whether one buffer fits a pool's chunk, with their headers and alignment. */
bool ux_buffer_fits(uint64_t buffer_size, uint64_t chunk_size);

#endif
