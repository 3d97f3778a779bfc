/* The variables of the InfiniBand, RoCE and EFA transports. */
#include "policies/variables/rows.h"

static const ux_choice_t devx_objects[] = {CHOICE("rcqp"),
                                           CHOICE("rcsrq"),
                                           CHOICE("dct"),
                                           CHOICE("dcsrq"),
                                           CHOICE("dci"),
                                           CHOICE("cq"),
                                           CHOICE("auto", UX_SINCE(UX_1_20_1)),
                                           {0}};
static const ux_choice_t address_types[] = {CHOICE("ib_local"),  CHOICE("ib_site_local"),
                                            CHOICE("ib_global"), CHOICE("eth"),
                                            CHOICE("auto"),      {0}};
static const ux_choice_t reachability_modes[] = {
    CHOICE("route"), CHOICE("local_subnet"), CHOICE("all"), {0}};
static const ux_choice_t mtus[] = {CHOICE("default"), CHOICE("512"),  CHOICE("1024"),
                                   CHOICE("2048"),    CHOICE("4096"), {0}};
static const ux_choice_t doorbell_modes[] = {CHOICE("bf_post"), CHOICE("bf_post_mt"), CHOICE("db"),
                                             CHOICE("db_lock"), CHOICE("auto"),       {0}};
static const ux_choice_t fence_modes[] = {CHOICE("none"), CHOICE("weak"), CHOICE("auto"), {0}};
static const ux_choice_t flush_modes[] = {CHOICE("write0"), CHOICE("fc"), CHOICE("auto"), {0}};
static const ux_choice_t endpoint_allocations[] = {CHOICE("pool"), CHOICE("direct"), {0}};
static const ux_choice_t dc_policies[] = {
    CHOICE("dcs"),  CHOICE("dcs_quota"), CHOICE("dcs_hybrid", UX_SINCE(UX_1_18_0)),
    CHOICE("rand"), CHOICE("hw_dcs"),    {0}};
static const ux_choice_t port_affinities[] = {CHOICE("default"), CHOICE("random"), {0}};

#define SEND_OVERHEAD(post) "bcopy:5ns,cqe:20ns,db:40ns,wqe_fetch:350ns,wqe_post:" post
#define POST_COST(time) DEFAULT("SEND_OVERHEAD", SEND_OVERHEAD(time), UX_SINCE(UX_1_18_0))

static const ux_param_t ib_domain_params[] = {
    PARAM("MEM_REG_OVERHEAD", TIME, "16us", TRANSPORTS),
    PARAM("MEM_REG_GROWTH", TIME, "0.06ns", TRANSPORTS),
    PARAM("ETH_PAUSE_ON", BOOL, "y", TRANSPORTS),
    PARAM("DEVICE_SPECS", TEXT, "", TRANSPORTS, SHAPE(ARRAY)),
    PARAM("PREFER_NEAREST_DEVICE", BOOL, "y", TRANSPORTS),
    PARAM("INDIRECT_ATOMIC", BOOL, "y", TRANSPORTS),
    PARAM("GPU_DIRECT_RDMA", TERNARY, "try", TRANSPORTS),
    PARAM("PCI_BW", DEVICE_BANDWIDTH, "", TRANSPORTS, SHAPE(ARRAY)),
    PARAM("MLX5_DV", TERNARY, "try", TRANSPORTS),
    PARAM("MLX5_DEVX", TERNARY, "try", TRANSPORTS),
    PARAM("MLX5_DEVX_OBJECTS", BITMAP, "rcqp,rcsrq,dct,dcsrq,dci,cq", TRANSPORTS,
          .choices = devx_objects),
    PARAM("PCI_RELAXED_ORDERING", TERNARY_AUTO, "auto", TRANSPORTS),
    PARAM("ODP_MEM_TYPES", BITMAP, "host", TRANSPORTS, .choices = ux_memory_type_choices,
          UX_SINCE(UX_1_18_0)),
    PARAM("DIRECT_NIC", BOOL, "y", TRANSPORTS, UX_SINCE(UX_1_20_0)),
    PARAM("FORK_INIT", TERNARY, "try"),
    PARAM("ASYNC_EVENTS", BOOL, "y"),
    PARAM("ODP_PREFETCH", BOOL, "n"),
    PARAM("GID_INDEX", COUNT, "auto"),
    PARAM("SUBNET_PREFIX", TEXT, "", TRANSPORTS),
    PARAM("GDA_MAX_HCA_PER_GPU", UINT, "1", UX_BETWEEN(UX_1_21_0, UX_1_22_0)),
    PARAM("GDA_MAX_HCA_PER_GPU", COUNT, "auto", UX_SINCE(UX_1_22_0)),
    PARAM("GDA_DMABUF_ENABLE", TERNARY, "try", UX_SINCE(UX_1_21_0)),
    PARAM("GDA_RETAIN_INACTIVE_CTX", BOOL, "n", UX_SINCE(UX_1_21_0)),
    PARAM("GDA_MAX_SYS_LATENCY", TIME, "300ns", UX_BETWEEN(UX_1_20_0, UX_1_21_0)),
    PARAM("REG_MT_THRESH", SIZE, "inf", UX_BEFORE(UX_1_17_0)),
    PARAM("REG_MT_THRESH", SIZE, "4G", UX_SINCE(UX_1_17_0)),
    PARAM("REG_MT_CHUNK", SIZE, "2G"),
    PARAM("REG_MT_BIND", BOOL, "n"),
    PARAM("MAX_IDLE_RKEY_COUNT", UINT, "16"),
    PARAM("REG_RETRY_CNT", UINT, "7", UX_BEFORE(UX_1_18_0)),
    PARAM("REG_RETRY_CNT", COUNT, "inf", UX_SINCE(UX_1_18_0)),
    PARAM("SMKEY_BLOCK_SIZE", UINT, "8"),
    PARAM("XGVMI_UMR_ENABLE", BOOL, "y", UX_SINCE(UX_1_18_0)),
    {0},
};

