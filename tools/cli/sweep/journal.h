/* A sweep's record in the store: a revision for each round, all marked with one fingerprint. */
#ifndef UX_CLI_SWEEP_JOURNAL_H
#define UX_CLI_SWEEP_JOURNAL_H

#include "tools/cli/options/arguments.h"
#include "tools/lib/sweep/sweep.h"

typedef struct ux_journal ux_journal_t;

/*
 * With --save, opens the store and takes in what it holds of this sweep. A whole sweep first
 * copies in the stores that its shards left beside that one. Without --save, there is no journal.
 */
ux_status_t ux_journal_open(ux_sweep_t *sweep, const ux_arguments_t *arguments,
                            ux_journal_t **journal_p, ux_error_t *error);

/* Saves whole chunks, in one transaction. */
ux_status_t ux_journal_write(ux_journal_t *journal, const ux_sweep_result_t *results, size_t count,
                             ux_error_t *error);

/* Takes NULL too. */
void ux_journal_close(ux_journal_t *journal);

/*
 * fingerprint.c: a digest of all that decides the results, the contents of files included. Release
 * 0.1.0 took the arguments as they were typed in place of the spec, and its sweeps still resume.
 */
const char *ux_sweep_fingerprint(const ux_sweep_t *sweep, const ux_arguments_t *arguments,
                                 bool as_first_released);

#endif
