#include "policies/diagnose/guesses.h"

#include "engine/base/each.h"
#include "policies/presets/preset.h"
#include "policies/releases/releases.h"
#include "policies/spec/breadth.h"
#include "policies/spec/resolve.h"
#include "policies/spec/text.h"
#include "policies/words/tables.h"

#include <string.h>

/* What must hold of a scene for a guess to matter. */
enum {
    NEAR = 1 << 0, /* UCX calls the peer intra-node, or the log does not say */
    FAR = 1 << 1,
    ANYWHERE = 1 << 2, /* the log does not say */
    GPU = 1 << 3,
    CUDA = 1 << 4,
    MANAGED = 1 << 5,
    MESSAGES = 1 << 6,
    ONE_SIDED = 1 << 7,
    RDMA = 1 << 8, /* the log names an adapter */
    NO_RDMA = 1 << 9,
    TCP = 1 << 10,
    STAND_IN = 1 << 11
};

/* A setting that the log does not list can still come from a ucx.conf, or from the application. */
#define UNLISTED_SURPRISE 4.0
#define OWN_GPU_SURPRISE 0.5
#define OTHER_HARDWARE_SURPRISE 3.0

typedef struct row {
    const char *unknown;
    ux_guess_role_t role;
    double surprise;
    unsigned needs;
    const char *edits[UX_MOST_EDITS][2]; /* an option and its value, or a variable and its value */
} row_t;

#define DETAIL UX_GUESS_DETAIL
#define SUSPECT UX_GUESS_SUSPECT
#define BACKDROP UX_GUESS_BACKDROP
#define SETTING(name, role, surprise, needs, value) \
    {                                               \
        name, role, surprise, needs,                \
        {                                           \
            {                                       \
                name, value                         \
            }                                       \
        }                                           \
    }

