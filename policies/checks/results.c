#include "policies/checks/results.h"

#include "engine/base/each.h"
#include "engine/base/progress.h"
#include "engine/base/sketch.h"
#include "policies/checks/names.h"
#include "policies/checks/summaries.h"
#include "policies/log/failures.h"
#include "policies/spec/deployment.h"
#include "policies/spec/resolve.h"
#include "policies/warnings/caveats.h"
#include "policies/warnings/cuda.h"
#include "policies/words/title.h"

#include <string.h>

enum {
    MOST_DOUBTS = 3 /* that a result names; the warnings have them all */
};

const char *const ux_rule_outcome_names[] = {"passed",   "broken",    "unmatched",
                                             "excluded", "undecided", NULL};

/* What a rule found on one pair of GPUs, and so would find on every pair that is like it. */
typedef struct precedent {
    size_t tables;
    size_t *breaches;
    size_t breach_count;
} precedent_t;

/* A case and its repeats. */
typedef struct series {
    ux_arena_t *arena;
    ux_pair_classes_t *classes; /* NULL if there is no repeat, or a build is asked */
    ux_index_t keys;
    precedent_t *precedents;
} series_t;

typedef struct checker {
    ux_arena_t *arena;
    ux_arena_t *scratch; /* holds the subject */
    ux_check_results_t *results;
    const ux_plan_case_t *origin;
    ux_subject_t subject;
    ux_prediction_t prediction;
    size_t first_alike; /* the breaches from here on differ from new ones at most in their GPUs */
    series_t series;
    bool brief; /* only the verdict is wanted, so there are no reasons and no warnings */
} checker_t;

static ux_violation_t keep_violation(ux_arena_t *arena, ux_violation_t violation)
{
    ux_table_t *table = UX_NEW(arena, ux_table_t);
    *table =
        (ux_table_t){violation.table->query, violation.table->peer, violation.table->config_index,
                     .title = ux_strdup_or_null(arena, violation.table->title)};
    violation.table = table;
    if (violation.row != NULL) {
        const ux_range_t row = ux_range_copy(arena, violation.row);
        violation.row = ux_copy(arena, &row, sizeof(row));
    }
    violation.offence.problem = ux_strdup_or_null(arena, violation.offence.problem);
    return violation;
}

static ux_violation_reason_t keep_reason(ux_arena_t *arena, ux_violation_reason_t reason)
{
    ux_violation_reason_t kept = {.text = ux_strdup_or_null(arena, reason.text)};
    for (size_t i = 0; i < reason.obstacles.count; i++) {
        const ux_transport_note_t *note = &reason.obstacles.items[i];
        *UX_APPEND(arena, kept.obstacles.items, kept.obstacles.count) = (ux_transport_note_t){
            .transport = ux_strdup(arena, ux_note_subject(arena, note)),
            .reason = {note->reason.cause, ux_strdup_or_null(arena, note->reason.text)}};
    }
    return kept;
}

/* Lanes are left out, since each GPU has its own NICs. */
static bool same_violation(const ux_violation_t *a, const ux_violation_t *b)
{
    return a->min == b->min && a->max == b->max && a->excuse == b->excuse &&
           ux_query_order(&a->table->query, &b->table->query) == 0 &&
           strcmp(a->offence.problem, b->offence.problem) == 0 &&
           (a->row == NULL || b->row == NULL
                ? a->row == b->row
                : strcmp(a->row->description, b->row->description) == 0);
}

static ux_breach_t make_breach(const checker_t *checker, const ux_violation_t *violation)
{
    const ux_subject_t *subject = &checker->subject;
    const ux_workload_t *workload = checker->results->workload;
    ux_breach_t breach = {
        .violation = keep_violation(checker->arena, *violation),
        .origin = checker->origin,
        .peer = ux_subject_peer(subject, violation->table),
        .ucx = subject->tables.ucx,
        .basis = subject->tables.basis,
        .refused = subject->refusal != NULL,
    };
    if (checker->origin != NULL && !checker->brief) {
        breach.reason =
            keep_reason(checker->arena, ux_violation_explain(checker->scratch, subject,
                                                             &checker->prediction, violation));
    }
    if (workload != NULL) {
        breach.weight =
            checker->origin != NULL
                ? ux_part_weigh(checker->origin->part, &violation->table->query, violation->min,
                                violation->max)
                : ux_workload_weigh(workload, violation->table, violation->min, violation->max);
    }
    breach.counts = violation->excuse == NULL &&
                    (workload == NULL || breach.weight.calls + breach.weight.uncertain > 0);
    return breach;
}

