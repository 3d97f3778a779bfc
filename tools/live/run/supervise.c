/* Watches running probes: passes on their messages, notices a hang, and says what went wrong. */
#include "tools/live/run/child.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_CHILDREN = 2,
    DEFAULT_PATIENCE = 2,
    /* Opening GPUs and NICs, and registering memory on them, takes seconds on healthy machines. */
    SETUP_PATIENCE_FACTOR = 15,
    LAUNCH_SECONDS = 300, /* for a password, or a place in the queue */
    SILENT_SECONDS = 60,  /* of a probe that no longer even ticks */
    WAKE_MS = 1000,
    MAX_QUOTED_LINES = 6
};

typedef struct watch {
    ux_arena_t *arena;
    ux_child_t *children;
    size_t count;
    double patience;
} watch_t;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static ux_child_t *peer_of(const watch_t *watch, const ux_child_t *child)
{
    return watch->count == 1 ? NULL : &watch->children[child == watch->children];
}

/* The peer finishes its own step first, so that a run's outcome does not depend on timing. */
static void end(const watch_t *watch, ux_child_t *child, ux_live_outcome_t outcome,
                const char *message)
{
    child->ended = true;
    child->outcome = outcome;
    child->message = message;
    ux_child_t *peer = peer_of(watch, child);
    if (peer && !peer->ended && (message || outcome != UX_OUTCOME_OK)) {
        if (peer->greeted) {
            ux_message_write(peer->input, UX_WIRE_MARKER, ux_message_new("stop"));
        } else if (child->status != UX_OK || !child->greeted) {
            peer->ended = true;
        }
    }
}

static void give_up(const watch_t *watch, ux_child_t *child, const char *message)
{
    child->status = UX_UNAVAILABLE;
    end(watch, child, UX_OUTCOME_FAILED, message);
}

static void greet(const watch_t *watch, ux_child_t *child, json_object *hello)
{
    child->greeted = true;
    if (ux_message_number(hello, "version") != UX_WIRE_VERSION) {
        give_up(watch, child,
                ux_format(watch->arena, "%s belongs to another version of ucxplain",
                          child->side->install->probe));
        return;
    }
    ux_message_write(child->input, UX_WIRE_MARKER, json_object_get(child->request));
    const ux_child_t *peer = peer_of(watch, child);
    if (peer && peer->ended) {
        ux_message_write(child->input, UX_WIRE_MARKER, ux_message_new("stop"));
    }
}

static void take_end(const watch_t *watch, ux_child_t *child, json_object *message)
{
    const char *text = ux_json_text(message, "message");
    child->status = UX_MIN(ux_message_number(message, "status"), UX_UNAVAILABLE);
    end(watch, child, UX_MIN(ux_message_number(message, "outcome"), UX_OUTCOME_FAILED),
        ux_strdup_or_null(watch->arena, text));
}

static void take_message(const watch_t *watch, ux_child_t *child, json_object *message)
{
    const char *activity = ux_json_text(message, "activity");
    if (activity) {
        snprintf(child->activity, sizeof(child->activity), "%s", activity);
    }
    child->idle = ux_message_number(message, "idle_ms") * 1e-3;
    if (ux_message_is(message, "tick")) {
        child->waiting = ux_message_flag(message, "waiting");
    } else if (ux_message_is(message, "hello")) {
        greet(watch, child, message);
    } else if (ux_message_is(message, "phase")) {
        child->phase = UX_MIN(ux_message_number(message, "phase"), UX_PHASE_DONE);
    } else if (ux_message_is(message, "crash")) {
        child->signal = (int)ux_message_number(message, "signal");
        const char *site = ux_json_text(message, "site");
        snprintf(child->site, sizeof(child->site), "%s", site ? site : "");
        end(watch, child, UX_OUTCOME_CRASHED, NULL);
    } else if (ux_message_is(message, "end")) {
        take_end(watch, child, message);
    } else {
        json_object_array_add(child->reports, json_object_get(message));
    }
}

