#include "policies/spec/fields.h"

#include "engine/base/nearest.h"

#include <limits.h>
#include <string.h>

#define HOME(kind, type, member) \
    .home = (kind), .offset = offsetof(type, member), .size = sizeof(((type *)NULL)->member)
#define IN_SCENARIO(member) HOME(UX_IN_SCENARIO, ux_scenario_t, member)
#define IN_PROCESS(member) HOME(UX_IN_PROCESS, ux_process_t, member)
#define IN_QUERY(member) HOME(UX_IN_QUERY, ux_query_t, member)
#define ROW(member, text, ...) {.name = (text), offsetof(ux_spec_t, member), __VA_ARGS__},

const ux_spec_field_t ux_spec_fields[] = {
#define FIELD(member, name, value, help, ...) ROW(member, name, __VA_ARGS__)
#define SIDED(member, name, value, help, peer_help, ...) ROW(member, name, __VA_ARGS__)
#define LIVE(member, name, value, help, ...) ROW(member, name, __VA_ARGS__, .live = true)
#define INNER(member, name, ...) ROW(member, name, __VA_ARGS__, .inner = true)
#include "policies/spec/rows.h"

#define FIELD(...)
#define SIDED(member, name, value, help, peer_help, ...) \
    ROW(remote_##member, "remote-" name, __VA_ARGS__, .of_peer = true)
#define LIVE FIELD
#define INNER FIELD
#include "policies/spec/rows.h"
    {0},
};

const ux_spec_field_t *ux_spec_field(const char *name)
{
    UX_FOR_EACH_FIELD (field) {
        if (!field->inner && strcmp(field->name, name) == 0) {
            return field;
        }
    }
    return NULL;
}

const char *ux_spec_field_hint(ux_arena_t *arena, const char *name)
{
    ux_nearest_t nearest = {.typed = name};
    UX_FOR_EACH_FIELD (field) {
        if (!field->inner && !field->live) {
            ux_nearest_offer(&nearest, field->name);
        }
    }
    return nearest.name != NULL ? ux_format(arena, "; the nearest is %s", nearest.name) : "";
}

const ux_spec_field_t *ux_spec_first(const ux_spec_t *spec, unsigned flags)
{
    UX_FOR_EACH_FIELD (field) {
        if ((field->flags & flags) && ux_spec_get(spec, field).count > 0) {
            return field;
        }
    }
    return NULL;
}

const ux_spec_field_t *ux_spec_first_of_peer(const ux_spec_t *spec)
{
    UX_FOR_EACH_FIELD (field) {
        if (field->of_peer && ux_is_given(ux_spec_get(spec, field))) {
            return field;
        }
    }
    return NULL;
}

void ux_field_resolve(const ux_spec_field_t *field, ux_terms_t terms, void *object)
{
    void *member = (char *)object + field->offset;
    uint64_t number = 0;
    for (size_t i = 0; i < terms.count; i++) {
        number = terms.items[i].number | (field->kind == UX_TERM_MASK ? number : 0);
    }
    if (terms.count == 0) {
        return;
    }
    if (field->kind == UX_TERM_TEXT) {
        *(const char **)member = ux_text_of(terms);
    } else if (field->size == sizeof(bool)) {
        *(bool *)member = number != 0;
    } else if (field->size == sizeof(unsigned)) {
        *(unsigned *)member = (unsigned)number;
    } else {
        *(uint64_t *)member = number;
    }
}

ux_term_t ux_field_term(const ux_spec_field_t *field, const void *object)
{
    const void *member = (const char *)object + field->offset;
    if (field->kind == UX_TERM_TEXT) {
        return (ux_term_t){.text = *(const char *const *)member};
    }
    return (ux_term_t){.number = field->size == sizeof(bool)       ? *(const bool *)member
                                 : field->size == sizeof(unsigned) ? *(const unsigned *)member
                                                                   : *(const uint64_t *)member};
}

bool ux_field_has(const ux_spec_field_t *field, const void *object, const ux_term_t *term)
{
    const ux_term_t own = ux_field_term(field, object);
    return field->kind == UX_TERM_TEXT ? ux_same_text(own.text, term->text)
                                       : own.number == term->number;
}

const void *ux_field_home(const ux_spec_field_t *field, const ux_scenario_t *scenario)
{
    if (field->home == UX_IN_SCENARIO) {
        return scenario;
    }
    return field->of_peer ? &scenario->remote : &scenario->local;
}
