/* Expectations about tables, and the reports of those that fail. */
#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "policies/checks/words.h"
#include "policies/words/tables.h"
#include "tools/formats/policy/policy.h"
#include "tools/lib/questions/check.h"
#include "tools/lib/scenario.h"

#include <string.h>

typedef struct expectation {
    const ucxplain_scenario_t *scenario;
    const char *op;
    uint64_t min, max;
    const char *name; /* of the protocol or the policy */
    const char *const *rows;
} expectation_t;

/* The one table that an expectation is about. */
typedef struct actual {
    ux_scenario_t scenario;
    ux_prediction_t prediction;
    ux_subject_t subject;
    const ux_table_t *table;
    const ux_build_t *build; /* NULL for a prediction */
} actual_t;

static ux_status_t find_actual(ux_library_call_t *call, const expectation_t *expected,
                               actual_t *actual)
{
    ux_arena_t *arena = &call->scratch;
    ux_error_t *error = &call->error;
    ux_spec_t spec;
    UX_TRY(ux_library_spec(call, expected->scenario, expected->op, &spec));
    UX_TRY(ux_library_need(call, expected->op, "operation"));
    UX_TRY(ux_check_open_build(arena, &spec, &actual->build, error));
    UX_TRY(ux_spec_resolve(arena, &spec, &actual->scenario, NULL, error));
    const ux_build_t *build = actual->build;
    UX_TRY(build != NULL ? build->ask(build, arena, &actual->scenario, &actual->prediction,
                                      &actual->subject, NULL, error)
                         : ux_subject_predict(arena, &actual->scenario, &actual->prediction,
                                              &actual->subject, error));
    actual->table = &actual->subject.tables.tables[0];
    return UX_OK;
}

static ux_status_t report(ux_library_call_t *call, const actual_t *actual,
                          const ux_strings_t *wanted, const char *reason)
{
    ux_arena_t *arena = &call->scratch;
    ux_strings_t lines = {0};
    ux_strings_addf(arena, &lines, "%s from %s memory on %s, %s, UCX %s",
                    ux_op_names[actual->table->query.op],
                    ux_mem_type_names[actual->table->query.mem],
                    actual->scenario.local.machine->name, ux_locality_names[actual->scenario.peer],
                    ux_release_label(arena, actual->subject.tables.ucx));
    if (actual->build != NULL) {
        ux_strings_addf(arena, &lines, "build: %s, on %s", actual->build->prefix,
                        actual->build->oracle_text);
    }
    ux_strings_addf(arena, &lines, "expected:\n  %s\nactual:",
                    wanted->count > 0 ? ux_strings_join(arena, wanted, "\n  ") : "no rows");
    for (size_t i = 0; i < actual->table->range_count; i++) {
        const ux_range_t *row = &actual->table->ranges[i];
        ux_strings_addf(arena, &lines, "  %s %s %s  (%s)",
                        ux_size_range_text(arena, row->min, row->max), row->protocol, row->config,
                        row->description);
    }
    if (actual->table->range_count == 0) {
        ux_strings_add(arena, &lines, "  no rows");
    }
    ux_strings_addf(arena, &lines, "reason: %s", reason);
    call->report = ux_strings_join(arena, &lines, "\n");
    return UX_FINDING;
}

static ux_judgement_t judge(ux_arena_t *arena, const actual_t *actual, uint64_t min, uint64_t max,
                            const char *protocol)
{
    const ux_policy_rule_t rule = {
        .name = "expectation",
        .description = "",
        .severity = UX_SEVERITY_ERROR,
        .scope = {.min = min, .max = max},
        .required = {.protocols = {UX_LIST_ALLOW,
                                   ux_copy(arena, (const void *)&protocol, sizeof(protocol)), 1}}};
    ux_judgement_t judgement = {0};
    /* The violations point to their rule. */
    ux_rule_judge(arena, ux_copy(arena, &rule, sizeof(rule)), &actual->subject, &judgement);
    return judgement;
}

