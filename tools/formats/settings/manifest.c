/* YAML and JSON of any schema: Kubernetes, Helm, Compose, CI jobs. */
#include "tools/formats/settings/clues.h"
#include "tools/formats/settings/format.h"

#include <string.h>

/* Helm's {{ ... }} is not YAML: alone on a line it is dropped, and in a value it becomes $(...). */
static char *without_templates(ux_arena_t *arena, const char *text)
{
    char *copy = ux_strdup(arena, text);
    for (char *start = copy, *end; (start = strstr(start, "{{")) != NULL; start = end + 1) {
        end = start + strcspn(start, "}\n");
        if (strncmp(end, "}}", 2) != 0) {
            end = UX_MAX(end - 1, start);
            continue;
        }
        const char *before = start;
        while (before > copy && before[-1] == ' ') {
            before--;
        }
        const bool alone = (before == copy || before[-1] == '\n') &&
                           strchr("\n", end[2 + strspn(end + 2, " ")]) != NULL;
        for (char *at = start; at < end + 2; at++) {
            *at = !alone && strchr(UX_NAME_CHARACTERS ".", *at) != NULL ? *at : ' ';
        }
        if (!alone) {
            start[0] = '$';
            start[1] = '(';
            end[1] = ')';
        }
    }
    return copy;
}

/* An indented "..." stands for lines that were left out of an excerpt. */
static void drop_elisions(char *text)
{
    for (char *line = text; *line != '\0'; line += *line == '\n') {
        char *start = line + strspn(line, " ");
        if (start != line && ux_starts_with(start, "...") && strchr("\n", start[3]) != NULL) {
            memset(start, ' ', strlen("..."));
        }
        line = strchrnul(start, '\n');
    }
}

/* Kubernetes writes $(NAME) for an earlier variable, and Compose has the shell's forms. */
static const char *expand(ux_source_t *source, const ux_yaml_t *node)
{
    if (strchr(node->text, '$') == NULL) {
        return node->text;
    }
    char *text = ux_strdup(source->arena, node->text);
    for (char *at = text; (at = strstr(at, "$(")) != NULL; at++) {
        char *end = at + 2 + strspn(at + 2, UX_NAME_CHARACTERS);
        const char *name = ux_strndup(source->arena, at + 2, (size_t)(end - at - 2));
        if (*end == ')' && ux_source_lookup(source, name) != NULL) {
            at[1] = '{';
            *end = '}';
        }
    }
    return ux_expand_value(source, text, node->line);
}

typedef struct config_map {
    const ux_yaml_t *data;
    bool is_taken; /* some container names it, so the others do not have it */
} config_map_t;

typedef struct config_maps {
    ux_index_t names;
    config_map_t *items;
    size_t count;
} config_maps_t;

/* What the walk knows of the file, and of the nodes above the present one. */
typedef struct yaml_walk {
    ux_source_t *source;
    const ux_yaml_t *documents, *document;
    const ux_yaml_t *template; /* the map that has the pod's `spec` and `metadata` */
    const ux_yaml_t *pod;      /* of the last container */
    const char *pod_id;
    const ux_yaml_t *last_holder, *last_owner; /* of the last list with settings, and above that */
    config_maps_t *maps;
    bool has_templates, in_role;
    struct role *roles; /* those that the present scope has met, and left for later */
    size_t role_count;
} yaml_walk_t;

typedef struct role {
    const ux_yaml_t *node, *list, *pod, *template, *document;
} role_t;

static const char *text_at(const ux_yaml_t *map, const char *key)
{
    return ux_yaml_get(map, key) != NULL ? ux_yaml_get(map, key)->text : "";
}

static const char *key_of(const ux_yaml_t *node)
{
    return node->key != NULL ? node->key->text : "";
}

static const char *config_map_name(const ux_yaml_t *document)
{
    return strcmp(text_at(document, "kind"), "ConfigMap") == 0
               ? text_at(ux_yaml_get(document, "metadata"), "name")
               : "";
}

