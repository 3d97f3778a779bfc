#include "tools/formats/settings/sides.h"

#include "engine/base/each.h"
#include "tools/formats/settings/clues.h"

enum {
    MAX_FOUND = 256
};

ux_site_t *ux_source_site(ux_source_t *source)
{
    ux_site_t *site = UX_NEW(source->arena, ux_site_t);
    *site = source->role.site != NULL ? *source->role.site : *site;
    source->role.site = site;
    return site;
}

static void add_items(ux_arena_t *arena, const ux_gathered_t *from, size_t first, ux_gathered_t *to)
{
    for (size_t i = first; i < from->count; i++) {
        *UX_APPEND(arena, to->items, to->count) = from->items[i];
    }
}

static ux_gathered_t own_settings(ux_source_t *source)
{
    ux_gathered_t own = {0};
    const ux_strings_t *removed = &source->gathered->removed;
    ux_source_spend(source, source->role.line,
                    source->gathered->count * sizeof(*own.items) + removed->count * sizeof(char *));
    add_items(source->arena, source->gathered, source->first_item, &own);
    ux_strings_add_all(source->arena, &own.removed, *removed);
    return own;
}

ux_found_t *ux_sides_add(ux_source_t *source)
{
    if (source->found_count >= MAX_FOUND) {
        ux_source_note(source, NULL, source->role.line,
                       "only the first %d launches and containers are read", MAX_FOUND);
        return NULL;
    }
    ux_found_t *found = UX_APPEND(source->arena, source->found, source->found_count);
    *found = (ux_found_t){own_settings(source), .role = source->role};
    return found;
}

static const char *clue_of(const ux_found_t *found, ux_topic_t topic)
{
    return found->role.clues[topic].value != NULL ? found->role.clues[topic].value : "";
}

/* The values that count, as text that does not depend on their order. */
static const char *summary_of(ux_source_t *source, const ux_gathered_t *settings)
{
    ux_index_t seen = {0};
    ux_strings_t words = {0};
    for (size_t i = settings->count; i-- > 0;) {
        const ux_assignment_t *item = &settings->items[i];
        const size_t known = seen.count;
        if (ux_source_spend(source, 1, strlen(item->name) + strlen(item->value)) &&
            ux_index_add(source->arena, &seen, item->name, strlen(item->name)) == known) {
            ux_strings_addf(source->arena, &words, "%s=%s", item->name, item->value);
        }
    }
    ux_strings_sort(&words);
    return ux_strings_join(source->arena, &words, " ");
}

/* The script's last settings, under those that the launch has for itself. */
static void take_later_settings(ux_source_t *source, ux_found_t *launch)
{
    const ux_gathered_t *before = &launch->before->gathered, seen = launch->settings;
    size_t own = 0;
    for (size_t i = launch->before->first_item; i < before->count; i++) {
        own += own < seen.count && seen.items[own].value == before->items[i].value;
    }
    launch->settings = own_settings(source);
    add_items(source->arena, &seen, own, &launch->settings);
    for (ux_topic_t topic = 0; topic < UX_TOPIC_COUNT; topic++) {
        if (launch->role.clues[topic].why == launch->before->role.clues[topic].why) {
            launch->role.clues[topic] = source->role.clues[topic];
        }
    }
}

/* A launch sees what was set before it. Only a paste may give its settings afterwards. */
static void judge_later_settings(ux_source_t *source, ux_found_t *launch, bool is_only,
                                 bool is_last, bool unordered)
{
    const char *changed = ux_source_changes(source, launch->before);
    const bool is_paste = *source->role.text != '#' && strstr(source->name, ".sh") == NULL;
    const bool takes = unordered || launch->in_function || (is_only && is_paste);
    if (changed != NULL && !unordered && (is_only || takes || is_last)) {
        ux_settings_note_t *note = ux_source_note(
            source, NULL, launch->role.line, "after this launch the script changes %s; %s", changed,
            takes ? "the launch is read as if it came last" : "the launch does not see that");
        note->doubt = takes ? note->doubt : NULL;
    }
    if (takes && (changed || unordered || launch->in_function)) {
        take_later_settings(source, launch);
    }
}

