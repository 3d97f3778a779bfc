/* The statements of shell scripts and Tcl module files. */
#include "tools/formats/settings/shell.h"

static void assign_alone(ux_shell_t *shell, const char *name, const char *value, unsigned line)
{
    const ux_gathered_t *now = shell->source->gathered;
    if (ux_is_setting(name) && !shell->exports_all &&
        ux_assigned(now->items, now->count, name) == NULL) {
        *UX_APPEND(shell->source->arena, shell->unexported, shell->unexported_count) =
            (ux_word_t){name, line};
    }
    ux_shell_set(shell, name, value, line);
}

/* "NAME = VALUE", as in PowerShell and Makefiles. Returns how many words it took. */
static size_t read_spaced(ux_shell_t *shell, const ux_word_t *words, size_t count)
{
    if (count < 2 || !ux_is_setting(words[0].text)) {
        return 0;
    }
    const char *sign = words[1].text + strspn(words[1].text, ":?");
    if (*sign != '=') {
        return 0;
    }
    const bool apart = sign[1] == '\0' && count > 2;
    ux_source_note(shell->source, words[0].text, words[0].line,
                   "a shell does not take spaces around '='; %s is read as if it had none",
                   words[0].text);
    ux_shell_set(shell, words[0].text, apart ? words[2].text : sign + 1, words[0].line);
    return 2 + apart;
}

static void read_exports(ux_shell_t *shell, const ux_word_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *name, *value;
        const size_t spaced = read_spaced(shell, words + i, count - i);
        if (spaced > 0) {
            i += spaced - 1;
        } else if (ux_shell_split(shell, words[i].text, &name, &value)) {
            ux_shell_mark_exported(shell, name);
            ux_shell_set(shell, name, value, words[i].line);
            if (strcmp(name, "OMPI_MCA_mca_base_env_list") == 0) {
                ux_read_launcher_list(shell, &(ux_word_t){value, words[i].line}, ';');
            }
        } else {
            ux_shell_hand_on(shell, &words[i]);
        }
    }
}

/* What each word names has a value that only running the script would tell. */
static void give_up_on(ux_shell_t *shell, const ux_word_t *words, size_t count, const char *what)
{
    for (size_t i = 0; i < count; i++) {
        const size_t length = strspn(words[i].text, UX_NAME_CHARACTERS);
        const char *name = ux_strndup(shell->source->arena, words[i].text, length);
        if (length > 0) {
            ux_shell_set(shell, name, ux_source_unknown(shell->source, what, strlen(what)),
                         words[i].line);
        }
    }
}

/* `export`, `declare` and their like. Only -x is understood, and what changes no value. */
static void read_declaration(ux_shell_t *shell, const char *program, const ux_word_t *words,
                             size_t count)
{
    bool exports = strcmp(program, "export") == 0;
    for (; count > 0 && strchr("-+", *words->text) != NULL && *words->text != '\0';
         words++, count--) {
        const char *letters = words->text + 1;
        if (*words->text == '+' || letters[strspn(letters, "xrgapf-")] != '\0') {
            const char *what = ux_format(shell->source->arena, "%s %s", program, words->text);
            give_up_on(shell, words + 1, count - 1, what);
            ux_source_note(shell->source, NULL, words->line, "'%.80s %.80s' is not understood",
                           what, count > 1 ? ux_source_shown(shell->source, words[1].text) : "");
            return;
        }
        exports |= strchr(letters, 'x') != NULL;
    }
    for (size_t i = 0; i < count && !exports; i++) {
        const char *name, *value;
        if (ux_shell_split(shell, words[i].text, &name, &value)) {
            assign_alone(shell, name, value, words[i].line);
        }
    }
    read_exports(shell, words, exports ? count : 0);
}

