#include "tools/cli/store/save.h"

#include "db/store.h"
#include "engine/base/text.h"

#include <stdio.h>
#include <sys/stat.h>

const ux_option_t ux_save_options[] = {
    {"save", "NAME", "Keep the result in the store, under this name", 0},
    {"db", "FILE", "The store (default: $UCXPLAIN_DB, else ~/.local/share/ucxplain/store.db)",
     UX_RARE},
    {0},
};

ux_status_t ux_save_check(const ux_arguments_t *arguments, const char *name, ux_error_t *error)
{
    const char *path = ux_argument(arguments, "db");
    if (!name) {
        return path ? ux_fail(error, UX_BAD_INPUT, "--db needs --save NAME") : UX_OK;
    }
    UX_TRY(ux_store_check_name(name, error));
    ux_store_t *store = NULL;
    /* Opening would fill an empty file, which may yet turn out to be an input. */
    struct stat file;
    if (path && stat(path, &file) == 0 && (file.st_size > 0 || !S_ISREG(file.st_mode))) {
        UX_TRY(ux_store_open(path, UX_STORE_CREATE, &store, error));
    }
    ux_store_close(store);
    return UX_OK;
}

ux_status_t ux_save_run(const ux_arguments_t *arguments, const char *name, const ux_run_t *run,
                        ux_error_t *error)
{
    ux_run_t named = *run;
    named.name = name;
    if (!named.name) {
        return UX_OK;
    }
    ux_store_t *store;
    UX_TRY(ux_store_open(ux_argument(arguments, "db"), UX_STORE_CREATE, &store, error));
    unsigned revision;
    const ux_status_t status = ux_store_save(store, &named, &revision, error);
    ux_store_close(store);
    if (status == UX_OK) {
        ux_arena_t arena = {0};
        fprintf(stderr, "Saved as %s@%u.\n", ux_printable(&arena, named.name), revision);
        ux_arena_free(&arena);
    }
    return status;
}
