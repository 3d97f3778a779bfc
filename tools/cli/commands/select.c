/* ucxplain select: the tables of a scenario, predicted or taken from a real install. */
#include "engine/base/text.h"
#include "policies/predict.h"
#include "policies/presets/preset.h"
#include "policies/warnings/caveats.h"
#include "policies/words/tables.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/store/save.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/summary.h"
#include "tools/formats/render/tables.h"
#include "tools/formats/spec/run.h"
#include "tools/live/validate/oracle.h"

static const ux_option_t options[] = {
    {"format", "FORMAT", "text (default), json, or ucx for UCX's own layout", 0},
    {0},
};

typedef struct answer {
    ux_spec_t spec;
    ux_scenario_t scenario;
    ux_tables_t tables;
    ux_oracle_kind_t oracle; /* behind live tables */
} answer_t;

static ux_status_t find_answer(const ux_call_t *call, answer_t *answer, ux_error_t *error)
{
    UX_TRY(ux_require_install(call, error));
    UX_TRY(ux_read_spec(call, &answer->spec, error));
    if (answer->spec.ucx_prefix.count > 0) {
        return ux_oracle_tables(call->arena, &answer->spec, &answer->oracle, &answer->scenario,
                                &answer->tables, call->warnings, error);
    }
    ux_prediction_t prediction;
    UX_TRY(ux_spec_resolve(call->arena, &answer->spec, &answer->scenario, call->warnings, error));
    UX_TRY(ux_predict(call->arena, &answer->scenario, &prediction, error));
    answer->tables = prediction.tables;
    ux_warnings_add_all(call->warnings, ux_caveats(call->arena, &answer->scenario, &prediction));
    return UX_OK;
}

static ux_strings_t calls_of(ux_arena_t *arena, const answer_t *answer, size_t table)
{
    return ux_preset_call_names(arena, ux_spec_preset(&answer->spec),
                                &answer->tables.tables[table].query);
}

static void print_json(const ux_call_t *call, const answer_t *answer)
{
    json_object *document = ux_tables_to_json(&answer->tables);
    json_object *tables = json_object_object_get(document, "tables");
    for (size_t i = 0; i < answer->tables.table_count; i++) {
        const ux_strings_t calls = calls_of(call->arena, answer, i);
        if (calls.count > 0) {
            ux_json_add_strings(json_object_array_get_idx(tables, i), "calls", calls);
        }
    }
    if (answer->tables.basis == UX_BASIS_LIVE) {
        ux_json_add_string(document, "oracle", ux_oracle_names[answer->oracle]);
    }
    if (answer->tables.basis != UX_BASIS_LIVE && answer->scenario.remote.release->snapshot) {
        ux_json_add_bool(document, "snapshot", true);
    }
    ux_json_add_strings(document, "warnings", call->warnings->texts);
    ux_json_add_scenario(call->arena, document, &answer->spec, &answer->scenario);
    ux_json_print(stdout, document);
}

static void print_text(ux_arena_t *arena, const answer_t *answer)
{
    const bool live = answer->tables.basis == UX_BASIS_LIVE;
    printf("%s%s%s\n", ux_tables_heading(arena, &answer->tables), live ? " on " : "",
           live ? ux_oracle_description(answer->oracle) : "");
    ux_print_scenario(arena, stdout, &answer->scenario);
    for (size_t i = 0; i < answer->tables.table_count; i++) {
        const ux_strings_t calls = calls_of(arena, answer, i);
        putchar('\n');
        if (calls.count > 0) {
            printf("Used by %s:\n", ux_printable(arena, ux_strings_join(arena, &calls, ", ")));
        }
        ux_print_table(arena, stdout, &answer->tables.tables[i]);
    }
}

static ux_status_t save(const ux_call_t *call, const answer_t *answer, ux_error_t *error)
{
    if (!ux_argument(&call->arguments, "save")) {
        return UX_OK;
    }
    ux_run_t saved = {.command = "select", .tables = answer->tables};
    ux_run_describe(call->arena, &answer->spec, &answer->scenario, &saved);
    if (answer->tables.basis == UX_BASIS_LIVE) {
        ux_run_add_detail(call->arena, &saved, "oracle", ux_oracle_names[answer->oracle]);
    }
    for (size_t i = 0; i < call->warnings->texts.count; i++) {
        ux_run_add_detail(call->arena, &saved, UX_WARNING_DETAIL, call->warnings->texts.items[i]);
    }
    return ux_save_run(&call->arguments, ux_argument(&call->arguments, "save"), &saved, error);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    int format = UX_TABLE_FORMAT_TEXT;
    UX_TRY(ux_argument_choice(&call->arguments, "format", ux_table_format_names, &format, error));
    UX_TRY(ux_save_check(&call->arguments, ux_argument(&call->arguments, "save"), error));

    answer_t answer = {0};
    UX_TRY(find_answer(call, &answer, error));
    UX_TRY(save(call, &answer, error));
    ux_show_warnings(call);
    if (call->json) {
        print_json(call, &answer);
    } else if (format == UX_TABLE_FORMAT_TEXT) {
        print_text(call->arena, &answer);
    } else {
        ux_print_tables(call->arena, stdout, &answer.tables, format);
    }
    return UX_OK;
}

const ux_command_t ux_command_select = {
    .name = "select",
    .summary = "Predict the protocol for each operation and size",
    .description =
        "Prints the protocol that UCX picks for each message size, with no UCX and no hardware.\n"
        "With --ucx-prefix it asks that install instead: on this machine, or on mock UCT for\n"
        "another. Exits 1 if UCX would refuse the settings or find no transport to the peer.",
    .example = "ucxplain select --op tag_send UCX_RNDV_THRESH=16k\n"
               "ucxplain select --machine dgx-h100 --peer inter --mem cuda --op get",
    .options = {options, ux_scenario_options, ux_oracle_options, ux_save_options},
    .takes_settings = true,
    .run = run,
};
