/* The store: runs kept in one SQLite file. docs/store.md describes the schema. */
#ifndef UX_DB_STORE_H
#define UX_DB_STORE_H

#include "db/run.h"
#include "engine/base/arena.h"
#include "engine/base/error.h"

typedef struct ux_store ux_store_t;

typedef enum ux_store_mode {
    UX_STORE_READ,  /* the file must exist */
    UX_STORE_WRITE, /* the file must exist */
    UX_STORE_CREATE /* to write; a missing file and its folders are made */
} ux_store_mode_t;

/* $UCXPLAIN_DB, else ucxplain/store.db under $XDG_DATA_HOME or ~/.local/share; else NULL. */
const char *ux_store_default_path(ux_arena_t *arena);

/*
 * Opens the store at `path`, or the default one if that is NULL. A newer, corrupt or foreign file
 * is UX_BAD_INPUT and is left untouched. Close the store with ux_store_close, which takes NULL too.
 */
ux_status_t ux_store_open(const char *path, ux_store_mode_t mode, ux_store_t **store_p,
                          ux_error_t *error);
void ux_store_close(ux_store_t *store);

/* Fails unless runs may be saved under this name. Lets a command refuse before a long job. */
ux_status_t ux_store_check_name(const char *name, ux_error_t *error);

/*
 * Saves a run in one transaction. A name that is taken gets one more revision: NAME then means the
 * new run, and NAME@N each earlier one.
 */
ux_status_t ux_store_save(ux_store_t *store, const ux_run_t *run, unsigned *revision_p,
                          ux_error_t *error);

/* Loads the run that NAME or NAME@N refers to, into the arena. */
ux_status_t ux_store_load(ux_store_t *store, ux_arena_t *arena, const char *reference,
                          ux_run_t *run, ux_error_t *error);

#endif
