#include "policies/workload/layout.h"

#include "policies/presets/preset.h"
#include "policies/spec/resolve.h"

#include <inttypes.h>

static uint64_t pairs_among(uint64_t ranks)
{
    return ranks > 0 ? ranks * (ranks - 1) : 0;
}

/* Among consecutive ranks, those whose distance is a multiple of the stride. */
static uint64_t strided_pairs(uint64_t ranks, uint64_t stride)
{
    const uint64_t each = ranks / stride, with_one_more = ranks % stride;
    return with_one_more * pairs_among(each + 1) + (stride - with_one_more) * pairs_among(each);
}

/* For a complete layout, and an audience that depends on it. */
static ux_pairs_t layout_pairs(const ux_job_layout_t *layout, ux_audience_t audience)
{
    const uint64_t node = layout->ranks_per_node;
    const uint64_t block = audience == UX_AUDIENCE_GROUP ? layout->group_size : layout->ranks;
    const uint64_t stride = audience == UX_AUDIENCE_ACROSS ? layout->group_size : 1;
    ux_pairs_t pairs = {layout->ranks / block * strided_pairs(block, stride), 0};
    for (uint64_t first = 0, end; first < layout->ranks; first = end) {
        end = UX_MIN((first / node + 1) * node, (first / block + 1) * block);
        pairs.on_one_node += strided_pairs(end - first, stride);
    }
    return pairs;
}

static void state_layout(ux_workload_draft_t *draft)
{
    const ux_job_layout_t *layout = &draft->layout;
    ux_strings_addf(draft->arena, &draft->assumptions,
                    "The job has %" PRIu64 " ranks, %" PRIu64 " on a node, in groups of %" PRIu64
                    " consecutive ranks; contexts that estimate their endpoints and their "
                    "processes per node pass the first two numbers.",
                    layout->ranks, layout->ranks_per_node, layout->group_size);
    ux_strings_addf(draft->arena, &draft->assumptions,
                    draft->processes > 0
                        ? "Each rank makes the calls of the average traced process (of %zu), with "
                          "the same sizes. Calls to itself stay so, and the others are spread "
                          "evenly over its group. Real collectives change with the job's size."
                        : "Each rank makes all the calls listed, spread evenly over their peers.",
                    draft->processes);
}

static void estimate(const ux_workload_draft_t *draft, ux_context_t *context)
{
    static const char *const losses[] = {
        [UX_ESTIMATE_NUM_EPS] = "no num-eps to UCX, so the number of ranks",
        [UX_ESTIMATE_PPN] = "no ppn to UCX, so the number of ranks on a node",
        [UX_ESTIMATE_NUM_EPS | UX_ESTIMATE_PPN] = "neither num-eps nor ppn to UCX, so the layout"};
    const ux_preset_t *preset =
        ux_spec_preset(&(ux_spec_t){.preset = ux_terms_or(draft->preset, context->preset)});
    const unsigned withheld = preset->withheld & (UX_ESTIMATE_NUM_EPS | UX_ESTIMATE_PPN);
    if (withheld != 0) {
        ux_warnings_add(draft->warnings,
                        ux_format(draft->arena, "%s passes %s decides only where calls go",
                                  preset->name, losses[withheld]));
    }
    context->gives_num_eps &= !(withheld & UX_ESTIMATE_NUM_EPS);
    context->gives_ppn &= !(withheld & UX_ESTIMATE_PPN);
    context->num_eps = context->gives_num_eps ? draft->layout.ranks : 1;
    context->ppn = context->gives_ppn ? draft->layout.ranks_per_node : 1;
}

ux_status_t ux_layout_complete(ux_workload_draft_t *draft, ux_job_layout_t given, ux_error_t *error)
{
    ux_job_layout_t *layout = &draft->layout;
    layout->ranks = given.ranks ? given.ranks : layout->ranks;
    layout->ranks_per_node = given.ranks_per_node ? given.ranks_per_node : layout->ranks_per_node;
    layout->group_size = given.group_size ? given.group_size : layout->group_size;
    if (layout->ranks + layout->ranks_per_node + layout->group_size == 0) {
        return UX_OK;
    }
    layout->ranks = layout->ranks ? layout->ranks : draft->processes;
    if (layout->ranks == 0 || layout->ranks_per_node == 0) {
        return ux_fail(error, UX_BAD_INPUT, "a job layout needs %s too",
                       layout->ranks == 0 ? "--ranks" : "--ranks-per-node");
    }
    layout->ranks_per_node = UX_MIN(layout->ranks_per_node, layout->ranks);
    layout->group_size = layout->group_size ? layout->group_size : layout->ranks;
    if (layout->ranks % layout->group_size != 0) {
        return ux_fail(error, UX_BAD_INPUT,
                       "%" PRIu64 " ranks do not split into equal groups of %" PRIu64,
                       layout->ranks, layout->group_size);
    }
    for (size_t i = 0; i < draft->context_count; i++) {
        estimate(draft, &draft->contexts[i]);
    }
    for (unsigned i = 0; i < UX_COUNT(draft->pairs); i++) {
        draft->pairs[i] = layout_pairs(layout, UX_AUDIENCE_GROUP + i);
    }
    state_layout(draft);
    return UX_OK;
}

/* Rounds calls to the nearest, and keeps their mean size. False on overflow. */
static bool scale(ux_call_range_t *sizes, uint64_t times, uint64_t over)
{
    typedef unsigned __int128 wide_t;
    const wide_t calls = ((wide_t)sizes->calls * times + over / 2) / over;
    const wide_t bytes = calls > UINT64_MAX || calls == 0 ? 0 : calls * sizes->bytes / sizes->calls;
    sizes->calls = (uint64_t)calls;
    sizes->bytes = (uint64_t)bytes;
    return calls <= UINT64_MAX && bytes <= UINT64_MAX;
}

ux_status_t ux_layout_place(ux_workload_draft_t *draft, const ux_calls_t *calls, uint64_t ranks,
                            ux_error_t *error)
{
    ux_calls_t near = *calls;
    if (draft->layout.ranks > 0 && !scale(&near.sizes, draft->layout.ranks, ranks)) {
        return ux_fail(error, UX_BAD_INPUT, "on so many ranks, calls or bytes pass 2^64-1");
    }
    if (calls->audience < UX_PEER_COUNT) {
        return ux_draft_add(draft, &near, error);
    }
    const ux_pairs_t pairs = draft->pairs[calls->audience - UX_AUDIENCE_GROUP];
    if (pairs.all == 0) {
        return ux_fail(error, UX_BAD_INPUT, "calls go to peers '%s', but %s",
                       ux_audience_names[calls->audience],
                       draft->layout.ranks > 0 ? "the layout leaves a rank none of those"
                                               : "there is no layout; give --ranks");
    }
    ux_calls_t far = near;
    scale(&near.sizes, pairs.on_one_node, pairs.all);
    near.audience = UX_PEER_INTRA;
    far.audience = UX_PEER_INTER;
    far.sizes.calls -= near.sizes.calls;
    far.sizes.bytes -= near.sizes.bytes;
    UX_TRY(ux_draft_add(draft, &near, error));
    return ux_draft_add(draft, &far, error);
}
