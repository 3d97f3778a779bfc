/* rc_verbs, rc_mlx5 and dc_mlx5: the transports that read, write and do atomics in hardware. */
#include "policies/transports/model.h"
#include "policies/transports/rdma_port.h"

#include <inttypes.h>

enum {
    /* Bits of uct_atomic_op_t. */
    ATOMIC_ADD = 1 << 0,
    ATOMIC_BITWISE = 7 << 1,
    ATOMIC_SWAP = 1 << 4,
    ATOMIC_CSWAP = 1 << 5,

    /* What both ends must agree on. */
    DIALECT_TAG_OFFLOAD = 1 << 0,
    DIALECT_FIRST_DC = 1 << 1,

    RDMA_HEADER = 16,
    VERBS_AM_HEADER = 1,
    MLX5_AM_HEADER = 2,
    TAG_HEADER = 16,
    SPARE_PLACES = 2,
    MAX_MLX5_SEGMENT = 0xffff,
    ADAPTER_MEMORY_BYTES = 128 * 1024
};

/* What one request can carry, before the transport's own header is taken off. */
typedef struct capacity {
    uint64_t segment;
    uint64_t put_inline, am_inline, am_header;
    uint64_t rma_buffers, am_buffers;
    uint64_t inline_response; /* shorter reads arrive in the completion, which must copy them */
    unsigned own_header;
} capacity_t;

static bool caller_wants(const ux_port_t *port, unsigned features)
{
    return ux_only_surveys(port->builder) || (port->builder->process->caller.features & features);
}

static bool sends_flush_key(const ux_port_t *port)
{
    return port->access == UX_ACCESS_MLX5_DEVX &&
           caller_wants(port, UX_FEATURE_RMA | UX_FEATURE_AMO32 | UX_FEATURE_AMO64);
}

/* Models uct_rc_iface_query. */
static void set_limits(ux_channel_t *channel, const capacity_t *capacity)
{
    ux_iface_t *iface = channel->iface;
    const uint64_t message = capacity->segment - capacity->own_header;
    const uint64_t longest_read = ux_channel_size(channel, "MAX_GET_ZCOPY");
    iface->put = (ux_limits_t){.max_short = capacity->put_inline,
                               .max_bcopy = capacity->segment,
                               .max_zcopy = ux_longest_transfer(channel->port->nic->model),
                               .max_iov = capacity->rma_buffers};
    iface->get = (ux_limits_t){
        .max_bcopy = capacity->segment,
        .min_zcopy = capacity->inline_response + 1,
        .max_zcopy = UX_MIN(longest_read, ux_longest_transfer(channel->port->nic->model)),
        .max_iov = capacity->rma_buffers};
    iface->am = (ux_limits_t){.max_short = ux_payload(capacity->am_inline, capacity->own_header),
                              .max_bcopy = message,
                              .max_zcopy = message,
                              .max_iov = capacity->am_buffers,
                              .max_hdr = capacity->am_header - capacity->own_header};
    iface->caps |= UX_CAP_PUT_BCOPY | UX_CAP_PUT_ZCOPY | UX_CAP_GET_BCOPY | UX_CAP_GET_ZCOPY |
                   (iface->put.max_short != 0 ? UX_CAP_PUT_SHORT : 0) |
                   (iface->am.max_short != 0 ? UX_CAP_AM_SHORT : 0) |
                   channel->port->profile->reliable_caps;
    iface->events = UX_EVENT_SEND_COMP | UX_EVENT_RECV | UX_EVENT_FD;
    ux_channel_set_link(channel, capacity->segment, RDMA_HEADER);
}

/* For GPU memory. Models uct_ib_md_parse_relaxed_order. */
static bool relaxes_order(const ux_port_t *port)
{
    static const char *const models[] = {"Naples", "Rome",           "Milan", "Genoa",
                                         "Turin",  "Emerald Rapids", NULL};
    const ux_builder_t *builder = port->builder;
    if (port->access != UX_ACCESS_MLX5_DEVX ||
        !(port->adapter.traits & UX_ADAPTER_INDIRECT_ATOMICS)) {
        return false;
    }
    const ux_ternary_t wish = ux_setting_ternary(builder->settings, "IB_PCI_RELAXED_ORDERING");
    return wish == UX_AUTO ? ux_name_index(models, ux_model_cpu(builder->process).model) >= 0
                           : wish != UX_NO;
}

