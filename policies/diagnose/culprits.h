/* What makes a job slow: the facts about it without which it would not be. */
#ifndef UX_DIAGNOSE_CULPRITS_H
#define UX_DIAGNOSE_CULPRITS_H

#include "policies/diagnose/scene.h"
#include "policies/fix/remedy.h"
#include "policies/spec/deployment.h"

/* One table of one job. */
typedef struct ux_job_table {
    ux_spec_t spec;
    ux_query_t query;
    bool of_peer; /* the peer's table, rather than this process's */
} ux_job_table_t;

typedef struct ux_culprit {
    const char *key;          /* the option, fact or variable */
    const char *text;         /* a clause: "the adapter cannot register GPU memory" */
    const char *advice;       /* a sentence */
    const char *probe, *sign; /* a shell command, and what in its output confirms this */
    ux_remedies_t remedies;   /* that undo it; none if no file of the job can */
    const ux_citation_t *citations;
    size_t citation_count;
    bool guessed; /* nothing that the user gave states it */
    bool of_hardware;
    bool joint;     /* to undo it helps only if the others are undone too */
    double speedup; /* by UCX's estimates for a large transfer; 0 if there is none to compare */
} ux_culprit_t;

typedef struct ux_culprits {
    ux_culprit_t *items; /* the easiest to undo first */
    size_t count;
} ux_culprits_t;

/* Whether the table maps large buffers through cuda_ipc although each is several allocations. */
bool ux_maps_pieces(const ux_scenario_t *scenario, const ux_table_t *table);

/* The key of the one culprit of a job in which no fact is at fault. */
#define UX_OWN_CHOICE "default"

/* Each is confirmed by predicting the table without it. None if the job cannot be resolved. */
ux_culprits_t ux_find_culprits(ux_arena_t *arena, const ux_job_table_t *job_table);

#endif
