/* The releases that are modelled. Only this folder compares versions. */
#ifndef UX_RELEASES_RELEASES_H
#define UX_RELEASES_RELEASES_H

#include "engine/base/release.h"

#include <stddef.h>

/* Oldest first; every per-stage profile array is indexed by this. */
typedef enum ux_release_id {
    UX_1_17_0,
    UX_1_18_0,
    UX_1_18_1,
    UX_1_19_0,
    UX_1_19_1,
    UX_1_20_0,
    UX_1_20_1,
    UX_1_21_0,
    UX_1_22_0,
    UX_RELEASE_COUNT
} ux_release_id_t;

/* Initialises a profile array from a macro that describes one release, given its id. */
#define UX_EACH_RELEASE(profile)                                                        \
    profile(UX_1_17_0), profile(UX_1_18_0), profile(UX_1_18_1), profile(UX_1_19_0),     \
        profile(UX_1_19_1), profile(UX_1_20_0), profile(UX_1_20_1), profile(UX_1_21_0), \
        profile(UX_1_22_0)

extern const ux_release_t ux_releases[UX_RELEASE_COUNT];

/* By "1.22.0", or by "1.22" for its newest patch release. NULL if it is not modelled. */
const ux_release_t *ux_release_find(const char *version);

const ux_release_t *ux_release_newest(void);

/* The modelled release that most likely behaves like this version, which may be any text. */
const ux_release_t *ux_release_nearest(const char *version);

#endif
