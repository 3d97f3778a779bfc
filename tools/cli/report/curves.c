#include "tools/cli/report/curves.h"

#include "engine/base/bytes.h"
#include "engine/base/strings.h"
#include "policies/explain/explain.h"
#include "tools/formats/json/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLES_PER_DOUBLING = 3
};

#define SHORTEST_AXIS (4 * UX_MIB)
/* A browser holds larger sizes inexactly; their rows are listed, but lie beyond the axis. */
#define LONGEST_AXIS (UINT64_C(1) << 40)

static void add_threshold(ux_arena_t *arena, ux_samples_t *samples, uint64_t size, uint64_t *reach)
{
    if (size > 0 && size < LONGEST_AXIS) {
        *UX_APPEND(arena, samples->sizes, samples->count) = size - 1;
        *UX_APPEND(arena, samples->sizes, samples->count) = size;
        *reach = UX_MAX(*reach, size);
    }
}

ux_samples_t ux_samples_choose(ux_arena_t *arena, const ux_table_t *const *tables, size_t count,
                               uint64_t reach)
{
    ux_samples_t all = {0}, distinct = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t row = 0; tables[i] && row < tables[i]->range_count; row++) {
            add_threshold(arena, &all, tables[i]->ranges[row].min, &reach);
            add_threshold(arena, &all, tables[i]->ranges[row].max + 1, &reach);
        }
    }
    uint64_t end = SHORTEST_AXIS;
    while (end / 4 < reach && end < LONGEST_AXIS) {
        end *= 2;
    }
    for (uint64_t size = 0, step = 0; size <= end; step++) {
        *UX_APPEND(arena, all.sizes, all.count) = size;
        size = (uint64_t)llround(exp2((double)step / SAMPLES_PER_DOUBLING));
    }
    qsort(all.sizes, all.count, sizeof(*all.sizes), ux_compare_sizes);
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || all.sizes[i] != all.sizes[i - 1]) {
            *UX_APPEND(arena, distinct.sizes, distinct.count) = all.sizes[i];
        }
    }
    return distinct;
}

/* What one way of sending is at one size. With no reason, `explain` does not list it there. */
typedef struct point {
    double time;
    ux_verdict_t verdict;
    const char *reason;
} point_t;

/* A protocol that moves data, with the wrappers that lead to it. */
typedef struct curve {
    const char *name; /* "tag/rndv > rndv/get/zcopy" */
    const char *protocol;
    point_t *points;
} curve_t;

typedef struct chart {
    ux_arena_t *arena;
    const ux_samples_t *samples;
    curve_t *curves;
    size_t count;
} chart_t;

static curve_t *curve_of(chart_t *chart, ux_arena_t *scratch, const ux_trail_t *trail)
{
    ux_strings_t steps = {0};
    for (size_t i = 0; i < trail->length; i++) {
        ux_strings_add(scratch, &steps, trail->steps[i]->protocol);
    }
    const char *name = ux_strings_join(scratch, &steps, " > ");
    for (size_t i = 0; i < chart->count; i++) {
        if (strcmp(chart->curves[i].name, name) == 0) {
            return &chart->curves[i];
        }
    }
    curve_t *curve = UX_APPEND(chart->arena, chart->curves, chart->count);
    *curve = (curve_t){ux_strdup(chart->arena, name), trail->steps[0]->protocol,
                       UX_NEW_ARRAY(chart->arena, point_t, chart->samples->count)};
    return curve;
}

static void add_points(chart_t *chart, ux_arena_t *scratch, const ux_explanation_t *explanation,
                       size_t sample)
{
    size_t count;
    const ux_trail_t *trails = ux_explain_trails(scratch, explanation, "*", &count);
    for (const ux_trail_t *trail = trails; trail < trails + count; trail++) {
        const ux_contender_t *last = trail->steps[trail->length - 1];
        /* A nested table's own times are not those of the whole message. */
        if (last->nested.count == 0 && (trail->length == 1 || last->whole_message)) {
            curve_of(chart, scratch, trail)->points[sample] =
                (point_t){last->time, last->verdict, ux_strdup(chart->arena, last->reason.text)};
        }
    }
}

static const curve_t *winner_at(const chart_t *chart, size_t sample)
{
    for (size_t i = 0; i < chart->count; i++) {
        const point_t *point = &chart->curves[i].points[sample];
        if (point->reason && point->verdict == UX_SELECTED) {
            return &chart->curves[i];
        }
    }
    return NULL;
}

static bool has_time(const point_t *point)
{
    return point->reason && point->time >= 0;
}

