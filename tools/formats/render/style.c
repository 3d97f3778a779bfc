#include "tools/formats/render/style.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool takes_colour(FILE *stream)
{
    if (!isatty(fileno(stream))) {
        return false;
    }
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

const char *ux_styled(ux_arena_t *arena, FILE *stream, ux_style_t style, const char *text)
{
    static const int codes[] = {[UX_STYLE_BOLD] = 1,
                                [UX_STYLE_DIM] = 2,
                                [UX_STYLE_GOOD] = 32,
                                [UX_STYLE_WARNING] = 33,
                                [UX_STYLE_BAD] = 31};
    if (style == UX_STYLE_PLAIN || !*text || !takes_colour(stream)) {
        return text;
    }
    return ux_format(arena, "\033[%dm%s\033[0m", codes[style], text);
}
