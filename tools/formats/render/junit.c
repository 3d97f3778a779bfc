#include "tools/formats/render/junit.h"

#include "engine/base/text.h"

#include <string.h>

static void print_lines(ux_arena_t *arena, FILE *stream, const char *text)
{
    while (text != NULL && *text != '\0') {
        const size_t length = strcspn(text, "\n");
        fprintf(stream, "%s\n", ux_xml_text(arena, ux_strndup(arena, text, length)));
        text += length + (text[length] == '\n');
    }
}

static void print_case(ux_arena_t *arena, FILE *stream, const ux_junit_case_t *item)
{
    static const char *const elements[] = {[UX_JUNIT_PASSED] = "system-out",
                                           [UX_JUNIT_FAILED] = "failure",
                                           [UX_JUNIT_ERROR] = "error",
                                           [UX_JUNIT_SKIPPED] = "skipped"};
    fprintf(stream, "    <testcase classname=\"%s\" name=\"%s\"", ux_xml_text(arena, item->group),
            ux_xml_text(arena, item->name));
    if (item->result == UX_JUNIT_PASSED && (item->details == NULL || item->details[0] == '\0')) {
        fputs("/>\n", stream);
        return;
    }
    fprintf(stream, ">\n      <%s", elements[item->result]);
    if (item->result != UX_JUNIT_PASSED && item->message != NULL) {
        fprintf(stream, " message=\"%s\"", ux_xml_text(arena, item->message));
    }
    fputc('>', stream);
    print_lines(arena, stream, item->details);
    fprintf(stream, "</%s>\n    </testcase>\n", elements[item->result]);
}

void ux_print_junit(ux_arena_t *arena, FILE *stream, const char *suite,
                    const ux_junit_case_t *cases, size_t count)
{
    size_t totals[UX_JUNIT_SKIPPED + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        totals[cases[i].result]++;
    }
    const char *attributes = ux_format(
        arena, "name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
        ux_xml_text(arena, suite), count, totals[UX_JUNIT_FAILED], totals[UX_JUNIT_ERROR]);
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
            "  <testsuite %s skipped=\"%zu\">\n",
            attributes, attributes, totals[UX_JUNIT_SKIPPED]);
    for (size_t i = 0; i < count; i++) {
        print_case(arena, stream, &cases[i]);
    }
    fputs("  </testsuite>\n</testsuites>\n", stream);
}
