/* The scenarios that a policy asks about, once a spec has narrowed it. */
#ifndef UX_CHECKS_PLAN_H
#define UX_CHECKS_PLAN_H

#include "policies/checks/policy.h"
#include "policies/predict.h"
#include "policies/workload/workload.h"

enum {
    UX_PLAN_MAX_CASES = 200000
};

/* One scenario for one rule. All of its tables are in the rule's scope. */
typedef struct ux_plan_case {
    const ux_policy_rule_t *rule;
    ux_scenario_t scenario;
    const ux_part_t *part; /* of the workload; NULL without one */
    bool repeats;          /* it is the case before it, on another pair of GPUs */
    const ux_spec_t *spec; /* gives the scenario, but for its tables and its pair of GPUs */
} ux_plan_case_t;

/* The job that stored tables came from. */
typedef struct ux_stored_job {
    ux_spec_t spec;
    const ux_scenario_t *scenario; /* this and the next are NULL unless it still gives the tables */
    const ux_prediction_t *prediction;
} ux_stored_job_t;

/* A policy, and what narrows it. */
typedef struct ux_check_request {
    const ux_policy_t *policy;
    ux_spec_t spec;
    ux_size_range_t sizes;
    bool all_gpus;
    const ux_workload_t *workload; /* may be NULL */
    const struct ux_log *log;      /* that tables at hand came from; may be NULL */
    const ux_stored_job_t *job;    /* likewise */
    const struct ux_build *build; /* the real one that the spec names, once it is open; else NULL */
} ux_check_request_t;

typedef struct ux_plan {
    ux_policy_t policy;
    const ux_workload_t *workload; /* may be NULL */
    ux_plan_case_t *cases;         /* rule by rule */
    size_t case_count;
    const char **lacks;     /* for each rule: what a machine or caller lacked for it; else NULL */
    ux_warnings_t warnings; /* about the inputs, even if the plan could not be made */
    const ux_check_request_t *request;
} ux_plan_t;

/* A copy of the policy for the request's sizes and GPUs. */
ux_policy_t ux_policy_narrowed(ux_arena_t *arena, const ux_check_request_t *request);

/*
 * Every value that the spec states is gone through, and so is every value that a rule lists for a
 * field that the spec leaves open. The rest takes the usual values: peers on this node and another,
 * the usual operations, host and GPU memory.
 */
ux_status_t ux_plan_make(ux_arena_t *arena, const ux_check_request_t *request, ux_plan_t *plan,
                         ux_error_t *error);

#endif
