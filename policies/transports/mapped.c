/* self, sysv, posix and xpmem: the peer's memory is mapped, and the CPU loads and stores to it. */
#include "policies/releases/host.h"
#include "policies/transports/host.h"

#include <string.h>

enum {
    ATOMIC_OPS = 0xf,        /* add, and, or, xor */
    ATOMIC_FETCH_OPS = 0x3f, /* those, swap and compare-and-swap */
    IFACE_ID_SIZE = 8,
    FIFO_HEADER_SIZE = 28,
    MAX_SELF_DEVICES = 1024 /* far past what UCP accepts */
};

static ux_iface_t *add_mapped_iface(ux_builder_t *builder, const char *transport,
                                    const char *device, ux_device_type_t type)
{
    ux_iface_t *iface = ux_add_iface(builder, transport, device, type);
    iface->caps = UX_CAP_AM_SHORT | UX_CAP_AM_BCOPY | UX_CAP_PUT_SHORT | UX_CAP_PUT_BCOPY |
                  UX_CAP_GET_BCOPY | UX_CAP_ATOMIC_CPU | UX_CAP_PENDING | UX_CAP_CB_SYNC |
                  UX_CAP_CONNECT_TO_IFACE;
    iface->put = (ux_limits_t){.max_short = UINT32_MAX, .max_bcopy = UX_SIZE_INF, .max_iov = 1};
    iface->get = (ux_limits_t){.max_bcopy = UX_SIZE_INF, .max_iov = 1};
    iface->am.max_iov = UX_SIZE_INF;
    iface->atomic32_ops = iface->atomic64_ops = ATOMIC_OPS;
    iface->atomic32_fetch_ops = iface->atomic64_fetch_ops = ATOMIC_FETCH_OPS;
    iface->overhead = 10e-9;
    iface->iface_addr_size = IFACE_ID_SIZE;
    iface->refusal = ux_settings_refusal(builder, transport);
    return iface;
}

/* Models uct_self_iface_query. */
static void add_self_iface(ux_builder_t *builder, const char *device)
{
    ux_iface_t *iface = add_mapped_iface(builder, "self", device, UX_DEVICE_SELF);
    iface->caps |= UX_CAP_EP_CHECK;
    iface->am.max_short = iface->am.max_bcopy = ux_setting_size(builder->settings, "SELF_SEG_SIZE");
    iface->bandwidth.dedicated = 19360.0 * UX_MIB;
    iface->max_num_eps = ux_setting_size(builder->settings, "SELF_MAX_NUM_EPS");
    iface->reach.peers = UX_BIT(UX_PEER_SELF);
    iface->reach.same_device = true;
    ux_add_estimate(builder, iface, UX_ANY_OP);
    if (iface->refusal == NULL && !ux_buffer_fits(iface->am.max_bcopy, 128 * UX_MIB)) {
        iface->refusal = "UCX_SELF_SEG_SIZE must be above 0 and below 128M";
    }
}

/* Models uct_self_md_query. */
ux_status_t ux_model_self(ux_builder_t *builder, ux_error_t *error)
{
    (void)error;
    if (!ux_md_accepts_settings(builder, "md:self", "self")) {
        return UX_OK;
    }
    ux_md_t *md = ux_add_host_md(builder, "self");
    md->component_rkey_ptr = true;
    md->flags = UX_MD_NEED_RKEY;
    ux_register_host_memory(md);

    const int64_t count = ux_setting_int(builder->settings, "SELF_NUM_DEVICES");
    for (int i = 0; i < count && i < MAX_SELF_DEVICES; i++) {
        add_self_iface(builder, count == 1 ? "memory" : ux_format(builder->arena, "memory%d", i));
    }
    if (count <= 0) {
        ux_add_absence(builder, "self", "UCX_SELF_NUM_DEVICES asks for no device");
    }
    return UX_OK;
}

/* A transport that passes messages through a ring of slots in shared memory. */
typedef struct ring {
    const char *transport;
    const char *prefix;
    uint64_t address_size; /* what a peer needs to find the segment, besides its id */
    bool detects_failure;
} ring_t;

static bool allocates_shared(const ux_builder_t *builder, const ring_t *ring)
{
    const ux_list_t methods =
        ux_setting_list(builder->arena, builder->settings, UX_NAME(ring->prefix, "ALLOC"));
    return (builder->mds[builder->md_count - 1].flags & UX_MD_REG) != 0 ||
           ux_list_search(&methods, "md") >= 0;
}

