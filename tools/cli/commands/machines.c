/* ucxplain machines: the catalogue, or one machine shown, changed or written as a file. */
#include "tools/formats/machine/machines.h"
#include "mock/machines/catalogue.h"
#include "policies/machine/facts.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/render/machine.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/grid.h"
#include "tools/formats/spec/load.h"
#include "tools/live/host/surroundings.h"

#include <string.h>

static const ux_option_t options[] = {
    {"here", NULL, "This machine, detected with no UCX", 0},
    {"topology", "FILE", "Where its devices are: 'nvidia-smi topo -m' text or hwloc XML", 0},
    {"set", "FACT=VALUE", "Change a fact, as in gpudirect=false; repeatable", 0},
    {"facts", NULL, "Print every fact, as --set spells it", 0},
    {"output", "FILE", "Write it as a machine file; - is standard output", 'o'},
    {0},
};

static ux_status_t list_catalogue(const ux_call_t *call, ux_error_t *error)
{
    static const char *const headings[] = {"name", "GPUs", "NICs", "description"};
    ux_arena_t *arena = call->arena;
    ux_machine_t **machines = NULL;
    size_t count = 0;
    for (const ux_embedded_t *entry = ux_catalogue; entry->name != NULL; entry++) {
        UX_TRY(ux_machine_open(arena, entry->name, UX_APPEND(arena, machines, count), error));
    }
    if (call->json) {
        json_object *document = json_object_new_object();
        json_object *array = ux_json_add_array(document, "machines");
        for (size_t i = 0; i < count; i++) {
            json_object *object = ux_json_append_object(array);
            ux_json_add_string(object, "name", machines[i]->name);
            ux_json_add_string(object, "description", machines[i]->description);
            ux_json_add_number(object, "gpus", machines[i]->gpu_count);
            ux_json_add_number(object, "nics", machines[i]->nic_count);
        }
        ux_json_print(stdout, document);
        return UX_OK;
    }
    ux_grid_t grid = {arena, .columns = "lrrl"};
    ux_grid_add_row(&grid, UX_STYLE_DIM, headings);
    for (size_t i = 0; i < count; i++) {
        const char *const cells[] = {
            machines[i]->name, ux_format(arena, "%zu", machines[i]->gpu_count),
            ux_format(arena, "%zu", machines[i]->nic_count), machines[i]->description};
        ux_grid_add_row(&grid, UX_STYLE_PLAIN, cells);
    }
    ux_grid_print(&grid, stdout);
    return UX_OK;
}

static ux_status_t show(const ux_call_t *call, const ux_machine_t *machine, ux_error_t *error)
{
    const char *output = ux_argument(&call->arguments, "output");
    const bool to_file = output != NULL && strcmp(output, "-") != 0;
    if (to_file) {
        UX_TRY(ux_machine_write(call->arena, machine, output, error));
    }
    if (call->json || (output != NULL && !to_file)) {
        ux_json_print(stdout, ux_machine_to_json(machine));
    } else if (ux_argument(&call->arguments, "facts") != NULL) {
        ux_print_facts(call->arena, stdout, machine);
    } else {
        ux_print_machine(call->arena, stdout, machine);
    }
    return UX_OK;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    const ux_arguments_t *arguments = &call->arguments;
    const char *source = arguments->operands.count > 0 ? arguments->operands.items[0] : NULL;
    const bool here = ux_argument(arguments, "here") != NULL;
    if (source != NULL && here) {
        return ux_fail(error, UX_BAD_INPUT, "give a machine or --here, not both");
    }
    if (source == NULL && !here) {
        for (const ux_option_t *option = options; option->name != NULL; option++) {
            if (ux_argument(arguments, option->name) != NULL) {
                return ux_fail(error, UX_BAD_INPUT, "--%s needs a machine, or --here",
                               option->name);
            }
        }
        return list_catalogue(call, error);
    }
    ux_spec_t spec;
    ux_scenario_t scenario;
    UX_TRY(ux_read_options(call, "", &(ux_spec_t){0}, &spec, error));
    UX_TRY(here ? ux_spec_take_machine(call->arena, &spec, error)
                : ux_spec_set(call->arena, &spec, "machine", source, error));
    UX_TRY(ux_spec_check(call->arena, &spec, call->warnings, error));
    UX_TRY(ux_spec_machines(call->arena, &spec, &scenario, error));
    ux_warnings_add_all(call->warnings, ux_machine_caveats(call->arena, scenario.local.machine));
    ux_show_warnings(call);
    return show(call, scenario.local.machine, error);
}

const ux_command_t ux_command_machines = {
    .name = "machines",
    .group = UX_GROUP_INPUTS,
    .summary = "List the built-in machines, or show, change or convert one",
    .operands = "[MACHINE]",
    .description = "With no MACHINE, lists the catalogue. MACHINE is a catalogue name, a machine\n"
                   "file, 'ucx_info -d' text or random:SEED. --json prints it as a machine file.",
    .example = "ucxplain machines\n"
               "ucxplain machines dgx-h100 --set nics=6 --set gpudirect=false -o mine.json",
    .options = {options},
    .max_operands = 1,
    .run = run,
};