static void add_pair(const checker_t *checker, ux_breach_t *breach)
{
    const ux_plan_case_t *item = checker->origin;
    if (item != NULL && ux_query_has_gpu_memory(&breach->violation.table->query)) {
        *UX_APPEND(checker->arena, breach->pairs, breach->pair_count) =
            (ux_gpu_pair_t){item->scenario.local.gpu, item->scenario.remote.gpu};
    }
}

/* Returns the number of its breach. */
static size_t add_violation(const checker_t *checker, const ux_violation_t *violation,
                            ux_rule_result_t *result)
{
    size_t at = checker->origin != NULL ? checker->first_alike : result->breach_count;
    while (at < result->breach_count &&
           !same_violation(&result->breaches[at].violation, violation)) {
        at++;
    }
    if (at == result->breach_count) {
        *UX_APPEND(checker->arena, result->breaches, result->breach_count) =
            make_breach(checker, violation);
        checker->results->counts[result->rule->severity] += result->breaches[at].counts;
        result->outcome = result->breaches[at].counts ? UX_RULE_BROKEN : result->outcome;
    }
    add_pair(checker, &result->breaches[at]);
    return at;
}

/* The precedent lasts as long as the scratch arena. */
static precedent_t judge(const checker_t *checker, ux_rule_result_t *result)
{
    ux_judgement_t judgement = {0};
    ux_rule_judge(checker->scratch, result->rule, &checker->subject, &judgement);
    size_t *breaches = UX_NEW_ARRAY(checker->scratch, size_t, judgement.violation_count);
    for (size_t i = 0; i < judgement.violation_count; i++) {
        breaches[i] = add_violation(checker, &judgement.violations[i], result);
    }
    result->tables += judgement.tables_judged;
    checker->results->tables += judgement.tables_judged;
    checker->results->basis = UX_MAX(checker->results->basis, checker->subject.tables.basis);
    if (judgement.unknown != NULL) {
        result->remark = ux_format(checker->arena, "the tables do not show %s", judgement.unknown);
    }
    if (judgement.undecided) {
        result->remark = "the tables do not show all lanes, as UCX cut a row's text short";
    }
    /* A build is asked to vouch for it, which tables that show only a part cannot do. */
    if (judgement.undecided ||
        (judgement.unknown != NULL && ux_check_build(checker->results) != NULL)) {
        result->outcome = result->outcome == UX_RULE_BROKEN ? UX_RULE_BROKEN : UX_RULE_UNDECIDED;
    }
    return (precedent_t){judgement.tables_judged, breaches, judgement.violation_count};
}

static void start(ux_arena_t *arena, const ux_policy_t *policy, ux_check_results_t *results)
{
    *results =
        (ux_check_results_t){.policy = policy,
                             .warnings.arena = arena,
                             .rules = UX_NEW_ARRAY(arena, ux_rule_result_t, policy->rule_count)};
    for (size_t i = 0; i < policy->rule_count; i++) {
        results->rules[i].rule = &policy->rules[i];
    }
}

