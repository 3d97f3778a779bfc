/*
 * One walk over two scenarios both lists their differences and builds a blend: wherever they
 * differ, it asks `undoes`, and puts the earlier value back if the answer is yes.
 */
#include "policies/diff/blend.h"

#include "engine/settings/settings.h"
#include "policies/machine/change.h"
#include "policies/overlays/overlay.h"
#include "policies/releases/switches.h"
#include "policies/spec/text.h"

#include <string.h>

const char *const ux_factor_kind_names[] = {"setting",   "default", "fact", "caller",
                                            "attribute", "rule",    "cost", NULL};

typedef struct ux_moved_default {
    ux_assignment_t before;
    const char *text;
} moved_default_t;

typedef struct walk {
    ux_blender_t *blender;
    ux_arena_t *arena;
    const bool *undone;
    bool local, remote; /* the processes that it is at */
    const char *device; /* "nics.mlx5_0" while it is at one; else NULL */
} walk_t;

/* The same change of several devices is one factor. */
static const char *key_of(const walk_t *walk, const char *text)
{
    if (walk->device == NULL) {
        return text;
    }
    return ux_format(walk->arena, "%.*s.*%s", (int)strcspn(walk->device, "."), walk->device,
                     strstr(text, walk->device) + strlen(walk->device));
}

static bool undoes(const walk_t *walk, ux_factor_kind_t kind, const char *name, const char *text)
{
    ux_blender_t *blender = walk->blender;
    const char *key = key_of(walk, text);
    size_t count = blender->keys.count;
    const size_t number = ux_index_add(blender->arena, &blender->keys, key, strlen(key));
    if (number == count) {
        *UX_APPEND(blender->arena, blender->factors, count) = (ux_factor_t){
            kind, ux_strdup(blender->arena, name), .text = ux_strdup(blender->arena, text)};
    }
    ux_factor_t *factor = &blender->factors[number];
    factor->local |= walk->local;
    factor->remote |= walk->remote;
    if (walk->device != NULL && !ux_strings_have(&factor->devices, walk->device)) {
        ux_strings_add(blender->arena, &factor->devices, ux_strdup(blender->arena, walk->device));
    }
    return walk->undone != NULL && walk->undone[number];
}

static bool undoes_value(const walk_t *walk, ux_factor_kind_t kind, const char *name,
                         const char *before, const char *after)
{
    return strcmp(before, after) != 0 &&
           undoes(walk, kind, name,
                  ux_format(walk->arena, "%s %s: %s -> %s", ux_factor_kind_names[kind], name,
                            *before != '\0' ? before : "(none)",
                            *after != '\0' ? after : "(none)"));
}

static void blend_facts(const walk_t *walk, const char *place, const ux_schema_t *schema,
                        const void *before, void *blend);

static ux_strings_t labels_of(ux_arena_t *arena, const ux_field_t *field, const void *object)
{
    ux_strings_t labels = {0};
    for (size_t i = 0; i < ux_list_count(field, object); i++) {
        ux_strings_add(arena, &labels, ux_list_label(arena, field, object, i));
    }
    return labels;
}

static size_t position(const ux_strings_t *labels, const char *label)
{
    size_t i = 0;
    while (i < labels->count && strcmp(labels->items[i], label) != 0) {
        i++;
    }
    return i;
}

/* A device that comes back takes its old place, since UCX breaks ties by order. */
static void blend_list(const walk_t *walk, const char *place, const ux_field_t *field,
                       const void *before, void *blend)
{
    ux_arena_t *arena = walk->arena;
    const ux_strings_t old = labels_of(arena, field, before), new = labels_of(arena, field, blend);
    const size_t size = field->schema->size;
    char *items = ux_alloc(arena, old.count + new.count, size);
    size_t count = 0;
    walk_t at = *walk;
    for (size_t i = 0; i < new.count; i++) {
        at.device = ux_fact_name(arena, place, new.items[i]);
        const size_t match = position(&old, new.items[i]);
        void *item = memcpy(items + count * size, ux_list_item(field, blend, i), size);
        if (match < old.count) {
            blend_facts(&at, at.device, field->schema, ux_list_item(field, before, match), item);
        }
        count +=
            match < old.count || !undoes_value(&at, UX_FACTOR_FACT, at.device, "absent", "present");
    }
    for (size_t i = 0; i < old.count; i++) {
        at.device = ux_fact_name(arena, place, old.items[i]);
        if (position(&new, old.items[i]) == new.count &&
            undoes_value(&at, UX_FACTOR_FACT, at.device, "present", "absent")) {
            const size_t slot = UX_MIN(i, count);
            memmove(items + (slot + 1) * size, items + slot * size, (count++ - slot) * size);
            memcpy(items + slot * size, ux_list_item(field, before, i), size);
        }
    }
    ux_list_assign(field, blend, items, count);
}

