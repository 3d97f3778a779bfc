#include "policies/spec/change.h"

#include "engine/base/text.h"
#include "policies/spec/deployment.h"
#include "policies/spec/resolve.h"

#include <string.h>

void ux_spec_state(ux_arena_t *arena, ux_spec_t *spec, const ux_spec_field_t *field,
                   ux_terms_t terms)
{
    ux_spec_put(spec, field,
                field->flags & UX_FIELD_ADDS ? ux_terms_join(arena, ux_spec_get(spec, field), terms)
                                             : terms);
    if (field->kind == UX_TERM_SETTINGS || spec->settings.count + spec->remote_settings.count > 0) {
        ux_spec_take_facts(arena, spec);
    }
}

void ux_spec_add_setting(ux_arena_t *arena, ux_spec_t *spec, const char *name, const char *value)
{
    const ux_assignment_t setting = {name, value, UX_ORIGIN_ARGUMENT, NULL};
    spec->arguments =
        ux_terms_join(arena, spec->arguments, ux_term_setting(arena, UX_GIVEN, setting));
}

static ux_terms_t without(ux_arena_t *arena, ux_terms_t settings, const char *name, bool given_too)
{
    ux_terms_t kept = {0};
    for (size_t i = 0; i < settings.count; i++) {
        const ux_term_t *term = &settings.items[i];
        if (term->fault != NULL || strcmp(term->settings->items->name, name) != 0 ||
            (term->provenance == UX_GIVEN && !given_too)) {
            ux_terms_add(arena, &kept, *term);
        }
    }
    return kept;
}

ux_terms_t ux_settings_without(ux_arena_t *arena, ux_terms_t settings, const char *name)
{
    return without(arena, settings, name, true);
}

static void displace_settings(ux_arena_t *arena, const ux_spec_t *changes, ux_spec_t *spec)
{
    ux_terms_t *const strongest[] = {&spec->arguments, &spec->base_setting, &spec->local_setting,
                                     &spec->remote_setting};
    const ux_terms_t weaker = ux_terms_join(arena, changes->base_setting, changes->settings);
    for (size_t list = 0; list < UX_COUNT(strongest); list++) {
        ux_terms_t *terms = strongest[list];
        for (size_t i = 0; i < changes->unset.count; i++) {
            *terms = without(arena, *terms, changes->unset.items[i].text, true);
        }
        /* The user's own arguments beat a file, but those that a run remembers must not. */
        for (size_t i = 0; i < weaker.count; i++) {
            const ux_gathered_t *file = weaker.items[i].settings;
            for (size_t item = 0; item < file->count; item++) {
                *terms = without(arena, *terms, file->items[item].name, false);
            }
        }
    }
}

static ux_terms_t displace_in_tables(ux_arena_t *arena, ux_terms_t tables,
                                     const ux_spec_field_t *field)
{
    ux_terms_t changed = {0};
    for (size_t i = 0; i < tables.count; i++) {
        ux_term_t term = tables.items[i];
        ux_spec_t *own = ux_copy(arena, term.table, sizeof(*own));
        ux_spec_put(own, field, (ux_terms_t){0});
        term.table = own;
        ux_terms_add(arena, &changed, term);
    }
    return changed;
}

static void drop_if_assumed(ux_terms_t *terms)
{
    *terms =
        terms->count > 0 && ux_last(*terms)->provenance == UX_ASSUMED ? (ux_terms_t){0} : *terms;
}

/* A run remembers its GPU, which another machine may not have. */
static void drop_if_absent(const ux_machine_t *machine, ux_terms_t *gpu)
{
    drop_if_assumed(gpu);
    *gpu =
        !ux_is_given(*gpu) && ux_number_or(*gpu, 0) >= machine->gpu_count ? (ux_terms_t){0} : *gpu;
}

static const char *conf_dir_of(ux_arena_t *arena, const ux_spec_t *spec)
{
    const ux_gathered_t settings = ux_spec_settings(arena, spec, NULL);
    return ux_assigned(settings.items, settings.count, UX_CONFIG_DIR);
}