/* Two jobs of a launcher do not talk to each other, but a server and its client do. */
static bool has_company(const ux_found_t *launch)
{
    return *clue_of(launch, UX_TOPIC_STAGE) != '\0' ||
           strcmp(clue_of(launch, UX_TOPIC_CALLER), "nixl") == 0 ||
           (launch->in_background &&
            (!launch->is_launcher || *clue_of(launch, UX_TOPIC_CONTAINER)));
}

static void note_other(ux_source_t *source, const ux_found_t *other, const ux_found_t *local,
                       const ux_found_t *peer)
{
    const char *settings = summary_of(source, &other->settings);
    if (*settings != '\0' && strcmp(settings, summary_of(source, &local->settings)) != 0 &&
        strcmp(settings, summary_of(source, &peer->settings)) != 0) {
        ux_source_note(source, NULL, other->role.line,
                       "this is another process, with other settings (%.400s); it is left out, "
                       "and %s is read",
                       settings, local->role.place != NULL ? local->role.place : "the first");
    }
}

static unsigned weight_of(const ux_found_t *launch)
{
    return 1 + launch->is_launcher + 2 * launch->has_own_settings +
           2 * (launch->settings.count > 0) + 4 * (*clue_of(launch, UX_TOPIC_CALLER) != '\0');
}

void ux_sides_settle(ux_source_t *source, size_t first, bool unordered)
{
    ux_found_t *found = source->found;
    const ux_found_t *main = NULL;
    bool together = false, any_launcher = false;
    for (size_t i = first; i < source->found_count; i++) {
        any_launcher |= found[i].before != NULL && found[i].is_launcher;
    }
    for (size_t i = first; i < source->found_count; i++) {
        if (found[i].before != NULL && (found[i].is_launcher || !any_launcher)) {
            together |= has_company(&found[i]);
            main = main == NULL || weight_of(&found[i]) >= weight_of(main) ? &found[i] : main;
        }
    }
    if (main == NULL) {
        return;
    }
    const ux_found_t chosen = *main;
    const size_t main_at = (size_t)(main - found);
    size_t kept = first;
    bool accompanies = false;
    for (size_t i = first; i < source->found_count; i++) {
        ux_found_t launch = found[i];
        const bool counts = launch.is_launcher || !any_launcher;
        const bool stays =
            launch.before == NULL ||
            (together ? counts && (has_company(&launch) || accompanies) : i == main_at);
        accompanies = launch.in_background && has_company(&launch);
        if (!stays) {
            note_other(source, &launch, &chosen, &chosen);
            continue;
        }
        if (launch.before != NULL) {
            judge_later_settings(source, &launch, !together, i + 1 == source->found_count,
                                 unordered);
        }
        launch.before = NULL;
        found[kept++] = launch;
    }
    source->found_count = kept;
}

/* A router or a sidecar has no part in the transfers, though it inherits the shared settings. */
static unsigned merit_of(const ux_found_t *found)
{
    const bool has_gpus = ux_counts_gpus(&found->role) || *clue_of(found, UX_TOPIC_VISIBLE);
    const bool has_nics = strcmp(clue_of(found, UX_TOPIC_NICS), "all") == 0;
    const bool has_caller = *clue_of(found, UX_TOPIC_CALLER) != '\0';
    return has_gpus || has_caller    ? 2 + has_caller + found->has_own_settings
           : found->has_own_settings ? 2
                                     : found->is_launcher || has_nics;
}

static bool is_opposite(const ux_found_t *a, const ux_found_t *b)
{
    const char *own = clue_of(a, UX_TOPIC_STAGE), *other = clue_of(b, UX_TOPIC_STAGE);
    return *own != '\0' && *other != '\0' && strcmp(own, other) != 0;
}

static const ux_found_t *choose_peer(const ux_source_t *source, const ux_found_t *local)
{
    const ux_found_t *peer = NULL;
    unsigned best = 0;
    UX_FOR_EACH (other, source->found, source->found_count) {
        const unsigned merit = merit_of(other);
        const bool is_like = merit >= 2 || (merit == 1 && merit_of(local) == 1) ||
                             (other->is_launcher && local->is_launcher);
        const unsigned score = is_opposite(local, other) ? 8 + merit : is_like ? merit : 0;
        if (other != local && score > best) {
            peer = other;
            best = score;
        }
    }
    return peer;
}