static void blend_facts(const walk_t *walk, const char *place, const ux_schema_t *schema,
                        const void *before, void *blend)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const ux_field_t *field = &schema->fields[i];
        if (field->identity) {
            continue;
        }
        const char *fact = ux_fact_name(walk->arena, place, field->name);
        if (field->type == UX_FIELD_LIST) {
            blend_list(walk, fact, field, before, blend);
        } else if (field->type == UX_FIELD_OBJECT) {
            blend_facts(walk, fact, field->schema, (const char *)before + field->offset,
                        (char *)blend + field->offset);
        } else {
            const char *old = ux_field_text(walk->arena, field, before);
            ux_error_t ignored; /* the text came from the same field */
            if (undoes_value(walk, UX_FACTOR_FACT, fact, old,
                             ux_field_text(walk->arena, field, blend))) {
                ux_field_parse(walk->arena, field, blend, old, &ignored);
            }
        }
    }
}

/* NULL if there can be no such machine. */
static const ux_machine_t *blend_machine(const walk_t *walk, const ux_machine_t *before,
                                         const ux_machine_t *after)
{
    ux_machine_t *blend = ux_copy(walk->arena, after, sizeof(*after));
    /* What a capture observed would hide every change of a fact. */
    blend->observed = NULL;
    if (walk->blender->same_facts) {
        return blend;
    }
    blend_facts(walk, "", &ux_machine_schema, before, blend);
    ux_error_t ignored;
    return ux_machine_check(walk->arena, blend, &ignored) == UX_OK ? blend : NULL;
}

const char *ux_assigned_text(const ux_assignment_t *assignments, size_t count, const char *name)
{
    const char *value = ux_assigned(assignments, count, name);
    return value != NULL ? value : "(unset)";
}

static void blend_settings(const walk_t *walk, const ux_process_t *before,
                           const ux_process_t *after, ux_process_t *blend)
{
    ux_assignment_t *items = NULL;
    size_t count = 0;
    const ux_process_t *const sides[] = {after, before};
    for (size_t side = 0; side < UX_COUNT(sides); side++) {
        for (size_t i = 0; i < sides[side]->assignment_count; i++) {
            const ux_assignment_t *item = &sides[side]->assignments[i];
            const bool undone = undoes_value(
                walk, UX_FACTOR_SETTING, item->name,
                ux_assigned_text(before->assignments, before->assignment_count, item->name),
                ux_assigned_text(after->assignments, after->assignment_count, item->name));
            if (undone == (sides[side] == before)) {
                *UX_APPEND(walk->arena, items, count) = *item;
            }
        }
    }
    for (const moved_default_t *moved = walk->blender->defaults[!walk->local];
         moved->before.name != NULL; moved++) {
        if (undoes(walk, UX_FACTOR_DEFAULT, moved->before.name, moved->text)) {
            *UX_APPEND(walk->arena, items, count) = moved->before;
        }
    }
    blend->assignments = items;
    blend->assignment_count = count;
}

static const ux_release_t *blend_release(const walk_t *walk, const ux_release_t *before,
                                         const ux_release_t *after)
{
    static const ux_factor_kind_t kinds[] = {[UX_SWITCH_RULE] = UX_FACTOR_RULE,
                                             [UX_SWITCH_COST] = UX_FACTOR_COST,
                                             [UX_SWITCH_ATTRIBUTE] = UX_FACTOR_ATTRIBUTE};
    if (before == after) {
        return after;
    }
    ux_release_t *blend = ux_release_copy(walk->arena, after);
    ux_arena_t *lasting = walk->blender->arena;
    ux_strings_t *texts = &walk->blender->switch_texts[!walk->local];
    for (const ux_switch_t *item = ux_switches; item->name != NULL; item++) {
        const size_t number = item - ux_switches;
        if (number == texts->count) {
            ux_strings_add(lasting, texts,
                           ux_switch_differs(item, before, after)
                               ? ux_format(lasting, "%s: %s",
                                           ux_factor_kind_names[kinds[item->kind]],
                                           ux_switch_text(lasting, item, before, after))
                               : NULL);
        }
        const char *text = texts->items[number];
        const bool undone = text != NULL && undoes(walk, kinds[item->kind], item->name, text);
        ux_switch_copy(item, undone ? before : after, blend);
    }
    return blend;
}

