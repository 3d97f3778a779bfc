#include "policies/log/triage.h"

#include "engine/base/index.h"
#include "engine/base/strings.h"
#include "policies/words/title.h"

#include <inttypes.h>
#include <string.h>

const char *const ux_traffic_names[] = {"payload", "control", "internal", NULL};
const char *const ux_concern_names[] = {"no-protocol", "emulation", "tcp",
                                        "staging",     "detour",    NULL};

static bool is_atomic(ux_op_t op)
{
    return op >= UX_OP_AMO_POST && op <= UX_OP_AMO_CSWAP;
}

static bool is_device(ux_mem_type_t type)
{
    return type != UX_MEM_HOST && type != UX_MEM_UNKNOWN;
}

static bool touches_device(const ux_query_t *query)
{
    return is_device(query->mem) || is_device(query->remote_mem);
}

/* A log does not say what a message is for. These are the habits of MPI, NIXL and UCXX. */
static ux_traffic_t classify(const ux_table_t *table, bool gpu_job, bool one_sided_job)
{
    const ux_query_t *query = &table->query;
    const bool active = ux_op_is_active_message(query->op);
    if (ux_title_is_internal(table->title) || (table->range_count == 0 && !table->partial)) {
        return UX_TRAFFIC_INTERNAL;
    }
    if (is_atomic(query->op)) {
        return UX_TRAFFIC_CONTROL;
    }
    if (touches_device(query) || ux_op_has_remote_key(query->op)) {
        return UX_TRAFFIC_PAYLOAD;
    }
    return gpu_job || (active && (one_sided_job || (query->flags & UX_FLAG_AM_EAGER) != 0))
               ? UX_TRAFFIC_CONTROL
               : UX_TRAFFIC_PAYLOAD;
}

static ux_traffic_t *classify_all(ux_arena_t *arena, const ux_tables_t *tables)
{
    bool gpu_job = false, one_sided_job = false;
    for (size_t i = 0; i < tables->table_count; i++) {
        const ux_query_t *query = &tables->tables[i].query;
        gpu_job |= touches_device(query);
        one_sided_job |= query->op == UX_OP_PUT || query->op == UX_OP_GET;
    }
    ux_traffic_t *traffic = UX_NEW_ARRAY(arena, ux_traffic_t, tables->table_count);
    for (size_t i = 0; i < tables->table_count; i++) {
        traffic[i] = classify(&tables->tables[i], gpu_job, one_sided_job);
    }
    return traffic;
}

/* A message's title does not give the receiver's memory, so only a put or a get shows this. */
static bool is_detour(const ux_table_t *table, const ux_range_t *range)
{
    static const char *const adapters[] = {"rc_mlx5", "rc_verbs", "dc_mlx5", "srd", NULL};
    bool through_adapter = range->lanes.count > 0;
    for (unsigned i = 0; i < range->lanes.count; i++) {
        through_adapter &= ux_name_index(adapters, range->lanes.items[i].transport) >= 0;
    }
    return through_adapter && table->peer == UX_PEER_INTRA &&
           ux_op_has_remote_key(table->query.op) && ux_is_device_memory(table->query.mem) &&
           ux_is_device_memory(table->query.remote_mem);
}

static ux_concern_kind_t judge(const ux_table_t *table, const ux_range_t *range)
{
    if (range->max < UX_LARGE_SIZE) {
        return UX_CONCERN_KIND_COUNT;
    }
    if (range->traits & UX_TRAIT_EMULATED) {
        return UX_CONCERN_EMULATION;
    }
    if (ux_row_lanes_use(&range->lanes, "tcp")) {
        return UX_CONCERN_TCP;
    }
    return range->traits & UX_TRAIT_STAGED ? UX_CONCERN_STAGING
           : is_detour(table, range)       ? UX_CONCERN_DETOUR
                                           : UX_CONCERN_KIND_COUNT;
}

static void find_concerns(ux_arena_t *arena, const ux_log_t *log, size_t number,
                          ux_concern_kind_t kind, ux_triage_t *triage)
{
    const ux_table_t *table = &log->tables.tables[number];
    const uint64_t *uses = log->origins[number].uses;
    if (kind == UX_CONCERN_GAP) {
        ux_size_range_t *gaps = UX_NEW_ARRAY(arena, ux_size_range_t, table->range_count + 1);
        for (size_t i = 0, count = ux_table_gaps(table, gaps); i < count; i++) {
            /* UCX never sends an empty message through some of its tables. */
            if (gaps[i].max > 0) {
                *UX_APPEND(arena, triage->concerns, triage->concern_count) =
                    (ux_concern_t){kind, number, gaps[i].min, gaps[i].max, NULL};
            }
        }
    }
    for (size_t i = 0; i < table->range_count; i++) {
        const ux_range_t *range = &table->ranges[i];
        if (judge(table, range) == kind && (uses == NULL || uses[i] > 0)) {
            *UX_APPEND(arena, triage->concerns, triage->concern_count) =
                (ux_concern_t){kind, number, range->min, range->max, range};
        }
    }
}

