#include "tools/formats/log/ledger.h"

#include "policies/words/title.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What each costs besides its text: its entries in the indexes, and later in the triage. */
#define PROCESS_COST 176
#define PARTS_COST 208
#define TABLE_COST 1024
#define LANE_COST 96
#define NOTE_COST 512

/* A record is this, the title, and for each row a packed_row_t, its description and its lanes. */
typedef struct packed_head {
    uint8_t peer, partial;
} packed_head_t;

typedef struct __attribute__((packed)) packed_row {
    uint64_t min, max;
    uint8_t estimate;
} packed_row_t;

static void *enlarge(ux_ledger_t *ledger, const void *items, size_t used, size_t size)
{
    void *larger = ux_alloc_uninit(ledger->arena, size);
    ledger->charged += size;
    return used > 0 ? memcpy(larger, items, used) : larger;
}

static void put(ux_ledger_t *ledger, ux_packed_table_t *record, const void *bytes, size_t size)
{
    if (record->size + size > record->capacity) {
        record->capacity = 2 * (record->size + size);
        record->bytes = enlarge(ledger, record->bytes, record->size, record->capacity);
    }
    memcpy(record->bytes + record->size, bytes, size);
    record->size += size;
}

static void put_uses(ux_ledger_t *ledger, ux_packed_table_t *record, uint64_t uses)
{
    if (record->row_count == record->row_capacity) {
        record->row_capacity = 2 * record->row_count + 4;
        record->uses = enlarge(ledger, record->uses, record->row_count * sizeof(uses),
                               record->row_capacity * sizeof(uses));
    }
    record->uses[record->row_count++] = uses;
}

void ux_record_start(ux_ledger_t *ledger, ux_packed_table_t *record, const char *title)
{
    record->size = record->row_count = 0;
    record->counted = false;
    put(ledger, record, &(packed_head_t){0}, sizeof(packed_head_t));
    put(ledger, record, title, strlen(title) + 1);
}

void ux_record_row(ux_ledger_t *ledger, ux_packed_table_t *record, const ux_range_t *range,
                   uint64_t uses)
{
    put(ledger, record, &(packed_row_t){range->min, range->max, range->estimate},
        sizeof(packed_row_t));
    put(ledger, record, range->description, strlen(range->description) + 1);
    put(ledger, record, range->config, strlen(range->config) + 1);
    put_uses(ledger, record, uses);
}

void ux_record_copy(ux_ledger_t *ledger, ux_packed_table_t *record,
                    const ux_packed_table_t *original)
{
    record->size = record->row_count = 0;
    record->counted = original->counted;
    if (original->size > 0) {
        put(ledger, record, original->bytes, original->size);
    }
    for (size_t i = 0; i < original->row_count; i++) {
        put_uses(ledger, record, original->uses[i]);
    }
}

/*
 * Open MPI 5 puts a rank's unfinished line after the tag of whichever rank writes next. Ranks in
 * containers can share UCX's "host:pid" too, but then each comes with a tag that is new.
 */
static size_t add_process(ux_ledger_t *ledger, const ux_writer_t *writer, const char *name,
                          size_t length)
{
    ux_arena_t *arena = ledger->arena;
    if (writer->tag_length > 0) {
        size_t known = ledger->own_index.count;
        const size_t own = ux_index_add(arena, &ledger->own_index, name + writer->tag_length,
                                        length - writer->tag_length);
        if (own == known) {
            *UX_APPEND(arena, ledger->owners, known) = ledger->process_index.count;
        } else if (ledger->owners[own] != SIZE_MAX &&
                   (writer->cut ||
                    ux_index_find(&ledger->tag_index, name, writer->tag_length) != SIZE_MAX)) {
            return ledger->owners[own];
        } else {
            ledger->owners[own] = SIZE_MAX;
        }
        ux_index_add(arena, &ledger->tag_index, name, writer->tag_length);
        ledger->charged += PARTS_COST + length;
    }
    ledger->charged += PROCESS_COST + length;
    return ux_index_add(arena, &ledger->process_index, name, length);
}

