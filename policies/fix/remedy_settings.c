/* The settings worth trying. */
#include "policies/fix/remedy.h"

#include "engine/settings/resolved.h"
#include "policies/checks/pattern.h"
#include "policies/settings/gather.h"
#include "policies/transports/model.h"

#include <inttypes.h>
#include <string.h>

enum {
    GPU = 1 << 0, /* the machine must have one */
    NIC = 1 << 1,
    STEERS = 1 << 2,
    MISLEADS = 1 << 3,
    MAX_DEVICES = 16
};

static const struct usual {
    const char *name, *value, *purpose;
    unsigned marks;
} usuals[] = {
    {"CUDA_IPC_ENABLE_GET_ZCOPY", "on", "let cuda_ipc read without NVLink", GPU},
    {"MM_ERROR_HANDLING", "y", "let shared memory serve the peer error mode", 0},
    {"RNDV_PIPELINE_ERROR_HANDLING", "y", "allow pipelines in the peer error mode", GPU},
    {"CMA_MEMORY_INVALIDATE", "y", "let cma serve the peer error mode", 0},
    {"CUDA_IPC_ENABLE_MNNVL", "y", "use NVLink between nodes", GPU},
    {"IB_TX_INLINE_RESP", "0", "let RDMA read the smallest sizes with zero-copy", NIC},
    {"ROCM_COPY_DMABUF", "try", "register ROCm memory through dma-buf", GPU},
    {"RNDV_PIPELINE_SHM_ENABLE", "n", "do not stage through shared memory", GPU | STEERS},
    {"RMA_PPLN_ENABLE", "y", "let put and get use rendezvous pipelines", GPU | STEERS},
    {"RNDV_FRAG_MEM_TYPES", "host", "stage in host memory only", GPU | STEERS},
    {"RNDV_FRAG_MEM_TYPES", "cuda", "stage in GPU memory only", GPU | STEERS},
    {"RNDV_FRAG_MEM_TYPE", "cuda", "stage in GPU memory only", GPU | STEERS},

    {"MAX_RNDV_RAILS", "1", "keep each rendezvous on one lane", STEERS},
    {"MULTI_LANE_MAX_RATIO", "1", "stripe only over the fastest lanes", STEERS},
    {"PREFER_OFFLOAD", "n", "let emulation compete with RMA and atomics", STEERS},
    {"ATOMIC_MODE", "device", "run atomics on the NIC", NIC | STEERS},
    {"ATOMIC_MODE", "cpu", "run atomics on the CPU", STEERS},
    {"CMA_BW", "1000GBs", "overstate cma's bandwidth; UCX's estimates then mean nothing", MISLEADS},
};

/* Offered after the thresholds, which say plainly what a scheme with no lane does by accident. */
static const struct usual schemes[] = {
    {"RNDV_SCHEME", "get_zcopy", "make the receiver read", STEERS},
    {"RNDV_SCHEME", "put_zcopy", "make the sender write", STEERS},
    {"RNDV_SCHEME", "rkey_ptr", "make the receiver map the sender's memory", STEERS},
    {"RNDV_SCHEME", "get_ppln", "read through a pipeline", GPU | STEERS},
    {"RNDV_SCHEME", "put_ppln", "write through a pipeline", GPU | STEERS},
    {"RNDV_SCHEME", "am", "send rendezvous data as active messages", STEERS},
};

typedef struct gatherer {
    ux_arena_t *arena;
    const ux_scenario_t *scenario;
    const ux_settings_t *settings;
    ux_remedies_t *remedies;
    unsigned hardware;
    ux_whom_t whom;
} gatherer_t;

/* Whether the release knows the variable by this name, and not just as an older one. */
static bool is_current(const ux_settings_t *settings, const char *name)
{
    UX_FOR_EACH_SPELLING (spelling, settings->catalogue, name, strlen(name)) {
        if (!spelling->is_alias && (settings->catalogue->variables[spelling->variable].releases &
                                    settings->profile->release)) {
            return true;
        }
    }
    return false;
}