static void take_line(const watch_t *watch, ux_child_t *child, const char *line)
{
    ux_child_t *peer = peer_of(watch, child);
    json_object *message = ux_message_parse(line, UX_WIRE_MARKER);
    if (message) {
        take_message(watch, child, message);
        json_object_put(message);
    } else if (peer && strstr(line, UX_WIRE_PEER_MARKER)) {
        char *copy;
        const int size = asprintf(&copy, "%s\n", line);
        if (size >= 0) {
            ux_write_all(peer->input, copy, size);
            free(copy);
        }
    } else {
        ux_child_log(child, line, strlen(line));
        ux_child_log(child, "\n", 1);
    }
}

static void read_output(const watch_t *watch, ux_child_t *child)
{
    const bool open = ux_lines_read(&child->lines, child->output);
    child->heard_at = now();
    const char *line;
    while (!child->ended && (line = ux_lines_next(&child->lines))) {
        take_line(watch, child, line);
    }
    if (!open && !child->ended) {
        end(watch, child, UX_OUTCOME_CRASHED, NULL);
    }
}

static bool is_stuck(const watch_t *watch, const ux_child_t *child)
{
    const bool setting_up = child->phase == UX_PHASE_START || child->phase == UX_PHASE_KEYS;
    return child->idle >= watch->patience * (setting_up ? SETUP_PATIENCE_FACTOR : 1) ||
           now() - child->heard_at >= (child->greeted ? SILENT_SECONDS : LAUNCH_SECONDS);
}

/* A probe may wait for as long as its peer gets on, so a hang takes both. */
static void look_for_hang(const watch_t *watch)
{
    ux_child_t *hung = NULL;
    for (size_t i = 0; i < watch->count; i++) {
        ux_child_t *child = &watch->children[i];
        if (child->ended) {
            continue;
        }
        if (!is_stuck(watch, child)) {
            return;
        }
        if (!hung || (hung->waiting && !child->waiting)) {
            hung = child;
        }
    }
    if (!hung) {
        return;
    }
    ux_child_t *peer = peer_of(watch, hung);
    if (peer && !peer->ended) {
        peer->ended = true;
    }
    if (hung->greeted) {
        end(watch, hung, UX_OUTCOME_HUNG, NULL);
    } else {
        give_up(watch, hung,
                ux_format(watch->arena, "the probe did not start in %d seconds", LAUNCH_SECONDS));
    }
}

/* Returns false once every child has ended. */
static bool serve_once(const watch_t *watch)
{
    struct pollfd watched[MAX_CHILDREN][2];
    bool running = false;
    for (size_t i = 0; i < watch->count; i++) {
        const ux_child_t *child = &watch->children[i];
        const ux_child_t *peer = peer_of(watch, child);
        /* What it says to a peer that has no request yet stays in the pipe. */
        const bool early = child->greeted && peer && !peer->greeted && !peer->ended;
        watched[i][0] = (struct pollfd){child->ended || early ? -1 : child->output, POLLIN, 0};
        watched[i][1] = (struct pollfd){child->errors, POLLIN, 0};
        running |= !child->ended;
    }
    if (running && poll(watched[0], 2 * watch->count, WAKE_MS) > 0) {
        for (size_t i = 0; i < watch->count; i++) {
            if (watched[i][1].revents) {
                ux_child_read_errors(&watch->children[i]);
            }
            if (watched[i][0].revents) {
                read_output(watch, &watch->children[i]);
            }
        }
    }
    look_for_hang(watch);
    return running;
}

/* The text of a log line at one of UCX's levels of complaint, or NULL. */
static const char *complaint_in(const char *line)
{
    static const char *const levels[] = {" ERROR ", " FATAL ", " WARN  ", "Fatal: ", "Assertion "};
    for (size_t i = 0; i < UX_COUNT(levels); i++) {
        const char *found = strstr(line, levels[i]);
        if (found) {
            return *found == ' ' ? found + strlen(levels[i]) : found;
        }
    }
    return NULL;
}

/*
 * The message, then the first lines of the log: all of them, or only UCX's complaints. The last
 * line is quoted too, since that is where UCX says why it gives up.
 */
static const char *with_log(ux_arena_t *arena, const char *message, const char *log, bool all)
{
    char *rest = ux_strdup(arena, log);
    const char *line, *last = NULL;
    for (int quoted = 0; (line = strsep(&rest, "\n"));) {
        line = all ? line : complaint_in(line);
        if (!line || !*line || strstr(message, line)) {
            continue;
        }
        if (quoted++ < MAX_QUOTED_LINES) {
            message = ux_format(arena, "%s\n  %s", message, line);
        } else {
            last = line;
        }
    }
    return last ? ux_format(arena, "%s\n  %s", message, last) : message;
}

