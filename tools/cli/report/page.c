/* No text of the user's becomes markup: it travels as JSON, and the scripts make text nodes of it.
 */
#include "tools/cli/report/page.h"

#include "engine/base/embedded.h"
#include "engine/base/strings.h"

extern const ux_embedded_t ux_page_styles[], ux_page_scripts[], ux_uplot_files[];

/* In order of their names. */
enum {
    UPLOT_LICENCE,
    UPLOT_SCRIPT,
    UPLOT_STYLE
};

bool ux_page_has_plots(void)
{
    return ux_uplot_files[UPLOT_SCRIPT].size > 0;
}

static const char *joined(ux_arena_t *arena, const ux_embedded_t *files)
{
    ux_strings_t texts = {0};
    for (; files->name; files++) {
        ux_strings_add(arena, &texts, files->text);
    }
    return ux_strings_join(arena, &texts, "\n");
}

/* Only a '<' can end a script element, or start a comment in one. */
static const char *inert_json(ux_arena_t *arena, json_object *document)
{
    const char *json = json_object_to_json_string_ext(document, JSON_C_TO_STRING_PLAIN |
                                                                    JSON_C_TO_STRING_NOSLASHESCAPE);
    const ux_strings_t pieces = ux_strings_split(arena, json, '<');
    return ux_strings_join(arena, &pieces, "\\u003c");
}

const char *ux_page_html(ux_arena_t *arena, json_object *document)
{
    return ux_format(arena,
                     "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                     "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
                     "<title>ucxplain report</title>\n<style>\n%s\n%s</style>\n</head>\n<body>\n"
                     "<noscript>This report is drawn by the scripts that it holds.</noscript>\n"
                     "<script type=\"application/json\" id=\"data\">%s</script>\n"
                     "<script>\n/*\n%s*/\n%s</script>\n<script>\n%s\ndrawReport();\n</script>\n"
                     "</body>\n</html>\n",
                     ux_uplot_files[UPLOT_STYLE].text, joined(arena, ux_page_styles),
                     inert_json(arena, document), ux_uplot_files[UPLOT_LICENCE].text,
                     ux_uplot_files[UPLOT_SCRIPT].text, joined(arena, ux_page_scripts));
}
