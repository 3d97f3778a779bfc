/* Reading a run's tables. A store is input like any other, so every value is checked. */
#include "db/sql.h"

#include <string.h>

#define SELECT_RANGE                                                                              \
    "SELECT min, max, protocol, estimate, description, config, traits, lanes_cut, table_id FROM " \
    "ranges "

typedef struct table_reader {
    ux_store_t *store;
    ux_arena_t *arena;
    bool keeps_tables; /* otherwise the arena is reset for each table */
    const uint64_t *size;
    ux_table_visitor_t visit;
    void *user;
    uint64_t tables_read;
    ux_range_t *ranges;
    size_t range_count;
    ux_row_lane_t *lanes;
    unsigned lane_count;
} table_reader_t;

/* NULL reads as the length of the list, which is the enumeration's _COUNT value. */
static unsigned column_name(sqlite3_stmt *row, int column, const char *const *names, bool *valid)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    unsigned i = 0;
    while (names[i] != NULL && (text == NULL || strcmp(names[i], text) != 0)) {
        i++;
    }
    *valid = *valid && (text == NULL || names[i] != NULL);
    return i;
}

static unsigned column_bits(sqlite3_stmt *row, int column, const char *const *names, bool *valid)
{
    unsigned bits = 0;
    const char *text = (const char *)sqlite3_column_text(row, column);
    while (text != NULL && *text != '\0') {
        const size_t length = strcspn(text, ",");
        unsigned i = 0;
        while (names[i] != NULL &&
               (strncmp(names[i], text, length) != 0 || names[i][length] != '\0')) {
            i++;
        }
        *valid = *valid && names[i] != NULL;
        bits |= 1U << i;
        text += length + (text[length] == ',');
    }
    return bits;
}

static const char *column_string(ux_arena_t *arena, sqlite3_stmt *row, int column)
{
    const char *text = ux_column_text(arena, row, column);
    return text != NULL ? text : "";
}

static ux_status_t read_lane(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    table_reader_t *reader = user;
    const int64_t path = sqlite3_column_int64(row, 2), share = sqlite3_column_int64(row, 3);
    if (path < UX_NO_PATH || path > INT32_MAX || share < 0 || share > UX_WHOLE_SHARE) {
        return ux_sql_corrupt(reader->store, "a lane is unreadable", error);
    }
    *UX_APPEND(reader->arena, reader->lanes, reader->lane_count) =
        (ux_row_lane_t){column_string(reader->arena, row, 0), column_string(reader->arena, row, 1),
                        (int)path, (unsigned)share};
    return UX_OK;
}

/* A range that was saved before schema 3 has only UCX's text. */
static ux_status_t read_lanes(table_reader_t *reader, sqlite3_stmt *row, ux_range_t *range,
                              ux_error_t *error)
{
    if (sqlite3_column_type(row, 7) == SQLITE_NULL) {
        range->lanes = ux_row_lanes_parse(reader->arena, range->config);
        return UX_OK;
    }
    reader->lanes = NULL;
    reader->lane_count = 0;
    UX_TRY(ux_sql_each(reader->store,
                       "SELECT transport, device, coalesce(path, -1), share FROM lanes "
                       "WHERE table_id = ? AND min = ? ORDER BY position",
                       UX_VALUES(UX_SQL_INT(sqlite3_column_int64(row, 8)), UX_SQL_SIZE(range->min)),
                       read_lane, reader, error));
    range->lanes =
        (ux_row_lanes_t){reader->lanes, reader->lane_count, sqlite3_column_int(row, 7) != 0};
    return UX_OK;
}

static ux_status_t read_range(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    table_reader_t *reader = user;
    ux_range_t range = {.protocol = ux_column_text(reader->arena, row, 2),
                        .estimate = sqlite3_column_int(row, 3) != 0,
                        .description = column_string(reader->arena, row, 4),
                        .config = column_string(reader->arena, row, 5)};
    bool valid = ux_column_size(row, 0, &range.min) && ux_column_size(row, 1, &range.max) &&
                 range.min <= range.max;
    range.traits = column_bits(row, 6, ux_trait_names, &valid);
    if (!valid ||
        (reader->range_count > 0 && range.min <= reader->ranges[reader->range_count - 1].max)) {
        return ux_sql_corrupt(reader->store, "a range is unreadable or overlaps another", error);
    }
    if (reader->size == NULL || *reader->size <= range.max) {
        UX_TRY(read_lanes(reader, row, &range, error));
        *UX_APPEND(reader->arena, reader->ranges, reader->range_count) = range;
    }
    return UX_OK;
}