/* With no `lack` and no remark, only the command line can have kept the rule from its tables. */
static void conclude(ux_arena_t *arena, ux_rule_result_t *result, const char *lack,
                     const char *doubt)
{
    const ux_list_t *forbidden = &result->rule->forbidden.descriptions;
    const bool passed = result->outcome == UX_RULE_PASSED && result->tables > 0;
    for (size_t i = 0; passed && i < forbidden->count && result->remark == NULL; i++) {
        const char *word = ux_unprinted_word(arena, forbidden->items[i]);
        result->remark =
            word == NULL
                ? NULL
                : ux_format(arena, "but no release of UCX has '%s' in a description", word);
    }
    if (result->tables == 0 && result->outcome != UX_RULE_UNDECIDED) {
        result->remark = result->remark != NULL ? result->remark : lack;
        result->outcome = result->remark != NULL ? UX_RULE_UNMATCHED : UX_RULE_EXCLUDED;
    }
    if (doubt != NULL && result->outcome == UX_RULE_PASSED) {
        result->remark =
            result->remark != NULL ? ux_format(arena, "%s; %s", result->remark, doubt) : doubt;
    }
}

/* To forbid a device that is not there forbids nothing, and is likely a slip. */
static void note_absent_devices(const checker_t *checker, ux_strings_t *caveats)
{
    const ux_policy_rule_t *rule = checker->origin->rule;
    const ux_uct_t *uct = checker->prediction.local.uct;
    for (size_t i = 0; i < rule->forbidden.devices.count; i++) {
        const char *glob = rule->forbidden.devices.items[i];
        bool found = false;
        for (size_t at = 0; at < uct->iface_count && !found; at++) {
            found = ux_device_matches(checker->scratch, glob, uct->ifaces[at].device);
        }
        if (!found) {
            ux_strings_addf(checker->scratch, caveats,
                            "rule %s forbids '%s', which is no device of %s", rule->name, glob,
                            checker->subject.scenario->local.machine->name);
        }
    }
}

/* Why the table's rows in the rule's sizes are not what will happen; NULL if they are. */
static const char *illusion_of(const checker_t *checker, const ux_scope_t *scope,
                               const ux_table_t *table)
{
    const ux_prediction_t *prediction = &checker->prediction;
    if (ux_is_device_memory(table->query.mem) &&
        ux_overlooked_memory(prediction->endpoint, &table->query)) {
        return "the tables do not show what happens when UCX takes GPU memory for host memory";
    }
    ux_table_t part = *table;
    while (part.range_count > 0 && part.ranges->max < scope->min) {
        part.ranges++;
        part.range_count--;
    }
    while (part.range_count > 0 && part.ranges[part.range_count - 1].min > scope->max) {
        part.range_count--;
    }
    if (ux_overruled_table(checker->scratch, checker->subject.scenario, &part, 0) != NULL) {
        return "the tables do not show the peer's real choice in a rendezvous";
    }
    return ux_spanning_hazard(checker->scratch, checker->subject.scenario, prediction) != NULL
               ? "the tables do not show that a transfer fails where it spans VMM allocations"
               : NULL;
}

static void note_illusions(const checker_t *checker, const ux_tables_t *tables,
                           ux_rule_result_t *result)
{
    const ux_scope_t *scope = &result->rule->scope;
    UX_FOR_EACH (table, tables->tables, tables->table_count) {
        if (result->remark == NULL && result->outcome == UX_RULE_PASSED &&
            ux_scope_fit(checker->scratch, scope, &checker->subject, table) != UX_FIT_OUTSIDE) {
            result->remark = illusion_of(checker, scope, table);
        }
    }
}

static void note_caveats(const checker_t *checker, ux_rule_result_t *result)
{
    const ux_subject_t *subject = &checker->subject;
    ux_strings_t caveats = (checker->origin->repeats ? ux_quick_caveats : ux_caveats)(
        checker->scratch, subject->scenario, &checker->prediction);
    note_absent_devices(checker, &caveats);
    for (size_t i = 0; i < subject->tables.table_count; i++) {
        ux_strings_add(
            checker->scratch, &caveats,
            ux_overruled_table(checker->scratch, subject->scenario, &subject->tables.tables[i], 0));
    }
    note_illusions(checker, &subject->tables, result);
    for (size_t i = 0; i < caveats.count; i++) {
        if (caveats.items[i] != NULL) {
            ux_warnings_add(&checker->results->warnings, caveats.items[i]);
        }
    }
}

