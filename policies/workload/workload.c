/* A workload as a spec shapes it, and its parts as specs. */
#include "policies/spec/change.h"
#include "policies/spec/deployment.h"
#include "policies/spec/resolve.h"
#include "policies/workload/layout.h"

#include <string.h>

static ux_status_t check_overrides(ux_workload_draft_t *draft, const ux_spec_t *spec,
                                   ux_error_t *error)
{
    if (spec->table.count > 0) {
        return ux_fail(error, UX_BAD_INPUT, "%stable: a workload names its own tables",
                       ux_dashes(spec));
    }
    ux_spec_t overrides = {.peer = spec->peer};
    UX_FOR_EACH_FIELD (field) {
        if (field->home == UX_IN_QUERY) {
            ux_spec_put(&overrides, field, ux_spec_get(spec, field));
        }
    }
    UX_TRY(ux_spec_check(draft->arena, &overrides, draft->warnings, error));
    return ux_spec_queries(draft->arena, &overrides, &(ux_scenario_t){0}, NULL, error);
}

static void override_query(const ux_spec_t *spec, ux_query_t *query)
{
    const ux_query_t read = *query;
    query->iov_count = UX_USUAL_IOV_COUNT;
    query->remote_mem = (ux_mem_type_t)ux_number_or(spec->mem, query->remote_mem);
    UX_FOR_EACH_FIELD (field) {
        if (field->home == UX_IN_QUERY) {
            ux_field_resolve(field, ux_spec_get(spec, field), query);
        }
    }
    /* An atomic's operand is always one word. */
    if (spec->datatype.count + spec->iov_count.count == 0 ||
        (ux_op_features(query->op) & UX_FEATURE_AMO64)) {
        query->datatype = read.datatype;
        query->iov_count = read.iov_count;
    }
    ux_query_normalise(query);
}

/* A trace from a release whose internals the tracer does not know lacks these. */
static bool guess_unknowns(ux_query_t *query)
{
    ux_mem_type_t *const types[] = {&query->mem, &query->remote_mem, &query->reply_mem};
    bool guessed = query->datatype == UX_DATATYPE_COUNT;
    query->datatype = guessed ? UX_DATATYPE_CONTIG : query->datatype;
    for (size_t i = 0; i < UX_COUNT(types); i++) {
        guessed |= *types[i] == UX_MEM_UNKNOWN;
        *types[i] = *types[i] == UX_MEM_UNKNOWN ? UX_MEM_HOST : *types[i];
    }
    return guessed;
}

static bool talks_only_to_itself(const ux_workload_draft_t *draft)
{
    for (size_t i = 0; i < draft->call_count; i++) {
        if (draft->calls[i].audience != UX_PEER_SELF) {
            return false;
        }
    }
    return true;
}

static unsigned choose_audience(const ux_workload_draft_t *draft, const ux_spec_t *spec,
                                unsigned stated, bool alone)
{
    /* A rank's calls to itself stay so, but a loopback test's stand for calls to any peer. */
    if (spec->peer.count > 0 && (stated != UX_PEER_SELF || alone)) {
        return (unsigned)ux_last(spec->peer)->number;
    }
    if (stated == UX_PEER_SELF) {
        return stated;
    }
    if (draft->layout.ranks > 0 && (draft->processes > 0 || stated == UX_AUDIENCE_UNKNOWN)) {
        return UX_AUDIENCE_GROUP;
    }
    return stated;
}

/* Passes the calls as read through the user's spec and the layout. */
static ux_status_t shape(ux_workload_draft_t *draft, const ux_spec_t *spec, ux_error_t *error)
{
    const ux_workload_draft_t read = *draft;
    const bool alone = talks_only_to_itself(draft);
    bool guessed_memory = false, guessed_peer = false;
    draft->calls = NULL;
    draft->call_count = draft->capacity = 0;
    draft->total = (ux_weight_t){0};
    for (size_t i = 0; i < read.call_count; i++) {
        ux_calls_t calls = read.calls[i];
        /* The features decide the lanes, so they are those of the whole context. */
        draft->contexts[calls.context].needed_features |= ux_op_features(calls.query.op);
        if (!(ux_spec_ops(spec) & UX_BIT(calls.query.op))) {
            continue;
        }
        override_query(spec, &calls.query);
        guessed_memory |= guess_unknowns(&calls.query);
        calls.audience = choose_audience(draft, spec, calls.audience, alone);
        guessed_peer |= calls.audience == UX_AUDIENCE_UNKNOWN;
        calls.audience = calls.audience == UX_AUDIENCE_UNKNOWN ? UX_PEER_INTRA : calls.audience;
        UX_TRY(ux_layout_place(draft, &calls, UX_MAX(draft->processes, 1), error));
    }
    if (guessed_memory) {
        ux_strings_add(draft->arena, &draft->assumptions,
                       "Buffers that the trace could not place are contiguous host memory.");
    }
    if (guessed_peer) {
        ux_strings_add(draft->arena, &draft->assumptions,
                       "Peers that the workload does not name are on the same node; see --peer.");
    }
    return UX_OK;
}

