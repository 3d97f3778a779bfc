#include "tools/cli/options/workload.h"

#include "tools/cli/options/spec.h"
#include "tools/formats/workload/open.h"
#include "tools/live/host/surroundings.h"

#include <string.h>

const ux_option_t ux_workload_options[] = {
    {"workload", "PATH", "Weigh by a folder of traces, or by a hand-written workload", 0},
    {"ranks", "N", "Scale the workload to a job of this many ranks", UX_RARE},
    {"ranks-per-node", "N", "The job's ranks on each node", UX_RARE},
    {"group-size", "N", "A rank talks within a group of this many (default: all ranks)", UX_RARE},
    {0},
};

const ux_option_t ux_plan_options[] = {
    {"size", "RANGE", "Only these message sizes, as in 64, 1..8k or 1M..inf", 0},
    {"all-gpus", NULL, "Go through every pair of GPUs", UX_RARE},
    {0},
};

static void take_traced_conf_dirs(ux_arena_t *arena, const ux_workload_t *workload, ux_spec_t *spec)
{
    static const char start[] = UX_CONFIG_DIR "=";
    for (size_t i = 0; i < workload->part_count; i++) {
        const ux_strings_t *settings = &workload->parts[i].context->settings;
        for (size_t j = 0; j < settings->count; j++) {
            if (ux_starts_with(settings->items[j], start)) {
                ux_spec_take_conf_dir(arena, settings->items[j] + strlen(start), spec);
            }
        }
    }
}

ux_status_t ux_read_workload(const ux_call_t *call, const char *path, ux_spec_t *spec,
                             const ux_workload_t **workload_p, ux_error_t *error)
{
    const ux_arguments_t *arguments = &call->arguments;
    path = path != NULL ? path : ux_argument(arguments, "workload");
    *workload_p = NULL;
    if (path == NULL) {
        const char *option = ux_first_option(arguments, UX_JOB_LAYOUT_OPTIONS);
        return option == NULL ? UX_OK
                              : ux_fail(error, UX_BAD_INPUT, "--%s needs --workload", option);
    }
    ux_job_layout_t layout = {0};
    UX_TRY(ux_argument_number(arguments, "ranks", 1, UX_MAX_RANKS, &layout.ranks, error));
    UX_TRY(ux_argument_number(arguments, "ranks-per-node", 1, UX_MAX_RANKS, &layout.ranks_per_node,
                              error));
    UX_TRY(ux_argument_number(arguments, "group-size", 1, UX_MAX_RANKS, &layout.group_size, error));
    const ux_workload_t *workload;
    UX_TRY(ux_workload_open(call->arena, path, spec, layout, &workload, call->warnings, error));
    take_traced_conf_dirs(call->arena, workload, spec);
    *workload_p = workload;
    return UX_OK;
}

ux_status_t ux_read_check_request(const ux_call_t *call, ux_check_request_t *request,
                                  ux_error_t *error)
{
    *request = (ux_check_request_t){.all_gpus = ux_argument(&call->arguments, "all-gpus")};
    UX_TRY(ux_check_take_sizes(call->arena, ux_argument(&call->arguments, "size"), request, error));
    UX_TRY(ux_read_spec(call, &request->spec, error));
    return ux_read_workload(call, NULL, &request->spec, &request->workload, error);
}
