/* Version numbers as text, whether or not the release is modelled. */
#ifndef UX_RELEASES_VERSION_H
#define UX_RELEASES_VERSION_H

#include <stdbool.h>

/* Whether it has the form "1.12" or "1.12.1", perhaps with a suffix such as "-rc2". */
bool ux_version_is_valid(const char *version);

/* Negative if `a` is the older. Missing or unreadable parts count as zero. */
int ux_version_compare(const char *a, const char *b);

/* The same, but a series such as "1.20" equals each of its patch releases. */
int ux_version_compare_to_series(const char *version, const char *series);

#endif
