#include "tools/cli/command.h"
#include "tools/cli/render/terminal.h"
#include "tools/formats/workload/trace_format.h"
#include "tools/live/run/command.h"
#include "tools/live/run/live.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The loader splits LD_PRELOAD at these, and has no way to quote them. */
#define PRELOAD_SEPARATORS " :"

static void extend(ux_arena_t *arena, const char *variable, const char *item)
{
    const char *before = getenv(variable);
    setenv(variable, before && *before ? ux_format(arena, "%s:%s", before, item) : item, 1);
}

/* `path` is absolute. */
static ux_status_t preload(ux_arena_t *arena, const char *path, ux_error_t *error)
{
    const char *name = strrchr(path, '/') + 1;
    if (!strpbrk(path, PRELOAD_SEPARATORS)) {
        extend(arena, "LD_PRELOAD", path);
    } else if (!strpbrk(path, ":;") && !strpbrk(name, PRELOAD_SEPARATORS)) {
        extend(arena, "LD_LIBRARY_PATH", ux_strndup(arena, path, (size_t)(name - path)));
        extend(arena, "LD_PRELOAD", name);
    } else {
        return ux_fail(error, UX_BAD_INPUT, "'%s' cannot be preloaded: its path has a separator",
                       path);
    }
    return UX_OK;
}

static const char *absolute(ux_arena_t *arena, const char *path)
{
    char *resolved = realpath(path, NULL);
    const char *copy = ux_strdup_or_null(arena, resolved);
    free(resolved);
    return copy;
}

/* Other ranks may be making the same folders. NULL, with errno set, if it cannot be written. */
static const char *make_folder(ux_arena_t *arena, const char *path)
{
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        if (mkdir(ux_strndup(arena, path, (size_t)(end - path)), 0777) != 0 && errno != EEXIST &&
            !*end) {
            return NULL;
        }
    }
    return access(ux_format(arena, "%s/.", path), W_OK) == 0 ? absolute(arena, path) : NULL;
}

static ux_status_t preload_tracer(ux_arena_t *arena, const char *path, ux_error_t *error)
{
    const char *library = ux_live_companion(arena, UX_TRACE_LIBRARY);
    if (!library) {
        return ux_fail(error, UX_UNAVAILABLE, UX_TRACE_LIBRARY " is not installed with ucxplain");
    }
    const char *folder = make_folder(arena, path);
    if (!folder) {
        ux_warn("cannot write to '%s': %s. The program runs untraced", path, strerror(errno));
        return UX_OK;
    }
    setenv(UX_TRACE_FOLDER, folder, 1);
    /* A program built with AddressSanitizer would otherwise refuse to start. */
    extend(arena, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return preload(arena, library, error);
}

static ux_status_t find_libucp(const ux_call_t *call, const char **path_p, ux_error_t *error)
{
    const char *prefix = ux_argument(&call->arguments, "ucx-prefix");
    const char *file = ux_argument(&call->arguments, "libucp");
    if (prefix && file) {
        return ux_fail(error, UX_BAD_INPUT, "--ucx-prefix and --libucp exclude each other");
    }
    if (prefix) {
        ux_install_t install;
        UX_TRY(ux_live_find(call->arena, prefix, &install, error));
        file = ux_format(call->arena, "%s/libucp.so.0", install.libdir);
    }
    const char *path = file ? absolute(call->arena, file) : NULL;
    if (file && !path) {
        return ux_fail(error, UX_BAD_INPUT, "--libucp: '%s': %s", file, strerror(errno));
    }
    *path_p = path;
    return UX_OK;
}

/* Its fellows go with it, or those that the program links to would mix two releases. */
static ux_status_t preload_ucx(ux_arena_t *arena, const char *libucp, ux_error_t *error)
{
    static const char *const fellows[] = {"libuct.so.0", "libucs.so.0", "libucm.so.0"};
    const int folder_length = (int)(strrchr(libucp, '/') - libucp);
    UX_TRY(preload(arena, libucp, error));
    for (size_t i = 0; i < UX_COUNT(fellows); i++) {
        const char *path = ux_format(arena, "%.*s/%s", folder_length, libucp, fellows[i]);
        UX_TRY(access(path, R_OK) == 0 ? preload(arena, path, error) : UX_OK);
    }
    return UX_OK;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    const char *folder = ux_argument(&call->arguments, "output");
    if (!folder || !*folder) {
        return ux_fail(error, UX_BAD_INPUT, "name a folder for the trace with -o DIR");
    }
    const char *libucp = NULL;
    UX_TRY(find_libucp(call, &libucp, error));
    UX_TRY(preload_tracer(call->arena, folder, error));
    UX_TRY(libucp ? preload_ucx(call->arena, libucp, error) : UX_OK);
    const ux_strings_t *settings = &call->arguments.settings;
    for (size_t i = 0; i < settings->count; i++) {
        putenv(ux_strdup(call->arena, settings->items[i]));
    }
    return ux_run_program(call->arena, &call->arguments.operands, NULL, error);
}

static const ux_option_t options[] = {
    {"output", "DIR", "The folder in which each process writes its file; made if missing", 'o'},
    {"ucx-prefix", "DIR", "Run the program on this UCX, in place of the one that it would load", 0},
    {"libucp", "FILE", "The same, given the library itself", 0},
    {0},
};

const ux_command_t ux_command_trace = {
    .name = "trace",
    .group = UX_GROUP_INPUTS,
    .summary = "Run a program, and count its UCP calls by kind and size",
    .operands = "-- COMMAND...",
    .description =
        "Runs an unmodified program with a library preloaded. Each process that uses UCX writes "
        "one file, for 'ucxplain workload'. Across nodes, put this command after mpirun or srun.\n"
        "The output and the exit status are the program's own, even if the trace cannot be "
        "written. Exit status 2: the program could not be started.",
    .example = "ucxplain trace -o run1 -- ucx_perftest -l -t tag_bw -s 8192 -n 1000\n"
               "mpirun -n 4 ucxplain trace -o run2 -- ./app",
    .options = {options},
    .min_operands = 1,
    .max_operands = UX_ANY_NUMBER,
    .takes_settings = true,
    .run = run,
};
