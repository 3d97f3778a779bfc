#include "tools/formats/settings/format.h"

#include <fnmatch.h>
#include <stdio.h>

typedef struct sign {
    const char *glob;
    ux_settings_format_t format;
} sign_t;

static const sign_t file_names[] = {
    {"*.yaml", UX_FORMAT_MANIFEST},
    {"*.yml", UX_FORMAT_MANIFEST},
    {"*.json", UX_FORMAT_MANIFEST},
    {"*.lua", UX_FORMAT_PROGRAM},
    {"*.py", UX_FORMAT_PROGRAM},
    {"*.eb", UX_FORMAT_PROGRAM},
    {"*.toml", UX_FORMAT_TOML},
    {"*.service", UX_FORMAT_UNIT},
    {"*.conf", UX_FORMAT_CONF},
    {"*[Dd]ockerfile*", UX_FORMAT_DOCKERFILE},
    {"Containerfile*", UX_FORMAT_DOCKERFILE},
    {0},
};

/* Of the start of a line, less its indent. The first line that has one decides. */
static const sign_t line_starts[] = {
    {"#!*python*", UX_FORMAT_PROGRAM},
    {"#!*", UX_FORMAT_SCRIPT},
    {"#%Module*", UX_FORMAT_SCRIPT},
    {"#SBATCH *", UX_FORMAT_SCRIPT},
    {"#PBS *", UX_FORMAT_SCRIPT},
    {"[a-z]* <<*", UX_FORMAT_SCRIPT},
    {"[Bb]oot[Ss]trap:*", UX_FORMAT_DEFINITION},
    {"%environment*", UX_FORMAT_DEFINITION},
    {"%post*", UX_FORMAT_DEFINITION},
    {"easyblock*=*", UX_FORMAT_PROGRAM},
    {"modextravars*=*", UX_FORMAT_PROGRAM},
    {"FROM *", UX_FORMAT_DOCKERFILE},
    {"ENV *", UX_FORMAT_DOCKERFILE},
    {"setenv[({]*", UX_FORMAT_PROGRAM},
    {"pushenv[({]*", UX_FORMAT_PROGRAM},
    {"setenv [({]*", UX_FORMAT_PROGRAM},
    {"os.environ*", UX_FORMAT_PROGRAM},
    {"apiVersion:*", UX_FORMAT_MANIFEST},
    {"env:*", UX_FORMAT_MANIFEST},
    {"envs:*", UX_FORMAT_MANIFEST},
    {"environment:*", UX_FORMAT_MANIFEST},
    {"containers:*", UX_FORMAT_MANIFEST},
    {"services:", UX_FORMAT_MANIFEST},
    {"kind: [A-Z]*", UX_FORMAT_MANIFEST},
    {"- *name:*", UX_FORMAT_MANIFEST},
    {"[{\"]*\":*", UX_FORMAT_MANIFEST},
    {"[[]{\"*", UX_FORMAT_MANIFEST},
    {"- op:*", UX_FORMAT_MANIFEST},
    {"[[]Unit]", UX_FORMAT_UNIT},
    {"[[]Service]", UX_FORMAT_UNIT},
    {"[[]Container]", UX_FORMAT_UNIT},
    {"Environment=*", UX_FORMAT_UNIT},
    {"CPU model*=*", UX_FORMAT_CONF},
    {"CPU vendor*=*", UX_FORMAT_CONF},
    {"Product name*=*", UX_FORMAT_CONF},
    {"[[][A-Za-z]*]", UX_FORMAT_CONF},
    {0},
};

static const sign_t *match(const sign_t *signs, const char *text)
{
    const int flags = signs == file_names ? FNM_CASEFOLD : 0;
    for (; signs->glob != NULL; signs++) {
        if (fnmatch(signs->glob, text, flags) == 0) {
            return signs;
        }
    }
    return NULL;
}

/* Whether a line reads as NAME = VALUE or NAME: VALUE, with no command after the value. */
static bool is_plain_assignment(const char *line, bool named_env)
{
    line += ux_starts_with(line, "export ") ? strlen("export ") : 0;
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

static ux_settings_format_t format_by_content(ux_arena_t *arena, const char *text, bool named_env)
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
    return all_plain ? UX_FORMAT_ENV : UX_FORMAT_SCRIPT;
}

