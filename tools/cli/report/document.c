/* The report as JSON: a section for each scenario, and in it a picture for each question. */
#include "engine/base/text.h"
#include "policies/warnings/caveats.h"
#include "policies/words/tables.h"
#include "tools/cli/report/overlays.h"
#include "tools/cli/store/runs.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/check.h"
#include "tools/formats/render/diff.h"
#include "tools/formats/render/summary.h"

#include <stdlib.h>

typedef struct writer {
    ux_report_t *report;
    const ux_compared_t *section;
    size_t measured; /* points that found their table */
} writer_t;

/* In the words that `select` and `show` print. */
static void add_summary(ux_arena_t *arena, const ux_result_t *result, json_object *side)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return;
    }
    ux_run_t run = result->run;
    run.measurement_count = 0;
    if (result->scenario) {
        ux_print_scenario(arena, stream, NULL, result->scenario);
    } else if (run.created) {
        ux_print_run_heading(arena, stream, &run);
    }
    fclose(stream);
    ux_json_add_string(side, "summary", text);
    free(text);
}

static void add_side(ux_arena_t *arena, const ux_result_t *result, json_object *side)
{
    ux_json_add_string(side, "heading", ux_result_text(arena, result));
    add_summary(arena, result, side);
    ux_json_add_string(side, "failure", result->failure);
    ux_json_add_strings(side, "warnings",
                        result->prediction && !result->failure
                            ? ux_caveats(arena, result->scenario, result->prediction)
                            : (ux_strings_t){0});
}

/* A browser would round the largest sizes, so each range also gets its text. */
static void annotate_ranges(const writer_t *writer, const ux_table_t *table, json_object *ranges)
{
    const ux_report_t *report = writer->report;
    for (size_t i = 0; ranges && i < json_object_array_length(ranges); i++) {
        json_object *range = json_object_array_get_idx(ranges, i);
        json_object *last = json_object_object_get(range, "max");
        const uint64_t min = json_object_get_uint64(json_object_object_get(range, "min"));
        const uint64_t max = last ? json_object_get_uint64(last) : UX_SIZE_INF;
        ux_json_add_string(range, "sizes", ux_size_range_text(report->arena, min, max));
        if (report->workload) {
            const ux_weight_t weight =
                ux_overlay_weigh(report, writer->section->part, table, min, max);
            ux_json_add_string(
                range, "share",
                weight.calls ? ux_weight_text(report->arena, report->workload, weight) : NULL);
        }
    }
}

static json_object *table_to_json(const writer_t *writer, const ux_result_t *result,
                                  const ux_table_t *table, const ux_samples_t *samples)
{
    if (!table) {
        return NULL;
    }
    json_object *object = ux_table_to_json(table);
    if (result->prediction && table->selection) {
        ux_json_add_curves(writer->report->arena, object, result->scenario, result->prediction,
                           table, samples);
    }
    ux_json_add_violations(writer->report, result, table, object);
    static const char *const lists[] = {"ranges", "gaps", "violations"};
    for (size_t i = 0; i < UX_COUNT(lists); i++) {
        annotate_ranges(writer, table, json_object_object_get(object, lists[i]));
    }
    return object;
}

static void add_changes(const writer_t *writer, const ux_table_pair_t *pair, json_object *picture)
{
    const ux_diff_t *diff = writer->report->diff;
    json_object *changes = ux_json_add_array(picture, "changes");
    for (size_t i = 0; diff && i < diff->change_count; i++) {
        const ux_change_t *change = &diff->changes[i];
        if (change->tables.before == pair->before && change->tables.after == pair->after) {
            json_object *object = ux_change_to_json(diff, change);
            ux_json_add_number(object, "rank", i);
            json_object_array_add(changes, object);
        }
    }
    annotate_ranges(writer, ux_pair_subject(pair), changes);
}

/* A diff of all tables has pictures only for the changes that it lists. NULL for another. */
static const char *picture_name(const ux_report_t *report, const ux_table_pair_t *pair)
{
    const ux_diff_t *diff = report->diff;
    if (diff == NULL || !diff->folded || diff->change_count == 0) {
        return ux_pair_text(report->arena, pair);
    }
    for (size_t i = 0; i < diff->change_count; i++) {
        if (diff->changes[i].tables.after == pair->after && !diff->changes[i].follows) {
            return ux_change_subject(diff, &diff->changes[i]);
        }
    }
    return NULL;
}

