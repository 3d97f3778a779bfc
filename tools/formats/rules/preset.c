#include "tools/formats/rules/preset.h"

#include "policies/settings/gather.h"

#include <string.h>

enum {
    NEWEST_FORMAT = 2
};

ux_status_t ux_fact_conditions_read(ux_arena_t *arena, const ux_yaml_t *node,
                                    ux_fact_conditions_t *conditions, ux_error_t *error)
{
    const ux_yaml_t *items = ux_yaml_items(node, &conditions->count);
    conditions->items = UX_NEW_ARRAY(arena, const ux_fact_condition_t *, conditions->count);
    for (size_t i = 0; i < conditions->count; i++) {
        const char *text = "";
        UX_TRY(ux_yaml_text(&items[i], &text, error));
        if (ux_fact_condition_parse(arena, text, &conditions->items[i], error) != UX_OK) {
            return ux_yaml_fail(&items[i], error, "%s", error->message);
        }
    }
    return UX_OK;
}

static ux_status_t read_contexts(ux_arena_t *arena, const ux_yaml_t *root, ux_preset_t *preset,
                                 ux_error_t *error)
{
    const ux_yaml_t *features = ux_yaml_get(root, "features");
    const ux_yaml_t *items = ux_yaml_items(ux_yaml_get(root, "contexts"), &preset->context_count);
    if (features != NULL && items != NULL) {
        return ux_yaml_fail(features, error, "give features or contexts, not both");
    }
    if (features != NULL) {
        items = features;
        preset->context_count = 1;
    }
    unsigned *contexts = UX_NEW_ARRAY(arena, unsigned, preset->context_count);
    preset->contexts = contexts;
    for (size_t i = 0; i < preset->context_count; i++) {
        UX_TRY(ux_yaml_choices(&items[i], ux_feature_names, &contexts[i], error));
    }
    return UX_OK;
}

/* The reply flag gives an active message another operation's table, so it may change `op_p`. */
static ux_status_t read_op_flags(const ux_yaml_t *node, ux_op_t *op_p, unsigned *flags_p,
                                 ux_error_t *error)
{
    const unsigned am_flags = UX_FLAG_AM_EAGER | UX_FLAG_AM_RNDV, reply = UX_BIT(UX_FLAG_COUNT);
    const char *names[UX_FLAG_COUNT + 2] = {[UX_FLAG_COUNT] = "reply"};
    memcpy(names, ux_flag_names, UX_FLAG_COUNT * sizeof(*names));
    unsigned flags = 0;
    UX_TRY(ux_yaml_choices(node, names, &flags, error));
    if (ux_has_all(flags, am_flags) || ((flags & am_flags) && !ux_op_is_active_message(*op_p))) {
        return ux_yaml_fail(node, error,
                            "only an active message takes eager or rndv, and not both");
    }
    if ((flags & reply) && !ux_op_is_active_message(*op_p)) {
        return ux_yaml_fail(node, error, "only an active message takes reply");
    }
    *op_p = flags & reply ? UX_OP_AM_SEND_REPLY : *op_p;
    *flags_p = flags & ~reply;
    return UX_OK;
}

static ux_status_t read_flags(const ux_yaml_t *node, ux_preset_t *preset, ux_error_t *error)
{
    UX_TRY(node != NULL ? ux_yaml_check_map(node, ux_op_names, error) : UX_OK);
    for (ux_op_t op = 0; op < UX_OP_COUNT; op++) {
        const ux_yaml_t *flags = ux_yaml_get(node, ux_op_names[op]);
        ux_op_t used = op;
        if (flags != NULL) {
            UX_TRY(read_op_flags(flags, &used, &preset->flags[op], error));
            preset->flags[used] = preset->flags[op];
            preset->replies |= used != op;
        }
    }
    return UX_OK;
}

static ux_status_t read_calls(ux_arena_t *arena, const ux_yaml_t *node, ux_preset_t *preset,
                              ux_error_t *error)
{
    static const char *const keys[] = {"name", "op", "flags", NULL};
    const ux_yaml_t *items = ux_yaml_items(node, &preset->call_count);
    ux_preset_call_t *calls = UX_NEW_ARRAY(arena, ux_preset_call_t, preset->call_count);
    preset->calls = calls;
    for (size_t i = 0; i < preset->call_count; i++) {
        const ux_yaml_t *name, *op_name;
        int op = 0;
        UX_TRY(ux_yaml_check_map(&items[i], keys, error));
        UX_TRY(ux_yaml_require(&items[i], "name", &name, error));
        UX_TRY(ux_yaml_text(name, &calls[i].name, error));
        UX_TRY(ux_yaml_require(&items[i], "op", &op_name, error));
        UX_TRY(ux_yaml_choice(op_name, ux_op_names, &op, error));
        calls[i].op = op;
        UX_TRY(
            read_op_flags(ux_yaml_get(&items[i], "flags"), &calls[i].op, &calls[i].flags, error));
        bool possible = preset->context_count == 0;
        for (size_t j = 0; j < preset->context_count; j++) {
            possible |=
                (preset->contexts[j] & ux_op_features(op)) != 0; /* one width of atomics will do */
        }
        if (!possible) {
            return ux_yaml_fail(op_name, error, "no context has the features for %s",
                                ux_op_names[op]);
        }
    }
    return UX_OK;
}

