/* ucxplain validate: predictions against real UCX, live or recorded. */
#include "engine/base/progress.h"
#include "tools/cli/log.h"
#include "tools/cli/options/result.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/render/terminal.h"
#include "tools/cli/store/save.h"
#include "tools/cli/validate/campaign.h"
#include "tools/formats/json/json.h"
#include "tools/formats/log/run.h"
#include "tools/formats/render/tables.h"
#include "tools/formats/spec/run.h"
#include "tools/live/validate/against_log.h"
#include "tools/live/validate/jobs.h"
#include "tools/live/validate/verdict.h"

#include <string.h>

enum {
    USUAL_SHRINKS = 3,
    MAX_JOBS = 256
};

static const ux_option_t options[] = {
    {"random", "N", "Draw N scenarios; what other options fix stays fixed", 0},
    {"seed", "S", "Of those draws (default: 1)", 0},
    {"jobs", "N", "Scenarios to run at once (default: half the CPUs)", 'j' | UX_RARE},
    {"shrink", "N", "Cut the first N mismatches down to their cause (default: 3)", UX_RARE},
    {"stop-after", "N", "End the run after N scenarios have mismatched", UX_RARE},
    {"tables-only", NULL, "Compare the tables, and move no data", UX_RARE},
    {"coverage", NULL, "Show how many confirmed tables each protocol won", UX_RARE},
    {"record", "FILE", "Add what real UCX did to a recording", UX_RARE},
    {"log", "FILE", "Compare with the tables in a log, which needs no UCX; repeatable", 0},
    {"replay", "FILE", "Compare with a recording, which needs no UCX", UX_RARE},
    {0},
};

static void start_tally(const ux_call_t *call, ux_oracle_kind_t kind, const char *ucx,
                        const ux_scenario_t *scenario, bool numbered, ux_tally_t *tally)
{
    const ux_witness_t witness = {ux_oracle_names[kind], ux_oracle_description(kind), ucx,
                                  scenario->local.release};
    ux_tally_start(call, &witness, numbered, tally);
}

/* Saves the result if that was asked for, and prints it. `tables` may be NULL. */
static ux_status_t conclude(ux_tally_t *tally, const ux_spec_t *spec, const ux_scenario_t *scenario,
                            const ux_tables_t *tables, ux_error_t *error)
{
    const ux_call_t *call = tally->call;
    ux_run_t saved = {
        .command = "validate",
        .tables = {.ucx = tally->witness.profile->version, .basis = UX_BASIS_MODELLED},
        .validation = {tally->witness.oracle, tally->tables_compared, tally->mismatches,
                       tally->mismatches ? ux_strings_join(call->arena, &tally->report, "\n\n")
                                         : NULL}};
    if (ux_argument(&call->arguments, "save")) {
        saved.tables = tables && tables->ucx ? *tables : saved.tables;
        ux_run_describe(call->arena, spec, scenario, &saved);
        ux_run_add_detail(call->arena, &saved, "command_line",
                          ux_command_line(call->arena, "validate", &call->arguments, NULL));
    }
    /* A long run's report must outlive a store that fails; JSON can only hold one of the two. */
    const ux_status_t stored =
        ux_save_run(&call->arguments, ux_argument(&call->arguments, "save"), &saved, error);
    if (stored != UX_OK && call->json) {
        ux_tally_release(tally);
        return stored;
    }
    const ux_status_t status = ux_tally_finish(tally);
    return stored == UX_OK ? status : stored;
}

static void show_live_tables(ux_tally_t *tally, const char *key, const ux_tables_t *tables)
{
    json_object *array = ux_json_add_array(tally->document, key);
    for (size_t i = 0; i < tables->table_count; i++) {
        json_object_array_add(array, ux_table_to_json(&tables->tables[i]));
    }
}

static ux_status_t validate_one(const ux_call_t *call, const ux_campaign_t *campaign,
                                ux_error_t *error)
{
    const ux_oracle_t *oracle = campaign->oracle;
    ux_trial_t trial;
    UX_TRY(ux_trial_run(call->arena, oracle, campaign->given, &trial, call->warnings, error));
    ux_show_warnings(call);
    if (campaign->recorder) {
        json_object *recorded = ux_case_new(call->arena, oracle, &trial);
        const ux_status_t status = ux_recorder_add(campaign->recorder, recorded, error);
        json_object_put(recorded);
        UX_TRY(status);
    }
    ux_tally_t tally;
    start_tally(call, ux_oracle_witness(oracle), oracle->options.local.install->version,
                &trial.scenario, false, &tally);
    const ux_tables_t *live = &trial.live.local.tables;
    show_live_tables(&tally, "live_tables", live);
    show_live_tables(&tally, "remote_live_tables", &trial.live.remote.tables);
    for (size_t i = 0; i < live->table_count && !call->json && !trial.comparison.mismatch_count;
         i++) {
        putchar('\n');
        ux_print_table(call->arena, stdout, &live->tables[i]);
    }
    json_object *verdict = ux_verdict_new(call->arena, &trial);
    ux_tally_add(&tally, 0, verdict, NULL);
    json_object_put(verdict);
    return conclude(&tally, &trial.spec, &trial.scenario, &trial.expected.local, error);
}