static void offer(const gatherer_t *gatherer, const struct usual *usual)
{
    if (ux_has_all(gatherer->hardware | STEERS | MISLEADS, usual->marks) &&
        is_current(gatherer->settings, usual->name)) {
        const char *name = ux_format(gatherer->arena, "UCX_%s", usual->name);
        ux_remedies_add(gatherer->arena, gatherer->remedies,
                        (ux_remedy_t){UX_REMEDY_SET, name, usual->value, usual->purpose,
                                      .force = usual->marks & MISLEADS ? UX_FORCE_MISLEADS
                                               : usual->marks & STEERS ? UX_FORCE_STEERS
                                                                       : UX_FORCE_FREES,
                                      .whom = gatherer->whom});
    }
}

bool ux_processes_differ_in(const ux_scenario_t *scenario, const char *variable)
{
    const ux_process_t *local = &scenario->local, *peer = &scenario->remote;
    const char *here = ux_assigned(local->assignments, local->assignment_count, variable);
    const char *there = ux_assigned(peer->assignments, peer->assignment_count, variable);
    return here != NULL && there != NULL ? strcmp(here, there) != 0 : here != there;
}

static void offer_undoing(const gatherer_t *gatherer)
{
    const ux_settings_t *settings = gatherer->settings;
    for (size_t at = 0; at < settings->reading_count; at++) {
        const ux_reading_t *reading = &settings->readings[at];
        const ux_assignment_t *set = reading->assignment;
        const ux_param_t *param = reading->variable->param;
        const bool users = set->origin >= UX_ORIGIN_ENVIRONMENT;
        const bool calibrates =
            !users && (param->type == UX_TYPE_BANDWIDTH || param->type == UX_TYPE_TIME ||
                       param->type == UX_TYPE_TICKS);
        if ((!reading->refused && (calibrates || !(param->affects & UX_AFFECTS_SELECTION))) ||
            (gatherer->whom != UX_WHOM_BOTH &&
             !ux_processes_differ_in(gatherer->scenario, set->name))) {
            continue;
        }
        const char *purpose = users ? "leave it at its default"
                              : set->origin == UX_ORIGIN_PRESET
                                  ? "restore UCX's default over the preset's"
                                  : "restore the default over ucx.conf";
        ux_remedies_add(gatherer->arena, gatherer->remedies,
                        (ux_remedy_t){users ? UX_REMEDY_UNSET : UX_REMEDY_SET, set->name,
                                      users ? NULL : reading->variable->default_text,
                                      .purpose = purpose, .whom = gatherer->whom});
    }
}

/* The list with one item more or, if it has the item, one less. NULL if nothing would be left. */
static const char *toggled(ux_arena_t *arena, const ux_list_t *list, const char *item)
{
    const char *text = "";
    bool found = false;
    for (size_t i = 0; i <= list->count; i++) {
        const bool last = i == list->count;
        const bool same = !last && strcmp(list->items[i], item) == 0;
        found |= same;
        if (last ? !found : !same) {
            text = ux_format(arena, "%s,%s", text, last ? item : list->items[i]);
        }
    }
    return *text == '\0'
               ? NULL
               : ux_format(arena, "%s%s", list->mode == UX_LIST_ALLOW ? "" : "^", text + 1);
}

/* Offers to let an item into a list that keeps it out, or the reverse. */
static void offer_toggle(const gatherer_t *gatherer, const char *name, const char *item, bool admit)
{
    ux_arena_t *arena = gatherer->arena;
    const ux_list_t list = ux_setting_list(arena, gatherer->settings, name);
    bool listed = false;
    for (size_t i = 0; i < list.count; i++) {
        listed |= strcmp(list.items[i], item) == 0;
    }
    const char *value = toggled(arena, &list, item);
    if (value != NULL && (listed == (list.mode == UX_LIST_ALLOW)) != admit) {
        const char *purpose = ux_format(arena, admit ? "allow %s too" : "leave out %s", item);
        offer(gatherer, &(struct usual){name, value, purpose, admit ? 0 : STEERS});
    }
}

static void offer_transports(const gatherer_t *gatherer)
{
    static const struct {
        const char *name;
        unsigned hardware;
    } families[] = {{"sm", 0},         {"self", 0},       {"cuda", GPU},      {"cuda_copy", GPU},
                    {"cuda_ipc", GPU}, {"gdr_copy", GPU}, {"rocm", GPU},      {"ib", NIC},
                    {"rc", NIC},       {"dc", NIC},       {"ud,ud:aux", NIC}, {"cma", 0},
                    {"tcp", 0}};
    const ux_list_t list = ux_setting_list(gatherer->arena, gatherer->settings, "TLS");
    for (size_t i = 0; i < list.count; i++) {
        offer_toggle(gatherer, "TLS", list.items[i], list.mode == UX_LIST_NEGATE);
    }
    for (size_t i = 0; i < UX_COUNT(families); i++) {
        if (ux_has_all(gatherer->hardware, families[i].hardware)) {
            offer_toggle(gatherer, "TLS", families[i].name, list.mode == UX_LIST_ALLOW);
        }
    }
}

