/* The parts of ux_machine_here. */
#ifndef UX_TOOLS_MACHINE_DETECT_H
#define UX_TOOLS_MACHINE_DETECT_H

#include "engine/machine/machine.h"

/* The wall clock and the processor's counter at one moment. */
typedef struct ux_instant {
    double seconds;
    uint64_t ticks;
} ux_instant_t;

ux_instant_t ux_read_clocks(void);

/* The counter's rate may have to be measured; other work since `start` saves waiting for that. */
void ux_detect_cpu(ux_arena_t *arena, ux_instant_t start, ux_cpu_t *cpu);

/* The network interfaces that are up and have an address, in order of name. */
void ux_detect_netdevs(ux_arena_t *arena, ux_machine_t *machine);

/* What identifies a processor: CPUID's family and model, or MIDR's implementer and part. */
typedef struct ux_cpu_id {
    ux_arch_t arch;
    const char *maker; /* CPUID's vendor string: "GenuineIntel" */
    unsigned family;
    unsigned model;
} ux_cpu_id_t;

/* Sets the architecture, and the vendor and model as UCX names them. */
void ux_name_cpu(const ux_cpu_id_t *id, ux_cpu_t *cpu);

/*
 * Spells typed names as UCX does, and fills in what they imply: a model's vendor, and a vendor's
 * architecture. Returns a name that no known release gives a processor, or NULL.
 */
const char *ux_respell_cpu(ux_cpu_t *cpu);

#endif