static ux_status_t validate_random(const ux_call_t *call, ux_campaign_t *campaign,
                                   ux_error_t *error)
{
    ux_trial_t base;
    ux_tally_t tally;
    UX_TRY(ux_campaign_check(call->arena, campaign, &base, call->warnings, error));
    ux_show_warnings(call);
    start_tally(call, ux_oracle_witness(campaign->oracle),
                campaign->oracle->options.local.install->version, &base.scenario, true, &tally);
    ux_json_add_number(tally.document, "seed", campaign->seed);
    const ux_status_t status = ux_campaign_run(call->arena, campaign, &tally, error);
    if (status != UX_OK) {
        ux_tally_release(&tally);
        return status;
    }
    return conclude(&tally, &base.spec, &base.scenario, NULL, error);
}

static ux_status_t read_campaign(const ux_arguments_t *arguments, ux_campaign_t *campaign,
                                 ux_error_t *error)
{
    const struct {
        const char *option;
        uint64_t min, max, *value;
    } numbers[] = {
        {"random", 1, UINT32_MAX, &campaign->count},
        {"seed", 0, UINT64_MAX, &campaign->seed},
        {"jobs", 1, MAX_JOBS, &campaign->jobs},
        {"shrink", 0, UINT32_MAX, &campaign->shrinks},
        {"stop-after", 1, UINT32_MAX, &campaign->stop_after},
    };
    for (size_t i = 0; i < UX_COUNT(numbers); i++) {
        UX_TRY(ux_argument_number(arguments, numbers[i].option, numbers[i].min, numbers[i].max,
                                  numbers[i].value, error));
        if (campaign->count == 0 && ux_argument(arguments, numbers[i].option)) {
            return ux_fail(error, UX_BAD_INPUT, "--%s needs --random N", numbers[i].option);
        }
    }
    return UX_OK;
}

static ux_status_t validate_live(const ux_call_t *call, ux_error_t *error)
{
    ux_spec_t given;
    ux_oracle_t oracle;
    /* Each scenario has two processes, and both poll. */
    ux_campaign_t campaign = {.oracle = &oracle,
                              .given = &given,
                              .seed = 1,
                              .jobs = UX_MIN((ux_cpu_count() + 1) / 2, MAX_JOBS),
                              .shrinks = USUAL_SHRINKS};
    UX_TRY(read_campaign(&call->arguments, &campaign, error));
    UX_TRY(ux_read_spec(call, &given, error));
    UX_TRY(ux_oracle_open(call->arena, &given, UX_ORACLE_HOST, &oracle, error));
    const char *path = ux_argument(&call->arguments, "record");
    if (path) {
        UX_TRY(ux_recorder_open(call->arena, path, &campaign.recorder, error));
    }
    UX_TRY(ux_oracle_capture(call->arena, &given, &oracle, error));
    oracle.options.tables_only = ux_argument(&call->arguments, "tables-only");
    return campaign.count > 0 ? validate_random(call, &campaign, error)
                              : validate_one(call, &campaign, error);
}

/* A recording holds whole scenarios, so nothing may describe another. */
static ux_status_t refuse_all_but_replay(const ux_arguments_t *arguments, ux_error_t *error)
{
    static const char *const allowed[] = {"replay", "coverage", "json", "save", "db", NULL};
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (ux_name_index(allowed, arguments->options[i].name) < 0) {
            return ux_fail(error, UX_BAD_INPUT, "--%s does not go with --replay",
                           arguments->options[i].name);
        }
    }
    return arguments->settings.count == 0
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT, "settings do not go with --replay");
}

static ux_status_t validate_recording(const ux_call_t *call, const char *path, ux_error_t *error)
{
    ux_recording_t recording;
    UX_TRY(refuse_all_but_replay(&call->arguments, error));
    UX_TRY(ux_recording_read(call->arena, path, &recording, error));
    const ux_case_t *first = recording.cases;
    for (const ux_case_t *other = first; other < first + recording.count; other++) {
        if (other->oracle != first->oracle || strcmp(other->ucx, first->ucx) != 0) {
            return ux_fail(error, UX_BAD_INPUT,
                           "%s:%zu: another UCX or oracle than on line %zu, and a result names one",
                           path, other->line, first->line);
        }
    }
    ux_tally_t tally;
    start_tally(call, first->oracle, first->ucx, &first->scenario, true, &tally);
    ux_json_add_bool(tally.document, "replayed", true);
    for (size_t i = 0; i < recording.count; i++) {
        ux_arena_t scratch = {.exhausted = call->arena->exhausted};
        ux_trial_t trial;
        ux_error_t refusal;
        json_object *verdict =
            ux_case_replay(&scratch, &recording.cases[i], &trial, &refusal) == UX_OK
                ? ux_verdict_new(&scratch, &trial)
                : ux_verdict_of_error(trial.command, &refusal);
        ux_progress_end(call->arena, "scenarios");
        ux_tally_add(&tally, i, verdict, NULL);
        ux_progress(call->arena, "scenarios", i + 1, recording.count);
        json_object_put(verdict);
        ux_arena_free(&scratch);
    }
    return conclude(&tally, first->spec, &first->scenario, NULL, error);
}

