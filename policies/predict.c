#include "policies/predict.h"

#include "engine/selection/describe.h"
#include "engine/startup/worker.h"
#include "policies/inquiry.h"
#include "policies/transports/model.h"

static ux_status_t read_settings(ux_arena_t *arena, const ux_process_t *process, ux_side_t *side,
                                 ux_error_t *error)
{
    const ux_cpu_identity_t cpu = ux_model_cpu(process);
    UX_TRY(ux_settings_resolve(arena, process, &cpu, &side->settings, error));
    if (!ux_setting_bool(side->settings, "PROTO_ENABLE")) {
        return ux_fail(error, UX_BAD_INPUT,
                       "UCX_PROTO_ENABLE=%s selects UCX's older algorithm, which has no protocol "
                       "tables and is not modelled. Set it to y to see what the newer one would "
                       "choose; 'ucxplain config' still checks the settings",
                       ux_setting_text(side->settings, "PROTO_ENABLE"));
    }
    return UX_OK;
}

/* Where each stage allocates, and the first one to run. */
typedef struct stage_plan {
    ux_arena_t *arenas[UX_STAGE_COUNT];
    ux_stage_t first;
} stage_plan_t;

static ux_status_t start_side(const stage_plan_t *plan, const ux_process_t *process,
                              ux_side_t *side, ux_error_t *error)
{
    if (plan->first == UX_STAGE_TRANSPORTS) {
        *side = (ux_side_t){.basis = UX_BASIS_MODELLED};
    }
    UX_TRY(read_settings(plan->arenas[plan->first], process, side, error));
    if (plan->first == UX_STAGE_TRANSPORTS) {
        UX_TRY(ux_model_uct(plan->arenas[UX_STAGE_TRANSPORTS], process, side->settings, &side->uct,
                            &side->basis, error));
    }
    if (plan->first <= UX_STAGE_LANES) {
        const ux_worker_t *worker;
        side->worker = NULL;
        UX_TRY(ux_worker_create(plan->arenas[UX_STAGE_LANES], process->release, side->settings,
                                side->uct, &process->caller, &worker, error));
        side->worker = worker;
    }
    return UX_OK;
}

ux_status_t ux_side_start(ux_arena_t *arena, const ux_process_t *process, ux_side_t *side,
                          ux_error_t *error)
{
    return start_side(&(stage_plan_t){{arena, arena, arena}, UX_STAGE_TRANSPORTS}, process, side,
                      error);
}

static bool same_assignments(const ux_process_t *a, const ux_process_t *b)
{
    bool same = a->assignment_count == b->assignment_count;
    for (size_t i = 0; same && i < a->assignment_count; i++) {
        const ux_assignment_t *x = &a->assignments[i], *y = &b->assignments[i];
        same = x->name == y->name && x->value == y->value && x->origin == y->origin;
    }
    return same;
}

bool ux_processes_start_alike(const ux_process_t *a, const ux_process_t *b)
{
    return a->machine == b->machine && a->release == b->release && same_assignments(a, b) &&
           a->caller.features == b->caller.features && a->caller.num_eps == b->caller.num_eps &&
           a->caller.ppn == b->caller.ppn && a->caller.node_local_id == b->caller.node_local_id &&
           a->caller.prefix == b->caller.prefix && a->gpu == b->gpu &&
           a->own_gpu_only == b->own_gpu_only && a->apart == b->apart &&
           a->finds_pid == b->finds_pid &&
           ux_allocation_facts(a->allocation, UX_MEM_CUDA).handle ==
               ux_allocation_facts(b->allocation, UX_MEM_CUDA).handle &&
           a->lost_hooks == b->lost_hooks;
}

static ux_status_t run_stages(const stage_plan_t *plan, const ux_scenario_t *scenario,
                              ux_prediction_t *prediction, ux_error_t *error)
{
    ux_arena_t *last = plan->arenas[UX_STAGE_PROTOCOLS];
    prediction->tables =
        (ux_tables_t){.ucx = scenario->local.release->version, .basis = UX_BASIS_MODELLED};
    UX_TRY(start_side(plan, &scenario->local, &prediction->local, error));
    if (scenario->peer == UX_PEER_SELF ||
        ux_processes_start_alike(&scenario->local, &scenario->remote)) {
        prediction->remote = prediction->local;
    } else if (start_side(plan, &scenario->remote, &prediction->remote, error) != UX_OK) {
        return ux_fail(error, error->status, "the peer: %s", ux_strdup(last, error->message));
    }
    prediction->tables.basis = UX_MAX(prediction->local.basis, prediction->remote.basis);
    if (plan->first <= UX_STAGE_LANES) {
        UX_TRY(ux_inquiry_connect(plan->arenas[UX_STAGE_LANES], scenario, prediction, error));
    }
    return ux_inquiry_answer(last, plan->arenas[UX_STAGE_LANES], scenario, prediction, error);
}

