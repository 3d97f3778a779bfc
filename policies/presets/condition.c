#include "policies/presets/condition.h"

#include "engine/base/nearest.h"
#include "policies/releases/version.h"

#include <string.h>

typedef enum quantifier {
    EVERY,
    ANY,
    NO,
    ONE_OBJECT
} quantifier_t;

static const char *const quantifier_names[] = {"every", "any", "no", NULL};

/* A position plus one is the mask of the outcomes that satisfy the relation. */
static const char *const relation_names[] = {"<", "==", "<=", ">", "!=", ">=", NULL};
enum {
    BELOW = 1 << 0,
    EQUAL = 1 << 1,
    ABOVE = 1 << 2
};

/* A field, with its offset from the machine or from an item of the list. */
typedef struct fact {
    const ux_field_t *list;
    ux_field_t field;
} fact_t;

struct ux_fact_condition {
    const char *text;
    quantifier_t quantifier;
    unsigned outcomes;
    const char *version; /* if it tests the version, which needs nothing below */
    fact_t left, right;
    const void *constant; /* an object that holds the right side, unless that is a fact */
};

static ux_status_t refuse_fact(const ux_schema_t *schema, const char *name, ux_error_t *error)
{
    ux_nearest_t nearest = {.typed = name};
    for (size_t i = 0; i < schema->field_count; i++) {
        ux_nearest_offer(&nearest, schema->fields[i].name);
    }
    return ux_fail(error, UX_BAD_INPUT, "machines have no fact '%.80s'%s%s%s", name,
                   nearest.name ? "; did you mean '" : "", nearest.name ? nearest.name : "",
                   nearest.name ? "'?" : "");
}

static ux_status_t find_fact(ux_arena_t *arena, const char *path, fact_t *fact, ux_error_t *error)
{
    const ux_schema_t *schema = &ux_machine_schema;
    size_t offset = 0;
    *fact = (fact_t){0};
    for (char *rest = ux_strdup(arena, path); rest != NULL && schema != NULL;) {
        const char *name = strsep(&rest, ".");
        const ux_field_t *field = ux_field_find(schema, name);
        if (field == NULL) {
            return refuse_fact(schema, name, error);
        }
        offset = field->type == UX_FIELD_LIST ? 0 : offset + field->offset;
        fact->list = field->type == UX_FIELD_LIST ? field : fact->list;
        schema = field->schema;
        if (schema == NULL && rest == NULL) {
            fact->field = *field;
            fact->field.offset = offset;
            return UX_OK;
        }
    }
    return ux_fail(error, UX_BAD_INPUT, "'%.80s' is not one fact, such as gpus.memory", path);
}

static bool is_number(const ux_field_t *field)
{
    return field->type == UX_FIELD_INT || field->type == UX_FIELD_UNSIGNED ||
           field->type == UX_FIELD_U64 || field->type == UX_FIELD_DOUBLE;
}

static ux_status_t parse_right_side(ux_arena_t *arena, const char *text,
                                    ux_fact_condition_t *condition, ux_error_t *error)
{
    const fact_t *left = &condition->left;
    fact_t *right = &condition->right;
    if (strchr(text, '.') != NULL && find_fact(arena, text, right, error) == UX_OK) {
        const bool alike =
            right->list == left->list && is_number(&right->field) == is_number(&left->field);
        return alike ? UX_OK : ux_fail(error, UX_BAD_INPUT, "the two facts cannot be compared");
    }
    void *constant = UX_NEW(arena, ux_numbers_t);
    *right = *left;
    right->field.offset = 0;
    condition->constant = constant;
    return ux_field_parse(arena, &right->field, constant, text, error);
}

