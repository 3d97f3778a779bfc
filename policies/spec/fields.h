/* The table of a spec's fields, for code that treats them all alike. rows.h has its rows. */
#ifndef UX_SPEC_FIELDS_H
#define UX_SPEC_FIELDS_H

#include "policies/spec/spec.h"

typedef enum ux_term_kind {
    UX_TERM_NUMBER,
    UX_TERM_CHOICE, /* the number of one of `names` */
    UX_TERM_MASK,   /* a bit for each of them; several terms add up */
    UX_TERM_FEATURES,
    UX_TERM_SWITCH,
    UX_TERM_OPS, /* a term for each operation, and UX_OP_COUNT for all */
    UX_TERM_TEXT,
    UX_TERM_RELEASE,
    UX_TERM_TABLE,
    UX_TERM_SETTING, /* one NAME=VALUE, whose origin is the field's `usual` */

    /* These name a file, which tools/formats/spec loads. */
    UX_TERM_MACHINE,
    UX_TERM_TOPOLOGY,
    UX_TERM_PRESET,
    UX_TERM_OVERLAY,
    UX_TERM_SETTINGS
} ux_term_kind_t;

enum {
    UX_FIELD_ADDS = 1 << 0,     /* every term counts; else a later one replaces an earlier one */
    UX_FIELD_LISTS = 1 << 1,    /* commas separate several terms */
    UX_FIELD_ASKS = 1 << 2,     /* it says which tables are wanted */
    UX_FIELD_HARDWARE = 1 << 3, /* it describes a machine */
    UX_FIELD_SHOWN = 1 << 4,    /* JSON and the store have it even at its default */
    UX_FIELD_OF_GPU = 1 << 5,   /* and this one, if the machine has GPUs */
    UX_FIELD_OF_NODE = 1 << 6,  /* it is only for another process of the same node */
    UX_FIELD_COMMON = 1 << 7    /* --help shows its option; --help-all shows the others too */
};

/* The structure that a field's value is resolved into. */
typedef enum ux_field_home {
    UX_IN_NOTHING,
    UX_IN_SCENARIO,
    UX_IN_PROCESS,
    UX_IN_QUERY
} ux_field_home_t;

typedef struct ux_spec_field {
    const char *name;
    size_t slot; /* of its terms in the spec */
    ux_term_kind_t kind;
    unsigned flags;
    const char *const *names; /* ends with NULL */
    const char *whole;        /* a mask's name for all of them; may be NULL */
    uint64_t min, max, usual;
    ux_field_home_t home;
    size_t offset, size; /* in its home */
    bool of_peer;        /* it describes the other process */
    bool live, inner;    /* as its row says */
} ux_spec_field_t;

/* The peer's come last. Ends with a NULL name. */
extern const ux_spec_field_t ux_spec_fields[];

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that it declares
#define UX_FOR_EACH_FIELD(field) \
    for (const ux_spec_field_t *field = ux_spec_fields; field->name != NULL; field++)
// NOLINTEND(bugprone-macro-parentheses)

/* The field that has an option of this name, or NULL. */
const ux_spec_field_t *ux_spec_field(const char *name);

/* For an error about a name that is none of those: "; the nearest is peer", or "". */
const char *ux_spec_field_hint(ux_arena_t *arena, const char *name);

static inline ux_terms_t ux_spec_get(const ux_spec_t *spec, const ux_spec_field_t *field)
{
    return *(const ux_terms_t *)((const char *)spec + field->slot);
}

static inline void ux_spec_put(ux_spec_t *spec, const ux_spec_field_t *field, ux_terms_t terms)
{
    *(ux_terms_t *)((char *)spec + field->slot) = terms;
}

/* Whether several terms are alternatives, of which one scenario can have only one. */
static inline bool ux_field_is_single(const ux_spec_field_t *field)
{
    return !(field->flags & UX_FIELD_ADDS) && field->kind != UX_TERM_MASK &&
           field->kind != UX_TERM_OPS;
}

/* A mask with every bit that has a name. */
static inline uint64_t ux_field_every_bit(const ux_spec_field_t *field)
{
    uint64_t bits = 0;
    for (size_t i = 0; field->names[i] != NULL; i++) {
        bits |= UX_BIT(i);
    }
    return bits;
}

static inline bool ux_field_names_a_file(const ux_spec_field_t *field)
{
    return field->kind >= UX_TERM_MACHINE;
}

/* The first field with any of these flags that is not open, or NULL. */
const ux_spec_field_t *ux_spec_first(const ux_spec_t *spec, unsigned flags);

/* The first that describes the other process and is given, or NULL. */
const ux_spec_field_t *ux_spec_first_of_peer(const ux_spec_t *spec);

/* The rest is for fields that have a home. `object` is a scenario, a process or a query. */

/* Gives the object the value of the terms, unless there are none. */
void ux_field_resolve(const ux_spec_field_t *field, ux_terms_t terms, void *object);

/* The value that the object has. */
ux_term_t ux_field_term(const ux_spec_field_t *field, const void *object);
bool ux_field_has(const ux_spec_field_t *field, const void *object, const ux_term_t *term);

/* The scenario, or the process in it that the field is about. */
const void *ux_field_home(const ux_spec_field_t *field, const ux_scenario_t *scenario);

#endif
