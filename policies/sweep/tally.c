#include "policies/sweep/tally.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t key_of(const char *digest)
{
    return XXH3_64bits(digest, strlen(digest));
}

static void link_group(ux_groups_t *groups, ux_outcome_group_t *group)
{
    ux_outcome_group_t **bucket = &groups->buckets[key_of(group->digest) % groups->bucket_count];
    group->next = *bucket;
    *bucket = group;
}

ux_outcome_group_t *ux_groups_look_up(const ux_groups_t *groups, const char *digest)
{
    ux_outcome_group_t *group =
        groups->count > 0 ? groups->buckets[key_of(digest) % groups->bucket_count] : NULL;
    while (group != NULL && strcmp(group->digest, digest) != 0) {
        group = group->next;
    }
    return group;
}

ux_outcome_group_t *ux_groups_find(ux_groups_t *groups, const char *digest, const char *verdict,
                                   double score)
{
    ux_outcome_group_t *group = ux_groups_look_up(groups, digest);
    if (group != NULL) {
        return group;
    }
    if (groups->count == groups->bucket_count) {
        /* Other threads still look groups up after an allocation has failed here. */
        const size_t more = UX_MAX(256, 2 * groups->bucket_count);
        groups->buckets = UX_NEW_ARRAY(groups->arena, ux_outcome_group_t *, more);
        groups->bucket_count = more;
        for (size_t i = 0; i < groups->count; i++) {
            link_group(groups, groups->items[i]);
        }
    }
    group = UX_NEW(groups->arena, ux_outcome_group_t);
    memcpy(group->digest, digest, UX_DIGEST_SIZE);
    group->verdict = ux_strdup_or_null(groups->arena, verdict);
    group->score = score;
    link_group(groups, group);
    *UX_APPEND(groups->arena, groups->items, groups->count) = group;
    return group;
}

static uint64_t mix(uint64_t value, uint64_t seed)
{
    return XXH3_64bits_withSeed(&value, sizeof(value), seed);
}

/*
 * Along an axis, each value gets a random weight, and the weights add up to zero. So the weighted
 * hashes of the outcomes cancel if the outcome is the same all along it, and otherwise do so by a
 * chance of about 2^-60. That takes one number for each axis, in whatever order results come.
 */
static void balance(ux_groups_t *groups, const ux_point_t *point, uint64_t number, uint64_t outcome)
{
    uint64_t stride = 1;
    for (size_t i = groups->space->axis_count; i-- > 0;) {
        const uint64_t count = groups->space->axes[i].values.count;
        const uint64_t weight = mix(point->at[i], 0) - mix((point->at[i] + 1) % count, 0);
        groups->balances[i] += weight * mix(number - point->at[i] * stride, outcome);
        stride *= count;
    }
}

void ux_groups_count(ux_groups_t *groups, ux_outcome_group_t *group, uint64_t number)
{
    ux_point_t point, other;
    ux_space_locate(groups->space, number, &point);
    ux_space_locate(groups->space, group->count > 0 ? group->examples[0] : number, &other);
    for (size_t i = 0; i < groups->space->axis_count; i++) {
        group->mixed_axes |= (uint32_t)(point.at[i] != other.at[i]) << i;
    }
    size_t at = UX_MIN(group->count, UX_GROUP_EXAMPLES);
    for (; at > 0 && group->examples[at - 1] > number; at--) {
        if (at < UX_GROUP_EXAMPLES) {
            group->examples[at] = group->examples[at - 1];
        }
    }
    if (at < UX_GROUP_EXAMPLES) {
        group->examples[at] = (uint32_t)number;
    }

    group->count++;
    groups->scenarios++;
    balance(groups, &point, number, key_of(group->digest));
}

bool ux_axis_is_idle(const ux_groups_t *groups, size_t axis)
{
    return groups->scenarios == groups->space->count && groups->balances[axis] == 0 &&
           groups->space->axes[axis].values.count > 1;
}

static int compare_groups(const void *first, const void *second)
{
    const ux_outcome_group_t *a = *(ux_outcome_group_t *const *)first,
                             *b = *(ux_outcome_group_t *const *)second;
    if ((a->count == 0) != (b->count == 0)) {
        return a->count == 0 ? 1 : -1;
    }
    if (a->score < b->score || a->score > b->score) {
        return a->score < b->score ? -1 : 1;
    }
    if (a->count != b->count) {
        return a->count > b->count ? -1 : 1;
    }
    return a->examples[0] < b->examples[0] ? -1 : 1;
}

void ux_groups_sort(ux_groups_t *groups)
{
    if (groups->count > 0) {
        qsort(groups->items, groups->count, sizeof(ux_outcome_group_t *), compare_groups);
    }
    while (groups->count > 0 && groups->items[groups->count - 1]->count == 0) {
        groups->count--;
    }
}
