/* What both sides of the selection benchmark time with. */
#ifndef UX_BENCH_STOPWATCH_H
#define UX_BENCH_STOPWATCH_H

#include <stdlib.h>
#include <time.h>

/* Of this thread's own CPU time, so that other programs disturb it little. */
static inline double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static inline int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double median(double *times, size_t count)
{
    qsort(times, count, sizeof(*times), compare_times);
    return times[count / 2];
}

#endif
