/* How UCX compares scores, latencies and distances when it ranks interfaces. */
#ifndef UX_RESOURCES_SCORE_H
#define UX_RESOURCES_SCORE_H

#include <math.h>

/* The sign of a - b, or 0 within a millionth of their sum. This is not transitive. */
static inline int ux_score_compare(double a, double b)
{
    const double difference = a - b;
    if (fabs(difference) < (a + b) * 1e-6) {
        return 0;
    }
    return (difference > 0) - (difference < 0);
}

/* The same, with ties going to the higher priority. */
static inline int ux_rank_compare(double a, int a_priority, double b, int b_priority)
{
    const int order = ux_score_compare(a, b);
    return order != 0 ? order : a_priority - b_priority;
}

#endif
