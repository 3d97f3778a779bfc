/* A run: the tables that one command gave, with all that is known of where they came from. */
#ifndef UX_POLICIES_RUN_H
#define UX_POLICIES_RUN_H

#include "engine/base/arena.h"
#include "engine/base/strings.h"
#include "engine/table/table.h"

typedef struct ux_run_machine {
    const char *name;     /* NULL when the run has no such machine */
    const char *document; /* the text of its machine file; may be NULL */
} ux_run_machine_t;

/* One line of the question's description, such as "err_mode" and "peer". */
typedef struct ux_run_detail {
    const char *name;
    const char *value;
} ux_run_detail_t;

/* A run has a detail of this name for each warning that came with its tables. */
#define UX_WARNING_DETAIL "warning"

/* The start of the names of the details that hold what a log said besides its tables. */
#define UX_LOG_DETAIL "log_"

typedef struct ux_run_settings {
    const ux_assignment_t *items;
    size_t count;
} ux_run_settings_t;

/* The outcome of holding predictions against an oracle. */
typedef struct ux_run_validation {
    const char *oracle; /* "host", "mock-uct", "cuda-double", "log"; NULL if nothing was compared */
    uint64_t tables_compared;
    uint64_t mismatches;
    const char *report; /* the mismatches, as text; may be NULL */
} ux_run_validation_t;

/* The time of one operation on real UCX. Unlike a table's estimates, it was measured. */
typedef struct ux_run_measurement {
    const char *stage; /* which part of the job took it: "search", "confirmation" */
    ux_op_t op;
    ux_mem_type_t mem;
    uint64_t size;
    const char *protocol; /* may be NULL */
    const char *settings; /* the NAME=VALUE words that forced it; "" for UCX's own choice */
    uint64_t samples;
    double seconds;
    double low, high; /* the confidence interval of `seconds` */
} ux_run_measurement_t;

/*
 * Where the source of a table does not give its operation, datatype, memory type or peer, that
 * field holds its enumeration's _COUNT value. The release, tables.ucx, may be NULL too.
 */
typedef struct ux_run {
    const char *name;
    unsigned revision;   /* from 1; set by the store */
    const char *created; /* UTC, ISO 8601; set by the store */
    const char *command; /* "select", "validate", "import" */
    const char *spec;    /* what was asked, as a JSON document; NULL if the run does not say */
    ux_run_machine_t machine, remote_machine;
    ux_run_settings_t settings, remote_settings;
    const ux_run_detail_t *details; /* their order is kept */
    size_t detail_count;
    ux_tables_t tables;
    ux_run_validation_t validation;
    const ux_run_measurement_t *measurements; /* their order is kept */
    size_t measurement_count;
} ux_run_t;

/* Fills in the machines' names, the settings and the details. */
void ux_run_summarise(ux_arena_t *arena, const ux_scenario_t *scenario, ux_run_t *run);

const char *ux_run_detail(const ux_run_t *run, const char *name, const char *fallback);

/* Only for a run whose details came from these functions. */
void ux_run_add_detail(ux_arena_t *arena, ux_run_t *run, const char *name, const char *value);

/* Its details named UX_WARNING_DETAIL. */
ux_strings_t ux_run_warnings(ux_arena_t *arena, const ux_run_t *run);

#endif
