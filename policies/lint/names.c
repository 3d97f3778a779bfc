/* Names that the release does not read, or reads only as older names. */
#include "engine/base/nearest.h"
#include "policies/lint/linter.h"
#include "policies/releases/settings.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

/* Names that users meet in older advice or in build scripts, and that no modelled release has. */
static const struct stranger {
    const char *glob;
    ux_level_t level;
    const char *kind;
    const char *message;
    const char *successor;
} strangers[] = {
    {"MEMTYPE_AVOID_COPY", UX_LEVEL_WARNING, "unknown",
     "no release has this name; UCX_MEMTYPE_COPY_ENABLE=n, with the opposite sense, avoids the "
     "copies",
     "MEMTYPE_COPY_ENABLE"},
    {"CONFIG_DIR", UX_LEVEL_INFO, "false-alarm",
     "UCX reads ucx.conf from this folder, although it warns that the variable is unused", NULL},
    {"IB_REG_METHODS", UX_LEVEL_WARNING, "removed",
     "removed before the oldest modelled release; the cache is now UCX_RCACHE_ENABLE",
     "RCACHE_ENABLE"},
    {"IB_RCACHE_*", UX_LEVEL_WARNING, "removed",
     "removed before the oldest modelled release; the cache's variables are now UCX_RCACHE_*",
     NULL},
    {"SOCKADDR_CM_ENABLE", UX_LEVEL_WARNING, "removed",
     "removed before the oldest modelled release", NULL},
};

static const char *const install_names[] = {"HOME", "DIR",     "ROOT",    "PATH", "PREFIX",
                                            "LIB",  "VERSION", "INCLUDE", NULL};

static const char *upper_case(ux_arena_t *arena, const char *text)
{
    char *upper = ux_strdup(arena, text);
    for (char *at = upper; *at != '\0'; at++) {
        *at = (char)toupper((unsigned char)*at);
    }
    return upper;
}

static bool is_read(const ux_linter_t *linter, const char *stem)
{
    const ux_release_t *release = linter->process->release;
    return ux_name_history(linter->arena, release, stem).read_in & release->settings->release;
}

static const char *nearest_variable(const ux_linter_t *linter, const char *stem)
{
    const ux_catalogue_t *catalogue = linter->settings->catalogue;
    ux_nearest_t nearest = {.typed = stem};
    for (size_t i = 1; i < catalogue->spelling_count; i++) {
        const ux_variable_t *variable = &catalogue->variables[catalogue->spellings[i].variable];
        if ((variable->releases & linter->settings->profile->release) &&
            variable->param->type != UX_TYPE_RETIRED) {
            ux_nearest_offer(&nearest, catalogue->spellings[i].name);
        }
    }
    return nearest.name != NULL ? ux_format(linter->arena, "UCX_%s", nearest.name) : NULL;
}

static bool report_stranger(ux_linter_t *linter, const ux_assignment_t *assignment,
                            const char *stem)
{
    if (ux_name_index(install_names, stem) >= 0) {
        ux_lint_report(linter, assignment, UX_LEVEL_INFO, "unknown",
                       "not a setting; UCX only warns that it is unused");
        return true;
    }
    for (size_t i = 0; i < UX_COUNT(strangers); i++) {
        const struct stranger *stranger = &strangers[i];
        if (fnmatch(stranger->glob, stem, 0) != 0) {
            continue;
        }
        const char *successor = stranger->successor;
        const bool too_new = successor != NULL && !is_read(linter, successor);
        ux_lint_report(linter, assignment, stranger->level, stranger->kind, "%s%s",
                       stranger->message, too_new ? ", but this release lacks that too" : "")
            ->suggestion = successor != NULL ? ux_format(linter->arena, "UCX_%s", successor) : NULL;
        return true;
    }
    return false;
}

