#include "tools/live/validate/oracle.h"

#include "mock/cuda/spec.h"
#include "policies/presets/preset.h"
#include "policies/releases/releases.h"
#include "policies/spec/change.h"
#include "tools/formats/spec/load.h"
#include "tools/live/host/surroundings.h"
#include "tools/live/launch/double.h"
#include "tools/live/launch/launch.h"
#include "tools/live/launch/layouts.h"
#include "tools/live/launch/pods.h"
#include "tools/live/launch/verbs.h"
#include "tools/live/run/machine.h"
#include "tools/live/validate/remote_capture.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whose GPUs the CUDA double presents without --machine. */
#define USUAL_GPU_MACHINE "dgx-h100"

const char *ux_oracle_description(ux_oracle_kind_t kind)
{
    static const char *const descriptions[] = {
        [UX_ORACLE_HOST] = "this host's hardware",
        [UX_ORACLE_MOCK_UCT] = "mock UCT, not hardware",
        [UX_ORACLE_CUDA_DOUBLE] = "the CUDA driver double, not a GPU",
        [UX_ORACLE_VERBS_DOUBLE] = "the verbs double, not an adapter",
    };
    return descriptions[kind];
}

ux_oracle_kind_t ux_oracle_witness(const ux_oracle_t *oracle)
{
    const bool doubled = oracle->kind == UX_ORACLE_HOST && getenv(UX_DOUBLE_GPUS);
    return doubled ? UX_ORACLE_CUDA_DOUBLE : oracle->kind;
}

/* A branch may carry any version number; its structures say more about what it is. */
static const ux_release_t *nearest_release(const ux_install_t *install)
{
    return ux_release_nearest(install->layouts ? install->layouts : install->version);
}

static ux_status_t find_install(ux_arena_t *arena, ux_oracle_kind_t kind, const char *prefix,
                                ux_live_side_t *side, const ux_release_t **release_p,
                                ux_error_t *error)
{
    ux_install_t *install = UX_NEW(arena, ux_install_t);
    UX_TRY(ux_live_find(arena, prefix, install, error));
    const char *module = ux_format(arena, "%s/ucx/libuct_cuda.so.0", install->libdir);
    if (kind == UX_ORACLE_CUDA_DOUBLE && access(module, F_OK) != 0) {
        return ux_fail(error, UX_UNAVAILABLE,
                       "this UCX was built without CUDA, so it cannot run on the CUDA double: "
                       "there is no %s",
                       module);
    }
    if (kind == UX_ORACLE_MOCK_UCT) {
        UX_TRY(ux_mock_match_layouts(arena, install, error));
    } else if (!ux_release_find(install->version)) {
        /* Only the mock needs a match. Without one, the version number picks the profile. */
        ux_mock_match_layouts(arena, install, &(ux_error_t){0});
    }
    side->install = install;
    *release_p = nearest_release(install);
    return UX_OK;
}

static ux_status_t open_as(ux_arena_t *arena, const ux_spec_t *spec, ux_oracle_kind_t kind,
                           ux_oracle_t *oracle, ux_error_t *error)
{
    *oracle =
        (ux_oracle_t){.kind = kind, .options.patience = (double)ux_number_or(spec->patience, 0)};
    if (ux_is_given(spec->worker_id)) {
        return ux_fail(error, UX_BAD_INPUT,
                       "--worker-id is for predictions; real UCX draws its own");
    }
    const char *launcher = ux_text_of(spec->launcher);
    if (launcher && kind != UX_ORACLE_HOST) {
        return ux_fail(error, UX_BAD_INPUT, "--launcher is for real hosts, not for --oracle %s",
                       ux_oracle_names[kind]);
    }
    if (launcher) {
        UX_TRY(ux_live_parse_launcher(arena, launcher, &oracle->options.remote.launcher, error));
    }

    ux_live_options_t *options = &oracle->options;
    UX_TRY(find_install(arena, kind, ux_text_of(spec->ucx_prefix), &options->local,
                        &oracle->release, error));
    options->remote.install = options->local.install;
    const char *remote_prefix = ux_text_of(spec->remote_ucx_prefix);
    return remote_prefix ? find_install(arena, kind, remote_prefix, &options->remote,
                                        &oracle->remote_release, error)
                         : UX_OK;
}

