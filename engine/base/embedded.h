/*
 * Data files that are built into the binary. In a rules.mk,
 *
 *     EMBEDDED += ux_preset_files
 *     ux_preset_files_FILES := $(wildcard FOLDER/PATTERN)
 *
 * defines `const ux_embedded_t ux_preset_files[]`, in order of path and ended by a NULL name.
 */
#ifndef UX_BASE_EMBEDDED_H
#define UX_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct ux_embedded {
    const char *name; /* without folder and extension */
    const char *text; /* followed by a NUL */
    size_t size;
} ux_embedded_t;

#endif
