/* From the public scenario to a spec. */
#ifndef UX_LIB_SCENARIO_H
#define UX_LIB_SCENARIO_H

#include "policies/spec/resolve.h"
#include "tools/lib/call.h"

/*
 * What the command would make of it, but with nothing from this process's surroundings. It lies in
 * the call's scratch memory. `op` replaces the scenario's operations, unless it is NULL.
 */
ux_status_t ux_library_spec(ux_library_call_t *call, const ucxplain_scenario_t *scenario,
                            const char *op, ux_spec_t *spec);

#endif
