/* What has been found in the logs so far. Equal things are kept once, so memory stays bounded. */
#ifndef UX_FORMATS_LOG_LEDGER_H
#define UX_FORMATS_LOG_LEDGER_H

#include "engine/base/index.h"
#include "tools/formats/log/log.h"
#include "tools/formats/log/prefix.h"

/* A table as bytes, which are equal for equal tables. Its memory is reused. */
typedef struct ux_packed_table {
    char *bytes;
    size_t size, capacity;
    uint64_t *uses; /* one for each row */
    size_t row_count, row_capacity;
    bool counted;
} ux_packed_table_t;

typedef struct ux_kept_table {
    ux_table_t table;
    ux_log_origin_t origin;
    uint64_t order; /* of its first line among all files */
} ux_kept_table_t;

/* Set `arena`, and zero the rest. */
typedef struct ux_ledger {
    ux_arena_t *arena;
    uint64_t charged; /* an upper estimate of the bytes that it holds */
    const char *file;
    uint64_t line, earlier_lines; /* the current one in this file; all of the files before */

    ux_index_t process_index, table_index, note_index;
    size_t last_process;
    ux_index_t tag_index, own_index; /* the two parts of the names that have both */
    size_t *owners;       /* the process that has each own part; SIZE_MAX if several do */
    ux_bitmap_t speakers; /* the processes that have a table, a row or a note */
    ux_kept_table_t **tables;
    size_t table_count;
    ux_log_note_t *notes;
    size_t note_count;
    ux_index_t complaint_index[2]; /* by `is_error` */
    ux_complaint_t *complaints;
    size_t complaint_count;
    ux_log_problem_t *problems;
    size_t problem_count;
    uint64_t problem_totals[UX_PROBLEM_KIND_COUNT];
    bool has_headings, has_wide_titles;
} ux_ledger_t;

void ux_record_start(ux_ledger_t *ledger, ux_packed_table_t *record, const char *title);
void ux_record_row(ux_ledger_t *ledger, ux_packed_table_t *record, const ux_range_t *range,
                   uint64_t uses);
void ux_record_copy(ux_ledger_t *ledger, ux_packed_table_t *record,
                    const ux_packed_table_t *original);

/* The process's number. A writer without a name stands for the current file's untagged lines. */
size_t ux_ledger_process(ux_ledger_t *ledger, const ux_writer_t *writer);

/* Of `head`, only the peer, the configuration's index and `partial` are read. */
void ux_ledger_add_table(ux_ledger_t *ledger, ux_packed_table_t *record, const ux_table_t *head,
                         size_t process, uint64_t line);
void ux_ledger_add_note(ux_ledger_t *ledger, ux_note_kind_t kind, const char *text, size_t process);
void ux_ledger_add_complaint(ux_ledger_t *ledger, bool is_error, const char *text);
void ux_ledger_add_problem(ux_ledger_t *ledger, ux_problem_kind_t kind, uint64_t line);

void ux_ledger_close(ux_ledger_t *ledger, ux_log_t *log);

#endif
