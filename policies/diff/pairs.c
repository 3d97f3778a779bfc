#include "policies/diff/pairs.h"

#include "engine/base/sketch.h"
#include "policies/diff/changes.h"
#include "policies/words/title.h"

#include <string.h>

enum {
    BEFORE,
    AFTER,
    SIDES
};

typedef struct member {
    const ux_table_t *table;
    bool paired;
    size_t rows; /* within a group, whole tables can agree only if they have this in common */
} member_t;

/* The tables that have one key. */
typedef struct group {
    member_t **members[SIDES];
    size_t counts[SIDES];
} group_t;

typedef struct matcher {
    ux_arena_t *arena;
    member_t *members[SIDES];
    size_t counts[SIDES];
    ux_table_pair_t *pairs;
    size_t pair_count;
} matcher_t;

typedef const char *(*key_function_t)(ux_arena_t *arena, const ux_table_t *table);

static const char *title_key(ux_arena_t *arena, const ux_table_t *table)
{
    ux_table_t anywhere = *table;
    anywhere.peer = UX_PEER_COUNT;
    return ux_question_key(arena, &anywhere);
}

static const char *op_key(ux_arena_t *arena, const ux_table_t *table)
{
    return ux_format(arena, "%u", table->query.op);
}

static const char *query_key(ux_arena_t *arena, const ux_table_t *table)
{
    const ux_query_t *query = &table->query;
    return ux_format(arena, "%u %u %u %u %u %u %u %d", query->op, query->flags, query->datatype,
                     query->iov_count, query->mem, ux_query_peer_mem(query),
                     ux_op_has_reply(query->op) ? query->reply_mem : 0, query->remote_allocated);
}

static const char *peer_and_query_key(ux_arena_t *arena, const ux_table_t *table)
{
    return ux_format(arena, "%u %s", table->peer, query_key(arena, table));
}

static void pair(matcher_t *matcher, member_t *before, member_t *after)
{
    before->paired = after->paired = true;
    *UX_APPEND(matcher->arena, matcher->pairs, matcher->pair_count) =
        (ux_table_pair_t){before->table, after->table};
}

/* `partner` may be NULL. */
static void pair_across(matcher_t *matcher, int side, member_t *member, member_t *partner)
{
    if (partner != NULL) {
        pair(matcher, side == BEFORE ? member : partner, side == BEFORE ? partner : member);
    }
}

static void join(ux_arena_t *arena, group_t *group, int side, member_t *member)
{
    *UX_APPEND(arena, group->members[side], group->counts[side]) = member;
}

static void pair_in_order(matcher_t *matcher, const group_t *group)
{
    for (size_t i = 0; i < UX_MIN(group->counts[BEFORE], group->counts[AFTER]); i++) {
        pair(matcher, group->members[BEFORE][i], group->members[AFTER][i]);
    }
}

/* The oldest layout of a log does not say where the peer is. */
static bool peers_fit(const ux_table_t *a, const ux_table_t *b)
{
    return a->peer == b->peer || a->peer == UX_PEER_COUNT || b->peer == UX_PEER_COUNT;
}

static bool print_alike(const ux_range_t *a, const ux_range_t *b)
{
    return a->estimate == b->estimate && strcmp(a->description, b->description) == 0 &&
           strcmp(a->config, b->config) == 0;
}

/* Numbers a table by the text that each size gets, however that is cut into rows. */
static size_t number_rows(ux_arena_t *arena, ux_index_t *numbers, const ux_table_t *table)
{
    ux_sketch_t sketch = {.arena = arena};
    for (size_t i = 0; i < table->range_count; i++) {
        const ux_range_t *row = &table->ranges[i];
        if (i == 0 || row[-1].max + 1 != row->min || !print_alike(row - 1, row)) {
            const uint64_t bounds[] = {i > 0 ? row[-1].max : 0, row->min};
            ux_sketch_bytes(&sketch, bounds, sizeof(bounds));
            ux_sketch_text(&sketch, row->description);
            ux_sketch_text(&sketch, row->config);
        }
    }
    return ux_sketch_index(arena, numbers, &sketch);
}

/* The first of these that agrees with the member, if it comes before `best`. */
static member_t *first_equal(const group_t *rivals, int side, const member_t *member,
                             member_t *best)
{
    for (size_t i = 0; i < rivals->counts[side]; i++) {
        member_t *other = rivals->members[side][i];
        if (best != NULL && other > best) {
            break;
        }
        if (peers_fit(member->table, other->table) &&
            ux_tables_agree(member->table, other->table)) {
            return other;
        }
    }
    return best;
}

