#include "policies/warnings/atomics.h"

#include "engine/base/each.h"
#include "engine/candidates/candidate.h"
#include "engine/lanes/endpoint.h"

static const char *find_fault(ux_arena_t *arena, const ux_table_t *table,
                              const ux_winner_range_t *choice)
{
    const ux_endpoint_t *endpoint = table->selection->endpoint;
    const ux_lane_t *lane = &endpoint->lanes[choice->winner->shares[0].lane];
    const ux_iface_t *near = lane->resource->iface;
    const ux_iface_t *far = ux_far_iface(endpoint, lane);
    /* An adapter without DEVX shifts too, but has too few atomics to be chosen for them. */
    if (far->quirks.shifted_types & UX_BIT(table->selection->key->mem_type)) {
        return ux_format(arena,
                         "an atomic on GPU memory behind the Data Direct adapter %s silently lands "
                         "at the wrong address; UCX_IB_PCI_RELAXED_ORDERING=n at the memory's "
                         "owner avoids that",
                         far->device);
    }
    /* ucp_wireup_add_amo_lanes asks only whether the peer's adapter has atomics of a width. */
    if (choice->min == sizeof(uint32_t) && ux_op_has_reply(table->query.op) &&
        !ux_has_all(near->atomic32_fetch_ops, far->atomic32_fetch_ops)) {
        return ux_format(
            arena,
            "UCX sends 32-bit atomics through %s/%s, which reports fewer than the peer, and the "
            "fetched value can be wrong; leave that adapter out of UCX_NET_DEVICES",
            near->transport, near->device);
    }
    return NULL;
}

void ux_add_wrong_atomics(ux_arena_t *arena, const ux_table_t *table, ux_strings_t *hazards)
{
    if (!ux_op_is_atomic(table->query.op)) {
        return;
    }
    UX_FOR_EACH (choice, table->selection->choices, table->selection->choice_count) {
        const ux_candidate_t *winner = choice->winner;
        const bool offloaded =
            winner->share_count > 0 && (winner->rule->flags & UX_RULE_REMOTE_ACCESS);
        const char *fault = offloaded ? find_fault(arena, table, choice) : NULL;
        if (fault != NULL) {
            ux_strings_add_once(arena, hazards, fault);
        }
    }
}
