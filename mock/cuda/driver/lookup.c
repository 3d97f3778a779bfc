/* Functions and error texts by name. */
#include "mock/cuda/driver/driver.h"

#include <string.h>

#undef cuGetProcAddress
UX_DOUBLE_EXPORT CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion,
                                           cuuint64_t flags);

/* Only what UCX looks up. NVIDIA's runtime asks for much more, and so reports a bad driver. */
CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags)
{
    (void)cudaVersion, (void)flags;
    *pfn = NULL;
    if (strcmp(symbol, "cuCtxSetFlags") == 0) {
        *pfn = (void *)cuCtxSetFlags;
    } else if (strcmp(symbol, "cuMemGetHandleForAddressRange") == 0) {
        *pfn = (void *)cuMemGetHandleForAddressRange;
    }
    return *pfn != NULL ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuGetProcAddress_v2(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *symbolStatus)
{
    const bool found = cuGetProcAddress(symbol, pfn, cudaVersion, flags) == CUDA_SUCCESS;
    if (symbolStatus != NULL) {
        *symbolStatus = found ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    }
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    static const struct {
        CUresult error;
        const char *text;
    } texts[] = {
        {CUDA_SUCCESS, "no error"},
        {CUDA_ERROR_INVALID_VALUE, "invalid argument"},
        {CUDA_ERROR_OUT_OF_MEMORY, "out of memory"},
        {CUDA_ERROR_NOT_INITIALIZED, "initialization error"},
        {CUDA_ERROR_NO_DEVICE, "no CUDA-capable device is detected"},
        {CUDA_ERROR_INVALID_DEVICE, "invalid device ordinal"},
        {CUDA_ERROR_INVALID_CONTEXT, "invalid device context"},
        {CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "peer access is not supported"},
        {CUDA_ERROR_INVALID_HANDLE, "invalid resource handle"},
        {CUDA_ERROR_NOT_FOUND, "named symbol not found"},
        {CUDA_ERROR_NOT_PERMITTED, "operation not permitted"},
        {CUDA_ERROR_NOT_SUPPORTED, "operation not supported"},
    };
    *pStr = "unknown error";
    for (size_t i = 0; i < UX_COUNT(texts); i++) {
        if (texts[i].error == error) {
            *pStr = texts[i].text;
        }
    }
    return CUDA_SUCCESS;
}
