/* Warnings for the person at the terminal. */
#ifndef UX_CLI_RENDER_TERMINAL_H
#define UX_CLI_RENDER_TERMINAL_H

#include "tools/formats/render/style.h"

/* "ucxplain: warning: ..." on standard error, made printable. */
void ux_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