static const ux_family_t ib_domain = {.params = ib_domain_params};

static const ux_param_t ib_params[] = {
    PARAM("SEG_SIZE", SIZE, "8192", TRANSPORTS),
    PARAM("TX_MIN_INLINE", SIZE, "64", TRANSPORTS),
    PARAM("TX_INLINE_RESP", SIZE, "0", TRANSPORTS),
    PARAM("TX_MIN_SGE", UINT, "5", TRANSPORTS),
    PARAM("NUM_PATHS", COUNT, "auto", TRANSPORTS),
    PARAM("LID_PATH_BITS", RANGE, "0", TRANSPORTS, SHAPE(ARRAY)),
    PARAM("PATH_MTU", ENUM, "default", TRANSPORTS, .choices = mtus),
    PARAM("SEND_OVERHEAD", TICKS, "auto", TRANSPORTS,
          KEYS("bcopy", "cqe", "db", "wqe_fetch", "wqe_post"), UX_BETWEEN(UX_1_17_0, UX_1_18_0)),
    PARAM("SEND_OVERHEAD", TIME, SEND_OVERHEAD("0"), TRANSPORTS,
          KEYS("bcopy", "cqe", "db", "wqe_fetch", "wqe_post"), UX_SINCE(UX_1_18_0)),
    PARAM("TX_QUEUE_LEN", UINT, "256", TRANSPORTS),
    PARAM("TX_MAX_BATCH", UINT, "16"),
    PARAM("TX_MAX_POLL", UINT, "16"),
    PARAM("RX_QUEUE_LEN", UINT, "4096"),
    PARAM("RX_MAX_BATCH", UINT, "16"),
    PARAM("RX_MAX_POLL", UINT, "16"),
    PARAM("RX_INLINE", SIZE, "0"),
    PARAM("ADDR_TYPE", ENUM, "auto", TRANSPORTS, .choices = address_types),
    PARAM("IS_GLOBAL", BOOL, "n", TRANSPORTS),
    PARAM("FLID_ROUTE", BOOL, "y"),
    PARAM("SL", COUNT, "auto", SELECTION, UX_BEFORE(UX_1_23_DEV)),
    PARAM("SL", COUNT, "auto", TRANSPORTS, UX_SINCE(UX_1_23_DEV)),
    PARAM("TRAFFIC_CLASS", COUNT, "auto"),
    PARAM("HOP_LIMIT", UINT, "255"),
    PARAM("ROCE_LOCAL_SUBNET", BOOL, "n", SELECTION),
    PARAM("ROCE_SUBNET_PREFIX_LEN", COUNT, "auto", SELECTION),
    PARAM("ROCE_SUBNETS", TEXT, "all", SHAPE(ALLOW_LIST), UX_SINCE(UX_1_18_0)),
    PARAM("ROCE_REACHABILITY_MODE", ENUM, "route", SELECTION, .choices = reachability_modes,
          UX_SINCE(UX_1_19_0)),
    PARAM("ROCE_PATH_FACTOR", UINT, "1"),
    PARAM("PKEY", HEX, "auto"),
    PARAM("COUNTER_SET_ID", COUNT, "auto"),
    PARAM("REVERSE_SL", COUNT, "auto", UX_SINCE(UX_1_17_0)),
    BUFFER_POOL("TX_", "1024"),
    BUFFER_POOL("RX_", "0"),
    {0},
};

