#include "tools/lib/questions/config.h"

#include "engine/base/text.h"
#include "policies/words/tables.h"
#include "tools/formats/render/facts.h"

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

/* Adds what is wrong with the settings that only the peer has. */
static ux_listing_t list_peer(ux_arena_t *arena, const ux_scenario_t *scenario, ux_lint_t *lint)
{
    const ux_scenario_t reversed = ux_scenario_reversed(scenario);
    const ux_lint_t own = ux_lint_settings(arena, ux_copy(arena, &reversed, sizeof(reversed)));
    for (size_t i = 0; i < own.finding_count; i++) {
        const ux_assignment_t *setting = own.findings[i].assignment;
        bool is_own =
            setting != NULL && setting->origin == UX_ORIGIN_SETTINGS_FILE && setting->place != NULL;
        for (size_t at = 0; is_own && at < scenario->local.assignment_count; at++) {
            is_own = scenario->local.assignments[at].place != setting->place;
        }
        if (is_own) {
            *UX_APPEND(arena, lint->findings, lint->finding_count) = own.findings[i];
        }
    }
    return ux_listing_make(arena, &(ux_lint_t){.settings = own.settings});
}

ux_status_t ux_ask_config(ux_arena_t *arena, ux_config_question_t *question,
                          ux_warnings_t *warnings, ux_error_t *error)
{
    ux_remarks_t remarks = {0};
    ux_scenario_t *scenario = &question->scenario;
    UX_TRY(ux_spec_resolve_leniently(arena, &question->spec, scenario, &remarks, warnings, error));
    ux_lint_t lint = ux_lint_settings(arena, scenario);
    if (ux_spec_has_two_sides(&question->spec) && scenario->peer != UX_PEER_SELF) {
        question->remote = list_peer(arena, scenario, &lint);
    }
    add_remarks(arena, &scenario->local, &remarks, &lint);
    const ux_listing_t listing = question->listing = ux_listing_make(arena, &lint);
    const ux_level_t failing = question->strict ? UX_LEVEL_WARNING : UX_LEVEL_ERROR;
    question->version = remarks.version;
    question->verdict =
        listing.finding_count > 0 && listing.findings->level >= failing ? UX_FINDING : UX_OK;
    return UX_OK;
}

static const char *version_of(const ux_config_question_t *question)
{
    return question->version != NULL ? question->version
                                     : question->scenario.local.release->version;
}

json_object *ux_config_to_json(ux_arena_t *arena, const ux_config_question_t *question)
{
    const ux_process_t *process = &question->scenario.local;
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "ucx", version_of(question));
    ux_json_add_string(document, "profile", process->release->version);
    ux_json_add_bool(document, "validated", question->version == NULL);
    ux_json_add_bool(document, "snapshot", process->release->snapshot);
    ux_json_add_string(document, "machine", process->machine->name);
    ux_listing_add_json(arena, document, &question->listing);
    if (question->remote.setting_count > 0) {
        json_object *peer = json_object_new_object();
        ux_listing_add_json(arena, peer, &question->remote);
        json_object_object_add(document, "remote_settings",
                               json_object_get(json_object_object_get(peer, "settings")));
        json_object_put(peer);
    }
    ux_add_read_facts(arena, document, &question->spec);
    return document;
}

void ux_config_print(ux_arena_t *arena, FILE *stream, const ux_config_question_t *question)
{
    const ux_listing_t *listing = &question->listing;
    fprintf(stream, "Settings of UCX %s on %s\n\n", ux_release_label(arena, version_of(question)),
            ux_printable(arena, question->scenario.local.machine->name));
    ux_listing_print_settings(arena, stream, listing, question->all);
    if (question->remote.setting_count > 0) {
        fputs("\nSettings of its peer\n\n", stream);
        ux_listing_print_settings(arena, stream, &question->remote, question->all);
    }
    fputs(listing->finding_count > 0 ? "\n" : "\nNo findings.\n", stream);
    ux_listing_print_findings(arena, stream, listing);
}
