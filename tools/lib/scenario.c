#include "tools/lib/scenario.h"

#include "policies/spec/deployment.h"
#include "policies/stages.h"
#include "tools/formats/spec/load.h"

#include <stdatomic.h>
#include <string.h>

/* A choice's place in one scenario. */
typedef struct entry {
    struct entry *next;
    struct stated *choice;
} entry_t;

/*
 * What one call has set. It has its own memory, so that changes do not add up. It never changes, so
 * the copies of a scenario share it.
 */
typedef struct stated {
    ux_arena_t memory;
    atomic_size_t users;
    entry_t entry; /* in the scenario that made it; a copy has its own */
    const char *name;
    const ux_spec_field_t *field; /* NULL for a variable */
    ux_terms_t terms;
    bool adds;       /* to the earlier ones of its name */
    bool is_foreign; /* a variable that no release reads */
} stated_t;

struct ucxplain_scenario {
    ux_arena_t memory;
    entry_t *entries; /* oldest first */
};

/* What messages call a file whose contents were given. */
#define TEXT_NAME "text"

static void drop_entry(entry_t **link)
{
    stated_t *choice = (*link)->choice;
    *link = (*link)->next;
    if (atomic_fetch_sub(&choice->users, 1) == 1) {
        ux_library_release(&choice->memory);
    }
}

void ucxplain_scenario_free(ucxplain_scenario_t *scenario)
{
    if (scenario != NULL) {
        while (scenario->entries != NULL) {
            drop_entry(&scenario->entries);
        }
        ux_library_release(&scenario->memory);
    }
}

typedef struct copying {
    const ucxplain_scenario_t *original;
    ucxplain_scenario_t **result;
} copying_t;

static ux_status_t copy_scenario(ux_library_call_t *call, const void *request)
{
    const copying_t *copying = request;
    UX_TRY(ux_library_need(call, copying->original, "scenario"));
    UX_TRY(ux_library_need(call, copying->result, "place for the copy"));
    ucxplain_scenario_t *copy = UX_NEW(&call->kept, ucxplain_scenario_t);
    entry_t **link = &copy->entries;
    for (const entry_t *entry = copying->original->entries; entry != NULL; entry = entry->next) {
        *link = UX_NEW(&call->kept, entry_t);
        (*link)->choice = entry->choice;
        link = &(*link)->next;
    }
    /* Only now can nothing fail. */
    for (const entry_t *entry = copy->entries; entry != NULL; entry = entry->next) {
        atomic_fetch_add(&entry->choice->users, 1);
    }
    ux_library_keep(call, &copy->memory);
    *copying->result = copy;
    return UX_OK;
}

ucxplain_status_t ucxplain_scenario_copy(const ucxplain_scenario_t *scenario,
                                         ucxplain_scenario_t **copy, ucxplain_error_t **error)
{
    return ux_library_run(copy_scenario, &(copying_t){scenario, copy}, error);
}