static const char *ring_refusal(const ux_builder_t *builder, const ring_t *ring,
                                const ux_iface_t *iface)
{
    const ux_settings_t *settings = builder->settings;
    const char *prefix = ring->prefix;
    const unsigned slots = (unsigned)ux_setting_int(settings, UX_NAME(prefix, "FIFO_SIZE"));
    const double release = ux_setting_double(settings, UX_NAME(prefix, "FIFO_RELEASE_FACTOR"));
    const char *rule = NULL;

    if (slots < 2 || (slots & (slots - 1)) != 0) {
        rule = "FIFO_SIZE must be a power of two above 1";
    } else if (release < 0 || release >= 1) {
        rule = "FIFO_RELEASE_FACTOR must be at least 0 and below 1";
    } else if ((int64_t)iface->am.max_short <= 0) {
        rule = "FIFO_ELEM_SIZE must be above the 28 bytes of its header";
    } else if (!allocates_shared(builder, ring)) {
        rule = "ALLOC must include md";
    }
    if (rule != NULL) {
        return ux_format(builder->arena, "UCX_%s%s", prefix, rule);
    }
    const uint64_t descriptor_size = 24;
    const ux_pool_t pool = {UX_NAME(prefix, "RX_"), descriptor_size + iface->am.max_bcopy,
                            .needed = slots + UINT64_C(1)};
    return ux_pool_refusal(builder, &pool);
}

/* Only releases that keep these times in clock ticks accept "auto". */
static double ring_overhead(const ux_builder_t *builder, const char *name, ux_uct_op_t op)
{
    const double overhead = ux_setting_time_or_auto(builder->settings, name);
    if (overhead != UX_SETTING_AUTO) {
        return overhead;
    }
    if (strcmp(builder->machine->cpu.vendor, "Fujitsu ARM") == 0) {
        return op == UX_UCT_AM_SHORT ? 40e-9 : 220e-9;
    }
    return 10e-9;
}

/* Models uct_mm_estimate_perf. */
static void add_ring_estimates(ux_builder_t *builder, const char *prefix, ux_iface_t *iface)
{
    static const struct {
        ux_uct_op_t op;
        const char *send, *receive;
    } tunable[] = {
        {UX_UCT_AM_SHORT, "SEND_OVERHEAD:am_short", "RECV_OVERHEAD:am_short"},
        {UX_UCT_AM_BCOPY, "SEND_OVERHEAD:am_bcopy", "RECV_OVERHEAD:am_bcopy"},
    };
    for (size_t i = 0; i < UX_COUNT(tunable); i++) {
        const ux_uct_op_t op = tunable[i].op;
        ux_estimate_t *estimate = ux_add_estimate(builder, iface, (uint32_t)UX_BIT(op));
        estimate->send_pre_overhead = ring_overhead(builder, UX_NAME(prefix, tunable[i].send), op);
        estimate->recv_overhead = ring_overhead(builder, UX_NAME(prefix, tunable[i].receive), op);
    }
    ux_add_estimate(builder, iface, UX_ANY_OP);
}

/* Models uct_mm_iface_query. */
static void add_ring_iface(ux_builder_t *builder, const ring_t *ring)
{
    const ux_settings_t *settings = builder->settings;
    const char *prefix = ring->prefix;
    ux_iface_t *iface = add_mapped_iface(builder, ring->transport, "memory", UX_DEVICE_SHM);

    if (ring->detects_failure) {
        const bool exposed = ux_setting_bool(settings, UX_NAME(prefix, "ERROR_HANDLING"));
        iface->caps |= UX_CAP_EP_CHECK | (exposed ? UX_CAP_PEER_FAILURE : 0);
    }
    iface->events = UX_EVENT_SEND_COMP | UX_EVENT_RECV | UX_EVENT_FD;
    iface->put.max_zcopy = iface->get.max_zcopy = UX_SIZE_INF;
    iface->am.max_short =
        (uint64_t)ux_setting_int(settings, UX_NAME(prefix, "FIFO_ELEM_SIZE")) - FIFO_HEADER_SIZE;
    iface->am.max_bcopy = (uint32_t)ux_setting_size(settings, UX_NAME(prefix, "SEG_SIZE"));
    iface->latency.fixed = 80e-9;
    iface->bandwidth.dedicated = ux_setting_bandwidth(settings, UX_NAME(prefix, "BW"));
    iface->max_num_eps = ux_setting_size(settings, UX_NAME(prefix, "MAX_NUM_EPS"));
    iface->device_addr_size = ux_shared_memory_address_size(builder);
    iface->iface_addr_size += ring->address_size;
    iface->reach.peers = UX_BIT(UX_PEER_SELF) | UX_BIT(UX_PEER_INTRA);
    iface->reach.shares = UX_APART_IPC;
    iface->reach.watches_pid = !builder->process->finds_pid;
    add_ring_estimates(builder, prefix, iface);
    if (iface->refusal == NULL) {
        iface->refusal = ring_refusal(builder, ring, iface);
    }
}

