/* A sweep's record in the store: a revision for each round, all marked with one fingerprint. */
#ifndef UX_SWEEP_JOURNAL_H
#define UX_SWEEP_JOURNAL_H

#include "tools/sweep/sweep.h"

/*
 * With --save, opens the store and takes in what it holds of this sweep. A whole sweep first
 * copies in the stores that its shards left beside that one.
 */
ux_status_t ux_journal_open(ux_sweep_t *sweep, const ux_arguments_t *arguments, ux_error_t *error);

/* Saves whole chunks, in one transaction. */
ux_status_t ux_journal_write(ux_sweep_t *sweep, const ux_sweep_result_t *results, size_t count,
                             ux_error_t *error);

void ux_journal_close(ux_sweep_t *sweep);

/* fingerprint.c: a digest of all that decides the results, the contents of files included. */
const char *ux_sweep_fingerprint(const ux_sweep_t *sweep, const ux_arguments_t *arguments);

#endif
