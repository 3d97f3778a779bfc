/* Models ucp_wireup_add_bw_lanes: the roles that take several lanes, for their bandwidth. */
#include "engine/lanes/scores.h"

#include "engine/settings/settings.h"

#include <stdlib.h>

enum {
    BULK_SIZE = 262144,
    MAX_RAILS = 4 * UX_MAX_LANES /* later ones could neither become lanes nor be the fastest */
};

/* The use of one device by the rails so far. */
typedef struct usage {
    uint16_t paths;
    bool spare; /* one of those paths is set aside, and does not slow the others */
    bool full;
} usage_t;

typedef struct load {
    usage_t local[UX_MAX_IFACES];
    usage_t remote[UX_MAX_IFACES];
} load_t;

/*
 * The part of a device's bandwidth that is left for its next path. Models
 * ucp_tl_iface_bandwidth_ratio.
 */
static inline double share_left(const ux_lane_search_t *selection, usage_t usage,
                                unsigned device_paths)
{
    const unsigned busy = usage.paths - usage.spare;
    if (busy == 0 || selection->all_to_all) {
        return 1;
    }
    const double ratio = selection->facts->path_ratio;
    const double used = ratio == UX_SETTING_AUTO ? busy / (double)device_paths : ratio * busy;
    return UX_MAX(1e-5, 1.0 - used);
}

/*
 * The slower end decides; a thousandth of the sum then favours the faster other end. Models
 * ucp_wireup_iface_avail_bandwidth.
 */
static inline double bandwidth_left(const ux_lane_search_t *selection, const ux_link_t *link,
                                    const load_t *load)
{
    const double local =
        link->local_bandwidth *
        share_left(selection, load->local[link->local_device], link->resource->iface->num_paths);
    const double remote =
        link->entry->bandwidth *
        share_left(selection, load->remote[link->remote_device], link->entry->paths);
    return UX_MIN(local, remote) + 1e-3 * (local + remote);
}

/* Models ucp_wireup_am_bw_score_func and ucp_wireup_rma_bw_score_func. */
__attribute__((always_inline)) static inline double score(const ux_lane_search_t *selection,
                                                          ux_score_func_t score_func,
                                                          const ux_link_t *link, const load_t *load)
{
    const ux_iface_t *iface = link->resource->iface;
    const double bandwidth = bandwidth_left(selection, link, load);
    if (score_func == UX_SCORE_AM_BW) {
        const double size = (double)UX_MIN(iface->am.max_bcopy, link->entry->seg_size);
        return size / (size / bandwidth + iface->overhead + link->entry->overhead + link->latency) *
               1e-5;
    }
    /* A cache lookup counts at its default cost here, whatever UCX_RCACHE_OVERHEAD says. */
    const double registration = selection->worker->rcache
                                    ? 50e-9
                                    : ux_line_at(link->resource->md_attr->reg_cost, BULK_SIZE);
    return 1 / (BULK_SIZE / bandwidth + link->latency + iface->overhead + registration);
}

double ux_rail_score(const ux_lane_search_t *selection, ux_score_func_t score_func,
                     const ux_link_t *link)
{
    static const load_t idle;
    return score(selection, score_func, link, &idle);
}

static void occupy(load_t *load, const ux_rails_t *rails, const ux_link_t *link)
{
    usage_t *local = &load->local[link->local_device];
    usage_t *remote = &load->remote[link->remote_device];
    const bool spare = rails->spare_path && rails->taken != NULL &&
                       link->local_device == rails->taken->local_device;
    local->spare |= spare;
    remote->spare |= spare;
    local->full |= ++local->paths >= link->resource->iface->num_paths + spare;
    remote->full |= ++remote->paths >= link->entry->paths + spare;
}

/*
 * Drops the picks whose devices are full, and returns the best of the rest. Only those that share a
 * device with the latest rail have a new score; with no such rail, all are scored.
 */
static const ux_pick_t *next_rail(ux_lane_search_t *selection, ux_score_func_t score_func,
                                  const load_t *load, const ux_link_t *latest, unsigned *count)
{
    const bool all = latest == NULL;
    const unsigned local = all ? 0 : latest->local_device, remote = all ? 0 : latest->remote_device;
    ux_pick_t *kept = selection->scratch;
    ux_leader_t best = {0};
    for (const ux_pick_t *pick = kept, *end = pick + *count; pick < end; pick++) {
        const ux_link_t *link = pick->link;
        double value = pick->score;
        if (link->local_device == local || link->remote_device == remote || all) {
            if (load->local[link->local_device].full || load->remote[link->remote_device].full) {
                continue;
            }
            value = score(selection, score_func, link, load);
        }
        kept->link = link;
        kept->score = value;
        ux_challenge(&best, kept++, value);
    }
    *count = (unsigned)(kept - selection->scratch);
    return best.pick;
}