/* Its entry, which is new if nothing has named it yet. */
static config_map_t *find_config_map(ux_arena_t *arena, config_maps_t *maps, const char *name)
{
    const size_t at = ux_index_add(arena, &maps->names, name, strlen(name));
    return at < maps->count ? &maps->items[at] : UX_APPEND(arena, maps->items, maps->count);
}

static void list_config_maps(ux_arena_t *arena, const ux_yaml_t *node, config_maps_t *maps)
{
    if (*config_map_name(node) != '\0') {
        find_config_map(arena, maps, config_map_name(node))->data = ux_yaml_get(node, "data");
    } else if (ux_is_one_of(key_of(node), UX_WORDS("configMapRef", "configMapKeyRef")) &&
               *text_at(node, "name") != '\0') {
        find_config_map(arena, maps, text_at(node, "name"))->is_taken = true;
    }
    for (size_t i = 0; i < node->count; i++) {
        list_config_maps(arena, &node->items[i], maps);
    }
}

/* The data of the ConfigMap that a reference names, or NULL. */
static const ux_yaml_t *config_map(const yaml_walk_t *walk, const ux_yaml_t *reference)
{
    return find_config_map(walk->source->arena, walk->maps, text_at(reference, "name"))->data;
}

static void read_entry(const yaml_walk_t *walk, const ux_yaml_t *name, const ux_yaml_t *map)
{
    ux_source_t *source = walk->source;
    const ux_yaml_t *value = ux_yaml_get(map, "value"), *from = ux_yaml_get(map, "valueFrom");
    const ux_yaml_t *reference = ux_yaml_get(from, "configMapKeyRef");
    if (value == NULL && reference != NULL) {
        value = ux_yaml_get(config_map(walk, reference), text_at(reference, "key"));
    }
    if (value != NULL && value->count == 0) {
        ux_source_set(source, name->text, expand(source, value), name->line);
        ux_clues_of_word(source, "", &(ux_word_t){value->text, value->line});
    } else if (value != NULL || from != NULL) {
        const char *what = from != NULL ? "valueFrom" : "a list or a map";
        ux_source_set(source, name->text, ux_source_unknown(source, what, strlen(what)),
                      name->line);
    } else if (map->count == 1 && ux_is_setting_name(name->text, strlen(name->text))) {
        /* Kubernetes sets a variable that has no value to the empty text. */
        ux_source_set(source, name->text, "", name->line);
    }
}

/* In the order in which they make up a command line. */
static const char *const command_keys[] = {"entrypoint", "command", "Cmd", "args", NULL};

static bool is_command(const ux_yaml_t *node)
{
    return ux_is_one_of(key_of(node), command_keys);
}

static void read_scalar(ux_source_t *source, const ux_yaml_t *owner, const ux_yaml_t *node)
{
    static const char *const scripts[] = {"run", "script", "setup", "commands", NULL};
    const char *key = node->key != NULL ? node->key->text : "";
    const size_t name = ux_assigned_name_length(node->text);
    if (ux_is_setting_name(key, strlen(key)) || ux_is_clue_variable(key)) {
        ux_source_set(source, key, expand(source, node), node->line);
    } else if (node->key == NULL && name > 0 &&
               (strcasestr(key_of(owner), "env") != NULL || strchr(node->text, ' ') == NULL)) {
        const ux_yaml_t value = {.text = node->text + name + 1, .line = node->line};
        ux_source_set(source, ux_strndup(source->arena, node->text, name), expand(source, &value),
                      node->line);
    } else if ((strstr(node->text, "UCX_") != NULL || ux_names_clue_variable(node->text)) &&
               (node->key == NULL || ux_name_index(scripts, key) >= 0 ||
                strchr(node->text, '\n') != NULL)) {
        (strchr(node->text, '\n') != NULL ? ux_read_fragment : ux_read_script)(
            source, node->text, node->line + (strchr(node->text, '\n') != NULL));
    } else {
        ux_clues_of_word(source, key, &(ux_word_t){node->text, node->line});
    }
}

