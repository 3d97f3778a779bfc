/* How releases differ in reading settings, and the marks by which a row names its releases. */
#ifndef UX_RELEASES_SETTINGS_H
#define UX_RELEASES_SETTINGS_H

#include "engine/settings/variable.h"
#include "policies/releases/releases.h"

#define UX_OLDER_THAN(id) (((ux_release_set_t)1 << (id)) - 1)

#define UX_SINCE(id) .lacking = UX_OLDER_THAN(id)
#define UX_BEFORE(id) .lacking = ~UX_OLDER_THAN(id)
#define UX_BETWEEN(since, before) .lacking = (UX_OLDER_THAN(since) | ~UX_OLDER_THAN(before))

extern const ux_settings_profile_t ux_settings_profiles[UX_RELEASE_COUNT];

/* The oldest and the newest modelled release of a set, or NULL if it has none. */
const ux_release_t *ux_oldest_of(ux_release_set_t releases);
const ux_release_t *ux_newest_of(ux_release_set_t releases);

/* The releases that came after this one. */
ux_release_set_t ux_releases_after(const ux_release_t *release);

#endif
