/* Models ucp_wireup_select_transport and ucp_wireup_add_lane_desc: one lane for one role. */
#include "engine/lanes/scores.h"

#include "engine/settings/settings.h"

static bool rendezvous_is_off(const ux_settings_t *settings)
{
    return ux_setting_size(settings, "RNDV_THRESH:intra") == UX_SIZE_INF &&
           ux_setting_size(settings, "RNDV_THRESH:inter") == UX_SIZE_INF;
}

ux_demand_t ux_demand(ux_lane_search_t *selection, ux_search_t search)
{
    const ux_criteria_t *criteria = &ux_criteria[search];
    const unsigned features = selection->worker->features;
    ux_demand_t demand = {criteria, criteria->needs, criteria->peer_needs};
    demand.needs |= selection->profile->lanes_need_registration
                        ? criteria->needs_with_registration
                        : criteria->needs_without_registration;
    if (selection->request->err_mode != UX_ERR_MODE_NONE) {
        demand.needs |= criteria->needs_with_errors;
    }
    if (ux_has_all(features, UX_FEATURE_TAG | UX_FEATURE_WAKEUP)) {
        demand.needs |= criteria->needs_with_wakeup;
    }
    if ((demand.needs & UX_BIT(UX_IF_INVALIDATES)) &&
        selection->profile->invalidation_only_for_rndv &&
        rendezvous_is_off(selection->worker->settings)) {
        demand.needs &= ~UX_BIT(UX_IF_INVALIDATES);
    }
    if (criteria->role == UX_ROLE_RMA_BW) {
        demand.needs |= selection->facts->scheme_needs;
        demand.peer_needs |= selection->facts->scheme_peer_needs;
    }
    if (criteria->role == UX_ROLE_AMO) {
        demand.peer_needs |= (features & UX_FEATURE_AMO32 ? UX_BIT(UX_OFFER_ATOMIC32) : 0) |
                             (features & UX_FEATURE_AMO64 ? UX_BIT(UX_OFFER_ATOMIC64) : 0);
    }
    return demand;
}

static bool has_room(const ux_lane_search_t *selection, ux_role_t role)
{
    const bool fast =
        role == UX_ROLE_AM || role == UX_ROLE_RMA || role == UX_ROLE_AMO || role == UX_ROLE_TAG;
    return role == UX_ROLE_AUXILIARY || selection->lane_count + selection->request->listening <
                                            (fast ? UX_MAX_FAST_LANES : selection->max_lanes);
}

static ux_pick_t *find_lane(ux_lane_search_t *selection, const ux_link_t *link, int path)
{
    for (unsigned i = 0; i < selection->lane_count; i++) {
        ux_pick_t *lane = &selection->lanes[i];
        if (lane->link == link &&
            (lane->path == path || lane->path == UX_ANY_PATH || path == UX_ANY_PATH)) {
            return lane;
        }
    }
    return NULL;
}

/* With no lane left, only a link that has one can take another role. Returns the new end. */
static ux_pick_t *keep_existing(ux_lane_search_t *selection, ux_pick_t *picks, const ux_pick_t *end)
{
    ux_pick_t *kept = picks;
    for (; picks < end; picks++) {
        if (find_lane(selection, picks->link, UX_ANY_PATH) != NULL) {
            *kept++ = *picks;
        }
    }
    return kept;
}

unsigned ux_gather(ux_lane_search_t *selection, const ux_demand_t *demand, ux_set_t resources,
                   uint64_t remote_mds)
{
    const ux_links_t *links = selection->request->links;
    const ux_role_t role = demand->criteria->role;
    ux_role_record_t *record = &selection->record->roles[role];
    if (record->demand.criteria == NULL) {
        record->demand = *demand;
    }
    if (record->demand.criteria == demand->criteria) {
        record->offered |= resources;
    }

    const ux_set_t allowed = role == UX_ROLE_AUXILIARY ? UX_SET_ALL : selection->record->allowed;
    const bool room = has_room(selection, role);
    const unsigned peer_needs = demand->peer_needs;
    ux_pick_t *next = selection->scratch;
    UX_FOR_EACH_MEMBER (index, resources & allowed & links->linked) {
        if (!ux_has_all(ux_request_met(selection->request, index), demand->needs)) {
            continue;
        }
        ux_pick_t *const first = next;
        const ux_link_t *end = links->items + links->starts[index + 1];
        for (const ux_link_t *link = links->items + links->starts[index]; link < end; link++) {
            if (ux_has_all(link->entry->offers, peer_needs) &&
                (remote_mds >> link->entry->md & 1)) {
                *next++ = (ux_pick_t){.link = link, .path = UX_ANY_PATH};
            }
        }
        if (!room) {
            const ux_pick_t *qualified = next;
            next = keep_existing(selection, first, next);
            record->crowded_out |= next < qualified ? ux_set_of(index) : 0;
        }
        record->competed |= next > first ? ux_set_of(index) : 0;
    }
    return (unsigned)(next - selection->scratch);
}

