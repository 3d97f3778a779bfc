/* A change of the job, as the lines to add, change or remove in the user's own files. */
#ifndef UX_FORMATS_SETTINGS_EDIT_H
#define UX_FORMATS_SETTINGS_EDIT_H

#include "policies/spec/deployment.h"

typedef enum ux_wish_kind {
    UX_WISH_SET,          /* `name` to `value` */
    UX_WISH_UNSET,        /* `name` */
    UX_WISH_SHARE,        /* `name` is ipc, pid, net or gpus */
    UX_WISH_SEE_ALL_GPUS, /* no CUDA_VISIBLE_DEVICES */
    UX_WISH_RDMA,         /* the container has the host's adapters */
    UX_WISH_ALLOCATION    /* `value` is a name of --allocation */
} ux_wish_kind_t;

enum {
    UX_SIDE_LOCAL = 1 << 0,
    UX_SIDE_PEER = 1 << 1,
    UX_SIDE_BOTH = UX_SIDE_LOCAL | UX_SIDE_PEER
};

typedef struct ux_wish {
    ux_wish_kind_t kind;
    unsigned sides; /* to share takes both */
    const char *name, *value;
} ux_wish_t;

typedef enum ux_edit_kind {
    UX_EDIT_ADD,    /* `text` goes after `line`, which is 0 at the top */
    UX_EDIT_CHANGE, /* `text` replaces `line` */
    UX_EDIT_REMOVE,
    UX_EDIT_BY_HAND /* no line of a file does it: `text` is an `export` line, or a sentence */
} ux_edit_kind_t;

typedef struct ux_edit {
    ux_edit_kind_t kind;
    const char *file;  /* NULL if it is by hand */
    unsigned line;     /* as the file is now, before any edit */
    const char *place; /* "under the container decode"; may be "" */
    const char *old;   /* that line; NULL unless it is changed or removed */
    const char *text; /* one or more lines, with no newline after the last; NULL if it is removed */
    const char *remark; /* what else the user must know; may be NULL */
} ux_edit_t;

typedef struct ux_edits {
    ux_edit_t *items; /* by file and then by line, and those by hand last */
    size_t count;
} ux_edits_t;

/*
 * Each edit of a file has been tried: the text was read again, and gave the wish and no other
 * change. Where one role stands for both sides, a wish for either changes both.
 */
ux_edits_t ux_edits_for(ux_arena_t *arena, const ux_spec_t *spec, const ux_wish_t *wishes,
                        size_t count);

/* Each heading after `indent`, and its lines four spaces further in. Not yet made printable. */
const char *ux_edits_text(ux_arena_t *arena, const ux_edits_t *edits, const char *indent);

#endif
