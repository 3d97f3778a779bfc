/* Finding and listing runs, without their tables. */
#include "db/sql.h"

#include <stdlib.h>
#include <string.h>

#define SELECT_ENTRY                                                                       \
    "SELECT r.id, r.uid, r.name, r.revision, r.created, r.command, r.ucx, r.basis, "       \
    "m.name, m.document, p.name, p.document, v.oracle, v.tables_compared, v.mismatches, "  \
    "v.report, (SELECT count(*) FROM tables WHERE run_id = r.id), s.document FROM runs r " \
    "LEFT JOIN specs s ON s.id = r.spec_id "                                               \
    "LEFT JOIN machines m ON m.id = r.machine_id "                                         \
    "LEFT JOIN machines p ON p.id = r.remote_machine_id "                                  \
    "LEFT JOIN validations v ON v.run_id = r.id "

typedef struct run_reader {
    ux_store_t *store;
    ux_arena_t *arena;
    ux_stored_run_t entry;
    ux_assignment_t *settings[2]; /* local, remote */
    ux_run_detail_t *details;
    ux_run_measurement_t *measurements;
    ux_entry_visitor_t visit;
    void *user;
} run_reader_t;

static int column_index(sqlite3_stmt *row, int column, const char *const *names)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text != NULL ? ux_name_index(names, text) : -1;
}

static ux_status_t read_setting(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    run_reader_t *reader = user;
    ux_arena_t *arena = reader->arena;
    const bool remote = sqlite3_column_int(row, 0) != 0;
    ux_run_settings_t *side =
        remote ? &reader->entry.run.remote_settings : &reader->entry.run.settings;
    ux_assignment_t *item = UX_APPEND(arena, reader->settings[remote], side->count);
    side->items = reader->settings[remote];
    item->name = ux_column_text(arena, row, 1);
    item->value = ux_column_text(arena, row, 2);
    item->place = ux_column_text(arena, row, 4);

    const int index = column_index(row, 3, ux_stored_origins);
    if (index < 0 || item->name == NULL || item->value == NULL) {
        return ux_sql_corrupt(reader->store, "a setting is unreadable", error);
    }
    item->origin = (ux_origin_t)index;
    return UX_OK;
}

static ux_status_t read_detail(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    run_reader_t *reader = user;
    ux_run_t *run = &reader->entry.run;
    ux_run_detail_t *detail = UX_APPEND(reader->arena, reader->details, run->detail_count);
    run->details = reader->details;
    detail->name = ux_column_text(reader->arena, row, 0);
    detail->value = ux_column_text(reader->arena, row, 1);
    return detail->name != NULL && detail->value != NULL
               ? UX_OK
               : ux_sql_corrupt(reader->store, "a detail is unreadable", error);
}

static ux_status_t read_measurement(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    run_reader_t *reader = user;
    ux_arena_t *arena = reader->arena;
    ux_run_t *run = &reader->entry.run;
    const int op = column_index(row, 1, ux_op_names), mem = column_index(row, 2, ux_mem_type_names);
    ux_run_measurement_t *item = UX_APPEND(arena, reader->measurements, run->measurement_count);
    run->measurements = reader->measurements;
    *item = (ux_run_measurement_t){.stage = ux_column_text(arena, row, 0),
                                   .op = (ux_op_t)op,
                                   .mem = (ux_mem_type_t)mem,
                                   .protocol = ux_column_text(arena, row, 4),
                                   .settings = ux_column_text(arena, row, 5),
                                   .samples = (uint64_t)sqlite3_column_int64(row, 6),
                                   .seconds = sqlite3_column_double(row, 7),
                                   .low = sqlite3_column_double(row, 8),
                                   .high = sqlite3_column_double(row, 9)};
    if (op < 0 || mem < 0 || !ux_column_size(row, 3, &item->size) || item->stage == NULL ||
        item->settings == NULL) {
        return ux_sql_corrupt(reader->store, "a measurement is unreadable", error);
    }
    return UX_OK;
}

