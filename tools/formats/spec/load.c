#include "tools/formats/spec/load.h"

#include "mock/machines/catalogue.h"
#include "policies/settings/role.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "tools/formats/machine/machines.h"
#include "tools/formats/rules/overlay.h"
#include "tools/formats/rules/preset.h"
#include "tools/formats/settings/text.h"

#include <string.h>
#include <sys/stat.h>

const char *ux_file_identity(ux_arena_t *arena, const char *path)
{
    struct stat file;
    return stat(path, &file) == 0
               ? ux_format(arena, "%ju:%ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino)
               : NULL;
}

static ux_status_t load_machine(ux_arena_t *arena, const char *name, ux_term_t *term,
                                ux_error_t *error)
{
    static const char random[] = "random:";
    ux_named_machine_t *named = UX_NEW(arena, ux_named_machine_t);
    ux_machine_t *machine;
    if (ux_starts_with(term->text, random)) {
        UX_TRY(ux_parse_number(ux_format(arena, "%s %s", name, random), term->text + strlen(random),
                               0, UINT64_MAX, &named->seed, error));
        named->draw = ux_machine_random;
        machine = ux_machine_random(arena, named->seed, NULL);
    } else {
        UX_TRY(ux_machine_open(arena, term->text, &machine, error));
        named->file = ux_file_identity(arena, term->text);
    }
    named->machine = machine;
    term->machine = named;
    return UX_OK;
}

/* A comma separates machines, unless it is part of a file's name. */
static ux_status_t load_machines(ux_arena_t *arena, const char *name, const char *text,
                                 ux_terms_t *own, ux_error_t *error)
{
    const ux_strings_t names = strchr(text, ',') == NULL || ux_file_identity(arena, text) != NULL
                                   ? (ux_strings_t){&text, 1}
                                   : ux_strings_split(arena, text, ',');
    for (size_t i = 0; i < names.count; i++) {
        ux_term_t term = {.text = names.items[i], .listed = names.count > 1};
        UX_TRY(load_machine(arena, name, &term, error));
        ux_terms_add(arena, own, term);
    }
    return UX_OK;
}

static ux_status_t read_rules(ux_arena_t *arena, const ux_spec_field_t *field,
                              const ux_yaml_t *root, ux_term_t *term, ux_error_t *error)
{
    term->document = root->document;
    if (field->kind == UX_TERM_PRESET) {
        ux_preset_t *preset = UX_NEW(arena, ux_preset_t);
        term->preset = preset;
        return ux_preset_read(arena, root, preset, error);
    }
    ux_overlay_t *overlay = UX_NEW(arena, ux_overlay_t);
    term->overlay = overlay;
    return ux_overlay_read(arena, root, overlay, error);
}

ux_status_t ux_term_from_document(ux_arena_t *arena, const ux_spec_field_t *field, const char *file,
                                  const char *document, ux_term_t *term, ux_error_t *error)
{
    const ux_yaml_t *root;
    UX_TRY(ux_yaml_parse(arena, file, document, strlen(document), &root, error));
    return read_rules(arena, field, root, term, error);
}

static ux_status_t load_rules(ux_arena_t *arena, const ux_spec_field_t *field, ux_term_t *term,
                              ux_error_t *error)
{
    const bool is_preset = field->kind == UX_TERM_PRESET;
    const ux_yaml_t *root;
    if (is_preset && strcmp(term->text, "none") == 0) {
        return UX_OK;
    }
    UX_TRY(ux_yaml_load_named(arena, is_preset ? ux_preset_files : ux_overlay_files, field->name,
                              term->text, &root, error));
    return read_rules(arena, field, root, term, error);
}

/* Facts are taken where no file can be read, so each side comes with its caller's preset. */
static ux_status_t load_caller(ux_arena_t *arena, ux_gathered_t *side, ux_error_t *error)
{
    const char *caller = side->role->clues[UX_TOPIC_CALLER].value;
    if (caller == NULL) {
        return UX_OK;
    }
    ux_job_role_t *role = ux_copy(arena, side->role, sizeof(*role));
    ux_term_t *preset = UX_NEW(arena, ux_term_t);
    preset->text = caller;
    role->preset = preset;
    side->role = role;
    return load_rules(arena, ux_spec_field("preset"), preset, error);
}

/* With no `contents`, the term's text is a path. */
static ux_status_t load_settings(ux_arena_t *arena, const ux_spec_t *spec, ux_terms_t earlier,
                                 bool of_peer, const char *contents, ux_term_t *term,
                                 ux_error_t *error)
{
    const ux_terms_t own = of_peer ? spec->remote_settings : (ux_terms_t){0};
    const ux_spec_t weaker = {
        .environment = spec->environment,
        .base_setting = spec->base_setting,
        .settings = ux_terms_join(arena, spec->settings, ux_terms_join(arena, own, earlier))};
    const ux_gathered_t inherited = ux_spec_side_settings(arena, &weaker, of_peer, NULL);
    ux_gathered_t *gathered = UX_NEW(arena, ux_gathered_t);
    *gathered = (ux_gathered_t){inherited.items, .count = inherited.count};
    term->settings = gathered;
    UX_TRY(contents != NULL
               ? ux_gather_text(arena, term->text, contents, strlen(contents), gathered, error)
               : ux_gather_file(arena, term->text, gathered, error));
    if (gathered->peer != NULL) {
        ux_gathered_t *peer = ux_copy(arena, gathered->peer, sizeof(*peer));
        gathered->peer = peer;
        UX_TRY(load_caller(arena, peer, error));
    }
    return load_caller(arena, gathered, error);
}

ux_status_t ux_terms_load(ux_arena_t *arena, const ux_spec_t *spec, const ux_spec_field_t *field,
                          const char *name, const char *text, ux_terms_t *own, ux_error_t *error)
{
    ux_term_t term = {.text = text};
    switch (field->kind) {
    case UX_TERM_MACHINE:
        return load_machines(arena, name, text, own, error);
    case UX_TERM_TOPOLOGY: {
        ux_layout_t *layout = UX_NEW(arena, ux_layout_t);
        UX_TRY(ux_topology_open(arena, text, layout, error));
        term.topology = layout;
        break;
    }
    case UX_TERM_PRESET:
    case UX_TERM_OVERLAY:
        UX_TRY(load_rules(arena, field, &term, error));
        break;
    case UX_TERM_SETTINGS:
        UX_TRY(load_settings(arena, spec, *own, field->of_peer, NULL, &term, error));
        break;
    default:
        return ux_terms_parse(arena, field, name, text, own, error);
    }
    ux_terms_add(arena, own, term);
    return UX_OK;
}

ux_status_t ux_terms_from_contents(ux_arena_t *arena, const ux_spec_t *spec,
                                   const ux_spec_field_t *field, const char *file,
                                   const char *contents, ux_terms_t *terms, ux_error_t *error)
{
    const size_t size = strlen(contents);
    ux_term_t term = {.text = file};
    if (field->kind == UX_TERM_MACHINE) {
        ux_machine_t *machine;
        UX_TRY(ux_machine_parse(arena, file, contents, size, &machine, error));
        term = *ux_term_machine(arena, UX_GIVEN, machine).items;
    } else if (field->kind == UX_TERM_TOPOLOGY) {
        ux_layout_t *layout = UX_NEW(arena, ux_layout_t);
        UX_TRY(ux_topology_parse(arena, file, contents, size, layout, error));
        term.topology = layout;
    } else if (field->kind == UX_TERM_SETTINGS) {
        UX_TRY(load_settings(arena, spec, (ux_terms_t){0}, field->of_peer, contents, &term, error));
    } else {
        UX_TRY(ux_term_from_document(arena, field, file, ux_strdup(arena, contents), &term, error));
    }
    *terms = ux_term(arena, term);
    return UX_OK;
}

ux_terms_t ux_terms_load_or_fault(ux_arena_t *arena, const ux_spec_t *spec,
                                  const ux_spec_field_t *field, const char *text)
{
    ux_terms_t terms = {0};
    ux_error_t error;
    const char *name = ux_format(arena, "%s%s", ux_dashes(spec), field->name);
    const ux_status_t status = ux_terms_load(arena, spec, field, name, text, &terms, &error);
    if (status == UX_UNAVAILABLE) {
        ux_arena_give_up(arena);
    }
    return status == UX_OK ? terms
                           : ux_term(arena, (ux_term_t){.text = text,
                                                        .fault = ux_strdup(arena, error.message)});
}

ux_status_t ux_spec_set(ux_arena_t *arena, ux_spec_t *spec, const char *name, const char *text,
                        ux_error_t *error)
{
    const ux_spec_field_t *field = ux_spec_field(name);
    ux_terms_t terms = {0};
    if (field == NULL) {
        ux_spec_add_setting(arena, spec, name, text);
        return UX_OK;
    }
    UX_TRY(ux_terms_load(arena, spec, field, ux_format(arena, "--%s", name), text, &terms, error));
    ux_spec_state(arena, spec, field, terms);
    return UX_OK;
}
