#include "engine/base/reason.h"

#include <stddef.h>

const char *const ux_cause_names[] = {
    "release", "machine", "setting", "capability", "caller", "overlay", "cost", NULL,
};

const char *const ux_cause_phrases[] = {
    [UX_CAUSE_RELEASE] = "not in this release",
    [UX_CAUSE_MACHINE] = "not on this machine",
    [UX_CAUSE_SETTING] = "filtered by a setting",
    [UX_CAUSE_CAPABILITY] = "lacking a capability",
    [UX_CAUSE_CALLER] = "ruled out by the caller",
    [UX_CAUSE_OVERLAY] = "disabled by an overlay",
    [UX_CAUSE_COST] = "slower",
    [UX_CAUSE_COUNT] = NULL,
};