static const ux_family_t ib = {
    .params = ib_params,
    .parents = {PARENT("", ux_interface_family, DEFAULTS(DEFAULT("ALLOC", "thp,mmap,heap")))},
};

static const ux_param_t mlx5_params[] = {
    PARAM("DM_SIZE", SIZE, "2k", TRANSPORTS),
    PARAM("DM_COUNT", UINT, "1", TRANSPORTS),
    PARAM("MMIO_MODE", ENUM, "auto", .choices = doorbell_modes),
    PARAM("AR_ENABLE", TERNARY_AUTO, "auto", SELECTION, UX_BEFORE(UX_1_23_DEV)),
    PARAM("AR_ENABLE", TERNARY_AUTO, "auto", TRANSPORTS, UX_SINCE(UX_1_23_DEV)),
    PARAM("TX_CQE_ZIP_ENABLE", BOOL, "no"),
    PARAM("RX_CQE_ZIP_ENABLE", BOOL, "no"),
    {0},
};

static const ux_family_t mlx5 = {.params = mlx5_params};

static const ux_param_t reliable_params[] = {
    PARAM("MAX_GET_ZCOPY", SIZE, "auto", TRANSPORTS),
    PARAM("MAX_RD_ATOMIC", COUNT, "auto"),
    PARAM("TIMEOUT", TIME, "1.0s"),
    PARAM("RETRY_COUNT", UINT, "7"),
    PARAM("RNR_TIMEOUT", TIME, "1ms"),
    PARAM("RNR_RETRY_COUNT", UINT, "7"),
    PARAM("FC_ENABLE", BOOL, "y"),
    PARAM("FC_WND_SIZE", UINT, "512"),
    PARAM("FC_HARD_THRESH", DOUBLE, "0.25"),
    PARAM("FENCE", ENUM, "auto", .choices = fence_modes),
    PARAM("TX_NUM_GET_BYTES", SIZE, "inf"),
    PARAM("TX_POLL_ALWAYS", BOOL, "n"),
    PARAM("ECE", COUNT, "0", UX_BEFORE(UX_1_22_0)),
    PARAM("ECE", COUNT, "auto", UX_SINCE(UX_1_22_0)),
    RETIRED("TX_NUM_GET_OPS"),
    {0},
};

static const ux_family_t reliable = {
    .params = reliable_params,
    .parents = {PARENT("IB_", ib,
                       DEFAULTS(DEFAULT("RX_INLINE", "64"), DEFAULT("TX_INLINE_RESP", "64"),
                                DEFAULT("RX_QUEUE_LEN", "4095"), DEFAULT("SEG_SIZE", "8256")))},
};

static const ux_param_t rc_params[] = {
    PARAM("FC_SOFT_THRESH", DOUBLE, "0.5"),
    PARAM("TX_CQ_MODERATION", UINT, "64"),
    PARAM("TX_CQ_LEN", UINT, "4096", TRANSPORTS),
    {0},
};

static const ux_family_t rc = {
    .params = rc_params,
    .parents = {PARENT("RC_", reliable, DEFAULTS(DEFAULT("MAX_NUM_EPS", "256")))},
};

static const ux_param_t rc_verbs_params[] = {
    PARAM("MAX_AM_HDR", SIZE, "128", TRANSPORTS),
    PARAM("TX_MAX_WR", UINT, "-1"),
    PARAM("FLUSH_MODE", ENUM, "auto", .choices = flush_modes),
    {0},
};

static const ux_family_t rc_verbs = {
    .params = rc_verbs_params,
    .parents = {PARENT("RC_", rc, DEFAULTS(POST_COST("75e-9")))},
};

