#include "policies/diagnose/scene.h"

#include "engine/base/each.h"
#include "engine/base/index.h"
#include "policies/diagnose/complaints.h"
#include "policies/log/failures.h"
#include "policies/spec/breadth.h"
#include "policies/words/tables.h"
#include "policies/words/title.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_EXHIBITS = 8, /* each is predicted for every job that is tried */
    MOST_REFUSALS = 2,
    MOST_LANES = 64
};

static void add_lane(ux_arena_t *arena, ux_row_lanes_t *lanes, ux_row_lane_t lane)
{
    for (unsigned i = 0; i < lanes->count; i++) {
        if (strcmp(lanes->items[i].transport, lane.transport) == 0 &&
            strcmp(lanes->items[i].device, lane.device) == 0) {
            return;
        }
    }
    ux_row_lane_t *items = (ux_row_lane_t *)lanes->items;
    if (lanes->count < MOST_LANES) {
        *UX_APPEND(arena, items, lanes->count) = lane;
        lanes->items = items;
    }
}

/* Each "transport/device" in a lane summary or a refusal. */
static void add_named_lanes(ux_arena_t *arena, const char *text, ux_row_lanes_t *lanes)
{
    static const char separators[] = " ,()";
    for (; *(text += strspn(text, separators)) != '\0'; text += strcspn(text, separators)) {
        const size_t length = strcspn(text, separators);
        const size_t name = strspn(text, "abcdefghijklmnopqrstuvwxyz_5");
        if (name > 0 && text[name] == '/' && name + 1 < length) {
            add_lane(arena, lanes,
                     (ux_row_lane_t){ux_strndup(arena, text, name),
                                     ux_strndup(arena, text + name + 1, length - name - 1),
                                     UX_NO_PATH, UX_WHOLE_SHARE});
        }
    }
}

/* As in "... please use one or more of: 'eth0'(tcp), 'mlx5_0:1'(ib)". */
static void add_offered_devices(ux_arena_t *arena, const ux_complaint_t *complaint,
                                ux_row_lanes_t *lanes)
{
    const char *list = complaint != NULL ? strstr(complaint->text, "more of: ") : NULL;
    const ux_strings_t pieces = ux_strings_split(arena, list != NULL ? list : "", '\'');
    for (size_t i = 1; i + 1 < pieces.count; i += 2) {
        const bool tcp = ux_starts_with(pieces.items[i + 1], "(tcp)");
        add_lane(arena, lanes, (ux_row_lane_t){tcp ? "tcp" : "ib", .device = pieces.items[i]});
    }
}

static void add_table_lanes(ux_arena_t *arena, const ux_table_t *table, ux_row_lanes_t *lanes)
{
    for (size_t row = 0; row < table->range_count; row++) {
        const ux_row_lanes_t *own = &table->ranges[row].lanes;
        for (unsigned lane = 0; lane < own->count; lane++) {
            add_lane(arena, lanes, own->items[lane]);
        }
    }
}

ux_row_lanes_t ux_logged_lanes(ux_arena_t *arena, const ux_log_t *log)
{
    ux_row_lanes_t lanes = {0};
    for (size_t i = 0; i < log->tables.table_count; i++) {
        add_table_lanes(arena, &log->tables.tables[i], &lanes);
    }
    for (size_t i = 0; i < log->note_count; i++) {
        if (log->notes[i].kind == UX_NOTE_LANES || log->notes[i].kind == UX_NOTE_NO_TRANSPORT) {
            add_named_lanes(arena, log->notes[i].text, &lanes);
        }
    }
    add_offered_devices(arena, ux_missing_device_complaint(log), &lanes);
    return lanes;
}

static void note_concern(ux_exhibit_t *exhibit, ux_concern_kind_t kind, const ux_range_t *row,
                         uint64_t from)
{
    if (kind < exhibit->concern) {
        /* Smaller sizes on the same path are no symptom by themselves, but are part of this one. */
        for (const ux_range_t *next = row; next != NULL && next > exhibit->table.ranges; next--) {
            ux_range_t smaller = next[-1];
            smaller.max = UX_SIZE_INF;
            if (kind >= UX_CONCERN_DETOUR || ux_row_concern(&exhibit->table, &smaller) != kind) {
                break;
            }
            from = smaller.min;
        }
        exhibit->concern = kind;
        exhibit->from = from;
    }
    /* The largest sizes say the most about the cause. */
    exhibit->row = kind == exhibit->concern ? row : exhibit->row;
}

