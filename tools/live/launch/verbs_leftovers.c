/*
 * Ends what a user's program leaves running on the nodes. The program takes this process over, and
 * may be killed, so another process has to watch for its end.
 */
#include "tools/live/launch/verbs_nodes.h"

#include "tools/live/run/command.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    GRACE_MS = 1000, /* for a filter such as tee, which is still writing when its source ends */
    FOREVER = -1
};

/* A process is on a node while it is in either of these. */
static const struct {
    ux_namespace_t kind;
    const char *name;
} marks[] = {{UX_NAMESPACE_NAME, "uts"}, {UX_NAMESPACE_NETWORK, "net"}};

/* Unlike its number, this never comes to mean another process. */
static int open_process(pid_t pid)
{
    return (int)syscall(SYS_pidfd_open, pid, 0);
}

static bool ends_within(int process, int milliseconds)
{
    struct pollfd watched = {process, POLLIN, 0};
    return TEMP_FAILURE_RETRY(poll(&watched, 1, milliseconds)) == 1 && (watched.revents & POLLIN);
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The next entry that is a number, or -1. */
static int next_number(DIR *folder)
{
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (isdigit((unsigned char)entry->d_name[0])) {
            return (int)strtol(entry->d_name, NULL, 10);
        }
    }
    return -1;
}

static bool is_on_node(const ux_nodes_t *nodes, pid_t pid)
{
    for (size_t i = 0; i < UX_COUNT(marks); i++) {
        char path[64];
        struct stat its, ours;
        snprintf(path, sizeof(path), "/proc/%d/ns/%s", pid, marks[i].name);
        for (size_t node = 0; node < UX_VERBS_MAX_NODES && stat(path, &its) == 0; node++) {
            if (fstat(nodes->namespaces[node][marks[i].kind], &ours) == 0 &&
                its.st_dev == ours.st_dev && its.st_ino == ours.st_ino) {
                return true;
            }
        }
    }
    return false;
}

static bool end_by(int process, int64_t deadline_ms)
{
    const int64_t left = deadline_ms - now_ms();
    return ends_within(process, (int)UX_MAX(left, 0)) ||
           (syscall(SYS_pidfd_send_signal, process, SIGKILL, NULL, 0) == 0 &&
            ends_within(process, FOREVER));
}

/* Returns whether it found any, since each may have started another meanwhile. */
static bool end_residents(const ux_nodes_t *nodes, int64_t deadline_ms)
{
    DIR *processes = opendir("/proc");
    if (processes == NULL) {
        return false;
    }
    bool found = false;
    for (pid_t pid; (pid = next_number(processes)) >= 0;) {
        const int process = open_process(pid);
        if (process >= 0) {
            found |= is_on_node(nodes, pid) && end_by(process, deadline_ms);
            close(process);
        }
    }
    closedir(processes);
    return found;
}

/* The caller may be waiting for the program to close a pipe, or to give up a lock. */
static void close_others(const ux_nodes_t *nodes, int command)
{
    DIR *descriptors = opendir("/proc/self/fd");
    if (descriptors == NULL) {
        return;
    }
    for (int fd; (fd = next_number(descriptors)) >= 0;) {
        bool needed = fd == command || fd == dirfd(descriptors);
        for (size_t i = 0; i < UX_VERBS_MAX_NODES * UX_NAMESPACE_COUNT; i++) {
            needed |= fd == nodes->namespaces[i / UX_NAMESPACE_COUNT][i % UX_NAMESPACE_COUNT];
        }
        if (!needed) {
            close(fd);
        }
    }
    closedir(descriptors);
}

static void watch(const ux_nodes_t *nodes, int command)
{
    close_others(nodes, command);
    if (ends_within(command, FOREVER)) {
        const int64_t deadline_ms = now_ms() + GRACE_MS;
        while (end_residents(nodes, deadline_ms)) {
        }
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
