#include "policies/checks/judge.h"

#include "engine/selection/selection.h"

#include <math.h>

const char *const ux_severity_names[] = {"note", "warning", "error", NULL};

typedef struct hearing {
    ux_arena_t *arena;
    const ux_policy_rule_t *rule;
    const ux_subject_t *subject;
    const ux_table_t *table;
    ux_judgement_t *judgement;
    bool decided; /* for some size of this table */
} hearing_t;

ux_status_t ux_subject_predict(ux_arena_t *arena, const ux_scenario_t *scenario,
                               ux_prediction_t *prediction, ux_subject_t *subject,
                               ux_error_t *error)
{
    return ux_subject_predict_pair(NULL, arena, scenario, prediction, subject, error);
}

ux_status_t ux_subject_predict_pair(ux_pair_classes_t *classes, ux_arena_t *arena,
                                    const ux_scenario_t *scenario, ux_prediction_t *prediction,
                                    ux_subject_t *subject, ux_error_t *error)
{
    ux_error_t verdict;
    const ux_status_t status = ux_pair_predict(classes, arena, scenario, prediction, &verdict);
    *subject = (ux_subject_t){.scenario = scenario, .tables = prediction->tables};
    if (status != UX_FINDING) {
        return status == UX_OK ? UX_OK : ux_fail(error, status, "%s", verdict.message);
    }
    *subject = ux_subject_refused(arena, scenario, prediction->tables, verdict.message);
    return UX_OK;
}

ux_subject_t ux_subject_refused(ux_arena_t *arena, const ux_scenario_t *scenario,
                                ux_tables_t tables, const char *verdict)
{
    tables.tables = ux_empty_tables(arena, scenario);
    tables.table_count = scenario->query_count;
    return (ux_subject_t){
        .scenario = scenario, .tables = tables, .refusal = ux_strdup(arena, verdict)};
}

bool ux_subject_is_modelled(const ux_subject_t *subject)
{
    bool all = subject->refusal == NULL;
    for (size_t i = 0; i < subject->tables.table_count && subject->tables.basis == UX_BASIS_LIVE;
         i++) {
        all &= subject->tables.tables[i].selection != NULL;
    }
    return all;
}

/* Records the violation, split wherever one of the exceptions from `first` on covers a part. */
static void record(const hearing_t *hearing, ux_violation_t violation, size_t first)
{
    const ux_policy_rule_t *rule = hearing->rule;
    ux_judgement_t *judgement = hearing->judgement;
    const uint64_t last = violation.max;
    for (size_t i = first; i < rule->exception_count; i++) {
        const ux_scope_t *scope = &rule->exceptions[i].scope;
        if (scope->min > last || scope->max < violation.min ||
            ux_scope_fit(hearing->arena, scope, hearing->subject, hearing->table) !=
                UX_FIT_INSIDE) {
            continue;
        }
        if (violation.min < scope->min) {
            violation.max = scope->min - 1;
            record(hearing, violation, i + 1);
            violation.min = scope->min;
        }
        ux_violation_t *excused =
            UX_APPEND(hearing->arena, judgement->violations, judgement->violation_count);
        *excused = violation;
        excused->max = UX_MIN(last, scope->max);
        excused->excuse = rule->exceptions[i].reason;
        if (excused->max == last) {
            return;
        }
        violation.min = scope->max + 1;
        violation.max = last;
    }
    *UX_APPEND(hearing->arena, judgement->violations, judgement->violation_count) = violation;
    judgement->counts[rule->severity]++;
}

/* Such a table looks clean, but UCX would send the buffer as if the CPU could read it. */
static bool only_seems_zero_copy(const hearing_t *hearing)
{
    const ux_table_t *table = hearing->table;
    return table->selection != NULL && (hearing->rule->required.traits & UX_TRAIT_ZERO_COPY) &&
           ux_overlooked_memory(table->selection->endpoint, &table->query) != 0;
}

/* The largest size that a row required to be zero-copy can move. A message may map either buffer.
 */
static uint64_t most_mapped(const hearing_t *hearing, const ux_range_t *row)
{
    const ux_scenario_t *scenario = hearing->subject->scenario;
    const ux_query_t *query = &hearing->table->query;
    if (row == NULL || !ux_row_lanes_use(&row->lanes, "cuda_ipc") || scenario == NULL ||
        scenario->peer == UX_PEER_SELF || !(hearing->rule->required.traits & UX_TRAIT_ZERO_COPY)) {
        return UX_SIZE_INF;
    }
    const uint64_t own = ux_op_has_remote_key(query->op)
                             ? 0
                             : ux_allocation_piece(scenario->local.allocation, query->mem);
    return UX_MAX(own, ux_allocation_piece(scenario->remote.allocation, ux_query_peer_mem(query)));
}

