/* Each release's rules are those of the next one, amended. Patch releases do not differ. */
#include "policies/releases/protocols.h"

#include "policies/protocols/terms.h"

#include <limits.h>
#include <string.h>

static void lacks(ux_rulebook_t *book, const char *name)
{
    ux_rulebook_find(book, name)->veto = &ux_in_this_release;
}

static void rules_of_1_21(ux_rulebook_t *book)
{
    lacks(book, "get/rndv");
    lacks(book, "put/rndv");
    lacks(book, "put/sgl/offload");
    ux_rulebook_find(book, "get/am/bcopy")->datatypes = UX_PACKABLE;
    ux_rulebook_find(book, "put/am/bcopy")->datatypes = UX_PACKABLE;
    ux_rulebook_find(book, "get/zcopy")->flags &= ~(uint32_t)UX_RULE_LANE_MIN_SIZE;
}

static void rules_of_1_20(ux_rulebook_t *book)
{
    rules_of_1_21(book);
    lacks(book, "am/egr/multi/zcopy/psn");
}

static void rules_of_1_19(ux_rulebook_t *book)
{
    rules_of_1_20(book);
    /* The pipeline comes first, and so wins a tie. */
    ux_rule_t *direct = ux_rulebook_find(book, "rndv/put/zcopy");
    ux_rule_t *pipeline = ux_rulebook_find(book, "rndv/send/ppln");
    const ux_rule_t moved = *direct;
    *direct = *pipeline;
    *pipeline = moved;
}

static void rules_of_1_18(ux_rulebook_t *book)
{
    rules_of_1_19(book);
    ux_rulebook_find(book, "get/bcopy")->flags &= ~(uint32_t)UX_RULE_SURVIVES_FAILURE;
    ux_rulebook_find(book, "get/zcopy")->flags &= ~(uint32_t)UX_RULE_SURVIVES_FAILURE;
    ux_rulebook_find(book, "am/egr/short")->min_iov = 0;
    ux_rulebook_find(book, "am/egr/short/reply")->min_iov = 0;
}

/* Rendezvous by active messages obeys the eager thresholds as well as the scheme. */
static ux_threshold_t am_scheme_and(const ux_probe_t *probe, ux_threshold_t eager)
{
    const ux_threshold_t scheme = ux_scheme_threshold(probe, UX_BIT(UX_SCHEME_AM));
    return scheme.size == UX_SIZE_INF ? scheme : eager;
}

static ux_threshold_t am_scheme_and_bcopy(const ux_probe_t *probe)
{
    return am_scheme_and(probe, ux_from_bcopy_thresh(probe));
}

static ux_threshold_t am_scheme_and_zcopy(const ux_probe_t *probe)
{
    return am_scheme_and(probe, ux_from_zcopy_thresh(probe));
}

static void force(ux_rule_t *rule, ux_threshold_t (*threshold)(const ux_probe_t *),
                  uint8_t priority)
{
    rule->threshold = threshold;
    rule->priority = priority;
}

static void rules_of_1_17(ux_rulebook_t *book)
{
    rules_of_1_18(book);
    for (size_t i = 0; i < book->rule_count; i++) {
        if (book->rules[i].ops & (UX_OP(RNDV_SEND) | UX_OP(RNDV_RECV))) {
            book->rules[i].priority = 0;
        }
    }
    force(ux_rulebook_find(book, "rndv/am/bcopy"), am_scheme_and_bcopy, 20);
    force(ux_rulebook_find(book, "rndv/am/zcopy"), am_scheme_and_zcopy, 30);
    force(ux_rulebook_find(book, "rndv/ats"), ux_always_forced, 1);
    ux_rulebook_find(book, "rndv/get/zcopy")->flags |= UX_RULE_ROUND_TRIP;
    ux_rulebook_find(book, "rndv/get/mtype")->flags |= UX_RULE_ROUND_TRIP;
}

