#include "tools/cli/options/spec.h"

#include "policies/spec/change.h"
#include "policies/spec/deployment.h"
#include "tools/formats/render/facts.h"
#include "tools/formats/spec/load.h"
#include "tools/live/host/surroundings.h"

#include <string.h>

#define MARKS(kind, flags, ...) ((UX_FIELD_COMMON & (flags)) != 0 ? 0 : UX_RARE)
#define OPTION(name, value, help, ...) {name, value, help, MARKS(__VA_ARGS__, 0)},
#define RARE_OPTION(name, value, help) {name, value, help, UX_RARE},
#define TO_OPTION(name, value) RARE_OPTION("to-" name, value, "As --" name ", for the second side")

const ux_option_t ux_scenario_options[] = {
#define FIELD(member, name, value, help, ...) OPTION(name, value, help, __VA_ARGS__)
#define SIDED(member, name, value, help, peer_help, ...) OPTION(name, value, help, __VA_ARGS__)
#define LIVE(...)
#define INNER(...)
#include "policies/spec/rows.h"

#define FIELD(...)
#define SIDED(member, name, value, help, peer_help, ...) \
    RARE_OPTION("remote-" name, value, peer_help)
#define LIVE(...)
#define INNER(...)
#include "policies/spec/rows.h"
    {0},
};

const ux_option_t ux_oracle_options[] = {
#define FIELD(...)
#define SIDED(...)
#define LIVE(member, name, value, help, ...) OPTION(name, value, help, __VA_ARGS__)
#define INNER(...)
#include "policies/spec/rows.h"
    {0},
};

const ux_option_t ux_change_options[] = {
    {"to", "NAME=VALUE",
     "The second side has this setting; repeatable. Each option of a scenario has such a form too, "
     "as in --to-ucx 1.22, --to-machine or --to-settings",
     0},
#define FIELD(member, name, value, ...) TO_OPTION(name, value)
#define SIDED(member, name, value, ...) TO_OPTION(name, value) TO_OPTION("remote-" name, value)
#define LIVE FIELD
#define INNER(...)
#include "policies/spec/rows.h"
    {0},
};

static ux_status_t read_field(const ux_call_t *call, const char *prefix,
                              const ux_spec_field_t *field, ux_spec_t *weaker, ux_spec_t *spec,
                              ux_error_t *error)
{
    const size_t skipped = strlen(prefix);
    ux_terms_t terms = {0};
    for (size_t i = 0; i < call->arguments.option_count; i++) {
        const ux_given_option_t *option = &call->arguments.options[i];
        if (strncmp(option->name, prefix, skipped) == 0 &&
            strcmp(option->name + skipped, field->name) == 0) {
            UX_TRY(ux_terms_load(call->arena, weaker, field,
                                 ux_format(call->arena, "--%s", option->name), option->value,
                                 &terms, error));
        }
    }
    if (terms.count > 0) {
        ux_spec_put(spec, field, terms);
        ux_spec_state(call->arena, weaker, field, terms);
    }
    return UX_OK;
}

static ux_status_t read_settings(const ux_call_t *call, const ux_spec_field_t *field,
                                 bool second_side, ux_spec_t *spec, ux_error_t *error)
{
    const ux_strings_t words = second_side ? ux_argument_list(call->arena, &call->arguments, "to")
                                           : call->arguments.settings;
    for (size_t i = 0; i < words.count; i++) {
        if (second_side && !ux_is_assignment(words.items[i])) {
            return ux_fail(error, UX_BAD_INPUT,
                           "--to takes UCX_NAME=VALUE, not '%s'; for a release, write --to-ucx",
                           words.items[i]);
        }
        UX_TRY(ux_terms_parse(call->arena, field, field->name, words.items[i], &spec->arguments,
                              error));
    }
    return UX_OK;
}

ux_status_t ux_read_options(const ux_call_t *call, const char *prefix, const ux_spec_t *weaker,
                            ux_spec_t *spec, ux_error_t *error)
{
    ux_spec_t so_far = *weaker;
    *spec = (ux_spec_t){0};
    UX_FOR_EACH_FIELD (field) {
        if (!field->inner) {
            UX_TRY(read_field(call, prefix, field, &so_far, spec, error));
        } else if (field->slot == offsetof(ux_spec_t, arguments)) {
            UX_TRY(read_settings(call, field, *prefix != '\0', spec, error));
        }
    }
    if (*prefix == '\0') {
        ux_spec_take_facts(call->arena, spec);
    }
    return UX_OK;
}

ux_status_t ux_read_spec(const ux_call_t *call, ux_spec_t *spec, ux_error_t *error)
{
    ux_spec_t surroundings = {0};
    ux_spec_take_environment(call->arena, &surroundings);
    UX_TRY(ux_read_options(call, "", &surroundings, spec, error));
    spec->environment = surroundings.environment;
    ux_spec_take_conf_files(call->arena, spec);
    ux_print_read_facts(call->arena, stderr,
                        "ucxplain: the files say this, unless an option does:", spec);
    return ux_spec_take_machine(call->arena, spec, error);
}

ux_status_t ux_read_changes(const ux_call_t *call, const ux_spec_t *first, ux_spec_t *changes,
                            ux_error_t *error)
{
    const ux_spec_t weaker = {.environment = first->environment,
                              .base_setting = first->base_setting};
    UX_TRY(ux_read_options(call, "to-", &weaker, changes, error));
    ux_spec_take_named_conf(call->arena, changes, changes);
    return UX_OK;
}

ux_status_t ux_read_table_filter(const ux_call_t *call, ux_table_filter_t *filter,
                                 ux_error_t *error)
{
    ux_spec_t spec;
    UX_TRY(ux_read_options(call, "", &(ux_spec_t){0}, &spec, error));
    UX_TRY(ux_spec_check(call->arena, &spec, call->warnings, error));
    *filter = ux_table_filter(&spec);
    return UX_OK;
}

ux_status_t ux_refuse_scenario(const ux_call_t *call, const char *const *allowed, const char *why,
                               ux_error_t *error)
{
    const ux_option_t *const tables[] = {ux_change_options, ux_scenario_options, ux_oracle_options};
    for (size_t i = 0; i < UX_COUNT(tables); i++) {
        for (const ux_option_t *option = tables[i]; option->name != NULL; option++) {
            if (ux_argument(&call->arguments, option->name) &&
                ux_name_index(allowed, option->name) < 0) {
                return ux_fail(error, UX_BAD_INPUT, "--%s %s", option->name, why);
            }
        }
    }
    const ux_strings_t *settings = &call->arguments.settings;
    return settings->count == 0 ? UX_OK
                                : ux_fail(error, UX_BAD_INPUT, "%s %s", settings->items[0], why);
}

ux_status_t ux_require_install(const ux_call_t *call, ux_error_t *error)
{
    const char *option = ux_first_option(&call->arguments, ux_oracle_options);
    return option == NULL || ux_argument(&call->arguments, "ucx-prefix") != NULL
               ? UX_OK
               : ux_fail(error, UX_BAD_INPUT, "--%s needs --ucx-prefix", option);
}
