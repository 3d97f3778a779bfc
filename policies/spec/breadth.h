/* Every table that a machine and a caller can use. Only what a spec leaves open is varied. */
#ifndef UX_SPEC_BREADTH_H
#define UX_SPEC_BREADTH_H

#include "policies/spec/spec.h"

typedef struct ux_gpu_pair {
    unsigned gpu, remote_gpu;
} ux_gpu_pair_t;

typedef struct ux_gpu_pairs {
    ux_gpu_pair_t *items;
    size_t count;
} ux_gpu_pairs_t;

/* One kind of peer, reached from one of the caller's contexts. */
typedef struct ux_contact {
    ux_spec_t spec; /* it asks for no table yet */
    ux_terms_t host_tables, gpu_tables;
    ux_terms_t witnesses; /* a few of the GPU's tables, which tell unlike pairs apart */
    ux_gpu_pairs_t pairs;
    bool names_gpu, names_remote_gpu; /* that side has a choice */
} ux_contact_t;

typedef struct ux_breadth {
    ux_contact_t *contacts;
    size_t contact_count;
    bool some_pairs; /* there are more than `most_pairs`, so each GPU has only its usual peer */
} ux_breadth_t;

/* A field that `held` states is not varied either. */
ux_status_t ux_spec_breadth(ux_arena_t *arena, const ux_spec_t *spec, const ux_spec_t *held,
                            size_t most_pairs, ux_breadth_t *breadth, ux_error_t *error);

/* Its spec for some of its tables. `pair` may be NULL. */
ux_spec_t ux_contact_spec(ux_arena_t *arena, const ux_contact_t *contact, ux_terms_t tables,
                          const ux_gpu_pair_t *pair);

/* The types of memory that the machine has, as a mask. */
unsigned ux_held_memory(const ux_machine_t *machine);

static inline bool ux_query_has_gpu_memory(const ux_query_t *query)
{
    return query->mem != UX_MEM_HOST || ux_query_peer_mem(query) != UX_MEM_HOST ||
           (ux_op_has_reply(query->op) && query->reply_mem != UX_MEM_HOST);
}

#endif