static bool wants_rendezvous(const ux_policy_rule_t *rule)
{
    bool wanted = false;
    for (size_t i = 0; i < rule->required.protocols.count; i++) {
        wanted |= strstr(rule->required.protocols.items[i], "rndv") != NULL;
    }
    return wanted;
}

static void offer_thresholds(const gatherer_t *gatherer, const ux_policy_rule_t *rule,
                             uint64_t size)
{
    ux_arena_t *arena = gatherer->arena;
    const char *text = size == UX_SIZE_INF ? "inf"
                       : size > 0 && size % UX_KIB == 0
                           ? ux_format(arena, "%" PRIu64 "k", size / UX_KIB)
                           : ux_format(arena, "%" PRIu64, size);
    const bool inter = gatherer->scenario->peer == UX_PEER_INTER;
    const char *one_sided =
        ux_format(arena, "intra:%s,inter:%s", inter ? "auto" : text, inter ? text : "auto");
    const char *const rows[][3] = {
        {"RNDV_THRESH", text, "move the start of rendezvous"},
        {"RNDV_THRESH", one_sided, "move the start of rendezvous for one kind of peer"},
        {"ZCOPY_THRESH", text, "move the start of zero-copy"},
        {"BCOPY_THRESH", text, "move the start of buffered copies"},
    };
    /* The last gives a rendezvous only by starving the eager protocols; the first asks for one. */
    for (size_t i = 0; i < UX_COUNT(rows) - wants_rendezvous(rule); i++) {
        offer(gatherer, &(struct usual){rows[i][0], rows[i][1], rows[i][2], STEERS});
    }
}

/* A short message must fit one element of the shared-memory queue, together with its headers. */
static void offer_longer_shorts(const gatherer_t *gatherer, uint64_t size)
{
    const uint64_t line = 128; /* a whole number of cache lines on every CPU */
    if (size <= 8 * UX_KIB) {
        const char *text = ux_format(gatherer->arena, "%" PRIu64, (size / line + 2) * line);
        offer(gatherer, &(struct usual){"MM_FIFO_ELEM_SIZE", text,
                                        "let shared memory take longer short messages", STEERS});
    }
}

static void offer_rails(const gatherer_t *gatherer, uint64_t rails)
{
    static const char *const names[] = {"MAX_RNDV_RAILS", "MAX_RMA_RAILS", "MAX_EAGER_RAILS"};
    const char *count = ux_format(gatherer->arena, "%" PRIu64, rails);
    for (size_t i = 0; i < UX_COUNT(names) && rails > 0 && rails <= MAX_DEVICES; i++) {
        offer(gatherer, &(struct usual){names[i], count, "change the number of lanes", STEERS});
    }
    offer(gatherer,
          &(struct usual){"MULTI_LANE_MAX_RATIO", "100", "stripe over slower lanes too", STEERS});
}

/* Only newer releases can leave a device out, so this names the ones to keep. */
static void offer_devices(const gatherer_t *gatherer, const ux_list_t *globs, bool wanted)
{
    const ux_machine_t *machine = gatherer->scenario->local.machine;
    const char *kept = "";
    for (size_t i = 0; globs->count > 0 && i < machine->nic_count + machine->netdev_count; i++) {
        const char *name =
            i < machine->nic_count
                ? ux_format(gatherer->arena, "%s:%u", machine->nics[i].name, machine->nics[i].port)
                : machine->netdevs[i - machine->nic_count].name;
        if (ux_device_is_listed(gatherer->arena, globs, name) == wanted) {
            kept = ux_format(gatherer->arena, "%s,%s", kept, name);
        }
    }
    if (*kept != '\0') {
        offer(gatherer, &(struct usual){"NET_DEVICES", kept + 1, "use only these devices", STEERS});
    }
}

