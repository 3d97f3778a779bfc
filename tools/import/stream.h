/* A log of any size as lines of UTF-8, whatever its encoding and line endings. */
#ifndef UX_IMPORT_STREAM_H
#define UX_IMPORT_STREAM_H

#include "engine/base/error.h"

#include <stddef.h>
#include <stdio.h>

/* The line ends with its only NUL. The visitor may change it. A failure ends the walk. */
typedef ux_status_t (*ux_line_visitor_t)(char *line, size_t length, void *user, ux_error_t *error);

/* Refuses binary and compressed files, and a line longer than UX_LOG_MAX_LINE. */
ux_status_t ux_stream_lines(FILE *stream, const char *name, ux_line_visitor_t visit, void *user,
                            ux_error_t *error);

#endif
