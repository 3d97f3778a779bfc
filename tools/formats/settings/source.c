#include "tools/formats/settings/source.h"

#include "tools/formats/settings/clues.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_NOTES = 100
};

typedef struct ux_source_variable {
    const char *name;
    const char *value;
    unsigned doubt;
} variable_t;

static const char *place(const ux_source_t *source, unsigned line)
{
    return ux_format(source->arena, "%s:%u", source->name, line);
}

void ux_source_fail(ux_source_t *source, unsigned line, const char *format, ...)
{
    if (source->status != UX_OK) {
        return;
    }
    va_list args;
    va_start(args, format);
    const char *message = ux_vformat(source->arena, format, args);
    va_end(args);
    source->status = ux_fail(source->error, UX_BAD_INPUT, "%s: %s", place(source, line), message);
}

ux_settings_note_t *ux_source_note(ux_source_t *source, const char *name, unsigned line,
                                   const char *format, ...)
{
    if (++source->notes > MAX_NOTES) {
        return &source->unsaid;
    }
    va_list args;
    va_start(args, format);
    const char *message = ux_vformat(source->arena, format, args);
    va_end(args);
    ux_gathered_t *gathered = source->gathered;
    ux_gather_note(source->arena, gathered, name, place(source, line), "%s%s", message,
                   source->notes == MAX_NOTES ? " (further warnings are left out)" : "");
    const ux_settings_note_t *last = &gathered->notes[gathered->note_count - 1];
    gathered->note_count -=
        gathered->note_count > 1 && strcmp(last[-1].message, last->message) == 0;
    ux_settings_note_t *note = &gathered->notes[gathered->note_count - 1];
    note->doubt = place(source, line);
    if (source->notes == MAX_NOTES) {
        /* Nothing can settle the doubts that are left out. */
        note->name = NULL;
        return &source->unsaid;
    }
    return note;
}

void ux_source_note_file(ux_source_t *source, unsigned line, const char *what, const char *path)
{
    ux_source_note(source, NULL, line,
                   "%s is not read; if it has settings, pass it with --settings too", what)
        ->awaits = path != NULL ? basename(path) : NULL;
}

bool ux_source_spend(ux_source_t *source, unsigned line, size_t bytes)
{
    source->work += bytes;
    if (source->work > UX_SOURCE_MAX_WORK) {
        ux_source_fail(source, line, "expands to more than the limit of %d MiB",
                       UX_SOURCE_MAX_WORK >> 20);
    }
    return source->status == UX_OK;
}

bool ux_source_descend(ux_source_t *source, unsigned line)
{
    if (source->depth >= UX_SOURCE_MAX_DEPTH) {
        ux_source_fail(source, line, "nested deeper than the limit of %d", UX_SOURCE_MAX_DEPTH);
    }
    source->depth += source->status == UX_OK;
    return source->status == UX_OK;
}

char *ux_source_shown(ux_source_t *source, const char *text)
{
    char *shown = ux_strdup(source->arena, text), *kept = shown;
    for (; *text != '\0'; text++) {
        if (*text != *UX_UNKNOWN_START && *text != *UX_UNKNOWN_END) {
            *kept++ = *text;
        }
    }
    *kept = '\0';
    return shown;
}

const char *ux_source_unknown(ux_source_t *source, const char *expression, size_t length)
{
    const char *start = ux_format(source->arena, "%.*s", (int)UX_MIN(length, 200), expression);
    return ux_format(source->arena, UX_UNKNOWN_START "%s" UX_UNKNOWN_END,
                     ux_source_shown(source, start));
}

static variable_t *find_variable(const ux_source_t *source, const char *name)
{
    for (size_t i = 0; i < source->variable_count; i++) {
        if (*source->variables[i].name == *name && strcmp(source->variables[i].name, name) == 0) {
            return &source->variables[i];
        }
    }
    return NULL;
}

static const ux_assignment_t *find_item(const ux_source_t *source, size_t from, size_t to,
                                        const char *name)
{
    while (to-- > from) {
        if (strcmp(source->gathered->items[to].name, name) == 0) {
            return &source->gathered->items[to];
        }
    }
    return NULL;
}

