/* The answer: which protocol carries each size. Predicted, live, imported and stored alike. */
#ifndef UX_TABLE_TABLE_H
#define UX_TABLE_TABLE_H

#include "engine/scenario/scenario.h"
#include "engine/table/lanes.h"

/* Properties of a range; bit N is named by ux_trait_names[N]. Logs imply the first three. */
enum {
    UX_TRAIT_ZERO_COPY = 1 << 0,
    UX_TRAIT_EMULATED = 1 << 1,
    UX_TRAIT_STAGED = 1 << 2,
    UX_TRAIT_LOCAL_PROGRESS_COPY = 1 << 3, /* copies GPU memory under ucp_worker_progress */
    UX_TRAIT_REMOTE_PROGRESS_COPY = 1 << 4,
    UX_TRAIT_COUNT = 5
};

extern const char *const ux_trait_names[];

/* What can go wrong at the peer, or at a later step. The bits follow those of the traits. */
enum {
    UX_PERIL_UNANSWERED = 1 << UX_TRAIT_COUNT,     /* no protocol is found for it */
    UX_PERIL_KEYLESS = UX_PERIL_UNANSWERED << 1,   /* fragments need a key, and are given none */
    UX_PERIL_MISPLACED = UX_PERIL_KEYLESS << 1,    /* a lane cannot reach a fragment on the GPU */
    UX_PERIL_OVERTAKEN = UX_PERIL_MISPLACED << 1,  /* a fragment from huge pages has no key */
    UX_PERIL_UNPACKABLE = UX_PERIL_OVERTAKEN << 1, /* the buffer's key fails to pack */
    UX_PERIL_SHIFTED = UX_PERIL_UNPACKABLE << 1,   /* a fenced write lands beside its target */
    UX_PERIL_REFUSED = UX_PERIL_SHIFTED << 1,      /* the far adapter takes no such read or write */
    UX_PERIL_TRUNCATED = UX_PERIL_REFUSED << 1,    /* the receiver cuts the sender's key short */
    UX_PERIL_MISTAKEN = UX_PERIL_TRUNCATED << 1,   /* a lane for host memory reads a GPU's */
};

/* One row, as UCX prints it. */
typedef struct ux_range {
    uint64_t min, max;    /* inclusive; UX_SIZE_INF is "inf" */
    const char *protocol; /* "egr/short"; NULL where the source does not say */
    bool estimate;        /* UCX's "(?)" mark */
    const char *description;
    const char *config; /* UCX's text for the lanes: to show and to compare, never to judge by */
    unsigned traits;
    bool watched; /* of a live row: its copies are known, so its traits are complete */
    unsigned perils;
    ux_row_lanes_t lanes;
} ux_range_t;

/* Such a row is judged as if it had no protocol. */
static inline bool ux_is_unanswered(const ux_range_t *row)
{
    return row->perils & UX_PERIL_UNANSWERED;
}

typedef struct ux_table {
    ux_query_t query;
    ux_peer_t peer;
    int config_index;         /* the N of "cfg#N", or -1 */
    const char *title;        /* "tagged message by ucp_tag_send* from host memory" */
    const ux_range_t *ranges; /* ascending; sizes in no range have no protocol */
    size_t range_count;
    bool partial; /* a log lost some of its rows, so a size in no range is unknown, not a gap */
    const struct ux_selection *selection; /* the candidates behind a prediction; else NULL */
    const struct ux_table *model;         /* of a live table, the prediction for it; may be NULL */
} ux_table_t;

typedef struct ux_tables {
    const char *ucx; /* the release */
    ux_basis_t basis;
    const ux_table_t *tables;
    size_t table_count;
} ux_tables_t;

typedef struct ux_size_range {
    uint64_t min, max;
} ux_size_range_t;

/* Writes the sizes that have no protocol, at most range_count + 1 ranges, and returns how many. */
size_t ux_table_gaps(const ux_table_t *table, ux_size_range_t *gaps);

/* The range that holds a size, or NULL. */
const ux_range_t *ux_table_find(const ux_table_t *table, uint64_t size);

/* The row of a live table's model that has the protocol and description of `row`, or NULL. */
const ux_range_t *ux_model_row(const ux_table_t *table, const ux_range_t *row);

/* A copy that shares no memory with the original. */
ux_range_t ux_range_copy(ux_arena_t *arena, const ux_range_t *range);

/* UCX's text for a row's lanes; where that may be cut and all lanes are known, a list of them. */
const char *ux_range_lanes_text(ux_arena_t *arena, const ux_range_t *range);

/* Whether two rows have the same lanes: in UCX's text, and beyond its end where both know them. */
bool ux_ranges_share_lanes(const ux_range_t *a, const ux_range_t *b);

/* One for each query, with no row: what a job has whose UCX gives up. */
const ux_table_t *ux_empty_tables(ux_arena_t *arena, const ux_scenario_t *scenario);

#endif