/* A bit for each name that the list leaves out. With no list, none is left out. */
static ux_status_t read_omitted(const ux_yaml_t *node, const char *const *names, unsigned all,
                                unsigned *omitted_p, ux_error_t *error)
{
    unsigned listed = node != NULL ? 0 : all;
    UX_TRY(ux_yaml_choices(node, names, &listed, error));
    *omitted_p = all & ~listed;
    return UX_OK;
}

static ux_status_t read_assignment(ux_arena_t *arena, const ux_preset_t *preset,
                                   const ux_yaml_t *node, ux_assignment_t *assignment,
                                   ux_error_t *error)
{
    *assignment = (ux_assignment_t){
        .name = node->key->text,
        .origin = UX_ORIGIN_PRESET,
        .place = strcmp(node->file, preset->name) == 0
                     ? preset->name
                     : ux_format(arena, "%s:%u", node->file, node->line),
    };
    if (!ux_is_setting_name(assignment->name, strlen(assignment->name))) {
        return ux_yaml_fail(node->key, error, "'%.80s' is not a variable's name, such as UCX_TLS",
                            assignment->name);
    }
    return ux_yaml_text(node, &assignment->value, error);
}

static ux_status_t read_defaults(ux_arena_t *arena, const ux_yaml_t *node, ux_preset_t *preset,
                                 ux_error_t *error)
{
    ux_preset_default_t *defaults = NULL;
    size_t count;
    const ux_yaml_t *groups = ux_yaml_items(node, &count);
    for (size_t i = 0; i < count; i++) {
        const ux_yaml_t *set;
        ux_fact_conditions_t when;
        bool forced = false;
        UX_TRY(ux_yaml_check_map(&groups[i], (const char *const[]){"when", "forced", "set", NULL},
                                 error));
        UX_TRY(ux_yaml_bool(ux_yaml_get(&groups[i], "forced"), &forced, error));
        UX_TRY(ux_fact_conditions_read(arena, ux_yaml_get(&groups[i], "when"), &when, error));
        UX_TRY(ux_yaml_require(&groups[i], "set", &set, error));
        if (set->kind != UX_YAML_MAP) {
            return ux_yaml_fail(set, error, "set: expected lines of 'UCX_NAME: value'");
        }
        for (size_t j = 0; j < set->count; j++) {
            ux_preset_default_t *added = UX_APPEND(arena, defaults, preset->default_count);
            added->when = when;
            added->forced = forced;
            UX_TRY(read_assignment(arena, preset, &set->items[j], &added->assignment, error));
        }
    }
    preset->defaults = defaults;
    return UX_OK;
}

ux_status_t ux_preset_read(ux_arena_t *arena, const ux_yaml_t *root, ux_preset_t *preset,
                           ux_error_t *error)
{
    static const char *const keys[] = {"format", "name",     "description", "requires",
                                       "prefix", "features", "contexts",    "err-mode",
                                       "flags",  "defaults", "connect",     "estimates",
                                       "peers",  "calls",    "caveat",      NULL};
    int err_mode = UX_ERR_MODE_NONE, connect = UX_CONNECT_ADDRESS;
    *preset = (ux_preset_t){.description = ""};
    UX_TRY(ux_yaml_check_format(root, NEWEST_FORMAT, error));
    UX_TRY(ux_yaml_check_map(root, keys, error));
    UX_TRY(ux_yaml_document_name(arena, root, &preset->name, error));
    UX_TRY(ux_yaml_text(ux_yaml_get(root, "description"), &preset->description, error));
    UX_TRY(ux_yaml_text(ux_yaml_get(root, "prefix"), &preset->prefix, error));
    UX_TRY(ux_yaml_choice(ux_yaml_get(root, "err-mode"), ux_err_mode_names, &err_mode, error));
    UX_TRY(ux_yaml_choice(ux_yaml_get(root, "connect"), ux_connect_names, &connect, error));
    preset->err_mode = err_mode;
    preset->connect = connect;
    UX_TRY(ux_fact_conditions_read(arena, ux_yaml_get(root, "requires"), &preset->requires, error));
    UX_TRY(read_contexts(arena, root, preset, error));
    UX_TRY(read_flags(ux_yaml_get(root, "flags"), preset, error));
    UX_TRY(read_calls(arena, ux_yaml_get(root, "calls"), preset, error));
    UX_TRY(read_omitted(ux_yaml_get(root, "estimates"), ux_estimate_names, UX_ALL_ESTIMATES,
                        &preset->withheld, error));
    UX_TRY(read_omitted(ux_yaml_get(root, "peers"), ux_peer_names, UX_BIT(UX_PEER_COUNT) - 1,
                        &preset->bypassed_peers, error));
    UX_TRY(ux_yaml_text(ux_yaml_get(root, "caveat"), &preset->caveat, error));
    return read_defaults(arena, ux_yaml_get(root, "defaults"), preset, error);
}
