#include "policies/warnings/cuda.h"

#include "engine/base/each.h"
#include "engine/lanes/endpoint.h"
#include "engine/machine/apart.h"
#include "policies/releases/gpu.h"
#include "policies/transports/gpu.h"

/* One of the two processes, and the part that its `cuda` buffers play in the tables. */
typedef struct party {
    const ux_process_t *process, *other;
    const ux_side_t *side;
    bool holds;  /* it has such a buffer */
    bool mapped; /* the other process may map one through cuda_ipc */
} party_t;

static bool uses_ipc(const ux_table_t *table)
{
    bool found = false;
    for (size_t i = 0; i < table->range_count; i++) {
        found |= ux_row_lanes_use(&table->ranges[i].lanes, "cuda_ipc");
    }
    return found;
}

static void find_parts(const ux_tables_t *tables, party_t *local, party_t *remote)
{
    UX_FOR_EACH (table, tables->tables, tables->table_count) {
        const ux_query_t *query = &table->query;
        const bool own = query->mem == UX_MEM_CUDA && query->datatype != UX_DATATYPE_GENERIC;
        const bool far = ux_query_peer_mem(query) == UX_MEM_CUDA && !query->remote_allocated;
        local->holds |= own || (ux_op_has_reply(query->op) && query->reply_mem == UX_MEM_CUDA);
        remote->holds |= far;
        /* The receiver of a message may read it, or have it written. */
        local->mapped |= own && uses_ipc(table) && !ux_op_has_remote_key(query->op);
        remote->mapped |= far && uses_ipc(table);
    }
}

static const char *lost_hooks(ux_arena_t *arena, const party_t *party)
{
    const ux_process_t *process = party->process;
    if (!ux_may_lose_hooks(process) || !party->side->worker->rcache) {
        return NULL;
    }
    const bool required = ux_setting_ternary(party->side->settings, "RCACHE_ENABLE") == UX_YES;
    return ux_format(arena,
                     "UCX %s is not repeatable with a recent CUDA driver: a few starts in a "
                     "hundred lose the registration cache, %s; --cuda-hooks lost predicts those",
                     process->release->version,
                     required ? "and fail under UCX_RCACHE_ENABLE=y" : "which moves thresholds");
}

static const char *mistaken_type(ux_arena_t *arena, const party_t *party)
{
    const ux_process_t *process = party->process;
    const ux_settings_t *settings = party->side->settings;
    if (!party->holds || ux_worker_overlooks(party->side->worker, UX_MEM_CUDA) ||
        ux_allocation_facts(process->allocation, UX_MEM_CUDA).call != UX_CALL_VMM) {
        return NULL;
    }
    if (ux_cuda_detected_type(process, settings) == UX_MEM_HOST) {
        return ux_format(arena,
                         "this build of UCX %s takes VMM memory on the host for ordinary host "
                         "memory; a transfer will crash unless the CPU was granted access to it",
                         process->release->version);
    }
    if (ux_allocation_facts(process->allocation, UX_MEM_CUDA).on_host) {
        return process->gpu == 0 || process->own_gpu_only
                   ? NULL
                   : "UCX takes VMM memory in NUMA node N for GPU N's, and these tables are for "
                     "node 0; it may fail with \"No such device\" in a process that has no context "
                     "on that GPU";
    }
    const bool type_cache =
        party->side->uct->memory_hooks && ux_setting_ternary(settings, "MEMTYPE_CACHE") != UX_NO;
    return type_cache && !process->release->gpu->hooks_vmm
               ? ux_format(arena,
                           "UCX %s notices VMM memory only at addresses that the driver or the "
                           "program reserved before UCX started, and takes other VMM memory for "
                           "the host's; UCX_MEMTYPE_CACHE=n makes these tables hold for all of it",
                           process->release->version)
               : NULL;
}

/* Models uct_cuda_ipc_mem_add_reg, whose key covers only the allocation at a buffer's start. */
static const char *several_pieces(ux_arena_t *arena, const party_t *party, ux_peer_t peer)
{
    const ux_process_t *process = party->process;
    const ux_allocation_facts_t facts = ux_allocation_facts(process->allocation, UX_MEM_CUDA);
    if (!party->mapped || peer == UX_PEER_SELF || facts.call != UX_CALL_VMM ||
        facts.piece == UX_SIZE_INF ||
        ux_cuda_ipc_obstacle(process, party->other, peer, process->allocation) != NULL) {
        return NULL;
    }
    return ux_format(arena,
                     "a transfer over cuda_ipc fails if its buffer spans several VMM allocations, "
                     "since only the first is mapped%s",
                     facts.piece == 0
                         ? ""
                         : ux_format(arena, "; this allocator makes one for each %ju MiB",
                                     (uintmax_t)(facts.piece / UX_MIB)));
}

