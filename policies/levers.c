#include "policies/levers.h"

#include <stddef.h>

#define ALWAYS(protocol) "UCX_" #protocol "_THRESH=" UX_LEVER_ALWAYS
#define NEVER(protocol) "UCX_" #protocol "_THRESH=" UX_LEVER_NEVER

const char *const ux_levers[] = {
    NEVER(RNDV),
    ALWAYS(RNDV),
    NEVER(ZCOPY),
    ALWAYS(ZCOPY),
    NEVER(BCOPY),
    ALWAYS(BCOPY),
    "UCX_RNDV_SCHEME=get_zcopy",
    "UCX_RNDV_SCHEME=put_zcopy",
    "UCX_RNDV_SCHEME=rkey_ptr",
    "UCX_RNDV_SCHEME=get_ppln",
    "UCX_RNDV_SCHEME=put_ppln",
    "UCX_RNDV_SCHEME=am",
    NEVER(RNDV) " " NEVER(ZCOPY),
    NEVER(RNDV) " " ALWAYS(ZCOPY),
    NULL,
};
