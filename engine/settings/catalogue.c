#include "engine/settings/catalogue.h"

#include "engine/settings/shape.h"

#include <assert.h>
#include <string.h>

/* The way from a group down to one of its families. */
typedef struct path {
    const struct path *outer; /* NULL at the group */
    const char *prefix;
    const ux_new_default_t *defaults;
    ux_release_set_t releases;
} path_t;

/* The first, middle and last eight bytes tell UCX's names apart well enough. */
static inline size_t bucket_of(const ux_catalogue_t *catalogue, const char *name, size_t length)
{
    uint64_t words[3] = {0};
    if (length >= sizeof(*words)) {
        const size_t last = length - sizeof(*words);
        memcpy(&words[0], name, sizeof(*words));
        memcpy(&words[1], name + last / 2, sizeof(*words));
        memcpy(&words[2], name + last, sizeof(*words));
    } else {
        memcpy(words, name, length);
    }
    const uint64_t hash = (words[0] + length) * UINT64_C(0x9e3779b97f4a7c15) +
                          words[1] * UINT64_C(0xc2b2ae3d27d4eb4f) +
                          words[2] * UINT64_C(0x165667b19e3779f9);
    return (hash >> 52) % UX_COUNT(catalogue->buckets);
}

/* The link that leads to the first spelling with this name, or the one that ends its chain. */
static inline const uint16_t *link_to(const ux_catalogue_t *catalogue, const char *name,
                                      size_t length)
{
    const uint16_t *link = &catalogue->buckets[bucket_of(catalogue, name, length)];
    for (; *link != 0; link = &catalogue->spellings[*link].next) {
        const ux_spelling_t *spelling = &catalogue->spellings[*link];
        if (spelling->length == length && memcmp(spelling->name, name, length) == 0) {
            break;
        }
    }
    return link;
}

const ux_spelling_t *ux_spelling_first(const ux_catalogue_t *catalogue, const char *name,
                                       size_t length)
{
    const size_t position = *link_to(catalogue, name, length);
    return position != 0 ? &catalogue->spellings[position] : NULL;
}

/* Adds a name for the newest variable, and returns it. */
static const char *add_spelling(ux_catalogue_t *catalogue, const char *prefix, const char *stem,
                                unsigned rank, bool is_alias)
{
    const size_t length = strlen(prefix) + strlen(stem);
    assert(catalogue->names_size + length < sizeof(catalogue->names));
    assert(catalogue->spelling_count < UX_COUNT(catalogue->spellings));
    char *name = catalogue->names + catalogue->names_size;
    stpcpy(stpcpy(name, prefix), stem);
    catalogue->names_size += length + 1;

    uint16_t *link = (uint16_t *)link_to(catalogue, name, length);
    catalogue->spellings[catalogue->spelling_count] = (ux_spelling_t){
        .name = name,
        .variable = catalogue->variable_count - 1,
        .next = *link,
        .length = length,
        .rank = rank,
        .is_alias = is_alias,
        .has_namesake = *link != 0,
    };
    *link = catalogue->spelling_count++;
    return name;
}

static bool prefix_comes_again(const path_t *step)
{
    for (const path_t *outer = step->outer; outer != NULL; outer = outer->outer) {
        if (strcmp(outer->prefix, step->prefix) == 0) {
            return true;
        }
    }
    return false;
}

/* Each step outwards beats the one before, aliases and all. Returns the group's own name for it. */
static const char *add_spellings(ux_catalogue_t *catalogue, const ux_param_t *param,
                                 const path_t *path)
{
    const char *name = NULL;
    for (unsigned rank = 1; path != NULL; path = path->outer, rank += 3) {
        if (prefix_comes_again(path)) {
            continue;
        }
        name = add_spelling(catalogue, path->prefix, param->name, rank, false);
        if (param->alias != NULL) {
            add_spelling(catalogue, path->prefix, param->alias,
                         param->alias_wins ? rank + 1 : rank - 1, true);
        }
    }
    return name;
}

static const char *default_text(const ux_param_t *param, ux_release_set_t releases,
                                const path_t *path)
{
    const char *text = param->default_text;
    for (; path != NULL; path = path->outer) {
        for (const ux_new_default_t *row = path->defaults; row != NULL && row->name != NULL;
             row++) {
            if ((releases & ~row->lacking) != 0 && strcmp(row->name, param->name) == 0) {
                /* A default that changes between releases needs a row of the parameter for each. */
                assert((releases & row->lacking) == 0);
                text = row->text;
            }
        }
    }
    return text;
}

static void add_variable(ux_catalogue_t *catalogue, const ux_group_t *group,
                         const ux_param_t *param, const path_t *path)
{
    const ux_release_set_t releases = path->releases & ~param->lacking;
    if (releases == 0) {
        return;
    }
    assert(catalogue->variable_count < UX_COUNT(catalogue->variables));
    ux_value_t *defaults = &catalogue->values[catalogue->value_count];
    catalogue->value_count += ux_param_width(param);
    assert(catalogue->value_count <= UX_COUNT(catalogue->values));

    ux_variable_t *variable = &catalogue->variables[catalogue->variable_count++];
    *variable = (ux_variable_t){
        .name = add_spellings(catalogue, param, path),
        .param = param,
        .group = group,
        .default_text = default_text(param, releases, path),
        .defaults = defaults,
        .releases = releases,
    };
    ux_param_parse_default(param, variable->default_text, defaults);
}

static void add_family(ux_catalogue_t *catalogue, const ux_group_t *group,
                       const ux_family_t *family, const path_t *path)
{
    for (const ux_param_t *param = family->params; param != NULL && param->name != NULL; param++) {
        add_variable(catalogue, group, param, path);
    }
    for (size_t i = 0; i < UX_COUNT(family->parents) && family->parents[i].family != NULL; i++) {
        const struct ux_parent *parent = &family->parents[i];
        const path_t inner = {path, parent->prefix, parent->defaults,
                              path->releases & ~parent->lacking};
        add_family(catalogue, group, parent->family, &inner);
    }
}

void ux_catalogue_add(ux_catalogue_t *catalogue, const ux_group_t *groups)
{
    catalogue->spelling_count = UX_MAX(catalogue->spelling_count, 1);
    for (const ux_group_t *group = groups; group->name != NULL; group++) {
        const path_t top = {.prefix = group->prefix, .releases = ~group->lacking};
        add_family(catalogue, group, group->family, &top);
    }
}
