#include "policies/warnings/hazards.h"

#include "engine/base/each.h"
#include "engine/candidates/candidate.h"
#include "engine/lanes/endpoint.h"
#include "engine/resources/profile.h"
#include "engine/selection/traits.h"
#include "engine/settings/settings.h"
#include "policies/releases/host.h"
#include "policies/warnings/atomics.h"
#include "policies/warnings/strays.h"
#include "policies/words/tables.h"

#include <string.h>

enum {
    HEADER_ROOM = 256 /* more than any of UCP's own headers takes */
};

static void note_copiers(ux_arena_t *arena, const ux_worker_t *worker, uint64_t types,
                         const char *who, ux_strings_t *hazards)
{
    UX_FOR_EACH_BIT (type, types) {
        const ux_endpoint_t *copier = worker->copy_endpoints[type];
        if (copier == NULL) {
            continue;
        }
        const unsigned lane = copier->first_lane[UX_ROLE_RMA];
        const ux_resource_t *resource = lane != UX_NO_INDEX ? copier->lanes[lane].resource : NULL;
        if (copier->first_lane[UX_ROLE_RMA_BW] == UX_NO_INDEX) {
            ux_strings_addf(arena, hazards,
                            "no transport qualifies to stage %s memory, and %s does not notice: "
                            "it names the wrong one, and may crash",
                            ux_mem_type_names[type], who);
        }
        if (!worker->release->wireup->fragments_need_no_domain &&
            worker->allocators[UX_MEM_HOST].md == UX_NO_INDEX) {
            ux_strings_addf(
                arena, hazards,
                "%s allocates no shared memory, and so reads past its memory domains "
                "when it plans to stage %s memory; it may abort, which sysv in UCX_TLS avoids",
                who, ux_mem_type_names[type]);
        }
        if (resource != NULL && !worker->rcache && worker->release->wireup->copy_assumes_rcache &&
            (resource->md_attr->flags & UX_MD_NEED_RKEY) &&
            (worker->cache_mds[type] & UX_BIT(resource->md))) {
            ux_strings_addf(arena, hazards,
                            "%s has no registration cache, and crashes when it copies %s memory; "
                            "UCX_RCACHE_ENABLE=n avoids that",
                            who, ux_mem_type_names[type]);
        }
    }
}

ux_memory_use_t ux_memory_use(const ux_prediction_t *prediction)
{
    uint64_t own = 0, far = 0;
    for (size_t i = 0; i < prediction->tables.table_count; i++) {
        const ux_query_t *query = &prediction->tables.tables[i].query;
        own |= UX_BIT(query->mem) | UX_BIT(query->reply_mem);
        far |= UX_BIT(ux_query_peer_mem(query));
    }
    const bool alike = prediction->endpoint->remote == prediction->endpoint->worker;
    return (ux_memory_use_t){
        .local = own | (alike ? far : 0), .remote = alike ? 0 : far, .far = far};
}

