/* A user's changes to the protocols' rules: what a patch to UCX would do, before it is written. */
#ifndef UX_OVERLAYS_OVERLAY_H
#define UX_OVERLAYS_OVERLAY_H

#include "engine/candidates/rule.h"
#include "engine/settings/settings.h"

/* The questions that a change applies to. Each member is a mask, and 0 lets everything through. */
typedef struct ux_overlay_scope {
    unsigned ops, datatypes, peers, err_modes;
    unsigned flags; /* any of them */
    unsigned mem, remote_mem, reply_mem;
    unsigned any_mem; /* of the three */
    unsigned traits;  /* any of them, in the protocol as it would be without overlays */
} ux_overlay_scope_t;

typedef struct ux_overlay_change {
    ux_list_t protocols; /* globs */
    ux_overlay_scope_t scope;
    ux_effect_t effect;
    double seconds;
    uint64_t size;
    const char *reason;
} ux_overlay_change_t;

typedef struct ux_overlay {
    const char *name;
    ux_overlay_change_t *changes; /* in the order in which they apply */
    size_t change_count;
} ux_overlay_t;

void ux_overlay_apply(ux_arena_t *arena, const ux_overlay_t *overlay, ux_rulebook_t *book);

#endif
