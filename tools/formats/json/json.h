/* Results as JSON, and tables back from it. Objects are json-c's, and belong to the caller. */
#ifndef UX_FORMATS_JSON_JSON_H
#define UX_FORMATS_JSON_JSON_H

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "engine/base/strings.h"
#include "engine/table/table.h"

#include <json-c/json.h>
#include <stdio.h>

/* A string in valid UTF-8, whatever the text holds; NULL gives null. */
json_object *ux_json_string(const char *text);

/* Each adds one member to an object. A size of UX_SIZE_INF gives null. */
void ux_json_add_string(json_object *object, const char *key, const char *text);
void ux_json_add_number(json_object *object, const char *key, uint64_t number);
void ux_json_add_size(json_object *object, const char *key, uint64_t size);
void ux_json_add_bool(json_object *object, const char *key, bool value);

/* What is not finite gives null. */
void ux_json_add_real(json_object *object, const char *key, double value);

/* Adds "ucx", and "snapshot" if they are a snapshot's. */
void ux_json_add_release(json_object *object, const ux_tables_t *tables);
/* Adds "snapshot", and the "unvalidated" that scripts may read; no profile is that any more. */
void ux_json_add_standing(json_object *object, bool snapshot);

/* Adds the names of the set bits, as an array. */
void ux_json_add_names(json_object *object, const char *key, const char *const *names,
                       unsigned bits);

void ux_json_add_strings(json_object *object, const char *key, ux_strings_t strings);

/* These return the new, empty array or object, which its parent owns. */
json_object *ux_json_add_array(json_object *object, const char *key);
json_object *ux_json_add_object(json_object *object, const char *key);
json_object *ux_json_append_object(json_object *array);

/* Prints a document, indented, and releases it. */
void ux_json_print(FILE *stream, json_object *document);

/* The same within a document: later lines are indented, and the last `omitted` bytes left out. */
void ux_json_print_part(FILE *stream, json_object *value, int indent, size_t omitted);

/* Adds "op", "flags", "datatype", "mem" and the other keys of a query to an object. */
void ux_json_add_query(json_object *object, const ux_query_t *query);

/* Adds "lanes", and "lanes_cut" if some are missing. */
void ux_json_add_lanes(json_object *object, const ux_row_lanes_t *lanes);

json_object *ux_range_to_json(const ux_range_t *range);
json_object *ux_table_to_json(const ux_table_t *table);
json_object *ux_tables_to_json(const ux_tables_t *tables);

/* The text of a member, or NULL if it is missing, null or no string. */
const char *ux_json_text(json_object *object, const char *key);

/* The reverse. Strings are copied into the arena; an error names the key at fault. */
ux_status_t ux_query_from_json(json_object *object, ux_query_t *query, ux_error_t *error);
ux_status_t ux_table_from_json(ux_arena_t *arena, json_object *object, ux_table_t *table,
                               ux_error_t *error);
ux_status_t ux_tables_from_json(ux_arena_t *arena, json_object *object, ux_tables_t *tables,
                                ux_error_t *error);

#endif