static bool has_choice(const ucxplain_scenario_t *scenario, const char *name)
{
    for (const entry_t *entry = scenario->entries; entry != NULL; entry = entry->next) {
        if (strcmp(entry->choice->name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* UCX would ignore it, and the test would pass without testing what its author meant. */
static ux_status_t refuse_foreign(ux_library_call_t *call, const char *name)
{
    return ux_fail(&call->error, UX_BAD_INPUT,
                   "no release reads %.200s; 'ucxplain config' suggests the right name. For a "
                   "variable of your own build, set ucx-prefix first",
                   name);
}

static bool is_variable(ux_arena_t *arena, const char *name)
{
    return strchr(name, '=') == NULL && ux_is_assignment(ux_format(arena, "%s=", name));
}

static ux_status_t find_field(ux_library_call_t *call, const char *name, const char *value,
                              const ux_spec_field_t **field_p)
{
    const char *stem = ux_strndup(&call->scratch, name, strcspn(name, "."));
    if (strcmp(stem, "table") == 0) {
        return ux_fail(&call->error, UX_BAD_INPUT,
                       "'%s' cannot be set: functions take the operation as a parameter", name);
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
    ux_spec_t spec = {.plain_names = true};
    for (const entry_t *entry = scenario->entries; entry != NULL; entry = entry->next) {
        const stated_t *choice = entry->choice;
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
    for (const entry_t *entry = scenario->entries; entry != NULL; entry = entry->next) {
        if (entry->choice->is_foreign && spec->ucx_prefix.count == 0) {
            return refuse_foreign(call, entry->choice->name);
        }
    }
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

static bool is_machine(const ux_spec_field_t *field)
{
    return field == ux_spec_field("machine");
}

static bool is_foreign(ux_arena_t *arena, const char *variable)
{
    return ux_variable_stage(arena, variable) == UX_STAGE_COUNT;
}

static ux_status_t load_terms(ux_library_call_t *call, const change_t *change, stated_t *choice)
{
    ux_arena_t *kept = &call->kept;
    const ux_spec_field_t *field = choice->field;
    const char *dot = strchr(change->name, '.');
    const char *value = dot != NULL ? ux_format(kept, "%s=%s", dot + 1, change->value)
                                    : ux_strdup(kept, change->value);
    if (field == NULL) {
        const ux_assignment_t setting = {choice->name, value, UX_ORIGIN_ARGUMENT, NULL};
        choice->terms = ux_term_setting(kept, UX_GIVEN, setting);
        return UX_OK;
    }
    const ux_spec_t others =
        spec_without(&call->scratch, change->scenario, choice->adds ? "" : change->name);
    if (change->manner == SETS_TEXT) {
        return ux_terms_from_contents(kept, &others, field, TEXT_NAME, value, &choice->terms,
                                      &call->error);
    }
    if (change->manner == ADDS || is_machine(field)) {
        return ux_terms_load(kept, &others, field, field->name, value, &choice->terms,
                             &call->error);
    }
    choice->terms = ux_terms_load_or_fault(kept, &others, field, value);
    return UX_OK;
}

/* A file is read here, and never again. */
static ux_status_t make_choice(ux_library_call_t *call, const change_t *change,
                               const ux_spec_field_t *field, entry_t **entry_p)
{
    stated_t *choice = UX_NEW(&call->kept, stated_t);
    *choice = (stated_t){.users = 1,
                         .entry.choice = choice,
                         .name = ux_strdup(&call->kept, change->name),
                         .field = field,
                         .adds = change->manner == ADDS,
                         .is_foreign = field == NULL && is_foreign(&call->scratch, change->name)};
    UX_TRY(load_terms(call, change, choice));
    if (is_machine(field)) {
        const ux_spec_t alone = {.machine = choice->terms, .plain_names = true};
        UX_TRY(ux_spec_check(&call->scratch, &alone, NULL, &call->error));
    }
    ux_library_keep(call, &choice->memory);
    *entry_p = &choice->entry;
    return UX_OK;
}

static ux_status_t check_manner(ux_library_call_t *call, const change_t *change,
                                const ux_spec_field_t *field)
{
    UX_TRY(is_machine(field) ? ux_library_need(call, change->value, "machine") : UX_OK);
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
    /* Only the last of its values would count. */
    if (change->manner == ADDS && has_choice(change->scenario, change->name) &&
        !(field->flags & UX_FIELD_ADDS) && field->kind != UX_TERM_OPS &&
        field->kind != UX_TERM_MASK) {
        return ux_fail(&call->error, UX_BAD_INPUT, "%s takes one value%s", change->name,
                       field->flags & UX_FIELD_LISTS ? "; for a check, join several with commas"
                                                     : "");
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
    } else if (is_foreign(&call->scratch, change->name) &&
               !has_choice(change->scenario, "ucx-prefix") &&
               !has_choice(change->scenario, change->name)) {
        return refuse_foreign(call, change->name);
    }
    entry_t *entry = NULL;
    UX_TRY(check_manner(call, change, field));
    UX_TRY(change->value != NULL ? make_choice(call, change, field, &entry) : UX_OK);
    entry_t **link = &change->scenario->entries;
    while (*link != NULL) {
        if (change->manner != ADDS && strcmp((*link)->choice->name, change->name) == 0) {
            drop_entry(link);
        } else {
            link = &(*link)->next;
        }
    }
    *link = entry;
    return UX_OK;
}

typedef struct opening {
    const char *machine;
    manner_t manner;
    ucxplain_scenario_t **result;
} opening_t;

static ux_status_t open_scenario(ux_library_call_t *call, const void *request)
{
    const opening_t *opening = request;
    UX_TRY(ux_library_need(call, opening->result, "place for the scenario"));
    ux_arena_t memory = {.exhausted = call->kept.exhausted};
    ucxplain_scenario_t *scenario = UX_NEW(&memory, ucxplain_scenario_t);
    UX_TRY(
        change_scenario(call, &(change_t){scenario, "machine", opening->machine, opening->manner}));
    /* The machine's choice has taken what the call had kept. */
    call->kept = memory;
    ux_library_keep(call, &scenario->memory);
    *opening->result = scenario;
    return UX_OK;
}

ucxplain_status_t ucxplain_scenario_new(const char *machine, ucxplain_scenario_t **scenario,
                                        ucxplain_error_t **error)
{
    return ux_library_run(open_scenario, &(opening_t){machine, SETS, scenario}, error);
}

ucxplain_status_t ucxplain_scenario_from_text(const char *text, ucxplain_scenario_t **scenario,
                                              ucxplain_error_t **error)
{
    return ux_library_run(open_scenario, &(opening_t){text, SETS_TEXT, scenario}, error);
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
