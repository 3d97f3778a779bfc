/* What a container of Kubernetes, or a service of Compose, shares with its node. */
#include "tools/formats/settings/clues.h"

static bool is_true(const ux_yaml_t *node)
{
    return node != NULL && ux_is_one_of(node->text, UX_WORDS("true", "True", "TRUE", "yes", "on"));
}

static bool has_any(const char *text, const char *const *parts)
{
    for (; *parts != NULL; parts++) {
        if (strcasestr(text, *parts) != NULL) {
            return true;
        }
    }
    return false;
}

static bool lacks_nics(const ux_source_t *source)
{
    const char *value = source->role.clues[UX_TOPIC_NICS].value;
    return value != NULL && strcmp(value, "none") == 0;
}

/* The cluster decides what such a thing brings. */
static void doubt_nics(ux_source_t *source, const ux_yaml_t *node, const char *what)
{
    if (lacks_nics(source)) {
        ux_clue(source, UX_TOPIC_NICS, "all", node->line, "%.80s may bring RDMA devices", what)
            ->assumed = true;
    }
}

static void read_resources(ux_source_t *source, const ux_yaml_t *map)
{
    for (size_t i = 0; map != NULL && map->kind == UX_YAML_MAP && i < map->count; i++) {
        const ux_yaml_t *amount = &map->items[i];
        const char *name = amount->key->text;
        if (strcmp(name, "custom") == 0) {
            read_resources(source, amount);
        } else if (strcmp(amount->text, "0") == 0) {
            continue;
        } else if (strcmp(name, "gpu") == 0 || has_any(name, UX_WORDS(".com/gpu", ".com/mig-"))) {
            const char *id = source->role.clues[UX_TOPIC_CONTAINER].value;
            ux_clue(source, UX_TOPIC_GPUS, id, amount->line, "%.80s: %.80s", name, amount->text);
            ux_clue(source, UX_TOPIC_GPU_COUNT, amount->text, amount->line, "%.80s", name);
        } else if (has_any(name, UX_WORDS("rdma", "roce", "infiniband", "mlnx", "mlx", "mellanox",
                                          "/efa", "/ib", "hca", "hostdev"))) {
            ux_clue(source, UX_TOPIC_NICS, "all", amount->line, "it has %.80s", name);
        } else if (strchr(name, '/') != NULL) {
            doubt_nics(source, amount, name);
        }
    }
}

static void read_volumes(ux_source_t *source, const ux_site_t *site)
{
    size_t count;
    const ux_yaml_t *mounts = ux_yaml_items(ux_yaml_get(site->container, "volumeMounts"), &count);
    for (size_t i = 0; i < count; i++) {
        const ux_yaml_t *path = ux_yaml_get(&mounts[i], "mountPath");
        if (path != NULL) {
            ux_clues_of_path(source, path->text, path->line);
        }
    }
}

static void read_networks(ux_source_t *source, const ux_yaml_t *metadata)
{
    const ux_yaml_t *annotations = ux_yaml_get(metadata, "annotations");
    for (size_t i = 0; annotations && annotations->kind == UX_YAML_MAP && i < annotations->count;
         i++) {
        const ux_yaml_t *key = annotations->items[i].key;
        if (has_any(key->text, UX_WORDS("cncf.io/networks", "gke.io/interfaces"))) {
            doubt_nics(source, key, key->text);
        }
    }
}

static void assume_what_is_absent(ux_source_t *source, const char *pod_id)
{
    ux_clue_t *clues = source->role.clues;
    for (ux_topic_t topic = UX_TOPIC_IPC; topic <= UX_TOPIC_NET; topic++) {
        clues[topic].assumed |=
            clues[topic].value == pod_id || clues[topic].value == clues[UX_TOPIC_CONTAINER].value;
    }
    clues[UX_TOPIC_NICS].assumed |= lacks_nics(source);
}

