/* The variables of the self, shared-memory and TCP transports. */
#include "policies/variables/rows.h"

#define SOCKET_OPTIONS                                              \
    OPTION("SNDBUF", SIZE, "auto"), OPTION("RCVBUF", SIZE, "auto"), \
        OPTION("SYN_CNT", COUNT, "auto"),                           \
        OPTION("USER_TIMEOUT", TICKS, "auto", UX_SINCE(UX_1_22_0))

static const ux_option_t self_domain_options[] = {
    OPTION("NUM_DEVICES", INT, "1", TRANSPORTS),
    {0},
};

static const ux_family_t self_domain = {.options = self_domain_options};

static const ux_option_t self_options[] = {
    OPTION("SEG_SIZE", SIZE, "8k", TRANSPORTS),
    {0},
};

static const ux_family_t self = {
    .options = self_options,
    .parents = {PARENT("", ux_interface_family)},
};

static const ux_option_t shared_memory_options[] = {
    OPTION("BW", BANDWIDTH, "12179MBs", TRANSPORTS),
    {0},
};

static const ux_family_t shared_memory = {
    .options = shared_memory_options,
    .parents = {PARENT("", ux_interface_family)},
};

static const ux_option_t mapped_domain_options[] = {
    OPTION("HUGETLB_MODE", TERNARY, "try"),
    {0},
};

static const ux_family_t mapped_domain = {.options = mapped_domain_options};

static const ux_family_t segment_domain = {
    .parents = {PARENT("MM_", mapped_domain)},
};

static const ux_option_t posix_domain_options[] = {
    OPTION("USE_PROC_LINK", BOOL, "y", TRANSPORTS),
    OPTION("DIR", TEXT, "/dev/shm"),
    OPTION("SHM_MIN_SIZE", SIZE, "16mb"),
    {0},
};

static const ux_family_t posix_domain = {
    .options = posix_domain_options,
    .parents = {PARENT("MM_", mapped_domain)},
};

static const ux_option_t mapped_options[] = {
    OPTION("SEG_SIZE", SIZE, "8256", TRANSPORTS),
    OPTION("FIFO_ELEM_SIZE", UINT, "128", TRANSPORTS),
    OPTION("ERROR_HANDLING", BOOL, "n", TRANSPORTS),
    OPTION("SEND_OVERHEAD", TICKS, "auto", TRANSPORTS, KEYS("am_short", "am_bcopy"),
           UX_BEFORE(UX_1_18_0)),
    OPTION("SEND_OVERHEAD", TIME, "10e-9", TRANSPORTS, KEYS("am_short", "am_bcopy"),
           UX_SINCE(UX_1_18_0)),
    OPTION("RECV_OVERHEAD", TICKS, "auto", TRANSPORTS, KEYS("am_short", "am_bcopy"),
           UX_BEFORE(UX_1_18_0)),
    OPTION("RECV_OVERHEAD", TIME, "10e-9", TRANSPORTS, KEYS("am_short", "am_bcopy"),
           UX_SINCE(UX_1_18_0)),
    OPTION("FIFO_SIZE", UINT, "256"),
    OPTION("FIFO_RELEASE_FACTOR", DOUBLE, "0.5"),
    OPTION("FIFO_HUGETLB", TERNARY, "no"),
    OPTION("FIFO_MAX_POLL", COUNT, "16"),
    BUFFER_POOL("RX_", "512"),
    {0},
};

static const ux_family_t mapped = {
    .options = mapped_options,
    .parents = {PARENT("SM_", shared_memory,
                       DEFAULTS(DEFAULT("ALLOC", "md,mmap,heap"), DEFAULT("BW", "15360MBs")))},
};

static const ux_family_t sysv = {
    .parents = {PARENT("MM_", mapped, DEFAULTS(DEFAULT("RX_GROW_FACTOR", "2.0")))},
};

static const ux_family_t posix_or_xpmem = {
    .parents = {PARENT("MM_", mapped)},
};

static const ux_option_t single_copy_options[] = {
    OPTION("MAX_IOV", ULONG, "16", TRANSPORTS),
    OPTION("SEG_SIZE", SIZE, "512k", TRANSPORTS),
    OPTION("TX_QUOTA", UINT, "1"),
    BUFFER_POOL("TX_", "8"),
    {0},
};

