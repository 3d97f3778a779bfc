#include "tools/live/protocols/witness.h"

#include "engine/selection/selection.h"
#include "policies/predict.h"
#include "policies/protocols/protocols.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "policies/words/tables.h"
#include "tools/formats/spec/load.h"

#include <string.h>

enum {
    LARGEST_TRANSFER = 1 << 20, /* that the probe makes */
    MAX_SETUP_SETTINGS = 2
};

typedef struct setup {
    ux_peer_t peer;
    const char *fact;
    const char *settings[MAX_SETUP_SETTINGS][2];
} setup_t;

static const setup_t setups[] = {
    {UX_PEER_INTER, NULL, {{"UCX_RMA_PPLN_ENABLE", "y"}}},
    {UX_PEER_INTER, NULL, {{"UCX_RC_TM_ENABLE", "y"}}},
    {UX_PEER_INTER, NULL, {{"UCX_RC_TM_ENABLE", "y"}, {"UCX_TM_SW_RNDV", "y"}}},
    {UX_PEER_INTRA, "kernel.xpmem=true", {{NULL}}},
    {UX_PEER_INTRA, NULL, {{"UCX_TLS", "sm,cuda_copy,rocm_copy"}}},
    {UX_PEER_INTRA, "kernel.xpmem=true", {{"UCX_TLS", "^ib"}}},
};

static ux_status_t arrange(ux_arena_t *arena, const ux_witness_query_t *query, const setup_t *setup,
                           ux_spec_t *spec, ux_error_t *error)
{
    const bool amd = query->mem == UX_MEM_ROCM || query->mem == UX_MEM_ROCM_MANAGED;
    *spec = *query->base;
    spec->set = ux_terms_join(arena, ux_term_text(arena, UX_GIVEN, "nics=1"),
                              ux_term_text(arena, UX_GIVEN, setup->fact));
    spec->peer = ux_term_number(arena, UX_GIVEN, setup->peer);
    /* Small enough that a transfer of the probe takes a pipeline. */
    ux_spec_add_setting(arena, spec, "UCX_RNDV_FRAG_SIZE", "host:16k,cuda:16k");
    for (size_t i = 0; i < MAX_SETUP_SETTINGS && setup->settings[i][0]; i++) {
        ux_spec_add_setting(arena, spec, setup->settings[i][0], setup->settings[i][1]);
    }
    if (query->without_copies) {
        ux_spec_add_setting(arena, spec, UX_COPY_SWITCH, "n");
    }
    return ux_spec_set(arena, spec, "machine", amd ? "mi250x" : "dgx-h100", error);
}

static ux_status_t predict(ux_arena_t *arena, const ux_spec_t *spec, const ux_table_t **table_p,
                           ux_error_t *error)
{
    ux_scenario_t scenario;
    ux_prediction_t prediction;
    UX_TRY(ux_spec_resolve(arena, spec, &scenario, NULL, error));
    UX_TRY(ux_predict(arena, &scenario, &prediction, error));
    *table_p = prediction.tables.tables;
    return UX_OK;
}

/* An atomic's target stays in host memory, since UCX's emulation would fault on any other. */
static ux_query_t query_for(const ux_rule_t *rule, ux_mem_type_t mem)
{
    const ux_op_t first = __builtin_ctz(rule->ops);
    const ux_op_t op = first >= UX_OP_RNDV_SEND ? UX_OP_TAG_SEND : first;
    const bool atomic = op == UX_OP_AMO_POST || ux_op_has_reply(op);
    const bool scatters = rule->datatypes == UX_BIT(UX_DATATYPE_SGL);
    return (ux_query_t){.op = op,
                        .datatype = scatters ? UX_DATATYPE_SGL : UX_DATATYPE_CONTIG,
                        .mem = mem,
                        .remote_mem = atomic ? UX_MEM_HOST : mem,
                        .reply_mem = ux_op_has_reply(op) ? mem : UX_MEM_HOST};
}

static ux_status_t choose_table(ux_arena_t *arena, const ux_witness_query_t *query,
                                const char **text_p, ux_error_t *error)
{
    ux_spec_t spec;
    const ux_table_t *any;
    UX_TRY(arrange(arena, query, setups, &spec, error));
    UX_TRY(predict(arena, &spec, &any, error));
    const ux_query_t table =
        query_for(ux_rulebook_find(any->selection->book, query->protocol), query->mem);
    *text_p = ux_query_text(arena, &table);
    return UX_OK;
}

static uint64_t sample_size(const ux_candidate_t *candidate)
{
    return UX_MIN(candidate->perf.ranges[candidate->perf.count - 1].max, LARGEST_TRANSFER);
}

