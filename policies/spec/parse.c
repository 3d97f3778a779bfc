/* Terms from text. */
#include "policies/releases/releases.h"
#include "policies/spec/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    char letter;
    unsigned features;
} feature_letters[] = {
    {'t', UX_FEATURE_TAG},    {'m', UX_FEATURE_AM},
    {'r', UX_FEATURE_RMA},    {'a', UX_FEATURE_AMO32 | UX_FEATURE_AMO64},
    {'s', UX_FEATURE_STREAM}, {'w', UX_FEATURE_WAKEUP},
};

const char *ux_feature_letters(ux_arena_t *arena, unsigned features)
{
    char *letters = ux_alloc(arena, UX_COUNT(feature_letters) + 1, 1);
    for (size_t i = 0, count = 0; i < UX_COUNT(feature_letters); i++) {
        if (features & feature_letters[i].features) {
            letters[count++] = feature_letters[i].letter;
        }
    }
    return letters;
}

ux_status_t ux_parse_number(const char *name, const char *text, uint64_t min, uint64_t max,
                            uint64_t *number, ux_error_t *error)
{
    char *end;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < min || value > max) {
        return ux_fail(error, UX_BAD_INPUT, "%s takes a whole number from %ju to %ju, not '%s'",
                       name, (uintmax_t)min, (uintmax_t)max, text);
    }
    *number = value;
    return UX_OK;
}

ux_status_t ux_choose(const char *name, const char *value, const char *const *choices, int *index,
                      ux_error_t *error)
{
    const int found = ux_name_index(choices, value);
    if (found >= 0) {
        *index = found;
        return UX_OK;
    }
    ux_fail(error, UX_BAD_INPUT, "%s: unknown value '%.200s'; choose from", name, value);
    for (size_t i = 0; choices[i]; i++) {
        ux_fail(error, UX_BAD_INPUT, "%s%s %s", error->message, i ? "," : "", choices[i]);
    }
    return UX_BAD_INPUT;
}

typedef struct parser {
    ux_arena_t *arena;
    const ux_spec_field_t *field;
    const char *name;
    ux_error_t *error;
} parser_t;

static ux_status_t parse_choice(const parser_t *parser, const char *text, uint64_t *number)
{
    int index;
    UX_TRY(ux_choose(parser->name, text, parser->field->names, &index, parser->error));
    *number = (uint64_t)index;
    return UX_OK;
}

static ux_status_t parse_mask(const parser_t *parser, ux_term_t *term)
{
    const ux_strings_t names = ux_strings_split(parser->arena, term->text, ',');
    const char *whole = parser->field->whole;
    for (size_t i = 0; i < names.count; i++) {
        uint64_t bit;
        if (whole != NULL && strcmp(names.items[i], whole) == 0) {
            term->number = ux_field_every_bit(parser->field);
        } else if (strcmp(names.items[i], "none") == 0) {
            continue;
        } else if (parse_choice(parser, names.items[i], &bit) == UX_OK) {
            term->number |= UX_BIT(bit);
        } else {
            return whole == NULL ? UX_BAD_INPUT
                                 : ux_fail(parser->error, UX_BAD_INPUT, "%s, %s",
                                           ux_strdup(parser->arena, parser->error->message), whole);
        }
    }
    return UX_OK;
}

static ux_status_t parse_features(const parser_t *parser, ux_term_t *term)
{
    const char *text = term->text, *letters = ux_feature_letters(parser->arena, ~0U);
    if (!*text || text[strspn(text, letters)] != '\0') {
        return ux_fail(parser->error, UX_BAD_INPUT, "%s takes letters from '%s', not '%s'",
                       parser->name, letters, text);
    }
    for (size_t i = 0; i < UX_COUNT(feature_letters); i++) {
        term->number |= strchr(text, feature_letters[i].letter) ? feature_letters[i].features : 0;
    }
    return UX_OK;
}

static ux_status_t parse_setting(const parser_t *parser, ux_term_t *term)
{
    if (!ux_is_assignment(term->text)) {
        return ux_fail(parser->error, UX_BAD_INPUT, "'%s' is not a setting; write UCX_NAME=VALUE",
                       term->text);
    }
    ux_gathered_t *one = UX_NEW(parser->arena, ux_gathered_t);
    ux_gather_word(parser->arena, term->text, (ux_origin_t)parser->field->usual, one);
    term->settings = one;
    return UX_OK;
}

static ux_status_t parse_term(const parser_t *parser, ux_term_t *term);

