#include "policies/warnings/caveats.h"

#include "engine/base/each.h"
#include "engine/candidates/candidate.h"
#include "engine/lanes/endpoint.h"
#include "engine/machine/machine.h"
#include "policies/connection.h"
#include "policies/lint/lint.h"
#include "policies/overlays/overlay.h"
#include "policies/transports/model.h"
#include "policies/warnings/cuda.h"
#include "policies/warnings/hazards.h"

#include <string.h>

static void note_overlooked(ux_arena_t *arena, const ux_worker_t *worker, uint64_t types,
                            const char *who, ux_strings_t *caveats)
{
    UX_FOR_EACH_BIT (type, types) {
        if (ux_worker_overlooks(worker, type)) {
            ux_strings_addf(arena, caveats,
                            "%s takes %s memory for host memory, since no transport in use detects "
                            "it%s",
                            who, ux_mem_type_names[type],
                            !ux_is_device_memory(type)
                                ? ""
                                : "; a transfer that copies it with the CPU will crash");
        }
    }
}

static void note_memory(ux_arena_t *arena, const ux_scenario_t *scenario,
                        const ux_prediction_t *prediction, ux_strings_t *caveats)
{
    const ux_memory_use_t use = ux_memory_use(prediction);
    note_overlooked(arena, prediction->endpoint->worker, use.local, "UCX", caveats);
    note_overlooked(arena, prediction->endpoint->remote, use.remote, "the peer", caveats);
    if (scenario->remote.machine->gpu_count == 0 && (use.far & ~UX_BIT(UX_MEM_HOST))) {
        ux_strings_add(arena, caveats,
                       "the peer has no GPU, yet its buffer is taken for GPU memory; "
                       "you may mean --remote-mem host");
    }
}

static void note_emulated_atomics(ux_arena_t *arena, const ux_tables_t *tables,
                                  ux_strings_t *caveats)
{
    uint64_t types = 0;
    UX_FOR_EACH (table, tables->tables, tables->table_count) {
        const ux_query_t *query = &table->query;
        const bool exposed = (query->op == UX_OP_AMO_POST || ux_op_has_reply(query->op)) &&
                             ux_is_device_memory(query->remote_mem);
        for (size_t i = 0; i < table->range_count && exposed; i++) {
            types |= table->ranges[i].traits & UX_TRAIT_EMULATED ? UX_BIT(query->remote_mem) : 0;
        }
    }
    UX_FOR_EACH_BIT (type, types) {
        ux_strings_addf(arena, caveats,
                        "an emulated atomic will crash the peer, whose CPU applies it to %s memory",
                        ux_mem_type_names[type]);
    }
}

static void note_surviving_copies(ux_arena_t *arena, const ux_tables_t *tables,
                                  ux_strings_t *caveats)
{
    ux_strings_t protocols = {0};
    UX_FOR_EACH (table, tables->tables, tables->table_count) {
        for (size_t i = 0; i < table->range_count && !table->selection->book->may_copy; i++) {
            const ux_range_t *row = &table->ranges[i];
            if ((row->traits & UX_TRAIT_LOCAL_PROGRESS_COPY)) {
                ux_strings_add_once(arena, &protocols, row->protocol);
            }
        }
    }
    if (protocols.count > 0) {
        ux_strings_addf(arena, caveats,
                        "despite UCX_MEMTYPE_COPY_ENABLE=n, GPU memory is copied under "
                        "ucp_worker_progress by %s",
                        ux_strings_join(arena, &protocols, " and "));
    }
}

/* The full lint finds again what the quick one has found. */
static void note_finding(ux_arena_t *arena, const ux_finding_t *finding, ux_strings_t *caveats)
{
    const char *text = ux_format(arena, "%s: %s", finding->assignment->name, finding->message);
    ux_strings_add_once(arena, caveats, text);
}

