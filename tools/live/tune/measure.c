/* Runs UCX under each setup. Every sample comes from processes of its own. */
#include "tools/live/tune/tune.h"

#include "engine/base/progress.h"

#include <string.h>

static void add_settings(ux_arena_t *arena, ux_process_t *process, const char *settings)
{
    ux_assignment_t *all = NULL;
    size_t count = 0;
    for (size_t i = 0; i < process->assignment_count; i++) {
        *UX_APPEND(arena, all, count) = process->assignments[i];
    }
    const ux_strings_t words = ux_strings_split(arena, settings, ' ');
    for (size_t i = 0; *settings && i < words.count; i++) {
        const char *word = words.items[i];
        const size_t length = strcspn(word, "=");
        *UX_APPEND(arena, all, count) = (ux_assignment_t){
            ux_strndup(arena, word, length), word + length + 1, .origin = UX_ORIGIN_ARGUMENT};
    }
    process->assignments = all;
    process->assignment_count = count;
}

/* With no points, it only asks for the tables. UX_FINDING unless all went well. */
static ux_status_t run(const ux_tuning_t *tuning, ux_arena_t *arena, const char *settings,
                       const ux_live_point_t *points, size_t count, ux_live_report_t *report,
                       ux_error_t *error)
{
    ux_scenario_t scenario = tuning->scenario;
    add_settings(arena, &scenario.local, settings);
    add_settings(arena, &scenario.remote, settings);
    ux_live_options_t options = tuning->options;
    options.tables_only = true;
    options.points = points;
    options.point_count = count;
    ux_live_result_t result;
    UX_TRY(tuning->run(arena, &scenario, &options, &result, error));
    *report = result.local;
    if (result.outcome != UX_OUTCOME_OK) {
        return ux_fail(error, UX_FINDING, "%s", result.message);
    }
    return report->timing_count == count && report->tables.table_count == scenario.query_count
               ? UX_OK
               : ux_fail(error, UX_UNAVAILABLE, "the probe's report is incomplete");
}

ux_status_t ux_setup_ask(const ux_tuning_t *tuning, const char *settings, ux_tune_setup_t *setup,
                         ux_error_t *error)
{
    ux_live_report_t report;
    UX_TRY(run(tuning, tuning->arena, settings, NULL, 0, &report, error));
    *setup = (ux_tune_setup_t){settings, report.tables};
    return UX_OK;
}

/* The contests of one setup, which are timed in one run. */
typedef struct heat {
    ux_contest_t *contests;
    ux_live_point_t *points;
    size_t count;
    double *seconds[2]; /* the usual choice's and the rival's: by contest, then by round */
    bool failed;
} heat_t;

static heat_t make_heat(const ux_tuning_t *tuning, ux_contest_t *first, const ux_contest_t *end)
{
    heat_t heat = {.contests = first};
    for (const ux_contest_t *contest = first; contest < end && contest->setup == first->setup;
         contest++) {
        *UX_APPEND(tuning->arena, heat.points, heat.count) = contest->point;
    }
    for (size_t side = 0; side < UX_COUNT(heat.seconds); side++) {
        heat.seconds[side] = UX_NEW_ARRAY(tuning->arena, double, heat.count * tuning->rounds);
    }
    return heat;
}

static ux_status_t take_samples(ux_tuning_t *tuning, heat_t *heat, size_t round, bool is_rival,
                                ux_error_t *error)
{
    const char *settings = is_rival ? heat->contests->setup->settings : "";
    ux_arena_t scratch = {.exhausted = tuning->arena->exhausted};
    ux_live_report_t report;
    ux_error_t failure;
    ux_status_t status =
        run(tuning, &scratch, settings, heat->points, heat->count, &report, &failure);
    for (size_t i = 0; status == UX_OK && i < heat->count; i++) {
        heat->seconds[is_rival][i * tuning->rounds + round] = report.seconds[i];
    }
    ux_arena_free(&scratch);
    if (status == UX_FINDING && is_rival) {
        heat->failed = true;
        ux_strings_addf(tuning->arena, &tuning->warnings, "could not measure %s: %s", settings,
                        failure.message);
        return UX_OK;
    }
    return status == UX_OK ? UX_OK : ux_fail(error, status, "%s", failure.message);
}

/* The two take turns to go first, so that a drift favours neither. */
static ux_status_t run_pair(ux_tuning_t *tuning, heat_t *heat, size_t round, ux_error_t *error)
{
    for (size_t turn = 0; turn < 2 && !heat->failed; turn++) {
        UX_TRY(take_samples(tuning, heat, round, (round + turn) % 2, error));
    }
    return UX_OK;
}

static void judge(const ux_tuning_t *tuning, const heat_t *heat)
{
    const size_t rounds = tuning->rounds;
    double *speedups = UX_NEW_ARRAY(tuning->arena, double, rounds);
    for (size_t i = 0; !heat->failed && i < heat->count; i++) {
        double *usual = heat->seconds[0] + i * rounds, *rival = heat->seconds[1] + i * rounds;
        for (size_t round = 0; round < rounds; round++) {
            speedups[round] = usual[round] / rival[round];
        }
        ux_contest_t *contest = &heat->contests[i];
        contest->measured = true;
        contest->speedup = ux_median_interval(speedups, rounds);
        contest->usual_time = ux_median_interval(usual, rounds);
        contest->rival_time = ux_median_interval(rival, rounds);
        contest->verdict = ux_judge_speedup(contest->speedup, tuning->margin);
    }
}

ux_status_t ux_contests_measure(ux_tuning_t *tuning, const char *stage, ux_contests_t *contests,
                                ux_error_t *error)
{
    heat_t *heats = NULL;
    size_t count = 0;
    for (size_t next = 0; next < contests->count; next += heats[count - 1].count) {
        *UX_APPEND(tuning->arena, heats, count) =
            make_heat(tuning, contests->items + next, contests->items + contests->count);
    }
    /* Round by round, so that a busy spell costs each setup one sample, not one setup all. */
    const char *unit = ux_format(tuning->arena, "pairs (%s)", stage);
    for (size_t done = 0; done < count * tuning->rounds; done++) {
        UX_TRY(run_pair(tuning, &heats[done % count], done / count, error));
        ux_progress(tuning->arena, unit, done + 1, count * tuning->rounds);
    }
    for (size_t i = 0; i < count; i++) {
        judge(tuning, &heats[i]);
    }
    return UX_OK;
}
