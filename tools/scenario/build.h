/* The options that describe a scenario, the same in every command that evaluates one. */
#ifndef UX_SCENARIO_BUILD_H
#define UX_SCENARIO_BUILD_H

#include "engine/scenario/scenario.h"
#include "tools/arguments/arguments.h"

extern const ux_option_t ux_scenario_options[];

/* The one with that name, or NULL. */
const ux_option_t *ux_scenario_option(const char *name);

/* For an error about a name that is none of them: "; the nearest is peer", or "". */
const char *ux_scenario_option_hint(ux_arena_t *arena, const char *name);

/* Each list ends with NULL. */
extern const char *const ux_id_order_names[];
extern const char *const ux_allocation_names[];

/*
 * Loads the machines and gathers the settings that the arguments name. For a changed scenario,
 * change a copy of the arguments and build again:
 *
 *     ux_arguments_t after = ux_arguments_copy(arena, &call->arguments);
 *     ux_arguments_add(arena, &after, "ucx", "1.22");
 *     ux_strings_add(arena, &after.settings, "UCX_TLS=tcp");
 */
ux_status_t ux_scenario_build(ux_arena_t *arena, const ux_arguments_t *arguments,
                              ux_scenario_t *scenario, ux_error_t *error);

/* What building came across, for a command that reports on settings. */
typedef struct ux_scenario_remarks {
    const char *version; /* the local UCX, if the nearest modelled release stands in for it */
    const char *refusal; /* the preset's, which then supplies no settings */
    const struct ux_settings_note *notes;
    size_t note_count;
} ux_scenario_remarks_t;

/* What a command knows better than the defaults. Zero-initialise. */
typedef struct ux_scenario_context {
    const struct ux_machine *machine;        /* without --machine, in place of this one */
    const struct ux_machine *remote_machine; /* without --remote-machine */
    const ux_release_t *release;             /* without --ucx */
    const ux_release_t *remote_release;      /* without --remote-ucx */
    const char *ucx_prefix;                  /* an install whose ucx.conf applies */
    bool elsewhere; /* `machine` is not this one, whose install's ucx.conf then does not apply */
    bool ignores_environment;       /* and the user's ucx.conf files */
    bool quiet;                     /* give no warnings */
    ux_scenario_remarks_t *remarks; /* filled in if given; any version is then accepted */
} ux_scenario_context_t;

ux_status_t ux_scenario_build_in(ux_arena_t *arena, const ux_scenario_context_t *context,
                                 const ux_arguments_t *arguments, ux_scenario_t *scenario,
                                 ux_error_t *error);

/* What --machine names. "random:SEED" gives a random one, which can talk to `peer` if given. */
ux_status_t ux_scenario_machine(ux_arena_t *arena, const char *source,
                                const struct ux_machine *peer, const struct ux_machine **machine_p,
                                ux_error_t *error);

/* The same two processes, with the peer asking the questions. */
ux_scenario_t ux_scenario_reversed(const ux_scenario_t *scenario);

/* Features as --features spells them. */
const char *ux_feature_letters(ux_arena_t *arena, unsigned features);

/* "ucxplain COMMAND ARGUMENTS", quoted for a POSIX shell. */
char *ux_command_line(ux_arena_t *arena, const char *command, const ux_arguments_t *arguments);

#endif