const char *ux_lanes_shape(ux_arena_t *arena, const ux_row_lanes_t *lanes)
{
    ux_strings_t words = {0};
    bool one_device = true;
    for (unsigned i = 0; i < lanes->count; i++) {
        ux_strings_addf(arena, &words, "%u %s", lanes->items[i].share, lanes->items[i].transport);
        one_device &= strcmp(lanes->items[i].device, lanes->items[0].device) == 0;
    }
    ux_strings_add(arena, &words, lanes->cut ? "cut" : one_device ? "one" : "several");
    return ux_strings_join(arena, &words, " ");
}

static const char *answer_key(ux_arena_t *arena, const ux_table_t *table, size_t question)
{
    ux_strings_t rows = {0};
    ux_strings_addf(arena, &rows, "%zu", question);
    for (size_t i = 0; i < table->range_count; i++) {
        const ux_range_t *range = &table->ranges[i];
        ux_strings_addf(arena, &rows, "%" PRIu64 " %" PRIu64 " %s|%s", range->min, range->max,
                        range->description, ux_lanes_shape(arena, &range->lanes));
    }
    return ux_strings_join(arena, &rows, "\n");
}

/* The processes that gave one answer to one question. */
typedef struct answer {
    size_t question, table;
    ux_bitmap_t processes;
} answer_t;

/* Adds the members of one set that another, which may be NULL, lacks. */
static void add_members(ux_arena_t *arena, ux_bitmap_t *set, const ux_bitmap_t *from,
                        const ux_bitmap_t *unless)
{
    for (size_t i = 0; (i = ux_bitmap_next(from, i)) != SIZE_MAX; i++) {
        if (unless == NULL || !ux_bitmap_has(unless, i)) {
            ux_bitmap_add(arena, set, i);
        }
    }
}

static answer_t *collect_answers(ux_arena_t *arena, const ux_log_t *log, const ux_triage_t *triage,
                                 size_t *count_p)
{
    ux_arena_t scratch = {.exhausted = arena->exhausted};
    ux_index_t questions = {0}, keys = {0};
    answer_t *answers = UX_NEW_ARRAY(arena, answer_t, log->tables.table_count);
    for (size_t i = 0; i < log->tables.table_count; i++) {
        const ux_table_t *table = &log->tables.tables[i];
        if (table->partial || triage->traffic[i] == UX_TRAFFIC_INTERNAL) {
            continue;
        }
        ux_arena_reset(&scratch);
        const char *key = ux_question_key(&scratch, table);
        const size_t question = ux_index_add(arena, &questions, key, strlen(key));
        key = answer_key(&scratch, table, question);
        answer_t *answer = &answers[ux_index_add(arena, &keys, key, strlen(key))];
        if (answer->processes.count == 0) {
            *answer = (answer_t){.question = question, .table = i};
        }
        add_members(arena, &answer->processes, &log->origins[i].seen.processes, NULL);
    }
    ux_arena_free(&scratch);
    *count_p = keys.count;
    return answers;
}

static void find_oddities(ux_arena_t *arena, const ux_log_t *log, ux_triage_t *triage)
{
    size_t count;
    const answer_t *answers = collect_answers(arena, log, triage, &count);
    const answer_t **usual = UX_NEW_ARRAY(arena, const answer_t *, count);
    for (size_t i = 0; i < count; i++) {
        const answer_t **best = &usual[answers[i].question];
        if (*best == NULL || answers[i].processes.count > (*best)->processes.count) {
            *best = &answers[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        const answer_t *best = usual[answers[i].question];
        ux_oddity_t oddity = {answers[i].table, best->table, .usual_count = best->processes.count};
        add_members(arena, &oddity.processes, &answers[i].processes, &best->processes);
        if (oddity.processes.count > 0) {
            *UX_APPEND(arena, triage->oddities, triage->oddity_count) = oddity;
        }
    }
}

ux_triage_t ux_triage(ux_arena_t *arena, const ux_log_t *log)
{
    ux_triage_t triage = {.traffic = classify_all(arena, &log->tables)};
    for (ux_concern_kind_t kind = 0; kind < UX_CONCERN_KIND_COUNT; kind++) {
        for (size_t i = 0; i < log->tables.table_count; i++) {
            if (triage.traffic[i] == UX_TRAFFIC_PAYLOAD) {
                find_concerns(arena, log, i, kind, &triage);
            }
        }
    }
    find_oddities(arena, log, &triage);
    return triage;
}