/* A stored spec has the lines of all its ucx.conf files in one layer, each with its place. */
static void leave_conf_dir(ux_arena_t *arena, const ux_spec_t *spec, ux_spec_t *changed)
{
    const char *old = spec->conf_files.count > 0 ? conf_dir_of(arena, spec) : NULL;
    const char *new = old != NULL ? conf_dir_of(arena, changed) : NULL;
    if (old == NULL || (new != NULL &&strcmp(old, new) == 0)) {
        return;
    }
    const char *file = ux_format(arena, "%s/ucx.conf", old);
    const ux_terms_t layers = changed->conf_files;
    changed->conf_files = (ux_terms_t){0};
    for (size_t i = 0; i < layers.count; i++) {
        ux_term_t term = layers.items[i];
        ux_gathered_t *kept = ux_copy(arena, term.settings, sizeof(*kept));
        kept->items = NULL;
        kept->count = 0;
        for (size_t at = 0; at < term.settings->count; at++) {
            const ux_assignment_t *item = &term.settings->items[at];
            if (item->place == NULL || !ux_starts_with(item->place, file)) {
                *UX_APPEND(arena, kept->items, kept->count) = *item;
            }
        }
        term.settings = kept;
        ux_terms_add(arena, &changed->conf_files, term);
    }
}

ux_spec_t ux_spec_changed(ux_arena_t *arena, const ux_spec_t *spec, const ux_spec_t *changes)
{
    ux_spec_t changed = *spec;
    displace_settings(arena, changes, &changed);
    if (changes->machine.count > 0) {
        drop_if_absent(ux_last(changes->machine)->machine->machine, &changed.gpu);
        drop_if_absent(ux_last(changes->machine)->machine->machine, &changed.remote_gpu);
    }
    if (changes->preset.count > 0) {
        drop_if_assumed(&changed.features);
        drop_if_assumed(&changed.err_mode);
        drop_if_assumed(&changed.env_prefix);
        drop_if_assumed(&changed.flags);
    }
    /* The tables of a run repeat the flags that were assumed of its caller. */
    if (changed.flags.count < spec->flags.count) {
        changed.table = displace_in_tables(arena, changed.table, ux_spec_field("flags"));
    }
    if (changes->remote_machine.count > 0) {
        drop_if_assumed(&changed.peer);
    }
    if (changes->ucx.count + changes->ucx_prefix.count > 0) {
        changed.ucx = changed.ucx_prefix = (ux_terms_t){0};
    }
    UX_FOR_EACH_FIELD (field) {
        const ux_terms_t terms = ux_terms_uncited(arena, ux_spec_get(changes, field));
        if (terms.count > 0 && field->home == UX_IN_QUERY) {
            changed.table = displace_in_tables(arena, changed.table, field);
        }
        if (terms.count > 0) {
            ux_spec_state(arena, &changed, field, terms);
        }
    }
    leave_conf_dir(arena, spec, &changed);
    return changed;
}

ux_spec_t ux_second_side(ux_arena_t *arena, const ux_spec_t *first, const ux_spec_t *changes)
{
    ux_spec_t kept = *first;
    /* To compare two files is the usual wish, so these replace rather than add. */
    if (changes->settings.count > 0) {
        kept.settings = (ux_terms_t){0};
    }
    if (changes->remote_settings.count > 0) {
        kept.remote_settings = (ux_terms_t){0};
    }
    return ux_spec_changed(arena, &kept, changes);
}

void ux_spec_forget(ux_spec_t *spec, unsigned flags)
{
    UX_FOR_EACH_FIELD (field) {
        if (field->flags & flags) {
            ux_spec_put(spec, field, (ux_terms_t){0});
        }
    }
}

static bool is_misplaced(const ux_spec_field_t *field, ux_peer_t peer)
{
    const unsigned of_others = peer == UX_PEER_INTRA ? UX_FIELD_HARDWARE : UX_FIELD_OF_NODE;
    return field->of_peer && (peer == UX_PEER_SELF || (field->flags & of_others));
}

void ux_spec_fit_peer(ux_arena_t *arena, ux_spec_t *spec, ux_peer_t peer)
{
    UX_FOR_EACH_FIELD (field) {
        if (is_misplaced(field, peer)) {
            ux_spec_put(spec, field, (ux_terms_t){0});
        }
    }
    spec->peer = ux_term_number(arena, UX_READ, peer);
}

void ux_warn_of_misplaced(ux_arena_t *arena, const ux_spec_t *spec, unsigned peers,
                          ux_warnings_t *warnings)
{
    UX_FOR_EACH_FIELD (field) {
        bool ignored = peers != 0 && ux_is_given(ux_spec_get(spec, field));
        UX_FOR_EACH_BIT (peer, peers) {
            ignored &= is_misplaced(field, peer);
        }
        if (ignored) {
            ux_warnings_add(warnings,
                            ux_format(arena, "%s%s is ignored, since the peer is %s",
                                      ux_dashes(spec), field->name,
                                      ux_names_text(arena, ux_peer_names, peers, " or ")));
        }
    }
}
