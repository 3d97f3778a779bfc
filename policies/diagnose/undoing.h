/* The facts of a job that could be otherwise, and how to undo each. For this folder's files. */
#ifndef UX_DIAGNOSE_UNDOING_H
#define UX_DIAGNOSE_UNDOING_H

#include "policies/diagnose/culprits.h"

typedef struct ux_undoing {
    ux_culprit_t culprit;
    ux_spec_t changes;
    void (*change_query)(ux_query_t *query); /* may be NULL */
    unsigned apart;                          /* what the peer does not share, if that is the fact */
    ux_terms_t stated;                       /* the terms that say so */
} ux_undoing_t;

enum {
    UX_MOST_UNDOINGS = 64
};

/* `scenario` is that of the job. The easiest come first. */
size_t ux_list_undoings(ux_arena_t *arena, const ux_job_table_t *job_table,
                        const ux_scenario_t *scenario, ux_undoing_t **undoings_p);

/* Makes an undoing of what is apart share only some of it. */
void ux_undoing_share(ux_arena_t *arena, ux_undoing_t *undoing, unsigned shared);

#endif
