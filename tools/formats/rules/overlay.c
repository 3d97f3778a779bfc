#include "tools/formats/rules/overlay.h"

#include "engine/base/bytes.h"
#include "engine/base/nearest.h"
#include "engine/base/text.h"
#include "engine/table/table.h"
#include "policies/protocols/protocols.h"
#include "policies/releases/releases.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NEWEST_FORMAT = 1
};

/* By ux_effect_t. */
static const char *const effect_keys[] = {"disable", "overhead", "add-overhead", "min-size",
                                          "max-size"};

static ux_status_t read_memory_types(const ux_yaml_t *node, unsigned *types, ux_error_t *error)
{
    if (node != NULL && strcmp(node->text, "non-host") == 0) {
        *types = (UX_BIT(UX_MEM_COUNT) - 1) & ~UX_BIT(UX_MEM_HOST);
        return UX_OK;
    }
    return ux_yaml_choices(node, ux_mem_type_names, types, error);
}

static ux_status_t read_scope(const ux_yaml_t *when, ux_overlay_scope_t *scope, ux_error_t *error)
{
    static const char *const keys[] = {"op",  "datatype",   "peer",      "err-mode", "flags",
                                       "mem", "remote-mem", "reply-mem", "any-mem",  NULL};
    const char *const *const names[] = {ux_op_names, ux_datatype_names, ux_peer_names,
                                        ux_err_mode_names, ux_flag_names};
    unsigned *const masks[] = {&scope->ops,        &scope->datatypes, &scope->peers,
                               &scope->err_modes,  &scope->flags,     &scope->mem,
                               &scope->remote_mem, &scope->reply_mem, &scope->any_mem};
    UX_TRY(when != NULL ? ux_yaml_check_map(when, keys, error) : UX_OK);
    for (size_t i = 0; i < UX_COUNT(masks); i++) {
        const ux_yaml_t *node = ux_yaml_get(when, keys[i]);
        UX_TRY(i < UX_COUNT(names) ? ux_yaml_choices(node, names[i], masks[i], error)
                                   : read_memory_types(node, masks[i], error));
        if (node != NULL && *masks[i] == 0) {
            return ux_yaml_fail(node, error, "'%s' lists nothing", keys[i]);
        }
    }
    return UX_OK;
}

/* A glob that matches nothing would make the overlay a silent no-op. */
static ux_status_t check_glob(const ux_yaml_t *node, const char *const *protocols,
                              ux_error_t *error)
{
    for (const char *const *name = protocols; *name != NULL; name++) {
        if (fnmatch(node->text, *name, 0) == 0) {
            return UX_OK;
        }
    }
    const char *meant = ux_nearest_name(node->text, protocols);
    return ux_yaml_fail(node, error, "'%s' matches no protocol%s%s", node->text,
                        meant != NULL ? "; the nearest is " : "", meant != NULL ? meant : "");
}

static ux_status_t read_protocols(ux_arena_t *arena, const ux_yaml_t *rule, ux_list_t *list,
                                  ux_error_t *error)
{
    static const char *const every[] = {"*"};
    const ux_yaml_t *node = ux_yaml_get(rule, "protocols");
    if (node == NULL && ux_yaml_get(rule, "trait") != NULL) {
        *list = (ux_list_t){UX_LIST_ALLOW, every, 1};
        return UX_OK;
    }
    UX_TRY(ux_yaml_require(rule, "protocols", &node, error));
    size_t count;
    const ux_yaml_t *items = ux_yaml_items(node, &count);
    if (count == 0) {
        return ux_yaml_fail(node, error, "'protocols' lists nothing");
    }
    const char *const *known = ux_protocol_names(arena, ux_release_last());
    const char **globs = UX_NEW_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        UX_TRY(ux_yaml_text(&items[i], &globs[i], error));
        UX_TRY(check_glob(&items[i], known, error));
    }
    *list = (ux_list_t){UX_LIST_ALLOW, globs, count};
    return UX_OK;
}

