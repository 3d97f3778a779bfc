/* What in a log deserves a look: slow paths at large sizes, and ranks unlike the others. */
#ifndef UX_LOG_TRIAGE_H
#define UX_LOG_TRIAGE_H

#include "policies/log/log.h"

/* A slow path matters only if it carries this size or more. */
#define UX_LARGE_SIZE (64 * UX_KIB)

typedef enum ux_traffic {
    UX_TRAFFIC_PAYLOAD,
    UX_TRAFFIC_CONTROL,
    UX_TRAFFIC_INTERNAL, /* UCX's own fragments, and its empty first configurations */
    UX_TRAFFIC_COUNT
} ux_traffic_t;

/* Worst first. */
typedef enum ux_concern_kind {
    UX_CONCERN_GAP,
    UX_CONCERN_EMULATION,
    UX_CONCERN_TCP,
    UX_CONCERN_STAGING,
    UX_CONCERN_DETOUR, /* between two GPUs of one node, through a network adapter */
    UX_CONCERN_COPY,   /* a transfer of any size is copied through small buffers */
    UX_CONCERN_KIND_COUNT
} ux_concern_kind_t;

/* Each list ends with NULL. */
extern const char *const ux_traffic_names[];
extern const char *const ux_concern_names[];

typedef struct ux_concern {
    ux_concern_kind_t kind;
    size_t table;
    uint64_t min, max;
    const ux_range_t *range; /* NULL for a gap */
} ux_concern_t;

/* Some processes have `table` and lack `usual`, which at least as many have for that question. */
typedef struct ux_oddity {
    size_t table, usual;
    ux_bitmap_t processes;
    size_t usual_count;
} ux_oddity_t;

typedef struct ux_triage {
    ux_traffic_t *traffic;  /* for each table */
    ux_concern_t *concerns; /* in payload tables, worst first */
    size_t concern_count;
    ux_oddity_t *oddities;
    size_t oddity_count;
} ux_triage_t;

/* The slow path that a row is, or UX_CONCERN_KIND_COUNT. */
ux_concern_kind_t ux_row_concern(const ux_table_t *table, const ux_range_t *range);

ux_triage_t ux_triage(ux_arena_t *arena, const ux_log_t *log);

/* Lanes without the names of their devices, which differ from rank to rank by design. */
const char *ux_lanes_shape(ux_arena_t *arena, const ux_row_lanes_t *lanes);

#endif
