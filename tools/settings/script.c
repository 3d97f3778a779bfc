/* Shell scripts, launcher lines and Tcl module files: which words give a program a setting. */
#include "tools/settings/words.h"

#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct script {
    ux_source_t *source;
    unsigned branches; /* how many ifs and cases are open */
    bool guarded;      /* by the test before this command */
    bool is_tcl;
    unsigned launches;     /* commands that had settings of their own */
    bool in_launch;        /* this is one of them */
    ux_word_t *unexported; /* names */
    size_t unexported_count;
    bool exports_all;
} script_t;

static bool is_one_of(const char *word, const char *const *words)
{
    return ux_name_index(words, word) >= 0;
}

static bool is_setting(const char *name)
{
    return ux_is_setting_name(name, strlen(name));
}

static void note_branch(const script_t *script, const char *name, unsigned line)
{
    if ((script->branches > 0 || script->guarded) && is_setting(name)) {
        ux_source_note(script->source, name, line,
                       "%s depends on a condition that is not evaluated; every branch is read, and "
                       "the last value is used",
                       name);
    }
}

static void mark_exported(script_t *script, const char *name)
{
    for (size_t i = 0; i < script->unexported_count; i++) {
        if (strcmp(script->unexported[i].text, name) == 0) {
            script->unexported[i].line = 0;
        }
    }
}

static void set(script_t *script, const char *name, const char *value, unsigned line)
{
    note_branch(script, name, line);
    ux_source_set(script->source, name, value, line);
}

/* A setting of one command only. */
static void pass(script_t *script, const char *name, const char *value, unsigned line)
{
    if (!script->in_launch && is_setting(name)) {
        script->in_launch = true;
        if (++script->launches == 2) {
            ux_source_note(script->source, name, line,
                           "more than one command has settings of its own; all are taken together");
        }
    }
    note_branch(script, name, line);
    ux_source_pass(script->source, name, value, line);
}

/* Splits NAME=VALUE or NAME+=VALUE. False for any other word. */
static bool split(const script_t *script, const char *word, const char **name_p,
                  const char **value_p)
{
    ux_source_t *source = script->source;
    const size_t length = strspn(word, UX_NAME_CHARACTERS);
    const bool appends = length > 0 && strncmp(word + length, "+=", 2) == 0;
    if (!appends && ux_assigned_name_length(word) == 0) {
        return false;
    }
    *name_p = ux_strndup(source->arena, word, length);
    *value_p = word + length + 1 + appends;
    const char *before = appends ? ux_source_lookup(source, *name_p) : NULL;
    if (before != NULL && ux_source_spend(source, 0, strlen(before))) {
        /* An array keeps its items apart. */
        *value_p =
            ux_format(source->arena, "%s%s%s", before, **value_p == '-' ? " " : "", *value_p);
    }
    return true;
}

/* A name by itself hands on the variable's present value. */
static void hand_on(script_t *script, const ux_word_t *name)
{
    const char *value = ux_source_lookup(script->source, name->text);
    mark_exported(script, name->text);
    if (value != NULL && strstr(value, UX_UNKNOWN_START) == NULL) {
        ux_source_pass(script->source, name->text, value, name->line);
    } else if (value == NULL && is_setting(name->text)) {
        script->source->mentions++;
        ux_source_note(script->source, name->text, name->line,
                       "%s is handed on, but this file gives it no value", name->text);
    }
}

