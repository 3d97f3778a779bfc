/* The options that describe a scenario, the same in every command that evaluates one. */
#ifndef UX_CLI_SCENARIO_H
#define UX_CLI_SCENARIO_H

#include "engine/scenario/scenario.h"
#include "tools/cli/arguments.h"

extern const ux_option_t ux_scenario_options[];

/*
 * Loads the machines and gathers the settings that the arguments name. For a changed scenario,
 * change a copy of the arguments and build again:
 *
 *     ux_arguments_t after = ux_arguments_copy(arena, &call->arguments);
 *     ux_arguments_add(arena, &after, "ucx", "1.22");
 *     ux_strings_add(arena, &after.settings, "UCX_TLS=tcp");
 */
ux_status_t ux_scenario_build(ux_arena_t *arena, const ux_arguments_t *arguments,
                              ux_scenario_t *scenario, ux_error_t *error);

/*
 * Arguments that build this scenario again, in an environment with no UCX_* variable. A scenario
 * does not know where its machines came from, so the caller adds --machine and --remote-machine.
 * All queries must differ in their operation only.
 */
ux_arguments_t ux_scenario_arguments(ux_arena_t *arena, const ux_scenario_t *scenario);

/* "ucxplain COMMAND ARGUMENTS", quoted for a POSIX shell. */
char *ux_command_line(ux_arena_t *arena, const char *command, const ux_arguments_t *arguments);

#endif