/* The surprises are judgements, in the order in which public reports show these faults. */
/* clang-format off */
static const row_t rows[] = {
    {"adapter", BACKDROP, 0.3, NO_RDMA | NEAR, {{"set", "nics.*.active=false"}}},
    {"adapter", BACKDROP, 1.0, NO_RDMA | FAR, {{"set", "nics.*.active=false"}}},
    {"gpudirect", BACKDROP, 1.4, GPU, {{"set", "nics.*.gpudirect=none"}}},
    {"err-mode", BACKDROP, 0.9, 0, {{"err-mode", "peer"}}},
    {"links", SUSPECT, 1.4, CUDA | NEAR, {{"set", "gpus.*.nvlinks=0"}, {"set", "gpus.*.nvswitch=false"}}},
    {"cma", SUSPECT, 1.6, NEAR, {{"set", "kernel.cma=false"}}},
    {"place", SUSPECT, 1.5, NEAR, {{"apart", "pod"}}},
    {"place", SUSPECT, 1.8, NEAR, {{"apart", "ipc,pid"}}},
    {"place", SUSPECT, 2.0, NEAR, {{"apart", "ipc,pid,net"}}},
    {"place", SUSPECT, 2.3, NEAR, {{"apart", "ipc"}}},
    {"place", SUSPECT, 2.3, NEAR, {{"apart", "pid"}, {"peer-pid", "found"}}},
    {"place", SUSPECT, 2.1, NEAR | GPU, {{"apart", "gpus"}}},
    {"place", SUSPECT, 2.0, NEAR | GPU, {{"apart", "ipc,pid,gpus"}}},
    {"place", SUSPECT, 1.2, FAR, {{"peer", "intra"}, {"apart", "pod"}}},
    {"place", BACKDROP, 0.0, ANYWHERE, {{"peer", "inter"}}},
    {"allocation", SUSPECT, 1.6, CUDA, {{"allocation", "torch-expandable"}, {"set", "gpus.*.pidfd=false"}}},
    {"allocation", SUSPECT, 2.0, CUDA, {{"allocation", "vmm"}}},
    {"allocation", SUSPECT, 0.2, MANAGED, {{"allocation", "async"}}},
    {"allocation", SUSPECT, 0.8, MANAGED, {{"allocation", "managed-on-gpu"}}},
    {"allocation", SUSPECT, 1.0, MANAGED, {{"allocation", "vmm"}}},
    {"allocation", SUSPECT, 2.0, CUDA | STAND_IN, {{"allocation", "vmm-fabric"}, {"set", "gpus.*.fabric=rack"}}},
    {"visible-gpus", SUSPECT, 1.0, GPU, {{"visible-gpus", "own"}}},
    SETTING("UCX_RNDV_THRESH", SUSPECT, 2.0, MESSAGES, "inf"),
    SETTING("UCX_RNDV_THRESH", DETAIL, 1.0, MESSAGES, "8192"),
    SETTING("UCX_RNDV_THRESH", DETAIL, 1.0, MESSAGES, "16384"),
    SETTING("UCX_RNDV_SCHEME", SUSPECT, 2.6, MESSAGES, "am"),
    SETTING("UCX_RNDV_SCHEME", SUSPECT, 2.6, MESSAGES, "get_zcopy"),
    SETTING("UCX_RNDV_SCHEME", SUSPECT, 2.6, MESSAGES, "put_zcopy"),
    SETTING("UCX_RNDV_SCHEME", SUSPECT, 2.8, MESSAGES | GPU, "get_ppln"),
    SETTING("UCX_RNDV_SCHEME", SUSPECT, 2.8, MESSAGES | GPU, "put_ppln"),
    SETTING("UCX_IB_GPU_DIRECT_RDMA", SUSPECT, 2.6, GPU, "no"),
    SETTING("UCX_CUDA_IPC_ENABLE_GET_ZCOPY", SUSPECT, 3.5, CUDA | NEAR, "off"),
    SETTING("UCX_MEMTYPE_COPY_ENABLE", SUSPECT, 3.0, GPU, "n"),
    SETTING("UCX_PROTO_EMULATION_ENABLE", SUSPECT, 2.5, ONE_SIDED, "n"),
    SETTING("UCX_ZCOPY_THRESH", SUSPECT, 3.5, 0, "inf"),
    SETTING("UCX_RMA_PPLN_ENABLE", DETAIL, 1.5, GPU | ONE_SIDED, "y"),
    SETTING("UCX_MAX_RNDV_RAILS", DETAIL, 0.5, RDMA | MESSAGES, "1"),
    SETTING("UCX_MAX_RMA_RAILS", DETAIL, 0.3, RDMA | ONE_SIDED, "2"),
    {"peer's transports", SUSPECT, 3.8, 0, {{"remote-setting", "UCX_TLS=tcp,cuda_copy,rocm_copy"}}},
    {"peer's transports", SUSPECT, 3.8, NO_RDMA, {{"remote-setting", "UCX_TLS=^ib"}}},
    {"peer's transports", SUSPECT, 3.8, NEAR | GPU, {{"remote-setting", "UCX_TLS=^cuda_ipc,rocm_ipc"}}},
    {"peer's transports", SUSPECT, 3.0, FAR, {{"remote-visible-nics", "none"}}},
    {"own UCX_TLS", SUSPECT, 2.0, GPU, {{"local-setting", "UCX_TLS=" UX_NO_GPU_TRANSPORTS}}},
    {"connect", DETAIL, 0.5, 0, {{"connect", "listener"}}},
    {"ranks", DETAIL, 0.1, 0, {{"ppn", "2"}, {"num-eps", "2"}}},
    {"ranks", DETAIL, 0.1, 0, {{"ppn", "8"}, {"num-eps", "16"}}},
    {"ranks", DETAIL, 0.1, RDMA, {{"ppn", "64"}, {"num-eps", "1024"}}},
    {"cpu", DETAIL, 0.1, STAND_IN, {{"set", "cpu.vendor=AMD"}, {"set", "cpu.model=Milan"}}},
    {"cpu", DETAIL, 0.1, STAND_IN, {{"set", "cpu.vendor=AMD"}, {"set", "cpu.model=Genoa"}}},
    {"cpu", DETAIL, 0.1, STAND_IN, {{"set", "cpu.vendor=Nvidia"}, {"set", "cpu.model=Grace"}, {"set", "cpu.arch=aarch64"}}},
    {"port", DETAIL, 0.1, STAND_IN | RDMA, {{"set", "nics.*.speed=hdr"}, {"set", "nics.*.pci.generation=4"}}},
    {"port", DETAIL, 0.1, STAND_IN | RDMA, {{"set", "nics.*.speed=edr"}, {"set", "nics.*.pci.generation=4"}}},
    {"port", DETAIL, 0.1, STAND_IN | RDMA, {{"set", "nics.*.speed=xdr"}, {"set", "nics.*.pci.generation=6"}}},
    {"port", DETAIL, 0.1, STAND_IN | RDMA, {{"set", "nics.*.speed=fdr"}, {"set", "nics.*.pci.generation=3"}}},
    {"link", DETAIL, 0.1, STAND_IN | RDMA, {{"set", "nics.*.link=roce"}}},
    {"model", DETAIL, 0.1, STAND_IN | RDMA, {{"set", "nics.*.model=connectx-6"}}},
    {"ethernet", DETAIL, 0.1, STAND_IN | TCP, {{"set", "netdevs.1.mbps=25000"}}},
    {"ethernet", DETAIL, 0.1, STAND_IN | TCP, {{"set", "netdevs.1.mbps=10000"}}},
    {"ethernet", DETAIL, 0.1, STAND_IN | TCP, {{"set", "netdevs.1.mbps=0"}}},
    {"ethernet", DETAIL, 0.1, STAND_IN | TCP, {{"set", "netdevs.1=absent"}}},
    {"generation", DETAIL, 0.1, STAND_IN | CUDA, {{"set", "gpus.*.compute_major=8"}}},
    {"generation", DETAIL, 0.1, STAND_IN | CUDA, {{"set", "gpus.*.compute_major=10"}}},
    /* The last, since the values that the log suggests join it. */
    SETTING("UCX_TLS", SUSPECT, 2.0, TCP, "tcp"),
    SETTING("UCX_TLS", SUSPECT, 2.2, TCP | GPU, "tcp,cuda_copy,rocm_copy"),
    SETTING("UCX_TLS", SUSPECT, 2.2, ANYWHERE, "cuda_copy,cuda_ipc"),
    SETTING("UCX_TLS", SUSPECT, 2.3, NO_RDMA, "^ib"),
    SETTING("UCX_TLS", SUSPECT, 2.5, NEAR, "^sm"),
    SETTING("UCX_TLS", SUSPECT, 2.7, NEAR, "^cma"),
    SETTING("UCX_TLS", SUSPECT, 2.0, NEAR | GPU, "^cuda_ipc,rocm_ipc"),
};
/* clang-format on */

