/* From what `--machine` names to a machine. */
#include "engine/base/nearest.h"
#include "mock/machines/catalogue.h"
#include "tools/files/json_text.h"
#include "tools/machine/machines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define MAX_FILE_SIZE (16 * UX_MIB)

ux_status_t ux_machine_parse(ux_arena_t *arena, const char *name, const char *text, size_t size,
                             ux_machine_t **machine_p, ux_error_t *error)
{
    ux_text_t decoded;
    UX_TRY(ux_text_decode(arena, name, text, size, &decoded, error));
    if (decoded.text[strspn(decoded.text, " \t\n")] == '\0') {
        return ux_fail(error, UX_BAD_INPUT, "%s: it is empty", name);
    }
    json_object *json;
    UX_TRY(ux_json_parse_text(arena, name, &decoded, &json, error));
    const ux_status_t status = ux_machine_from_json(arena, name, json, machine_p, error);
    json_object_put(json);
    return status;
}

ux_status_t ux_machine_open(ux_arena_t *arena, const char *source, ux_machine_t **machine_p,
                            ux_error_t *error)
{
    if (source == NULL) {
        return ux_machine_here(arena, machine_p, error);
    }
    ux_nearest_t nearest = {.typed = source};
    for (const ux_embedded_t *entry = ux_catalogue; entry->name != NULL; entry++) {
        if (strcmp(entry->name, source) == 0) {
            return ux_machine_parse(arena, source, entry->text, entry->size, machine_p, error);
        }
        ux_nearest_offer(&nearest, entry->name);
    }
    const bool is_input = strcmp(source, "-") == 0;
    if (!is_input && strchr(source, '/') == NULL && access(source, F_OK) != 0 && errno == ENOENT) {
        return ux_fail(error, UX_BAD_INPUT, "'%.200s' is neither a file nor a built-in machine; %s",
                       source,
                       nearest.name != NULL ? ux_format(arena, "did you mean '%s'?", nearest.name)
                                            : "`ucxplain machines` lists those");
    }
    char *bytes;
    size_t size;
    UX_TRY(ux_file_read(arena, source, MAX_FILE_SIZE, &bytes, &size, error));
    return ux_machine_parse(arena, is_input ? "standard input" : source, bytes, size, machine_p,
                            error);
}

ux_status_t ux_machine_amend(ux_arena_t *arena, const ux_arguments_t *arguments, const char *side,
                             const ux_machine_t **machine_p, ux_error_t *error)
{
    const ux_strings_t changes =
        ux_argument_list(arena, arguments, ux_format(arena, "%sset", side));
    if (changes.count == 0) {
        return UX_OK;
    }
    ux_machine_t *machine = ux_copy(arena, *machine_p, sizeof(*machine));
    for (size_t i = 0; i < changes.count; i++) {
        UX_TRY(ux_machine_set(arena, machine, changes.items[i], error));
    }
    *machine_p = machine;
    return UX_OK;
}
