/* Variables and their values in words. Not for the selection path. */
#ifndef UX_SETTINGS_DESCRIBE_H
#define UX_SETTINGS_DESCRIBE_H

#include "engine/settings/resolved.h"

#define UX_EXPECTED_SIZE 512

/* What the parameter accepts, as a noun phrase. Returns the buffer. */
const char *ux_param_expected(const ux_param_t *param, const ux_settings_profile_t *profile,
                              char buffer[UX_EXPECTED_SIZE]);

/* What UCX makes of text that it accepts, as `ucx_info -c` would print it. */
const char *ux_param_print(ux_arena_t *arena, const ux_settings_t *settings,
                           const ux_param_t *param, const char *text);

#endif
