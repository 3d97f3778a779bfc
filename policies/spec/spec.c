#include "policies/spec/spec.h"

#include "policies/releases/releases.h"
#include "policies/words/tables.h"

const char *const ux_provenance_names[] = {"given", "captured", "read", "assumed", NULL};
const char *const ux_nic_visibility_names[] = {"all", "none", NULL};
const char *const ux_oracle_names[] = {"host", "mock-uct", "cuda-double", "verbs-double", NULL};

ux_terms_t ux_term(ux_arena_t *arena, ux_term_t term)
{
    return (ux_terms_t){ux_copy(arena, &term, sizeof(term)), 1};
}

ux_terms_t ux_term_number(ux_arena_t *arena, ux_provenance_t provenance, uint64_t number)
{
    return ux_term(arena, (ux_term_t){provenance, .number = number});
}

ux_terms_t ux_term_text(ux_arena_t *arena, ux_provenance_t provenance, const char *text)
{
    return text != NULL ? ux_term(arena, (ux_term_t){provenance, .text = text}) : (ux_terms_t){0};
}

ux_terms_t ux_term_release(ux_arena_t *arena, ux_provenance_t provenance, const char *version)
{
    if (version == NULL) {
        return (ux_terms_t){0};
    }
    return ux_term(arena, (ux_term_t){provenance, version, .release = ux_release_find(version)});
}

ux_terms_t ux_term_machine(ux_arena_t *arena, ux_provenance_t provenance,
                           const ux_machine_t *machine)
{
    ux_named_machine_t *named = UX_NEW(arena, ux_named_machine_t);
    named->machine = machine;
    return ux_term(arena, (ux_term_t){provenance, machine->name, .machine = named});
}

ux_terms_t ux_term_setting(ux_arena_t *arena, ux_provenance_t provenance,
                           ux_assignment_t assignment)
{
    ux_gathered_t *one = UX_NEW(arena, ux_gathered_t);
    *one = (ux_gathered_t){ux_copy(arena, &assignment, sizeof(assignment)), .count = 1};
    const char *word = ux_format(arena, "%s=%s", assignment.name, assignment.value);
    return ux_term(arena, (ux_term_t){provenance, word, .settings = one});
}

ux_term_t ux_term_query(ux_arena_t *arena, ux_provenance_t provenance, const ux_query_t *query)
{
    ux_spec_t *own = UX_NEW(arena, ux_spec_t);
    own->op = ux_term_number(arena, provenance, query->op);
    own->flags = ux_term_number(arena, provenance, query->flags);
    own->datatype = ux_term_number(arena, provenance, query->datatype);
    own->mem = ux_term_number(arena, provenance, query->mem);
    own->reply_mem = ux_term_number(arena, provenance, query->reply_mem);
    own->remote_allocated = ux_term_number(arena, provenance, query->remote_allocated);
    if (query->iov_count != 0) {
        own->iov_count = ux_term_number(arena, provenance, query->iov_count);
    }
    /* Otherwise it follows the local memory, should that be changed. */
    if (ux_query_peer_mem(query) != query->mem) {
        own->remote_mem = ux_term_number(arena, provenance, query->remote_mem);
    }
    const char *text =
        ux_format(arena, "%s%s", ux_query_text(arena, query), query->flags ? "" : ":flags=none");
    return (ux_term_t){provenance, text, .table = own};
}

void ux_terms_add(ux_arena_t *arena, ux_terms_t *own, ux_term_t term)
{
    ux_term_t *items = (ux_term_t *)own->items;
    *UX_APPEND(arena, items, own->count) = term;
    own->items = items;
}

ux_terms_t ux_terms_known_as(ux_arena_t *arena, ux_terms_t terms, ux_provenance_t provenance)
{
    ux_terms_t known = {0};
    for (size_t i = 0; i < terms.count; i++) {
        ux_term_t term = terms.items[i];
        term.provenance = provenance;
        ux_terms_add(arena, &known, term);
    }
    return known;
}

ux_terms_t ux_terms_join(ux_arena_t *arena, ux_terms_t first, ux_terms_t second)
{
    ux_terms_t joined = {0};
    for (size_t i = 0; i < first.count + second.count; i++) {
        ux_terms_add(arena, &joined,
                     i < first.count ? first.items[i] : second.items[i - first.count]);
    }
    return joined;
}

ux_terms_t ux_terms_without(ux_arena_t *arena, ux_terms_t terms, size_t first, size_t count)
{
    return ux_terms_join(arena, (ux_terms_t){terms.items, first},
                         (ux_terms_t){terms.items + first + count, terms.count - first - count});
}

ux_strings_t ux_terms_texts(ux_arena_t *arena, ux_terms_t terms)
{
    ux_strings_t texts = {0};
    for (size_t i = 0; i < terms.count; i++) {
        ux_strings_add(arena, &texts, terms.items[i].text);
    }
    return texts;
}
