/* A user's file while edits are tried on it. edit.c judges each; the rest only propose. */
#ifndef UX_FORMATS_SETTINGS_REWRITE_H
#define UX_FORMATS_SETTINGS_REWRITE_H

#include "tools/formats/settings/edit.h"
#include "tools/formats/settings/sides.h"

typedef struct ux_rewrite_line {
    const char *text; /* NULL once it is removed */
    const char *old;  /* NULL if it was added */
    const char *place, *remark;
} ux_rewrite_line_t;

typedef struct ux_rewrite {
    ux_rewrite_line_t *lines;
    size_t count;
} ux_rewrite_t;

/* One wish, for one side and in one file. */
typedef struct ux_task {
    ux_arena_t *arena;
    struct ux_editor *editor;
    const ux_job_role_t *role;
    const ux_site_t *site; /* never NULL */

    /* A variable, or else a topic that is to be the host's. */
    const char *name, *value; /* a NULL value unsets it */
    ux_topic_t topic;         /* UX_TOPIC_COUNT for a setting of UCX */
    const char *wanted;       /* what the setting or the topic is then to read as */
    unsigned line;            /* where the file gives it now, or 0 */
    const char *old;          /* its value there */
    bool shares_pod;          /* with the other side */

    ux_rewrite_t rewrite; /* with the proposal so far */
    bool is_spoilt;       /* some step of that was impossible */
    const char *place, *remark;
} ux_task_t;

/* Keeps the proposal if it does what is wanted, and otherwise goes back to the text before it. */
bool ux_offer(ux_task_t *task);

/* Lines count from 1, in the text as the proposal has left it. Past either end, a line is "". */
const char *ux_rewrite_line(const ux_task_t *task, unsigned line);
unsigned ux_rewrite_length(const ux_task_t *task);

/* Each line of the text gets `indent` spaces. */
void ux_rewrite_add(ux_task_t *task, unsigned after, size_t indent, const char *text);
void ux_rewrite_remove(ux_task_t *task, unsigned line);

/* Replaces the bytes from `start` up to `end` of a line. */
void ux_rewrite_splice(ux_task_t *task, unsigned line, size_t start, size_t end, const char *text);

/* Each offers what it can think of, the neatest first, and stops at one that is kept. */
bool ux_propose_in_yaml(ux_task_t *task);
bool ux_propose_in_lines(ux_task_t *task);

/* Only the change or the removal of NAME=VALUE where it stands. */
bool ux_propose_in_place(ux_task_t *task);

/* Only -x or -genv, on a line of shell. */
bool ux_propose_mpirun_option(ux_task_t *task);

#endif
