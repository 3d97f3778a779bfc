/*
 * YAML as a tree whose nodes know their line. Aliases and "<<" are resolved, tags are ignored, and
 * every scalar stays text until an accessor reads it. All of it lives in the arena.
 *
 *     UX_TRY(ux_yaml_load(arena, path, &root, error));
 *     UX_TRY(ux_yaml_check_map(root, (const char *const[]){"name", "rules", NULL}, error));
 *     UX_TRY(ux_yaml_text(ux_yaml_get(root, "name"), &name, error));
 */
#ifndef UX_FORMATS_YAML_TREE_H
#define UX_FORMATS_YAML_TREE_H

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "engine/base/numbers.h"

enum {
    UX_YAML_MAX_SIZE = 4 << 20,
    UX_YAML_MAX_DEPTH = 64,
    UX_YAML_MAX_KEYS = 4096, /* of one map */
    UX_YAML_MAX_ANCHORS = 1024,
    UX_YAML_MAX_NODES = 500000 /* with aliases expanded */
};

typedef enum ux_yaml_kind {
    UX_YAML_NULL, /* nothing, "~" or "null" */
    UX_YAML_SCALAR,
    UX_YAML_LIST,
    UX_YAML_MAP
} ux_yaml_kind_t;

typedef struct ux_yaml {
    ux_yaml_kind_t kind;
    const char *file;
    unsigned line;
    const char *text;            /* a scalar's; otherwise "" */
    const struct ux_yaml *key;   /* if it is a value in a map */
    const struct ux_yaml *items; /* a list's items or a map's values, in order */
    size_t count;

    /* Where it stands, for changing the text. Columns count characters, from 0. */
    unsigned column, end_line, end_column;
    bool is_flow;         /* it is a list or a map in brackets, or stands in one */
    const char *document; /* the whole text, at the root of a single document */
} ux_yaml_t;

/* One document, in which no map has a key twice. "-" is standard input. */
ux_status_t ux_yaml_load(ux_arena_t *arena, const char *path, const ux_yaml_t **root_p,
                         ux_error_t *error);
ux_status_t ux_yaml_parse(ux_arena_t *arena, const char *name, const char *bytes, size_t size,
                          const ux_yaml_t **root_p, ux_error_t *error);

/* For other tools' files: a list of any number of documents, in which keys may repeat. */
ux_status_t ux_yaml_parse_stream(ux_arena_t *arena, const char *name, const char *bytes,
                                 size_t size, const ux_yaml_t **documents_p, ux_error_t *error);

/* A key's value; NULL if the key is missing, or the node is NULL or no map. */
const ux_yaml_t *ux_yaml_get(const ux_yaml_t *map, const char *key);

/* A list's items, or any other node as a list of one. A NULL or null node has none. */
const ux_yaml_t *ux_yaml_items(const ux_yaml_t *node, size_t *count_p);

/* UX_BAD_INPUT with "FILE:LINE: " before the message. */
ux_status_t ux_yaml_fail(const ux_yaml_t *node, ux_error_t *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails unless it is a map with only these keys, which end with NULL. Suggests the nearest. */
ux_status_t ux_yaml_check_map(const ux_yaml_t *node, const char *const *keys, ux_error_t *error);

/* As ux_yaml_get, but a missing key fails. */
ux_status_t ux_yaml_require(const ux_yaml_t *map, const char *key, const ux_yaml_t **value_p,
                            ux_error_t *error);

/* Typed values. Given a NULL node (a missing key), each succeeds and leaves the result alone. */
ux_status_t ux_yaml_text(const ux_yaml_t *node, const char **text_p, ux_error_t *error);
ux_status_t ux_yaml_bool(const ux_yaml_t *node, bool *value_p, ux_error_t *error);
ux_status_t ux_yaml_number(const ux_yaml_t *node, uint64_t min, uint64_t max, uint64_t *number_p,
                           ux_error_t *error);

/* The position among names that end with NULL; and, for one name or a list, bit N for names[N]. */
ux_status_t ux_yaml_choice(const ux_yaml_t *node, const char *const *names, int *index_p,
                           ux_error_t *error);
ux_status_t ux_yaml_choices(const ux_yaml_t *node, const char *const *names, unsigned *bits_p,
                            ux_error_t *error);

/* Checks a document's optional `format` key, the version of its schema, against the newest. */
ux_status_t ux_yaml_check_format(const ux_yaml_t *root, unsigned newest, ux_error_t *error);

#endif
