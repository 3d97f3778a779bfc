/* ucxplain capture: this machine as a real UCX sees it, as a machine file. */
#include "tools/live/run/machine.h"

#include "engine/base/text.h"
#include "policies/releases/releases.h"
#include "policies/transports/model.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/render/machine.h"
#include "tools/cli/render/terminal.h"
#include "tools/formats/json/json.h"
#include "tools/formats/machine/machines.h"
#include "tools/live/host/job.h"
#include "tools/live/host/node_file.h"
#include "tools/live/host/surroundings.h"

#include <string.h>
#include <unistd.h>

enum {
    DIFFERENCES_SHOWN = 20
};

static const ux_option_t options[] = {
    {"ucx-prefix", "DIR", "A real UCX install (default: that of the ucx_info on PATH)", 0},
    {"output", "FILE",
     "The machine file, or a folder for it; %h is the host's name and %r the rank (default: "
     "standard output)",
     'o'},
    {"settings", "FILE", "Settings from a script, Dockerfile, YAML file or log; repeatable", 0},
    {"mem", "TYPE", "Exit 3 unless UCX finds a GPU with this memory type, such as cuda", 0},
    {0},
};

static ux_status_t gather_settings(const ux_call_t *call, const ux_install_t *install,
                                   ux_gathered_t *gathered, ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    ux_spec_t spec;
    UX_TRY(ux_read_spec(call, &spec, error));
    ux_spec_take_install(arena, install->prefix, &spec);
    const ux_cpu_identity_t cpu = ux_model_cpu(&(ux_process_t){
        ux_last(spec.machine)->machine->machine, .release = ux_release_nearest(install->version)});
    *gathered = ux_spec_settings(arena, &spec, &cpu);
    for (size_t i = 0; i < gathered->note_count; i++) {
        ux_warn("%s", gathered->notes[i].message);
    }
    return UX_OK;
}

/* The install's lines hold for all who run there; the user's own are like their environment. */
static const char *site_lines(ux_arena_t *arena, const ux_gathered_t *settings)
{
    ux_strings_t lines = {0};
    for (size_t i = 0; i < settings->count; i++) {
        const ux_assignment_t *item = &settings->items[i];
        if (item->origin == UX_ORIGIN_CONFIG_FILE && strstr(item->place, "/etc/ucx/ucx.conf:")) {
            ux_strings_addf(arena, &lines, "%s=%s", item->name, item->value);
        }
    }
    return ux_strings_join(arena, &lines, "\n");
}

static ux_status_t require_memory(const ux_machine_t *machine, ux_mem_type_t type,
                                  ux_error_t *error)
{
    const ux_uct_t *uct = &machine->observed->uct;
    for (size_t i = 0; i < uct->md_count; i++) {
        if (type == UX_MEM_HOST || uct->mds[i].alloc_types >> type & 1) {
            return UX_OK;
        }
    }
    return ux_fail(error, UX_UNAVAILABLE, "there is no %s memory here: %s", ux_mem_type_names[type],
                   machine->gpu_count == 0
                       ? "no driver reports a GPU, or this UCX was built without its module"
                       : "UCX opened no memory domain that allocates it");
}

static void warn_of_findings(const ux_machine_t *machine, const ux_uct_differences_t *differences)
{
    const ux_observation_t *observed = machine->observed;
    for (const char *line = observed->log; *line != '\0'; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        ux_warn("UCX said: %.*s", (int)length, line);
        line += length;
    }
    if (observed->release == NULL) {
        ux_warn("UCX %s is not modelled, so the capture is compared with the model of %s",
                observed->version, ux_release_nearest(observed->version)->version);
    }
    for (size_t i = 0; i < UX_MIN(differences->count, DIFFERENCES_SHOWN); i++) {
        const ux_uct_difference_t *item = &differences->items[i];
        ux_warn("%s: %s is %s, and the model has %s", item->subject, item->attribute, item->second,
                item->first);
    }
    if (differences->count > DIFFERENCES_SHOWN) {
        ux_warn("%zu more differences from the model; --json with -o FILE lists all",
                differences->count - DIFFERENCES_SHOWN);
    }
}

static void print_json(const ux_machine_t *machine, const char *path,
                       const ux_uct_differences_t *differences)
{
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "file", path);
    ux_json_add_string(document, "machine", machine->name);
    ux_json_add_string(document, "ucx", machine->ucx);
    ux_json_add_number(document, "interfaces", machine->observed->uct.iface_count);
    json_object *array = ux_json_add_array(document, "differences");
    for (size_t i = 0; i < differences->count; i++) {
        json_object *object = ux_json_append_object(array);
        ux_json_add_string(object, "subject", differences->items[i].subject);
        ux_json_add_string(object, "attribute", differences->items[i].attribute);
        ux_json_add_string(object, "modelled", differences->items[i].first);
        ux_json_add_string(object, "observed", differences->items[i].second);
    }
    ux_json_print(stdout, document);
}

static ux_status_t deliver(const ux_call_t *call, const ux_machine_t *machine,
                           const ux_uct_differences_t *differences, ux_error_t *error)
{
    const char *output = ux_argument(&call->arguments, "output");
    if (output == NULL || strcmp(output, "-") == 0) {
        ux_json_print(stdout, ux_machine_to_json(machine));
        return UX_OK;
    }
    const char *path = ux_node_file(call->arena, output, machine->name);
    UX_TRY(ux_machine_write(call->arena, machine, path, error));
    if (call->json) {
        print_json(machine, path, differences);
        return UX_OK;
    }
    if (!ux_is_parallel_job()) {
        ux_print_machine(call->arena, stdout, machine);
    }
    printf("Wrote %s: %zu interfaces, %zu difference%s from the model.\n",
           ux_printable(call->arena, path), machine->observed->uct.iface_count, differences->count,
           ux_plural(differences->count));
    return UX_OK;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    int type = UX_MEM_HOST;
    ux_install_t install;
    ux_gathered_t settings = {0};
    UX_TRY(ux_argument_choice(&call->arguments, "mem", ux_mem_type_names, &type, error));
    UX_TRY(ux_live_find(arena, ux_argument(&call->arguments, "ucx-prefix"), &install, error));
    UX_TRY(gather_settings(call, &install, &settings, error));

    ux_machine_t *machine;
    ux_uct_differences_t differences;
    UX_TRY(ux_machine_capture(arena, &(ux_live_side_t){.install = &install}, settings.items,
                              settings.count, &machine, error));
    machine->ucx_conf = site_lines(arena, &settings);
    UX_TRY(require_memory(machine, type, error));
    UX_TRY(ux_capture_differences(arena, machine, &differences, error));
    warn_of_findings(machine, &differences);
    return deliver(call, machine, &differences, error);
}

const ux_command_t ux_command_capture = {
    .name = "capture",
    .group = UX_GROUP_INPUTS,
    .summary = "Record this machine as a real UCX sees it",
    .description =
        "Writes this machine's facts, and the attributes that UCX reports under the current\n"
        "environment, as a file for --machine. Attributes that differ from the model are shown\n"
        "as warnings. Under srun or mpirun, each node writes its own file: the host's name goes\n"
        "before the extension. Exits 1 if UCX refuses the settings, and 3 if there is no UCX.",
    .example = "ucxplain capture --ucx-prefix .ucx/1.22.0 -o node.json",
    .options = {options},
    .takes_settings = true,
    .run = run,
};
