#include "policies/log/triage.h"

#include "engine/base/each.h"
#include "engine/base/index.h"
#include "engine/base/strings.h"
#include "policies/words/tables.h"
#include "policies/words/title.h"

#include <inttypes.h>
#include <string.h>

const char *const ux_traffic_names[] = {"payload", "control", "internal", NULL};
const char *const ux_concern_names[] = {"no-protocol", "emulation", "tcp", "staging",
                                        "detour",      "copy",      NULL};

static bool is_device(ux_mem_type_t type)
{
    return type != UX_MEM_HOST && type != UX_MEM_UNKNOWN;
}

/* What the tables show together. */
typedef struct habits {
    bool gpu_buffers, reads, writes, rendezvous, tcp_within_node;
    int last_fast[UX_PEER_COUNT + 1]; /* the last configuration without TCP, by peer */
    int last_rdma;
    bool gpu_peers[UX_PEER_COUNT + 1]; /* by peer, whether it gets GPU buffers */
    ux_bitmap_t used; /* the configurations with a table that UCX makes only on demand */
} habits_t;

static bool is_internal(const ux_table_t *table)
{
    return ux_title_is_internal(table->title) || (table->range_count == 0 && !table->partial);
}

static bool through_adapters(const ux_row_lanes_t *lanes)
{
    bool all = lanes->count > 0;
    for (unsigned i = 0; i < lanes->count; i++) {
        all &= ux_is_rdma_transport(lanes->items[i].transport);
    }
    return all;
}

static const ux_row_lanes_t *last_lanes(const ux_table_t *table)
{
    static const ux_row_lanes_t none;
    return table->range_count > 0 ? &table->ranges[table->range_count - 1].lanes : &none;
}

static habits_t survey(ux_arena_t *arena, const ux_tables_t *tables)
{
    habits_t habits = {0};
    UX_FOR_EACH (table, tables->tables, tables->table_count) {
        const ux_query_t *query = &table->query;
        const int config = table->config_index;
        const ux_row_lanes_t *lanes = last_lanes(table);
        habits.rendezvous |= query->op == UX_OP_RNDV_SEND || query->op == UX_OP_RNDV_RECV;
        if (is_internal(table)) {
            continue;
        }
        habits.gpu_buffers |= is_device(query->mem);
        habits.gpu_peers[table->peer] |= is_device(query->mem);
        habits.tcp_within_node |= table->peer == UX_PEER_INTRA && ux_row_lanes_use(lanes, "tcp");
        habits.reads |= query->op == UX_OP_GET;
        habits.writes |= query->op == UX_OP_PUT;
        if (config >= 0 && config <= UINT16_MAX &&
            (is_device(query->mem) || query->op >= UX_OP_GET)) {
            ux_bitmap_add(arena, &habits.used, (size_t)config);
        }
        if (lanes->count > 0 && !ux_row_lanes_use(lanes, "tcp")) {
            habits.last_fast[table->peer] = UX_MAX(habits.last_fast[table->peer], config);
            habits.last_rdma = UX_MAX(habits.last_rdma, through_adapters(lanes) ? config : 0);
        }
    }
    return habits;
}

/* Through a listener, an endpoint starts on the socket's own interface and then moves on. */
static bool is_interim(const ux_table_t *table, const habits_t *habits)
{
    const int config = table->config_index;
    return config >= 0 && ux_row_lanes_use(last_lanes(table), "tcp") &&
           config < UX_MAX(habits->last_fast[table->peer], habits->last_rdma) &&
           !ux_bitmap_has(&habits->used, (size_t)config);
}

/* UCX makes a table for a put from host memory whenever it unpacks a key, for any purpose. */
static bool has_own_writes(const habits_t *habits)
{
    return habits->writes && !habits->gpu_buffers && (habits->reads || !habits->rendezvous);
}

