/* Apptainer's definition files, of which only some sections apply when the image runs. */
#include "tools/formats/settings/sides.h"

#include <ctype.h>

void ux_read_definition(ux_source_t *source, const char *text)
{
    char *script = ux_strdup(source->arena, text), *stage = script;
    bool at_run_time = false;
    for (char *line = script; *line != '\0'; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        const char *start = line + strspn(line, " \t");
        const bool is_heading = *start == '%' && isalpha((unsigned char)start[1]);
        if (strncasecmp(line, "bootstrap:", strlen("bootstrap:")) == 0) {
            /* Only the last stage becomes the image. */
            for (; stage < line; stage++) {
                *stage = *stage == '\n' ? '\n' : ' ';
            }
            at_run_time = false;
        } else if (is_heading) {
            at_run_time = ux_is_one_of(ux_strndup(source->arena, start, strcspn(start, " \t\n")),
                                       UX_WORDS("%environment", "%runscript", "%startscript"));
        }
        /* The build can add to the environment, by `echo ... >>$APPTAINER_ENVIRONMENT`. */
        const bool adds = ux_starts_with(start, "echo ") &&
                          memmem(line, length, "_ENVIRONMENT", strlen("_ENVIRONMENT")) != NULL;
        if (is_heading || !(at_run_time || adds)) {
            memset(line, ' ', length);
        }
        line += length;
    }
    const size_t first = source->found_count;
    ux_read_script(source, script, 1);
    ux_sides_settle(source, first, true);
}
