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

static const ux_param_t rcache_params[] = {
    PARAM("RCACHE_OVERHEAD", TICKS, "auto", SELECTION),
    PARAM("RCACHE_MEM_PRIO", UINT, "1000"),
    PARAM("RCACHE_MAX_REGIONS", COUNT, "inf"),
    PARAM("RCACHE_MAX_SIZE", SIZE, "inf"),
    PARAM("RCACHE_MAX_UNRELEASED", SIZE, "inf"),
    PARAM("RCACHE_PURGE_ON_FORK", BOOL, "y"),
    {0},
};

const ux_family_t ux_rcache_family = {.params = rcache_params};

static const ux_param_t ucp_params[] = {
    PARAM("NET_DEVICES", TEXT, "all", SELECTION, SHAPE(ARRAY), UX_BEFORE(UX_1_21_0)),
    PARAM("NET_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST),
          UX_BETWEEN(UX_1_21_0, UX_1_22_0)),
    PARAM("NET_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_RANGES), UX_SINCE(UX_1_22_0)),
    PARAM("SHM_DEVICES", TEXT, "all", SELECTION, SHAPE(ARRAY), UX_BEFORE(UX_1_21_0)),
    PARAM("SHM_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST),
          UX_BETWEEN(UX_1_21_0, UX_1_22_0)),
    PARAM("SHM_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_RANGES), UX_SINCE(UX_1_22_0)),
    PARAM("ACC_DEVICES", TEXT, "all", SELECTION, SHAPE(ARRAY), UX_BEFORE(UX_1_21_0)),
    PARAM("ACC_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST),
          UX_BETWEEN(UX_1_21_0, UX_1_22_0)),
    PARAM("ACC_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_RANGES), UX_SINCE(UX_1_22_0)),
    PARAM("SELF_DEVICES", TEXT, "all", SELECTION, SHAPE(ARRAY), UX_BEFORE(UX_1_21_0)),
    PARAM("SELF_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST),
          UX_BETWEEN(UX_1_21_0, UX_1_22_0)),
    PARAM("SELF_DEVICES", TEXT, "all", SELECTION, SHAPE(ALLOW_RANGES), UX_SINCE(UX_1_22_0)),
    PARAM("TLS", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST)),
    PARAM("PROTOS", TEXT, "all", SELECTION, SHAPE(ALLOW_LIST)),
    PARAM("ALLOC_PRIO", TEXT, "md:sysv,md:posix,thp,md:*,mmap,heap", SELECTION, SHAPE(ARRAY)),
    PARAM("RNDV_FRAG_SIZE", TEXT, "host:512K,cuda:4M", SELECTION, SHAPE(ARRAY)),
    PARAM("RCACHE_ENABLE", TERNARY, "try", SELECTION),
    PARAM("MAX_COMPONENT_MDS", COUNT, "16", SELECTION, UX_SINCE(UX_1_19_0)),
    PARAM("SELECT_DISTANCE_MD", TEXT, "cuda_cpy", SELECTION),
    PARAM("BCOPY_THRESH", SIZE, "auto", SELECTION),
    PARAM("RNDV_THRESH", SIZE, "auto", SELECTION, KEYS("intra", "inter")),
    PARAM("RNDV_SEND_NBR_THRESH", SIZE, "256k", SELECTION),
    PARAM("RNDV_PERF_DIFF", DOUBLE, "1", SELECTION),
    PARAM("MULTI_LANE_MAX_RATIO", DOUBLE, "4", SELECTION),
    PARAM("MULTI_PATH_RATIO", POSITIVE, "auto", SELECTION),
    PARAM("MAX_EAGER_RAILS", UINT, "1", SELECTION, .alias = "MAX_EAGER_LANES"),
    PARAM("MAX_RNDV_RAILS", UINT, "2", SELECTION, .alias = "MAX_RNDV_LANES"),
    PARAM("MAX_RMA_RAILS", UINT, "1", SELECTION, .alias = "MAX_RMA_LANES"),
    PARAM("MIN_RNDV_CHUNK_SIZE", SIZE, "16k", SELECTION),
    PARAM("MIN_RMA_CHUNK_SIZE", SIZE, "8k", SELECTION, UX_SINCE(UX_1_20_0)),
    PARAM("RMA_ZCOPY_MAX_SEG_SIZE", SIZE, "auto", SELECTION),
    PARAM("RNDV_SCHEME", ENUM, "auto", SELECTION, .choices = rendezvous_schemes),
    PARAM("ZCOPY_THRESH", SIZE, "auto", SELECTION),
    PARAM("BCOPY_BW", BANDWIDTH, "auto", SELECTION),
    PARAM("ATOMIC_MODE", ENUM, "guess", SELECTION, .choices = atomic_modes),
    PARAM("TM_SW_RNDV", TERNARY, "n", SELECTION),
    PARAM("NUM_EPS", COUNT, "auto", SELECTION),
    PARAM("NUM_PPN", COUNT, "auto", SELECTION),
    PARAM("RNDV_FRAG_MEM_TYPE", ENUM, "host", SELECTION, .choices = ux_memory_type_choices,
          UX_BEFORE(UX_1_18_0)),
    PARAM("RNDV_FRAG_MEM_TYPES", BITMAP, "host,cuda", SELECTION, .choices = ux_memory_type_choices,
          .alias = "RNDV_FRAG_MEM_TYPE", UX_SINCE(UX_1_18_0)),
    PARAM("MEMTYPE_COPY_ENABLE", BOOL, "y", SELECTION, UX_SINCE(UX_1_19_0)),
    PARAM("RNDV_PIPELINE_SHM_ENABLE", BOOL, "y", SELECTION),
    PARAM("RNDV_PIPELINE_ERROR_HANDLING", BOOL, "n", SELECTION, UX_SINCE(UX_1_18_0)),
    PARAM("RMA_PPLN_ENABLE", BOOL, "n", SELECTION, UX_SINCE(UX_1_22_0)),
    PARAM("UNIFIED_MODE", BOOL, "n", SELECTION),
    PARAM("CM_USE_ALL_DEVICES", BOOL, "y", SELECTION),
    PARAM("PROTO_ENABLE", BOOL, "y", SELECTION),
    PARAM("KEEPALIVE_INTERVAL", TICKS, "20s", SELECTION),
    PARAM("DYNAMIC_TL_SWITCH_INTERVAL", TICKS, "inf", SELECTION, UX_SINCE(UX_1_18_0)),
    PARAM("RNDV_PUT_FORCE_FLUSH", BOOL, "n", SELECTION),
    PARAM("PROTO_EMULATION_ENABLE", BOOL, "y", SELECTION, UX_SINCE(UX_1_21_0)),
    PARAM("ADDRESS_VERSION", ENUM, "v1", SELECTION, .choices = versions),
    PARAM("REG_NONBLOCK_MEM_TYPES", BITMAP, "", SELECTION, .choices = ux_memory_type_choices),
    PARAM("REG_NONBLOCK_FALLBACK", BOOL, "y", SELECTION, UX_SINCE(UX_1_20_0)),
    PARAM("PREFER_OFFLOAD", BOOL, "y", SELECTION),
    PARAM("PROTO_OVERHEAD", TIME,
          "single:5ns,multi:10ns,rndv_offload:40ns,rndv_rtr:40ns,rndv_rts:275ns,sw:40ns", SELECTION,
          KEYS("single", "multi", "rndv_offload", "rndv_rtr", "rndv_rts", "sw"),
          UX_BEFORE(UX_1_18_0)),
    PARAM("PROTO_OVERHEAD", TIME,
          "single:5ns,multi:10ns,rndv_offload:40ns,rndv_rtr:40ns,rndv_rts:275ns,sw:40ns,rkey_ptr:0",
          SELECTION,
          KEYS("single", "multi", "rndv_offload", "rndv_rtr", "rndv_rts", "sw", "rkey_ptr"),
          UX_SINCE(UX_1_18_0)),
    PARAM("GVA_ENABLE", ON_OFF_AUTO, "off", SELECTION, UX_SINCE(UX_1_18_0)),
    PARAM("EXTRA_OP_ATTR_FLAGS", BITMAP, "", SELECTION, .choices = operation_flags,
          UX_SINCE(UX_1_19_0)),
    PARAM("WIREUP_VIA_AM_LANE", BOOL, "n", SELECTION, UX_SINCE(UX_1_19_0)),
    PARAM("CONNECT_ALL_TO_ALL", BOOL, "n", SELECTION, UX_SINCE(UX_1_19_0)),
    PARAM("SINGLE_NET_DEVICE", BOOL, "n", SELECTION, UX_SINCE(UX_1_20_0)),
    PARAM("MAX_HCA_PER_GPU", COUNT, "inf", SELECTION, UX_SINCE(UX_1_21_0)),
    PARAM("NODE_LOCAL_ID", COUNT, "auto", SELECTION, UX_SINCE(UX_1_20_0)),
    PARAM("RNDV_FRAG_ALLOC_COUNT", TEXT, "host:128,cuda:128", SHAPE(ARRAY)),
    PARAM("SOCKADDR_TLS_PRIORITY", TEXT, "rdmacm,tcp,sockcm", SHAPE(ARRAY)),
    PARAM("WARN_INVALID_CONFIG", BOOL, "y"),
    PARAM("RX_MPOOL_SIZES", SIZE, "64,1kb", SHAPE(ARRAY)),
    PARAM("MEMTYPE_REG_WHOLE_ALLOC_TYPES", BITMAP, "cuda", .choices = ux_memory_type_choices),
    PARAM("RNDV_MEMTYPE_DIRECT_SIZE", SIZE, "inf"),
    PARAM("RNDV_THRESH_FALLBACK", SIZE, "inf"),
    PARAM("RKEY_PTR_SEG_SIZE", SIZE, "512k"),
    PARAM("ADDRESS_DEBUG_INFO", BOOL, "n"),
    PARAM("MAX_WORKER_ADDRESS_NAME", UINT, "32", .alias = "MAX_WORKER_NAME"),
    PARAM("USE_MT_MUTEX", BOOL, "n"),
    PARAM("ADAPTIVE_PROGRESS", BOOL, "y"),
    PARAM("SEG_SIZE", SIZE, "8192"),
    PARAM("TM_THRESH", SIZE, "1024"),
    PARAM("TM_MAX_BB_SIZE", SIZE, "1024"),
    PARAM("TM_FORCE_THRESH", SIZE, "8192"),
    PARAM("RNDV_PIPELINE_SEND_THRESH", SIZE, "inf"),
    PARAM("FLUSH_WORKER_EPS", BOOL, "y"),
    PARAM("FENCE_MODE", ENUM, "auto", SELECTION, .choices = fence_modes),
    PARAM("LISTENER_BACKLOG", COUNT, "auto"),
    PARAM("PROTO_REQUEST_RESET", BOOL, "n"),
    PARAM("KEEPALIVE_NUM_EPS", UINT, "128"),
    PARAM("RECOVERY_RETRIES", UINT, "inf", UX_SINCE(UX_1_22_0)),
    PARAM("DYNAMIC_TL_PROGRESS_FACTOR", TICKS, "10", UX_SINCE(UX_1_18_0)),
    PARAM("RESOLVE_REMOTE_EP_ID", ON_OFF_AUTO, "n", SELECTION),
    PARAM("PROTO_INDIRECT_ID", ON_OFF_AUTO, "auto"),
    PARAM("SA_DATA_VERSION", ENUM, "v2", .choices = versions),
    PARAM("RKEY_MPOOL_MAX_MD", INT, "2"),
    PARAM("PROTO_INFO", TEXT, "n", UX_BEFORE(UX_1_21_0)),
    PARAM("PROTO_INFO", TEXT, "auto", UX_SINCE(UX_1_21_0)),
    PARAM("RNDV_ALIGN_THRESH", SIZE, "64kB"),
    PARAM("PROTO_INFO_DIR", TEXT, ""),
    PARAM("GVA_MLOCK", BOOL, "y", UX_SINCE(UX_1_18_0)),
    PARAM("GVA_PREFETCH", BOOL, "y", UX_SINCE(UX_1_18_0)),
    PARAM("MAX_PRIORITY_EPS", UINT, "20", SELECTION, UX_SINCE(UX_1_19_0)),
    PARAM("PRINT_TRANSPORT_TABLES", ON_OFF_AUTO, "auto", UX_SINCE(UX_1_22_0)),
    RETIRED("SOCKADDR_AUX_TLS"),
    {0},
};

static const ux_family_t ucp = {
    .params = ucp_params,
    .parents = {PARENT("", ux_rcache_family, DEFAULTS(DEFAULT("RCACHE_MEM_PRIO", "500")))},
};

static const ux_param_t ucs_params[] = {
    PARAM("MODULES", TEXT, "all", TRANSPORTS, SHAPE(ALLOW_LIST)),
    PARAM("TOPO_PRIO", TEXT, "sysfs,default", TRANSPORTS, SHAPE(ARRAY)),
    PARAM("DISTANCE_LAT", TIME, "phb:300ns,node:300ns,sys:500ns", TRANSPORTS,
          KEYS("phb", "node", "sys"), UX_SINCE(UX_1_18_0)),
    PARAM("DISTANCE_BW", BANDWIDTH, "auto", TRANSPORTS, KEYS("phb", "node", "sys"),
          UX_SINCE(UX_1_18_0)),
    PARAM("LOG_LEVEL", ENUM, "warn", .choices = ux_log_level_choices),
    PARAM("LOG_FILE_FILTER", TEXT, "*"),
    PARAM("LOG_BUFFER", SIZE, "1024"),
    PARAM("LOG_DATA_SIZE", ULONG, "0"),
    PARAM("LOG_PRINT_ENABLE", BOOL, "n"),
    PARAM("MPOOL_FIFO", BOOL, "n"),
    PARAM("HANDLE_ERRORS", BITMAP, "bt", .choices = error_actions, UX_BEFORE(UX_1_20_0)),
    PARAM("HANDLE_ERRORS", BITMAP, "none", .choices = error_actions, UX_SINCE(UX_1_20_0)),
    PARAM("ERROR_MAIL_TO", TEXT, ""),
    PARAM("ERROR_MAIL_FOOTER", TEXT, ""),
    PARAM("GDB_COMMAND", TEXT, "gdb -quiet"),
    PARAM("DEBUG_SIGNO", SIGNAL, "SIGHUP", .choices = signals),
    PARAM("LOG_LEVEL_TRIGGER", ENUM, "fatal", .choices = ux_log_level_choices),
    PARAM("WARN_UNUSED_ENV_VARS", BOOL, "yes"),
    PARAM("MEMTYPE_CACHE", TERNARY, "try"),
    PARAM("ASYNC_SIGNO", SIGNAL, "SIGALRM", .choices = signals),
    PARAM("MEMTRACK_LIMIT", SIZE, "inf"),
    PARAM("RCACHE_CHECK_PFN", UINT, "0"),
    PARAM("MODULE_DIR", TEXT, ""),
    PARAM("MODULE_LOG_LEVEL", ENUM, "trace", .choices = ux_log_level_choices, UX_BEFORE(UX_1_20_0)),
    PARAM("MODULE_LOG_LEVEL", ENUM, "debug", .choices = ux_log_level_choices, UX_SINCE(UX_1_20_0)),
    PARAM("PLUGIN_PATH", TEXT, "", SHAPE(PATHS), UX_SINCE(UX_1_22_0)),
    PARAM("LOG_FILE", TEXT, ""),
    PARAM("LOG_FILE_SIZE", SIZE, "inf"),
    PARAM("LOG_FILE_ROTATE", UINT, "0"),
    PARAM("ERROR_SIGNALS", SIGNAL, "SIGILL,SIGSEGV,SIGBUS,SIGFPE", SHAPE(ARRAY),
          .choices = signals),
    PARAM("VFS_ENABLE", BOOL, "y"),
    PARAM("VFS_SOCK_PATH", TEXT, "/run/user/%i/ucx/vfs.sock", UX_SINCE(UX_1_18_0)),
    PARAM("VFS_THREAD_AFFINITY", BOOL, "n"),
    PARAM("STATS_DEST", TEXT, ""),
    PARAM("STATS_TRIGGER", TEXT, "exit"),
    PARAM("STATS_FILTER", TEXT, "*", SHAPE(ARRAY)),
    PARAM("STATS_FORMAT", ENUM, "full", .choices = statistics_formats),
    PARAM("MEMTRACK_DEST", TEXT, ""),
    PARAM("PROFILE_MODE", BITMAP, "", .choices = profile_modes),
    PARAM("PROFILE_FILE", TEXT, "ucx_%h_%p.prof"),
    PARAM("PROFILE_LOG_SIZE", SIZE, "4m"),
    PARAM("RCACHE_STAT_MIN", SIZE, "4k"),
    PARAM("RCACHE_STAT_MAX", SIZE, "1m"),
    PARAM("BUILTIN_MEMCPY_MIN", SIZE, "auto"),
    PARAM("BUILTIN_MEMCPY_MAX", SIZE, "auto"),
    PARAM("NT_BUFFER_TRANSFER_MIN", SIZE, "auto", UX_SINCE(UX_1_18_0)),
    RETIRED("ASYNC_MAX_EVENTS"),
    {0},
};

static const ux_family_t ucs = {.params = ucs_params};

static const ux_param_t ucm_params[] = {
    PARAM("LOG_LEVEL", ENUM, "warn", .choices = hook_log_levels),
    PARAM("ALLOC_ALIGN", SIZE, "16"),
    PARAM("EVENTS", BOOL, "yes", TRANSPORTS),
    PARAM("MMAP_HOOK_MODE", ENUM, "bistro", TRANSPORTS, .choices = hook_modes),
    PARAM("MALLOC_HOOKS", BOOL, "yes"),
    PARAM("MALLOC_RELOC", BOOL, "yes", TRANSPORTS),
    PARAM("CUDA_HOOK_MODE", BITMAP, "bistro", .choices = hook_modes),
    PARAM("DYNAMIC_MMAP_THRESH", BOOL, "yes"),
    PARAM("DLOPEN_PROCESS_RPATH", BOOL, "yes"),
    PARAM("MODULE_UNLOAD_PREVENT_MODE", ENUM, "lazy", .choices = unload_modes),
    PARAM("BISTRO_FORCE_FAR_JUMP", BOOL, "n"),
    PARAM("BISTRO_GRACE_DURATION", TIME, "50ms", UX_SINCE(UX_1_21_0)),
    RETIRED("CUDA_RELOC"),
    {0},
};

static const ux_family_t ucm = {.params = ucm_params};

static const ux_param_t interface_params[] = {
    PARAM("MAX_NUM_EPS", COUNT, "inf", TRANSPORTS),
    PARAM("ALLOC", ENUM, "huge,thp,md,mmap,heap", SHAPE(ARRAY), .choices = allocators),
    PARAM("FAILURE", ENUM, "diag", .choices = ux_log_level_choices),
    RETIRED("MAX_SHORT"),
    RETIRED("MAX_BCOPY"),
    {0},
};

const ux_family_t ux_interface_family = {.params = interface_params};

static const ux_param_t connection_manager_params[] = {
    PARAM("FAILURE", ENUM, "diag", .choices = ux_log_level_choices),
    PARAM("REUSEADDR", BOOL, "no"),
    {0},
};

const ux_family_t ux_connection_manager_family = {.params = connection_manager_params};

const ux_group_t ux_library_groups[] = {
    GROUP("ucp", "", ucp, .reads_caller_prefix = true),
    GROUP("ucs", "", ucs, .on_refusal = UX_REFUSAL_IGNORED),
    GROUP("ucm", "MEM_", ucm, .on_refusal = UX_REFUSAL_STOPS),
    {0},
};
