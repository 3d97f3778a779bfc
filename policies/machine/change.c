/* Changing one fact. Lists are copied on the way down, since machines share them. */
#include "policies/machine/change.h"
#include "engine/base/each.h"
#include "engine/base/nearest.h"
#include "engine/base/strings.h"
#include "policies/machine/cpu_names.h"
#include "policies/machine/facts.h"

#include <stdlib.h>
#include <string.h>

typedef struct fact_edit {
    ux_arena_t *arena;
    ux_error_t *error;
    const char *value;
    ux_strings_t named;   /* the facts that were set, by their full names */
    ux_strings_t made_up; /* those of new items that nothing gave */
    bool altered;
    bool lacks_device; /* that is why it failed */
} fact_edit_t;

static ux_status_t set_fact(fact_edit_t *change, const char *place, const ux_schema_t *schema,
                            void *object, const char *path);

static char *copy_items(ux_arena_t *arena, const ux_field_t *field, const void *object, size_t room)
{
    const size_t kept = UX_MIN(ux_list_count(field, object), room);
    char *items = ux_alloc(arena, room, field->schema->size);
    return kept == 0 ? items
                     : memcpy(items, ux_list_item(field, object, 0), kept * field->schema->size);
}

/* GPUs name each other by position, so those names must follow when `gone` leave from `first`. */
static void renumber_gpus(ux_arena_t *arena, const ux_field_t *list, void *items, size_t count,
                          size_t first, size_t gone)
{
    ux_gpu_t *gpus = items;
    for (size_t i = 0; list->schema == &ux_gpu_schema && i < count; i++) {
        unsigned *kept = NULL;
        size_t kept_count = 0;
        UX_FOR_EACH (other, gpus[i].cut_off.items, gpus[i].cut_off.count) {
            /* A name that never was a GPU's stays as typed, for the machine's check to refuse. */
            const bool moves = *other >= first && *other < count + gone;
            if (!moves || *other >= first + gone) {
                *UX_APPEND(arena, kept, kept_count) = *other - (moves ? (unsigned)gone : 0);
            }
        }
        gpus[i].cut_off = (ux_numbers_t){kept, kept_count};
    }
}

static void note_defaults(fact_edit_t *change, const ux_field_t *list)
{
    for (size_t i = 0; i < list->schema->field_count; i++) {
        ux_strings_addf(change->arena, &change->made_up, "%s.*.%s", list->name,
                        list->schema->fields[i].name);
    }
}

/* New items are like the last one, at no known place. Those that need names cannot be made up. */
static ux_status_t resize(fact_edit_t *change, const ux_field_t *field, void *object)
{
    const ux_schema_t *schema = field->schema;
    const size_t before = ux_list_count(field, object);
    const ux_field_t *name = ux_field_find(schema, "name"), *pci = ux_field_find(schema, "pci");
    const size_t most = name != NULL && name->initial == NULL ? before : (size_t)field->max;
    char *end;
    const size_t count = strtoul(change->value, &end, 10);
    if (end == change->value || *end != '\0' || count > most) {
        return ux_fail(change->error, UX_BAD_INPUT, "%s: '%.80s' is not a count from 0 to %zu",
                       field->name, change->value, most);
    }
    char *items = copy_items(change->arena, field, object, count);
    for (size_t i = before; i < count; i++) {
        char *item = items + i * schema->size;
        if (i == 0) {
            ux_object_init(change->arena, schema, item);
            note_defaults(change, field);
        } else {
            memcpy(item, item - schema->size, schema->size);
        }
        if (pci != NULL) {
            ((ux_pci_t *)(item + pci->offset))->path =
                ux_made_up_bus_id(change->arena, UX_MADE_UP_GPUS + (unsigned)i);
            ux_strings_addf(change->arena, &change->made_up, "%s.%zu.pci.path", field->name, i);
        }
    }
    renumber_gpus(change->arena, field, items, count, count, before - UX_MIN(before, count));
    ux_list_assign(field, object, items, count);
    ux_strings_add(change->arena, &change->named, field->name);
    change->altered |= count != before;
    return UX_OK;
}

/* What follows `name` at the start of a path: "" or the rest after a dot. NULL if it is not there.
 */
static const char *after(const char *path, const char *name)
{
    const size_t length = strlen(name);
    if (strncmp(path, name, length) != 0 || (path[length] != '\0' && path[length] != '.')) {
        return NULL;
    }
    return path + length + (path[length] == '.');
}

