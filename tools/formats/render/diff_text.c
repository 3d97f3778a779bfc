/* A diff as text, as Markdown and as JUnit XML. */
#include "engine/base/text.h"
#include "tools/formats/render/diff.h"
#include "tools/formats/render/junit.h"
#include "tools/formats/render/style.h"

static const char *heading_of(const ux_diff_t *diff, const ux_change_t *change)
{
    return ux_format(diff->arena, "%s, %s bytes", ux_change_subject(diff, change),
                     ux_size_range_text(diff->arena, change->rows.min, change->rows.max));
}

/* What follows a change's heading. */
static ux_strings_t lines_of(const ux_diff_t *diff, const ux_change_t *change)
{
    ux_arena_t *arena = diff->arena;
    ux_strings_t lines = {0};
    ux_strings_addf(arena, &lines, "before: %s", ux_change_side_text(arena, change, false));
    ux_strings_addf(arena, &lines, "after:  %s", ux_change_side_text(arena, change, true));
    if (diff->workload != NULL) {
        ux_strings_addf(arena, &lines, "weight: %s",
                        ux_weight_text(arena, diff->workload, change->weight));
    }
    for (size_t i = 0; i < change->causes.count; i++) {
        ux_strings_addf(arena, &lines, "cause:  %s", change->causes.items[i].text);
    }
    if (change->causes.effect != NULL) {
        ux_strings_addf(arena, &lines, "effect: %s", change->causes.effect);
    }
    const char *others = ux_fold_text(arena, change);
    if (others != NULL) {
        ux_strings_addf(arena, &lines, "also:   %s", others);
    }
    return lines;
}

static const char *styled_severity(ux_arena_t *arena, FILE *stream, ux_impact_t severity)
{
    const ux_style_t style = severity <= UX_IMPACT_EMULATION ? UX_STYLE_BAD
                             : severity <= UX_IMPACT_SETTING ? UX_STYLE_WARNING
                                                             : UX_STYLE_GOOD;
    return ux_styled(arena, stream, style, ux_format(arena, "[%s]", ux_impact_names[severity]));
}

void ux_print_change(FILE *stream, const ux_diff_t *diff, const ux_change_t *change, int indent)
{
    ux_arena_t *arena = diff->arena;
    fprintf(stream, "%*s%s %s: %s\n", indent, "",
            styled_severity(arena, stream, change->rows.severity),
            ux_printable(arena, heading_of(diff, change)), ux_change_summary(arena, change));
    const ux_strings_t lines = lines_of(diff, change);
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(stream, "%*s%s\n", indent + 4, "", ux_printable(arena, lines.items[i]));
    }
}

void ux_print_diff(FILE *stream, const ux_diff_t *diff)
{
    ux_arena_t *arena = diff->arena;
    fprintf(stream, "Before: %s\nAfter:  %s\n",
            ux_printable(arena, ux_result_text(arena, diff->before)),
            ux_printable(arena, ux_result_text(arena, diff->after)));
    const ux_strings_t inputs = ux_diff_inputs(diff);
    for (size_t i = 0; i < inputs.count; i++) {
        fprintf(stream, "        %s\n", ux_printable(arena, inputs.items[i]));
    }
    for (size_t i = 0; i < diff->setting_count; i++) {
        const ux_setting_change_t *setting = &diff->settings[i];
        fprintf(stream, "%s%s setting %s: %s\n", i == 0 ? "\n" : "",
                styled_severity(arena, stream, setting->severity),
                ux_fate_names[setting->migration.fate],
                ux_printable(arena, setting->migration.message));
    }
    for (size_t i = 0; i < diff->change_count; i++) {
        if (!diff->changes[i].follows) {
            fputc('\n', stream);
            ux_print_change(stream, diff, &diff->changes[i], 0);
        }
    }
    fputc('\n', stream);
    for (size_t i = 0; i < diff->notes.count; i++) {
        fprintf(stream, "%s\n", ux_printable_lines(arena, diff->notes.items[i]));
    }
    fprintf(stream, "%s\n%s\n", ux_diff_summary(diff), ux_diff_caveat);
}

static void print_cells(ux_arena_t *arena, FILE *stream, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "| %s ", ux_markdown_text(arena, cells[i]));
    }
    fputs("|\n", stream);
}

static void print_markdown_changes(FILE *stream, const ux_diff_t *diff)
{
    ux_arena_t *arena = diff->arena;
    const bool weighed = diff->workload != NULL;
    fprintf(stream, "\n| Severity | Table | Bytes | Change | Before | After | Cause |%s\n",
            weighed ? " Weight |" : "");
    fprintf(stream, "|---|---|--:|---|---|---|---|%s\n", weighed ? "---|" : "");
    for (size_t i = 0; i < diff->change_count; i++) {
        const ux_change_t *change = &diff->changes[i];
        if (change->follows) {
            continue;
        }
        const char *cause = ux_causes_text(arena, &change->causes);
        const char *subject = ux_change_subject(diff, change);
        const char *others = ux_fold_text(arena, change);
        const char *const cells[] = {
            ux_impact_names[change->rows.severity],
            others != NULL ? ux_format(arena, "%s; also %s", subject, others) : subject,
            ux_size_range_text(arena, change->rows.min, change->rows.max),
            ux_change_summary(arena, change),
            ux_change_side_text(arena, change, false),
            ux_change_side_text(arena, change, true),
            cause != NULL ? cause : "",
            weighed ? ux_weight_text(arena, diff->workload, change->weight) : NULL};
        print_cells(arena, stream, cells, UX_COUNT(cells) - !weighed);
    }
}