static bool listens(const ux_spec_t *spec)
{
    return ux_number_or(spec->connect, ux_spec_preset(spec)->connect) == UX_CONNECT_LISTENER;
}

ux_status_t ux_oracle_open(ux_arena_t *arena, const ux_spec_t *spec, ux_oracle_kind_t usual,
                           ux_oracle_t *oracle, ux_error_t *error)
{
    if (usual == UX_ORACLE_MOCK_UCT && listens(spec) && ux_verbs_is_built(arena)) {
        usual = UX_ORACLE_VERBS_DOUBLE;
    }
    const ux_oracle_kind_t kind = (ux_oracle_kind_t)ux_number_or(spec->oracle, usual);
    const ux_status_t status = open_as(arena, spec, kind, oracle, error);
    /* Mock UCT fits only the structures that it knows, and the verbs double fits any build. */
    const bool falls_back = status == UX_UNAVAILABLE && kind == UX_ORACLE_MOCK_UCT &&
                            !ux_is_given(spec->oracle) && ux_verbs_is_built(arena);
    return falls_back ? open_as(arena, spec, UX_ORACLE_VERBS_DOUBLE, oracle, error) : status;
}

/*
 * The one setting that a capture keeps, so that it opens no network device that the user left out.
 * `own` holds one side's own settings.
 */
static const char *net_devices(ux_arena_t *arena, const ux_spec_t *spec, ux_terms_t own)
{
    ux_spec_t side = *spec;
    side.arguments = ux_terms_join(arena, spec->arguments, own);
    const ux_gathered_t settings = ux_spec_settings(arena, &side, NULL);
    return ux_assigned(settings.items, settings.count, "UCX_NET_DEVICES");
}

/* Whether the spec says so by itself, rather than through what it took from this host. */
static bool is_stated(ux_terms_t terms)
{
    return terms.count > 0 && ux_last(terms)->provenance != UX_CAPTURED;
}

ux_status_t ux_oracle_capture(ux_arena_t *arena, const ux_spec_t *spec, ux_oracle_t *oracle,
                              ux_error_t *error)
{
    ux_machine_t *machine;
    const bool described = is_stated(spec->machine);
    if (oracle->kind == UX_ORACLE_CUDA_DOUBLE || (oracle->kind == UX_ORACLE_HOST && !described)) {
        const ux_assignment_t devices = {.name = "UCX_NET_DEVICES",
                                         .value = net_devices(arena, spec, spec->local_setting),
                                         .origin = UX_ORIGIN_ARGUMENT};
        UX_TRY(ux_machine_capture(arena, &oracle->options.local, &devices, devices.value != NULL,
                                  &machine, error));
        oracle->machine = machine;
    }
    if (oracle->options.remote.launcher && spec->remote_machine.count == 0) {
        UX_TRY(ux_capture_remote(arena, &oracle->options.remote,
                                 net_devices(arena, spec, spec->remote_setting), &machine, error));
        oracle->remote_machine = machine;
    }
    return UX_OK;
}

/* On the double, --machine and its companions describe only the GPUs; the rest is this host. */
static ux_status_t move_to_host(ux_arena_t *arena, const ux_oracle_t *oracle,
                                ux_scenario_t *scenario, ux_error_t *error)
{
    const ux_install_t *install = oracle->options.local.install;
    const ux_machine_t *host = oracle->machine;
    const ux_machine_t *described = scenario->local.machine;
    ux_machine_t *machine;
    UX_TRY(ux_double_machine(arena, install, host, described, &machine, error));
    scenario->local.machine = machine;
    if (scenario->remote.machine != described) {
        UX_TRY(ux_double_machine(arena, install, host, scenario->remote.machine, &machine, error));
    }
    scenario->remote.machine = machine;
    return UX_OK;
}