typedef struct guesser {
    ux_arena_t *arena;
    const ux_premises_t *premises;
    const ux_scene_t *scene;
    ux_gathered_t settings;
    unsigned holds;
    ux_strings_t unknowns;
    ux_guesses_t guesses;
} guesser_t;

static unsigned conditions(const ux_premises_t *premises, const ux_scene_t *scene)
{
    static const unsigned peers[] = {
        [UX_PEER_INTRA] = NEAR, [UX_PEER_INTER] = FAR, [UX_PEER_COUNT] = NEAR | ANYWHERE};
    unsigned holds = peers[scene->peer] | (premises->stand_in ? STAND_IN : 0) |
                     (ux_row_lanes_use(&premises->seen, "tcp") ? TCP : 0);
    UX_FOR_EACH (exhibit, scene->exhibits, scene->exhibit_count) {
        const uint64_t types =
            UX_BIT(exhibit->query.mem) | UX_BIT(ux_query_peer_mem(&exhibit->query));
        holds |= ux_op_is_rma(exhibit->query.op) ? ONE_SIDED : MESSAGES;
        holds |= ux_query_has_gpu_memory(&exhibit->query) ? GPU : 0;
        holds |= types & UX_BIT(UX_MEM_CUDA) ? CUDA : 0;
        holds |= types & UX_BIT(UX_MEM_CUDA_MANAGED) ? MANAGED | CUDA : 0;
    }
    for (unsigned i = 0; i < premises->seen.count; i++) {
        holds |= ux_is_rdma_transport(premises->seen.items[i].transport) ? RDMA : 0;
    }
    holds |= ux_row_lanes_use(&premises->seen, "cuda_ipc") ? GPU | CUDA : 0;
    return holds | (holds & RDMA ? 0 : NO_RDMA);
}

static void add(guesser_t *lister, const char *unknown, ux_guess_t guess)
{
    ux_strings_t *unknowns = &lister->unknowns;
    if (unknowns->count == 0 || strcmp(unknowns->items[unknowns->count - 1], unknown) != 0) {
        if (unknowns->count == UX_MOST_UNKNOWNS) {
            return;
        }
        ux_strings_add(lister->arena, unknowns, unknown);
    }
    guess.unknown = (unsigned)unknowns->count - 1;
    *UX_APPEND(lister->arena, lister->guesses.items, lister->guesses.count) = guess;
}

