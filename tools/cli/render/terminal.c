#include "tools/cli/render/terminal.h"

void ux_warn(const char *format, ...)
{
    ux_arena_t arena = {0};
    va_list args;
    va_start(args, format);
    const char *message = ux_vformat(&arena, format, args);
    va_end(args);
    fprintf(stderr, "ucxplain: warning: %s\n", ux_printable(&arena, message));
    ux_arena_free(&arena);
}
