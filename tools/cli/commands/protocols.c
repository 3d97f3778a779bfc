/* ucxplain protocols: every protocol by memory type and value of the copy switch. */
#include "tools/lib/questions/protocols.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/formats/json/json.h"

static const ux_option_t options[] = {
    {"ucx", "RELEASE", "1.22.0 or 1.22 (default: that of --ucx-prefix, else the newest)", 0},
    {"ucx-prefix", "DIR", "Show this real UCX's cells, and mark those that differ from the model",
     0},
    {"oracle", "NAME", "What that UCX runs on: mock-uct or verbs-double (default: mock-uct)", 0},
    {"mem", "LIST", "host, cuda, cuda-managed or rocm (default: all of them)", 0},
    {"overlay", "NAME|FILE", "Changes to the protocols' rules, as a patch would make; repeatable",
     0},
    {0},
};

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    ux_matrix_t matrix = {0};
    const ux_strings_t memory = ux_argument_items(call->arena, &call->arguments, "mem");
    UX_TRY(ux_read_spec(call, &matrix.base, error));
    UX_TRY(ux_ask_protocols(call->arena, &call->arguments.operands, &memory, &matrix, error));
    if (call->json) {
        ux_json_print(stdout, ux_matrix_to_json(call->arena, &matrix));
    } else {
        ux_matrix_print(call->arena, stdout, &matrix);
    }
    return matrix.problems == 0 ? UX_OK : UX_FINDING;
}

const ux_command_t ux_command_protocols = {
    .name = "protocols",
    .summary = "Show which protocols carry and copy each memory type",
    .operands = "[GLOB...]",
    .description =
        "Lists every protocol of a release, or those that match a GLOB, by memory type and value "
        "of "
        "UCX_MEMTYPE_COPY_ENABLE. Each cell comes from a scenario that leaves the protocol no "
        "rival; --json gives its command. With --ucx-prefix, real UCX runs each of them, and its "
        "copies are counted. Exits 1 if a cell differs.",
    .example = "ucxplain protocols --mem cuda\n"
               "ucxplain protocols --ucx-prefix .ucx/1.22.0 'amo64/*'",
    .options = {options},
    .max_operands = UX_ANY_NUMBER,
    .run = run,
};
