/* ud_verbs, ud_mlx5 and srd: the transports that send datagrams of at most one MTU. */
#include "policies/transports/rdma_port.h"

enum {
    DATAGRAM_HEADER = 8,
    ROUTING_HEADER = 40, /* a receive buffer has room for it on every kind of link */
    UD_HEADER = 8,
    UD_PUT_HEADER = 8,
    UD_RESEND_RECORD = 136, /* kept behind a zero-copy message's header, in the same buffer */
    UD_UNSIGNALLED_SENDS = 64,
    SRD_GREETING_HEADER = 12,
    SRD_HEADER = 11
};

static uint64_t datagram_size(ux_channel_t *channel)
{
    const uint64_t segment = ux_channel_size(channel, "SEG_SIZE");
    return UX_MIN(channel->port->nic->mtu, segment);
}

/* The transport's header takes one buffer of each request. */
static ux_send_queue_t verbs_queue(ux_channel_t *channel)
{
    const ux_send_queue_t wanted = {ux_channel_size(channel, "TX_MIN_INLINE"),
                                    ux_channel_count(channel, "TX_MIN_SGE") + 1};
    ux_send_queue_t queue = ux_channel_send_queue(channel, wanted, true);
    queue.buffers = UX_MIN(queue.buffers - 1, UX_RDMA_MAX_IOV);
    return queue;
}

static void set_messages(const ux_channel_t *channel, ux_send_queue_t queue, uint64_t datagram,
                         unsigned header)
{
    ux_iface_t *iface = channel->iface;
    iface->am = (ux_limits_t){.max_short = ux_payload(queue.inline_bytes, header),
                              .max_bcopy = datagram - header,
                              .max_zcopy = datagram - header,
                              .max_iov = queue.buffers};
    iface->caps |= UX_CAP_CONNECT_TO_IFACE;
    iface->iface_addr_size = 3;
}

/* Models uct_ud_iface_query. */
static void describe_ud(ux_channel_t *channel, ux_send_queue_t queue, uint64_t max_header,
                        double overhead)
{
    ux_iface_t *iface = channel->iface;
    const uint64_t datagram = datagram_size(channel);
    if (ux_channel_count(channel, "TX_QUEUE_LEN") <= UD_UNSIGNALLED_SENDS) {
        ux_channel_refuse(channel, "UCX_IB_TX_QUEUE_LEN must be above %d", UD_UNSIGNALLED_SENDS);
    }
    set_messages(channel, queue, datagram, UD_HEADER);
    iface->am.max_hdr = max_header;
    iface->put.max_short = ux_payload(queue.inline_bytes, UD_HEADER + UD_PUT_HEADER);
    iface->caps |= UX_CAP_CONNECT_TO_EP | UX_CAP_EP_CHECK | UX_CAP_CB_ASYNC |
                   (iface->am.max_short != 0 ? UX_CAP_AM_SHORT : 0);
    if (channel->port->access != UX_ACCESS_EFA) {
        iface->events = UX_EVENT_SEND_COMP | UX_EVENT_RECV | UX_EVENT_ASYNC_CB;
    }
    iface->ep_addr_size = 6;
    iface->reach.greets = true;
    iface->overhead = overhead;
    ux_channel_set_link(channel, datagram + ROUTING_HEADER, DATAGRAM_HEADER + UD_HEADER);
    iface->latency.fixed += 30e-9;
    ux_channel_add_estimates(channel, UX_SIZE_INF, false);
}

/* Models uct_ud_verbs_iface_query. */
void ux_model_ud_verbs(const ux_port_t *port)
{
    ux_channel_t channel = ux_channel_open(port, "ud_verbs", "UD_VERBS_");
    if (port->nic->model == UX_NIC_EFA && port->access != UX_ACCESS_EFA) {
        ux_channel_refuse(&channel, "an EFA device needs UCX's efa module");
    }
    const uint64_t buffer = datagram_size(&channel) + ROUTING_HEADER;
    const ux_send_queue_t queue = verbs_queue(&channel);
    describe_ud(&channel, queue, ux_payload(buffer, UD_HEADER + UD_RESEND_RECORD), 105e-9);
    if (queue.buffers == 0) {
        ux_channel_refuse(&channel, "UCX_IB_TX_MIN_SGE is 0, at which " UX_ABORTS);
    }
}

