/* The public questions. Each takes its options, and leaves the rest to what its command calls. */
#include "engine/base/bytes.h"
#include "policies/spec/change.h"
#include "policies/spec/deployment.h"
#include "policies/spec/text.h"
#include "tools/formats/log/log.h"
#include "tools/formats/policy/policy.h"
#include "tools/formats/render/diagnosis.h"
#include "tools/formats/render/diff.h"
#include "tools/formats/render/fix.h"
#include "tools/formats/render/log.h"
#include "tools/formats/spec/load.h"
#include "tools/lib/options.h"
#include "tools/lib/questions/check.h"
#include "tools/lib/questions/config.h"
#include "tools/lib/questions/diagnose.h"
#include "tools/lib/questions/diff.h"
#include "tools/lib/questions/explain.h"
#include "tools/lib/questions/fix.h"
#include "tools/lib/questions/protocols.h"
#include "tools/lib/questions/select.h"
#include "tools/lib/result.h"
#include "tools/lib/scenario.h"

#include <string.h>

#define KNOWN(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CHECK_OPTIONS "size=", "all-gpus", "strict", "all"

typedef struct request {
    const ucxplain_scenario_t *scenario, *after;
    const char *const *options, *const *files;
    const char *op, *policy, *glob;
    uint64_t size;
} request_t;

static bool has(const request_t *request, const char *option)
{
    return ux_words_value(request->options, option) != NULL;
}

static ux_status_t begin(const ux_reply_t *reply, const request_t *request,
                         const char *const *known, ux_spec_t *spec)
{
    UX_TRY(ux_words_check(reply->arena, request->options, known, reply->error));
    return ux_library_spec(reply->call, request->scenario, request->op, spec);
}

static ux_status_t need_model(const ux_reply_t *reply, const ux_spec_t *spec, const char *question)
{
    return spec->ucx_prefix.count == 0
               ? UX_OK
               : ux_fail(reply->error, UX_BAD_INPUT,
                         "only the model can %s, and not a real install; unset ucx-prefix",
                         question);
}

static void print_with_warnings(const ux_reply_t *reply, json_object *document)
{
    ux_json_add_strings(document, "warnings", reply->warnings->texts);
    ux_json_print(reply->json, document);
}

static ux_status_t answer_select(ux_reply_t *reply, const void *data)
{
    const request_t *request = data;
    ux_select_question_t question = {0};
    UX_TRY(ux_library_spec(reply->call, request->scenario, request->op, &question.spec));
    UX_TRY(ux_ask_select(reply->arena, &question, reply->warnings, reply->error));
    ux_select_print_json(reply->arena, reply->json, &question, reply->warnings);
    ux_select_print(reply->arena, reply->text, &question);
    return UX_OK;
}

ucxplain_status_t ucxplain_select_result(const ucxplain_scenario_t *scenario, const char *op,
                                         ucxplain_result_t **result, ucxplain_error_t **error)
{
    return ux_library_ask(answer_select, &(request_t){scenario, .op = op}, result, error);
}

static ux_status_t answer_explain(ux_reply_t *reply, const void *data)
{
    const request_t *request = data;
    ux_explain_question_t question = {
        .size = request->size,
        .why_not = {ux_words_value(request->options, "why-not"), has(request, "all")}};
    UX_TRY(ux_library_need(reply->call, request->op, "operation"));
    UX_TRY(begin(reply, request, KNOWN("why-not=", "all"), &question.spec));
    UX_TRY(need_model(reply, &question.spec, "explain"));
    UX_TRY(ux_ask_explain(reply->arena, &question, reply->warnings, reply->error));
    ux_explain_print_json(reply->arena, reply->json, &question, reply->warnings);
    ux_explain_print(reply->arena, reply->text, &question);
    return UX_OK;
}

ucxplain_status_t ucxplain_explain(const ucxplain_scenario_t *scenario, const char *op,
                                   uint64_t size, const char *const *options,
                                   ucxplain_result_t **result, ucxplain_error_t **error)
{
    const request_t request = {scenario, .options = options, .op = op, .size = size};
    return ux_library_ask(answer_explain, &request, result, error);
}

typedef struct parsing {
    const char *text;
    uint64_t *size;
} parsing_t;

