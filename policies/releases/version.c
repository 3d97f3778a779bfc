#include "policies/releases/version.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool ux_version_is_valid(const char *version)
{
    const size_t major = strspn(version, "0123456789");
    return major > 0 && version[major] == '.' && isdigit((unsigned char)version[major + 1]);
}

static unsigned long take_part(const char **version_p)
{
    char *end;
    const unsigned long number = strtoul(*version_p, &end, 10);
    *version_p = *end == '.' ? end + 1 : "";
    return number;
}

static int compare_parts(const char *a, const char *b, int parts)
{
    for (int part = 0; part < parts; part++) {
        const unsigned long in_a = take_part(&a), in_b = take_part(&b);
        if (in_a != in_b) {
            return in_a < in_b ? -1 : 1;
        }
    }
    return 0;
}

int ux_version_compare(const char *a, const char *b)
{
    return compare_parts(a, b, 3);
}

int ux_version_compare_to_series(const char *version, const char *series)
{
    return compare_parts(version, series, strchr(series, '.') == strrchr(series, '.') ? 2 : 3);
}
