/*
 * The spec: what was asked, with every input already loaded. It is a plain value, and its terms
 * never change, so a variant is a copy with one member replaced:
 *
 *     ux_spec_t far = *spec;
 *     far.peer = ux_term_number(arena, UX_GIVEN, UX_PEER_INTER);
 *     UX_TRY(ux_spec_resolve(arena, &far, &scenario, NULL, error));
 */
#ifndef UX_SPEC_SPEC_H
#define UX_SPEC_SPEC_H

#include "engine/base/strings.h"
#include "engine/machine/machine.h"
#include "policies/settings/gather.h"

/* How a fact is known. */
typedef enum ux_provenance {
    UX_GIVEN,
    UX_CAPTURED, /* from this host, this process's surroundings or an install */
    UX_READ,     /* from a trace, a log, a stored run or a file of settings */
    UX_ASSUMED
} ux_provenance_t;

/* Ends with NULL. */
extern const char *const ux_provenance_names[];

/* What a real UCX runs on. */
typedef enum ux_oracle_kind {
    UX_ORACLE_HOST,
    UX_ORACLE_MOCK_UCT,
    UX_ORACLE_CUDA_DOUBLE,
    UX_ORACLE_VERBS_DOUBLE,
    UX_ORACLE_COUNT
} ux_oracle_kind_t;

/* Ends with NULL. */
extern const char *const ux_oracle_names[];

/* Ends with NULL. The number of "none" is 1. */
extern const char *const ux_nic_visibility_names[];

/* A machine as it was named. A random one is drawn only when its peer is known. */
typedef struct ux_named_machine {
    const ux_machine_t *machine;
    const char *file; /* equal for every path to one file; NULL if it came from none */
    ux_machine_t *(*draw)(ux_arena_t *arena, uint64_t seed, const ux_machine_t *peer);
    uint64_t seed;
} ux_named_machine_t;

/* One value of one field. The field's kind says which member of the union it has. */
typedef struct ux_term {
    ux_provenance_t provenance;
    const char *text;     /* as it was written; may be NULL for a number */
    const char *fault;    /* why it has no value; resolving fails with this */
    const char *document; /* the text of a preset or an overlay, for the stored form */
    const struct ux_citation *citation; /* if a file of settings gave it */
    bool listed;                        /* it is one of a list, such as "1.18,1.22" */
    union {
        uint64_t number;
        const ux_release_t *release; /* NULL if that release is not modelled */
        const ux_named_machine_t *machine;
        const struct ux_layout *topology;
        const struct ux_preset *preset;
        const struct ux_overlay *overlay;
        const ux_gathered_t *settings;
        const struct ux_spec *table; /* its operation, and the fields that it has for itself */
    };
} ux_term_t;

/* With none, a field is open, and its default is assumed. */
typedef struct ux_terms {
    const ux_term_t *items;
    size_t count;
} ux_terms_t;

typedef struct ux_spec {
#define FIELD(member, ...) ux_terms_t member;
#define SIDED(member, ...) ux_terms_t member, remote_##member;
#define LIVE FIELD
#define INNER FIELD
#include "policies/spec/rows.h"
    bool plain_names; /* messages say "peer", as the library's callers do, rather than "--peer" */
} ux_spec_t;

/* The term that counts, or NULL. */
static inline const ux_term_t *ux_last(ux_terms_t terms)
{
    return terms.count > 0 ? &terms.items[terms.count - 1] : NULL;
}

static inline bool ux_is_given(ux_terms_t terms)
{
    return terms.count > 0 && ux_last(terms)->provenance == UX_GIVEN;
}

static inline uint64_t ux_number_or(ux_terms_t terms, uint64_t fallback)
{
    return terms.count > 0 ? ux_last(terms)->number : fallback;
}

/* NULL if the field is open. */
static inline const char *ux_text_of(ux_terms_t terms)
{
    return terms.count > 0 ? ux_last(terms)->text : NULL;
}

static inline ux_terms_t ux_terms_or(ux_terms_t terms, ux_terms_t fallback)
{
    return terms.count > 0 ? terms : fallback;
}

static inline const char *ux_dashes(const ux_spec_t *spec)
{
    return spec->plain_names ? "" : "--";
}

/* Each makes a list of one term. A NULL text makes none. */
ux_terms_t ux_term(ux_arena_t *arena, ux_term_t term);
ux_terms_t ux_term_number(ux_arena_t *arena, ux_provenance_t provenance, uint64_t number);
ux_terms_t ux_term_text(ux_arena_t *arena, ux_provenance_t provenance, const char *text);
ux_terms_t ux_term_release(ux_arena_t *arena, ux_provenance_t provenance, const char *version);
ux_terms_t ux_term_machine(ux_arena_t *arena, ux_provenance_t provenance,
                           const ux_machine_t *machine);
ux_terms_t ux_term_setting(ux_arena_t *arena, ux_provenance_t provenance,
                           ux_assignment_t assignment);

/* A table that leaves nothing to the other fields or to a preset. */
ux_term_t ux_term_query(ux_arena_t *arena, ux_provenance_t provenance, const ux_query_t *query);

/* Only for a list that the caller began from nothing, and has not yet shared. */
void ux_terms_add(ux_arena_t *arena, ux_terms_t *own, ux_term_t term);

/* These make a new list. */
ux_terms_t ux_terms_known_as(ux_arena_t *arena, ux_terms_t terms, ux_provenance_t provenance);
ux_terms_t ux_terms_join(ux_arena_t *arena, ux_terms_t first, ux_terms_t second);
ux_terms_t ux_terms_without(ux_arena_t *arena, ux_terms_t terms, size_t first, size_t count);

ux_strings_t ux_terms_texts(ux_arena_t *arena, ux_terms_t terms);

#endif