static ux_status_t parse_size(ux_library_call_t *call, const void *request)
{
    const parsing_t *parsing = request;
    uint64_t size;
    UX_TRY(ux_library_need(call, parsing->text, "text"));
    UX_TRY(ux_library_need(call, parsing->size, "place for the size"));
    if (!ux_bytes_parse(parsing->text, &size)) {
        return ux_fail(&call->error, UX_BAD_INPUT,
                       "size: '%.200s' is no number of bytes, such as 4096 or 8k", parsing->text);
    }
    *parsing->size = size;
    return UX_OK;
}

ucxplain_status_t ucxplain_parse_size(const char *text, uint64_t *size, ucxplain_error_t **error)
{
    return ux_library_run(parse_size, &(parsing_t){text, size}, error);
}

/* The command passes then, and warns. A test would not see the warning. */
static ux_status_t need_a_table(const ux_reply_t *reply, const ux_check_results_t *results)
{
    return reply->verdict != UX_OK || results->tables > 0
               ? UX_OK
               : ux_fail(reply->error, UX_BAD_INPUT,
                         "nothing was checked: %s matches no table within the options given",
                         results->policy->name);
}

static ux_status_t begin_check(const ux_reply_t *reply, const request_t *request,
                               const char *const *known, ux_check_request_t *check)
{
    *check = (ux_check_request_t){.all_gpus = has(request, "all-gpus")};
    UX_TRY(begin(reply, request, known, &check->spec));
    return ux_check_take_sizes(reply->arena, ux_words_value(request->options, "size"), check,
                               reply->error);
}

static ux_status_t answer_check(ux_reply_t *reply, const void *data)
{
    const request_t *request = data;
    const bool strict = has(request, "strict");
    ux_arena_t *arena = reply->arena;
    ux_policy_t policy;
    ux_check_request_t check;
    ux_check_results_t results;
    UX_TRY(ux_library_need(reply->call, request->policy, "policy"));
    UX_TRY(begin_check(reply, request, KNOWN(CHECK_OPTIONS), &check));
    UX_TRY(ux_policy_load(arena, request->policy, &policy, reply->error));
    check.policy = &policy;
    UX_TRY(ux_ask_check(arena, &check, strict, &results, reply->warnings, reply->error));
    ux_warn_of_unchecked(arena, &results, reply->warnings);
    ux_json_print(reply->json, ux_check_to_json(arena, &results, strict));
    ux_check_print(arena, reply->text, &results, has(request, "all"), strict);
    reply->verdict = ux_check_status(&results, strict);
    return need_a_table(reply, &results);
}

ucxplain_status_t ucxplain_check(const ucxplain_scenario_t *scenario, const char *policy,
                                 const char *const *options, ucxplain_result_t **result,
                                 ucxplain_error_t **error)
{
    const request_t request = {scenario, .options = options, .policy = policy};
    return ux_library_ask(answer_check, &request, result, error);
}

static ux_status_t answer_fix(ux_reply_t *reply, const void *data)
{
    const request_t *request = data;
    ux_arena_t *arena = reply->arena;
    const char *effort = ux_words_value(request->options, "effort");
    ux_fix_question_t question = {
        .policies = ux_words_all(arena, KNOWN(request->policy)),
        .goal = {ux_words_items(arena, request->options, "want"),
                 ux_words_items(arena, request->options, "avoid"),
                 ux_words_value(request->options, "size")},
        .strict = has(request, "strict"),
        .settings_only = has(request, "settings-only"),
        .effort = UX_FIX_USUAL_EFFORT,
    };
    UX_TRY(begin_check(reply, request,
                       KNOWN(CHECK_OPTIONS, "settings-only", "effort=", "want=", "avoid="),
                       &question.request));
    UX_TRY(need_model(reply, &question.request.spec, "search for a fix"));
    UX_TRY(effort != NULL
               ? ux_parse_number("effort", effort, 1, UINT32_MAX, &question.effort, reply->error)
               : UX_OK);
    UX_TRY(ux_ask_fix(arena, &question, reply->warnings, reply->error));
    ux_json_print(reply->json, ux_fix_to_json(arena, &question.outcome));
    ux_fix_print(arena, reply->text, &question.outcome, has(request, "all"));
    reply->verdict = question.verdict;
    return question.outcome.answer.needed ? UX_OK : need_a_table(reply, &question.outcome.before);
}