ux_exhibit_t ux_exhibit_of_table(const ux_table_t *table)
{
    ux_exhibit_t exhibit = {*table, table->query, .concern = UX_CONCERN_KIND_COUNT};
    if (ux_table_find(table, UX_BULK_SIZE) == NULL || ux_table_find(table, UX_SIZE_INF) == NULL) {
        const bool ends = table->range_count > 0 && ux_table_find(table, UX_SIZE_INF) == NULL;
        note_concern(&exhibit, UX_CONCERN_GAP, NULL,
                     ends ? table->ranges[table->range_count - 1].max + 1 : 0);
    }
    UX_FOR_EACH (row, table->ranges, table->range_count) {
        if (row->max >= UX_BULK_SIZE && ux_row_concern(table, row) != UX_CONCERN_KIND_COUNT) {
            note_concern(&exhibit, ux_row_concern(table, row), row, row->min);
        }
    }
    return exhibit;
}

bool ux_exhibits_are_akin(const ux_exhibit_t *a, const ux_exhibit_t *b)
{
    return a->table.peer == b->table.peer &&
           ux_op_is_rma(a->query.op) == ux_op_is_rma(b->query.op) &&
           ux_query_has_gpu_memory(&a->query) == ux_query_has_gpu_memory(&b->query);
}

/* Releases before 1.14 do not say where the peer is, and a cut header may not. */
static ux_peer_t likely_peer(const ux_table_t *table)
{
    static const char *const within_node[] = {"sysv",  "posix",    "cma",      "knem",
                                              "xpmem", "cuda_ipc", "rocm_ipc", NULL};
    ux_peer_t peer = UX_PEER_INTER;
    for (size_t row = 0; row < table->range_count; row++) {
        const ux_row_lanes_t *lanes = &table->ranges[row].lanes;
        if (ux_row_lanes_use(lanes, "self")) {
            return UX_PEER_SELF;
        }
        for (const char *const *name = within_node; *name != NULL; name++) {
            peer = ux_row_lanes_use(lanes, *name) ? UX_PEER_INTRA : peer;
        }
    }
    return peer;
}

static void add_exhibit(ux_arena_t *arena, ux_scene_t *all, ux_exhibit_t exhibit)
{
    exhibit.query = exhibit.table.query;
    ux_query_complete(&exhibit.query);
    exhibit.unplaced = exhibit.table.peer == UX_PEER_COUNT;
    exhibit.table.peer =
        exhibit.table.peer != UX_PEER_COUNT ? exhibit.table.peer : likely_peer(&exhibit.table);
    *UX_APPEND(arena, all->exhibits, all->exhibit_count) = exhibit;
}

static void add_tables(ux_arena_t *arena, const ux_log_t *log, const ux_triage_t *triage,
                       ux_scene_t *all)
{
    ux_exhibit_t *exhibits = UX_NEW_ARRAY(arena, ux_exhibit_t, log->tables.table_count);
    for (size_t i = 0; i < log->tables.table_count; i++) {
        exhibits[i] = (ux_exhibit_t){log->tables.tables[i], .seen = &log->origins[i].seen,
                                     .concern = UX_CONCERN_KIND_COUNT};
    }
    for (size_t i = 0; i < triage->concern_count; i++) {
        const ux_concern_t *concern = &triage->concerns[i];
        const ux_table_t *table = &log->tables.tables[concern->table];
        /* Where the log lost a table's last rows, the last that it has is all there is to go by. */
        const bool is_last = table->partial && concern->range != NULL &&
                             concern->range == &table->ranges[table->range_count - 1];
        if (concern->max >= UX_BULK_SIZE || is_last || log->origins[concern->table].uses != NULL) {
            note_concern(&exhibits[concern->table], concern->kind, concern->range, concern->min);
        }
    }
    for (size_t i = 0; i < log->tables.table_count; i++) {
        if (triage->traffic[i] != UX_TRAFFIC_INTERNAL && exhibits[i].table.range_count > 0) {
            add_exhibit(arena, all, exhibits[i]);
        }
    }
}

