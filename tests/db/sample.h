/* What the store's tests share. */
#ifndef UX_TESTS_DB_SAMPLE_H
#define UX_TESTS_DB_SAMPLE_H

#include "db/store.h"

#include <stdint.h>

#include <cmocka.h>

/* The state of one test: an empty folder, and the path of a store in it. */
typedef struct sandbox {
    ux_arena_t arena;
    ux_error_t error;
    const char *folder, *path;
} sandbox_t;

int sandbox_setup(void **state);
int sandbox_teardown(void **state);
#define SANDBOX_TEST(test) cmocka_unit_test_setup_teardown(test, sandbox_setup, sandbox_teardown)

/* A run that uses every field, and every kind of size. The version 1 fixture holds it. */
ux_run_t sample_run(const char *name);

/* Opens the store, saves the sample and closes it. */
ux_status_t save_sample(const char *path, const char *name, ux_error_t *error);

/* Fails unless the store has the sample, whole, under this reference. */
void assert_holds_sample(sandbox_t *box, const char *reference);

/* The first column of a query, through a plain connection; "" if there is no row. */
const char *query_text(sandbox_t *box, const char *sql);

typedef struct contents {
    char *bytes;
    size_t size;
} contents_t;

contents_t read_contents(sandbox_t *box, const char *path);
void write_contents(const char *path, contents_t contents);
void assert_contents(sandbox_t *box, const char *path, contents_t expected);

#endif