static void start_series(checker_t *checker)
{
    const ux_plan_t *plan = checker->results->plan;
    const ux_plan_case_t *next = checker->origin + 1;
    ux_arena_t *arena = checker->series.arena;
    ux_arena_reset(arena);
    checker->series = (series_t){.arena = arena};
    if (next < plan->cases + plan->case_count && next->repeats &&
        ux_check_build(checker->results) == NULL) {
        checker->series.classes = ux_pair_classes_new(arena, &checker->origin->scenario);
    }
}

/* An exception can tell apart GPUs that UCX cannot. */
static ux_sketch_t precedent_key(const checker_t *checker, const ux_prediction_t *prediction)
{
    const ux_scenario_t *scenario = &checker->origin->scenario;
    const ux_policy_rule_t *rule = checker->origin->rule;
    ux_sketch_t key = {.arena = checker->scratch};
    ux_sketch_number(&key, ux_pair_class(checker->series.classes, scenario, prediction));
    for (size_t i = 0; i < rule->exception_count; i++) {
        const ux_scope_t *scope = &rule->exceptions[i].scope;
        ux_sketch_number(
            &key, (scope->gpus == NULL || scope->gpus[scenario->local.gpu]) &&
                      (scope->remote_gpus == NULL || scope->remote_gpus[scenario->remote.gpu]));
    }
    return key;
}

/* False if the pair has none. */
static bool follow_precedent(const checker_t *checker, ux_rule_result_t *result)
{
    const ux_sketch_t key = precedent_key(checker, NULL);
    const size_t number = ux_index_find(&checker->series.keys, (const char *)key.words,
                                        key.count * sizeof(*key.words));
    if (number == SIZE_MAX) {
        return false;
    }
    const precedent_t *precedent = &checker->series.precedents[number];
    for (size_t i = 0; i < precedent->breach_count; i++) {
        add_pair(checker, &result->breaches[precedent->breaches[i]]);
    }
    result->tables += precedent->tables;
    checker->results->tables += precedent->tables;
    return true;
}

static void set_precedent(checker_t *checker, precedent_t precedent)
{
    series_t *series = &checker->series;
    const ux_sketch_t key = precedent_key(checker, &checker->prediction);
    size_t count = series->keys.count;
    ux_sketch_index(series->arena, &series->keys, &key);
    precedent.breaches = ux_copy(series->arena, precedent.breaches,
                                 precedent.breach_count * sizeof(*precedent.breaches));
    *UX_APPEND(series->arena, series->precedents, count) = precedent;
}

static ux_status_t check_case(checker_t *checker, ux_error_t *error)
{
    ux_check_results_t *results = checker->results;
    const ux_plan_case_t *item = checker->origin;
    ux_rule_result_t *result = &results->rules[item->rule - results->policy->rules];
    ux_arena_reset(checker->scratch);
    if (!item->repeats) {
        start_series(checker);
    }
    /* The first of a series has the tables of host memory too, so it stands only for itself. */
    const bool classed = item->repeats && checker->series.classes != NULL;
    if (classed && follow_precedent(checker, result)) {
        return UX_OK;
    }
    const ux_build_t *build = ux_check_build(results);
    UX_TRY(build != NULL
               ? build->ask(build, checker->scratch, &item->scenario, &checker->prediction,
                            &checker->subject, &results->warnings, error)
               : ux_subject_predict_pair(checker->series.classes, checker->scratch, &item->scenario,
                                         &checker->prediction, &checker->subject, error));
    checker->first_alike = item->repeats ? checker->first_alike : result->breach_count;
    const precedent_t precedent = judge(checker, result);
    if (classed) {
        set_precedent(checker, precedent);
    }
    if (ux_subject_is_modelled(&checker->subject) && !checker->brief) {
        note_caveats(checker, result);
    }
    return UX_OK;
}

/* A verdict is about the job as it was read, which may not be the job that runs. */
static const char *doubt_of_files(ux_arena_t *arena, const ux_spec_t *spec)
{
    ux_strings_t places = ux_spec_doubts(arena, spec).places;
    const size_t count = places.count;
    places.count = UX_MIN(count, (size_t)MOST_DOUBTS);
    return count == 0 ? NULL
                      : ux_format(arena, "but the job may differ from what was read at %s%s",
                                  ux_strings_join(arena, &places, ", "),
                                  count > places.count ? " and elsewhere" : "");
}

