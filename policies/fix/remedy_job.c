/* What can change about a job beside its settings, short of other operations, memory or hardware.
 */
#include "engine/base/each.h"
#include "policies/fix/remedy.h"

#include "engine/base/text.h"
#include "policies/checks/scope.h"
#include "policies/releases/releases.h"

typedef struct offerer {
    ux_arena_t *arena;
    const ux_plan_case_t *item;
    ux_remedies_t *remedies;
    ux_whom_t whom;
} offerer_t;

static void offer(const offerer_t *offerer, bool applies, ux_remedy_t remedy)
{
    if (applies) {
        remedy.whom = offerer->whom;
        remedy.name = offerer->whom == UX_WHOM_PEER
                          ? ux_format(offerer->arena, "remote-%s", remedy.name)
                          : remedy.name;
        ux_remedies_add(offerer->arena, offerer->remedies, remedy);
    }
}

static const char *sharing_text(ux_arena_t *arena, unsigned shared)
{
    static const char *const things[] = {
        "the IPC namespace (hostIPC, --ipc=host)", "the PID namespace (hostPID, --pid=host)",
        "the network namespace (hostNetwork, --network=host)", "their GPUs (--gpus=all)", NULL};
    return ux_format(arena, "let the containers share %s",
                     ux_names_text(arena, things, shared, " and "));
}

/* Every part of what the two processes have apart, the smallest first. */
static void offer_sharing(const offerer_t *offerer, unsigned apart)
{
    for (int count = 1; count <= __builtin_popcount(apart); count++) {
        for (unsigned shared = 1; shared <= apart; shared++) {
            const char *left = shared != apart ? ux_names_text(offerer->arena, ux_apart_names,
                                                               apart & ~shared, ",")
                                               : "none";
            offer(offerer, ux_has_all(apart, shared) && __builtin_popcount(shared) == count,
                  (ux_remedy_t){UX_REMEDY_DEPLOYMENT, "apart", left,
                                sharing_text(offerer->arena, shared), .steps = shared});
        }
    }
}

static void offer_visibility(const offerer_t *offerer, const ux_process_t *process)
{
    const ux_spec_t *spec = offerer->item->spec;
    const ux_terms_t stated =
        offerer->whom == UX_WHOM_PEER ? spec->remote_visible_gpus : spec->visible_gpus;
    offer(offerer, process->own_gpu_only && ux_number_or(stated, 0) != 0,
          (ux_remedy_t){UX_REMEDY_DEPLOYMENT, "visible-gpus", "all",
                        .purpose = "let the process see all GPUs (CUDA_VISIBLE_DEVICES)"});
}

static void offer_adapters(const offerer_t *offerer, const ux_process_t *process)
{
    const ux_spec_t *spec = offerer->item->spec;
    const bool of_peer = process == &offerer->item->scenario.remote;
    offer(offerer, ux_number_or(of_peer ? spec->remote_visible_nics : spec->visible_nics, 0) != 0,
          (ux_remedy_t){UX_REMEDY_DEPLOYMENT, "visible-nics", "all",
                        .purpose = "give the container the RDMA adapters (/dev/infiniband)"});
}

static void offer_allocations(const offerer_t *offerer, const ux_process_t *process)
{
    const ux_allocation_t allocation = process->allocation;
    const ux_allocation_facts_t facts = ux_allocation_facts(allocation, UX_MEM_CUDA);
    const bool expandable = allocation == UX_ALLOCATION_TORCH_EXPANDABLE;
    const bool torch = expandable || allocation == UX_ALLOCATION_TORCH_ASYNC;
    const struct {
        bool applies;
        ux_remedy_kind_t kind;
        const char *value, *purpose;
    } rows[] = {
        {torch, UX_REMEDY_DEPLOYMENT, "torch",
         expandable ? "turn off PyTorch's expandable segments (expandable_segments:False)"
                    : "use PyTorch's own allocator (backend:native)"},
        {facts.call == UX_CALL_VMM && facts.handle == UX_HANDLE_NONE, UX_REMEDY_CALLER, "vmm-posix",
         "allocate GPU memory with a POSIX descriptor handle"},
        {facts.call != UX_CALL_MALLOC && !torch, UX_REMEDY_CALLER, "plain",
         "allocate GPU memory with cudaMalloc"},
    };
    const bool cuda = ux_asks_of_cuda(&offerer->item->scenario);
    for (size_t i = 0; i < UX_COUNT(rows); i++) {
        offer(offerer, cuda && rows[i].applies,
              (ux_remedy_t){rows[i].kind, "allocation", rows[i].value, .purpose = rows[i].purpose});
    }
    offer(offerer, cuda && allocation != UX_ALLOCATION_VMM_FABRIC,
          (ux_remedy_t){UX_REMEDY_CALLER, "allocation", "vmm-fabric",
                        "allocate GPU memory with a fabric handle", .force = UX_FORCE_STEERS});
}

