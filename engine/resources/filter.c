/* Models ucp_is_resource_enabled. */
#include "engine/resources/filter.h"

#include <string.h>

const char *const ux_device_settings[UX_DEVICE_TYPE_COUNT] = {
    [UX_DEVICE_NET] = "NET_DEVICES",
    [UX_DEVICE_SHM] = "SHM_DEVICES",
    [UX_DEVICE_ACC] = "ACC_DEVICES",
    [UX_DEVICE_SELF] = "SELF_DEVICES",
};

/* The ways in which UCX_TLS can mention a transport. */
enum {
    AS_MAIN = 1 << 0,           /* ud_mlx5, ud */
    WITH_SUFFIX = 1 << 1,       /* ud_mlx5:aux, ud:aux */
    AS_HELPER = 1 << 2,         /* rc, which needs it for wireup */
    AS_MAIN_AND_HELPER = 1 << 3 /* ib: one alias that holds it in both ways */
};

typedef struct ux_mention {
    const char *transport;
    size_t item;
    unsigned ways;
} ux_mention_t;

static void mention(ux_arena_t *arena, ux_filter_t *filter, size_t item, const char *transport,
                    unsigned way)
{
    for (size_t i = filter->mention_count; i-- > 0 && filter->mentions[i].item == item;) {
        ux_mention_t *earlier = &filter->mentions[i];
        if (way == AS_HELPER && strcmp(earlier->transport, transport) == 0) {
            earlier->ways |= AS_MAIN_AND_HELPER;
        }
    }
    *UX_APPEND(arena, filter->mentions, filter->mention_count) =
        (ux_mention_t){transport, item, way};
}

/* An item is [\]NAME[:aux]. The backslash stops the name from being read as an alias. */
static void expand_item(ux_arena_t *arena, ux_filter_t *filter, size_t item)
{
    const char *text = filter->transports.items[item];
    const bool literal = text[0] == '\\';
    const char *name = text + literal;
    const char *colon = strchr(name, ':');
    const bool suffixed = colon != NULL && strcmp(colon, ":aux") == 0;
    if (suffixed) {
        name = ux_strndup(arena, name, (size_t)(colon - name));
    }

    const unsigned way = suffixed ? WITH_SUFFIX : AS_MAIN;
    mention(arena, filter, item, name, way);
    for (size_t i = 0; i < filter->profile->alias_count && !literal; i++) {
        const ux_alias_member_t *member = &filter->profile->aliases[i];
        if (strcmp(member->alias, name) == 0 && !(member->auxiliary && suffixed)) {
            mention(arena, filter, item, member->transport, member->auxiliary ? AS_HELPER : way);
        }
    }
}

ux_filter_t ux_filter_read(ux_arena_t *arena, const ux_worker_t *worker)
{
    ux_filter_t filter = {
        .profile = worker->release->wireup,
        .transports = ux_setting_list(arena, worker->settings, "TLS"),
    };
    for (size_t i = 0; i < filter.transports.count; i++) {
        expand_item(arena, &filter, i);
    }
    for (size_t type = 0; type < UX_DEVICE_TYPE_COUNT; type++) {
        filter.devices[type] = ux_setting_list(arena, worker->settings, ux_device_settings[type]);
    }
    return filter;
}

static bool helps_some_alias(const ux_wireup_profile_t *profile, const char *transport)
{
    for (size_t i = 0; i < profile->alias_count; i++) {
        if (profile->aliases[i].auxiliary &&
            strcmp(profile->aliases[i].transport, transport) == 0) {
            return true;
        }
    }
    return false;
}

ux_iface_fate_t ux_filter_transport(const ux_filter_t *filter, const char *transport)
{
    if (filter->transports.mode == UX_LIST_ALL) {
        return UX_IFACE_USED;
    }
    unsigned ways = 0;
    for (size_t i = 0; i < filter->mention_count; i++) {
        if (strcmp(filter->mentions[i].transport, transport) == 0) {
            ways |= filter->mentions[i].ways;
        }
    }

    if (filter->transports.mode == UX_LIST_ALLOW) {
        if (ways & AS_MAIN) {
            return UX_IFACE_USED;
        }
        return ways != 0 ? UX_IFACE_AUXILIARY : UX_IFACE_NOT_IN_TLS;
    }
    if (!(ways & AS_MAIN)) {
        return UX_IFACE_USED;
    }
    /* UCX_TLS=^ud must not break rc, so ud stays for wireup until that use is denied as well. */
    const bool stays = !(ways & (WITH_SUFFIX | AS_MAIN_AND_HELPER)) &&
                       helps_some_alias(filter->profile, transport);
    return stays ? UX_IFACE_AUXILIARY : UX_IFACE_NOT_IN_TLS;
}

static bool names_device(const ux_filter_t *filter, const char *item, const ux_iface_t *iface)
{
    if (strcmp(item, iface->device) == 0) {
        return true;
    }
    if (!filter->profile->portless_devices) {
        return strcmp(item, "all") == 0;
    }
    const size_t length = strcspn(iface->device, ":");
    return iface->device_type == UX_DEVICE_NET && strncmp(item, iface->device, length) == 0 &&
           item[length] == '\0';
}

bool ux_filter_allows_device(const ux_filter_t *filter, const ux_iface_t *iface)
{
    const ux_list_t *list = &filter->devices[iface->device_type];
    for (size_t i = 0; i < list->count; i++) {
        if (names_device(filter, list->items[i], iface)) {
            return list->mode == UX_LIST_ALLOW;
        }
    }
    return list->mode != UX_LIST_ALLOW;
}
