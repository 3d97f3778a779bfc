#include "policies/checks/words.h"

#include "policies/words/tables.h"

#include <string.h>

enum {
    SHOWN_BREACHES = 12,
    SHOWN_PAIRS = 4
};

const char *ux_breach_headline(ux_arena_t *arena, const ux_breach_t *breach)
{
    const ux_violation_t *violation = &breach->violation;
    const ux_table_t *table = violation->table;
    /* A log's title may not give a whole query. */
    const char *subject = breach->origin != NULL ? ux_query_text(arena, &table->query)
                          : table->title != NULL ? ux_format(arena, "%s,", table->title)
                                                 : "a table with no title,";
    return ux_format(arena, "%s %s %s", subject,
                     ux_size_range_text(arena, violation->min, violation->max),
                     violation->offence.problem);
}

const char *ux_breach_place(ux_arena_t *arena, const ux_breach_t *breach)
{
    ux_strings_t parts = {0}, pairs = {0};
    if (breach->origin != NULL) {
        ux_strings_add(arena, &parts, breach->origin->scenario.local.machine->name);
    }
    ux_strings_addf(arena, &parts, "UCX %s", ux_release_label(arena, breach->ucx));
    if (breach->peer != UX_PEER_COUNT) {
        ux_strings_add(arena, &parts, ux_locality_names[breach->peer]);
    }
    for (size_t i = 0; i < UX_MIN(breach->pair_count, SHOWN_PAIRS); i++) {
        ux_strings_addf(arena, &pairs, "%u>%u", breach->pairs[i].gpu, breach->pairs[i].remote_gpu);
    }
    if (breach->pair_count > SHOWN_PAIRS) {
        ux_strings_addf(arena, &pairs, "and %s",
                        ux_counted(arena, breach->pair_count - SHOWN_PAIRS, "more pair"));
    }
    if (pairs.count > 0) {
        ux_strings_addf(arena, &parts, "GPUs %s", ux_strings_join(arena, &pairs, " "));
    }
    return ux_strings_join(arena, &parts, ", ");
}

const char *ux_rule_result_text(ux_arena_t *arena, const ux_rule_result_t *result)
{
    if (result->outcome == UX_RULE_EXCLUDED) {
        return "not checked: it matches no table within the options given";
    }
    if (result->outcome == UX_RULE_UNMATCHED) {
        return ux_format(arena, "not checked: it matches no table, since %s", result->remark);
    }
    if (result->outcome == UX_RULE_UNDECIDED) {
        return ux_format(arena, "cannot be judged: %s", result->remark);
    }
    size_t counting = 0, excused = 0;
    for (size_t i = 0; i < result->breach_count; i++) {
        counting += result->breaches[i].counts;
        excused += result->breaches[i].violation.excuse != NULL;
    }
    ux_strings_t parts = {0};
    ux_strings_addf(arena, &parts, "%s in %s",
                    counting > 0 ? ux_counted(arena, counting, "violation") : "holds",
                    ux_counted(arena, result->tables, "table"));
    if (excused > 0) {
        ux_strings_addf(arena, &parts, "%s excused", ux_counted(arena, excused, "range"));
    }
    if (result->breach_count > counting + excused) {
        ux_strings_addf(
            arena, &parts, "%s that the workload never uses",
            ux_counted(arena, result->breach_count - counting - excused, "offending range"));
    }
    if (result->remark != NULL) {
        ux_strings_add(arena, &parts, result->remark);
    }
    return ux_strings_join(arena, &parts, "; ");
}

static void add_lines(ux_arena_t *arena, const char *indent, const char *text, ux_strings_t *lines)
{
    const ux_strings_t pieces = ux_strings_split(arena, text, '\n');
    for (size_t i = 0; i < pieces.count; i++) {
        ux_strings_addf(arena, lines, "%s%s", indent, pieces.items[i]);
    }
}

static void add_breach(ux_arena_t *arena, const ux_check_results_t *results,
                       const ux_breach_t *breach, const ux_breach_t *previous, ux_strings_t *lines)
{
    const ux_violation_t *violation = &breach->violation;
    const char *place = ux_breach_place(arena, breach);
    if (previous == NULL || strcmp(place, ux_breach_place(arena, previous)) != 0) {
        ux_strings_addf(arena, lines, "  %s", place);
    }
    ux_strings_addf(arena, lines, "    %s", ux_breach_headline(arena, breach));
    if (violation->row != NULL) {
        ux_strings_addf(arena, lines, "      row: %s", ux_range_text(arena, violation->row));
    }
    if (results->workload != NULL) {
        ux_strings_addf(arena, lines, "      weight: %s",
                        ux_weight_text(arena, results->workload, breach->weight));
    }
    if (violation->excuse != NULL) {
        ux_strings_addf(arena, lines, "      excused: %s", violation->excuse);
    } else if (breach->reason.text != NULL) {
        const bool again = previous != NULL && previous->violation.excuse == NULL &&
                           strcmp(previous->reason.text, breach->reason.text) == 0;
        add_lines(arena, "      ",
                  ux_format(arena, "why: %s", again ? "the same" : breach->reason.text), lines);
    }
}