/*
 * A sender adds an offset to the address of an atomic or a fenced put, which a second key of the
 * owner's should undo. Without DEVX there is no such key, though the mlx5 transports still ask for
 * the offset. On a direct path, the strictly ordered key takes its place. Models
 * uct_ib_mlx5_devx_mkey_pack and uct_ib_verbs_mkey_pack.
 */
static void set_fencing(ux_channel_t *channel, bool mlx5)
{
    const ux_port_t *port = channel->port;
    const ux_settings_t *settings = port->builder->settings;
    const bool relaxed = relaxes_order(port);
    const bool needed = !mlx5 || relaxed || port->nic->atomics == UX_ATOMICS_PCI;
    const char *variable = ux_channel_variable(channel, "FENCE");
    channel->iface->quirks.fences = needed ? !ux_setting_is(settings, variable, "none")
                                           : ux_setting_is(settings, variable, "weak");
    if (mlx5 && port->access == UX_ACCESS_MLX5_DV) {
        channel->iface->quirks.shifted_types = UINT32_MAX;
    } else if (relaxed && port->profile->direct_path_has_no_atomic_key &&
               port->sys_dev != UX_NO_DEVICE &&
               port->builder->devices[port->sys_dev].direct_path != UX_NO_DEVICE &&
               (port->nic->gpudirect & UX_GPUDIRECT_DMABUF)) {
        channel->iface->quirks.shifted_types = UX_BIT(UX_MEM_CUDA);
    }
}

/* Verbs have add and compare-and-swap on 64 bits. PCI adds 32 bits, and DEVX everything else. */
static void set_atomics(const ux_channel_t *channel, bool mlx5)
{
    const ux_port_t *port = channel->port;
    ux_iface_t *iface = channel->iface;
    if (port->nic->atomics == UX_ATOMICS_NONE) {
        return;
    }
    /* The mlx5 driver tells of PCI atomics only through its own calls. */
    const bool pci =
        port->nic->atomics == UX_ATOMICS_PCI &&
        (port->access != UX_ACCESS_VERBS || ux_nic_driver(port->nic) != UX_DRIVER_MLX5);
    const bool extended = mlx5 && !pci && port->access == UX_ACCESS_MLX5_DEVX;
    iface->caps |= pci ? UX_CAP_ATOMIC_CPU : UX_CAP_ATOMIC_DEVICE;
    iface->atomic64_ops = ATOMIC_ADD | (extended ? ATOMIC_BITWISE : 0);
    iface->atomic64_fetch_ops = iface->atomic64_ops | ATOMIC_CSWAP | (extended ? ATOMIC_SWAP : 0);
    if (extended || (mlx5 && pci)) {
        iface->atomic32_ops = iface->atomic64_ops;
        iface->atomic32_fetch_ops = iface->atomic64_fetch_ops;
    }
}

/* UCX keeps two places of a queue spare, and opens one that has no more. "2K" reads as 2. */
static uint64_t queue_places(ux_channel_t *channel, const char *name)
{
    const uint64_t places = ux_channel_count(channel, name);
    if (places <= SPARE_PLACES) {
        channel->iface->quirks.stalls = true;
        channel->iface->hazard = ux_format(channel->port->builder->arena,
                                           "can never send, because UCX reads its %s as %" PRIu64
                                           " and keeps %d places of that queue spare",
                                           name, places, SPARE_PLACES);
    }
    return places;
}

/* Every connection has its own queues, and they share the interface's completions. */
static void finish_connected(ux_channel_t *channel)
{
    const uint64_t queue_length = ux_channel_count(channel, "TX_QUEUE_LEN");
    if (queue_length == 0) {
        ux_channel_refuse(channel, "UCX_IB_TX_QUEUE_LEN is 0");
    }
    const uint64_t completions = queue_places(channel, "TX_CQ_LEN");
    channel->iface->caps |= UX_CAP_CONNECT_TO_EP | UX_CAP_EP_CHECK;
    channel->iface->latency.slope = 1e-9;
    ux_channel_add_estimates(channel, completions / UX_MAX(queue_length, 1), false);
}