/* NULL if the process has none, or if it would not tell the process from another. */
static const char *stage_as_name(const ux_source_t *source, const ux_found_t *found)
{
    const char *stage = found->role.clues[UX_TOPIC_STAGE].value;
    size_t alike = 0;
    for (size_t i = 0; i < source->found_count && stage != NULL; i++) {
        alike += merit_of(&source->found[i]) >= 2 &&
                 strcmp(clue_of(&source->found[i], UX_TOPIC_STAGE), stage) == 0;
    }
    return alike <= 1 && found->role.place != NULL ? stage : NULL;
}

/* Only a swarm spreads the services of one Compose file over nodes. */
static bool stays_on_this_node(const ux_found_t *found)
{
    const ux_site_t *site = found->role.site;
    return found->role.dialect == UX_DIALECT_COMPOSE && site != NULL &&
           ux_yaml_get(ux_yaml_get(site->holder, "deploy"), "placement") == NULL &&
           found->role.clues[UX_TOPIC_NODES].why == NULL;
}

/* The one container that stands where `role` stood before an edit; else NULL. */
static const ux_found_t *find_again(const ux_source_t *source, const ux_job_role_t *role)
{
    const ux_found_t *same = NULL;
    size_t count = 0;
    for (size_t i = 0; i < source->found_count && role->place != NULL; i++) {
        const ux_job_role_t *other = &source->found[i].role;
        if (other->site != NULL && other->site->documents != NULL && other->place != NULL &&
            strcmp(other->place, role->place) == 0) {
            same = &source->found[i];
            count++;
        }
    }
    return count == 1 ? same : NULL;
}

static void publish(ux_source_t *source, const ux_found_t *found, bool on_one_node,
                    ux_gathered_t *side)
{
    ux_job_role_t *role = ux_copy(source->arena, &found->role, sizeof(*role));
    const char *stage = stage_as_name(source, found);
    role->name = stage != NULL ? stage : role->name;
    if (on_one_node) {
        role->clues[UX_TOPIC_NODES] =
            (ux_clue_t){"1", role->line, .why = "the services of a Compose file share a node"};
    }
    /* A variable's name is no proof that anything is started. */
    if (!role->is_process) {
        role->clues[UX_TOPIC_CALLER] = (ux_clue_t){0};
    }
    side->items = found->settings.items;
    side->count = found->settings.count;
    side->removed = found->settings.removed;
    side->role = role;
    side->is_process = role->is_process;
}

void ux_sides_choose(ux_source_t *source)
{
    ux_gathered_t *gathered = source->gathered;
    ux_sides_settle(source, 0, false);
    const ux_found_t whole = {own_settings(source), .role = source->role};
    const ux_found_t *local = source->found_count > 0 ? source->found : &whole;
    for (size_t i = 1; i < source->found_count; i++) {
        local = merit_of(&source->found[i]) > merit_of(local) ? &source->found[i] : local;
    }
    const ux_found_t *peer = source->found_count > 1 ? choose_peer(source, local) : NULL;
    /* The order is the file's, so that it stays the same when a setting is added. */
    if (peer != NULL && peer < local) {
        const ux_found_t *earlier = peer;
        peer = local;
        local = earlier;
    }
    const ux_gathered_t *unedited = source->unedited;
    if (unedited != NULL && unedited->peer != NULL) {
        const ux_found_t *first = find_again(source, unedited->role);
        const ux_found_t *second = find_again(source, unedited->peer->role);
        if (first != NULL && second != NULL && first != second) {
            local = first;
            peer = second;
        }
    }
    for (size_t i = 0; i < source->found_count; i++) {
        if (source->found[i].has_own_settings) {
            note_other(source, &source->found[i], local, peer != NULL ? peer : local);
        }
    }
    const bool on_one_node = peer != NULL && stays_on_this_node(local) && stays_on_this_node(peer);
    publish(source, local, on_one_node, gathered);
    if (peer != NULL) {
        ux_gathered_t *other = UX_NEW(source->arena, ux_gathered_t);
        publish(source, peer, on_one_node, other);
        other->notes = gathered->notes;
        other->note_count = gathered->note_count;
        gathered->peer = other;
    }
}
