/* The conditions that follow from a rule's shape and flags, which the engine tests itself. */
#ifndef UX_CANDIDATES_NEEDS_H
#define UX_CANDIDATES_NEEDS_H

#include "engine/candidates/rule.h"

typedef enum ux_need {
    /*
     * Of a rule: ucp_proto_init_check_op, ucp_proto_common_init_check_err_handling and
     * ucp_proto_common_check_memtype_copy, and then the init function of its shape.
     */
    UX_NEED_DATATYPE,
    UX_NEED_WHOLE_MESSAGE,
    UX_NEED_ERROR_HANDLING,
    UX_NEED_FAILOVER,
    UX_NEED_COPYING,
    UX_NEED_COPIER,
    UX_NEED_FRAGMENT_TYPE,
    UX_NEED_FRAGMENT_MEMORY,
    UX_NEED_RAILS,
    UX_NEED_KEY,
    UX_NEED_CONTROL_LANE,
    UX_NEED_SIZES,
    UX_NEED_ESTIMATE,
    UX_NEED_NESTED,

    /*
     * Of a lane: ucp_proto_common_find_lanes and ucp_proto_common_filter_min_frag. They are in the
     * order tested, so that the later the failure, the nearer the lane came.
     */
    UX_NEED_LANE,
    UX_NEED_OPERATION,
    UX_NEED_MAPPING,
    UX_NEED_REGISTRATION,
    UX_NEED_REGISTRABLE,
    UX_NEED_LOCAL_ACCESS,
    UX_NEED_LANE_KEY,
    UX_NEED_REMOTE_ACCESS,
    UX_NEED_SEGMENTS,
    UX_NEED_REACH,
    UX_NEED_NO_MINIMUM,
    UX_NEED_ROOM,
    UX_NEED_MEMORY_TYPES,
    UX_NEED_NOTHING
} ux_need_t;

extern const ux_condition_t ux_needs[UX_NEED_NOTHING];

#endif
