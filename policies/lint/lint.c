/* Follows each assignment: is it read, accepted, in force, and of any use on this machine? */
#include "policies/lint/linter.h"

#include "engine/base/strings.h"
#include "engine/settings/describe.h"
#include "policies/transports/model.h"
#include "policies/words/tables.h"

#include <string.h>

const char *const ux_level_names[] = {"info", "warning", "error", NULL};

ux_finding_t *ux_lint_report(ux_linter_t *linter, const ux_assignment_t *assignment,
                             ux_level_t level, const char *kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = ux_vformat(linter->arena, format, args);
    va_end(args);
    /* A preset serves many releases and machines, so only what is wrong on all is an alarm. */
    static const char *const slips[] = {"misspelt", "unknown", "misread", NULL};
    if (assignment != NULL && assignment->origin == UX_ORIGIN_PRESET && level == UX_LEVEL_WARNING &&
        ux_name_index(slips, kind) < 0) {
        level = UX_LEVEL_INFO;
    }
    ux_finding_t *finding =
        UX_APPEND(linter->arena, linter->lint.findings, linter->lint.finding_count);
    *finding = (ux_finding_t){assignment, level, kind, message, NULL};
    return finding;
}

void ux_lint_suggest(ux_linter_t *linter, ux_finding_t *finding, const char *suggestion)
{
    if (suggestion != NULL) {
        finding->suggestion = suggestion;
        finding->message =
            ux_format(linter->arena, "%s; did you mean %s?", finding->message, suggestion);
    }
}

const char *ux_assignment_whereabouts(ux_arena_t *arena, const ux_assignment_t *assignment)
{
    if (assignment->origin == UX_ORIGIN_PRESET) {
        return ux_format(arena, "preset %s", assignment->place);
    }
    if (assignment->place != NULL) {
        return assignment->place;
    }
    return assignment->origin == UX_ORIGIN_ENVIRONMENT ? "the environment" : "the arguments";
}

const ux_assignment_t *ux_lint_source(const ux_linter_t *linter, const char *variable)
{
    const ux_settings_t *settings = linter->settings;
    for (size_t i = 0; i < settings->reading_count; i++) {
        const ux_reading_t *reading = &settings->readings[i];
        if (strcmp(reading->variable->name, variable) == 0 &&
            ux_settings_in_force(settings, reading->variable) == reading) {
            return reading->assignment;
        }
    }
    return NULL;
}

/* Why UCX does not use a group of variables here, or NULL if it does. */
static const char *lint_idle_reason(const ux_linter_t *linter, const ux_group_t *group)
{
    const bool is_domain = ux_starts_with(group->name, "md:");
    const bool is_library = *group->prefix == '\0' || group->on_refusal != UX_REFUSAL_FAILS;
    if (linter->uct == NULL || is_library || (!is_domain && strchr(group->name, ':') != NULL)) {
        return NULL;
    }
    const char *name = group->name + (is_domain ? strlen("md:") : 0);
    const char *reason = ux_format(linter->arena, "this machine has no %s", name);
    for (size_t i = 0; i < linter->uct->iface_count; i++) {
        const ux_iface_t *iface = &linter->uct->ifaces[i];
        if (strcmp(is_domain ? linter->uct->mds[iface->md].component : iface->transport, name) !=
            0) {
            continue;
        }
        const bool in_tls =
            ux_filter_transport(&linter->filter, iface->transport) != UX_IFACE_NOT_IN_TLS;
        if (in_tls && ux_filter_allows_device(&linter->filter, iface)) {
            return NULL;
        }
        reason = ux_format(linter->arena, "UCX_%s excludes %s",
                           in_tls ? ux_device_settings[iface->device_type] : "TLS", name);
    }
    return reason;
}

/* Whether a refusal matters depends on the machine as it is without the refused value. */
static const ux_uct_t *model_uct(const ux_linter_t *linter, const ux_cpu_identity_t *cpu)
{
    ux_process_t plain = *linter->process;
    plain.assignment_count = 0;
    const ux_settings_t *settings = linter->settings->any_refused
                                        ? ux_settings_read(linter->arena, &plain, cpu)
                                        : linter->settings;
    ux_uct_t *uct = UX_NEW(linter->arena, ux_uct_t);
    ux_error_t error;
    return ux_model_from_facts(linter->arena, &plain, settings, uct, &error) == UX_OK ? uct : NULL;
}

