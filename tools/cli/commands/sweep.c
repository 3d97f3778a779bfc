/* ucxplain sweep: every combination of settings, releases, machines and GPUs. */
#include "tools/cli/render/sweep.h"
#include "policies/releases/releases.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/options/workload.h"
#include "tools/cli/render/csv.h"
#include "tools/cli/render/terminal.h"
#include "tools/cli/store/save.h"
#include "tools/cli/sweep/journal.h"
#include "tools/cli/sweep/shard.h"
#include "tools/formats/files/write_file.h"
#include "tools/formats/json/json.h"
#include "tools/formats/policy/policy.h"
#include "tools/formats/spec/axis.h"
#include "tools/live/host/surroundings.h"
#include "tools/live/validate/jobs.h"

#include <math.h>
#include <signal.h>
#include <string.h>

enum {
    MAX_THREADS = 1024,
    DEFAULT_TOP = 5
};

static const ux_option_t options[] = {
    {"vary", "NAME=VALUES",
     "A UCX_ variable or an option such as ucx or machine, with values as in a|b, 1..8 or "
     "1k..1m*2; repeatable",
     0},
    {"gpu-pairs", NULL, "Vary the GPU at each end over all that the machine has", 0},
    {"policy", "NAME|FILE", "Rank the outcomes by how far they break a policy; repeatable", 0},
    {"count", NULL, "Only say how many scenarios there are", UX_RARE},
    {"top", "N", "Show this many outcomes (default: 5; with --json, all)", 0},
    {"csv", "FILE", "Write a line for each scenario; - puts that in place of the report", 0},
    {"jobs", "N", "Threads (default: one for each core)", 'j' | UX_RARE},
    {"shard", "I/N", "Do one share of N (default: as srun, mpirun or a Slurm array says)", UX_RARE},
    {0},
};

typedef struct sweep_job {
    ux_sweep_t sweep;
    FILE *csv;             /* or NULL */
    ux_journal_t *journal; /* or NULL */
} sweep_job_t;

static atomic_bool interrupted;

static void interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = true;
}

/* A value may set UCX_CONFIG_DIR, and no file is read once the sweep has begun. */
static void take_conf_files(ux_arena_t *arena, const ux_axis_t *axis, ux_spec_t *base)
{
    const bool can_name = axis->field == NULL ? strcmp(axis->name, UX_CONFIG_DIR) == 0
                                              : axis->field->kind == UX_TERM_SETTING ||
                                                    axis->field->kind == UX_TERM_SETTINGS;
    for (uint32_t i = 0; can_name && i < axis->values.count; i++) {
        ux_spec_t own = {0};
        ux_axis_apply(arena, axis, i, &own);
        ux_spec_take_named_conf(arena, &own, base);
    }
}

static ux_status_t read_space(const ux_call_t *call, ux_space_t *space, ux_error_t *error)
{
    const ux_strings_t varied = ux_argument_list(call->arena, &call->arguments, "vary");
    UX_TRY(ux_read_spec(call, &space->base, error));
    for (size_t i = 0; i < varied.count; i++) {
        ux_axis_t axis;
        UX_TRY(ux_axis_read(call->arena, &space->base, varied.items[i], &axis, error));
        UX_TRY(ux_space_add(call->arena, space, axis, call->warnings, error));
        take_conf_files(call->arena, &axis, &space->base);
    }
    if (ux_argument(&call->arguments, "gpu-pairs") != NULL) {
        UX_TRY(ux_space_add_gpu_pairs(call->arena, space, error));
    }
    return space->axis_count > 0
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT, "nothing varies; give --vary 'UCX_NAME=a|b|c'");
}

static ux_status_t read_sweep(const ux_call_t *call, ux_sweep_t *sweep, ux_error_t *error)
{
    const ux_strings_t policies = ux_argument_list(call->arena, &call->arguments, "policy");
    if (policies.count > 0 && ux_argument(&call->arguments, "workload") != NULL) {
        return ux_fail(error, UX_BAD_INPUT, "a sweep ranks by --policy or by --workload, not both");
    }
    UX_TRY(read_space(call, &sweep->space, error));
    UX_TRY(ux_read_workload(call, NULL, &sweep->space.base, &sweep->ranking.workload, error));
    UX_TRY(ux_space_finish(call->arena, &sweep->space, call->warnings, error));
    if (policies.count > 0) {
        ux_policy_t *policy = UX_NEW(call->arena, ux_policy_t);
        UX_TRY(ux_policies_load(call->arena, &policies, policy, error));
        sweep->ranking.policy = policy;
    }
    UX_TRY(ux_shard_read(call->arena, &call->arguments, &sweep->shard, error));
    ux_sweep_open(sweep, call->warnings);
    return UX_OK;
}

