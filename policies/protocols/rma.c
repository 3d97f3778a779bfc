/* Put and get. */
#include "policies/protocols/terms.h"

enum {
    GET_REQUEST_HEADER = 36,
    PUT_HEADER = 20,
    FIRST_PEER_WITH_RMA_RENDEZVOUS = 22,
    OFFLOADED = UX_ONE_SIDED | UX_RULE_SURVIVES_FAILURE
};

/* Seconds added so that rendezvous wins only against emulation. */
#define LAST_RESORT 1e-3

UX_CONDITION(emulation, "emulation", SETTING, "PROTO_EMULATION_ENABLE", "emulation is switched off",
             probe->book->config->emulation);

UX_CONDITION(no_remote_flush, "no-remote-flush", MACHINE, NULL,
             "a write to this remote memory must be flushed",
             probe->key == NULL || !probe->key->flush);

UX_CONDITION(rma_rendezvous, "rma-rendezvous", SETTING, "RMA_PPLN_ENABLE",
             "rendezvous is switched off for put and get", probe->book->config->rma_rendezvous);

UX_CONDITION(peer_has_rma_rendezvous, "peer-release", RELEASE, NULL,
             "the peer's release does not have it",
             probe->endpoint->remote_version >= FIRST_PEER_WITH_RMA_RENDEZVOUS);

UX_CONDITION(device_memory, "device-memory", CALLER, NULL, "both buffers are in host memory",
             probe->key != NULL && (probe->select_param.buffer.type != UX_MEM_HOST ||
                                    probe->key->mem_type != UX_MEM_HOST));

#define EMULATED                                                                            \
    .description = "software emulation", .datatypes = UX_CONTIG_OR_IOV,                     \
    .conditions = {&emulation}, .shape = UX_SHAPE_TRANSFER, .role = UX_ROLE_AM,             \
    .uct_op = UX_UCT_AM_BCOPY, .cfg_thresh = ux_emulated_rma_threshold, .cfg_priority = 20, \
    .overhead = UX_OVERHEAD_SOFTWARE, .traits = UX_TRAIT_EMULATED

#define COPIED(op) \
    UX_COPIED_ON(UX_ROLE_RMA_BW, op), .more_role = UX_ROLE_RMA_BW, .striping = UX_STRIPE_RMA_COPY

#define ZERO_COPY(op)                                                                            \
    UX_ZERO_COPY_ON(UX_ROLE_RMA_BW, op), .more_role = UX_ROLE_RMA_BW, .striping = UX_STRIPE_RMA, \
                                         .min_iov = 1, .traits = UX_TRAIT_ZERO_COPY

#define BY_RENDEZVOUS                                                                              \
    .description = "rndv using {inner}", .datatypes = UX_CONTIG,                                   \
    .conditions = {&rma_rendezvous, &peer_has_rma_rendezvous, &device_memory}, .role = UX_ROLE_AM, \
    .nested_op = UX_OP_RNDV_RECV, .cfg_thresh = ux_from_zcopy_thresh, .penalty = LAST_RESORT

