#include "db/outcomes.h"

#include "db/sql.h"

#include <math.h>

ux_status_t ux_store_add_outcome(ux_store_t *store, const ux_stored_outcome_t *outcome,
                                 ux_error_t *error)
{
    return ux_sql_add_to_run(
        store,
        "INSERT INTO outcomes (run_id, digest, verdict, score, first_table, table_count) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        UX_VALUES(UX_SQL_INT(store->run_id), UX_SQL_TEXT(outcome->digest),
                  UX_SQL_TEXT(outcome->verdict), UX_SQL_REAL(outcome->score),
                  UX_SQL_INT(outcome->first_table), UX_SQL_INT(outcome->table_count)),
        error);
}

ux_status_t ux_store_add_scenario(ux_store_t *store, const ux_stored_scenario_t *scenario,
                                  ux_error_t *error)
{
    return ux_sql_add_to_run(
        store, "INSERT INTO scenarios (run_id, number, digest, choices) VALUES (?, ?, ?, ?)",
        UX_VALUES(UX_SQL_INT(store->run_id), UX_SQL_INT(scenario->number),
                  UX_SQL_TEXT(scenario->digest), UX_SQL_TEXT(scenario->choices)),
        error);
}

typedef struct row_walk {
    ux_store_t *store;
    const ux_stored_run_t *entry;
    ux_outcome_visitor_t visit_outcome;
    ux_scenario_visitor_t visit_scenario;
    void *user;
} row_walk_t;

static const char *text_at(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

static ux_status_t read_outcome(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    const row_walk_t *walk = user;
    const ux_stored_outcome_t outcome = {
        .digest = text_at(row, 0),
        .verdict = text_at(row, 1),
        .score = sqlite3_column_type(row, 2) == SQLITE_NULL ? NAN : sqlite3_column_double(row, 2),
        .first_table = (uint64_t)sqlite3_column_int64(row, 3),
        .table_count = (uint64_t)sqlite3_column_int64(row, 4)};
    const uint64_t tables = walk->entry->table_count;
    if (outcome.digest == NULL || outcome.first_table > tables ||
        outcome.table_count > tables - outcome.first_table) {
        return ux_sql_corrupt(walk->store, "an outcome is unreadable", error);
    }
    return walk->visit_outcome(&outcome, walk->user, error);
}

ux_status_t ux_store_each_outcome(ux_store_t *store, const ux_stored_run_t *entry,
                                  ux_outcome_visitor_t visit, void *user, ux_error_t *error)
{
    row_walk_t walk = {store, entry, .visit_outcome = visit, .user = user};
    return ux_sql_each(store,
                       "SELECT digest, verdict, score, first_table, table_count FROM outcomes "
                       "WHERE run_id = ? ORDER BY first_table, table_count, digest",
                       UX_VALUES(UX_SQL_INT(entry->id)), read_outcome, &walk, error);
}

static ux_status_t read_scenario(sqlite3_stmt *row, void *user, ux_error_t *error)
{
    const row_walk_t *walk = user;
    const ux_stored_scenario_t scenario = {(uint64_t)sqlite3_column_int64(row, 0), text_at(row, 1),
                                           text_at(row, 2)};
    if (scenario.digest == NULL || scenario.choices == NULL) {
        return ux_sql_corrupt(walk->store, "a scenario is unreadable", error);
    }
    return walk->visit_scenario(&scenario, walk->user, error);
}

ux_status_t ux_store_each_scenario(ux_store_t *store, const ux_stored_run_t *entry,
                                   ux_scenario_visitor_t visit, void *user, ux_error_t *error)
{
    row_walk_t walk = {store, entry, .visit_scenario = visit, .user = user};
    return ux_sql_each(
        store, "SELECT number, digest, choices FROM scenarios WHERE run_id = ? ORDER BY number",
        UX_VALUES(UX_SQL_INT(entry->id)), read_scenario, &walk, error);
}
