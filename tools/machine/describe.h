/* A machine in words. */
#ifndef UX_TOOLS_MACHINE_DESCRIBE_H
#define UX_TOOLS_MACHINE_DESCRIBE_H

#include "engine/machine/machine.h"
#include "tools/arguments/arguments.h"

#include <stdio.h>

/* Its devices, and each assumed fact with the option that sets it. */
void ux_print_machine(ux_arena_t *arena, FILE *stream, const ux_machine_t *machine);

/* Every fact, defaults included, one to a line as `--set` takes it. */
void ux_print_facts(ux_arena_t *arena, FILE *stream, const ux_machine_t *machine);

/* The assumed facts as options named `option`, such as "--set gpus=2"; empty if there are none. */
const char *ux_assumptions_text(ux_arena_t *arena, const char *option, const ux_machine_t *machine);

/* The machine's caveats, such as a dump that was cut off, each with the machine's name. */
ux_strings_t ux_machine_caveats(ux_arena_t *arena, const ux_machine_t *machine);
void ux_warn_of_machine(ux_arena_t *arena, const ux_machine_t *machine);

#endif