static unsigned rail_limit(const ux_lane_search_t *selection, const ux_rails_t *rails)
{
    if (!selection->profile->rails_stop_at_lane_limit) {
        return UX_MIN(rails->limit, MAX_RAILS);
    }
    const ux_endpoint_t *previous = selection->request->previous;
    const unsigned most =
        previous == NULL || selection->request->listening
            ? selection->max_lanes
            : (unsigned)__builtin_popcountll(previous->role_lanes[rails->demand.criteria->role]);
    return UX_MIN(rails->limit, most);
}

static bool keeps_up(ux_lane_search_t *selection, ux_role_t role, const ux_link_t *link,
                     double fastest)
{
    if (ux_link_rate(link) < fastest * (1 / selection->facts->max_ratio)) {
        selection->record->roles[role].too_slow |= ux_set_of(link->index);
        return false;
    }
    return true;
}

void ux_add_rails(ux_lane_search_t *selection, const ux_rails_t *rails, ux_set_t resources)
{
    const ux_criteria_t *criteria = rails->demand.criteria;
    unsigned count = ux_gather(selection, &rails->demand, resources, UINT64_MAX);
    if (count == 0) {
        return;
    }
    load_t load = {0};
    if (rails->taken != NULL) {
        occupy(&load, rails, rails->taken);
    }

    ux_pick_t chosen[MAX_RAILS];
    unsigned chosen_count = 0;
    double fastest = 0;
    const ux_link_t *latest = NULL;
    for (const unsigned limit = rail_limit(selection, rails); chosen_count < limit;) {
        const ux_pick_t *best = next_rail(selection, criteria->score_func, &load, latest, &count);
        if (best == NULL) {
            break;
        }
        latest = best->link;
        chosen[chosen_count++] = (ux_pick_t){
            .link = latest, .score = best->score, .path = load.local[latest->local_device].paths};
        occupy(&load, rails, latest);
        fastest = UX_MAX(ux_link_rate(latest), fastest);
    }

    for (unsigned i = 0; i < chosen_count; i++) {
        if (keeps_up(selection, criteria->role, chosen[i].link, fastest) &&
            !ux_add_lane(selection, criteria->role, &chosen[i])) {
            break;
        }
    }
}

/* Leaves in `scratch` only the best pick for each pair of devices. */
static unsigned best_of_each_pair(ux_lane_search_t *selection, unsigned count)
{
    uint16_t slots[UX_MAX_IFACES][UX_MAX_IFACES];
    ux_pick_t *const picks = selection->scratch;
    for (unsigned i = 0; i < count; i++) {
        slots[picks[i].link->local_device][picks[i].link->remote_device] = UINT16_MAX;
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        uint16_t *slot = &slots[picks[i].link->local_device][picks[i].link->remote_device];
        if (*slot == UINT16_MAX) {
            *slot = kept++;
            picks[*slot] = picks[i];
        } else {
            picks[*slot] = *ux_better_pick(&picks[*slot], &picks[i]);
        }
    }
    return kept;
}

/* Both sides must list equal lanes in one order, so they follow the side with the lower id. */
static int compare_in_mesh(const void *left, const void *right, void *higher_id)
{
    const ux_pick_t *a = left, *b = right;
    const int by_score = ux_score_compare(b->score, a->score);
    const int by_resource = a->link->index - b->link->index;
    const int by_entry = (int)(a->link->entry - b->link->entry);
    if (by_score != 0) {
        return by_score;
    }
    if (*(const bool *)higher_id) {
        return by_entry != 0 ? by_entry : by_resource;
    }
    return by_resource != 0 ? by_resource : by_entry;
}

void ux_add_mesh(ux_lane_search_t *selection, const ux_rails_t *rails, ux_set_t resources)
{
    const ux_criteria_t *criteria = rails->demand.criteria;
    ux_pick_t *const picks = selection->scratch;
    unsigned count = ux_gather(selection, &rails->demand, resources, UINT64_MAX);
    for (unsigned i = 0; i < count; i++) {
        picks[i].score = ux_rail_score(selection, criteria->score_func, picks[i].link);
    }
    count = best_of_each_pair(selection, count);

    bool higher_id = selection->request->higher_id;
    qsort_r(picks, count, sizeof(*picks), compare_in_mesh, &higher_id);
    selection->record->depends_on_ids |= count > 1;
    for (unsigned i = 0; i < UX_MIN(count, rails->limit); i++) {
        if (!keeps_up(selection, criteria->role, picks[i].link, ux_link_rate(picks[0].link)) ||
            !ux_add_lane(selection, criteria->role, &picks[i])) {
            break;
        }
    }
}