static ux_status_t run(ux_arena_t *arena, const ux_plan_t *plan, bool brief, bool strict,
                       ux_check_results_t *results, ux_error_t *error)
{
    checker_t checker = {.arena = arena,
                         .scratch = ux_arena_child(arena),
                         .results = results,
                         .series.arena = ux_arena_child(arena),
                         .brief = brief};
    ux_status_t status = UX_OK;
    start(arena, &plan->policy, results);
    results->plan = plan;
    ux_warnings_add_all(&results->warnings, plan->warnings.texts);
    results->workload = plan->workload;
    for (size_t i = 0; i < plan->case_count && status == UX_OK &&
                       !(brief && ux_check_has_failed(results, strict));
         i++) {
        checker.origin = &plan->cases[i];
        status = check_case(&checker, error);
        ux_progress(arena, "scenarios", i + 1, plan->case_count);
    }
    ux_arena_free(checker.scratch);
    ux_arena_free(checker.series.arena);
    const char *doubt = brief ? NULL : doubt_of_files(arena, &plan->request->spec);
    for (size_t i = 0; i < plan->policy.rule_count; i++) {
        conclude(arena, &results->rules[i], plan->lacks[i], doubt);
    }
    return status;
}

ux_status_t ux_check_run(ux_arena_t *arena, const ux_plan_t *plan, ux_check_results_t *results,
                         ux_error_t *error)
{
    return run(arena, plan, false, false, results, error);
}

ux_status_t ux_check_briefly(ux_arena_t *arena, const ux_plan_t *plan, bool strict)
{
    ux_check_results_t results;
    UX_TRY(run(arena, plan, true, strict, &results, &(ux_error_t){0}));
    return ux_check_has_failed(&results, strict) ? UX_FINDING
           : results.tables > 0                  ? UX_OK
                                                 : UX_UNAVAILABLE;
}

static unsigned mask_of(ux_terms_t choices)
{
    unsigned mask = 0;
    for (size_t i = 0; i < choices.count; i++) {
        /* "all" admits a table that does not say, too. */
        mask |= choices.items[i].provenance == UX_GIVEN ? UX_BIT(choices.items[i].number) : 0;
    }
    return mask;
}

static bool is_understood(const ux_table_t *failure)
{
    return failure->query.op != UX_OP_COUNT && failure->query.mem != UX_MEM_UNKNOWN &&
           failure->peer != UX_PEER_COUNT;
}

static ux_scope_t scope_of_options(const ux_spec_t *spec)
{
    ux_scope_t scope = {.ops = ux_spec_ops(spec) != UX_ALL_OPS ? ux_spec_ops(spec) : 0,
                        .peers = mask_of(spec->peer),
                        .datatypes = mask_of(spec->datatype),
                        .mem = mask_of(spec->mem),
                        .remote_mem = mask_of(spec->remote_mem),
                        .reply_mem = mask_of(spec->reply_mem)};
    for (size_t i = 0; i < spec->flags.count; i++) {
        scope.flags |= spec->flags.items[i].number;
    }
    return scope;
}

static ux_tables_t narrow_tables(ux_arena_t *arena, const ux_spec_t *spec, const ux_subject_t *all)
{
    const ux_scope_t scope = scope_of_options(spec);
    ux_tables_t narrowed = {.ucx = all->tables.ucx, .basis = all->tables.basis};
    ux_table_t *kept = NULL;
    for (size_t i = 0; i < all->tables.table_count; i++) {
        if (ux_scope_fit(arena, &scope, all, &all->tables.tables[i]) != UX_FIT_OUTSIDE) {
            *UX_APPEND(arena, kept, narrowed.table_count) = all->tables.tables[i];
        }
    }
    narrowed.tables = kept;
    return narrowed;
}

/*
 * UCX's error gives no size, and only a part of the query. So it breaks a rule only if that is
 * about every size of such a transfer, and leaves it undecided if it might be.
 */