static void add_errors(ux_arena_t *arena, const ux_log_t *log, ux_scene_t *all)
{
    const ux_table_t *failure = ux_log_failures(arena, log).tables;
    UX_FOR_EACH (note, log->notes, log->note_count) {
        if (note->kind == UX_NOTE_NO_PROTOCOL) {
            add_exhibit(arena, all,
                        (ux_exhibit_t){*failure++, .source = UX_EXHIBIT_ERROR, &note->seen,
                                       note->text, UX_CONCERN_GAP});
        }
    }
}

/* As in "intra-node rma_am(tcp/eth1) am(tcp/eth1 cuda_ipc/cuda)". Only TCP is certain to be slow.
 */
static void add_summary(ux_arena_t *arena, const ux_log_note_t *note, const ux_bitmap_t *tabled,
                        ux_scene_t *all)
{
    static const struct {
        const char *role;
        ux_op_t op;
    } roles[] = {{"rma_am(", UX_OP_GET}, {"tag(", UX_OP_TAG_SEND}};
    ux_table_t table = {.peer = ux_summary_peer(note->text), .range_count = 1, .partial = true};
    /* A process's tables say more than its summary. */
    bool is_news = false;
    for (size_t process = 0; (process = ux_bitmap_next(&note->seen.processes, process)) != SIZE_MAX;
         process++) {
        is_news |= !ux_bitmap_has(&tabled[table.peer], process);
    }
    for (size_t i = 0; is_news && i < UX_COUNT(roles); i++) {
        const char *role = strstr(note->text, roles[i].role);
        ux_range_t row = {.max = UX_SIZE_INF, .description = "", .config = ""};
        if (role != NULL) {
            add_named_lanes(arena, ux_strndup(arena, role, strcspn(role, ")")), &row.lanes);
        }
        if (row.lanes.count > 0 && strcmp(row.lanes.items->transport, "tcp") == 0) {
            const bool gpu = roles[i].op == UX_OP_GET && strstr(note->text, "cuda_ipc/") != NULL;
            const ux_mem_type_t mem = gpu ? UX_MEM_CUDA : UX_MEM_HOST;
            row.lanes.count = 1;
            table.query = (ux_query_t){roles[i].op, .mem = mem, .remote_mem = mem};
            table.ranges = ux_copy(arena, &row, sizeof(row));
            add_exhibit(arena, all,
                        (ux_exhibit_t){table, .source = UX_EXHIBIT_LANES, &note->seen, note->text,
                                       UX_CONCERN_TCP, table.ranges});
        }
    }
}

/* Symptoms first: the worst, then those of GPU memory, then those that a caller can ask for. */
static int by_weight(const void *left, const void *right)
{
    const ux_exhibit_t *exhibits[] = {left, right};
    uint64_t ranks[2];
    for (size_t i = 0; i < 2; i++) {
        const ux_exhibit_t *exhibit = exhibits[i];
        const uint64_t rank =
            (exhibit->query.op >= UX_OP_RNDV_SEND && exhibit->source == UX_EXHIBIT_TABLE) *
                (ux_is_symptom(exhibit) ? 0x20U : 0x100U) +
            !ux_is_symptom(exhibit) * 0x40U + exhibit->concern * 4U +
            (exhibit->query.mem == UX_MEM_HOST) * 2U + (exhibit->query.flags != 0);
        /* A later configuration has replaced an earlier one more often than the reverse. */
        const uint8_t age =
            (uint8_t)(UINT8_MAX - UX_MIN(exhibit->table.config_index + 1, UINT8_MAX));
        ranks[i] = rank << 48 | (uint64_t)age << 40 | exhibit->seen->first.line;
    }
    return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1]);
}