/* Models uct_ud_mlx5_iface_query. */
void ux_model_ud_mlx5(const ux_port_t *port)
{
    const ux_send_queue_t queue = {UX_MLX5_INLINE - UX_MLX5_ADDRESS_VECTOR, UX_MLX5_AM_IOV};
    ux_channel_t channel = ux_channel_open(port, "ud_mlx5", "UD_MLX5_");
    describe_ud(&channel, queue, queue.inline_bytes - queue.buffers * UX_MLX5_SEGMENT - UD_HEADER,
                80e-9);
    ux_channel_choose_level(&channel);
}

static void allow_srd_rdma(const ux_channel_t *channel, uint64_t datagram)
{
    const ux_limits_t limits = {
        .max_bcopy = datagram, .max_zcopy = UX_RDMA_MAX_MESSAGE, .max_iov = 1};
    ux_iface_t *iface = channel->iface;
    if (channel->port->nic->rdma_read) {
        iface->caps |= UX_CAP_GET_BCOPY | UX_CAP_GET_ZCOPY;
        iface->get = limits;
    } else {
        iface->quirks.refused_ops |= UX_BIT(UX_UCT_GET_BCOPY) | UX_BIT(UX_UCT_GET_ZCOPY);
    }
    if (channel->port->nic->rdma_write) {
        iface->caps |= UX_CAP_PUT_BCOPY | UX_CAP_PUT_ZCOPY;
        iface->put = limits;
    } else {
        iface->quirks.refused_ops |= UX_BIT(UX_UCT_PUT_BCOPY) | UX_BIT(UX_UCT_PUT_ZCOPY);
    }
}

/* Models uct_srd_iface_query. */
void ux_model_srd(const ux_port_t *port)
{
    ux_channel_t channel = ux_channel_open(port, "srd", "SRD_");
    ux_iface_t *iface = channel.iface;
    const uint64_t datagram = datagram_size(&channel);
    const ux_send_queue_t queue = verbs_queue(&channel);
    set_messages(&channel, queue, datagram, SRD_HEADER);
    iface->am.max_hdr = ux_payload(datagram, SRD_HEADER);
    ux_channel_set_link(&channel, datagram, DATAGRAM_HEADER + SRD_HEADER);
    if (port->profile->srd == UX_SRD_RDMA) {
        allow_srd_rdma(&channel, datagram);
        iface->caps |= UX_CAP_AM_SHORT;
        iface->latency.fixed += 20e-9;
        iface->overhead = 75e-9;
        ux_channel_add_estimates(&channel, UX_SIZE_INF, false);
    } else {
        iface->caps = (iface->caps | UX_CAP_EP_CHECK) & ~UX_CAP_INTER_NODE;
        iface->latency.fixed += 30e-9;
        iface->overhead = 105e-9;
        /* It reports the limits of reads that it does not offer. */
        iface->get =
            (ux_limits_t){.max_bcopy = datagram,
                          .min_zcopy = (uint8_t)ux_channel_size(&channel, "TX_INLINE_RESP") + 1,
                          .max_zcopy = UX_RDMA_MAX_MESSAGE,
                          .max_iov = iface->am.max_iov + 1};
        iface->hazard = "cannot flush in this release, so flushing or closing the endpoint fails";
        ux_add_estimate(port->builder, iface, UX_ANY_OP);
    }
    const uint64_t greeting = SRD_GREETING_HEADER + iface->device_addr_size;
    if (queue.inline_bytes < greeting) {
        iface->hazard = ux_format(port->builder->arena,
                                  "aborts as it connects, unless UCX_IB_TX_MIN_INLINE leaves room "
                                  "for its greeting of %ju bytes",
                                  (uintmax_t)greeting);
    }
}
