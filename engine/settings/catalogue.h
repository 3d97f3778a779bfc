/* Every variable of every release with its default parsed, hashed by each name that sets it. */
#ifndef UX_SETTINGS_CATALOGUE_H
#define UX_SETTINGS_CATALOGUE_H

#include "engine/settings/value.h"

/* One parameter of one group, in the releases where its grammar and default are the same. */
typedef struct ux_variable {
    const char *name; /* as `ucx_info -c` prints it, less "UCX_" */
    const ux_param_t *param;
    const ux_group_t *group;
    const char *default_text;
    const ux_value_t *defaults;
    ux_release_set_t releases;
} ux_variable_t;

/* A name that sets a variable. Of two that are both assigned, the higher rank wins. */
typedef struct ux_spelling {
    const char *name; /* less "UCX_" */
    uint16_t variable;
    uint16_t next; /* in its bucket; 0 ends the chain */
    uint8_t length;
    uint8_t rank;
    bool is_alias;
    bool has_namesake; /* the next in its bucket has the same name */
} ux_spelling_t;

#define UX_MAX_VARIABLES 1280

/* Of fixed size, so that building one cannot fail. The counts include the unused spelling 0. */
typedef struct ux_catalogue {
    size_t variable_count;
    size_t spelling_count;
    size_t value_count;
    size_t names_size;
    uint16_t buckets[4096];
    ux_variable_t variables[UX_MAX_VARIABLES];
    ux_spelling_t spellings[4096];
    ux_value_t values[2048];
    char names[96 * 1024];
} ux_catalogue_t;

/* Adds a list of groups to a catalogue that started as zeros. */
void ux_catalogue_add(ux_catalogue_t *catalogue, const ux_group_t *groups);

/* The spellings with this name, in any release: the first, then the one after another, or NULL. */
const ux_spelling_t *ux_spelling_first(const ux_catalogue_t *catalogue, const char *name,
                                       size_t length);

static inline const ux_spelling_t *ux_spelling_next(const ux_catalogue_t *catalogue,
                                                    const ux_spelling_t *spelling)
{
    return spelling->has_namesake ? &catalogue->spellings[spelling->next] : NULL;
}

#define UX_FOR_EACH_SPELLING(spelling, catalogue, name, length)                        \
    for (const ux_spelling_t *(spelling) = ux_spelling_first(catalogue, name, length); \
         (spelling) != NULL; (spelling) = ux_spelling_next(catalogue, spelling))

#endif