/* False if the premises have settled it. */
static bool read_edit(const guesser_t *lister, const char *const edit[2], ux_guess_t *guess,
                      size_t at)
{
    const ux_premises_t *premises = lister->premises;
    const ux_spec_field_t *field = ux_spec_field(edit[0]);
    ux_terms_t terms = {0};
    ux_error_t unused;
    if (field == NULL || field->kind == UX_TERM_SETTING) {
        /* A log lists the settings of its own process, and not those of the peer. */
        const bool of_both = field == NULL;
        ux_assignment_t setting = {edit[0], edit[1], UX_ORIGIN_SETTINGS_FILE, UX_GUESSED};
        if (!of_both) {
            const ux_strings_t parts = ux_strings_split(lister->arena, edit[1], '=');
            setting =
                (ux_assignment_t){parts.items[0], parts.items[1], UX_ORIGIN_ARGUMENT, UX_GUESSED};
        } else if (ux_assigned(lister->settings.items, lister->settings.count, edit[0]) != NULL) {
            return false;
        }
        field = of_both ? ux_spec_field("base-setting") : field;
        terms = ux_term_setting(lister->arena, UX_ASSUMED, setting);
        guess->surprise += of_both && premises->lists_settings ? UNLISTED_SURPRISE : 0;
    } else {
        const ux_terms_t stated = ux_spec_get(&premises->spec, field);
        if (ux_is_given(stated) && !(field->flags & UX_FIELD_ADDS)) {
            return false;
        }
        ux_terms_parse(lister->arena, field, field->name, edit[1], &terms, &unused);
        terms = ux_terms_known_as(lister->arena, terms, UX_ASSUMED);
        const bool contrary = field->flags & UX_FIELD_ADDS ? !premises->stand_in : stated.count > 0;
        guess->surprise += contrary && at == 0 ? OTHER_HARDWARE_SURPRISE : 0;
    }
    guess->edits[at].field = field;
    guess->edits[at].terms = terms;
    return true;
}

static void add_row(guesser_t *lister, const row_t *row)
{
    ux_guess_t guess = {.role = row->role, .surprise = row->surprise};
    /* A container with one GPU calls it GPU0, and one with more is rarer. */
    if (row->edits[1][0] == NULL && strcmp(row->edits[0][0], "apart") == 0 &&
        (strstr(row->edits[0][1], "gpus") != NULL || strstr(row->edits[0][1], "pod") != NULL)) {
        guess.surprise += lister->scene->gpu != 0 ? OWN_GPU_SURPRISE : -OWN_GPU_SURPRISE;
    }
    guess.pooled = row->needs == MANAGED && strcmp(row->edits[0][1], "managed-on-gpu") != 0;
    bool open = ux_has_all(lister->holds, row->needs);
    for (size_t i = 0; open && i < UX_MOST_EDITS && row->edits[i][0] != NULL; i++) {
        open = read_edit(lister, row->edits[i], &guess, i);
    }
    if (open) {
        add(lister, row->unknown, guess);
    }
}

/* UCX_TLS with just the transports that were seen, and UCX_NET_DEVICES with an interface. */
static void add_seen_lists(guesser_t *lister)
{
    ux_arena_t *arena = lister->arena;
    const ux_scene_t *scene = lister->scene;
    const ux_row_lanes_t *seen = scene->refusal != NULL ? &scene->offered : &lister->premises->seen;
    const char *interface = "eth0";
    ux_strings_t transports = {0};
    for (unsigned i = seen->count; i-- > 0;) {
        const char *name = seen->items[i].transport;
        /* The alias brings the datagram transport that wireup needs. */
        const bool aliased = scene->refusal == NULL && ux_starts_with(name, "rc_");
        ux_strings_add_once(arena, &transports, aliased ? "rc" : name);
        interface = strcmp(name, "tcp") == 0 ? seen->items[i].device : interface;
    }
    const char *listed = ux_strings_join(arena, &transports, ",");
    if (transports.count > 0) {
        /* A refusal lists all that the process has, so there this is more than a guess. */
        const bool sure = scene->refusal != NULL;
        add_row(lister,
                &(row_t)SETTING("UCX_TLS", sure ? BACKDROP : SUSPECT, sure ? 1.5 : 2.6, 0, listed));
        add_row(lister, &(row_t)SETTING("UCX_TLS", SUSPECT, 2.6, GPU,
                                        ux_format(arena, "%s,cuda_copy,rocm_copy", listed)));
    }
    const ux_strings_t *missing = &lister->premises->missing;
    add_row(lister, &(row_t)SETTING("UCX_NET_DEVICES", SUSPECT, 2.0, NO_RDMA, interface));
    if (missing->count == 0) {
        const char *setting = ux_format(arena, "UCX_NET_DEVICES=%s", interface);
        add_row(lister,
                &(row_t){"peer's devices", SUSPECT, 3.4, FAR, {{"remote-setting", setting}}});
    } else {
        const char *names = ux_strings_join(arena, missing, ",");
        add_row(lister, &(row_t)SETTING("UCX_NET_DEVICES", BACKDROP, 0, 0, names));
        add_row(lister, &(row_t)SETTING("UCX_NET_DEVICES", BACKDROP, 0.5, 0,
                                        ux_format(arena, "%s,%s", names, interface)));
    }
}