/* The likely slip behind a refused value, as a clause, or "". */
static const char *slip(const ux_assignment_t *assignment)
{
    const char *value = assignment->value;
    if (*value == '\0') {
        return " (it is empty; unset the variable instead)";
    }
    if (strchr(value, '\r') != NULL) {
        return " (it has a carriage return, from a file with Windows line endings)";
    }
    if (*value == '"' || *value == '\'') {
        return " (the quotes are part of the value)";
    }
    if (strchr(value, '#') != NULL) {
        return " (the comment is part of the value; give it a line of its own)";
    }
    return strpbrk(value, " \t") != NULL ? " (it has a space)" : "";
}

static void report_refusal(ux_linter_t *linter, const ux_assignment_t *assignment)
{
    const ux_settings_t *settings = linter->settings;
    const ux_variable_t *variable = NULL;
    const char *idle = "";
    for (size_t i = 0; i < settings->reading_count && idle != NULL; i++) {
        if (settings->readings[i].assignment == assignment && settings->readings[i].refused) {
            variable = settings->readings[i].variable;
            idle = lint_idle_reason(linter, variable->group);
        }
    }
    if (variable == NULL) {
        return;
    }
    static const char *const results[] = {
        [UX_REFUSAL_FAILS] = "",
        [UX_REFUSAL_IGNORED] = ". UCX prints an error and keeps the default",
        [UX_REFUSAL_STOPS] = ". UCX prints an error and stops reading UCX_MEM_* variables",
    };
    const ux_release_t *accepting = ux_first_to_accept(linter->arena, linter->process, assignment);
    const char *later = accepting == NULL
                            ? ""
                            : ux_format(linter->arena, ". UCX %s is the first to accept it",
                                        ux_release_label(linter->arena, accepting->version));
    char expected[UX_EXPECTED_SIZE];
    ux_lint_report(linter, assignment, UX_LEVEL_ERROR, "refused",
                   "UCX refuses '%.200s'%s; it expects %s%s%s", assignment->value, slip(assignment),
                   ux_param_expected(variable->param, settings->profile, expected),
                   idle != NULL ? ux_format(linter->arena, ". That shows only elsewhere: %s", idle)
                                : results[variable->group->on_refusal],
                   later);
}

/* The assignment that takes the place of one that is in force for no variable. */
static const ux_assignment_t *find_rival(const ux_linter_t *linter, const char *stem)
{
    const ux_catalogue_t *catalogue = linter->settings->catalogue;
    UX_FOR_EACH_SPELLING (spelling, catalogue, stem, strlen(stem)) {
        const ux_reading_t *winner =
            ux_settings_winner(linter->settings, &catalogue->variables[spelling->variable]);
        if (winner != NULL) {
            return winner->assignment;
        }
    }
    return NULL;
}

static void report_loser(ux_linter_t *linter, const ux_assignment_t *loser)
{
    const ux_assignment_t *rival =
        find_rival(linter, ux_name_stem(loser->name, linter->process->caller.prefix));
    if (rival == NULL) {
        return;
    }
    const char *where = ux_assignment_whereabouts(linter->arena, rival);
    const bool same_name = strcmp(rival->name, loser->name) == 0;
    const bool same_value = strcmp(rival->value, loser->value) == 0;
    if (same_name && rival->origin == loser->origin) {
        ux_lint_report(linter, loser, same_value ? UX_LEVEL_INFO : UX_LEVEL_WARNING, "given-twice",
                       "given twice; the last, '%.200s' from %s, is used", rival->value, where);
    } else if (!same_value) {
        /* That a stronger source wins is the point of having one; a stronger name is a surprise. */
        ux_lint_report(linter, loser, same_name ? UX_LEVEL_INFO : UX_LEVEL_WARNING, "overridden",
                       "overridden by %s=%.200s from %s", rival->name, rival->value, where);
    }
}

