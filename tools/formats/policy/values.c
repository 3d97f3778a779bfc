#include "tools/formats/policy/values.h"

#include "engine/base/bytes.h"
#include "policies/releases/releases.h"
#include "tools/formats/policy/policy.h"
#include "tools/formats/rules/preset.h"
#include "tools/formats/spec/load.h"

#include <string.h>

ux_status_t ux_yaml_range(ux_arena_t *arena, const ux_yaml_t *node, uint64_t *min_p,
                          uint64_t *max_p, ux_error_t *error)
{
    if (node == NULL || ux_size_range_parse(arena, node->text, min_p, max_p)) {
        return UX_OK;
    }
    return ux_yaml_fail(node, error, "%s: '%.80s' is no range; write it as 2, 1..64 or 1M..inf",
                        node->key->text, node->text);
}

ux_status_t ux_yaml_values(const ux_yaml_t *node, const ux_yaml_t **items_p, size_t *count_p,
                           ux_error_t *error)
{
    *items_p = ux_yaml_items(node, count_p);
    if (node != NULL && (*count_p == 0 || *count_p > UX_POLICY_MAX_NAMES)) {
        return ux_yaml_fail(node, error, "%s: expected from 1 to %d values", node->key->text,
                            UX_POLICY_MAX_NAMES);
    }
    for (size_t i = 0; i < *count_p; i++) {
        const char *text;
        UX_TRY(ux_yaml_text(&(*items_p)[i], &text, error));
    }
    return UX_OK;
}

static bool says_all(const ux_yaml_t *node)
{
    return node != NULL && strcmp(node->text, "all") == 0;
}

/* "all" stands for the first `count` names, unless that is 0. */
static ux_status_t read_mask(const ux_yaml_t *node, const char *const *names, unsigned count,
                             unsigned *mask, ux_error_t *error)
{
    if (count > 0 && says_all(node)) {
        *mask = (unsigned)UX_BIT(count) - 1;
        return UX_OK;
    }
    const ux_yaml_t *items;
    size_t item_count;
    UX_TRY(ux_yaml_values(node, &items, &item_count, error));
    return ux_yaml_choices(node, names, mask, error);
}

static ux_status_t read_masks(const ux_yaml_t *when, ux_scope_t *scope, ux_error_t *error)
{
    const char *types[UX_MEM_COUNT + 2] = {[UX_MEM_COUNT] = "gpu"};
    for (size_t i = 0; i < UX_MEM_COUNT; i++) {
        types[i] = ux_mem_type_names[i];
    }
    const struct {
        const char *key;
        const char *const *names;
        unsigned count;
        unsigned *mask;
    } masks[] = {
        {"op", ux_op_names, UX_OP_COUNT, &scope->ops},
        {"peer", ux_peer_names, UX_PEER_COUNT, &scope->peers},
        {"datatype", ux_datatype_names, 0, &scope->datatypes},
        {"flags", ux_flag_names, 0, &scope->flags},
        {"mem", types, UX_MEM_COUNT, &scope->mem},
        {"remote-mem", types, UX_MEM_COUNT, &scope->remote_mem},
        {"reply-mem", types, UX_MEM_COUNT, &scope->reply_mem},
        {"any-mem", types, UX_MEM_COUNT, &scope->any_mem},
    };
    for (size_t i = 0; i < UX_COUNT(masks); i++) {
        UX_TRY(read_mask(ux_yaml_get(when, masks[i].key), masks[i].names, masks[i].count,
                         masks[i].mask, error));
    }
    if (ux_has_all(scope->flags, UX_FLAG_AM_EAGER | UX_FLAG_AM_RNDV)) {
        return ux_yaml_fail(when, error, "flags: eager and rndv exclude each other");
    }
    return UX_OK;
}

static ux_status_t read_releases(const ux_yaml_t *node, unsigned *releases, ux_error_t *error)
{
    const ux_yaml_t *items;
    size_t count;
    UX_TRY(ux_yaml_values(node, &items, &count, error));
    if (node != NULL) {
        *releases = says_all(node) ? (unsigned)UX_BIT(ux_released_count()) - 1 : 0;
    }
    for (size_t i = 0; i < count && !says_all(node); i++) {
        const ux_release_t *release = ux_release_find(items[i].text);
        if (release == NULL) {
            return ux_yaml_fail(&items[i], error, "UCX '%.80s' is not modelled; the nearest is %s",
                                items[i].text, ux_release_nearest(items[i].text)->version);
        }
        *releases |= UX_BIT(release - ux_releases);
    }
    return UX_OK;
}