static void judge_failure(const checker_t *checker, const ux_table_t *failure,
                          ux_rule_result_t *result)
{
    const ux_policy_rule_t *rule = result->rule;
    const ux_scope_t *scope = &rule->scope;
    ux_table_t nearest = *failure;
    nearest.query.flags = scope->flags;
    nearest.query.datatype = scope->datatypes != 0 ? __builtin_ctz(scope->datatypes) : 0;
    const bool understood = is_understood(failure);
    const ux_offence_t gap = ux_row_offence(checker->arena, rule, failure, UX_BASIS_IMPORTED, NULL);
    const ux_fit_t fit = understood
                             ? ux_scope_fit(checker->arena, scope, &checker->subject, &nearest)
                             : UX_FIT_POSSIBLE;
    if (gap.problem == NULL || fit == UX_FIT_OUTSIDE) {
        return;
    }
    const bool any_transfer = (scope->ops | scope->peers | scope->mem | scope->remote_mem |
                               scope->reply_mem | scope->any_mem) == 0;
    if ((understood ? fit == UX_FIT_INSIDE : any_transfer) && scope->min <= 1 &&
        scope->max == UX_SIZE_INF && (scope->flags | scope->datatypes) == 0 &&
        rule->exception_count == 0 && checker->results->workload == NULL) {
        ux_violation_t violation = {rule, failure, .max = UX_SIZE_INF, .offence = gap};
        violation.offence.problem = "has no protocol at some size, as UCX logged";
        add_violation(checker, &violation, result);
        result->tables++;
        checker->results->tables++;
    } else if (result->outcome != UX_RULE_BROKEN) {
        result->outcome = UX_RULE_UNDECIDED;
        result->remark = ux_format(
            checker->arena, "UCX logged an error that may be in its scope: %s", failure->title);
    }
}

/* Without a way to the peer, no transfer has a protocol. */
static ux_tables_t failures_of(ux_arena_t *arena, const ux_log_t *log)
{
    ux_tables_t failures = ux_log_failures(arena, log);
    ux_table_t *tables = (ux_table_t *)failures.tables;
    for (size_t i = 0; i < log->note_count; i++) {
        if (log->notes[i].kind == UX_NOTE_NO_TRANSPORT) {
            *UX_APPEND(arena, tables, failures.table_count) =
                (ux_table_t){{.op = UX_OP_COUNT}, UX_PEER_COUNT, -1, .title = log->notes[i].text};
        }
    }
    failures.tables = tables;
    return failures;
}

/* Whether a table is left out only for what its heading does not say, and would break the rule. */
static bool may_offend(ux_arena_t *arena, const ux_spec_t *spec, const ux_policy_rule_t *rule,
                       const ux_subject_t *one)
{
    const ux_table_t *table = one->tables.tables;
    const ux_scope_t options = scope_of_options(spec), loose = ux_scope_loosened(&options, table);
    ux_policy_rule_t widened = *rule;
    ux_judgement_t judgement = {0};
    widened.scope = ux_scope_loosened(&rule->scope, table);
    if ((table->title != NULL && ux_title_is_internal(table->title)) ||
        ux_scope_fit(arena, &loose, one, table) == UX_FIT_OUTSIDE ||
        (ux_scope_fit(arena, &options, one, table) != UX_FIT_OUTSIDE &&
         ux_scope_fit(arena, &rule->scope, one, table) != UX_FIT_OUTSIDE)) {
        return false;
    }
    ux_rule_judge(arena, &widened, one, &judgement);
    return judgement.counts[rule->severity] > 0 || judgement.undecided;
}

