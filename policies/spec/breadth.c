#include "policies/spec/breadth.h"

#include "policies/presets/preset.h"
#include "policies/spec/change.h"
#include "policies/spec/deployment.h"
#include "policies/spec/resolve.h"

#include <limits.h>

enum {
    SEND_FLAGS = UX_FLAG_FAST_COMPLETION | UX_FLAG_MULTI,
    AM_FLAGS = UX_FLAG_AM_EAGER | UX_FLAG_AM_RNDV
};

typedef struct widener {
    ux_arena_t *arena;
    const ux_spec_t *spec, *held;
    ux_scenario_t plain; /* what the spec asks for by itself */
    ux_breadth_t *breadth;
    size_t most_pairs;
} widener_t;

#define IS_OPEN(widener, member) \
    ((widener)->spec->member.count + (widener)->held->member.count == 0)

unsigned ux_held_memory(const ux_machine_t *machine)
{
    unsigned types = UX_BIT(UX_MEM_HOST);
    for (size_t i = 0; i < machine->gpu_count; i++) {
        for (ux_mem_type_t type = 0; type < UX_MEM_COUNT; type++) {
            types |= ux_gpu_holds(&machine->gpus[i], type) ? UX_BIT(type) : 0;
        }
    }
    return types;
}

/* The features under which an operation is compared; 0 if the caller has no context for it. */
static unsigned features_for(const widener_t *widener, ux_op_t op)
{
    const unsigned needed = ux_op_features(op), plain = widener->plain.local.caller.features;
    const unsigned context = ux_spec_context(widener->spec, op);
    const unsigned every = plain | UX_FEATURE_STREAM | ux_op_features(UX_OP_AMO_POST);
    /* One operation that the second side lacks would keep its whole context from a comparison. */
    if (!ux_has_all(ux_number_or(widener->held->features, needed), needed)) {
        return 0;
    }
    return context != ~0U ? context : ux_has_all(plain, needed) ? plain : every;
}

static bool is_rendezvous(ux_op_t op)
{
    return op == UX_OP_RNDV_SEND || op == UX_OP_RNDV_RECV;
}

/* No caller asks for the two halves of a rendezvous, but its large messages use them. */
static bool can_pass(const widener_t *widener, const ux_query_t *query)
{
    const ux_preset_t *preset = ux_spec_preset(widener->spec);
    if (is_rendezvous(query->op)) {
        return query->flags == 0;
    }
    if (preset->call_count > 0) {
        return ux_preset_call_names(widener->arena, preset, query).count > 0;
    }
    return !ux_has_all(query->flags, SEND_FLAGS) && !ux_has_all(query->flags, AM_FLAGS) &&
           (ux_op_is_active_message(query->op) || !(query->flags & AM_FLAGS));
}

static void add_table(const widener_t *widener, ux_contact_t *contact, const ux_query_t *query,
                      bool witness)
{
    const ux_term_t term = ux_term_query(widener->arena, UX_ASSUMED, query);
    const bool of_gpu = ux_query_has_gpu_memory(query);
    ux_terms_add(widener->arena, of_gpu ? &contact->gpu_tables : &contact->host_tables, term);
    if (of_gpu && witness) {
        ux_terms_add(widener->arena, &contact->witnesses, term);
    }
}

/* Only plain GPU memory lies on one device, so that is what tells pairs apart. */
static void add_memories(const widener_t *widener, ux_contact_t *contact, ux_query_t query,
                         bool first)
{
    const unsigned managed = UX_BIT(UX_MEM_CUDA_MANAGED) | UX_BIT(UX_MEM_ROCM_MANAGED);
    const unsigned own =
        IS_OPEN(widener, mem) ? ux_held_memory(widener->plain.local.machine) : UX_BIT(query.mem);
    const unsigned held = ux_held_memory(widener->plain.remote.machine);
    const ux_mem_type_t stated = ux_query_peer_mem(&query);
    const bool keyed = ux_op_has_remote_key(query.op), varied = IS_OPEN(widener, remote_mem);
    UX_FOR_EACH_BIT (mem, own) {
        const unsigned alike = held & UX_BIT(mem) ? UX_BIT(mem) : UX_BIT(UX_MEM_HOST);
        const unsigned remotes = widener->spec->remote_mem.count > 0 ? UX_BIT(stated)
                                 : keyed && varied                   ? held
                                                                     : alike;
        query.mem = mem;
        if (ux_op_has_reply(query.op) && IS_OPEN(widener, reply_mem)) {
            query.reply_mem = mem;
        }
        UX_FOR_EACH_BIT (remote, remotes) {
            query.unlike_receiver = !keyed && remote != mem;
            query.remote_mem = keyed || query.unlike_receiver ? remote : UX_MEM_HOST;
            const bool telling = (remote == mem && !(managed & UX_BIT(mem))) ||
                                 !IS_OPEN(widener, mem) || !varied || !(held & UX_BIT(mem));
            add_table(widener, contact, &query, first && telling);
        }
    }
}

static void add_flags(const widener_t *widener, ux_contact_t *contact, const ux_query_t *stated)
{
    ux_query_t query = *stated;
    bool first = true;
    for (query.flags = 0; query.flags < UX_BIT(UX_FLAG_COUNT); query.flags++) {
        if (IS_OPEN(widener, flags) ? can_pass(widener, &query) : query.flags == stated->flags) {
            add_memories(widener, contact, query, first);
            first = false;
        }
    }
    /* An operation that was named is wanted, though the preset lists no such call. */
    if (first && widener->spec->op.count > 0 && ux_spec_ops(widener->spec) != UX_ALL_OPS) {
        add_memories(widener, contact, *stated, true);
    }
}