/* Models uct_rc_verbs_iface_query. */
void ux_model_rc_verbs(const ux_port_t *port)
{
    ux_channel_t channel = ux_channel_open(port, "rc_verbs", "RC_VERBS_");
    const ux_send_queue_t wanted = {ux_channel_size(&channel, "TX_MIN_INLINE"),
                                    ux_channel_count(&channel, "TX_MIN_SGE")};
    const ux_send_queue_t queue = ux_channel_send_queue(&channel, wanted, false);
    const uint64_t header = ux_channel_size(&channel, "MAX_AM_HDR");
    const capacity_t capacity = {
        .segment = ux_channel_size(&channel, "SEG_SIZE"),
        .put_inline = queue.inline_bytes,
        .am_inline = queue.inline_bytes,
        .am_header = UX_MAX(header, sizeof(uint64_t)),
        .rma_buffers = UX_MIN(queue.buffers, UX_RDMA_MAX_IOV),
        .am_buffers = UX_MIN(queue.buffers, UX_RDMA_MAX_IOV) - 1,
        .inline_response = (uint8_t)ux_channel_size(&channel, "TX_INLINE_RESP"),
        .own_header = VERBS_AM_HEADER,
    };
    set_limits(&channel, &capacity);
    set_atomics(&channel, false);
    set_fencing(&channel, false);
    channel.iface->overhead = 75e-9;
    channel.iface->ep_addr_size = port->access == UX_ACCESS_MLX5_DEVX ? 7 : 4;
    if (queue.buffers < 2) {
        ux_channel_refuse(&channel, "UCX_IB_TX_MIN_SGE is below 2, at which " UX_ABORTS);
    }
    finish_connected(&channel);
}

typedef enum tag_matching {
    TAGS_IN_SOFTWARE,
    TAGS_IN_ONE_SEGMENT,
    TAGS_IN_PACKETS /* a message may span receive buffers, each of one MTU */
} tag_matching_t;

bool ux_made_with_devx(const ux_port_t *port, const char *const *objects)
{
    const ux_settings_t *settings = port->builder->settings;
    bool all = true;
    for (; *objects != NULL; objects++) {
        all &= ux_setting_is(settings, "IB_MLX5_DEVX_OBJECTS", *objects);
    }
    return port->access == UX_ACCESS_MLX5_DEVX && !port->devx_objects_dropped &&
           (all || ux_setting_is(settings, "IB_MLX5_DEVX_OBJECTS", "auto"));
}

static tag_matching_t choose_tag_matching(ux_channel_t *channel, bool dynamic)
{
    const ux_port_t *port = channel->port;
    const ux_settings_t *settings = port->builder->settings;
    const bool offloaded = ux_setting_bool(settings, ux_channel_variable(channel, "TM_ENABLE")) &&
                           caller_wants(port, UX_FEATURE_TAG) && port->nic->tag_matching &&
                           (port->adapter.traits & UX_ADAPTER_TAG_MATCHING) &&
                           port->first->link == UX_LINK_INFINIBAND &&
                           (!dynamic || port->access == UX_ACCESS_MLX5_DEVX);
    const ux_ternary_t packets =
        ux_setting_ternary(settings, ux_channel_variable(channel, "TM_MP_SRQ_ENABLE"));
    if (offloaded && packets != UX_NO &&
        (dynamic ? UX_MADE_WITH_DEVX(port, "dct", "dcsrq", "dci")
                 : UX_MADE_WITH_DEVX(port, "rcqp", "rcsrq"))) {
        const uint64_t strides = ux_channel_size(channel, "TM_MP_NUM_STRIDES");
        if (strides != 8 && strides != 16) {
            ux_channel_refuse(channel, "UCX_RC_TM_MP_NUM_STRIDES is neither 8 nor 16");
        }
        return TAGS_IN_PACKETS;
    }
    if (packets == UX_YES) {
        ux_channel_refuse(channel, "UCX_RC_TM_MP_SRQ_ENABLE=y needs tag offload and DEVX");
    }
    return offloaded ? TAGS_IN_ONE_SEGMENT : TAGS_IN_SOFTWARE;
}

static uint64_t checked_segment(ux_channel_t *channel, const char *name)
{
    const uint64_t size = ux_channel_size(channel, name);
    if (size > MAX_MLX5_SEGMENT) {
        ux_channel_refuse(channel, "UCX_%s is %" PRIu64 ", above the limit of %d",
                          channel->variable, size, MAX_MLX5_SEGMENT);
    }
    return size;
}