/* A wrapper needs something to run; what wins its nested table will do. */
static void add_with_companions(ux_arena_t *arena, const ux_candidate_t *candidate,
                                ux_strings_t *names)
{
    for (uint64_t size = sample_size(candidate); !ux_is_placeholder(candidate);) {
        ux_strings_add(arena, names, candidate->rule->name);
        if (candidate->rule->uct_op == UX_UCT_RNDV_ZCOPY) {
            /* For a message that the receiver's NIC does not match. */
            ux_strings_add(arena, names, "rndv/get/zcopy");
        }
        if (!candidate->nested) {
            return;
        }
        size = ux_inner_size(candidate, size);
        candidate = ux_choice_at(candidate->nested, size)->winner;
    }
}

/* Adds the protocol, the wrappers around it and its companions; false if it is no candidate. */
static bool find_chain(ux_arena_t *arena, const ux_selection_t *table, const char *protocol,
                       ux_strings_t *names)
{
    for (size_t i = table->candidate_count; i-- > 0;) {
        if (strcmp(table->candidates[i]->rule->name, protocol) == 0) {
            add_with_companions(arena, table->candidates[i], names);
            return true;
        }
    }
    const ux_selection_t *searched = NULL;
    for (size_t i = 0; i < table->candidate_count; i++) {
        const ux_candidate_t *wrapper = table->candidates[i];
        if (wrapper->nested && wrapper->nested != searched) {
            searched = wrapper->nested;
            if (find_chain(arena, searched, protocol, names)) {
                ux_strings_add(arena, names, wrapper->rule->name);
                return true;
            }
        }
    }
    return false;
}

static bool runs(const ux_table_t *table, uint64_t size, const char *protocol)
{
    const ux_candidate_t *candidate = ux_choice_at(table->selection, size)->winner;
    while (candidate && strcmp(candidate->rule->name, protocol) != 0) {
        const ux_candidate_t *inner = ux_candidate_inner(candidate, size);
        size = ux_inner_size(candidate, size);
        candidate = inner;
    }
    return candidate != NULL;
}

static const ux_range_t *last_row_of(const ux_table_t *table, const char *protocol)
{
    const ux_range_t *found = NULL;
    for (size_t i = 0; i < table->range_count && table->ranges[i].min <= LARGEST_TRANSFER; i++) {
        /* The two ends differ where a release prints a whole rendezvous as one row. */
        const ux_range_t *row = &table->ranges[i];
        if (runs(table, row->min, protocol) ||
            runs(table, UX_MIN(row->max, LARGEST_TRANSFER), protocol)) {
            found = row;
        }
    }
    return found;
}

/* The selections are large, and only `witness` outlives them. */
static ux_status_t try_setup(ux_arena_t *arena, ux_arena_t *scratch,
                             const ux_witness_query_t *query, const setup_t *setup,
                             const char *asked, ux_protocol_witness_t *witness, ux_error_t *error)
{
    const ux_table_t *table;
    ux_strings_t chain = {0};
    UX_TRY(arrange(arena, query, setup, &witness->spec, error));
    UX_TRY(ux_spec_set(arena, &witness->spec, "table", ux_strdup(arena, asked), error));
    const ux_status_t status = predict(scratch, &witness->spec, &table, error);
    if (status != UX_OK) {
        /* A release may be unable to connect in one setup. */
        return status == UX_FINDING ? UX_OK : status;
    }
    if (!find_chain(scratch, table->selection, query->protocol, &chain)) {
        return UX_OK;
    }
    ux_spec_add_setting(arena, &witness->spec, "UCX_PROTOS",
                        ux_format(arena, "reconfig,%s", ux_strings_join(scratch, &chain, ",")));
    UX_TRY(predict(scratch, &witness->spec, &table, error));
    const ux_range_t *row = last_row_of(table, query->protocol);
    if (row) {
        *witness = (ux_protocol_witness_t){true, witness->spec, ux_range_copy(arena, row)};
    }
    return UX_OK;
}

ux_status_t ux_witness_find(ux_arena_t *arena, const ux_witness_query_t *query,
                            ux_protocol_witness_t *witness, ux_error_t *error)
{
    ux_arena_t scratch = {.exhausted = arena->exhausted};
    const char *table = NULL;
    ux_status_t status = choose_table(&scratch, query, &table, error);
    witness->found = false;
    for (size_t i = 0; i < UX_COUNT(setups) && status == UX_OK && !witness->found; i++) {
        status = try_setup(arena, &scratch, query, &setups[i], table, witness, error);
    }
    ux_arena_free(&scratch);
    return status;
}