static void add_picture(writer_t *writer, const ux_table_pair_t *pair, json_object *picture)
{
    const ux_report_t *report = writer->report;
    const ux_compared_t *section = writer->section;
    const ux_table_t *subject = ux_pair_subject(pair);
    const ux_table_t *const tables[] = {pair->before, pair->after};
    const ux_samples_t samples = ux_samples_choose(
        report->arena, tables, UX_COUNT(tables), ux_overlay_reach(report, section->part, subject));

    ux_json_add_string(picture, "name", picture_name(report, pair));
    ux_json_add_string(picture, "title", subject->title);
    json_object *sizes = ux_json_add_array(picture, "sizes");
    for (size_t i = 0; i < samples.count; i++) {
        json_object_array_add(sizes, json_object_new_uint64(samples.sizes[i]));
    }
    json_object *array = ux_json_add_array(picture, "tables");
    json_object_array_add(array, table_to_json(writer, section->before, pair->before, &samples));
    if (section->after) {
        json_object_array_add(array, table_to_json(writer, section->after, pair->after, &samples));
    }
    add_changes(writer, pair, picture);
    ux_json_add_calls(report, section->part, subject, &samples, picture);
    writer->measured += ux_json_add_measured(report, subject, picture);
}

static void add_section(writer_t *writer, json_object *object)
{
    ux_arena_t *arena = writer->report->arena;
    const ux_result_t *before = writer->section->before, *after = writer->section->after;
    const ux_tables_t *tables = &before->run.tables;
    json_object *sides = ux_json_add_array(object, "sides");
    json_object *pictures = ux_json_add_array(object, "pictures");
    add_side(arena, before, ux_json_append_object(sides));
    if (after) {
        add_side(arena, after, ux_json_append_object(sides));
        size_t count;
        const ux_table_pair_t *pairs = ux_pair_tables(arena, tables, &after->run.tables, &count);
        for (size_t i = 0; i < count; i++) {
            if (picture_name(writer->report, &pairs[i]) != NULL) {
                add_picture(writer, &pairs[i], ux_json_append_object(pictures));
            }
        }
    }
    for (size_t i = 0; !after && i < tables->table_count; i++) {
        if (!ux_table_is_placeholder(tables, &tables->tables[i])) {
            add_picture(writer, &(ux_table_pair_t){.before = &tables->tables[i]},
                        ux_json_append_object(pictures));
        }
    }
}

static void add_checks(const ux_report_t *report, json_object *array)
{
    for (size_t i = 0; i < report->check_count; i++) {
        const ux_report_check_t *check = &report->checks[i];
        json_object *object = ux_check_to_json(report->arena, &check->results, false);
        ux_json_add_string(object, "side",
                           !report->diff     ? NULL
                           : check->is_after ? "after"
                                             : "before");
        ux_json_add_strings(object, "summary",
                            ux_check_scope_lines(report->arena, &check->results));
        json_object_array_add(array, object);
    }
}

static void note_measurements(const writer_t *writer)
{
    ux_report_t *report = writer->report;
    const ux_run_t *run = report->measured;
    ux_strings_addf(report->arena, &report->notes,
                    "The measured points are those of the run %s: UCX %s on %s, %s.%s",
                    ux_run_reference(report->arena, run),
                    ux_tables_release(report->arena, &run->tables),
                    run->machine.name ? run->machine.name : "an unknown machine", run->created,
                    writer->measured < run->measurement_count
                        ? " Some are left out, since they belong to no one table of this page."
                        : "");
}

json_object *ux_report_to_json(ux_report_t *report)
{
    json_object *document = json_object_new_object();
    ux_json_add_number(document, "report_version", UX_REPORT_VERSION);
    json_object *sections = ux_json_add_array(document, "sections");
    writer_t writer = {.report = report};
    for (size_t i = 0; i < report->section_count; i++) {
        writer.section = &report->sections[i];
        add_section(&writer, ux_json_append_object(sections));
    }
    if (report->diff) {
        json_object *diff = ux_diff_to_json(report->diff);
        ux_json_add_string(diff, "summary", ux_diff_summary(report->diff));
        ux_json_add_string(diff, "verdict", ux_diff_verdict(report->diff));
        ux_json_add_bool(diff, "folded", report->diff->folded);
        json_object_object_add(document, "diff", diff);
    }
    add_checks(report, ux_json_add_array(document, "checks"));
    if (report->measured) {
        note_measurements(&writer);
    }
    ux_json_add_strings(document, "notes", report->notes);
    return document;
}
