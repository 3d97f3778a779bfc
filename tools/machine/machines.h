/* Finding, reading, writing, changing and comparing machines. All of them live in the arena. */
#ifndef UX_TOOLS_MACHINE_MACHINES_H
#define UX_TOOLS_MACHINE_MACHINES_H

#include "engine/machine/machine.h"
#include "tools/arguments/arguments.h"

#include <json-c/json.h>

/*
 * What `--machine` names: a catalogue machine, a machine file, or `ucx_info -d` text ("-" is
 * standard input). With NULL, this machine.
 */
ux_status_t ux_machine_open(ux_arena_t *arena, const char *source, ux_machine_t **machine_p,
                            ux_error_t *error);

/* The same for text in memory, which errors call `name`. */
ux_status_t ux_machine_parse(ux_arena_t *arena, const char *name, const char *text, size_t size,
                             ux_machine_t **machine_p, ux_error_t *error);

/* Places the devices as `nvidia-smi topo -m` text or hwloc's XML shows them. */
ux_status_t ux_machine_place(ux_arena_t *arena, ux_machine_t *machine, const char *name,
                             const char *text, size_t size, ux_error_t *error);

/* This machine, from sysfs and the drivers. It loads no UCX. */
ux_status_t ux_machine_here(ux_arena_t *arena, ux_machine_t **machine_p, ux_error_t *error);

/*
 * Changes one fact, as `--set` does: "gpudirect=false", "nics.0.speed=hdr", "nics.*.width=1",
 * "nics.mlx5_0.active=false"; "nics=2" keeps the first two, and "nics.mlx5_1=absent" removes one.
 * It drops what a capture observed, unless the value is unchanged, and the fact is no longer listed
 * as assumed. The machine's lists are copied, not changed; on failure nothing changes.
 */
ux_status_t ux_machine_set(ux_arena_t *arena, ux_machine_t *machine, const char *assignment,
                           ux_error_t *error);

/* In order. Only the result has to be a possible machine, since facts can depend on each other. */
ux_status_t ux_machine_set_all(ux_arena_t *arena, ux_machine_t *machine,
                               const ux_strings_t *assignments, ux_error_t *error);

/*
 * Applies --topology and then each --set, or with a `side` of "remote-" the peer's. If there are
 * any, `machine_p` gets a changed copy.
 */
ux_status_t ux_machine_amend(ux_arena_t *arena, const ux_arguments_t *arguments, const char *side,
                             const ux_machine_t **machine_p, ux_error_t *error);

/* The machine file's content; the caller owns it. Facts at their defaults are left out. */
json_object *ux_machine_to_json(const ux_machine_t *machine);

ux_status_t ux_machine_from_json(ux_arena_t *arena, const char *name, json_object *json,
                                 ux_machine_t **machine_p, ux_error_t *error);

/* Replaces the file atomically. */
ux_status_t ux_machine_write(const ux_machine_t *machine, const char *path, ux_error_t *error);

typedef struct ux_fact_change {
    const char *fact;   /* as `--set` spells it: "nics.mlx5_1.speed" */
    const char *before; /* a whole device that one side lacks is "absent" or "present" */
    const char *after;
} ux_fact_change_t;

/* The hardware facts that differ. Names of hosts, addresses and the like are not compared. */
const ux_fact_change_t *ux_machine_diff(ux_arena_t *arena, const ux_machine_t *before,
                                        const ux_machine_t *after, size_t *count_p);

#endif
