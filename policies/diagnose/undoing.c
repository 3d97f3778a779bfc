#include "policies/diagnose/undoing.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "policies/diagnose/guesses.h"
#include "policies/diagnose/stand_in.h"
#include "policies/releases/releases.h"
#include "policies/spec/breadth.h"
#include "policies/spec/change.h"
#include "policies/spec/text.h"
#include "policies/words/title.h"

#include <string.h>

#define ENVIRONMENT_PROBE "env | grep -E 'UCX_|ALLOC_CONF|VISIBLE_DEVICES'"
#define TOPOLOGY_PROBE "nvidia-smi topo -m"
#define DEVICES_PROBE "ucx_info -vd | grep -E 'ersion|Transport|Device|memory types'"

typedef struct undoer {
    ux_arena_t *arena;
    const ux_spec_t *spec;
    const ux_query_t *query;
    const ux_scenario_t *scenario;
    ux_undoing_t *items;
    size_t count;
} undoer_t;

static ux_undoing_t *add(undoer_t *lister, ux_culprit_t culprit)
{
    ux_undoing_t *undoing = UX_APPEND(lister->arena, lister->items, lister->count);
    undoing->culprit = culprit;
    return undoing;
}

static void change(ux_arena_t *arena, ux_undoing_t *undoing, const char *name, const char *value)
{
    const ux_spec_field_t *field = ux_spec_field(name);
    ux_terms_t terms = {0};
    ux_terms_parse(arena, field, name, value, &terms, &(ux_error_t){0});
    ux_spec_put(&undoing->changes, field,
                ux_terms_join(arena, ux_spec_get(&undoing->changes, field), terms));
}

static void add_remedy(ux_arena_t *arena, ux_culprit_t *culprit, ux_remedy_t remedy)
{
    *UX_APPEND(arena, culprit->remedies.items, culprit->remedies.count) = remedy;
}

static void add_citation(ux_arena_t *arena, ux_culprit_t *culprit, const ux_citation_t *citation)
{
    ux_citation_t *citations = (ux_citation_t *)culprit->citations;
    *UX_APPEND(arena, citations, culprit->citation_count) = *citation;
    culprit->citations = citations;
}

/* Gives an option of the job its harmless value, on both sides. */
static ux_undoing_t *add_option(undoer_t *lister, ux_culprit_t culprit, const char *name,
                                const char *value)
{
    ux_arena_t *arena = lister->arena;
    ux_undoing_t *undoing = add(lister, culprit);
    const char *const names[] = {name, ux_format(arena, "remote-%s", name)};
    add_remedy(arena, &undoing->culprit, (ux_remedy_t){UX_REMEDY_DEPLOYMENT, name, .value = value});
    for (size_t side = 0; side < 2 && ux_spec_field(names[side]) != NULL; side++) {
        const ux_terms_t terms = ux_spec_get(lister->spec, ux_spec_field(names[side]));
        change(arena, undoing, names[side], value);
        UX_FOR_EACH (term, terms.items, terms.count) {
            undoing->culprit.guessed |= term->provenance == UX_ASSUMED && term->citation == NULL;
            if (term->citation != NULL) {
                add_citation(arena, &undoing->culprit, term->citation);
            }
        }
    }
    return undoing;
}

static const char *setting_text(ux_arena_t *arena, const ux_assignment_t *setting, bool guessed,
                                bool of_peer)
{
    const char *word = ux_format(arena, "%s=%s", setting->name, setting->value);
    return ux_format(arena, guessed ? "a setting such as %s%s" : "the setting %s%s", word,
                     of_peer ? " at the peer" : "");
}

