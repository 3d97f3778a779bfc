#include "engine/base/nearest.h"

#include "engine/base/numbers.h"

#include <ctype.h>
#include <string.h>

#define MAX_LENGTH 80

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/*
 * The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b; or, as
 * soon as that must exceed the limit, some larger number.
 */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                            size_t limit)
{
    unsigned char cost[MAX_LENGTH + 1][MAX_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t least = SIZE_MAX;
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0) {
                best = UX_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = UX_MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = UX_MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (unsigned char)best;
            least = UX_MIN(least, (size_t)best);
        }
        if (least > limit) {
            return least;
        }
    }
    return cost[a_length][b_length];
}

void ux_nearest_offer(ux_nearest_t *nearest, const char *name)
{
    const size_t typed_length = strlen(nearest->typed);
    const size_t length = strlen(name);
    const size_t longer = UX_MAX(typed_length, length);
    const size_t allowed = UX_MIN((longer + 1) / 4, 3);
    if (longer > MAX_LENGTH || longer - UX_MIN(typed_length, length) > allowed) {
        return;
    }
    const size_t distance = edit_distance(nearest->typed, typed_length, name, length, allowed);
    if (distance <= allowed && (nearest->name == NULL || distance < nearest->distance)) {
        nearest->name = name;
        nearest->distance = distance;
    }
}

const char *ux_nearest_name(const char *typed, const char *const *names)
{
    ux_nearest_t nearest = {.typed = typed};
    for (; *names != NULL; names++) {
        ux_nearest_offer(&nearest, *names);
    }
    return nearest.name;
}
