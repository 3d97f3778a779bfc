#include "tools/formats/settings/words.h"

#include "tools/formats/settings/clues.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t"
#define WORD_ENDS BLANKS "\n;&|()<>"

/* The word that is being built. Without a command, nothing splits it. */
typedef struct builder {
    ux_lexer_t *lexer;
    ux_shell_command_t *command;
    char *text;
    size_t length;
    bool started;
    unsigned line;
} builder_t;

static void read_word(builder_t *word, const char *ends);

static void advance(ux_lexer_t *lexer, size_t count)
{
    for (; count > 0 && *lexer->at != '\0'; count--) {
        lexer->line += *lexer->at++ == '\n';
        lexer->moved = true;
    }
}

static void add_text(builder_t *word, const char *text, size_t length)
{
    word->started = true;
    for (size_t i = 0; i < length; i++) {
        *UX_APPEND(word->lexer->source->arena, word->text, word->length) = text[i];
    }
}

static void copy(builder_t *word, size_t length)
{
    add_text(word, word->lexer->at, length);
    advance(word->lexer, length);
}

static const char *take_text(builder_t *word)
{
    add_text(word, "", 1);
    const char *text = word->text;
    *word = (builder_t){word->lexer, word->command, .line = word->lexer->line};
    return text;
}

static void finish_word(builder_t *word)
{
    if (word->started) {
        ux_shell_command_t *command = word->command;
        const unsigned line = word->line;
        const char *text = take_text(word);
        *UX_APPEND(word->lexer->source->arena, command->words, command->count) =
            (ux_word_t){text, line};
    }
}

/* One character, or all of an expression that is already known to be unknown. */
static size_t unit_length(const char *text)
{
    const size_t length = *text == *UX_UNKNOWN_START ? strcspn(text, UX_UNKNOWN_END) : 0;
    return length + (text[length] != '\0');
}

static void add_expansion(builder_t *word, const char *value, bool quoted)
{
    if (!ux_source_spend(word->lexer->source, word->line, strlen(value) + 1)) {
        return;
    }
    const bool in_assignment =
        word->length > 0 && memchr(word->text, '=', UX_MIN(word->length, 256));
    const bool splits = !quoted && word->command != NULL && !in_assignment;
    for (; *value != '\0'; value += unit_length(value)) {
        if (splits && isspace((unsigned char)*value)) {
            finish_word(word);
        } else {
            add_text(word, value, unit_length(value));
        }
    }
}

/* The length up to and including the bracket that closes the one at the start, else all. */
static size_t bracketed_length(const char *text, char closer)
{
    size_t length = 1;
    for (size_t depth = 1; depth > 0 && text[length] != '\0'; length++) {
        if (text[length] == '\\' && text[length + 1] != '\0') {
            length++;
        } else if (text[length] == closer) {
            depth--;
        } else if (text[length] == *text) {
            depth++;
        }
    }
    return length;
}

/* Of an array, $NAME is only the first item. */
static const char *scalar_value(ux_source_t *source, const char *name)
{
    const char *value = ux_source_lookup(source, name);
    const bool is_array = value != NULL && strchr(value, ' ') != NULL &&
                          ux_source_lookup(source, ux_format(source->arena, "%s[]", name)) != NULL;
    return is_array ? ux_source_unknown(source, "an array", 9) : value;
}

/* What is inside ${...}, or NULL if it cannot be known. An unknown name counts as unset. */
static const char *expand_braces(ux_source_t *source, const char *inside, unsigned line)
{
    const size_t length = strspn(inside, UX_NAME_CHARACTERS);
    const char *name = ux_strndup(source->arena, inside, length);
    const char *operation = inside + length;
    const char *value = (*operation == '[' ? ux_source_lookup : scalar_value)(source, name);
    if (*operation == '\0' || strcmp(operation, "[@]") == 0 || strcmp(operation, "[*]") == 0) {
        return value;
    }
    const bool empty_is_unset = *operation == ':';
    const bool is_set = value != NULL && !(empty_is_unset && *value == '\0');
    operation += empty_is_unset;
    if (*operation == '+') {
        return is_set ? ux_expand_value(source, operation + 1, line) : "";
    }
    if (*operation != '-' && *operation != '=') {
        return *operation == '?' ? value : NULL;
    }
    if (!is_set) {
        value = ux_expand_value(source, operation + 1, line);
    }
    if (!is_set && *operation == '=') {
        ux_source_define(source, name, value, line);
    }
    return value;
}