ux_status_t ux_predict(ux_arena_t *arena, const ux_scenario_t *scenario,
                       ux_prediction_t *prediction, ux_error_t *error)
{
    *prediction = (ux_prediction_t){0};
    return run_stages(&(stage_plan_t){{arena, arena, arena}, UX_STAGE_TRANSPORTS}, scenario,
                      prediction, error);
}

ux_status_t ux_predict_started(ux_arena_t *arena, const ux_scenario_t *scenario,
                               const ux_side_t *local, const ux_side_t *remote,
                               ux_prediction_t *prediction, ux_error_t *error)
{
    *prediction = (ux_prediction_t){.tables = {.ucx = scenario->local.release->version,
                                               .basis = UX_MAX(local->basis, remote->basis)},
                                    .local = *local,
                                    .remote = *remote};
    UX_TRY(ux_inquiry_connect(arena, scenario, prediction, error));
    return ux_inquiry_answer(arena, arena, scenario, prediction, error);
}

ux_status_t ux_predict_again(ux_predictor_t *predictor, const ux_scenario_t *scenario,
                             ux_stage_t changed, ux_error_t *error)
{
    ux_prediction_t *prediction = &predictor->prediction;
    stage_plan_t plan = {.first = UX_MIN(changed, predictor->done)};
    for (ux_stage_t stage = 0; stage < UX_STAGE_COUNT; stage++) {
        plan.arenas[stage] = &predictor->arenas[stage];
        if (stage >= plan.first) {
            ux_arena_reset(plan.arenas[stage]);
        }
    }
    if (plan.first == UX_STAGE_TRANSPORTS) {
        *prediction = (ux_prediction_t){0};
    } else if (plan.first == UX_STAGE_LANES) {
        prediction->endpoint = NULL;
    }
    const ux_status_t status = run_stages(&plan, scenario, prediction, error);
    predictor->done = prediction->endpoint != NULL ? UX_STAGE_PROTOCOLS
                      : prediction->local.uct != NULL && prediction->remote.uct != NULL
                          ? UX_STAGE_LANES
                          : UX_STAGE_TRANSPORTS;
    return status;
}

void ux_predictor_free(ux_predictor_t *predictor)
{
    for (ux_stage_t stage = 0; stage < UX_STAGE_COUNT; stage++) {
        ux_arena_free(&predictor->arenas[stage]);
    }
    predictor->done = UX_STAGE_TRANSPORTS;
}

double ux_estimated_time(const ux_table_t *table, uint64_t size)
{
    const ux_winner_range_t *choice =
        table->selection != NULL ? ux_choice_at(table->selection, size) : NULL;
    return choice != NULL && !ux_is_placeholder(choice->winner)
               ? ux_candidate_time(choice->winner, size)
               : -1;
}

double ux_unpenalised(const ux_candidate_t *candidate, uint64_t size)
{
    /* Only wrappers have one. Under the multi flag it hides the rest, so it cannot be subtracted.
     */
    const bool penalised = candidate->rule->penalty > 0 && candidate->nested != NULL;
    return ux_candidate_time(penalised ? ux_candidate_inner(candidate, size) : candidate, size);
}

double ux_unpenalised_time(const ux_table_t *table, uint64_t size)
{
    return ux_estimated_time(table, size) >= 0
               ? ux_unpenalised(ux_choice_at(table->selection, size)->winner, size)
               : -1;
}

uint64_t ux_overlooked_memory(const ux_endpoint_t *endpoint, const ux_query_t *query)
{
    const ux_mem_type_t own = query->mem, peers = ux_query_peer_mem(query);
    return endpoint == NULL
               ? 0
               : (ux_worker_overlooks(endpoint->worker, own) ? UX_BIT(own) : 0) |
                     (ux_worker_overlooks(endpoint->remote, peers) ? UX_BIT(peers) : 0);
}