/* "setenv NAME VALUE" of csh and Tcl, and "set [-gx] NAME VALUE" of Tcl and fish. */
static void read_pair(ux_shell_t *shell, const ux_word_t *words, size_t count, bool exported)
{
    for (; count > 0 && (*words->text == '-' || *words->text == '+'); words++, count--) {
        if (strchr(words->text, 'a') != NULL ||
            (count > 1 && strcmp(words[1].text, "allexport") == 0)) {
            shell->exports_all =
                *words->text == '-' && shell->source->doubt == 0 && shell->group_count == 0;
        }
        exported |= strchr(words->text, 'x') != NULL;
    }
    if (count == 0 || strchr(words->text, '=') != NULL) {
        read_exports(shell, words, count);
        return;
    }
    const size_t position = 1 + (count > 2 && strcmp(words[1].text, "=") == 0);
    const char *value = position < count ? words[position].text : "";
    const size_t length = strlen(value);
    if (*value == '{' && value[length - 1] == '}') {
        value = ux_strndup(shell->source->arena, value + 1, length - 2);
    } else if (shell->is_tcl && (*value == '[' || *value == '{')) {
        value = ux_source_unknown(shell->source, value, length);
    }
    if (exported) {
        ux_shell_set(shell, words->text, value, words->line);
    } else {
        ux_source_define(shell->source, words->text, value, words->line);
    }
}

/* Whether what is written to the file later becomes a program's settings. */
static bool is_start_up_file(const char *path)
{
    static const char *const parts[] = {"rc",     "profile", "env",  ".conf", ".sh",
                                        ".slurm", ".sbatch", ".pbs", ".yaml"};
    for (size_t i = 0; path != NULL && i < UX_COUNT(parts); i++) {
        if (strcasestr(path, parts[i]) != NULL) {
            return true;
        }
    }
    return false;
}

static bool only_shows(const char *program)
{
    return ux_is_one_of(program, UX_WORDS("echo", "printf", "cat", "grep", "egrep", "sed", "awk",
                                          ":", "[", "[[", "test", "puts", "module-whatis", "logger",
                                          "make", "cmake", "./configure"));
}

/* "UCX_TLS:", as `kubectl describe` lists it. */
static bool is_label(const char *word)
{
    const size_t length = strspn(word, UX_NAME_CHARACTERS);
    return strcmp(word + length, ":") == 0 && ux_is_setting_name(word, length);
}

/* Each is said once. */
static void note_unexported(ux_shell_t *shell)
{
    for (size_t i = 0; i < shell->unexported_count; i++) {
        const ux_word_t *name = &shell->unexported[i];
        if (name->line != 0) {
            ux_source_note(
                shell->source, name->text, name->line,
                "%s is never exported, so UCX would not see it; it is read as if it were",
                name->text);
        }
    }
    shell->unexported_count = 0;
    shell->unexported = NULL;
}

static void read_program(ux_shell_t *shell, const ux_shell_command_t *command, size_t first)
{
    ux_source_t *source = shell->source;
    const char *program = command->words[first].text;
    const ux_word_t *words = command->words + first + 1;
    const size_t count = command->count - first - 1;
    if (ux_is_one_of(program, UX_WORDS("export", "declare", "typeset", "local", "readonly"))) {
        read_declaration(shell, program, words, count);
    } else if (strcmp(program, "eval") == 0 && count > 0) {
        ux_strings_t parts = {0};
        for (size_t i = 0; i < count; i++) {
            ux_strings_add(source->arena, &parts, words[i].text);
        }
        ux_reach_change(shell, "", words->line);
        ux_read_script(source, ux_strings_join(source->arena, &parts, " "), words->line);
    } else if (ux_is_one_of(program, UX_WORDS("read", "mapfile", "let")) ||
               (count > 1 && strcmp(program, "printf") == 0 && strcmp(words->text, "-v") == 0)) {
        give_up_on(shell, words, *program == 'p' ? 2 : count, program);
    } else if (ux_is_one_of(program, UX_WORDS("setenv", "pushenv", "set", "%env"))) {
        read_pair(shell, words, count, strcmp(program, "set") != 0);
    } else if (ux_is_one_of(program, UX_WORDS("unset", "unsetenv"))) {
        for (size_t i = 0; i < count && strcmp(words->text, "-f") != 0; i++) {
            ux_shell_mark_exported(shell, words[i].text);
            ux_shell_set(shell, words[i].text, NULL, words[i].line);
        }
    } else if (count > 0 && ux_is_one_of(program, UX_WORDS("for", "foreach"))) {
        give_up_on(shell, words, 1, ux_format(source->arena, "$%s", words->text));
    } else if (count > 0 && ux_is_one_of(program, UX_WORDS("source", "."))) {
        ux_source_note_file(source, words->line, "the file that is sourced here", words->text);
    } else if (count == 1 && is_label(program)) {
        ux_shell_set(shell, ux_strndup(source->arena, program, strlen(program) - 1), words->text,
                     words->line);
    } else if (ux_is_one_of(program, UX_WORDS("append-path", "prepend-path", "remove-path"))) {
        for (size_t i = 0; i < count; i++) {
            ux_source_pass(source, words[i].text,
                           ux_source_unknown(source, program, strlen(program)), words[i].line);
        }
    } else if (!only_shows(program)) {
        ux_reach_program(shell, words - 1, count + 1);
        ux_read_arguments(shell, command->words, command->count, command->output);
    } else if (is_start_up_file(command->output) &&
               ux_is_one_of(program, UX_WORDS("echo", "printf"))) {
        for (size_t i = 0; i < count; i++) {
            ux_read_script(source, words[i].text, words[i].line);
        }
    }
}

