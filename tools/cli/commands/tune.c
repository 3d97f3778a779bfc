/* ucxplain tune: measures whether UCX's choices are the fastest. */
#include "engine/base/bytes.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/render/terminal.h"
#include "tools/cli/render/tuning.h"
#include "tools/cli/store/save.h"
#include "tools/live/validate/jobs.h"
#include "tools/live/validate/oracle.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    USUAL_ROUNDS = 11,
    USUAL_GAIN_PERCENT = 5,
    MAX_GAIN_PERCENT = 1000
};

#define USUAL_MAX_SIZE UX_MIB
#define LARGEST_SIZE UX_GIB

static const ux_option_t options[] = {
    {"rounds", "N", "Pairs of runs for each comparison; at least 6 (default: 11)", 0},
    {"min-gain", "PERCENT", "The least gain that counts (default: 5)", 0},
    {"max-size", "BYTES", "The largest size to measure (default: 1M)", 0},
    {"sizes", "BYTES,...", "Measure only these sizes", 0},
    {0},
};

static ux_status_t read_size(const char *option, const char *text, uint64_t *size,
                             ux_error_t *error)
{
    return ux_bytes_parse(text, size) && *size > 0 && *size <= LARGEST_SIZE
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT, "--%s: '%s' is no size from 1 to 1G, such as 8K",
                         option, text);
}

static ux_status_t read_sizes(const ux_call_t *call, ux_tuning_t *tuning, ux_error_t *error)
{
    const char *largest = ux_argument(&call->arguments, "max-size");
    const ux_strings_t items = ux_argument_items(call->arena, &call->arguments, "sizes");
    if (largest && items.count > 0) {
        return ux_fail(error, UX_BAD_INPUT, "give --sizes or --max-size, not both");
    }
    tuning->options.max_size = USUAL_MAX_SIZE;
    if (items.count == 0) {
        return largest ? read_size("max-size", largest, &tuning->options.max_size, error) : UX_OK;
    }
    uint64_t *sizes = UX_NEW_ARRAY(call->arena, uint64_t, items.count);
    for (size_t i = 0; i < items.count; i++) {
        UX_TRY(read_size("sizes", items.items[i], &sizes[i], error));
    }
    qsort(sizes, items.count, sizeof(*sizes), ux_compare_sizes);
    tuning->sizes = sizes;
    tuning->size_count = items.count;
    tuning->options.max_size = sizes[items.count - 1];
    return UX_OK;
}

static ux_status_t read_effort(const ux_call_t *call, ux_tuning_t *tuning, ux_error_t *error)
{
    uint64_t rounds = USUAL_ROUNDS, percent = USUAL_GAIN_PERCENT;
    UX_TRY(ux_argument_number(&call->arguments, "rounds", UX_MIN_SAMPLES, UX_MAX_SAMPLES, &rounds,
                              error));
    UX_TRY(ux_argument_number(&call->arguments, "min-gain", 0, MAX_GAIN_PERCENT, &percent, error));
    tuning->rounds = rounds;
    tuning->margin = percent / 100.0;
    return read_sizes(call, tuning, error);
}

static ux_status_t require_real_hardware(const ux_arguments_t *arguments, ux_error_t *error)
{
    static const char *const modelled[] = {"machine", "remote-machine", "set", "remote-set",
                                           "ucx",     "remote-ucx"};
    for (size_t i = 0; i < UX_COUNT(modelled); i++) {
        if (ux_argument(arguments, modelled[i])) {
            return ux_fail(error, UX_BAD_INPUT,
                           "tune measures the UCX at --ucx-prefix on real hardware, so --%s does "
                           "not apply",
                           modelled[i]);
        }
    }
    int oracle = UX_ORACLE_HOST;
    UX_TRY(ux_argument_choice(arguments, "oracle", ux_oracle_names, &oracle, error));
    return oracle == UX_ORACLE_HOST
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT, "a time on a mock says nothing about hardware");
}

