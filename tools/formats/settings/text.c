#include "tools/formats/settings/text.h"

#include "tools/formats/files/claim.h"
#include "tools/formats/files/text_file.h"
#include "tools/formats/settings/format.h"
#include "tools/formats/settings/paste.h"
#include "tools/formats/settings/sides.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* The items of all its sections say what it can set; which of them apply is decided later. */
static void read_conf(ux_source_t *source, const char *text)
{
    ux_gathered_t *gathered = source->gathered;
    const size_t note_count = gathered->note_count;
    ux_gather_conf(source->arena, source->name, text, UX_ORIGIN_SETTINGS_FILE, NULL, gathered);
    for (size_t i = source->first_item; i < gathered->count; i++) {
        ux_source_mention(source, gathered->items[i].name, strlen(gathered->items[i].name));
    }
    gathered->note_count = note_count;
    gathered->conf_text = text;
    gathered->conf_name = source->name;
}

static void read_format(ux_source_t *source, ux_settings_format_t format, const char *text)
{
    static void (*const readers[])(ux_source_t *, const char *) = {
        [UX_FORMAT_LOG] = ux_read_settings_log, [UX_FORMAT_DOCKERFILE] = ux_read_dockerfile,
        [UX_FORMAT_PROGRAM] = ux_read_program,  [UX_FORMAT_MANIFEST] = ux_read_manifest,
        [UX_FORMAT_ENV] = ux_read_env_file,     [UX_FORMAT_UNIT] = ux_read_unit,
        [UX_FORMAT_TOML] = ux_read_toml,        [UX_FORMAT_DEFINITION] = ux_read_definition,
    };
    if (format == UX_FORMAT_SCRIPT) {
        ux_read_script(source, text, 1);
    } else if (format == UX_FORMAT_CONF) {
        read_conf(source, text);
    } else {
        readers[format](source, text);
    }
}

void ux_read_fragment(ux_source_t *source, const char *text, unsigned line)
{
    const ux_settings_format_t format = ux_settings_format(source->arena, "", text);
    if (format == UX_FORMAT_SCRIPT || format == UX_FORMAT_CONF) {
        ux_read_script(source, text, line);
    } else if (ux_source_spend(source, line, line + strlen(text)) &&
               ux_source_descend(source, line)) {
        /* Empty lines put it in its place. */
        const size_t before = UX_MAX(line, 1) - 1;
        char *placed = ux_alloc(source->arena, before + strlen(text) + 1, 1);
        memset(placed, '\n', before);
        memcpy(placed + before, text, strlen(text) + 1);
        const bool unordered = source->unordered;
        read_format(source, format, placed);
        source->unordered = unordered;
        source->depth--;
    }
}

static void read_text(ux_source_t *source, ux_text_t *text)
{
    const bool is_paste = !ux_settings_format_is_declared(source->name, text->text);
    if (is_paste) {
        ux_drop_margin(text);
    }
    const char *fenced = is_paste ? ux_strdup(source->arena, text->text) : "";
    if (ux_text_unpaste(text)) {
        ux_gather_note(source->arena, source->gathered, NULL, source->name,
                       "its no-break spaces are read as plain ones here, but a shell or UCX would "
                       "keep them in names and values");
    }
    ux_settings_format_t format = ux_settings_format(source->arena, source->name, text->text);
    source->role.kind = "notes with blocks of code";
    source->role.dialect = UX_DIALECT_SHELL;
    if (format != UX_FORMAT_LOG && format != UX_FORMAT_CONF &&
        ux_read_fenced_blocks(source, fenced)) {
        ux_sides_settle(source, 0, true);
    } else {
        /* A block of Markdown that has no setting says nothing of the text around it. */
        const bool has_block = ux_starts_with(fenced, "```") || strstr(fenced, "\n```") != NULL;
        format = has_block && format == UX_FORMAT_MANIFEST ? UX_FORMAT_SCRIPT : format;
        source->role.kind = ux_settings_format_words(format, text->text);
        source->role.dialect = ux_settings_dialect(format);
        source->gathered->is_image =
            format == UX_FORMAT_DOCKERFILE || format == UX_FORMAT_DEFINITION;
        read_format(source, format, text->text);
    }
    /* The other readers say themselves what they skip. */
    if (format == UX_FORMAT_SCRIPT || format == UX_FORMAT_PROGRAM || format == UX_FORMAT_MANIFEST ||
        format == UX_FORMAT_TOML || format == UX_FORMAT_DEFINITION) {
        ux_note_unread_settings(source, text->text);
    }
}

static ux_status_t refuse_size(const char *name, ux_error_t *error)
{
    return ux_fail(error, UX_BAD_INPUT,
                   "%s: larger than the limit of %d MiB, and not a log with UCX's line of settings",
                   name, UX_SOURCE_MAX_SIZE >> 20);
}

static bool has_facts(const ux_gathered_t *file)
{
    const ux_clue_t *clues = file->role->clues;
    return clues[UX_TOPIC_CONTAINER].value || clues[UX_TOPIC_CALLER].value ||
           clues[UX_TOPIC_ALLOCATION].value || clues[UX_TOPIC_VISIBLE].value;
}

