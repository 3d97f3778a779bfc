#include "tools/lib/options.h"

#include "policies/spec/text.h"

#include <string.h>

ux_strings_t ux_words_all(ux_arena_t *arena, const char *const *words)
{
    ux_strings_t all = {0};
    for (; words != NULL && *words != NULL; words++) {
        ux_strings_add(arena, &all, *words);
    }
    return all;
}

ux_status_t ux_words_check(ux_arena_t *arena, const char *const *words, const char *const *known,
                           ux_error_t *error)
{
    static const char *const single[] = {"why-not=", "size=", "effort=", "fail-on=", NULL};
    for (; words != NULL && *words != NULL; words++) {
        const char *form = ux_is_assignment(*words)
                               ? UX_ANY_SETTING
                               : ux_strndup(arena, *words, strcspn(*words, "=") + 1);
        if (ux_name_index(known, form) < 0) {
            const ux_strings_t all = ux_words_all(arena, known);
            return ux_fail(error, UX_BAD_INPUT, "'%.200s' is no option here; these are: %s", *words,
                           ux_strings_join(arena, &all, " "));
        }
        const char *name = ux_strndup(arena, *words, strcspn(*words, "="));
        if (ux_name_index(single, form) >= 0 && ux_words_value(words + 1, name) != NULL) {
            return ux_fail(error, UX_BAD_INPUT, "%s takes one value; ask once for each", name);
        }
    }
    return UX_OK;
}

/* NULL if the word is another option. */
static const char *value_in(const char *word, const char *name)
{
    const size_t length = strcspn(word, "=");
    const bool same = length == strlen(name) && strncmp(word, name, length) == 0;
    return same ? word + length + (word[length] == '=') : NULL;
}

ux_strings_t ux_words_values(ux_arena_t *arena, const char *const *words, const char *name)
{
    ux_strings_t values = {0};
    for (; words != NULL && *words != NULL; words++) {
        if (value_in(*words, name) != NULL) {
            ux_strings_add(arena, &values, value_in(*words, name));
        }
    }
    return values;
}

ux_strings_t ux_words_items(ux_arena_t *arena, const char *const *words, const char *name)
{
    const ux_strings_t values = ux_words_values(arena, words, name);
    return values.count > 0 ? ux_strings_split(arena, ux_strings_join(arena, &values, ","), ',')
                            : values;
}

const char *ux_words_value(const char *const *words, const char *name)
{
    const char *last = NULL;
    for (; words != NULL && *words != NULL; words++) {
        last = value_in(*words, name) != NULL ? value_in(*words, name) : last;
    }
    return last;
}