static void offer_release(const offerer_t *offerer, unsigned now, unsigned other)
{
    const char *version = ux_releases[other].version;
    const bool later = other > now;
    offer(offerer, true,
          (ux_remedy_t){
              UX_REMEDY_RELEASE, "ucx", version,
              ux_format(offerer->arena, "%s to UCX %s", later ? "upgrade" : "go back", version),
              later ? UX_FORCE_FREES : UX_FORCE_STEERS,
              .steps = UX_BIT(UX_MAX(now, other)) - UX_BIT(UX_MIN(now, other))});
}

/* Nearest first. A snapshot is no release. */
static void offer_releases(const offerer_t *offerer, const ux_process_t *process)
{
    const unsigned now = (unsigned)(process->release - ux_releases);
    for (unsigned later = now + 1; later < ux_released_count(); later++) {
        offer_release(offerer, now, later);
    }
    for (unsigned earlier = now; earlier-- > 0;) {
        offer_release(offerer, now, earlier);
    }
}

/* An option changes both processes, unless the peer has a value of its own. */
static void offer_by_side(offerer_t offerer, ux_terms_t peers_own,
                          void (*offer_for)(const offerer_t *offerer, const ux_process_t *process))
{
    offerer.whom = peers_own.count > 0 ? UX_WHOM_LOCAL : UX_WHOM_BOTH;
    offer_for(&offerer, &offerer.item->scenario.local);
    if (peers_own.count > 0) {
        offerer.whom = UX_WHOM_PEER;
        offer_for(&offerer, &offerer.item->scenario.remote);
    }
}

static void offer_calls(const offerer_t *offerer, const ux_scenario_t *scenario)
{
    bool flagged = false, registered = false;
    UX_FOR_EACH (query, scenario->queries, scenario->query_count) {
        flagged |= query->flags != 0;
        registered |= ux_op_has_remote_key(query->op) && !query->remote_allocated &&
                      query->remote_mem == UX_MEM_HOST;
    }
    offer(offerer, scenario->err_mode != UX_ERR_MODE_NONE,
          (ux_remedy_t){UX_REMEDY_CALLER, "err-mode", "none",
                        .purpose = "create endpoints without peer error handling"});
    offer(offerer, flagged,
          (ux_remedy_t){UX_REMEDY_CALLER, "flags", "none",
                        .purpose = "pass no flags to the operations"});
    offer(offerer, registered,
          (ux_remedy_t){UX_REMEDY_CALLER, "remote-allocated",
                        .purpose = "let ucp_mem_map allocate the remote memory"});
}

void ux_remedies_of_job(ux_arena_t *arena, const ux_plan_case_t *item, ux_remedies_t *remedies)
{
    const offerer_t offerer = {arena, item, remedies, UX_WHOM_BOTH};
    ux_scenario_t newest = item->scenario;
    if (newest.local.release < ux_release_newest()) {
        newest.local.release = newest.remote.release = ux_release_newest();
        ux_remedies_gather(arena, &newest, item->rule, remedies);
    }
    offer_sharing(&offerer, item->scenario.remote.apart);
    offer_by_side(offerer, item->spec->remote_visible_gpus, offer_visibility);
    offer_by_side(offerer, item->spec->remote_visible_nics, offer_adapters);
    offer_calls(&offerer, &item->scenario);
    offer_by_side(offerer, item->spec->remote_allocation, offer_allocations);
    offer_by_side(offerer, item->spec->remote_ucx, offer_releases);
}