/* Open MPI and Spark have files of that ending too. */
static bool is_ucx_conf(const char *name, const char *text)
{
    for (const char *line = text; *line != '\0'; line += *line == '\n') {
        line += strspn(line, " \t");
        if (ux_is_setting_name(line, strspn(line, UX_NAME_CHARACTERS))) {
            return true;
        }
        line = strchrnul(line, '\n');
    }
    return strstr(name, "ucx") != NULL;
}

bool ux_settings_format_is_declared(const char *path, const char *text)
{
    return match(file_names, basename(path)) != NULL || ux_starts_with(text, "#!");
}

ux_settings_format_t ux_settings_format(ux_arena_t *arena, const char *path, const char *text)
{
    if (strstr(text, UX_LOG_SETTINGS_MARK) != NULL && strncmp(text, "#!", 2) != 0) {
        return UX_FORMAT_LOG;
    }
    const char *name = basename(path);
    const sign_t *sign = match(file_names, name);
    if (sign != NULL && sign->format != UX_FORMAT_CONF) {
        return sign->format;
    }
    const ux_settings_format_t format = format_by_content(arena, text, strstr(name, "env") != NULL);
    if (sign == NULL || format == UX_FORMAT_UNIT) {
        return format;
    }
    return is_ucx_conf(name, text) ? UX_FORMAT_CONF : UX_FORMAT_SCRIPT;
}

static bool has_line(const char *text, const char *start)
{
    for (const char *at = text; (at = strstr(at, start)) != NULL; at++) {
        if (at == text || at[-1] == '\n') {
            return true;
        }
    }
    return false;
}

const char *ux_settings_format_words(ux_settings_format_t format, const char *text)
{
    switch (format) {
    case UX_FORMAT_SCRIPT:
        return has_line(text, "#SBATCH")                           ? "a Slurm script"
               : has_line(text, "#PBS") || has_line(text, "#BSUB") ? "a job script"
               : has_line(text, "#%Module")                        ? "a module file"
               : ux_starts_with(text, "#!")                        ? "a shell script"
                                                                   : "shell commands";
    case UX_FORMAT_PROGRAM:
        return strstr(text, "modextravars")                        ? "an EasyBuild file"
               : strstr(text, "environ") || strstr(text, "import") ? "a Python program"
               : strstr(text, "setenv") || strstr(text, "_path")   ? "a module file"
                                                                   : "a program";
    case UX_FORMAT_MANIFEST:
        return strstr(text, "apiVersion") || has_line(text, "kind:") ? "a Kubernetes manifest"
               : has_line(text, "services:")                         ? "a Compose file"
               : strstr(text, "containers:")                         ? "a Kubernetes manifest"
               : strchr("[{", text[strspn(text, " \n")]) != NULL     ? "a JSON file with settings"
                                                                     : "a YAML file with settings";
    case UX_FORMAT_LOG:
        return "a log with UCX's settings";
    case UX_FORMAT_DOCKERFILE:
        return "a Dockerfile";
    case UX_FORMAT_TOML:
        return "a TOML file with settings";
    case UX_FORMAT_DEFINITION:
        return "an Apptainer definition";
    case UX_FORMAT_UNIT:
        return "a systemd unit";
    case UX_FORMAT_CONF:
        return "a ucx.conf";
    default:
        return "a list of variables";
    }
}

ux_dialect_t ux_settings_dialect(ux_settings_format_t format)
{
    static const ux_dialect_t dialects[] = {[UX_FORMAT_SCRIPT] = UX_DIALECT_SHELL,
                                            [UX_FORMAT_DOCKERFILE] = UX_DIALECT_DOCKERFILE,
                                            [UX_FORMAT_MANIFEST] = UX_DIALECT_YAML,
                                            [UX_FORMAT_CONF] = UX_DIALECT_CONF,
                                            [UX_FORMAT_ENV] = UX_DIALECT_ENV};
    return dialects[format];
}

bool ux_is_source_code(const char *text)
{
    return has_line(text, "#include") || has_line(text, "package ") || has_line(text, "use std");
}

bool ux_is_prose(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending != NULL && ux_is_one_of(ending, UX_WORDS(".md", ".mdx", ".rst", ".adoc"));
}
