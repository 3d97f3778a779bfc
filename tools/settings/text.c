/* Settings from a file of any format: tells which it is, and hands it to its reader. */
#include "tools/files/text_file.h"
#include "tools/settings/source.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef enum format {
    FORMAT_SCRIPT,
    FORMAT_LOG,
    FORMAT_DOCKERFILE,
    FORMAT_PROGRAM,
    FORMAT_MANIFEST,
    FORMAT_CONF,
    FORMAT_ENV
} format_t;

typedef struct sign {
    const char *glob;
    format_t format;
} sign_t;

static const sign_t file_names[] = {
    {"*.yaml", FORMAT_MANIFEST},
    {"*.yml", FORMAT_MANIFEST},
    {"*.json", FORMAT_MANIFEST},
    {"*.lua", FORMAT_PROGRAM},
    {"*.py", FORMAT_PROGRAM},
    {"*.conf", FORMAT_CONF},
    {"*[Dd]ockerfile*", FORMAT_DOCKERFILE},
    {"Containerfile*", FORMAT_DOCKERFILE},
    {0},
};

/* Of the start of a line, less its indent. The first line that has one decides. */
static const sign_t line_starts[] = {
    {"#!*python*", FORMAT_PROGRAM},
    {"#!*", FORMAT_SCRIPT},
    {"#%Module*", FORMAT_SCRIPT},
    {"#SBATCH *", FORMAT_SCRIPT},
    {"#PBS *", FORMAT_SCRIPT},
    {"FROM *", FORMAT_DOCKERFILE},
    {"ENV *", FORMAT_DOCKERFILE},
    {"setenv[({]*", FORMAT_PROGRAM},
    {"pushenv[({]*", FORMAT_PROGRAM},
    {"setenv [({]*", FORMAT_PROGRAM},
    {"os.environ*", FORMAT_PROGRAM},
    {"apiVersion:*", FORMAT_MANIFEST},
    {"env:*", FORMAT_MANIFEST},
    {"envs:*", FORMAT_MANIFEST},
    {"environment:*", FORMAT_MANIFEST},
    {"containers:*", FORMAT_MANIFEST},
    {"- *name:*", FORMAT_MANIFEST},
    {"[{\"]*\":*", FORMAT_MANIFEST},
    {"CPU model*=*", FORMAT_CONF},
    {"CPU vendor*=*", FORMAT_CONF},
    {"Product name*=*", FORMAT_CONF},
    {"[[][A-Za-z]*]", FORMAT_CONF},
    {0},
};

static const sign_t *match(const sign_t *signs, const char *text)
{
    for (; signs->glob != NULL; signs++) {
        if (fnmatch(signs->glob, text, 0) == 0) {
            return signs;
        }
    }
    return NULL;
}

/* Whether a line reads as NAME = VALUE or NAME: VALUE, with no command after the value. */
static bool is_plain_assignment(const char *line, bool named_env)
{
    line += strncmp(line, "export ", strlen("export ")) == 0 ? strlen("export ") : 0;
    const size_t name = strspn(line, UX_NAME_CHARACTERS);
    const char *sign = line + name + strspn(line + name, " \t");
    if (name == 0 || (*sign != '=' && *sign != ':')) {
        return false;
    }
    const char *value = sign + 1 + strspn(sign + 1, " \t");
    const char *end = value + strcspn(value, " \t;"), *next = end + strspn(end, " \t");
    if (*next == '\0' || *next == '#') {
        return end[-1] != '\\';
    }
    if (strstr(next, "UCX_") != NULL || line[strlen(line) - 1] == '\\') {
        return false;
    }
    return named_env || !ux_is_setting_name(line, name) || end[-1] == ',' || *next == '-';
}

static format_t format_by_content(ux_arena_t *arena, const char *text, bool named_env)
{
    bool all_plain = true;
    for (char *rest = ux_strdup(arena, text); rest != NULL;) {
        const char *line = strsep(&rest, "\n");
        line += strspn(line, " \t");
        char start[128];
        snprintf(start, sizeof(start), "%.127s", line);
        const sign_t *sign = match(line_starts, start);
        if (sign != NULL) {
            return sign->format;
        }
        all_plain &= *line == '\0' || *line == '#' || is_plain_assignment(line, named_env);
    }
    return all_plain ? FORMAT_ENV : FORMAT_SCRIPT;
}

