/* How releases differ in the host's transports, its topology and its CPU. */
#ifndef UX_RELEASES_HOST_H
#define UX_RELEASES_HOST_H

#include "policies/releases/releases.h"

typedef enum ux_tcp_routing {
    UX_ROUTING_IGNORED, /* any interface reaches any address of its family */
    UX_ROUTING_ANY,     /* it needs a route, and a default one does not lead to IPoIB */
    UX_ROUTING_BEST     /* no other interface may have a more specific route */
} ux_tcp_routing_t;

typedef struct ux_host_profile {
    ux_release_id_t id;
    double unlimited_bandwidth;
    unsigned namespace_size; /* bytes that name a namespace in an address */
    bool modules_in_directory_order;
    bool fixed_distances;     /* there are no DISTANCE settings, and AMD has its own figure */
    bool best_of_paths;       /* a path with no bandwidth is no path */
    bool direct_path_shared;  /* one NIC's direct path serves every GPU behind its bridge */
    bool dummy_registration;  /* tcp and cma pretend to register memory */
    bool slow_copy_by_vendor; /* kernel copies cost more on all Fujitsu CPUs, not just A64FX */
    bool tcp_inter_node_flag;
    bool tcp_skips_link_local;
    bool tcp_loopback_broken; /* it looks for a route to the bytes of the host's id */
    ux_tcp_routing_t tcp_routing;
} ux_host_profile_t;

extern const ux_host_profile_t ux_host_profiles[UX_RELEASE_COUNT];

/* Replaces the names of a CPU that the release does not know with those that it would print. */
void ux_host_rename_cpu(const ux_host_profile_t *profile, const char **vendor_p,
                        const char **model_p);

#endif
