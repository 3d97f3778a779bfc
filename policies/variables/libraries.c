/* The variables of libucp, libucs and libucm, and those that every transport has. */
#include "policies/variables/rows.h"

const ux_choice_t ux_memory_type_choices[] = {
    CHOICE("host"),         CHOICE("cuda"),
    CHOICE("cuda-managed"), CHOICE("rocm"),
    CHOICE("rocm-managed"), CHOICE("rdma"),
    CHOICE("ze-host"),      CHOICE("ze-device"),
    CHOICE("ze-managed"),   CHOICE("gaudi", UX_SINCE(UX_1_21_0)),
    CHOICE("unknown"),      {0}};
static const ux_choice_t rendezvous_schemes[] = {
    CHOICE("auto"),     CHOICE("get_zcopy"), CHOICE("put_zcopy"), CHOICE("get_ppln"),
    CHOICE("put_ppln"), CHOICE("am"),        CHOICE("rkey_ptr"),  {0}};
static const ux_choice_t atomic_modes[] = {CHOICE("cpu"), CHOICE("device"), CHOICE("guess"), {0}};
static const ux_choice_t fence_modes[] = {
    CHOICE("weak"), CHOICE("strong"), CHOICE("auto"), CHOICE("ep_based", UX_SINCE(UX_1_19_0)), {0}};
static const ux_choice_t versions[] = {CHOICE("v1"), CHOICE("v2"), {0}};
static const ux_choice_t operation_flags[] = {CHOICE("no_imm_cmpl"),
                                              CHOICE("fast_cmpl"),
                                              CHOICE("force_imm_cmpl"),
                                              CHOICE("multi_send"),
                                              {0}};
const ux_choice_t ux_log_level_choices[] = {CHOICE("FATAL"),
                                            CHOICE("ERROR"),
                                            CHOICE("WARN"),
                                            CHOICE("DIAG"),
                                            CHOICE("INFO"),
                                            CHOICE("DEBUG"),
                                            CHOICE("TRACE"),
                                            CHOICE("REQ"),
                                            CHOICE("DATA"),
                                            CHOICE("ASYNC"),
                                            CHOICE("FUNC"),
                                            CHOICE("POLL"),
                                            {0}};
static const ux_choice_t error_actions[] = {
    CHOICE("bt"), CHOICE("freeze"), CHOICE("debug"), CHOICE("none"), {0}};
static const ux_choice_t signals[] = {
    CHOICE("HUP"),  CHOICE("INT"),    CHOICE("QUIT"), CHOICE("ILL"),
    CHOICE("TRAP"), CHOICE("ABRT"),   CHOICE("BUS"),  CHOICE("FPE"),
    CHOICE("KILL"), CHOICE("USR1"),   CHOICE("SEGV"), CHOICE("USR2"),
    CHOICE("PIPE"), CHOICE("ALRM"),   CHOICE("TERM"), CHOICE("STKFLT"),
    CHOICE("CHLD"), CHOICE("CONT"),   CHOICE("STOP"), CHOICE("TSTP"),
    CHOICE("TTIN"), CHOICE("TTOU"),   CHOICE("URG"),  CHOICE("XCPU"),
    CHOICE("XFSZ"), CHOICE("VTALRM"), CHOICE("PROF"), CHOICE("WINCH"),
    CHOICE("IO"),   CHOICE("PWR"),    CHOICE("SYS"),  {0}};
static const ux_choice_t statistics_formats[] = {
    CHOICE("full"), CHOICE("agg"), CHOICE("summary"), {0}};
static const ux_choice_t profile_modes[] = {CHOICE("accum"), CHOICE("log"), {0}};
static const ux_choice_t hook_log_levels[] = {
    CHOICE("FATAL"), CHOICE("ERROR"), CHOICE("WARN"),  CHOICE("DIAG"),
    CHOICE("INFO"),  CHOICE("DEBUG"), CHOICE("TRACE"), {0}};