static void add_setting(undoer_t *lister, const ux_assignment_t *setting, bool of_peer)
{
    ux_arena_t *arena = lister->arena;
    const bool guessed = setting->place != NULL && strcmp(setting->place, UX_GUESSED) == 0;
    ux_undoing_t *undoing = NULL;
    UX_FOR_EACH (known, lister->items, lister->count) {
        undoing = strcmp(known->culprit.key, setting->name) == 0 ? known : undoing;
    }
    if (undoing == NULL) {
        undoing = add(lister,
                      (ux_culprit_t){setting->name, setting_text(arena, setting, guessed, of_peer),
                                     ux_format(arena, "Remove the setting %s.", setting->name),
                                     ENVIRONMENT_PROBE,
                                     .sign = ux_format(arena, "%s is set", setting->name),
                                     .guessed = guessed});
        change(arena, undoing, "unset", setting->name);
        if (guessed && strcmp(setting->value, UX_NO_GPU_TRANSPORTS) == 0) {
            undoing->culprit = (ux_culprit_t){
                setting->name,
                "this process has no GPU transport: it sees no GPU, or its UCX_TLS or its build of "
                "UCX leaves them out",
                "Let this process see a GPU, with a UCX that has the GPU's transports.",
                DEVICES_PROBE,
                "one side lists no cuda_copy or rocm_copy",
                .guessed = true};
            return;
        }
        add_remedy(arena, &undoing->culprit,
                   (ux_remedy_t){UX_REMEDY_UNSET, setting->name,
                                 .whom = of_peer ? UX_WHOM_PEER : UX_WHOM_LOCAL});
    } else if (of_peer && undoing->culprit.remedies.count > 0 &&
               undoing->culprit.remedies.items->whom == UX_WHOM_LOCAL) {
        undoing->culprit.remedies.items->whom = UX_WHOM_BOTH;
    }
    ux_citation_t citation;
    if (ux_spec_cite_setting(arena, lister->spec, of_peer, setting, &citation)) {
        add_citation(arena, &undoing->culprit, &citation);
    }
}

static void add_settings(undoer_t *lister)
{
    for (unsigned of_peer = 0; of_peer < 2; of_peer++) {
        const ux_process_t *process =
            of_peer ? &lister->scenario->remote : &lister->scenario->local;
        /* Of several with one name, the last is in force. */
        for (size_t i = process->assignment_count;
             i-- > 0 && lister->count < UX_MOST_UNDOINGS / 2;) {
            const ux_assignment_t *setting = &process->assignments[i];
            if (setting->origin > UX_ORIGIN_DEFAULT && setting->origin != UX_ORIGIN_PRESET &&
                strcmp(setting->value, "all") != 0 && !ux_only_prints(setting->name)) {
                add_setting(lister, setting, of_peer);
            }
        }
    }
}

/* Without any UCX_NET_DEVICES, a far adapter can still take its share of a transfer. */
static void add_nearest_adapter(undoer_t *lister)
{
    ux_arena_t *arena = lister->arena;
    const ux_process_t *process = &lister->scenario->local;
    const ux_machine_t *machine = process->machine;
    const ux_nic_t *near = NULL;
    if (!ux_query_has_gpu_memory(lister->query) || process->gpu >= machine->gpu_count ||
        ux_assigned(process->assignments, process->assignment_count, "UCX_NET_DEVICES") == NULL) {
        return;
    }
    UX_FOR_EACH (nic, machine->nics, machine->nic_count) {
        const bool is_beside =
            ux_pci_span(&nic->pci, &machine->gpus[process->gpu].pci, NULL) == UX_PCI_BRIDGE;
        near = near == NULL && nic->active && is_beside ? nic : near;
    }
    if (near == NULL) {
        return;
    }
    const char *name = ux_format(arena, "%s:%u", near->name, near->port);
    ux_undoing_t *undoing = add(
        lister,
        (ux_culprit_t){"UCX_NET_DEVICES",
                       "UCX_NET_DEVICES leaves out the adapter that is beside the process's GPU",
                       "Give each process the adapter beside its own GPU.", TOPOLOGY_PROBE,
                       "the cell of the GPU and its adapter is not PIX or PXB",
                       .guessed = ux_last(lister->spec->machine)->provenance == UX_ASSUMED});
    ux_spec_add_setting(arena, &undoing->changes, "UCX_NET_DEVICES", name);
    if (!undoing->culprit.guessed) {
        add_remedy(arena, &undoing->culprit,
                   (ux_remedy_t){UX_REMEDY_SET, "UCX_NET_DEVICES", .value = name});
    }
}

