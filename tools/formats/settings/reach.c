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
    const unsigned open = shell->group_count;
    for (unsigned i = 0; i <= open; i++) {
        ux_unseen_t *watch = i < open ? &shell->groups[i] : &shell->aftermath;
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
        const bool is_job = ux_is_launcher(program) || ux_starts_with(program, "python") ||
                            (ux_starts_with(words->text, "./") && strstr(program, ".sh") == NULL);
        shell->aftermath = (ux_unseen_t){.watching = is_job && !shell->source->in_function};
    }
}

static void take_back(ux_shell_t *shell, const ux_unseen_t *unseen, const char *where)
{
    const char *names = where != NULL ? ux_source_changes(shell->source, unseen->before) : NULL;
    ux_source_restore(shell->source, unseen->before);
    if (names != NULL && unseen->first.text != NULL) {
        ux_source_note(shell->source, unseen->first.text, unseen->first.line,
                       "the change of %s %s is left out: the launched program does not see it",
                       names, where)
            ->doubt = NULL;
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
    } else if (ux_source_changes(source, subshell->before) != NULL) {
        ux_source_note(
            source, subshell->first.text, subshell->first.line,
            "the change of %s in this subshell is read as if the rest of the script saw it",
            ux_source_changes(source, subshell->before));
    }
}

void ux_reach_open(ux_shell_t *shell, char closer)
{
    if (shell->group_count < UX_COUNT(shell->groups)) {
        shell->groups[shell->group_count++] = (ux_unseen_t){
            .watching = true, .found_count = shell->source->found_count, .closer = closer};
    }
}

void ux_reach_close(ux_shell_t *shell, char closer, bool is_subshell, const char *rest)
{
    if (shell->group_count > 0 && shell->groups[shell->group_count - 1].closer == closer) {
        shell->group_count--;
        if (is_subshell) {
            close_subshell(shell, &shell->groups[shell->group_count], rest);
        }
    }
}

void ux_reach_end(ux_shell_t *shell)
{
    if (shell->aftermath.before != NULL) {
        take_back(shell, &shell->aftermath, "after the last launch");
    }
}