static const ux_choice_t hook_modes[] = {CHOICE("none"), CHOICE("reloc"), CHOICE("bistro"), {0}};
static const ux_choice_t unload_modes[] = {CHOICE("lazy"), CHOICE("now"), CHOICE("none"), {0}};
static const ux_choice_t allocators[] = {CHOICE("thp"),  CHOICE("md"),   CHOICE("heap"),
                                         CHOICE("mmap"), CHOICE("huge"), {0}};

static const ux_option_t rcache_options[] = {
    OPTION("RCACHE_OVERHEAD", TICKS, "auto", SELECTION),
    OPTION("RCACHE_MEM_PRIO", UINT, "1000"),
    OPTION("RCACHE_MAX_REGIONS", COUNT, "inf"),
    OPTION("RCACHE_MAX_SIZE", SIZE, "inf"),
    OPTION("RCACHE_MAX_UNRELEASED", SIZE, "inf"),
    OPTION("RCACHE_PURGE_ON_FORK", BOOL, "y"),
    {0},
};

const ux_family_t ux_rcache_family = {.options = rcache_options};

static const ux_option_t ucp_options[] = {
    OPTION("NET_DEVICES", TEXT, "all", SELECTION, SHAPE(ARRAY), UX_BEFORE(UX_1_21_0)),
    OPTION("NET_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST),
           UX_BETWEEN(UX_1_21_0, UX_1_22_0)),
    OPTION("NET_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_RANGES), UX_SINCE(UX_1_22_0)),
    OPTION("SHM_DEVICES", TEXT, "all", SELECTION, SHAPE(ARRAY), UX_BEFORE(UX_1_21_0)),
    OPTION("SHM_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST),
           UX_BETWEEN(UX_1_21_0, UX_1_22_0)),
    OPTION("SHM_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_RANGES), UX_SINCE(UX_1_22_0)),
    OPTION("ACC_DEVICES", TEXT, "all", SELECTION, SHAPE(ARRAY), UX_BEFORE(UX_1_21_0)),
    OPTION("ACC_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST),
           UX_BETWEEN(UX_1_21_0, UX_1_22_0)),
    OPTION("ACC_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_RANGES), UX_SINCE(UX_1_22_0)),
    OPTION("SELF_DEVICES", TEXT, "all", SELECTION, SHAPE(ARRAY), UX_BEFORE(UX_1_21_0)),
    OPTION("SELF_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST),
           UX_BETWEEN(UX_1_21_0, UX_1_22_0)),
    OPTION("SELF_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_RANGES), UX_SINCE(UX_1_22_0)),
    OPTION("TLS", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST)),
    OPTION("PROTOS", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST)),
    OPTION("ALLOC_PRIO", TEXT, "md:sysv,md:posix,thp,md:*,mmap,heap", SELECTION, SHAPE(ARRAY)),
    OPTION("RNDV_FRAG_SIZE", TEXT, "host:512K,cuda:4M", SELECTION, SHAPE(ARRAY)),
    OPTION("RCACHE_ENABLE", TERNARY, "try", SELECTION),
    OPTION("MAX_COMPONENT_MDS", COUNT, "16", SELECTION, UX_SINCE(UX_1_19_0)),
    OPTION("SELECT_DISTANCE_MD", TEXT, "cuda_cpy", SELECTION),
    OPTION("BCOPY_THRESH", SIZE, "auto", SELECTION),
    OPTION("RNDV_THRESH", SIZE, "auto", SELECTION, KEYS("intra", "inter")),
    OPTION("RNDV_SEND_NBR_THRESH", SIZE, "256k", SELECTION),
    OPTION("RNDV_PERF_DIFF", DOUBLE, "1", SELECTION),
    OPTION("MULTI_LANE_MAX_RATIO", DOUBLE, "4", SELECTION),
    OPTION("MULTI_PATH_RATIO", POSITIVE, "auto", SELECTION),
    OPTION("MAX_EAGER_RAILS", UINT, "1", SELECTION, .alias = "MAX_EAGER_LANES"),
    OPTION("MAX_RNDV_RAILS", UINT, "2", SELECTION, .alias = "MAX_RNDV_LANES"),
    OPTION("MAX_RMA_RAILS", UINT, "1", SELECTION, .alias = "MAX_RMA_LANES"),
    OPTION("MIN_RNDV_CHUNK_SIZE", SIZE, "16k", SELECTION),
    OPTION("MIN_RMA_CHUNK_SIZE", SIZE, "8k", SELECTION, UX_SINCE(UX_1_20_0)),
    OPTION("RMA_ZCOPY_MAX_SEG_SIZE", SIZE, "auto", SELECTION),
    OPTION("RNDV_SCHEME", ENUM, "auto", SELECTION, .choices = rendezvous_schemes),
    OPTION("ZCOPY_THRESH", SIZE, "auto", SELECTION),
    OPTION("BCOPY_BW", BANDWIDTH, "auto", SELECTION),
    OPTION("ATOMIC_MODE", ENUM, "guess", SELECTION, .choices = atomic_modes),
    OPTION("TM_SW_RNDV", TERNARY, "n", SELECTION),
    OPTION("NUM_EPS", COUNT, "auto", SELECTION),
    OPTION("NUM_PPN", COUNT, "auto", SELECTION),
    OPTION("RNDV_FRAG_MEM_TYPE", ENUM, "host", SELECTION, .choices = ux_memory_type_choices,
           UX_BEFORE(UX_1_18_0)),
    OPTION("RNDV_FRAG_MEM_TYPES", BITMAP, "host,cuda", SELECTION, .choices = ux_memory_type_choices,
           .alias = "RNDV_FRAG_MEM_TYPE", UX_SINCE(UX_1_18_0)),
    OPTION("MEMTYPE_COPY_ENABLE", BOOL, "y", SELECTION, UX_SINCE(UX_1_19_0)),
    OPTION("RNDV_PIPELINE_SHM_ENABLE", BOOL, "y", SELECTION),
    OPTION("RNDV_PIPELINE_ERROR_HANDLING", BOOL, "n", SELECTION, UX_SINCE(UX_1_18_0)),
    OPTION("RMA_PPLN_ENABLE", BOOL, "n", SELECTION, UX_SINCE(UX_1_22_0)),
    OPTION("UNIFIED_MODE", BOOL, "n", SELECTION),
    OPTION("CM_USE_ALL_DEVICES", BOOL, "y", SELECTION),
    OPTION("PROTO_ENABLE", BOOL, "y", SELECTION),
    OPTION("KEEPALIVE_INTERVAL", TICKS, "20s", SELECTION),
    OPTION("DYNAMIC_TL_SWITCH_INTERVAL", TICKS, "inf", SELECTION, UX_SINCE(UX_1_18_0)),
    OPTION("RNDV_PUT_FORCE_FLUSH", BOOL, "n", SELECTION),
    OPTION("PROTO_EMULATION_ENABLE", BOOL, "y", SELECTION, UX_SINCE(UX_1_21_0)),
    OPTION("ADDRESS_VERSION", ENUM, "v1", SELECTION, .choices = versions),
    OPTION("REG_NONBLOCK_MEM_TYPES", BITMAP, "", SELECTION, .choices = ux_memory_type_choices),
    OPTION("REG_NONBLOCK_FALLBACK", BOOL, "y", SELECTION, UX_SINCE(UX_1_20_0)),
    OPTION("PREFER_OFFLOAD", BOOL, "y", SELECTION),
    OPTION("PROTO_OVERHEAD", TIME,
           "single:5ns,multi:10ns,rndv_offload:40ns,rndv_rtr:40ns,rndv_rts:275ns,sw:40ns",
           SELECTION, KEYS("single", "multi", "rndv_offload", "rndv_rtr", "rndv_rts", "sw"),
           UX_BEFORE(UX_1_18_0)),
    OPTION(
        "PROTO_OVERHEAD", TIME,
        "single:5ns,multi:10ns,rndv_offload:40ns,rndv_rtr:40ns,rndv_rts:275ns,sw:40ns,rkey_ptr:0",
        SELECTION,
        KEYS("single", "multi", "rndv_offload", "rndv_rtr", "rndv_rts", "sw", "rkey_ptr"),
        UX_SINCE(UX_1_18_0)),
    OPTION("GVA_ENABLE", ON_OFF_AUTO, "off", SELECTION, UX_SINCE(UX_1_18_0)),
    OPTION("EXTRA_OP_ATTR_FLAGS", BITMAP, "", SELECTION, .choices = operation_flags,
           UX_SINCE(UX_1_19_0)),
    OPTION("WIREUP_VIA_AM_LANE", BOOL, "n", SELECTION, UX_SINCE(UX_1_19_0)),
    OPTION("CONNECT_ALL_TO_ALL", BOOL, "n", SELECTION, UX_SINCE(UX_1_19_0)),
    OPTION("SINGLE_NET_DEVICE", BOOL, "n", SELECTION, UX_SINCE(UX_1_20_0)),
    OPTION("MAX_HCA_PER_GPU", COUNT, "inf", SELECTION, UX_SINCE(UX_1_21_0)),
    OPTION("NODE_LOCAL_ID", COUNT, "auto", SELECTION, UX_SINCE(UX_1_20_0)),
    OPTION("RNDV_FRAG_ALLOC_COUNT", TEXT, "host:128,cuda:128", SHAPE(ARRAY)),
    OPTION("SOCKADDR_TLS_PRIORITY", TEXT, "rdmacm,tcp,sockcm", SHAPE(ARRAY)),
    OPTION("WARN_INVALID_CONFIG", BOOL, "y"),
    OPTION("RX_MPOOL_SIZES", SIZE, "64,1kb", SHAPE(ARRAY)),
    OPTION("MEMTYPE_REG_WHOLE_ALLOC_TYPES", BITMAP, "cuda", .choices = ux_memory_type_choices),
    OPTION("RNDV_MEMTYPE_DIRECT_SIZE", SIZE, "inf"),
    OPTION("RNDV_THRESH_FALLBACK", SIZE, "inf"),
    OPTION("RKEY_PTR_SEG_SIZE", SIZE, "512k"),
    OPTION("ADDRESS_DEBUG_INFO", BOOL, "n"),
    OPTION("MAX_WORKER_ADDRESS_NAME", UINT, "32", .alias = "MAX_WORKER_NAME"),
    OPTION("USE_MT_MUTEX", BOOL, "n"),
    OPTION("ADAPTIVE_PROGRESS", BOOL, "y"),
    OPTION("SEG_SIZE", SIZE, "8192"),
    OPTION("TM_THRESH", SIZE, "1024"),
    OPTION("TM_MAX_BB_SIZE", SIZE, "1024"),
    OPTION("TM_FORCE_THRESH", SIZE, "8192"),
    OPTION("RNDV_PIPELINE_SEND_THRESH", SIZE, "inf"),
    OPTION("FLUSH_WORKER_EPS", BOOL, "y"),
    OPTION("FENCE_MODE", ENUM, "auto", .choices = fence_modes),
    OPTION("LISTENER_BACKLOG", COUNT, "auto"),
    OPTION("PROTO_REQUEST_RESET", BOOL, "n"),
    OPTION("KEEPALIVE_NUM_EPS", UINT, "128"),
    OPTION("RECOVERY_RETRIES", UINT, "inf", UX_SINCE(UX_1_22_0)),
    OPTION("DYNAMIC_TL_PROGRESS_FACTOR", TICKS, "10", UX_SINCE(UX_1_18_0)),
    OPTION("RESOLVE_REMOTE_EP_ID", ON_OFF_AUTO, "n"),
    OPTION("PROTO_INDIRECT_ID", ON_OFF_AUTO, "auto"),
    OPTION("SA_DATA_VERSION", ENUM, "v2", .choices = versions),
    OPTION("RKEY_MPOOL_MAX_MD", INT, "2"),
    OPTION("PROTO_INFO", TEXT, "n", UX_BEFORE(UX_1_21_0)),
    OPTION("PROTO_INFO", TEXT, "auto", UX_SINCE(UX_1_21_0)),
    OPTION("RNDV_ALIGN_THRESH", SIZE, "64kB"),
    OPTION("PROTO_INFO_DIR", TEXT, ""),
    OPTION("GVA_MLOCK", BOOL, "y", UX_SINCE(UX_1_18_0)),
    OPTION("GVA_PREFETCH", BOOL, "y", UX_SINCE(UX_1_18_0)),
    OPTION("MAX_PRIORITY_EPS", UINT, "20", UX_SINCE(UX_1_19_0)),
    OPTION("PRINT_TRANSPORT_TABLES", ON_OFF_AUTO, "auto", UX_SINCE(UX_1_22_0)),
    RETIRED("SOCKADDR_AUX_TLS"),
    {0},
};

static const ux_family_t ucp = {
    .options = ucp_options,
    .parents = {PARENT("", ux_rcache_family, DEFAULTS(DEFAULT("RCACHE_MEM_PRIO", "500")))},
};

static const ux_option_t ucs_options[] = {
    OPTION("MODULES", TEXT, "all", TRANSPORTS, SHAPE(ALLOW_LIST)),
    OPTION("TOPO_PRIO", TEXT, "sysfs,default", TRANSPORTS, SHAPE(ARRAY)),
    OPTION("DISTANCE_LAT", TIME, "phb:300ns,node:300ns,sys:500ns", TRANSPORTS,
           KEYS("phb", "node", "sys"), UX_SINCE(UX_1_18_0)),
    OPTION("DISTANCE_BW", BANDWIDTH, "auto", TRANSPORTS, KEYS("phb", "node", "sys"),
           UX_SINCE(UX_1_18_0)),
    OPTION("LOG_LEVEL", ENUM, "warn", .choices = ux_log_level_choices),
    OPTION("LOG_FILE_FILTER", TEXT, "*"),
    OPTION("LOG_BUFFER", SIZE, "1024"),
    OPTION("LOG_DATA_SIZE", ULONG, "0"),
    OPTION("LOG_PRINT_ENABLE", BOOL, "n"),
    OPTION("MPOOL_FIFO", BOOL, "n"),
    OPTION("HANDLE_ERRORS", BITMAP, "bt", .choices = error_actions, UX_BEFORE(UX_1_20_0)),
    OPTION("HANDLE_ERRORS", BITMAP, "none", .choices = error_actions, UX_SINCE(UX_1_20_0)),
    OPTION("ERROR_MAIL_TO", TEXT, ""),
    OPTION("ERROR_MAIL_FOOTER", TEXT, ""),
    OPTION("GDB_COMMAND", TEXT, "gdb -quiet"),
    OPTION("DEBUG_SIGNO", SIGNAL, "SIGHUP", .choices = signals),
    OPTION("LOG_LEVEL_TRIGGER", ENUM, "fatal", .choices = ux_log_level_choices),
    OPTION("WARN_UNUSED_ENV_VARS", BOOL, "yes"),
    OPTION("MEMTYPE_CACHE", TERNARY, "try"),
    OPTION("ASYNC_SIGNO", SIGNAL, "SIGALRM", .choices = signals),
    OPTION("MEMTRACK_LIMIT", SIZE, "inf"),
    OPTION("RCACHE_CHECK_PFN", UINT, "0"),
    OPTION("MODULE_DIR", TEXT, ""),
    OPTION("MODULE_LOG_LEVEL", ENUM, "trace", .choices = ux_log_level_choices,
           UX_BEFORE(UX_1_20_0)),
    OPTION("MODULE_LOG_LEVEL", ENUM, "debug", .choices = ux_log_level_choices, UX_SINCE(UX_1_20_0)),
    OPTION("PLUGIN_PATH", TEXT, "", SHAPE(PATHS), UX_SINCE(UX_1_22_0)),
    OPTION("LOG_FILE", TEXT, ""),
    OPTION("LOG_FILE_SIZE", SIZE, "inf"),
    OPTION("LOG_FILE_ROTATE", UINT, "0"),
    OPTION("ERROR_SIGNALS", SIGNAL, "SIGILL,SIGSEGV,SIGBUS,SIGFPE", SHAPE(ARRAY),
           .choices = signals),
    OPTION("VFS_ENABLE", BOOL, "y"),
    OPTION("VFS_SOCK_PATH", TEXT, "/run/user/%i/ucx/vfs.sock", UX_SINCE(UX_1_18_0)),
    OPTION("VFS_THREAD_AFFINITY", BOOL, "n"),
    OPTION("STATS_DEST", TEXT, ""),
    OPTION("STATS_TRIGGER", TEXT, "exit"),
    OPTION("STATS_FILTER", TEXT, "*", SHAPE(ARRAY)),
    OPTION("STATS_FORMAT", ENUM, "full", .choices = statistics_formats),
    OPTION("MEMTRACK_DEST", TEXT, ""),
    OPTION("PROFILE_MODE", BITMAP, "", .choices = profile_modes),
    OPTION("PROFILE_FILE", TEXT, "ucx_%h_%p.prof"),
    OPTION("PROFILE_LOG_SIZE", SIZE, "4m"),
    OPTION("RCACHE_STAT_MIN", SIZE, "4k"),
    OPTION("RCACHE_STAT_MAX", SIZE, "1m"),
    OPTION("BUILTIN_MEMCPY_MIN", SIZE, "auto"),
    OPTION("BUILTIN_MEMCPY_MAX", SIZE, "auto"),
    OPTION("NT_BUFFER_TRANSFER_MIN", SIZE, "auto", UX_SINCE(UX_1_18_0)),
    RETIRED("ASYNC_MAX_EVENTS"),
    {0},
};

static const ux_family_t ucs = {.options = ucs_options};

static const ux_option_t ucm_options[] = {
    OPTION("LOG_LEVEL", ENUM, "warn", .choices = hook_log_levels),
    OPTION("ALLOC_ALIGN", SIZE, "16"),
    OPTION("EVENTS", BOOL, "yes", TRANSPORTS),
    OPTION("MMAP_HOOK_MODE", ENUM, "bistro", TRANSPORTS, .choices = hook_modes),
    OPTION("MALLOC_HOOKS", BOOL, "yes"),
    OPTION("MALLOC_RELOC", BOOL, "yes"),
    OPTION("CUDA_HOOK_MODE", BITMAP, "bistro", .choices = hook_modes),
    OPTION("DYNAMIC_MMAP_THRESH", BOOL, "yes"),
    OPTION("DLOPEN_PROCESS_RPATH", BOOL, "yes"),
    OPTION("MODULE_UNLOAD_PREVENT_MODE", ENUM, "lazy", .choices = unload_modes),
    OPTION("BISTRO_FORCE_FAR_JUMP", BOOL, "n"),
    OPTION("BISTRO_GRACE_DURATION", TIME, "50ms", UX_SINCE(UX_1_21_0)),
    RETIRED("CUDA_RELOC"),
    {0},
};

static const ux_family_t ucm = {.options = ucm_options};

static const ux_option_t interface_options[] = {
    OPTION("MAX_NUM_EPS", COUNT, "inf", TRANSPORTS),
    OPTION("ALLOC", ENUM, "huge,thp,md,mmap,heap", SHAPE(ARRAY), .choices = allocators),
    OPTION("FAILURE", ENUM, "diag", .choices = ux_log_level_choices),
    RETIRED("MAX_SHORT"),
    RETIRED("MAX_BCOPY"),
    {0},
};

const ux_family_t ux_interface_family = {.options = interface_options};

static const ux_option_t connection_manager_options[] = {
    OPTION("FAILURE", ENUM, "diag", .choices = ux_log_level_choices),
    OPTION("REUSEADDR", BOOL, "no"),
    {0},
};

const ux_family_t ux_connection_manager_family = {.options = connection_manager_options};

const ux_group_t ux_library_groups[] = {
    GROUP("ucp", "", ucp, .reads_caller_prefix = true),
    GROUP("ucs", "", ucs, .on_refusal = UX_REFUSAL_IGNORED),
    GROUP("ucm", "MEM_", ucm, .on_refusal = UX_REFUSAL_STOPS),
    {0},
};
