/* A machine to reason on when the user has given none. */
#ifndef UX_DIAGNOSE_STAND_IN_H
#define UX_DIAGNOSE_STAND_IN_H

#include "engine/base/strings.h"
#include "engine/machine/machine.h"
#include "engine/table/lanes.h"

/*
 * A healthy node with the devices that were seen or that UCX_NET_DEVICES has named, and at least
 * one RDMA adapter and one network interface. Unless `memory` is the host's, it has `gpu` and one
 * more, with peer access and GPUDirect, and a spare adapter that is down. Whatever a job lacks is
 * then a fact that the search has to guess.
 */
const ux_machine_t *ux_stand_in(ux_arena_t *arena, const ux_row_lanes_t *seen,
                                const ux_strings_t *named, ux_mem_type_t memory, unsigned gpu);

/* A copy of the machine with a working adapter of the usual kind. */
const ux_machine_t *ux_with_adapter(ux_arena_t *arena, const ux_machine_t *machine);

#endif