static ux_md_t *add_ring_md(ux_builder_t *builder, const char *name, uint64_t rkey_size)
{
    ux_md_t *md = ux_add_host_md(builder, name);
    md->component_rkey_ptr = true;
    md->flags = UX_MD_RKEY_PTR | UX_MD_NEED_RKEY;
    md->alloc_types = md->cache_types = UX_HOST_MEMORY;
    md->rkey_size = rkey_size;
    return md;
}

/* Models uct_sysv_md_query. */
ux_status_t ux_model_sysv(ux_builder_t *builder, ux_error_t *error)
{
    (void)error;
    if (ux_md_accepts_settings(builder, "md:sysv", "sysv")) {
        add_ring_md(builder, "sysv", 12)->flags |= UX_MD_ALLOC | UX_MD_FIXED;
        add_ring_iface(builder, &(ring_t){"sysv", "SYSV_", .detects_failure = true});
    }
    return UX_OK;
}

/*
 * A peer opens the segment through /proc, which needs the namespace, or else by its directory.
 * Models uct_posix_iface_addr_length.
 */
static uint64_t posix_address_size(const ux_builder_t *builder)
{
    if (ux_setting_bool(builder->settings, "POSIX_USE_PROC_LINK")) {
        return ux_in_namespace(builder, UX_APART_PID) ? builder->release->host->namespace_size : 0;
    }
    const char *directory = ux_setting_text(builder->settings, "POSIX_DIR");
    return strcmp(directory, "/dev/shm") == 0 ? 0 : strlen(directory) + 1;
}

/* Models uct_posix_md_query. */
ux_status_t ux_model_posix(ux_builder_t *builder, ux_error_t *error)
{
    (void)error;
    if (!ux_md_accepts_settings(builder, "md:posix", "posix")) {
        return UX_OK;
    }
    const ring_t ring = {"posix", "POSIX_", posix_address_size(builder), .detects_failure = true};
    const uint64_t room = builder->machine->kernel.shm_free;
    ux_md_t *md = add_ring_md(builder, "posix", 24 + ring.address_size);
    if (room == 0 || room < ux_setting_size(builder->settings, "POSIX_SHM_MIN_SIZE")) {
        ux_add_absence(builder, "posix", "kernel.shm_free is less than UCX_POSIX_SHM_MIN_SIZE");
        return UX_OK;
    }
    md->flags |= UX_MD_ALLOC | UX_MD_FIXED;
    add_ring_iface(builder, &ring);
    ux_reach_t *reach = &builder->ifaces[builder->iface_count - 1].reach;
    reach->shares |= UX_APART_PID;
    /* Without the link through /proc, UCX cannot tell which PID namespace a peer is in. */
    if (!ux_setting_bool(builder->settings, "POSIX_USE_PROC_LINK")) {
        reach->poses = UX_APART_PID;
        reach->names_folder = ring.address_size > 0;
        reach->peers = ux_in_namespace(builder, UX_APART_PID) ? 0 : reach->peers;
    }
    return UX_OK;
}

/* Models uct_xpmem_md_query. */
ux_status_t ux_model_xpmem(ux_builder_t *builder, ux_error_t *error)
{
    (void)error;
    if (!builder->machine->kernel.xpmem) {
        ux_add_absence(builder, "xpmem", "the machine has no XPMEM module");
    } else if (ux_md_accepts_settings(builder, "md:xpmem", "xpmem")) {
        ux_md_t *md = add_ring_md(builder, "xpmem", 24);
        ux_register_host_memory(md);
        md->reg_cost.fixed = 60e-9;
        add_ring_iface(builder, &(ring_t){"xpmem", "XPMEM_", .address_size = 8});
    }
    return UX_OK;
}
