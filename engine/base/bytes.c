#include "engine/base/bytes.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

/* The power of 2 that a unit's letter stands for, or 0. */
static int unit_shift(char letter)
{
    static const char letters[] = "KMGTPE";
    const char *found = letter >= 'A' ? strchr(letters, letter & ~('a' - 'A')) : NULL;
    return found != NULL ? 10 * (int)(found - letters + 1) : 0;
}

/* Adds digits to the number's end. Returns the text after them, or NULL if they overflow it. */
static const char *scan_digits(const char *text, uint64_t *number)
{
    for (; *text >= '0' && *text <= '9'; text++) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *text - '0', number)) {
            return NULL;
        }
    }
    return text;
}

bool ux_bytes_parse(const char *text, uint64_t *size)
{
    if (strcasecmp(text, "inf") == 0) {
        *size = UX_SIZE_INF;
        return true;
    }
    uint64_t digits = 0;
    const char *point = scan_digits(text, &digits);
    const char *unit = point != NULL && *point == '.' ? scan_digits(point + 1, &digits) : point;
    if (point == text || unit == NULL) {
        return false;
    }
    const ptrdiff_t decimals = unit - point - 1;
    unit += *unit == ' ';
    const int shift = unit_shift(*unit);
    unit += shift == 0 ? 0 : strcasecmp(unit + 1, "ib") == 0 ? 2 : 1;
    unsigned __int128 scaled = (unsigned __int128)digits << shift;
    for (ptrdiff_t i = 0; i < decimals; i++, scaled /= 10) {
        if (scaled % 10 != 0) {
            return false;
        }
    }
    if (scaled > UINT64_MAX || (*unit != '\0' && strcasecmp(unit, "b") != 0)) {
        return false;
    }
    *size = (uint64_t)scaled;
    return true;
}

const char *ux_scan_size(const char *text, uint64_t *size)
{
    uint64_t number = 0;
    const char *end = scan_digits(text, &number);
    if (end == text) {
        const char *word = *text == 'i' ? "inf" : "auto";
        number = *text == 'i' ? UX_SIZE_INF : UX_SIZE_AUTO;
        end = strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
    } else if (end != NULL && unit_shift(*end) != 0) {
        end = __builtin_mul_overflow(number, UX_BIT(unit_shift(*end)), &number) ? NULL : end + 1;
    }
    if (end != NULL) {
        *size = number;
    }
    return end;
}

const char *ux_scan_size_range(const char *text, uint64_t *min, uint64_t *max)
{
    text = ux_scan_size(text, min);
    if (text == NULL) {
        return NULL;
    }
    *max = *min;
    if (text[0] == '.' && text[1] == '.') {
        text = ux_scan_size(text + 2, max);
    }
    return *min <= *max ? text : NULL;
}

int ux_compare_sizes(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

bool ux_size_range_parse(ux_arena_t *arena, const char *text, uint64_t *min_p, uint64_t *max_p)
{
    const char *dots = strstr(text, "..");
    const char *low = dots != NULL ? ux_strndup(arena, text, (size_t)(dots - text)) : text;
    const char *high = dots != NULL ? dots + strlen("..") : text;
    uint64_t min = 0, max = UX_SIZE_INF;
    if ((*low == '\0' && *high == '\0') || (*low != '\0' && !ux_bytes_parse(low, &min)) ||
        (*high != '\0' && !ux_bytes_parse(high, &max)) || min > max) {
        return false;
    }
    *min_p = min;
    *max_p = max;
    return true;
}
