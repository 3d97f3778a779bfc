#include "engine/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

ux_status_t(ux_fail)(ux_error_t *error, ux_status_t status, const char *format, ...)
{
    /* Formatted aside, so that the old message may be one of the arguments. */
    char message[sizeof(error->message)];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof(message), format, args);
    va_end(args);
    memcpy(error->message, message, strlen(message) + 1);
    error->status = status;
    return status;
}