ux_status_t ux_oracle_complete(ux_arena_t *arena, const ux_oracle_t *oracle, ux_spec_t *spec,
                               ux_error_t *error)
{
    if (!is_stated(spec->machine) && oracle->kind == UX_ORACLE_CUDA_DOUBLE) {
        UX_TRY(ux_spec_set(arena, spec, "machine", USUAL_GPU_MACHINE, error));
        spec->machine = ux_terms_known_as(arena, spec->machine, UX_ASSUMED);
    } else if (!is_stated(spec->machine) && oracle->machine != NULL) {
        spec->machine = ux_term_machine(arena, UX_CAPTURED, oracle->machine);
    }
    UX_TRY(ux_spec_take_machine(arena, spec, error));
    ux_spec_take_install(arena, oracle->options.local.install->prefix, spec);
    if (oracle->remote_machine != NULL) {
        spec->remote_machine = ux_term_machine(arena, UX_CAPTURED, oracle->remote_machine);
    }
    /* An install beats the release that a trace or a run names, but not the user's choice. */
    if (!ux_is_given(spec->ucx)) {
        spec->ucx = ux_term_release(arena, UX_CAPTURED, oracle->release->version);
    }
    if (!ux_is_given(spec->remote_ucx)) {
        const ux_release_t *remote = oracle->remote_release;
        spec->remote_ucx = ux_term_release(arena, UX_CAPTURED, remote ? remote->version : NULL);
    }
    if (oracle->options.remote.launcher != NULL) {
        spec->peer = ux_terms_or(spec->peer, ux_term_number(arena, UX_ASSUMED, UX_PEER_INTER));
    }
    return UX_OK;
}

static ux_status_t move_to_node(ux_arena_t *arena, const ux_install_t *install,
                                ux_process_t *process, ux_warnings_t *warnings, ux_error_t *error)
{
    ux_machine_t *node;
    UX_TRY(ux_verbs_machine(arena, install, process->machine, &node, error));
    const char *omissions = ux_verbs_omissions(arena, process->machine, node);
    if (*omissions != '\0') {
        ux_warnings_add(
            warnings,
            ux_format(
                arena,
                "the verbs double presents '%s' on this host's CPU and kernel, so without: %s",
                node->name, omissions));
    }
    process->machine = node;
    process->gpu = node->gpu_count > 0 ? process->gpu : 0;
    return UX_OK;
}

/* Asked before the machines lose those GPUs, when the answer would be that they have none. */
static ux_status_t refuse_amd_memory(const ux_scenario_t *scenario, ux_error_t *error)
{
    const uint64_t amd = UX_BIT(UX_MEM_ROCM) | UX_BIT(UX_MEM_ROCM_MANAGED);
    for (size_t i = 0; i < scenario->query_count; i++) {
        const ux_query_t *query = &scenario->queries[i];
        if (amd &
            (UX_BIT(query->mem) | UX_BIT(query->reply_mem) | UX_BIT(ux_query_peer_mem(query)))) {
            return ux_fail(error, UX_UNAVAILABLE,
                           "the verbs double cannot present AMD GPUs, so it has no ROCm memory; "
                           "--oracle mock-uct can");
        }
    }
    return UX_OK;
}

static ux_status_t move_to_nodes(ux_arena_t *arena, const ux_live_options_t *options,
                                 ux_scenario_t *scenario, ux_warnings_t *warnings,
                                 ux_error_t *error)
{
    const bool alike = scenario->remote.machine == scenario->local.machine &&
                       options->remote.install == options->local.install;
    UX_TRY(refuse_amd_memory(scenario, error));
    UX_TRY(move_to_node(arena, options->local.install, &scenario->local, warnings, error));
    if (alike) {
        scenario->remote.machine = scenario->local.machine;
        scenario->remote.gpu = scenario->local.machine->gpu_count > 0 ? scenario->remote.gpu : 0;
        return UX_OK;
    }
    return move_to_node(arena, options->remote.install, &scenario->remote, warnings, error);
}