/* "mem=cuda" within "get:mem=cuda". The first part is the operation. */
static ux_status_t parse_table_part(const parser_t *table, const char *name, const char *value,
                                    ux_spec_t *own)
{
    const ux_spec_field_t *field = ux_spec_field(name);
    const int dashes = (int)strspn(table->name, "-");
    const parser_t parser = {table->arena, field,
                             ux_format(table->arena, "%.*s%s", dashes, table->name, name),
                             table->error};
    if (value != NULL && field->kind == UX_TERM_SWITCH) {
        return ux_fail(table->error, UX_BAD_INPUT, "%s: %s takes no value", table->name, name);
    }
    ux_term_t term = {.text = value != NULL ? value : ""};
    UX_TRY(parse_term(&parser, &term));
    ux_terms_t terms = ux_spec_get(own, field);
    ux_terms_add(table->arena, &terms, term);
    ux_spec_put(own, field, terms);
    return UX_OK;
}

static ux_status_t parse_table(const parser_t *parser, ux_term_t *term)
{
    ux_arena_t *arena = parser->arena;
    const ux_strings_t parts = ux_strings_split(arena, term->text, ':');
    ux_spec_t *own = UX_NEW(arena, ux_spec_t);
    ux_strings_t names = {0};
    UX_FOR_EACH_FIELD (field) {
        if (field->home == UX_IN_QUERY) {
            ux_strings_add(arena, &names, field->name);
        }
    }
    ux_strings_add(arena, &names, NULL);
    for (size_t i = 1; i < parts.count; i++) {
        char *value = ux_strdup(arena, parts.items[i]);
        const char *name = strsep(&value, "=");
        UX_TRY(ux_choose(parser->name, name, names.items, &(int){0}, parser->error));
        UX_TRY(parse_table_part(parser, name, value, own));
    }
    term->table = own;
    return parse_table_part(parser, "op", parts.items[0], own);
}

static ux_status_t parse_term(const parser_t *parser, ux_term_t *term)
{
    const ux_spec_field_t *field = parser->field;
    switch (field->kind) {
    case UX_TERM_NUMBER:
        return ux_parse_number(parser->name, term->text, field->min, field->max, &term->number,
                               parser->error);
    case UX_TERM_OPS:
        term->number = UX_OP_COUNT;
        return strcmp(term->text, "all") == 0 ? UX_OK
                                              : parse_choice(parser, term->text, &term->number);
    case UX_TERM_CHOICE:
        return parse_choice(parser, term->text, &term->number);
    case UX_TERM_MASK:
        return parse_mask(parser, term);
    case UX_TERM_FEATURES:
        return parse_features(parser, term);
    case UX_TERM_SETTING:
        return parse_setting(parser, term);
    case UX_TERM_TABLE:
        return parse_table(parser, term);
    case UX_TERM_RELEASE:
        term->release = ux_release_find(term->text);
        return UX_OK;
    default:
        term->number = field->kind == UX_TERM_SWITCH;
        return UX_OK;
    }
}

/* What "all" stands for; nothing where it is not a list. */
static ux_strings_t all_values(ux_arena_t *arena, const ux_spec_field_t *field)
{
    ux_strings_t all = {0};
    for (size_t i = 0; field->kind == UX_TERM_RELEASE && i < ux_released_count(); i++) {
        ux_strings_add(arena, &all, ux_releases[i].version);
    }
    for (size_t i = 0; field->kind == UX_TERM_CHOICE && field->names[i] != NULL; i++) {
        ux_strings_add(arena, &all, field->names[i]);
    }
    return all;
}

ux_status_t ux_terms_parse(ux_arena_t *arena, const ux_spec_field_t *field, const char *name,
                           const char *text, ux_terms_t *own, ux_error_t *error)
{
    const parser_t parser = {arena, field, name, error};
    ux_strings_t items = {&text, 1};
    ux_provenance_t provenance = UX_GIVEN;
    if ((field->flags & UX_FIELD_LISTS) || field->kind == UX_TERM_OPS) {
        items = ux_strings_split(arena, text, ',');
        const ux_strings_t all =
            ux_strings_have(&items, "all") ? all_values(arena, field) : (ux_strings_t){0};
        /* No one of them was asked for by name, so one that cannot apply is no mistake. */
        provenance = all.count > 0 ? UX_ASSUMED : UX_GIVEN;
        items = all.count > 0 ? all : items;
    }
    for (size_t i = 0; i < items.count; i++) {
        ux_term_t term = {provenance, items.items[i], .listed = items.count > 1};
        UX_TRY(parse_term(&parser, &term));
        ux_terms_add(arena, own, term);
    }
    return UX_OK;
}