/* Warns of the first row that has each peril. */
static void note_rows(ux_arena_t *arena, const ux_table_t *table, ux_strings_t *hazards)
{
    static const struct {
        unsigned peril;
        const char *fate;
    } fates[] = {
        {UX_PERIL_UNANSWERED,
         "starts a rendezvous that finds no protocol for its next step; UCX says \"cannot find "
         "remote protocol\", or hangs"},
        {UX_PERIL_KEYLESS,
         "can lead to a pipeline that copies to attached memory, in which UCX crashes"},
        {UX_PERIL_MISPLACED,
         "can stage through a fragment in GPU memory, on a transport that cannot reach it; the "
         "transfer then fails, which host fragments avoid"},
        {UX_PERIL_OVERTAKEN,
         "can stage through shared memory, but UCX_ALLOC_PRIO takes the fragment from huge pages; "
         "UCX then crashes, which a later place for thp avoids"},
        {UX_PERIL_UNPACKABLE,
         "offers a key that a build with a CUDA toolkit older than 12 cannot make for this "
         "allocation; UCX logs \"failed to pack remote key\" and copies the data through messages, "
         "which UCX_TLS=^cuda_ipc avoids"},
        {UX_PERIL_SHIFTED,
         "can write after a fence to an mlx5 adapter that lacks DEVX, or through Data Direct with "
         "relaxed ordering; the data then silently lands at the wrong address, which "
         "UCX_RNDV_PUT_FORCE_FLUSH=y avoids"},
        {UX_PERIL_REFUSED,
         "can read or write through an adapter that lacks that kind of RDMA, which resets the "
         "connection; leave that adapter out of UCX_NET_DEVICES"},
        {UX_PERIL_TRUNCATED,
         "offloads a rendezvous to a peer that numbers its memory domains differently; if no "
         "receive is posted yet, the key is cut short and the connection can be reset, which equal "
         "transports and devices on both sides avoid"},
        {UX_PERIL_MISTAKEN,
         "offloads a rendezvous; if no receive is posted yet, the peer can take GPU memory for "
         "host memory and read it through cma, which resets the connection; UCX_RC_TM_ENABLE=n or "
         "UCX_TLS=^cma avoids that"},
    };
    unsigned seen = 0;
    UX_FOR_EACH (row, table->ranges, table->range_count) {
        for (size_t i = 0; i < UX_COUNT(fates); i++) {
            if (row->perils & ~seen & fates[i].peril) {
                ux_strings_addf(arena, hazards, "%s from %ju bytes %s",
                                ux_query_text(arena, &table->query), (uintmax_t)row->min,
                                fates[i].fate);
            }
        }
        seen |= row->perils;
    }
}

/* Whether a table copies, through this transport, what with its headers could reach 64K. */
static bool copies_long_messages(const ux_tables_t *tables, const char *transport)
{
    UX_FOR_EACH (table, tables->tables, tables->table_count) {
        UX_FOR_EACH (row, table->ranges, table->range_count) {
            if (row->max > UINT16_MAX - HEADER_ROOM && !(row->traits & UX_TRAIT_ZERO_COPY) &&
                ux_row_lanes_use(&row->lanes, transport)) {
                return true;
            }
        }
    }
    return false;
}

static const char *segment_hazard(ux_arena_t *arena, const ux_prediction_t *prediction,
                                  const ux_lane_t *lane)
{
    const ux_endpoint_t *endpoint = prediction->endpoint;
    const ux_iface_t *iface = lane->resource->iface;
    const uint64_t sent = UX_MIN(iface->am.max_bcopy, lane->seg_size);
    /* The queue of posix, sysv and xpmem keeps the length of a message in 16 bits. */
    if (iface->device_type == UX_DEVICE_SHM && sent > UINT16_MAX &&
        copies_long_messages(&prediction->tables, iface->transport)) {
        return ux_format(arena,
                         "%s has segments of %ju bytes, but cuts short a message of 64K or more; "
                         "UCX then hangs or crashes",
                         iface->transport, (uintmax_t)sent);
    }
    /* TCP has a separate, larger size for receiving. */
    const uint64_t taken = ux_far_iface(endpoint, lane)->am.max_bcopy;
    if (iface->device_type == UX_DEVICE_NET && strcmp(iface->transport, "tcp") != 0 &&
        sent > taken) {
        return ux_format(arena,
                         "%s/%s sends segments of %ju bytes, but the peer takes at most %ju; with "
                         "UCX_ADDRESS_VERSION=v2 it would say so",
                         iface->transport, iface->device, (uintmax_t)sent, (uintmax_t)taken);
    }
    return NULL;
}

