#include "policies/checks/scope.h"

#include "policies/releases/releases.h"
#include "policies/spec/fields.h"

#include <string.h>

static bool admits(unsigned mask, unsigned value)
{
    return mask == 0 || (mask & UX_BIT(value));
}

static bool has_memory(unsigned mask, ux_mem_type_t type)
{
    return type != UX_MEM_UNKNOWN &&
           ((mask & UX_BIT(type)) || ((mask & UX_ANY_GPU_MEMORY) && type != UX_MEM_HOST));
}

static bool has_any_memory(unsigned mask, const ux_query_t *query)
{
    const bool replies = ux_op_has_reply(query->op);
    return has_memory(mask, query->mem) || (replies && has_memory(mask, query->reply_mem)) ||
           has_memory(mask, ux_query_peer_mem(query));
}

/* The part of that test which needs only the question. */
static bool scope_has_query(const ux_scope_t *scope, const ux_query_t *query)
{
    return admits(scope->ops, query->op) && admits(scope->datatypes, query->datatype) &&
           ux_has_all(query->flags, scope->flags) &&
           (scope->mem == 0 || has_memory(scope->mem, query->mem)) &&
           (scope->remote_mem == 0 || has_memory(scope->remote_mem, ux_query_peer_mem(query))) &&
           (scope->reply_mem == 0 || has_memory(scope->reply_mem, query->reply_mem)) &&
           (scope->any_mem == 0 || has_any_memory(scope->any_mem, query));
}

ux_scope_t ux_scope_loosened(const ux_scope_t *scope, const ux_table_t *table)
{
    const ux_query_t *query = &table->query;
    ux_scope_t loose = *scope;
    loose.peers = table->peer == UX_PEER_COUNT ? 0 : loose.peers;
    loose.ops = query->op == UX_OP_COUNT ? 0 : loose.ops;
    if (query->mem == UX_MEM_UNKNOWN) {
        loose.flags = loose.datatypes = loose.mem = loose.any_mem = 0;
    }
    if (ux_query_peer_mem(query) == UX_MEM_UNKNOWN) {
        loose.remote_mem = loose.any_mem = 0;
    }
    if (query->reply_mem == UX_MEM_UNKNOWN &&
        (query->op == UX_OP_COUNT || ux_op_has_reply(query->op))) {
        loose.reply_mem = loose.any_mem = 0;
    }
    return loose;
}

ux_peer_t ux_subject_peer(const ux_subject_t *subject, const ux_table_t *table)
{
    return subject->scenario != NULL ? subject->scenario->peer : table->peer;
}

static bool has_machine(const ux_scope_t *scope, const ux_machine_t *machine)
{
    for (size_t i = 0; i < scope->machines.count; i++) {
        if (strcmp(scope->machines.items[i].machine->machine->name, machine->name) == 0) {
            return true;
        }
    }
    return scope->machines.count == 0;
}

static bool has_fields(const ux_spec_t *listed, const ux_scenario_t *scenario)
{
    UX_FOR_EACH_FIELD (field) {
        const ux_terms_t terms = ux_spec_get(listed, field);
        bool found = terms.count == 0;
        for (size_t i = 0; i < terms.count; i++) {
            found |= ux_field_has(field, ux_field_home(field, scenario), &terms.items[i]);
        }
        if (!found) {
            return false;
        }
    }
    return true;
}

static bool has_scenario(ux_arena_t *arena, const ux_scope_t *scope, const ux_scenario_t *scenario)
{
    const ux_process_t *local = &scenario->local;
    return has_machine(scope, local->machine) &&
           (scope->fields == NULL || has_fields(scope->fields, scenario)) &&
           (scope->gpus == NULL || scope->gpus[local->gpu]) &&
           (scope->remote_gpus == NULL || scope->remote_gpus[scenario->remote.gpu]) &&
           ux_first_unmet(arena, &scope->facts, local->machine, local->release->version) == NULL;
}

ux_fit_t ux_scope_fit(ux_arena_t *arena, const ux_scope_t *scope, const ux_subject_t *subject,
                      const ux_table_t *table)
{
    const char *version = subject->tables.ucx;
    if (!scope_has_query(scope, &table->query) ||
        !admits(scope->peers, ux_subject_peer(subject, table))) {
        return UX_FIT_OUTSIDE;
    }
    if (scope->releases != 0 && version != NULL) {
        const ux_release_t *release = ux_release_find(version);
        if (release == NULL || !admits(scope->releases, (unsigned)(release - ux_releases))) {
            return UX_FIT_OUTSIDE;
        }
    }
    if (subject->scenario != NULL) {
        return has_scenario(arena, scope, subject->scenario) ? UX_FIT_INSIDE : UX_FIT_OUTSIDE;
    }
    const bool asks_more = scope->machines.count > 0 || scope->facts.count > 0 ||
                           scope->fields != NULL || scope->gpus != NULL ||
                           scope->remote_gpus != NULL || (scope->releases != 0 && version == NULL);
    return asks_more ? UX_FIT_POSSIBLE : UX_FIT_INSIDE;
}

bool ux_asks_of_cuda(const ux_scenario_t *scenario)
{
    bool cuda = false;
    for (size_t i = 0; i < scenario->query_count; i++) {
        cuda |= has_any_memory(UX_BIT(UX_MEM_CUDA), &scenario->queries[i]);
    }
    return cuda;
}

static bool has_size(const ux_scope_t *scope, uint64_t size)
{
    return scope->min <= size && size <= scope->max;
}

bool ux_scope_has_size_for(const ux_scope_t *scope, ux_op_t op)
{
    return ux_op_is_atomic(op)
               ? has_size(scope, sizeof(uint32_t)) || has_size(scope, sizeof(uint64_t))
               : scope->min <= scope->max;
}
