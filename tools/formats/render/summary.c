#include "tools/formats/render/summary.h"

#include "engine/base/text.h"
#include "engine/machine/machine.h"
#include "policies/machine/facts.h"
#include "policies/spec/text.h"
#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/facts.h"
#include "tools/formats/render/style.h"
#include "tools/formats/spec/json.h"

#include <string.h>

static const char *settings_text(ux_arena_t *arena, const ux_process_t *process)
{
    ux_strings_t words = {0};
    for (size_t i = 0; i < process->assignment_count; i++) {
        const ux_assignment_t *setting = &process->assignments[i];
        ux_strings_addf(arena, &words, "%s=%s", setting->name,
                        ux_shell_word(arena, setting->value));
    }
    return ux_strings_join(arena, &words, " ");
}

static void print_line(ux_arena_t *arena, FILE *stream, const char *label, const char *text)
{
    if (*text) {
        fprintf(stream, "%s %s\n", ux_styled(arena, stream, UX_STYLE_DIM, label),
                ux_printable(arena, text));
    }
}

void ux_print_scenario(ux_arena_t *arena, FILE *stream, const ux_spec_t *spec,
                       const ux_scenario_t *scenario)
{
    const ux_process_t *local = &scenario->local, *remote = &scenario->remote;
    ux_strings_t parts = {0};
    ux_strings_add(arena, &parts, local->machine->name);
    if (remote->machine != local->machine) {
        ux_strings_addf(arena, &parts, "remote_machine %s", remote->machine->name);
    }
    size_t count;
    const ux_run_detail_t *details = ux_heading_details(arena, spec, scenario, &count);
    for (size_t i = 0; i < count; i++) {
        const bool release = strcmp(details[i].name, "remote_ucx") == 0;
        ux_strings_addf(arena, &parts, "%s %s", details[i].name,
                        release ? ux_release_label(arena, details[i].value) : details[i].value);
    }
    print_line(arena, stream, "Machine:", ux_strings_join(arena, &parts, ", "));

    const char *settings = settings_text(arena, local);
    print_line(arena, stream, "Settings:", settings);
    const char *peers = settings_text(arena, remote);
    if (strcmp(peers, settings) != 0) {
        print_line(arena, stream, "The peer's settings:", *peers ? peers : "none");
    }
    print_line(arena, stream, "Assumed:", ux_assumptions_text(arena, "set", local->machine));
    if (remote->machine != local->machine) {
        print_line(arena, stream, "Assumed of the peer:",
                   ux_assumptions_text(arena, "remote-set", remote->machine));
    }
}

static void add_settings(json_object *array, const ux_process_t *process)
{
    for (size_t i = 0; i < process->assignment_count; i++) {
        json_object *setting = ux_json_append_object(array);
        ux_json_add_string(setting, "name", process->assignments[i].name);
        ux_json_add_string(setting, "value", process->assignments[i].value);
    }
}

static void add_assumptions(json_object *array, const char *option, const ux_machine_t *machine)
{
    for (size_t i = 0; i < machine->assumed_count; i++) {
        json_object *assumption = ux_json_append_object(array);
        ux_json_add_string(assumption, "option", option);
        ux_json_add_string(assumption, "fact", machine->assumed[i].fact);
        ux_json_add_string(assumption, "value", machine->assumed[i].value);
    }
}

void ux_json_add_scenario(ux_arena_t *arena, json_object *object, const ux_spec_t *spec,
                          const ux_scenario_t *scenario)
{
    const ux_process_t *local = &scenario->local, *remote = &scenario->remote;
    json_object *summary = ux_json_add_object(object, "scenario");
    ux_json_add_string(summary, "machine", local->machine->name);
    ux_json_add_string(summary, "remote_machine", remote->machine->name);
    size_t count;
    const ux_run_detail_t *details = ux_scenario_details(arena, scenario, &count);
    for (size_t i = 0; i < count; i++) {
        ux_json_add_string(summary, details[i].name, details[i].value);
    }
    add_settings(ux_json_add_array(summary, "settings"), local);
    add_settings(ux_json_add_array(summary, "remote_settings"), remote);
    if (spec != NULL) {
        ux_add_read_facts(arena, object, spec);
    }

    json_object *assumed = ux_json_add_array(object, "assumed");
    add_assumptions(assumed, "--set", local->machine);
    if (remote->machine != local->machine) {
        add_assumptions(assumed, "--remote-set", remote->machine);
    }
    ux_strings_t caveats = ux_machine_caveats(arena, local->machine);
    if (strcmp(remote->machine->caveats, local->machine->caveats) != 0) {
        ux_strings_add_all(arena, &caveats, ux_machine_caveats(arena, remote->machine));
    }
    ux_json_add_strings(object, "machine_caveats", caveats);
    json_object_object_add(object, "spec", ux_spec_to_json(arena, spec, scenario));
}
