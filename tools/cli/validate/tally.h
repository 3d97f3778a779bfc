/* The sum of the verdicts, and the report of a validation. */
#ifndef UX_CLI_VALIDATE_TALLY_H
#define UX_CLI_VALIDATE_TALLY_H

#include "tools/cli/command.h"
#include "tools/live/validate/coverage.h"

/* What the predictions are held against. */
typedef struct ux_witness {
    const char *oracle;      /* "host", "mock-uct", "cuda-double", "log" */
    const char *description; /* "mock UCT, not hardware" */
    const char *ucx;         /* its own version; NULL if a log does not say */
    const ux_release_t *profile;
} ux_witness_t;

typedef struct ux_tally {
    const ux_call_t *call;
    ux_witness_t witness;
    bool numbered; /* one of many scenarios */
    uint64_t scenarios, mismatched, refused, failed, not_run;
    uint64_t warned, foreseen;   /* those with a predicted hazard; and of those, the failed */
    uint64_t cut_off, raced;     /* wireup went astray as predicted; a race decided that */
    uint64_t unhooked, inferred; /* those in which a process lost its hooks; those unrecorded */
    uint64_t tables_compared, tables_equal, mismatches, transfers, copies_confirmed, withheld;
    ux_coverage_t coverage;
    ux_strings_t report;   /* the mismatches, as text */
    json_object *document; /* printed under --json; a caller may add members */
} ux_tally_t;

/* Prints the heading. Follow with ux_tally_finish or ux_tally_release. */
void ux_tally_start(const ux_call_t *call, const ux_witness_t *witness, bool numbered,
                    ux_tally_t *tally);

/* Counts a verdict, and prints what went wrong in it. `shrunk`, if not NULL, is shown instead. */
void ux_tally_add(ux_tally_t *tally, uint64_t index, json_object *verdict, json_object *shrunk);

/* Prints the summary, and returns the exit status. */
ux_status_t ux_tally_finish(ux_tally_t *tally);
void ux_tally_release(ux_tally_t *tally);

#endif
