/* The tables that a spec asks for. */
#include "policies/presets/preset.h"
#include "policies/spec/fields.h"
#include "policies/spec/resolve.h"

#define ONLY_FOR_AM "eager and rndv apply only to am_send and am_send_reply"

enum {
    AM_FLAGS = UX_FLAG_AM_EAGER | UX_FLAG_AM_RNDV
};

typedef struct asker {
    ux_arena_t *arena;
    const ux_spec_t *spec;
    unsigned features; /* they limit the operations that are not named one by one; or 0 */
    ux_query_t *queries;
    size_t count;
    ux_warnings_t *warnings;
    ux_error_t *error;
} asker_t;

/* Leaves zero in each member that the operation does not have, so that equal queries are equal. */
static ux_status_t add_query(asker_t *asker, const ux_spec_t *own, ux_op_t op)
{
    const ux_spec_t *spec = asker->spec;
    ux_query_t query = {op, ux_spec_preset(spec)->flags[op], .iov_count = UX_USUAL_IOV_COUNT};
    UX_FOR_EACH_FIELD (field) {
        if (field->home == UX_IN_QUERY) {
            const ux_terms_t its = ux_spec_get(own, field);
            ux_field_resolve(field,
                             own != spec && its.count > 0 ? (ux_terms_t){ux_last(its), 1}
                                                          : ux_spec_get(spec, field),
                             &query);
        }
    }
    if (ux_has_all(query.flags, AM_FLAGS)) {
        return ux_fail(asker->error, UX_BAD_INPUT, "%sflags: eager and rndv exclude each other",
                       ux_dashes(spec));
    }
    if (own != spec && ux_is_given(own->flags) && (query.flags & AM_FLAGS) &&
        ux_last(own->op)->number != UX_OP_COUNT && !ux_op_is_active_message(op)) {
        /* Not a refusal, as it is for the option: scripts may rely on this form. */
        ux_warnings_add(asker->warnings,
                        ux_format(asker->arena, "%stable %s: that flag is left out, since %s",
                                  ux_dashes(spec), ux_op_names[op], ONLY_FOR_AM));
    }
    const bool keyed = ux_op_has_remote_key(op);
    const ux_mem_type_t far =
        own->remote_mem.count + spec->remote_mem.count > 0 ? query.remote_mem : query.mem;
    query.flags &= ux_op_is_active_message(op) ? ~0U : ~(unsigned)AM_FLAGS;
    query.iov_count = query.datatype == UX_DATATYPE_IOV ? query.iov_count : 0;
    query.unlike_receiver = !keyed && far != query.mem;
    query.remote_mem = keyed || query.unlike_receiver ? far : UX_MEM_HOST;
    query.reply_mem = ux_op_has_reply(op) ? query.reply_mem : UX_MEM_HOST;
    query.remote_allocated &= keyed;
    *UX_APPEND(asker->arena, asker->queries, asker->count) = query;
    return UX_OK;
}

/* The user's own flags replace the preset's, the reply flag among them. */
static ux_op_t as_called(const ux_spec_t *spec, const ux_spec_t *own, ux_op_t op)
{
    return own->flags.count + spec->flags.count > 0 ? op : ux_preset_op(ux_spec_preset(spec), op);
}

/* Adds those of a mask of operations that the features allow. */
static ux_status_t add_group(asker_t *asker, const ux_spec_t *own, uint64_t ops)
{
    UX_FOR_EACH_BIT (op, ops) {
        if (asker->features == 0 || ux_has_all(asker->features, ux_op_features(op))) {
            const ux_op_t called = as_called(asker->spec, own, op);
            UX_TRY(add_query(asker, own, ops & UX_BIT(called) ? op : called));
        }
    }
    return UX_OK;
}

static ux_status_t add_named(asker_t *asker, const ux_spec_t *own)
{
    for (size_t i = 0; i < own->op.count; i++) {
        const ux_term_t *term = &own->op.items[i];
        const ux_op_t named = (ux_op_t)term->number;
        const ux_op_t op =
            term->provenance == UX_GIVEN ? as_called(asker->spec, own, named) : named;
        UX_TRY(op == UX_OP_COUNT ? add_group(asker, own, UX_ALL_OPS) : add_query(asker, own, op));
    }
    return UX_OK;
}

/* A flag that no chosen operation takes is a mistake, not something to drop in silence. */
static ux_status_t check_flags_used(const asker_t *asker)
{
    const ux_terms_t flags = asker->spec->flags;
    bool idle = false;
    for (size_t i = 0; i < flags.count; i++) {
        idle |= (flags.items[i].number & AM_FLAGS) != 0;
    }
    for (size_t i = 0; i < asker->count; i++) {
        idle &= !ux_op_is_active_message(asker->queries[i].op);
    }
    return idle ? ux_fail(asker->error, UX_BAD_INPUT, "%sflags: " ONLY_FOR_AM,
                          ux_dashes(asker->spec))
                : UX_OK;
}

ux_status_t ux_spec_queries(ux_arena_t *arena, const ux_spec_t *spec, ux_scenario_t *scenario,
                            ux_warnings_t *warnings, ux_error_t *error)
{
    const unsigned features =
        (unsigned)ux_number_or(spec->features, ux_preset_features(ux_spec_preset(spec), 0));
    asker_t asker = {arena, spec, features, .warnings = warnings, .error = error};
    if (spec->op.count + spec->table.count == 0) {
        UX_TRY(add_group(&asker, spec, UX_USUAL_OPS));
        UX_TRY(asker.count == 0 ? add_group(&asker, spec, UX_ALL_OPS) : UX_OK);
    }
    UX_TRY(add_named(&asker, spec));
    for (size_t i = 0; i < spec->table.count; i++) {
        UX_TRY(add_named(&asker, spec->table.items[i].table));
    }
    if (asker.count == 0) {
        return ux_fail(error, UX_BAD_INPUT, "%sfeatures: no operation is possible with these",
                       ux_dashes(spec));
    }
    scenario->queries = asker.queries;
    scenario->query_count = asker.count;
    return check_flags_used(&asker);
}

uint64_t ux_spec_ops(const ux_spec_t *spec)
{
    uint64_t ops = 0;
    for (size_t i = 0; i < spec->op.count; i++) {
        const ux_op_t op = (ux_op_t)spec->op.items[i].number;
        ops |= UX_BIT(op) | UX_BIT(as_called(spec, spec, op));
    }
    return ops == 0 || (ops & UX_BIT(UX_OP_COUNT)) ? UX_ALL_OPS : ops;
}

unsigned ux_spec_context(const ux_spec_t *spec, ux_op_t op)
{
    const ux_preset_t *preset = ux_spec_preset(spec);
    if (spec->features.count > 0) {
        return ux_has_all(ux_last(spec->features)->number, ux_op_features(op)) ? ~0U : 0;
    }
    return preset->context_count == 0 ? ~0U : ux_preset_context(preset, ux_op_features(op));
}
