/* Tells which format a text of settings has. */
#ifndef UX_FORMATS_SETTINGS_FORMAT_H
#define UX_FORMATS_SETTINGS_FORMAT_H

#include "tools/formats/settings/source.h"

typedef enum ux_settings_format {
    UX_FORMAT_SCRIPT,
    UX_FORMAT_LOG,
    UX_FORMAT_DOCKERFILE,
    UX_FORMAT_PROGRAM,
    UX_FORMAT_TOML,
    UX_FORMAT_DEFINITION, /* of an Apptainer image */
    UX_FORMAT_MANIFEST,
    UX_FORMAT_UNIT,
    UX_FORMAT_CONF,
    UX_FORMAT_ENV
} ux_settings_format_t;

/* The path is "" for a text inside another. */
ux_settings_format_t ux_settings_format(ux_arena_t *arena, const char *path, const char *text);

/* Whether the file's name or first line gives its format, so that it is no loose paste. */
bool ux_settings_format_is_declared(const char *path, const char *text);

/* "a Kubernetes manifest" */
const char *ux_settings_format_words(ux_settings_format_t format, const char *text);

ux_dialect_t ux_settings_dialect(ux_settings_format_t format);

/* By its name. */
bool ux_is_prose(const char *path);

/* In a language that no reader knows, such as C. */
bool ux_is_source_code(const char *text);

#endif
