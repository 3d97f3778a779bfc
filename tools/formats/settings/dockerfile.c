/* Dockerfiles: the environment of the last stage, and the command that it runs. */
#include "tools/formats/settings/sides.h"

#include <string.h>

typedef struct instruction {
    const char *keyword;
    const char *arguments; /* with continued lines joined by an escaped newline */
    unsigned line;
} instruction_t;

typedef struct dockerfile {
    ux_source_t *source;
    instruction_t *instructions;
    size_t count;
} dockerfile_t;

static bool is(const instruction_t *instruction, const char *keyword)
{
    return strcasecmp(instruction->keyword, keyword) == 0;
}

/* Comments and empty lines may stand inside a continued instruction. */
static void split_instructions(dockerfile_t *file, const char *text)
{
    ux_arena_t *arena = file->source->arena;
    char *out = ux_alloc(arena, 2, strlen(text) + 2);
    bool continued = false;
    for (unsigned line = 1; *text != '\0'; line++) {
        const char *start = text + strspn(text, " \t"), *end = strchrnul(text, '\n');
        const char *whole = text;
        text = end + (*end != '\0');
        while (end > start && strchr(" \t", end[-1]) != NULL) {
            end--;
        }
        if (start == end || *start == '#') {
            out = stpcpy(out, continued ? "\\\n" : "");
            continue;
        }
        if (!continued) {
            const size_t length = strcspn(start, " \t\n");
            *UX_APPEND(arena, file->instructions, file->count) =
                (instruction_t){ux_strndup(arena, start, length), ++out, line};
            whole = UX_MIN(start + length + strspn(start + length, " \t"), end);
        }
        continued = end[-1] == '\\';
        out = stpcpy(mempcpy(out, whole, (size_t)(end - whole)), continued ? "\n" : "");
    }
}

static ux_shell_command_t words_of(ux_source_t *source, const instruction_t *instruction)
{
    ux_shell_command_t command;
    ux_next_command(&(ux_lexer_t){source, instruction->arguments, .line = instruction->line},
                    &command);
    return command;
}

static void read_variables(ux_source_t *source, const instruction_t *instruction)
{
    const char *text = instruction->arguments;
    const size_t length = strspn(text, UX_NAME_CHARACTERS);
    if (is(instruction, "ENV") && length > 0 && strchr(" \t", text[length]) != NULL) {
        const char *value = text + length + strspn(text + length, " \t");
        ux_source_set(source, ux_strndup(source->arena, text, length),
                      ux_expand_value(source, value, instruction->line), instruction->line);
        return;
    }
    const ux_shell_command_t command = words_of(source, instruction);
    for (size_t i = 0; i < command.count; i++) {
        const ux_word_t *word = &command.words[i];
        const size_t name = ux_assigned_name_length(word->text);
        if (name > 0) {
            /* An ARG is gone when the image runs. */
            (is(instruction, "ENV") ? ux_source_set : ux_source_define)(
                source, ux_strndup(source->arena, word->text, name), word->text + name + 1,
                word->line);
        }
    }
}

/* Either a shell command or a JSON list of words. */
static void read_start_command(ux_source_t *source, const instruction_t *instruction)
{
    const char *text = instruction->arguments;
    char *joined = ux_strdup(source->arena, text);
    for (char *at = joined; (at = strstr(at, "\\\n")) != NULL;) {
        at = mempcpy(at, "  ", 2);
    }
    const ux_yaml_t *list;
    ux_error_t error;
    if (*text != '[' || ux_yaml_parse(source->arena, source->name, joined, strlen(joined), &list,
                                      &error) != UX_OK) {
        ux_read_script(source, text, instruction->line);
        return;
    }
    ux_word_t *words = UX_NEW_ARRAY(source->arena, ux_word_t, list->count);
    for (size_t i = 0; i < list->count; i++) {
        words[i] = (ux_word_t){list->items[i].text, instruction->line};
    }
    ux_read_command(source, words, list->count);
}

/* Only what a RUN writes to a file outlives it. */
static void read_build_step(ux_source_t *source, const instruction_t *instruction)
{
    ux_lexer_t lexer = {source, instruction->arguments, .line = instruction->line};
    const char *start = lexer.at;
    unsigned line = lexer.line;
    for (ux_shell_command_t command; ux_next_command(&lexer, &command); start = lexer.at) {
        if (command.output != NULL && command.count > 0 &&
            strcmp(command.words->text, "echo") == 0) {
            ux_read_script(source, ux_strndup(source->arena, start, (size_t)(lexer.at - start)),
                           line);
        } else if (command.count > 1 && strcmp(command.words->text, "export") == 0 &&
                   ux_is_assignment(command.words[1].text)) {
            ux_source_note(
                source, NULL, line,
                "what RUN exports is gone when the image runs, so it is left out; use ENV")
                ->doubt = NULL;
        }
        line = lexer.line;
    }
}

/* Marks the instructions of the last stage, of those that it builds on, and before any stage. */
static const bool *choose_stages(const dockerfile_t *file)
{
    bool *wanted = UX_NEW_ARRAY(file->source->arena, bool, file->count);
    const char *base = NULL;
    size_t end = file->count;
    for (size_t i = file->count; i-- > 0;) {
        if (!is(&file->instructions[i], "FROM")) {
            continue;
        }
        const ux_shell_command_t from = words_of(file->source, &file->instructions[i]);
        const bool named =
            from.count >= 3 && strcasecmp(from.words[from.count - 2].text, "as") == 0;
        if (base == NULL || (named && strcasecmp(from.words[from.count - 1].text, base) == 0)) {
            memset(wanted + i, true, end - i);
            base = from.count > 0 ? from.words[from.count - (named ? 3 : 1)].text : "";
        }
        end = i;
    }
    return memset(wanted, true, end);
}

void ux_read_dockerfile(ux_source_t *source, const char *text)
{
    dockerfile_t file = {.source = source};
    split_instructions(&file, text);
    const bool *wanted = choose_stages(&file);
    const instruction_t *starts[2] = {NULL}; /* the last ENTRYPOINT, and the last CMD */
    for (size_t i = 0; i < file.count && source->status == UX_OK; i++) {
        const instruction_t *instruction = &file.instructions[i];
        if (!wanted[i]) {
            continue;
        }
        if (is(instruction, "ENV") || is(instruction, "ARG")) {
            read_variables(source, instruction);
        } else if (is(instruction, "CMD") || is(instruction, "ENTRYPOINT")) {
            starts[is(instruction, "CMD")] = instruction;
        } else if (is(instruction, "RUN")) {
            read_build_step(source, instruction);
        }
    }
    for (size_t i = 0; i < UX_COUNT(starts); i++) {
        if (starts[i] != NULL) {
            read_start_command(source, starts[i]);
        }
    }
}