static bool undoes_field(const walk_t *walk, const ux_spec_field_t *field, const void *before,
                         void *blend)
{
    const ux_term_t old = ux_field_term(field, before), new = ux_field_term(field, blend);
    if (ux_field_has(field, blend, &old)) {
        return false;
    }
    const char *texts[2];
    for (size_t i = 0; i < UX_COUNT(texts); i++) {
        const ux_term_t *term = i == 0 ? &old : &new;
        texts[i] = field->kind == UX_TERM_SWITCH ? (term->number ? "yes" : "no")
                   : field->kind == UX_TERM_MASK && term->number == 0
                       ? ""
                       : ux_term_spelling(walk->arena, field, term);
    }
    const bool undone = undoes_value(
        walk, UX_FACTOR_CALLER, ux_format(walk->arena, "--%s", field->name), texts[0], texts[1]);
    ux_field_resolve(field, (ux_terms_t){&old, undone}, blend);
    return undone;
}

/*
 * Both processes are compared under the local fields' names, so that one factor can have both. A
 * field of the node has no local twin.
 */
static void blend_fields(const walk_t *walk, ux_field_home_t home, const void *before, void *blend)
{
    UX_FOR_EACH_FIELD (field) {
        const bool twin =
            home == UX_IN_PROCESS && field->of_peer && !(field->flags & UX_FIELD_OF_NODE);
        if (field->home == home && !twin) {
            undoes_field(walk, field, before, blend);
        }
    }
}

static const char *remote_text(const ux_query_t *query)
{
    const bool stated = ux_op_has_remote_key(query->op) || query->unlike_receiver;
    return stated ? ux_mem_type_names[query->remote_mem] : "as --mem";
}

/* Some members of a query have a meaning only with another. */
static void blend_query(const walk_t *walk, const ux_query_t *before, ux_query_t *blend)
{
    undoes_field(walk, ux_spec_field("flags"), before, blend);
    if (before->datatype == blend->datatype) {
        undoes_field(walk, ux_spec_field("iov-count"), before, blend);
    } else if (undoes_field(walk, ux_spec_field("datatype"), before, blend)) {
        blend->iov_count = before->iov_count;
    }
    undoes_field(walk, ux_spec_field("mem"), before, blend);
    if (undoes_value(walk, UX_FACTOR_CALLER, "--remote-mem", remote_text(before),
                     remote_text(blend))) {
        blend->remote_mem = before->remote_mem;
        blend->unlike_receiver = before->unlike_receiver;
    }
    undoes_field(walk, ux_spec_field("reply-mem"), before, blend);
    undoes_field(walk, ux_spec_field("remote-allocated"), before, blend);
}

static void blend_connection(const walk_t *walk, const ux_scenario_t *before, ux_scenario_t *blend)
{
    blend_fields(walk, UX_IN_SCENARIO, before, blend);
    if (undoes_value(walk, UX_FACTOR_RULE, "--overlay",
                     before->overlay != NULL ? before->overlay->name : "",
                     blend->overlay != NULL ? blend->overlay->name : "")) {
        blend->overlay = before->overlay;
    }
}

static void blend_process(const walk_t *walk, const ux_process_t *before, const ux_process_t *after,
                          ux_process_t *blend)
{
    blend_fields(walk, UX_IN_PROCESS, before, blend);
    blend_settings(walk, before, after, blend);
}

static bool can_run(const ux_process_t *process)
{
    return process->machine != NULL &&
           (process->gpu == 0 || process->gpu < process->machine->gpu_count);
}

bool ux_blend(ux_blender_t *blender, ux_arena_t *scratch, const ux_query_t *before_query,
              const ux_query_t *after_query, const bool *undone, ux_scenario_t *scenario)
{
    const ux_scenario_t *before = blender->before, *after = blender->after;
    const walk_t both = {blender, scratch, undone, true, true, NULL};
    const walk_t local = {blender, scratch, undone, true, false, NULL};
    const walk_t remote = {blender, scratch, undone, false, true, NULL};
    const bool one_machine = before->local.machine == before->remote.machine &&
                             after->local.machine == after->remote.machine;
    ux_query_t *query = ux_copy(scratch, after_query, sizeof(*query));
    *scenario = *after;
    scenario->queries = query;
    scenario->query_count = 1;
    blend_query(&both, before_query, query);
    blend_connection(&both, before, scenario);
    blend_process(&local, &before->local, &after->local, &scenario->local);
    blend_process(&remote, &before->remote, &after->remote, &scenario->remote);
    /* Two processes that share their release start once for both. */
    const bool one_release = before->local.release == before->remote.release &&
                             after->local.release == after->remote.release;
    scenario->local.release =
        blend_release(one_release ? &both : &local, before->local.release, after->local.release);
    scenario->remote.release =
        one_release ? scenario->local.release
                    : blend_release(&remote, before->remote.release, after->remote.release);
    scenario->local.machine =
        blend_machine(one_machine ? &both : &local, before->local.machine, after->local.machine);
    scenario->remote.machine =
        one_machine ? scenario->local.machine
                    : blend_machine(&remote, before->remote.machine, after->remote.machine);
    if (!can_run(&scenario->remote) && scenario->remote.machine != NULL) {
        scenario->remote.gpu = 0;
    }
    return can_run(&scenario->local) && can_run(&scenario->remote);
}

