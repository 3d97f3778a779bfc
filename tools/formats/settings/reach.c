/* Settings that a script makes in a subshell of their own, or after its last launch. */
#include "tools/formats/settings/clues.h"
#include "tools/formats/settings/shell.h"

bool ux_is_chore(const char *program)
{
    return ux_is_one_of(program, UX_WORDS("done", "}", "wait", "exit", "date", "sleep", "cd", "rm",
                                          "cp", "mv", "mkdir", "tee", "module", "hostname", "ls",
                                          "nvidia-smi", "printenv", "which", "pip", "pkill", "kill",
                                          "ulimit", "pwd", "true", "chmod", "ln", "tail", "pgrep",
                                          "trap", "curl", "git", "ps", "ldd", "type", "command"));
}

void ux_reach_change(ux_shell_t *shell, const char *name, unsigned line)
{
    const unsigned open = UX_MIN(shell->parentheses, UX_COUNT(shell->subshells));
    for (unsigned i = 0; i <= open; i++) {
        ux_unseen_t *watch = i < open ? &shell->subshells[i] : &shell->aftermath;
        if (watch->watching && watch->before == NULL) {
            watch->before = ux_source_save(shell->source, line);
        }
        if (watch->first.text == NULL && ux_is_setting(name)) {
            watch->first = (ux_word_t){name, line};
        }
    }
}

void ux_reach_program(ux_shell_t *shell, const ux_word_t *words, size_t count)
{
    const char *const *wrappers = UX_WORDS("exec", "time", "nohup");
    const char *program = basename(words[count > 1 && ux_is_one_of(words->text, wrappers)].text);
    if (!ux_is_chore(program)) {
        shell->aftermath =
            (ux_unseen_t){.watching = ux_is_launcher(program) && !shell->source->in_function};
    }
}

static void take_back(ux_shell_t *shell, const ux_unseen_t *unseen, const char *where)
{
    ux_source_restore(shell->source, unseen->before);
    if (where != NULL && unseen->first.text != NULL) {
        ux_source_note(shell->source, unseen->first.text, unseen->first.line,
                       "the change of %s, and any other %s, is left out: the launched program does "
                       "not see it",
                       unseen->first.text, where);
    }
}

/* With no launcher in sight, the subshell's own program is the one that is meant. */
static void close_subshell(ux_shell_t *shell, const ux_unseen_t *subshell, const char *rest)
{
    ux_source_t *source = shell->source;
    if (subshell->before == NULL) {
        return;
    }
    if (source->found_count > subshell->found_count || subshell->first.text == NULL) {
        take_back(shell, subshell, NULL);
    } else if (source->found_count > 0 ||
               (ux_source_spend(source, subshell->first.line, strlen(rest)) &&
                ux_names_launcher(rest))) {
        take_back(shell, subshell, "in this subshell");
    } else {
        ux_source_note(
            source, subshell->first.text, subshell->first.line,
            "%s is changed in a subshell, and is read as if the rest of the script saw it",
            subshell->first.text);
    }
}

void ux_reach_command(ux_shell_t *shell, const ux_shell_command_t *command, const char *rest)
{
    if (command->opens && shell->parentheses++ < UX_COUNT(shell->subshells)) {
        shell->subshells[shell->parentheses - 1] =
            (ux_unseen_t){.watching = true, .found_count = shell->source->found_count};
    } else if (command->closes && shell->parentheses > 0 &&
               --shell->parentheses < UX_COUNT(shell->subshells)) {
        close_subshell(shell, &shell->subshells[shell->parentheses], rest);
    }
}

void ux_reach_end(ux_shell_t *shell)
{
    if (shell->aftermath.before != NULL) {
        take_back(shell, &shell->aftermath, "after the last launch");
    }
}