/* Slurm's and PBS's lists: a comma ends a value, unless quotes survive the shell to protect it. */
static void read_list(script_t *script, const ux_word_t *list, char separator)
{
    ux_source_t *source = script->source;
    const char *cut = NULL;
    for (const char *at = list->text; *at != '\0' && source->status == UX_OK;) {
        const char *end = at += strspn(at, " ");
        for (char quote = '\0'; *end != '\0' && (quote != '\0' || *end != separator); end++) {
            quote = *end == quote ? '\0' : quote == '\0' && strchr("'\"", *end) ? *end : quote;
        }
        const ux_word_t item = {ux_strndup(source->arena, at, (size_t)(end - at)), list->line};
        const char *name, *value;
        if (split(script, item.text, &name, &value)) {
            pass(script, name, ux_expand_value(source, value, item.line), item.line);
            cut = is_setting(name) ? name : NULL;
        } else if (is_setting(item.text)) {
            hand_on(script, &item);
        } else if (cut != NULL && strpbrk(item.text, "abcdefghijklmnopqrstuvwxyz") != NULL) {
            ux_source_note(source, cut, item.line,
                           "the launcher ends the value of %s at the '%c' before '%.80s'; export "
                           "the variable in the script instead",
                           cut, separator, item.text);
            cut = NULL;
        }
        at = end + (*end != '\0');
    }
}

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Whether the list has a second assignment, which tells `--env A=1,B=2` from `--env A=1,2`. */
static bool assigns_again(const char *text)
{
    for (const char *comma = text; (comma = strchr(comma, ',')) != NULL; comma++) {
        if (ux_assigned_name_length(comma + 1 + strspn(comma + 1, " ")) > 0) {
            return true;
        }
    }
    return false;
}

/* One argument of a launcher or a container runtime. `next` may be NULL. */
static void read_argument(script_t *script, const char *option, ux_word_t word,
                          const ux_word_t *next)
{
    const char *name, *value;
    const size_t option_length = strcspn(word.text, "= ");
    if (*word.text == '-' && word.text[option_length] == '=') {
        const size_t glued = starts(word.text, "-xUCX_") || starts(word.text, "-eUCX_") ? 2 : 0;
        option = ux_strndup(script->source->arena, word.text, glued ? glued : option_length);
        word.text += glued ? glued : option_length + 1;
    }
    if (strcasestr(word.text, "UCX_") == NULL) {
        return;
    }
    if (is_one_of(option, WORDS("--export", "-v")) ||
        (is_one_of(option, WORDS("--env", "-env")) && assigns_again(word.text))) {
        read_list(script, &word, ',');
    } else if (strcmp(option, "mca_base_env_list") == 0) {
        read_list(script, &word, ';');
    } else if (is_setting(word.text)) {
        if (next != NULL && is_one_of(option, WORDS("-genv", "-env", "--genv", "--setenv"))) {
            pass(script, word.text, next->text, word.line);
        } else if (is_one_of(option, WORDS("-u", "--unset"))) {
            pass(script, word.text, NULL, word.line);
        } else if (is_one_of(option, WORDS("-x", "-e", "-E", "--env"))) {
            hand_on(script, &word);
        }
    } else if (strcmp(option, "-c") != 0 && strcmp(option, "-lc") != 0 &&
               split(script, word.text, &name, &value)) {
        pass(script, name, value, word.line);
    } else if (strpbrk(word.text, " \n") != NULL) {
        ux_read_script(script->source, word.text, word.line);
    }
}

static void read_arguments(script_t *script, const ux_word_t *words, size_t count)
{
    script->in_launch = false;
    for (size_t i = 0; i < count; i++) {
        read_argument(script, i > 0 ? words[i - 1].text : "", words[i],
                      i + 1 < count ? &words[i + 1] : NULL);
    }
}

static void assign_alone(script_t *script, const char *name, const char *value, unsigned line)
{
    const bool is_new = ux_source_lookup(script->source, name) == NULL;
    if (is_new && is_setting(name) && !script->exports_all) {
        *UX_APPEND(script->source->arena, script->unexported, script->unexported_count) =
            (ux_word_t){name, line};
    }
    set(script, name, value, line);
}

/* "NAME = VALUE", as in PowerShell and Makefiles. Returns how many words it took. */
static size_t read_spaced(script_t *script, const ux_word_t *words, size_t count)
{
    if (count < 2 || !is_setting(words[0].text)) {
        return 0;
    }
    const char *sign = words[1].text + strspn(words[1].text, ":?");
    if (*sign != '=') {
        return 0;
    }
    const bool apart = sign[1] == '\0' && count > 2;
    ux_source_note(script->source, words[0].text, words[0].line,
                   "a shell does not take spaces around '='; %s is read as if it had none",
                   words[0].text);
    set(script, words[0].text, apart ? words[2].text : sign + 1, words[0].line);
    return 2 + apart;
}

