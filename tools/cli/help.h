/* Help, written from the command descriptors. */
#ifndef UX_CLI_HELP_H
#define UX_CLI_HELP_H

#include "tools/cli/command.h"

#include <stdio.h>

/* Both lists end with NULL. Without `all`, the rare options are left out. */
void ux_print_overview(ux_arena_t *arena, FILE *stream, const ux_command_t *const *commands);
void ux_print_help(ux_arena_t *arena, FILE *stream, const ux_command_t *command,
                   const ux_option_t *const *tables, bool all);

#endif
