/* ucxplain fleet: which nodes get other tables than the rest, and for which fact. */
#include "tools/cli/render/fleet.h"
#include "tools/cli/options/diff.h"
#include "tools/cli/options/spec.h"
#include "tools/cli/render/terminal.h"
#include "tools/cli/render/upgrade.h"
#include "tools/formats/files/write_file.h"
#include "tools/formats/machine/machines.h"
#include "tools/live/validate/result.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const ux_option_t options[] = {
    {"output", "FILE", "With a --to option, write the site's ucx.conf here", 'o'},
    UX_GATE_OPTION,
    {0},
};

enum {
    SHOWN_SKIPPED = 10
};

/* A capture that is still being written has more after ".json". */
static bool is_node_file(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot != NULL && (strcasecmp(dot, ".json") == 0 || strcasecmp(dot, ".txt") == 0);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static ux_status_t add_folder(ux_arena_t *arena, const char *folder, ux_strings_t *paths,
                              ux_error_t *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0) {
        return ux_fail(error, UX_BAD_INPUT, "cannot read %s: %s", folder, strerror(errno));
    }
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    ux_strings_t skipped = {0};
    for (int i = 0; i < count; i++) {
        ux_strings_addf(arena, is_node_file(entries[i]->d_name) ? paths : &skipped, "%s%s%s",
                        folder, slash, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    if (skipped.count > 0) {
        ux_warn("skipped, as only .json and .txt files of a folder are read unless named: %s",
                ux_strings_some(arena, skipped, skipped.count, SHOWN_SKIPPED));
    }
    return (size_t)count > skipped.count
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT,
                         "%s has no .json or .txt file; 'ucxplain capture -o %s%s' on each "
                         "node writes them",
                         folder, folder, slash);
}

static ux_status_t node_paths(ux_arena_t *arena, const ux_strings_t *operands, ux_strings_t *paths,
                              ux_error_t *error)
{
    *paths = (ux_strings_t){0};
    for (size_t i = 0; i < operands->count; i++) {
        struct stat facts;
        if (stat(operands->items[i], &facts) == 0 && S_ISDIR(facts.st_mode)) {
            UX_TRY(add_folder(arena, operands->items[i], paths, error));
        } else {
            ux_strings_add(arena, paths, operands->items[i]);
        }
    }
    return UX_OK;
}

/* Prints the fleet, and after it the upgrade. */
static ux_status_t run_upgrade(const ux_call_t *call, const ux_fleet_request_t *request,
                               const ux_fleet_t *fleet, ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    const char *path = ux_argument(&call->arguments, "output");
    ux_upgrade_t upgrade = {.evaluate = ux_result_evaluate};
    ux_output_t *output = NULL;
    UX_TRY(ux_read_gate(&call->arguments, &upgrade.gate, error));
    UX_TRY(ux_read_changes(call, &request->spec, &upgrade.changes, error));
    UX_TRY(path != NULL ? ux_output_open(arena, path, &output, error) : UX_OK);
    UX_TRY(ux_fleet_upgrade(arena, request, fleet, &upgrade, call->warnings, error));
    const ux_site_conf_t conf = ux_site_conf_find(arena, &upgrade);
    /* An empty file must not replace the site's own. */
    if (output != NULL && conf.lines.count > 0) {
        fputs(ux_site_conf_text(arena, &conf), output->stream);
        UX_TRY(ux_output_commit(output, error));
    } else if (output != NULL) {
        ux_warnings_add(call->warnings,
                        ux_format(arena, "%s was not written, since it would have no line", path));
    }
    ux_show_warnings(call);
    if (call->json) {
        json_object *document = ux_fleet_to_json(arena, fleet);
        ux_json_add_upgrade(arena, document, &upgrade, &conf);
        ux_print_with_warnings(call, document);
    } else {
        ux_print_fleet(arena, stdout, fleet);
        ux_print_upgrade(arena, stdout, fleet, &upgrade, &conf);
    }
    return ux_upgrade_fails(&upgrade) ? UX_FINDING : UX_OK;
}

static ux_status_t run_survey(const ux_call_t *call, const ux_fleet_t *fleet)
{
    ux_show_warnings(call);
    if (call->json) {
        ux_print_with_warnings(call, ux_fleet_to_json(call->arena, fleet));
    } else {
        ux_print_fleet(call->arena, stdout, fleet);
    }
    return ux_fleet_has_finding(fleet) ? UX_FINDING : UX_OK;
}

static ux_status_t check_usage(const ux_arguments_t *arguments, bool upgrades, ux_error_t *error)
{
    static const char *const misplaced[] = {"machine", "to-machine", "to-ucx-prefix",
                                            "to-remote-ucx-prefix", "to-oracle"};
    for (size_t i = 0; i < UX_COUNT(misplaced); i++) {
        if (ux_argument(arguments, misplaced[i]) != NULL) {
            return ux_fail(error, UX_BAD_INPUT, "--%s does not apply: the files are the machines",
                           misplaced[i]);
        }
    }
    const char *idle = upgrades ? NULL : ux_first_option(arguments, options);
    return idle == NULL
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT,
                         "--%s needs a change, such as --to-ucx or --to UCX_NAME=VALUE", idle);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    const bool upgrades = ux_first_option(&call->arguments, ux_change_options) != NULL;
    ux_fleet_t fleet;
    ux_fleet_request_t request = {.samples = upgrades, .read_node = ux_machine_open};
    UX_TRY(check_usage(&call->arguments, upgrades, error));
    UX_TRY(node_paths(call->arena, &call->arguments.operands, &request.paths, error));
    UX_TRY(ux_read_spec(call, &request.spec, error));
    UX_TRY(ux_fleet_survey(call->arena, &request, &fleet, call->warnings, error));
    ux_warnings_add_all(call->warnings, fleet.unreadable);
    const ux_status_t status =
        upgrades ? run_upgrade(call, &request, &fleet, error) : run_survey(call, &fleet);
    return fleet.unreadable.count > 0 && status <= UX_FINDING ? UX_BAD_INPUT : status;
}

const ux_command_t ux_command_fleet = {
    .name = "fleet",
    .group = UX_GROUP_INPUTS,
    .summary = "Name a cluster's odd nodes, and say what an upgrade does to each kind",
    .operands = "FOLDER|MACHINE...",
    .description =
        "Reads a machine file for each node, as 'srun ucxplain capture -o nodes/' writes them.\n"
        "Each is asked about peers on and off the node, with host memory and every GPU's, unless\n"
        "--peer, --mem or --gpu narrow that. Odd nodes come with the facts that differ. Exits 1\n"
        "if there are any, and 2 if a file cannot be read; the others are still grouped.\n"
        "With a --to option it compares all tables of each kind of node and between the kinds,\n"
        "ends with a ucx.conf that keeps what was lost, and exits as diff does.",
    .example = "ucxplain fleet dgx-h100 dgx-h100 --op tag_send\n"
               "ucxplain fleet cpu-ib laptop --ucx 1.20 --to-ucx 1.22 --fail-on emulation",
    .options = {options, ux_change_options, ux_scenario_options},
    .min_operands = 1,
    .max_operands = UX_ANY_NUMBER,
    .takes_settings = true,
    .run = run,
};