static void read_exports(script_t *script, const ux_word_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *name, *value;
        const size_t spaced = read_spaced(script, words + i, count - i);
        if (spaced > 0) {
            i += spaced - 1;
        } else if (split(script, words[i].text, &name, &value)) {
            mark_exported(script, name);
            set(script, name, value, words[i].line);
        } else {
            hand_on(script, &words[i]);
        }
    }
}

/* "setenv NAME VALUE" of csh and Tcl, and "set [-gx] NAME VALUE" of Tcl and fish. */
static void read_pair(script_t *script, const ux_word_t *words, size_t count, bool exported)
{
    for (; count > 0 && *words->text == '-'; words++, count--) {
        script->exports_all |= strpbrk(words->text, "ao") != NULL;
        exported |= strchr(words->text, 'x') != NULL;
    }
    if (count == 0 || strchr(words->text, '=') != NULL) {
        read_exports(script, words, count);
        return;
    }
    const size_t position = 1 + (count > 2 && strcmp(words[1].text, "=") == 0);
    const char *value = position < count ? words[position].text : "";
    const size_t length = strlen(value);
    if (*value == '{' && value[length - 1] == '}') {
        value = ux_strndup(script->source->arena, value + 1, length - 2);
    } else if (script->is_tcl && (*value == '[' || *value == '{')) {
        value = ux_source_unknown(script->source, value, length);
    }
    if (exported) {
        set(script, words->text, value, words->line);
    } else {
        ux_source_define(script->source, words->text, value, words->line);
    }
}

/* Whether what is written to the file later becomes a program's settings. */
static bool is_start_up_file(const char *path)
{
    static const char *const parts[] = {"rc", "profile", "env", ".conf", ".sh"};
    for (size_t i = 0; path != NULL && i < UX_COUNT(parts); i++) {
        if (strcasestr(path, parts[i]) != NULL) {
            return true;
        }
    }
    return false;
}

static bool only_shows(const char *program)
{
    return is_one_of(program, WORDS("echo", "printf", "cat", "grep", "egrep", "sed", "awk", ":",
                                    "[", "[[", "test", "puts", "module-whatis", "logger", "make",
                                    "cmake", "./configure"));
}

static void read_program(script_t *script, const ux_shell_command_t *command, size_t first)
{
    ux_source_t *source = script->source;
    const char *program = command->words[first].text;
    const ux_word_t *words = command->words + first + 1;
    const size_t count = command->count - first - 1;
    if (is_one_of(program, WORDS("export", "declare", "typeset", "local", "readonly"))) {
        read_exports(script, words, count);
    } else if (is_one_of(program, WORDS("setenv", "pushenv", "set"))) {
        read_pair(script, words, count, strcmp(program, "set") != 0);
    } else if (is_one_of(program, WORDS("unset", "unsetenv"))) {
        for (size_t i = 0; i < count; i++) {
            mark_exported(script, words[i].text);
            set(script, words[i].text, NULL, words[i].line);
        }
    } else if (count > 0 && is_one_of(program, WORDS("for", "foreach", "read"))) {
        const ux_word_t *name = *program == 'f' ? words : &words[count - 1];
        const char *use = ux_format(source->arena, "$%s", name->text);
        ux_source_set(source, name->text, ux_source_unknown(source, use, strlen(use)), name->line);
    } else if (count > 0 && is_one_of(program, WORDS("source", "."))) {
        ux_source_note(source, NULL, words->line,
                       "the file that is sourced here is not read; if it has settings, pass it "
                       "with --settings too");
    } else if (!only_shows(program)) {
        read_arguments(script, command->words, command->count);
    } else if (is_start_up_file(command->output) && is_one_of(program, WORDS("echo", "printf"))) {
        for (size_t i = 0; i < count; i++) {
            ux_read_script(source, words[i].text, words[i].line);
        }
    }
}