/* Its output is unknown, but it may be the launcher: RESULT=$(mpirun -x UCX_TLS=rc ./app). */
static void read_substitution(const ux_lexer_t *lexer, size_t opener, size_t length)
{
    if (length > opener + 1 && lexer->at[opener] != '(') {
        ux_source_t *source = lexer->source;
        const char *inside = ux_strndup(source->arena, lexer->at + opener, length - opener - 1);
        const unsigned doubt = source->doubt;
        if (strchr(inside, '$') || strstr(inside, "UCX_") || ux_names_launcher(inside)) {
            ux_read_subshell(source, inside, lexer->line);
        }
        source->doubt = doubt;
    }
}

/* As in "A=1 B=$A", whose words are all expanded here before the first takes effect. */
static bool uses_own_assignment(const builder_t *word, const char *expression, size_t length)
{
    bool uses = false;
    for (size_t i = 0; word->command != NULL && i < UX_MIN(word->command->count, 64); i++) {
        const char *earlier = word->command->words[i].text;
        const size_t name = ux_assigned_name_length(earlier);
        const char *start = expression + 1 + (expression[1] == '{');
        if (name == 0) {
            return false;
        }
        uses |= length > name && strspn(start, UX_NAME_CHARACTERS) == name &&
                strncmp(start, earlier, name) == 0;
    }
    return uses && word->length > 0 && memchr(word->text, '=', word->length) != NULL;
}

/* At a '$' or a backquote. */
static void read_expansion(builder_t *word, bool quoted)
{
    ux_lexer_t *lexer = word->lexer;
    ux_source_t *source = lexer->source;
    const char *start = lexer->at, *value = NULL;
    size_t length = 1 + strspn(start + 1, UX_NAME_CHARACTERS);
    if (*start == '`') {
        length = bracketed_length(start, '`');
        read_substitution(lexer, 1, length);
    } else if (start[1] == '(') {
        length = 1 + bracketed_length(start + 1, ')');
        read_substitution(lexer, 2, length);
    } else if (start[1] == '{') {
        length = 1 + bracketed_length(start + 1, '}');
        if (start[length - 1] == '}') {
            const char *inside = ux_strndup(source->arena, start + 2, length - 3);
            value = expand_braces(source, inside, lexer->line);
            quoted &= strstr(inside, "[@]") == NULL;
        }
    } else if (length > 1) {
        value = scalar_value(source, ux_strndup(source->arena, start + 1, length - 1));
    } else if (start[1] != '\0' && strchr("@*#?!$", start[1]) != NULL) {
        length = 2;
    } else {
        value = "$";
    }
    value = uses_own_assignment(word, start, length) ? NULL : value;
    advance(lexer, length);
    add_expansion(word, value != NULL ? value : ux_source_unknown(source, start, length), quoted);
}

static void read_escape(builder_t *word, const char *escapable)
{
    ux_lexer_t *lexer = word->lexer;
    const char next = lexer->at[1];
    if (next == '\n') {
        advance(lexer, 2);
        return;
    }
    if (next != '\0' && (escapable == NULL || strchr(escapable, next) != NULL)) {
        advance(lexer, 1);
    }
    copy(word, unit_length(lexer->at));
}

/* A quote that nothing closes is an apostrophe in prose, and must not swallow later lines. */
static void read_quoted(builder_t *word)
{
    ux_lexer_t *lexer = word->lexer;
    const char quote = *lexer->at;
    if (strchr(lexer->at + 1, quote) == NULL) {
        const char *unknown = ux_source_unknown(lexer->source, "a quote that is never closed", 99);
        add_expansion(word, unknown, true);
        advance(lexer, 1);
        return;
    }
    word->started = true;
    advance(lexer, 1);
    while (*lexer->at != '\0' && *lexer->at != quote) {
        if (quote == '"' && *lexer->at == '\\') {
            read_escape(word, "$`\"\\");
        } else if (quote == '"' && (*lexer->at == '$' || *lexer->at == '`')) {
            read_expansion(word, true);
        } else {
            copy(word, unit_length(lexer->at));
        }
    }
    advance(lexer, 1);
}

/* NAME=(a b c) is kept as "a b c", and is known only as a whole. */
static void read_array(builder_t *word)
{
    ux_lexer_t *lexer = word->lexer;
    const int name = (int)UX_MIN(word->length, 256) - 1;
    if (name > 0) {
        ux_source_define(lexer->source, ux_format(lexer->source->arena, "%.*s[]", name, word->text),
                         "", word->line);
    }
    for (advance(lexer, 1); *lexer->at != '\0' && *lexer->at != ')';) {
        if (isspace((unsigned char)*lexer->at)) {
            add_text(word, " ", 1);
            advance(lexer, 1);
        } else if (*lexer->at == '#') {
            advance(lexer, strcspn(lexer->at, "\n"));
        } else {
            read_word(word, BLANKS "\n\v\f\r)");
        }
    }
    advance(lexer, 1);
}

/* "{a,b}", which a shell makes several words of. */
static bool expands_braces(const char *text)
{
    const size_t length = 1 + strcspn(text + 1, "{}\"'" WORD_ENDS);
    return text[length] == '}' && memchr(text, ',', length) != NULL;
}

