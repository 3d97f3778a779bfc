#include "tools/lib/scenario.h"

#include "policies/spec/deployment.h"
#include "policies/stages.h"
#include "tools/formats/spec/load.h"

#include <string.h>

/* What one call has set. It has its own memory, so that changes do not add up. */
typedef struct choice {
    ux_arena_t memory;
    struct choice *next;
    const char *name;
    const ux_spec_field_t *field; /* NULL for a variable */
    ux_terms_t terms;
    bool adds; /* to the earlier ones of its name */
} choice_t;

struct ucxplain_scenario {
    ux_arena_t memory;
    ux_spec_t base;
    choice_t *choices; /* oldest first */
};

/* What messages call a file whose contents were given. */
#define TEXT_NAME "text"

typedef struct opening {
    const char *machine;
    bool is_text;
    ucxplain_scenario_t **result;
} opening_t;

static ux_status_t open_scenario(ux_library_call_t *call, const void *request)
{
    const opening_t *opening = request;
    UX_TRY(ux_library_need(call, opening->machine, "machine"));
    UX_TRY(ux_library_need(call, opening->result, "place for the scenario"));
    ucxplain_scenario_t *scenario = UX_NEW(&call->kept, ucxplain_scenario_t);
    scenario->base.plain_names = true;
    const ux_spec_field_t *field = ux_spec_field("machine");
    ux_spec_t *base = &scenario->base;
    UX_TRY(opening->is_text ? ux_terms_from_contents(&call->kept, base, field, TEXT_NAME,
                                                     opening->machine, &base->machine, &call->error)
                            : ux_terms_load(&call->kept, base, field, field->name,
                                            ux_strdup(&call->kept, opening->machine),
                                            &base->machine, &call->error));
    UX_TRY(ux_spec_check(&call->scratch, &scenario->base, NULL, &call->error));
    ux_library_keep(call, &scenario->memory);
    *opening->result = scenario;
    return UX_OK;
}

ucxplain_status_t ucxplain_scenario_new(const char *machine, ucxplain_scenario_t **scenario,
                                        ucxplain_error_t **error)
{
    return ux_library_run(open_scenario, &(opening_t){machine, false, scenario}, error);
}

ucxplain_status_t ucxplain_scenario_from_text(const char *text, ucxplain_scenario_t **scenario,
                                              ucxplain_error_t **error)
{
    return ux_library_run(open_scenario, &(opening_t){text, true, scenario}, error);
}

static void drop_choice(choice_t **link)
{
    const choice_t *choice = *link;
    *link = choice->next;
    ux_library_release(&choice->memory);
}

void ucxplain_scenario_free(ucxplain_scenario_t *scenario)
{
    if (scenario != NULL) {
        while (scenario->choices != NULL) {
            drop_choice(&scenario->choices);
        }
        ux_library_release(&scenario->memory);
    }
}

static bool is_variable(ux_arena_t *arena, const char *name)
{
    return strchr(name, '=') == NULL && ux_is_assignment(ux_format(arena, "%s=", name));
}

static ux_status_t find_field(ux_library_call_t *call, const char *name, const char *value,
                              const ux_spec_field_t **field_p)
{
    static const char *const parameters[] = {"machine", "table", NULL};
    const char *stem = ux_strndup(&call->scratch, name, strcspn(name, "."));
    if (ux_name_index(parameters, stem) >= 0) {
        return ux_fail(
            &call->error, UX_BAD_INPUT,
            "'%s' cannot be set: functions take the machine and the operation as parameters", name);
    }
    const ux_spec_field_t *field = *field_p = ux_spec_field(stem);
    if (field == NULL) {
        return ux_fail(&call->error, UX_BAD_INPUT,
                       "'%.200s' is neither a UCX_ variable nor an option of a scenario%s", name,
                       ux_spec_field_hint(&call->scratch, stem));
    }
    return field->kind != UX_TERM_SWITCH || value == NULL || *value == '\0'
               ? UX_OK
               : ux_fail(&call->error, UX_BAD_INPUT, "'%s' is set with \"\" and unset with NULL",
                         name);
}

static ux_spec_t spec_without(ux_arena_t *arena, const ucxplain_scenario_t *scenario,
                              const char *name)
{
    ux_spec_t spec = scenario->base;
    for (const choice_t *choice = scenario->choices; choice != NULL; choice = choice->next) {
        if (choice->field == NULL) {
            spec.arguments = ux_terms_join(arena, spec.arguments, choice->terms);
        } else if (strcmp(choice->name, name) != 0) {
            const bool joins = choice->adds || (choice->field->flags & UX_FIELD_ADDS);
            const ux_terms_t earlier = joins ? ux_spec_get(&spec, choice->field) : (ux_terms_t){0};
            ux_spec_put(&spec, choice->field, ux_terms_join(arena, earlier, choice->terms));
        }
    }
    return spec;
}

