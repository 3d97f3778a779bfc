/* The options of a question: words such as "strict" and "size=1M", in a list that may be NULL. */
#ifndef UX_LIB_OPTIONS_H
#define UX_LIB_OPTIONS_H

#include "engine/base/error.h"
#include "engine/base/strings.h"

/* Stands among the known options for any UCX_NAME=VALUE. */
#define UX_ANY_SETTING "UCX_NAME="

/* `known` ends with NULL, and has "=" after each name that takes a value. */
ux_status_t ux_words_check(ux_arena_t *arena, const char *const *words, const char *const *known,
                           ux_error_t *error);

/* Every value of an option, in order; "" for a switch. */
ux_strings_t ux_words_values(ux_arena_t *arena, const char *const *words, const char *name);

/* The same, with each value split at its commas. */
ux_strings_t ux_words_items(ux_arena_t *arena, const char *const *words, const char *name);

/* The last value, or NULL. */
const char *ux_words_value(const char *const *words, const char *name);

/* The whole of a list that ends with NULL. */
ux_strings_t ux_words_all(ux_arena_t *arena, const char *const *words);

#endif
