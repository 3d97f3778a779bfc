/* What the firmware says that it can do. */
#include "mock/verbs/driver/devx.h"

enum command {
    QUERY_CAPABILITIES = 0x100,
    QUERY_PORT = 0x762,
    QUERY_BOND = 0x842
};

enum page {
    GENERAL = 0,
    PAGING = 2,
    ATOMICS = 3,
    GENERAL_2 = 0x20
};

enum field {
    PAGE = DEVX_FIELD(0x30, 15),
    CAPABILITIES = DEVX_FIELD(0x80, 0),
    PORT_NUMBER = DEVX_FIELD(0x4c, 4),
    ADAPTIVE_LEVELS = DEVX_FIELD(0x310, 16),
    BOND_STATE = DEVX_FIELD(0x5d, 3),

    FUNCTION_ID = DEVX_FIELD(0x30, 16),
    LOG_MAX_PAIRS = DEVX_FIELD(0x9b, 5),
    ECE = DEVX_FIELD(0xa3, 1),
    FIXED_SIZE_INDIRECT_KEYS = DEVX_FIELD(0x108, 1),
    EXTENDED_TRANSLATION_OFFSET = DEVX_FIELD(0x118, 1),
    LOG_MAX_DC_READS = DEVX_FIELD(0x12a, 6),
    ADAPTIVE_LEVEL_MASK = DEVX_FIELD(0x138, 1),
    LOG_MAX_MESSAGE = DEVX_FIELD(0x1c3, 5),
    UNORDERED_RDMA_ON_DC = DEVX_FIELD(0x1c9, 1),
    UNORDERED_RDMA_ON_RC = DEVX_FIELD(0x1ca, 1),
    PORT_AFFINITY = DEVX_FIELD(0x1f8, 1),
    COMPLETION_FORMAT = DEVX_FIELD(0x1fc, 4),
    COMPACT_ADDRESS_VECTOR = DEVX_FIELD(0x200, 1),
    NO_INDIRECT_ATOMICS = DEVX_FIELD(0x208, 1),
    DC = DEVX_FIELD(0x21a, 1),
    HAS_ATOMICS = DEVX_FIELD(0x21e, 1),
    FIRST_PACKET_FLAG = DEVX_FIELD(0x225, 1),
    HAS_PAGING = DEVX_FIELD(0x227, 1),
    DC_ON_BOND = DEVX_FIELD(0x276, 2),
    BONDED_PORTS = DEVX_FIELD(0x27c, 4),
    UNORDERED_ALL_ON_DC = DEVX_FIELD(0x333, 1),
    UNORDERED_ALL_ON_RC = DEVX_FIELD(0x334, 1),
    LOG_MAX_SHARED_QUEUES = DEVX_FIELD(0x383, 5),
    EXTENDED_STRIDE_RANGE = DEVX_FIELD(0x3a0, 1),
    LOG_MAX_DC_STREAMS = DEVX_FIELD(0x58b, 5),
    TAG_MATCHING = DEVX_FIELD(0x5f0, 1),
    RENDEZVOUS_ON_RC = DEVX_FIELD(0x5f1, 1),
    RENDEZVOUS_ON_DC = DEVX_FIELD(0x5f2, 1),

    FORCED_ORDERING = DEVX_FIELD(0x88, 1),

    FIRST_SCHEME = DEVX_FIELD(0, 0),
    SECOND_SCHEME = DEVX_FIELD(0x200, 0),
    USES_SECOND_SCHEME = DEVX_FIELD(0x600, 1),
    RC_PAGING = DEVX_FIELD(0x80, 6),
    UC_PAGING = DEVX_FIELD(0xa0, 6),
    UD_PAGING = DEVX_FIELD(0xc0, 6),
    XRC_PAGING = DEVX_FIELD(0xe0, 6),
    DC_PAGING = DEVX_FIELD(0x100, 6),

    HOST_ORDER_REPLIES = DEVX_FIELD(0x40, 2),
    ATOMIC_OPERATIONS = DEVX_FIELD(0x90, 16),
    ATOMIC_SIZES_ON_RC = DEVX_FIELD(0xb0, 16),
    ATOMIC_SIZES_ON_DC = DEVX_FIELD(0xd0, 16),
    PCI_ADD_SIZES = DEVX_FIELD(0x280, 16),
    PCI_SWAP_SIZES = DEVX_FIELD(0x290, 16),
    PCI_COMPARE_SIZES = DEVX_FIELD(0x2a0, 16)
};

enum {
    EVERY_PAGED_OPERATION = 0x3f,
    PLAIN_AND_MASKED_ATOMICS = 0xf,
    FROM_4_TO_32_BYTES = 0x3c,
    PCI_4_AND_8_BYTES = 3
};