ucxplain_status_t ucxplain_fix(const ucxplain_scenario_t *scenario, const char *policy,
                               const char *const *options, ucxplain_result_t **result,
                               ucxplain_error_t **error)
{
    const request_t request = {scenario, .options = options, .policy = policy};
    return ux_library_ask(answer_fix, &request, result, error);
}

static ux_status_t answer_diff(ux_reply_t *reply, const void *data)
{
    const request_t *request = data;
    ux_spec_t before, after;
    ux_diff_t diff = {.arena = reply->arena};
    UX_TRY(begin(reply, request, KNOWN("all", "fail-on="), &before));
    UX_TRY(ux_library_spec(reply->call, request->after, NULL, &after));
    UX_TRY(ux_diff_parse_gate("fail-on", ux_words_value(request->options, "fail-on"), &diff.gate,
                              reply->error));
    ux_transition_t transition;
    UX_TRY(ux_transition_between(reply->arena, &before, &after, &transition, reply->error));
    transition.warnings = reply->warnings;
    UX_TRY(ux_ask_diff(&diff, transition, has(request, "all"), reply->error));
    UX_TRY(ux_diff_conclude(&diff, reply->error));
    print_with_warnings(reply, ux_diff_to_json(&diff));
    ux_print_diff(reply->text, &diff);
    reply->verdict = ux_diff_fails(&diff) ? UX_FINDING : UX_OK;
    return UX_OK;
}

ucxplain_status_t ucxplain_diff(const ucxplain_scenario_t *before, const ucxplain_scenario_t *after,
                                const char *const *options, ucxplain_result_t **result,
                                ucxplain_error_t **error)
{
    return ux_library_ask(answer_diff, &(request_t){before, after, .options = options}, result,
                          error);
}

static void add_settings(ux_arena_t *arena, const request_t *request, ux_spec_t *spec)
{
    const ux_strings_t words = ux_words_all(arena, request->options);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *equals = strchr(word, '=');
        if (ux_is_assignment(word)) {
            ux_spec_add_setting(arena, spec, ux_strndup(arena, word, equals - word), equals + 1);
        }
    }
}

static ux_status_t answer_lint(ux_reply_t *reply, const void *data)
{
    const request_t *request = data;
    ux_arena_t *arena = reply->arena;
    ux_config_question_t question = {.all = has(request, "all"), .strict = has(request, "strict")};
    UX_TRY(begin(reply, request, KNOWN("strict", "all", UX_ANY_SETTING), &question.spec));
    UX_TRY(need_model(reply, &question.spec, "lint settings"));
    add_settings(arena, request, &question.spec);
    UX_TRY(ux_ask_config(arena, &question, reply->warnings, reply->error));
    ux_json_print(reply->json, ux_config_to_json(arena, &question));
    ux_config_print(arena, reply->text, &question);
    reply->verdict = question.verdict;
    return UX_OK;
}

ucxplain_status_t ucxplain_lint(const ucxplain_scenario_t *scenario, const char *const *options,
                                ucxplain_result_t **result, ucxplain_error_t **error)
{
    return ux_library_ask(answer_lint, &(request_t){scenario, .options = options}, result, error);
}

/* For a question that has no scenario, and takes some of a scenario's options in its place. */
static ux_status_t read_spec(const ux_reply_t *reply, const request_t *request, ux_spec_t *spec)
{
    *spec = (ux_spec_t){.plain_names = true};
    UX_FOR_EACH_FIELD (field) {
        const ux_strings_t values = ux_words_values(reply->arena, request->options, field->name);
        ux_terms_t terms = {0};
        for (size_t i = 0; i < values.count; i++) {
            UX_TRY(ux_terms_load(reply->arena, spec, field, field->name, values.items[i], &terms,
                                 reply->error));
        }
        ux_spec_put(spec, field, terms);
    }
    add_settings(reply->arena, request, spec);
    ux_spec_take_facts(reply->arena, spec);
    return UX_OK;
}