/* Short messages go through the adapter's own memory. Models uct_rc_mlx5_iface_common_dm_init. */
static ux_inline_buffer_t plan_buffer(ux_channel_t *channel, uint64_t segment, uint64_t room)
{
    const ux_port_t *port = channel->port;
    ux_inline_buffer_t buffer = {.message_room = room, .put_room = room - UX_MLX5_SEGMENT};
    if (!port->nic->device_memory || !(port->adapter.traits & UX_ADAPTER_MEMORY) ||
        (port->profile->short_needs_devx && port->access != UX_ACCESS_MLX5_DEVX) ||
        (port->profile->short_needs_order &&
         ux_setting_ternary(port->builder->settings, "IB_PCI_RELAXED_ORDERING") == UX_YES)) {
        return buffer;
    }
    const uint64_t wanted = (ux_channel_size(channel, "DM_SIZE") + 15) & ~UINT64_C(15);
    const uint64_t size = UX_MIN(wanted, segment), count = ux_channel_count(channel, "DM_COUNT");
    buffer.wanted = wanted != 0 && count != 0;
    buffer.size = buffer.wanted && size * count <= ADAPTER_MEMORY_BYTES ? size : 0;
    return buffer;
}

/* Half of a completion, which has 64 or 128 bytes and is no smaller than a cache line. */
static uint64_t inline_response(ux_channel_t *channel)
{
    const uint64_t wanted = ux_channel_size(channel, "TX_INLINE_RESP");
    if (wanted == 0) {
        return 0;
    }
    return wanted > 32 || channel->port->builder->machine->cpu.arch == UX_ARCH_PPC64LE ? 64 : 32;
}

static void offload_tags(const ux_channel_t *channel, const capacity_t *capacity, uint64_t copied,
                         tag_matching_t matching, bool dynamic)
{
    ux_iface_t *iface = channel->iface;
    const uint64_t room = UX_MLX5_INLINE - (dynamic ? UX_MLX5_ADDRESS_VECTOR : 0);
    iface->caps |= UX_CAP_TAG_EAGER_SHORT | UX_CAP_TAG_EAGER_BCOPY | UX_CAP_TAG_EAGER_ZCOPY |
                   UX_CAP_TAG_RNDV_ZCOPY;
    iface->tag_eager = (ux_limits_t){
        .max_short = capacity->am_inline - TAG_HEADER,
        .max_bcopy = copied - TAG_HEADER,
        .max_zcopy = (matching == TAGS_IN_PACKETS ? UX_RDMA_MAX_MESSAGE : copied) - TAG_HEADER,
        .max_iov = (room - TAG_HEADER) / UX_MLX5_SEGMENT,
    };
    iface->tag_rndv =
        (ux_limits_t){.max_zcopy = UX_RDMA_MAX_MESSAGE, .max_iov = 1, .max_hdr = dynamic ? 18 : 34};
    iface->reach.dialect |= DIALECT_TAG_OFFLOAD;
}

/* Models uct_rc_mlx5_iface_common_query. */
static void describe_mlx5(ux_channel_t *channel, bool dynamic)
{
    const ux_port_t *port = channel->port;
    const uint64_t plain = checked_segment(channel, "SEG_SIZE");
    const uint64_t tagged = checked_segment(channel, "TM_SEG_SIZE");
    const tag_matching_t matching = choose_tag_matching(channel, dynamic);
    const uint64_t copied = matching == TAGS_IN_SOFTWARE ? plain : UX_MAX(plain, tagged);
    const uint64_t segment = matching == TAGS_IN_PACKETS ? port->nic->mtu : copied;
    const uint64_t room = UX_MLX5_INLINE - (dynamic ? UX_MLX5_ADDRESS_VECTOR : 0);
    const ux_inline_buffer_t buffer = channel->iface->inline_buffer =
        plan_buffer(channel, segment, room);
    const capacity_t capacity = {
        .segment = segment,
        .put_inline = UX_MAX(buffer.size, buffer.put_room),
        .am_inline = UX_MAX(buffer.size, buffer.message_room),
        .am_header = room - (uint64_t)UX_MLX5_AM_IOV * UX_MLX5_SEGMENT,
        .rma_buffers = room / UX_MLX5_SEGMENT,
        .am_buffers = UX_MLX5_AM_IOV,
        .inline_response = inline_response(channel),
        .own_header = MLX5_AM_HEADER,
    };
    set_limits(channel, &capacity);
    set_atomics(channel, true);
    set_fencing(channel, true);
    queue_places(channel, "TX_QUEUE_LEN");
    if (matching != TAGS_IN_SOFTWARE) {
        offload_tags(channel, &capacity, copied, matching, dynamic);
    }
    channel->iface->caps |= UX_CAP_ERROR_ZCOPY_BUF | UX_CAP_ERROR_REMOTE_MEM;
    channel->iface->overhead = 40e-9;
}

