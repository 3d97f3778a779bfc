/* The changes to a job that can make UCX choose differently. */
#ifndef UX_FIX_REMEDY_H
#define UX_FIX_REMEDY_H

#include "policies/checks/plan.h"

/* Easiest first. All but the first two are a new value of one of the scenario's options. */
typedef enum ux_remedy_kind {
    UX_REMEDY_SET,
    UX_REMEDY_UNSET,
    UX_REMEDY_DEPLOYMENT, /* of how the processes are started */
    UX_REMEDY_CALLER,     /* only the application can make it */
    UX_REMEDY_RELEASE
} ux_remedy_kind_t;

/* Ends with NULL. */
extern const char *const ux_remedy_kind_names[];

typedef enum ux_force {
    UX_FORCE_FREES,   /* it removes an obstacle to UCX's own choice */
    UX_FORCE_STEERS,  /* it overrules that choice, or leaves the usual way */
    UX_FORCE_MISLEADS /* it gives UCX's cost model a false figure */
} ux_force_t;

/* The process to change. */
typedef enum ux_whom {
    UX_WHOM_BOTH,
    UX_WHOM_LOCAL,
    UX_WHOM_PEER
} ux_whom_t;

typedef struct ux_remedy {
    ux_remedy_kind_t kind;
    const char *name;    /* "UCX_TLS"; or the scenario's option, "err-mode" */
    const char *value;   /* NULL to unset, and for an option that takes none */
    const char *purpose; /* a clause for people */
    ux_force_t force;
    ux_whom_t whom;
    unsigned
        steps; /* of a change that has degrees: a bit for each thing shared or release passed */
} ux_remedy_t;

typedef struct ux_remedies {
    ux_remedy_t *items;
    size_t count;
} ux_remedies_t;

static inline bool ux_remedy_is_setting(const ux_remedy_t *remedy)
{
    return remedy->kind <= UX_REMEDY_UNSET;
}

/* Each of these adds to the list those that it lacks, plainest first. */

/* The settings that may help a scenario with a rule. */
void ux_remedies_gather(ux_arena_t *arena, const ux_scenario_t *scenario,
                        const ux_policy_rule_t *rule, ux_remedies_t *remedies);

/* The removal of a protocol that wins where another is wanted. */
void ux_remedies_of_rival(ux_arena_t *arena, const ux_scenario_t *scenario, const char *protocol,
                          ux_remedies_t *remedies);

/* Changes of deployment, application and release, and the settings that a later release brings. */
void ux_remedies_of_job(ux_arena_t *arena, const ux_plan_case_t *item, ux_remedies_t *remedies);

void ux_remedies_add(ux_arena_t *arena, ux_remedies_t *remedies, ux_remedy_t remedy);

bool ux_processes_differ_in(const ux_scenario_t *scenario, const char *variable);

enum {
    UX_FIX_MAX_CHANGES = 32
};

typedef struct ux_changes {
    const ux_remedy_t *items[UX_FIX_MAX_CHANGES];
    size_t count;
} ux_changes_t;

/* The case's scenario, changed. Fails as the command line with those options would. */
ux_status_t ux_changes_apply(ux_arena_t *arena, const ux_changes_t *changes,
                             const ux_plan_case_t *item, ux_scenario_t *scenario,
                             ux_error_t *error);

/* The plan that `check` would make of the changed job, which may have other cases. */
ux_status_t ux_changes_replan(ux_arena_t *arena, const ux_changes_t *changes, const ux_plan_t *plan,
                              ux_plan_t *changed, ux_error_t *error);

#endif
