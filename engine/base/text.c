#include "engine/base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

size_t ux_utf8_decode(const char *text, uint32_t *code_point_p)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        *code_point_p = bytes[0];
        return 1;
    }
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) {
        return 0;
    }
    const size_t length = bytes[0] < 0xe0 ? 2 : (bytes[0] < 0xf0 ? 3 : 4);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3f);
    }
    if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
        return 0;
    }
    *code_point_p = code;
    return length;
}

bool ux_is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x202a && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

static const char *escape_controls(ux_arena_t *arena, const char *text, bool keep_newlines)
{
    char *escaped = ux_alloc(arena, strlen(text) + 1, strlen("\\xNN"));
    char *end = escaped;
    while (*text) {
        uint32_t code;
        const size_t length = ux_utf8_decode(text, &code);
        if (length > 0 && (!ux_is_control(code) || (keep_newlines && code == '\n'))) {
            end = mempcpy(end, text, length);
            text += length;
        } else {
            end += sprintf(end, "\\x%02x", (unsigned char)*text++);
        }
    }
    return escaped;
}

const char *ux_printable(ux_arena_t *arena, const char *text)
{
    return escape_controls(arena, text, false);
}

const char *ux_printable_lines(ux_arena_t *arena, const char *text)
{
    return escape_controls(arena, text, true);
}

/* Replaces the Nth character of `special` with the Nth replacement, or puts a backslash first. */
static const char *escape(ux_arena_t *arena, const char *text, const char *special,
                          const char *const *replacements)
{
    char *escaped = ux_alloc(arena, strlen(text) + 1, strlen("&quot;"));
    for (char *end = escaped; *text; text++) {
        const char *found = strchr(special, *text);
        if (found && replacements) {
            end = stpcpy(end, replacements[found - special]);
            continue;
        }
        if (found) {
            *end++ = '\\';
        }
        *end++ = *text;
    }
    return escaped;
}

const char *ux_xml_text(ux_arena_t *arena, const char *text)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    return escape(arena, ux_printable(arena, text), "&<>\"'", entities);
}

const char *ux_markdown_text(ux_arena_t *arena, const char *text)
{
    return escape(arena, ux_printable(arena, text), "\\`*_[]<>|&~#$", NULL);
}

const char *ux_shell_word(ux_arena_t *arena, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,:/@%";
    static const char *const quote[] = {"'\\''"};
    if (*text && text[strspn(text, plain)] == '\0') {
        return text;
    }
    return ux_format(arena, "'%s'", escape(arena, text, "'", quote));
}

const char *ux_size_text(ux_arena_t *arena, uint64_t size)
{
    static const char *const units[] = {"", "K", "M", "G", "T", "P", "E"};
    if (size == UX_SIZE_INF || size == UX_SIZE_AUTO) {
        return size == UX_SIZE_INF ? "inf" : "auto";
    }
    size_t unit = 0;
    for (; size >= UX_KIB && size % UX_KIB == 0; size /= UX_KIB) {
        unit++;
    }
    return ux_format(arena, "%" PRIu64 "%s", size, units[unit]);
}

const char *ux_size_range_text(ux_arena_t *arena, uint64_t min, uint64_t max)
{
    const char *first = ux_size_text(arena, min);
    return min == max ? first : ux_format(arena, "%s..%s", first, ux_size_text(arena, max));
}

const char *ux_names_text(ux_arena_t *arena, const char *const *names, unsigned bits,
                          const char *separator)
{
    const char *text = "";
    UX_FOR_EACH_BIT (bit, bits) {
        text = ux_format(arena, "%s%s%s", text, *text ? separator : "", names[bit]);
    }
    return text;
}

const char *ux_counted(ux_arena_t *arena, uint64_t count, const char *noun)
{
    return ux_format(arena, "%" PRIu64 " %s%s", count, noun, ux_plural(count));
}

const char *ux_seconds_text(ux_arena_t *arena, double seconds, int digits)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = seconds * 1e9;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < sizeof(units) / sizeof(*units); unit++) {
        value /= 1000;
    }
    return ux_format(arena, "%.*g %s", digits, value, units[unit]);
}