/* Whether exceptions cover all of these sizes, so that nothing in them could break the rule. */
static bool is_excused(const hearing_t *hearing, uint64_t min, uint64_t max)
{
    ux_judgement_t trial = {0};
    hearing_t rehearsal = *hearing;
    rehearsal.judgement = &trial;
    record(&rehearsal, (ux_violation_t){.min = min, .max = max}, 0);
    return trial.counts[hearing->rule->severity] == 0;
}

static void judge_row(hearing_t *hearing, const ux_range_t *row, uint64_t min, uint64_t max)
{
    const ux_subject_t *subject = hearing->subject;
    if (min > max) {
        return;
    }
    ux_offence_t offence =
        ux_row_offence(hearing->arena, hearing->rule, hearing->table, subject->tables.basis, row);
    if (subject->refusal != NULL && !hearing->rule->required.gap) {
        offence.problem = "cannot be sent: UCX would not start or connect";
    } else if (offence.problem == NULL && row != NULL && only_seems_zero_copy(hearing)) {
        offence = (ux_offence_t){"is taken for host memory", .aspect = UX_ASPECT_DETECTION};
    } else if (offence.problem == NULL && max > most_mapped(hearing, row)) {
        offence = (ux_offence_t){"fails over cuda_ipc", .aspect = UX_ASPECT_PIECES};
        min = UX_MAX(min, most_mapped(hearing, row) + 1);
    }
    if (offence.problem != NULL) {
        record(hearing, (ux_violation_t){hearing->rule, hearing->table, row, min, max, offence, 0},
               0);
    } else if (offence.undecided && !is_excused(hearing, min, max)) {
        hearing->judgement->undecided = true;
        return;
    } else if (offence.unknown != NULL) {
        hearing->judgement->unknown = offence.unknown;
        return;
    }
    hearing->decided = true;
}

static void judge_sizes(hearing_t *hearing, uint64_t min, uint64_t max)
{
    const ux_table_t *table = hearing->table;
    min = UX_MAX(min, hearing->rule->scope.min);
    max = UX_MIN(max, hearing->rule->scope.max);
    ux_size_range_t *gap = UX_NEW_ARRAY(hearing->arena, ux_size_range_t, table->range_count + 1);
    const ux_size_range_t *end = gap + ux_table_gaps(table, gap);
    for (size_t i = 0; i <= table->range_count; i++) {
        const ux_range_t *row = i < table->range_count ? &table->ranges[i] : NULL;
        if (gap < end && (row == NULL || gap->min < row->min)) {
            judge_row(hearing, NULL, UX_MAX(min, gap->min), UX_MIN(max, gap->max));
            gap++;
        }
        if (row != NULL) {
            judge_row(hearing, row, UX_MAX(min, row->min), UX_MIN(max, row->max));
        }
    }
}

void ux_rule_judge(ux_arena_t *arena, const ux_policy_rule_t *rule, const ux_subject_t *subject,
                   ux_judgement_t *judgement)
{
    for (size_t i = 0; i < subject->tables.table_count; i++) {
        const ux_table_t *table = &subject->tables.tables[i];
        hearing_t hearing = {arena, rule, subject, table, judgement, false};
        if (ux_scope_fit(arena, &rule->scope, subject, table) == UX_FIT_OUTSIDE) {
            continue;
        }
        /* An atomic has no other sizes, so its table lacks nothing there. */
        if (ux_op_is_atomic(table->query.op)) {
            judge_sizes(&hearing, sizeof(uint32_t), sizeof(uint32_t));
            judge_sizes(&hearing, sizeof(uint64_t), sizeof(uint64_t));
        } else {
            judge_sizes(&hearing, 0, UX_SIZE_INF);
        }
        judgement->tables_judged += hearing.decided;
        if (table->partial) {
            judgement->unknown = "the rows that were lost";
        }
    }
}

ux_judgement_t ux_policy_judge(ux_arena_t *arena, const ux_policy_t *policy,
                               const ux_subject_t *subject)
{
    ux_judgement_t judgement = {0};
    for (size_t i = 0; i < policy->rule_count; i++) {
        ux_rule_judge(arena, &policy->rules[i], subject, &judgement);
    }
    return judgement;
}

double ux_violation_extent(const ux_violation_t *violation)
{
    const double width = (double)(violation->max - violation->min) + 1;
    return violation->excuse != NULL ? 0 : log1p(width / ((double)violation->min + 1)) / M_LN2;
}