/* A block of text starts on the line after its "|". */
static unsigned first_line(const ux_yaml_t *node)
{
    return node->line + (node->end_line > node->line &&
                         (node->end_column == 0 || strchr(node->text, '\n') != NULL));
}

/* A container's command and its arguments are one line, which overrides its environment. */
static void read_commands(ux_source_t *source, const ux_yaml_t *map)
{
    ux_word_t *words = NULL;
    size_t count = 0;
    source->unordered = false;
    for (const char *const *key = command_keys; *key != NULL; key++) {
        const ux_yaml_t *node = ux_yaml_get(map, *key);
        if (node != NULL && node->kind == UX_YAML_SCALAR) {
            *UX_APPEND(source->arena, words, count) = (ux_word_t){"-c", node->line};
            *UX_APPEND(source->arena, words, count) = (ux_word_t){node->text, first_line(node)};
        }
        for (size_t i = 0; node != NULL && i < node->count; i++) {
            const ux_yaml_t *item = &node->items[i];
            /* The "-c" of a script is often in the image's own entry point. */
            if (strchr(item->text, ' ') != NULL && strchr("-{", *item->text) == NULL &&
                (count == 0 || strcmp(words[count - 1].text, "-c") != 0)) {
                *UX_APPEND(source->arena, words, count) = (ux_word_t){"-c", item->line};
            }
            *UX_APPEND(source->arena, words, count) = (ux_word_t){item->text, first_line(item)};
        }
    }
    ux_read_command(source, words, count);
    source->unordered = true;
}

/* A container, a service, or a side of a disaggregated server: a process of its own. */
static bool is_role(const yaml_walk_t *walk, const ux_yaml_t *parent, const ux_yaml_t *node)
{
    const char *list = key_of(parent), *key = key_of(node);
    if (node->kind == UX_YAML_SCALAR || node->kind == UX_YAML_NULL) {
        return false;
    }
    const char *name = node->key != NULL ? key : text_at(node, "name");
    const bool is_named_end =
        (ux_yaml_get(node, "env") || ux_yaml_get(node, "envs") ||
         ux_yaml_get(node, "environment")) &&
        (strcasestr(name, "prefill") || strcasestr(name, "decode") ||
         ux_is_one_of(name,
                      UX_WORDS("server", "client", "sender", "receiver", "producer", "consumer",
                               "initiator", "target", "leader", "scheduler", "worker")));
    return strcmp(list, "containers") == 0 ||
           (!walk->in_role && (strcmp(list, "services") == 0 || is_named_end ||
                               strcasestr(key, "prefill") || strcasestr(key, "decode")));
}

static bool is_skipped(const yaml_walk_t *walk, const ux_yaml_t *parent, const ux_yaml_t *node)
{
    const char *key = key_of(node);
    if (*config_map_name(node) != '\0') {
        return find_config_map(walk->source->arena, walk->maps, config_map_name(node))->is_taken;
    }
    /* Compose's "x-" holds anchors, and an operator's other containers are sidecars. */
    return is_command(node) ||
           ux_is_one_of(key, UX_WORDS("initContainers", "annotations", "description", "envFrom",
                                      "livenessProbe", "readinessProbe", "startupProbe",
                                      "lifecycle", "healthcheck")) ||
           (ux_starts_with(key, "x-") && ux_yaml_get(parent, "services") != NULL) ||
           (strcmp(key, "containers") == 0 && ux_yaml_get(parent, "mainContainer") != NULL);
}

/* Two jobs of a pipeline, say, of which no schema tells that they are two processes. */
static void note_second_list(yaml_walk_t *walk, const ux_yaml_t *owner, const ux_yaml_t *holder,
                             const ux_yaml_t *list)
{
    if (walk->last_owner == owner && walk->last_holder != holder) {
        ux_source_note(
            walk->source, NULL, list->key->line,
            "these settings may be another process's; they are taken together with those above");
    }
    walk->last_owner = owner;
    walk->last_holder = holder;
}

