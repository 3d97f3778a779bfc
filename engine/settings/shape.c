#include "engine/settings/shape.h"

#include <assert.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

size_t ux_param_width(const ux_param_t *param)
{
    size_t width = 1;
    while (param->keys != NULL && param->keys[width] != NULL) {
        width++;
    }
    return width;
}

/* An item with no key serves every key that has no item, and the last wins: "8,192" is 192. */
bool ux_keyed_split(const ux_param_t *param, char *text, const char *by_key[UX_MAX_KEYS])
{
    const char *for_the_rest = NULL;
    memset(by_key, 0, UX_MAX_KEYS * sizeof(*by_key));
    while (text != NULL) {
        char *item = strsep(&text, ",");
        const char *head = strsep(&item, ":");
        if (item == NULL) {
            for_the_rest = head;
            continue;
        }
        const int key = ux_name_index(param->keys, head);
        if (key < 0) {
            return false;
        }
        by_key[key] = strsep(&item, ":");
    }
    bool complete = true;
    for (size_t key = 0; param->keys[key] != NULL; key++) {
        by_key[key] = by_key[key] != NULL ? by_key[key] : for_the_rest;
        complete &= by_key[key] != NULL;
    }
    return complete;
}

static bool parse_keyed(const ux_param_t *param, ux_release_set_t release, char *text,
                        ux_value_t *values)
{
    const char *by_key[UX_MAX_KEYS];
    bool accepted = ux_keyed_split(param, text, by_key);
    for (size_t key = 0; accepted && param->keys[key] != NULL; key++) {
        accepted = ux_value_parse(param, release, by_key[key], &values[key]);
    }
    return accepted;
}

typedef struct items {
    const char **texts;
    size_t count;
} items_t;

/* Reads digits that end at the given character, and steps past it. */
static bool read_bound(const char **cursor, char closer, uint64_t *number)
{
    const size_t digits = strspn(*cursor, "0123456789");
    if (digits == 0 || (*cursor)[digits] != closer) {
        return false;
    }
    *number = strtoull(*cursor, NULL, 10);
    *cursor += digits + 1;
    return true;
}

/* Adds what "head[first-last]tail" stands for. False if the item has another form. */
static bool add_range(ux_arena_t *arena, const char *item, items_t *items)
{
    const size_t head = strcspn(item, "[]");
    const char *tail = item + head + 1;
    uint64_t first;
    uint64_t last;
    if (item[head] != '[' || !read_bound(&tail, '-', &first) || !read_bound(&tail, ']', &last) ||
        strpbrk(tail, "[]") != NULL || first > last) {
        return false;
    }
    for (uint64_t step = 0; step <= last - first && items->count < UX_MAX_LIST_ITEMS; step++) {
        *UX_APPEND(arena, items->texts, items->count) =
            ux_format(arena, "%.*s%" PRIu64 "%s", (int)head, item, first + step, tail);
    }
    return true;
}

static items_t split_items(ux_arena_t *arena, ux_shape_t shape, bool keep_empty, const char *text)
{
    const bool ranges = shape == UX_SHAPE_ALLOW_RANGES;
    items_t items = {0};
    char *rest = ux_strdup(arena, text);
    while (rest != NULL && *rest != '\0' && items.count < UX_MAX_LIST_ITEMS) {
        const char *item = strsep(&rest, shape == UX_SHAPE_PATHS ? ":" : ",");
        const bool skipped = *item == '\0' && (ranges || !keep_empty);
        if (!skipped && !(ranges && add_range(arena, item, &items))) {
            *UX_APPEND(arena, items.texts, items.count) = item;
        }
    }
    return items;
}

bool ux_list_split(ux_arena_t *arena, const ux_param_t *param, const ux_settings_profile_t *profile,
                   const char *text, ux_list_t *list)
{
    const bool allow_list = param->shape >= UX_SHAPE_ALLOW_LIST;
    *list = (ux_list_t){.mode = UX_LIST_ALL};
    if (allow_list && strcmp(text, "all") == 0) {
        return true;
    }
    const bool negated = allow_list && *text == '^';
    const items_t items =
        split_items(arena, param->shape, profile->keeps_empty_items, text + negated);
    /* "^all" is "all" too. */
    if (allow_list && items.count > 0 && strcmp(items.texts[0], "all") == 0) {
        return items.count == 1;
    }
    *list = (ux_list_t){negated ? UX_LIST_NEGATE : UX_LIST_ALLOW, items.texts, items.count};
    return true;
}

int ux_list_search(const ux_list_t *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++) {
        if (fnmatch(list->items[i], text, 0) == 0) {
            return (int)i;
        }
    }
    return -1;
}

static bool check_list(ux_arena_t *arena, const ux_param_t *param,
                       const ux_settings_profile_t *profile, const char *text)
{
    ux_list_t list;
    bool accepted = ux_list_split(arena, param, profile, text, &list);
    for (size_t i = 0; accepted && i < list.count; i++) {
        ux_value_t item;
        accepted = ux_value_parse(param, profile->release, list.items[i], &item);
    }
    return accepted;
}

bool ux_param_parse(ux_arena_t *arena, const ux_param_t *param,
                    const ux_settings_profile_t *profile, const char *text, ux_value_t *values)
{
    if (ux_param_is_list(param)) {
        values->integer = 0;
        return check_list(arena, param, profile, text);
    }
    if (param->shape == UX_SHAPE_KEYED) {
        return parse_keyed(param, profile->release, ux_strdup(arena, text), values);
    }
    return ux_value_parse(param, profile->release, text, values);
}

void ux_param_parse_default(const ux_param_t *param, const char *text, ux_value_t *values)
{
    const ux_release_set_t any_release = ~(ux_release_set_t)0;
    bool valid = true;
    values->integer = 0;
    if (param->shape == UX_SHAPE_KEYED) {
        valid = parse_keyed(param, any_release, strdupa(text), values);
    } else if (param->shape == UX_SHAPE_SINGLE) {
        valid = ux_value_parse(param, any_release, text, values);
    }
    assert(valid);
    (void)valid;
}