/* A loser's reason only repeats two times that the page shows anyway. */
static const char *kept_reason(const chart_t *chart, const curve_t *curve, size_t sample)
{
    const point_t *point = &curve->points[sample];
    const curve_t *winner = winner_at(chart, sample);
    return point->verdict == UX_SLOWER && winner && point->time > winner->points[sample].time
               ? "its estimate is higher"
               : point->reason;
}

/* "standings" holds only the changes: each lasts from its size until the next one's. */
static void add_curve(const chart_t *chart, const curve_t *curve, json_object *object)
{
    ux_json_add_string(object, "name", curve->name);
    ux_json_add_string(object, "protocol", curve->protocol);
    json_object *times = ux_json_add_array(object, "estimated_seconds");
    json_object *standings = ux_json_add_array(object, "standings");
    const char *previous = NULL;
    for (size_t i = 0; i < chart->samples->count; i++) {
        const point_t *point = &curve->points[i];
        json_object_array_add(
            times, has_time(point) && isfinite(point->time)
                       ? json_object_new_double_s(point->time,
                                                  ux_format(chart->arena, "%.4g", point->time))
                       : NULL);
        const char *reason = kept_reason(chart, curve, i);
        if (!ux_same_text(reason, previous)) {
            json_object *standing = ux_json_append_object(standings);
            ux_json_add_number(standing, "min", chart->samples->sizes[i]);
            ux_json_add_string(standing, "verdict",
                               reason ? ux_verdict_names[point->verdict] : NULL);
            ux_json_add_string(standing, "reason", reason);
        }
        previous = reason;
    }
}

static const char *crossover_reason(const chart_t *chart, const curve_t *before,
                                    const curve_t *after, size_t sample)
{
    const point_t *loser = before ? &before->points[sample] : NULL;
    const point_t *waiting = after ? &after->points[sample - 1] : NULL;
    if (loser && loser->reason && loser->verdict == UX_REFUSED) {
        return ux_format(chart->arena, "%s ends: %s", before->name, loser->reason);
    }
    if (waiting && waiting->reason && waiting->verdict == UX_REFUSED) {
        return ux_format(chart->arena, "%s starts: until here, %s", after->name, waiting->reason);
    }
    return before && after ? ux_format(chart->arena, "UCX estimates that %s overtakes %s",
                                       after->name, before->name)
                           : "the protocol changes";
}

static void add_crossovers(const chart_t *chart, json_object *array)
{
    const uint64_t *sizes = chart->samples->sizes;
    for (size_t i = 1; i < chart->samples->count; i++) {
        const curve_t *before = winner_at(chart, i - 1), *after = winner_at(chart, i);
        if (before != after && sizes[i - 1] + 1 == sizes[i]) {
            json_object *crossover = ux_json_append_object(array);
            ux_json_add_number(crossover, "size", sizes[i]);
            ux_json_add_string(crossover, "before", before ? before->name : NULL);
            ux_json_add_string(crossover, "after", after ? after->name : NULL);
            ux_json_add_string(crossover, "reason", crossover_reason(chart, before, after, i));
        }
    }
}

void ux_json_add_curves(ux_arena_t *arena, json_object *object, const ux_scenario_t *scenario,
                        const ux_prediction_t *prediction, const ux_table_t *table,
                        const ux_samples_t *samples)
{
    chart_t chart = {.arena = arena, .samples = samples};
    ux_arena_t scratch = {.exhausted = arena->exhausted};
    for (size_t i = 0; i < samples->count; i++) {
        add_points(&chart, &scratch,
                   ux_explain(&scratch, scenario, prediction, table, samples->sizes[i]), i);
        ux_arena_reset(&scratch);
    }
    ux_arena_free(&scratch);

    json_object *curves = ux_json_add_array(object, "curves");
    json_object *refused = ux_json_add_array(object, "refused");
    for (const curve_t *curve = chart.curves; curve < chart.curves + chart.count; curve++) {
        const char *reason = NULL;
        bool timed = false;
        for (size_t i = 0; i < samples->count; i++) {
            timed |= has_time(&curve->points[i]);
            reason = curve->points[i].reason ? curve->points[i].reason : reason;
        }
        json_object *item = ux_json_append_object(timed ? curves : refused);
        if (timed) {
            add_curve(&chart, curve, item);
        } else {
            ux_json_add_string(item, "name", curve->name);
            ux_json_add_string(item, "reason", reason);
        }
    }
    add_crossovers(&chart, ux_json_add_array(object, "crossovers"));
}
