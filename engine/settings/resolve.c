/*
 * Decides which assignment sets each variable. As in UCX, origins compete within one spelling only,
 * and spellings then compete by rank: MAX_RNDV_RAILS in a file beats MAX_RNDV_LANES anywhere.
 */
#include "engine/base/strings.h"
#include "engine/settings/describe.h"
#include "engine/settings/resolved.h"
#include "engine/settings/shape.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* Lifts MPI_UCX_* above every spelling of UCX_*. */
#define CALLER_PREFIX_RANK 256

const char *ux_name_stem(const char *name, const char *caller_prefix)
{
    static const char ucx[] = "UCX_";
    const size_t length = caller_prefix != NULL ? strlen(caller_prefix) : 0;
    if (length > 0 && strncmp(name, caller_prefix, length) == 0 && name[length] == '_') {
        name += length + 1;
    }
    return ux_starts_with(name, ucx) ? name + strlen(ucx) : NULL;
}

static void propose(ux_arena_t *arena, ux_settings_t *settings, size_t variable, unsigned rank,
                    const ux_assignment_t *assignment)
{
    const ux_variable_t *target = &settings->catalogue->variables[variable];
    uint16_t *winner = &settings->winners[variable];
    for (size_t i = 0; *winner != 0 && i < settings->reading_count; i++) {
        ux_reading_t *rival = &settings->readings[i];
        if (rival->variable == target && rival->rank == rank) {
            if (assignment->origin >= rival->assignment->origin) {
                rival->assignment = assignment;
            }
            return;
        }
    }
    *UX_APPEND(arena, settings->readings, settings->reading_count) =
        (ux_reading_t){.variable = target, .assignment = assignment, .rank = rank};
    if (*winner == 0 || rank > settings->readings[*winner - 1].rank) {
        *winner = settings->reading_count;
    }
}

static void apply(ux_arena_t *arena, ux_settings_t *settings, const char *caller_prefix,
                  const ux_assignment_t *assignment)
{
    const char *stem = ux_name_stem(assignment->name, caller_prefix);
    if (stem == NULL) {
        return;
    }
    const bool prefixed = stem != assignment->name + strlen("UCX_");
    UX_FOR_EACH_SPELLING (spelling, settings->catalogue, stem, strlen(stem)) {
        const ux_variable_t *variable = &settings->catalogue->variables[spelling->variable];
        if ((variable->releases & settings->profile->release) &&
            (!prefixed || variable->group->reads_caller_prefix)) {
            propose(arena, settings, spelling->variable,
                    spelling->rank + (prefixed ? CALLER_PREFIX_RANK : 0), assignment);
        }
    }
}

bool ux_cpu_matches(const char *glob, const char *fact)
{
    return glob == NULL || fnmatch(glob, fact != NULL ? fact : "", FNM_CASEFOLD) == 0;
}

static void apply_shipped(ux_arena_t *arena, ux_settings_t *settings, const ux_cpu_identity_t *cpu)
{
    const ux_release_set_t release = settings->profile->release;
    for (const ux_shipped_section_t *section = settings->profile->shipped; section->lines != NULL;
         section++) {
        if ((section->lacking & release) || !ux_cpu_matches(section->vendor, cpu->vendor) ||
            !ux_cpu_matches(section->model, cpu->model)) {
            continue;
        }
        for (const struct ux_shipped_line *line = section->lines; line->assignment.name != NULL;
             line++) {
            if (!(line->lacking & release)) {
                apply(arena, settings, NULL, &line->assignment);
            }
        }
    }
}

static void forget_rest_of_group(ux_settings_t *settings, const ux_variable_t *refused)
{
    const ux_catalogue_t *catalogue = settings->catalogue;
    for (size_t i = refused - catalogue->variables + 1;
         i < catalogue->variable_count && catalogue->variables[i].group == refused->group; i++) {
        settings->winners[i] = 0;
    }
}

