/* Results as JUnit XML, which CI systems show as a list of tests. */
#ifndef UX_FORMATS_RENDER_JUNIT_H
#define UX_FORMATS_RENDER_JUNIT_H

#include "engine/base/arena.h"

#include <stdio.h>

typedef enum ux_junit_result {
    UX_JUNIT_PASSED,
    UX_JUNIT_FAILED,
    UX_JUNIT_ERROR, /* it could not be checked */
    UX_JUNIT_SKIPPED
} ux_junit_result_t;

/* The texts may hold anything; the writer escapes them. */
typedef struct ux_junit_case {
    const char *group; /* the "classname" */
    const char *name;
    ux_junit_result_t result;
    const char *message; /* one line; may be NULL */
    const char *details; /* any number of lines, shown for a passed case too; may be NULL */
} ux_junit_case_t;

void ux_print_junit(ux_arena_t *arena, FILE *stream, const char *suite,
                    const ux_junit_case_t *cases, size_t count);

#endif