static void note_segments(ux_arena_t *arena, const ux_prediction_t *prediction,
                          ux_strings_t *hazards)
{
    const ux_endpoint_t *endpoint = prediction->endpoint;
    UX_FOR_EACH_BIT (lane, endpoint->role_lanes[UX_ROLE_AM] | endpoint->role_lanes[UX_ROLE_AM_BW]) {
        const char *hazard = segment_hazard(arena, prediction, &endpoint->lanes[lane]);
        if (hazard != NULL) {
            ux_strings_add(arena, hazards, hazard);
            return;
        }
    }
}

static void note_domains(ux_arena_t *arena, const ux_uct_t *uct, ux_strings_t *hazards)
{
    for (size_t i = 0; uct != NULL && i < uct->md_count; i++) {
        const ux_md_t *md = &uct->mds[i];
        if (md->hazard != NULL) {
            ux_strings_add_once(arena, hazards, ux_format(arena, "%s %s", md->name, md->hazard));
            return;
        }
    }
}

void ux_add_early_hazards(ux_arena_t *arena, const ux_prediction_t *prediction,
                          ux_strings_t *hazards)
{
    const ux_endpoint_t *endpoint = prediction->endpoint;
    note_domains(arena, prediction->local.uct, hazards);
    note_domains(arena, prediction->remote.uct, hazards);
    if (endpoint == NULL) {
        return;
    }
    UX_FOR_EACH (lane, endpoint->lanes, endpoint->lane_count) {
        const ux_iface_t *near = lane->resource->iface;
        if (near->hazard != NULL) {
            ux_strings_add_once(arena, hazards,
                                ux_format(arena, "%s %s", near->transport, near->hazard));
        }
    }
    ux_add_strays(arena, endpoint, hazards);
}

static const char *find_unpinned(ux_arena_t *arena, const ux_worker_t *worker, uint64_t types)
{
    UX_FOR_EACH_BIT (type, types) {
        const bool overlooked = ux_worker_overlooks(worker, type);
        for (unsigned i = 0; i < worker->domain_count; i++) {
            const ux_md_t *md = worker->domains[i].attr;
            if (!overlooked && (ux_worker_vain_mds(worker, type) & UX_BIT(i))) {
                return ux_format(arena,
                                 "%s claims %s memory because of UCX_IB_ODP_MEM_TYPES, and fails "
                                 "to register it; paging needs managed memory, and its type in "
                                 "UCX_REG_NONBLOCK_MEM_TYPES too",
                                 md->name, ux_mem_type_names[type]);
            }
            if ((overlooked ? md->unpinned_types : md->failing_types) & UX_BIT(type)) {
                return ux_format(arena,
                                 "%s cannot register %s memory %s, so mapping it or a zero-copy "
                                 "transfer can fail",
                                 md->name, ux_mem_type_names[type],
                                 overlooked ? "that UCX takes for host memory"
                                            : "of this allocation");
            }
        }
    }
    return NULL;
}

const char *ux_registration_hazard(ux_arena_t *arena, const ux_prediction_t *prediction)
{
    const ux_memory_use_t use = ux_memory_use(prediction);
    const char *hazard = find_unpinned(arena, prediction->endpoint->worker, use.local);
    return hazard != NULL ? hazard : find_unpinned(arena, prediction->endpoint->remote, use.remote);
}

static void note_late_wireup(ux_arena_t *arena, const ux_endpoint_t *endpoint,
                             ux_strings_t *hazards)
{
    bool rewires;
    ux_error_t failure;
    if (ux_endpoint_check_late_wireup(arena, endpoint, &rewires, &failure) != UX_OK) {
        ux_strings_addf(arena, hazards,
                        "the two sides choose different lanes, so an operation that needs a reply "
                        "can break the connection: %.*s",
                        (int)strcspn(failure.message, ":\n"), failure.message);
    } else if (rewires) {
        ux_strings_addf(arena, hazards,
                        "the two sides choose different lanes, and the first operation that needs "
                        "a reply can make one of them change; "
                        "these tables hold until then, and UCX may crash after it");
    }
}

