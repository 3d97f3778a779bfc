/*
 * All of these formats keep the text in a quoted field, so one scan serves them, and also a record
 * that is cut off, which a JSON parser would refuse.
 */
#include "tools/formats/files/record.h"

#include "engine/base/numbers.h"
#include "engine/base/strings.h"

#include <stdlib.h>
#include <string.h>

typedef struct slice {
    char *start, *end;
} slice_t;

static bool is_one_of(const slice_t *key, const char *const *names)
{
    const size_t length = (size_t)(key->end - key->start);
    while (*names != NULL &&
           (strlen(*names) != length || strncasecmp(*names, key->start, length) != 0)) {
        names++;
    }
    return *names != NULL;
}

static bool names_text(const slice_t *key)
{
    static const char *const names[] = {"log",  "message", "@message",    "msg",    "line",
                                        "body", "text",    "textPayload", "output", NULL};
    return is_one_of(key, names);
}

static void add_sender(ux_sender_t *sender, const slice_t *key, const char *value, size_t length)
{
    static const char *const names[] = {"pod", "pod_name", "host", "hostname", "_HOSTNAME",
                                        "pid", "_PID",     "rank", NULL};
    if (length > 0 && sender->length + 1 + length <= sizeof(sender->name) &&
        is_one_of(key, names)) {
        sender->name[sender->length] = ' ';
        sender->length += sender->length > 0;
        memcpy(sender->name + sender->length, value, length);
        sender->length += length;
    }
}

/* The closing quote, or the end of the line. */
static char *string_end(char *text)
{
    while (*(text += strcspn(text, "\"\\")) == '\\') {
        text += 1 + (text[1] != '\0');
    }
    return text;
}

/* The key of `key="value"`, or an empty span. */
static slice_t key_before(const char *line, char *quote)
{
    slice_t key = {quote, quote};
    if (quote > line && quote[-1] == '=') {
        for (key.start = --key.end; key.start > line && strchr(" \"", key.start[-1]) == NULL;) {
            key.start--;
        }
    }
    return key;
}

/* Whether only commas part the string from the rest, as in CSV or a JSON list. */
static bool is_cell(const char *line, const char *open, const char *next)
{
    while (open > line && open[-1] == ' ') {
        open--;
    }
    return (open == line || open[-1] == ',') && (*next == ',' || *next == '\r' || *next == '\0');
}

/* The field that is named as the text, else the longest cell; else one that starts at NULL. */
static slice_t find_text(char *line, ux_sender_t *sender)
{
    slice_t named = {0}, longest = {0}, key = {0};
    const char *keyed_value = NULL;
    for (char *open = strchr(line, '"'), *next; open != NULL; open = strchr(next, '"')) {
        const slice_t string = {open + 1, string_end(open + 1)};
        next = string.end + (*string.end != '\0');
        next += strspn(next, " ");
        if (*next == ':' && open != keyed_value) {
            key = string;
            keyed_value = next + 1 + strspn(next + 1, " ");
            add_sender(sender, &key, keyed_value, strspn(keyed_value, "0123456789"));
            continue;
        }
        key = open == keyed_value ? key : key_before(line, open);
        if (named.start == NULL && names_text(&key)) {
            named = string;
        } else if (key.start != key.end) {
            add_sender(sender, &key, string.start, (size_t)(string.end - string.start));
        } else if (*string.end == '"' && is_cell(line, open, next) &&
                   (longest.start == NULL ||
                    string.end - string.start > longest.end - longest.start)) {
            longest = string;
        }
    }
    return named.start != NULL ? named : longest;
}

/* After the backslash. What is not ASCII becomes a space: UCX prints none. */
static char read_escape(char **at_p)
{
    char *at = (*at_p)++;
    if (*at == 'u' && strspn(at + 1, "0123456789abcdefABCDEF") >= 4) {
        const char digits[] = {at[1], at[2], at[3], at[4], '\0'};
        const unsigned long code = strtoul(digits, NULL, 16);
        *at_p += strlen(digits);
        return code > 0 && code < 0x80 ? (char)code : ' ';
    }
    return *at == 'n' ? '\n' : *at == 't' || *at == 'r' ? ' ' : *at;
}

/* After the ampersand. */
static char read_entity(char **at_p)
{
    static const char *const names[] = {"lt;", "gt;", "amp;", "quot;", "#010;"};
    static const char meanings[] = "<>&\"\n";
    for (size_t i = 0; i < UX_COUNT(names); i++) {
        if (ux_starts_with(*at_p, names[i])) {
            *at_p += strlen(names[i]);
            return meanings[i];
        }
    }
    return '&';
}

/* `mark` starts an escape. */
static void unescape(char *to, slice_t text, char mark)
{
    const char *const start = to;
    for (char *from = text.start; from < text.end;) {
        const char *stop = memchr(from, mark, (size_t)(text.end - from));
        const size_t length = (size_t)((stop != NULL ? stop : text.end) - from);
        to = (char *)memmove(to, from, length) + length;
        from += length + (stop != NULL);
        if (from < text.end) {
            *to++ = mark == '&' ? read_entity(&from) : read_escape(&from);
        }
    }
    to[to > start && to[-1] == '\n' ? -1 : 0] = '\0';
}

/* A program may leave a line with quotes unfinished, and UCX's then follows it. */
static bool ucx_wrote_outside(const char *line, const slice_t *text)
{
    const char *last = *text->end != '\0' ? strrchr(line, '"') : "";
    return line[strcspn(line, "\"|")] == '|' || strchr(last, '|') != NULL ||
           strstr(last, "+--") != NULL || strstr(last, "UCX ") != NULL;
}

bool ux_open_record(char *line, ux_sender_t *sender)
{
    sender->length = 0;
    if (strchr(line, '"') == NULL) {
        return false;
    }
    slice_t text = find_text(line, sender);
    char *tag_end = ux_starts_with(line, "<stdout ") ? strchr(line, '>') : NULL;
    if (tag_end != NULL) {
        unescape(line, (slice_t){tag_end + 1, strchrnul(tag_end, '<')}, '&');
        return true;
    }
    char *brace = line + strcspn(line, "{\"");
    char *start = *brace == '{' ? brace : line;
    if (text.start == NULL || ucx_wrote_outside(start, &text)) {
        sender->length = 0;
        return false;
    }
    unescape(start, text, '\\');
    return true;
}
