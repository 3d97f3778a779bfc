/* Settings from words and from the environment. */
#include "policies/settings/gather.h"

#include "policies/variables/variables.h"

#include <string.h>

bool ux_is_setting_name(const char *name, size_t length)
{
    if (strspn(name, UX_NAME_CHARACTERS) < length) {
        return false;
    }
    for (size_t i = 0; i + strlen("UCX_") < length; i++) {
        if ((i == 0 || name[i - 1] == '_') && strncasecmp(name + i, "UCX_", strlen("UCX_")) == 0) {
            return true;
        }
    }
    return false;
}

bool ux_is_assignment(const char *word)
{
    const size_t length = strcspn(word, "=");
    return word[length] == '=' && ux_is_setting_name(word, length);
}

void ux_gather_word(ux_arena_t *arena, const char *word, ux_origin_t origin,
                    ux_gathered_t *gathered)
{
    char *value = ux_strdup(arena, word);
    const char *name = strsep(&value, "=");
    *UX_APPEND(arena, gathered->items, gathered->count) =
        (ux_assignment_t){.name = name, .value = value != NULL ? value : "", .origin = origin};
}

/* Others' variables, such as HPCX_UCX_DIR and OMPI_MCA_pml_ucx_tls, only look like prefixed
 * settings. */
static bool is_for_ucx(const char *entry)
{
    const char *marker = memmem(entry, strcspn(entry, "="), "_UCX_", strlen("_UCX_"));
    const char *stem = marker != NULL ? marker + strlen("_UCX_") : NULL;
    return strncasecmp(entry, "UCX_", strlen("UCX_")) == 0 ||
           (stem != NULL && ux_spelling_first(ux_variables(), stem, strcspn(stem, "=")) != NULL);
}

void ux_gather_environment(ux_arena_t *arena, char *const *environment, ux_gathered_t *gathered)
{
    for (; *environment != NULL; environment++) {
        if (ux_is_assignment(*environment) && is_for_ucx(*environment)) {
            ux_gather_word(arena, *environment, UX_ORIGIN_ENVIRONMENT, gathered);
        }
    }
}

void ux_gather_note(ux_arena_t *arena, ux_gathered_t *gathered, const char *name, const char *place,
                    const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = ux_vformat(arena, format, args);
    va_end(args);
    *UX_APPEND(arena, gathered->notes, gathered->note_count) = (ux_settings_note_t){
        .name = ux_strdup_or_null(arena, name),
        .message = ux_format(arena, "%s: %s", place, message),
    };
}

void ux_gathered_drop(ux_gathered_t *gathered, const char *name)
{
    size_t kept = 0;
    for (size_t i = 0; i < gathered->count; i++) {
        if (strcmp(gathered->items[i].name, name) != 0) {
            gathered->items[kept++] = gathered->items[i];
        }
    }
    gathered->count = kept;
}

const char *ux_assigned(const ux_assignment_t *assignments, size_t count, const char *name)
{
    const ux_assignment_t *winner = NULL;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(assignments[i].name, name) == 0 &&
            (winner == NULL || assignments[i].origin >= winner->origin)) {
            winner = &assignments[i];
        }
    }
    return winner != NULL ? winner->value : NULL;
}

bool ux_only_prints(const char *name)
{
    return strstr(name, "UCX_LOG_") != NULL || strstr(name, "UCX_PROTO_INFO") != NULL;
}
