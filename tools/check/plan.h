/* The scenarios that a policy asks about, once the command line has narrowed it. */
#ifndef UX_TOOLS_CHECK_PLAN_H
#define UX_TOOLS_CHECK_PLAN_H

#include "policies/checks/policy.h"
#include "tools/scenario/build.h"
#include "tools/workload/workload.h"

enum {
    UX_PLAN_MAX_CASES = 200000
};

/* One scenario for one rule. All of its tables are in the rule's scope. */
typedef struct ux_plan_case {
    const ux_policy_rule_t *rule;
    ux_scenario_t scenario;
    const ux_part_t *part; /* of the workload; NULL without one */
    bool repeats;          /* it is the case before it, on another pair of GPUs */
} ux_plan_case_t;

typedef struct ux_plan {
    ux_policy_t policy;
    const ux_workload_t *workload; /* may be NULL */
    ux_plan_case_t *cases;         /* rule by rule */
    size_t case_count;
    const char **lacks; /* for each rule: what a machine or caller lacked for it; else NULL */
} ux_plan_t;

/* --size and --all-gpus. */
extern const ux_option_t ux_plan_options[];

/* A copy of the policy with those two options applied. */
ux_status_t ux_policy_narrow(ux_arena_t *arena, const ux_policy_t *policy,
                             const ux_arguments_t *arguments, ux_policy_t *narrowed,
                             ux_error_t *error);

/*
 * What the arguments fix stays fixed, what a rule lists is gone through, and the rest takes the
 * usual values: peers on this node and another, the usual operations, host and GPU memory.
 * --machine, --ucx and --peer may be lists.
 */
ux_status_t ux_plan_make(ux_arena_t *arena, const ux_policy_t *policy,
                         const ux_arguments_t *arguments, ux_plan_t *plan, ux_error_t *error);

/* The same, with what the caller knows better than the defaults, and one machine and peer. */
ux_status_t ux_plan_make_in(ux_arena_t *arena, const ux_scenario_context_t *context,
                            const ux_policy_t *policy, const ux_arguments_t *arguments,
                            ux_plan_t *plan, ux_error_t *error);

#endif