size_t ux_ledger_process(ux_ledger_t *ledger, const ux_writer_t *writer)
{
    const ux_index_t *index = &ledger->process_index;
    const char *name = writer->length > 0 ? writer->process : ledger->file;
    const size_t length = writer->length > 0 ? writer->length : strlen(name);
    const ux_index_key_t *last = index->count > 0 ? &index->keys[ledger->last_process] : NULL;
    if (last == NULL || last->length != length || memcmp(last->bytes, name, length) != 0) {
        const size_t known = ux_index_find(index, name, length);
        ledger->last_process =
            known != SIZE_MAX ? known : add_process(ledger, writer, name, length);
    }
    return ledger->last_process;
}

static void sight(ux_ledger_t *ledger, ux_sightings_t *seen, size_t process, uint64_t line)
{
    if (seen->times++ == 0) {
        seen->first = (ux_log_place_t){ledger->file, line};
    }
    ux_bitmap_add(ledger->arena, &ledger->speakers, process);
    /* The triage makes unions of these sets. */
    ledger->charged += 3 * ux_bitmap_add(ledger->arena, &seen->processes, process);
}

static const char *take_text(const char **bytes)
{
    const char *text = *bytes;
    *bytes += strlen(text) + 1;
    return text;
}

static void unpack(ux_ledger_t *ledger, const char *bytes, size_t row_count, ux_table_t *table)
{
    ux_arena_t *arena = ledger->arena;
    ux_range_t *ranges = UX_NEW_ARRAY(arena, ux_range_t, row_count);
    bytes += sizeof(packed_head_t);
    table->title = take_text(&bytes);
    table->ranges = ranges;
    table->range_count = row_count;
    ux_title_parse(table->title, &table->query);
    for (size_t i = 0; i < row_count; i++) {
        packed_row_t row;
        memcpy(&row, bytes, sizeof(row));
        bytes += sizeof(row);
        ranges[i] = (ux_range_t){.min = row.min, .max = row.max, .estimate = row.estimate};
        ranges[i].description = take_text(&bytes);
        ranges[i].config = take_text(&bytes);
        ranges[i].traits = ux_row_text_traits(table, &ranges[i]);
        ranges[i].lanes = ux_row_lanes_parse(arena, ranges[i].config);
        ledger->charged += strlen(ranges[i].config) + LANE_COST * (size_t)ranges[i].lanes.count;
    }
}

void ux_ledger_add_table(ux_ledger_t *ledger, ux_packed_table_t *record, const ux_table_t *head,
                         size_t process, uint64_t line)
{
    ux_arena_t *arena = ledger->arena;
    memcpy(record->bytes, &(packed_head_t){head->peer, head->partial}, sizeof(packed_head_t));
    const size_t number = ux_index_add(arena, &ledger->table_index, record->bytes, record->size);
    if (number == ledger->table_count) {
        ux_kept_table_t *new = UX_NEW(arena, ux_kept_table_t);
        *UX_APPEND(arena, ledger->tables, ledger->table_count) = new;
        new->table = *head;
        new->order = ledger->earlier_lines + line;
        unpack(ledger, ledger->table_index.keys[number].bytes, record->row_count, &new->table);
        ledger->charged += TABLE_COST + 2 * (record->size + record->row_count * sizeof(ux_range_t));
    }
    ux_log_origin_t *origin = &ledger->tables[number]->origin;
    sight(ledger, &origin->seen, process, line);
    if (record->counted && origin->uses == NULL) {
        origin->uses = UX_NEW_ARRAY(arena, uint64_t, record->row_count);
    }
    for (size_t i = 0; record->counted && i < record->row_count; i++) {
        origin->uses[i] += record->uses[i];
    }
}

