#include "engine/lanes/scores.h"

#include "engine/base/text.h"

#include <string.h>

static bool is_rail_score(ux_score_func_t score_func)
{
    return score_func == UX_SCORE_AM_BW || score_func == UX_SCORE_RMA_BW;
}

/* Its link is NULL if the resource has none that the role could take. */
static ux_pick_t best_pick(const ux_endpoint_t *endpoint, ux_role_t role, unsigned index)
{
    const ux_lane_record_t *record = endpoint->record;
    const ux_demand_t *demand = &record->roles[role].demand;
    const ux_links_t *links = record->request.links;
    const ux_lane_search_t search = {links->worker, links->worker->lane_facts,
                                     links->worker->release->wireup, .request = &record->request};
    ux_pick_t best = {0};
    for (unsigned i = links->starts[index]; demand->criteria && i < links->starts[index + 1]; i++) {
        const ux_score_func_t func = demand->criteria->score_func;
        const ux_link_t *link = &links->items[i];
        const ux_pick_t pick = {
            link,
            .score = (is_rail_score(func) ? ux_rail_score : ux_lane_score)(&search, func, link)};
        if (ux_has_all(link->entry->offers, demand->peer_needs)) {
            best = *ux_better_pick(best.link != NULL ? &best : NULL, &pick);
        }
    }
    return best;
}

double ux_rail_bandwidth(const ux_endpoint_t *endpoint, ux_role_t role, unsigned index)
{
    const ux_pick_t pick = best_pick(endpoint, role, index);
    return pick.link != NULL ? ux_link_rate(pick.link) : 0;
}

/* Each score is a time turned over, but for that of AM rails, which is a rate. */
static const char *score_text(ux_arena_t *arena, ux_score_func_t func, double score, int digits)
{
    if (func == UX_SCORE_AM_BW) {
        return ux_format(arena, "%.*f MB/s", digits - 3, score * 1e5 / UX_MIB);
    }
    return ux_seconds_text(arena, (func == UX_SCORE_RMA_BW ? 1 : 1e-3) / score, digits);
}

const char *ux_explain_rank(ux_arena_t *arena, const ux_endpoint_t *endpoint, ux_role_t role,
                            unsigned own, unsigned rival)
{
    static const char *const measures[UX_SCORE_AUXILIARY + 1] = {[UX_SCORE_AM] = "a message",
                                                                 [UX_SCORE_AMO] = "an atomic",
                                                                 [UX_SCORE_RMA] = "4K",
                                                                 [UX_SCORE_AM_BW] = "full messages",
                                                                 [UX_SCORE_RMA_BW] = "256K"};
    const ux_pick_t loser = best_pick(endpoint, role, own);
    const ux_pick_t winner = best_pick(endpoint, role, rival);
    if (loser.link == NULL || winner.link == NULL) {
        return NULL;
    }
    const ux_criteria_t *criteria = endpoint->record->roles[role].demand.criteria;
    const ux_score_func_t func = criteria->score_func;
    const int order = ux_score_compare(winner.score, loser.score);
    const double wide = ux_link_rate(winner.link), narrow = ux_link_rate(loser.link);
    if (order <= 0 && criteria->breaks_ties && ux_score_compare(wide, narrow) > 0 &&
        endpoint->worker->release->wireup->bandwidth_breaks_ties) {
        return ux_format(arena, "of near scores UCX takes its %.0f MB/s, against %.0f",
                         wide / UX_MIB, narrow / UX_MIB);
    }
    if (order < 0 || measures[func] == NULL) {
        return NULL;
    }
    int digits = 3;
    while (order > 0 && strcmp(score_text(arena, func, winner.score, digits),
                               score_text(arena, func, loser.score, digits)) == 0) {
        digits++;
    }
    const char *best = score_text(arena, func, winner.score, digits);
    if (order > 0) {
        return ux_format(arena, "UCX scores it %s for %s, against %s", best, measures[func],
                         score_text(arena, func, loser.score, digits));
    }
    return winner.link->priority > loser.link->priority
               ? ux_format(arena, "both score %s for %s, and its priority is %u, against %u", best,
                           measures[func], winner.link->priority, loser.link->priority)
               : ux_format(arena, "both score %s for %s, and it comes first", best, measures[func]);
}