static const ux_family_t single_copy = {
    .options = single_copy_options,
    .parents = {PARENT("SM_", shared_memory)},
};

static const ux_option_t cma_domain_options[] = {
    OPTION("MEMORY_INVALIDATE", BOOL, "n", TRANSPORTS),
    {0},
};

static const ux_family_t cma_domain = {.options = cma_domain_options};

static const ux_family_t cma = {
    .parents = {PARENT(
        "SCOPY_", single_copy,
        DEFAULTS(DEFAULT("ALLOC", "huge,thp,mmap,heap"), DEFAULT("BW", "11145MBs")))},
};

static const ux_family_t knem = {
    .parents = {PARENT("SCOPY_", single_copy, DEFAULTS(DEFAULT("BW", "13862MBs")))},
};

static const ux_option_t tcp_domain_options[] = {
    OPTION("AF_PRIO", TEXT, "inet,inet6", TRANSPORTS, SHAPE(ARRAY)),
    OPTION("BRIDGE_ENABLE", BOOL, "n", TRANSPORTS),
    {0},
};

static const ux_family_t tcp_domain = {.options = tcp_domain_options};

static const ux_option_t tcp_options[] = {
    OPTION("TX_SEG_SIZE", SIZE, "8kb", TRANSPORTS),
    OPTION("RX_SEG_SIZE", SIZE, "64kb", TRANSPORTS),
    OPTION("MAX_IOV", ULONG, "6", TRANSPORTS),
    OPTION("PREFER_DEFAULT", BOOL, "y", TRANSPORTS),
    OPTION("PUT_ENABLE", BOOL, "y", TRANSPORTS),
    OPTION("MAX_BW", BANDWIDTH, "2200MBs", TRANSPORTS),
    OPTION("KEEPIDLE", TICKS, "10s", TRANSPORTS),
    OPTION("KEEPCNT", COUNT, "auto", TRANSPORTS),
    OPTION("KEEPINTVL", TICKS, "2s", TRANSPORTS),
    OPTION("SENDV_THRESH", SIZE, "2kb"),
    OPTION("CONN_NB", BOOL, "n"),
    OPTION("MAX_POLL", UINT, "16"),
    OPTION("MAX_CONN_RETRIES", UINT, "25"),
    OPTION("NODELAY", BOOL, "y"),
    OPTION("PORT_RANGE", RANGE, "0"),
    OPTION("EP_BIND_SRC_ADDR", TERNARY, "try", UX_SINCE(UX_1_18_0)),
    SOCKET_OPTIONS,
    BUFFER_POOL("TX_", "8"),
    BUFFER_POOL("RX_", "8"),
    {0},
};

static const ux_family_t tcp = {
    .options = tcp_options,
    .parents = {PARENT("", ux_interface_family, DEFAULTS(DEFAULT("MAX_NUM_EPS", "256")))},
};

static const ux_option_t tcp_connections_options[] = {
    OPTION("PRIV_DATA_LEN", SIZE, "2048"),
    SOCKET_OPTIONS,
    {0},
};

static const ux_family_t tcp_connections = {
    .options = tcp_connections_options,
    .parents = {PARENT("CM_", ux_connection_manager_family)},
};

const ux_group_t ux_host_groups[] = {
    GROUP("md:self", "SELF_", self_domain),
    GROUP("self", "SELF_", self),
    GROUP("md:sysv", "SYSV_", segment_domain),
    GROUP("sysv", "SYSV_", sysv),
    GROUP("md:posix", "POSIX_", posix_domain),
    GROUP("posix", "POSIX_", posix_or_xpmem),
    GROUP("md:xpmem", "XPMEM_", segment_domain),
    GROUP("xpmem", "XPMEM_", posix_or_xpmem),
    GROUP("md:cma", "CMA_", cma_domain),
    GROUP("cma", "CMA_", cma),
    GROUP("knem", "KNEM_", knem),
    GROUP("md:tcp", "TCP_", tcp_domain),
    GROUP("tcp", "TCP_", tcp),
    GROUP("cm:tcp", "TCP_CM_", tcp_connections),
    {0},
};
