/* Machine files, written. */
#include "tools/live/uct_json.h"
#include "tools/machine/facts.h"
#include "tools/machine/machines.h"
#include "tools/output/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static json_object *value_to_json(ux_arena_t *arena, const ux_field_t *field, const void *object)
{
    const char *text = ux_field_text(arena, field, object);
    switch (field->type) {
    case UX_FIELD_BOOL:
    case UX_FIELD_INT:
    case UX_FIELD_UNSIGNED:
    case UX_FIELD_DOUBLE:
        return json_tokener_parse(text);
    default:
        return ux_json_string(text);
    }
}

static void add_facts(ux_arena_t *arena, const ux_schema_t *schema, const void *object,
                      json_object *json)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const ux_field_t *field = &schema->fields[i];
        if (field->type == UX_FIELD_OBJECT) {
            json_object *inner = ux_json_add_object(json, field->name);
            add_facts(arena, field->schema, (const char *)object + field->offset, inner);
            if (json_object_object_length(inner) == 0) {
                json_object_object_del(json, field->name);
            }
        } else if (field->type == UX_FIELD_LIST) {
            const size_t count = ux_list_count(field, object);
            json_object *items = count != 0 ? ux_json_add_array(json, field->name) : NULL;
            for (size_t item = 0; item < count; item++) {
                add_facts(arena, field->schema, ux_list_item(field, object, item),
                          ux_json_append_object(items));
            }
        } else if (!ux_field_is_default(arena, field, object)) {
            json_object_object_add(json, field->name, value_to_json(arena, field, object));
        }
    }
}

static void add_observation(const ux_observation_t *observed, json_object *json)
{
    ux_json_add_string(json, "ucx", observed->version);
    json_object *settings = ux_json_add_object(json, "settings");
    for (size_t i = 0; i < observed->assignment_count; i++) {
        ux_json_add_string(settings, observed->assignments[i].name, observed->assignments[i].value);
    }
    json_object_object_add(json, "uct", ux_uct_to_json(&observed->uct));
}

json_object *ux_machine_to_json(const ux_machine_t *machine)
{
    ux_arena_t scratch = {0};
    json_object *json = json_object_new_object();
    ux_json_add_number(json, "version", UX_MACHINE_FILE_VERSION);
    add_facts(&scratch, &ux_machine_schema, machine, json);
    if (machine->observed != NULL) {
        add_observation(machine->observed, ux_json_add_object(json, "observed"));
    }
    ux_arena_free(&scratch);
    return json;
}

/* Closes the stream. Returns 0 or an errno value. */
static int write_stream(const ux_machine_t *machine, FILE *stream)
{
    if (stream == NULL) {
        return errno;
    }
    ux_json_print(stream, ux_machine_to_json(machine));
    const bool written =
        fflush(stream) == 0 && !ferror(stream) && (fsync(fileno(stream)) == 0 || errno == EINVAL);
    const int failure = written ? 0 : errno;
    return fclose(stream) != 0 && written ? errno : failure;
}

static int replace_file(const ux_machine_t *machine, const char *path, mode_t mode)
{
    char *temporary;
    if (asprintf(&temporary, "%s.XXXXXX", path) < 0) {
        return ENOMEM;
    }
    const int fd = mkstemp(temporary);
    int failure = fd < 0 ? errno : 0;
    if (fd >= 0) {
        fchmod(fd, mode);
        failure = write_stream(machine, fdopen(fd, "w"));
        if (failure != 0 || rename(temporary, path) != 0) {
            failure = failure != 0 ? failure : errno;
            unlink(temporary);
        }
    }
    free(temporary);
    return failure;
}

ux_status_t ux_machine_write(const ux_machine_t *machine, const char *path, ux_error_t *error)
{
    const mode_t mask = umask(0);
    umask(mask);
    struct stat old = {.st_mode = S_IFREG | (0666 & ~mask)};
    stat(path, &old);

    /* A link is followed, and a device or pipe is written to, rather than replaced. */
    char *target = realpath(path, NULL);
    const int failure = S_ISREG(old.st_mode)
                            ? replace_file(machine, target ? target : path, old.st_mode & 0777)
                            : write_stream(machine, fopen(path, "we"));
    free(target);
    return failure == 0
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT, "cannot write %s: %s", path, strerror(failure));
}
