/* The arguments of launchers and container runtimes: which of them give a program a setting. */
#include "tools/formats/settings/clues.h"
#include "tools/formats/settings/shell.h"

#include <ctype.h>

#define SPARK_PREFIX "spark.executorEnv."

/* Slurm's and PBS's lists: a comma ends a value, unless quotes survive the shell to protect it. */
void ux_read_launcher_list(ux_shell_t *shell, const ux_word_t *list, char separator)
{
    ux_source_t *source = shell->source;
    const char *cut = NULL;
    for (const char *at = list->text; *at != '\0' && source->status == UX_OK;) {
        const char *end = at += strspn(at, " ");
        for (char quote = '\0'; *end != '\0' && (quote != '\0' || *end != separator); end++) {
            quote = *end == quote ? '\0' : quote == '\0' && strchr("'\"", *end) ? *end : quote;
        }
        const ux_word_t item = {ux_strndup(source->arena, at, (size_t)(end - at)), list->line};
        const char *name, *value;
        if (ux_shell_split(shell, item.text, &name, &value)) {
            ux_shell_pass(shell, name, ux_expand_value(source, value, item.line), item.line);
            cut = ux_is_setting(name) ? name : NULL;
        } else if (ux_is_setting(item.text) || ux_is_clue_variable(item.text)) {
            ux_shell_hand_on(shell, &item);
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

/* Outside any expression that could not be resolved, which is one word whatever it holds. */
static bool has_known_space(const char *text)
{
    while (*(text += strcspn(text, " \n" UX_UNKNOWN_START)) == *UX_UNKNOWN_START) {
        text += strcspn(text, UX_UNKNOWN_END);
    }
    return *text != '\0';
}

/* "-c", "-lc" or "-exc", as a shell takes it. */
static bool runs_script(const char *option)
{
    return *option == '-' && strchr(option, 'c') && option[1 + strspn(option + 1, "celux")] == '\0';
}

/* As in `ssh node "A=1 ./app"`, where the space is no part of a value. */
static bool is_command_line(const char *before, const char *word)
{
    return *before != '-' && strchr(before, '=') == NULL && strcmp(basename(before), "env") != 0 &&
           has_known_space(word);
}

/* One argument of a launcher or a container runtime. `next` may be NULL. */
static void read_argument(ux_shell_t *shell, const char *option, ux_word_t word,
                          const ux_word_t *next)
{
    const char *name, *value;
    const size_t option_length = strcspn(word.text, "= ");
    if (*word.text == '-' && word.text[option_length] == '=') {
        const size_t glued =
            ux_starts_with(word.text, "-xUCX_") || ux_starts_with(word.text, "-eUCX_") ? 2 : 0;
        option = ux_strndup(shell->source->arena, word.text, glued ? glued : option_length);
        word.text += glued ? glued : option_length + 1;
    }
    const bool is_script = runs_script(option) && has_known_space(word.text);
    if (!is_script && strcasestr(word.text, "UCX_") == NULL && !ux_names_clue_variable(word.text)) {
        return;
    }
    if (ux_starts_with(word.text, SPARK_PREFIX)) {
        word.text += strlen(SPARK_PREFIX);
        option = "--setenv";
    }
    if (ux_is_one_of(option, UX_WORDS("--export", "-v")) ||
        (ux_is_one_of(option, UX_WORDS("--env", "-env")) && assigns_again(word.text))) {
        ux_read_launcher_list(shell, &word, ',');
    } else if (strcmp(option, "mca_base_env_list") == 0) {
        ux_read_launcher_list(shell, &word, ';');
    } else if (ux_is_setting(word.text) || ux_is_clue_variable(word.text)) {
        if (next != NULL && ux_is_one_of(option, UX_WORDS("-genv", "-env", "--genv", "--setenv"))) {
            ux_shell_pass(shell, word.text, next->text, word.line);
        } else if (ux_is_one_of(option, UX_WORDS("-u", "--unset"))) {
            ux_shell_pass(shell, word.text, NULL, word.line);
        } else if (ux_is_one_of(option, UX_WORDS("-x", "-e", "-E", "--env"))) {
            ux_shell_hand_on(shell, &word);
        }
    } else if (!runs_script(option) && !is_command_line(option, word.text) &&
               ux_shell_split(shell, word.text, &name, &value)) {
        ux_shell_pass(shell, name, value, word.line);
    } else if (has_known_space(word.text)) {
        ux_read_script(shell->source, word.text, word.line);
    }
}

/* The program gets none of the script's variables, but those that Apptainer is told to carry. */
static void start_afresh(ux_source_t *source, unsigned line)
{
    ux_gathered_t *gathered = source->gathered;
    size_t kept = source->first_item;
    for (size_t i = kept; i < gathered->count && ux_source_spend(source, line, 256); i++) {
        const char *name = gathered->items[i].name;
        if (ux_source_lookup(source, ux_format(source->arena, "APPTAINERENV_%s", name)) ||
            ux_source_lookup(source, ux_format(source->arena, "SINGULARITYENV_%s", name))) {
            gathered->items[kept++] = gathered->items[i];
        }
    }
    gathered->count = kept;
    source->first_own = UX_MIN(source->first_own, kept);
    source->role.clues[UX_TOPIC_VISIBLE] = source->role.clues[UX_TOPIC_ALLOCATION] = (ux_clue_t){0};
}

static void note_left_behind(ux_source_t *source, const ux_source_state_t *before, const char *by,
                             unsigned line)
{
    const ux_gathered_t *now = source->gathered;
    for (size_t i = before->first_item; i < before->gathered.count; i++) {
        const char *name = before->gathered.items[i].name;
        if (ux_source_spend(source, line, now->count) &&
            ux_assigned(now->items, now->count, name) == NULL) {
            ux_source_note(source, name, line,
                           "%s is left out: the script's variables do not pass through %s", name,
                           by)
                ->doubt = NULL;
        }
    }
}

static void read_words(ux_shell_t *shell, const ux_word_t *words, size_t count, size_t fresh_from)
{
    bool all_assign = true;
    for (size_t i = 0; i < count && shell->source->status == UX_OK; i++) {
        const char *name, *value;
        if (i > 0 && i == fresh_from) {
            start_afresh(shell->source, words[i].line);
        }
        all_assign = all_assign && ux_shell_split(shell, words[i].text, &name, &value);
        if (all_assign) {
            ux_shell_pass(shell, name, value, words[i].line);
        } else {
            read_argument(shell, i > 0 ? words[i - 1].text : "", words[i],
                          i + 1 < count ? &words[i + 1] : NULL);
        }
    }
}

/* Whether it is known to start a process, so that its settings end with it. Prose is not. */
static bool starts_process(const ux_word_t *words, size_t count)
{
    const char *program = basename(words->text);
    bool starts = ux_assigned_name_length(words->text) > 0 || ux_starts_with(program, "python") ||
                  ux_is_one_of(program, UX_WORDS("env", "bash", "sh", "exec", "nohup", "sudo",
                                                 "ssh", "dask", "dask-cuda-worker", "nixlbench"));
    const bool is_sentence =
        isupper((unsigned char)program[0]) && islower((unsigned char)program[1]);
    for (size_t i = 0; i < count && !starts && !is_sentence; i++) {
        starts = ux_is_launcher(words[i].text) || strstr(words[i].text, "NixlConnector") != NULL ||
                 ux_is_one_of(basename(words[i].text),
                              UX_WORDS("docker", "podman", "nerdctl", "apptainer", "singularity"));
    }
    return starts && !ux_is_chore(program) && !ux_is_one_of(program, UX_WORDS("SBATCH", "PBS"));
}

static void keep_launch(ux_source_t *source, const ux_launch_t *launch, const ux_word_t *start,
                        const ux_source_state_t *before)
{
    const ux_clue_t *caller = &source->role.clues[UX_TOPIC_CALLER];
    const ux_clue_t *stage = &source->role.clues[UX_TOPIC_STAGE];
    const bool is_launcher = launch->program != NULL ||
                             caller->why != before->role.clues[UX_TOPIC_CALLER].why ||
                             stage->why != before->role.clues[UX_TOPIC_STAGE].why;
    const bool has_own_settings = ux_source_has_changed(source, before);
    bool has_own_clues = false;
    for (ux_topic_t topic = 0; topic < UX_TOPIC_COUNT; topic++) {
        has_own_clues |= source->role.clues[topic].why != before->role.clues[topic].why;
    }
    if (!is_launcher && !has_own_settings && !has_own_clues) {
        return;
    }
    ux_job_role_t *role = &source->role;
    if (role->place == NULL) {
        role->line = start->line;
        role->name = role->place =
            ux_format(source->arena, "%s of line %u",
                      launch->program != NULL ? launch->program : "the command", start->line);
    }
    role->is_process |= is_launcher;
    ux_complete_ranks(source);
    ux_found_t *found = ux_sides_add(source);
    if (found != NULL) {
        found->before = before;
        found->is_launcher = is_launcher;
        found->has_own_settings = has_own_settings;
        found->in_background = source->in_background || launch->detaches;
        found->in_function = source->in_function;
    }
}

/* If a script inside it has launches of its own, those are the ones that count. */
static void read_launch(ux_shell_t *shell, const ux_word_t *words, size_t count, const char *output)
{
    ux_source_t *source = shell->source;
    const ux_source_state_t *before = ux_source_save(source, words->line);
    const size_t found_count = source->found_count;
    ux_site_t *site = ux_source_site(source);
    site->start = site->start.text != NULL ? site->start : *words;
    for (size_t i = 0; i < count && site->program.text == NULL; i++) {
        site->program = ux_assigned_name_length(words[i].text) == 0 ? words[i] : site->program;
    }
    const ux_launch_t launch = ux_clues_of_launch(source, words, count);
    if (launch.program != NULL && output != NULL) {
        ux_clues_of_name(source, basename(output), words->line);
    }
    if (launch.name != NULL) {
        source->role.name = launch.name;
        source->role.place = ux_format(source->arena, "the container %s", launch.name);
        source->role.line = words->line;
    }
    const bool in_background = source->in_background;
    source->in_background |= launch.detaches;
    shell->in_launch = true;
    read_words(shell, words, count, launch.fresh_from);
    if (launch.fresh_from != 0) {
        note_left_behind(source, before, launch.fresh_by, words->line);
    }
    for (size_t i = found_count; i < source->found_count; i++) {
        source->found[i].before = source->found[i].before != NULL ? before : NULL;
        source->found[i].has_own_settings |= ux_source_has_changed(source, before);
    }
    const char *starts = launch.program != NULL ? launch.starts : site->program.text;
    if (source->found_count == found_count && (starts == NULL || !ux_is_chore(starts))) {
        keep_launch(source, &launch, words, before);
    }
    source->in_background = in_background;
    ux_source_restore(source, before);
}

void ux_read_arguments(ux_shell_t *shell, const ux_word_t *words, size_t count, const char *output)
{
    shell->in_launch = false;
    if (count > 0 && starts_process(words, count)) {
        read_launch(shell, words, count, output);
    } else {
        ux_clues_of_launch(
            shell->source, words,
            count > 0 && ux_is_one_of(words->text, UX_WORDS("SBATCH", "module")) ? count : 0);
        read_words(shell, words, count, 0);
    }
}

void ux_read_command(ux_source_t *source, const ux_word_t *words, size_t count)
{
    if (count > 0) {
        read_launch(&(ux_shell_t){.source = source}, words, count, NULL);
    }
}
