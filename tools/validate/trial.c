#include "tools/validate/trial.h"

#include "tools/output/text.h"
#include "tools/settings/gather.h"

#include <unistd.h>

/* The command must not depend on this shell: neither on its PATH nor on its UCX_* variables. */
const char *ux_trial_command(ux_arena_t *arena, const ux_oracle_t *oracle,
                             const ux_arguments_t *arguments)
{
    ux_arguments_t whole = ux_arguments_copy(arena, arguments);
    if (!ux_argument(arguments, "ucx-prefix")) {
        ux_arguments_add(arena, &whole, "ucx-prefix", oracle->options.local.install->prefix);
    }
    ux_gathered_t inherited = {0};
    ux_gather_environment(arena, environ, &inherited);
    ux_strings_t words = {0};
    for (size_t i = 0; i < inherited.count; i++) {
        ux_strings_addf(arena, &words, "%s=%s", inherited.items[i].name,
                        ux_shell_word(arena, inherited.items[i].value));
    }
    ux_strings_add(arena, &words, ux_command_line(arena, "validate", &whole));
    return ux_strings_join(arena, &words, " ");
}

ux_status_t ux_trial_run(ux_arena_t *arena, const ux_oracle_t *oracle,
                         const ux_arguments_t *arguments, ux_trial_t *trial, ux_error_t *error)
{
    *trial = (ux_trial_t){.command = ux_trial_command(arena, oracle, arguments),
                          .arguments = *arguments};
    UX_TRY(ux_oracle_scenario(arena, oracle, arguments, &trial->scenario, error));
    /* Also before the run, so that real UCX never starts on what is outside the model. */
    UX_TRY(ux_expect(arena, &trial->scenario, &trial->expected, error));
    UX_TRY(ux_oracle_run(arena, oracle, &trial->scenario, &trial->live, error));
    trial->scenario.worker_id = trial->live.local.higher_id ? UX_ID_HIGHER : UX_ID_LOWER;
    UX_TRY(ux_expect(arena, &trial->scenario, &trial->expected, error));
    trial->comparison = ux_compare(arena, &trial->expected, &trial->live);
    return UX_OK;
}
