#include "tools/formats/log/sieve.h"

#include "engine/base/numbers.h"
#include "tools/formats/log/vector.h"

#include <string.h>

#define SIGN_LENGTH 3
#define WINDOW (sizeof(ux_vector_t) + SIGN_LENGTH - 1)

/* A piece of each phrase that matters in a line without bars or corners. A new kind of message
 * needs one. */
static const char signs[][SIGN_LENGTH + 1] = {
    "] [",               /* UCX's prefix */
    "UCX",               /* its level, and the settings */
    "rsi",               /* "version" */
    "cfg",               /* an endpoint */
    "cp_",               /* titles: "by ucp_put*", "rendezvous data", "(null) from" */
    "dez", "ll)", "col", /* errors: "protocol", "transport" */
    "spo", "[re",        /* Ray's "[repeated" */
    "ght", ".c:",        /* a crash: "Caught signal", and a place in UCX's source */
    "sni",               /* lines left out, as "<snip>" */
};

static ux_vector_t find_signs(const char *window)
{
    const ux_vector_t first = ux_vector_at(window), second = ux_vector_at(window + 1),
                      third = ux_vector_at(window + 2);
    ux_vector_t found = (first == '-') & (second == '-');
    found |= (first == '.') & (second == '.'); /* lines left out, or a row's sizes */
    found |= (first == (signed char)0xe2) & (third == (signed char)0xa6); /* an ellipsis */
#pragma GCC unroll 16
    for (size_t i = 0; i < UX_COUNT(signs); i++) {
        found |= (first == (signed char)signs[i][0]) & (second == (signed char)signs[i][1]) &
                 (third == (signed char)signs[i][2]);
    }
    return found;
}

bool ux_line_may_matter(const char *line, size_t length)
{
    if (memchr(line, '|', length) != NULL || memchr(line, '+', length) != NULL) {
        return true;
    }
    /* A row of one size, pasted without bars. */
    size_t at = 0;
    while (at < length && (line[at] == ' ' || (line[at] >= '0' && line[at] <= '9'))) {
        at++;
    }
    if (at > 2 && line[at - 1] == ' ' && line[at - 2] == ' ' && memchr(line, '/', length) != NULL) {
        return true;
    }
    char padded[WINDOW] = "";
    if (length < WINDOW) {
        line = memcpy(padded, line, length);
        length = WINDOW;
    }
    ux_vector_t found = {0};
    for (size_t i = 0; i + SIGN_LENGTH <= length; i += sizeof(ux_vector_t)) {
        found |= find_signs(line + UX_MIN(i, length - WINDOW));
    }
    /* The windows start too early to see a pair that ends the line. */
    return ux_vector_any(found) || memcmp(line + length - 2, "--", 2) == 0;
}
