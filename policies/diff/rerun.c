#include "policies/diff/rerun.h"

#include "engine/base/index.h"
#include "policies/diff/pairs.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "policies/words/title.h"

#include <string.h>

ux_table_filter_t ux_table_filter(const ux_spec_t *spec)
{
    const uint64_t ops = ux_spec_ops(spec);
    return (ux_table_filter_t){ops != UX_ALL_OPS ? ops : 0,
                               (ux_peer_t)ux_number_or(spec->peer, UX_PEER_COUNT)};
}

bool ux_table_filter_passes(const ux_table_filter_t *filter, ux_op_t op, ux_peer_t peer)
{
    return (filter->ops == 0 || (filter->ops & UX_BIT(op))) &&
           (filter->peer == UX_PEER_COUNT || peer == UX_PEER_COUNT || peer == filter->peer);
}

bool ux_run_can_ask(const ux_run_t *run, const ux_table_t *table)
{
    ux_query_t query;
    if (run->tables.basis != UX_BASIS_IMPORTED) {
        return ux_query_is_known(&table->query);
    }
    return table->title != NULL && ux_title_parse(table->title, &query) &&
           !ux_title_is_internal(table->title) && !ux_table_is_placeholder(&run->tables, table);
}

/* A title says where UCX takes the peer to be; a spec says where it was. */
static ux_peer_t peer_of(const ux_spec_t *stored, const ux_table_t *table, ux_peer_t fallback)
{
    return (ux_peer_t)ux_number_or(stored->peer,
                                   table->peer != UX_PEER_COUNT ? table->peer : fallback);
}

static ux_spec_t start_spec(ux_arena_t *arena, const ux_spec_t *stored, ux_spec_t given,
                            ux_peer_t peer, unsigned gpu)
{
    ux_spec_forget(&given, UX_FIELD_ASKS);
    ux_spec_fit_peer(arena, &given, peer);
    ux_spec_t spec = ux_spec_changed(arena, stored, &given);
    if (gpu != 0 && spec.gpu.count == 0) {
        spec.gpu = ux_term_number(arena, UX_READ, gpu);
    }
    return spec;
}

/* Whether the log's managed memory is the pool memory that the spec says the job has. */
static bool shows_pools_as_managed(const ux_run_t *run, const ux_spec_t *spec)
{
    const ux_allocation_t allocation = (ux_allocation_t)ux_number_or(spec->allocation, 0);
    bool shows = run->tables.basis == UX_BASIS_IMPORTED &&
                 ux_allocation_facts(allocation, UX_MEM_CUDA).call == UX_CALL_POOL;
    for (size_t i = 0; shows && i < run->tables.table_count; i++) {
        const ux_query_t *query = &run->tables.tables[i].query;
        shows = query->op >= UX_OP_RNDV_SEND || query->mem != UX_MEM_CUDA;
    }
    return shows;
}

/* Several ranks of a log may answer one question, which is asked once. */
static void add_table(ux_arena_t *arena, const ux_table_t *table, ux_index_t *asked, size_t number,
                      bool pooled, ux_rerun_t *rerun)
{
    ux_query_t query = table->query;
    ux_query_complete(&query);
    query = pooled ? ux_query_unmanaged(query) : query;
    const ux_term_t term = ux_term_query(arena, UX_READ, &query);
    const char *key = ux_format(arena, "%zu %s", number, term.text);
    const size_t known = asked->count;
    if (ux_index_add(arena, asked, key, strlen(key)) == known ||
        rerun->tables.basis != UX_BASIS_IMPORTED) {
        ux_terms_add(arena, &rerun->spec.table, term);
    }
    ux_table_t *tables = (ux_table_t *)rerun->tables.tables;
    *UX_APPEND(arena, tables, rerun->tables.table_count) = *table;
    rerun->tables.tables = tables;
}

static ux_status_t check_given(ux_arena_t *arena, ux_spec_t given, ux_warnings_t *warnings,
                               ux_error_t *error)
{
    if (given.remote_allocated.count > 0) {
        ux_warnings_add(warnings,
                        "--remote-allocated is ignored, since the tables say what to ask");
    }
    given.op = given.remote_allocated = (ux_terms_t){0};
    const ux_spec_field_t *question = ux_spec_first(&given, UX_FIELD_ASKS);
    if (question != NULL) {
        return ux_fail(error, UX_BAD_INPUT,
                       "--%s does not apply, since the tables say what to ask; --op and --peer "
                       "keep some of them",
                       question->name);
    }
    return ux_spec_check(arena, &given, NULL, error);
}

ux_status_t ux_run_again(ux_arena_t *arena, const ux_run_t *run, const ux_spec_t *stored,
                         const ux_spec_t *given, ux_reruns_t *reruns, ux_warnings_t *warnings,
                         ux_error_t *error)
{
    const ux_table_filter_t filter = ux_table_filter(given);
    const bool pooled = shows_pools_as_managed(run, given);
    ux_index_t keys = {0}, asked = {0};
    *reruns = (ux_reruns_t){0};
    UX_TRY(check_given(arena, *given, warnings, error));
    unsigned peers = 0;
    for (size_t i = 0; i < run->tables.table_count; i++) {
        const ux_table_t *table = &run->tables.tables[i];
        const ux_peer_t peer = peer_of(stored, table, filter.peer);
        if (peer == UX_PEER_COUNT || !ux_run_can_ask(run, table) ||
            !ux_table_filter_passes(&filter, table->query.op, peer)) {
            continue;
        }
        peers |= UX_BIT(peer);
        /* The ranks of a log each have their own GPU. */
        const unsigned key[] = {
            peer, run->tables.basis == UX_BASIS_IMPORTED ? ux_title_gpu(table->title) : 0};
        const size_t number = ux_index_add(arena, &keys, (const char *)key, sizeof(key));
        if (number >= reruns->count) {
            *UX_APPEND(arena, reruns->items, reruns->count) =
                (ux_rerun_t){start_spec(arena, stored, *given, peer, key[1]),
                             {.ucx = run->tables.ucx, .basis = run->tables.basis}};
        }
        add_table(arena, table, &asked, number, pooled, &reruns->items[number]);
    }
    ux_warn_of_misplaced(arena, given, peers, warnings);
    return reruns->count > 0
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT,
                         "no table can be asked for again: each needs a whole title, and "
                         "--peer if a log does not say where the peer is");
}
