/* The options of Docker, Podman and Apptainer, which Compose and Kubernetes partly share. */
#include "tools/formats/settings/clues.h"

#include <ctype.h>

static bool is_switch(const ux_option_walk_t *walk, const char *word)
{
    return strlen(word) < 64 &&
           strstr(walk->switches, ux_format(walk->source->arena, " %s ", word)) != NULL;
}

bool ux_next_option(ux_option_walk_t *walk)
{
    ux_arena_t *arena = walk->source->arena;
    const ux_word_t *words = walk->words;
    /* Before another option, what cannot be resolved is options too, and not the program. */
    while (walk->at < walk->count && *words[walk->at].text == *UX_UNKNOWN_START) {
        const char *text = words[walk->at].text;
        walk->incomplete |= strcasestr(text, "image") == NULL && strcasestr(text, "img") == NULL;
        if (!walk->incomplete || walk->at + 1 == walk->count ||
            strchr("-" UX_UNKNOWN_START, *words[walk->at + 1].text) == NULL) {
            return false;
        }
        walk->at++;
    }
    if (walk->at >= walk->count || *words[walk->at].text != '-') {
        return false;
    }
    const char *word = words[walk->at].text;
    const bool is_glued = isalpha((unsigned char)word[1]) && isdigit((unsigned char)word[2]);
    const size_t length = is_glued ? 2 : strcspn(word, "= ");
    walk->line = words[walk->at++].line;
    walk->name = ux_strndup(arena, word, length);
    walk->value = word + length + (!is_glued && word[length] != '\0');
    if (word[length] != '\0' || is_switch(walk, word)) {
        return true;
    }
    const bool takes_two = ux_is_one_of(word, UX_WORDS("--mca", "-mca", "--gmca", "--prtemca")) ||
                           (ux_is_one_of(word, UX_WORDS("-genv", "-env")) &&
                            walk->at < walk->count && !strchr(words[walk->at].text, '='));
    if (walk->at < walk->count && *words[walk->at].text != '-') {
        walk->value = words[walk->at].text;
        walk->at = UX_MIN(walk->at + 1 + takes_two, walk->count);
    }
    return true;
}

void ux_clues_of_new_container(ux_source_t *source, const char *id, unsigned line,
                               const char *const *unset_words)
{
    source->role.is_process = true;
    ux_clue(source, UX_TOPIC_CONTAINER, id, line, "a container");
    for (ux_topic_t topic = UX_TOPIC_IPC; topic <= UX_TOPIC_NET; topic++) {
        ux_clue(source, topic, id, line, "it has no %s", unset_words[topic]);
    }
    ux_clue(source, UX_TOPIC_NICS, "none", line, "it has no %s", unset_words[UX_TOPIC_NET + 1]);
}

void ux_clues_of_namespace(ux_source_t *source, ux_topic_t topic, const char *option,
                           const char *value, unsigned line)
{
    const char *colon = strchr(value, ':'), *id = source->role.clues[topic].value;
    const bool is_unknown = strstr(value, UX_UNKNOWN_START) != NULL;
    if (strcmp(value, UX_OF_HOST) == 0) {
        id = UX_OF_HOST;
    } else if (colon != NULL) {
        id = ux_format(source->arena, "%s %s", *value == 's' ? source->name : "container",
                       colon + 1);
    }
    ux_clue(source, topic, id, line, "%s %.80s", option, value)->assumed |= is_unknown;
}

void ux_clues_of_gpus(ux_source_t *source, const char *option, const char *value, unsigned line)
{
    ux_arena_t *arena = source->arena;
    const char *list = strstr(value, "device=");
    list = list != NULL ? list + strlen("device=") : NULL;
    list = list != NULL ? ux_strndup(arena, list, strcspn(list, "\"'")) : NULL;
    const bool is_all = ux_starts_with(value + strspn(value, "\"'"), "all") || !strcmp(value, "-1");
    const bool is_unknown = strstr(value, UX_UNKNOWN_START) != NULL;
    const size_t count =
        list != NULL ? ux_strings_split(arena, list, ',').count : ux_count_in(value);
    const char *why = ux_format(arena, "%s %.80s", option, value);
    /* A count takes the first GPUs, so two containers with one count have the same. */
    const char *index = list != NULL ? list : count == 1 ? "0" : value;
    const char *id = is_all       ? UX_OF_HOST
                     : is_unknown ? ux_new_id(source)
                                  : ux_format(arena, "gpus %s", index);
    ux_clue(source, UX_TOPIC_GPUS, id, line, "%s", why)->assumed |= is_unknown;
    ux_clue(source, UX_TOPIC_GPU_INDEX, count == 1 && !is_unknown ? index : NULL, line, "%s", why);
    if (!is_all || source->role.clues[UX_TOPIC_GPU_COUNT].value == NULL) {
        ux_clue(source, UX_TOPIC_GPU_COUNT, ux_format(arena, "%zu", count), line, "%s", why);
    }
}

void ux_clues_of_privilege(ux_source_t *source, unsigned line)
{
    ux_clue(source, UX_TOPIC_NICS, "all", line, "it is privileged");
    ux_clue(source, UX_TOPIC_GPUS, UX_OF_HOST, line, "it is privileged");
    ux_clue(source, UX_TOPIC_GPU_INDEX, NULL, line, "it is privileged");
}

