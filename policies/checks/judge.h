/* Holding tables against a policy. For tables at hand, the subject is {NULL, tables}. */
#ifndef UX_CHECKS_JUDGE_H
#define UX_CHECKS_JUDGE_H

#include "policies/checks/pattern.h"
#include "policies/checks/scope.h"
#include "policies/gpu_pairs.h"
#include "policies/warnings/warnings.h"

/* Sizes of one row, or of one gap, that break a rule. It points into the subject's tables. */
typedef struct ux_violation {
    const ux_policy_rule_t *rule;
    const ux_table_t *table;
    const ux_range_t *row; /* NULL in a gap */
    uint64_t min, max;
    ux_offence_t offence;
    const char *excuse; /* the reason of the exception that covers it; else NULL */
} ux_violation_t;

/* Zero-initialise. */
typedef struct ux_judgement {
    ux_violation_t *violations; /* the excused ones too */
    size_t violation_count;
    size_t counts[UX_SEVERITY_COUNT]; /* of those that are not excused */
    size_t tables_judged;             /* once for each rule; 0 means that nothing was checked */
    const char *unknown;              /* something that a rule asks and a table does not say */
    bool undecided; /* a row may break a rule on lanes that were cut from its text */
} ux_judgement_t;

/* As ux_predict, but UCX's refusal is no failure: it gives a subject that breaks every rule. */
ux_status_t ux_subject_predict(ux_arena_t *arena, const ux_scenario_t *scenario,
                               ux_prediction_t *prediction, ux_subject_t *subject,
                               ux_error_t *error);

/* The same, through ux_pair_predict. */
ux_status_t ux_subject_predict_pair(ux_pair_classes_t *classes, ux_arena_t *arena,
                                    const ux_scenario_t *scenario, ux_prediction_t *prediction,
                                    ux_subject_t *subject, ux_error_t *error);

/* The subject of a scenario that UCX refuses. `tables` gives only the release and the basis. */
ux_subject_t ux_subject_refused(ux_arena_t *arena, const ux_scenario_t *scenario,
                                ux_tables_t tables, const char *verdict);

/* Whether the model stands behind every one of its tables, and so can explain them. */
bool ux_subject_is_modelled(const ux_subject_t *subject);

/* A real build of UCX, which is asked in place of the model. */
typedef struct ux_build {
    const char *prefix;
    const char *oracle, *oracle_text; /* what it runs on: a name, and in words */
    /* As ux_subject_predict. Only a table that is also the prediction's has a selection. */
    ux_status_t (*ask)(const struct ux_build *build, ux_arena_t *arena,
                       const ux_scenario_t *scenario, ux_prediction_t *prediction,
                       ux_subject_t *subject, ux_warnings_t *warnings, ux_error_t *error);
    const void *data;
} ux_build_t;

/* Adds what one rule finds in those of the subject's tables that are in its scope. */
void ux_rule_judge(ux_arena_t *arena, const ux_policy_rule_t *rule, const ux_subject_t *subject,
                   ux_judgement_t *judgement);

ux_judgement_t ux_policy_judge(ux_arena_t *arena, const ux_policy_t *policy,
                               const ux_subject_t *subject);

/* How much breaks a rule, for ranking: each violation counts the doublings of size that it spans.
 */
double ux_violation_extent(const ux_violation_t *violation);

#endif