/* Reads all below a node but the roles, which it only lists. `owner` has the node as a value. */
static void read_node(yaml_walk_t *walk, const ux_yaml_t *owner, const ux_yaml_t *node)
{
    ux_source_t *source = walk->source;
    if (!ux_source_spend(source, node->line, strlen(node->text))) {
        return;
    }
    if (node->kind == UX_YAML_SCALAR) {
        read_scalar(source, owner, node);
        return;
    }
    if (ux_yaml_get(node, "name") != NULL) {
        read_entry(walk, ux_yaml_get(node, "name"), node);
    }
    const ux_yaml_t *template = ux_yaml_get(node, "spec") != NULL ? node : walk->template;
    for (size_t i = 0; i < node->count && source->status == UX_OK; i++) {
        const ux_yaml_t *item = &node->items[i];
        walk->document = node == walk->documents ? item : walk->document;
        walk->template = template;
        if (is_skipped(walk, node, item)) {
            continue;
        }
        if (is_role(walk, node, item)) {
            *UX_APPEND(source->arena, walk->roles, walk->role_count) =
                (role_t){item, node, owner, template, walk->document};
        } else {
            const size_t count = source->gathered->count;
            read_node(walk, node, item);
            if (source->gathered->count > count && strcasestr(key_of(item), "env") != NULL) {
                note_second_list(walk, owner, node, item);
            }
        }
    }
    const ux_site_t *site = source->role.site;
    if (site == NULL || node != site->container) {
        read_commands(source, node);
    }
}

static void read_env_from(yaml_walk_t *walk, const ux_yaml_t *container)
{
    size_t count;
    const ux_yaml_t *sources = ux_yaml_items(ux_yaml_get(container, "envFrom"), &count);
    for (size_t i = 0; i < count; i++) {
        const ux_yaml_t *reference = ux_yaml_get(&sources[i], "configMapRef");
        const ux_yaml_t *data = config_map(walk, reference);
        if (data != NULL && ux_yaml_get(&sources[i], "prefix") == NULL) {
            read_node(walk, container, data);
            walk->source->first_own = walk->source->gathered->count;
        } else if (reference != NULL) {
            const ux_yaml_t *name = ux_yaml_get(reference, "name");
            ux_source_note_file(walk->source, reference->line, "the ConfigMap of envFrom",
                                name != NULL ? name->text : NULL);
        }
    }
}

static void name_role(ux_source_t *source, const role_t *role, bool is_container)
{
    ux_arena_t *arena = source->arena;
    const ux_yaml_t *node = role->node;
    const char *own = node->key == NULL ? text_at(node, "name") : key_of(node);
    const char *outer = source->role.name != NULL
                            ? source->role.name
                            : text_at(ux_yaml_get(role->document, "metadata"), "name");
    const char *what = is_container                                  ? "the container "
                       : strcmp(key_of(role->list), "services") == 0 ? "the service "
                                                                     : "";
    source->role.line = node->key != NULL ? node->key->line : node->line;
    source->role.name = *own != '\0' ? own : *outer != '\0' ? outer : "the container";
    source->role.place = *own == '\0' ? ux_format(arena, "the container of line %u", node->line)
                                      : ux_format(arena, "%s%.80s%s%.80s", what, own,
                                                  *outer != '\0' ? " of " : "", outer);
    ux_clues_of_name(source, outer, node->line);
    ux_clues_of_name(source, own, node->line);
}

