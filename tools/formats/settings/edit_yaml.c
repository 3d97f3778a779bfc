/* Edits of Kubernetes manifests, Compose files and other YAML, in the style of their neighbours. */
#include "tools/formats/settings/rewrite.h"

/* One value, as it is written among indented lines and within brackets. */
typedef struct value {
    const char *block; /* starts with a newline if it stands below its key */
    const char *flow;
} value_t;

static value_t scalar(const char *text)
{
    return (value_t){text, text};
}

/* Always in quotes, since Kubernetes refuses a value that reads as a number or as "n". */
static const char *quoted(ux_arena_t *arena, const char *text)
{
    char *word = ux_alloc(arena, 2, strlen(text) + 2), *end = stpcpy(word, "\"");
    for (; *text != '\0'; text++) {
        end = stpcpy(end, *text == '"' || *text == '\\' ? "\\" : "");
        *end++ = *text;
    }
    *end = '"';
    return word;
}

/* A key or a plain word, which JSON alone needs in quotes. */
static const char *word(const ux_task_t *task, const char *text)
{
    const char *start = task->role->text + strspn(task->role->text, " \n");
    return *start == '{' || *start == '[' ? quoted(task->arena, text) : text;
}

static const char *indented(ux_arena_t *arena, const char *text)
{
    const ux_strings_t lines = ux_strings_split(arena, text, '\n');
    return ux_strings_join(arena, &lines, "\n  ");
}

static value_t entry(const ux_task_t *task, const char *key, value_t value)
{
    return (value_t){ux_format(task->arena, "%s:%s%s", key, *value.block == '\n' ? "" : " ",
                               indented(task->arena, value.block)),
                     ux_format(task->arena, "%s: %s", word(task, key), value.flow)};
}

static value_t item(const ux_task_t *task, value_t value)
{
    return (value_t){ux_format(task->arena, "- %s", indented(task->arena, value.block)),
                     value.flow};
}

static value_t holding(const ux_task_t *task, value_t member, const char *brackets)
{
    return (value_t){ux_format(task->arena, "\n%s", member.block),
                     ux_format(task->arena, "%c%s%c", brackets[0], member.flow, brackets[1])};
}

static size_t offset_of(const ux_task_t *task, unsigned line, unsigned column)
{
    const char *text = ux_rewrite_line(task, line), *at = text;
    for (; *at != '\0' && column > 0; column--) {
        do {
            at++;
        } while ((*at & 0xc0) == 0x80);
    }
    return (size_t)(at - text);
}

/* The end of an indented list or map is only seen at what follows it, comments and all. */
static unsigned last_line(const ux_yaml_t *node)
{
    unsigned last = node->key != NULL ? node->key->line : node->line;
    if (node->count == 0 || node->is_flow) {
        return UX_MAX(last, node->end_line - (node->end_column == 0));
    }
    for (size_t i = 0; i < node->count; i++) {
        const unsigned own = last_line(&node->items[i]);
        last = UX_MAX(last, own);
    }
    return last;
}

static void replace(ux_task_t *task, const ux_yaml_t *node, const char *text)
{
    task->is_spoilt |= node->end_line != node->line;
    ux_rewrite_splice(
        task, node->line, offset_of(task, node->line, node->column),
        offset_of(task, node->line, node->end_column),
        ux_format(task->arena, "%s%s", node->column == node->end_column ? " " : "", text));
}

/* Adds an item at the end of a list, or an entry at the start of a map. */
static void insert(ux_task_t *task, const ux_yaml_t *parent, value_t member)
{
    if (parent->is_flow) {
        const size_t at = offset_of(task, parent->line, parent->column) + 1;
        ux_rewrite_splice(task, parent->line, at, at,
                          ux_format(task->arena, "%s%s", member.flow, parent->count ? ", " : ""));
    } else if (parent->kind == UX_YAML_LIST) {
        const char *line = ux_rewrite_line(task, parent->items->line);
        ux_rewrite_add(task, last_line(parent), strspn(line, " "), member.block);
    } else if (parent->count > 0) {
        const ux_yaml_t *key = parent->items->key;
        const bool starts_line = strspn(ux_rewrite_line(task, key->line), " ") == key->column;
        ux_rewrite_add(task, starts_line ? key->line - 1 : last_line(parent->items), key->column,
                       member.block);
    }
}

