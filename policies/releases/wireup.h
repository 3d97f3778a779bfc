#ifndef UX_RELEASES_WIREUP_H
#define UX_RELEASES_WIREUP_H

#include "engine/resources/profile.h"
#include "policies/releases/releases.h"

extern const ux_wireup_profile_t ux_wireup_profiles[UX_RELEASE_COUNT];

#endif
