#include "policies/diagnose/culprits.h"

#include "policies/diagnose/undoing.h"
#include "policies/predict.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "policies/warnings/hazards.h"

#define TIMED_SIZE (8 * UX_MIB)

enum {
    WORKING = 2 + UX_CONCERN_GAP /* the least level at which a transfer succeeds */
};

typedef struct health {
    int level; /* 0 if UCX fails; else more for a milder slow path, and most for none */
    size_t hazards;
    double seconds;
} health_t;

typedef struct examiner {
    ux_arena_t *arena, *scratch;
    const ux_job_table_t *job_table;
    ux_undoing_t *undoings;
    size_t count;
    health_t before;
} examiner_t;

static ux_status_t resolve(ux_arena_t *arena, ux_spec_t spec, const ux_query_t *query,
                           ux_scenario_t *scenario)
{
    ux_spec_forget(&spec, UX_FIELD_ASKS);
    spec.table = ux_term(arena, ux_term_query(arena, UX_READ, query));
    return ux_spec_resolve(arena, &spec, scenario, NULL, &(ux_error_t){0});
}

bool ux_maps_pieces(const ux_scenario_t *scenario, const ux_table_t *table)
{
    const ux_range_t *row = ux_table_find(table, UX_SIZE_INF);
    const uint64_t piece =
        ux_allocation_piece(scenario->remote.allocation, ux_query_peer_mem(&table->query));
    return piece != UX_SIZE_INF && row != NULL && (row->traits & UX_TRAIT_ZERO_COPY) &&
           ux_row_lanes_use(&row->lanes, "cuda_ipc");
}

/* Of the table once a set of the undoings has been made. */
static health_t examine(const examiner_t *examiner, uint64_t undone)
{
    ux_arena_t *scratch = examiner->scratch;
    ux_job_table_t job = *examiner->job_table;
    ux_arena_reset(scratch);
    UX_FOR_EACH_BIT (i, undone) {
        const ux_undoing_t *undoing = &examiner->undoings[i];
        job.spec = ux_spec_changed(scratch, &job.spec, &undoing->changes);
        if (undoing->change_query != NULL) {
            undoing->change_query(&job.query);
        }
    }
    ux_scenario_t scenario;
    ux_prediction_t prediction;
    ux_strings_t hazards = {0};
    if (resolve(scratch, job.spec, &job.query, &scenario) != UX_OK) {
        return (health_t){0};
    }
    scenario = job.of_peer ? ux_scenario_reversed(&scenario) : scenario;
    if (ux_predict(scratch, &scenario, &prediction, &(ux_error_t){0}) != UX_OK) {
        return (health_t){0};
    }
    ux_add_hazards(scratch, &prediction, &hazards);
    const ux_table_t *table = prediction.tables.tables;
    /* A fast path that then fails is no cure. */
    const bool fails = ux_maps_pieces(&scenario, table) ||
                       (undone != 0 && hazards.count > examiner->before.hazards);
    return (health_t){fails ? 0 : 1 + (int)ux_exhibit_of_table(table).concern, hazards.count,
                      ux_unpenalised_time(table, TIMED_SIZE)};
}

/* Drops from the set, hardest first, whatever the level does not need. */
static uint64_t pare(const examiner_t *examiner, uint64_t undone, int level)
{
    for (size_t i = examiner->count; i-- > 0;) {
        const uint64_t fewer = undone & ~UX_BIT(i);
        undone = fewer != undone && examine(examiner, fewer).level >= level ? fewer : undone;
    }
    return undone;
}

static void share_least(const examiner_t *examiner, ux_undoing_t *undoing, uint64_t undone,
                        int level)
{
    unsigned shared = undoing->apart;
    for (unsigned bit = UX_APART_GPUS; bit != 0; bit >>= 1) {
        if ((shared & bit) && shared != bit) {
            ux_undoing_share(examiner->arena, undoing, shared & ~bit);
            shared &= examine(examiner, undone).level >= level ? ~bit : ~0U;
        }
    }
    ux_undoing_share(examiner->arena, undoing, shared);
}

/* `health` is that of the job with these undone. */
static void convict(const examiner_t *examiner, uint64_t undone, health_t health, int level,
                    ux_culprits_t *culprits)
{
    UX_FOR_EACH_BIT (i, undone) {
        ux_undoing_t *undoing = &examiner->undoings[i];
        if (undoing->apart != 0) {
            share_least(examiner, undoing, undone, level);
            health = examine(examiner, undone);
        }
        const double before = examiner->before.seconds, after = health.seconds;
        undoing->culprit.joint = undone != UX_BIT(i);
        undoing->culprit.speedup = before > 0 && after > 0 ? before / after : 0;
        *UX_APPEND(examiner->arena, culprits->items, culprits->count) = undoing->culprit;
    }
}

ux_culprits_t ux_find_culprits(ux_arena_t *arena, const ux_job_table_t *job_table)
{
    examiner_t examiner = {arena, ux_arena_child(arena), .job_table = job_table};
    ux_culprits_t culprits = {0};
    ux_scenario_t scenario;
    if (resolve(arena, job_table->spec, &job_table->query, &scenario) != UX_OK) {
        return culprits;
    }
    examiner.count = ux_list_undoings(arena, job_table, &scenario, &examiner.undoings);
    examiner.before = examine(&examiner, 0);
    const uint64_t all = UX_BIT(examiner.count) - 1;
    health_t alone[UX_MOST_UNDOINGS];
    int best = examine(&examiner, all).level;
    for (size_t i = 0; i < examiner.count; i++) {
        alone[i] = examine(&examiner, UX_BIT(i));
        best = UX_MAX(best, alone[i].level);
    }
    /* Whatever ends a failure is its cause, even if the transfer is then slow. */
    best = examiner.before.level < WORKING ? UX_MIN(best, (int)WORKING) : best;
    for (size_t i = 0; i < examiner.count && best > examiner.before.level; i++) {
        if (alone[i].level >= best) {
            convict(&examiner, UX_BIT(i), alone[i], best, &culprits);
        }
    }
    if (culprits.count == 0 && best > examiner.before.level) {
        const uint64_t needed = pare(&examiner, all, best);
        convict(&examiner, needed, examine(&examiner, needed), best, &culprits);
    }
    if (culprits.count == 0) {
        *UX_APPEND(arena, culprits.items, culprits.count) = (ux_culprit_t){
            UX_OWN_CHOICE,
            "nothing that ucxplain knows of is amiss, and this is UCX's own choice for such a "
            "machine and caller",
            .advice = "No change of the machine or the deployment is known to help."};
    }
    ux_arena_free(examiner.scratch);
    return culprits;
}