static ux_status_t require_timeable(const ux_scenario_t *scenario, ux_error_t *error)
{
    for (size_t i = 0; i < scenario->query_count; i++) {
        const ux_query_t *query = &scenario->queries[i];
        const unsigned needed = ux_op_features(query->op);
        if (!ux_live_can_time(query)) {
            return ux_fail(error, UX_BAD_INPUT,
                           "cannot tune %s with the %s datatype: tune takes sends, puts and gets "
                           "of contig, iov or generic data",
                           ux_op_names[query->op], ux_datatype_names[query->datatype]);
        }
        if (!(scenario->local.caller.features & scenario->remote.caller.features & needed)) {
            return ux_fail(error, UX_BAD_INPUT, "both sides need the feature for %s",
                           ux_op_names[query->op]);
        }
    }
    return UX_OK;
}

static ux_status_t prepare(const ux_call_t *call, const char *name, ux_tuning_t *tuning,
                           ux_error_t *error)
{
    UX_TRY(read_effort(call, tuning, error));
    UX_TRY(require_real_hardware(&call->arguments, error));
    UX_TRY(ux_save_check(&call->arguments, name, error));
    ux_spec_t *spec = &tuning->spec;
    ux_oracle_t oracle;
    UX_TRY(ux_read_spec(call, spec, error));
    if (spec->op.count + spec->table.count == 0) {
        spec->op = ux_term_number(call->arena, UX_ASSUMED, UX_OP_TAG_SEND);
    }
    UX_TRY(ux_oracle_open(call->arena, spec, UX_ORACLE_HOST, &oracle, error));
    UX_TRY(
        ux_oracle_scenario(call->arena, &oracle, spec, &tuning->scenario, call->warnings, error));
    ux_show_warnings(call);
    oracle.options.max_size = tuning->options.max_size;
    tuning->options = oracle.options;
    if (tuning->scenario.peer == UX_PEER_INTRA && !oracle.options.remote.launcher &&
        ux_cpu_count() < 2) {
        ux_strings_add(call->arena, &tuning->warnings,
                       "both processes share one CPU, so the times are mostly the scheduler's");
    }
    double load;
    if (getloadavg(&load, 1) == 1 && load > (double)sysconf(_SC_NPROCESSORS_ONLN)) {
        ux_strings_addf(
            call->arena, &tuning->warnings,
            "the machine was busy (load %.1f), which widens the intervals and can hide a gain",
            load);
    }
    return require_timeable(&tuning->scenario, error);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    const char *name = ux_argument(&call->arguments, "save");
    name = name != NULL ? name : "tune";
    ux_tuning_t tuning = {.arena = call->arena, ux_live_run};
    UX_TRY(prepare(call, name, &tuning, error));
    UX_TRY(ux_tune(&tuning, error));

    for (size_t i = 0; i < tuning.warnings.count; i++) {
        ux_warn("%s", tuning.warnings.items[i]);
    }
    /* Measuring took a while, so a store that fails must not cost the results. */
    const ux_run_t saved = ux_tuning_run(&tuning);
    ux_error_t failure;
    const ux_status_t status = ux_save_run(&call->arguments, name, &saved, &failure);
    (call->json ? ux_tuning_print_json : ux_tuning_print)(&tuning);
    if (status != UX_OK) {
        ux_warn("the results were not saved: %s", failure.message);
    }
    return status;
}

const ux_command_t ux_command_tune = {
    .name = "tune",
    .group = UX_GROUP_LIVE,
    .summary = "Measure UCX's choices against their rivals, and recommend settings",
    .description =
        "Forces each competing protocol on a real UCX, and times it against UCX's own choice in\n"
        "interleaved pairs. Recommends settings only where they gain beyond the noise, and a\n"
        "fresh run confirms that. The default operation is tag_send. The results go into the\n"
        "store, as 'tune' unless --save names them. Exits 3 with no UCX or no GPU.\n"
        "It runs on real hardware, so it refuses --machine, --set, --ucx and the mocks.",
    .example = "ucxplain tune --ucx-prefix .ucx/1.22.0 --sizes 4K,8K UCX_NET_DEVICES=lo",
    .options = {options, ux_scenario_options, ux_oracle_options, ux_save_options},
    .takes_settings = true,
    .common = (const char *const[]){"launcher", NULL},
    .rare = (const char *const[]){"machine", "set", "ucx", NULL},
    .run = run,
};
