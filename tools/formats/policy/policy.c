#include "tools/formats/policy/policy.h"

#include "engine/base/nearest.h"
#include "policies/checks/names.h"
#include "policies/checks/pattern.h"
#include "policies/checks/scope.h"
#include "tools/formats/policy/values.h"

#include <string.h>

enum {
    NEWEST_FORMAT = 1
};

/* A glob that matches none of the `known` names would forbid nothing, in silence. */
static ux_status_t read_list(ux_arena_t *arena, const ux_yaml_t *node, const char *const *known,
                             ux_list_t *list, ux_error_t *error)
{
    const ux_yaml_t *items;
    size_t count;
    UX_TRY(ux_yaml_values(node, &items, &count, error));
    *list = (ux_list_t){.mode = UX_LIST_ALLOW};
    for (size_t i = 0; i < count; i++) {
        const char *text = items[i].text;
        if (known == NULL || ux_glob_matches_any(text, known)) {
            ux_globs_add(arena, list, text);
        } else if (known != ux_known_transports || !ux_globs_add_alias(arena, list, text)) {
            const char *family =
                known != ux_known_transports ? ux_protocol_family(arena, text) : NULL;
            family = family != NULL ? family : ux_format(arena, "%s*", text);
            const char *meant =
                ux_glob_matches_any(family, known) ? family : ux_nearest_name(text, known);
            return ux_yaml_fail(&items[i], error, "'%.80s' matches no %s%s", text, node->key->text,
                                meant ? ux_format(arena, "; did you mean '%s'?", meant) : "");
        }
    }
    return UX_OK;
}

static ux_status_t read_pattern(ux_arena_t *arena, const ux_yaml_t *node, ux_pattern_t *pattern,
                                ux_error_t *error)
{
    static const char *const keys[] = {"protocol", "description", "transport", "device",
                                       "trait",    "rails",       "gap",       NULL};
    if (node == NULL || strcmp(node->text, "gap") == 0) {
        pattern->gap = node != NULL;
        return UX_OK;
    }
    UX_TRY(ux_yaml_check_map(node, keys, error));
    const ux_yaml_t *protocols = ux_yaml_get(node, "protocol"), *rails = ux_yaml_get(node, "rails");
    UX_TRY(read_list(arena, protocols, protocols != NULL ? ux_known_protocols(arena) : NULL,
                     &pattern->protocols, error));
    UX_TRY(read_list(arena, ux_yaml_get(node, "description"), NULL, &pattern->descriptions, error));
    UX_TRY(read_list(arena, ux_yaml_get(node, "transport"), ux_known_transports,
                     &pattern->transports, error));
    UX_TRY(read_list(arena, ux_yaml_get(node, "device"), NULL, &pattern->devices, error));
    UX_TRY(ux_yaml_choices(ux_yaml_get(node, "trait"), ux_trait_names, &pattern->traits, error));
    UX_TRY(ux_yaml_range(arena, rails, &pattern->min_rails, &pattern->max_rails, error));
    pattern->counts_rails = rails != NULL;
    UX_TRY(ux_yaml_bool(ux_yaml_get(node, "gap"), &pattern->gap, error));
    return pattern->gap || !ux_pattern_ignores_rows(pattern)
               ? UX_OK
               : ux_yaml_fail(node, error, "'%s' names nothing", node->key->text);
}

static ux_status_t read_exceptions(ux_arena_t *arena, const ux_yaml_t *node, ux_policy_rule_t *rule,
                                   ux_error_t *error)
{
    const ux_yaml_t *items = ux_yaml_items(node, &rule->exception_count);
    if (rule->exception_count > UX_POLICY_MAX_EXCEPTIONS) {
        return ux_yaml_fail(node, error, "more than %d exceptions", UX_POLICY_MAX_EXCEPTIONS);
    }
    ux_exception_t *exceptions = UX_NEW_ARRAY(arena, ux_exception_t, rule->exception_count);
    rule->exceptions = exceptions;
    for (size_t i = 0; i < rule->exception_count; i++) {
        const ux_yaml_t *when, *reason;
        exceptions[i] = (ux_exception_t){.scope.max = UX_SIZE_INF, .reason = ""};
        UX_TRY(ux_yaml_check_map(&items[i], (const char *const[]){"when", "reason", NULL}, error));
        UX_TRY(ux_yaml_require(&items[i], "when", &when, error));
        UX_TRY(ux_yaml_require(&items[i], "reason", &reason, error));
        UX_TRY(ux_scope_read(arena, when, &exceptions[i].scope, error));
        UX_TRY(ux_yaml_text(reason, &exceptions[i].reason, error));
        if (exceptions[i].reason[0] == '\0') {
            return ux_yaml_fail(reason, error, "an exception needs a reason");
        }
    }
    return UX_OK;
}