/* Divided as UCX divides, so that a time equals the same text in UCX_PROTO_OVERHEAD. */
static ux_status_t read_seconds(const ux_yaml_t *node, double *seconds, ux_error_t *error)
{
    static const char *const units[] = {"s", "ms", "us", "ns", NULL};
    static const double in_a_second[] = {1, 1e3, 1e6, 1e9};
    char *end;
    const double number = strtod(node->text, &end);
    const int unit = ux_name_index(units, end + (*end == ' '));
    if (end == node->text || unit < 0 || !isfinite(number)) {
        return ux_yaml_fail(node, error, "'%s' is no time; write it as 40ns or 1.5us", node->text);
    }
    *seconds = number / in_a_second[unit];
    return UX_OK;
}

/* `*wanted` is cleared by "disable: false". */
static ux_status_t read_effect(const ux_yaml_t *node, ux_overlay_change_t *change, bool *wanted,
                               ux_error_t *error)
{
    if (change->effect == UX_EFFECT_DISABLE) {
        return ux_yaml_bool(node, wanted, error);
    }
    if (change->effect == UX_EFFECT_SET_OVERHEAD || change->effect == UX_EFFECT_ADD_OVERHEAD) {
        return read_seconds(node, &change->seconds, error);
    }
    return ux_bytes_parse(node->text, &change->size)
               ? UX_OK
               : ux_yaml_fail(node, error, "'%s' is no size; write it as 4096 or 8k", node->text);
}

static ux_status_t read_rule(ux_arena_t *arena, const ux_yaml_t *rule, ux_overlay_t *overlay,
                             ux_error_t *error)
{
    static const char *const keys[] = {"protocols", "trait",    "when",         "reason",
                                       "disable",   "overhead", "add-overhead", "min-size",
                                       "max-size",  NULL};
    ux_overlay_change_t change = {.reason = "the overlay disables it"};
    UX_TRY(ux_yaml_check_map(rule, keys, error));
    UX_TRY(read_protocols(arena, rule, &change.protocols, error));
    UX_TRY(read_scope(ux_yaml_get(rule, "when"), &change.scope, error));
    const ux_yaml_t *traits = ux_yaml_get(rule, "trait");
    UX_TRY(ux_yaml_choices(traits, ux_trait_names, &change.scope.traits, error));
    if (traits != NULL && change.scope.traits == 0) {
        return ux_yaml_fail(traits, error, "'trait' lists nothing");
    }
    const unsigned carried = ux_protocol_ops(arena, ux_release_last(), &change.protocols);
    if (change.scope.ops != 0 && (change.scope.ops & carried) == 0) {
        return ux_yaml_fail(rule, error, "the rule would never apply: its protocols have the op %s",
                            ux_names_text(arena, ux_op_names, carried, " or "));
    }
    UX_TRY(ux_yaml_text(ux_yaml_get(rule, "reason"), &change.reason, error));
    change.reason = ux_format(arena, "%s (%s:%u)", change.reason, rule->file, rule->line);

    bool any = false;
    for (change.effect = 0; change.effect < UX_COUNT(effect_keys); change.effect++) {
        const ux_yaml_t *node = ux_yaml_get(rule, effect_keys[change.effect]);
        bool wanted = node != NULL;
        UX_TRY(node != NULL ? read_effect(node, &change, &wanted, error) : UX_OK);
        if (wanted) {
            *UX_APPEND(arena, overlay->changes, overlay->change_count) = change;
        }
        any |= node != NULL;
    }
    return any ? UX_OK
               : ux_yaml_fail(rule, error,
                              "the rule changes nothing: give disable, overhead, add-overhead, "
                              "min-size or max-size");
}

ux_status_t ux_overlay_read(ux_arena_t *arena, const ux_yaml_t *root, ux_overlay_t *overlay,
                            ux_error_t *error)
{
    static const char *const keys[] = {"format", "description", "rules", NULL};
    const ux_yaml_t *rules;
    UX_TRY(ux_yaml_check_format(root, NEWEST_FORMAT, error));
    UX_TRY(ux_yaml_check_map(root, keys, error));
    UX_TRY(ux_yaml_require(root, "rules", &rules, error));
    size_t count;
    const ux_yaml_t *items = ux_yaml_items(rules, &count);
    for (size_t i = 0; i < count; i++) {
        UX_TRY(read_rule(arena, &items[i], overlay, error));
    }
    return UX_OK;
}