static ux_status_t read_entry(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    run_reader_t *reader = user;
    ux_arena_t *arena = reader->arena;
    const int basis = column_index(row, 7, ux_basis_names);
    reader->settings[0] = reader->settings[1] = NULL;
    reader->details = NULL;
    reader->measurements = NULL;
    reader->entry = (ux_stored_run_t){
        .id = sqlite3_column_int64(row, 0),
        .uid = ux_column_text(arena, row, 1),
        .run = {.name = ux_column_text(arena, row, 2),
                .revision = (unsigned)sqlite3_column_int64(row, 3),
                .created = ux_column_text(arena, row, 4),
                .command = ux_column_text(arena, row, 5),
                .spec = ux_column_text(arena, row, 17),
                .tables = {.ucx = ux_column_text(arena, row, 6), .basis = (ux_basis_t)basis},
                .machine = {ux_column_text(arena, row, 8), ux_column_text(arena, row, 9)},
                .remote_machine = {ux_column_text(arena, row, 10), ux_column_text(arena, row, 11)},
                .validation = {ux_column_text(arena, row, 12),
                               (uint64_t)sqlite3_column_int64(row, 13),
                               (uint64_t)sqlite3_column_int64(row, 14),
                               ux_column_text(arena, row, 15)}},
        .table_count = (uint64_t)sqlite3_column_int64(row, 16)};
    if (basis < 0 || reader->entry.run.name == NULL || reader->entry.run.created == NULL) {
        return ux_sql_corrupt(reader->store, "a run is unreadable", error);
    }
    const ux_sql_value_t *id = UX_VALUES(UX_SQL_INT(reader->entry.id));
    UX_TRY(ux_sql_each(reader->store,
                       "SELECT side = 'remote', name, value, origin, place FROM settings "
                       "WHERE run_id = ? ORDER BY side, position",
                       id, read_setting, reader, error));
    UX_TRY(ux_sql_each(reader->store,
                       "SELECT stage, op, mem, size, protocol, settings, samples, seconds, low, "
                       "high FROM measurements WHERE run_id = ? ORDER BY position",
                       id, read_measurement, reader, error));
    return ux_sql_each(reader->store,
                       "SELECT name, value FROM details WHERE run_id = ? ORDER BY position", id,
                       read_detail, reader, error);
}

ux_reference_t ux_reference_parse(ux_arena_t *arena, const char *text)
{
    const char *at = strrchr(text, '@');
    if (at == NULL || at[1] == '\0' || at[1 + strspn(at + 1, "0123456789")] != '\0') {
        return (ux_reference_t){text, UX_SQL_NULL};
    }
    return (ux_reference_t){ux_strndup(arena, text, (size_t)(at - text)),
                            UX_SQL_INT(strtoll(at + 1, NULL, 10))};
}

ux_status_t ux_reference_missing(ux_store_t *store, const ux_reference_t *reference,
                                 ux_error_t *error)
{
    int64_t latest;
    UX_TRY(ux_sql_number(store, "SELECT max(revision) FROM runs WHERE name = ?",
                         UX_VALUES(UX_SQL_TEXT(reference->name)), &latest, error));
    if (latest == 0) {
        return ux_fail(error, UX_BAD_INPUT, "%s: no run is named '%s'; 'ucxplain list' shows them",
                       store->path, reference->name);
    }
    return ux_fail(error, UX_BAD_INPUT, "%s: '%s' has no revision %lld; its latest is %lld",
                   store->path, reference->name, (long long)reference->revision.number,
                   (long long)latest);
}

ux_status_t ux_store_find(ux_store_t *store, ux_arena_t *arena, const char *reference,
                          ux_stored_run_t *entry, ux_error_t *error)
{
    const ux_reference_t wanted = ux_reference_parse(arena, reference);
    run_reader_t reader = {.store = store, .arena = arena};
    UX_TRY(ux_sql_each(store,
                       SELECT_ENTRY "WHERE r.name = ?1 AND (?2 IS NULL OR r.revision = ?2) "
                                    "ORDER BY r.revision DESC LIMIT 1",
                       UX_VALUES(UX_SQL_TEXT(wanted.name), wanted.revision), read_entry, &reader,
                       error));
    *entry = reader.entry;
    return entry->run.name != NULL ? UX_OK : ux_reference_missing(store, &wanted, error);
}

static ux_status_t visit_entry(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    run_reader_t *reader = user;
    ux_arena_reset(reader->arena);
    UX_TRY(read_entry(row, reader, error));
    return reader->visit(&reader->entry, reader->user, error);
}

ux_status_t ux_store_each_run(ux_store_t *store, const char *pattern, ux_entry_visitor_t visit,
                              void *user, ux_error_t *error)
{
    ux_arena_t scratch = {0};
    run_reader_t reader = {.store = store, .arena = &scratch, .visit = visit, .user = user};
    const ux_status_t status = ux_sql_each(
        store, SELECT_ENTRY "WHERE ?1 IS NULL OR r.name = ?1 OR r.name GLOB ?1 ORDER BY r.id",
        UX_VALUES(UX_SQL_TEXT(pattern)), visit_entry, &reader, error);
    ux_arena_free(&scratch);
    return status;
}