static ux_status_t read_gpus(ux_arena_t *arena, const ux_yaml_t *node, const bool **gpus_p,
                             ux_error_t *error)
{
    const ux_yaml_t *items;
    size_t count;
    UX_TRY(ux_yaml_values(node, &items, &count, error));
    if (node == NULL) {
        return UX_OK;
    }
    bool *gpus = UX_NEW_ARRAY(arena, bool, UX_MAX_GPUS);
    memset(gpus, says_all(node), UX_MAX_GPUS * sizeof(*gpus));
    for (size_t i = 0; i < count && !says_all(node); i++) {
        uint64_t gpu = 0;
        UX_TRY(ux_yaml_number(&items[i], 0, UX_MAX_GPUS - 1, &gpu, error));
        gpus[gpu] = true;
    }
    *gpus_p = gpus;
    return UX_OK;
}

/* A file is found from the policy's own folder, so that the policy works from anywhere. */
static const char *machine_source(ux_arena_t *arena, const ux_yaml_t *node)
{
    const char *slash = strrchr(node->file, '/');
    const bool relative = strpbrk(node->text, "./") != NULL && node->text[0] != '/';
    return relative && slash != NULL
               ? ux_format(arena, "%.*s/%s", (int)(slash - node->file), node->file, node->text)
               : node->text;
}

static ux_status_t read_machines(ux_arena_t *arena, const ux_yaml_t *node, ux_scope_t *scope,
                                 ux_error_t *error)
{
    const ux_yaml_t *items;
    size_t count;
    UX_TRY(ux_yaml_values(node, &items, &count, error));
    if (node == NULL) {
        return UX_OK;
    }
    scope->machines = (ux_terms_t){0};
    for (size_t i = 0; i < count; i++) {
        const char *source = machine_source(arena, &items[i]);
        if (strcmp(source, "-") == 0) {
            return ux_yaml_fail(&items[i], error, "machine: a policy cannot read standard input");
        }
        if (ux_terms_load(arena, NULL, ux_spec_field("machine"), "machine", source,
                          &scope->machines, error) != UX_OK) {
            return ux_yaml_fail(&items[i], error, "%s", error->message);
        }
    }
    return UX_OK;
}

/* Each value of a list is one that the field may have. */
static ux_status_t read_field(ux_arena_t *arena, const ux_yaml_t *node, ux_scope_t *scope,
                              ux_error_t *error)
{
    const ux_spec_field_t *field = ux_spec_field(node->key->text);
    const ux_yaml_t *items;
    size_t count;
    ux_terms_t terms = {0};
    UX_TRY(ux_yaml_values(node, &items, &count, error));
    for (size_t i = 0; i < count; i++) {
        if (ux_terms_parse(arena, field, field->name, items[i].text, &terms, error) != UX_OK) {
            return ux_yaml_fail(&items[i], error, "%s", error->message);
        }
    }
    ux_spec_t *fields =
        ux_copy(arena, scope->fields ? scope->fields : &(ux_spec_t){0}, sizeof(*fields));
    ux_spec_put(fields, field, terms);
    scope->fields = fields;
    return UX_OK;
}

ux_status_t ux_scope_read(ux_arena_t *arena, const ux_yaml_t *when, ux_scope_t *scope,
                          ux_error_t *error)
{
    /* These can say more than a list of values, or apply to tables that have no scenario. */
    static const char *const keys[] = {"op",         "peer",       "datatype", "flags",   "mem",
                                       "remote-mem", "reply-mem",  "ucx",      "any-mem", "size",
                                       "gpu",        "remote-gpu", "machine",  "facts",   NULL};
    if (when == NULL) {
        return UX_OK;
    }
    ux_strings_t known = {0};
    for (const char *const *key = keys; *key != NULL; key++) {
        ux_strings_add(arena, &known, *key);
    }
    UX_FOR_EACH_FIELD (field) {
        if (field->home == UX_IN_SCENARIO || field->home == UX_IN_PROCESS) {
            ux_strings_add_once(arena, &known, field->name);
        }
    }
    ux_strings_add(arena, &known, NULL);
    UX_TRY(ux_yaml_check_map(when, known.items, error));
    for (size_t i = 0; i < when->count; i++) {
        if (ux_name_index(keys, when->items[i].key->text) < 0) {
            UX_TRY(read_field(arena, &when->items[i], scope, error));
        }
    }
    UX_TRY(read_masks(when, scope, error));
    UX_TRY(ux_yaml_range(arena, ux_yaml_get(when, "size"), &scope->min, &scope->max, error));
    UX_TRY(read_releases(ux_yaml_get(when, "ucx"), &scope->releases, error));
    UX_TRY(read_gpus(arena, ux_yaml_get(when, "gpu"), &scope->gpus, error));
    UX_TRY(read_gpus(arena, ux_yaml_get(when, "remote-gpu"), &scope->remote_gpus, error));
    UX_TRY(read_machines(arena, ux_yaml_get(when, "machine"), scope, error));
    const ux_yaml_t *facts = ux_yaml_get(when, "facts");
    return facts != NULL ? ux_fact_conditions_read(arena, facts, &scope->facts, error) : UX_OK;
}