static const char *doubt_of(ux_arena_t *arena, const ux_check_request_t *request,
                            const ux_policy_rule_t *rule, const ux_tables_t *tables)
{
    ux_subject_t one = {.tables = *tables};
    one.tables.table_count = 1;
    bool torn = false;
    for (size_t i = 0; i < tables->table_count; i++) {
        torn |= tables->tables[i].partial;
        one.tables.tables = &tables->tables[i];
        if (may_offend(arena, &request->spec, rule, &one)) {
            return "a table that may break it does not say enough to tell whether it is in scope";
        }
    }
    for (ux_problem_kind_t kind = 0; request->log != NULL && kind < UX_PROBLEM_KIND_COUNT; kind++) {
        torn |= request->log->problem_totals[kind] > 0;
    }
    const unsigned peers = scope_of_options(&request->spec).peers;
    const char *unseen =
        request->log != NULL ? ux_doubt_of_summaries(arena, request->log, rule, peers) : NULL;
    if (unseen != NULL) {
        return unseen;
    }
    /* Where one table is torn, others may be lost altogether. */
    return torn ? "some lines of the log's tables could not be read" : NULL;
}

void ux_check_tables(ux_arena_t *arena, const ux_check_request_t *request,
                     const ux_tables_t *tables, ux_check_results_t *results)
{
    static const ux_stored_job_t unknown;
    const ux_stored_job_t *job = request->job != NULL ? request->job : &unknown;
    const ux_policy_t *policy = request->policy;
    const ux_policy_t narrowed = ux_policy_narrowed(arena, request);
    const ux_subject_t all = {job->scenario, .tables = *tables};
    const ux_tables_t failures =
        request->log != NULL ? failures_of(arena, request->log) : (ux_tables_t){0};
    checker_t checker = {
        arena, arena, results,
        .subject = {job->scenario, .tables = narrow_tables(arena, &request->spec, &all)}};
    start(arena, ux_copy(arena, &narrowed, sizeof(narrowed)), results);
    if (job->prediction != NULL) {
        checker.prediction = *job->prediction;
        results->predicted =
            narrow_tables(arena, &request->spec,
                          &(ux_subject_t){job->scenario, .tables = job->prediction->tables});
    }
    results->workload = request->workload;
    /* Options can rule out only an error that says enough, and its flags are never read. */
    ux_spec_t unflagged = request->spec;
    unflagged.flags = unflagged.datatype = (ux_terms_t){0};
    for (size_t i = 0; i < policy->rule_count; i++) {
        ux_judgement_t unnarrowed = {0};
        ux_policy_rule_t whole = policy->rules[i];
        whole.scope.machines = narrowed.rules[i].scope.machines;
        ux_rule_judge(arena, &whole, &all, &unnarrowed);
        judge(&checker, &results->rules[i]);
        for (size_t at = 0; at < failures.table_count; at++) {
            const ux_subject_t one = {.tables = {.tables = &failures.tables[at], .table_count = 1}};
            if (!is_understood(one.tables.tables) ||
                narrow_tables(arena, &unflagged, &one).table_count > 0) {
                judge_failure(&checker, one.tables.tables, &results->rules[i]);
            }
        }
        note_illusions(&checker, &results->predicted, &results->rules[i]);
        if (results->rules[i].remark == NULL && results->rules[i].outcome == UX_RULE_PASSED) {
            results->rules[i].remark = doubt_of(arena, request, &narrowed.rules[i], tables);
        }
        conclude(arena, &results->rules[i],
                 unnarrowed.tables_judged == 0 ? "none of the tables is in its scope" : NULL,
                 doubt_of_files(arena, &job->spec));
    }
}

ux_status_t ux_check_status(const ux_check_results_t *results, bool strict)
{
    bool unmatched = false;
    bool undecided = strict && (results->tables == 0 || results->pivots.count > 0);
    for (size_t i = 0; i < results->policy->rule_count; i++) {
        unmatched |= results->rules[i].outcome == UX_RULE_UNMATCHED;
        undecided |= strict && ux_rule_holds_in_part(&results->rules[i]);
        undecided |=
            results->rules[i].outcome == UX_RULE_UNDECIDED &&
            (results->tables == 0 || results->rules[i].rule->severity >=
                                         (strict ? UX_SEVERITY_WARNING : UX_SEVERITY_ERROR));
    }
    if (ux_check_has_failed(results, strict) || (strict && unmatched)) {
        return UX_FINDING;
    }
    return undecided || (unmatched && results->tables == 0) ? UX_UNAVAILABLE : UX_OK;
}