const char *ux_source_lookup(ux_source_t *source, const char *name)
{
    const variable_t *variable = find_variable(source, name);
    if (variable != NULL) {
        source->doubt = source->doubt != 0 ? source->doubt : variable->doubt;
        return variable->value;
    }
    const ux_assignment_t *inherited = find_item(source, 0, source->first_item, name);
    return inherited != NULL ? inherited->value : NULL;
}

void ux_source_define(ux_source_t *source, const char *name, const char *value, unsigned line)
{
    variable_t *variable = find_variable(source, name);
    if (variable == NULL && source->variable_count >= UX_SOURCE_MAX_NAMES) {
        ux_source_fail(source, line, "more variables than the limit of %d", UX_SOURCE_MAX_NAMES);
        return;
    }
    if (variable == NULL) {
        variable = UX_APPEND(source->arena, source->variables, source->variable_count);
    } else {
        *UX_APPEND(source->arena, source->replaced, source->replaced_count) = *variable;
    }
    *variable = (variable_t){name, value, source->doubt};
}

static void withdraw(ux_source_t *source, const char *name)
{
    ux_gathered_t *gathered = source->gathered;
    size_t inherited = 0, shared = 0;
    for (size_t i = 0; i < gathered->count; i++) {
        const bool goes = strcmp(gathered->items[i].name, name) == 0;
        inherited += goes && i < source->first_item;
        shared += goes && i < source->first_own;
    }
    source->first_item -= inherited;
    source->first_own -= shared;
    ux_gathered_drop(gathered, name);
    ux_strings_add(source->arena, &gathered->removed, name);
}

/* Apptainer passes APPTAINERENV_NAME into its container as NAME. */
static const char *name_inside_container(const char *name)
{
    static const char *const prefixes[] = {"APPTAINERENV_", "SINGULARITYENV_"};
    for (size_t i = 0; i < UX_COUNT(prefixes); i++) {
        if (ux_starts_with(name, prefixes[i])) {
            return name + strlen(prefixes[i]);
        }
    }
    return name;
}

static void add_setting(ux_source_t *source, const char *name, const char *value, unsigned line)
{
    ux_gathered_t *gathered = source->gathered;
    const ux_assignment_t *earlier =
        find_item(source, UX_MAX(source->first_item, source->first_own), gathered->count, name);
    if (earlier != NULL && strcmp(earlier->value, value) == 0) {
        /* It is not given twice, but the later line is the one that counts. */
        ux_assignment_t *same = &gathered->items[earlier - gathered->items];
        same->place = source->unordered ? same->place : place(source, line);
        return;
    }
    if (earlier != NULL && source->unordered) {
        ux_source_note(source, name, line,
                       "%s is '%.200s' here, and '%.200s' at %s; the first is used", name, value,
                       earlier->value, earlier->place);
    } else if (strlen(value) > UX_SOURCE_MAX_VALUE) {
        ux_source_fail(source, line, "the value of %.80s is longer than the limit of %d KiB", name,
                       UX_SOURCE_MAX_VALUE >> 10);
    } else if (gathered->count - source->first_item >= UX_SOURCE_MAX_NAMES) {
        ux_source_fail(source, line, "more settings than the limit of %d", UX_SOURCE_MAX_NAMES);
    } else {
        if (earlier != NULL && source->doubt != 0) {
            /* Two branches do not give it twice. Their notes say that it depends on a condition. */
            const size_t at = (size_t)(earlier - gathered->items);
            memmove(gathered->items + at, earlier + 1, (--gathered->count - at) * sizeof(*earlier));
        }
        *UX_APPEND(source->arena, gathered->items, gathered->count) =
            (ux_assignment_t){name, value, UX_ORIGIN_SETTINGS_FILE, place(source, line)};
    }
}

bool ux_source_mention(ux_source_t *source, const char *name, size_t length)
{
    const size_t known = source->mentioned.count;
    const char *inner = name_inside_container(name);
    return ux_index_add(source->arena, &source->mentioned, inner,
                        length - (size_t)(inner - name)) == known;
}