static void parse_readings(ux_arena_t *arena, ux_settings_t *settings)
{
    for (size_t i = 0; i < settings->reading_count; i++) {
        ux_reading_t *reading = &settings->readings[i];
        const ux_variable_t *variable = reading->variable;
        reading->refused = !ux_param_parse(arena, variable->param, settings->profile,
                                           reading->assignment->value, reading->values);
        settings->any_refused |= reading->refused;
        if (reading->refused && variable->group->on_refusal == UX_REFUSAL_STOPS) {
            forget_rest_of_group(settings, variable);
        }
    }
}

const ux_settings_t *ux_settings_read(ux_arena_t *arena, const ux_process_t *process,
                                      const ux_cpu_identity_t *cpu)
{
    ux_settings_t *settings = UX_NEW(arena, ux_settings_t);
    settings->profile = process->release->settings;
    settings->catalogue = settings->profile->catalogue();
    if (cpu != NULL) {
        settings->ticks_per_second = cpu->ticks_per_second;
        apply_shipped(arena, settings, cpu);
    }
    for (size_t i = 0; i < process->assignment_count; i++) {
        apply(arena, settings, process->caller.prefix, &process->assignments[i]);
    }
    parse_readings(arena, settings);
    return settings;
}

ux_status_t ux_settings_resolve(ux_arena_t *arena, const ux_process_t *process,
                                const ux_cpu_identity_t *cpu, const ux_settings_t **settings,
                                ux_error_t *error)
{
    *settings = ux_settings_read(arena, process, cpu);
    return ux_settings_check(*settings, "ucp", error);
}

/* UCX stops at the first in its own order, which is not the user's. So each is named. */
ux_status_t ux_settings_check(const ux_settings_t *settings, const char *group, ux_error_t *error)
{
    size_t length = 0;
    for (size_t i = 0; settings->any_refused && i < settings->reading_count; i++) {
        const ux_reading_t *reading = &settings->readings[i];
        const ux_variable_t *variable = reading->variable;
        if (reading->refused && variable->group->on_refusal == UX_REFUSAL_FAILS &&
            strcmp(variable->group->name, group) == 0 && length < sizeof(error->message)) {
            char expected[UX_EXPECTED_SIZE];
            length +=
                (size_t)snprintf(error->message + length, sizeof(error->message) - length,
                                 "%sUCX refuses %s: Invalid value for %s: '%.1000s'. Expected: %s",
                                 length > 0 ? ". " : "", reading->assignment->name,
                                 variable->param->name, reading->assignment->value,
                                 ux_param_expected(variable->param, settings->profile, expected));
        }
    }
    return length > 0 ? (error->status = UX_FINDING) : UX_OK;
}

static bool same_value(const ux_settings_t *a, const ux_settings_t *b,
                       const ux_variable_t *variable)
{
    const ux_reading_t *in_a = ux_settings_winner(a, variable);
    const ux_reading_t *in_b = ux_settings_winner(b, variable);
    if ((in_a != NULL && in_a->refused) != (in_b != NULL && in_b->refused)) {
        return false;
    }
    const ux_param_t *param = variable->param;
    if (ux_param_is_list(param) || param->type == UX_TYPE_TEXT) {
        return strcmp(ux_variable_text(a, variable), ux_variable_text(b, variable)) == 0;
    }
    return memcmp(ux_variable_values(a, variable), ux_variable_values(b, variable),
                  ux_param_width(param) * sizeof(ux_value_t)) == 0;
}

/* Whether the other agrees on every transport variable that this one assigns. */
static bool transports_agree(const ux_settings_t *settings, const ux_settings_t *other)
{
    for (size_t i = 0; i < settings->reading_count; i++) {
        const ux_variable_t *variable = settings->readings[i].variable;
        if ((variable->param->affects & UX_AFFECTS_TRANSPORTS) &&
            !same_value(settings, other, variable)) {
            return false;
        }
    }
    return true;
}

bool ux_settings_same_transports(const ux_settings_t *a, const ux_settings_t *b)
{
    return a->profile == b->profile && transports_agree(a, b) && transports_agree(b, a);
}
