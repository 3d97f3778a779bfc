/* A UCX release, as one profile per stage. The engine reads profiles and never compares versions.
 */
#ifndef UX_BASE_RELEASE_H
#define UX_BASE_RELEASE_H

#include <stdbool.h>

typedef struct ux_release {
    const char *version;
    bool validated; /* its predictions have been compared with a real build */
    const struct ux_settings_profile *settings;
    const struct ux_host_profile *host;
    const struct ux_rdma_profile *rdma;
    const struct ux_gpu_profile *gpu;
    const struct ux_wireup_profile *wireup;
    const struct ux_protocol_profile *protocols;
} ux_release_t;

#endif
