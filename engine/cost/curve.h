/* A protocol's estimated time as a function of message size. */
#ifndef UX_COST_CURVE_H
#define UX_COST_CURVE_H

#include "engine/base/numbers.h"

enum {
    UX_MAX_LINES = 7
};

/* Times and slopes below this count as zero. */
#define UX_NEGLIGIBLE 1e-15

/* A span of sizes over which every component of the cost is linear. The model names the lines. */
typedef struct ux_piece {
    uint64_t min, max;
    ux_line_t lines[UX_MAX_LINES];
} ux_piece_t;

typedef struct ux_curve {
    ux_piece_t *pieces;
    size_t count;
} ux_curve_t;

/* The one line by which a protocol competes over a span of sizes. */
typedef struct ux_span {
    uint64_t min, max;
    ux_line_t time;
    const ux_piece_t *piece; /* what it was derived from */
} ux_span_t;

typedef struct ux_spans {
    const ux_span_t *items; /* ascending */
    size_t count;
} ux_spans_t;

static inline bool ux_line_is_negligible(ux_line_t line)
{
    return __builtin_fabs(line.fixed) <= UX_NEGLIGIBLE &&
           __builtin_fabs(line.slope) <= UX_NEGLIGIBLE;
}

static inline ux_line_t ux_line_scale(ux_line_t line, double factor)
{
    return (ux_line_t){factor * line.fixed, factor * line.slope};
}

/* To the nearest size, and at most `limit`. */
static inline uint64_t ux_round_size(double size, uint64_t limit)
{
    const double rounded = size + 0.5;
    return rounded < (double)limit ? (uint64_t)rounded : limit;
}

/* NULL if the size is in no span. */
static inline const ux_span_t *ux_spans_find(const ux_spans_t *spans, uint64_t size)
{
    for (size_t i = 0; i < spans->count; i++) {
        if (size <= spans->items[i].max) {
            return size >= spans->items[i].min ? &spans->items[i] : NULL;
        }
    }
    return NULL;
}

#endif
