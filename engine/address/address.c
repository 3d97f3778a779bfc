/* Models ucp_address_pack and ucp_address_unpack, without the bytes in between. */
#include "engine/address/address.h"

#include "engine/address/lossy.h"
#include "engine/resources/profile.h"

#include <string.h>

enum {
    V1_MAX_DEVICE_ADDRESS = 31,
    V1_MAX_IFACE_ADDRESS = 63,
    MAX_PATHS = 255,
    SEG_SIZE_UNIT = 64,     /* version 2 keeps 16 bits of these */
    UNIFIED_INDEX_MASK = 63 /* the other bits of that byte are flags */
};

static unsigned offers_of(const ux_iface_t *iface, bool atomics)
{
    const uint64_t caps = iface->caps;
    const bool put = (caps & (UX_CAP_PUT_SHORT | UX_CAP_PUT_BCOPY | UX_CAP_PUT_ZCOPY)) != 0;
    const bool get = (caps & (UX_CAP_GET_SHORT | UX_CAP_GET_BCOPY | UX_CAP_GET_ZCOPY)) != 0;
    const uint64_t eager = UX_CAP_TAG_EAGER_SHORT | UX_CAP_TAG_EAGER_BCOPY | UX_CAP_TAG_EAGER_ZCOPY;
    const unsigned widths = atomics ? ux_iface_atomic_features(iface) : 0;
    return ((caps & UX_CAP_CONNECT_TO_IFACE) != 0) << UX_OFFER_CONNECT_TO_IFACE |
           ux_has_all(caps, UX_CAP_CB_SYNC | UX_CAP_AM_BCOPY) << UX_OFFER_AM |
           ((caps & UX_CAP_CB_ASYNC) != 0) << UX_OFFER_ASYNC_CALLBACK | put << UX_OFFER_PUT |
           get << UX_OFFER_GET | (put || get) << UX_OFFER_PUT_OR_GET |
           ((caps & eager) != 0) << UX_OFFER_TAG_EAGER |
           ((caps & UX_CAP_TAG_RNDV_ZCOPY) != 0) << UX_OFFER_TAG_RNDV |
           ((widths & UX_FEATURE_AMO32) != 0) << UX_OFFER_ATOMIC32 |
           ((widths & UX_FEATURE_AMO64) != 0) << UX_OFFER_ATOMIC64;
}

uint64_t ux_largest_message(const ux_iface_t *iface)
{
    if (iface->caps & UX_CAP_AM_BCOPY) {
        return iface->am.max_bcopy;
    }
    if (iface->caps & UX_CAP_AM_ZCOPY) {
        return iface->am.max_zcopy;
    }
    return iface->caps & UX_CAP_AM_SHORT ? iface->am.max_short : 0;
}

unsigned ux_address_version(const ux_address_t *address)
{
    return address->by_socket && !address->compact ? 0
                                                   : address->owner->release->wireup->wire_version;
}

static ux_address_entry_t describe(const ux_worker_t *worker, unsigned index, bool compact)
{
    const ux_resource_t *resource = &worker->resources[index];
    const ux_iface_t *iface = resource->iface;
    const ux_line_t latency = ux_wireup_latency(resource);
    const double bandwidth = ux_wireup_bandwidth(worker, resource);
    ux_address_entry_t entry = {
        .iface = iface,
        .resource = index,
        .md = resource->md,
        .priority = iface->priority,
        .offers = offers_of(iface, ux_set_has(worker->atomic, index)),
        .latency = ux_lossy_float(latency.fixed),
        .overhead = ux_lossy_float(iface->overhead),
        .bandwidth = ux_lossy_float(bandwidth),
        .seg_size = UINT32_MAX,
    };
    if (compact && !worker->unified) {
        entry.latency = ux_lossy_latency(ux_worker_latency(worker, latency));
        entry.overhead = ux_lossy_overhead(iface->overhead);
        entry.bandwidth = ux_lossy_bandwidth(bandwidth);
        entry.seg_size = (uint16_t)(ux_largest_message(iface) / SEG_SIZE_UNIT) * SEG_SIZE_UNIT;
    }
    return entry;
}

static ux_status_t check_fits(const ux_worker_t *worker, const ux_address_entry_t *entry,
                              bool compact, ux_error_t *error)
{
    const ux_iface_t *iface = entry->iface;
    if (iface->num_paths > MAX_PATHS) {
        return ux_fail(error, UX_FINDING,
                       "only up to %d paths are supported by address pack (%s/%s has %u)",
                       MAX_PATHS, iface->transport, iface->device, iface->num_paths);
    }
    if (!compact && (entry->md > worker->release->wireup->max_v1_md ||
                     iface->device_addr_size > V1_MAX_DEVICE_ADDRESS ||
                     (iface->iface_addr_size > V1_MAX_IFACE_ADDRESS && !worker->unified))) {
        return ux_fail(error, UX_FINDING,
                       "%s/%s does not fit in a version 1 worker address: set "
                       "UCX_ADDRESS_VERSION=v2",
                       iface->transport, iface->device);
    }
    return UX_OK;
}