/* Why some size in min..max does not use the protocol; NULL if none is seen not to. */
static const char *find_offence(ux_arena_t *arena, const actual_t *actual, uint64_t min,
                                uint64_t max, const char *protocol)
{
    const ux_judgement_t judgement = judge(arena, actual, min, max, protocol);
    if (judgement.violation_count == 0) {
        return NULL;
    }
    const ux_violation_t *first = judgement.violations;
    return ux_format(
        arena, "at %s, %s", ux_size_range_text(arena, first->min, first->max),
        ux_violation_explain(arena, &actual->subject, &actual->prediction, first).text);
}

static ux_status_t expect_protocol(ux_library_call_t *call, const void *request)
{
    const expectation_t *expected = request;
    ux_arena_t *arena = &call->scratch;
    UX_TRY(ux_library_need(call, expected->name, "protocol"));
    if (expected->min > expected->max) {
        return ux_fail(&call->error, UX_BAD_INPUT,
                       "the smallest size, %ju, is above the largest, %ju",
                       (uintmax_t)expected->min, (uintmax_t)expected->max);
    }
    actual_t actual;
    UX_TRY(find_actual(call, expected, &actual));
    const ux_scope_t sizes = {.min = expected->min, .max = expected->max};
    if (!ux_scope_has_size_for(&sizes, actual.table->query.op)) {
        return ux_fail(&call->error, UX_BAD_INPUT, "an atomic has 4 or 8 bytes, and not %s",
                       ux_size_range_text(arena, sizes.min, sizes.max));
    }
    const char *reason = find_offence(arena, &actual, expected->min, expected->max, expected->name);
    const char *wanted = ux_format(
        arena, "%s %s", ux_size_range_text(arena, expected->min, expected->max), expected->name);
    if (reason != NULL) {
        return report(call, &actual, &(ux_strings_t){&wanted, 1}, reason);
    }
    const char *unknown =
        judge(arena, &actual, expected->min, expected->max, expected->name).unknown;
    if (unknown != NULL) {
        report(call, &actual, &(ux_strings_t){&wanted, 1},
               ux_format(arena, "this build's table does not show %s", unknown));
    }
    return unknown != NULL ? UX_UNAVAILABLE : UX_OK;
}

ucxplain_status_t ucxplain_expect_protocol(const ucxplain_scenario_t *scenario, const char *op,
                                           uint64_t min, uint64_t max, const char *protocol,
                                           ucxplain_error_t **error)
{
    return ux_library_run(expect_protocol, &(expectation_t){scenario, op, min, max, protocol, NULL},
                          error);
}

static const char *take_word(ux_arena_t *arena, const char **text)
{
    const char *word = *text + strspn(*text, " \t");
    const size_t length = strcspn(word, " \t");
    *text = word + length + strspn(word + length, " \t");
    return ux_strndup(arena, word, length);
}

static ux_status_t read_row(ux_library_call_t *call, const char *text, ux_range_t *row)
{
    *row = (ux_range_t){.config = text};
    const char *sizes = take_word(&call->scratch, &row->config);
    row->protocol = take_word(&call->scratch, &row->config);
    if (*row->protocol == '\0' ||
        !ux_size_range_parse(&call->scratch, sizes, &row->min, &row->max)) {
        return ux_fail(&call->error, UX_BAD_INPUT,
                       "'%.200s' is no row; write sizes and a protocol, as in \"0..92 egr/short\"",
                       text);
    }
    return UX_OK;
}

/* Why the actual row is not the expected one; NULL if it is. Either is NULL past its table's end.
 */