static bool stages(const ux_tables_t *tables)
{
    bool found = false;
    for (size_t i = 0; i < tables->table_count; i++) {
        found |= ux_may_stage(tables->tables[i].selection);
    }
    return found;
}

/* Fragments are pinned for the GPU, and Linux pins no writable mapping of a file on a disk. */
static void note_fragment_files(ux_arena_t *arena, const ux_prediction_t *prediction,
                                const ux_worker_t *worker, ux_strings_t *hazards)
{
    const unsigned md = worker->allocators[UX_MEM_HOST].md;
    if (md == UX_NO_INDEX || worker->copy_endpoints[UX_MEM_CUDA] == NULL ||
        strcmp(worker->domains[md].attr->component, "posix") != 0) {
        return;
    }
    const char *folder = ux_setting_text(worker->settings, "POSIX_DIR");
    if (strncmp(folder, "/dev/shm", strlen("/dev/shm")) != 0 && stages(&prediction->tables)) {
        ux_strings_add_once(
            arena, hazards,
            ux_format(arena,
                      "staging takes its fragments from files in UCX_POSIX_DIR=%s; "
                      "unless that is a tmpfs, CUDA cannot pin them, and UCX aborts",
                      folder));
    }
}

/* An older peer packs keys for domains that have since stopped registering memory. */
static void note_old_keys(ux_arena_t *arena, const ux_endpoint_t *endpoint, ux_strings_t *hazards)
{
    if (endpoint->worker->release->host->dummy_registration ||
        !endpoint->remote->release->host->dummy_registration) {
        return;
    }
    UX_FOR_EACH_BIT (md, endpoint->reachable_mds) {
        const char *component = endpoint->remote->domains[md].attr->component;
        if (strcmp(component, "tcp") == 0 || strcmp(component, "cma") == 0) {
            ux_strings_add_once(arena, hazards,
                                ux_format(arena,
                                          "the peer's release packs a key for %s, which this one "
                                          "cannot unpack, so access to its host memory can fail",
                                          component));
        }
    }
}

void ux_add_hazards(ux_arena_t *arena, const ux_prediction_t *prediction, ux_strings_t *hazards)
{
    const ux_tables_t *tables = &prediction->tables;
    note_late_wireup(arena, prediction->endpoint, hazards);
    note_segments(arena, prediction, hazards);
    note_old_keys(arena, prediction->endpoint, hazards);
    ux_add_early_hazards(arena, prediction, hazards);
    ux_add_crossings(arena, prediction->endpoint, tables, hazards);
    const char *unpinned = ux_registration_hazard(arena, prediction);
    if (unpinned != NULL) {
        ux_strings_add(arena, hazards, unpinned);
    }
    const ux_memory_use_t use = ux_memory_use(prediction);
    note_copiers(arena, prediction->endpoint->worker, use.local, "UCX", hazards);
    note_copiers(arena, prediction->endpoint->remote, use.remote, "the peer", hazards);
    note_fragment_files(arena, prediction, prediction->endpoint->worker, hazards);
    note_fragment_files(arena, prediction, prediction->endpoint->remote, hazards);
    bool lacks_bus_id = false, overruns = false;
    for (size_t i = 0; i < tables->table_count; i++) {
        note_rows(arena, &tables->tables[i], hazards);
        ux_add_wrong_atomics(arena, &tables->tables[i], hazards);
        lacks_bus_id |= tables->tables[i].selection->lacks_bus_id;
        overruns |= tables->tables[i].selection->overruns;
    }
    if (overruns) {
        ux_strings_add(arena, hazards,
                       "an estimate here has more size ranges than this release has room for, so "
                       "UCX overwrites its own memory while it selects, and can crash; upgrade "
                       "to 1.18 or later, which has no such limit");
    }
    if (lacks_bus_id) {
        ux_strings_add(arena, hazards,
                       "UCX has to choose among equal devices of which one has "
                       "no PCI address, and UCX aborts at that; leave it out of UCX_NET_DEVICES");
    }
}