static void print_bullets(ux_arena_t *arena, FILE *stream, const ux_strings_t *items)
{
    for (size_t i = 0; i < items->count; i++) {
        const ux_strings_t lines = ux_strings_split(arena, items->items[i], '\n');
        fprintf(stream, "%s- %s\n", i == 0 ? "\n" : "",
                ux_markdown_text(arena, ux_strings_join(arena, &lines, " ")));
    }
}

void ux_print_diff_markdown(FILE *stream, const ux_diff_t *diff)
{
    ux_arena_t *arena = diff->arena;
    fprintf(stream, "## UCX protocol changes\n\n**%s**\n\n- Before: %s\n- After: %s\n",
            ux_diff_summary(diff), ux_markdown_text(arena, ux_result_text(arena, diff->before)),
            ux_markdown_text(arena, ux_result_text(arena, diff->after)));
    const ux_strings_t inputs = ux_diff_inputs(diff);
    for (size_t i = 0; i < inputs.count; i++) {
        fprintf(stream, "  - %s\n", ux_markdown_text(arena, inputs.items[i]));
    }
    if (diff->change_count > 0) {
        print_markdown_changes(stream, diff);
    }
    if (diff->setting_count > 0) {
        fputs("\n| Severity | Setting | Fate | Detail |\n|---|---|---|---|\n", stream);
    }
    for (size_t i = 0; i < diff->setting_count; i++) {
        const ux_migration_t *migration = &diff->settings[i].migration;
        const char *const cells[] = {ux_impact_names[diff->settings[i].severity],
                                     migration->assignment->name, ux_fate_names[migration->fate],
                                     migration->message};
        print_cells(arena, stream, cells, UX_COUNT(cells));
    }
    print_bullets(arena, stream, &diff->notes);
    fprintf(stream, "\n%s\n", ux_diff_caveat);
}

static ux_junit_result_t junit_result(const ux_diff_t *diff, ux_impact_t severity)
{
    return ux_diff_fails_at(diff, severity) ? UX_JUNIT_FAILED : UX_JUNIT_PASSED;
}

/* A table is a test, so that its name lasts from run to run. */
static ux_junit_case_t junit_case(const ux_diff_t *diff, const ux_table_pair_t *pair)
{
    ux_arena_t *arena = diff->arena;
    ux_junit_case_t test = {.group = "tables", .name = ux_pair_text(arena, pair)};
    ux_strings_t details = {0};
    for (size_t i = 0; i < diff->change_count; i++) {
        const ux_change_t *change = &diff->changes[i];
        if (change->tables.before != pair->before || change->tables.after != pair->after) {
            continue;
        }
        const ux_strings_t lines = lines_of(diff, change);
        const char *heading =
            ux_format(arena, "%s: %s", heading_of(diff, change), ux_change_summary(arena, change));
        if (details.count == 0) {
            test.name = diff->folded ? ux_change_subject(diff, change) : test.name;
            test.result = junit_result(diff, change->rows.severity);
            test.message = heading;
        }
        ux_strings_addf(arena, &details, "[%s] %s\n    %s", ux_impact_names[change->rows.severity],
                        heading, ux_strings_join(arena, &lines, "\n    "));
    }
    test.details = details.count > 0 ? ux_strings_join(arena, &details, "\n") : NULL;
    return test;
}

void ux_print_diff_junit(FILE *stream, const ux_diff_t *diff)
{
    ux_arena_t *arena = diff->arena;
    ux_junit_case_t *cases = NULL;
    size_t count = 0;
    const char *about =
        ux_format(arena, "Before: %s\nAfter: %s\n%s\n%s", ux_result_text(arena, diff->before),
                  ux_result_text(arena, diff->after), ux_strings_join(arena, &diff->notes, "\n"),
                  ux_diff_caveat);
    *UX_APPEND(arena, cases, count) =
        (ux_junit_case_t){"sides", "UCX starts and connects on either side",
                          diff->incomplete ? junit_result(diff, UX_IMPACT_LOST) : UX_JUNIT_PASSED,
                          diff->incomplete ? "UCX gives up on both sides" : NULL, about};
    for (size_t i = 0; i < diff->pair_count; i++) {
        *UX_APPEND(arena, cases, count) = junit_case(diff, &diff->pairs[i]);
    }
    for (size_t i = 0; i < diff->change_count; i++) {
        const ux_table_pair_t *pair = &diff->changes[i].tables;
        if (pair->before == NULL || pair->after == NULL) {
            *UX_APPEND(arena, cases, count) = junit_case(diff, pair);
        }
    }
    for (size_t i = 0; i < diff->setting_count; i++) {
        const ux_migration_t *migration = &diff->settings[i].migration;
        *UX_APPEND(arena, cases, count) = (ux_junit_case_t){
            "settings", migration->assignment->name, junit_result(diff, diff->settings[i].severity),
            migration->message, migration->message};
    }
    ux_print_junit(arena, stream, "ucxplain diff", cases, count);
}
