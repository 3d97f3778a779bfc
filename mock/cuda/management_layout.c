/* Fails to compile if our NVML declarations differ from an installed nvml.h. */
#include "mock/abi/nvml.h"

#if __has_include(<nvml.h>)
#include <nvml.h>
#include <stddef.h>

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours " is not " #theirs)
#define SAME_PLACE(our_type, ours, their_type, theirs) \
    SAME(sizeof(our_type), sizeof(their_type));        \
    SAME(offsetof(our_type, ours), offsetof(their_type, theirs))

SAME(UX_NVML_INVALID_ARGUMENT, NVML_ERROR_INVALID_ARGUMENT);
SAME(UX_NVML_NOT_SUPPORTED, NVML_ERROR_NOT_SUPPORTED);
SAME(UX_NVML_NOT_FOUND, NVML_ERROR_NOT_FOUND);
SAME(UX_NVML_DRIVER_NOT_LOADED, NVML_ERROR_DRIVER_NOT_LOADED);
SAME(UX_NVML_FIELD_LINK_COUNT, NVML_FI_DEV_NVLINK_LINK_COUNT);
SAME(UX_NVML_TYPE_UNSIGNED, NVML_VALUE_TYPE_UNSIGNED_INT);
SAME(UX_NVML_FABRIC_COMPLETED, NVML_GPU_FABRIC_STATE_COMPLETED);
SAME(UX_NVML_FABRIC_V2, nvmlGpuFabricInfo_v2);
SAME_PLACE(ux_nvml_pci_t, domain, nvmlPciInfo_t, domain);
SAME_PLACE(ux_nvml_pci_t, bus_id, nvmlPciInfo_t, busId);
SAME_PLACE(ux_nvml_field_t, type, nvmlFieldValue_t, valueType);
SAME_PLACE(ux_nvml_field_t, status, nvmlFieldValue_t, nvmlReturn);
SAME_PLACE(ux_nvml_field_t, value, nvmlFieldValue_t, value);
SAME_PLACE(ux_nvml_fabric_t, status, nvmlGpuFabricInfo_t, status);
SAME_PLACE(ux_nvml_fabric_t, state, nvmlGpuFabricInfo_t, state);
SAME_PLACE(ux_nvml_fabric_v2_t, fabric.state, nvmlGpuFabricInfo_v2_t, state);
SAME_PLACE(ux_nvml_fabric_v2_t, health, nvmlGpuFabricInfo_v2_t, healthMask);
SAME_PLACE(ux_nvml_bar1_t, total, nvmlBAR1Memory_t, bar1Total);
#endif