/* The job is held to an adapter far from its GPU, while the node has a near one. */
static void add_distance(guesser_t *lister)
{
    const ux_machine_t *machine = ux_last(lister->premises->spec.machine)->machine->machine;
    if (!lister->premises->stand_in || machine->nic_count != 2) {
        return;
    }
    row_t row = {"distance",
                 SUSPECT,
                 1.5,
                 GPU | RDMA,
                 {{"set", "nics.0.pci.path=pci0000:90/port/0000:91:00.0"},
                  {"set", "nics.0.pci.numa=1"},
                  {"set", "numa=2"},
                  {"set", "nics.1.active=true"}}};
    if (ux_assigned(lister->settings.items, lister->settings.count, "UCX_NET_DEVICES") == NULL) {
        row.surprise++;
        row.edits[4][0] = "UCX_NET_DEVICES";
        row.edits[4][1] =
            ux_format(lister->arena, "%s:%u", machine->nics->name, machine->nics->port);
    }
    add_row(lister, &row);
}

/* Which of the two GPUs is meant depends on the scene. */
static void add_gpu_pairs(guesser_t *lister)
{
    const char *own = ux_format(lister->arena, "%u", lister->scene->gpu);
    const char *island = ux_format(lister->arena, "gpus.%s.island=1", own);
    add_row(lister, &(row_t){"pair", DETAIL, 0.4, GPU | NEAR, {{"remote-gpu", own}}});
    add_row(lister, &(row_t){"pair", SUSPECT, 2.0, GPU | NEAR, {{"set", island}}});
}

static void add_caller(guesser_t *lister)
{
    const ux_premises_t *premises = lister->premises;
    for (size_t i = 0; premises->spec.preset.count == 0 && i < premises->callers.count; i++) {
        const ux_terms_t caller = {&premises->callers.items[i], 1};
        /* A preset that admits to gaps would account for faults that it does not have. */
        if (caller.items->preset->caveat == NULL) {
            add(lister, "caller",
                (ux_guess_t){.surprise = 0.3, .edits = {{ux_spec_field("preset"), caller}}});
        }
    }
    unsigned needed = 0;
    for (size_t i = 0; i < lister->scene->exhibit_count; i++) {
        needed |= ux_op_features(lister->scene->exhibits[i].query.op);
    }
    static const ux_op_t unseen[] = {UX_OP_TAG_SEND, UX_OP_PUT, UX_OP_AMO_POST};
    for (size_t i = 0; i < UX_COUNT(unseen); i++) {
        const char *letters = ux_feature_letters(lister->arena, needed | ux_op_features(unseen[i]));
        if (!ux_has_all(needed, ux_op_features(unseen[i]))) {
            add_row(lister, &(row_t){"features", DETAIL, 0.3, 0, {{"features", letters}}});
        }
    }
}

static void add_releases(guesser_t *lister)
{
    const ux_premises_t *premises = lister->premises;
    lister->guesses.release =
        premises->releases != 0 ? (unsigned)lister->unknowns.count : UX_MOST_UNKNOWNS;
    for (size_t i = UX_RELEASE_COUNT; i-- > 0;) {
        const ux_release_t *release = &ux_releases[i];
        if (premises->releases & UX_BIT(i)) {
            const ux_terms_t terms = ux_term_release(lister->arena, UX_ASSUMED, release->version);
            add(lister, "ucx",
                (ux_guess_t){.surprise = release > ux_release_newest() ? 1.5 : 0.1,
                             .edits = {{ux_spec_field("ucx"), terms}}});
        }
    }
}

ux_guesses_t ux_guesses_for(ux_arena_t *arena, const ux_premises_t *premises,
                            const ux_scene_t *scene)
{
    guesser_t lister = {arena, premises, scene, ux_spec_settings(arena, &premises->spec, NULL),
                        .holds = conditions(premises, scene)};
    add_releases(&lister);
    add_caller(&lister);
    for (size_t i = 0; i < UX_COUNT(rows); i++) {
        add_row(&lister, &rows[i]);
    }
    add_seen_lists(&lister);
    add_gpu_pairs(&lister);
    add_distance(&lister);
    for (size_t i = 0; i < premises->doubted.count; i++) {
        const char *name = premises->doubted.items[i];
        add_row(&lister,
                &(row_t){ux_format(arena, "unset %s", name), SUSPECT, 3.0, 0, {{"unset", name}}});
    }
    return lister.guesses;
}