/* The item that starts the path, by index or by its longest name: "eth0.5" before "eth0". */
static bool find_item(ux_arena_t *arena, const ux_field_t *field, const void *object,
                      const char *path, size_t *index_p, const char **rest_p)
{
    const char *best = NULL;
    for (size_t i = 0; i < ux_list_count(field, object); i++) {
        const char *rest = after(path, ux_list_label(arena, field, object, i));
        rest = rest != NULL ? rest : after(path, ux_format(arena, "%zu", i));
        if (rest != NULL && (best == NULL || rest > best)) {
            best = rest;
            *index_p = i;
        }
    }
    *rest_p = best;
    return best != NULL;
}

static ux_status_t refuse_item(const fact_edit_t *change, const ux_field_t *field,
                               const void *object, const char *path)
{
    ux_strings_t labels = {0};
    for (size_t i = 0; i < ux_list_count(field, object); i++) {
        ux_strings_add(change->arena, &labels, ux_list_label(change->arena, field, object, i));
    }
    if (labels.count == 0) {
        return ux_fail(change->error, UX_BAD_INPUT, "the machine has no %s", field->name);
    }
    return ux_fail(change->error, UX_BAD_INPUT, "%s has no '%.*s'; it has: %s", field->name,
                   (int)UX_MIN(strcspn(path, "."), 80), path,
                   ux_strings_join(change->arena, &labels, ", "));
}

static ux_status_t remove_item(fact_edit_t *change, const ux_field_t *field, void *object,
                               size_t index)
{
    if (strcmp(change->value, "absent") != 0) {
        return ux_fail(change->error, UX_BAD_INPUT,
                       "name one of its facts, or remove it with the value 'absent'");
    }
    const size_t count = ux_list_count(field, object), size = field->schema->size;
    char *items = copy_items(change->arena, field, object, count);
    memmove(items + index * size, items + (index + 1) * size, (count - index - 1) * size);
    renumber_gpus(change->arena, field, items, count - 1, index, 1);
    ux_list_assign(field, object, items, count - 1);
    change->altered = true;
    return UX_OK;
}

static ux_status_t set_in_list(fact_edit_t *change, const ux_field_t *field, void *object,
                               const char *path)
{
    ux_arena_t *arena = change->arena;
    const size_t count = ux_list_count(field, object);
    size_t first = 0, end = count;
    const char *rest = after(path, "*");
    if (rest == NULL && find_item(arena, field, object, path, &first, &rest)) {
        end = first + 1;
        if (*rest == '\0') {
            return remove_item(change, field, object, first);
        }
    } else if (rest == NULL &&
               ux_field_find(field->schema, ux_strndup(arena, path, strcspn(path, "."))) != NULL) {
        rest = path;
    }
    if (rest == NULL || count == 0) {
        change->lacks_device = true;
        return refuse_item(change, field, object, path);
    }
    char *items = copy_items(arena, field, object, count);
    for (size_t i = first; i < end; i++) {
        const char *label = ux_list_label(arena, field, object, i);
        UX_TRY(set_fact(change, ux_fact_name(arena, field->name, label), field->schema,
                        items + i * field->schema->size, rest));
    }
    ux_list_assign(field, object, items, count);
    return UX_OK;
}

static ux_status_t set_fact(fact_edit_t *change, const char *place, const ux_schema_t *schema,
                            void *object, const char *path)
{
    ux_arena_t *arena = change->arena;
    const char *name = ux_strndup(arena, path, strcspn(path, ".")), *rest = after(path, name);
    const ux_field_t *field = ux_field_find(schema, name);
    if (field == NULL || (field->schema == NULL && *rest != '\0')) {
        ux_refuse_fact(arena, schema, field == NULL ? name : path, change->error);
        return ux_fail_at(change->error, place);
    }
    place = ux_fact_name(arena, place, name);
    if (field->type == UX_FIELD_LIST) {
        return *rest == '\0' ? resize(change, field, object)
                             : set_in_list(change, field, object, rest);
    }
    if (field->type == UX_FIELD_OBJECT) {
        return set_fact(change, place, field->schema, (char *)object + field->offset, rest);
    }
    const char *before = ux_field_text(arena, field, object);
    if (ux_field_parse(arena, field, object, change->value, change->error) != UX_OK) {
        return ux_fail_at(change->error, place);
    }
    ux_strings_add(arena, &change->named, place);
    change->altered |= strcmp(before, ux_field_text(arena, field, object)) != 0;
    return UX_OK;
}

