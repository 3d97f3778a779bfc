/* ucxplain diagnose: hand over the files, and get the cause and the fix. */
#include "tools/lib/questions/diagnose.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/report/page.h"
#include "tools/cli/report/report.h"
#include "tools/formats/files/write_file.h"
#include "tools/formats/json/json.h"
#include "tools/formats/log/run.h"
#include "tools/formats/render/diagnosis.h"

#include <string.h>

enum {
    TEXT,
    JSON,
    MARKDOWN,
    HTML
};

enum {
    MOST_DRAWN = 64
};

static const char *const formats[] = {"text", "json", "markdown", "html", NULL};

static const ux_option_t options[] = {
    {"format", "FORMAT", "text (default), json, markdown for a bug report, or html", 0},
    {"output", "FILE", "Write to this file; an ending of .json, .md or .html chooses the format",
     'o'},
    {0},
};

static ux_status_t choose_format(const ux_call_t *call, const char *path, int *format,
                                 ux_error_t *error)
{
    static const char *const endings[] = {".txt", ".json", ".md", ".html", NULL};
    const char *ending = path != NULL ? strrchr(path, '.') : NULL;
    *format = call->json ? JSON : ending != NULL ? UX_MAX(ux_name_index(endings, ending), 0) : TEXT;
    return ux_argument_choice(&call->arguments, "format", formats, format, error);
}

/* The page of `report`, with the findings above the log's tables. */
static void print_page(const ux_call_t *call, FILE *stream, const ux_log_t *log,
                       json_object *diagnosis)
{
    ux_result_t logged = {.name = "the log"};
    ux_report_t report = {call->arena, &(ux_compared_t){.before = &logged},
                          .notes = call->warnings->texts};
    if (log != NULL && ux_log_has_rows(log)) {
        logged.run = ux_run_of_log(call->arena, log);
        logged.run.tables.table_count = UX_MIN(log->tables.table_count, (size_t)MOST_DRAWN);
        report.section_count = 1;
    }
    json_object *document = ux_report_to_json(&report);
    json_object_object_add(document, "diagnosis", diagnosis);
    ux_json_add_string(document, "command",
                       ux_command_line(call->arena, "diagnose", &call->arguments,
                                       (const char *[]){"output", "format", NULL}));
    fputs(ux_page_html(call->arena, document), stream);
    json_object_put(document);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    const char *path = ux_argument(&call->arguments, "output");
    ux_diagnose_question_t question = {.paths = call->arguments.operands};
    ux_spec_t *spec = &question.dossier.spec;
    ux_output_t *output = NULL;
    int format;
    UX_TRY(choose_format(call, path, &format, error));
    /* Files tell of a job that ran elsewhere, so this host's environment has no part in it. */
    UX_TRY(question.paths.count > 0 ? ux_read_options(call, "", &(ux_spec_t){0}, spec, error)
                                    : ux_read_spec(call, spec, error));
    UX_TRY(ux_ask_diagnose(call->arena, &question, call->warnings, error));
    if (path != NULL && strcmp(path, "-") != 0) {
        UX_TRY(ux_output_open(call->arena, path, &output, error));
    }
    FILE *stream = output != NULL ? output->stream : stdout;
    const ux_diagnosis_t *diagnosis = &question.diagnosis;
    ux_show_warnings(call);
    if (format == TEXT || format == MARKDOWN) {
        ux_diagnosis_print(call->arena, stream, diagnosis, &question.filing, format == MARKDOWN);
    } else if (format == HTML) {
        print_page(call, stream, question.dossier.log,
                   ux_diagnosis_to_json(diagnosis, &question.filing));
    } else {
        json_object *document = ux_diagnosis_to_json(diagnosis, &question.filing);
        ux_json_add_strings(document, "warnings", call->warnings->texts);
        ux_json_print(stream, document);
    }
    UX_TRY(output != NULL ? ux_output_commit(output, error) : UX_OK);
    error->message[0] = '\0';
    return diagnosis->status;
}

const ux_command_t ux_command_diagnose = {
    .name = "diagnose",
    .group = UX_GROUP_FIRST,
    .rank = 1,
    .summary = "Find what is slow in a job, its cause and its fix, from whatever files you have",
    .operands = "[FILE...]",
    .description =
        "Takes logs, Kubernetes or Compose manifests, job scripts, 'ucx_info -d' text, "
        "topologies,\n"
        "captures and traces, in any order. With no file, it looks at this machine and "
        "environment.\n"
        "Options add what the files lack. Exits 1 on a finding above a note, and 3 if a log has\n"
        "nothing to judge.",
    .example = "ucxplain select --machine pcie-gpu-tcp --mem cuda --op get --format ucx > job.log\n"
               "ucxplain diagnose job.log",
    .options = {options, ux_scenario_options},
    .max_operands = UX_ANY_NUMBER,
    .takes_settings = true,
    .run = run,
};
