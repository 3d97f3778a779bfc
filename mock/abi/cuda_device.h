/* The part of the CUDA driver's binary interface that describes devices. Zero means success. */
#ifndef UX_ABI_CUDA_DEVICE_H
#define UX_ABI_CUDA_DEVICE_H

#include <stddef.h>

enum {
    UX_CU_PCI_BUS = 33,
    UX_CU_PCI_SLOT = 34,
    UX_CU_PCI_DOMAIN = 50,
    UX_CU_COMPUTE_MAJOR = 75,
    UX_CU_COMPUTE_MINOR = 76,
    UX_CU_DMABUF = 124
};

typedef int ux_cu_init_t(unsigned flags);
typedef int ux_cu_get_count_t(int *count_p);
typedef int ux_cu_get_name_t(char *name, int size, int device);
typedef int ux_cu_get_memory_t(size_t *bytes_p, int device);
typedef int ux_cu_get_attribute_t(int *value_p, int attribute, int device);
typedef int ux_cu_can_access_t(int *can_p, int device, int peer);

#endif
