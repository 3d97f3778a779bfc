#include "tools/cli/validate/campaign.h"

#include "engine/base/progress.h"
#include "tools/formats/json/json.h"
#include "tools/live/validate/draw.h"
#include "tools/live/validate/jobs.h"
#include "tools/live/validate/shrink.h"
#include "tools/live/validate/verdict.h"

#include <string.h>

typedef struct runner {
    const ux_campaign_t *campaign;
    ux_tally_t *tally;
    bool stopped;
} runner_t;

static ux_status_t draw(ux_arena_t *arena, const ux_campaign_t *campaign, uint64_t index,
                        ux_spec_t *drawn, ux_error_t *error)
{
    return ux_draw(arena, campaign->oracle, campaign->given, campaign->seed, index, drawn, error);
}

ux_status_t ux_campaign_check(ux_arena_t *arena, const ux_campaign_t *campaign, ux_trial_t *base,
                              ux_warnings_t *warnings, ux_error_t *error)
{
    ux_spec_t drawn, placed = *campaign->given;
    UX_TRY(draw(arena, campaign, 0, &drawn, error));
    placed.machine = drawn.machine;
    if (ux_number_or(placed.connect, UX_CONNECT_ADDRESS) == UX_CONNECT_LISTENER) {
        /* As every draw has on an RDMA machine, unless the user chose otherwise. */
        ux_draw_state(arena, &placed, "base-setting", "UCX_SOCKADDR_TLS_PRIORITY=tcp");
    }
    return ux_trial_prepare(arena, campaign->oracle, &placed, base, warnings, error);
}

static void work(uint64_t index, FILE *output, void *data)
{
    const ux_campaign_t *campaign = ((const runner_t *)data)->campaign;
    ux_arena_t arena = {0};
    ux_spec_t drawn;
    ux_trial_t trial = {.command = "(no scenario could be drawn)"};
    ux_error_t error;
    const bool made = draw(&arena, campaign, index, &drawn, &error) == UX_OK &&
                      ux_trial_run(&arena, campaign->oracle, &drawn, &trial, NULL, &error) == UX_OK;
    json_object *verdict =
        made ? ux_verdict_new(&arena, &trial) : ux_verdict_of_error(trial.command, &error);
    if (made && campaign->recorder) {
        json_object_object_add(verdict, "case", ux_case_new(&arena, campaign->oracle, &trial));
    }
    fputs(json_object_to_json_string(verdict), output);
    json_object_put(verdict);
    ux_arena_free(&arena);
}

/* The job died, so the fault is ours; the scenario is drawn again only to name it. */
static json_object *verdict_of_lost_job(ux_arena_t *arena, const ux_campaign_t *campaign,
                                        uint64_t index)
{
    ux_spec_t drawn;
    ux_error_t error;
    const char *command = draw(arena, campaign, index, &drawn, &error) == UX_OK
                              ? ux_trial_command(arena, campaign->oracle, &drawn)
                              : "(no scenario could be drawn)";
    ux_fail(&error, UX_UNAVAILABLE, "ucxplain itself crashed or was killed");
    return ux_verdict_of_error(command, &error);
}

typedef struct hunt {
    ux_oracle_t oracle;
    const char *kind;     /* of the mismatch, so that shrinking does not drift to another */
    json_object *verdict; /* of the last scenario that still had it */
} hunt_t;

static const char *first_kind(json_object *verdict)
{
    json_object *differences = json_object_object_get(verdict, "differences");
    return ux_json_text(json_object_array_get_idx(differences, 0), "kind");
}

static bool still_fails(const ux_spec_t *spec, void *data)
{
    hunt_t *hunt = data;
    ux_arena_t arena = {0};
    ux_trial_t trial;
    ux_error_t error;
    const bool fails =
        ux_trial_run(&arena, &hunt->oracle, spec, &trial, NULL, &error) == UX_OK &&
        trial.comparison.mismatch_count > 0 &&
        strcmp(ux_mismatch_kind_names[trial.comparison.mismatches[0].kind], hunt->kind) == 0;
    if (fails) {
        json_object_put(hunt->verdict);
        hunt->verdict = ux_verdict_new(&arena, &trial);
    }
    ux_arena_free(&arena);
    return fails;
}

/* NULL if nothing could be dropped. */
static json_object *shrink(ux_arena_t *arena, const ux_campaign_t *campaign, uint64_t index,
                           json_object *verdict)
{
    hunt_t hunt = {.oracle = *campaign->oracle, .kind = first_kind(verdict)};
    hunt.oracle.options.tables_only |=
        strcmp(hunt.kind, ux_mismatch_kind_names[UX_MISMATCH_COPY]) != 0;
    ux_spec_t drawn;
    ux_error_t error;
    if (draw(arena, campaign, index, &drawn, &error) == UX_OK) {
        ux_shrink(arena, campaign->given, &drawn, still_fails, &hunt);
    }
    return hunt.verdict;
}

static void show_progress(const runner_t *runner)
{
    const ux_tally_t *tally = runner->tally;
    ux_progress(tally->call->arena, "scenarios", tally->scenarios, runner->campaign->count);
}

static ux_status_t collect(uint64_t index, const char *output, void *data, ux_error_t *error)
{
    runner_t *runner = data;
    const ux_campaign_t *campaign = runner->campaign;
    ux_arena_t arena = {0};
    json_object *verdict = output ? json_tokener_parse(output) : NULL;
    verdict = verdict ? verdict : verdict_of_lost_job(&arena, campaign, index);
    json_object *shrunk = NULL;
    if (ux_verdict_count(verdict, "mismatches") > 0 &&
        runner->tally->mismatched < campaign->shrinks) {
        shrunk = shrink(&arena, campaign, index, verdict);
    }
    ux_progress_end(runner->tally->call->arena, "scenarios");
    ux_tally_add(runner->tally, index, verdict, shrunk);
    show_progress(runner);

    json_object *recorded = json_object_object_get(verdict, "case");
    const ux_status_t status =
        recorded ? ux_recorder_add(campaign->recorder, recorded, error) : UX_OK;
    json_object_put(shrunk);
    json_object_put(verdict);
    ux_arena_free(&arena);
    runner->stopped = status == UX_OK && campaign->stop_after > 0 &&
                      runner->tally->mismatched >= campaign->stop_after;
    return runner->stopped ? UX_FINDING : status;
}

ux_status_t ux_campaign_run(ux_arena_t *arena, const ux_campaign_t *campaign, ux_tally_t *tally,
                            ux_error_t *error)
{
    runner_t runner = {campaign, tally, false};
    const ux_jobs_t jobs = {campaign->count, (unsigned)campaign->jobs, work, collect, &runner};
    const ux_status_t status = ux_jobs_run(arena, &jobs, error);
    ux_progress_end(arena, "scenarios");
    return runner.stopped ? UX_OK : status;
}
