/*
 * Ends what a user's program leaves running on the nodes. The program takes this process over, and
 * may be killed, so another process has to watch for its end.
 */
#include "tools/live/launch/verbs_nodes.h"

#include "tools/live/run/command.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Unlike its number, this never comes to mean another process. */
static int open_process(pid_t pid)
{
    return (int)syscall(SYS_pidfd_open, pid, 0);
}

static void await_end(int process)
{
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){process, POLLIN, 0}, 1, -1));
}

static bool is_on_node(const ux_nodes_t *nodes, pid_t pid)
{
    char path[64];
    struct stat its, ours;
    snprintf(path, sizeof(path), "/proc/%d/ns/uts", pid);
    for (size_t node = 0; node < UX_VERBS_MAX_NODES && stat(path, &its) == 0; node++) {
        if (fstat(nodes->namespaces[node][UX_NAMESPACE_NAME], &ours) == 0 &&
            its.st_dev == ours.st_dev && its.st_ino == ours.st_ino) {
            return true;
        }
    }
    return false;
}

/* Returns whether it found any, since each may have started another meanwhile. */
static bool end_residents(const ux_nodes_t *nodes)
{
    bool found = false;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes != NULL && (entry = readdir(processes)) != NULL;) {
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        const int process = open_process(pid);
        if (process < 0) {
            continue;
        }
        if (is_on_node(nodes, pid) &&
            syscall(SYS_pidfd_send_signal, process, SIGKILL, NULL, 0) == 0) {
            await_end(process);
            found = true;
        }
        close(process);
    }
    if (processes != NULL) {
        closedir(processes);
    }
    return found;
}

static void watch(const ux_nodes_t *nodes, int command)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        close(fd);
    }
    await_end(command);
    while (end_residents(nodes)) {
    }
}

void ux_nodes_end_with_this_process(const ux_nodes_t *nodes)
{
    /* When the first process of a container ends, the kernel ends the others. */
    const int command = getpid() != 1 ? open_process(getpid()) : -1;
    if (command < 0) {
        return;
    }
    /* Twice, so that the program has no child that it did not start; and out of Ctrl-C's reach. */
    const pid_t child = fork();
    if (child == 0) {
        if (setsid() >= 0 && fork() == 0) {
            watch(nodes, command);
        }
        _exit(0);
    }
    if (child > 0) {
        ux_wait(child);
    }
    close(command);
}
