/* Text and Markdown have the same parts in the same order, and differ only in their marks. */
#include "engine/base/each.h"
#include "tools/formats/render/diagnosis.h"
#include "tools/formats/render/style.h"

#include <inttypes.h>
#include <string.h>

enum {
    LABEL_WIDTH = 12,
    TEXT_WIDTH = 88
};

typedef struct sheet {
    ux_arena_t *arena;
    FILE *stream;
    bool markdown;
} sheet_t;

const char *ux_match_text(ux_match_t match)
{
    static const char *const texts[UX_MATCH_STATED + 1] = {
        [UX_MATCH_LOOSE] = "Poor: that job is slow here too, but not in quite the same way. Take "
                           "the cause as a lead.",
        [UX_MATCH_PARTIAL] =
            "Not exact: that job gives this slow path or error, and the rest of the "
            "log is missing or differs.",
        [UX_MATCH_ALIKE] = "Not exact: that job gives the same protocols and transports for large "
                           "sizes, but other thresholds or shares.",
        [UX_MATCH_EXACT] = "Exact: that job gives the logged rows, to the byte."};
    return texts[match];
}

static void print_heading(const sheet_t *sheet, ux_style_t style, const char *text)
{
    if (sheet->markdown) {
        fprintf(sheet->stream, "\n### %s\n", ux_markdown_text(sheet->arena, text));
    } else {
        fprintf(sheet->stream, "\n%s\n",
                ux_styled(sheet->arena, sheet->stream, style, ux_printable(sheet->arena, text)));
    }
}

/* Breaks a paragraph at spaces. The label stands beside its first line. */
static void print_prose(const sheet_t *sheet, const char *label, const char *text)
{
    if (sheet->markdown) {
        fprintf(sheet->stream,
                *label == '-'    ? "%s %s\n"
                : *label != '\0' ? "\n**%s** %s\n"
                                 : "%s\n%s\n",
                label, ux_markdown_text(sheet->arena, text));
        return;
    }
    const int width = *label == '-' ? 2 : (int)UX_MAX(strlen(label) + 1, (size_t)LABEL_WIDTH);
    for (text = ux_printable(sheet->arena, text); *text != '\0'; label = "") {
        const char *space = strlen(text) > TEXT_WIDTH ? memrchr(text, ' ', TEXT_WIDTH) : NULL;
        const size_t length = space != NULL ? (size_t)(space - text) : strlen(text);
        fprintf(sheet->stream, "  %-*s%.*s\n", width, label, (int)length, text);
        text += length + (space != NULL);
    }
}

/* Lines that must stay as they are. In Markdown an indented block, which no text can close. */
static void print_code(const sheet_t *sheet, const char *label, const char *text)
{
    const ux_strings_t lines = ux_strings_split(sheet->arena, text, '\n');
    if (sheet->markdown) {
        fprintf(sheet->stream, *label != '\0' ? "\n**%s**\n\n" : "%s\n", label);
    }
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(sheet->stream, "  %-*s%s\n", sheet->markdown ? 2 : LABEL_WIDTH,
                i == 0 && !sheet->markdown ? label : "",
                ux_printable(sheet->arena, lines.items[i]));
    }
}

static void print_evidence(const sheet_t *sheet, const ux_diagnosis_finding_t *finding)
{
    ux_arena_t *arena = sheet->arena;
    ux_strings_t lines = {0};
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const ux_evidence_t *evidence = &finding->evidence[i];
        const char *place = evidence->file == NULL
                                ? "predicted"
                                : ux_format(arena, "%s:%" PRIu64, evidence->file, evidence->line);
        ux_strings_add(arena, &lines,
                       ux_printable(arena, ux_format(arena, "%s: %s", place, evidence->text)));
    }
    if (lines.count > 0) {
        print_code(sheet, "Evidence:", ux_strings_join(arena, &lines, "\n"));
    }
}

static void print_item(const sheet_t *sheet, size_t number, const char *text)
{
    if (sheet->markdown) {
        fprintf(sheet->stream, "\n%zu. %s\n", number, ux_markdown_text(sheet->arena, text));
    } else {
        print_prose(sheet, ux_format(sheet->arena, "%*zu.", LABEL_WIDTH + 1, number), text);
    }
}

