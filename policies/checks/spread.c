#include "policies/checks/spread.h"

#include "policies/checks/scope.h"
#include "policies/spec/breadth.h"
#include "policies/spec/resolve.h"

enum {
    HOST = 1 << UX_MEM_HOST
};

typedef struct spreader {
    ux_arena_t *arena;
    const ux_spec_t *spec;
    const ux_scope_t *scope;
    const ux_scenario_t *scenario;
    const char **lack;
    ux_query_t *queries;
    size_t query_count;
} spreader_t;

unsigned ux_usual_gpu_memory(const ux_machine_t *machine)
{
    return ux_held_memory(machine) & (UX_BIT(UX_MEM_CUDA) | UX_BIT(UX_MEM_ROCM));
}

/* The stated value, else those that the rule lists, else `usual`. */
static unsigned choose_memory(const spreader_t *spreader, ux_terms_t stated, ux_mem_type_t given,
                              unsigned listed, unsigned usual, const ux_machine_t *machine)
{
    const unsigned wanted = stated.count > 0 ? UX_BIT(given) : listed != 0 ? listed : usual;
    const unsigned gpus = wanted & UX_ANY_GPU_MEMORY ? ux_usual_gpu_memory(machine) : 0;
    const unsigned types = (wanted | gpus) & ux_held_memory(machine);
    if (types == 0) {
        const unsigned first = (unsigned)__builtin_ctz(wanted);
        *spreader->lack = ux_format(spreader->arena, "%s has no %s memory", machine->name,
                                    first < UX_MEM_COUNT ? ux_mem_type_names[first] : "GPU");
    }
    return types;
}

static void add_memories(spreader_t *spreader, const ux_query_t *base, ux_query_t query)
{
    const ux_scope_t *scope = spreader->scope;
    const ux_machine_t *here = spreader->scenario->local.machine;
    const ux_machine_t *there = spreader->scenario->remote.machine;
    const bool keyed = ux_op_has_remote_key(query.op);
    /* A peer that has no such memory takes part with its host memory. */
    const unsigned alike = ux_held_memory(there) & UX_BIT(query.mem) ? UX_BIT(query.mem) : HOST;
    const unsigned remotes =
        choose_memory(spreader, spreader->spec->remote_mem, ux_query_peer_mem(base),
                      scope->remote_mem, alike, there);
    const unsigned replies = ux_op_has_reply(query.op)
                                 ? choose_memory(spreader, spreader->spec->reply_mem,
                                                 base->reply_mem, scope->reply_mem, HOST, here)
                                 : HOST;
    UX_FOR_EACH_BIT (remote, remotes) {
        query.unlike_receiver = !keyed && remote != query.mem;
        query.remote_mem = keyed || query.unlike_receiver ? remote : UX_MEM_HOST;
        UX_FOR_EACH_BIT (reply, replies) {
            query.reply_mem = reply;
            *UX_APPEND(spreader->arena, spreader->queries, spreader->query_count) = query;
        }
    }
}

static void add_variants(spreader_t *spreader, const ux_query_t *base, ux_mem_type_t type)
{
    const ux_scope_t *scope = spreader->scope;
    ux_query_t query = *base;
    if (scope->flags != 0 && spreader->spec->flags.count == 0) {
        const unsigned am_flags = UX_FLAG_AM_EAGER | UX_FLAG_AM_RNDV;
        query.flags = scope->flags & (ux_op_is_active_message(query.op) ? ~0U : ~am_flags);
    }
    const bool listed = scope->datatypes != 0 && spreader->spec->datatype.count == 0;
    query.mem = type;
    UX_FOR_EACH_BIT (datatype, listed ? scope->datatypes : UX_BIT(base->datatype)) {
        query.datatype = datatype;
        query.iov_count = datatype != UX_DATATYPE_IOV ? 0
                          : base->iov_count != 0      ? base->iov_count
                                                      : UX_USUAL_IOV_COUNT;
        add_memories(spreader, base, query);
    }
}