static ux_status_t answer_protocols(ux_reply_t *reply, const void *data)
{
    const request_t *request = data;
    ux_arena_t *arena = reply->arena;
    const ux_strings_t globs = ux_words_all(arena, KNOWN(request->glob));
    const ux_strings_t memory = ux_words_items(arena, request->options, "mem");
    ux_matrix_t matrix = {0};
    UX_TRY(ux_words_check(arena, request->options,
                          KNOWN("ucx=", "ucx-prefix=", "oracle=", "overlay=", "mem="),
                          reply->error));
    UX_TRY(read_spec(reply, request, &matrix.base));
    UX_TRY(ux_ask_protocols(arena, &globs, &memory, &matrix, reply->error));
    ux_json_print(reply->json, ux_matrix_to_json(arena, &matrix));
    ux_matrix_print(arena, reply->text, &matrix);
    reply->verdict = matrix.problems == 0 ? UX_OK : UX_FINDING;
    return UX_OK;
}

ucxplain_status_t ucxplain_protocols(const char *glob, const char *const *options,
                                     ucxplain_result_t **result, ucxplain_error_t **error)
{
    return ux_library_ask(answer_protocols, &(request_t){.options = options, .glob = glob}, result,
                          error);
}

static ux_status_t take_files(const ux_reply_t *reply, const request_t *request,
                              ux_strings_t *files)
{
    *files = ux_words_all(reply->arena, request->files);
    return files->count > 0 ? UX_OK : ux_fail(reply->error, UX_BAD_INPUT, "no file was given");
}

static ux_status_t answer_import(ux_reply_t *reply, const void *data)
{
    ux_arena_t *arena = reply->arena;
    ux_strings_t files;
    ux_log_t log;
    UX_TRY(take_files(reply, data, &files));
    UX_TRY(ux_log_read_files(arena, files.items, files.count, (ux_read_progress_t){0}, &log,
                             reply->error));
    if (log.tables.table_count + log.note_count + log.problem_count == 0) {
        return ux_fail(reply->error, UX_BAD_INPUT, "%s: nothing here was printed by UCX.\n%s",
                       ux_strings_join(arena, &files, ", "), ux_log_advice);
    }
    ux_warnings_add_all(reply->warnings, ux_log_damage(arena, &log));
    const ux_triage_t triage = ux_triage(arena, &log);
    ux_print_log_json(reply->json, &log, &triage);
    ux_print_log(reply->text, &log, &triage);
    return UX_OK;
}

ucxplain_status_t ucxplain_import(const char *const *files, ucxplain_result_t **result,
                                  ucxplain_error_t **error)
{
    return ux_library_ask(answer_import, &(request_t){.files = files}, result, error);
}

static const char *const *scenario_options(ux_arena_t *arena)
{
    ux_strings_t known = ux_words_all(arena, KNOWN(UX_ANY_SETTING));
    UX_FOR_EACH_FIELD (field) {
        if (!field->inner && !field->live) {
            ux_strings_addf(arena, &known, "%s%s", field->name,
                            field->kind == UX_TERM_SWITCH ? "" : "=");
        }
    }
    ux_strings_add(arena, &known, NULL);
    return known.items;
}

static ux_status_t answer_diagnose(ux_reply_t *reply, const void *data)
{
    const request_t *request = data;
    ux_arena_t *arena = reply->arena;
    ux_diagnose_question_t question = {0};
    UX_TRY(take_files(reply, request, &question.paths));
    UX_TRY(ux_words_check(arena, request->options, scenario_options(arena), reply->error));
    UX_TRY(read_spec(reply, request, &question.dossier.spec));
    UX_TRY(ux_ask_diagnose(arena, &question, reply->warnings, reply->error));
    print_with_warnings(reply, ux_diagnosis_to_json(&question.diagnosis, &question.filing));
    ux_diagnosis_print(arena, reply->text, &question.diagnosis, &question.filing, false);
    reply->verdict = question.diagnosis.status;
    return UX_OK;
}

ucxplain_status_t ucxplain_diagnose(const char *const *files, const char *const *options,
                                    ucxplain_result_t **result, ucxplain_error_t **error)
{
    return ux_library_ask(answer_diagnose, &(request_t){.options = options, .files = files}, result,
                          error);
}