static const char *describe_exit(ux_arena_t *arena, const ux_child_t *child)
{
    return child->signal
               ? ux_format(arena, "signal %d, %s", child->signal, strsignal(child->signal))
               : ux_format(arena, "exit status %d", WEXITSTATUS(child->wait_status));
}

static void explain(ux_arena_t *arena, ux_child_t *child)
{
    const char *during = *child->activity ? ux_format(arena, " while %s", child->activity) : "";
    if (child->outcome == UX_OUTCOME_CRASHED) {
        if (!child->signal && WIFSIGNALED(child->wait_status)) {
            child->signal = WTERMSIG(child->wait_status);
        }
        if (child->greeted) {
            child->message = ux_format(arena, "UCX crashed (%s)%s%s%s", describe_exit(arena, child),
                                       during, *child->site ? "\n  in " : "", child->site);
        } else {
            const char *const *launcher = child->side->launcher;
            child->status = UX_UNAVAILABLE;
            child->message =
                ux_format(arena, "%s ended (%s) before the probe started",
                          launcher && *launcher ? *launcher : child->side->install->probe,
                          describe_exit(arena, child));
        }
    } else if (child->outcome == UX_OUTCOME_HUNG) {
        child->message = ux_format(arena, "UCX hung%s", during);
    }
    if (child->message) {
        child->message = with_log(arena, child->message, child->log, !child->greeted);
    }
}

/* A process that hangs or is reset says nothing; why its peer gave up is in the other log. */
static void add_complaints_of_peer(ux_arena_t *arena, const ux_child_t *peer, ux_child_t *child)
{
    const char *headed = ux_format(arena, "%s\n  The other process logged:", child->message);
    const char *whole = with_log(arena, headed, peer->log, false);
    child->message = whole != headed ? whole : child->message;
}

static bool was_reset(const ux_child_t *child)
{
    return child->message && strstr(child->message, "Connection reset by remote peer");
}

static bool lost_its_peer(const ux_child_t *child)
{
    return child->message && strstr(child->message, "creating an endpoint: Endpoint timeout");
}

/* Higher is more likely the cause, since one process's trouble soon becomes the other's. */
static int blame(const ux_child_t *child)
{
    if (!child->message) {
        return 0;
    }
    if (child->status != UX_OK) {
        return 100;
    }
    return 10 * (UX_PHASE_DONE - child->phase) + (child->outcome == UX_OUTCOME_CRASHED ? 3
                                                  : child->outcome == UX_OUTCOME_HUNG  ? 1
                                                                                       : 2);
}

const ux_child_t *ux_children_finish(ux_arena_t *arena, ux_child_t *children, size_t count,
                                     double patience)
{
    const watch_t watch = {arena, children, count, patience > 0 ? patience : DEFAULT_PATIENCE};
    for (size_t i = 0; i < count; i++) {
        children[i].heard_at = now();
    }
    while (serve_once(&watch)) {
    }
    ux_child_t *culprit = NULL;
    for (size_t i = 0; i < count; i++) {
        ux_child_reap(arena, &children[i]);
        explain(arena, &children[i]);
        if (blame(&children[i]) > (culprit ? blame(culprit) : 0)) {
            culprit = &children[i];
        }
    }
    const ux_child_t *other = culprit ? peer_of(&watch, culprit) : NULL;
    /* A process that cannot map its memory ends, and resets a slower one that is still connecting.
     */
    if (other && was_reset(culprit) && other->message && !was_reset(other) &&
        other->phase == UX_PHASE_KEYS && other->outcome == UX_OUTCOME_FAILED) {
        return other;
    }
    /* One that cannot look its peer up ends, and a slower one then finds nothing to connect to. */
    if (other && lost_its_peer(other) && !lost_its_peer(culprit) && culprit->status == UX_OK &&
        culprit->phase == other->phase && culprit->outcome != UX_OUTCOME_CRASHED) {
        return other;
    }
    if (other && culprit->outcome != UX_OUTCOME_OK &&
        (culprit->phase == UX_PHASE_CONNECT || culprit->phase == UX_PHASE_TRANSFERS)) {
        add_complaints_of_peer(arena, other, culprit);
    }
    return culprit;
}
