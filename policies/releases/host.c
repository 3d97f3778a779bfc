#include "policies/releases/host.h"

#include "engine/base/numbers.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define PROFILE(release)                                                        \
    [release] = {                                                               \
        .id = (release),                                                        \
        .unlimited_bandwidth = (release) >= UX_1_18_0 ? INFINITY : DBL_MAX,     \
        .namespace_size = (release) >= UX_1_22_0 ? 4 : 8,                       \
        .modules_in_directory_order = (release) >= UX_1_22_0,                   \
        .fixed_distances = (release) < UX_1_18_0,                               \
        .best_of_paths = (release) >= UX_1_20_0,                                \
        .direct_path_shared = (release) >= UX_1_22_0,                           \
        .dummy_registration = (release) < UX_1_19_0,                            \
        .slow_copy_by_vendor = (release) < UX_1_21_0,                           \
        .tcp_inter_node_flag = (release) >= UX_1_18_0,                          \
        .tcp_skips_link_local = (release) >= UX_1_21_0,                         \
        .tcp_loopback_broken = (release) >= UX_1_20_0 && (release) < UX_1_21_0, \
        .tcp_routing = (release) >= UX_1_20_1   ? UX_ROUTING_BEST               \
                       : (release) >= UX_1_20_0 ? UX_ROUTING_ANY                \
                                                : UX_ROUTING_IGNORED,           \
    }

const ux_host_profile_t ux_host_profiles[UX_RELEASE_COUNT] = {UX_EACH_RELEASE(PROFILE)};

void ux_host_rename_cpu(const ux_host_profile_t *profile, const char **vendor_p,
                        const char **model_p)
{
    static const struct {
        const char *model;
        ux_release_id_t known_since;
        const char *old_model, *old_vendor;
    } newcomers[] = {
        {"Turin", UX_1_18_0, "unknown", "AMD"},
        {"MI300A", UX_1_18_0, "unknown", "AMD"},
        {"MI300A", UX_RELEASE_COUNT, "Genoa", "AMD"},
        {"Emerald Rapids", UX_1_21_0, "unknown", "Intel"},
        {"FUJITSU-A64FX", UX_1_21_0, "ARM 64-bit", "Fujitsu ARM"},
        {"FUJITSU-MONAKA", UX_1_21_0, "ARM 64-bit", "Fujitsu ARM"},
        {"Vera", UX_1_22_0, "ARM 64-bit", "Generic ARM"},
    };
    for (size_t i = 0; i < UX_COUNT(newcomers); i++) {
        if (profile->id < newcomers[i].known_since && strcmp(*model_p, newcomers[i].model) == 0) {
            *vendor_p = newcomers[i].old_vendor;
            *model_p = newcomers[i].old_model;
            return;
        }
    }
}
