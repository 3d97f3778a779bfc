/* The variables of the CUDA, ROCm, Level Zero and Gaudi transports. */
#include "policies/variables/rows.h"

static const ux_choice_t locations[] = {CHOICE("cpu"), CHOICE("gpu"), {0}};

static const ux_option_t cuda_copy_domain_options[] = {
    OPTION("DMABUF", TERNARY, "try", TRANSPORTS),
    OPTION("ENABLE_FABRIC", TERNARY, "try", TRANSPORTS, UX_SINCE(UX_1_18_0)),
    OPTION("ASYNC_MEM_TYPE", ENUM, "cuda-managed", TRANSPORTS, .choices = ux_memory_type_choices,
           UX_SINCE(UX_1_18_0)),
    OPTION("REG_WHOLE_ALLOC", ON_OFF_AUTO, "auto"),
    OPTION("MAX_REG_RATIO", DOUBLE, "0.1"),
    OPTION("PREF_LOC", ENUM, "cpu", .choices = locations),
    OPTION("RETAIN_PRIMARY_CTX", BOOL, "n", UX_SINCE(UX_1_19_0)),
    {0},
};

static const ux_family_t cuda_copy_domain = {.options = cuda_copy_domain_options};

static const ux_option_t cuda_copy_options[] = {
    OPTION("BW", BANDWIDTH, "10000MBs", TRANSPORTS, UX_BEFORE(UX_1_18_1)),
    OPTION("BW", BANDWIDTH, "10000MBs,h2d:8300MBs,d2h:11660MBs,d2d:320GBs", TRANSPORTS,
           KEYS("h2d", "d2h", "d2d", "default"), UX_SINCE(UX_1_18_1)),
    OPTION("MAX_POLL", UINT, "16"),
    OPTION("MAX_EVENTS", UINT, "inf"),
    {0},
};

static const ux_family_t cuda_copy = {
    .options = cuda_copy_options,
    .parents = {PARENT("", ux_interface_family)},
};

static const ux_option_t cuda_ipc_domain_options[] = {
    OPTION("ENABLE_MNNVL", TERNARY, "try", TRANSPORTS, UX_SINCE(UX_1_18_0)),
    OPTION("CACHE_MAX_REGIONS", COUNT, "inf", UX_SINCE(UX_1_21_0)),
    OPTION("CACHE_MAX_SIZE", SIZE, "inf", UX_SINCE(UX_1_21_0)),
    {0},
};

static const ux_family_t cuda_ipc_domain = {.options = cuda_ipc_domain_options};

static const ux_option_t cuda_ipc_options[] = {
    OPTION("ENABLE_GET_ZCOPY", ON_OFF_AUTO, "auto", TRANSPORTS),
    OPTION("BW", BANDWIDTH, "auto", TRANSPORTS),
    OPTION("LAT", TIME, "1.8us", TRANSPORTS, UX_SINCE(UX_1_19_0)),
    OPTION("OVERHEAD", TIME, "4.0us", TRANSPORTS, UX_SINCE(UX_1_19_0)),
    OPTION("ENABLE_SAME_PROCESS", BOOL, "n", TRANSPORTS, UX_BETWEEN(UX_1_20_0, UX_1_21_0)),
    OPTION("MAX_POLL", UINT, "16"),
    OPTION("MAX_STREAMS", UINT, "16", UX_BEFORE(UX_1_18_0)),
    OPTION("MAX_STREAMS", UINT, "128", UX_SINCE(UX_1_18_0)),
    OPTION("CACHE", BOOL, "y"),
    OPTION("MAX_EVENTS", UINT, "inf"),
    {0},
};

static const ux_family_t cuda_ipc = {
    .options = cuda_ipc_options,
    .parents = {PARENT("", ux_interface_family)},
};

static const ux_option_t gdr_copy_domain_options[] = {
    OPTION("RCACHE", BOOL, "yes", TRANSPORTS, UX_SINCE(UX_1_18_0)),
    OPTION("MEM_REG_OVERHEAD", TIME, "16us", TRANSPORTS),
    OPTION("MEM_REG_GROWTH", TIME, "0.06ns", TRANSPORTS),
    OPTION("SHARED_MD", BOOL, "y", UX_SINCE(UX_1_18_0)),
    OPTION("USE_PCIE", TERNARY_AUTO, "auto", UX_SINCE(UX_1_22_0)),
    {0},
};