/* Drops the prompt and the keywords before a command, and keeps count of open branches. */
static void skip_keywords(script_t *script, ux_shell_command_t *command)
{
    for (; command->count > 0; command->words++, command->count--) {
        const char *word = command->words->text;
        if (is_one_of(word, WORDS("if", "case"))) {
            script->branches++;
        } else if (is_one_of(word, WORDS("fi", "esac", "endif")) ||
                   (script->is_tcl && command->count == 1 && strcmp(word, "}") == 0)) {
            script->branches -= script->branches > 0;
        } else if (!is_one_of(word, WORDS("then", "else", "elif", "do", "while", "until", "{", "!",
                                          "$", "%"))) {
            return;
        }
    }
}

static void read_command(script_t *script, ux_shell_command_t *command)
{
    const char *name, *value;
    size_t assignments = 0;
    while (assignments < command->count &&
           split(script, command->words[assignments].text, &name, &value)) {
        assignments++;
    }
    if (assignments == command->count) {
        for (size_t i = 0; i < assignments; i++) {
            split(script, command->words[i].text, &name, &value);
            assign_alone(script, name, value, command->words[i].line);
        }
    } else if (read_spaced(script, command->words, command->count) == 0) {
        read_program(script, command, assignments);
    }
}

/* Batch systems read their options from comments. */
static void read_directive(ux_source_t *source, const ux_word_t *comment)
{
    static const char *const marks[] = {"#SBATCH ", "#PBS ", "#BSUB ", "#$ -"};
    for (size_t i = 0; comment->text != NULL && i < UX_COUNT(marks); i++) {
        if (starts(comment->text, marks[i])) {
            ux_read_script(source, comment->text + 1, comment->line);
        }
    }
}

static void note_unexported(const script_t *script)
{
    for (size_t i = 0; i < script->unexported_count; i++) {
        const ux_word_t *name = &script->unexported[i];
        if (name->line != 0) {
            ux_source_note(
                script->source, name->text, name->line,
                "%s is never exported, so UCX would not see it; it is read as if it were",
                name->text);
        }
    }
}

static void read_commands(script_t *script, ux_lexer_t *lexer)
{
    const char *here_end = NULL;
    bool here_is_script = false;
    for (ux_shell_command_t command; ux_next_command(lexer, &command);) {
        skip_keywords(script, &command);
        const char *program = command.count > 0 ? command.words->text : "";
        read_command(script, &command);
        read_directive(script->source, &command.comment);
        script->guarded = command.guards_next &&
                          (script->guarded || is_one_of(program, WORDS("[", "[[", "test")));
        if (command.here_end != NULL) {
            here_end = command.here_end;
            here_is_script = !only_shows(program) || is_start_up_file(command.output);
        }
        if (here_end != NULL && command.ends_line) {
            const unsigned line = lexer->line;
            const char *document = ux_take_here_document(lexer, here_end);
            ux_read_script(script->source, here_is_script ? document : "", line);
            here_end = NULL;
        }
    }
}

void ux_read_script(ux_source_t *source, const char *text, unsigned line)
{
    if (!ux_source_spend(source, line, strlen(text)) || !ux_source_descend(source, line)) {
        return;
    }
    script_t script = {.source = source, .is_tcl = starts(text, "#%Module")};
    read_commands(&script, &(ux_lexer_t){source, text, line});
    if (starts(text, "#!")) {
        note_unexported(&script);
    }
    source->depth--;
}

void ux_read_command(ux_source_t *source, const ux_strings_t *words, unsigned line)
{
    ux_word_t *placed = UX_NEW_ARRAY(source->arena, ux_word_t, words->count);
    for (size_t i = 0; i < words->count; i++) {
        placed[i] = (ux_word_t){words->items[i], line};
    }
    read_arguments(&(script_t){.source = source}, placed, words->count);
}
