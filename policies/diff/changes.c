#include "policies/diff/changes.h"

#include "engine/candidates/candidate.h"
#include "engine/lanes/endpoint.h"
#include "policies/predict.h"

#include <string.h>

const char *const ux_impact_names[] = {"lost",    "emulation", "protocol", "lanes", "threshold",
                                       "setting", "gained",    "note",     NULL};

/* Older releases cut a description at 63 characters, of which the estimate mark takes four. */
#define SHORTEST_CUT 59

static bool both_name_protocols(const ux_range_t *a, const ux_range_t *b)
{
    return a->protocol != NULL && b->protocol != NULL;
}

bool ux_rows_agree(const ux_range_t *a, const ux_range_t *b)
{
    if (a == NULL || b == NULL) {
        return a == b;
    }
    return a->estimate == b->estimate && strcmp(a->description, b->description) == 0 &&
           ux_ranges_share_lanes(a, b) &&
           (!both_name_protocols(a, b) || strcmp(a->protocol, b->protocol) == 0);
}

/* Only a prediction knows this, and a log's or a stored row says nothing either way. */
static bool loses_answer(const ux_table_walk_t *walk, const ux_range_t *before,
                         const ux_range_t *after)
{
    return walk->before->selection != NULL && before != NULL && after != NULL &&
           !ux_is_unanswered(before) && ux_is_unanswered(after);
}

/* Whether either side takes its GPU buffer for host memory, which its CPU then cannot copy. */
static bool overlooks_gpu(const ux_table_t *table)
{
    const ux_endpoint_t *endpoint = table->selection != NULL ? table->selection->endpoint : NULL;
    return (ux_overlooked_memory(endpoint, &table->query) & UX_DEVICE_MEMORY) != 0;
}

static bool starts_to_crash(const ux_table_walk_t *walk, const ux_range_t *after)
{
    return walk->before->selection != NULL && !overlooks_gpu(walk->before) &&
           overlooks_gpu(walk->after) && after->max > 0 && !(after->traits & UX_TRAIT_ZERO_COPY);
}

static bool same_description(const char *a, const char *b)
{
    const size_t length = UX_MIN(strlen(a), strlen(b));
    return strncmp(a, b, length < SHORTEST_CUT ? length + 1 : length) == 0;
}

bool ux_rows_agree_uncut(const ux_range_t *a, const ux_range_t *b)
{
    if (a == NULL || b == NULL || !same_description(a->description, b->description)) {
        return a == b;
    }
    ux_range_t whole = *a;
    whole.description = b->description;
    return ux_rows_agree(&whole, b);
}

/* A rendezvous has one name however it moves the data, which only its description tells. */
static bool same_protocol(const ux_range_t *a, const ux_range_t *b)
{
    if (!both_name_protocols(a, b)) {
        return same_description(a->description, b->description);
    }
    return strcmp(a->protocol, b->protocol) == 0 &&
           (strstr(a->protocol, "rndv") == NULL ||
            same_description(a->description, b->description));
}

static bool has_protocol(const ux_table_t *table, const ux_range_t *row)
{
    for (size_t i = 0; i < table->range_count; i++) {
        if (same_protocol(&table->ranges[i], row)) {
            return true;
        }
    }
    return false;
}

/* A rendezvous that can neither read nor write the peer's memory sends the data as messages. */
static bool is_copied_rendezvous(const ux_range_t *row)
{
    return strstr(row->description, "rendezvous fragmented copy-in copy-out") != NULL;
}

static bool falls_back(const ux_range_t *before, const ux_range_t *after)
{
    const unsigned added = after->traits & ~before->traits;
    return (added & UX_TRAIT_EMULATED) ||
           ((before->traits & UX_TRAIT_ZERO_COPY) &&
            ((added & UX_TRAIT_STAGED) || is_copied_rendezvous(after)));
}

static ux_impact_t judge(const ux_table_walk_t *walk, const ux_range_t *before,
                         const ux_range_t *after)
{
    if (before == NULL || after == NULL) {
        return after == NULL ? UX_IMPACT_LOST : UX_IMPACT_GAINED;
    }
    if (loses_answer(walk, before, after) || starts_to_crash(walk, after)) {
        return UX_IMPACT_LOST;
    }
    if (before->max > 0 && falls_back(before, after)) {
        return UX_IMPACT_EMULATION;
    }
    if (same_protocol(before, after)) {
        return ux_ranges_share_lanes(before, after) ? UX_IMPACT_NOTE : UX_IMPACT_LANES;
    }
    return has_protocol(walk->before, after) && has_protocol(walk->after, before)
               ? UX_IMPACT_THRESHOLD
               : UX_IMPACT_PROTOCOL;
}

/* The row that holds `size`, if any. Lowers `last` to where that stops being so. */
static const ux_range_t *row_from(const ux_table_t *table, size_t *row, uint64_t size,
                                  uint64_t *last)
{
    while (*row < table->range_count && table->ranges[*row].max < size) {
        ++*row;
    }
    if (*row == table->range_count) {
        return NULL;
    }
    const ux_range_t *range = &table->ranges[*row];
    *last = UX_MIN(*last, range->min > size ? range->min - 1 : range->max);
    return range->min > size ? NULL : range;
}

bool ux_next_change(ux_table_walk_t *walk, ux_row_change_t *change)
{
    while (!walk->finished) {
        const uint64_t min = walk->size;
        uint64_t max = UX_SIZE_INF;
        const ux_range_t *before = row_from(walk->before, &walk->before_row, min, &max);
        const ux_range_t *after = row_from(walk->after, &walk->after_row, min, &max);
        walk->finished = max == UX_SIZE_INF;
        walk->size = max + 1;
        const bool unknown =
            (before == NULL && walk->before->partial) || (after == NULL && walk->after->partial);
        if (!unknown && !ux_rows_agree(before, after)) {
            *change = (ux_row_change_t){min, max, before, after, judge(walk, before, after)};
            return true;
        }
    }
    return false;
}

bool ux_tables_agree(const ux_table_t *a, const ux_table_t *b)
{
    ux_table_walk_t walk = {.before = a, .after = b};
    ux_row_change_t change;
    return !ux_next_change(&walk, &change);
}

uint64_t ux_typical_size(const ux_row_change_t *change)
{
    return change->max == UX_SIZE_INF ? UX_MAX(change->min, UX_MIB)
                                      : change->min + (change->max - change->min) / 2;
}