static const char *apart_text(ux_arena_t *arena, unsigned apart)
{
    static const char *const names[] = {"the IPC namespace", "the PID namespace",
                                        "the network namespace", "the GPUs", NULL};
    const unsigned last = 1U << (31 - __builtin_clz(apart));
    return apart == last
               ? ux_names_text(arena, names, apart, "")
               : ux_format(arena, "%s and %s", ux_names_text(arena, names, apart & ~last, ", "),
                           ux_names_text(arena, names, last, ""));
}

void ux_undoing_share(ux_arena_t *arena, ux_undoing_t *undoing, unsigned shared)
{
    ux_culprit_t *culprit = &undoing->culprit;
    undoing->changes.apart = ux_term_number(arena, UX_GIVEN, undoing->apart & ~shared);
    culprit->text = ux_format(arena, "the two processes are in containers that do not share %s",
                              apart_text(arena, shared));
    culprit->advice =
        ux_format(arena, "Let the two containers share %s.", apart_text(arena, shared));
    culprit->remedies = (ux_remedies_t){0};
    culprit->citations = NULL;
    culprit->citation_count = 0;
    for (size_t i = 0; i < undoing->stated.count; i++) {
        const ux_term_t *term = &undoing->stated.items[i];
        if (term->citation != NULL && (term->number & shared)) {
            add_citation(arena, culprit, term->citation);
        }
    }
    add_remedy(arena, culprit, (ux_remedy_t){UX_REMEDY_DEPLOYMENT, "apart", .steps = shared});
}

static void add_deployment(undoer_t *lister)
{
    const ux_process_t *local = &lister->scenario->local, *remote = &lister->scenario->remote;
    if (remote->apart != 0) {
        ux_undoing_t *undoing = add_option(
            lister,
            (ux_culprit_t){"apart",
                           .probe = "readlink /proc/self/ns/ipc /proc/self/ns/pid; nvidia-smi -L",
                           .sign = "the two sides print different namespaces or GPUs"},
            "apart", "none");
        undoing->apart = remote->apart;
        undoing->stated = lister->spec->apart;
        ux_undoing_share(lister->arena, undoing, remote->apart);
    }
    if ((local->own_gpu_only || remote->own_gpu_only) && !local->sole_gpu) {
        add_option(lister,
                   (ux_culprit_t){"visible-gpus", "each process sees only its own GPU",
                                  "Let each process see every GPU, and choose its own by number.",
                                  ENVIRONMENT_PROBE, .sign = "CUDA_VISIBLE_DEVICES names one GPU"},
                   "visible-gpus", "all");
    }
    if (ux_number_or(lister->spec->visible_nics, 0) +
            ux_number_or(lister->spec->remote_visible_nics, 0) >
        0) {
        add_option(lister,
                   (ux_culprit_t){"nics",
                                  ux_number_or(lister->spec->visible_nics, 0) != 0
                                      ? "the container has no RDMA device"
                                      : "the peer has no RDMA device",
                                  "Give the container the node's RDMA devices.", DEVICES_PROBE,
                                  .sign = "no rc, dc or srd transport is listed"},
                   "visible-nics", "all");
    }
}

static void unmanage(ux_query_t *query)
{
    *query = ux_query_unmanaged(*query);
}

static void allocate(ux_query_t *query)
{
    query->remote_allocated = true;
}

