/* From a spec to its scenario. Nothing here reads a file or the environment. */
#ifndef UX_SPEC_RESOLVE_H
#define UX_SPEC_RESOLVE_H

#include "policies/spec/spec.h"
#include "policies/warnings/warnings.h"

/* Adds what is doubtful about the inputs to `warnings`, which may be NULL. */
ux_status_t ux_spec_resolve(ux_arena_t *arena, const ux_spec_t *spec, ux_scenario_t *scenario,
                            ux_warnings_t *warnings, ux_error_t *error);

/* What resolving came across, for a command that reports on settings. */
typedef struct ux_remarks {
    const char *version; /* the local UCX, if the nearest modelled release stands in for it */
    const char *refusal; /* the preset's, which then supplies no settings */
    ux_gathered_t settings;
} ux_remarks_t;

/* Accepts any version, and a preset that refuses to start. */
ux_status_t ux_spec_resolve_leniently(ux_arena_t *arena, const ux_spec_t *spec,
                                      ux_scenario_t *scenario, ux_remarks_t *remarks,
                                      ux_warnings_t *warnings, ux_error_t *error);

/*
 * The spec that gives this scenario anywhere and for ever. It has the machines as they were
 * changed, the releases that were chosen, the ucx.conf lines that applied, and no install.
 */
ux_spec_t ux_spec_pinned(ux_arena_t *arena, const ux_spec_t *spec, const ux_scenario_t *scenario);

/* The parts of resolving, for callers that need only one. */

/* Fails if a term has a fault, or a field has a list where it takes one value. */
ux_status_t ux_spec_check(ux_arena_t *arena, const ux_spec_t *spec, ux_warnings_t *warnings,
                          ux_error_t *error);

/* Sets only the two machines of the scenario. */
ux_status_t ux_spec_machines(ux_arena_t *arena, const ux_spec_t *spec, ux_scenario_t *scenario,
                             ux_error_t *error);

/* settings.c: all but a process's own arguments, weakest layer first. With no CPU, no ucx.conf. */
ux_gathered_t ux_spec_side_settings(ux_arena_t *arena, const ux_spec_t *spec, bool of_peer,
                                    const ux_cpu_identity_t *cpu);

/* settings.c: the same for the local process. */
ux_gathered_t ux_spec_settings(ux_arena_t *arena, const ux_spec_t *spec,
                               const ux_cpu_identity_t *cpu);

/* settings.c: gives one process those, its machine's and its own. */
void ux_spec_assign(ux_arena_t *arena, const ux_spec_t *spec, const ux_gathered_t *common,
                    ux_terms_t own, ux_process_t *process);

/* settings.c: what the ucx.conf files of the spec's host give. */
ux_gathered_t ux_spec_conf_files(ux_arena_t *arena, const ux_spec_t *spec,
                                 const ux_gathered_t *others, const ux_cpu_identity_t *cpu);

/* queries.c: sets only the scenario's queries. */
ux_status_t ux_spec_queries(ux_arena_t *arena, const ux_spec_t *spec, ux_scenario_t *scenario,
                            ux_warnings_t *warnings, ux_error_t *error);

/* queries.c: the operations that the spec names, as a mask; all of them if it names none. */
uint64_t ux_spec_ops(const ux_spec_t *spec);

/* queries.c: the features of the caller's context that issues it: 0 if none can, ~0 if any may. */
unsigned ux_spec_context(const ux_spec_t *spec, ux_op_t op);

/* The preset, or one that supplies nothing. */
const struct ux_preset *ux_spec_preset(const ux_spec_t *spec);

#endif