/* A table that lost rows can agree with any other, so only those are compared with all. */
static void pair_equals(matcher_t *matcher, const group_t *group)
{
    ux_arena_t *arena = matcher->arena;
    group_t *alike = UX_NEW_ARRAY(arena, group_t, group->counts[BEFORE] + group->counts[AFTER]);
    group_t torn = {0};
    ux_index_t numbers = {0};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < group->counts[side]; i++) {
            member_t *member = group->members[side][i];
            member->rows = number_rows(arena, &numbers, member->table);
            join(arena, member->table->partial ? &torn : &alike[member->rows], side, member);
        }
    }
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < group->counts[side]; i++) {
            member_t *member = group->members[side][i];
            if (!member->paired) {
                const group_t *likely = member->table->partial ? group : &alike[member->rows];
                member_t *whole = first_equal(likely, !side, member, NULL);
                pair_across(matcher, side, member, first_equal(&torn, !side, member, whole));
            }
        }
    }
}

/* The next at the member's peer, from `*at` on, which it leaves there. */
static member_t *next_fitting(const group_t *group, int side, const member_t *member,
                              bool free_only, size_t *at)
{
    for (; *at < group->counts[side]; ++*at) {
        member_t *other = group->members[side][*at];
        if (peers_fit(member->table, other->table) && !(free_only && other->paired)) {
            return other;
        }
    }
    return NULL;
}

/* An equal table if there is one; else one that has no partner yet; else the first. */
static void pair_by_likeness(matcher_t *matcher, const group_t *group)
{
    pair_equals(matcher, group);
    for (int side = 0; side < SIDES; side++) {
        size_t first[UX_PEER_COUNT + 1] = {0}, first_free[UX_PEER_COUNT + 1] = {0};
        for (size_t i = 0; i < group->counts[side]; i++) {
            member_t *member = group->members[side][i];
            const ux_peer_t peer = member->table->peer;
            if (!member->paired) {
                member_t *unpaired = next_fitting(group, !side, member, true, &first_free[peer]);
                pair_across(matcher, side, member,
                            unpaired != NULL
                                ? unpaired
                                : next_fitting(group, !side, member, false, &first[peer]));
            }
        }
    }
}

static void match(matcher_t *matcher, key_function_t key_of,
                  void (*pair_group)(matcher_t *, const group_t *))
{
    ux_arena_t *arena = matcher->arena;
    ux_index_t keys = {0};
    group_t *groups =
        UX_NEW_ARRAY(arena, group_t, matcher->counts[BEFORE] + matcher->counts[AFTER]);
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < matcher->counts[side]; i++) {
            member_t *member = &matcher->members[side][i];
            if (!member->paired) {
                const char *key = key_of(arena, member->table);
                join(arena, &groups[ux_index_add(arena, &keys, key, strlen(key))], side, member);
            }
        }
    }
    for (size_t i = 0; i < keys.count; i++) {
        pair_group(matcher, &groups[i]);
    }
}

bool ux_table_is_placeholder(const ux_tables_t *tables, const ux_table_t *table)
{
    return tables->basis == UX_BASIS_IMPORTED && table->range_count == 0;
}

const ux_table_pair_t *ux_pair_tables(ux_arena_t *arena, const ux_tables_t *before,
                                      const ux_tables_t *after, size_t *count_p)
{
    const ux_tables_t *const sides[SIDES] = {before, after};
    matcher_t matcher = {.arena = arena};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < sides[side]->table_count; i++) {
            const ux_table_t *table = &sides[side]->tables[i];
            if (!ux_table_is_placeholder(sides[side], table)) {
                UX_APPEND(arena, matcher.members[side], matcher.counts[side])->table = table;
            }
        }
    }
    if (before->basis == UX_BASIS_IMPORTED || after->basis == UX_BASIS_IMPORTED) {
        match(&matcher, title_key, pair_by_likeness);
    } else {
        match(&matcher, peer_and_query_key, pair_in_order);
        match(&matcher, query_key, pair_in_order);
        match(&matcher, op_key, pair_in_order);
    }
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < matcher.counts[side]; i++) {
            const ux_table_t *table = matcher.members[side][i].table;
            if (!matcher.members[side][i].paired) {
                *UX_APPEND(arena, matcher.pairs, matcher.pair_count) =
                    side == BEFORE ? (ux_table_pair_t){table, NULL}
                                   : (ux_table_pair_t){NULL, table};
            }
        }
    }
    *count_p = matcher.pair_count;
    return matcher.pairs;
}
