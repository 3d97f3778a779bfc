/* systemd's units and their drop-in files, and what `systemctl cat` and `systemctl show` print. */
#include "tools/formats/settings/words.h"

/* systemd has its own "%i", and in Environment= no "$NAME". */
static const char *expand_specifiers(ux_source_t *source, const char *value)
{
    char *plain = ux_strdup(source->arena, value), *kept = plain;
    for (const char *at = value; *at != '\0'; at++) {
        if (*at == '%' && at[1] != '\0' && *++at != '%') {
            return ux_source_unknown(source, at - 1, strlen("%i"));
        }
        *kept++ = *at;
    }
    *kept = '\0';
    return plain;
}

/* Splits at spaces outside quotes, in place. NULL after the last word. */
static char *take_word(char **rest_p)
{
    char *word = *rest_p + strspn(*rest_p, " \t"), *kept = word, *at = word;
    for (char quote = '\0'; *at != '\0' && (quote != '\0' || (*at != ' ' && *at != '\t')); at++) {
        if (*at == quote || (quote == '\0' && (*at == '"' || *at == '\''))) {
            quote = quote == '\0' ? *at : '\0';
        } else {
            at += *at == '\\' && at[1] != '\0';
            *kept++ = *at;
        }
    }
    *rest_p = at + (*at != '\0');
    *kept = '\0';
    return at > word ? word : NULL;
}

/* An empty list takes back all that came before it. */
static void read_environment(ux_source_t *source, char *list, unsigned line)
{
    if (*list == '\0') {
        source->gathered->count = source->first_item;
    }
    for (char *word; source->status == UX_OK && (word = take_word(&list)) != NULL;) {
        const size_t name = ux_assigned_name_length(word);
        if (name > 0) {
            word[name] = '\0';
            ux_source_set(source, word, expand_specifiers(source, word + name + 1), line);
        }
    }
}

typedef struct directive {
    const char *key;
    char *value;
    unsigned line;
} directive_t;

/* Joins continued lines, and drops the comments between them. */
static directive_t *split_directives(ux_arena_t *arena, const char *text, size_t *count_p)
{
    directive_t *directives = NULL;
    char *rest = ux_strdup(arena, text), *end = NULL; /* of a value that is continued */
    *count_p = 0;
    for (unsigned number = 1; rest != NULL; number++) {
        char *line = strsep(&rest, "\n");
        line += strspn(line, " \t");
        char *equals = strchr(line, '=');
        if (*line == '#' || *line == ';' || (end == NULL && equals == NULL)) {
            continue;
        }
        const size_t length = strlen(line);
        const bool continues = length > 0 && line[length - 1] == '\\';
        if (end != NULL) {
            line = memmove(end, line, length + 1);
        } else {
            *UX_APPEND(arena, directives, *count_p) =
                (directive_t){ux_strndup(arena, line, strcspn(line, " \t=")),
                              equals + 1 + strspn(equals + 1, " \t"), number};
        }
        end = continues ? line + length : NULL;
        if (continues) {
            end[-1] = ' ';
        }
    }
    return directives;
}

void ux_read_unit(ux_source_t *source, const char *text)
{
    /* In the order in which they take effect, wherever they stand. */
    enum {
        SET,
        FILES,
        UNSET,
        START,
        KEY_COUNT
    };
    static const char *const keys[] = {"Environment", "EnvironmentFile", "UnsetEnvironment",
                                       "ExecStart"};
    size_t count;
    directive_t *directives = split_directives(source->arena, text, &count);
    for (size_t key = 0; key < KEY_COUNT; key++) {
        for (size_t i = 0; i < count && source->status == UX_OK; i++) {
            directive_t *directive = &directives[i];
            if (strcmp(directive->key, keys[key]) != 0) {
                continue;
            }
            if (key == SET) {
                read_environment(source, directive->value, directive->line);
            } else if (key == FILES) {
                ux_source_note_file(source, directive->line, "the EnvironmentFile",
                                    directive->value + (*directive->value == '-'));
            } else if (key == START) {
                ux_read_script(source, directive->value, directive->line);
            }
            for (const char *name; key == UNSET && (name = take_word(&directive->value)) != NULL;) {
                ux_source_set(source, name, NULL, directive->line);
            }
        }
    }
}