static ux_status_t refuse_live_options(const ux_arguments_t *arguments, ux_error_t *error)
{
    const ux_option_t *const tables[] = {options, ux_oracle_options};
    for (size_t i = 0; i < UX_COUNT(tables); i++) {
        for (const ux_option_t *option = tables[i]; option->name; option++) {
            if (ux_argument(arguments, option->name) && strcmp(option->name, "log") != 0 &&
                strcmp(option->name, "coverage") != 0) {
                return ux_fail(error, UX_BAD_INPUT, "--%s does not go with --log", option->name);
            }
        }
    }
    return UX_OK;
}

static ux_status_t validate_log(const ux_call_t *call, ux_error_t *error)
{
    const ux_strings_t paths = ux_argument_list(call->arena, &call->arguments, "log");
    ux_log_t log;
    ux_reruns_t reruns;
    UX_TRY(refuse_live_options(&call->arguments, error));
    UX_TRY(ux_log_load(call->arena, paths.items, paths.count, &log, error));
    const ux_run_t logged = ux_run_of_log(call->arena, &log);
    UX_TRY(ux_read_reruns(call, &logged, &reruns, error));
    ux_trial_t *trials = UX_NEW_ARRAY(call->arena, ux_trial_t, reruns.count);
    for (size_t i = 0; i < reruns.count; i++) {
        UX_TRY(ux_trial_of_log(call->arena, &reruns.items[i], &trials[i], call->warnings, error));
        ux_progress(call->arena, "scenarios", i + 1, reruns.count);
    }
    size_t skipped = 0;
    for (size_t i = 0; i < log.tables.table_count; i++) {
        const ux_table_t *table = &log.tables.tables[i];
        skipped += table->range_count > 0 && !ux_run_can_ask(&logged, table);
    }
    ux_show_warnings(call);
    if (!log.tables.ucx && !ux_argument(&call->arguments, "ucx")) {
        ux_warn("the log does not name its release, so %s is assumed; --ucx sets it",
                trials->scenario.local.release->version);
    }
    if (skipped > 0) {
        ux_warn("not compared, since UCX made them for itself or their titles are cut: %zu tables",
                skipped);
    }
    ux_tally_t tally;
    ux_tally_start(call,
                   &(ux_witness_t){"log", "the machine that wrote the log", log.tables.ucx,
                                   trials->scenario.local.release},
                   false, &tally);
    ux_json_add_number(tally.document, "tables_skipped", skipped);
    for (size_t i = 0; i < reruns.count; i++) {
        json_object *verdict = ux_verdict_new(call->arena, &trials[i]);
        ux_tally_add(&tally, i, verdict, NULL);
        json_object_put(verdict);
    }
    return conclude(&tally, &trials->spec, &trials->scenario, &trials->expected.local, error);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    UX_TRY(ux_save_check(&call->arguments, ux_argument(&call->arguments, "save"), error));
    const char *recording = ux_argument(&call->arguments, "replay");
    if (!recording && ux_argument(&call->arguments, "log")) {
        return validate_log(call, error);
    }
    return recording ? validate_recording(call, recording, error) : validate_live(call, error);
}

const ux_command_t ux_command_validate = {
    .name = "validate",
    .group = UX_GROUP_LIVE,
    .summary = "Confirm predictions with a real UCX",
    .description =
        "Drives real transfers between two processes on the UCX at --ucx-prefix (else the one on\n"
        "PATH), and compares both sides' tables with the prediction. There is no tolerance.\n"
        "Exits 1 on a mismatch, or if UCX refuses, crashes or hangs in a single scenario, and 3 "
        "if\n"
        "it could not check.",
    .example = "ucxplain validate --ucx-prefix .ucx/1.22.0 --op tag_send UCX_NET_DEVICES=lo\n"
               "ucxplain validate --ucx-prefix .ucx/1.22.0 --oracle mock-uct --random 5 --seed 7",
    .options = {options, ux_oracle_options, ux_scenario_options, ux_save_options},
    .takes_settings = true,
    .common = (const char *const[]){"oracle", "launcher", NULL},
    .run = run,
};