/* Rival causes are numbered, so that the test can name them. */
static void print_cause(const sheet_t *sheet, const ux_diagnosis_finding_t *finding)
{
    if (finding->test == NULL || finding->suspect_count == 1) {
        print_prose(sheet, "Cause:", finding->cause);
        return;
    }
    print_prose(sheet, "Cause:",
                finding->leading > 1
                    ? ux_format(sheet->arena, "Most likely the first %zu of these together.",
                                finding->leading)
                    : "Each of these fits. The likeliest is first.");
    for (size_t i = 0; i < finding->suspect_count; i++) {
        print_item(sheet, i + 1, finding->suspects[i].culprit.text);
    }
}

static void print_test(const sheet_t *sheet, const ux_diagnosis_finding_t *finding)
{
    print_prose(sheet, "To be sure:", "Run this where each of the two processes runs.");
    print_code(sheet, "", finding->test);
    for (size_t i = 0; i < finding->suspect_count; i++) {
        const char *sign = finding->suspects[i].culprit.sign;
        if (sign != NULL) {
            print_prose(sheet, "",
                        ux_format(sheet->arena, "It is %s if %s.",
                                  finding->suspect_count > 1
                                      ? ux_format(sheet->arena, "cause %zu", i + 1)
                                      : "confirmed",
                                  sign));
        }
    }
}

static void print_finding(const sheet_t *sheet, const ux_diagnosis_finding_t *finding)
{
    static const ux_style_t styles[] = {[UX_SEVERITY_NOTE] = UX_STYLE_BOLD,
                                        [UX_SEVERITY_WARNING] = UX_STYLE_WARNING,
                                        [UX_SEVERITY_ERROR] = UX_STYLE_BAD};
    ux_arena_t *arena = sheet->arena;
    print_heading(
        sheet, styles[finding->severity],
        ux_format(arena, "%s: %s", ux_severity_names[finding->severity], finding->summary));
    print_cause(sheet, finding);
    print_evidence(sheet, finding);
    const size_t advice = strcspn(finding->fix, "\n");
    print_prose(sheet, "Fix:", ux_strndup(arena, finding->fix, advice));
    if (finding->fix[advice] != '\0') {
        print_code(sheet, "", finding->fix + advice + 1);
    }
    if (finding->test != NULL) {
        print_test(sheet, finding);
    }
    if (ux_match_text(finding->match) != NULL) {
        print_prose(sheet, "Match:", ux_match_text(finding->match));
    }
    if (finding->reason != NULL) {
        (strchr(finding->reason, '\n') ? print_code : print_prose)(sheet,
                                                                   "Reason:", finding->reason);
    }
}

void ux_diagnosis_print(ux_arena_t *arena, FILE *stream, const ux_diagnosis_t *diagnosis,
                        const ux_filing_t *filing, bool markdown)
{
    const sheet_t sheet = {arena, stream, markdown};
    const ux_style_t style = diagnosis->status == UX_OK ? UX_STYLE_GOOD : UX_STYLE_BAD;
    fprintf(stream, markdown ? "## %s\n\n" : "%s\n",
            markdown ? ux_markdown_text(arena, diagnosis->verdict)
                     : ux_styled(arena, stream, style, ux_printable(arena, diagnosis->verdict)));
    UX_FOR_EACH (file, filing->items, filing->count) {
        print_prose(&sheet, "-", ux_format(arena, "%s: %s", file->name, file->taken_for));
    }
    for (size_t i = 0; i < diagnosis->finding_count; i++) {
        print_finding(&sheet, &diagnosis->findings[i]);
    }
    if (diagnosis->assumed.count > 0) {
        print_heading(&sheet, UX_STYLE_BOLD, "Assumed");
        fputs(markdown ? "\n" : "", stream);
    }
    for (size_t i = 0; i < diagnosis->assumed.count; i++) {
        print_prose(&sheet, "-", diagnosis->assumed.items[i]);
    }
}