static const ux_param_t reliable_mlx5_params[] = {
    PARAM("TM_ENABLE", BOOL, "n", TRANSPORTS),
    PARAM("TM_LIST_SIZE", UINT, "1024", TRANSPORTS),
    PARAM("TM_SEG_SIZE", SIZE, "48k", TRANSPORTS, .alias = "TM_MAX_BCOPY", .alias_wins = true),
    PARAM("TM_MP_SRQ_ENABLE", TERNARY, "try", TRANSPORTS),
    PARAM("TM_MP_NUM_STRIDES", COUNT, "8", TRANSPORTS),
    PARAM("DDP_ENABLE", TERNARY, "try", TRANSPORTS, UX_SINCE(UX_1_18_0)),
    PARAM("TX_MAX_BB", UINT, "-1", UX_BEFORE(UX_1_23_DEV)),
    PARAM("TX_MAX_BB", UINT, "-1", TRANSPORTS, UX_SINCE(UX_1_23_DEV)),
    PARAM("EXP_BACKOFF", UINT, "0"),
    PARAM("SRQ_TOPO", TEXT, "cyclic,cyclic_emulated", SHAPE(ARRAY), UX_BEFORE(UX_1_18_0)),
    PARAM("SRQ_TOPO", TEXT, "cyclic,cyclic_emulated,list", SHAPE(ARRAY), UX_SINCE(UX_1_18_0)),
    PARAM("LOG_ACK_REQ_FREQ", UINT, "8"),
    {0},
};

static const ux_family_t reliable_mlx5 = {
    .params = reliable_mlx5_params,
    .parents = {PARENT("IB_", mlx5)},
};

static const ux_family_t rc_mlx5 = {
    .parents = {PARENT("RC_", rc, DEFAULTS(POST_COST("40e-9"))), PARENT("RC_", reliable_mlx5)},
};

static const ux_family_t gga_mlx5 = {
    .parents = {PARENT("GGA_", rc), PARENT("GGA_", reliable_mlx5)},
};

static const ux_param_t rc_gda_params[] = {
    PARAM("NUM_CHANNELS", UINT, "1", UX_SINCE(UX_1_21_0)),
    PARAM("EP_ALLOC_MODE", ENUM, "pool", .choices = endpoint_allocations, UX_SINCE(UX_1_21_0)),
    PARAM("NUM_PRE_ALLOC_EPS", UINT, "32", UX_SINCE(UX_1_21_0)),
    {0},
};

static const ux_family_t rc_gda = {
    .params = rc_gda_params,
    .parents = {PARENT("IB_", reliable), PARENT("IB_", reliable_mlx5)},
};

static const ux_param_t datagram_params[] = {
    PARAM("RX_QUEUE_LEN_INIT", UINT, "128"),
    {0},
};

static const ux_family_t datagram = {.params = datagram_params};

static const ux_param_t datagram_mlx5_params[] = {
    PARAM("COMPACT_AV", BOOL, "yes"),
    {0},
};

static const ux_family_t datagram_mlx5 = {.params = datagram_mlx5_params};

static const ux_param_t ud_params[] = {
    PARAM("LINGER_TIMEOUT", TIME, "5.0m"),    PARAM("TIMEOUT", TIME, "30s"),
    PARAM("TIMER_TICK", TIME, "10ms"),        PARAM("TIMER_BACKOFF", DOUBLE, "2.0"),
    PARAM("ASYNC_TIMER_TICK", TIME, "100ms"), PARAM("MIN_POKE_TIME", TIME, "250ms"),
    PARAM("ETH_DGID_CHECK", BOOL, "y"),       PARAM("MAX_WINDOW", UINT, "1025"),
    PARAM("RX_ASYNC_MAX_POLL", UINT, "64"),   {0},
};

static const ux_family_t ud = {
    .params = ud_params,
    .parents = {PARENT("IB_", ib), PARENT("UD_", datagram)},
};

static const ux_family_t ud_verbs = {
    .parents = {PARENT("UD_", ud, DEFAULTS(POST_COST("105e-9")))},
};

static const ux_family_t ud_mlx5 = {
    .parents = {PARENT("UD_", ud, DEFAULTS(POST_COST("80e-9"))), PARENT("IB_", mlx5),
                PARENT("UD_", datagram_mlx5)},
};

