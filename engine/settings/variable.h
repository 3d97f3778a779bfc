/* The schema of UCX's variables. The rows are in policies/variables. */
#ifndef UX_SETTINGS_VARIABLE_H
#define UX_SETTINGS_VARIABLE_H

#include "engine/settings/settings.h"

/* A set of releases, one bit each. Rows name those that lack them, so that zero means "all". */
typedef uint32_t ux_release_set_t;

/* The grammar of one value. */
typedef enum ux_type {
    UX_TYPE_TEXT,
    UX_TYPE_INT,
    UX_TYPE_UINT,
    UX_TYPE_ULONG,
    UX_TYPE_COUNT, /* an unsigned long, "inf" or "auto" */
    UX_TYPE_SIZE,
    UX_TYPE_HEX,
    UX_TYPE_DOUBLE,
    UX_TYPE_POSITIVE, /* a double above zero, or "auto" */
    UX_TYPE_BANDWIDTH,
    UX_TYPE_TIME,
    UX_TYPE_TICKS, /* a time that is kept in clock ticks, "inf" or "auto" */
    UX_TYPE_BOOL,
    UX_TYPE_TERNARY,
    UX_TYPE_TERNARY_AUTO,
    UX_TYPE_ON_OFF_AUTO,
    UX_TYPE_ENUM,
    UX_TYPE_UINT_OR_ENUM,
    UX_TYPE_BITMAP,
    UX_TYPE_SIGNAL,
    UX_TYPE_RANGE,
    UX_TYPE_DEVICE_BANDWIDTH,
    UX_TYPE_RETIRED /* still recognised, with a warning, but never read */
} ux_type_t;

/* How values are put together in a variable's text. */
typedef enum ux_shape {
    UX_SHAPE_SINGLE,
    UX_SHAPE_KEYED, /* "value,key:value" */
    UX_SHAPE_ARRAY,
    UX_SHAPE_PATHS,       /* an array split at colons */
    UX_SHAPE_ALLOW_LIST,  /* an array, "all", or '^' and an array */
    UX_SHAPE_ALLOW_RANGES /* an allow-list that expands name[0-3] */
} ux_shape_t;

#define UX_MAX_KEYS 8

typedef struct ux_choice {
    const char *name; /* NULL ends a list */
    ux_release_set_t lacking;
} ux_choice_t;

/* A variable, less the prefix of the group that has it. */
typedef struct ux_param {
    const char *name; /* NULL ends a list */
    const char *default_text;
    ux_type_t type;
    ux_shape_t shape;
    const ux_choice_t *choices;
    const char *const *keys; /* ends with NULL */
    const char *alias;       /* an older name, which loses to this one unless alias_wins */
    bool alias_wins;
    unsigned affects;
    ux_release_set_t lacking;
} ux_param_t;

typedef struct ux_new_default {
    const char *name; /* NULL ends a list */
    const char *text;
    ux_release_set_t lacking;
} ux_new_default_t;

/*
 * Parameters that several groups share. A family also has its parents' parameters, which then
 * answer to both prefixes: its own beats theirs, and so do its defaults.
 */
typedef struct ux_family {
    const ux_param_t *params;
    struct ux_parent {
        const char *prefix;
        const struct ux_family *family;
        const ux_new_default_t *defaults;
        ux_release_set_t lacking;
    } parents[3];
} ux_family_t;

/* What a refused value does to the other variables of its group. */
typedef enum ux_on_refusal {
    UX_REFUSAL_FAILS,   /* the caller that reads the group fails */
    UX_REFUSAL_IGNORED, /* that variable alone keeps its default */
    UX_REFUSAL_STOPS    /* that variable and all after it keep their defaults */
} ux_on_refusal_t;

/* The variables that UCX reads together. */
typedef struct ux_group {
    const char *name; /* as for ux_settings_check; NULL ends a list */
    const char *prefix;
    const ux_family_t *family; /* only for building a catalogue */
    ux_on_refusal_t on_refusal;
    bool reads_caller_prefix; /* MPI_UCX_* */
    ux_release_set_t lacking;
} ux_group_t;

/* A section of the ucx.conf that UCX installs. */
typedef struct ux_shipped_section {
    const char *vendor; /* globs; NULL matches every CPU */
    const char *model;
    const struct ux_shipped_line {
        ux_assignment_t assignment; /* a NULL name ends the list */
        ux_release_set_t lacking;
    } * lines; /* NULL ends a list of sections */
    ux_release_set_t lacking;
} ux_shipped_section_t;

typedef struct ux_settings_profile {
    ux_release_set_t release;                      /* this release's bit */
    const struct ux_catalogue *(*catalogue)(void); /* of every release's variables */
    const ux_shipped_section_t *shipped;
    bool keeps_empty_items; /* "a,,b" is an array of three */
} ux_settings_profile_t;

#endif
