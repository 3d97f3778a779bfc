/* One node's hardware facts: all that the transport models need, and nothing of any release. */
#ifndef UX_MACHINE_MACHINE_H
#define UX_MACHINE_MACHINE_H

#include "engine/machine/gpu.h"
#include "engine/machine/nic.h"
#include "engine/scenario/scenario.h"
#include "engine/uct/uct.h"

enum {
    UX_MAX_NUMA_NODES = 256,
    UX_MAX_NETDEVS = 1024,
    UX_MAX_NICS = 256,
    UX_MAX_GPUS = 128
};

typedef enum ux_arch {
    UX_ARCH_X86_64,
    UX_ARCH_AARCH64,
    UX_ARCH_PPC64LE,
    UX_ARCH_RISCV64
} ux_arch_t;

typedef struct ux_cpu {
    ux_arch_t arch;
    const char *vendor; /* as the newest UCX names them: "Intel", "Nvidia" */
    const char *model;  /* "Milan", "Grace" */
    double ticks_per_second;
} ux_cpu_t;

typedef struct ux_numa_node {
    unsigned cpus;          /* those that the process may run on */
    ux_numbers_t distances; /* to every node, 10 being local; empty for 10 and 20 */
} ux_numa_node_t;

/* What the kernel, and the libraries that hook it, let two processes do. */
typedef struct ux_kernel {
    bool cma; /* one process may read another's memory */
    bool knem, xpmem;
    bool memory_hooks;
    bool pid_namespace, ipc_namespace; /* not the initial one, as in a container */
    uint64_t shm_free;                 /* bytes left in /dev/shm, in round figures */
} ux_kernel_t;

typedef enum ux_netdev_kind {
    UX_NETDEV_ETHERNET,
    UX_NETDEV_LOOPBACK,
    UX_NETDEV_IPOIB,
    UX_NETDEV_OTHER
} ux_netdev_kind_t;

/* A network interface that is up, for TCP. */
typedef struct ux_netdev {
    const char *name;
    ux_netdev_kind_t kind;
    unsigned mbps; /* 0 if the driver does not say */
    unsigned mtu;
    ux_pci_t pci;
    const char *ipv4, *ipv6; /* "10.0.0.5/24", or "" */
    bool default_route;
    bool bridge;
    const char *routes; /* the other networks that it leads to, with commas */
} ux_netdev_t;

/* A fact that a text did not give, so that a usual value stands in. */
typedef struct ux_assumption {
    const char *fact; /* as `--set` spells it */
    const char *value;
} ux_assumption_t;

/* What a real UCX reported on the machine. */
typedef struct ux_observation {
    const ux_assignment_t *assignments; /* the settings that it ran under */
    size_t assignment_count;
    const char *version;
    const ux_release_t *release; /* NULL if that release is not modelled */
    ux_uct_t uct;
    const char *log; /* UCX's warnings; NULL once the capture has been a file */
} ux_observation_t;

typedef struct ux_machine {
    const char *name;
    const char *description;
    const char *ucx;      /* the version installed there, or "" */
    const char *modules;  /* with commas, in the order that its directory lists them */
    const char *ucx_conf; /* what its administrator added to the install's ucx.conf */
    const char *product;  /* the DMI product name */
    ux_cpu_t cpu;
    ux_kernel_t kernel;
    const ux_numa_node_t *numa; /* none stands for one node */
    size_t numa_count;
    const ux_netdev_t *netdevs;
    size_t netdev_count;
    const ux_nic_t *nics;
    size_t nic_count;
    const ux_gpu_t *gpus;
    size_t gpu_count;
    const char *unmodelled; /* other transports that UCX finds there, with commas */
    const char *caveats;    /* about the text that it came from, one to a line */
    const ux_assumption_t *assumed;
    size_t assumed_count;
    const ux_observation_t *observed; /* NULL unless it was captured */
} ux_machine_t;

/* Every member but `observed`. */
extern const ux_schema_t ux_machine_schema;
extern const ux_schema_t ux_netdev_schema;

/* A machine with every default, and no device. */
ux_machine_t *ux_machine_new(ux_arena_t *arena);

/* UX_BAD_INPUT, naming the fact as `--set` spells it, if no such machine can exist. */
ux_status_t ux_machine_check(ux_arena_t *arena, const ux_machine_t *machine, ux_error_t *error);

/* On the kernel's scale, where 10 is local. */
unsigned ux_numa_distance(const ux_machine_t *machine, unsigned from, unsigned to);

/* Reads "10.0.0.5/24" or "fd00::5/64", up to any comma. With no prefix length, all bits count. */
bool ux_ip_parse(const char *text, ux_ip_t *ip);

/* What follows the first of a list of routes. */
const char *ux_next_route(const char *routes);

#endif