/* A trial on one machine is often kept to loopback, which no job on several nodes can be. */
static void leave_loopback(ux_workload_draft_t *draft)
{
    bool leaves_node = false, changed = false;
    for (size_t i = 0; i < draft->call_count; i++) {
        leaves_node |= draft->calls[i].audience == UX_PEER_INTER;
    }
    for (size_t i = 0; i < draft->context_count && leaves_node && draft->processes > 0; i++) {
        const ux_strings_t *settings = &draft->contexts[i].settings;
        for (size_t j = 0; j < settings->count; j++) {
            if (strcmp(settings->items[j], "UCX_NET_DEVICES=lo") == 0) {
                settings->items[j] = "UCX_NET_DEVICES=all";
                changed = true;
            }
        }
    }
    if (changed) {
        ux_strings_add(draft->arena, &draft->assumptions,
                       "The traced UCX_NET_DEVICES=lo reaches no other node, and is taken as all.");
    }
}

unsigned ux_workload_peers(const ux_workload_t *workload)
{
    unsigned peers = 0;
    for (size_t i = 0; i < workload->part_count; i++) {
        peers |= UX_BIT(workload->parts[i].peer);
    }
    return peers;
}

ux_status_t ux_draft_shape(ux_workload_draft_t *draft, const ux_spec_t *spec,
                           ux_job_layout_t layout, ux_workload_t *workload, ux_error_t *error)
{
    UX_TRY(check_overrides(draft, spec, error));
    UX_TRY(ux_layout_complete(draft, layout, error));
    UX_TRY(shape(draft, spec, error));
    leave_loopback(draft);
    ux_draft_finish(draft, workload);
    ux_warn_of_misplaced(draft->arena, spec, ux_workload_peers(workload), draft->warnings);
    return UX_OK;
}

static void add_context(ux_arena_t *arena, const ux_context_t *context, ux_spec_t *spec)
{
    spec->ucx = ux_terms_or(spec->ucx, ux_term_release(arena, UX_READ, context->ucx));
    /* What was traced or written of the caller beats what a file of settings suggests. */
    const ux_terms_t preset = ux_terms_uncited(arena, spec->preset);
    const bool is_known = context->features != 0 || context->preset.count > 0;
    spec->preset = ux_terms_or(is_known ? preset : spec->preset, context->preset);
    spec->num_eps = ux_terms_uncited(arena, spec->num_eps);
    spec->ppn = ux_terms_uncited(arena, spec->ppn);
    spec->env_prefix = ux_terms_or(spec->env_prefix, ux_term_text(arena, UX_READ, context->prefix));
    spec->num_eps = ux_terms_or(spec->num_eps, ux_term_number(arena, UX_READ, context->num_eps));
    spec->ppn = ux_terms_or(spec->ppn, ux_term_number(arena, UX_READ, context->ppn));
    spec->node_local_id = ux_terms_or(spec->node_local_id, context->node_local_id);
    if (spec->features.count == 0 && (context->features != 0 || spec->preset.count == 0)) {
        spec->features =
            ux_term_number(arena, UX_READ, context->features | context->needed_features);
    }
    ux_gathered_t words = {0};
    ux_terms_t settings = {0};
    for (size_t i = 0; i < context->settings.count; i++) {
        ux_gather_word(arena, context->settings.items[i], UX_ORIGIN_SETTINGS_FILE, &words);
        ux_terms_add(arena, &settings, *ux_term_setting(arena, UX_READ, words.items[i]).items);
    }
    spec->base_setting = ux_terms_join(arena, settings, spec->base_setting);
}

ux_spec_t ux_workload_spec(ux_arena_t *arena, const ux_part_t *part, const ux_spec_t *spec)
{
    ux_spec_t own = *spec;
    ux_spec_forget(&own, UX_FIELD_ASKS);
    ux_spec_fit_peer(arena, &own, part->peer);
    if (own.err_mode.count == 0 && part->err_mode != UX_ERR_MODE_COUNT) {
        own.err_mode = ux_term_number(arena, UX_READ, part->err_mode);
    }
    add_context(arena, part->context, &own);
    ux_setup_apply(arena, part->setup, part->peer, &own);
    for (size_t i = 0; i < part->demand_count; i++) {
        ux_terms_add(arena, &own.table, ux_term_query(arena, UX_READ, &part->demands[i].query));
    }
    return own;
}
