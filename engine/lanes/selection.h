/* One run of lane selection, and the record of it from which explanations are read. */
#ifndef UX_LANES_SELECTION_H
#define UX_LANES_SELECTION_H

#include "engine/lanes/criteria.h"
#include "engine/lanes/delivery.h"
#include "engine/lanes/facts.h"
#include "engine/lanes/links.h"
#include "engine/resources/profile.h"
#include "engine/resources/score.h"

enum {
    UX_ANY_PATH = -1,
    UX_MAX_FAST_LANES = 5 /* AM, RMA, AMO and tag lanes must be among the first five */
};

/* Criteria, with the error mode, features, settings and release applied. */
typedef struct ux_demand {
    const ux_criteria_t *criteria;
    uint32_t needs;
    unsigned peer_needs;
} ux_demand_t;

/* How far each resource got towards one role. */
typedef struct ux_role_record {
    const char *skipped;  /* why the role was not sought; NULL if it was */
    const char *setting;  /* the one that `skipped` is about, if any */
    ux_demand_t demand;   /* of the role's first search */
    ux_set_t offered;     /* they handle a memory type that was searched for */
    ux_set_t crowded_out; /* no lane was left for them */
    ux_set_t competed;
    ux_set_t too_slow; /* picked, then dropped for being far behind another lane */
} ux_role_record_t;

/* A scored link; and a lane in the making, once it has roles. */
typedef struct ux_pick {
    const ux_link_t *link;
    double score;
    int path;
    unsigned roles;
} ux_pick_t;

/* What is asked for. */
typedef struct ux_request {
    const ux_links_t *links;
    ux_err_mode_t err_mode;
    ux_set_t resources;
    bool copying;                  /* a memory-type copy endpoint */
    bool listening;                /* through a listener, whose socket takes the first lane */
    bool higher_id;                /* this worker's random id is above the peer's */
    bool answering;                /* a wireup request, which offers only the sender's lanes */
    const ux_endpoint_t *previous; /* the endpoint so far, if it is connected */
} ux_request_t;

/* Through a listener, every transport that can connect endpoint to endpoint does. */
static inline bool ux_request_pairs(const ux_request_t *request, const ux_resource_t *resource)
{
    return request->listening ? (resource->iface->caps & UX_CAP_CONNECT_TO_EP) != 0
                              : ux_resource_is_paired(resource);
}

/* The conditions that a resource meets. A pair of endpoints needs no invalidation. */
static inline uint32_t ux_request_met(const ux_request_t *request, unsigned index)
{
    const ux_worker_t *worker = request->links->worker;
    const bool paired = ux_request_pairs(request, &worker->resources[index]);
    return worker->lane_facts->met[index] | (uint32_t)paired << UX_IF_INVALIDATES;
}

typedef struct ux_lane_record {
    ux_request_t request;
    ux_set_t allowed; /* the request's resources, or the scalable ones if those were enough */
    ux_role_record_t roles[UX_ROLE_COUNT + 1];
    ux_role_t failed; /* if selection failed, the role that could not be filled */
    unsigned wireup_lane;
    const ux_link_t *auxiliary; /* what carries its messages until it is connected, or NULL */
    ux_set_t wireup_resources;  /* those in the address that goes with a wireup request */
    bool depends_on_ids;
} ux_lane_record_t;

typedef struct ux_lane_search {
    const ux_worker_t *worker;
    const ux_lane_facts_t *facts;
    const ux_wireup_profile_t *profile;
    const ux_request_t *request;
    ux_lane_record_t *record;
    unsigned max_lanes;
    bool all_to_all;
    bool emulating;     /* some memory has no RMA or AMO lane, and needs the AM lane instead */
    ux_pick_t *scratch; /* room for every link */

    ux_pick_t lanes[UX_MAX_LANES];
    unsigned lane_count;
    uint8_t best_lanes[UX_ROLE_COUNT];
    double best_scores[UX_ROLE_COUNT];
} ux_lane_search_t;

/* The best so far of a series of picks, with its figures at hand. Zero-initialise. */
typedef struct ux_leader {
    const ux_pick_t *pick;
    double score;
    int priority;
} ux_leader_t;

/* The leader stays unless the pick beats it on `score`. */
static inline void ux_challenge(ux_leader_t *leader, const ux_pick_t *pick, double score)
{
    const int priority = pick->link->priority;
    /* Most picks are no better in either way, and this branch spares a chain of arithmetic. */
    if (__builtin_expect(
            score <= leader->score && priority <= leader->priority && leader->pick != NULL, true)) {
        return;
    }
    if (leader->pick == NULL ||
        ux_rank_compare(score, priority, leader->score, leader->priority) > 0) {
        *leader = (ux_leader_t){pick, score, priority};
    }
}

/* The earlier pick stays unless the later one beats it. `earlier` may be NULL. */
static inline const ux_pick_t *ux_better_pick(const ux_pick_t *earlier, const ux_pick_t *later)
{
    ux_leader_t leader = {0};
    if (earlier != NULL) {
        ux_challenge(&leader, earlier, earlier->score);
    }
    ux_challenge(&leader, later, later->score);
    return leader.pick;
}

/* search.c */

ux_demand_t ux_demand(ux_lane_search_t *selection, ux_search_t search);

/* Puts in `scratch`, unscored, the links of these resources and remote domains that qualify. */
unsigned ux_gather(ux_lane_search_t *selection, const ux_demand_t *demand, ux_set_t resources,
                   uint64_t remote_mds);

/* The best of those. Its link is NULL if there is none. */
ux_pick_t ux_search_best(ux_lane_search_t *selection, const ux_demand_t *demand, ux_set_t resources,
                         uint64_t remote_mds);

/* Gives the role to the lane with this link and path, or to a new one. False if none is left. */
bool ux_add_lane(ux_lane_search_t *selection, ux_role_t role, const ux_pick_t *pick);

/* rails.c */

typedef struct ux_rails {
    ux_demand_t demand;
    unsigned limit;
    const ux_link_t *taken; /* counts as the first rail without becoming one; may be NULL */
    bool spare_path;        /* its device has one more path to give, since that one is set aside */
} ux_rails_t;

/* Adds rails one at a time, each the best given the paths that the earlier ones use. */
void ux_add_rails(ux_lane_search_t *selection, const ux_rails_t *rails, ux_set_t resources);

/* Adds a rail for each pair of a local and a remote device. */
void ux_add_mesh(ux_lane_search_t *selection, const ux_rails_t *rails, ux_set_t resources);

/* roles.c */

/* Fills every role that the request calls for. False if one that is required stays empty. */
bool ux_fill_roles(ux_lane_search_t *selection);

/* explain.c */

/* UCX's verdict on a failed selection, and the reason for each transport. */
const char *ux_explain_failure(ux_arena_t *arena, const ux_lane_record_t *record);

/* endpoint.c */

/* Selects lanes and builds the configuration, all but its number. UX_FINDING if UCX finds none. */
ux_status_t ux_select_lanes(ux_arena_t *arena, const ux_request_t *request,
                            ux_endpoint_t **endpoint, ux_error_t *error);

/* One endpoint for both orders of the workers' ids. NULL stands for an order that fails. */
ux_status_t ux_join_orders(ux_arena_t *arena, const ux_endpoint_t *lower,
                           const ux_endpoint_t *higher, const ux_exchange_t exchanges[2],
                           const ux_endpoint_t **endpoint, ux_error_t *error);

/* Whether UCX would take the two for one configuration. */
bool ux_same_configuration(const ux_endpoint_t *a, const ux_endpoint_t *b);

#endif