static void read_word(builder_t *word, const char *ends)
{
    ux_lexer_t *lexer = word->lexer;
    while (strchr(ends, *lexer->at) == NULL) {
        const char *at = lexer->at;
        if (*at == '\\') {
            read_escape(word, NULL);
        } else if (*at == '\'' || *at == '"') {
            read_quoted(word);
        } else if (*at == '$' && (at[1] == '\'' || at[1] == '"')) {
            const bool escapes = at[1] == '\'' && at[2 + strcspn(at + 2, "\\'")] == '\\';
            add_expansion(word, escapes ? ux_source_unknown(lexer->source, "$'...'", 9) : "", true);
            advance(lexer, 1);
        } else if (*at == '$' || *at == '`') {
            read_expansion(word, false);
        } else if (*at == '{' && word->command != NULL && word->length > 0 && expands_braces(at)) {
            add_expansion(word, ux_source_unknown(lexer->source, "braces", 9), true);
            advance(lexer, 1);
        } else {
            copy(word, unit_length(at));
        }
    }
}

const char *ux_expand_value(ux_source_t *source, const char *text, unsigned line)
{
    ux_lexer_t lexer = {source, text, .line = line};
    builder_t word = {.lexer = &lexer, .line = line};
    if (ux_source_spend(source, line, strlen(text)) && ux_source_descend(source, line)) {
        read_word(&word, "");
        source->depth--;
    }
    return take_text(&word);
}

static void read_redirection(ux_lexer_t *lexer, ux_shell_command_t *command)
{
    const char *sign = lexer->at;
    const size_t length = strspn(sign, "<>&");
    const bool is_here = length == 2 && strncmp(sign, "<<", 2) == 0;
    advance(lexer, length + (is_here && sign[length] == '-'));
    advance(lexer, strspn(lexer->at, BLANKS));
    builder_t target = {.lexer = lexer, .line = lexer->line};
    read_word(&target, WORD_ENDS);
    const char *text = take_text(&target);
    /* In arithmetic, "<< 2" is a shift. */
    if (is_here && (isalpha((unsigned char)*text) || *text == '_')) {
        command->here_end = text;
    } else if (sign[length - 1] == '>') {
        command->output = text;
    }
}

static bool starts_line(const ux_lexer_t *lexer)
{
    return !lexer->moved || lexer->at[-1] == '\n';
}

bool ux_next_command(ux_lexer_t *lexer, ux_shell_command_t *command)
{
    *command = (ux_shell_command_t){0};
    if (*lexer->at == '\0' || lexer->source->status != UX_OK) {
        return false;
    }
    for (;;) {
        advance(lexer, strspn(lexer->at, BLANKS));
        const char *at = lexer->at;
        if (*at == '\\' && at[1 + strspn(at + 1, BLANKS)] == '\n') {
            advance(lexer, strcspn(at, "\n") + 1);
        } else if (*at == '#') {
            const size_t length = strcspn(at, "\n");
            command->comment =
                (ux_word_t){ux_strndup(lexer->source->arena, at, length), lexer->line};
            advance(lexer, length);
        } else if (*at == '>' && at[1] == ' ' && starts_line(lexer)) {
            advance(lexer, strspn(at, "> ")); /* a shell's second prompt, or a quotation */
        } else if (*at == '<' || *at == '>' || (*at == '&' && at[1] == '>')) {
            read_redirection(lexer, command);
        } else if (strchr(WORD_ENDS, *at) != NULL) {
            command->guards_next = (*at == '&' || *at == '|') && at[1] == *at;
            command->pipes = *at == '|' && !command->guards_next;
            command->on_failure = *at == '|' && command->guards_next;
            command->detaches = *at == '&' && !command->guards_next;
            command->ends_line = *at == '\n';
            command->opens = *at == '(';
            command->closes = *at == ')';
            advance(lexer, 1 + command->guards_next);
            return true;
        } else {
            builder_t word = {lexer, command, .line = lexer->line};
            read_word(&word, WORD_ENDS);
            if (*lexer->at == '(' && lexer->at[-1] == '=') {
                read_array(&word);
            }
            finish_word(&word);
        }
    }
}

const char *ux_take_here_document(ux_lexer_t *lexer, const char *end)
{
    const char *start = lexer->at;
    const size_t length = strlen(end);
    while (*lexer->at != '\0') {
        const char *line = lexer->at, *text = line + strspn(line, BLANKS);
        advance(lexer, strcspn(line, "\n") + 1);
        if (strncmp(text, end, length) == 0 && strchr("\n", text[length]) != NULL) {
            return ux_strndup(lexer->source->arena, start, (size_t)(line - start));
        }
    }
    return start;
}
