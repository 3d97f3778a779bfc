/* ucxplain import: the tables in users' logs, and what is wrong with them. */
#include "tools/cli/command.h"
#include "tools/cli/log.h"
#include "tools/cli/render/terminal.h"
#include "tools/cli/store/save.h"
#include "tools/formats/log/run.h"
#include "tools/formats/render/log.h"
#include "tools/formats/render/tables.h"

static const ux_option_t options[] = {
    {"format", "FORMAT", "text (default), json, or ucx for the tables alone in UCX's layout", 0},
    {0},
};

static ux_status_t save(const ux_call_t *call, const ux_log_t *log, ux_error_t *error)
{
    if (ux_argument(&call->arguments, "save") != NULL && log->tables.table_count == 0) {
        return ux_fail(error, UX_BAD_INPUT, "the log has no tables to save.\n%s", ux_log_advice);
    }
    ux_run_t saved = ux_run_of_log(call->arena, log);
    ux_run_add_detail(call->arena, &saved, "log",
                      ux_strings_join(call->arena, &call->arguments.operands, " "));
    return ux_save_run(&call->arguments, ux_argument(&call->arguments, "save"), &saved, error);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    const ux_strings_t *paths = &call->arguments.operands;
    int format = UX_TABLE_FORMAT_TEXT;
    ux_log_t log;
    UX_TRY(ux_argument_choice(&call->arguments, "format", ux_table_format_names, &format, error));
    UX_TRY(ux_save_check(&call->arguments, ux_argument(&call->arguments, "save"), error));
    UX_TRY(ux_log_read(call->arena, paths->items, paths->count, &log, error));
    UX_TRY(save(call, &log, error));

    const ux_triage_t triage = ux_triage(call->arena, &log);
    if (call->json) {
        ux_print_log_json(stdout, &log, &triage);
    } else if (format == UX_TABLE_FORMAT_UCX) {
        ux_print_tables(call->arena, stdout, &log.tables, format);
    } else {
        ux_print_log(stdout, &log, &triage);
    }
    /* The text has these already. */
    if (call->json || format != UX_TABLE_FORMAT_TEXT) {
        ux_log_warn(call->arena, &log);
        if (!ux_log_has_rows(&log)) {
            ux_warn("the log has no protocol tables; run the program with UCX_PROTO_INFO=y");
        }
    }
    return log.tables.table_count + log.note_count + log.problem_count > 0 ? UX_OK : UX_BAD_INPUT;
}

const ux_command_t ux_command_import = {
    .name = "import",
    .group = UX_GROUP_INPUTS,
    .summary = "Read the protocol tables in a log, and say what deserves a look",
    .operands = "FILE...",
    .description =
        "Reads what UCX printed under UCX_PROTO_INFO=y, as it was pasted: with launchers' tags,\n"
        "other output, and ranks interleaved. '-' is standard input. Equal tables are shown once,\n"
        "after any slow paths and odd ranks. Exits 2 if the files hold nothing that UCX printed.",
    .example = "ucxplain select --machine laptop --format ucx > job.log\n"
               "ucxplain import job.log --save job",
    .options = {options, ux_save_options},
    .min_operands = 1,
    .max_operands = UX_ANY_NUMBER,
    .run = run,
};
