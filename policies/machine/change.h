/* Changing a machine's facts, and comparing two machines. */
#ifndef UX_MACHINE_CHANGE_H
#define UX_MACHINE_CHANGE_H

#include "engine/base/strings.h"
#include "engine/machine/machine.h"

/*
 * Changes facts in order, like `--set`: "gpudirect=false", "nics.0.speed=hdr", "nics.*.width=1",
 * "nics.mlx5_0.active=false"; "nics=2" keeps the first two, and "nics.mlx5_1=absent" removes one.
 * It drops what a capture observed, unless the value is unchanged, and the fact is no longer listed
 * as assumed. The machine's lists are copied, not changed; on failure nothing changes.
 * Only the result has to be a possible machine, since facts can depend on each other.
 */
ux_status_t ux_machine_set_all(ux_arena_t *arena, ux_machine_t *machine,
                               const ux_strings_t *assignments, ux_error_t *error);

/*
 * Whether the fact is one of a device that the machine lacks. If not, it is set with no further
 * check, so that the next of a series can be asked about: pass a copy.
 */
bool ux_machine_lacks_device(ux_arena_t *arena, ux_machine_t *machine, const char *assignment);

typedef struct ux_fact_change {
    const char *fact;   /* as `--set` spells it: "nics.mlx5_1.speed" */
    const char *before; /* a whole device that one side lacks is "absent" or "present" */
    const char *after;
} ux_fact_change_t;

/* The hardware facts that differ. Names of hosts, addresses and the like are not compared. */
const ux_fact_change_t *ux_machine_diff(ux_arena_t *arena, const ux_machine_t *before,
                                        const ux_machine_t *after, size_t *count_p);

#endif
