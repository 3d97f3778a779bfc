#include "engine/base/bytes.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The power of 2 that a unit stands for, or -1. */
static int unit_shift(const char *unit)
{
    static const char prefixes[] = "kmgtpe";
    if (*unit == '\0' || strcasecmp(unit, "b") == 0) {
        return 0;
    }
    const char *prefix = strchr(prefixes, tolower((unsigned char)*unit));
    const bool ends =
        unit[1] == '\0' || strcasecmp(unit + 1, "b") == 0 || strcasecmp(unit + 1, "ib") == 0;
    return prefix != NULL && ends ? 10 * (int)(prefix - prefixes + 1) : -1;
}

bool ux_bytes_parse(const char *text, uint64_t *size)
{
    if (strcasecmp(text, "inf") == 0) {
        *size = UX_SIZE_INF;
        return true;
    }
    uint64_t digits = 0;
    uint64_t divisor = 1;
    bool fraction = false;
    const char *at = text;
    for (; isdigit((unsigned char)*at) || (*at == '.' && !fraction && at > text); at++) {
        if (*at == '.') {
            fraction = true;
        } else if (__builtin_mul_overflow(digits, 10, &digits) ||
                   __builtin_add_overflow(digits, *at - '0', &digits) ||
                   __builtin_mul_overflow(divisor, fraction ? 10 : 1, &divisor)) {
            return false;
        }
    }
    const int shift = unit_shift(at + (*at == ' '));
    if (at == text || shift < 0) {
        return false;
    }
    const unsigned __int128 scaled = (unsigned __int128)digits << shift;
    if (scaled % divisor != 0 || scaled / divisor > UINT64_MAX) {
        return false;
    }
    *size = (uint64_t)(scaled / divisor);
    return true;
}

int ux_compare_sizes(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}