/* A first pass takes one table of each operation and memory, and a second the other flags. */
static ux_scene_t gather(ux_arena_t *arena, const ux_scene_t *all, const ux_exhibit_t *lead)
{
    const size_t process = ux_bitmap_next(&lead->seen->processes, 0);
    ux_scene_t scene = {lead->table.peer, .gpu = ux_title_gpu(lead->table.title),
                        .process = process};
    ux_index_t asked = {0};
    UX_FOR_EACH (own, all->exhibits, all->exhibit_count) {
        if (ux_bitmap_has(&own->seen->processes, process)) {
            add_table_lanes(arena, &own->table, &scene.offered);
            add_named_lanes(arena, own->source == UX_EXHIBIT_LANES ? own->text : "",
                            &scene.offered);
        }
    }
    for (unsigned pass = 0; pass < 2; pass++) {
        for (const ux_exhibit_t *exhibit = lead; exhibit < all->exhibits + all->exhibit_count;
             exhibit++) {
            const ux_query_t *query = &exhibit->query;
            unsigned key[] = {query->op, query->mem, query->remote_mem, query->datatype, 0};
            key[4] = pass * (query->flags + 1);
            if (exhibit->table.peer != scene.peer || !ux_query_is_known(&exhibit->query) ||
                !(ux_is_symptom(exhibit) || ux_bitmap_has(&exhibit->seen->processes, process)) ||
                scene.exhibit_count == MOST_EXHIBITS ||
                ux_index_find(&asked, (const char *)key, sizeof(key)) != SIZE_MAX ||
                (query->op >= UX_OP_RNDV_SEND && scene.exhibit_count > 0)) {
                continue;
            }
            ux_index_add(arena, &asked, (const char *)key, sizeof(key));
            key[4] = query->flags + 1;
            ux_index_add(arena, &asked, (const char *)key, sizeof(key));
            *UX_APPEND(arena, scene.exhibits, scene.exhibit_count) = *exhibit;
            scene.symptom_count += ux_is_symptom(exhibit);
            scene.gpu = scene.gpu != 0 ? scene.gpu : ux_title_gpu(exhibit->table.title);
        }
    }
    qsort(scene.exhibits, scene.exhibit_count, sizeof(*scene.exhibits), by_weight);
    return scene;
}

static void add_refusals(ux_arena_t *arena, const ux_log_t *log, ux_scenes_t *scenes)
{
    for (size_t i = 0, count = 0; i < log->note_count && count < MOST_REFUSALS; i++) {
        if (log->notes[i].kind == UX_NOTE_NO_TRANSPORT) {
            ux_scene_t scene = {UX_PEER_COUNT, .refusal = &log->notes[i],
                                .process = ux_bitmap_next(&log->notes[i].seen.processes, 0)};
            add_named_lanes(arena, scene.refusal->text, &scene.offered);
            *UX_APPEND(arena, scenes->items, scenes->count) = scene;
            count++;
        }
    }
}

ux_scenes_t ux_scenes_of_log(ux_arena_t *arena, const ux_log_t *log, const ux_triage_t *triage)
{
    ux_scenes_t scenes = {0};
    ux_scene_t all = {0};
    add_refusals(arena, log, &scenes);
    add_tables(arena, log, triage, &all);
    ux_bitmap_t tabled[UX_PEER_COUNT + 1] = {{0}};
    UX_FOR_EACH (table, all.exhibits, all.exhibit_count) {
        for (size_t process = 0;
             (process = ux_bitmap_next(&table->seen->processes, process)) != SIZE_MAX; process++) {
            ux_bitmap_add(arena, &tabled[table->table.peer], process);
            ux_bitmap_add(arena, &tabled[UX_PEER_COUNT], process);
        }
    }
    for (size_t i = 0; i < log->note_count; i++) {
        if (log->notes[i].kind == UX_NOTE_LANES) {
            add_summary(arena, &log->notes[i], tabled, &all);
        }
    }
    add_errors(arena, log, &all);
    if (all.exhibit_count > 0) {
        qsort(all.exhibits, all.exhibit_count, sizeof(*all.exhibits), by_weight);
    }
    /* Every process has tables for itself, whether or not it uses them. */
    unsigned done = UX_BIT(UX_PEER_SELF);
    UX_FOR_EACH (exhibit, all.exhibits, all.exhibit_count) {
        if (!ux_query_is_known(&exhibit->query) && ux_is_symptom(exhibit) &&
            scenes.count < MOST_EXHIBITS) {
            *UX_APPEND(arena, scenes.items, scenes.count) = (ux_scene_t){
                exhibit->table.peer, ux_copy(arena, exhibit, sizeof(*exhibit)), .symptom_count = 1};
        } else if (ux_query_is_known(&exhibit->query) && !(done & UX_BIT(exhibit->table.peer))) {
            done |= UX_BIT(exhibit->table.peer);
            *UX_APPEND(arena, scenes.items, scenes.count) = gather(arena, &all, exhibit);
        }
    }
    return scenes;
}