/* A fact that only one group has may go without the group's name: "gpudirect", "cma". */
static ux_status_t complete_path(ux_arena_t *arena, const char **path_p, ux_error_t *error)
{
    const ux_schema_t *top = &ux_machine_schema;
    const char *name = ux_strndup(arena, *path_p, strcspn(*path_p, "."));
    if (ux_field_find(top, name) != NULL) {
        return UX_OK;
    }
    ux_strings_t paths = {0};
    ux_nearest_t nearest = {.typed = name};
    UX_FOR_EACH (group, top->fields, top->field_count) {
        ux_nearest_offer(&nearest, group->name);
        for (size_t i = 0; group->schema && !group->identity && i < group->schema->field_count;
             i++) {
            ux_nearest_offer(&nearest, group->schema->fields[i].name);
            if (strcmp(group->schema->fields[i].name, name) == 0) {
                ux_strings_add(arena, &paths, ux_fact_name(arena, group->name, *path_p));
            }
        }
    }
    if (paths.count > 1) {
        return ux_fail(error, UX_BAD_INPUT, "say which is meant: %s",
                       ux_strings_join(arena, &paths, " or "));
    }
    if (paths.count == 0 && nearest.name != NULL) {
        return ux_fail(error, UX_BAD_INPUT, "there is no fact '%.80s'; did you mean '%s'?", name,
                       nearest.name);
    }
    *path_p = paths.count == 1 ? paths.items[0] : *path_p;
    return UX_OK;
}

static ux_status_t apply(ux_arena_t *arena, ux_machine_t *machine, const char *assignment,
                         ux_error_t *error)
{
    const char *equals = strchr(assignment, '=');
    if (equals == NULL) {
        return ux_fail(error, UX_BAD_INPUT,
                       "'%.80s' changes no fact; write FACT=VALUE, as in gpudirect=false",
                       assignment);
    }
    fact_edit_t change = {arena, error, .value = equals + 1};
    const char *path = ux_strndup(arena, assignment, equals - assignment);
    if (complete_path(arena, &path, error) != UX_OK ||
        set_fact(&change, "", &ux_machine_schema, machine, path) != UX_OK) {
        return ux_fail_at(error, ux_format(arena, "cannot set %.200s", assignment));
    }
    const char *stranger = ux_respell_cpu(&machine->cpu);
    if (stranger != NULL && strcmp(stranger, change.value) == 0 && after(path, "cpu") != NULL) {
        ux_add_caveat(arena, machine,
                      "UCX calls no processor '%.80s'; `ucx_info -s` prints its names, such as AMD "
                      "and Milan",
                      stranger);
    }
    /* Only a machine that came from text keeps account of what it does not know. */
    change.made_up.count = machine->assumed_count != 0 ? change.made_up.count : 0;
    ux_revise_assumptions(arena, machine, &change.made_up, &change.named);
    machine->observed = change.altered ? NULL : machine->observed;
    return UX_OK;
}

/* Only EFA's transport has a form without RDMA, so elsewhere those facts would change nothing. */
static ux_status_t check_rdma(const ux_machine_t *before, const ux_machine_t *after,
                              ux_error_t *error)
{
    for (size_t i = 0; i < UX_MIN(before->nic_count, after->nic_count); i++) {
        const ux_nic_t *old = &before->nics[i], *nic = &after->nics[i];
        if (nic->model != UX_NIC_EFA && strcmp(old->name, nic->name) == 0 &&
            (nic->rdma_read < old->rdma_read || nic->rdma_write < old->rdma_write)) {
            return ux_fail(error, UX_BAD_INPUT,
                           "only an EFA adapter can lack rdma_read or rdma_write, and %s is none",
                           nic->name);
        }
    }
    return UX_OK;
}

bool ux_machine_lacks_device(ux_arena_t *arena, ux_machine_t *machine, const char *assignment)
{
    ux_error_t error;
    const size_t length = strcspn(assignment, "=");
    fact_edit_t change = {arena, &error,
                          .value = assignment + length + (assignment[length] == '=')};
    const char *path = ux_strndup(arena, assignment, length);
    return complete_path(arena, &path, &error) == UX_OK &&
           set_fact(&change, "", &ux_machine_schema, machine, path) != UX_OK && change.lacks_device;
}

ux_status_t ux_machine_set_all(ux_arena_t *arena, ux_machine_t *machine,
                               const ux_strings_t *assignments, ux_error_t *error)
{
    ux_machine_t changed = *machine;
    for (size_t i = 0; i < assignments->count; i++) {
        UX_TRY(apply(arena, &changed, assignments->items[i], error));
    }
    if (ux_machine_check(arena, &changed, error) != UX_OK ||
        check_rdma(machine, &changed, error) != UX_OK) {
        return ux_fail_at(
            error, ux_format(arena, "cannot set %.200s", ux_strings_join(arena, assignments, " ")));
    }
    *machine = changed;
    return UX_OK;
}