static void describe_general(const ux_verbs_port_t *adapter, void *page)
{
    const ux_nic_t *facts = &adapter->facts;
    const bool fifth = adapter->family >= UX_FAMILY_CONNECTX_5;
    const bool sixth_dx = adapter->family >= UX_FAMILY_CONNECTX_6_DX;
    const struct {
        enum field field;
        unsigned value;
    } answers[] = {
        {FUNCTION_ID, 1 + adapter->adapter},
        {LOG_MAX_PAIRS, 17},
        {ECE, hca_has_ece(adapter)},
        {FIXED_SIZE_INDIRECT_KEYS, true},
        {EXTENDED_TRANSLATION_OFFSET, true},
        {LOG_MAX_DC_READS, 4},
        {ADAPTIVE_LEVEL_MASK, fifth},
        {LOG_MAX_MESSAGE, __builtin_ctz(HCA_MAX_MESSAGE)},
        {UNORDERED_RDMA_ON_DC, fifth},
        {UNORDERED_RDMA_ON_RC, fifth},
        {PORT_AFFINITY, true},
        {COMPLETION_FORMAT, 1},
        {COMPACT_ADDRESS_VECTOR, true},
        {NO_INDIRECT_ATOMICS, !fifth || facts->atomics == UX_ATOMICS_NONE},
        {DC, hca_has_dc(adapter)},
        {HAS_ATOMICS, facts->atomics != UX_ATOMICS_NONE},
        {FIRST_PACKET_FLAG, fifth},
        {HAS_PAGING, facts->odp != UX_ODP_NONE},
        {DC_ON_BOND, sixth_dx},
        {BONDED_PORTS, facts->lag},
        {UNORDERED_ALL_ON_DC, hca_reorders(adapter)},
        {UNORDERED_ALL_ON_RC, hca_reorders(adapter)},
        {LOG_MAX_SHARED_QUEUES, 23},
        {EXTENDED_STRIDE_RANGE, fifth},
        {LOG_MAX_DC_STREAMS, sixth_dx ? 4 : 0},
        {TAG_MATCHING, hca_matches_tags(adapter)},
        {RENDEZVOUS_ON_RC, hca_matches_tags(adapter)},
        {RENDEZVOUS_ON_DC, hca_matches_tags(adapter)},
    };
    for (size_t i = 0; i < UX_COUNT(answers); i++) {
        devx_put(page, answers[i].field, answers[i].value);
    }
}

static void describe_paging(const ux_nic_t *facts, void *page)
{
    static const enum field services[] = {RC_PAGING, UC_PAGING, UD_PAGING, XRC_PAGING, DC_PAGING};
    for (size_t i = 0; i < UX_COUNT(services); i++) {
        devx_put(devx_part(page, FIRST_SCHEME), services[i], EVERY_PAGED_OPERATION);
        devx_put(devx_part(page, SECOND_SCHEME), services[i], EVERY_PAGED_OPERATION);
    }
    devx_put(page, USES_SECOND_SCHEME, facts->odp == UX_ODP_V2);
}

static void describe_atomics(const ux_nic_t *facts, void *page)
{
    const unsigned on_pci = facts->atomics == UX_ATOMICS_PCI ? PCI_4_AND_8_BYTES : 0;
    devx_put(page, HOST_ORDER_REPLIES, 1);
    devx_put(page, ATOMIC_OPERATIONS, PLAIN_AND_MASKED_ATOMICS);
    devx_put(page, ATOMIC_SIZES_ON_RC, FROM_4_TO_32_BYTES);
    devx_put(page, ATOMIC_SIZES_ON_DC, FROM_4_TO_32_BYTES);
    devx_put(page, PCI_ADD_SIZES, on_pci);
    devx_put(page, PCI_SWAP_SIZES, on_pci);
    devx_put(page, PCI_COMPARE_SIZES, on_pci);
}

/* Any other page has no abilities. */
static void describe(const ux_verbs_port_t *adapter, enum page which, void *page)
{
    switch (which) {
    case GENERAL:
        describe_general(adapter, page);
        break;
    case PAGING:
        describe_paging(&adapter->facts, page);
        break;
    case ATOMICS:
        describe_atomics(&adapter->facts, page);
        break;
    case GENERAL_2:
        devx_put(page, FORCED_ORDERING,
                 adapter->family >= UX_FAMILY_CONNECTX_5 && adapter->facts.forced_ordering);
        break;
    }
}

static void describe_port(const ux_verbs_port_t *port, void *answer)
{
    static const unsigned levels[] = {[UX_ADAPTIVE_SOME] = 0xfffe, [UX_ADAPTIVE_ALL] = 0xffff};
    devx_put(answer, ADAPTIVE_LEVELS, port != NULL ? levels[port->facts.adaptive_routing] : 0);
}

int mlx5dv_devx_general_cmd(struct ibv_context *context, const void *in, size_t in_size, void *out,
                            size_t out_size)
{
    const ux_verbs_port_t *adapter = hca_adapter(context);
    uint8_t answer[1024] = {0};
    switch (adapter->facts.devx ? devx_get(in, DEVX_OPCODE) : 0) {
    case QUERY_CAPABILITIES:
        describe(adapter, devx_get(in, PAGE), devx_part(answer, CAPABILITIES));
        break;
    case QUERY_BOND:
        devx_put(answer, BOND_STATE, adapter->facts.lag > 1);
        break;
    case QUERY_PORT:
        describe_port(hca_port(adapter, devx_get(in, PORT_NUMBER)), answer);
        break;
    default:
        return errno = EOPNOTSUPP;
    }
    memcpy(memset(out, 0, out_size), answer, UX_MIN(out_size, sizeof(answer)));
    return 0;
}