static void open_function(ux_shell_t *shell)
{
    shell->function_braces =
        shell->function_braces > 0 ? shell->function_braces : shell->braces + 1;
}

/* Drops the prompt and the keywords before a command, and keeps count of what they open. */
static void skip_keywords(ux_shell_t *shell, ux_shell_command_t *command, const char *rest)
{
    for (; command->count > 0; command->words++, command->count--) {
        const char *word = command->words->text;
        if (ux_is_one_of(word, UX_WORDS("if", "case", "do"))) {
            shell->branches++;
        } else if (ux_is_one_of(word, UX_WORDS("fi", "esac", "endif", "done")) ||
                   (shell->is_tcl && command->count == 1 && strcmp(word, "}") == 0)) {
            shell->branches -= shell->branches > 0;
        } else if (strcmp(word, "{") == 0) {
            shell->braces++;
            ux_reach_open(shell, '}');
            if ((shell->guarded || shell->piped) && shell->guarded_braces == 0) {
                shell->guarded_braces = shell->braces;
            }
        } else if (strcmp(word, "}") == 0) {
            ux_reach_close(shell, '}', command->pipes || command->detaches, rest);
            shell->function_braces *= shell->braces > shell->function_braces;
            shell->guarded_braces *= shell->braces > shell->guarded_braces;
            shell->braces -= shell->braces > 0;
        } else if (strcmp(word, "function") == 0 && command->count > 1) {
            open_function(shell);
            command->words++;
            command->count--;
        } else if (strcmp(word, "command") == 0 && command->count > 1 &&
                   *command->words[1].text != '-') {
            continue;
        } else if (!ux_is_one_of(word, UX_WORDS("then", "else", "elif", "while", "until", "!", "$",
                                                "%", "builtin", "time"))) {
            return;
        }
    }
}

static void read_command(ux_shell_t *shell, ux_shell_command_t *command)
{
    const char *name, *value;
    size_t assignments = 0;
    while (assignments < command->count &&
           ux_shell_split(shell, command->words[assignments].text, &name, &value)) {
        assignments++;
    }
    if (assignments == command->count) {
        for (size_t i = 0; i < assignments; i++) {
            ux_shell_split(shell, command->words[i].text, &name, &value);
            assign_alone(shell, name, value, command->words[i].line);
        }
    } else if (read_spaced(shell, command->words, command->count) == 0) {
        read_program(shell, command, assignments);
    }
}

/* Batch systems read their options from comments. */
static void read_directive(ux_source_t *source, const ux_word_t *comment)
{
    static const char *const marks[] = {"#SBATCH ", "#PBS ", "#BSUB ", "#$ -"};
    for (size_t i = 0; comment->text != NULL && i < UX_COUNT(marks); i++) {
        if (ux_starts_with(comment->text, marks[i])) {
            ux_read_script(source, comment->text + 1, comment->line);
        }
    }
}

/* As in "server | tee log &". */
static bool ends_in_background(const char *rest)
{
    size_t length = strnlen(rest, 512);
    const char *end = memchr(rest, '\n', length);
    for (length = end != NULL ? (size_t)(end - rest) : length;
         length > 0 && rest[length - 1] == ' ';) {
        length--;
    }
    return length > 1 && rest[length - 1] == '&' && rest[length - 2] != '&';
}