ux_status_t ux_library_spec(ux_library_call_t *call, const ucxplain_scenario_t *scenario,
                            const char *op, ux_spec_t *spec)
{
    UX_TRY(ux_library_need(call, scenario, "scenario"));
    *spec = spec_without(&call->scratch, scenario, "");
    ux_spec_take_facts(&call->scratch, spec);
    if (op != NULL) {
        int index;
        UX_TRY(ux_choose("op", op, ux_op_names, &index, &call->error));
        spec->op = ux_term_number(&call->scratch, UX_GIVEN, (uint64_t)index);
    }
    UX_FOR_EACH_FIELD (field) {
        const ux_term_t *term = field->live ? ux_last(ux_spec_get(spec, field)) : NULL;
        if (term != NULL && term->fault != NULL) {
            return ux_fail(&call->error, UX_BAD_INPUT, "%s", term->fault);
        }
        if (term != NULL && spec->ucx_prefix.count == 0) {
            return ux_fail(&call->error, UX_BAD_INPUT, "%s needs ucx-prefix", field->name);
        }
    }
    return UX_OK;
}

typedef enum manner {
    SETS,
    ADDS,
    SETS_TEXT
} manner_t;

typedef struct change {
    ucxplain_scenario_t *scenario;
    const char *name, *value;
    manner_t manner;
} change_t;

/* A file is read here, and never again. */
static ux_status_t make_choice(ux_library_call_t *call, const change_t *change,
                               const ux_spec_field_t *field, choice_t **choice_p)
{
    ux_arena_t *kept = &call->kept;
    choice_t *choice = UX_NEW(kept, choice_t);
    *choice = (choice_t){
        .name = ux_strdup(kept, change->name), .field = field, .adds = change->manner == ADDS};
    const char *dot = strchr(change->name, '.');
    const char *value = dot != NULL ? ux_format(kept, "%s=%s", dot + 1, change->value)
                                    : ux_strdup(kept, change->value);
    const ux_spec_t others =
        spec_without(&call->scratch, change->scenario, choice->adds ? "" : change->name);
    if (change->manner == SETS_TEXT) {
        UX_TRY(ux_terms_from_contents(kept, &others, field, TEXT_NAME, value, &choice->terms,
                                      &call->error));
    } else if (field != NULL) {
        choice->terms = ux_terms_load_or_fault(kept, &others, field, value);
    } else {
        const ux_assignment_t setting = {choice->name, value, UX_ORIGIN_ARGUMENT, NULL};
        choice->terms = ux_term_setting(kept, UX_GIVEN, setting);
    }
    ux_library_keep(call, &choice->memory);
    *choice_p = choice;
    return UX_OK;
}

static ux_status_t check_manner(ux_library_call_t *call, const change_t *change,
                                const ux_spec_field_t *field)
{
    UX_TRY(change->manner != SETS ? ux_library_need(call, change->value, "value") : UX_OK);
    if (change->manner == SETS_TEXT &&
        (field == NULL || !ux_field_names_a_file(field) || strchr(change->name, '.') != NULL)) {
        return ux_fail(&call->error, UX_BAD_INPUT,
                       "%.200s names no file, so it takes no file's text", change->name);
    }
    if (change->manner == ADDS && field == NULL) {
        return ux_fail(&call->error, UX_BAD_INPUT, "%s has one value; join its items with commas",
                       change->name);
    }
    return UX_OK;
}

static ux_status_t change_scenario(ux_library_call_t *call, const void *request)
{
    const change_t *change = request;
    const ux_spec_field_t *field = NULL;
    UX_TRY(ux_library_need(call, change->scenario, "scenario"));
    UX_TRY(ux_library_need(call, change->name, "name"));
    if (!is_variable(&call->scratch, change->name)) {
        UX_TRY(find_field(call, change->name, change->value, &field));
    } else if (ux_variable_stage(&call->scratch, change->name) == UX_STAGE_COUNT) {
        /* UCX would ignore it, and the test would pass without testing what its author meant. */
        return ux_fail(&call->error, UX_BAD_INPUT,
                       "no release reads %.200s; 'ucxplain config' suggests the right name",
                       change->name);
    }
    choice_t *choice = NULL;
    UX_TRY(check_manner(call, change, field));
    UX_TRY(change->value != NULL ? make_choice(call, change, field, &choice) : UX_OK);
    choice_t **link = &change->scenario->choices;
    while (*link != NULL) {
        if (change->manner != ADDS && strcmp((*link)->name, change->name) == 0) {
            drop_choice(link);
        } else {
            link = &(*link)->next;
        }
    }
    *link = choice;
    return UX_OK;
}

ucxplain_status_t ucxplain_scenario_set(ucxplain_scenario_t *scenario, const char *name,
                                        const char *value, ucxplain_error_t **error)
{
    return ux_library_run(change_scenario, &(change_t){scenario, name, value, SETS}, error);
}

ucxplain_status_t ucxplain_scenario_add(ucxplain_scenario_t *scenario, const char *name,
                                        const char *value, ucxplain_error_t **error)
{
    return ux_library_run(change_scenario, &(change_t){scenario, name, value, ADDS}, error);
}

ucxplain_status_t ucxplain_scenario_set_text(ucxplain_scenario_t *scenario, const char *name,
                                             const char *text, ucxplain_error_t **error)
{
    return ux_library_run(change_scenario, &(change_t){scenario, name, text, SETS_TEXT}, error);
}