void ux_ledger_add_note(ux_ledger_t *ledger, ux_note_kind_t kind, const char *text, size_t process)
{
    ux_arena_t *arena = ledger->arena;
    const size_t number = ux_index_add(arena, &ledger->note_index, text, strlen(text));
    if (number == ledger->note_count) {
        *UX_APPEND(arena, ledger->notes, ledger->note_count) =
            (ux_log_note_t){.kind = kind, .text = ledger->note_index.keys[number].bytes};
        ledger->charged += NOTE_COST + strlen(text);
    }
    sight(ledger, &ledger->notes[number].seen, process, ledger->line);
}

void ux_ledger_add_complaint(ux_ledger_t *ledger, bool is_error, const char *text)
{
    enum {
        MOST_KEPT = 32,
        LONGEST = 400
    };
    char key[LONGEST];
    size_t length = 0;
    for (const char *at = text; *at != '\0' && length < sizeof(key); at++) {
        key[length] = *at;
        length += !isxdigit((unsigned char)*at);
    }
    ux_index_t *index = &ledger->complaint_index[is_error];
    const size_t known = index->count;
    if (known < MOST_KEPT && ux_index_add(ledger->arena, index, key, length) == known) {
        *UX_APPEND(ledger->arena, ledger->complaints, ledger->complaint_count) = (ux_complaint_t){
            is_error, ux_strndup(ledger->arena, text, LONGEST), {ledger->file, ledger->line}};
    }
}

void ux_ledger_add_problem(ux_ledger_t *ledger, ux_problem_kind_t kind, uint64_t line)
{
    const ux_log_problem_t *last =
        ledger->problem_count > 0 ? &ledger->problems[ledger->problem_count - 1] : NULL;
    if (last != NULL && last->kind == kind && last->place.line == line &&
        last->place.file == ledger->file) {
        return;
    }
    if (ledger->problem_totals[kind]++ < UX_LOG_MAX_PROBLEMS) {
        *UX_APPEND(ledger->arena, ledger->problems, ledger->problem_count) =
            (ux_log_problem_t){kind, {ledger->file, line}};
    }
}

static int by_order(const void *a, const void *b)
{
    const uint64_t first = (*(ux_kept_table_t *const *)a)->order;
    const uint64_t second = (*(ux_kept_table_t *const *)b)->order;
    return (first > second) - (first < second);
}

static const char *only_release(const ux_ledger_t *ledger)
{
    const char *release = NULL;
    for (size_t i = 0; i < ledger->note_count; i++) {
        if (ledger->notes[i].kind == UX_NOTE_RELEASE) {
            if (release != NULL) {
                return NULL;
            }
            release = ledger->notes[i].text;
        }
    }
    return release;
}

void ux_ledger_close(ux_ledger_t *ledger, ux_log_t *log)
{
    ux_arena_t *arena = ledger->arena;
    const size_t count = ledger->table_count;
    ux_table_t *tables = UX_NEW_ARRAY(arena, ux_table_t, count);
    ux_log_origin_t *origins = UX_NEW_ARRAY(arena, ux_log_origin_t, count);
    const char **names = UX_NEW_ARRAY(arena, const char *, ledger->process_index.count);
    if (count > 0) {
        qsort((void *)ledger->tables, count, sizeof(*ledger->tables), by_order);
    }
    for (size_t i = 0; i < count; i++) {
        tables[i] = ledger->tables[i]->table;
        origins[i] = ledger->tables[i]->origin;
    }
    for (size_t i = 0; i < ledger->process_index.count; i++) {
        names[i] = ledger->process_index.keys[i].bytes;
    }
    *log = (ux_log_t){.tables = {only_release(ledger), UX_BASIS_IMPORTED, tables, count},
                      .origins = origins,
                      .processes = names,
                      .speakers = ledger->speakers,
                      .notes = ledger->notes,
                      .note_count = ledger->note_count,
                      .complaints = ledger->complaints,
                      .complaint_count = ledger->complaint_count,
                      .problems = ledger->problems,
                      .problem_count = ledger->problem_count,
                      .line_count = ledger->earlier_lines,
                      .has_headings = ledger->has_headings,
                      .has_wide_titles = ledger->has_wide_titles};
    memcpy(log->problem_totals, ledger->problem_totals, sizeof(log->problem_totals));
}
