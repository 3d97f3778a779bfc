/* The inside of ux_settings_t, for this folder and for the rules that judge settings. */
#ifndef UX_SETTINGS_RESOLVED_H
#define UX_SETTINGS_RESOLVED_H

#include "engine/settings/catalogue.h"

/* UCX reading one assignment into one variable. */
typedef struct ux_reading {
    const ux_variable_t *variable;
    const ux_assignment_t *assignment;
    unsigned rank;
    bool refused;
    ux_value_t values[UX_MAX_KEYS];
} ux_reading_t;

struct ux_settings {
    const ux_catalogue_t *catalogue;
    const ux_settings_profile_t *profile;
    double ticks_per_second;
    /* All that UCX parses, even where another spelling then wins, since that can fail too. */
    ux_reading_t *readings;
    size_t reading_count;
    bool any_refused;
    uint16_t winners[UX_MAX_VARIABLES]; /* 1 + the position of the strongest reading, or 0 */
};

/* As ux_settings_resolve, but leaves refusals to ux_settings_check. */
const ux_settings_t *ux_settings_read(ux_arena_t *arena, const ux_process_t *process,
                                      const ux_cpu_identity_t *cpu);

/* What follows "UCX_" or "PREFIX_UCX_", or NULL for any other name. The prefix may be NULL. */
const char *ux_name_stem(const char *name, const char *caller_prefix);

/* The variable's strongest reading, refused or not; NULL if nothing assigns it. */
static inline const ux_reading_t *ux_settings_winner(const ux_settings_t *settings,
                                                     const ux_variable_t *variable)
{
    const size_t winner = settings->winners[variable - settings->catalogue->variables];
    return winner != 0 ? &settings->readings[winner - 1] : NULL;
}

/* The reading that is in force, or NULL if the default is. */
static inline const ux_reading_t *ux_settings_in_force(const ux_settings_t *settings,
                                                       const ux_variable_t *variable)
{
    const ux_reading_t *winner = ux_settings_winner(settings, variable);
    return winner != NULL && !winner->refused ? winner : NULL;
}

static inline const char *ux_variable_text(const ux_settings_t *settings,
                                           const ux_variable_t *variable)
{
    const ux_reading_t *reading = ux_settings_in_force(settings, variable);
    return reading != NULL ? reading->assignment->value : variable->default_text;
}

static inline const ux_value_t *ux_variable_values(const ux_settings_t *settings,
                                                   const ux_variable_t *variable)
{
    const ux_reading_t *reading = ux_settings_in_force(settings, variable);
    return reading != NULL ? reading->values : variable->defaults;
}

#endif