/* An excerpt or a patch, which has neither an image nor resources, says nothing by its silence. */
static void describe_role(yaml_walk_t *walk, const role_t *role)
{
    ux_source_t *source = walk->source;
    const ux_yaml_t *node = role->node, *extra = ux_yaml_get(node, "extraPodSpec");
    const bool is_container = strcmp(key_of(role->list), "containers") == 0;
    const bool has_kind = ux_yaml_get(role->document, "kind") != NULL;
    const bool is_service = !has_kind && strcmp(key_of(role->list), "services") == 0;
    const ux_yaml_t *main = ux_yaml_get(extra, "mainContainer");
    const ux_yaml_t *resources = ux_yaml_get(node, "resources");
    name_role(source, role, is_container);
    ux_site_t *site = ux_source_site(source);
    *site = (ux_site_t){.documents = walk->documents,
                        .holder = node,
                        .container = main != NULL ? main : node,
                        .pod = is_container    ? role->pod
                               : extra != NULL ? extra
                                               : node};
    source->role.dialect = is_service                 ? UX_DIALECT_COMPOSE
                           : is_container || has_kind ? UX_DIALECT_KUBERNETES
                                                      : UX_DIALECT_YAML;
    if (is_service && (ux_yaml_get(node, "image") || ux_yaml_get(node, "build"))) {
        ux_clues_of_service(source, node, walk->has_templates);
    } else if (ux_yaml_get(resources, "limits") || ux_yaml_get(resources, "requests") ||
               ((is_container || main != NULL) && ux_yaml_get(site->container, "image"))) {
        walk->pod_id = walk->pod == site->pod ? walk->pod_id : ux_new_id(source);
        walk->pod = site->pod;
        source->role.dialect = UX_DIALECT_KUBERNETES;
        ux_clues_of_pod(source, ux_yaml_get(role->template, "metadata"), walk->pod_id,
                        walk->has_templates || !has_kind || !is_container);
    }
}

/* An MPIJob's launcher runs no rank: its command line belongs to the workers. */
static const ux_yaml_t *mpi_launcher(const role_t *role)
{
    const ux_yaml_t *specs = ux_yaml_get(ux_yaml_get(role->document, "spec"), "mpiReplicaSpecs");
    const ux_yaml_t *template = ux_yaml_get(ux_yaml_get(specs, "Launcher"), "template");
    size_t count;
    const ux_yaml_t *containers =
        ux_yaml_items(ux_yaml_get(ux_yaml_get(template, "spec"), "containers"), &count);
    return count > 0 && ux_yaml_get(specs, "Worker") != NULL ? containers : NULL;
}

static void read_mpi_job(ux_source_t *source, const role_t *role, const ux_yaml_t *launcher)
{
    const ux_yaml_t *spec = ux_yaml_get(role->document, "spec");
    const ux_yaml_t *slots = ux_yaml_get(spec, "slotsPerWorker");
    const ux_yaml_t *kind = ux_yaml_get(spec, "mpiImplementation");
    size_t count;
    const ux_yaml_t *entries = ux_yaml_items(ux_yaml_get(launcher, "env"), &count);
    if (slots != NULL && ux_count_in(slots->text) > 0) {
        ux_clue(source, UX_TOPIC_PPN, slots->text, slots->line, "slotsPerWorker: %s", slots->text);
    }
    const bool is_open = kind == NULL || strcmp(kind->text, "OpenMPI") == 0;
    ux_clue(source, UX_TOPIC_CALLER, is_open ? "openmpi" : "mpich", (kind ? kind : spec)->line,
            "an MPIJob of %.80s", kind != NULL ? kind->text : "Open MPI")
        ->assumed = !is_open;
    ux_source_site(source)->mpi_launcher = launcher;
    if (source->gathered->count > source->first_own) {
        ux_source_note(source, NULL, role->node->line,
                       "ranks that start by ssh may not see this container's settings; they are "
                       "read as if they did");
    }
    /* They reach a rank only by -x. */
    for (size_t i = 0; i < count; i++) {
        const ux_yaml_t *value = ux_yaml_get(&entries[i], "value");
        if (value != NULL) {
            ux_source_define(source, text_at(&entries[i], "name"), expand(source, value),
                             value->line);
        }
    }
    read_commands(source, launcher);
}