static ux_status_t parse_sides(ux_arena_t *arena, const char *left, const char *right,
                               ux_fact_condition_t *condition, ux_error_t *error)
{
    if (strcmp(left, "ucx") == 0) {
        condition->version = right;
        if (!ux_version_is_valid(right)) {
            return ux_fail(error, UX_BAD_INPUT, "'%.80s' is not a version such as 1.12", right);
        }
    } else {
        UX_TRY(find_fact(arena, left, &condition->left, error));
        const bool ordered = condition->outcomes != EQUAL && condition->outcomes != (BELOW | ABOVE);
        if (ordered && !is_number(&condition->left.field)) {
            return ux_fail(error, UX_BAD_INPUT, "%s is not a number; use == or !=", left);
        }
        UX_TRY(parse_right_side(arena, right, condition, error));
    }
    if ((condition->left.list != NULL) != (condition->quantifier != ONE_OBJECT)) {
        return ux_fail(error, UX_BAD_INPUT,
                       "every, any or no must come before a fact of a list, and before no other");
    }
    return UX_OK;
}

static char *take_run(ux_arena_t *arena, const char **text_p, size_t length)
{
    char *run = ux_strndup(arena, *text_p, length);
    *text_p += length + strspn(*text_p + length, " ");
    return run;
}

ux_status_t ux_fact_condition_parse(ux_arena_t *arena, const char *text,
                                    const ux_fact_condition_t **condition_p, ux_error_t *error)
{
    ux_fact_condition_t *condition = UX_NEW(arena, ux_fact_condition_t);
    const char *rest = condition->text = ux_strdup(arena, text);
    const char *left = take_run(arena, &rest, strcspn(rest, " <>=!"));
    const int quantifier = ux_name_index(quantifier_names, left);
    if (quantifier >= 0) {
        left = take_run(arena, &rest, strcspn(rest, " <>=!"));
    }
    const int relation =
        ux_name_index(relation_names, take_run(arena, &rest, strspn(rest, "<>=!")));
    if (relation < 0 || *rest == '\0') {
        return ux_fail(error, UX_BAD_INPUT,
                       "'%.80s' is not a comparison with ==, !=, <, <=, > or >=, such as "
                       "'ucx >= 1.12' or 'any nics.model == efa'",
                       text);
    }
    condition->quantifier = quantifier >= 0 ? (quantifier_t)quantifier : ONE_OBJECT;
    condition->outcomes = (unsigned)relation + 1;
    UX_TRY(parse_sides(arena, left, rest, condition, error));
    *condition_p = condition;
    return UX_OK;
}

const char *ux_fact_condition_text(const ux_fact_condition_t *condition)
{
    return condition->text;
}

static double number_of(const ux_field_t *field, const void *object)
{
    const void *member = (const char *)object + field->offset;
    switch (field->type) {
    case UX_FIELD_INT:
        return *(const int *)member;
    case UX_FIELD_UNSIGNED:
        return *(const unsigned *)member;
    case UX_FIELD_U64:
        return (double)*(const uint64_t *)member;
    default:
        return *(const double *)member;
    }
}

static bool accepts(const ux_fact_condition_t *condition, double order)
{
    return condition->outcomes & (order < 0 ? BELOW : order > 0 ? ABOVE : EQUAL);
}

static bool holds_for(ux_arena_t *arena, const ux_fact_condition_t *condition, const void *object)
{
    const ux_field_t *left = &condition->left.field, *right = &condition->right.field;
    const void *other = condition->constant != NULL ? condition->constant : object;
    if (is_number(left)) {
        return accepts(condition, number_of(left, object) - number_of(right, other));
    }
    const int order =
        strcasecmp(ux_field_text(arena, left, object), ux_field_text(arena, right, other));
    return accepts(condition, order);
}

bool ux_fact_condition_holds(ux_arena_t *arena, const ux_fact_condition_t *condition,
                             const ux_machine_t *machine, const char *version)
{
    if (condition->version != NULL) {
        return accepts(condition, ux_version_compare_to_series(version, condition->version));
    }
    const ux_field_t *list = condition->left.list;
    if (list == NULL) {
        return holds_for(arena, condition, machine);
    }
    const size_t count = ux_list_count(list, machine);
    size_t holding = 0;
    for (size_t i = 0; i < count; i++) {
        holding += holds_for(arena, condition, ux_list_item(list, machine, i));
    }
    return condition->quantifier == NO
               ? holding == 0
               : holding > 0 && (condition->quantifier == ANY || holding == count);
}
