/* Edits of scripts, Dockerfiles and lists of variables. */
#include "engine/base/text.h"
#include "tools/formats/settings/rewrite.h"

#include <ctype.h>

#define BLANKS " \t"

enum {
    MAX_PLACES = 8 /* of one word on one line */
};

static bool ends_with_any(const char *text, const char *const *ends)
{
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    while (*ends != NULL && !ux_ends_with(text, length, *ends)) {
        ends++;
    }
    return *ends != NULL;
}

static bool goes_on(const char *line)
{
    return ends_with_any(line, UX_WORDS("\\", "&&", "|"));
}

/* The next place of a word, from `from` on, that is not within a longer name; or NULL. */
static const char *find_word(const char *line, const char *from, const char *word)
{
    for (const char *at = from; *word != '\0' && (at = strstr(at, word)) != NULL; at++) {
        if ((at == line || !(isalnum((unsigned char)at[-1]) || strchr("${-", at[-1]))) &&
            strspn(at + strlen(word), UX_NAME_CHARACTERS "-.") == 0) {
            return at;
        }
    }
    return NULL;
}

/* NULL if a quote or a bracket in it does not close on this line. */
static const char *end_of_word(const char *at)
{
    while (at != NULL && strchr(BLANKS ";&|()<>", *at) == NULL && strcmp(at, "\\") != 0) {
        const bool expands = *at == '$' && (at[1] == '{' || at[1] == '(');
        if (*at == '\'' || *at == '"' || expands) {
            at = strchr(at + 1, !expands ? *at : at[1] == '{' ? '}' : ')');
        } else {
            at += *at == '\\';
        }
        at = at != NULL ? at + 1 : NULL;
    }
    return at;
}

static const char *quoted(const ux_task_t *task)
{
    const char *value = task->value;
    const ux_dialect_t dialect = task->role->dialect;
    /* Docker's --env-file and ucx.conf would keep the quotes. */
    const bool is_bare = dialect == UX_DIALECT_CONF ||
                         (dialect == UX_DIALECT_ENV && strpbrk(value, " #$'\"\\`;&|()<>") == NULL);
    return is_bare ? value : ux_shell_word(task->arena, value);
}

static bool change_value(ux_task_t *task, const char *line, const char *name, const char *value)
{
    const char *end = end_of_word(value), *word = quoted(task);
    const char *old = task->old != NULL ? strstr(value, task->old) : NULL;
    /* Within the user's own quotes, as in "-x UCX_TLS=rc", only the text itself can change. */
    if (old != NULL && old - value <= 1 && *task->old != '\0' &&
        strpbrk(task->value, BLANKS "#$'\"\\`;&|()<>*?[]{}~!") == NULL) {
        ux_rewrite_splice(task, task->line, old - line, old - line + strlen(task->old),
                          task->value);
        if (ux_offer(task)) {
            return true;
        }
    }
    if (name > line && strchr("'\"", name[-1]) != NULL) {
        value = name - 1;
        end = end_of_word(value);
        word = ux_format(task->arena, "%s=%s", task->name, word);
    }
    task->is_spoilt = end == NULL;
    ux_rewrite_splice(task, task->line, value - line, (end != NULL ? end : value) - line, word);
    return ux_offer(task);
}

/* The start of the word before `at` if that only introduces a variable, or else `at`. */
static const char *with_introducer(ux_arena_t *arena, const char *line, const char *at,
                                   const char *const *introducers)
{
    const char *end = at, *start;
    while (end > line && strchr(BLANKS "=", end[-1]) != NULL) {
        end--;
    }
    for (start = end; start > line && strchr(BLANKS, start[-1]) == NULL;) {
        start--;
    }
    return ux_is_one_of(ux_strndup(arena, start, end - start), introducers) ? start : at;
}

static void remove_line(ux_task_t *task, const char *line)
{
    const char *before = ux_rewrite_line(task, task->line - 1);
    /* It may be the end of a longer command, or all that a branch has. */
    task->is_spoilt |= goes_on(before) && !goes_on(line);
    unsigned previous = task->line;
    do {
        before = ux_rewrite_line(task, --previous);
    } while (previous > 1 && task->line - previous < 32 &&
             strchr("#", before[strspn(before, BLANKS)]));
    if (ends_with_any(before, UX_WORDS("then", "else", "do", "{", "(")) && !goes_on(line)) {
        ux_rewrite_splice(task, task->line, strspn(line, BLANKS), strlen(line), ":");
    } else {
        ux_rewrite_remove(task, task->line);
    }
}

