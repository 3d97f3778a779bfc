#include "engine/table/lanes.h"

#include "engine/base/numbers.h"
#include "engine/base/strings.h"

#include <stdlib.h>
#include <string.h>

/* The number in a word such as "path1" or "50%", or -1 if the word has another form. */
static int number_between(const char *word, const char *before, const char *after)
{
    if (!ux_starts_with(word, before)) {
        return -1;
    }
    word += strlen(before);
    const size_t digits = strspn(word, "0123456789");
    return digits > 0 && digits <= 3 && strcmp(word + digits, after) == 0
               ? (int)strtol(word, NULL, 10)
               : -1;
}

/* Reads "tcp/eth0", "rc_mlx5/mlx5_0:1/path1" or "path1", and is false for any other word. */
static bool read_name(char *word, ux_row_lane_t *lane)
{
    char *first = strchr(word, '/'), *last = strrchr(word, '/');
    const int path = number_between(first != last ? last + 1 : word, "path", "");
    if (first == NULL && path < 0) {
        return false;
    }
    lane->path = path < 0 ? UX_NO_PATH : path;
    if (first != NULL) {
        *first = *(path < 0 ? first : last) = '\0';
        lane->transport = word;
        lane->device = first + 1;
    }
    return true;
}

/*
 * The text is one name, or a list: "30% on A, 30% on B and 40% on C". A transport and a device that
 * all lanes share stand once, before the list, so each lane starts with the name of the one before.
 */
ux_row_lanes_t ux_row_lanes_parse(ux_arena_t *arena, const char *config)
{
    const size_t length = strlen(config);
    ux_row_lanes_t lanes = {0};
    ux_row_lane_t *items = NULL, lane = {.path = UX_NO_PATH, .share = UX_WHOLE_SHARE};
    bool listed = false, last = false, named = false, nameless = false;
    char *rest = ux_strdup(arena, config);
    for (char *word; (word = strsep(&rest, " ")) != NULL;) {
        const bool joins = strcmp(word, "and") == 0, comma = strchr(word, ',') != NULL;
        word[strcspn(word, ",")] = '\0';
        const int share = number_between(word, "", "%");
        if (share >= 0) {
            lane.share = UX_MIN((unsigned)share, UX_WHOLE_SHARE);
        }
        named = read_name(word, &lane);
        nameless = strcmp(word, "on") == 0;
        listed |= share >= 0 || comma || joins;
        last |= joins;
        if ((comma || joins) && lane.transport != NULL) {
            *UX_APPEND(arena, items, lanes.count) = lane;
            lane.share = UX_WHOLE_SHARE;
        }
    }
    /* A text that fills its room may end within a name, and one a letter shorter before one. */
    const bool ended = last && (named || (nameless && length < UX_CONFIG_LIMIT - 1));
    lanes.cut = length == UX_CONFIG_LIMIT || (listed && !ended);
    if (!lanes.cut && lane.transport != NULL) {
        *UX_APPEND(arena, items, lanes.count) = lane;
    }
    lanes.items = items;
    return lanes;
}

const char *ux_row_lanes_text(ux_arena_t *arena, const ux_row_lanes_t *lanes)
{
    const char *text = "";
    for (unsigned i = 0; i < lanes->count; i++) {
        const ux_row_lane_t *lane = &lanes->items[i];
        text = ux_format(arena, "%s%s%u%% on %s/%s%s", text, i > 0 ? ", " : "", lane->share,
                         lane->transport, lane->device,
                         lane->path != UX_NO_PATH ? ux_format(arena, "/path%d", lane->path) : "");
    }
    return lanes->cut ? ux_format(arena, "%s%s...", text, lanes->count > 0 ? ", " : "") : text;
}

ux_row_lanes_t ux_row_lanes_copy(ux_arena_t *arena, const ux_row_lanes_t *lanes)
{
    ux_row_lane_t *items = UX_NEW_ARRAY(arena, ux_row_lane_t, lanes->count);
    for (unsigned i = 0; i < lanes->count; i++) {
        items[i] = lanes->items[i];
        items[i].transport = ux_strdup(arena, items[i].transport);
        items[i].device = ux_strdup(arena, items[i].device);
    }
    return (ux_row_lanes_t){items, lanes->count, lanes->cut};
}

bool ux_row_lanes_use(const ux_row_lanes_t *lanes, const char *transport)
{
    for (unsigned i = 0; i < lanes->count; i++) {
        if (strcmp(lanes->items[i].transport, transport) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether one list is known to end before the other does. */
static bool is_shorter(const ux_row_lanes_t *a, const ux_row_lanes_t *b)
{
    return !a->cut && a->count < b->count + b->cut;
}

bool ux_row_lanes_agree(const ux_row_lanes_t *a, const ux_row_lanes_t *b)
{
    for (unsigned i = 0; i < UX_MIN(a->count, b->count); i++) {
        const ux_row_lane_t *x = &a->items[i], *y = &b->items[i];
        if (x->path != y->path || x->share != y->share || strcmp(x->device, y->device) != 0 ||
            strcmp(x->transport, y->transport) != 0) {
            return false;
        }
    }
    return !is_shorter(a, b) && !is_shorter(b, a);
}
