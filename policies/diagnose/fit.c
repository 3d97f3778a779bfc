#include "policies/diagnose/fit.h"

#include "engine/base/each.h"
#include "engine/resources/worker.h"
#include "policies/words/tables.h"

#include <math.h>
#include <string.h>

const char *const ux_match_names[] = {"none", "loose", "partial", "alike", "exact", "stated", NULL};

/*
 * Hardware that we do not know moves thresholds, and can add or remove a narrow row. It seldom
 * changes what carries the largest sizes, and never what UCX calls a buffer.
 */
#define LOST_SYMPTOM 8.0
#define OTHER_LAST_ROW 2.0
#define OTHER_TITLE 1.5
#define STRAY_TRANSPORT 1.0
#define STRAY_ROW 0.3
#define OTHER_BOUND 0.05
#define INEXACT 0.7
/* The table of a rendezvous's next step depends on its key, of which a title says little.
 * A lane summary says as little of a row. */
#define FAINT_EVIDENCE 0.25

enum {
    SHORTEST_CUT = 63
};

/* rc and dc do the same work, and which one wins depends on the size of the job. srd does less. */
static const char *family(const ux_row_lane_t *lane)
{
    return ux_is_rdma_transport(lane->transport) && strcmp(lane->transport, "srd") != 0
               ? "rdma"
               : lane->transport;
}

static bool lanes_within(const ux_row_lanes_t *some, const ux_row_lanes_t *all)
{
    for (unsigned i = 0; i < some->count; i++) {
        bool found = all->cut;
        for (unsigned j = 0; j < all->count; j++) {
            found |= strcmp(family(&some->items[i]), family(&all->items[j])) == 0;
        }
        if (!found) {
            return false;
        }
    }
    return true;
}

/* A lane summary has no description, and older releases cut a long one short. */
static bool described_alike(const char *logged, const char *own)
{
    return *logged == '\0' || strncmp(logged, own, SHORTEST_CUT) == 0;
}

static bool rows_alike(const ux_range_t *logged, const ux_range_t *own)
{
    return own != NULL && described_alike(logged->description, own->description) &&
           lanes_within(&logged->lanes, &own->lanes) && lanes_within(&own->lanes, &logged->lanes);
}

static bool rows_equal(const ux_range_t *logged, const ux_range_t *own)
{
    bool equal = rows_alike(logged, own) && logged->min == own->min && logged->max == own->max &&
                 strcmp(logged->description, own->description) == 0 &&
                 (logged->lanes.cut || logged->lanes.count == own->lanes.count);
    for (unsigned i = 0; equal && i < logged->lanes.count; i++) {
        equal = i < own->lanes.count && logged->lanes.items[i].share == own->lanes.items[i].share &&
                strcmp(logged->lanes.items[i].transport, own->lanes.items[i].transport) == 0;
    }
    return equal;
}

/* The numbers in "cuda/GPU3" and "cuda/dev[1]" count the devices that a process happens to see. */
static bool titles_alike(const char *logged, const char *own)
{
    for (; *logged == *own && *own != '\0'; logged++, own++) {
        if (*own == 'U' || (*own == '[' && own[-1] == 'v')) {
            logged += strspn(logged + 1, "0123456789");
            own += strspn(own + 1, "0123456789");
        }
    }
    return *logged == *own;
}

static double bound_misfit(uint64_t logged, uint64_t own)
{
    const double distance = fabs(log2(((double)logged + 1) / ((double)own + 1)));
    return logged == own ? 0 : OTHER_BOUND * (1 + fmin(distance, 2) / 2);
}

/* A row that the other table lacks is stray, and more so if nothing there uses its transport. */
static double rows_misfit(const ux_table_t *table, const ux_table_t *other, bool is_logged)
{
    double misfit = 0;
    UX_FOR_EACH (row, table->ranges, table->range_count) {
        double least = STRAY_TRANSPORT;
        for (size_t i = 0; i < other->range_count; i++) {
            const ux_range_t *twin = &other->ranges[i];
            least = fmin(least, (is_logged ? rows_alike(row, twin) : rows_alike(twin, row))
                                    ? is_logged * bound_misfit(row->max, twin->max)
                                : lanes_within(&row->lanes, &twin->lanes) ? STRAY_ROW
                                                                          : least);
        }
        misfit += least;
    }
    return misfit;
}

static bool reproduces(const ux_exhibit_t *exhibit, const ux_table_t *own)
{
    if (exhibit->row == NULL) {
        return ux_exhibit_of_table(own).concern == UX_CONCERN_GAP;
    }
    bool found = false;
    UX_FOR_EACH (row, own->ranges, own->range_count) {
        found |= row->max >= UX_BULK_SIZE / 2 && rows_alike(exhibit->row, row);
    }
    return found;
}

static ux_match_t fit_table(const ux_exhibit_t *exhibit, const ux_table_t *own, double *misfit)
{
    const ux_table_t *logged = &exhibit->table;
    if (exhibit->source != UX_EXHIBIT_TABLE) {
        return UX_MATCH_PARTIAL;
    }
    const ux_range_t *last = &logged->ranges[logged->range_count - 1];
    const bool titled = titles_alike(logged->title, own->title) && logged->peer == own->peer;
    const bool alike = last->max != UX_SIZE_INF || rows_alike(last, ux_table_find(own, last->max));
    bool exact = titled && (logged->partial || logged->range_count == own->range_count);
    for (const ux_range_t *row = logged->ranges; row <= last; row++) {
        exact &= rows_equal(row, ux_table_find(own, row->min));
    }
    *misfit += !titled * OTHER_TITLE + !alike * OTHER_LAST_ROW + !exact * OTHER_BOUND +
               rows_misfit(logged, own, true) +
               (logged->partial ? 0 : rows_misfit(own, logged, false));
    return exact ? UX_MATCH_EXACT : alike ? UX_MATCH_ALIKE : UX_MATCH_PARTIAL;
}

