/* Nodes made of namespaces. Only descriptors and the processes inside keep one alive. */
#ifndef UX_LIVE_LAUNCH_VERBS_NODES_H
#define UX_LIVE_LAUNCH_VERBS_NODES_H

#include "engine/base/strings.h"
#include "mock/verbs/description.h"

/* In the order in which they are entered. */
typedef enum ux_namespace {
    UX_NAMESPACE_USER,
    UX_NAMESPACE_NETWORK,
    UX_NAMESPACE_NAME,
    UX_NAMESPACE_IPC,
    UX_NAMESPACE_MOUNT,
    UX_NAMESPACE_COUNT
} ux_namespace_t;

typedef struct ux_nodes {
    int namespaces[UX_VERBS_MAX_NODES][UX_NAMESPACE_COUNT]; /* -1 where the host's serves */
} ux_nodes_t;

/* Runs in a child process that has the rights to make namespaces, and a private mount namespace. */
typedef ux_status_t ux_nodes_builder_t(ux_arena_t *arena, const void *plan, ux_nodes_t *nodes,
                                       ux_error_t *error);

/* UX_UNAVAILABLE if the kernel will not make them; `subject` starts the sentence that says why. */
ux_status_t ux_nodes_build(ux_arena_t *arena, const char *subject, ux_nodes_builder_t *builder,
                           const void *plan, ux_nodes_t *nodes, ux_error_t *error);

/* The words that start a program on a node, less the "--" that ends them. */
ux_strings_t ux_nodes_entrance(ux_arena_t *arena, const ux_nodes_t *nodes, size_t node);

/* The program in those words, and a word that it takes last, to make a PID namespace too. */
#define UX_NODES_ENTRANCE "ucxplain-node"
#define UX_NODES_OWN_PIDS "--own-pids"

/* The verbs double's: one node for each machine. */
ux_status_t ux_nodes_make(ux_arena_t *arena, const ux_machine_t *const *machines, size_t count,
                          ux_nodes_t *nodes, ux_error_t *error);
void ux_nodes_close(const ux_nodes_t *nodes);

/* Soon after this process ends, however it does, all on the nodes are killed. Needs Linux 5.3. */
void ux_nodes_end_with_this_process(const ux_nodes_t *nodes);

/* The steps of making them, which run in a child process. */

/* Moves to a new namespace, which `name` in /proc/self/ns shows, and keeps it open. */
ux_status_t ux_nodes_leave(ux_arena_t *arena, int flag, const char *name, int *fd_p,
                           ux_error_t *error);

/* Writes a node's `sys`, `dev` and `boot_id` into an empty folder that is in memory. */
ux_status_t ux_nodes_write_files(ux_arena_t *arena, const char *folder, const ux_machine_t *machine,
                                 ux_verbs_description_t *description, ux_error_t *error);

/* Gives each node's network namespace its interfaces, which lead only to the other node. */
ux_status_t ux_nodes_connect(ux_arena_t *arena, const ux_nodes_t *nodes,
                             const ux_machine_t *const *machines, size_t count,
                             const ux_verbs_description_t *description, ux_error_t *error);

/* Fails with the cause in errno. */
ux_status_t ux_nodes_cannot(ux_error_t *error, const char *action, const char *object);

#endif