ux_strings_t ux_rule_result_lines(ux_arena_t *arena, const ux_check_results_t *results,
                                  const ux_rule_result_t *result, bool all)
{
    ux_strings_t lines = {0};
    const ux_breach_t *previous = NULL;
    size_t listed = 0;
    if (result->outcome == UX_RULE_BROKEN && result->rule->description[0] != '\0') {
        add_lines(arena, "  ", result->rule->description, &lines);
    }
    for (size_t i = 0; i < result->breach_count; i++) {
        const ux_breach_t *breach = &result->breaches[i];
        if (all || (breach->counts && ++listed <= SHOWN_BREACHES)) {
            add_breach(arena, results, breach, previous, &lines);
            previous = breach;
        } else if (breach->violation.excuse != NULL) {
            const char *line = ux_format(arena, "  excused: %s", breach->violation.excuse);
            ux_strings_add_once(arena, &lines, line);
        }
    }
    if (listed > SHOWN_BREACHES) {
        ux_strings_addf(arena, &lines, "  and %zu more; --all lists them", listed - SHOWN_BREACHES);
    }
    return lines;
}

static void add_process(ux_arena_t *arena, const ux_process_t *process, const char *option,
                        ux_strings_t *settings, ux_check_scope_t *scope)
{
    const ux_machine_t *machine = process->machine;
    ux_strings_add_once(arena, &scope->machines, machine->name);
    ux_strings_add_once(arena, &scope->releases, process->release->version);
    for (size_t i = 0; i < process->assignment_count; i++) {
        const ux_assignment_t *setting = &process->assignments[i];
        const char *text =
            ux_format(arena, "%s=%s", setting->name, ux_shell_word(arena, setting->value));
        if (!ux_strings_have(&scope->settings, text)) {
            ux_strings_add_once(arena, settings, text);
        }
    }
    for (size_t i = 0; i < machine->assumed_count; i++) {
        const ux_assumption_t *assumed = &machine->assumed[i];
        const char *fact = ux_format(arena, "%s=%s", assumed->fact, assumed->value);
        ux_strings_add_once(arena, &scope->assumed,
                            ux_format(arena, "--%s %s", option, ux_shell_word(arena, fact)));
    }
}

ux_check_scope_t ux_check_scope(ux_arena_t *arena, const ux_check_results_t *results)
{
    ux_check_scope_t scope = {0};
    for (size_t i = 0; results->plan != NULL && i < results->plan->case_count; i++) {
        const ux_scenario_t *scenario = &results->plan->cases[i].scenario;
        if (results->plan->cases[i].repeats) {
            continue;
        }
        const bool alike = scenario->remote.machine == scenario->local.machine;
        add_process(arena, &scenario->local, "set", &scope.settings, &scope);
        add_process(arena, &scenario->remote, alike ? "set" : "remote-set", &scope.remote_settings,
                    &scope);
        ux_strings_add_once(arena, &scope.peers, ux_peer_names[scenario->peer]);
        for (size_t j = 0; j < scenario->query_count; j++) {
            ux_strings_add_once(arena, &scope.ops, ux_op_names[scenario->queries[j].op]);
            ux_strings_add_once(arena, &scope.memory, ux_mem_type_names[scenario->queries[j].mem]);
        }
    }
    for (size_t i = 0; results->workload != NULL && i < results->workload->assumptions.count; i++) {
        ux_strings_add_once(arena, &scope.assumed, results->workload->assumptions.items[i]);
    }
    return scope;
}

ux_strings_t ux_check_scope_lines(ux_arena_t *arena, const ux_check_results_t *results)
{
    ux_check_scope_t scope = ux_check_scope(arena, results);
    ux_strings_t lines = {0};
    for (size_t i = 0; i < scope.releases.count; i++) {
        scope.releases.items[i] = ux_release_label(arena, scope.releases.items[i]);
    }
    if (scope.machines.count > 0) {
        ux_strings_addf(arena, &lines, "Scope: %s; UCX %s (%s); peer %s; op %s; mem %s",
                        ux_strings_join(arena, &scope.machines, ", "),
                        ux_strings_join(arena, &scope.releases, ", "),
                        ux_basis_names[results->basis], ux_strings_join(arena, &scope.peers, ","),
                        ux_strings_join(arena, &scope.ops, ","),
                        ux_strings_join(arena, &scope.memory, ","));
    } else if (results->plan == NULL) {
        ux_strings_addf(arena, &lines, "Scope: %s tables", ux_basis_names[results->basis]);
    }
    const ux_build_t *build = ux_check_build(results);
    if (build != NULL) {
        ux_strings_addf(arena, &lines, "Build: %s, on %s", build->prefix, build->oracle_text);
    }
    if (scope.settings.count > 0) {
        ux_strings_addf(arena, &lines, "Settings: %s",
                        ux_strings_join(arena, &scope.settings, " "));
    }
    if (scope.remote_settings.count > 0) {
        ux_strings_addf(arena, &lines, "On the peer only: %s",
                        ux_strings_join(arena, &scope.remote_settings, " "));
    }
    if (scope.assumed.count > 0) {
        ux_strings_addf(arena, &lines, "Assumed: %s", ux_strings_join(arena, &scope.assumed, " "));
    }
    return lines;
}