static ux_status_t read_ranges(table_reader_t *reader, int64_t table_id, ux_error_t *error)
{
    reader->ranges = NULL;
    reader->range_count = 0;
    if (reader->size == NULL) {
        return ux_sql_each(reader->store, SELECT_RANGE "WHERE table_id = ? ORDER BY min",
                           UX_VALUES(UX_SQL_INT(table_id)), read_range, reader, error);
    }
    return ux_sql_each(
        reader->store, SELECT_RANGE "WHERE table_id = ? AND min <= ? ORDER BY min DESC LIMIT 1",
        UX_VALUES(UX_SQL_INT(table_id), UX_SQL_SIZE(*reader->size)), read_range, reader, error);
}

static ux_status_t read_table(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    table_reader_t *reader = user;
    if (!reader->keeps_tables) {
        ux_arena_reset(reader->arena);
    }
    bool valid = true;
    ux_table_t table = {.config_index = sqlite3_column_int(row, 10),
                        .title = column_string(reader->arena, row, 11),
                        .partial = sqlite3_column_int(row, 12) != 0};
    table.query.op = column_name(row, 1, ux_op_names, &valid);
    table.query.flags = column_bits(row, 2, ux_flag_names, &valid);
    table.query.datatype = column_name(row, 3, ux_datatype_names, &valid);
    table.query.iov_count = (unsigned)sqlite3_column_int64(row, 4);
    table.query.mem = column_name(row, 5, ux_mem_type_names, &valid);
    table.query.remote_mem = column_name(row, 6, ux_mem_type_names, &valid);
    if (!ux_op_has_remote_key(table.query.op) && table.query.remote_mem != UX_MEM_UNKNOWN) {
        table.query.unlike_receiver = table.query.remote_mem != table.query.mem;
        table.query.remote_mem = table.query.unlike_receiver ? table.query.remote_mem : UX_MEM_HOST;
    }
    table.query.reply_mem = column_name(row, 7, ux_mem_type_names, &valid);
    table.query.remote_allocated = sqlite3_column_int(row, 8) != 0;
    table.peer = column_name(row, 9, ux_peer_names, &valid);
    if (!valid) {
        return ux_sql_corrupt(reader->store, "a table names an unknown operation or type", error);
    }
    UX_TRY(read_ranges(reader, sqlite3_column_int64(row, 0), error));
    table.ranges = reader->ranges;
    table.range_count = reader->range_count;
    reader->tables_read++;
    return reader->visit(&table, reader->user, error);
}

static ux_status_t read_tables(table_reader_t *reader, const ux_stored_run_t *entry,
                               ux_error_t *error)
{
    /* This statement holds the read lock until the last table, so they are all there or none is. */
    UX_TRY(ux_sql_each(reader->store,
                       "SELECT id, op, flags, datatype, iov_count, mem, remote_mem, reply_mem, "
                       "remote_allocated, peer, coalesce(config_index, -1), title, partial "
                       "FROM tables WHERE run_id = ? ORDER BY position",
                       UX_VALUES(UX_SQL_INT(entry->id)), read_table, reader, error));
    if (reader->tables_read != entry->table_count) {
        return ux_fail(error, UX_BAD_INPUT, "%s: '%s' was deleted while it was being read",
                       reader->store->path, entry->run.name);
    }
    return UX_OK;
}

ux_status_t ux_store_each_table(ux_store_t *store, const ux_stored_run_t *entry,
                                const uint64_t *size, ux_table_visitor_t visit, void *user,
                                ux_error_t *error)
{
    ux_arena_t scratch = {0};
    table_reader_t reader = {
        .store = store, .arena = &scratch, .size = size, .visit = visit, .user = user};
    const ux_status_t status = read_tables(&reader, entry, error);
    ux_arena_free(&scratch);
    return status;
}

typedef struct collector {
    ux_arena_t *arena;
    ux_table_t *tables;
    size_t count;
} collector_t;

static ux_status_t collect_table(const ux_table_t *table, void *user, ux_error_t *error)
{
    (void)error;
    collector_t *collector = user;
    *UX_APPEND(collector->arena, collector->tables, collector->count) = *table;
    return UX_OK;
}

ux_status_t ux_store_load(ux_store_t *store, ux_arena_t *arena, const char *reference,
                          ux_run_t *run, ux_error_t *error)
{
    ux_stored_run_t entry;
    collector_t collector = {.arena = arena};
    table_reader_t reader = {.store = store,
                             .arena = arena,
                             .keeps_tables = true,
                             .visit = collect_table,
                             .user = &collector};
    UX_TRY(ux_store_find(store, arena, reference, &entry, error));
    UX_TRY(read_tables(&reader, &entry, error));
    *run = entry.run;
    run->tables.tables = collector.tables;
    run->tables.table_count = collector.count;
    return UX_OK;
}