static double endpoints_at_once(const ux_iface_t *iface)
{
    const ux_estimate_t *estimate =
        ux_iface_estimate(iface, UX_UCT_NO_OP, UX_MEM_UNKNOWN, UX_MEM_UNKNOWN);
    return estimate != NULL ? (double)estimate->max_inflight_eps / (double)UINT64_MAX : 0;
}

static double page_rate(const ux_lane_search_t *selection, const ux_link_t *link)
{
    if (selection->profile->rma_score_is_symmetric ||
        !selection->request->links->address->compact) {
        return ux_link_rate(link);
    }
    const double own = ux_rated_bandwidth(selection->request->links, link->resource);
    return UX_MIN(own, link->entry->bandwidth);
}

__attribute__((always_inline)) static inline double
score(const ux_lane_search_t *selection, ux_score_func_t score_func, const ux_link_t *link)
{
    if (score_func == UX_SCORE_AUXILIARY && selection->profile->wireup_by_segment) {
        return (double)ux_link_segment(link);
    }
    const double one_way = link->latency + link->resource->iface->overhead;
    switch (score_func) {
    case UX_SCORE_AMO:
        return 1e-3 / one_way;
    case UX_SCORE_RMA:
        return 1e-3 / (one_way + 4096.0 / page_rate(selection, link));
    case UX_SCORE_KEEPALIVE:
        return 1e-3 / (one_way + link->entry->overhead) * endpoints_at_once(link->resource->iface);
    default:
        return 1e-3 / (one_way + link->entry->overhead);
    }
}

double ux_lane_score(const ux_lane_search_t *selection, ux_score_func_t score_func,
                     const ux_link_t *link)
{
    return score(selection, score_func, link);
}

/*
 * Of the picks that are about as good as the best, the one with the most bandwidth. Models
 * ucp_wireup_select_transport_tiebreak.
 */
static const ux_pick_t *break_tie(const ux_pick_t *picks, unsigned count, double best,
                                  double window)
{
    ux_leader_t widest = {0};
    for (const ux_pick_t *pick = picks; pick < picks + count; pick++) {
        if (!(fabs(pick->score - best) > window * best) ||
            ux_score_compare(pick->score, best) == 0) {
            ux_challenge(&widest, pick, ux_link_rate(pick->link));
        }
    }
    return widest.pick;
}

ux_pick_t ux_search_best(ux_lane_search_t *selection, const ux_demand_t *demand, ux_set_t resources,
                         uint64_t remote_mds)
{
    const ux_criteria_t *criteria = demand->criteria;
    const unsigned count = ux_gather(selection, demand, resources, remote_mds);
    const ux_score_func_t score_func = criteria->score_func;
    ux_leader_t leader = {0};
    for (ux_pick_t *pick = selection->scratch, *end = pick + count; pick < end; pick++) {
        pick->score = score(selection, score_func, pick->link);
        ux_challenge(&leader, pick, pick->score);
    }
    const ux_pick_t *best = leader.pick;
    if (best != NULL && criteria->breaks_ties && selection->profile->bandwidth_breaks_ties) {
        best = break_tie(selection->scratch, count, best->score, criteria->tie_window);
    }
    return best != NULL ? *best : (ux_pick_t){0};
}

bool ux_add_lane(ux_lane_search_t *selection, ux_role_t role, const ux_pick_t *pick)
{
    ux_pick_t *lane = find_lane(selection, pick->link, pick->path);
    if (lane == NULL) {
        if (!has_room(selection, role)) {
            selection->record->roles[role].crowded_out |= ux_set_of(pick->link->index);
            return false;
        }
        lane = &selection->lanes[selection->lane_count++];
        *lane = *pick;
    }
    if (lane->roles & UX_BIT(role)) {
        return true;
    }
    lane->roles |= UX_BIT(role);
    if (lane->path == UX_ANY_PATH) {
        lane->path = pick->path;
    }
    if (selection->best_lanes[role] == UX_NO_INDEX ||
        ux_score_compare(pick->score, selection->best_scores[role]) > 0) {
        selection->best_lanes[role] = (uint8_t)(lane - selection->lanes);
        selection->best_scores[role] = pick->score;
    }
    return true;
}