static format_t format_of(ux_arena_t *arena, const char *path, const char *text)
{
    if (strstr(text, UX_LOG_SETTINGS_MARK) != NULL && strncmp(text, "#!", 2) != 0) {
        return FORMAT_LOG;
    }
    const char *name = basename(path);
    const sign_t *sign = match(file_names, name);
    return sign != NULL ? sign->format
                        : format_by_content(arena, text, strstr(name, "env") != NULL);
}

static void read_format(ux_source_t *source, format_t format, const char *text,
                        const ux_cpu_identity_t *cpu)
{
    static void (*const readers[])(ux_source_t *, const char *) = {
        [FORMAT_LOG] = ux_read_settings_log, [FORMAT_DOCKERFILE] = ux_read_dockerfile,
        [FORMAT_PROGRAM] = ux_read_program,  [FORMAT_MANIFEST] = ux_read_manifest,
        [FORMAT_ENV] = ux_read_env_file,
    };
    if (format == FORMAT_SCRIPT) {
        ux_read_script(source, text, 1);
    } else if (format == FORMAT_CONF) {
        ux_gather_conf(source->arena, source->name, text, UX_ORIGIN_SETTINGS_FILE, cpu,
                       source->gathered);
        source->mentions = source->gathered->count - source->first_item;
    } else {
        readers[format](source, text);
    }
}

static ux_status_t refuse_size(const char *name, ux_error_t *error)
{
    return ux_fail(error, UX_BAD_INPUT,
                   "%s: larger than the limit of %d MiB, and not a log with UCX's line of settings",
                   name, UX_SOURCE_MAX_SIZE >> 20);
}

ux_status_t ux_gather_text(ux_arena_t *arena, const char *name, const char *text, size_t size,
                           const ux_cpu_identity_t *cpu, ux_gathered_t *gathered, ux_error_t *error)
{
    ux_text_t decoded;
    if (size > UX_SOURCE_MAX_SIZE) {
        return refuse_size(name, error);
    }
    UX_TRY(ux_text_decode(arena, name, text, size, &decoded, error));
    if (ux_text_unpaste(&decoded)) {
        ux_gather_note(arena, gathered, NULL, name,
                       "its no-break spaces are read as plain ones here, but a shell or UCX would "
                       "keep them in names and values");
    }
    ux_source_t source = {
        .arena = arena,
        .name = name,
        .gathered = gathered,
        .first_item = gathered->count,
        .error = error,
    };
    const format_t format = format_of(arena, name, decoded.text);
    read_format(&source, format, decoded.text, cpu);
    UX_TRY(source.status);
    if (gathered->count - source.first_item > UX_SOURCE_MAX_NAMES) {
        return ux_fail(error, UX_BAD_INPUT, "%s: more settings than the limit of %d", name,
                       UX_SOURCE_MAX_NAMES);
    }
    if (source.mentions == 0) {
        ux_gather_note(arena, gathered, NULL, name, "no UCX setting was found%s",
                       strstr(decoded.text, " UCX  ") != NULL
                           ? "; UCX logs them under UCX_LOG_LEVEL=info"
                           : "");
    } else if (decoded.had_carriage_returns && strncmp(decoded.text, "#!", 2) == 0) {
        ux_gather_note(arena, gathered, NULL, name,
                       "a shell would keep the Windows line endings in each value, which UCX then "
                       "refuses; they are ignored here");
    }
    return UX_OK;
}

/* A log may be of any size. Of a large one, only the first line of settings is read. */
static ux_status_t gather_large_log(ux_arena_t *arena, const char *path, ux_gathered_t *gathered,
                                    ux_error_t *error)
{
    char *line = ux_alloc_uninit(arena, UX_SOURCE_MAX_VALUE);
    FILE *stream = fopen(path, "re");
    if (stream == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    }
    bool found = false;
    while (!found && fgets(line, UX_SOURCE_MAX_VALUE, stream) != NULL) {
        found = strstr(line, UX_LOG_SETTINGS_MARK) != NULL;
    }
    fclose(stream);
    return found ? ux_gather_text(arena, path, line, strlen(line), NULL, gathered, error)
                 : refuse_size(path, error);
}

ux_status_t ux_gather_file(ux_arena_t *arena, const char *path, const ux_cpu_identity_t *cpu,
                           ux_gathered_t *gathered, ux_error_t *error)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size > UX_SOURCE_MAX_SIZE) {
        return gather_large_log(arena, path, gathered, error);
    }
    char *bytes;
    size_t size;
    UX_TRY(ux_file_read(arena, path, UX_SOURCE_MAX_SIZE, &bytes, &size, error));
    return ux_gather_text(arena, strcmp(path, "-") == 0 ? "standard input" : path, bytes, size, cpu,
                          gathered, error);
}