static bool remove_assignment(ux_task_t *task, const char *line, const char *name,
                              const char *value)
{
    ux_arena_t *arena = task->arena;
    const bool is_quoted = name > line && strchr("'\"", name[-1]) != NULL;
    const char *end = end_of_word(is_quoted ? --name : value), *first = line + strspn(line, BLANKS);
    if (end == NULL) {
        return false;
    }
    const char *rest = end + strspn(end, BLANKS);
    const char *start =
        with_introducer(arena, line, name, UX_WORDS("-x", "-e", "--env", "-genv", "-env"));
    const bool is_last = *rest == '\0' || *rest == '#';
    if (is_last) {
        start = with_introducer(arena, line, start, UX_WORDS("export", "setenv", "ENV"));
    }
    if (start == first && (is_last || strcmp(rest, "\\") == 0)) {
        remove_line(task, line);
    } else {
        const bool is_all =
            is_last && start > line && strchr(";&|", start[-1 - (start - line > 1)]);
        task->is_spoilt = is_all || (*rest != '\0' && strchr(";&|)", *rest) != NULL);
        ux_rewrite_splice(task, task->line, start - line - (*rest == '\0' && start > line),
                          rest - line, "");
    }
    return ux_offer(task);
}

bool ux_propose_in_place(ux_task_t *task)
{
    const char *line = ux_rewrite_line(task, task->line), *at = line;
    for (size_t i = 0; i < MAX_PLACES && (at = find_word(line, at, task->name)) != NULL; i++) {
        const char *name = at;
        at += strlen(task->name);
        const char *sign = at + strspn(at, BLANKS);
        const char *value = *at == '=' && task->role->dialect == UX_DIALECT_SHELL ? at + 1
                            : *sign == '=' ? sign + 1 + strspn(sign + 1, BLANKS)
                                           : sign;
        const bool is_handed_on = *sign != '=' && (task->old == NULL || !strstr(sign, task->old));
        if (task->value == NULL ? remove_assignment(task, line, name, is_handed_on ? at : value)
                                : !is_handed_on && change_value(task, line, name, value)) {
            return true;
        }
    }
    return false;
}

static bool insert_beside(ux_task_t *task, const ux_word_t *word, bool after, const char *text)
{
    const char *line = ux_rewrite_line(task, word->line), *at = line;
    for (size_t i = 0; word->text && i < MAX_PLACES && (at = find_word(line, at, word->text));
         i++) {
        const size_t position = at - line + (after ? strlen(word->text) : 0);
        ux_rewrite_splice(task, word->line, position, position,
                          ux_format(task->arena, after ? " %s" : "%s ", text));
        if (ux_offer(task)) {
            return true;
        }
        at++;
    }
    return false;
}

bool ux_propose_mpirun_option(ux_task_t *task)
{
    return insert_beside(task, &task->site->mpirun, true,
                         ux_format(task->arena, task->site->is_hydra ? "-genv %s %s" : "-x %s=%s",
                                   task->name, quoted(task)));
}

static const char *statement(const ux_task_t *task)
{
    const char *text = task->role->text;
    const bool is_csh = strstr(text, "setenv ") != NULL && strstr(text, "export ") == NULL;
    if (task->value == NULL) {
        return ux_format(task->arena, "%s %s", is_csh ? "unsetenv" : "unset", task->name);
    }
    return ux_format(task->arena, is_csh ? "setenv %s %s" : "export %s=%s", task->name,
                     quoted(task));
}

/* With the indent of the line that follows, tabs and all. */
static bool add_before(ux_task_t *task, unsigned number, const char *text)
{
    const char *line = ux_rewrite_line(task, number), *first = line + strspn(line, BLANKS);
    const bool is_case = first[strcspn(first, "()")] == ')';
    task->is_spoilt = number == 0 || is_case || goes_on(ux_rewrite_line(task, number - 1));
    ux_rewrite_add(task, number - 1, 0,
                   ux_format(task->arena, "%.*s%s", (int)(first - line), line, text));
    return ux_offer(task);
}