void ux_source_pass(ux_source_t *source, const char *name, const char *value, unsigned line)
{
    name = name_inside_container(name);
    ux_clues_of_variable(source, name, value, line);
    if (!ux_is_setting_name(name, strlen(name))) {
        return;
    }
    ux_source_mention(source, name, strlen(name));
    const char *unknown = value != NULL ? strpbrk(value, UX_UNKNOWN_START UX_UNKNOWN_END) : NULL;
    if (unknown != NULL) {
        ux_source_note(source, name, line,
                       "%s is left out: its value depends on %.*s, which cannot be resolved; give "
                       "%s=VALUE as an argument",
                       name, (int)strcspn(unknown + 1, UX_UNKNOWN_END), unknown + 1, name);
    }
    if (unknown == NULL && source->doubt == line) {
        ux_source_note(source, name, line,
                       "%s depends on a condition that is not evaluated; every branch, loop and "
                       "function is read once, and the last value is used",
                       name);
    } else if (unknown == NULL && source->doubt != 0) {
        ux_source_note(source, name, line,
                       "%s depends on line %u, which is read as if it ran once and in its place",
                       name, source->doubt);
    }
    if (value == NULL || (unknown != NULL && !source->unordered)) {
        withdraw(source, name);
    } else if (unknown == NULL) {
        add_setting(source, name, value, line);
    }
}

void ux_source_set(ux_source_t *source, const char *name, const char *value, unsigned line)
{
    ux_source_define(source, name, value, line);
    ux_source_pass(source, name, value, line);
}

/* Appended one by one, so that the list can grow again. */
static void copy_settings(ux_arena_t *arena, const ux_gathered_t *from, ux_gathered_t *to)
{
    to->items = NULL;
    to->count = 0;
    to->removed.count = from->removed.count;
    for (size_t i = 0; i < from->count; i++) {
        *UX_APPEND(arena, to->items, to->count) = from->items[i];
    }
}

const ux_source_state_t *ux_source_save(ux_source_t *source, unsigned line)
{
    ux_source_state_t *state = UX_NEW(source->arena, ux_source_state_t);
    *state = (ux_source_state_t){source->first_item, source->first_own, source->variable_count,
                                 source->replaced_count, .role = source->role};
    ux_source_spend(source, line,
                    sizeof(*state) + source->gathered->count * sizeof(ux_assignment_t));
    copy_settings(source->arena, source->gathered, &state->gathered);
    return state;
}

void ux_source_restore(ux_source_t *source, const ux_source_state_t *state)
{
    const size_t removed = source->gathered->removed.count;
    copy_settings(source->arena, &state->gathered, source->gathered);
    source->gathered->removed.count = UX_MIN(removed, state->gathered.removed.count);
    source->first_item = state->first_item;
    source->first_own = state->first_own;
    source->role = state->role;
    while (source->replaced_count > state->replaced_count) {
        const variable_t *old = &source->replaced[--source->replaced_count];
        variable_t *variable = find_variable(source, old->name);
        if (variable != NULL) {
            *variable = *old;
        }
    }
    source->variable_count = UX_MIN(source->variable_count, state->variable_count);
}

bool ux_source_has_changed(const ux_source_t *source, const ux_source_state_t *state)
{
    const ux_gathered_t *now = source->gathered, *then = &state->gathered;
    bool changed = now->count != then->count || now->removed.count != then->removed.count;
    for (size_t i = 0; i < now->count && !changed; i++) {
        changed = now->items[i].place != then->items[i].place;
    }
    return changed;
}

const char *ux_source_changes(ux_source_t *source, const ux_source_state_t *state)
{
    const ux_gathered_t *now = source->gathered, *then = &state->gathered;
    const size_t count = now->count + then->count;
    ux_strings_t names = {0};
    for (size_t i = 0; i < count && names.count < 16 && ux_source_spend(source, 1, count / 16);
         i++) {
        const char *name = (i < now->count ? &now->items[i] : &then->items[i - now->count])->name;
        const char *own = ux_assigned(now->items, now->count, name);
        const char *old = ux_assigned(then->items, then->count, name);
        if (own == NULL || old == NULL || strcmp(own, old) != 0) {
            ux_strings_add_once(source->arena, &names, name);
        }
    }
    return names.count > 0 ? ux_strings_join(source->arena, &names, ", ") : NULL;
}

size_t ux_assigned_name_length(const char *word)
{
    const size_t length = strspn(word, UX_NAME_CHARACTERS);
    return word[length] == '=' && !isdigit((unsigned char)*word) ? length : 0;
}
