/* Variables and their values in words. Not for the selection path. */
#ifndef UX_SETTINGS_DESCRIBE_H
#define UX_SETTINGS_DESCRIBE_H

#include "engine/settings/resolved.h"

#define UX_EXPECTED_SIZE 512

/* What the option accepts, as a noun phrase. Returns the buffer. */
const char *ux_option_expected(const ux_option_t *option, const ux_settings_profile_t *profile,
                               char buffer[UX_EXPECTED_SIZE]);

/* What UCX makes of text that it accepts, as `ucx_info -c` would print it. */
const char *ux_option_print(ux_arena_t *arena, const ux_settings_t *settings,
                            const ux_option_t *option, const char *text);

#endif
