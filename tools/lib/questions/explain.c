#include "tools/lib/questions/explain.h"

#include "engine/base/text.h"
#include "policies/warnings/caveats.h"
#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/explanation.h"
#include "tools/formats/render/summary.h"

#include <fnmatch.h>

ux_status_t ux_ask_explain(ux_arena_t *arena, ux_explain_question_t *question,
                           ux_warnings_t *warnings, ux_error_t *error)
{
    ux_spec_t *spec = &question->spec;
    ux_scenario_t *scenario = &question->scenario;
    ux_prediction_t *prediction = &question->prediction;
    if (spec->op.count + spec->table.count == 0) {
        spec->op = ux_term_number(arena, UX_ASSUMED, UX_OP_TAG_SEND);
    }
    UX_TRY(ux_spec_resolve(arena, spec, scenario, warnings, error));
    if (scenario->query_count != 1) {
        return ux_fail(error, UX_BAD_INPUT, "explain takes one operation, and %zu were given",
                       scenario->query_count);
    }
    UX_TRY(ux_predict(arena, scenario, prediction, error));
    question->explanation =
        ux_explain(arena, scenario, prediction, prediction->tables.tables, question->size);
    if (question->why_not.name != NULL) {
        UX_TRY(ux_explain_why_not(arena, scenario, prediction, question->explanation,
                                  &question->why_not, error));
    }
    ux_warnings_add_all(warnings, ux_caveats(arena, scenario, prediction));
    return UX_OK;
}

void ux_explain_print_json(ux_arena_t *arena, FILE *stream, const ux_explain_question_t *question,
                           const ux_warnings_t *warnings)
{
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "ucx", question->prediction.tables.ucx);
    ux_json_add_string(document, "basis", ux_basis_names[question->prediction.tables.basis]);
    ux_json_add_standing(document, ux_tables_of_snapshot(&question->prediction.tables));
    ux_json_add_explanation(arena, document, question->explanation);
    if (question->why_not.name != NULL) {
        json_object *answer = ux_json_add_object(document, "why_not");
        ux_json_add_string(answer, "name", question->why_not.name);
        json_object *protocols = ux_json_add_array(answer, "protocols");
        for (size_t i = 0; i < question->why_not.trail_count; i++) {
            json_object_array_add(protocols, ux_trail_to_json(&question->why_not.trails[i]));
        }
        json_object_object_add(answer, "notes", ux_notes_to_json(&question->why_not.notes));
    }
    ux_json_add_scenario(arena, document, &question->spec, &question->scenario);
    ux_json_add_strings(document, "warnings", warnings->texts);
    ux_json_print(stream, document);
}

/* A trail is printed with all that its protocol wraps. */
static bool is_within_another(const ux_explain_question_t *question, const ux_trail_t *trail)
{
    for (size_t i = 0; i + 1 < trail->length; i++) {
        if (fnmatch(question->why_not.glob, trail->steps[i]->protocol, 0) == 0) {
            return true;
        }
    }
    return false;
}

static void print_why_not(ux_arena_t *arena, FILE *stream, const ux_explain_question_t *question)
{
    const ux_explanation_t *explanation = question->explanation;
    const ux_range_t *range = ux_table_find(explanation->table, explanation->size);
    fprintf(stream, "%s, %ju bytes\nSelected: %s\n\nWhy not %s?\n",
            ux_printable(arena, explanation->table->title), (uintmax_t)explanation->size,
            range != NULL ? ux_range_text(arena, range) : "no protocol",
            ux_printable(arena, question->why_not.name));
    for (size_t i = 0; i < question->why_not.trail_count; i++) {
        if (!is_within_another(question, &question->why_not.trails[i])) {
            ux_print_trail(arena, stream, &question->why_not.trails[i]);
        }
    }
    ux_print_notes(arena, stream, &question->why_not.notes, 2);
}

void ux_explain_print(ux_arena_t *arena, FILE *stream, const ux_explain_question_t *question)
{
    fprintf(stream, "%s\n", ux_tables_heading(arena, &question->prediction.tables));
    ux_print_scenario(arena, stream, &question->spec, &question->scenario);
    if (question->why_not.name != NULL) {
        print_why_not(arena, stream, question);
    } else {
        ux_print_explanation(arena, stream, question->explanation, question->why_not.all);
    }
}
