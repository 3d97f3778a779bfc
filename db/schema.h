/* The schema, as the steps that build it. */
#ifndef UX_DB_SCHEMA_H
#define UX_DB_SCHEMA_H

#include "db/store.h"

/* "UCXp", in the header of every store. */
#define UX_STORE_APPLICATION_ID 0x55435870

/* Step N takes a store from version N to version N + 1; an empty file is version 0. */
typedef struct ux_schema_steps {
    const char *const *steps;
    size_t count;
} ux_schema_steps_t;

/* To change the schema, append a step. A released step is never edited. */
extern const ux_schema_steps_t ux_store_schema;

/* ux_store_open, for any schema. */
ux_status_t ux_store_open_schema(const char *path, ux_store_mode_t mode,
                                 const ux_schema_steps_t *schema, ux_store_t **store_p,
                                 ux_error_t *error);

#endif