/* Mock UCT needs no container, since it presents what the models say of one. */
static ux_status_t check_apart(const ux_oracle_t *oracle, const ux_scenario_t *scenario,
                               ux_error_t *error)
{
    const unsigned apart = scenario->remote.apart;
    if (apart != 0 && (oracle->kind == UX_ORACLE_VERBS_DOUBLE || oracle->options.remote.launcher)) {
        return ux_fail(error, UX_BAD_INPUT,
                       "--apart makes its own namespaces, and so does not go with %s",
                       oracle->options.remote.launcher ? "--launcher" : "--oracle verbs-double");
    }
    if (scenario->local.finds_pid && oracle->kind != UX_ORACLE_MOCK_UCT) {
        return ux_fail(error, UX_BAD_INPUT, "--peer-pid found is for predictions and mock UCT");
    }
    if (scenario->remote.sole_gpu && oracle->kind == UX_ORACLE_HOST) {
        return ux_fail(error, UX_UNAVAILABLE,
                       "--apart gpus: a real GPU cannot be taken away from a process here. Check "
                       "--apart ipc,pid,net, or use --oracle cuda-double");
    }
    return UX_OK;
}

ux_status_t ux_oracle_fit(ux_arena_t *arena, const ux_oracle_t *oracle, ux_scenario_t *scenario,
                          ux_warnings_t *warnings, ux_error_t *error)
{
    const bool launched = oracle->options.remote.launcher;
    UX_TRY(check_apart(oracle, scenario, error));
    if (oracle->kind == UX_ORACLE_VERBS_DOUBLE) {
        return move_to_nodes(arena, &oracle->options, scenario, warnings, error);
    }
    if (scenario->connect == UX_CONNECT_LISTENER && oracle->kind == UX_ORACLE_MOCK_UCT) {
        return ux_fail(error, UX_BAD_INPUT,
                       "mock UCT has no connection manager, so no listener. Give --oracle "
                       "verbs-double, host or cuda-double, or --connect address");
    }
    if (scenario->peer == UX_PEER_INTER && oracle->kind != UX_ORACLE_MOCK_UCT && !launched) {
        return ux_fail(error, UX_BAD_INPUT,
                       "an inter-node peer needs --launcher on real hosts, or --oracle mock-uct");
    }
    if (scenario->peer == UX_PEER_SELF && launched) {
        return ux_fail(error, UX_BAD_INPUT,
                       "--launcher starts another process, and the peer is self");
    }
    if (oracle->kind == UX_ORACLE_CUDA_DOUBLE) {
        UX_TRY(move_to_host(arena, oracle, scenario, error));
    }
    if (oracle->kind != UX_ORACLE_MOCK_UCT) {
        ux_pods_fit(arena, scenario);
    }
    return UX_OK;
}

ux_status_t ux_oracle_scenario(ux_arena_t *arena, const ux_oracle_t *oracle, ux_spec_t *spec,
                               ux_scenario_t *scenario, ux_warnings_t *warnings, ux_error_t *error)
{
    UX_TRY(ux_oracle_complete(arena, oracle, spec, error));
    UX_TRY(ux_spec_resolve(arena, spec, scenario, warnings, error));
    return ux_oracle_fit(arena, oracle, scenario, warnings, error);
}

ux_status_t ux_oracle_run(ux_arena_t *arena, const ux_oracle_t *oracle,
                          const ux_scenario_t *scenario, ux_live_result_t *result,
                          ux_error_t *error)
{
    /* With --ucx, the profile under test need not be that of the install. */
    ux_scenario_t live = *scenario;
    live.local.release = nearest_release(oracle->options.local.install);
    live.remote.release = nearest_release(oracle->options.remote.install);
    switch (oracle->kind) {
    case UX_ORACLE_MOCK_UCT:
        return ux_mock_run(arena, &live, &oracle->options, result, error);
    case UX_ORACLE_CUDA_DOUBLE:
        return ux_pods_run(arena, ux_double_run, &live, &oracle->options, result, error);
    case UX_ORACLE_VERBS_DOUBLE:
        return ux_verbs_run(arena, &live, &oracle->options, result, error);
    default:
        return oracle->options.remote.launcher
                   ? ux_live_run(arena, &live, &oracle->options, result, error)
                   : ux_pods_run(arena, ux_live_run, &live, &oracle->options, result, error);
    }
}