static void dials_of_1_18(ux_rulebook_t *book, const ux_settings_t *settings,
                          const ux_cpu_identity_t *cpu)
{
    (void)settings;
    (void)cpu;
    book->bias = 0;
}

static void dials_of_1_17(ux_rulebook_t *book, const ux_settings_t *settings,
                          const ux_cpu_identity_t *cpu)
{
    book->overheads[UX_OVERHEAD_BULK_ACK] = 150e-9;
    book->cache_lookup = 50e-9;
    if (cpu->vendor != NULL && strcmp(cpu->vendor, "Fujitsu ARM") == 0) {
        book->overheads[UX_OVERHEAD_MAPPING] = 500e-9;
        if (ux_setting_bandwidth(settings, "BCOPY_BW") == UX_SETTING_AUTO) {
            book->copy_bandwidth = 12000.0 * UX_MIB;
        }
    }
}

#define SINCE(id, series) ((id) >= UX_##series##_0)

#define BEHAVIOUR(id)                                                                             \
    {                                                                                             \
        .cost = SINCE(id, 1_18) ? &ux_factor_model : &ux_stage_model,                             \
        .inheritance = SINCE(id, 1_19)   ? UX_INHERIT_THRESHOLD                                   \
                       : SINCE(id, 1_18) ? UX_INHERIT_FORCING                                     \
                                         : UX_INHERIT_NOTHING,                                    \
        .nic_choice = SINCE(id, 1_22) ? UX_NIC_BY_DISTANCE : UX_NIC_BY_BANDWIDTH,                 \
        .datatypes = SINCE(id, 1_22) ? UX_PACKABLE | UX_SGL : UX_PACKABLE,                        \
        .first_lane_tries = SINCE(id, 1_20)   ? UINT_MAX                                          \
                            : SINCE(id, 1_19) ? 4                                                 \
                                              : 1,                                                \
        .max_sharers = SINCE(id, 1_20) ? 8 : UINT64_MAX, .chunk_floor = SINCE(id, 1_20) ? 64 : 0, \
        .description_limit = SINCE(id, 1_19) ? 127 : 63, .greedy_lanes = SINCE(id, 1_19),         \
        .fragments_add_up = SINCE(id, 1_18),                                                      \
        .weighted_min_size = !SINCE(id, 1_21) || SINCE(id, 1_22),                                 \
        .checks_min_length = SINCE(id, 1_19), .checks_memory_types = SINCE(id, 1_19),             \
        .typed_estimates = SINCE(id, 1_20), .checks_reach = SINCE(id, 1_20),                      \
        .zero_copy_awaits_ack = SINCE(id, 1_18) && !SINCE(id, 1_20),                              \
        .copies_register = SINCE(id, 1_19), .models_fragments = SINCE(id, 1_18),                  \
        .fragments_follow_buffer = SINCE(id, 1_19), .key_names_device = SINCE(id, 1_20),          \
        .knows_put_order = SINCE(id, 1_22), .names_stream = SINCE(id, 1_19),                      \
    }

#define PROFILE(id)                                       \
    [id] = {                                              \
        .behaviour = BEHAVIOUR(id),                       \
        .scheme_forces = !SINCE(id, 1_19),                \
        .amend_rules = SINCE(id, 1_22)   ? NULL           \
                       : SINCE(id, 1_21) ? rules_of_1_21  \
                       : SINCE(id, 1_20) ? rules_of_1_20  \
                       : SINCE(id, 1_19) ? rules_of_1_19  \
                       : SINCE(id, 1_18) ? rules_of_1_18  \
                                         : rules_of_1_17, \
        .amend_dials = SINCE(id, 1_19)   ? NULL           \
                       : SINCE(id, 1_18) ? dials_of_1_18  \
                                         : dials_of_1_17, \
    }

const ux_protocol_profile_t ux_protocol_profiles[UX_RELEASE_COUNT] = {UX_EACH_RELEASE(PROFILE)};