static value_t nested(const ux_task_t *task, const char *const *path, value_t value)
{
    return *path == NULL ? value
                         : holding(task, entry(task, *path, nested(task, path + 1, value)), "{}");
}

/* Gives the value to the key at the end of a path, or adds it to the list there. */
static void put(ux_task_t *task, const ux_yaml_t *map, const char *const *path, value_t value,
                bool is_item)
{
    const ux_yaml_t *node = ux_yaml_get(map, *path);
    if (map == NULL || map->kind != UX_YAML_MAP) {
        task->is_spoilt = true;
    } else if (node != NULL && node->kind != UX_YAML_NULL && path[1] != NULL) {
        put(task, node, path + 1, value, is_item);
    } else if (node != NULL && is_item && node->kind == UX_YAML_LIST) {
        insert(task, node, item(task, value));
    } else if (node != NULL && !is_item && path[1] == NULL) {
        replace(task, node, value.flow);
    } else {
        value = nested(task, path + 1, is_item ? holding(task, item(task, value), "[]") : value);
        if (node != NULL) {
            task->is_spoilt |= node->kind != UX_YAML_NULL;
            replace(task, node, value.flow);
        } else {
            insert(task, map, entry(task, *path, value));
        }
    }
}

/* An only member takes its list or map with it, since Compose refuses an empty one. */
static void remove_member(ux_task_t *task, const ux_yaml_t *parent, const ux_yaml_t *node)
{
    const ux_yaml_t *first = node->key != NULL ? node->key : node;
    if (parent->is_flow) {
        const char *line = ux_rewrite_line(task, first->line);
        size_t start = offset_of(task, first->line, first->column);
        size_t end = offset_of(task, first->line, node->end_column);
        const size_t gap = strspn(line + end, " ");
        if (line[end + gap] == ',') {
            end += gap + 1 + strspn(line + end + gap + 1, " ");
        } else {
            while (start > 0 && strchr(", ", line[start - 1]) != NULL) {
                start--;
            }
        }
        task->is_spoilt |= node->end_line != first->line;
        ux_rewrite_splice(task, first->line, start, end, "");
        return;
    }
    const unsigned top = parent->count == 1 && parent->key ? parent->key->line : first->line;
    for (unsigned line = last_line(node); line >= top && line > 0; line--) {
        ux_rewrite_remove(task, line);
    }
}

/* `node` is a member of `parent`. False if it does not set the variable, or that was no help. */
static bool edit_member(ux_task_t *task, const ux_yaml_t *parent, const ux_yaml_t *node)
{
    ux_arena_t *arena = task->arena;
    const ux_yaml_t *name = ux_yaml_get(node, "name"), *value = ux_yaml_get(node, "value");
    const bool is_entry = name != NULL && strcmp(name->text, task->name) == 0;
    const bool is_key = node->key != NULL && strcmp(node->key->text, task->name) == 0;
    const bool is_pair =
        node->key == NULL && ux_starts_with(node->text, ux_format(arena, "%s=", task->name));
    if (!is_entry && !is_key && !is_pair) {
        return false;
    }
    if (task->value == NULL) {
        remove_member(task, parent, node);
    } else if (is_pair) {
        replace(task, node, quoted(arena, ux_format(arena, "%s=%s", task->name, task->value)));
    } else if (is_key || value != NULL) {
        replace(task, is_key ? node : value, quoted(arena, task->value));
    } else {
        const ux_yaml_t *from = ux_yaml_get(node, "valueFrom");
        const value_t own = entry(task, "value", scalar(quoted(arena, task->value)));
        if (from != NULL && !node->is_flow) {
            remove_member(task, node, from);
            ux_rewrite_add(task, from->key->line - 1, from->key->column, own.block);
        } else {
            task->is_spoilt = from != NULL;
            insert(task, node, own);
        }
    }
    return ux_offer(task);
}

/* With a `line`, only what stands on it is tried. */
static bool edit_below(ux_task_t *task, const ux_yaml_t *parent, unsigned line)
{
    for (size_t i = 0; parent != NULL && i < parent->count; i++) {
        const ux_yaml_t *node = &parent->items[i], *name = ux_yaml_get(node, "name");
        const bool is_there = line == 0 || line == (name != NULL ? name : node)->line;
        if ((is_there && edit_member(task, parent, node)) || edit_below(task, node, line)) {
            return true;
        }
    }
    return false;
}