static void offer_for_rule(const gatherer_t *gatherer, const ux_policy_rule_t *rule)
{
    const ux_pattern_t *required = &rule->required, *forbidden = &rule->forbidden;
    const unsigned copies = UX_TRAIT_LOCAL_PROGRESS_COPY | UX_TRAIT_REMOTE_PROGRESS_COPY;
    offer(gatherer, &(struct usual){"MEMTYPE_COPY_ENABLE", "n",
                                    "remove every protocol that may copy GPU memory",
                                    GPU | (forbidden->traits & copies ? 0 : STEERS)});
    offer_thresholds(gatherer, rule, rule->scope.min);
    /* A threshold also forbids the sizes below it, so an earlier one may cost less. */
    offer_thresholds(gatherer, rule, UX_MIN(rule->scope.min, 8 * UX_KIB));
    offer_thresholds(gatherer, rule, rule->scope.max + (rule->scope.max != UX_SIZE_INF));
    /* It changes too much to be used for its side effects. */
    if (required->protocols.count + required->descriptions.count > 0) {
        offer(gatherer, &(struct usual){"RC_TM_ENABLE", "y", "let the NIC match tags", NIC});
        offer_longer_shorts(gatherer, rule->scope.max);
    }
    for (size_t i = 0; i < forbidden->protocols.count; i++) {
        offer_toggle(gatherer, "PROTOS", forbidden->protocols.items[i], false);
    }
    for (size_t i = 0; i < forbidden->transports.count; i++) {
        if (strpbrk(forbidden->transports.items[i], "*?[") == NULL) {
            offer_toggle(gatherer, "TLS", forbidden->transports.items[i], false);
        }
    }
    for (size_t i = 0; i < required->transports.count; i++) {
        if (strpbrk(required->transports.items[i], "*?[") == NULL) {
            offer_toggle(gatherer, "TLS", required->transports.items[i], true);
        }
    }
    offer_devices(gatherer, &required->devices, true);
    offer_devices(gatherer, &forbidden->devices, false);
    if (required->counts_rails) {
        offer_rails(gatherer, required->min_rails);
        offer_rails(gatherer, required->max_rails);
    }
    if (forbidden->counts_rails) {
        offer_rails(gatherer, forbidden->min_rails - 1);
        offer_rails(gatherer, forbidden->max_rails + 1);
    }
}

static const ux_settings_t *settings_of(ux_arena_t *arena, const ux_process_t *process)
{
    const ux_cpu_identity_t cpu = ux_model_cpu(process);
    return ux_settings_read(arena, process, &cpu);
}

void ux_remedies_gather(ux_arena_t *arena, const ux_scenario_t *scenario,
                        const ux_policy_rule_t *rule, ux_remedies_t *remedies)
{
    const ux_machine_t *machine = scenario->local.machine;
    const unsigned hardware =
        (machine->gpu_count > 0 ? GPU : 0) | (machine->nic_count > 0 ? NIC : 0);
    const ux_settings_t *here = settings_of(arena, &scenario->local);
    const ux_settings_t *there = settings_of(arena, &scenario->remote);
    const gatherer_t gatherer = {arena, scenario, here, remedies, hardware, UX_WHOM_BOTH};
    const gatherer_t sides[] = {{arena, scenario, here, remedies, hardware, UX_WHOM_LOCAL},
                                {arena, scenario, there, remedies, hardware, UX_WHOM_PEER}};
    offer_undoing(&sides[0]);
    offer_undoing(&sides[1]);
    offer_undoing(&gatherer);
    for (size_t i = 0; i < UX_COUNT(sides) && ux_processes_differ_in(scenario, "UCX_TLS"); i++) {
        offer_transports(&sides[i]);
    }
    for (size_t i = 0; i < UX_COUNT(usuals); i++) {
        offer(&gatherer, &usuals[i]);
    }
    offer_transports(&gatherer);
    offer_for_rule(&gatherer, rule);
    for (size_t i = 0; i < UX_COUNT(schemes); i++) {
        offer(&gatherer, &schemes[i]);
    }
}

void ux_remedies_of_rival(ux_arena_t *arena, const ux_scenario_t *scenario, const char *protocol,
                          ux_remedies_t *remedies)
{
    const gatherer_t gatherer = {arena,    scenario, settings_of(arena, &scenario->local),
                                 remedies, 0,        UX_WHOM_BOTH};
    offer_toggle(&gatherer, "PROTOS", protocol, false);
}