/* Models uct_rc_mlx5_iface_query. */
void ux_model_rc_mlx5(const ux_port_t *port)
{
    ux_channel_t channel = ux_channel_open(port, "rc_mlx5", "RC_MLX5_");
    describe_mlx5(&channel, false);
    ux_channel_choose_level(&channel);
    ux_channel_choose_order(&channel);
    channel.iface->iface_addr_size = 1;
    channel.iface->ep_addr_size = sends_flush_key(port) ? 10 : 7;
    if (port->profile->rc_puts_lists) {
        const uint64_t queue = UX_MIN(ux_channel_count(&channel, "TX_QUEUE_LEN") / 2,
                                      ux_channel_count(&channel, "TX_MAX_BB"));
        channel.iface->max_sgl_count =
            UX_MIN(queue, ux_channel_count(&channel, "TX_CQ_LEN") - SPARE_PLACES);
    }
    finish_connected(&channel);
}

/* On request, or where packets can overtake. Models uct_dc_mlx5_iface_is_full_handshake. */
static bool shakes_hands(ux_channel_t *channel)
{
    const ux_port_t *port = channel->port;
    const bool adaptive = ux_channel_choose_level(channel);
    const bool unordered = ux_channel_choose_order(channel);
    const bool asked =
        ux_setting_ternary(port->builder->settings, "DC_MLX5_DCI_FULL_HANDSHAKE") != UX_NO;
    return port->nic->link == UX_LINK_INFINIBAND &&
           (UX_MADE_WITH_DEVX(port, "dci") ? asked || (adaptive && unordered) : adaptive);
}

/* Models uct_dc_mlx5_iface_query. */
void ux_model_dc_mlx5(const ux_port_t *port)
{
    const ux_settings_t *settings = port->builder->settings;
    ux_channel_t channel = ux_channel_open(port, "dc_mlx5", "DC_MLX5_");
    ux_iface_t *iface = channel.iface;
    describe_mlx5(&channel, true);
    iface->caps |= UX_CAP_CONNECT_TO_IFACE;
    iface->puts_on_request = true;
    iface->iface_addr_size = sends_flush_key(port) ? 7 : 5;
    iface->latency.fixed += 60e-9;
    if (shakes_hands(&channel)) {
        iface->latency.fixed += ux_setting_time(settings, "DC_MLX5_FULL_HANDSHAKE_LATENCY");
    }
    if (UX_MADE_WITH_DEVX(port, "cq") && !UX_MADE_WITH_DEVX(port, "dct", "dci")) {
        ux_channel_refuse(&channel, "UCX_IB_MLX5_DEVX_OBJECTS has cq, which needs dct and dci");
    }
    if (port->adapter.traits & UX_ADAPTER_DC_V1) {
        if (ux_setting_ternary(settings, "DC_MLX5_DCI_FULL_HANDSHAKE") == UX_YES ||
            ux_setting_ternary(settings, "DC_MLX5_DCT_FULL_HANDSHAKE") == UX_YES) {
            ux_channel_refuse(&channel, "the adapter's version of DC has no full handshake");
        }
        iface->reach.dialect |= DIALECT_FIRST_DC;
    }

    /* An initiator that serves several endpoints at once cannot tell which of them failed. */
    const bool in_hardware = ux_setting_is(settings, "DC_MLX5_TX_POLICY", "hw_dcs");
    if (in_hardware || ux_setting_is(settings, "DC_MLX5_TX_POLICY", "rand") ||
        (port->profile->dc_hybrid_hides_failures &&
         ux_setting_is(settings, "DC_MLX5_TX_POLICY", "dcs_hybrid"))) {
        iface->caps &= ~(UX_CAP_PEER_FAILURE | UX_CAP_ERROR_ZCOPY_BUF | UX_CAP_ERROR_REMOTE_MEM);
    } else if (port->profile->dc_checks_endpoints) {
        iface->caps |= UX_CAP_EP_CHECK;
    }
    ux_channel_add_estimates(&channel, in_hardware ? 1 : ux_channel_count(&channel, "NUM_DCI"),
                             port->profile->dc_reports_shared_queue && port->speed == UX_SPEED_NDR);
}
