/*
 * write_log [--OPTION=VALUE | NAME=VALUE]... runs one job on real UCX, as `ucxplain validate` does,
 * and prints what UCX itself printed. The exit status is 1 if the prediction for the job is wrong,
 * and above that if there is no log.
 */
#include "tools/formats/spec/load.h"
#include "tools/live/validate/trial.h"

#include <stdio.h>
#include <string.h>

static ux_status_t read_job(ux_arena_t *arena, char **words, ux_spec_t *spec, ux_error_t *error)
{
    for (; *words != NULL; words++) {
        char *value = *words + strspn(*words, "-");
        const char *name = strsep(&value, "=");
        if (value == NULL) {
            return ux_fail(error, UX_BAD_INPUT, "'%s' has no value after '='", *words);
        }
        UX_TRY(ux_spec_set(arena, spec, name, value, error));
    }
    return UX_OK;
}

/* Callers set their defaults through UCX's API, so a user's log does not list them as variables. */
static void hide_defaults(ux_arena_t *arena, ux_process_t *process)
{
    ux_assignment_t *items = UX_NEW_ARRAY(arena, ux_assignment_t, process->assignment_count);
    for (size_t i = 0; i < process->assignment_count; i++) {
        items[i] = process->assignments[i];
        if (items[i].origin == UX_ORIGIN_PRESET) {
            items[i].origin = UX_ORIGIN_CONFIG_FILE;
        }
    }
    process->assignments = items;
}

static ux_status_t run_job(ux_arena_t *arena, char **words, ux_trial_t *trial, ux_error_t *error)
{
    ux_spec_t spec = {0};
    ux_oracle_t oracle;
    ux_warnings_t warnings = {.arena = arena};
    UX_TRY(read_job(arena, words, &spec, error));
    UX_TRY(ux_oracle_open(arena, &spec, UX_ORACLE_VERBS_DOUBLE, &oracle, error));
    UX_TRY(ux_oracle_capture(arena, &spec, &oracle, error));
    UX_TRY(ux_trial_prepare(arena, &oracle, &spec, trial, &warnings, error));

    ux_scenario_t started = trial->scenario;
    hide_defaults(arena, &started.local);
    hide_defaults(arena, &started.remote);
    UX_TRY(ux_oracle_run(arena, &oracle, &started, &trial->live, error));
    trial->scenario.worker_id = trial->live.local.higher_id ? UX_ID_HIGHER : UX_ID_LOWER;
    return ux_trial_compare(arena, trial, error);
}

int main(int argc, char **argv)
{
    ux_arena_t arena = {0};
    ux_trial_t trial;
    ux_error_t error;
    int status = UX_UNAVAILABLE;
    if (run_job(&arena, argv + (argc > 0), &trial, &error) == UX_OK) {
        /* A user sends the log of the process that failed. */
        fputs(trial.live.on_remote ? trial.live.remote.log : trial.live.local.log, stdout);
        status = trial.comparison.mismatch_count > 0 ? UX_FINDING : UX_OK;
    } else {
        fprintf(stderr, "write_log: %s\n", error.message);
    }
    ux_arena_free(&arena);
    return status;
}
