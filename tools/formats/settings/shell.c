#include "tools/formats/settings/shell.h"

void ux_shell_mark_exported(ux_shell_t *shell, const char *name)
{
    for (size_t i = 0; i < shell->unexported_count; i++) {
        if (strcmp(shell->unexported[i].text, name) == 0) {
            shell->unexported[i].line = 0;
        }
    }
}

void ux_shell_set(ux_shell_t *shell, const char *name, const char *value, unsigned line)
{
    ux_reach_change(shell, name, line);
    ux_source_set(shell->source, name, value, line);
}

void ux_shell_pass(ux_shell_t *shell, const char *name, const char *value, unsigned line)
{
    if (!shell->in_launch && ux_is_setting(name)) {
        shell->in_launch = true;
        if (++shell->launches == 2) {
            ux_source_note(shell->source, name, line,
                           "more than one command has settings of its own; all are taken together");
        }
    }
    ux_source_set(shell->source, name, value, line);
}

bool ux_shell_split(const ux_shell_t *shell, const char *word, const char **name_p,
                    const char **value_p)
{
    ux_source_t *source = shell->source;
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

void ux_shell_hand_on(ux_shell_t *shell, const ux_word_t *name)
{
    const char *value = ux_source_lookup(shell->source, name->text);
    ux_shell_mark_exported(shell, name->text);
    ux_reach_change(shell, name->text, name->line);
    const ux_gathered_t *now = shell->source->gathered;
    const size_t first = shell->source->first_item;
    const char *passed =
        now->count > first ? ux_assigned(now->items + first, now->count - first, name->text) : NULL;
    if (value != NULL &&
        (passed == NULL || strcmp(passed, value) != 0 || shell->source->doubt != 0)) {
        ux_source_pass(shell->source, name->text, value, name->line);
    } else if (value == NULL && ux_is_setting(name->text)) {
        ux_source_mention(shell->source, name->text, strlen(name->text));
        ux_source_note(shell->source, name->text, name->line, "%s " UX_HANDED_ON_EMPTY, name->text);
    }
}