/* Those of these resources that share a header with the first: same domain, same device. */
static ux_set_t first_group(const ux_worker_t *worker, ux_set_t resources)
{
    const ux_resource_t *first = &worker->resources[ux_set_first(resources)];
    ux_set_t group = 0;
    UX_FOR_EACH_MEMBER (index, resources & worker->domains[first->md].resources) {
        if (worker->resources[index].device == first->device) {
            group |= ux_set_of(index);
        }
    }
    return group;
}

const ux_iface_t *ux_address_port(const ux_worker_t *worker, ux_set_t resources, unsigned index)
{
    const ux_resource_t *own = &worker->resources[index], *last = own;
    UX_FOR_EACH_MEMBER (other, resources & worker->domains[own->md].resources) {
        last = worker->resources[other].device == own->device ? &worker->resources[other] : last;
    }
    return last->iface;
}

/* The two ports of an adapter share a header, so the reader takes both to be the last one. */
static const ux_iface_t *at_address_of(ux_arena_t *arena, const ux_iface_t *iface,
                                       const ux_iface_t *last)
{
    if (iface->device == last->device || strcmp(iface->device, last->device) == 0) {
        return iface;
    }
    ux_iface_t *moved = ux_copy(arena, iface, sizeof(*iface));
    moved->device = last->device;
    moved->reach = last->reach;
    moved->reach.dialect = iface->reach.dialect;
    return moved;
}

/*
 * Fills in what the entries from `start` on take from their common header, which the last of them
 * writes. The reader counts headers with one system device as one device.
 */
static void share_header(ux_arena_t *arena, const ux_worker_t *worker, ux_address_entry_t *entries,
                         unsigned start, unsigned end, unsigned *device_count)
{
    const unsigned sys_dev = entries[end - 1].iface->sys_dev;
    unsigned paths = 1;
    for (unsigned i = start; i < end; i++) {
        const ux_iface_t *iface = entries[i].iface;
        if (worker->release->wireup->device_eps_have_paths || !(iface->caps & UX_CAP_DEVICE_EP)) {
            paths = UX_MAX(iface->num_paths, 1);
        }
    }
    unsigned twin = sys_dev == UX_NO_DEVICE ? start : 0;
    while (twin < start && entries[twin].sys_dev != sys_dev) {
        twin++;
    }
    const unsigned device = twin < start ? entries[twin].device : (*device_count)++;
    for (unsigned i = start; i < end; i++) {
        entries[i].iface = at_address_of(arena, entries[i].iface, entries[end - 1].iface);
        entries[i].device = device;
        entries[i].sys_dev = sys_dev;
        entries[i].paths = paths;
    }
}

ux_status_t ux_address_pack(ux_arena_t *arena, const ux_worker_t *worker, ux_set_t resources,
                            bool compact, const ux_address_t **address, ux_error_t *error)
{
    ux_set_t left = 0;
    UX_FOR_EACH_MEMBER (index, resources & worker->open) {
        const uint64_t caps = worker->resources[index].iface->caps;
        if (caps & (UX_CAP_CONNECT_TO_IFACE | UX_CAP_CONNECT_TO_EP)) {
            left |= ux_set_of(index);
        }
    }

    ux_address_entry_t *entries = ux_alloc_uninit(arena, ux_set_count(left) * sizeof(*entries));
    unsigned count = 0, device_count = 0;
    while (left != 0) {
        const ux_set_t group = first_group(worker, left);
        const unsigned start = count;
        UX_FOR_EACH_MEMBER (index, group) {
            entries[count] = describe(worker, index, compact);
            UX_TRY(check_fits(worker, &entries[count++], compact, error));
        }
        share_header(arena, worker, entries, start, count, &device_count);
        left &= ~group;
    }

    const ux_address_t packed = {worker, compact, entries, count, false};
    *address = ux_copy(arena, &packed, sizeof(packed));
    return UX_OK;
}

/* Version 2 has a second byte for a number that fills the bits of the first. */
static unsigned number_size(const ux_address_t *address, uint64_t number, unsigned most)
{
    return address->compact && number >= most ? 2 : 1;
}

