/* How two tables for one question differ, size by size. */
#ifndef UX_DIFF_CHANGES_H
#define UX_DIFF_CHANGES_H

#include "engine/table/table.h"

/* Worst first. docs/diff.md defines them. */
typedef enum ux_impact {
    UX_IMPACT_LOST,
    UX_IMPACT_EMULATION,
    UX_IMPACT_PROTOCOL,
    UX_IMPACT_LANES,
    UX_IMPACT_THRESHOLD,
    UX_IMPACT_SETTING,
    UX_IMPACT_GAINED,
    UX_IMPACT_NOTE,
    UX_IMPACT_COUNT
} ux_impact_t;

/* Ends with NULL. */
extern const char *const ux_impact_names[];

/* Sizes over which each table has one row, or none. */
typedef struct ux_row_change {
    uint64_t min, max;
    const ux_range_t *before, *after; /* NULL where there is no protocol */
    ux_impact_t severity;
} ux_row_change_t;

/* Set the two tables, and zero the rest. */
typedef struct ux_table_walk {
    const ux_table_t *before, *after;
    size_t before_row, after_row;
    uint64_t size;
    bool finished;
} ux_table_walk_t;

/* The next change, by ascending size. Sizes that a partial table lacks are not compared. */
bool ux_next_change(ux_table_walk_t *walk, ux_row_change_t *change);

bool ux_tables_agree(const ux_table_t *a, const ux_table_t *b);

/* Whether two rows say the same, whatever their bounds. A log's row names no protocol. */
bool ux_rows_agree(const ux_range_t *a, const ux_range_t *b);

/* The same, though a release may have cut either description short. */
bool ux_rows_agree_uncut(const ux_range_t *a, const ux_range_t *b);

/* The size that stands for the change in estimates: its middle, or 1 MiB of an open range. */
uint64_t ux_typical_size(const ux_row_change_t *change);

#endif
