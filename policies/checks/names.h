/* The names of protocols and transports, as policies and goals write them. */
#ifndef UX_CHECKS_NAMES_H
#define UX_CHECKS_NAMES_H

#include "engine/settings/settings.h"

/* The names that a glob in a pattern may match. Both end with NULL. */
const char *const *ux_known_protocols(ux_arena_t *arena);
extern const char *const ux_known_transports[];

bool ux_glob_matches_any(const char *glob, const char *const *names);

/* The glob that a part of protocols' names stands for, as "rndv" or "zcopy" does; else NULL. */
const char *ux_protocol_family(ux_arena_t *arena, const char *word);

/* A word of the text that no release has in a description, so that no row can match; else NULL. */
const char *ux_unprinted_word(ux_arena_t *arena, const char *text);

void ux_globs_add(ux_arena_t *arena, ux_list_t *list, const char *glob);

/* Adds the transports that a name of UCX_TLS, such as "sm", stands for. False if it is no alias. */
bool ux_globs_add_alias(ux_arena_t *arena, ux_list_t *list, const char *alias);

#endif