/* A log does not say what a message is for. These are the habits of MPI, NIXL and UCXX. */
static ux_traffic_t classify(const ux_table_t *table, const habits_t *habits)
{
    const ux_query_t *query = &table->query;
    if (is_internal(table)) {
        return UX_TRAFFIC_INTERNAL;
    }
    if (ux_op_is_atomic(query->op) || is_interim(table, habits) ||
        (query->op == UX_OP_PUT && !is_device(query->mem) && !has_own_writes(habits))) {
        return UX_TRAFFIC_CONTROL;
    }
    if (is_device(query->mem) || ux_op_has_remote_key(query->op)) {
        return UX_TRAFFIC_PAYLOAD;
    }
    const bool one_sided = habits->reads || has_own_writes(habits);
    /* A listener's first configurations call a peer on the same node inter-node. */
    const bool may_be_near = table->peer != UX_PEER_INTER || habits->tcp_within_node;
    const bool beside_gpu = habits->gpu_peers[table->peer] || (habits->gpu_buffers && may_be_near);
    return beside_gpu || (ux_op_is_active_message(query->op) &&
                          (one_sided || (query->flags & UX_FLAG_AM_EAGER) != 0))
               ? UX_TRAFFIC_CONTROL
               : UX_TRAFFIC_PAYLOAD;
}

static ux_traffic_t *classify_all(ux_arena_t *arena, const ux_tables_t *tables)
{
    const habits_t habits = survey(arena, tables);
    ux_traffic_t *traffic = UX_NEW_ARRAY(arena, ux_traffic_t, tables->table_count);
    for (size_t i = 0; i < tables->table_count; i++) {
        traffic[i] = classify(&tables->tables[i], &habits);
    }
    return traffic;
}

/* A message's title does not give the receiver's memory, which UCX takes to be like the sender's.
 */
static bool is_detour(const ux_table_t *table, const ux_range_t *range)
{
    return through_adapters(&range->lanes) && table->peer == UX_PEER_INTRA &&
           ux_is_device_memory(table->query.mem) &&
           (ux_op_has_remote_key(table->query.op) ? ux_is_device_memory(table->query.remote_mem)
                                                  : range->max == UX_SIZE_INF);
}

static bool is_copied(const ux_table_t *table, const ux_range_t *range)
{
    const ux_query_t *query = &table->query;
    /* In shared memory, one copy is the fastest that a put or a get can be. */
    const bool is_remote_access = ux_op_is_rma(query->op) && through_adapters(&range->lanes);
    return range->max == UX_SIZE_INF && table->peer != UX_PEER_SELF &&
           (!ux_op_has_remote_key(query->op) || is_remote_access) &&
           query->datatype == UX_DATATYPE_CONTIG && !(query->flags & UX_FLAG_AM_EAGER) &&
           strstr(range->description, "copy-") != NULL;
}

ux_concern_kind_t ux_row_concern(const ux_table_t *table, const ux_range_t *range)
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
           : is_copied(table, range)       ? UX_CONCERN_COPY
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
        if (ux_row_concern(table, range) == kind && (uses == NULL || uses[i] > 0)) {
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
typedef struct shared_answer {
    size_t question, table;
    ux_bitmap_t processes;
} shared_answer_t;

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

static shared_answer_t *collect_answers(ux_arena_t *arena, const ux_log_t *log,
                                        const ux_triage_t *triage, size_t *count_p)
{
    ux_arena_t scratch = {.exhausted = arena->exhausted};
    ux_index_t questions = {0}, keys = {0};
    shared_answer_t *answers = UX_NEW_ARRAY(arena, shared_answer_t, log->tables.table_count);
    for (size_t i = 0; i < log->tables.table_count; i++) {
        const ux_table_t *table = &log->tables.tables[i];
        if (table->partial || triage->traffic[i] == UX_TRAFFIC_INTERNAL) {
            continue;
        }
        ux_arena_reset(&scratch);
        const char *key = ux_question_key(&scratch, table);
        const size_t question = ux_index_add(arena, &questions, key, strlen(key));
        key = answer_key(&scratch, table, question);
        shared_answer_t *answer = &answers[ux_index_add(arena, &keys, key, strlen(key))];
        if (answer->processes.count == 0) {
            *answer = (shared_answer_t){.question = question, .table = i};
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
    const shared_answer_t *answers = collect_answers(arena, log, triage, &count);
    const shared_answer_t **usual = UX_NEW_ARRAY(arena, const shared_answer_t *, count);
    for (size_t i = 0; i < count; i++) {
        const shared_answer_t **best = &usual[answers[i].question];
        if (*best == NULL || answers[i].processes.count > (*best)->processes.count) {
            *best = &answers[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        const shared_answer_t *best = usual[answers[i].question];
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
