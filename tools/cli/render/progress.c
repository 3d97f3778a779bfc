#include "tools/cli/render/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30
};

/* In seconds. A log keeps every line, so it gets them later and less often. */
static const struct {
    double first, between;
} paces[] = {{2, 5}, {1, 0.1}};

static struct {
    const char *command;
    bool on_terminal, drawn;
    double due;
    char unit[64]; /* of the outermost work; "" if there is none */
    uint64_t done, total;
} shown;

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void ux_progress_erase(void)
{
    if (shown.drawn) {
        fputs("\r\033[K", stderr);
        shown.drawn = false;
    }
}

static void draw(void)
{
    char line[160], bar[BAR_WIDTH + 1] = "";
    if (shown.total == UX_UNKNOWN_TOTAL) {
        snprintf(line, sizeof(line), "%ju %s", (uintmax_t)shown.done, shown.unit);
    } else {
        const double filled = (double)shown.done / (double)shown.total * BAR_WIDTH;
        for (unsigned i = 0; i < BAR_WIDTH; i++) {
            bar[i] = i < filled ? '#' : '.';
        }
        snprintf(line, sizeof(line), "[%s] %ju of %ju %s", bar, (uintmax_t)shown.done,
                 (uintmax_t)shown.total, shown.unit);
    }
    fprintf(stderr, shown.on_terminal ? "\r%s: %s\033[K" : "%s: %s\n", shown.command, line);
    shown.drawn = shown.on_terminal;
}

/* Work within other work only keeps the outer one's line up to time. */
static void watch(const char *unit, uint64_t done, uint64_t total)
{
    if (shown.unit[0] == '\0' || strncmp(unit, shown.unit, sizeof(shown.unit) - 1) == 0) {
        snprintf(shown.unit, sizeof(shown.unit), "%s", done < total ? unit : "");
        shown.done = done;
        shown.total = total;
    }
    if (shown.unit[0] == '\0') {
        ux_progress_erase();
    } else if (seconds() >= shown.due) {
        draw();
        shown.due = seconds() + paces[shown.on_terminal].between;
    }
}

ux_status_t ux_progress_watch(ux_arena_t *arena, const char *command, ux_error_t *error)
{
    const char *wish = getenv("UCXPLAIN_PROGRESS");
    shown.command = command;
    shown.on_terminal = isatty(STDERR_FILENO);
    double wait = paces[shown.on_terminal].first;
    if (wish != NULL && strcmp(wish, "never") == 0) {
        return UX_OK;
    }
    if (wish != NULL && *wish != '\0') {
        char *end;
        wait = strtod(wish, &end);
        if (*end != '\0' || !(wait >= 0)) {
            return ux_fail(error, UX_BAD_INPUT,
                           "UCXPLAIN_PROGRESS is '%.80s'; give the seconds to wait, or 'never'",
                           wish);
        }
    }
    shown.due = seconds() + wait;
    arena->watcher = watch;
    return UX_OK;
}