static const char *compare_rows(ux_arena_t *arena, const actual_t *actual, const ux_range_t *wanted,
                                const ux_range_t *row)
{
    const char *offence =
        wanted != NULL ? find_offence(arena, actual, wanted->min, wanted->max, wanted->protocol)
                       : NULL;
    if (offence != NULL || row == NULL) {
        return offence != NULL ? offence : "the table has ended";
    }
    uint64_t size = row->min;
    if (wanted != NULL && wanted->min == row->min && strcmp(wanted->protocol, row->protocol) == 0) {
        if (wanted->max == row->max) {
            return *wanted->config == '\0' || strcmp(wanted->config, row->config) == 0
                       ? NULL
                       : ux_format(arena, "its lanes are %s", row->config);
        }
        size = UX_MIN(wanted->max, row->max) + 1;
    }
    if (actual->table->selection == NULL) {
        return ux_format(arena, "at %s, " UX_UNMODELLED_TABLE, ux_size_text(arena, size));
    }
    return ux_format(
        arena, "at %s, %s", ux_size_text(arena, size),
        ux_explain_briefly(arena, ux_explain(arena, actual->subject.scenario, &actual->prediction,
                                             actual->table, size)));
}

static ux_status_t expect_table(ux_library_call_t *call, const void *request)
{
    const expectation_t *expected = request;
    ux_arena_t *arena = &call->scratch;
    UX_TRY(ux_library_need(call, expected->rows, "list of rows"));
    ux_strings_t texts = {0};
    ux_range_t *wanted = NULL;
    for (size_t count = 0; expected->rows[count] != NULL;) {
        ux_strings_add(arena, &texts, expected->rows[count]);
        ux_range_t *row = UX_APPEND(arena, wanted, count);
        UX_TRY(read_row(call, texts.items[count - 1], row));
    }
    actual_t actual;
    UX_TRY(find_actual(call, expected, &actual));
    if (actual.subject.refusal != NULL) {
        return report(call, &actual, &texts, actual.subject.refusal);
    }
    const ux_table_t *table = actual.table;
    for (size_t i = 0; i < UX_MAX(texts.count, table->range_count); i++) {
        const char *reason = compare_rows(arena, &actual, i < texts.count ? &wanted[i] : NULL,
                                          i < table->range_count ? &table->ranges[i] : NULL);
        if (reason != NULL) {
            return report(call, &actual, &texts,
                          ux_format(arena, "row %zu differs: %s", i + 1, reason));
        }
    }
    return UX_OK;
}

ucxplain_status_t ucxplain_expect_table(const ucxplain_scenario_t *scenario, const char *op,
                                        const char *const *rows, ucxplain_error_t **error)
{
    return ux_library_run(expect_table, &(expectation_t){scenario, op, .rows = rows}, error);
}

static ux_status_t expect_policy(ux_library_call_t *call, const void *request)
{
    const expectation_t *expected = request;
    ux_arena_t *arena = &call->scratch;
    ux_policy_t policy;
    ux_check_request_t asked = {&policy, .sizes.max = UX_SIZE_INF};
    ux_check_results_t results;
    UX_TRY(ux_library_spec(call, expected->scenario, NULL, &asked.spec));
    UX_TRY(ux_library_need(call, expected->name, "policy"));
    UX_TRY(ux_policy_load(arena, expected->name, &policy, &call->error));
    UX_TRY(ux_ask_verdict(arena, &asked, &results, NULL, &call->error));
    bool undecided = false;
    for (size_t i = 0; i < policy.rule_count; i++) {
        undecided |= results.rules[i].outcome == UX_RULE_UNDECIDED;
    }
    const ux_status_t status =
        results.tables == 0 && !undecided ? UX_BAD_INPUT : ux_check_status(&results, false);
    ux_strings_t lines = {0};
    ux_strings_addf(arena, &lines, "expected: policy %s holds", policy.name);
    for (size_t i = 0; status != UX_OK && i < policy.rule_count; i++) {
        const ux_rule_result_t *rule = &results.rules[i];
        const ux_strings_t details = ux_rule_result_lines(arena, &results, rule, false);
        ux_strings_addf(arena, &lines, "%s: %s", rule->rule->name,
                        ux_rule_result_text(arena, rule));
        ux_strings_add_all(arena, &lines, details);
    }
    call->report = ux_strings_join(arena, &lines, "\n");
    return status;
}

ucxplain_status_t ucxplain_expect_policy(const ucxplain_scenario_t *scenario, const char *policy,
                                         ucxplain_error_t **error)
{
    return ux_library_run(expect_policy, &(expectation_t){scenario, .name = policy}, error);
}