static void start_csv(const sweep_job_t *job)
{
    const ux_space_t *space = &job->sweep.space;
    const char *cells[UX_MAX_AXES + 4] = {"number", "outcome", "score", "verdict"};
    for (size_t i = 0; i < space->axis_count; i++) {
        cells[4 + i] = space->axes[i].name;
    }
    ux_print_csv_row(job->sweep.arena, job->csv, cells, 4 + space->axis_count);
}

static void write_csv(void *user, ux_arena_t *scratch, ux_sweep_result_t result)
{
    const sweep_job_t *job = user;
    const ux_space_t *space = &job->sweep.space;
    const ux_outcome_group_t *group = result.group;
    ux_point_t point;
    ux_space_locate(space, result.number, &point);
    const char *cells[UX_MAX_AXES + 4] = {
        ux_format(scratch, "%ju", (uintmax_t)result.number), group->digest,
        isnan(group->score) ? NULL : ux_format(scratch, "%.9g", group->score), group->verdict};
    for (size_t i = 0; i < space->axis_count; i++) {
        cells[4 + i] = space->axes[i].values.items[point.at[i]];
    }
    ux_print_csv_row(scratch, job->csv, cells, 4 + space->axis_count);
}

static ux_status_t save_round(void *user, const ux_sweep_result_t *results, size_t count,
                              ux_error_t *error)
{
    return ux_journal_write(((sweep_job_t *)user)->journal, results, count, error);
}

