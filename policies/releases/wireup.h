#ifndef UX_RELEASES_WIREUP_H
#define UX_RELEASES_WIREUP_H

#include "engine/resources/profile.h"
#include "policies/releases/releases.h"

extern const ux_wireup_profile_t ux_wireup_profiles[UX_RELEASE_COUNT];

/* Whether a name of UCX_TLS, such as "sm" or "rc", stands for the transport in any release. */
bool ux_alias_holds(const char *alias, const char *transport);

#endif
