/* A policy's results as text, and the same text inside JUnit XML. */
#include "tools/formats/render/check.h"

#include "engine/base/text.h"
#include "tools/formats/render/junit.h"
#include "tools/formats/render/style.h"

#define PIVOTS_HEADING "The verdict rests on assumed facts. Each of these would turn it:"

static void print_rule(ux_arena_t *arena, FILE *stream, const ux_check_results_t *results,
                       const ux_rule_result_t *result, bool all)
{
    const bool broken = result->outcome == UX_RULE_BROKEN;
    const char *word = broken ? ux_severity_names[result->rule->severity]
                       : result->outcome == UX_RULE_PASSED ? "ok"
                                                           : ux_rule_outcome_names[result->outcome];
    const ux_style_t style = result->outcome == UX_RULE_PASSED ? UX_STYLE_GOOD
                             : broken && result->rule->severity == UX_SEVERITY_ERROR
                                 ? UX_STYLE_BAD
                                 : UX_STYLE_WARNING;
    fprintf(stream, "%s %s: %s\n", ux_styled(arena, stream, style, word),
            ux_printable(arena, result->rule->name),
            ux_printable(arena, ux_rule_result_text(arena, result)));
    const ux_strings_t lines = ux_rule_result_lines(arena, results, result, all);
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(stream, "%s\n", ux_printable(arena, lines.items[i]));
    }
}

void ux_check_print(ux_arena_t *arena, FILE *stream, const ux_check_results_t *results, bool all,
                    bool strict)
{
    const ux_policy_t *policy = results->policy;
    fprintf(stream, "Policy %s%s%s\n", ux_printable(arena, policy->name),
            policy->description[0] != '\0' ? ": " : "", ux_printable(arena, policy->description));
    const ux_strings_t scope = ux_check_scope_lines(arena, results);
    for (size_t i = 0; i < scope.count; i++) {
        fprintf(stream, "%s\n", ux_printable(arena, scope.items[i]));
    }
    fputc('\n', stream);
    for (size_t i = 0; i < policy->rule_count; i++) {
        print_rule(arena, stream, results, &results->rules[i], all);
    }
    for (size_t i = 0; i < results->pivots.count; i++) {
        fprintf(stream, "%s  %s\n", i == 0 ? "\n" PIVOTS_HEADING "\n" : "",
                ux_printable(arena, results->pivots.items[i]));
    }
    const ux_status_t status = ux_check_status(results, strict);
    fprintf(stream, "\n%s: %s, %s.\n",
            status == UX_FINDING       ? "Failed"
            : results->tables == 0     ? "Nothing was checked"
            : status == UX_UNAVAILABLE ? "Undecided"
                                       : "Passed",
            ux_counted(arena, results->counts[UX_SEVERITY_ERROR], "error"),
            ux_counted(arena, results->counts[UX_SEVERITY_WARNING], "warning"));
}

static ux_junit_result_t junit_result(const ux_check_results_t *results,
                                      const ux_rule_result_t *result, bool strict)
{
    const ux_severity_t failing = strict ? UX_SEVERITY_WARNING : UX_SEVERITY_ERROR;
    if (result->outcome == UX_RULE_UNMATCHED && (strict || results->tables == 0)) {
        return UX_JUNIT_ERROR;
    }
    if (strict && (results->tables == 0 || ux_rule_holds_in_part(result))) {
        return UX_JUNIT_ERROR;
    }
    if (result->outcome == UX_RULE_UNDECIDED) {
        return result->rule->severity >= failing ? UX_JUNIT_ERROR : UX_JUNIT_SKIPPED;
    }
    if (result->tables == 0) {
        return UX_JUNIT_SKIPPED;
    }
    return result->outcome == UX_RULE_BROKEN && result->rule->severity >= failing ? UX_JUNIT_FAILED
                                                                                  : UX_JUNIT_PASSED;
}

void ux_check_print_junit(ux_arena_t *arena, FILE *stream, const ux_check_results_t *results,
                          bool strict)
{
    const ux_policy_t *policy = results->policy;
    ux_junit_case_t *cases = UX_NEW_ARRAY(arena, ux_junit_case_t, policy->rule_count + 1);
    for (size_t i = 0; i < policy->rule_count; i++) {
        const ux_rule_result_t *result = &results->rules[i];
        const ux_strings_t lines = ux_rule_result_lines(arena, results, result, true);
        cases[i] = (ux_junit_case_t){
            policy->name, result->rule->name, junit_result(results, result, strict),
            ux_rule_result_text(arena, result), ux_strings_join(arena, &lines, "\n")};
    }
    cases[policy->rule_count] =
        (ux_junit_case_t){policy->name, "assumed facts", strict ? UX_JUNIT_ERROR : UX_JUNIT_SKIPPED,
                          PIVOTS_HEADING, ux_strings_join(arena, &results->pivots, "\n")};
    ux_print_junit(arena, stream, policy->name, cases,
                   policy->rule_count + (results->pivots.count > 0));
}

void ux_warn_of_unchecked(ux_arena_t *arena, const ux_check_results_t *results,
                          ux_warnings_t *warnings)
{
    for (size_t i = 0; i < results->policy->rule_count; i++) {
        const ux_rule_result_t *result = &results->rules[i];
        if (result->tables == 0) {
            ux_warnings_add(warnings, ux_format(arena, "rule %s was %s", result->rule->name,
                                                ux_rule_result_text(arena, result)));
        }
    }
}
