#include "policies/workload/draft.h"

#include <stdlib.h>

const char *const ux_audience_names[] = {"self",   "intra", "inter", "group",
                                         "across", "world", NULL};

static bool same_context(const ux_context_t *a, const ux_context_t *b)
{
    bool same =
        ux_same_text(a->name, b->name) && ux_same_text(a->ucx, b->ucx) &&
        ux_same_text(a->prefix, b->prefix) && a->features == b->features &&
        a->num_eps == b->num_eps && a->ppn == b->ppn && a->gives_num_eps == b->gives_num_eps &&
        a->gives_ppn == b->gives_ppn &&
        ux_number_or(a->node_local_id, UINT64_MAX) == ux_number_or(b->node_local_id, UINT64_MAX) &&
        a->settings.count == b->settings.count;
    for (size_t i = 0; same && i < a->settings.count; i++) {
        same = ux_same_text(a->settings.items[i], b->settings.items[i]);
    }
    return same;
}

size_t ux_draft_add_context(ux_workload_draft_t *draft, const ux_context_t *context)
{
    for (size_t i = 0; i < draft->context_count; i++) {
        if (same_context(&draft->contexts[i], context)) {
            return i;
        }
    }
    *UX_APPEND(draft->arena, draft->contexts, draft->context_count) = *context;
    return draft->context_count - 1;
}

size_t ux_draft_add_setup(ux_workload_draft_t *draft, const ux_setup_t *setup)
{
    for (size_t i = draft->setup_count; i-- > 0;) {
        if (ux_setup_equal(&draft->setups[i], setup)) {
            return i;
        }
    }
    ux_setup_t *added = UX_APPEND(draft->arena, draft->setups, draft->setup_count);
    *added = *setup;
    added->socket_device = ux_strdup_or_null(draft->arena, setup->socket_device);
    return draft->setup_count - 1;
}

void ux_query_normalise(ux_query_t *query)
{
    const bool keyed = ux_op_has_remote_key(query->op);
    if (!ux_op_is_active_message(query->op)) {
        query->flags &= ~(UX_FLAG_AM_EAGER | UX_FLAG_AM_RNDV);
    }
    query->iov_count = query->datatype == UX_DATATYPE_IOV ? UX_MAX(query->iov_count, 1) : 0;
    query->remote_mem = keyed ? query->remote_mem : UX_MEM_HOST;
    query->unlike_receiver = false;
    query->remote_allocated &= keyed;
    query->reply_mem = ux_op_has_reply(query->op) ? query->reply_mem : UX_MEM_HOST;
}

static int part_order(const ux_calls_t *a, const ux_calls_t *b)
{
    UX_RETURN_IF_UNEQUAL(context)
    UX_RETURN_IF_UNEQUAL(audience)
    UX_RETURN_IF_UNEQUAL(err_mode)
    UX_RETURN_IF_UNEQUAL(setup)
    return 0;
}

static int demand_order(const ux_calls_t *a, const ux_calls_t *b)
{
    const int order = part_order(a, b);
    return order != 0 ? order : ux_query_order(&a->query, &b->query);
}

static int calls_order(const void *left, const void *right)
{
    const ux_calls_t *a = left, *b = right;
    const int order = demand_order(a, b);
    if (order != 0) {
        return order;
    }
    UX_RETURN_IF_UNEQUAL(sizes.min)
    UX_RETURN_IF_UNEQUAL(sizes.max)
    return 0;
}

static void merge_equals(ux_workload_draft_t *draft)
{
    if (draft->call_count == 0) {
        return;
    }
    qsort(draft->calls, draft->call_count, sizeof(*draft->calls), calls_order);
    ux_calls_t *last = draft->calls;
    for (const ux_calls_t *next = last + 1; next < draft->calls + draft->call_count; next++) {
        if (calls_order(last, next) == 0) {
            last->sizes.calls += next->sizes.calls;
            last->sizes.bytes += next->sizes.bytes;
        } else {
            *++last = *next;
        }
    }
    draft->call_count = (size_t)(last + 1 - draft->calls);
}

/* Ranks are much alike, so merging first keeps memory from growing with their number. */
static void make_room(ux_workload_draft_t *draft)
{
    merge_equals(draft);
    if (draft->call_count >= draft->capacity / 2) {
        draft->capacity = UX_MAX(draft->capacity * 2, 256);
        ux_calls_t *calls = UX_NEW_ARRAY(draft->arena, ux_calls_t, draft->capacity);
        for (size_t i = 0; i < draft->call_count; i++) {
            calls[i] = draft->calls[i];
        }
        draft->calls = calls;
    }
}

ux_status_t ux_draft_add(ux_workload_draft_t *draft, const ux_calls_t *calls, ux_error_t *error)
{
    if (__builtin_add_overflow(draft->total.calls, calls->sizes.calls, &draft->total.calls) ||
        __builtin_add_overflow(draft->total.bytes, calls->sizes.bytes, &draft->total.bytes)) {
        return ux_fail(error, UX_BAD_INPUT, "the calls or their bytes add up to over 2^64-1");
    }
    if (calls->sizes.calls == 0) {
        return UX_OK;
    }
    if (draft->call_count == draft->capacity) {
        make_room(draft);
    }
    draft->calls[draft->call_count++] = *calls;
    return UX_OK;
}

void ux_draft_finish(ux_workload_draft_t *draft, ux_workload_t *workload)
{
    merge_equals(draft);
    ux_call_range_t *sizes = UX_NEW_ARRAY(draft->arena, ux_call_range_t, draft->call_count);
    ux_call_group_t *demands = NULL;
    ux_part_t *parts = NULL;
    size_t part_count = 0;
    for (size_t i = 0; i < draft->call_count; i++) {
        const ux_calls_t *calls = &draft->calls[i];
        if (i == 0 || part_order(calls - 1, calls) != 0) {
            *UX_APPEND(draft->arena, parts, part_count) =
                (ux_part_t){&draft->contexts[calls->context], calls->audience, calls->err_mode,
                            .setup = &draft->setups[calls->setup]};
            demands = NULL;
        }
        ux_part_t *part = &parts[part_count - 1];
        if (!demands || demand_order(calls - 1, calls) != 0) {
            *UX_APPEND(draft->arena, demands, part->demand_count) =
                (ux_call_group_t){calls->query, &sizes[i], 0};
            part->demands = demands;
        }
        sizes[i] = calls->sizes;
        demands[part->demand_count - 1].size_count++;
    }
    workload->processes = draft->processes;
    workload->layout = draft->layout;
    workload->parts = parts;
    workload->part_count = part_count;
    workload->total = draft->total;
    workload->assumptions = draft->assumptions;
}
