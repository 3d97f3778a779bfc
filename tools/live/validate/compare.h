/* Holds the prediction for a scenario against what real UCX did. There is no tolerance. */
#ifndef UX_LIVE_VALIDATE_COMPARE_H
#define UX_LIVE_VALIDATE_COMPARE_H

#include "engine/base/strings.h"
#include "engine/lanes/delivery.h"
#include "tools/live/run/live.h"

typedef enum ux_mismatch_kind {
    UX_MISMATCH_VERDICT, /* whether UCX starts and connects at all, or why not */
    UX_MISMATCH_TITLE,
    UX_MISMATCH_ROWS,
    UX_MISMATCH_COPY /* GPU memory was copied under progress, in a range without that trait */
} ux_mismatch_kind_t;

/* Ends with NULL. */
extern const char *const ux_mismatch_kind_names[];

typedef struct ux_mismatch {
    ux_mismatch_kind_t kind;
    bool on_remote;
    size_t query;                           /* its position in the scenario */
    const ux_table_t *predicted, *live;     /* NULL for a verdict */
    const char *predicted_text, *live_text; /* what differs, unless it is the rows */
} ux_mismatch_t;

typedef struct ux_comparison {
    ux_mismatch_t *mismatches; /* at most one for each table */
    size_t mismatch_count;
    const ux_table_t **equal; /* the predicted tables, of both sides, that UCX confirmed */
    size_t equal_count;
    size_t tables_compared;
    size_t transfers;        /* whose data arrived intact */
    size_t withheld;         /* tables whose transfers would crash UCX, and were not made */
    size_t copies_confirmed; /* transfers that copied under progress, as predicted */
    const char *refusal;     /* the predicted verdict, if UCX refused too; else NULL */
    const char *failure;     /* how UCX crashed, hung or failed a transfer; else NULL */
    const char *foreseen;    /* the hazards that were predicted, if it failed; else NULL */
    ux_delivery_t
        delivery; /* UX_LOST if UCX failed to connect as predicted, UX_RACES if it might */
} ux_comparison_t;

/* What is expected of the two processes together. */
typedef struct ux_expectation {
    ux_live_outcome_t outcome; /* OK, REFUSED or UNREACHABLE */
    const char *verdict;
    bool fails_to_pin; /* a hazard says that an adapter cannot register some of the memory */
    bool fails_late;   /* a transfer may then find the peer unreachable */
    bool strays;       /* some lane's packets go astray */
    ux_fate_t wireup;  /* and whether wireup's do, given the ids that the workers drew */
    ux_tables_t local, remote;
    ux_strings_t hazards; /* of both sides' operations */
} ux_expectation_t;

/* Fails only if the scenario is outside the model. */
ux_status_t ux_expect(ux_arena_t *arena, const ux_scenario_t *scenario, ux_expectation_t *expected,
                      ux_error_t *error);

ux_comparison_t ux_compare(ux_arena_t *arena, const ux_expectation_t *expected,
                           const ux_live_result_t *live);

/* The UX_TRAIT_* of the copies that a real transfer made under progress. */
unsigned ux_observed_copies(const ux_live_transfer_t *transfer);

/* Whether the table has a row with the same bounds, mark, description, lanes and protocol. */
bool ux_table_has_row(const ux_table_t *table, const ux_range_t *row);

/* Whether UCX says that it could not register memory, as a hazard foretold. */
bool ux_failed_to_pin(const ux_expectation_t *expected, const ux_live_result_t *live);

#endif
