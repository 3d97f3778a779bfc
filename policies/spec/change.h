/* Ways in which several commands edit a spec. */
#ifndef UX_SPEC_CHANGE_H
#define UX_SPEC_CHANGE_H

#include "policies/spec/fields.h"
#include "policies/warnings/warnings.h"

/* The terms join those of a field that adds up, and replace those of any other. */
void ux_spec_state(ux_arena_t *arena, ux_spec_t *spec, const ux_spec_field_t *field,
                   ux_terms_t terms);

void ux_spec_add_setting(ux_arena_t *arena, ux_spec_t *spec, const char *name, const char *value);

/*
 * The spec with all that `changes` states. A change always takes effect: it displaces a setting
 * that would beat it, and a table's own value of the same field, and what was only assumed of an
 * earlier machine or caller.
 */
ux_spec_t ux_spec_changed(ux_arena_t *arena, const ux_spec_t *spec, const ux_spec_t *changes);

/* The same for the two sides of a comparison. */
ux_spec_t ux_second_side(ux_arena_t *arena, const ux_spec_t *first, const ux_spec_t *changes);

/* The settings, less those of this name. */
ux_terms_t ux_settings_without(ux_arena_t *arena, ux_terms_t settings, const char *name);

/* Opens every field that has any of these flags. */
void ux_spec_forget(ux_spec_t *spec, unsigned flags);

/*
 * Sets the peer. A log or a trace has several kinds, and the user may describe only the farthest,
 * so this drops what cannot apply to a nearer one.
 */
void ux_spec_fit_peer(ux_arena_t *arena, ux_spec_t *spec, ux_peer_t peer);

/* Names each option that this would drop for every one of a mask of peers. */
void ux_warn_of_misplaced(ux_arena_t *arena, const ux_spec_t *spec, unsigned peers,
                          ux_warnings_t *warnings);

#endif