static void check_effect(ux_linter_t *linter, const ux_assignment_t *assignment)
{
    const char *reason = NULL;
    for (size_t i = 0; i < linter->settings->reading_count; i++) {
        const ux_reading_t *reading = &linter->settings->readings[i];
        if (reading->assignment != assignment) {
            continue;
        }
        const char *idle = lint_idle_reason(linter, reading->variable->group);
        if (idle == NULL && strcmp(reading->variable->name, "CUDA_IPC_BW") == 0) {
            ux_lint_report(linter, assignment, UX_LEVEL_INFO, "no-effect",
                           "steers only the choice of lanes: this release's protocol estimates "
                           "ignore it, and go by the GPU's generation");
        }
        if (idle == NULL || !(reading->variable->param->affects & UX_AFFECTS_SELECTION)) {
            return;
        }
        reason = reason == NULL || ux_starts_with(idle, "UCX_") ? idle : reason;
    }
    ux_lint_report(linter, assignment, UX_LEVEL_INFO, "no-effect", "has no effect here: %s",
                   reason);
}

/* A name that one source gives twice gets the same findings twice. */
static void drop_repeats(ux_lint_t *lint)
{
    size_t kept = 0;
    for (size_t i = 0; i < lint->finding_count; i++) {
        const ux_finding_t *finding = &lint->findings[i];
        const ux_assignment_t *own = finding->assignment;
        bool repeats = false;
        for (size_t j = 0; j < kept && !repeats && own != NULL && own->place == NULL; j++) {
            const ux_assignment_t *other = lint->findings[j].assignment;
            repeats = other != NULL && other->origin == own->origin &&
                      strcmp(other->name, own->name) == 0 &&
                      strcmp(lint->findings[j].message, finding->message) == 0;
        }
        if (!repeats) {
            lint->findings[kept++] = *finding;
        }
    }
    lint->finding_count = kept;
}

static void check_assignment(ux_linter_t *linter, const ux_assignment_t *assignment)
{
    if (!ux_lint_name(linter, assignment)) {
        return;
    }
    const ux_uptake_t uptake = ux_assignment_uptake(linter->settings, assignment);
    if (uptake.refusal != NULL) {
        report_refusal(linter, assignment);
    } else if (!uptake.in_force) {
        report_loser(linter, assignment);
    } else {
        ux_lint_value(linter, uptake.first);
        if (assignment->origin != UX_ORIGIN_PRESET) {
            check_effect(linter, assignment);
        }
    }
}

static void check_all(ux_linter_t *linter)
{
    const ux_process_t *process = linter->process;
    linter->lint.settings = linter->settings;
    linter->filter = ux_filter_read(
        linter->arena, &(ux_worker_t){.release = process->release, .settings = linter->settings});
    for (size_t i = 0; i < process->assignment_count; i++) {
        check_assignment(linter, &process->assignments[i]);
    }
    ux_lint_lists(linter);
    drop_repeats(&linter->lint);
}

ux_lint_t ux_lint_settings(ux_arena_t *arena, const ux_scenario_t *scenario)
{
    const ux_cpu_identity_t cpu = ux_model_cpu(&scenario->local);
    ux_linter_t linter = {.arena = arena, .scenario = scenario, .process = &scenario->local};
    linter.settings = ux_settings_read(arena, linter.process, &cpu);
    linter.uct = model_uct(&linter, &cpu);
    check_all(&linter);
    ux_lint_outcome(&linter);
    return linter.lint;
}

ux_lint_t ux_lint_surprises(ux_arena_t *arena, const ux_scenario_t *scenario,
                            const ux_settings_t *settings, const struct ux_uct *uct)
{
    static const char *const kinds[] = {"misspelt", "unknown",      "removed", "too-new",
                                        "misread",  "unknown-item", "crash",   NULL};
    ux_linter_t linter = {.arena = arena,
                          .scenario = scenario,
                          .process = &scenario->local,
                          .settings = settings,
                          .uct = uct};
    if (scenario->local.assignment_count > 0) {
        check_all(&linter);
    }
    size_t kept = 0;
    for (size_t i = 0; i < linter.lint.finding_count; i++) {
        const ux_finding_t *finding = &linter.lint.findings[i];
        if (finding->level >= UX_LEVEL_WARNING && ux_name_index(kinds, finding->kind) >= 0) {
            linter.lint.findings[kept++] = *finding;
        }
    }
    linter.lint.finding_count = kept;
    return linter.lint;
}