static const ux_family_t gdr_copy_domain = {
    .options = gdr_copy_domain_options,
    .parents = {PARENT("", ux_rcache_family, DEFAULTS(DEFAULT("RCACHE_PURGE_ON_FORK", "n")),
                       UX_SINCE(UX_1_19_0))},
};

static const ux_option_t gdr_copy_options[] = {
    OPTION("BW", BANDWIDTH, "0MBs,get_dedicated:250MBs,put_shared:6911MBs", TRANSPORTS,
           KEYS("get_dedicated", "get_shared", "put_dedicated", "put_shared"), UX_SINCE(UX_1_18_0)),
    OPTION("LAT", TIME, "get:1.4e-6,put:0.4e-6", TRANSPORTS, KEYS("get", "put"),
           UX_SINCE(UX_1_18_0)),
    {0},
};

static const ux_family_t gdr_copy = {
    .options = gdr_copy_options,
    .parents = {PARENT("", ux_interface_family)},
};

static const ux_option_t rocm_copy_domain_options[] = {
    OPTION("RCACHE", TERNARY, "try", TRANSPORTS),
    OPTION("DMABUF", TERNARY, "no", TRANSPORTS),
    {0},
};

static const ux_family_t rocm_copy_domain = {
    .options = rocm_copy_domain_options,
    .parents = {PARENT("", ux_rcache_family)},
};

static const ux_option_t rocm_copy_options[] = {
    OPTION("LAT", TIME, "1e-7", TRANSPORTS),   OPTION("D2H_THRESH", SIZE, "256"),
    OPTION("H2D_THRESH", SIZE, "1m"),          OPTION("ENABLE_ASYNC_ZCOPY", BOOL, "y"),
    OPTION("SIGPOOL_MAX_ELEMS", UINT, "1024"), {0},
};

static const ux_family_t rocm_copy = {
    .options = rocm_copy_options,
    .parents = {PARENT("", ux_interface_family)},
};

static const ux_option_t rocm_ipc_options[] = {
    OPTION("MIN_ZCOPY", SIZE, "128", TRANSPORTS),
    OPTION("LAT", TIME, "1e-7", TRANSPORTS),
    OPTION("CACHE_IPC_HANDLES", BOOL, "y", UX_SINCE(UX_1_19_0)),
    OPTION("SIGPOOL_MAX_ELEMS", UINT, "1024", UX_SINCE(UX_1_19_0)),
    {0},
};

static const ux_family_t rocm_ipc = {
    .options = rocm_ipc_options,
    .parents = {PARENT("", ux_interface_family)},
};

static const ux_option_t ze_copy_domain_options[] = {
    OPTION("DEVICE_ORDINAL", INT, "0"),
    {0},
};

static const ux_family_t ze_copy_domain = {.options = ze_copy_domain_options};

static const ux_option_t gaudi_domain_options[] = {
    OPTION("DEVICE_ID", INT, "0", UX_SINCE(UX_1_21_0)),
    {0},
};

static const ux_family_t gaudi_domain = {.options = gaudi_domain_options};

const ux_group_t ux_gpu_groups[] = {
    GROUP("md:cuda_cpy", "CUDA_COPY_", cuda_copy_domain),
    GROUP("cuda_copy", "CUDA_COPY_", cuda_copy),
    GROUP("md:cuda_ipc", "CUDA_IPC_", cuda_ipc_domain),
    GROUP("cuda_ipc", "CUDA_IPC_", cuda_ipc),
    GROUP("md:gdr_copy", "GDR_COPY_", gdr_copy_domain),
    GROUP("gdr_copy", "GDR_COPY_", gdr_copy),
    GROUP("md:rocm_cpy", "ROCM_COPY_", rocm_copy_domain),
    GROUP("rocm_copy", "ROCM_COPY_", rocm_copy),
    GROUP("rocm_ipc", "ROCM_IPC_", rocm_ipc),
    GROUP("md:ze_cpy", "ZE_COPY_", ze_copy_domain),
    GROUP("ze_copy", "ZE_COPY_", ux_interface_family),
    GROUP("md:gaudi_gdr", "GAUDI_GDR_", gaudi_domain, UX_SINCE(UX_1_21_0)),
    GROUP("gaudi_gdr", "GAUDI_GDR_", ux_interface_family, UX_SINCE(UX_1_21_0)),
    {0},
};
