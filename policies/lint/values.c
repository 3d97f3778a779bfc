/* Values that UCX accepts, but does not read as they were meant. */
#include "engine/settings/describe.h"
#include "engine/settings/shape.h"
#include "policies/lint/linter.h"
#include "policies/releases/settings.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define OVERFLOWS "the number overflows"
#define WRAPS "a negative number wraps around"
#define STOPS_EARLY "it stops at the first character that is no part of a number"

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '\0';
}

static const char *size_misreading(const char *text)
{
    char *unit;
    errno = 0;
    const long long number = strtoll(text, &unit, 10);
    const bool too_long = errno != 0;
    uint64_t scale = 1;
    /* UCX never parses a value that a later one of the same text replaces, so it may be no size. */
    const char one[] = {'1', *unit, '\0'};
    if (unit == text || !ux_parse_size(one, &scale)) {
        return NULL;
    }
    if (number < 0) {
        return WRAPS;
    }
    return too_long || (uint64_t)number > UINT64_MAX / scale ? OVERFLOWS : NULL;
}

static const char *integer_misreading(ux_type_t type, const char *text)
{
    const char *start = text + strspn(text, " \t");
    const bool negative = *start == '-';
    char *end;
    errno = 0;
    const uint64_t number = strtoull(start + negative, &end, type == UX_TYPE_INT ? 0 : 10);
    const uint64_t max = type == UX_TYPE_INT    ? INT_MAX
                         : type == UX_TYPE_UINT ? UINT_MAX
                                                : UINT64_MAX;
    if (end == start + negative) {
        return NULL;
    }
    if (!is_blank(end)) {
        return STOPS_EARLY;
    }
    if (errno != 0 || number > max) {
        return OVERFLOWS;
    }
    if (type == UX_TYPE_INT) {
        return *start == '0' && isdigit((unsigned char)start[1]) && number > 7
                   ? "a leading zero makes it octal"
                   : NULL;
    }
    /* -1 is the usual way to write "no limit" in a count. */
    return negative && number > 1 ? WRAPS : NULL;
}

/* Why one value is misread, or NULL. */
static const char *misreading(ux_type_t type, const char *text)
{
    char *end;
    const double number = strtod(text, &end);
    switch (type) {
    case UX_TYPE_SIZE:
        return size_misreading(text);
    case UX_TYPE_INT:
    case UX_TYPE_UINT:
    case UX_TYPE_ULONG:
    case UX_TYPE_COUNT:
        return integer_misreading(type, text);
    case UX_TYPE_DOUBLE:
    case UX_TYPE_POSITIVE:
        return end != text && !is_blank(end) ? STOPS_EARLY : NULL;
    case UX_TYPE_TIME:
    case UX_TYPE_TICKS:
        return end != text && number < 0 ? "a time cannot be negative" : NULL;
    default:
        return NULL;
    }
}

static const char *keyed_misreading(ux_arena_t *arena, const ux_param_t *param, const char *text)
{
    unsigned seen = 0;
    for (char *rest = ux_strdup(arena, text); rest != NULL;) {
        char *item = strsep(&rest, ",");
        const char *head = strsep(&item, ":");
        const unsigned key = 1U << (item != NULL ? ux_name_index(param->keys, head) + 1 : 0);
        if (seen & key) {
            return item != NULL ? "of a key that is given twice, the last counts"
                                : "a comma separates values here, and the last counts";
        }
        seen |= key;
        const char *cause = item != NULL && strchr(item, ':') != NULL
                                ? "what follows a second colon is dropped"
                                : misreading(param->type, item != NULL ? item : head);
        if (cause != NULL) {
            return cause;
        }
    }
    return NULL;
}

