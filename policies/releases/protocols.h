/* How each release selects protocols. */
#ifndef UX_RELEASES_PROTOCOLS_H
#define UX_RELEASES_PROTOCOLS_H

#include "policies/protocols/protocols.h"
#include "policies/releases/releases.h"

extern const ux_protocol_profile_t ux_protocol_profiles[UX_RELEASE_COUNT];

#endif