static const ux_param_t dc_params[] = {
    PARAM("TX_POLICY", ENUM, "dcs_quota", TRANSPORTS, .choices = dc_policies),
    PARAM("NUM_DCI", UINT, "8", TRANSPORTS, UX_BEFORE(UX_1_18_0)),
    PARAM("NUM_DCI", UINT, "32", TRANSPORTS, UX_SINCE(UX_1_18_0)),
    PARAM("LAG_PORT_AFFINITY", ON_OFF_AUTO, "auto"),
    PARAM("DCI_FULL_HANDSHAKE", TERNARY, "no", SELECTION, UX_BEFORE(UX_1_23_DEV)),
    PARAM("DCI_FULL_HANDSHAKE", TERNARY, "no", TRANSPORTS, UX_SINCE(UX_1_23_DEV)),
    PARAM("FULL_HANDSHAKE_LATENCY", TIME, "140ns", TRANSPORTS, UX_SINCE(UX_1_23_DEV)),
    PARAM("DCT_PORT_AFFINITY", UINT_OR_ENUM, "default", .choices = port_affinities),
    PARAM("DCI_KA_FULL_HANDSHAKE", TERNARY, "no", UX_BEFORE(UX_1_18_0)),
    PARAM("DCT_FULL_HANDSHAKE", TERNARY, "no", SELECTION),
    PARAM("RAND_DCI_SEED", UINT, "0"),
    PARAM("QUOTA", UINT, "32"),
    PARAM("FC_HARD_REQ_TIMEOUT", TICKS, "5s"),
    PARAM("NUM_DCI_CHANNELS", UINT, "8", UX_BEFORE(UX_1_18_0)),
    PARAM("NUM_DCI_CHANNELS", UINT, "32", UX_SINCE(UX_1_18_0)),
    PARAM("DCIS_INITIAL_CAPACITY", UINT, "inf", UX_BETWEEN(UX_1_18_0, UX_1_19_0)),
    PARAM("DCIS_INITIAL_CAPACITY", COUNT, "auto", UX_SINCE(UX_1_19_0)),
    {0},
};

static const ux_family_t dc = {
    .params = dc_params,
    .parents = {PARENT("RC_", reliable,
                       DEFAULTS(DEFAULT("TX_QUEUE_LEN", "128"), POST_COST("40e-9"))),
                PARENT("RC_", reliable_mlx5, DEFAULTS(DEFAULT("SRQ_TOPO", "list"))),
                PARENT("UD_", datagram)},
};

static const ux_family_t dc_mlx5 = {
    .parents = {PARENT("DC_", dc), PARENT("UD_", datagram_mlx5)},
};

static const ux_family_t srd = {
    .parents = {PARENT("IB_", ib), PARENT("SRD_", datagram)},
};

static const ux_param_t rdma_connections_params[] = {
    PARAM("SOURCE_ADDRESS", TEXT, ""),
    PARAM("TIMEOUT", TIME, "10s"),
    PARAM("RESERVED_QPN", TERNARY, "try"),
    {0},
};

static const ux_family_t rdma_connections = {
    .params = rdma_connections_params,
    .parents = {PARENT("CM_", ux_connection_manager_family)},
};

const ux_group_t ux_rdma_groups[] = {
    GROUP("md:ib", "IB_", ib_domain),
    GROUP("rc_verbs", "RC_VERBS_", rc_verbs),
    GROUP("rc_mlx5", "RC_MLX5_", rc_mlx5),
    GROUP("dc_mlx5", "DC_MLX5_", dc_mlx5),
    GROUP("ud_verbs", "UD_VERBS_", ud_verbs),
    GROUP("ud_mlx5", "UD_MLX5_", ud_mlx5),
    GROUP("srd", "SRD_", srd, UX_SINCE(UX_1_19_0)),
    GROUP("md:gga", "GGA_", ib_domain, UX_SINCE(UX_1_17_0)),
    GROUP("gga_mlx5", "GGA_MLX5_", gga_mlx5, UX_SINCE(UX_1_17_0)),
    GROUP("rc_gda", "RC_GDA_", rc_gda, UX_SINCE(UX_1_20_0)),
    GROUP("cm:rdmacm", "RDMA_CM_", rdma_connections),
    {0},
};
