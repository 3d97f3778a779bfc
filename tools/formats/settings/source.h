/* One file of settings while it is read: its variables so far, and the readers of each format. */
#ifndef UX_FORMATS_SETTINGS_SOURCE_H
#define UX_FORMATS_SETTINGS_SOURCE_H

#include "engine/base/index.h"
#include "engine/base/strings.h"
#include "policies/settings/gather.h"
#include "policies/settings/role.h"

#include <string.h>

enum {
    UX_SOURCE_MAX_SIZE = 4 << 20,
    UX_SOURCE_MAX_WORK = 16 << 20, /* bytes that expansion and nested scripts may add */
    UX_SOURCE_MAX_VALUE = 64 << 10,
    UX_SOURCE_MAX_NAMES = 4096, /* of settings, and of other variables */
    UX_SOURCE_MAX_DEPTH = 32
};

/*
 * In a value, these enclose an expression that only running the file could resolve. They are not
 * UTF-8, so no decoded text has them, and they survive being copied from variable to variable.
 */
#define UX_UNKNOWN_START "\xfe"
#define UX_UNKNOWN_END "\xff"

typedef struct ux_source {
    ux_arena_t *arena;
    const char *name;
    ux_gathered_t *gathered;
    const ux_gathered_t *unedited; /* the file before an edit, whose sides stay; may be NULL */
    struct ux_source_variable *variables;
    size_t variable_count;
    struct ux_source_variable *replaced; /* their earlier values, for going back */
    size_t replaced_count;
    size_t first_item; /* of this file, in `gathered` */
    size_t work;
    unsigned depth;
    unsigned notes;
    ux_settings_note_t unsaid; /* stands for those past the limit */
    ux_index_t mentioned;      /* settings, whether or not they could be resolved */
    bool unordered;            /* a later value does not simply replace an earlier one */
    size_t first_own;   /* of the container that is being read, whose settings beat shared ones */
    ux_job_role_t role; /* the process that is being described */
    struct ux_found *found;
    size_t found_count;
    unsigned ids;
    unsigned doubt; /* a line that this command depends on, and that may not run as it is read */
    bool in_function, in_background;
    ux_error_t *error;
    ux_status_t status; /* once it is not UX_OK, readers stop */
} ux_source_t;

void ux_source_fail(ux_source_t *source, unsigned line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A note is a doubt, unless the caller says otherwise in the one that is returned. */
ux_settings_note_t *ux_source_note(ux_source_t *source, const char *name, unsigned line,
                                   const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Says that another file, called `what`, is not read. `path` is its name, or NULL. */
void ux_source_note_file(ux_source_t *source, unsigned line, const char *what, const char *path);

/* Counts bytes against UX_SOURCE_MAX_WORK. False once the file has failed. */
bool ux_source_spend(ux_source_t *source, unsigned line, size_t bytes);

/* Goes one level deeper, unless that fails the file. The caller then lowers `depth` again. */
bool ux_source_descend(ux_source_t *source, unsigned line);

/* The first `length` characters of an expression, marked as unknown. */
const char *ux_source_unknown(ux_source_t *source, const char *expression, size_t length);

/* The text without those marks. */
char *ux_source_shown(ux_source_t *source, const char *text);

/* A variable's value, or NULL. UCX variables fall back on those gathered before this file. */
const char *ux_source_lookup(ux_source_t *source, const char *name);

/* Sets a variable that UCX does not see. A NULL value unsets it. */
void ux_source_define(ux_source_t *source, const char *name, const char *value, unsigned line);

/* Gives UCX a setting, if the name is one. A NULL value takes it away. */
void ux_source_pass(ux_source_t *source, const char *name, const char *value, unsigned line);

/* Both of the above. */
void ux_source_set(ux_source_t *source, const char *name, const char *value, unsigned line);

/* A copy of the settings and variables so far, to go back to. */
typedef struct ux_source_state {
    size_t first_item, first_own, variable_count, replaced_count;
    ux_job_role_t role;
    ux_gathered_t gathered;
} ux_source_state_t;

const ux_source_state_t *ux_source_save(ux_source_t *source, unsigned line);

/* The notes and the processes that were found stay. */
void ux_source_restore(ux_source_t *source, const ux_source_state_t *state);

/* Whether a setting has been made or taken away since. */
bool ux_source_has_changed(const ux_source_t *source, const ux_source_state_t *state);

/* The names whose values differ since, with commas; NULL if there is none. */
const char *ux_source_changes(ux_source_t *source, const ux_source_state_t *state);

/* Records that the file has this setting. Returns whether that is news. */
bool ux_source_mention(ux_source_t *source, const char *name, size_t length);

static inline bool ux_is_setting(const char *name)
{
    return ux_is_setting_name(name, strlen(name));
}

#define UX_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline bool ux_is_one_of(const char *word, const char *const *words)
{
    return ux_name_index(words, word) >= 0;
}

/* The length of NAME in "NAME=...", or 0. */
size_t ux_assigned_name_length(const char *word);

/* Each reads decoded text, which starts on `line` if that is given. */
void ux_read_script(ux_source_t *source, const char *text, unsigned line);
void ux_read_subshell(ux_source_t *source, const char *text, unsigned line);
void ux_read_dockerfile(ux_source_t *source, const char *text);
void ux_read_program(ux_source_t *source, const char *text);
void ux_read_toml(ux_source_t *source, const char *text);
void ux_read_definition(ux_source_t *source, const char *text);
void ux_read_manifest(ux_source_t *source, const char *text);
void ux_read_unit(ux_source_t *source, const char *text);
void ux_read_env_file(ux_source_t *source, const char *text);
void ux_read_settings_log(ux_source_t *source, const char *text);

/* Text of any format inside another: a here-document, a string of YAML, a block of Markdown. */
void ux_read_fragment(ux_source_t *source, const char *text, unsigned line);

/* Reads /proc/PID/environ or the output of `env -0`, if that is what the bytes are. */
bool ux_read_environ(ux_source_t *source, const char *bytes, size_t size);

/* What a note says of "-x NAME" where NAME has no value. */
#define UX_HANDED_ON_EMPTY "is handed on, but this file gives it no value"

/* What UCX logs before the variables that it used. */
#define UX_LOG_SETTINGS_MARK "UCX_* env variable"

#endif
