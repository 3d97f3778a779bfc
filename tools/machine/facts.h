/* What the readers and changers of a machine's facts share. */
#ifndef UX_TOOLS_MACHINE_FACTS_H
#define UX_TOOLS_MACHINE_FACTS_H

#include "engine/machine/machine.h"

enum {
    UX_MACHINE_FILE_VERSION = 1
};

/* Refuses a name that the schema lacks, and says which was meant or which there are. */
ux_status_t ux_refuse_fact(ux_arena_t *arena, const ux_schema_t *schema, const char *name,
                           ux_error_t *error);

#endif
