#include "db/sql.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE_DIGITS 20

typedef struct ux_prepared {
    const char *sql;
    sqlite3_stmt *statement;
} ux_prepared_t;

const char *const ux_stored_origins[] = {"default",       "ucx.conf", "preset", "environment",
                                         "settings file", "argument", NULL};

ux_status_t ux_sql_corrupt(const ux_store_t *store, const char *what, ux_error_t *error)
{
    return ux_fail(error, UX_BAD_INPUT, "%s: the store is corrupt (%s); it was left as it is",
                   store->path, what);
}

ux_status_t ux_sql_fail(const ux_store_t *store, ux_error_t *error)
{
    const char *message = sqlite3_errmsg(store->db);
    const int cause = sqlite3_system_errno(store->db);
    switch (sqlite3_errcode(store->db) & 0xff) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR: /* our statements are fixed, so the schema has been damaged */
        return ux_sql_corrupt(store, message, error);
    case SQLITE_FULL:
        return ux_fail(error, UX_UNAVAILABLE, "%s: the disk is full; earlier runs are intact",
                       store->path);
    case SQLITE_BUSY:
        return ux_fail(error, UX_UNAVAILABLE, "%s: another program keeps the store locked",
                       store->path);
    case SQLITE_IOERR:
    case SQLITE_NOMEM:
        return ux_fail(error, UX_UNAVAILABLE, "%s: %s; earlier runs are intact", store->path,
                       cause != 0 ? strerror(cause) : message);
    case SQLITE_READONLY:
        return ux_fail(error, UX_BAD_INPUT, "%s: the store or its folder is read-only",
                       store->path);
    case SQLITE_CANTOPEN:
        return ux_fail(error, UX_BAD_INPUT, "%s: cannot open the store: %s", store->path,
                       cause != 0 ? strerror(cause) : message);
    default:
        return ux_fail(error, UX_BAD_INPUT, "%s: %s", store->path, message);
    }
}

/*
 * SQLite's integers are signed. Larger sizes are therefore text, which SQLite orders after every
 * integer: padded digits, so that they order among themselves, and last of all "inf".
 */
static int bind_size(sqlite3_stmt *statement, int index, uint64_t size)
{
    if (size <= INT64_MAX) {
        return sqlite3_bind_int64(statement, index, (int64_t)size);
    }
    char text[SIZE_DIGITS + 1] = "inf";
    if (size != UX_SIZE_INF) {
        snprintf(text, sizeof(text), "%0*" PRIu64, SIZE_DIGITS, size);
    }
    return sqlite3_bind_text(statement, index, text, -1, SQLITE_TRANSIENT);
}

bool ux_column_size(sqlite3_stmt *row, int column, uint64_t *size)
{
    if (sqlite3_column_type(row, column) == SQLITE_INTEGER) {
        *size = (uint64_t)sqlite3_column_int64(row, column);
        return *size <= INT64_MAX;
    }
    const char *text = (const char *)sqlite3_column_text(row, column);
    if (text == NULL) {
        return false;
    }
    if (strcmp(text, "inf") == 0) {
        *size = UX_SIZE_INF;
        return true;
    }
    errno = 0;
    *size = strtoull(text, NULL, 10);
    return errno == 0 && strspn(text, "0123456789") == SIZE_DIGITS && text[SIZE_DIGITS] == '\0';
}

const char *ux_column_text(ux_arena_t *arena, sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return ux_strdup_or_null(arena, text);
}

static int bind_value(sqlite3_stmt *statement, int index, const ux_sql_value_t *value)
{
    switch (value->type) {
    case UX_VALUE_INT:
        return sqlite3_bind_int64(statement, index, value->number);
    case UX_VALUE_REAL:
        return sqlite3_bind_double(statement, index, value->real);
    case UX_VALUE_TEXT:
        return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_STATIC);
    case UX_VALUE_SIZE:
        return bind_size(statement, index, value->size);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

/* NULL on failure. */
static sqlite3_stmt *prepare(ux_store_t *store, const char *sql)
{
    for (size_t i = store->prepared_count; i-- > 0;) {
        if (store->prepared[i].sql == sql && !sqlite3_stmt_busy(store->prepared[i].statement)) {
            return store->prepared[i].statement;
        }
    }
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) == SQLITE_OK) {
        *UX_APPEND(&store->arena, store->prepared, store->prepared_count) =
            (ux_prepared_t){sql, statement};
    }
    return statement;
}

ux_status_t ux_sql_each(ux_store_t *store, const char *sql, const ux_sql_value_t *values,
                        ux_row_visitor_t visit, void *user, ux_error_t *error)
{
    sqlite3_stmt *statement = prepare(store, sql);
    if (statement == NULL) {
        return ux_sql_fail(store, error);
    }
    for (int i = 0; values != NULL && values[i].type != UX_VALUE_END; i++) {
        if (bind_value(statement, i + 1, &values[i]) != SQLITE_OK) {
            return ux_sql_fail(store, error);
        }
    }
    ux_status_t status = UX_OK;
    int step;
    while (status == UX_OK && (step = sqlite3_step(statement)) != SQLITE_DONE) {
        if (step != SQLITE_ROW) {
            status = ux_sql_fail(store, error);
        } else if (visit != NULL) {
            status = visit(statement, user, error);
        }
    }
    sqlite3_reset(statement);
    return status;
}

ux_status_t ux_sql_run(ux_store_t *store, const char *sql, const ux_sql_value_t *values,
                       ux_error_t *error)
{
    return ux_sql_each(store, sql, values, NULL, NULL, error);
}

static ux_status_t take_number(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    (void)error;
    *(int64_t *)user = sqlite3_column_int64(row, 0);
    return UX_OK;
}

ux_status_t ux_sql_number(ux_store_t *store, const char *sql, const ux_sql_value_t *values,
                          int64_t *number, ux_error_t *error)
{
    *number = 0;
    return ux_sql_each(store, sql, values, take_number, number, error);
}

ux_status_t ux_sql_script(ux_store_t *store, const char *sql, ux_error_t *error)
{
    const int result = sqlite3_exec(store->db, sql, NULL, NULL, NULL);
    return result == SQLITE_OK ? UX_OK : ux_sql_fail(store, error);
}

ux_status_t ux_sql_begin(ux_store_t *store, ux_error_t *error)
{
    return ux_sql_script(store, "BEGIN IMMEDIATE", error);
}

ux_status_t ux_sql_end(ux_store_t *store, ux_status_t status, ux_error_t *error)
{
    if (status == UX_OK) {
        status = ux_sql_script(store, "COMMIT", error);
    }
    if (!sqlite3_get_autocommit(store->db)) {
        /* If this fails too, the journal remains and the next reader rolls back. */
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    }
    store->run_id = 0;
    return status;
}

void ux_sql_disconnect(ux_store_t *store)
{
    for (size_t i = 0; i < store->prepared_count; i++) {
        sqlite3_finalize(store->prepared[i].statement);
    }
    store->prepared = NULL;
    store->prepared_count = 0;
    sqlite3_close(store->db);
    store->db = NULL;
}
