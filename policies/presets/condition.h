/*
 * A test of the UCX version or of a machine's facts, written as data:
 *
 *     ucx >= 1.12
 *     cpu.vendor == AMD
 *     any nics.model == efa
 *     every gpus.memory <= gpus.bar1
 */
#ifndef UX_PRESETS_CONDITION_H
#define UX_PRESETS_CONDITION_H

#include "engine/machine/machine.h"

typedef struct ux_fact_condition ux_fact_condition_t;

/* UX_BAD_INPUT names the word at fault. */
ux_status_t ux_fact_condition_parse(ux_arena_t *arena, const char *text,
                                    const ux_fact_condition_t **condition_p, ux_error_t *error);

const char *ux_fact_condition_text(const ux_fact_condition_t *condition);

/* "every" does not hold for an empty list. */
bool ux_fact_condition_holds(ux_arena_t *arena, const ux_fact_condition_t *condition,
                             const ux_machine_t *machine, const char *version);

#endif
