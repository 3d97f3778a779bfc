/* UCX_TLS and the four UCX_*_DEVICES lists, applied to one interface at a time. */
#ifndef UX_RESOURCES_FILTER_H
#define UX_RESOURCES_FILTER_H

#include "engine/resources/profile.h"
#include "engine/resources/worker.h"
#include "engine/settings/settings.h"

enum {
    UX_DEVICE_TYPE_COUNT = UX_DEVICE_SELF + 1
};

/* The setting that lists devices of each type. */
extern const char *const ux_device_settings[UX_DEVICE_TYPE_COUNT];

typedef struct ux_filter {
    const ux_wireup_profile_t *profile;
    ux_list_t transports;
    ux_list_t devices[UX_DEVICE_TYPE_COUNT];
    struct ux_mention *mentions; /* UCX_TLS with its aliases expanded */
    size_t mention_count;
} ux_filter_t;

ux_filter_t ux_filter_read(ux_arena_t *arena, const ux_worker_t *worker);

/* UX_IFACE_USED, UX_IFACE_AUXILIARY or UX_IFACE_NOT_IN_TLS. */
ux_iface_fate_t ux_filter_transport(const ux_filter_t *filter, const char *transport);

bool ux_filter_allows_device(const ux_filter_t *filter, const ux_iface_t *iface);

#endif