static void report_unknown(ux_linter_t *linter, const ux_assignment_t *assignment, const char *stem)
{
    if (report_stranger(linter, assignment, stem)) {
        return;
    }
    const char *suggestion = nearest_variable(linter, stem);
    const char *prefix = linter->process->caller.prefix ? linter->process->caller.prefix : "MPI";
    const size_t length = strlen(prefix);
    if (strncmp(stem, prefix, length) == 0 && stem[length] == '_' &&
        is_read(linter, stem + length + 1)) {
        suggestion = ux_format(linter->arena, "%s_UCX_%s", prefix, stem + length + 1);
    }
    const bool silent = assignment->origin == UX_ORIGIN_CONFIG_FILE;
    ux_lint_suggest(linter,
                    ux_lint_report(linter, assignment, UX_LEVEL_WARNING,
                                   suggestion != NULL ? "misspelt" : "unknown",
                                   "UCX has no such variable, and %signores it",
                                   silent ? "silently " : ""),
                    suggestion);
}

static void report_absent(ux_linter_t *linter, const ux_assignment_t *assignment,
                          ux_name_history_t history)
{
    const ux_release_t *release = linter->process->release;
    const ux_release_t *first = ux_oldest_of(history.read_in & ux_releases_after(release));
    const ux_release_t *last = ux_newest_of(history.read_in);
    if (first != NULL) {
        ux_lint_report(linter, assignment, UX_LEVEL_WARNING, "too-new",
                       "too new: UCX %s ignores it, and %s is the first to read it",
                       release->version, first->version);
    } else if (last != NULL) {
        ux_lint_report(linter, assignment, UX_LEVEL_WARNING, "removed",
                       "removed: UCX %s ignores it, and %s was the last to read it",
                       release->version, last->version);
    } else {
        ux_lint_report(linter, assignment, UX_LEVEL_WARNING, "removed",
                       "removed: UCX %s only warns that it is deprecated", release->version);
    }
}

/* A name in the wrong case, or with a prefix that this caller does not pass. */
static void check_foreign(ux_linter_t *linter, const ux_assignment_t *assignment)
{
    const char *upper = upper_case(linter->arena, assignment->name);
    const char *stem = ux_name_stem(upper, linter->process->caller.prefix);
    const char *inner = strstr(assignment->name, "_UCX_");
    if (stem != NULL) {
        ux_finding_t *finding =
            ux_lint_report(linter, assignment, UX_LEVEL_WARNING, "misspelt",
                           "UCX silently ignores a name that does not start with UCX_ in capitals");
        ux_lint_suggest(linter, finding,
                        is_read(linter, stem) ? upper : nearest_variable(linter, stem));
    } else if (inner != NULL && is_read(linter, inner + strlen("_UCX_"))) {
        const int length = (int)(inner - assignment->name);
        ux_lint_report(
            linter, assignment, UX_LEVEL_INFO, "no-effect",
            "has no effect here: it is for a caller with the prefix %.*s (--env-prefix %.*s)",
            length, assignment->name, length, assignment->name);
    }
}

static bool reads_caller_prefix(const ux_linter_t *linter, const char *stem)
{
    const ux_catalogue_t *catalogue = linter->settings->catalogue;
    UX_FOR_EACH_SPELLING (spelling, catalogue, stem, strlen(stem)) {
        if (catalogue->variables[spelling->variable].group->reads_caller_prefix) {
            return true;
        }
    }
    return false;
}

bool ux_lint_name(ux_linter_t *linter, const ux_assignment_t *assignment)
{
    const char *stem = ux_name_stem(assignment->name, linter->process->caller.prefix);
    if (stem == NULL) {
        check_foreign(linter, assignment);
        return false;
    }
    const ux_name_history_t history =
        ux_name_history(linter->arena, linter->process->release, stem);
    if ((history.read_in | history.retired_in) == 0) {
        report_unknown(linter, assignment, stem);
        return false;
    }
    if (!is_read(linter, stem)) {
        report_absent(linter, assignment, history);
        return false;
    }
    if (stem != assignment->name + strlen("UCX_") && !reads_caller_prefix(linter, stem)) {
        ux_lint_suggest(
            linter,
            ux_lint_report(linter, assignment, UX_LEVEL_WARNING, "no-effect",
                           "has no effect: only libucp's own variables take the prefix"),
            stem - strlen("UCX_"));
        return false;
    }
    if (history.new_name != NULL) {
        const char *name = ux_format(linter->arena, "UCX_%s", history.new_name);
        ux_lint_report(linter, assignment, UX_LEVEL_WARNING, "renamed",
                       "renamed to %s; the old name still works", name)
            ->suggestion = name;
    }
    return true;
}
