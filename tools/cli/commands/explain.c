/* ucxplain explain: one decision, and what stood behind it. */
#include "tools/lib/questions/explain.h"
#include "engine/base/bytes.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"

static const ux_option_t options[] = {
    {"size", "BYTES", "The message size, such as 4096, 8k or 1M", 0},
    {"why-not", "NAME",
     "Follow a protocol (or a glob of them), a transport or a device to its root", 0},
    {"all", NULL, "List every protocol at every depth, and every transport", 0},
    {0},
};

static ux_status_t read_size(const ux_call_t *call, uint64_t *size, ux_error_t *error)
{
    const char *text = ux_argument(&call->arguments, "size");
    if (text == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "explain needs a message size, as in --size 8k");
    }
    return ux_bytes_parse(text, size)
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT,
                         "--size: '%s' is no number of bytes, such as 4096 or 8k", text);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    ux_explain_question_t question = {.why_not = {ux_argument(&call->arguments, "why-not"),
                                                  ux_argument(&call->arguments, "all") != NULL}};
    UX_TRY(read_size(call, &question.size, error));
    UX_TRY(ux_read_spec(call, &question.spec, error));
    UX_TRY(ux_ask_explain(call->arena, &question, call->warnings, error));
    ux_show_warnings(call);
    if (call->json) {
        ux_explain_print_json(call->arena, stdout, &question, call->warnings);
    } else {
        ux_explain_print(call->arena, stdout, &question);
    }
    return UX_OK;
}

const ux_command_t ux_command_explain = {
    .name = "explain",
    .group = UX_GROUP_FIRST,
    .rank = 3,
    .summary = "Say why one size gets its protocol, and why not another",
    .description =
        "Shows the winner for one operation (default: tag_send) and size with its cost, the "
        "slower\n"
        "candidates, and the setting or fact behind each refused protocol and unused transport.\n"
        "Times are UCX's own estimates, not measurements.",
    .example = "ucxplain explain --op tag_send --size 8k\n"
               "ucxplain explain --machine pcie-gpu-tcp --mem cuda --op get --size 1M "
               "--why-not cuda_ipc",
    .options = {options, ux_scenario_options},
    .takes_settings = true,
    .run = run,
};
