#include "tools/formats/spec/run.h"

#include "policies/spec/change.h"
#include "tools/formats/json/json.h"
#include "tools/formats/json/reader.h"
#include "tools/formats/machine/machines.h"
#include "tools/formats/spec/json.h"
#include "tools/formats/spec/load.h"

#include <string.h>

/* Releases the JSON. */
static const char *compact(ux_arena_t *arena, json_object *json)
{
    const char *text =
        ux_strdup(arena, json_object_to_json_string_ext(json, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(json);
    return text;
}

void ux_run_describe(ux_arena_t *arena, const ux_spec_t *spec, const ux_scenario_t *scenario,
                     ux_run_t *run)
{
    const ux_process_t *local = &scenario->local, *remote = &scenario->remote;
    ux_run_summarise(arena, scenario, run);
    run->spec = spec != NULL ? compact(arena, ux_spec_to_json(arena, spec, scenario)) : NULL;
    run->machine.document = compact(arena, ux_machine_to_json(local->machine));
    if (remote->machine != local->machine) {
        run->remote_machine.document = compact(arena, ux_machine_to_json(remote->machine));
    }
}

/* All that one process has of a name, in order, as text. */
static const char *history_of(ux_arena_t *arena, ux_run_settings_t settings, const char *name)
{
    ux_strings_t words = {0};
    for (size_t i = 0; i < settings.count; i++) {
        if (strcmp(settings.items[i].name, name) == 0) {
            ux_strings_addf(arena, &words, "%d %s", settings.items[i].origin,
                            settings.items[i].value);
        }
    }
    return ux_strings_join(arena, &words, "\n");
}

/* The run has only the sum for each process. A name that both have alike was the job's. */
static void adopt_settings(ux_arena_t *arena, ux_run_settings_t local, ux_run_settings_t remote,
                           ux_spec_t *spec)
{
    const ux_run_settings_t sides[] = {local, remote};
    ux_terms_t *const own[] = {&spec->local_setting, &spec->remote_setting};
    for (size_t side = 0; side < UX_COUNT(sides); side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            const ux_assignment_t *item = &sides[side].items[i];
            const bool alike =
                local.items == remote.items || strcmp(history_of(arena, local, item->name),
                                                      history_of(arena, remote, item->name)) == 0;
            /* The machine brings its own lines back by itself. */
            const bool of_machine =
                item->place != NULL && ux_starts_with(item->place, UX_MACHINE_CONF);
            if (!of_machine && (side == 0 || !alike)) {
                ux_terms_add(arena, alike ? &spec->base_setting : own[side],
                             *ux_term_setting(arena, UX_READ, *item).items);
            }
        }
    }
}

static ux_status_t read_machine(ux_arena_t *arena, const ux_run_machine_t *stored,
                                ux_terms_t *terms, ux_error_t *error)
{
    ux_machine_t *machine;
    if (stored->document != NULL) {
        UX_TRY(ux_machine_parse(arena, stored->name, stored->document, strlen(stored->document),
                                &machine, error));
        *terms = ux_term_machine(arena, UX_READ, machine);
    }
    return UX_OK;
}

/* Details do not tell what was given from what was a default, so all count as assumed. */
static ux_status_t read_details(ux_arena_t *arena, const ux_run_t *run, ux_spec_t *spec,
                                ux_error_t *error)
{
    UX_FOR_EACH_FIELD (field) {
        const char *text = ux_run_detail(run, ux_detail_name(arena, field), NULL);
        const bool is_overlay = field->kind == UX_TERM_OVERLAY;
        if (text == NULL ||
            !(field->home != UX_IN_NOTHING || field->kind == UX_TERM_RELEASE || is_overlay)) {
            continue;
        }
        /* Of overlays, such a run has only the names. */
        const ux_strings_t values =
            is_overlay ? ux_strings_split(arena, text, ',') : (ux_strings_t){&text, 1};
        ux_terms_t terms = {0};
        for (size_t i = 0; i < values.count; i++) {
            const char *value = values.items[i] + (i > 0 && *values.items[i] == ' ');
            UX_TRY(ux_terms_load(arena, spec, field, field->name, value, &terms, error));
        }
        ux_spec_put(spec, field, ux_terms_known_as(arena, terms, UX_ASSUMED));
    }
    return UX_OK;
}

/* The run's tables take the place of those that it asked for. What it left open stays assumed. */
static void remember(ux_arena_t *arena, ux_spec_t *spec)
{
    bool has_flags = spec->flags.count > 0;
    for (size_t i = 0; i < spec->table.count; i++) {
        has_flags |= spec->table.items[i].table->flags.count > 0;
    }
    if (spec->table.count > 0) {
        ux_spec_forget(spec, UX_FIELD_ASKS);
    }
    spec->op = (ux_terms_t){0};
    UX_FOR_EACH_FIELD (field) {
        const ux_terms_t terms = ux_spec_get(spec, field);
        if (terms.count > 0 && ux_last(terms)->provenance != UX_ASSUMED) {
            ux_spec_put(spec, field, ux_terms_known_as(arena, terms, UX_READ));
        }
    }
    spec->flags = has_flags ? spec->flags : ux_term_number(arena, UX_ASSUMED, 0);
}

ux_status_t ux_run_spec(ux_arena_t *arena, const ux_run_t *run, ux_spec_t *spec, ux_error_t *error)
{
    if (run->spec != NULL) {
        json_object *json = json_tokener_parse(run->spec);
        const ux_status_t status = ux_spec_from_json(arena, json, NULL, NULL, spec, error);
        json_object_put(json);
        UX_TRY(status);
        remember(arena, spec);
        return UX_OK;
    }
    *spec = (ux_spec_t){.ucx = ux_term_release(arena, UX_READ, run->tables.ucx)};
    const bool has_peer = run->machine.name != NULL &&
                          strcmp(ux_run_detail(run, "peer", ""), ux_peer_names[UX_PEER_SELF]) != 0;
    adopt_settings(arena, run->settings, has_peer ? run->remote_settings : run->settings, spec);
    UX_TRY(read_details(arena, run, spec, error));
    UX_TRY(read_machine(arena, &run->machine, &spec->machine, error));
    return read_machine(arena, &run->remote_machine, &spec->remote_machine, error);
}

static ux_status_t read_settings(ux_arena_t *arena, json_object *summary, const char *key,
                                 ux_run_settings_t *settings, ux_error_t *error)
{
    ux_json_reader_t reader = {summary, error, UX_OK};
    ux_gathered_t gathered = {0};
    UX_TRY(ux_assignments_from_json(arena, ux_read_optional(&reader, key, json_type_array),
                                    &gathered, error));
    for (size_t i = 0; i < gathered.count; i++) {
        gathered.items[i].origin = UX_ORIGIN_SETTINGS_FILE;
    }
    *settings = (ux_run_settings_t){gathered.items, gathered.count};
    return reader.status;
}

/* The summary that `select` prints beside the spec. Its machines are only named. */
static ux_status_t read_summary(ux_arena_t *arena, json_object *summary, ux_run_t *run,
                                ux_error_t *error)
{
    json_object_object_foreach (summary, name, value) {
        const char *text =
            json_object_is_type(value, json_type_string) ? ux_json_copy_text(arena, value) : NULL;
        if (strcmp(name, "machine") == 0) {
            run->machine.name = text;
        } else if (strcmp(name, "remote_machine") == 0) {
            run->remote_machine.name = text;
        } else if (text != NULL) {
            ux_run_add_detail(arena, run, ux_strdup(arena, name), text);
        }
    }
    if (run->machine.name != NULL && run->remote_machine.name != NULL &&
        strcmp(run->machine.name, run->remote_machine.name) == 0) {
        run->remote_machine.name = NULL;
    }
    UX_TRY(read_settings(arena, summary, "settings", &run->settings, error));
    return read_settings(arena, summary, "remote_settings", &run->remote_settings, error);
}

ux_status_t ux_run_from_json(ux_arena_t *arena, json_object *json, ux_run_t *run, ux_error_t *error)
{
    UX_TRY(ux_tables_from_json(arena, json, &run->tables, error));
    json_object *spec = json_object_object_get(json, "spec");
    json_object *summary = json_object_object_get(json, "scenario");
    run->spec = spec != NULL ? compact(arena, json_object_get(spec)) : NULL;
    return json_object_is_type(summary, json_type_object) ? read_summary(arena, summary, run, error)
                                                          : UX_OK;
}
