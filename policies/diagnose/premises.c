/* What a log says outright of its job: the release, the settings and the devices. */
#include "engine/base/each.h"
#include "policies/diagnose/examination.h"
#include "policies/releases/layout.h"
#include "policies/releases/releases.h"

#include <string.h>

enum {
    MOST_LISTED = 256 /* settings; far more than any job has */
};

/* The newest release that lays its tables out so is assumed, and the others may be guessed. */
static void open_release(const ux_examination_t *examination, ux_premises_t *premises)
{
    const ux_log_t *log = examination->dossier->log;
    uint64_t possible = 0;
    size_t likeliest = 0;
    for (size_t i = 0; i < UX_RELEASE_COUNT; i++) {
        if (log->has_headings == log->has_wide_titles ||
            log->has_headings == ux_layout_profile(&ux_releases[i])->column_headings) {
            possible |= UX_BIT(i);
            likeliest = i < ux_released_count() ? i : likeliest;
        }
    }
    premises->releases = possible & ~UX_BIT(likeliest);
    premises->spec.ucx =
        ux_term_release(examination->arena, UX_ASSUMED, ux_releases[likeliest].version);
}

static void take_release(const ux_examination_t *examination, size_t process,
                         ux_premises_t *premises)
{
    const ux_log_note_t *own = ux_log_note(examination->dossier->log, UX_NOTE_RELEASE, process);
    const char *version = own != NULL ? own->text : examination->dossier->log->tables.ucx;
    ux_spec_t *spec = &premises->spec;
    const ux_machine_t *machine =
        spec->machine.count > 0 ? ux_last(spec->machine)->machine->machine : NULL;
    if (version == NULL && spec->ucx.count == 0 && (machine == NULL || *machine->ucx == '\0')) {
        open_release(examination, premises);
    }
    if (version == NULL || spec->ucx.count > 0) {
        return;
    }
    const ux_release_t *release = ux_release_installed(version);
    if (release == NULL) {
        release = ux_release_nearest(version);
        ux_assume(examination, ux_format(examination->arena,
                                         "The log is from UCX %s, which is not modelled, so %s "
                                         "stands in for it.",
                                         version, release->version));
    }
    spec->ucx = ux_term_release(examination->arena, UX_READ, release->version);
}

/* The settings that the log lists take the place of those in the files. */
static void follow_log(ux_arena_t *arena, ux_spec_t *spec, const ux_gathered_t *logged)
{
    const ux_gathered_t stated = ux_stated_settings(arena, spec, false);
    for (size_t i = 0; i < stated.count && logged->count > 0; i++) {
        if (ux_assigned(logged->items, logged->count, stated.items[i].name) == NULL) {
            spec->unset = ux_terms_join(arena, spec->unset,
                                        ux_term_text(arena, UX_READ, stated.items[i].name));
        }
    }
    ux_terms_t lists = {0};
    UX_FOR_EACH (item, logged->items, logged->count) {
        const char *own = ux_assigned(stated.items, stated.count, item->name);
        /* Where the two agree, the user's line is the one to cite and to change. */
        if (own == NULL || strcmp(own, item->value) != 0) {
            ux_assignment_t strong = *item;
            strong.origin = UX_ORIGIN_ARGUMENT;
            ux_terms_add(arena, &lists, *ux_term_setting(arena, UX_READ, strong).items);
        }
    }
    spec->arguments = ux_terms_join(arena, lists, spec->arguments);
}

/* Where all that printed a list printed the same, it holds for the others too. */
static ux_gathered_t listed_settings(ux_arena_t *arena, const ux_log_t *log, size_t process)
{
    size_t lists = 0;
    for (size_t i = 0; i < log->note_count; i++) {
        lists += log->notes[i].kind == UX_NOTE_SETTINGS;
    }
    ux_gathered_t listed = {0};
    listed.items = (ux_assignment_t *)ux_log_settings(
        arena, log, lists == 1 ? UX_ANY_PROCESS : process, &listed.count);
    listed.count = UX_MIN(listed.count, (size_t)MOST_LISTED);
    return listed;
}

ux_premises_t ux_premises_of(const ux_examination_t *examination, const ux_spec_t *spec,
                             size_t process)
{
    ux_arena_t *arena = examination->arena;
    const ux_dossier_t *dossier = examination->dossier;
    const ux_gathered_t listed = listed_settings(arena, dossier->log, process);
    ux_premises_t premises = {
        *spec, .lists_settings = listed.count > 0, .seen = ux_logged_lanes(arena, dossier->log),
        .callers = dossier->callers, .missing = ux_missing_devices(arena, dossier->log)};
    take_release(examination, process, &premises);
    follow_log(arena, &premises.spec, &listed);
    return premises;
}