void ux_clues_of_pod(ux_source_t *source, const ux_yaml_t *metadata, const char *pod_id,
                     bool is_partial)
{
    static const char *const keys[] = {"hostIPC", "hostPID", "hostNetwork",
                                       "RDMA resource, privilege or /dev/infiniband"};
    const ux_site_t *site = source->role.site;
    ux_clues_of_new_container(source, ux_new_id(source), source->role.line, keys);
    const ux_yaml_t *together = ux_yaml_get(site->pod, "shareProcessNamespace");
    for (ux_topic_t topic = UX_TOPIC_IPC; topic <= UX_TOPIC_NET; topic++) {
        const ux_yaml_t *host = ux_yaml_get(site->pod, keys[topic]);
        ux_clue_t *clue = &source->role.clues[topic];
        clue->value = topic != UX_TOPIC_PID || is_true(together) ? pod_id : clue->value;
        if (host != NULL) {
            ux_clue(source, topic, is_true(host) ? UX_OF_HOST : clue->value, host->line,
                    "%s: %.80s", keys[topic], host->text);
        }
    }
    const ux_yaml_t *const holders[] = {site->holder, site->container};
    for (size_t i = 0; i < UX_COUNT(holders); i++) {
        const ux_yaml_t *resources = ux_yaml_get(holders[i], "resources");
        read_resources(source, ux_yaml_get(resources, "requests"));
        read_resources(source, ux_yaml_get(resources, "limits"));
        if (ux_yaml_get(resources, "claims") != NULL) {
            doubt_nics(source, ux_yaml_get(resources, "claims"), "a resource claim");
        } else if (resources != NULL && resources->kind != UX_YAML_MAP && is_partial) {
            doubt_nics(source, resources, "the template");
        }
    }
    read_volumes(source, site);
    read_networks(source, metadata);
    const ux_yaml_t *privileged =
        ux_yaml_get(ux_yaml_get(site->container, "securityContext"), "privileged");
    if (is_true(privileged)) {
        ux_clues_of_privilege(source, privileged->line);
    }
    if (is_partial) {
        assume_what_is_absent(source, pod_id);
    }
}

static void read_reserved_gpus(ux_source_t *source, const ux_yaml_t *list)
{
    size_t count, id_count;
    const ux_yaml_t *devices = ux_yaml_items(list, &count);
    for (size_t i = 0; i < count; i++) {
        const ux_yaml_t *how_many = ux_yaml_get(&devices[i], "count");
        const ux_yaml_t *ids = ux_yaml_items(ux_yaml_get(&devices[i], "device_ids"), &id_count);
        ux_strings_t texts = {0};
        for (size_t at = 0; at < id_count; at++) {
            ux_strings_add(source->arena, &texts, ux_expand_value(source, ids[at].text, ids->line));
        }
        if (id_count > 0) {
            ux_clues_of_gpus(
                source, "it reserves",
                ux_format(source->arena, "device=%s", ux_strings_join(source->arena, &texts, ",")),
                ids->line);
        } else {
            const ux_yaml_t *place = how_many != NULL ? how_many : &devices[i];
            ux_clues_of_gpus(source, "its count of GPUs is",
                             how_many ? ux_expand_value(source, place->text, place->line) : "all",
                             place->line);
        }
    }
}

void ux_clues_of_service(ux_source_t *source, const ux_yaml_t *service, bool is_partial)
{
    static const char *const keys[] = {"ipc", "pid", "network_mode"};
    const char *id = ux_format(source->arena, "%s %s", source->name, service->key->text);
    ux_clues_of_new_container(source, id, source->role.line,
                              UX_WORDS("ipc: host", "pid: host", "network_mode: host",
                                       "/dev/infiniband, and is not privileged"));
    for (ux_topic_t topic = UX_TOPIC_IPC; topic <= UX_TOPIC_NET; topic++) {
        const ux_yaml_t *mode = ux_yaml_get(service, keys[topic]);
        if (mode != NULL) {
            ux_clues_of_namespace(source, topic, ux_format(source->arena, "%s:", keys[topic]),
                                  ux_expand_value(source, mode->text, mode->line), mode->line);
        }
    }
    const ux_yaml_t *resources = ux_yaml_get(ux_yaml_get(service, "deploy"), "resources");
    read_reserved_gpus(source, ux_yaml_get(ux_yaml_get(resources, "reservations"), "devices"));
    read_reserved_gpus(source, ux_yaml_get(service, "gpus"));
    for (const char *const *key = UX_WORDS("devices", "volumes"); *key != NULL; key++) {
        size_t count;
        const ux_yaml_t *paths = ux_yaml_items(ux_yaml_get(service, *key), &count);
        for (size_t i = 0; i < count; i++) {
            const ux_yaml_t *from = ux_yaml_get(&paths[i], "source");
            ux_clues_of_path(source, (from != NULL ? from : &paths[i])->text, paths[i].line);
        }
    }
    if (is_true(ux_yaml_get(service, "privileged"))) {
        ux_clues_of_privilege(source, ux_yaml_get(service, "privileged")->line);
    }
    if (ux_yaml_get(service, "env_file") != NULL) {
        const ux_yaml_t *given = ux_yaml_get(service, "env_file");
        size_t count;
        const ux_yaml_t *files = ux_yaml_items(given, &count);
        for (size_t i = 0; i < count; i++) {
            const ux_yaml_t *path = ux_yaml_get(&files[i], "path");
            ux_source_note_file(source, files[i].line, "the env_file",
                                (path != NULL ? path : &files[i])->text);
        }
    }
    if (is_partial || ux_yaml_get(service, "extends") != NULL) {
        assume_what_is_absent(source, id);
    }
}