/* A second signal ends the program at once. */
static ux_status_t run_until_signal(ux_sweep_t *sweep, unsigned threads, ux_error_t *error)
{
    const struct sigaction action = {.sa_handler = interrupt,
                                     .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    const ux_status_t status = ux_sweep_run(sweep, threads, error);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    if (status != UX_OK && interrupted) {
        fputc('\n', stderr);
    }
    return status;
}

/* CSV, and an outcome that several releases share, show a release by its number alone. */
static void warn_of_snapshots(const ux_space_t *space)
{
    const ux_axis_t *axis = ux_space_axis(space, "ucx");
    for (size_t i = 0; i < (axis != NULL ? axis->values.count : 1); i++) {
        const ux_release_t *release =
            axis != NULL ? ux_release_find(axis->values.items[i]) : space->first.local.release;
        if (release != NULL && release->snapshot) {
            ux_warn("UCX %s is a snapshot, and no release", release->version);
        }
    }
}

static void announce(const sweep_job_t *job)
{
    const ux_sweep_t *sweep = &job->sweep;
    fprintf(stderr, "Sweeping %ju scenarios", (uintmax_t)sweep->space.count);
    if (sweep->shard.count > 1) {
        fprintf(stderr, " as shard %ju of %ju", (uintmax_t)sweep->shard.index + 1,
                (uintmax_t)sweep->shard.count);
    }
    if (sweep->groups.scenarios > 0) {
        fprintf(stderr, "; %ju are in the store already", (uintmax_t)sweep->groups.scenarios);
    }
    fputs(".\n", stderr);
    if (sweep->shard.count == 1 || sweep->shard.index > 0) {
        return;
    }
    if (job->journal != NULL) {
        fputs("When all shards are done, the same command by itself merges and reports them.\n",
              stderr);
    } else if (job->csv == NULL) {
        ux_warn("each shard reports only its own share; with --save NAME they can be merged");
    }
}

static ux_status_t refuse_if_impossible(const ux_sweep_t *sweep, ux_error_t *error)
{
    const ux_groups_t *groups = &sweep->groups;
    bool all = groups->scenarios == sweep->space.count;
    for (size_t i = 0; all && i < groups->count; i++) {
        const char *verdict = groups->items[i]->verdict;
        all = verdict != NULL && ux_starts_with(verdict, UX_IMPOSSIBLE);
    }
    return all ? ux_fail(error, UX_BAD_INPUT, "%s",
                         groups->items[0]->verdict + strlen(UX_IMPOSSIBLE))
               : UX_OK;
}

static bool always_gives_up(const ux_sweep_t *sweep)
{
    bool all = sweep->groups.scenarios == sweep->space.count;
    for (size_t i = 0; all && i < sweep->groups.count; i++) {
        all = sweep->groups.items[i]->verdict != NULL;
    }
    return all;
}

static ux_status_t sweep_and_print(const ux_call_t *call, sweep_job_t *job, ux_error_t *error)
{
    ux_sweep_t *sweep = &job->sweep;
    const ux_arguments_t *arguments = &call->arguments;
    uint64_t threads = ux_cpu_count(), top = call->json ? SIZE_MAX : DEFAULT_TOP;
    UX_TRY(ux_argument_number(arguments, "jobs", 1, MAX_THREADS, &threads, error));
    UX_TRY(ux_argument_number(arguments, "top", 0, UX_MAX_COMBINATIONS, &top, error));
    const char *csv = ux_shard_path(call->arena, sweep->shard, ux_argument(arguments, "csv"));
    if (csv != NULL && call->json && strcmp(csv, "-") == 0) {
        return ux_fail(error, UX_BAD_INPUT, "--csv - and --json both need standard output");
    }
    ux_output_t *output = NULL;
    if (csv != NULL && strcmp(csv, "-") != 0) {
        UX_TRY(ux_output_open(call->arena, csv, &output, error));
    }
    warn_of_snapshots(&sweep->space);
    if (csv != NULL) {
        job->csv = output != NULL ? output->stream : stdout;
        sweep->sink.each = write_csv;
        start_csv(job);
    }
    UX_TRY(ux_journal_open(sweep, arguments, &job->journal, error));
    sweep->sink.round = job->journal != NULL ? save_round : NULL;
    announce(job);
    UX_TRY(run_until_signal(sweep, (unsigned)threads, error));
    ux_groups_sort(&sweep->groups);
    UX_TRY(refuse_if_impossible(sweep, error));
    UX_TRY(output != NULL ? ux_output_commit(output, error) : UX_OK);
    if (job->csv != stdout) {
        UX_TRY(call->json ? ux_sweep_print_json(sweep, top, call->warnings->texts, error)
                          : ux_sweep_print_text(sweep, top, error));
    }
    if (always_gives_up(sweep)) {
        ux_warn("no scenario has tables: %s", sweep->groups.items[0]->verdict);
        return UX_FINDING;
    }
    return UX_OK;
}

static ux_status_t print_count(const ux_call_t *call, uint64_t count)
{
    if (call->json) {
        json_object *document = json_object_new_object();
        ux_json_add_number(document, "scenarios", count);
        ux_json_print(stdout, document);
    } else {
        printf("%ju\n", (uintmax_t)count);
    }
    return UX_OK;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    sweep_job_t job = {.sweep = {call->arena, .sink = {.user = &job, &interrupted}}};
    UX_TRY(ux_save_check(&call->arguments, ux_argument(&call->arguments, "save"), error));
    UX_TRY(read_sweep(call, &job.sweep, error));
    ux_show_warnings(call);
    const ux_status_t status = ux_argument(&call->arguments, "count") != NULL
                                   ? print_count(call, job.sweep.space.count)
                                   : sweep_and_print(call, &job, error);
    ux_journal_close(job.journal);
    ux_sweep_close(&job.sweep);
    return status;
}

const ux_command_t ux_command_sweep = {
    .name = "sweep",
    .summary = "Predict every combination of settings, releases and machines",
    .description =
        "Groups the combinations that give equal tables, and names what made no difference. With\n"
        "--workload or --policy it ranks them. With --save it resumes after an interrupt, and\n"
        "merges the shards of a run under srun or mpirun. The limit is 100,000,000 scenarios.\n"
        "Exits 1 if UCX gives up in all of them.",
    .example = "ucxplain sweep --machine laptop --op tag_send --vary "
               "'UCX_RNDV_THRESH=auto|4k..64k*2' --vary ucx=all\n"
               "ucxplain sweep --machine dgx-h100 --peer inter --mem cuda --op get --gpu-pairs",
    .options = {options, ux_scenario_options, ux_workload_options, ux_save_options},
    .takes_settings = true,
    .run = run,
};
