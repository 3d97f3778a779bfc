#include "tools/machine/text/lines.h"

#include <ctype.h>
#include <string.h>

const char *ux_after_prefix(const char *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* The text after a colour code, or the text itself. The escape may have been lost in pasting. */
static const char *skip_colour(const char *text)
{
    static const char *const starts[] = {"\033[",  "^[[",  "\\x1b[",  "\\u001b[",
                                         "\\033[", "\\e[", "\ufffd[", "["};
    for (size_t i = 0; i < UX_COUNT(starts); i++) {
        const char *code = *text == *starts[i] ? ux_after_prefix(text, starts[i]) : NULL;
        const char *end = code != NULL ? code + strspn(code, "0123456789;") : NULL;
        if (end != NULL && (*end == 'm' || *end == 'K') && (end > code || code > text + 1)) {
            return end + 1;
        }
    }
    return text;
}

/* Writes the line and a NUL. Returns the end of the line in `from`. */
static const char *clean_line(const char *from, char *to)
{
    const char *const start = to;
    bool space = false;
    while (*from != '\0' && *from != '\n') {
        const char *next = skip_colour(from);
        if (next != from) {
            from = next;
        } else if ((next = ux_after_prefix(from, "\u00a0")) != NULL ||
                   isspace((unsigned char)*from) || (*from == '>' && to == start)) {
            space = to != start;
            from = next != NULL ? next : from + 1;
        } else {
            *to = ' ';
            to += space;
            *to++ = *from++;
            space = false;
        }
    }
    *to = '\0';
    return from;
}

ux_status_t ux_pasted_lines(ux_arena_t *arena, const char *name, const char *text,
                            ux_strings_t *lines, ux_error_t *error)
{
    char *room = ux_alloc_uninit(arena, strlen(text) + 1);
    *lines = (ux_strings_t){0};
    while (*text != '\0') {
        if (lines->count == UX_MAX_PASTED_LINES) {
            return ux_fail(error, UX_BAD_INPUT, "%s: more lines than the limit of %d", name,
                           UX_MAX_PASTED_LINES);
        }
        text = clean_line(text, room);
        text += *text == '\n';
        ux_strings_add(arena, lines, room);
        room += strlen(room) + 1;
    }
    return UX_OK;
}