/* As `ucx_info -c` prints it, but once if every key has the same value. */
static const char *meaning(const ux_linter_t *linter, const ux_reading_t *reading)
{
    const ux_param_t *param = reading->variable->param;
    const char *text =
        ux_param_print(linter->arena, linter->settings, param, reading->assignment->value);
    bool uniform = param->shape == UX_SHAPE_KEYED;
    for (size_t key = 1; uniform && key < ux_param_width(param); key++) {
        uniform = reading->values[key].integer == reading->values[0].integer;
    }
    return uniform ? strrchr(text, ':') + 1 : text;
}

/* Anything that is not one of its words is a pattern for the titles of tables. */
static void check_proto_info(ux_linter_t *linter, const ux_assignment_t *assignment)
{
    static const ux_choice_t words[] = {
        {"used", UX_SINCE(UX_1_21_0)}, {"auto", UX_SINCE(UX_1_21_0)}, {0}};
    const ux_release_set_t release = linter->settings->profile->release;
    const char *value = assignment->value;
    ux_value_t answer;
    if (ux_value_parse(&(ux_param_t){.type = UX_TYPE_BOOL}, release, value, &answer) ||
        ux_choice_find(words, release, value, strlen(value)) >= 0 || strpbrk(value, "*?") != NULL ||
        strstr(value, " from ") != NULL) {
        return;
    }
    ux_lint_suggest(linter,
                    ux_lint_report(linter, assignment, UX_LEVEL_WARNING, "misread",
                                   "UCX %s takes '%.200s' as a pattern that no table matches, and "
                                   "silently prints nothing",
                                   linter->process->release->version, value),
                    "y");
}

/* These queues keep the length of a message in 16 bits. */
static void check_segment(ux_linter_t *linter, const ux_reading_t *reading)
{
    static const char *const queued[] = {"MM_SEG_SIZE", "POSIX_SEG_SIZE", "SYSV_SEG_SIZE",
                                         "XPMEM_SEG_SIZE", NULL};
    if (ux_name_index(queued, reading->variable->name) >= 0 &&
        (uint64_t)reading->values->integer > UINT16_MAX) {
        ux_lint_report(linter, reading->assignment, UX_LEVEL_WARNING, "crash",
                       "shared memory cannot carry segments above %d bytes", UINT16_MAX);
    }
}

/* No machine has a fact for its huge pages, and most reserve none. */
static void check_huge_pages(ux_linter_t *linter, const ux_reading_t *reading)
{
    /* A shared spelling may be read first by xpmem, which allocates nothing. */
    if (strstr(reading->variable->name, "HUGETLB_MODE") != NULL &&
        strstr(reading->assignment->name, "XPMEM_") == NULL && reading->values->integer == UX_YES) {
        ux_lint_report(linter, reading->assignment, UX_LEVEL_WARNING, "fails",
                       "UCX does not start unless it gets huge pages; the prediction assumes that "
                       "it does");
    }
}

void ux_lint_value(ux_linter_t *linter, const ux_reading_t *reading)
{
    const ux_param_t *param = reading->variable->param;
    const ux_assignment_t *assignment = reading->assignment;
    const char *cause = NULL;
    if (param->shape == UX_SHAPE_KEYED) {
        cause = keyed_misreading(linter->arena, param, assignment->value);
    } else if (param->shape == UX_SHAPE_SINGLE) {
        cause = misreading(param->type, assignment->value);
    }
    if (cause != NULL) {
        ux_lint_report(linter, assignment, UX_LEVEL_WARNING, "misread",
                       "UCX silently reads '%.200s' as %s: %s", assignment->value,
                       meaning(linter, reading), cause);
    }
    check_segment(linter, reading);
    check_huge_pages(linter, reading);
    if (strcmp(reading->variable->name, "PROTO_INFO") == 0) {
        check_proto_info(linter, assignment);
    }
    if (strcmp(reading->variable->name, "MEMTYPE_COPY_ENABLE") == 0 &&
        reading->values->integer == UX_NO) {
        ux_lint_report(linter, assignment, UX_LEVEL_WARNING, "side-effect",
                       "this also removes the eager protocols that copy host memory");
    }
}
