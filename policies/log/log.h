/* What a log holds of UCX's: its distinct tables and messages, and who printed each. */
#ifndef UX_LOG_LOG_H
#define UX_LOG_LOG_H

#include "engine/table/table.h"
#include "policies/log/bitmap.h"

typedef struct ux_log_place {
    const char *file;
    uint64_t line;
} ux_log_place_t;

/* Where a table or a message was seen. Equal ones are kept once. */
typedef struct ux_sightings {
    ux_log_place_t first;
    uint64_t times;
    ux_bitmap_t processes; /* indices into the log's */
} ux_sightings_t;

typedef struct ux_log_origin {
    ux_sightings_t seen;
    uint64_t *uses; /* each row's Count column, summed; NULL if there is none */
} ux_log_origin_t;

typedef enum ux_note_kind {
    UX_NOTE_RELEASE,  /* "1.22.0" */
    UX_NOTE_SETTINGS, /* "UCX_TLS=rc UCX_PROTO_INFO=y" */
    UX_NOTE_LANES,    /* "intra-node tag(sysv/memory cma/memory)" */
    UX_NOTE_NO_PROTOCOL,
    UX_NOTE_NO_TRANSPORT,
    UX_NOTE_KIND_COUNT
} ux_note_kind_t;

typedef struct ux_log_note {
    ux_note_kind_t kind;
    const char *text;
    ux_sightings_t seen;
} ux_log_note_t;

/* Any other error or warning of UCX's. Those that differ only in their numbers count as one. */
typedef struct ux_complaint {
    bool is_error;
    const char *text;
    ux_log_place_t place;
} ux_complaint_t;

typedef enum ux_problem_kind {
    UX_PROBLEM_TORN,   /* a line of a table that is cut, or mixed with other text */
    UX_PROBLEM_ORPHAN, /* a whole row that belongs to no table, or could belong to several */
    UX_PROBLEM_KIND_COUNT
} ux_problem_kind_t;

typedef struct ux_log_problem {
    ux_problem_kind_t kind;
    ux_log_place_t place;
} ux_log_problem_t;

typedef struct ux_log {
    /* In order of first appearance. The release is NULL unless the logs name exactly one. */
    ux_tables_t tables;
    const ux_log_origin_t *origins; /* one for each table */
    const char *const *processes;   /* "rank 2 node1:4242"; the file's name for untagged lines */
    ux_bitmap_t speakers;           /* those of them that printed a table, a row or a message */
    const ux_log_note_t *notes;
    size_t note_count;
    const ux_complaint_t *complaints; /* the first few errors, and the first few warnings */
    size_t complaint_count;
    const ux_log_problem_t *problems;
    size_t problem_count;
    uint64_t problem_totals[UX_PROBLEM_KIND_COUNT];
    uint64_t line_count;
    /* The two layouts of a table, which tell releases apart. A pasted log may show neither. */
    bool has_headings, has_wide_titles;
} ux_log_t;

#define UX_ANY_PROCESS SIZE_MAX

/* The first message of this kind that the process printed, or NULL. */
const ux_log_note_t *ux_log_note(const ux_log_t *log, ux_note_kind_t kind, size_t process);

/* The settings of the process's first UCX_* line. */
const ux_assignment_t *ux_log_settings(ux_arena_t *arena, const ux_log_t *log, size_t process,
                                       size_t *count_p);

/* Whether each process that printed a summary of lanes printed a table for such a peer too. */
bool ux_summary_has_tables(const ux_log_t *log, const ux_log_note_t *summary);

#endif
