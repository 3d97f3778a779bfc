/* UCX's grammars for a variable's whole text: single values, keyed values and lists. */
#ifndef UX_SETTINGS_SHAPE_H
#define UX_SETTINGS_SHAPE_H

#include "engine/settings/value.h"

/* UCX drops the items of a list after this many. */
#define UX_MAX_LIST_ITEMS 128

static inline bool ux_param_is_list(const ux_param_t *param)
{
    return param->shape >= UX_SHAPE_ARRAY;
}

/* How many parsed values it has: one for each key, else one. */
size_t ux_param_width(const ux_param_t *param);

/* Splits keyed text, in place, into each key's text. False if a key is unknown or has no value. */
bool ux_keyed_split(const ux_param_t *param, char *text, const char *by_key[UX_MAX_KEYS]);

/* False if an item follows "all". The items are not checked. */
bool ux_list_split(ux_arena_t *arena, const ux_param_t *param, const ux_settings_profile_t *profile,
                   const char *text, ux_list_t *list);

/* Fills ux_param_width values; those of lists and text are zero. False if it is refused. */
bool ux_param_parse(ux_arena_t *arena, const ux_param_t *param,
                    const ux_settings_profile_t *profile, const char *text, ux_value_t *values);

/* The same for a default, which is short and valid, so that it needs no arena. */
void ux_param_parse_default(const ux_param_t *param, const char *text, ux_value_t *values);

#endif
