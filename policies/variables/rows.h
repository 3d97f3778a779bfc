/* Shorthand for the tables of this folder, and the parts that they share. */
#ifndef UX_VARIABLES_ROWS_H
#define UX_VARIABLES_ROWS_H

#include "policies/releases/settings.h"

/* A name, a UX_TYPE_ and a default, then any marks: those below, UX_SINCE and its kin. */
#define PARAM(name_, type_, default_, ...)                                                \
    {                                                                                     \
        .name = (name_), .type = UX_TYPE_##type_, .default_text = (default_), __VA_ARGS__ \
    }
#define RETIRED(name_) PARAM(name_, RETIRED, "")

#define SELECTION .affects = UX_AFFECTS_SELECTION
#define TRANSPORTS .affects = (UX_AFFECTS_SELECTION | UX_AFFECTS_TRANSPORTS)
#define SHAPE(shape_) .shape = UX_SHAPE_##shape_
#define KEYS(...)                               \
    SHAPE(KEYED), .keys = (const char *const[]) \
    {                                           \
        __VA_ARGS__, NULL                       \
    }
#define CHOICE(name_, ...)           \
    {                                \
        .name = (name_), __VA_ARGS__ \
    }

#define PARENT(prefix_, family_, ...)                          \
    {                                                          \
        .prefix = (prefix_), .family = &(family_), __VA_ARGS__ \
    }
#define DEFAULTS(...)                      \
    .defaults = (const ux_new_default_t[]) \
    {                                      \
        __VA_ARGS__,                       \
        {                                  \
            0                              \
        }                                  \
    }
#define DEFAULT(name_, text_, ...)                    \
    {                                                 \
        .name = (name_), .text = (text_), __VA_ARGS__ \
    }
#define GROUP(name_, prefix_, family_, ...)                                     \
    {                                                                           \
        .name = (name_), .prefix = (prefix_), .family = &(family_), __VA_ARGS__ \
    }

/* The parameters of a pool of buffers. */
#define BUFFER_POOL(prefix, growth)                                               \
    PARAM(prefix "MAX_BUFS", INT, "-1"), PARAM(prefix "BUFS_GROW", UINT, growth), \
        PARAM(prefix "MAX_CHUNK_SIZE", SIZE, "128m"), PARAM(prefix "GROW_FACTOR", DOUBLE, "1.0")

extern const ux_choice_t ux_log_level_choices[];
extern const ux_choice_t ux_memory_type_choices[];

extern const ux_family_t ux_rcache_family;
extern const ux_family_t ux_interface_family;
extern const ux_family_t ux_connection_manager_family;

extern const ux_group_t ux_library_groups[];
extern const ux_group_t ux_host_groups[];
extern const ux_group_t ux_rdma_groups[];
extern const ux_group_t ux_gpu_groups[];

#endif