static uint64_t header_size(const ux_address_t *address, const ux_address_entry_t *last)
{
    const uint64_t length = last->iface->device_addr_size;
    return number_size(address, last->md, V1_MAX_DEVICE_ADDRESS) +
           number_size(address, length, V1_MAX_DEVICE_ADDRESS) + length + (last->paths > 1) +
           (last->sys_dev != UX_NO_DEVICE);
}

uint64_t ux_address_size(const ux_address_t *address)
{
    enum {
        V1_FRAME = 11, /* the version, the worker's id, and the release */
        V2_FRAME = 10,
        NAME_CHECKSUM = 2,
        UNIFIED_FIGURES = 5,
        COMPACT_FIGURES = 9, /* these two have the index of the resource */
        FULL_FIGURES = 17
    };
    const ux_worker_t *worker = address->owner;
    const ux_address_entry_t *end = address->entries + address->entry_count;
    uint64_t size = address->compact ? V2_FRAME : V1_FRAME;
    for (const ux_address_entry_t *entry = address->entries; entry < end; entry++) {
        const uint64_t length = entry->iface->iface_addr_size;
        size += NAME_CHECKSUM + length +
                (worker->unified ? UNIFIED_FIGURES
                                 : number_size(address, length, V1_MAX_IFACE_ADDRESS) +
                                       (address->compact ? COMPACT_FIGURES : FULL_FIGURES));
        if (entry + 1 == end || entry[1].md != entry->md ||
            worker->resources[entry[1].resource].device !=
                worker->resources[entry->resource].device) {
            size += header_size(address, entry);
        }
    }
    return size;
}

/* A unified address holds only an index and a latency. The reader looks up the rest in itself. */
static ux_status_t read_unified(const ux_worker_t *reader, const ux_worker_t *writer,
                                ux_address_entry_t *entry, ux_error_t *error)
{
    const unsigned index = entry->resource & UNIFIED_INDEX_MASK;
    if (!ux_set_has(reader->open, index) ||
        strcmp(reader->resources[index].iface->transport, entry->iface->transport) != 0) {
        return ux_fail(error, UX_FINDING,
                       "failed to unpack address: UCX_UNIFIED_MODE=y needs the same resources on "
                       "both sides, and resource[%u] is %s/%s on only one",
                       entry->resource, entry->iface->transport, entry->iface->device);
    }
    const ux_resource_t *own = &reader->resources[index];
    if (own->iface->iface_addr_size != entry->iface->iface_addr_size) {
        return ux_fail(error, UX_BAD_INPUT,
                       "UCX_UNIFIED_MODE=y is not modelled here: the address of %s/%s has another "
                       "length at the peer, as when only one process has a PID namespace of its "
                       "own. UCX then misreads the rest, and may or may not connect",
                       entry->iface->transport, entry->iface->device);
    }
    entry->offers = offers_of(own->iface, ux_set_has(writer->atomic, entry->resource));
    entry->priority = own->iface->priority;
    entry->overhead = own->iface->overhead;
    entry->bandwidth = ux_worker_bandwidth(reader, own->bandwidth);
    entry->seg_size = own->iface->am.max_bcopy;
    return UX_OK;
}

static ux_status_t check_bandwidths(const ux_address_t *address, ux_error_t *error)
{
    for (unsigned i = 0; i < address->entry_count; i++) {
        const ux_address_entry_t *entry = &address->entries[i];
        if (entry->bandwidth <= 0) {
            return ux_fail(error, UX_FINDING,
                           "failed to unpack address, invalid bandwidth %.2f (of %s/%s)",
                           entry->bandwidth, entry->iface->transport, entry->iface->device);
        }
    }
    return UX_OK;
}

ux_status_t ux_address_unpack(ux_arena_t *arena, const ux_worker_t *reader,
                              const ux_address_t *packed, const ux_address_t **address,
                              ux_error_t *error)
{
    if (reader->unified != packed->owner->unified) {
        return ux_fail(error, UX_FINDING,
                       "failed to unpack address: only one side has UCX_UNIFIED_MODE=y");
    }
    if (!reader->unified) {
        UX_TRY(check_bandwidths(packed, error));
        *address = packed;
        return UX_OK;
    }

    ux_address_entry_t *entries =
        ux_copy(arena, packed->entries, packed->entry_count * sizeof(*entries));
    for (unsigned i = 0; i < packed->entry_count; i++) {
        UX_TRY(read_unified(reader, packed->owner, &entries[i], error));
    }
    ux_address_t *read = ux_copy(arena, packed, sizeof(*packed));
    read->entries = entries;
    *address = read;
    return UX_OK;
}
