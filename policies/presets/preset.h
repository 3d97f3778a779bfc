/* Presets: what a well-known caller passes to UCX, and the settings it supplies. */
#ifndef UX_PRESETS_PRESET_H
#define UX_PRESETS_PRESET_H

#include "policies/presets/condition.h"
#include "policies/warnings/warnings.h"

/* All of them must hold. */
typedef struct ux_fact_conditions {
    const ux_fact_condition_t **items;
    size_t count;
} ux_fact_conditions_t;

/* NULL if all of them hold. */
const ux_fact_condition_t *ux_first_unmet(ux_arena_t *arena, const ux_fact_conditions_t *conditions,
                                          const ux_machine_t *machine, const char *version);

typedef struct ux_preset_default {
    ux_assignment_t assignment;
    ux_fact_conditions_t when;
    bool forced; /* the caller sets it whatever the user's settings say */
} ux_preset_default_t;

/* What a caller may tell UCX about the job, as bits. */
enum {
    UX_ESTIMATE_NUM_EPS = 1 << 0,
    UX_ESTIMATE_PPN = 1 << 1,
    UX_ESTIMATE_NODE_LOCAL_ID = 1 << 2,
    UX_ALL_ESTIMATES = (1 << 3) - 1
};

/* Those of their options. Ends with NULL. */
extern const char *const ux_estimate_names[];

/* One of the caller's own functions, and a table that it uses. */
typedef struct ux_preset_call {
    const char *name;
    ux_op_t op;
    unsigned flags;
} ux_preset_call_t;

/* Zeros are the preset that supplies nothing. The user's options beat its defaults. */
typedef struct ux_preset {
    const char *name;
    const char *description;
    const char *prefix;
    const unsigned *contexts; /* the features of each UCP context that the caller creates */
    size_t context_count;
    ux_err_mode_t err_mode;
    ux_connect_t connect;
    unsigned flags[UX_OP_COUNT];   /* UX_FLAG_* that it passes to each operation */
    bool replies;                  /* its active messages carry the reply flag */
    unsigned withheld;             /* UX_ESTIMATE_* that it never passes */
    unsigned bypassed_peers;       /* a bit for each kind that it usually reaches without UCX */
    const char *caveat;            /* what the preset cannot say of its caller; may be NULL */
    const ux_preset_call_t *calls; /* none if it does not say which tables it uses */
    size_t call_count;
    ux_fact_conditions_t requires;
    const ux_preset_default_t *defaults;
    size_t default_count;
} ux_preset_t;

/*
 * For a process whose machine, release and assignments are filled in: sets the caller's prefix
 * unless there is one, and replaces the assignments with a copy that has this preset's in place of
 * any earlier preset's. Conditions see `version`, any version number, or the process's release if
 * that is NULL. UX_FINDING if the caller would refuse to start.
 */
ux_status_t ux_preset_apply(ux_arena_t *arena, const ux_preset_t *preset, const char *version,
                            ux_process_t *process, ux_warnings_t *warnings, ux_error_t *error);

/* The operation whose table serves the caller's use of this one. */
static inline ux_op_t ux_preset_op(const ux_preset_t *preset, ux_op_t op)
{
    return preset->replies && op == UX_OP_AM_SEND ? UX_OP_AM_SEND_REPLY : op;
}

/* The caller's functions that use this table. */
ux_strings_t ux_preset_call_names(ux_arena_t *arena, const ux_preset_t *preset,
                                  const ux_query_t *query);

/* The features of the first context that has all those needed; 0 if none has. */
unsigned ux_preset_context(const ux_preset_t *preset, unsigned needed);

/* The same, but in place of 0, the features of all contexts that help. */
unsigned ux_preset_features(const ux_preset_t *preset, unsigned needed);

#endif