static void add_pairs(const widener_t *widener, ux_contact_t *contact, ux_peer_t peer)
{
    const unsigned rows = UX_MAX(widener->plain.local.machine->gpu_count, 1);
    const unsigned columns = UX_MAX(widener->plain.remote.machine->gpu_count, 1);
    const bool each_own = IS_OPEN(widener, gpu);
    const bool too_many = each_own && (size_t)rows * columns > widener->most_pairs;
    const bool each_remote = IS_OPEN(widener, remote_gpu) && peer != UX_PEER_SELF && !too_many;
    widener->breadth->some_pairs |= too_many;
    contact->names_gpu = each_own && rows > 1;
    contact->names_remote_gpu = each_remote && columns > 1;
    for (unsigned gpu = 0; gpu < rows; gpu++) {
        const unsigned next = gpu + (peer == UX_PEER_INTRA);
        const unsigned usual = widener->spec->remote_gpu.count > 0 ? widener->plain.remote.gpu
                               : next < columns                    ? next
                                                                   : 0;
        /* The usual peer comes first, so that it is the one that stands for its like. */
        for (unsigned step = 0; step < (each_remote ? columns : 1); step++) {
            if (each_own || gpu == widener->plain.local.gpu) {
                *UX_APPEND(widener->arena, contact->pairs.items, contact->pairs.count) =
                    (ux_gpu_pair_t){gpu, (usual + step) % columns};
            }
        }
    }
}

static ux_contact_t *contact_of(const widener_t *widener, ux_peer_t peer, unsigned features)
{
    ux_breadth_t *breadth = widener->breadth;
    for (size_t i = 0; i < breadth->contact_count; i++) {
        const ux_spec_t *spec = &breadth->contacts[i].spec;
        if (ux_last(spec->peer)->number == peer && ux_last(spec->features)->number == features) {
            return &breadth->contacts[i];
        }
    }
    ux_arena_t *arena = widener->arena;
    ux_contact_t *contact = UX_APPEND(arena, breadth->contacts, breadth->contact_count);
    contact->spec = *widener->spec;
    contact->spec.op = contact->spec.flags = contact->spec.remote_mem = (ux_terms_t){0};
    contact->spec.peer = ux_term_number(arena, UX_ASSUMED, peer);
    contact->spec.features =
        ux_terms_or(contact->spec.features, ux_term_number(arena, UX_ASSUMED, features));
    add_pairs(widener, contact, peer);
    return contact;
}

/* Any description of the other process rules out a peer that it does not fit. */
static bool can_meet(const widener_t *widener, ux_peer_t peer)
{
    if (!IS_OPEN(widener, peer)) {
        return peer == widener->plain.peer;
    }
    ux_spec_t fitted = *widener->spec, fitted_changes = *widener->held;
    ux_spec_fit_peer(widener->arena, &fitted, peer);
    ux_spec_fit_peer(widener->arena, &fitted_changes, peer);
    bool fits = true;
    UX_FOR_EACH_FIELD (field) {
        /* A manifest describes the peer wherever that runs. */
        const ux_terms_t stated =
            ux_terms_uncited(widener->arena, ux_spec_get(widener->spec, field));
        fits &= !field->of_peer || (ux_spec_get(&fitted, field).count >= stated.count &&
                                    ux_spec_get(&fitted_changes, field).count ==
                                        ux_spec_get(widener->held, field).count);
    }
    return fits || peer == widener->plain.peer;
}

ux_status_t ux_spec_breadth(ux_arena_t *arena, const ux_spec_t *spec, const ux_spec_t *held,
                            size_t most_pairs, ux_breadth_t *breadth, ux_error_t *error)
{
    static const ux_peer_t peers[] = {UX_PEER_INTER, UX_PEER_INTRA, UX_PEER_SELF};
    widener_t widener = {arena, spec, held, .breadth = breadth, .most_pairs = most_pairs};
    ux_remarks_t remarks = {0};
    *breadth = (ux_breadth_t){0};
    UX_TRY(ux_spec_resolve_leniently(arena, spec, &widener.plain, &remarks, NULL, error));
    ux_scenario_t asked = widener.plain;
    if (spec->op.count + spec->table.count == 0) {
        ux_spec_t every = *spec;
        every.op = ux_term_number(arena, UX_ASSUMED, UX_OP_COUNT);
        every.features = ux_term_number(arena, UX_ASSUMED, UINT_MAX);
        UX_TRY(ux_spec_queries(arena, &every, &asked, NULL, error));
    }
    for (size_t i = 0; i < UX_COUNT(peers); i++) {
        for (size_t at = 0; at < asked.query_count && can_meet(&widener, peers[i]); at++) {
            const ux_query_t *query = &asked.queries[at];
            const bool named = at + spec->table.count >= asked.query_count;
            const unsigned features = features_for(&widener, query->op);
            if (named) {
                add_table(&widener,
                          contact_of(&widener, peers[i], widener.plain.local.caller.features),
                          query, true);
            } else if (features != 0) {
                add_flags(&widener, contact_of(&widener, peers[i], features), query);
            }
        }
    }
    return UX_OK;
}

ux_spec_t ux_contact_spec(ux_arena_t *arena, const ux_contact_t *contact, ux_terms_t tables,
                          const ux_gpu_pair_t *pair)
{
    ux_spec_t spec = contact->spec;
    spec.table = tables;
    if (pair != NULL && contact->names_gpu) {
        spec.gpu = ux_term_number(arena, UX_GIVEN, pair->gpu);
    }
    if (pair != NULL && contact->names_remote_gpu) {
        spec.remote_gpu = ux_term_number(arena, UX_GIVEN, pair->remote_gpu);
    }
    return spec;
}
