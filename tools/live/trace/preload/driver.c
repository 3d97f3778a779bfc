#include "tools/live/trace/preload/driver.h"

#include "mock/abi/cuda_traced.h"
#include "tools/live/trace/preload/real.h"

#include <dlfcn.h>

typedef struct cuda_queries {
    UX_CUDA_QUERIES(UX_DECLARE_POINTER)
} cuda_queries_t;

#define FROM_LIBRARY(result, name, parameters) .name = dlsym(library, #name),
#define IS_THERE(result, name, parameters) &&driver.name

/* NULL if there is none. Threads that get here together store the same values. */
static const cuda_queries_t *find_driver(void)
{
    static cuda_queries_t driver;
    static bool found;
    if (!__atomic_load_n(&found, __ATOMIC_ACQUIRE)) {
        void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
        if (library) {
            driver = (cuda_queries_t){UX_CUDA_QUERIES(FROM_LIBRARY)};
        }
        dlerror();
        if (!(library UX_CUDA_QUERIES(IS_THERE))) {
            return NULL;
        }
        __atomic_store_n(&found, true, __ATOMIC_RELEASE);
    }
    return &driver;
}

/* `first` is the allocation with no handle, which those with a POSIX and a fabric one follow. */
static ux_allocation_t with_handle(ux_allocation_t first, uint64_t handle_types)
{
    return first + (handle_types & UX_CUDA_HANDLE_FABRIC  ? UX_HANDLE_FABRIC
                    : handle_types & UX_CUDA_HANDLE_POSIX ? UX_HANDLE_POSIX
                                                          : UX_HANDLE_NONE);
}

/* UX_ALLOCATION_COUNT for any other memory. */
static ux_allocation_t describe_vmm(const cuda_queries_t *driver, const void *address, int *gpu_p)
{
    uint64_t handle;
    ux_cuda_allocation_t properties;
    if (driver->cuMemRetainAllocationHandle(&handle, address) != 0) {
        return UX_ALLOCATION_COUNT;
    }
    const bool known = driver->cuMemGetAllocationPropertiesFromHandle(&properties, handle) == 0;
    driver->cuMemRelease(handle);
    if (!known) {
        return UX_ALLOCATION_COUNT;
    }
    if (properties.location.type != UX_CUDA_LOCATION_DEVICE) {
        driver->cuCtxGetDevice(gpu_p);
        return UX_ALLOCATION_VMM_HOST;
    }
    *gpu_p = properties.location.id;
    return with_handle(UX_ALLOCATION_VMM, (unsigned)properties.handle_types);
}

static ux_allocation_t describe_other(const cuda_queries_t *driver, const void *address, int *gpu_p)
{
    static const int asked[] = {UX_CUDA_POINTER_MEMORY_TYPE, UX_CUDA_POINTER_IS_MANAGED,
                                UX_CUDA_POINTER_ORDINAL, UX_CUDA_POINTER_HANDLE_TYPES,
                                UX_CUDA_POINTER_POOL};
    unsigned type = 0, managed = 0;
    uint64_t handle_types = 0;
    void *pool = NULL, *answers[] = {&type, &managed, gpu_p, &handle_types, &pool};
    if (driver->cuPointerGetAttributes(UX_COUNT(asked), asked, answers, address) != 0 ||
        type != UX_CUDA_MEMORY_ON_DEVICE) {
        return UX_ALLOCATION_COUNT;
    }
    int preferred = -1;
    if (managed) {
        driver->cuMemRangeGetAttribute(&preferred, sizeof(preferred),
                                       UX_CUDA_RANGE_PREFERRED_LOCATION, address, 1);
    }
    if (preferred >= 0) {
        *gpu_p = preferred;
        return UX_ALLOCATION_MANAGED_ON_GPU;
    }
    return pool && !managed ? with_handle(UX_ALLOCATION_ASYNC, handle_types) : UX_ALLOCATION_PLAIN;
}

ux_call_kind_t ux_driver_describe(const void *address)
{
    const cuda_queries_t *driver = find_driver();
    ux_call_kind_t kind = {.bits = 0};
    int gpu = -1;
    ux_allocation_t allocation = driver ? describe_vmm(driver, address, &gpu) : UX_ALLOCATION_COUNT;
    if (driver && allocation == UX_ALLOCATION_COUNT) {
        allocation = describe_other(driver, address, &gpu);
    }
    if (allocation != UX_ALLOCATION_COUNT) {
        kind.allocation = allocation + 1;
        kind.gpu = gpu >= 0 && gpu < UX_TRACE_MAX_GPUS ? gpu + 1 : 0;
    }
    return kind;
}

void ux_driver_put_gpus(FILE *stream)
{
    const cuda_queries_t *driver = find_driver();
    int count, current;
    if (!driver || driver->cuDeviceGetCount(&count) != 0) {
        return;
    }
    fputs(", \"gpus\": [", stream);
    for (int i = 0; i < UX_MIN(count, UX_TRACE_MAX_GPUS); i++) {
        int domain = 0, bus = 0, slot = 0;
        driver->cuDeviceGetAttribute(&domain, UX_CU_PCI_DOMAIN, i);
        driver->cuDeviceGetAttribute(&bus, UX_CU_PCI_BUS, i);
        driver->cuDeviceGetAttribute(&slot, UX_CU_PCI_SLOT, i);
        fprintf(stream, "%s\"%04x:%02x:%02x.0\"", i > 0 ? ", " : "", domain, bus, slot);
    }
    fputc(']', stream);
    if (driver->cuCtxGetDevice(&current) == 0) {
        fprintf(stream, ", \"gpu\": %d", current);
    }
}