ux_strings_t ux_quick_caveats(ux_arena_t *arena, const ux_scenario_t *scenario,
                              const ux_prediction_t *prediction)
{
    ux_strings_t caveats = {0};
    const ux_endpoint_t *endpoint = prediction->endpoint;
    if (scenario->worker_id == UX_ID_UNKNOWN && (endpoint->reversed || endpoint->may_fail)) {
        ux_strings_addf(arena, &caveats,
                        "UCX is not repeatable here: it depends on the workers' random ids, and "
                        "with --worker-id %s %s",
                        endpoint->needs_higher_id ? "lower" : "higher",
                        endpoint->may_fail ? "the connection fails" : "it gets other lanes");
    }
    if (endpoint->locality != scenario->peer) {
        ux_strings_addf(arena, &caveats, "the peer is %s, but UCX takes it for %s",
                        ux_peer_names[scenario->peer], ux_peer_names[endpoint->locality]);
    }
    const ux_lint_t lint =
        ux_lint_surprises(arena, scenario, prediction->local.settings, prediction->local.uct);
    for (size_t i = 0; i < lint.finding_count; i++) {
        note_finding(arena, &lint.findings[i], &caveats);
    }
    ux_add_socket_caveats(arena, scenario, prediction, &caveats);
    note_memory(arena, scenario, prediction, &caveats);
    ux_add_cuda_caveats(arena, scenario, prediction, &caveats);
    ux_add_hazards(arena, prediction, &caveats);
    note_emulated_atomics(arena, &prediction->tables, &caveats);
    note_surviving_copies(arena, &prediction->tables, &caveats);
    if (scenario->overlay != NULL) {
        ux_strings_addf(arena, &caveats, "these are no release's tables: the overlay %s applies",
                        scenario->overlay->name);
    }
    return caveats;
}

/* Another caller's prefix is common in an environment, but as an argument it is a mistake. */
static bool is_idle_prefix(const ux_finding_t *finding)
{
    return finding->assignment->origin == UX_ORIGIN_ARGUMENT &&
           strstr(finding->assignment->name, "_UCX_") != NULL &&
           strcmp(finding->kind, "no-effect") == 0;
}

static void note_settings(ux_arena_t *arena, const ux_scenario_t *scenario, ux_strings_t *caveats)
{
    if (scenario->local.assignment_count == 0) {
        return;
    }
    const ux_lint_t lint = ux_lint_settings(arena, scenario);
    for (size_t i = 0; i < lint.finding_count; i++) {
        const ux_assignment_t *setting = lint.findings[i].assignment;
        if (setting != NULL &&
            (lint.findings[i].level >= UX_LEVEL_WARNING || is_idle_prefix(&lint.findings[i]))) {
            note_finding(arena, &lint.findings[i], caveats);
        }
    }
}

/* A capture whose facts were edited still has the interfaces that it observed, and those win. */
static void note_stale_observation(ux_arena_t *arena, const ux_process_t *process,
                                   const ux_settings_t *settings, const ux_uct_t *used,
                                   ux_strings_t *caveats)
{
    ux_uct_t model;
    if (process->machine->observed == NULL ||
        ux_model_from_facts(arena, process, settings, &model, &(ux_error_t){0}) != UX_OK) {
        return;
    }
    ux_strings_t surplus = {0};
    UX_FOR_EACH (iface, used->ifaces, used->iface_count) {
        bool agreed = !ux_transport_has_model(iface->transport);
        for (size_t i = 0; i < model.iface_count; i++) {
            agreed |= strcmp(model.ifaces[i].transport, iface->transport) == 0 &&
                      strcmp(model.ifaces[i].device, iface->device) == 0;
        }
        if (!agreed) {
            ux_strings_addf(arena, &surplus, "%s/%s", iface->transport, iface->device);
        }
    }
    if (surplus.count > 0) {
        ux_strings_addf(arena, caveats,
                        "%s: `observed` disagrees with the facts, which rule out %s; `observed` is "
                        "followed, so delete it from the file if the facts were edited",
                        process->machine->name, ux_strings_join(arena, &surplus, ", "));
    }
}

ux_strings_t ux_caveats(ux_arena_t *arena, const ux_scenario_t *scenario,
                        const ux_prediction_t *prediction)
{
    ux_strings_t caveats = ux_quick_caveats(arena, scenario, prediction);
    note_settings(arena, scenario, &caveats);
    note_stale_observation(arena, &scenario->local, prediction->local.settings,
                           prediction->local.uct, &caveats);
    if (scenario->remote.machine != scenario->local.machine) {
        note_stale_observation(arena, &scenario->remote, prediction->remote.settings,
                               prediction->remote.uct, &caveats);
    }
    return caveats;
}