static const char *unseen_gpu(const party_t *party, const ux_scenario_t *scenario)
{
    const ux_process_t *process = party->process;
    if (!party->holds || scenario->peer != UX_PEER_INTRA || !party->other->own_gpu_only ||
        process->gpu == party->other->gpu ||
        ux_find_iface(party->side->uct, "cuda_ipc", "cuda") == NULL) {
        return NULL;
    }
    return ux_scenario_apart(scenario) & UX_APART_GPUS
               ? "unconfirmed on hardware: cuda_ipc is taken not to map a GPU that is absent from "
                 "the container, except by a fabric handle"
               : "unconfirmed on hardware: cuda_ipc is taken to map a GPU that "
                 "CUDA_VISIBLE_DEVICES hides, as CUDA's documentation says; for one that is absent "
                 "from the container, give --apart gpus";
}

static void find_parties(const ux_scenario_t *scenario, const ux_prediction_t *prediction,
                         party_t parties[2])
{
    const ux_process_t *local = &scenario->local;
    const ux_process_t *remote = scenario->peer == UX_PEER_SELF ? local : &scenario->remote;
    parties[0] = (party_t){local, remote, .side = &prediction->local};
    parties[1] = (party_t){remote, local, .side = &prediction->remote};
    find_parts(&prediction->tables, &parties[0], &parties[1]);
}

const char *ux_spanning_hazard(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_prediction_t *prediction)
{
    party_t parties[2];
    const char *text = NULL;
    find_parties(scenario, prediction, parties);
    for (size_t i = 0; i < UX_COUNT(parties) && text == NULL; i++) {
        if (ux_allocation_facts(parties[i].process->allocation, UX_MEM_CUDA).piece != 0) {
            text = several_pieces(arena, &parties[i], scenario->peer);
        }
    }
    return text;
}

const char *ux_overruled_guess(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_range_t *row)
{
    if (!row->estimate || !ux_row_lanes_use(&row->lanes, "cuda_ipc")) {
        return NULL;
    }
    const ux_process_t *local = &scenario->local;
    const ux_process_t *peer = scenario->peer == UX_PEER_SELF ? local : &scenario->remote;
    const char *obstacle = ux_cuda_ipc_obstacle(local, peer, scenario->peer, local->allocation);
    return obstacle == NULL
               ? NULL
               : ux_format(arena,
                           "UCX guesses cuda_ipc, but the peer will not use it, since %s; the "
                           "peer's rndv_recv table has its real choice",
                           obstacle);
}

const char *ux_overruled_table(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_table_t *table, unsigned skipped_traits)
{
    const char *text = NULL;
    UX_FOR_EACH (row, table->ranges, table->range_count) {
        if (text == NULL && !(row->traits & skipped_traits)) {
            text = ux_overruled_guess(arena, scenario, row);
        }
    }
    return text;
}

const char *ux_overruled_send(ux_arena_t *arena, const ux_scenario_t *scenario,
                              const ux_table_t *table)
{
    /* A staged row hides nothing: it is slow already, and may offer a fragment instead. */
    return table->query.op != UX_OP_RNDV_RECV
               ? ux_overruled_table(arena, scenario, table, UX_TRAIT_STAGED)
               : NULL;
}

void ux_add_cuda_caveats(ux_arena_t *arena, const ux_scenario_t *scenario,
                         const ux_prediction_t *prediction, ux_strings_t *caveats)
{
    party_t parties[2];
    find_parties(scenario, prediction, parties);
    for (const party_t *party = parties; party < parties + UX_COUNT(parties); party++) {
        const char *const texts[] = {lost_hooks(arena, party), mistaken_type(arena, party),
                                     several_pieces(arena, party, scenario->peer),
                                     unseen_gpu(party, scenario)};
        for (size_t i = 0; i < UX_COUNT(texts); i++) {
            if (texts[i] != NULL) {
                ux_strings_add_once(arena, caveats, texts[i]);
            }
        }
    }
    UX_FOR_EACH (table, prediction->tables.tables, prediction->tables.table_count) {
        const char *text = ux_overruled_send(arena, scenario, table);
        if (text != NULL) {
            ux_strings_add_once(arena, caveats, text);
        }
    }
}