static bool add_variable(ux_task_t *task, const ux_yaml_t *holder, const char *key)
{
    ux_arena_t *arena = task->arena;
    const ux_yaml_t *list = ux_yaml_get(holder, key);
    const value_t text = scalar(quoted(arena, task->value));
    const bool is_compose = task->role->dialect == UX_DIALECT_COMPOSE;
    const bool is_list = list != NULL && list->kind == UX_YAML_LIST;
    if (list != NULL && list->kind == UX_YAML_MAP ? true : is_compose && !is_list) {
        put(task, holder, UX_WORDS(key, task->name), text, false);
    } else if (is_compose || (is_list && list->count > 0 && list->items->kind == UX_YAML_SCALAR)) {
        const char *pair = ux_format(arena, "%s=%s", task->name, task->value);
        put(task, holder, UX_WORDS(key), scalar(quoted(arena, pair)), true);
    } else {
        const value_t name = entry(task, "name", scalar(word(task, task->name)));
        const value_t value = entry(task, "value", text);
        const char *flow = ux_format(arena, "{%s, %s}", name.flow, value.flow);
        const bool in_brackets = is_list && list->count > 0 && list->items->is_flow;
        put(task, holder, UX_WORDS(key),
            (value_t){in_brackets ? flow : ux_format(arena, "%s\n%s", name.block, value.block),
                      flow},
            true);
    }
    return ux_offer(task);
}

/* An MPIJob's ranks start by ssh, and so have none of their container's variables. */
static bool add_to_mpirun(ux_task_t *task)
{
    ux_arena_t *arena = task->arena;
    const ux_site_t *site = task->site;
    task->place = "in the launcher's command";
    const char *option = site->is_hydra ? "-genv" : "-x";
    const char *pair = quoted(arena, ux_format(arena, "%s=%s", task->name, task->value));
    for (const char *const *key = UX_WORDS("command", "args"); site->mpirun.text && *key; key++) {
        const ux_yaml_t *list = ux_yaml_get(site->mpi_launcher, *key);
        for (size_t i = 0; list != NULL && i < list->count; i++) {
            const ux_yaml_t *node = &list->items[i];
            if (strcmp(node->text, site->mpirun.text) != 0) {
                continue;
            }
            if (list->is_flow) {
                const size_t end = offset_of(task, node->line, node->end_column);
                ux_rewrite_splice(task, node->line, end, end,
                                  ux_format(arena, ", \"%s\", %s", option, pair));
            } else {
                ux_rewrite_add(task, node->line, strspn(ux_rewrite_line(task, node->line), " "),
                               ux_format(arena, "- %s\n- %s", option, pair));
            }
            return ux_offer(task);
        }
    }
    return site->mpirun.text != NULL && ux_propose_mpirun_option(task);
}

static bool has_settings_as_keys(const ux_yaml_t *map)
{
    bool has = false;
    for (size_t i = 0; map != NULL && map->kind == UX_YAML_MAP && i < map->count; i++) {
        has |= ux_is_setting(map->items[i].key->text);
    }
    return has;
}

static bool add_anywhere(ux_task_t *task)
{
    const ux_site_t *site = task->site;
    const ux_dialect_t dialect = task->role->dialect;
    if (site->mpi_launcher != NULL && task->topic != UX_TOPIC_GPUS) {
        return add_to_mpirun(task);
    }
    for (const char *const *key = UX_WORDS("env", "envs", "environment", "extraEnv", "data");
         *key != NULL; key++) {
        if ((ux_yaml_get(site->container, *key) && add_variable(task, site->container, *key)) ||
            (ux_yaml_get(site->holder, *key) && add_variable(task, site->holder, *key))) {
            return true;
        }
    }
    if (has_settings_as_keys(site->holder)) {
        put(task, site->holder, UX_WORDS(task->name), scalar(quoted(task->arena, task->value)),
            false);
        return ux_offer(task);
    }
    return dialect != UX_DIALECT_YAML &&
           add_variable(task, site->container,
                        dialect == UX_DIALECT_COMPOSE ? "environment" : "env");
}

static bool edit_variable(ux_task_t *task)
{
    const ux_site_t *site = task->site;
    /* A line of a script within the file has no node of its own. */
    return (task->line != 0 && edit_below(task, site->documents, task->line)) ||
           (task->line != 0 && ux_propose_in_place(task)) ||
           (site->container != NULL && edit_below(task, site->holder, 0)) ||
           (task->value != NULL && add_anywhere(task));
}