static void add_queries(spreader_t *spreader)
{
    const ux_scenario_t *scenario = spreader->scenario;
    const ux_scope_t *scope = spreader->scope;
    /* The spec's own tables come last, and are taken as they are. */
    ux_scenario_t named = *scenario;
    if (spreader->spec->table.count > 0) {
        ux_spec_t ops = *spreader->spec;
        ops.table = (ux_terms_t){0};
        named.query_count = 0;
        if (ops.op.count > 0) {
            ux_spec_queries(spreader->arena, &ops, &named, NULL, &(ux_error_t){0});
        }
    }
    const unsigned types =
        named.query_count == 0
            ? 0
            : choose_memory(spreader, spreader->spec->mem, scenario->queries->mem,
                            scope->mem != 0 ? scope->mem : scope->any_mem, HOST | UX_ANY_GPU_MEMORY,
                            scenario->local.machine);
    UX_FOR_EACH_BIT (type, types) {
        for (size_t i = 0; i < named.query_count; i++) {
            add_variants(spreader, &scenario->queries[i], type);
        }
    }
    for (size_t i = named.query_count; i < scenario->query_count; i++) {
        *UX_APPEND(spreader->arena, spreader->queries, spreader->query_count) =
            scenario->queries[i];
    }
}

/* Gives the scenario its queries that are in scope; on a repeat, those that a GPU bears on. */
static void keep_fitting(const spreader_t *spreader, ux_plan_case_t *item)
{
    ux_scenario_t *scenario = &item->scenario;
    const ux_subject_t subject = {scenario, .tables.ucx = scenario->local.release->version};
    ux_query_t *kept = NULL;
    scenario->query_count = 0;
    for (size_t i = 0; i < spreader->query_count; i++) {
        const ux_table_t table = {.query = spreader->queries[i]};
        if ((!item->repeats || ux_query_has_gpu_memory(&table.query)) &&
            ux_scope_fit(spreader->arena, spreader->scope, &subject, &table) == UX_FIT_INSIDE) {
            *UX_APPEND(spreader->arena, kept, scenario->query_count) = table.query;
        }
    }
    scenario->queries = kept;
}

static bool place(const spreader_t *spreader, unsigned gpu, unsigned remote_gpu,
                  ux_scenario_t *scenario)
{
    const ux_scope_t *scope = spreader->scope;
    const size_t remote_count = scenario->remote.machine->gpu_count;
    const bool own_listed = scope->gpus != NULL && spreader->spec->gpu.count == 0;
    const bool peer_given = spreader->spec->remote_gpu.count > 0;
    const bool intra = scenario->peer == UX_PEER_INTRA;
    if (own_listed ? !scope->gpus[gpu] : gpu != scenario->local.gpu) {
        return false;
    }
    const unsigned usual = scenario->peer == UX_PEER_SELF ? gpu
                           : peer_given                   ? scenario->remote.gpu
                           : gpu + intra < remote_count   ? gpu + intra
                                                          : 0;
    scenario->local.gpu = gpu;
    scenario->remote.gpu = remote_gpu;
    if (scope->remote_gpus == NULL || peer_given || scenario->peer == UX_PEER_SELF) {
        return remote_gpu == usual;
    }
    return scope->remote_gpus[remote_gpu] && (!intra || remote_gpu != gpu || remote_count <= 1);
}

void ux_plan_spread(ux_arena_t *arena, const ux_plan_case_t *seed, const ux_spec_t *spec,
                    ux_plan_t *plan)
{
    const ux_scenario_t *scenario = &seed->scenario;
    const ux_process_t *local = &scenario->local;
    spreader_t spreader = {.arena = arena,
                           .spec = spec,
                           .scope = &seed->rule->scope,
                           .scenario = scenario,
                           .lack = &plan->lacks[seed->rule - plan->policy.rules]};
    const ux_fact_condition_t *unmet =
        ux_first_unmet(arena, &spreader.scope->facts, local->machine, local->release->version);
    if (unmet != NULL) {
        *spreader.lack = ux_format(arena, "'%s' does not hold on %s", ux_fact_condition_text(unmet),
                                   local->machine->name);
    }
    add_queries(&spreader);

    const size_t first = plan->case_count;
    const unsigned columns = UX_MAX(scenario->remote.machine->gpu_count, 1);
    bool placed = false;
    for (unsigned pair = 0; pair < UX_MAX(local->machine->gpu_count, 1) * columns; pair++) {
        ux_plan_case_t item = *seed;
        item.repeats = plan->case_count > first;
        if (!place(&spreader, pair / columns, pair % columns, &item.scenario)) {
            continue;
        }
        placed = true;
        keep_fitting(&spreader, &item);
        if (item.scenario.query_count > 0) {
            *UX_APPEND(arena, plan->cases, plan->case_count) = item;
        }
    }
    if (!placed) {
        *spreader.lack = ux_format(arena, "%s has no such pair of GPUs", local->machine->name);
    }
}