static ux_status_t gather(ux_arena_t *arena, const char *name, const char *text, size_t size,
                          const ux_gathered_t *unedited, ux_gathered_t *gathered, ux_error_t *error)
{
    ux_text_t decoded = {.text = ux_strdup(arena, "")};
    if (size > UX_SOURCE_MAX_SIZE) {
        return refuse_size(name, error);
    }
    ux_source_t source = {
        .arena = arena,
        .name = name,
        .gathered = gathered,
        .unedited = unedited,
        .first_item = gathered->count,
        .role = {.file = name, .kind = "a process's environment", .text = "", .line = 1},
        .error = error,
    };
    if (!ux_read_environ(&source, text, size)) {
        UX_TRY(ux_text_decode(arena, name, text, size, &decoded, error));
        source.role.text = ux_strdup(arena, decoded.text);
        read_text(&source, &decoded);
    }
    ux_sides_choose(&source);
    UX_TRY(source.status);
    if (gathered->count > UX_SOURCE_MAX_NAMES) {
        return ux_fail(error, UX_BAD_INPUT, "%s: more settings than the limit of %d", name,
                       UX_SOURCE_MAX_NAMES);
    }
    if (source.mentioned.count == 0 && !has_facts(gathered)) {
        ux_gather_note(arena, gathered, NULL, name, "no UCX setting was found%s",
                       strstr(decoded.text, " UCX  ") != NULL
                           ? "; UCX logs them under UCX_LOG_LEVEL=info"
                           : "");
    } else if (decoded.had_carriage_returns && strncmp(decoded.text, "#!", 2) == 0) {
        ux_gather_note(arena, gathered, NULL, name,
                       "a shell would keep the Windows line endings in each value, which UCX then "
                       "refuses; they are ignored here");
    }
    return UX_OK;
}

ux_status_t ux_gather_text(ux_arena_t *arena, const char *name, const char *text, size_t size,
                           ux_gathered_t *gathered, ux_error_t *error)
{
    return gather(arena, name, text, size, NULL, gathered, error);
}

ux_status_t ux_gather_edited(ux_arena_t *arena, const ux_gathered_t *unedited, const char *text,
                             ux_gathered_t *gathered, ux_error_t *error)
{
    return gather(arena, unedited->role->file, text, strlen(text), unedited, gathered, error);
}

ux_settings_kind_t ux_settings_kind(ux_arena_t *arena, const char *name, const char *bytes,
                                    size_t size)
{
    ux_gathered_t file = {0};
    ux_error_t error;
    ux_text_t text;
    if (ux_gather_text(arena, name, bytes, size, &file, &error) != UX_OK) {
        /* Its reader has an error to report, which is worth more than "unknown". */
        const bool is_ours =
            size <= UX_SOURCE_MAX_SIZE &&
            ux_text_decode(arena, name, bytes, size, &text, &error) == UX_OK &&
            (strstr(text.text, "UCX_") != NULL || strstr(text.text, "containers:") != NULL);
        return (ux_settings_kind_t){
            .words = is_ours ? ux_settings_format_words(ux_settings_format(arena, name, text.text),
                                                        text.text)
                             : NULL};
    }
    const ux_job_role_t *role = file.role;
    bool says_something = file.count > 0 || file.peer != NULL || has_facts(&file);
    /* A setting that could not be resolved counts too, but not one that prose merely names. */
    for (size_t i = 0; i < file.note_count; i++) {
        says_something |= strstr(file.notes[i].message, "its value depends on") != NULL;
    }
    says_something |= role->is_process && ux_starts_with(role->text, "#!");
    if (!says_something || (role->dialect == UX_DIALECT_SHELL && ux_is_source_code(role->text))) {
        return (ux_settings_kind_t){0};
    }
    return (ux_settings_kind_t){role->kind, role->is_process, file.peer != NULL,
                                role->clues[UX_TOPIC_STAGE].value, file.is_image};
}

/* A log may be of any size. Of a large one, only the first line of settings is read. */
static ux_status_t gather_large_log(ux_arena_t *arena, const char *path, ux_gathered_t *gathered,
                                    ux_error_t *error)
{
    UX_TRY(ux_file_claim(path, UX_FILE_INPUT, error));
    char *line = ux_alloc_uninit(arena, UX_SOURCE_MAX_VALUE);
    FILE *stream = fopen(path, "re");
    if (stream == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    }
    bool found = false;
    while (!found && fgets(line, UX_SOURCE_MAX_VALUE, stream) != NULL) {
        found = strstr(line, UX_LOG_SETTINGS_MARK) != NULL;
    }
    fclose(stream);
    return found ? ux_gather_text(arena, path, line, strlen(line), gathered, error)
                 : refuse_size(path, error);
}

ux_status_t ux_gather_file(ux_arena_t *arena, const char *path, ux_gathered_t *gathered,
                           ux_error_t *error)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size > UX_SOURCE_MAX_SIZE) {
        return gather_large_log(arena, path, gathered, error);
    }
    char *bytes;
    size_t size;
    UX_TRY(ux_file_read(arena, path, UX_SOURCE_MAX_SIZE, &bytes, &size, error));
    return ux_gather_text(arena, strcmp(path, "-") == 0 ? "standard input" : path, bytes, size,
                          gathered, error);
}
