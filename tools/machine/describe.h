/* A machine in words. */
#ifndef UX_TOOLS_MACHINE_DESCRIBE_H
#define UX_TOOLS_MACHINE_DESCRIBE_H

#include "engine/machine/machine.h"

#include <stdio.h>

/* Its devices, and each assumed fact with the option that sets it. */
void ux_print_machine(ux_arena_t *arena, FILE *stream, const ux_machine_t *machine);

/* Every fact, defaults included, one to a line as `--set` takes it. */
void ux_print_facts(ux_arena_t *arena, FILE *stream, const ux_machine_t *machine);

#endif