void ux_clues_of_path(ux_source_t *source, const char *path, unsigned line)
{
    if (strstr(path, "/dev/infiniband") != NULL || strcmp(path, "/dev") == 0 ||
        ux_starts_with(path, "/dev:")) {
        ux_clue(source, UX_TOPIC_NICS, "all", line, "it has %.80s", path);
    } else if (ux_starts_with(path, "nvidia.com/gpu=")) {
        const char *which = strchr(path, '=') + 1;
        ux_clues_of_gpus(
            source, "nvidia.com/gpu",
            strcmp(which, "all") ? ux_format(source->arena, "device=%s", which) : which, line);
    }
}

static void read_docker_option(ux_option_walk_t *walk, ux_launch_t *launch)
{
    ux_source_t *source = walk->source;
    const char *name = walk->name, *value = walk->value;
    const int space = ux_name_index(UX_WORDS("--ipc", "--pid", "--net", "--network"), name);
    if (space >= 0) {
        ux_clues_of_namespace(source, (ux_topic_t)UX_MIN(space, UX_TOPIC_NET), name, value,
                              walk->line);
    } else if (strcmp(name, "--gpus") == 0) {
        ux_clues_of_gpus(source, name, value, walk->line);
    } else if (ux_is_one_of(name, UX_WORDS("--device", "-v", "--volume", "--mount"))) {
        ux_clues_of_path(source, value, walk->line);
        walk->incomplete |= name[2] == 'd' && strstr(value, UX_UNKNOWN_START) != NULL;
    } else if (strcmp(name, "--env-file") == 0) {
        ux_source_note_file(source, walk->line, "the file of --env-file", walk->value);
    } else if (strcmp(name, "--name") == 0 && strstr(value, UX_UNKNOWN_START) == NULL) {
        launch->name = value;
    }
    launch->detaches |= strcmp(name, "--detach") == 0 || (name[1] != '-' && strchr(name, 'd'));
}

void ux_clues_of_docker(ux_option_walk_t *walk, ux_launch_t *launch)
{
    ux_source_t *source = walk->source;
    const char *id = ux_new_id(source);
    const unsigned line = walk->words[walk->at - 1].line;
    unsigned privileged = 0;
    *launch = (ux_launch_t){.fresh_from = 1, .fresh_by = "docker run"};
    walk->switches = " -d -i -t -it -ti -dt -td -di -id -dit -itd -tid -idt -P --detach --rm --tty "
                     "--interactive --init --privileged --read-only --publish-all --replace "
                     "--no-healthcheck --oom-kill-disable --sig-proxy -q --quiet ";
    ux_clues_of_new_container(source, id, line,
                              UX_WORDS("--ipc=host", "--pid=host", "--network=host",
                                       "--device=/dev/infiniband, and is not privileged"));
    while (ux_next_option(walk)) {
        read_docker_option(walk, launch);
        if (strcmp(walk->name, "--privileged") == 0 && strcmp(walk->value, "false") != 0) {
            privileged = walk->line;
        }
    }
    if (privileged != 0) {
        ux_clues_of_privilege(source, privileged);
    }
    for (ux_topic_t topic = 0; topic <= UX_TOPIC_NICS; topic++) {
        ux_clue_t *clue = &source->role.clues[topic];
        const bool is_default = clue->value == id || (clue->value && !strcmp(clue->value, "none"));
        clue->assumed |= is_default && walk->incomplete;
        if (clue->value == id && launch->name != NULL) {
            clue->value = ux_format(source->arena, "container %s", launch->name);
        }
    }
    ux_clues_of_name(source, launch->name != NULL ? launch->name : "", line);
}

/* By default it shares all with the host, the script's variables too. */
void ux_clues_of_apptainer(ux_option_walk_t *walk, ux_launch_t *launch)
{
    ux_source_t *source = walk->source;
    const char *id = ux_new_id(source);
    walk->switches = " --nv --nvccli --rocm -e --cleanenv -c --contain -C --containall -i --ipc -p "
                     "--pid -n --net -f --fakeroot -u --userns -w --writable --writable-tmpfs "
                     "--no-home --compat --no-init --no-eval --sharens --uts ";
    while (ux_next_option(walk)) {
        const char *name = walk->name;
        const bool all = ux_is_one_of(name, UX_WORDS("-C", "--containall", "--compat"));
        const bool own[] = {all || ux_is_one_of(name, UX_WORDS("-i", "--ipc")),
                            all || ux_is_one_of(name, UX_WORDS("-p", "--pid")),
                            ux_is_one_of(name, UX_WORDS("-n", "--net"))};
        for (ux_topic_t topic = UX_TOPIC_IPC; topic <= UX_TOPIC_NET; topic++) {
            if (own[topic]) {
                ux_clue(source, topic, id, walk->line, "%s", name);
                ux_clue(source, UX_TOPIC_CONTAINER, id, walk->line, "a container");
            }
        }
        if (all || ux_is_one_of(name, UX_WORDS("-e", "--cleanenv"))) {
            *launch = (ux_launch_t){.fresh_from = 1, .fresh_by = name};
        } else if (strcmp(name, "--env-file") == 0) {
            ux_source_note_file(source, walk->line, "the file of --env-file", walk->value);
        }
    }
}