static ux_status_t read_rule(ux_arena_t *arena, const ux_yaml_t *node, ux_policy_rule_t *rule,
                             ux_error_t *error)
{
    static const char *const keys[] = {"name",    "description", "severity", "when",
                                       "require", "forbid",      "except",   NULL};
    const ux_yaml_t *name;
    int severity = UX_SEVERITY_ERROR;
    UX_TRY(ux_yaml_check_map(node, keys, error));
    UX_TRY(ux_yaml_require(node, "name", &name, error));
    UX_TRY(ux_yaml_text(name, &rule->name, error));
    UX_TRY(ux_yaml_text(ux_yaml_get(node, "description"), &rule->description, error));
    UX_TRY(ux_yaml_choice(ux_yaml_get(node, "severity"), ux_severity_names, &severity, error));
    rule->severity = severity;
    UX_TRY(ux_scope_read(arena, ux_yaml_get(node, "when"), &rule->scope, error));

    bool possible = rule->scope.ops == 0;
    UX_FOR_EACH_BIT (op, rule->scope.ops) {
        possible |= ux_scope_has_size_for(&rule->scope, op);
    }
    if (!possible) {
        return ux_yaml_fail(node, error, "rule '%.80s' matches nothing: an atomic has 4 or 8 bytes",
                            rule->name);
    }

    const ux_yaml_t *required = ux_yaml_get(node, "require");
    const ux_yaml_t *forbidden = ux_yaml_get(node, "forbid");
    if (required == NULL && forbidden == NULL) {
        return ux_yaml_fail(node, error, "rule '%.80s' has neither 'require' nor 'forbid'",
                            rule->name);
    }
    UX_TRY(read_pattern(arena, required, &rule->required, error));
    UX_TRY(read_pattern(arena, forbidden, &rule->forbidden, error));
    return read_exceptions(arena, ux_yaml_get(node, "except"), rule, error);
}

ux_status_t ux_policy_read(ux_arena_t *arena, const ux_yaml_t *root, ux_policy_t *policy,
                           ux_error_t *error)
{
    static const char *const keys[] = {"format", "name", "description", "when", "rules", NULL};
    const ux_yaml_t *rules;
    ux_scope_t common = {.max = UX_SIZE_INF};
    *policy = (ux_policy_t){.description = ""};
    UX_TRY(ux_yaml_check_format(root, NEWEST_FORMAT, error));
    UX_TRY(ux_yaml_check_map(root, keys, error));
    UX_TRY(ux_yaml_document_name(arena, root, &policy->name, error));
    UX_TRY(ux_yaml_text(ux_yaml_get(root, "description"), &policy->description, error));
    UX_TRY(ux_scope_read(arena, ux_yaml_get(root, "when"), &common, error));
    UX_TRY(ux_yaml_require(root, "rules", &rules, error));

    const ux_yaml_t *items = ux_yaml_items(rules, &policy->rule_count);
    if (policy->rule_count == 0 || policy->rule_count > UX_POLICY_MAX_RULES) {
        return ux_yaml_fail(rules, error, "rules: expected from 1 to %d", UX_POLICY_MAX_RULES);
    }
    policy->rules = UX_NEW_ARRAY(arena, ux_policy_rule_t, policy->rule_count);
    for (size_t i = 0; i < policy->rule_count; i++) {
        ux_policy_rule_t *rule = &policy->rules[i];
        *rule = (ux_policy_rule_t){.name = "", .description = "", .scope = common};
        UX_TRY(read_rule(arena, &items[i], rule, error));
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(policy->rules[earlier].name, rule->name) == 0) {
                return ux_yaml_fail(&items[i], error, "the rule on line %u is named '%.80s' too",
                                    items[earlier].line, rule->name);
            }
        }
    }
    return UX_OK;
}

ux_status_t ux_policy_load(ux_arena_t *arena, const char *name_or_path, ux_policy_t *policy,
                           ux_error_t *error)
{
    const ux_yaml_t *root;
    UX_TRY(ux_yaml_load_named(arena, ux_policy_files, "policy", name_or_path, &root, error));
    return ux_policy_read(arena, root, policy, error);
}

ux_status_t ux_policies_load(ux_arena_t *arena, const ux_strings_t *sources, ux_policy_t *policy,
                             ux_error_t *error)
{
    ux_strings_t names = {0};
    *policy = (ux_policy_t){0};
    for (size_t i = 0; i < sources->count; i++) {
        ux_policy_t one;
        UX_TRY(ux_policy_load(arena, sources->items[i], &one, error));
        ux_strings_add(arena, &names, one.name);
        policy->description = i == 0 ? one.description : "";
        for (size_t j = 0; j < one.rule_count; j++) {
            *UX_APPEND(arena, policy->rules, policy->rule_count) = one.rules[j];
        }
    }
    policy->name = ux_strings_join(arena, &names, ", ");
    return sources->count > 0 ? UX_OK
                              : ux_fail(error, UX_BAD_INPUT,
                                        "--policy is needed: a YAML file, or a built-in one such "
                                        "as gpu-zero-copy");
}
