/* The calls by which the probe asks libuct, libucs and libucm what they present. */
#ifndef UX_ABI_UCT_CALLS_H
#define UX_ABI_UCT_CALLS_H

#include "mock/abi/uct.h"

enum {
    UCS_ASYNC_MODE_THREAD = 1,
    UCS_THREAD_MODE_SINGLE = 0,
    UCS_EVENT_READABLE = 1,
    UCM_EVENT_OF_UNMAPPING = 1 << 17,
    UCM_EVENTS_OF_A_CACHE = UCM_EVENT_OF_UNMAPPING | 1 << 21 /* and GPU memory being freed */
};

/* each(result, name, parameters) */
// clang-format off
#define UX_UCT_FUNCTIONS(each)                                                                     \
    each(ucs_status_t, ucs_async_context_create, (unsigned, void **))                              \
    each(ucs_status_t, uct_worker_create, (void *, unsigned, void **))                             \
    each(ucs_status_t, uct_query_components, (void ***, unsigned *))                               \
    each(ucs_status_t, uct_component_query, (void *, uct_component_attr_t *))                      \
    each(ucs_status_t, uct_md_config_read, (void *, const char *, const char *, void **))          \
    each(ucs_status_t, uct_md_open, (void *, const char *, const void *, void **))                 \
    each(ucs_status_t, uct_md_query_v2, (void *, uct_md_attr_v2_t *))                              \
    each(ucs_status_t, uct_md_query_tl_resources, (void *, uct_tl_resource_desc_t **, unsigned *)) \
    each(ucs_status_t, uct_md_iface_config_read,                                                   \
         (void *, const char *, const char *, const char *, void **))                              \
    each(ucs_status_t, uct_iface_open,                                                             \
         (void *, void *, const uct_iface_params_t *, const void *, void **))                      \
    each(ucs_status_t, uct_iface_query, (void *, uct_iface_attr_t *))                              \
    each(ucs_status_t, uct_iface_estimate_perf, (void *, uct_perf_attr_t *))                       \
    each(void, uct_iface_close, (void *))                                                          \
    each(ucs_status_t, ucm_set_event_handler,                                                      \
         (int, int, void (*)(unsigned, void *, void *), void *))                                   \
    each(double, ucs_get_cpu_clocks_per_sec, (void))                                               \
    each(unsigned, ucs_topo_num_devices, (void))                                                   \
    each(const char *, ucs_topo_sys_device_get_name, (ucs_sys_device_t))                           \
    each(ucs_status_t, ucs_topo_get_device_bus_id, (ucs_sys_device_t, ucs_sys_bus_id_t *))         \
    each(ucs_status_t, ucs_topo_get_distance,                                                      \
         (ucs_sys_device_t, ucs_sys_device_t, ux_distance_t *))                                    \
    each(void, ucs_topo_get_memory_distance, (ucs_sys_device_t, ux_distance_t *))

#define UX_ASYNC_FUNCTIONS(each)                                                                   \
    each(ucs_status_t, ucs_async_set_event_handler,                                                \
         (unsigned, int, uint8_t, void (*)(int, uint8_t, void *), void *, void *))                 \
    each(ucs_status_t, ucs_async_remove_handler, (int, int))

/* Older releases lack these. */
#define UX_UCT_NEWER_FUNCTIONS(each)                                                               \
    each(const char *, ucs_cpu_vendor_name, (void))                                                \
    each(const char *, ucs_cpu_model_name, (void))                                                 \
    each(ucs_status_t, uct_iface_query_v2, (void *, uct_iface_attr_v2_t *))                        \
    each(uintptr_t, ucs_topo_sys_device_get_user_value, (ucs_sys_device_t))                        \
    each(unsigned, ucs_topo_sys_device_get_bdf_class_ordinal, (ucs_sys_device_t))                  \
    each(int, ucs_topo_is_sibling, (ucs_sys_device_t, ucs_sys_device_t))                           \
    each(int, ucs_topo_is_reachable, (ucs_sys_device_t, ucs_sys_device_t))
// clang-format on

#endif
