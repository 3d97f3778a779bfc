/* ucxplain select: the tables of a scenario, predicted or taken from a real install. */
#include "tools/lib/questions/select.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/store/save.h"
#include "tools/formats/render/tables.h"
#include "tools/formats/spec/run.h"

static const ux_option_t options[] = {
    {"format", "FORMAT", "text (default), json, or ucx for UCX's own layout", 0},
    {0},
};

static ux_status_t save(const ux_call_t *call, const ux_select_question_t *question,
                        ux_error_t *error)
{
    if (!ux_argument(&call->arguments, "save")) {
        return UX_OK;
    }
    ux_run_t saved = {.command = "select", .tables = question->tables};
    ux_run_describe(call->arena, &question->spec, &question->scenario, &saved);
    if (question->tables.basis == UX_BASIS_LIVE) {
        ux_run_add_detail(call->arena, &saved, "oracle", ux_oracle_names[question->oracle]);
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

    ux_select_question_t question = {0};
    UX_TRY(ux_require_install(call, error));
    UX_TRY(ux_read_spec(call, &question.spec, error));
    UX_TRY(ux_ask_select(call->arena, &question, call->warnings, error));
    UX_TRY(save(call, &question, error));
    ux_show_warnings(call);
    if (call->json) {
        ux_select_print_json(call->arena, stdout, &question, call->warnings);
    } else if (format == UX_TABLE_FORMAT_TEXT) {
        ux_select_print(call->arena, stdout, &question);
    } else {
        ux_print_tables(call->arena, stdout, &question.tables, format);
    }
    return UX_OK;
}

const ux_command_t ux_command_select = {
    .name = "select",
    .group = UX_GROUP_FIRST,
    .rank = 2,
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
