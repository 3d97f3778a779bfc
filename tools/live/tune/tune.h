/* Measures UCX's choice of protocol against its rivals, and finds settings that gain from that. */
#ifndef UX_LIVE_TUNE_TUNE_H
#define UX_LIVE_TUNE_TUNE_H

#include "engine/base/strings.h"
#include "policies/spec/spec.h"
#include "tools/live/run/live.h"
#include "tools/live/tune/statistics.h"

/* UCX under the scenario's settings and some more. */
typedef struct ux_setup {
    const char *settings; /* NAME=VALUE words; "" for none */
    ux_tables_t tables;
} ux_tune_setup_t;

/* UCX's own choice against a rival, at one size. */
typedef struct ux_contest {
    ux_live_point_t point;
    const ux_tune_setup_t *setup; /* which forces the rival */
    const ux_range_t *usual, *rival;
    bool measured;
    ux_interval_t usual_time, rival_time;
    ux_interval_t speedup; /* the usual time over the rival's, pair by pair */
    ux_speed_t verdict;
} ux_contest_t;

typedef struct ux_contests {
    ux_contest_t *items; /* those of one setup stand together */
    size_t count;
} ux_contests_t;

/* As ux_live_run. Tests put a UCX of their own here. */
typedef ux_status_t ux_runner_t(ux_arena_t *arena, const ux_scenario_t *scenario,
                                const ux_live_options_t *options, ux_live_result_t *result,
                                ux_error_t *error);

typedef struct ux_tuning {
    /* The question. */
    ux_arena_t *arena;
    ux_runner_t *run;
    ux_spec_t spec;
    ux_scenario_t scenario;    /* of that spec */
    ux_live_options_t options; /* `max_size` is the largest size to try */
    const uint64_t *sizes;     /* ascending; if there are none, they are chosen */
    size_t size_count;
    size_t rounds;
    double margin; /* the least gain that counts, as a fraction */
    /* Optional. Called after each pair of runs. */

    /* The answer. */
    ux_tune_setup_t usual;
    ux_live_point_t *points; /* by query, then ascending */
    size_t point_count;
    ux_contests_t search;
    const ux_tune_setup_t *proposal; /* NULL if no setting gains */
    ux_contests_t confirmation;      /* the proposal, measured afresh */
    bool confirmed;
    ux_strings_t warnings;
} ux_tuning_t;

/* UX_FINDING if UCX refuses the scenario's own settings, or crashes or hangs under them. */
ux_status_t ux_tune(ux_tuning_t *tuning, ux_error_t *error);

/* Its stages. */

/* The tables under these settings. UX_FINDING if UCX gives none. */
ux_status_t ux_setup_ask(const ux_tuning_t *tuning, const char *settings, ux_tune_setup_t *setup,
                         ux_error_t *error);

/* What a setup does at a point; NULL if it has no protocol there. */
const ux_range_t *ux_setup_row(const ux_tune_setup_t *setup, ux_live_point_t point);

/* Whether two rows, either of which may be NULL, send in the same way. */
bool ux_same_way(const ux_range_t *first, const ux_range_t *second);

/* NULL if that way of sending is in no contest at that point. */
const ux_contest_t *ux_contest_find(const ux_contests_t *contests, ux_live_point_t point,
                                    const ux_range_t *rival);

/* Runs the pairs. A setup under which UCX fails stays unmeasured, with a warning. */
ux_status_t ux_contests_measure(ux_tuning_t *tuning, const char *stage, ux_contests_t *contests,
                                ux_error_t *error);

/* Sets the proposal from the search's verdicts. */
ux_status_t ux_propose(ux_tuning_t *tuning, ux_error_t *error);

#endif
