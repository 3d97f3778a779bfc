/* Predictions are cheap and real UCX is not, so only a scenario that a mutant changes is run. */
#include "tests/recordings/pins/mutant.h"
#include "tools/formats/spec/load.h"
#include "tools/live/validate/draw.h"
#include "tools/live/validate/recording.h"
#include "tools/live/validate/shrink.h"
#include "tools/live/validate/verdict.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SEED = 1,
    MAX_LIVE_RUNS = 3 /* for each mutant */
};

typedef struct search {
    const mutant_t *mutant;
    ux_spec_t given;
    ux_oracle_t oracle;
} search_t;

static bool expectations_differ(ux_arena_t *arena, const ux_expectation_t *right,
                                const ux_expectation_t *wrong)
{
    if (right->outcome != UX_OUTCOME_OK || wrong->outcome != UX_OUTCOME_OK) {
        return right->outcome != wrong->outcome;
    }
    const ux_live_result_t as_predicted = {
        .phase = UX_PHASE_DONE, .local.tables = right->local, .remote.tables = right->remote};
    return (right->hazards.count > 0 && wrong->hazards.count == 0) ||
           ux_compare(arena, wrong, &as_predicted).mismatch_count > 0;
}

static bool is_decisive(const ux_spec_t *spec, void *data)
{
    const search_t *search = data;
    ux_arena_t arena = {0};
    ux_trial_t trial;
    ux_expectation_t wrong;
    ux_error_t error;
    const bool decisive =
        ux_trial_prepare(&arena, &search->oracle, spec, &trial, NULL, &error) == UX_OK &&
        mutant_enter(&arena, search->mutant, &trial.spec, &trial.scenario) &&
        (ux_expect(&arena, &trial.scenario, &wrong, &error) != UX_OK ||
         expectations_differ(&arena, &trial.expected, &wrong));
    ux_arena_free(&arena);
    return decisive;
}

static ux_status_t keep(ux_arena_t *arena, const search_t *search, const ux_trial_t *trial,
                        ux_error_t *error)
{
    const char *path =
        ux_format(arena, "tests/recordings/pins-%s-%s.jsonl", ux_oracle_names[search->oracle.kind],
                  search->mutant->original->version);
    ux_recorder_t *recorder;
    UX_TRY(ux_recorder_open(arena, path, &recorder, error));
    json_object *recorded = ux_case_new(arena, &search->oracle, trial);
    const ux_status_t status = ux_recorder_add(recorder, recorded, error);
    json_object_put(recorded);
    printf("%s: %s\n", path, trial->command);
    return status;
}

static ux_status_t run_live(ux_arena_t *arena, const search_t *search, const ux_spec_t *spec,
                            bool *pinned, ux_error_t *error)
{
    ux_trial_t trial;
    UX_TRY(ux_trial_run(arena, &search->oracle, spec, &trial, NULL, error));
    if (trial.comparison.mismatch_count > 0) {
        json_object *verdict = ux_verdict_new(arena, &trial);
        const char *text = ux_verdict_differences_text(arena, verdict);
        json_object_put(verdict);
        return ux_fail(error, UX_FINDING, "real UCX disagrees with the true profile:\n%s", text);
    }
    const ux_case_t recorded = {.oracle = trial.oracle,
                                .spec = &trial.spec,
                                .scenario = trial.scenario,
                                .live = trial.live};
    *pinned = case_refutes(&recorded, search->mutant);
    if (!*pinned) {
        printf("not decided on real UCX: %s\n", trial.command);
    }
    return *pinned ? keep(arena, search, &trial, error) : UX_OK;
}

static ux_status_t try_draws(search_t *search, uint64_t draws, bool *pinned, ux_error_t *error)
{
    ux_status_t status = UX_OK;
    for (uint64_t i = 0, runs = 0;
         i <= draws && runs < MAX_LIVE_RUNS && status == UX_OK && !*pinned; i++) {
        ux_arena_t arena = {0};
        ux_spec_t spec = search->given; /* which is tried first, as it is */
        if (i > 0) {
            status = ux_draw(&arena, &search->oracle, &search->given, SEED, i, &spec, error);
        }
        if (status == UX_OK && is_decisive(&spec, search)) {
            spec = ux_shrink(&arena, &search->given, &spec, is_decisive, search);
            status = run_live(&arena, search, &spec, pinned, error);
            runs++;
        }
        ux_arena_free(&arena);
    }
    return status;
}

ux_status_t record_pin(ux_arena_t *arena, const ux_switch_t *item, const ux_spec_t *given,
                       uint64_t draws, ux_error_t *error)
{
    const char *installs = getenv("UX_INSTALLS");
    const mutants_t mutants = mutants_of(arena, item);
    bool pinned = false;
    for (size_t i = 0; i < mutants.count && !pinned; i++) {
        search_t search = {.mutant = &mutants.items[i], .given = *given};
        const char *prefix = ux_format(arena, "%s/%s", installs != NULL ? installs : ".ucx",
                                       search.mutant->original->version);
        UX_TRY(ux_spec_set(arena, &search.given, "ucx-prefix", prefix, error));
        if (ux_oracle_open(arena, &search.given, UX_ORACLE_HOST, &search.oracle, error) != UX_OK) {
            printf("skipped: %s\n", error->message);
            continue;
        }
        UX_TRY(ux_oracle_capture(arena, &search.given, &search.oracle, error));
        UX_TRY(try_draws(&search, draws, &pinned, error));
    }
    return pinned ? UX_OK
                  : ux_fail(error, UX_UNAVAILABLE, "no scenario was found for %s", item->path);
}