static const ux_rule_t rules[] = {
    {
        .name = "get/am/bcopy",
        .function = "ucp_proto_get_am_bcopy_probe",
        .ops = UX_OP(GET),
        EMULATED,
        .flags = UX_AS_MESSAGES | UX_RULE_ROUND_TRIP,
        .copy = UX_WRITES_BUFFER,
        .header = GET_REQUEST_HEADER,
    },
    {
        .name = "get/bcopy",
        .function = "ucp_proto_get_offload_bcopy_probe",
        .description = "copy-out",
        .ops = UX_OP(GET),
        .datatypes = UX_CONTIG,
        COPIED(UX_UCT_GET_BCOPY),
        .flags = OFFLOADED | UX_RULE_ROUND_TRIP,
    },
    {
        .name = "get/zcopy",
        .function = "ucp_proto_get_offload_zcopy_probe",
        .description = "zero-copy",
        .ops = UX_OP(GET),
        .datatypes = UX_CONTIG_OR_IOV,
        ZERO_COPY(UX_UCT_GET_ZCOPY),
        .flags = OFFLOADED | UX_RULE_ZERO_COPY | UX_RULE_ROUND_TRIP | UX_RULE_TAKES_MIN_SIZE |
                 UX_RULE_LANE_MIN_SIZE | UX_RULE_FAILS_OVER,
    },
    {
        .name = "get/rndv",
        .function = "ucp_proto_get_rndv_probe",
        .ops = UX_OP(GET),
        .shape = UX_SHAPE_DELEGATE,
        BY_RENDEZVOUS,
        /* It leaves the error mode to the protocols that it wraps. */
        .flags = UX_RULE_SURVIVES_FAILURE | UX_RULE_FAILS_OVER,
        .cfg_priority = 6,
        .overhead = UX_OVERHEAD_RTR,
    },
    {
        .name = "put/am/bcopy",
        .function = "ucp_proto_put_am_bcopy_probe",
        .ops = UX_OP(PUT),
        EMULATED,
        .more_role = UX_ROLE_AM,
        .striping = UX_STRIPE_NEVER,
        .flags = UX_AS_MESSAGES,
        .copy = UX_READS_BUFFER,
        .header = PUT_HEADER,
    },
    {
        .name = "put/offload/short",
        .function = "ucp_proto_put_offload_short_probe",
        .description = "short",
        .ops = UX_OP(PUT),
        .conditions = {&no_remote_flush},
        UX_SHORT_ON(UX_ROLE_RMA, UX_UCT_PUT_SHORT),
        .flags = OFFLOADED | UX_RULE_ONE_FRAGMENT,
    },
    {
        .name = "put/offload/bcopy",
        .function = "ucp_proto_put_offload_bcopy_probe",
        .description = "copy-in",
        .ops = UX_OP(PUT),
        .datatypes = UX_PACKABLE,
        COPIED(UX_UCT_PUT_BCOPY),
        .flags = OFFLOADED,
        .overhead = UX_OVERHEAD_MULTI,
    },
    {
        .name = "put/offload/zcopy",
        .function = "ucp_proto_put_offload_zcopy_probe",
        .description = "zero-copy",
        .ops = UX_OP(PUT),
        .datatypes = UX_CONTIG_OR_IOV,
        ZERO_COPY(UX_UCT_PUT_ZCOPY),
        .flags = OFFLOADED | UX_RULE_ZERO_COPY | UX_RULE_FAILS_OVER,
        .overhead = UX_OVERHEAD_MULTI,
    },
    {
        .name = "put/rndv",
        .function = "ucp_proto_put_rndv_probe",
        .ops = UX_OP(PUT),
        .shape = UX_SHAPE_HANDSHAKE,
        BY_RENDEZVOUS,
        .flags = UX_RULE_SURVIVES_FAILURE,
        .cfg_priority = 5,
        .overhead = UX_OVERHEAD_RTS,
    },
    {
        .name = "put/sgl/offload",
        .function = "ucp_proto_put_sgl_offload_probe",
        .description = "sgl",
        .ops = UX_OP(PUT),
        .datatypes = UX_SGL,
        ZERO_COPY(UX_UCT_PUT_ZCOPY),
        .flags = OFFLOADED | UX_RULE_ZERO_COPY | UX_RULE_SCATTERS,
        .overhead = UX_OVERHEAD_MULTI,
    },
    {
        .name = "put/sgl/offload_sw",
        .function = "ucp_proto_put_sgl_offload_sw_probe",
        .description = "sgl software emulation",
        .ops = UX_OP(PUT),
        .datatypes = UX_SGL,
        /* It puts each entry by itself: no data passes through messages. */
        .shape = UX_SHAPE_TRANSFER,
        .role = UX_ROLE_RMA_BW,
        .more_role = UX_ROLE_RMA_BW,
        .striping = UX_STRIPE_RMA,
        .uct_op = UX_UCT_PUT_ZCOPY,
        .min_iov = 1,
        .cfg_thresh = ux_from_zcopy_thresh,
        .cfg_priority = 20,
        .flags = OFFLOADED | UX_RULE_ZERO_COPY,
        .overhead = UX_OVERHEAD_MULTI,
        .traits = UX_TRAIT_ZERO_COPY,
    },
};

const ux_protocol_family_t ux_rma_family = {rules, UX_COUNT(rules)};
