/* What the files of a job leave uncertain. */
#include "engine/base/each.h"
#include "policies/spec/deployment.h"

#include <string.h>

static bool is_stated(const ux_spec_t *spec, const char *name)
{
    bool stated = false;
    for (size_t i = 0; i < spec->arguments.count; i++) {
        const ux_term_t *term = &spec->arguments.items[i];
        stated |= term->fault == NULL &&
                  ux_assigned(term->settings->items, term->settings->count, name) != NULL;
    }
    for (size_t i = 0; i < spec->unset.count; i++) {
        stated |= strcmp(spec->unset.items[i].text, name) == 0;
    }
    return stated;
}

/* A ConfigMap is known by the name that its text gives it. */
static bool is_file(const ux_job_role_t *role, const char *name)
{
    return strcmp(basename(role->file), name) == 0 ||
           (strstr(role->text, "kind: ConfigMap") != NULL && strstr(role->text, name) != NULL);
}

static bool is_settled(const ux_spec_t *spec, ux_terms_t files, const ux_gathered_t *own,
                       const ux_settings_note_t *note)
{
    if (note->awaits == NULL || *note->awaits == '\0') {
        return note->name != NULL && (ux_only_prints(note->name) || is_stated(spec, note->name));
    }
    const ux_spec_field_t *field =
        strncmp(note->awaits, "--", 2) == 0 ? ux_spec_field(note->awaits + 2) : NULL;
    bool settled = field != NULL && ux_is_given(ux_spec_get(spec, field));
    UX_FOR_EACH (file, files.items, files.count) {
        settled |= file->fault == NULL && file->settings != own && file->settings->role != NULL &&
                   is_file(file->settings->role, note->awaits);
    }
    return settled;
}

bool ux_note_is_doubt(ux_arena_t *arena, const ux_spec_t *spec, const ux_gathered_t *file,
                      const ux_settings_note_t *note)
{
    return note->doubt != NULL &&
           !is_settled(spec, ux_terms_join(arena, spec->settings, spec->remote_settings), file,
                       note);
}

ux_doubts_t ux_spec_doubts(ux_arena_t *arena, const ux_spec_t *spec)
{
    const ux_terms_t files = ux_terms_join(arena, spec->settings, spec->remote_settings);
    ux_doubts_t doubts = {0};
    UX_FOR_EACH (file, files.items, files.count) {
        for (size_t at = 0; file->fault == NULL && at < file->settings->note_count; at++) {
            const ux_settings_note_t *note = &file->settings->notes[at];
            if (ux_note_is_doubt(arena, spec, file->settings, note)) {
                ux_strings_add_once(arena, &doubts.places, note->doubt);
                ux_strings_add_once(arena, &doubts.messages, note->message);
            }
        }
    }
    return doubts;
}
