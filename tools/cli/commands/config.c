/* ucxplain config: the effective settings, where each comes from, and what is wrong with them. */
#include "engine/base/text.h"
#include "engine/machine/machine.h"
#include "policies/words/tables.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/formats/render/settings.h"
#include "tools/formats/settings/export.h"

static const ux_option_t options[] = {
    {"all", NULL, "List the variables that keep their default too", 0},
    {"strict", NULL, "Exit 1 on a warning as well", 0},
    {"export", "STYLE", "Print the settings for reuse: shell, mpirun or ucx.conf", 0},
    {0},
};

static void add_remarks(ux_arena_t *arena, const ux_process_t *process, const ux_remarks_t *remarks,
                        ux_lint_t *lint)
{
    for (size_t i = 0; i < remarks->settings.note_count; i++) {
        const ux_assignment_t subject = {.name = remarks->settings.notes[i].name};
        *UX_APPEND(arena, lint->findings, lint->finding_count) = (ux_finding_t){
            .assignment = subject.name != NULL ? ux_copy(arena, &subject, sizeof(subject)) : NULL,
            .level = UX_LEVEL_WARNING,
            .kind = "input",
            .message = remarks->settings.notes[i].message,
        };
    }
    if (remarks->refusal != NULL) {
        *UX_APPEND(arena, lint->findings, lint->finding_count) =
            (ux_finding_t){.level = UX_LEVEL_ERROR, .kind = "preset", .message = remarks->refusal};
    }
    if (remarks->version != NULL) {
        *UX_APPEND(arena, lint->findings, lint->finding_count) = (ux_finding_t){
            .level = UX_LEVEL_WARNING,
            .kind = "not-modelled",
            .message = ux_format(arena,
                                 "UCX %s is not modelled: a preset's conditions see that version, "
                                 "but the defaults and findings are those of %s",
                                 remarks->version, process->release->version),
        };
    }
}

static void print_json(ux_arena_t *arena, const ux_process_t *process, const char *version,
                       const ux_listing_t *listing, const char *exported)
{
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "ucx", version != NULL ? version : process->release->version);
    ux_json_add_string(document, "profile", process->release->version);
    ux_json_add_bool(document, "validated", version == NULL);
    ux_json_add_bool(document, "snapshot", process->release->snapshot);
    ux_json_add_string(document, "machine", process->machine->name);
    ux_listing_add_json(arena, document, listing);
    if (exported != NULL) {
        ux_json_add_string(document, "export", exported);
    }
    ux_json_print(stdout, document);
}

static void print_text(const ux_call_t *call, const ux_process_t *process, const char *version,
                       const ux_listing_t *listing)
{
    ux_arena_t *arena = call->arena;
    printf("Settings of UCX %s on %s\n\n",
           ux_release_label(arena, version != NULL ? version : process->release->version),
           ux_printable(arena, process->machine->name));
    ux_listing_print_settings(arena, stdout, listing, ux_argument(&call->arguments, "all"));
    puts(listing->finding_count > 0 ? "" : "\nNo findings.");
    ux_listing_print_findings(arena, stdout, listing);
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    int style = -1;
    ux_scenario_t scenario;
    ux_remarks_t remarks = {0};
    ux_spec_t spec;
    UX_TRY(ux_argument_choice(&call->arguments, "export", ux_export_style_names, &style, error));
    UX_TRY(ux_read_spec(call, &spec, error));
    UX_TRY(
        ux_spec_resolve_leniently(call->arena, &spec, &scenario, &remarks, call->warnings, error));
    ux_show_warnings(call);

    ux_lint_t lint = ux_lint_settings(call->arena, &scenario);
    add_remarks(call->arena, &scenario.local, &remarks, &lint);
    const ux_listing_t listing = ux_listing_make(call->arena, &lint);
    const char *exported = NULL;
    if (style >= 0) {
        UX_TRY(ux_settings_export(call->arena, &scenario.local, style, &exported, error));
    }

    if (call->json) {
        print_json(call->arena, &scenario.local, remarks.version, &listing, exported);
    } else if (exported != NULL) {
        fputs(exported, stdout);
        ux_listing_print_findings(call->arena, stderr, &listing);
    } else {
        print_text(call, &scenario.local, remarks.version, &listing);
    }
    const ux_level_t failing =
        ux_argument(&call->arguments, "strict") ? UX_LEVEL_WARNING : UX_LEVEL_ERROR;
    return listing.finding_count > 0 && listing.findings->level >= failing ? UX_FINDING : UX_OK;
}

const ux_command_t ux_command_config = {
    .name = "config",
    .summary = "Show the effective settings, and what is wrong with them",
    .description =
        "Lists each setting with its source, and reports names and values that UCX ignores,\n"
        "misreads, refuses or crashes on. --ucx takes any version number here, for a preset's\n"
        "conditions. Exits 1 if UCX would refuse the settings, crash or fail to connect.",
    .example = "ucxplain config UCX_RNDV_TRESH=8k UCX_ZCOPY_THRESH=16k\n"
               "ucxplain config --machine dgx-h100 --preset nixl --export mpirun",
    .options = {options, ux_scenario_options},
    .takes_settings = true,
    .run = run,
};
