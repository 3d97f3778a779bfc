/* Assignments as users write them: as words, in an environment and in a ucx.conf. */
#ifndef UX_SETTINGS_GATHER_H
#define UX_SETTINGS_GATHER_H

#include "engine/base/strings.h"
#include "engine/settings/settings.h"

/* Something in the input that could not be taken at face value. Show these as warnings. */
typedef struct ux_settings_note {
    const char *name;    /* the variable as typed; may be NULL */
    const char *message; /* whole, with its place; may hold users' control characters */
    const char *doubt;   /* its place, if the job may differ there from what was read; else NULL */
    const char *awaits;  /* what would settle that: an option with its dashes, or a file's name */
} ux_settings_note_t;

/* Where UCX looks for a ucx.conf, in the order in which it reads them. */
typedef enum ux_conf_place {
    UX_CONF_NOWHERE,
    UX_CONF_INSTALL,
    UX_CONF_HOME,
    UX_CONF_NAMED, /* by UCX_CONFIG_DIR */
    UX_CONF_WORKING,
    UX_CONF_PLACE_COUNT
} ux_conf_place_t;

#define UX_CONFIG_DIR "UCX_CONFIG_DIR"

/* The place of the lines in a machine's fact `ucx_conf`. */
#define UX_MACHINE_CONF "the machine's ucx.conf"

/* The settings of one source, or of several laid over one another. Zero-initialise. */
typedef struct ux_gathered {
    ux_assignment_t *items;
    size_t count;
    ux_settings_note_t *notes;
    size_t note_count;
    ux_strings_t removed; /* names that it takes from earlier sources, as a script's `unset` does */

    /* Of a file of --settings. A stored one has no role. */
    const struct ux_job_role *role;
    bool is_process;                /* as its role says */
    bool is_image;                  /* what a container starts from */
    const struct ux_gathered *peer; /* its second side, if it has two */

    /* The sections of a ucx.conf depend on the CPU, so it stays text until that is known. */
    const char *conf_text, *conf_name;
    ux_conf_place_t conf_place;
    const char *conf_dir;  /* as UCX_CONFIG_DIR would name it */
    const char *conf_file; /* equal for every path to one file */
} ux_gathered_t;

#define UX_NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* UCX reads a longer line as several, and Debian's inih is built with the same buffer. */
#define UX_CONF_LINE_SIZE 200

/* Whether the first `length` characters are UCX_NAME or PREFIX_UCX_NAME, in any letter case. */
bool ux_is_setting_name(const char *name, size_t length);

/* Whether a variable says only what UCX prints, and where, and so changes no table. */
bool ux_only_prints(const char *name);

void ux_gather_note(ux_arena_t *arena, ux_gathered_t *gathered, const char *name, const char *place,
                    const char *format, ...) __attribute__((format(printf, 5, 6)));

/* Reads the text of a ucx.conf as UCX does, mistakes included, and notes them. With no CPU, every
 * section applies. */
void ux_gather_conf(ux_arena_t *arena, const char *path, const char *text, ux_origin_t origin,
                    const ux_cpu_identity_t *cpu, ux_gathered_t *gathered);

/* Lays one source over those gathered so far. */
void ux_gather_layer(ux_arena_t *arena, const ux_gathered_t *layer, const ux_cpu_identity_t *cpu,
                     ux_gathered_t *gathered);

void ux_gathered_drop(ux_gathered_t *gathered, const char *name);

/* The value that wins among the assignments of one name, or NULL. */
const char *ux_assigned(const ux_assignment_t *assignments, size_t count, const char *name);

/* Whether a command-line word is UCX_NAME=VALUE or PREFIX_UCX_NAME=VALUE, in any letter case. */
bool ux_is_assignment(const char *word);

/* Adds such a word. */
void ux_gather_word(ux_arena_t *arena, const char *word, ux_origin_t origin,
                    ux_gathered_t *gathered);

/* Adds the UCX variables of an environment such as `environ`. */
void ux_gather_environment(ux_arena_t *arena, char *const *environment, ux_gathered_t *gathered);

#endif
