#include "policies/releases/wireup.h"

#include "engine/base/numbers.h"

#include <string.h>

#define MAIN(alias, transport)  \
    {                           \
        alias, transport, false \
    }
#define AUX(alias, transport)  \
    {                          \
        alias, transport, true \
    }

/* clang-format off */
#define ALIASES_1_16                                                                            \
    MAIN("mm", "posix"), MAIN("mm", "sysv"), MAIN("mm", "xpmem"),                               \
    MAIN("sm", "posix"), MAIN("sm", "sysv"), MAIN("sm", "xpmem"),                               \
    MAIN("sm", "knem"), MAIN("sm", "cma"),                                                      \
    MAIN("shm", "posix"), MAIN("shm", "sysv"), MAIN("shm", "xpmem"),                            \
    MAIN("shm", "knem"), MAIN("shm", "cma"),                                                    \
    MAIN("ib", "rc_verbs"), MAIN("ib", "rc_mlx5"), MAIN("ib", "dc_mlx5"),                       \
    MAIN("ib", "ud_verbs"), MAIN("ib", "ud_mlx5"),                                              \
    MAIN("ud", "ud_verbs"), MAIN("ud", "ud_mlx5"),                                              \
    MAIN("ud_v", "ud_verbs"), MAIN("ud_x", "ud_mlx5"),                                          \
    MAIN("rc", "rc_verbs"), MAIN("rc", "rc_mlx5"), AUX("rc", "ud_verbs"), AUX("rc", "ud_mlx5"), \
    MAIN("rc_v", "rc_verbs"), AUX("rc_v", "ud_verbs"),                                          \
    MAIN("rc_x", "rc_mlx5"), AUX("rc_x", "ud_mlx5"),                                            \
    MAIN("dc", "dc_mlx5"), AUX("dc", "ud_mlx5"),                                                \
    MAIN("dc_x", "dc_mlx5"), AUX("dc_x", "ud_mlx5"),                                            \
    MAIN("ugni", "ugni_smsg"), MAIN("ugni", "ugni_rdma"), AUX("ugni", "ugni_udt"),              \
    MAIN("cuda", "cuda_copy"), MAIN("cuda", "cuda_ipc"), MAIN("cuda", "gdr_copy"),              \
    MAIN("rocm", "rocm_copy"), MAIN("rocm", "rocm_ipc"), MAIN("rocm", "rocm_gdr")
#define ALIASES_1_17 ALIASES_1_16, MAIN("ze", "ze_copy"), MAIN("ze", "ze_ipc"), MAIN("ze", "ze_gdr")
#define ALIASES_1_19                                                                            \
    ALIASES_1_17, MAIN("gga", "gga_mlx5"), MAIN("ib", "gga_mlx5"),                              \
    AUX("ib", "ud_verbs"), AUX("ib", "ud_mlx5")
#define ALIASES_1_20 ALIASES_1_19, MAIN("ib", "srd")
#define ALIASES_1_21 ALIASES_1_20, MAIN("ib", "rc_gda"), MAIN("gaudi", "gaudi_gdr")
/* clang-format on */

/* Releases have only added members, so each one's list is a prefix of the newest. */
static const ux_alias_member_t aliases[] = {ALIASES_1_21};

#define LENGTH(...) (sizeof((const ux_alias_member_t[]){__VA_ARGS__}) / sizeof(aliases[0]))

#define ALIAS_COUNT(id)                         \
    ((id) >= UX_1_21_0   ? LENGTH(ALIASES_1_21) \
     : (id) >= UX_1_20_0 ? LENGTH(ALIASES_1_20) \
     : (id) >= UX_1_19_0 ? LENGTH(ALIASES_1_19) \
     : (id) >= UX_1_17_0 ? LENGTH(ALIASES_1_17) \
                         : LENGTH(ALIASES_1_16))

#define PROFILE(id, minor, ...)                              \
    [id] = {                                                 \
        .wire_version = (minor),                             \
        .aliases = aliases,                                  \
        .alias_count = ALIAS_COUNT(id),                      \
        .max_resources = (id) >= UX_1_22_0 ? 128 : 127,      \
        .portless_devices = (id) >= UX_1_21_0,               \
        .accelerators_are_usable = (id) < UX_1_22_0,         \
        .nonblocking_keeps_cache = (id) >= UX_1_20_0,        \
        .copy_assumes_rcache = (id) >= UX_1_19_0,            \
        .fragments_need_no_domain = (id) >= UX_1_17_0,       \
        .copy_avoids_mapped_keys = (id) >= UX_1_21_0,        \
        .max_v1_md = (id) >= UX_1_19_0 ? 127 : 31,           \
        .device_eps_have_paths = (id) < UX_1_22_0,           \
        .max_lanes = (id) >= UX_1_18_0 ? 64 : 16,            \
        .lanes_need_registration = (id) < UX_1_19_0,         \
        .lanes_use_dmabuf = (id) >= UX_1_21_0,               \
        .rma_bw_always = (id) < UX_1_18_1,                   \
        .am_bw_skips_am_lane = (id) < UX_1_18_1,             \
        .invalidation_only_for_rndv = (id) >= UX_1_19_1,     \
        .rails_stop_at_lane_limit = (id) < UX_1_19_0,        \
        .all_to_all = (id) >= UX_1_19_0,                     \
        .bandwidth_breaks_ties = (id) >= UX_1_22_0,          \
        .rma_score_is_symmetric = (id) >= UX_1_22_0,         \
        .weighs_own_distance = (id) >= UX_1_17_0,            \
        .atomics_meet_a_twin = (id) >= UX_1_17_0,            \
        .wireup_by_segment = (id) >= UX_1_23_DEV,            \
        .locality_by_device_type = (id) < UX_1_18_0,         \
        .bw_mds_need_keys = (id) < UX_1_19_0,                \
        .rewiring = (id) >= UX_1_19_0   ? UX_REWIRE_FREELY   \
                    : (id) >= UX_1_18_0 ? UX_REWIRE_DISJOINT \
                                        : UX_REWIRE_NEVER,   \
        .drops_long_messages = (id) >= UX_1_19_0,            \
        .reuse_weighs_far_end = (id) < UX_1_18_0,            \
        .failover = (id) >= UX_1_21_0,                       \
        .failover_spares_am = (id) >= UX_1_22_0,             \
        .keys_carry_device = (id) >= UX_1_20_0,              \
    },

const ux_wireup_profile_t ux_wireup_profiles[UX_RELEASE_COUNT] = {UX_EACH_RELEASE(PROFILE)};

bool ux_alias_holds(const char *alias, const char *transport)
{
    bool held = false;
    for (size_t i = 0; i < UX_COUNT(aliases); i++) {
        held |= !aliases[i].auxiliary && strcmp(aliases[i].alias, alias) == 0 &&
                strcmp(aliases[i].transport, transport) == 0;
    }
    return held;
}