/* Reads one command, with what is known of whether and where it runs. */
static void read_in_context(ux_shell_t *shell, ux_shell_command_t *command, const char *rest)
{
    ux_source_t *source = shell->source;
    const bool in_function = source->in_function, in_background = source->in_background;
    const char *program = command->count > 0 ? command->words->text : "";
    const bool assigns = ux_is_one_of(program, UX_WORDS("export", "unset", "declare")) ||
                         (command->count > 0 &&
                          ux_assigned_name_length(command->words[command->count - 1].text) > 0 &&
                          ux_assigned_name_length(program) > 0);
    const bool is_apart = assigns && (command->pipes || command->detaches || shell->piped);
    if (command->opens && command->count == 1 && rest[strspn(rest, " ")] == ')') {
        open_function(shell);
        return;
    }
    if (command->count > 0 && (shell->branches + shell->function_braces + shell->guarded_braces ||
                               shell->guarded || is_apart)) {
        source->doubt = command->words->line;
    }
    source->in_function |= shell->function_braces > 0;
    source->in_background |= command->detaches || (command->pipes && ends_in_background(rest));
    read_command(shell, command);
    source->in_function = in_function;
    source->in_background = in_background;
    const bool succeeds = assigns || ux_is_chore(program) ||
                          ux_is_one_of(program, UX_WORDS("source", ".", "set", "echo"));
    shell->guarded = (command->guards_next &&
                      (shell->guarded || command->on_failure || !succeeds ||
                       ux_is_one_of(program, UX_WORDS("which", "type", "command", "ls")))) ||
                     (shell->guarded && command->count == 0 && command->ends_line);
    shell->piped = command->pipes;
}

static void read_commands(ux_shell_t *shell, ux_lexer_t *lexer)
{
    const char *here_end = NULL;
    bool here_is_script = false, here_is_run = false;
    size_t found_count = shell->source->found_count;
    const unsigned doubt = shell->source->doubt;
    for (ux_shell_command_t command; ux_next_command(lexer, &command);
         shell->source->doubt = doubt) {
        skip_keywords(shell, &command, lexer->at);
        const char *program = command.count > 0 ? command.words->text : "";
        read_in_context(shell, &command, lexer->at);
        if (shell->source->found_count > found_count) {
            note_unexported(shell);
            found_count = shell->source->found_count;
        }
        /* Nothing after it runs. */
        if (strcmp(program, "exit") == 0 && shell->is_run && shell->source->doubt == 0 &&
            shell->group_count == 0 && shell->branches == 0) {
            return;
        }
        if (command.opens) {
            ux_reach_open(shell, ')');
        } else if (command.closes) {
            ux_reach_close(shell, ')', true, lexer->at);
        }
        read_directive(shell->source, &command.comment);
        if (command.here_end != NULL) {
            here_end = command.here_end;
            here_is_run = ux_is_one_of(program, UX_WORDS("bash", "sh", "ssh"));
            here_is_script =
                !only_shows(program) || is_start_up_file(command.output) || command.pipes;
        }
        if (here_end != NULL && command.ends_line) {
            const unsigned line = lexer->line;
            const char *document = ux_take_here_document(lexer, here_end);
            (here_is_run ? ux_read_subshell
                         : ux_read_fragment)(shell->source, here_is_script ? document : "", line);
            here_end = NULL;
        }
    }
}

void ux_read_script(ux_source_t *source, const char *text, unsigned line)
{
    if (!ux_source_spend(source, line, strlen(text)) || !ux_source_descend(source, line)) {
        return;
    }
    ux_shell_t shell = {.source = source, .is_tcl = ux_starts_with(text, "#%Module")};
    shell.is_run = ux_starts_with(text, "#!") || ux_starts_with(text, "#SBATCH");
    read_commands(&shell, &(ux_lexer_t){source, text, .line = line});
    if (shell.is_run) {
        note_unexported(&shell);
        ux_reach_end(&shell);
    }
    source->depth--;
}

void ux_read_subshell(ux_source_t *source, const char *text, unsigned line)
{
    const bool assigns = strchr(text, '=') != NULL || strstr(text, "unset") != NULL;
    const ux_source_state_t *before = assigns ? ux_source_save(source, line) : NULL;
    const size_t found_count = source->found_count;
    ux_read_script(source, text, line);
    const char *changes = before != NULL && source->found_count == found_count
                              ? ux_source_changes(source, before)
                              : NULL;
    if (changes != NULL) {
        ux_source_note(
            source, NULL, line,
            "the change of %s in this subshell is read as if the rest of the script saw it",
            changes);
    } else if (before != NULL) {
        ux_source_restore(source, before);
    }
}