static ux_row_lanes_t transports_of(ux_arena_t *arena, const ux_worker_t *worker)
{
    ux_row_lane_t *own = UX_NEW_ARRAY(arena, ux_row_lane_t, worker->resource_count);
    for (unsigned i = 0; i < worker->resource_count; i++) {
        own[i].transport = worker->resources[i].iface->transport;
    }
    return (ux_row_lanes_t){own, .count = worker->resource_count};
}

/* A process that uses one of these for any peer has it, so the fault is then at the other end. */
static bool lacks_seen_transport(ux_arena_t *arena, const ux_scene_t *scene,
                                 const ux_worker_t *worker)
{
    static const ux_row_lane_t fast[] = {{.transport = "rc_verbs"}, {.transport = "cuda_ipc"}};
    const ux_row_lanes_t own = transports_of(arena, worker);
    bool lacks = false;
    for (size_t i = 0; i < UX_COUNT(fast); i++) {
        const ux_row_lanes_t one = {&fast[i], .count = 1};
        lacks |= lanes_within(&one, &scene->offered) && !lanes_within(&one, &own);
    }
    return lacks;
}

/* UCX's refusal lists each transport that the process has, and why it will not do. */
static ux_closeness_t fit_refusal(ux_arena_t *arena, const ux_scene_t *scene,
                                  const ux_worker_t *worker, const char *failure)
{
    static const char *const reasons[] = {"no peer failure handler", "no am bcopy"};
    const char *logged = scene->refusal->text;
    if (failure == NULL || worker == NULL ||
        strncmp(logged, failure, (size_t)(strstr(logged, " transport to ") - logged)) != 0) {
        return (ux_closeness_t){.misfit = 4 * LOST_SYMPTOM};
    }
    const ux_row_lanes_t lanes = transports_of(arena, worker);
    const ux_row_lane_t *own = lanes.items;
    ux_closeness_t fit = {0, UX_MATCH_PARTIAL, 1};
    for (unsigned i = 0; i < worker->resource_count; i++) {
        /* UCX cuts the list short, so one that is missing counts for less. */
        fit.misfit +=
            !lanes_within(&(ux_row_lanes_t){&own[i], .count = 1}, &scene->offered) * STRAY_ROW;
    }
    for (unsigned i = 0; i < scene->offered.count; i++) {
        const ux_row_lane_t *lane = &scene->offered.items[i];
        const bool of_gpu = strstr(lane->transport, "_copy") || strstr(lane->transport, "_ipc");
        fit.misfit += (!of_gpu && !lanes_within(&(ux_row_lanes_t){lane, .count = 1}, &lanes)) *
                      OTHER_LAST_ROW;
    }
    for (size_t i = 0; i < UX_COUNT(reasons); i++) {
        fit.misfit += (!strstr(logged, reasons[i]) != !strstr(failure, reasons[i])) * OTHER_TITLE;
    }
    return fit;
}

ux_closeness_t ux_fit_scene(ux_arena_t *arena, const ux_scene_t *scene,
                            const ux_prediction_t *prediction, const char *failure)
{
    if (scene->refusal != NULL) {
        return fit_refusal(arena, scene, prediction->local.worker, failure);
    }
    if (failure != NULL || lacks_seen_transport(arena, scene, prediction->local.worker)) {
        return UX_NO_FIT;
    }
    ux_closeness_t fit = {.match = UX_MATCH_EXACT};
    double lost = 0;
    for (size_t i = 0; i < scene->exhibit_count; i++) {
        const ux_exhibit_t *exhibit = &scene->exhibits[i];
        const ux_table_t *own = &prediction->tables.tables[i];
        const bool is_step = exhibit->query.op >= UX_OP_RNDV_SEND && scene->exhibit_count > 1;
        const double weight = is_step || exhibit->source == UX_EXHIBIT_LANES ? FAINT_EVIDENCE : 1;
        double misfit = 0;
        const ux_match_t match = fit_table(exhibit, own, &misfit);
        fit.misfit += weight * misfit;
        fit.match = UX_MIN(fit.match, match);
        if (ux_is_symptom(exhibit) && reproduces(exhibit, own)) {
            fit.reproduced |= UX_BIT(i);
        } else if (ux_is_symptom(exhibit)) {
            const ux_exhibit_t predicted = ux_exhibit_of_table(own);
            const bool slow = ux_is_symptom(&predicted);
            fit.reproduced |= slow ? UX_BIT(i) : 0;
            fit.match = UX_MIN(fit.match, UX_MATCH_LOOSE);
            lost += LOST_SYMPTOM * (slow ? weight / 2 : 1) / (double)scene->symptom_count;
        }
    }
    /* The tables of one endpoint share their lanes, so they are not so many separate witnesses. */
    fit.misfit = fit.misfit / sqrt((double)scene->exhibit_count) + lost +
                 (fit.match < UX_MATCH_EXACT) * INEXACT;
    return fit;
}