static bool add_to_launch(ux_task_t *task)
{
    ux_arena_t *arena = task->arena;
    const ux_site_t *site = task->site;
    if (task->value == NULL) {
        return add_before(task, site->start.line, statement(task)) ||
               insert_beside(task, &site->program, false,
                             ux_format(arena, "env -u %s", task->name));
    }
    const char *pair = ux_format(arena, "%s=%s", task->name, quoted(task));
    const char *for_engine = ux_format(arena, "%s %s", site->is_apptainer ? "--env" : "-e", pair);
    const bool has_prefix = ux_assigned_name_length(site->start.text) > 0;
    const ux_word_t first = {
        has_prefix ? ux_strndup(arena, site->start.text, ux_assigned_name_length(site->start.text))
                   : site->start.text,
        site->start.line};
    /* Apptainer splits --env at commas, and its prefixed variables survive --cleanenv. */
    return (!site->is_apptainer && insert_beside(task, &site->engine, true, for_engine)) ||
           ux_propose_mpirun_option(task) ||
           (has_prefix && insert_beside(task, &first, false, pair)) ||
           add_before(task, site->start.line, statement(task)) ||
           insert_beside(task, &first, false, pair) ||
           (site->is_apptainer &&
            add_before(task, site->start.line, ux_format(arena, "export APPTAINERENV_%s", pair)));
}

/* Nothing says where its program starts, so as early as the directives of a batch system allow. */
static bool add_to_script(ux_task_t *task)
{
    unsigned header = 0;
    for (size_t i = 0, number = 0; i < task->rewrite.count; i++) {
        const char *line = task->rewrite.lines[i].text;
        if (line != NULL && strchr("#", line[strspn(line, BLANKS)]) == NULL) {
            break;
        }
        number += line != NULL;
        header = line != NULL && *line == '#' ? number : header;
    }
    ux_rewrite_add(task, header, 0, statement(task));
    return ux_offer(task);
}

static bool change_engine(ux_task_t *task)
{
    static const char *const options[][3] = {[UX_TOPIC_IPC] = {"--ipc"},
                                             [UX_TOPIC_PID] = {"--pid"},
                                             [UX_TOPIC_NET] = {"--network", "--net"},
                                             [UX_TOPIC_GPUS] = {"--gpus"}};
    const ux_site_t *site = task->site;
    if (task->topic == UX_TOPIC_NICS) {
        return insert_beside(task, &site->engine, true,
                             "--device=/dev/infiniband --ulimit memlock=-1");
    }
    if (site->engine.text == NULL || (site->is_apptainer && task->topic == UX_TOPIC_GPUS)) {
        return task->topic == UX_TOPIC_GPUS &&
               insert_beside(task, &(ux_word_t){"srun", site->start.line}, true, "--gpu-bind=none");
    }
    const char *line = ux_rewrite_line(task, task->line);
    const char *value = task->topic == UX_TOPIC_GPUS ? "all" : "host";
    for (const char *const *option = options[task->topic]; *option != NULL; option++) {
        const char *at = find_word(line, line, *option), *after = at ? at + strlen(*option) : "";
        const char *old = after + strspn(after, BLANKS "="), *end = end_of_word(old);
        if (at != NULL && site->is_apptainer) {
            ux_rewrite_splice(task, task->line, at - line, old - line, "");
            return ux_offer(task);
        }
        if (at != NULL && end != NULL) {
            ux_rewrite_splice(task, task->line, old - line, end - line, value);
            return ux_offer(task);
        }
    }
    return !site->is_apptainer &&
           insert_beside(task, &site->engine, true,
                         ux_format(task->arena, "%s=%s", *options[task->topic], value));
}

bool ux_propose_in_lines(ux_task_t *task)
{
    const ux_dialect_t dialect = task->role->dialect;
    if (task->name == NULL) {
        return change_engine(task);
    }
    if (ux_propose_in_place(task)) {
        return true;
    }
    if (dialect == UX_DIALECT_SHELL) {
        return task->site->start.text != NULL ? add_to_launch(task) : add_to_script(task);
    }
    if (task->value == NULL) {
        return false;
    }
    /* In a ucx.conf, the end may be within a section for other machines. */
    const unsigned after = dialect == UX_DIALECT_CONF ? 0 : ux_rewrite_length(task);
    ux_rewrite_add(task, after, 0,
                   ux_format(task->arena, "%s%s=%s", dialect == UX_DIALECT_DOCKERFILE ? "ENV " : "",
                             task->name, quoted(task)));
    return ux_offer(task);
}