static void add_memory(undoer_t *lister)
{
    const ux_query_t *query = lister->query;
    const ux_allocation_call_t calls[] = {
        ux_allocation_facts(lister->scenario->local.allocation, UX_MEM_CUDA).call,
        ux_allocation_facts(lister->scenario->remote.allocation, UX_MEM_CUDA).call};
    if (calls[0] != UX_CALL_MALLOC || calls[1] != UX_CALL_MALLOC) {
        const bool pool = calls[0] == UX_CALL_POOL || calls[1] == UX_CALL_POOL;
        add_option(lister,
                   (ux_culprit_t){
                       "allocation",
                       pool ? "the GPU memory comes from a stream-ordered pool "
                              "(cudaMallocAsync), which UCX takes for managed memory"
                            : "the GPU memory is VMM memory (cuMemCreate), as under "
                              "PyTorch's expandable_segments or JAX",
                       "Allocate the buffers that UCX moves with plain cudaMalloc, as "
                       "PyTorch does by default.",
                       ENVIRONMENT_PROBE,
                       .sign = "PYTORCH_CUDA_ALLOC_CONF is set, or the program has its own pool"},
                   "allocation", "plain");
    }
    if (query->mem == UX_MEM_CUDA_MANAGED || ux_query_peer_mem(query) == UX_MEM_CUDA_MANAGED) {
        ux_undoing_t *undoing =
            add(lister, (ux_culprit_t){"mem", "the buffers are managed memory (cudaMallocManaged)",
                                       "Allocate the buffers that UCX moves with plain cudaMalloc.",
                                       .probe = NULL});
        undoing->change_query = unmanage;
    }
    if (lister->scenario->peer == UX_PEER_INTRA && !ux_query_has_gpu_memory(query) &&
        ux_op_is_rma(query->op) && !query->remote_allocated) {
        add(lister,
            (ux_culprit_t){"remote-allocated",
                           "the peer registered memory of its own, which no shared-memory "
                           "transport can map",
                           .advice = "Let UCX allocate that memory, with UCP_MEM_MAP_ALLOCATE or "
                                     "MPI_Win_allocate."})
            ->change_query = allocate;
    }
}

static void add_fact(undoer_t *lister, ux_culprit_t culprit, const char *fact, const char *other)
{
    const ux_terms_t sets = lister->spec->set;
    const size_t named = strcspn(fact, "=");
    culprit.of_hardware = true;
    for (size_t i = 0; i < sets.count; i++) {
        const char *text = sets.items[i].text;
        const char *last = memrchr(fact, '.', named);
        culprit.guessed |= sets.items[i].provenance == UX_ASSUMED &&
                           memmem(text, strlen(text), last, (size_t)(fact + named - last)) != NULL;
    }
    ux_undoing_t *undoing = add(lister, culprit);
    for (unsigned of_peer = 0; of_peer < 1U + (lister->spec->remote_machine.count > 0); of_peer++) {
        change(lister->arena, undoing, of_peer ? "remote-set" : "set", fact);
        if (other != NULL) {
            change(lister->arena, undoing, of_peer ? "remote-set" : "set", other);
        }
    }
}

static void add_adapters(undoer_t *lister, const ux_machine_t *machine)
{
    const ux_culprit_t none = {"nics",
                               "the process has no working RDMA adapter: the node has none, its "
                               "port is down, or the container does not get it",
                               "Bring the RDMA port up, and give the process /dev/infiniband.",
                               DEVICES_PROBE,
                               .sign = "no rc, dc or srd transport is listed",
                               .of_hardware = true};
    bool active = false, direct = true;
    for (size_t i = 0; i < machine->nic_count; i++) {
        active |= machine->nics[i].active;
        direct &= machine->nics[i].gpudirect != 0;
    }
    if (machine->nic_count > 0 && !active) {
        add_fact(lister, none, "nics.*.active=true", NULL);
        add_remedy(lister->arena, &lister->items[lister->count - 1].culprit,
                   (ux_remedy_t){UX_REMEDY_DEPLOYMENT, "visible-nics", .value = "all"});
    } else if (!active && ux_number_or(lister->spec->visible_nics, 0) == 0) {
        add(lister, none)->changes.machine =
            ux_term_machine(lister->arena, UX_ASSUMED, ux_with_adapter(lister->arena, machine));
    }
    if (!direct && ux_query_has_gpu_memory(lister->query)) {
        add_fact(lister,
                 (ux_culprit_t){
                     "gpudirect",
                     "the adapter cannot register GPU memory, since GPUDirect RDMA is missing",
                     "Load the driver's peer memory module (nvidia_peermem), or use a "
                     "driver and kernel with dma-buf.",
                     DEVICES_PROBE, .sign = "the adapter's memory types have no GPU memory"},
                 "nics.*.gpudirect=peermem,dmabuf", NULL);
    }
}