static void read_roles(yaml_walk_t *outer);

static void read_role(yaml_walk_t *outer, const role_t *role)
{
    ux_source_t *source = outer->source;
    const ux_yaml_t *launcher = mpi_launcher(role);
    if (launcher == role->node) {
        return;
    }
    const ux_source_state_t *before = ux_source_save(source, role->node->line);
    const size_t first = source->found_count;
    yaml_walk_t walk = {source,         outer->documents,    role->document,
                        role->template, .maps = outer->maps, .has_templates = outer->has_templates,
                        .in_role = true};
    source->first_own = source->gathered->count;
    describe_role(outer, role);
    const ux_yaml_t *container = source->role.site->container;
    read_env_from(&walk, container);
    read_node(&walk, role->list, role->node);
    if (launcher != NULL) {
        read_mpi_job(source, role, launcher);
    } else if (walk.role_count == 0) {
        read_commands(source, container);
    }
    ux_sides_settle(source, first, false);
    if (walk.role_count > 0) {
        read_roles(&walk);
    } else if (source->found_count == first) {
        ux_sides_add(source);
    }
    for (size_t i = first; i < source->found_count; i++) {
        source->found[i].has_own_settings |= ux_source_has_changed(source, before);
    }
    ux_source_restore(source, before);
}

static void read_roles(yaml_walk_t *outer)
{
    for (size_t i = 0; i < outer->role_count && outer->source->status == UX_OK; i++) {
        read_role(outer, &outer->roles[i]);
    }
}

static void read_documents(ux_source_t *source, const ux_yaml_t *documents, bool has_templates)
{
    config_maps_t maps = {0};
    yaml_walk_t walk = {source, documents, .maps = &maps, .has_templates = has_templates};
    list_config_maps(source->arena, documents, &maps);
    const size_t first = source->found_count;
    const ux_yaml_t *root = documents->count == 1 ? documents->items : NULL;
    /* The values of a chart with one container have its keys at the top. */
    if (root != NULL && ux_yaml_get(ux_yaml_get(root, "resources"), "limits") != NULL) {
        describe_role(&walk, &(role_t){root, documents, root, root, root});
        source->role.name = source->role.place = NULL;
    } else {
        source->role.dialect = UX_DIALECT_YAML;
        *ux_source_site(source) = (ux_site_t){.holder = root, .documents = documents};
    }
    read_node(&walk, documents, documents);
    if (root != NULL && source->role.site->container == root) {
        read_commands(source, root);
    }
    ux_sides_settle(source, first, true);
    /* A script among the shared parts, as in a ConfigMap, is what the containers run. */
    if (walk.role_count > 0 && source->found_count == first + 1) {
        const ux_found_t *script = &source->found[--source->found_count];
        for (size_t i = 0; i < script->settings.count; i++) {
            source->gathered->count = i == 0 ? source->first_item : source->gathered->count;
            *UX_APPEND(source->arena, source->gathered->items, source->gathered->count) =
                script->settings.items[i];
        }
        memcpy(source->role.clues, script->role.clues, sizeof(script->role.clues));
    }
    read_roles(&walk);
}

void ux_read_manifest(ux_source_t *source, const char *text)
{
    const ux_yaml_t *documents;
    char *plain = without_templates(source->arena, text);
    drop_elisions(plain);
    ux_error_t error;
    if (ux_yaml_parse_stream(source->arena, source->name, plain, strlen(plain), &documents,
                             &error) == UX_OK) {
        const bool unordered = source->unordered;
        source->unordered = true;
        read_documents(source, documents, strstr(text, "{{") != NULL);
        source->unordered = unordered;
    } else if (source->depth > 0 || ux_is_prose(source->name)) {
        ux_read_script(source, text, 1); /* a script or notes, which only looked so */
    } else {
        *source->error = error;
        source->status = UX_BAD_INPUT;
    }
}
