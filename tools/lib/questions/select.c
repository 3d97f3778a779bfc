#include "tools/lib/questions/select.h"

#include "engine/base/text.h"
#include "policies/predict.h"
#include "policies/presets/preset.h"
#include "policies/warnings/caveats.h"
#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/summary.h"
#include "tools/formats/render/tables.h"
#include "tools/live/validate/observe.h"

ux_status_t ux_ask_select(ux_arena_t *arena, ux_select_question_t *question,
                          ux_warnings_t *warnings, ux_error_t *error)
{
    if (question->spec.ucx_prefix.count > 0) {
        ux_oracle_t oracle;
        UX_TRY(ux_observer_open(arena, &question->spec, &oracle, error));
        UX_TRY(ux_spec_resolve(arena, &question->spec, &question->scenario, warnings, error));
        question->oracle = oracle.kind;
        return ux_observe(arena, &oracle, &question->scenario, UX_NEW(arena, ux_prediction_t),
                          &question->tables, warnings, error);
    }
    ux_prediction_t prediction;
    UX_TRY(ux_spec_resolve(arena, &question->spec, &question->scenario, warnings, error));
    UX_TRY(ux_predict(arena, &question->scenario, &prediction, error));
    question->tables = prediction.tables;
    ux_warnings_add_all(warnings, ux_caveats(arena, &question->scenario, &prediction));
    return UX_OK;
}

static ux_strings_t calls_of(ux_arena_t *arena, const ux_select_question_t *question, size_t table)
{
    return ux_preset_call_names(arena, ux_spec_preset(&question->spec),
                                &question->tables.tables[table].query);
}

void ux_select_print_json(ux_arena_t *arena, FILE *stream, const ux_select_question_t *question,
                          const ux_warnings_t *warnings)
{
    json_object *document = ux_tables_to_json(&question->tables);
    json_object *tables = json_object_object_get(document, "tables");
    for (size_t i = 0; i < question->tables.table_count; i++) {
        const ux_strings_t calls = calls_of(arena, question, i);
        if (calls.count > 0) {
            ux_json_add_strings(json_object_array_get_idx(tables, i), "calls", calls);
        }
    }
    if (question->tables.basis == UX_BASIS_LIVE) {
        ux_json_add_string(document, "oracle", ux_oracle_names[question->oracle]);
    }
    if (question->tables.basis != UX_BASIS_LIVE && question->scenario.remote.release->snapshot) {
        ux_json_add_bool(document, "snapshot", true);
    }
    ux_json_add_strings(document, "warnings", warnings->texts);
    ux_json_add_scenario(arena, document, &question->spec, &question->scenario);
    ux_json_print(stream, document);
}

void ux_select_print(ux_arena_t *arena, FILE *stream, const ux_select_question_t *question)
{
    const bool live = question->tables.basis == UX_BASIS_LIVE;
    fprintf(stream, "%s%s%s\n", ux_tables_heading(arena, &question->tables), live ? " on " : "",
            live ? ux_oracle_description(question->oracle) : "");
    ux_print_scenario(arena, stream, &question->spec, &question->scenario);
    for (size_t i = 0; i < question->tables.table_count; i++) {
        const ux_strings_t calls = calls_of(arena, question, i);
        fputc('\n', stream);
        if (calls.count > 0) {
            fprintf(stream, "Used by %s:\n",
                    ux_printable(arena, ux_strings_join(arena, &calls, ", ")));
        }
        ux_print_table(arena, stream, &question->tables.tables[i]);
    }
}