static void add_node(undoer_t *lister)
{
    const ux_process_t *local = &lister->scenario->local, *remote = &lister->scenario->remote;
    const ux_machine_t *machine = local->machine;
    if (lister->scenario->peer != UX_PEER_INTRA) {
        return;
    }
    if (!machine->kernel.cma) {
        add_fact(lister,
                 (ux_culprit_t){"cma",
                                "the kernel forbids one process to read another's memory (CMA)",
                                "Set kernel.yama.ptrace_scope to 0 or 1, or give the container the "
                                "capability SYS_PTRACE.",
                                DEVICES_PROBE, .sign = "no cma transport is listed"},
                 "kernel.cma=true", NULL);
    }
    if (!ux_query_has_gpu_memory(lister->query) || remote->gpu >= machine->gpu_count) {
        return;
    }
    const ux_gpu_t *own = &machine->gpus[local->gpu], *other = &machine->gpus[remote->gpu];
    if (own->vendor == UX_GPU_NVIDIA && own->nvlinks == own->nvlinks_down) {
        add_fact(lister,
                 (ux_culprit_t){"nvlink",
                                "the GPUs have no NVLink, so UCX does not read through cuda_ipc",
                                "Run the pair on GPUs that NVLink joins.", TOPOLOGY_PROBE,
                                .sign = "the pair's cell is not NV#"},
                 "gpus.*.nvlinks=18", "gpus.*.nvlinks_down=0");
    }
    if (own != other && !ux_gpu_has_peer_access(own, local->gpu, other, remote->gpu)) {
        add_fact(lister,
                 (ux_culprit_t){"peer-access", "the two GPUs have no peer access",
                                "Run the pair on GPUs that have peer access.",
                                "nvidia-smi topo -p2p r", .sign = "the pair's cell is not OK"},
                 "gpus.*.island=0", "gpus.*.cut_off=");
    }
}

static void add_software(undoer_t *lister)
{
    ux_arena_t *arena = lister->arena;
    const ux_release_t *release = lister->scenario->local.release, *newest = ux_release_newest();
    if (lister->scenario->err_mode != UX_ERR_MODE_NONE) {
        add_option(
            lister,
            (ux_culprit_t){"err-mode",
                           "the application asks to be told of a peer's failure (error mode "
                           "peer), as NIXL and UCXX do, and that rules out some transports",
                           .advice = "Create the endpoints with UCP_ERR_HANDLING_MODE_NONE, if the "
                                     "application can do without."},
            "err-mode", "none");
    }
    if (release != newest) {
        add_option(
            lister,
            (ux_culprit_t){
                "ucx",
                ux_format(arena, "UCX %s has no faster protocol for this job", release->version),
                ux_format(arena, "Use UCX %s.", newest->version), DEVICES_PROBE,
                .sign = ux_format(arena, "the version is not %s", newest->version)},
            "ucx", newest->version);
    }
}

size_t ux_list_undoings(ux_arena_t *arena, const ux_job_table_t *job_table,
                        const ux_scenario_t *scenario, ux_undoing_t **undoings_p)
{
    undoer_t lister = {arena, &job_table->spec, &job_table->query, .scenario = scenario};
    add_settings(&lister);
    add_nearest_adapter(&lister);
    add_deployment(&lister);
    add_memory(&lister);
    add_node(&lister);
    add_adapters(&lister, scenario->local.machine);
    add_software(&lister);
    *undoings_p = lister.items;
    return lister.count;
}