/* The shipped ucx.conf is a default too, and its assignments are not the process's. */
static bool is_users(const ux_process_t *process, const ux_setting_t *setting)
{
    for (size_t i = 0; setting->source != NULL && i < process->assignment_count; i++) {
        if (strcmp(process->assignments[i].name, setting->source->name) == 0 &&
            process->assignments[i].origin == setting->source->origin) {
            return true;
        }
    }
    return false;
}

static const char *default_text(ux_arena_t *arena, const ux_setting_t *setting)
{
    return ux_format(arena, "%s%s", setting->value, setting->source != NULL ? " (ucx.conf)" : "");
}

/* An old default that the new release refuses has changed its spelling, not its value. */
static bool takes_value(ux_arena_t *arena, const ux_release_t *release, const ux_setting_t *setting,
                        const char *value)
{
    const ux_assignment_t assignment = {ux_format(arena, "UCX_%s", setting->name), value,
                                        UX_ORIGIN_ARGUMENT, NULL};
    const ux_process_t process = {
        .release = release, .assignments = &assignment, .assignment_count = 1};
    const ux_settings_t *settings;
    ux_error_t ignored;
    return ux_settings_resolve(arena, &process, NULL, &settings, &ignored) == UX_OK &&
           ux_settings_check(settings, setting->group, &ignored) == UX_OK;
}

static moved_default_t *find_moved_defaults(ux_arena_t *arena, const ux_process_t *before,
                                            const ux_settings_t *old_settings,
                                            const ux_process_t *after,
                                            const ux_settings_t *new_settings)
{
    size_t old_count = 0, new_count = 0, count = 0;
    const bool resolved = old_settings != NULL && new_settings != NULL;
    const ux_setting_t *old = resolved ? ux_settings_list(arena, old_settings, &old_count) : NULL;
    const ux_setting_t *new = resolved ? ux_settings_list(arena, new_settings, &new_count) : NULL;
    ux_index_t names = {0};
    size_t *places = UX_NEW_ARRAY(arena, size_t, old_count);
    for (size_t i = 0; i < old_count; i++) {
        places[ux_index_add(arena, &names, old[i].name, strlen(old[i].name))] = i;
    }
    const size_t known = names.count;
    moved_default_t *moved = NULL;
    for (size_t i = 0; i < new_count; i++) {
        const size_t number = ux_index_add(arena, &names, new[i].name, strlen(new[i].name));
        const ux_setting_t *was = number < known ? &old[places[number]] : NULL;
        if (was != NULL && (new[i].affects &UX_AFFECTS_SELECTION) && !is_users(before, was) &&
            !is_users(after, &new[i]) && strcmp(was->value, new[i].value) != 0 &&
            takes_value(arena, after->release, &new[i], was->value)) {
            const char *name = ux_format(arena, "UCX_%s", was->name);
            *UX_APPEND(arena, moved, count) = (moved_default_t){
                {name, was->value, UX_ORIGIN_ARGUMENT, NULL},
                ux_format(arena, "default of %s: %s -> %s", name, default_text(arena, was),
                          default_text(arena, &new[i]))};
        }
    }
    UX_APPEND(arena, moved, count)->before.name = NULL;
    return moved;
}

ux_blender_t *ux_blender_new(ux_arena_t *arena, const ux_scenario_t *before,
                             const ux_prediction_t *predicted_before, const ux_scenario_t *after,
                             const ux_prediction_t *predicted_after)
{
    ux_blender_t *blender = UX_NEW(arena, ux_blender_t);
    *blender = (ux_blender_t){.arena = arena, .before = before, .after = after};
    size_t local_facts, remote_facts;
    ux_machine_diff(arena, before->local.machine, after->local.machine, &local_facts);
    ux_machine_diff(arena, before->remote.machine, after->remote.machine, &remote_facts);
    blender->same_facts = local_facts + remote_facts == 0;
    blender->defaults[0] =
        find_moved_defaults(arena, &before->local, predicted_before->local.settings, &after->local,
                            predicted_after->local.settings);
    blender->defaults[1] =
        find_moved_defaults(arena, &before->remote, predicted_before->remote.settings,
                            &after->remote, predicted_after->remote.settings);
    return blender;
}
