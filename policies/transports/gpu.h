/* Models of the GPU transports, and of how GPU memory looks to them. */
#ifndef UX_TRANSPORTS_GPU_H
#define UX_TRANSPORTS_GPU_H

#include "policies/transports/builder.h"
#include "policies/transports/model.h"

/* cuda_copy, cuda_ipc and gdr_copy, in UCT's order, or the reasons for their absence. */
ux_status_t ux_model_cuda(ux_builder_t *builder, ux_error_t *error);

/* rocm_copy and rocm_ipc, likewise. */
ux_status_t ux_model_rocm(ux_builder_t *builder, ux_error_t *error);

/* ux_model_buffer for a memory type that lives on a GPU. */
ux_status_t ux_model_gpu_buffer(const ux_modelled_t *owner, const ux_modelled_t *other,
                                ux_peer_t peer, ux_mem_type_t type, ux_buffer_t *buffer,
                                ux_error_t *error);

/* What UCX takes the process's `cuda` buffers for, given how they were made. It must have a GPU. */
ux_mem_type_t ux_cuda_detected_type(const ux_process_t *process, const ux_settings_t *settings);

/* Whether the process is of those that lose their memory hooks in some starts. */
bool ux_may_lose_hooks(const ux_process_t *process);

/*
 * The device with this bus id, or UX_NO_DEVICE. The instance decides only among several, since
 * some releases number their GPUs without telling them apart.
 */
unsigned ux_find_sys_dev(const ux_topology_t *topology, uint64_t bus_id, uint64_t instance);

/* NULL if `other` can map such an allocation of `owner` through cuda_ipc, else a static reason. */
const char *ux_cuda_ipc_obstacle(const ux_process_t *owner, const ux_process_t *other,
                                 ux_peer_t peer, ux_allocation_t allocation);

#endif