static bool edit_pod(ux_task_t *task)
{
    static const char *const keys[] = {"hostIPC", "hostPID", "hostNetwork"};
    const ux_site_t *site = task->site;
    const bool is_wrapped = ux_yaml_get(site->holder, "extraPodSpec") != NULL ||
                            ux_yaml_get(site->holder, "componentType") != NULL;
    if (task->topic == UX_TOPIC_GPUS) {
        task->name = "NVIDIA_VISIBLE_DEVICES";
        task->value = "all";
        task->line = 0;
        task->remark = "The node's container runtime must accept this variable, and each process "
                       "must then choose its own GPU.";
        return edit_variable(task);
    }
    if (task->topic == UX_TOPIC_NICS) {
        task->remark = "Use the name that your cluster's RDMA device plugin advertises, and give "
                       "the container the capability IPC_LOCK.";
        put(task, site->holder,
            is_wrapped ? UX_WORDS("resources", "limits", "custom", "rdma/ib")
                       : UX_WORDS("resources", "limits", "rdma/ib"),
            scalar("\"1\""), false);
        return ux_offer(task);
    }
    const char *key = task->topic == UX_TOPIC_PID && task->shares_pod ? "shareProcessNamespace"
                                                                      : keys[task->topic];
    if (task->role->place != NULL && !is_wrapped && site->pod != site->holder) {
        task->place = ux_format(task->arena, "in the pod of %s", task->role->place);
    }
    if (task->topic == UX_TOPIC_NET) {
        task->remark = "Pods on one node then need ports of their own.";
    }
    put(task, is_wrapped ? site->holder : site->pod,
        is_wrapped ? UX_WORDS("extraPodSpec", key) : UX_WORDS(key), scalar("true"), false);
    return ux_offer(task);
}

static bool edit_reserved_gpus(ux_task_t *task, const ux_yaml_t *list)
{
    const ux_yaml_t *device = list != NULL && list->count == 1 ? list->items : NULL;
    const ux_yaml_t *ids = ux_yaml_get(device, "device_ids");
    if (ids != NULL && ids->end_line == ids->key->line) {
        const ux_yaml_t both = {.line = ids->key->line,
                                .column = ids->key->column,
                                .end_line = ids->end_line,
                                .end_column = ids->end_column};
        replace(task, &both, entry(task, "count", scalar(word(task, "all"))).flow);
    } else if (ids != NULL) {
        for (unsigned line = last_line(ids); line > ids->key->line; line--) {
            ux_rewrite_remove(task, line);
        }
        replace(task, ids->key, "count");
        const size_t end = strlen(ux_rewrite_line(task, ids->key->line));
        ux_rewrite_splice(task, ids->key->line, end, end, " all");
    } else {
        put(task, device, UX_WORDS("count"), scalar(word(task, "all")), false);
    }
    return ux_offer(task);
}

static bool edit_service(ux_task_t *task)
{
    static const char *const keys[] = {"ipc", "pid", "network_mode"};
    const ux_yaml_t *service = task->site->holder;
    if (task->topic == UX_TOPIC_GPUS) {
        const ux_yaml_t *resources = ux_yaml_get(ux_yaml_get(service, "deploy"), "resources");
        task->remark = "Each process must then choose its own GPU.";
        if (edit_reserved_gpus(task,
                               ux_yaml_get(ux_yaml_get(resources, "reservations"), "devices")) ||
            edit_reserved_gpus(task, ux_yaml_get(service, "gpus"))) {
            return true;
        }
        task->name = "NVIDIA_VISIBLE_DEVICES";
        task->value = "all";
        return edit_variable(task);
    }
    if (task->topic == UX_TOPIC_NICS) {
        task->remark = "The service also needs an unlimited memlock under ulimits.";
        put(task, service, UX_WORDS("devices"), scalar(word(task, "/dev/infiniband")), true);
    } else {
        task->remark =
            task->topic == UX_TOPIC_NET ? "It can then have no networks or ports." : NULL;
        put(task, service, UX_WORDS(keys[task->topic]), scalar(word(task, "host")), false);
    }
    return ux_offer(task);
}

bool ux_propose_in_yaml(ux_task_t *task)
{
    return task->name != NULL                          ? edit_variable(task)
           : task->role->dialect == UX_DIALECT_COMPOSE ? edit_service(task)
                                                       : edit_pod(task);
}
