/* Finds a real UCX, and the files that were installed with ucxplain. */
#include "tools/live/run/child.h"
#include "tools/live/run/debug_info.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char *resolved(ux_arena_t *arena, const char *path)
{
    char absolute[PATH_MAX];
    return realpath(path, absolute) ? ux_strdup(arena, absolute) : NULL;
}

static const char *parent_of(ux_arena_t *arena, const char *path)
{
    return dirname(ux_strdup(arena, path));
}

static const char *program_on_path(ux_arena_t *arena, const char *name)
{
    const char *path = getenv("PATH");
    char *rest = ux_strdup(arena, path ? path : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *program =
            resolved(arena, ux_format(arena, "%s/%s", *folder ? folder : ".", name));
        if (program && access(program, X_OK) == 0) {
            return program;
        }
    }
    return NULL;
}

/* The shared library that holds this code, or else the program. */
static const char *own_file(ux_arena_t *arena)
{
    static const char marker;
    Dl_info info;
    const struct link_map *map;
    const bool shared = dladdr1(&marker, &info, (void **)&map, RTLD_DL_LINKMAP) && *map->l_name;
    return resolved(arena, shared ? map->l_name : "/proc/self/exe");
}

static const char *probe_folder(ux_arena_t *arena, const char *file)
{
    /* A build folder, an install, and the folders of the tests inside a build folder. */
    static const char *const places[] = {".", "../libexec/ucxplain", "..", "../..", "../../.."};
    for (size_t i = 0; file && i < UX_COUNT(places); i++) {
        const char *folder =
            resolved(arena, ux_format(arena, "%s/%s", parent_of(arena, file), places[i]));
        if (folder && access(ux_format(arena, "%s/ucxplain-probe", folder), X_OK) == 0) {
            return folder;
        }
    }
    return NULL;
}

const char *ux_live_companion(ux_arena_t *arena, const char *name)
{
    const char *folder = probe_folder(arena, own_file(arena));
    /* A program with the static library in it can lie anywhere. */
    folder = folder ? folder : probe_folder(arena, program_on_path(arena, "ucxplain"));
    return folder ? resolved(arena, ux_format(arena, "%s/%s", folder, name)) : NULL;
}

static const char *prefix_on_path(ux_arena_t *arena)
{
    const char *program = program_on_path(arena, "ucx_info");
    return program ? parent_of(arena, parent_of(arena, program)) : NULL;
}

static const char *find_libdir(ux_arena_t *arena, const char *prefix)
{
    struct utsname system;
    const char *multiarch =
        ux_format(arena, "lib/%s-linux-gnu", uname(&system) == 0 ? system.machine : "x86_64");
    const char *const folders[] = {"lib", "lib64", multiarch};
    for (size_t i = 0; i < UX_COUNT(folders); i++) {
        const char *folder = ux_format(arena, "%s/%s", prefix, folders[i]);
        if (access(ux_format(arena, "%s/libucp.so.0", folder), R_OK) == 0) {
            return folder;
        }
    }
    return NULL;
}

static ux_status_t ask_version(ux_arena_t *arena, ux_install_t *install, ux_error_t *error)
{
    const ux_live_side_t side = {.install = install};
    json_object *result;
    const char *log;
    if (ux_child_ask(arena, &side, &(ux_process_t){0}, ux_message_new("version"), &result, &log,
                     error) != UX_OK) {
        return error->status = UX_UNAVAILABLE;
    }
    const char *version = ux_json_text(result, "version");
    install->version = ux_strdup(arena, version ? version : "unknown");
    json_object_put(result);
    return UX_OK;
}

/* A branch or a vendor's build can differ from the release whose number it bears. */
static ux_internals_t read_internals(const char *library)
{
    ux_internals_t found;
    ux_debug_info_t *info = ux_debug_info_open(library);
    if (!info) {
        return (ux_internals_t){0};
    }
    const bool known =
        ux_debug_info_number(info, "ucp_worker_cfg_index_t", &found.index_size) &&
        ux_debug_info_number(info, "ucp_ep_t.cfg_index", &found.index_offset) &&
        ux_debug_info_number(info, "ucp_proto_config_t.select_param", &found.key_offset);
    ux_debug_info_close(info);
    return known ? found : (ux_internals_t){0};
}

ux_status_t ux_live_find(ux_arena_t *arena, const char *prefix, ux_install_t *install,
                         ux_error_t *error)
{
    ux_install_t found = {.prefix = prefix ? resolved(arena, prefix) : prefix_on_path(arena)};
    if (!found.prefix) {
        return prefix ? ux_fail(error, UX_UNAVAILABLE, "no UCX at %s: %s", prefix, strerror(errno))
                      : ux_fail(error, UX_UNAVAILABLE,
                                "no UCX: there is no ucx_info on PATH; give --ucx-prefix DIR");
    }
    found.libdir = find_libdir(arena, found.prefix);
    if (!found.libdir) {
        return ux_fail(error, UX_UNAVAILABLE, "no UCX at %s: it has no lib/libucp.so.0",
                       found.prefix);
    }
    found.probe = ux_live_companion(arena, "ucxplain-probe");
    if (!found.probe) {
        return ux_fail(error, UX_UNAVAILABLE,
                       "ucxplain-probe is neither beside ucxplain nor in ../libexec/ucxplain");
    }
    UX_TRY(ask_version(arena, &found, error));
    found.internals = read_internals(ux_format(arena, "%s/libucp.so.0", found.libdir));
    *install = found;
    return UX_OK;
}
