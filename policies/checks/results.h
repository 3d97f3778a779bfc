/* What a policy finds over all of its scenarios, or in tables that are at hand. */
#ifndef UX_CHECKS_RESULTS_H
#define UX_CHECKS_RESULTS_H

#include "policies/checks/plan.h"
#include "policies/checks/reason.h"
#include "policies/spec/breadth.h"

/* A violation, once for all the pairs of GPUs that have it. Its table has no rows. */
typedef struct ux_breach {
    ux_violation_t violation;
    const ux_plan_case_t *origin; /* the first case that has it; NULL for tables at hand */
    ux_peer_t peer;
    const char *ucx;
    ux_basis_t basis;
    bool refused;                 /* UCX would not start or connect */
    ux_violation_reason_t reason; /* no text for tables at hand */
    ux_gpu_pair_t *pairs;         /* none for host memory */
    size_t pair_count;
    ux_weight_t weight;
    bool counts; /* no exception covers it, and a workload, if there is one, meets it */
} ux_breach_t;

typedef enum ux_rule_outcome {
    UX_RULE_PASSED,
    UX_RULE_BROKEN,
    UX_RULE_UNMATCHED, /* no table could be held against it */
    UX_RULE_EXCLUDED,  /* the command line narrowed it away */
    UX_RULE_UNDECIDED  /* nothing is seen to break it, but what a log leaves unsaid may */
} ux_rule_outcome_t;

/* Ends with NULL. */
extern const char *const ux_rule_outcome_names[];

typedef struct ux_rule_result {
    const ux_policy_rule_t *rule;
    ux_rule_outcome_t outcome;
    const char *remark; /* why it matched no table, or what could not be judged; may be NULL */
    size_t tables;
    ux_breach_t *breaches;
    size_t breach_count;
} ux_rule_result_t;

/* It holds as far as the tables show, but they do not show all that it asks. */
static inline bool ux_rule_holds_in_part(const ux_rule_result_t *result)
{
    return result->outcome == UX_RULE_PASSED && result->remark != NULL &&
           result->rule->severity > UX_SEVERITY_NOTE;
}

typedef struct ux_check_results {
    const ux_policy_t *policy;
    const ux_plan_t *plan;         /* NULL for tables at hand */
    const ux_workload_t *workload; /* may be NULL */
    ux_rule_result_t *rules;       /* one for each of the policy's */
    size_t counts[UX_SEVERITY_COUNT];
    size_t tables;
    ux_tables_t predicted;  /* of a stored job: those that the options leave */
    ux_basis_t basis;       /* the weakest */
    ux_warnings_t warnings; /* about the inputs and the predictions */
    ux_strings_t pivots;    /* see ux_find_pivots */
} ux_check_results_t;

/* The real build that was judged; NULL for any other tables. */
static inline const ux_build_t *ux_check_build(const ux_check_results_t *results)
{
    return results->plan != NULL ? results->plan->request->build : NULL;
}

static inline bool ux_check_has_failed(const ux_check_results_t *results, bool strict)
{
    return results->counts[UX_SEVERITY_ERROR] > 0 ||
           (strict && results->counts[UX_SEVERITY_WARNING] > 0);
}

/* The results keep pointers into the plan. */
ux_status_t ux_check_run(ux_arena_t *arena, const ux_plan_t *plan, ux_check_results_t *results,
                         ux_error_t *error);

/* Only whether a rule is broken: UX_FINDING, UX_OK, or another status if nothing was judged. */
ux_status_t ux_check_briefly(ux_arena_t *arena, const ux_plan_t *plan, bool strict);

/* For tables from a log or a store. Only the peer and the fields of a query narrow them. */
void ux_check_tables(ux_arena_t *arena, const ux_check_request_t *request,
                     const ux_tables_t *tables, ux_check_results_t *results);

/*
 * UX_FINDING for an error; UX_UNAVAILABLE if an error's rule is undecided, or if a rule matched no
 * table and none matched any. With `strict`, a warning counts as an error, and so does any
 * unmatched rule; and it is UX_UNAVAILABLE if nothing was checked, a rule holds only in part, or
 * there are pivots.
 */
ux_status_t ux_check_status(const ux_check_results_t *results, bool strict);

#endif
