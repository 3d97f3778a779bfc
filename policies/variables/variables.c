#include "policies/variables/variables.h"

#include "policies/variables/rows.h"

#include <pthread.h>

static ux_catalogue_t catalogue;

static void build_catalogue(void)
{
    ux_catalogue_add(&catalogue, ux_library_groups);
    ux_catalogue_add(&catalogue, ux_host_groups);
    ux_catalogue_add(&catalogue, ux_rdma_groups);
    ux_catalogue_add(&catalogue, ux_gpu_groups);
}

const ux_catalogue_t *ux_variables(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_catalogue);
    return &catalogue;
}
